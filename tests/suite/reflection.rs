//! The core on shaders whose right result the source or the specification gives.

use crate::modules::{self, assembled, case, from_source};
use end_to_end::{project::Project, require, tools};
use spirv_reflect_core::*;
use std::process::Command;

fn offsets(module: &Module<'_>, ty: TypeId, paths: &[&str]) -> Vec<u64> {
    paths
        .iter()
        .map(|path| module.find(ty, path).unwrap_or_else(|| panic!("no {path}")).offset.unwrap())
        .collect()
}

#[test]
fn classic_walk() {
    require!(tools::compilers());
    let bytes = case("cases/classic/walk.frag");
    let module = reflect(&bytes).unwrap();
    let (brush, entry) = (&module.descriptors()[0], &module.entry_points()[0]);
    let walk: Vec<String> = module
        .walk(brush.ty)
        .map(|place| format!("{} {}", place.path, place.offset.unwrap()))
        .collect();
    let bristles = "tip.bristles[0] 16, tip.bristles[1] 32, tip.bristles[2] 48, tip.bristles[3] 64, tip.bristles[4] 80";
    assert_eq!(
        walk.join(", "),
        format!("tip.round 0, {bristles}, tip.bristles 16, tip.age 96, tip 0, wet 112")
    );
    let inputs: Vec<_> = entry
        .inputs
        .iter()
        .map(|input| (&*input.name, input.io.location, input.io.interpolation))
        .collect();
    assert_eq!(
        inputs,
        [
            ("paint", Some(0), Interpolation::Smooth),
            ("water", Some(1), Interpolation::NoPerspective)
        ]
    );
    assert_eq!(
        (&*entry.outputs[0].name, entry.execution_modes[0].kind),
        ("canvas", ExecutionModeKind::ORIGIN_UPPER_LEFT)
    );

    let usage = module.member_use([entry]);
    let used = ["tip.round", "tip.bristles[0]", "tip.age", "wet"]
        .map(|path| usage.is_used(brush.id, &module.find(brush.ty, path).unwrap().members));
    assert_eq!(used, [false, true, false, true]);
    for path in ["tip.bristles[5]", "tip.", "tipround", "wet[0]", "tip.bristles[-1]"] {
        assert_eq!(module.find(brush.ty, path), None, "{path}");
    }
}

#[test]
fn classic_loose_uniforms() {
    require!(tools::compilers());
    let bytes = case("cases/classic/loose.spvasm");
    let module = reflect(&bytes).unwrap();
    let [rig, spare] = module.loose_uniforms() else { panic!() };
    assert_eq!(
        [(&*rig.name, rig.used), (&*spare.name, spare.used)],
        [("rig", true), ("spare", false)]
    );
    assert_eq!(module[rig.ty].size, None);
    assert_eq!(
        offsets(
            &module,
            rig.std140_type,
            &["arm.count", "arm.tip.id", "arm.tip.bend", "scale", "root"]
        ),
        [0, 16, 20, 32, 48]
    );
    let skin = &module.descriptors()[0];
    assert_eq!(
        (&*skin.name, skin.kind, skin.binding, skin.used),
        ("skin", DescriptorKind::CombinedImageSampler, None, false)
    );
    assert_eq!(
        module.entry_points()[0].execution_modes[0].kind,
        ExecutionModeKind::ORIGIN_LOWER_LEFT
    );

    let project = Project::default();
    project.write("shaders/loose.spv", &bytes);
    project.generate(|builder| builder.strict(true));
    project.check(end_to_end::rustc::Libraries::Plain, "assert_eq!([size_of::<loose::Joint>(), size_of::<loose::Limb>(), size_of::<loose::Rig>()], [16, 32, 64]);");
}

