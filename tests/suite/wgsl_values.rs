//! WGSL's overrides, constants, versions and layouts.

use end_to_end::{assert_contains, project::Project, rustc::Libraries};
use shader_bindgen::TargetEnv;

const VERTEX: &str = "override gain = 1.0; override shared_bias = 2;
    @vertex fn main() -> @builtin(position) vec4f { return vec4f(gain + f32(shared_bias)); }";
const FRAGMENT: &str = "override gain = 3.0; @id(4) override shared_bias = 2;
    @fragment fn main() -> @location(0) vec4f { return vec4f(gain + f32(shared_bias)); }";

fn project() -> Project {
    let project = Project::copy_of("tests/wgsl");
    project.write("shaders/two.vert.wgsl", VERTEX);
    project.write("shaders/two.frag.wgsl", FRAGMENT);
    project.generate(|builder| builder.strict(true));
    project
}

#[test]
fn overrides_and_constants_have_the_shaders_values() {
    let project = project();
    project.run(Libraries::Plain, include_str!("../programs/wgsl_values.rs"));
    project.lint(Libraries::Plain);
    assert_contains!(project.read("shaders.rs"), "/// Cells along x.");
}

#[test]
fn an_override_without_a_default_cannot_be_left_out() {
    let errors = project().compile_error(
        Libraries::Plain,
        "fill::Overrides { lanes: 1 }; fill::Overrides::default(); fill::Overrides::new(1);",
    );
    assert_contains!(errors, "missing field `level`", "named `default`", "takes 2 arguments");
}

#[test]
fn an_external_texture_has_wgsl_and_no_spirv() {
    let project = Project::with(&[(
        "video.wgsl",
        "@group(0) @binding(0) var frame: texture_external;
         @group(0) @binding(1) var still: texture_2d<f32>;
         override gain = 1.0;
         @fragment fn main() -> @location(0) vec4f {
             let corner = vec2i(textureDimensions(frame)) - 1;
             return textureLoad(frame, corner) + textureLoad(still, corner, 0) * gain;
         }",
    )]);
    let rust = project.generate(|builder| builder);
    assert_contains!(rust, "const WGSL", "const FRAME", "const STILL");
    assert!(!rust.contains("const SPIRV"));
}

#[test]
fn a_file_with_overrides_keeps_all_that_it_declares() {
    let project = Project::with(&[(
        "a.wgsl",
        "override gain = 1.0;
         var<immediate> first: f32;
         var<immediate> second: vec2f;
         @group(0) @binding(0) var colour: texture_2d<f32>;
         @group(0) @binding(0) var ids: texture_2d<u32>;
         @group(0) @binding(1) var pages: binding_array<texture_2d<f32>, 4>;
         @group(0) @binding(2) var<storage> spare: array<f32>;
         @compute @workgroup_size(1) fn one() { _ = textureLoad(colour, vec2(0), 0) * gain * first; }
         @compute @workgroup_size(1) fn two() { _ = textureLoad(ids, vec2(0), 0); _ = second; }",
    )]);
    let rust = project.generate(|builder| builder);
    assert_contains!(
        rust,
        "const FIRST",
        "const SECOND",
        "const IDS",
        "const PAGES",
        "const SPARE"
    );
}

#[test]
fn a_workgroup_size_that_rust_cannot_repeat_is_a_warning() {
    let source = "override area = 64.0; @compute @workgroup_size(u32(sqrt(area))) fn main() {}";
    let project = Project::with(&[("a.wgsl", source)]);
    assert!(!project.generate(|builder| builder).contains("fn workgroup_size"));
    assert_contains!(project.warnings(), "a.wgsl", "workgroup size of `main`");
}

#[test]
fn the_spirv_has_the_version_that_it_needs() {
    let main = "@compute @workgroup_size(1) fn main()";
    let project = Project::with(&[
        ("wave.wgsl", &format!("var<private> n: f32; {main} {{ n = subgroupAdd(n); }}")),
        (
            "wait.wgsl",
            &format!("fn wait() {{ loop {{ subgroupBarrier(); break; }} }} {main} {{ wait(); }}"),
        ),
    ]);
    assert_contains!(
        project.error(|builder| builder.target_env(TargetEnv::Vulkan1_0)),
        "wave.wgsl: it needs SPIR-V 1.3",
        "wait.wgsl: it needs SPIR-V 1.3",
        "[version-too-low]",
    );
    // The rest is checked by `spirv-val`.
    project.generate(|builder| builder.strict(true).target_env(TargetEnv::Vulkan1_1));
    project.generate(|builder| builder.strict(true));
}

