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
fn classic_hlsl_globals_by_glslang() {
    require!(tools::compilers());
    check_hlsl_globals(&case("cases/classic/globals.vert.hlsl"), ["$Global", "Far", "Table"], "");
}

#[test]
fn classic_hlsl_globals_by_dxc() {
    let path = end_to_end::repository("tests/cases/classic/globals.vert.hlsl");
    let bytes = require!(modules::by_dxc(&path, &["-O0"]));
    check_hlsl_globals(&bytes, ["type.$Globals", "type.Far", "type.Table"], "$Globals");
}

/// The compilers differ in the names of the three blocks, and of the first one's variable.
fn check_hlsl_globals(bytes: &[u8], [globals, far, table]: [&str; 3], variable: &str) {
    let module = reflect(bytes).unwrap();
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
        offsets(&module, block(globals).ty, &paths),
        [16, 32, 52, 80, 144, 176, 240, 288, 320]
    );
    let stored = |path| match module[module.find(block(globals).ty, path).unwrap().ty].kind {
        TypeKind::Matrix(matrix) => (matrix.stored_vectors().0, matrix.stored_vectors().1.lanes),
        _ => panic!(),
    };
    assert_eq!((stored("tall"), stored("wide"), &*block(globals).name), ((4, 3), (3, 4), variable));
    assert_eq!(
        (block(far).set, block(far).binding, offsets(&module, block(far).ty, &["near", "distant"])),
        (Some(10), Some(2), vec![16, 1620])
    );
    assert_eq!(
        (block(table).kind, block(table).access.write),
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

/// The bindings of the descriptors that the first entry point uses, sorted.
fn used_bindings(bytes: &[u8]) -> Vec<u32> {
    let module = reflect(bytes).unwrap();
    let used = module.descriptors().iter().filter(|d| module.entry_points()[0].uses(d.id));
    let mut bindings: Vec<u32> = used.map(|descriptor| descriptor.binding.unwrap()).collect();
    bindings.sort();
    bindings
}

#[test]
fn cooperative_matrix_callbacks_use_resources() {
    let source = "#version 450
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_NV_cooperative_matrix2 : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer Data { float data[]; };
        layout(binding = 1) uniform Scale { float scale; };
        layout(binding = 2) uniform Bias { float bias; };
        layout(binding = 3) uniform Step { float quantum; };
        layout(binding = 4) uniform Spare { float spare; };
        layout(buffer_reference) buffer Packed { float value; };
        float scaled(const in uint row, const in uint column, const in float x) { return x * scale; }
        float summed(const in float a, const in float b) { return a + b + bias; }
        float decoded(const in Packed p, const in uint block[2], const in uint at[2]) { return p.value * quantum; }
        void main() {
            coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
            coopMatLoadTensorNV(m, data, 0, createTensorLayoutNV(2), decoded);
            coopMatPerElementNV(m, m, scaled);
            coopMatReduceNV(m, m, gl_CooperativeMatrixReduceRowNV, summed);
            coopMatStore(m, data, 0, 16, 0);
        }";
    let bytes = require!(modules::with_current_tools("x.comp", source));
    assert_eq!(used_bindings(&bytes), [0, 1, 2, 3]);
}

#[test]
fn a_literal_is_no_callback() {
    // The function %4 uses the sampler. Each instruction also has a literal 4.
    let used = |instruction: &str| {
        let text = format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
            OpDecorate %90 Binding 7\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%S = OpTypeSampler
            %p = OpTypePointer UniformConstant %S\n%90 = OpVariable %p UniformConstant
            %main = OpFunction %void None %fn\n%a = OpLabel\n{instruction}\nOpReturn\nOpFunctionEnd
            %4 = OpFunction %void None %fn\n%b = OpLabel\n%s = OpLoad %S %90\nOpReturn\nOpFunctionEnd"
        );
        modules::with_current_tools("x.spvasm", &text).map(|bytes| used_bindings(&bytes))
    };
    for (instruction, expected) in [
        ("%r = OpCooperativeMatrixLoadTensorNV %void %x %x %x Aligned 4 DecodeFunc %4", &[7][..]),
        ("%r = OpCooperativeMatrixLoadTensorNV %void %x %x %x Aligned 4 None", &[]),
        ("%r = OpCooperativeMatrixReduceNV %void %x 2x2 %x", &[]),
        ("%r = OpGetKernelWorkGroupSize %void %4 %x %x %x", &[7]),
        // An opcode from the future, in two words.
        ("!0x0002ea60 !4", &[7]),
    ] {
        assert_eq!(require!(used(instruction)), expected, "{instruction}");
    }
}