#[test]
fn classic_hlsl_globals() {
    require!(tools::compilers());
    let bytes = case("cases/classic/globals.vert.hlsl");
    let module = reflect(&bytes).unwrap();
    let block = |name| {
        module
            .descriptors()
            .iter()
            .find(|descriptor| module.type_name(descriptor.ty) == name)
            .unwrap()
    };
    let paths = [
        "tree.low.right",
        "tree.knot",
        "tree.high.left.weight",
        "cube",
        "cube[1][1]",
        "tall",
        "wide",
        "flags",
        "exact",
    ];
    assert_eq!(
        offsets(&module, block("$Global").ty, &paths),
        [16, 32, 52, 80, 144, 176, 240, 288, 320]
    );
    let stored = |path| match module[module.find(block("$Global").ty, path).unwrap().ty].kind {
        TypeKind::Matrix(matrix) => (matrix.stored_vectors().0, matrix.stored_vectors().1.lanes),
        _ => panic!(),
    };
    assert_eq!((stored("tall"), stored("wide"), &*block("$Global").name), ((4, 3), (3, 4), ""));
    assert_eq!(
        (
            block("Far").set,
            block("Far").binding,
            offsets(&module, block("Far").ty, &["near", "distant"])
        ),
        (Some(10), Some(2), vec![16, 1620])
    );
    assert_eq!(
        (block("Table").kind, block("Table").access.write),
        (DescriptorKind::StorageBuffer, false)
    );
}

