//! Enums, bit fields, constants of any shape, byte-address structs, generics, and `types`.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::{BlockLayout, Builder, Math, Permutations, TargetEnv};

fn compilers() -> Result<(), String> {
    tools::compilers().and(tools::slangc()).and(tools::dxc()).map(drop)
}

const CASES: &str = r#"
    assert_eq!([mode::Blend::OVER, mode::Blend::ADD, mode::Blend::MULTIPLY].map(u32::from), [0, 4, 5]);
    let bits = mode::Bits::ZERO.with_layer(0xff).with_id(1);
    assert_eq!((bits.bit_field_backing_0, bits.layer(), bits.lit(), bits.id()), (0x2f, 15, 0, 1));
    let params = mode::FxParams::ZERO;
    let _: (mode::RangeFloat, mode::RangeInt2) = (params.fade, params.area);

    let flags = scene::MaterialFlags::ALPHA_TEST | scene::MaterialFlags::DOUBLE_SIDED;
    assert!(flags.0 == 3 && flags.contains(scene::MaterialFlags::DOUBLE_SIDED));
    assert!(!scene::MaterialFlags::ALPHA_TEST.contains(flags));
    assert_eq!((scene::LightKind::DIRECTIONAL.0, scene::SHADOW_CASCADES), (7, 4));
    assert_eq!((scene::CLUSTERS, scene::EMISSIVE), ([16_u32, 9, 24], 4));
    let _: scene::RangeFloat3 = scene::P::ZERO.with_lod(1).r#box;
    assert_eq!(scene::RAW_BYTES.bytes(&[scene::Meshlet::ZERO; 2]).len(), 48);
    assert_eq!(raw::DECALS_BYTES.bytes(&[raw::Decal::ZERO]).len(), 20);

    assert_eq!((kinds::Tile::SLOPED.0, kinds::Side::BACK.0), (200_u8, -1_i32));
    assert_eq!((kinds::Quality::HIGH.0, kinds::E::B.0, kinds::FxPostMode::BLOOM.0), (8, 1, 1));
    assert_eq!((kinds::Finish::GLOSS.0, kinds::Hidden::INNER.0), (1, 3));
    assert_eq!((kinds::FX_POST_GAIN, kinds::FX_POST_PASS_MOST), (0.5, 6));
    assert_eq!(kinds::TAPS, [[1.0, 2.0], [6.0, 8.0], [-0.25, 0.0]]);
    assert_eq!((kinds::MASKS, kinds::UP, kinds::TINT), ([true, false], [0.0, 1.0, 0.0], [1.0, 0.5, 0.25]));
    assert_eq!([kinds::SHEAR, plain::SHEAR], [[[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]; 2]);
    assert_eq!(kinds::SWAP, [[0, 2], [1, 3]]);
    let _: kinds::PairFloatUint = kinds::SpanFloat2::ZERO.items[0];
    assert_eq!(kinds::Surface::ZERO.with_layer(3).layer(), 3);
    assert_eq!([size_of::<kinds::Stamp>(), size_of::<kinds::Cell>()], [8, 8]);
    assert_eq!([size_of::<kinds::Mark>(), size_of::<kinds::MarkBytes>()], [16, 12]);

    assert_eq!(((plain::Access::READ | plain::Access::LAST).0, plain::LOOSE), (0x8000_0001_u32, 12));
    let _: kinds::Side = plain::Side::FRONT;
    assert_eq!((plain::FX_CASCADES, plain::WEIGHTS), (4, [0.1, 0.2, 0.3]));
    assert_eq!(std::mem::offset_of!(plain::Meshlet, range), 24);

    assert_eq!((tables::SUN, tables::PRIMES, tables::TILE), ([0.0, 0.6, 0.8], [2, 3, 5], [8, 4]));
    assert_eq!(tables::SHEAR, [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(tables::STEPS, [[[-1, 0]], [[0, 1]]]);
"#;

#[test]
fn what_sources_declare_reaches_rust_with_or_without_a_compiler() {
    require!(compilers());
    let project = Project::copy_of("tests/types/cases");
    let code = project.generate(|builder| builder);
    assert_eq!(project.warnings(), "");
    assert!(!code.contains("NEVER") && !code.contains("CellBytes"));
    assert_contains!(code, "/// How a tile is drawn.", "/// Where the sun is.");
    project.check(Libraries::Plain, &format!("{CASES}\nlet _: u32 = params.blend;"));
    project.lint(Libraries::Plain);

    let typed = project.generate(|builder| builder.typed_enums(true));
    project.check(
        Libraries::Plain,
        "let _: mode::Blend = mode::FxParams::ZERO.blend;
        let _: (scene::LightKind, scene::MaterialFlags) = (scene::P::ZERO.kind, scene::P::ZERO.flags);
        let _: kinds::FxPostMode = *kinds::FxPostPass::ZERO.stack[1];
        let _: (kinds::Finish, kinds::Side) = (kinds::Surface::ZERO.finish, kinds::EntryPointParams::ZERO.side);
        let _: (plain::FxMode, plain::Access) = (plain::FxPass::ZERO.mode, plain::FxPass::ZERO.access);",
    );

    project.builder().refresh_spirv().unwrap();
    assert_eq!(without_compilers(&project, &["--typed-enums"]), typed);
}

const DEFAULTS: &str = "
    use grade::{Curve, Grade, Packed};
    let value = grade::GradeFields::from(Grade::default());
    assert_eq!((value.exposure, value.gamma, value.none, value.weights), (1.0, -2.2, 0.0, [1.0, 2.0]));
    assert_eq!(<[f32; 3]>::from(value.tint), [1.0, 0.5, 3.0]);
    assert_eq!(<[f32; 4]>::from(value.lift), [0.5; 4]);
    let turn: [[f32; 4]; 4] = bytemuck::pod_read_unaligned(
        &bytemuck::bytes_of(&Grade::DEFAULT)[std::mem::offset_of!(Grade, turn)..][..64]);
    assert_eq!(turn[..2], [[0.0, 2.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]]);
    let curves = [value.inherited, value.each[1], value.given].map(|curve| (curve.toe, curve.steps));
    assert_eq!(curves, [(0.25, 0), (0.25, 0), (4.0, -5)]);
    assert_eq!([bytemuck::cast::<_, u32>(value.mode), bytemuck::cast(value.is_on)], [5, 1]);
    assert_eq!((Packed::DEFAULT.low(), Packed::DEFAULT.high(), grade::FxFog::DEFAULT.density), (3, -1, 4.0));
    assert_eq!((Curve::ZERO.toe, grade::RangeInt::DEFAULT.width, grade::Loose::DEFAULT.amount), (0.0, 2.0, 9.0));

    let value = bloom::BloomFields::from(bloom::Bloom::DEFAULT);
    assert_eq!((value.threshold, value.levels, value.none), (1.0, 4, 0.0));
    assert_eq!(<[f32; 2]>::from(value.offsets[1]), [3.0, 4.0]);
    assert_eq!(bloom::Globals::DEFAULT.strength, 0.75);

    use support::*;
    let handles = grade::HandlesFields::from(grade::Handles::ZERO);
    let _: ([SampledImageHandle; 2], SamplerHandle) = (handles.pictures, handles.how);
    let _: (CombinedImageSamplerHandle, StorageImageHandle) = (handles.both, handles.target);
    let _: (UniformBufferHandle, StorageBufferHandle) = (handles.curve, handles.curves);
    let _: (UniformTexelBufferHandle, StorageTexelBufferHandle) = (handles.texels, handles.written);
    assert_eq!(<[u32; 2]>::from(handles.plain), [0, 0]);
    assert_eq!(grade::LISTED.bytes(&[SampledImageHandle::new(7)]), [7, 0, 0, 0, 0, 0, 0, 0]);
";

#[test]
fn initialisers_give_defaults_and_handles_have_types() {
    require!(compilers());
    let project = Project::copy_of("tests/types/initializers");
    let code = project.generate(|builder| builder);
    assert!(!project.warnings().contains("DEFAULT"), "{}", project.warnings());
    let shear = "assert_eq!(value.shear, [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);";
    project.check(Libraries::Plain, &format!("{DEFAULTS}{shear}"));
    project.builder().refresh_spirv().unwrap();
    assert_eq!(without_compilers(&project, &[]), code);

    for math in [Math::Glam, Math::Mint, Math::Nalgebra] {
        project.generate(|builder| builder.math(math).typed_enums(true).bool32(true));
        project.check(Libraries::All, DEFAULTS);
    }
}

#[test]
fn a_default_that_is_not_known_is_absent() {
    require!(compilers());
    let shader = |members: &str, after: &str| {
        format!(
            "#define LEVEL 1\nstruct Tone {{ {members} }}\n{after}\nStructuredBuffer<Tone> tones;
            RWStructuredBuffer<float> result;
            [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ result[0] = tones[0].gain; }}"
        )
    };
    let project = Project::with(&[
        ("one.slang", &shader("float gain = 1;", "")),
        ("two.slang", &shader("float gain = 2;", "")),
        ("unfolded.slang", &shader("float gain = normalize(float2(1, 2)).x;", "")),
        ("redefined.slang", &shader("float gain = LEVEL; int a;", "#undef LEVEL\n#define LEVEL 2")),
        (
            "bits.slang",
            &shader("float gain; uint low : 4 = 3; Texture2D.Handle table; int n = 4;", ""),
        ),
        ("permuted.slang", &shader("float gain = QUALITY; uint b;", "")),
    ]);
    let qualities = Permutations::new().values("QUALITY", [1, 2]);
    project.generate(|builder| builder.permutations("permuted.slang", qualities));
    assert_contains!(
        project.warnings(),
        "unfolded.slang: `Tone` gets neither `DEFAULT` nor `Default`",
        "value: the compiler leaves its value to the GPU",
        "value: it names a macro that is defined again",
        "value: stages or permutations give it different values",
    );
    project.check(
        Libraries::Plain,
        "assert_eq!([one::Tone::DEFAULT.gain, two::Tone::DEFAULT.gain], [1.0, 2.0]);
        assert_eq!((bits::Tone::DEFAULT.low(), bits::Tone::DEFAULT.n), (3, 4));",
    );
    let errors = project.compile_error(Libraries::Plain, "unfolded::Tone::default();");
    assert_contains!(errors, "named `default`");
}

#[test]
fn a_runtime_length_sizes_only_the_end_of_a_buffer() {
    require!(compilers());
    let glsl = |blocks: &str| {
        format!(
            "#version 450\nlayout(constant_id = 3) const uint N = 2;\n{blocks}\nvoid main() {{}}"
        )
    };
    let kernel = glsl("layout(binding = 0) uniform Kernel { float taps[N * 2]; };");
    let project = Project::with(&[("a.comp", &kernel)]);
    project.generate(|builder| builder.runtime_length("N"));
    project.check(
        Libraries::Plain,
        "assert_eq!(a::KERNEL.size_for(2 * a::Specialization { n: 4 }.n as usize), Some(128));",
    );
    for blocks in [
        "layout(binding = 0) buffer Kernel { float taps[N]; float after; };",
        "layout(binding = 0) uniform texture2D images[N];",
        "layout(push_constant) uniform Kernel { float taps[N]; };",
    ] {
        project.write("shaders/a.comp", glsl(blocks));
        let error = project.error(|builder| builder.runtime_length("N"));
        assert_contains!(error, "a.comp: `runtime_length` names `N`", "the last member");
    }
}

fn without_compilers(project: &Project, flags: &[&str]) -> String {
    let mut command = tools::command_without_compilers();
    command.args(["generate", "shaders", "-o", "shaders.rs", "--strict", "--allow=no-compiler"]);
    tools::succeed(command.args(flags).current_dir(project.path("")));
    project.read("shaders.rs")
}

#[test]
fn a_gpu_agrees_in_every_language() {
    require!(crate::gpu::device().and(compilers()));
    let project = Project::copy_of("tests/types/gpu");
    project.generate(|builder| {
        let builder = builder.typed_enums(true).target_env(TargetEnv::Vulkan1_2);
        let builder = builder.types("common.*").types("*.wgsl").types("std430.h");
        builder
            .types_with_layout("std140.h", BlockLayout::Std140)
            .types_with_layout("scalar.h", BlockLayout::Scalar)
    });
    project.run(Libraries::Vulkan, include_str!("../programs/source_types_gpu.rs"));
}

/// The sizes are those that the Vulkan specification's rules give.
#[test]
fn a_header_needs_no_shader_and_takes_any_rule() {
    require!(compilers());
    let hlsl = "struct Light { float range; float3 color; float weights[2]; };";
    let glsl = hlsl.replace("float3", "vec3");
    let project = Project::default();
    let mut flags = Vec::new();
    for rule in ["std140", "std430", "scalar"] {
        for (name, text) in [("a.glsl", &*glsl), ("b.hlsli", hlsl), ("c.slang", hlsl)] {
            project.write(&format!("shaders/{rule}/{name}"), text);
        }
        flags.push(format!("--types={rule}/*={rule}"));
    }
    project.write("shaders/base.glsl", "#define BASE 3\nstruct Base { uint id; };");
    project.write(
        "shaders/types.glsl",
        "#include \"base.glsl\"\nconst uint MOST = BASE + 1;\nstruct Node { Base base; uint64_t key; };
        layout(buffer_reference) buffer Nodes { Node first; uint count; };",
    );
    flags.push("--types=types.glsl".into());
    let run = |arguments: &[&str]| {
        tools::succeed(tools::command().args(arguments).args(&flags).current_dir(project.path("")))
    };
    run(&["generate", "shaders", "-o", "shaders.rs", "--strict"]);
    let code = project.read("shaders.rs");
    assert!(!code.contains("const BASE") && !code.contains("shader_bindgen_struct"));
    project.check(
        Libraries::Plain,
        "let _: [std140::a::Light; 2] = [std140::b::Light::ZERO, std140::c::Light::ZERO];
        let _: [std430::a::Light; 2] = [std430::b::Light::ZERO, std430::c::Light::ZERO];
        let _: [scalar::a::Light; 2] = [scalar::b::Light::ZERO, scalar::c::Light::ZERO];
        assert_eq!([size_of::<std140::a::Light>(), size_of::<std430::a::Light>(), size_of::<scalar::a::Light>()], [64, 48, 24]);
        assert_eq!((types::MOST, size_of::<types::Node>(), size_of::<types::Base>()), (4, 16, 4));
        let _: types::Node = types::Nodes::ZERO.first;",
    );
    run(&["compile", "shaders"]);
    assert_eq!(
        without_compilers(&project, &flags.iter().map(String::as_str).collect::<Vec<_>>()),
        code
    );
}

#[test]
fn permutations_keep_the_enums_that_they_agree_on() {
    require!(tools::slangc());
    let source = "#ifndef FAST
        #define FAST 7
        #endif
        enum Side { Front }; enum Taps { Most = FAST }; struct Unused { uint id; };
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}";
    let project = Project::with(&[("blur.slang", source)]);
    let permuted = |builder: Builder| {
        builder.permutations("blur.slang", Permutations::new().values("FAST", [1, 2]))
    };
    let code = project.generate(permuted);
    assert!(code.contains("pub struct Side(") && !code.contains("pub struct Taps("));
    let code = project.generate(|builder| permuted(builder).types("blur.slang"));
    assert_contains!(code, "pub struct Unused ", "MOST: Self = Self(7)");
}

#[test]
fn a_header_that_cannot_be_compiled_says_what_to_do() {
    require!(tools::compilers());
    let project = Project::with(&[
        ("a.glsl", "struct A { Missing b; };"),
        ("b.h", "struct B { float c; };"),
        ("c.wgsl", "struct C { d: f32 }"),
    ]);
    assert_contains!(
        project.error(|builder| builder.types("a.glsl")),
        "a.glsl:1",
        "include what it needs"
    );
    assert_contains!(project.error(|builder| builder.types("b.h")), "b.h", "--language");
    assert_contains!(
        project.error(|builder| builder.types_with_layout("c.wgsl", BlockLayout::Scalar)),
        "only one layout"
    );
    assert_contains!(
        project.error(|builder| builder.types("c.wgsl").types("d.h")),
        "\"d.h\", which matches nothing"
    );
}

#[test]
fn what_has_no_rust_form_is_named_with_the_reason() {
    require!(tools::slangc());
    let project = Project::with(&[(
        "lit.slang",
        "static const float3 SUN = normalize(float3(1, 2, 3));
        struct Light { float range; }
        static const Light DEFAULT_LIGHT = { 1 };
        struct Textured { Texture2D color; float gloss; }
        struct Range<T> { T low; }
        #define NAMES(X) X(Red), X(Green)
        #define NAME(name) name
        enum Color { NAMES(NAME) }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}",
    )]);
    assert_contains!(project.generate(|builder| builder.strict(true)), "GREEN: Self = Self(1);");
    assert_contains!(
        project.warnings(),
        "`SUN` is not generated: the compiler leaves its value to the GPU [left-out]",
        "`DEFAULT_LIGHT` is not generated: it is a constant of a struct type",
    );
    assert_contains!(
        project.error(|builder| builder.strict(true).types("lit.slang")),
        "`Textured` is not generated: `color` is a resource, which has no bytes [not-generated]",
        "`Range` is not generated: it is generic",
    );
}