/// `generate` runs `spirv-val`.
#[test]
fn a_cooperative_matrix_without_a_named_type_is_valid() {
    let source = "enable wgpu_cooperative_matrix;
        @group(0) @binding(0) var<storage, read_write> data: array<f32>;
        @compute @workgroup_size(64) fn main() {
            coopStore(coopLoad<coop_mat8x8<f32, C>>(&data[0]), &data[64]);
        }";
    assert_contains!(Project::with(&[("a.wgsl", source)]).generate(|it| it), "const SPIRV");
}

#[test]
fn the_workgroup_size_under_the_defaults_is_there_with_every_api() {
    let source = "override lanes = 48u; @compute @workgroup_size(lanes, 2) fn main() {}";
    let project = Project::with(&[("a.wgsl", source)]);
    for (ash, wgpu) in [(true, false), (true, true), (false, true)] {
        let rust = project.generate(|builder| builder.ash(ash).wgpu(wgpu));
        assert_contains!(rust, "pub const WORKGROUP_SIZE: [u32; 3] = [48, 2, 1];");
    }
}

#[test]
fn a_constant_that_is_left_out_says_why_and_takes_no_other_along() {
    let source = "override length = 4; alias Row = array<f32, length>; alias Tile = Row;
        struct Pair { a: f32 } const PAIRS = array(Pair(1));
        const WIDE = vec2(1e300); const FAR = 1e300; const NEAR = 3;
        const ZEROS = array<f32, 1000000>(); const MANY = array(ZEROS, ZEROS);
        @compute @workgroup_size(1) fn main() {}";
    let project = Project::with(&[("a.wgsl", source)]);
    assert_contains!(project.generate(|it| it), "const FAR: f64", "const NEAR: i32 = 3;");
    assert_contains!(
        project.warnings(),
        "`PAIRS` is not generated: it is a constant of a struct type",
        "`WIDE` is not generated: naga gives it no value",
        "`MANY` is not generated: it has more than 4 MiB",
    );
}

/// The numbers for a browser follow the specification's section "Structure Member Layout".
#[test]
fn a_buffer_that_a_browser_lays_out_otherwise_is_refused() {
    let project = |types: &str| {
        let source = format!(
            "const WIDE = 32; struct Slot {{ @align(WIDE) weight: f32 }} {types}
             @group(0) @binding(0) var<storage> table: Table;
             @compute @workgroup_size(1) fn main() {{}}"
        );
        Project::with(&[("a.wgsl", &source)])
    };
    for (types, difference, member) in [
        ("struct Table { n: u32, first: Slot }", "at byte 4, and at 32 in", "Table.first"),
        ("struct Table { n: u32, rest: array<Slot> }", "at byte 4, and at 32 in", "Table.rest"),
        ("struct Table { first: Slot, n: u32 }", "36 bytes, and 64 in", "Table.first"),
        (
            "struct Row { first: Slot, n: u32 } alias Table = array<Row>;",
            "a stride of 36, and of 64 in",
            "Row.first",
        ),
    ] {
        let error = project(types).error(|builder| builder);
        assert_contains!(error, difference, &format!("add `@align(32)` to `{member}`"));
    }
    for types in [
        "struct Table { n: u32, @align(32) first: Slot }",
        "struct Table { @size(64) n: u32, rest: array<Slot, 2> }",
        "struct Row { first: Slot, n: u32 } struct Table { row: Row, @align(64) n: u32 }",
        "struct Local { n: u32, first: Slot } var<private> local: Local; alias Table = Slot;",
    ] {
        project(types).generate(|builder| builder.strict(true));
    }
}

#[test]
fn directives_conditions_and_helpers_raise_no_false_alarm() {
    let project = Project::with(&[
        ("a.wgsl", "@compute @workgroup_size(1) fn main() {}"),
        ("h.wgsl", "enable f16; struct A { @align(256) m: mat4x4f }"),
        ("h2.wesl", "@if(FOG) struct Fog { depth: f32 } struct Clear { depth: f32 }"),
        ("lens.wgsl", "fn to_pixel(uv: vec2f) -> vec2u { return vec2u(uv); }"),
    ]);
    let rust = project.generate(|builder| builder.strict(true).types("h*"));
    assert_contains!(rust, "256 bytes");
    assert!(!rust.contains("struct Unnamed"));
}