#[test]
fn constants_give_a_heaps_strides_and_offsets() {
    let stride = |qualifier: &str| {
        let source = format!(
            "#version 450\n#extension GL_EXT_descriptor_heap : require
            layout(descriptor_heap{qualifier}) buffer B {{ uint v; }} all[];\nvoid main() {{ all[1].v = 1; }}"
        );
        let bytes = modules::with_current_tools("x.comp", &source)?;
        Ok::<_, String>(reflect(&bytes).unwrap().entry_points()[0].heap_accesses[0].stride)
    };
    assert_eq!(require!(stride(", descriptor_stride = 512")), Some(512));
    assert_eq!(require!(stride("")), None, "the device decides");

    let heap = |annotations: &str| {
        let text = format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\n{annotations}
            %uint = OpTypeInt 32 0\n%S = OpTypeSampler\n%c0 = OpConstant %uint 0\n%c64 = OpConstant %uint 64
            %size = OpConstantSizeOfEXT %uint %S\n%array = OpTypeArray %S %c64\n%Heap = OpTypeStruct %array %uint %S"
        );
        let bytes = modules::with_current_tools("x.spvasm", &text)?;
        let module = reflect(&bytes).unwrap();
        let heap = module.types().last().unwrap().0;
        let offsets = ["0[2]", "1", "2"].map(|path| module.find(heap, path).unwrap().offset);
        Ok::<_, String>((offsets, module.layout_hashes().of_type(heap)))
    };
    let (offsets, hash) = require!(heap(
        "OpDecorateId %array ArrayStrideIdEXT %c64\nOpMemberDecorateIdEXT %Heap 0 OffsetIdEXT %c64
        OpMemberDecorateIdEXT %Heap 1 OffsetIdEXT %c0\nOpMemberDecorateIdEXT %Heap 2 OffsetIdEXT %size"
    ));
    assert_eq!(offsets, [Some(192), Some(0), None]);
    assert_eq!(hash, require!(heap("")).1, "version 1 of the hashes counts these as missing");
}

/// Each entry point's samplings, as the texture's binding, the sampler's, and whether they compare.
fn samplings(bytes: &[u8]) -> Vec<Vec<(u32, u32, bool)>> {
    let module = reflect(bytes).unwrap();
    let binding = |id| module.descriptors().iter().find(|d| d.id == id).unwrap().binding.unwrap();
    let of_entry = |entry: &EntryPoint<'_>| {
        let all = entry.samplings.iter();
        let mut found: Vec<_> =
            all.map(|s| (binding(s.texture), binding(s.sampler), s.compares_depth)).collect();
        found.sort();
        found
    };
    module.entry_points().iter().map(of_entry).collect()
}

#[test]
fn samplings_follow_parameters_in_glsl() {
    require!(tools::compilers());
    let source = "#version 450
        #extension GL_ARB_sparse_texture2 : require
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform texture2D albedo;
        layout(binding = 1) uniform texture2D layers[];
        layout(binding = 2) uniform texture2D shadow;
        layout(binding = 3) uniform texture2D fetched;
        layout(binding = 4) uniform texture2D sparse;
        layout(binding = 5) uniform sampler2D combined;
        layout(binding = 10) uniform sampler linear;
        layout(binding = 11) uniform sampler nearest[2];
        layout(binding = 12) uniform samplerShadow compare;
        layout(location = 0) flat in int i;
        layout(location = 0) out vec4 color;
        vec4 inner(sampler s, texture2D t) { return texture(sampler2D(t, s), vec2(0)); }
        vec4 outer(float x, texture2D t, sampler s) { return x * inner(s, t); }
        float lit(texture2D t) { return texture(sampler2DShadow(t, compare), vec3(0)); }
        void main() {
            color = outer(1, albedo, linear) + outer(2, layers[nonuniformEXT(i)], nearest[i]) + lit(shadow)
                + textureGather(sampler2D(shadow, nearest[0]), vec2(0)) + texture(combined, vec2(0))
                + texelFetch(sampler2D(fetched, linear), ivec2(0), 0) + textureSize(sampler2D(fetched, linear), 0).x;
            sparseTextureARB(sampler2DShadow(sparse, compare), vec3(0), color.x);
        }";
    assert_eq!(
        samplings(&from_source("x.frag", source)),
        [[(0, 10, false), (1, 11, false), (2, 11, false), (2, 12, true), (4, 12, true)]]
    );
}