#[test]
fn a_generic_entry_point_is_compiled_with_its_arguments_or_else_named() {
    require!(tools::slangc());
    let reduce = "interface IOp { static float f(float x); }
        struct Square : IOp { static float f(float x) { return x * x; } }
        struct Half : IOp { static float f(float x) { return x / 2; } }
        RWStructuredBuffer<float> values;
        [shader(\"compute\")] [numthreads(N, 1, 1)] void run<T : IOp, let N : int>() { values[0] = T.f(values[0]); }";
    let project = Project::with(&[("reduce.slang", reduce)]);
    let error = project.error(|builder| builder);
    assert_contains!(
        error,
        "`run<T, N>` is generic",
        "--entry-point 'reduce.slang=compute:run<T, N>'"
    );
    assert!(!error.contains("no shaders found"), "{error}");

    let code = project
        .generate(|builder| builder.entry_point("reduce.slang", "run<Square, 8>").strict(true));
    assert_contains!(code, "[8, 1, 1]");
    let both = |builder: Builder| {
        let builder = builder.stage_entry_point("reduce.slang", "comp", "run<Square, 8>");
        builder.stage_entry_point("reduce.slang", "comp", "run<Half, 4>").strict(true)
    };
    assert_contains!(project.generate(both), "pub mod run_square_8 ", "pub mod run_half_4 ");
    both(project.builder()).refresh_spirv().unwrap();
    assert!(project.path("shaders/reduce.slang.run_Half_4.spv").exists());

    let project = Project::with(&[(
        "reduce.slang",
        &format!(
            "{reduce}\n[shader(\"compute\")] [numthreads(2, 1, 1)] void clear() {{ values[0] = 0; }}"
        ),
    )]);
    assert_contains!(project.generate(|builder| builder), "[2, 1, 1]");
    assert_contains!(
        project.warnings(),
        "`run<T, N>` is generic, so it is not compiled [not-generated]"
    );
}

/// DXC 1.6 gives each bit field a whole member.
#[test]
fn a_bit_field_of_an_enum_has_the_sign_with_which_the_shader_reads_it() {
    let dxc = require!(tools::from_variable("CURRENT_DXC"));
    let project = Project::with(&[(
        "a.comp.hlsl",
        "enum class Kind : uint { A = 1, B = 2 };
        enum class Turn : int { Left = -2, Right = 1 };
        struct P { Kind kind : 2; Turn turn : 2; };
        RWStructuredBuffer<P> o;
        [numthreads(1, 1, 1)] void main() { o[0].kind = o[1].kind; }",
    )]);
    project.generate(|builder| builder.tool(shader_bindgen::Tool::Dxc, &dxc));
    project.check(
        Libraries::Plain,
        "let p = a::P::ZERO.with_kind(a::Kind::B.0).with_turn(a::Turn::LEFT.0);
        assert_eq!((p.kind(), p.turn()), (2_u32, -2_i32));",
    );
}
