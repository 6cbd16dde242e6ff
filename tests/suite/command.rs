//! The command's contract.

use crate::modules::case;
use end_to_end::{
    assert_contains, assert_snapshot,
    project::Project,
    repository, require,
    tools::{self, command, fail, succeed},
};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, process::Stdio};

fn report(spirv: Vec<u8>) -> Value {
    let project = Project::default();
    let file = fs::File::open(project.write("a.spv", spirv)).unwrap();
    serde_json::from_str(&succeed(command().args(["reflect", "-", "--json"]).stdin(file))).unwrap()
}

/// A line such as `generate -o, --output <FILE>` for each flag of each verb.
pub fn flags() -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for verb in ["generate", "compile", "reflect", "layout", "diff"] {
        let help = succeed(command().args([verb, "--help"]));
        let flags = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        lines.extend(flags.map(|line| format!("{verb} {}", line.split("  ").next().unwrap())));
    }
    lines
}

/// Whether `found` has at least what `wanted` has.
pub fn covers(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => wanted
            .iter()
            .all(|(key, value)| found.get(key).is_some_and(|found| covers(found, value))),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| covers(a, b))
        }
        _ => found == wanted,
    }
}

#[test]
fn the_flags_match_their_listing() {
    assert_snapshot(
        "command.txt",
        &flags().into_iter().map(|line| line + "\n").collect::<String>(),
    );
}

#[test]
fn json_has_the_promised_keys() {
    require!(tools::compilers());
    let tip = json!([{"name": "round", "offset": 0, "used": false}, {"name": "bristles", "offset": 16, "used": true}, {"name": "age", "offset": 96}]);
    for (name, wanted) in [
        (
            "classic/walk.frag",
            json!({
                "format_version": 1, "push_constants": [], "uniforms": [], "spec_constants": [],
                "entry_points": [{"name": "main", "stage": "fragment", "workgroup_size": null,
                    "inputs": [{"name": "paint", "location": 0}, {"name": "water", "location": 1}], "outputs": [{"name": "canvas", "location": 0}]}],
                "descriptors": [{"set": 0, "binding": 0, "kind": "uniform_buffer", "count": 1, "used": true, "members": [{"members": tip}, {"offset": 112}]}],
            }),
        ),
        (
            "classic/loose.spvasm",
            json!({
                "descriptors": [{"name": "skin", "set": null, "binding": null, "used": false}],
                "uniforms": [{"name": "rig", "used": true, "members": [{"offset": null}, {"std140_offset": 32}, {}]}, {"name": "spare", "used": false}],
            }),
        ),
        (
            "push-constant-range/overlay.frag",
            json!({"push_constants": [{"name": "overlay", "offset": 64, "size": 16}]}),
        ),
        (
            "descriptor-arrays/heap.frag",
            json!({"descriptors": [{"count": null, "aliased": true}, {}, {}, {"count": 3, "write": false}, {"count": 4}]}),
        ),
        (
            "runtime-array-tail/swarm.comp",
            json!({"entry_points": [{"stage": "compute", "workgroup_size": [32, 1, 1], "inputs": []}]}),
        ),
    ] {
        let found = report(case(&format!("cases/{name}")));
        assert!(covers(&found, &wanted), "{name}: {found:#}");
    }
}

#[test]
fn layout_maps_and_walks() {
    require!(tools::compilers());
    let project = Project::default();
    let source = "#version 450\nlayout(binding = 0) uniform U { float a; vec4 v[2]; vec3 b; } u;\nvoid main() {}";
    let file = project.write("a.spv", crate::modules::from_source("a.comp", source));
    let map = succeed(command().arg("layout").arg(&file));
    assert_contains!(
        map,
        "       0  [a             ]......",
        "60 bytes, 12 of them wasted",
        "rule: std140",
        "12 bytes fewer: v, b, a"
    );
    assert_contains!(
        succeed(command().args(["layout", "--walk"]).arg(&file)),
        "\nv[1] 32 vec4\nv 16 vec4[2]\n"
    );
    let tables = succeed(command().arg("reflect").arg(&file));
    assert!(tables.contains("uniform_buffer") && !(tables + &map).contains('\x1b'));
}

#[test]
fn check_and_exit_statuses() {
    let project = Project::copy_of("shaders");
    let run = |arguments: &str| {
        let mut command = command();
        command.current_dir(project.path("")).args(arguments.split(' '));
        command
    };
    assert_contains!(
        fail(&mut run("generate shaders --precompiled -o out.rs --check"), 1),
        "out.rs: cannot read it"
    );
    succeed(&mut run(
        "generate shaders --precompiled -o out.rs --strict --pipeline both=shaders/lit.vert.spv,lit.frag",
    ));
    assert_contains!(
        fail(&mut run("generate shaders --precompiled -o out.rs --check"), 1),
        "out of date"
    );
    succeed(&mut run("generate shaders --precompiled -o out.rs"));
    succeed(&mut run("generate shaders --precompiled -o out.rs --check"));
    let embedded = end_to_end::files_in(&project.path("out.embedded"), "");
    fs::write(&embedded[0], "damaged").unwrap();
    assert_contains!(
        fail(&mut run("generate shaders --precompiled -o out.rs --check"), 1),
        "missing or damaged"
    );
    assert!(
        embedded.len() == 3
            && !succeed(&mut run("generate shaders --precompiled")).contains("include_bytes")
    );

    for usage in [
        "generate",
        "frobnicate",
        "generate shaders --check",
        "generate shaders --math eigen",
        "generate shaders --pipeline x",
        "diff a",
    ] {
        fail(&mut run(usage), 2);
    }
    assert_contains!(
        fail(&mut run("reflect shaders/lit.frag"), 1),
        "lit.frag: this is shader source"
    );
    assert_eq!(succeed(&mut run("diff shaders/lit.frag.spv shaders/lit.frag.spv")), "");
    assert_contains!(
        fail(&mut run("diff shaders/lit.vert.spv shaders/lit.frag.spv"), 1),
        "lighting: added at set 0, binding 1"
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut command = command();
    command
        .args(["generate", "--precompiled", "--ash"])
        .arg(repository("shaders"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", tools::text(&output));
}