#[test]
fn samplings_belong_to_their_entry_points() {
    require!(tools::compilers());
    let expected = [vec![(0, 10, false)], vec![(1, 11, false), (2, 12, true)]];
    let wgsl = "@group(0) @binding(0) var a: texture_2d<f32>;
        @group(0) @binding(1) var b: texture_2d<f32>;
        @group(0) @binding(2) var depth: texture_depth_2d;
        @group(0) @binding(10) var s: sampler;
        @group(0) @binding(11) var t: sampler;
        @group(0) @binding(12) var c: sampler_comparison;
        fn look(x: texture_2d<f32>, y: sampler) -> vec4f { return textureSample(x, y, vec2f()); }
        fn lit(x: texture_depth_2d, y: sampler_comparison) -> f32 { return textureSampleCompare(x, y, vec2f(), 0); }
        @fragment fn one() -> @location(0) vec4f { return look(a, s); }
        @fragment fn two() -> @location(0) vec4f { return look(b, t) * lit(depth, c); }";
    assert_eq!(samplings(&from_source("x.wgsl", wgsl)), expected);

    let slang = r#"[vk::binding(0)] Texture2D a; [vk::binding(1)] Texture2D b; [vk::binding(2)] Texture2D depth;
        [vk::binding(10)] SamplerState s; [vk::binding(11)] SamplerState t; [vk::binding(12)] SamplerComparisonState c;
        struct Pair { Texture2D x; SamplerState y; }
        float4 look(Pair p) { return p.x.Sample(p.y, 0); }
        SamplerState same(SamplerState y) { return y; }
        float lit(Texture2D x, SamplerComparisonState y) { return x.SampleCmp(y, 0, 0); }
        [shader("fragment")] float4 one() : SV_Target { return look({ a, same(s) }); }
        [shader("fragment")] float4 two() : SV_Target { return look({ b, same(t) }) * lit(depth, c); }"#;
    assert_eq!(samplings(&require!(modules::from_slang(slang))), expected);
}

#[test]
fn samplings_survive_choices_locals_and_recursion() {
    require!(tools::compilers());
    let annotations =
        "OpDecorate %t0 Binding 0\nOpDecorate %t1 Binding 1\nOpDecorate %s Binding 10";
    let definitions = "%T = OpTypeImage %float 2D 0 0 0 1 Unknown\n%S = OpTypeSampler\n%TS = OpTypeSampledImage %T
        %pT = OpTypePointer UniformConstant %T\n%pS = OpTypePointer UniformConstant %S\n%local = OpTypePointer Function %T
        %t0 = OpVariable %pT UniformConstant\n%t1 = OpVariable %pT UniformConstant\n%s = OpVariable %pS UniformConstant";
    let mut body = String::from(
        "%v = OpVariable %local Function\n%a = OpLoad %T %t0\n%b = OpLoad %T %t1\n%either = OpSelect %T %x %a %b
        OpStore %v %either\n%t = OpLoad %T %v\n%call = OpFunctionCall %void %f0 %t\n",
    );
    // Each function passes the texture to the next twice, and the last to the first.
    for level in 0..=40 {
        let call = format!("OpFunctionCall %void %f{} %p{level}", (level + 1) % 41);
        body += &format!(
            "OpReturn\nOpFunctionEnd\n%f{level} = OpFunction %void None %fn\n%p{level} = OpFunctionParameter %T
            %l{level} = OpLabel\n%a{level} = {call}\n%b{level} = {call}\n"
        );
    }
    body += "%y = OpLoad %S %s\n%both = OpSampledImage %TS %p40 %y\n%r = OpImageSampleImplicitLod %float %both %x";
    assert_eq!(
        samplings(&assembled(annotations, definitions, &body)),
        [[(0, 10, false), (1, 10, false)]]
    );
}

#[test]
fn per_primitive_variables_and_members_are_marked() {
    let source = "#version 450\n#extension GL_EXT_mesh_shader : require
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        layout(location = 0) out vec2 uv[];
        layout(location = 1) perprimitiveEXT out vec3 normal[];
        layout(location = 2) perprimitiveEXT out Face { uint id; } face[];
        void main() { uv[0] = vec2(0); normal[0] = vec3(0); face[0].id = 0; }";
    let bytes = require!(modules::with_current_tools("x.mesh", source));
    let module = reflect(&bytes).unwrap();
    let outputs = &module.entry_points()[0].outputs;
    let output = |name| outputs.iter().find(|output| output.name == name).unwrap();
    assert_eq!([output("uv").io.per_primitive, output("normal").io.per_primitive], [false, true]);
    assert!(module.as_struct(output("face").ty).unwrap().members[0].io.per_primitive);
}
