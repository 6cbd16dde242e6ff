//! Hostile modules, each under a cap of 256 MiB and 2 seconds of processor time.

use crate::modules::{assembled, with_block};
use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::Plain, tools};
use std::{fmt::Write, process::Command};

/// What `generate` says. No command may be stopped by the caps, or panic.
#[track_caller]
fn capped(spirv: &[u8]) -> String {
    let project = Project::default();
    project.write("a.spv", spirv);
    let run = |arguments: &str| {
        let script = format!(
            "ulimit -v 262144; ulimit -t 2; exec {:?} {arguments} >/dev/null",
            tools::command().get_program()
        );
        let output = Command::new("sh")
            .args(["-c", &script])
            // naga's panics are caught, but printing a backtrace for one would pass the cap.
            .env_remove("RUST_BACKTRACE")
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{arguments}: {} {}",
            output.status,
            tools::text(&output)
        );
        (output.status.success(), tools::text(&output))
    };
    // A module that can be read can be shown, and does not differ from itself.
    let is_readable = spirv_reflect_core::reflect(spirv).is_ok();
    for arguments in ["reflect a.spv", "reflect a.spv --json", "layout a.spv", "diff a.spv a.spv"] {
        let (succeeded, text) = run(arguments);
        let is_too_long =
            arguments.ends_with("--json") && text.contains("members in a JSON report");
        assert_eq!(succeeded, is_readable && !is_too_long, "{arguments}: {text}");
    }
    // wgpu takes few of these modules, and the command says so.
    let (succeeded, text) = run("generate a.spv --ash");
    assert_eq!(run("generate a.spv --wgpu").0, succeeded);
    text
}

/// Structs that each hold the one before `copies` times. `size` is the innermost one's.
fn tower(levels: u32, copies: u64, size: u64) -> Vec<u8> {
    let (mut annotations, mut types) =
        (String::new(), format!("%s0 = OpTypeStruct {}\n", if size == 0 { "" } else { "%float" }));
    annotations += if size == 0 { "" } else { "OpMemberDecorate %s0 0 Offset 0\n" };
    for level in 1..=levels {
        let name = if level == levels { "%Block".into() } else { format!("%s{level}") };
        writeln!(
            types,
            "{name} = OpTypeStruct{}",
            format!(" %s{}", level - 1).repeat(copies as usize)
        )
        .unwrap();
        for copy in 0..copies {
            writeln!(
                annotations,
                "OpMemberDecorate {name} {copy} Offset {}",
                (copy * size * copies.pow(level - 1)).min(u32::MAX.into())
            )
            .unwrap();
        }
    }
    with_block(&annotations, &types)
}

#[test]
fn headers_cannot_claim_memory() {
    require!(tools::compilers());
    let with_bound = |bound: u32| {
        let mut bytes = assembled("", "", "");
        bytes[12..16].copy_from_slice(&bound.to_le_bytes());
        capped(&bytes)
    };
    assert_eq!(with_bound(4_194_303), "");
    assert_contains!(with_bound(u32::MAX), "an id bound of 4,194,303");
}

#[test]
fn nesting_is_limited_and_sharing_is_cheap() {
    require!(tools::compilers());
    assert_contains!(
        capped(&with_block("", "%Block = OpTypeStruct %Block")),
        "is used but not defined"
    );
    assert_contains!(capped(&tower(100_000, 1, 4)), "nested 255 deep");
    assert_contains!(capped(&tower(200, 1, 4)), "nested 64 deep");
    assert_contains!(capped(&tower(40, 2, 4)), "a block of 4 GiB");
    assert_eq!(capped(&tower(40, 2, 0)), "");
    assert_contains!(capped(&tower(28, 2, 4)), "[uniform-block-limit]");

    let project = Project::default();
    project.write("shaders/a.spv", tower(63, 1, 4));
    project.generate(|builder| builder);
    project.check(Plain, "assert_eq!(a::SET0_BINDING0.size(), 16);");
}

#[test]
fn call_graphs_are_walked_once() {
    require!(tools::compilers());
    // Each function calls the next twice, and the last calls the first.
    let mut body = String::new();
    for level in 0..=40 {
        let next = format!("%f{}", (level + 1) % 41);
        let calls = format!(
            "%a{level} = OpFunctionCall %void {next}\n%b{level} = OpFunctionCall %void {next}\nOpReturn\nOpFunctionEnd"
        );
        writeln!(body, "{calls}\n%f{level} = OpFunction %void None %fn\n%l{level} = OpLabel")
            .unwrap();
    }
    let bytes = assembled(
        "OpDecorate %v Binding 0",
        "%S = OpTypeSampler\n%p = OpTypePointer UniformConstant %S\n%v = OpVariable %p UniformConstant",
        &format!("{body}%x = OpLoad %S %v"),
    );
    assert_eq!(capped(&bytes), "");
    assert!(spirv_reflect_core::reflect(&bytes).unwrap().descriptors()[0].used);
}

#[test]
fn numbers_cannot_overflow() {
    require!(tools::compilers());
    let array = |length: &str, stride: u32, offset: u32| {
        let annotations = format!(
            "OpDecorate %array ArrayStride {stride}\nOpMemberDecorate %Block 0 Offset {offset}"
        );
        capped(&with_block(
            &annotations,
            &format!("{length}\n%array = OpTypeArray %float %n\n%Block = OpTypeStruct %array"),
        ))
    };
    assert_contains!(array("%n = OpConstant %uint 2147483648", 4, 0), "a block of 4 GiB");
    assert_contains!(array("%n = OpConstant %uint 3", 0xffff_fffc, 0), "a block of 4 GiB");
    assert_contains!(array("%n = OpConstant %uint 3", 4, 0xffff_fffc), "a block of 4 GiB");
    assert_contains!(array("%n = OpConstant %uint 500000000", 4, 0), "takes 2000000000 bytes");
    assert_contains!(
        array("%n = OpSpecConstantOp %uint IAdd %n %n", 4, 0),
        "a length that cannot be computed"
    );
    assert_contains!(
        array("%z = OpSpecConstant %uint 0\n%n = OpSpecConstantOp %uint UDiv %z %z", 4, 0),
        "cannot be computed"
    );

    let private = "%n = OpConstant %uint 2147483648\n%array = OpTypeArray %float %n\n%p = OpTypePointer Private %array\n%v = OpVariable %p Private";
    assert_eq!(capped(&assembled("", private, "")), "");
    let sampler = "%S = OpTypeSampler\n%p = OpTypePointer UniformConstant %S\n%v = OpVariable %p UniformConstant";
    assert_contains!(
        capped(&assembled(
            "OpDecorate %v Binding 0\nOpDecorate %v DescriptorSet 4294967295",
            sampler,
            ""
        )),
        "more than 64 sets"
    );
}