#[test]
fn byte_order_and_alignment_do_not_matter() {
    for (name, bytes) in require!(modules::own(&[])) {
        let swapped: Vec<u8> =
            bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
        assert!(
            reflect(&swapped).unwrap() == reflect(&[&[0], &bytes[..]].concat()[1..]).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn unknown_instructions_are_passed_over() {
    require!(tools::compilers());
    let plain = assembled(
        "OpDecorate %v Binding 3",
        "%S = OpTypeSampler\n%p = OpTypePointer UniformConstant %S\n%v = OpVariable %p UniformConstant",
        "",
    );
    // `OpTypeSampler` gets an opcode from the future, and an unknown instruction comes first.
    let words =
        plain.chunks(4).map(|word| if word == [26, 0, 2, 0] { &[0x60, 0xea, 2, 0] } else { word });
    let mut bytes: Vec<u8> = words.flatten().copied().collect();
    bytes.splice(20..20, [0xff, 0xff, 1, 0]);
    let module = reflect(&bytes).unwrap();
    assert_eq!(
        (module.descriptors()[0].kind, module.descriptors()[0].binding),
        (DescriptorKind::Unknown, Some(3))
    );
    assert_eq!(BuiltIn(987_654).to_string(), "987654");
}

#[test]
fn specialization_reaches_lengths_and_workgroups() {
    require!(tools::compilers());
    let path = end_to_end::repository("tests/cases/spec-constant-length/bins.comp");
    for env in ["vulkan1.0", "vulkan1.3"] {
        let bytes = modules::compile_file(&path, &["--target-env", env]).unwrap();
        let module =
            reflect_specialized(&bytes, &[(4, 10.into()), (0, 32.into()), (99, true.into())])
                .unwrap();
        let peaks =
            module.descriptors().iter().find(|descriptor| descriptor.name == "dst").unwrap().ty;
        assert_eq!((module[peaks].size, module.spec_ids_of_types([peaks])), (Some(84), vec![4]));
        let size = module.entry_points()[0].workgroup_size.unwrap();
        assert_eq!(
            size.map(|axis| (axis.value, axis.spec_id)),
            [(32, Some(0)), (2, None), (1, None)]
        );
        assert!(
            module
                .spec_constants()
                .iter()
                .any(|constant| constant.name == "DECAY" && constant.default == Value::Float(0.5))
        );
        assert_eq!(
            reflect_specialized(&bytes, &[(4, (-1).into())]).unwrap_err().kind(),
            &ErrorKind::ValueDoesNotFit(4)
        );
    }
}

#[test]
fn operations_on_specialization_constants_are_folded() {
    require!(tools::compilers());
    let expressions = [
        ("A + B", -4),
        ("A * B - 1", -22),
        ("A / B", -2),
        ("A % B", 2),
        ("-A", 7),
        ("~A", 6),
        ("A >> 1", -4),
        ("B << 4", 48),
        ("A & 12 | B ^ 1", 10),
        ("A < B ? 5 : 6", 5),
        ("(uint(A) > 9u) == !(B == 4) ? 1 : 0", 1),
        ("int(uint(A) >> 28)", 15),
        ("(ivec2(A, B).yx + ivec2(1, 2)).y", -5),
    ];
    let constants: String = (0..)
        .zip(expressions)
        .map(|(index, (text, _))| format!("const int c{index} = {text};\n"))
        .collect();
    let sum: String = (0..expressions.len()).map(|index| format!("c{index} + ")).collect();
    let head = "#version 450\nlayout(constant_id = 0) const int A = -7;\nlayout(constant_id = 1) const int B = 3;\nlayout(binding = 0) buffer O { int o; };";
    let bytes = from_source("x.comp", &format!("{head}\n{constants}void main() {{ o = {sum}0; }}"));
    let module = reflect(&bytes).unwrap();
    for (index, (text, value)) in expressions.into_iter().enumerate() {
        let found =
            module.derived_constants().iter().find(|constant| constant.name == format!("c{index}"));
        assert_eq!(found.unwrap().value, Some(Value::Int(value)), "{text}");
    }
}

#[test]
fn stage_variables_know_their_locations() {
    require!(tools::compilers());
    let source = "#version 450\nlayout(triangles) in;\nlayout(points, max_vertices = 1) out;
        layout(location = 1) in Corner { dvec3 wide; layout(location = 6, component = 2) flat ivec2 id; mat2x3 frame; } corners[];
        layout(location = 0) out float shades[3];\nvoid main() { shades[0] = float(corners[0].wide.x) + gl_in[0].gl_Position.x; }";
    let project = Project::default();
    tools::succeed(
        Command::new("glslc")
            .arg(project.write("x.geom", source))
            .arg("-o")
            .arg(project.path("x.spv")),
    );
    let bytes = std::fs::read(project.path("x.spv")).unwrap();
    let module = reflect(&bytes).unwrap();
    let entry = &module.entry_points()[0];
    let corners = entry.inputs.iter().find(|input| input.name == "corners").unwrap();
    let slots: Vec<_> = module
        .location_slots(corners)
        .unwrap()
        .into_iter()
        .map(|slot| (slot.path, slot.location, slot.component, slot.lanes))
        .collect();
    assert_eq!(
        slots,
        [
            ("wide".into(), 1, 0, 3),
            ("id".into(), 6, 2, 2),
            ("frame".into(), 7, 0, 3),
            ("frame".into(), 8, 0, 3)
        ]
    );
    assert_eq!((corners.locations, corners.per_vertex_array.is_some()), (5, true));
    assert_eq!(
        (entry.outputs[0].locations, entry.outputs[0].per_vertex_array, entry.outputs[0].vk_format),
        (3, None, Some(100))
    );
}

#[test]
fn atomic_counters_and_aliases() {
    require!(tools::compilers());
    let bytes = assembled(
        "OpDecorate %c Binding 1\nOpDecorate %c Offset 8",
        "%p = OpTypePointer AtomicCounter %uint\n%c = OpVariable %p AtomicCounter",
        "",
    );
    let counter = reflect(&bytes).unwrap().descriptors()[0].clone();
    assert_eq!((counter.kind, counter.offset), (DescriptorKind::AtomicCounter, Some(8)));

    let bytes = case("cases/descriptor-arrays/heap.frag");
    let module = reflect(&bytes).unwrap();
    let flats = module.descriptors().iter().find(|descriptor| descriptor.name == "flats").unwrap();
    assert_eq!(
        (flats.count, module.aliases(flats).map(|alias| &*alias.name).collect::<Vec<_>>()),
        (None, vec!["cubes"])
    );
}

#[test]
fn decorations_after_the_types_still_count() {
    let (decorate, member_decorate, function, mut changed) = (71, 72, 54, 0);
    for (name, bytes) in require!(modules::own(&[])) {
        let (mut early, mut late, mut rest) = (bytes[..20].to_vec(), Vec::new(), &bytes[20..]);
        while let Some(opcode) = rest
            .first_chunk()
            .map(|half| u16::from_le_bytes(*half))
            .filter(|opcode| *opcode != function)
        {
            let instruction;
            (instruction, rest) =
                rest.split_at(4 * usize::from(u16::from_le_bytes([rest[2], rest[3]])));
            if opcode == decorate || opcode == member_decorate { &mut late } else { &mut early }
                .extend(instruction);
        }
        let moved = [&early, &late, rest].concat();
        assert!(reflect(&moved).unwrap() == reflect(&bytes).unwrap(), "{name}");
        changed += usize::from(moved != bytes);
    }
    assert!(changed > 20);
}
