//! The names and sizes of structs that a compiler's module does not give as the source does.

use end_to_end::{assert_contains, project::Project, require, rustc::Libraries, tools};
use shader_bindgen::{BlockLayout, Tool};

#[test]
fn the_names_that_dxc_loses_come_from_the_source() {
    require!(tools::dxc());
    let header = "typedef struct { uint k; } Key;
        typedef struct { uint k; } Twin;
        typedef struct Tag { Key key; } Tagged;
        namespace fx { struct Params { float gain; }; }
        namespace ui { struct Params { uint color; float2 at; }; }
        struct Base { float a; };
        struct Derived : Base { float b; };";
    let main = "#include \"types.hlsli\"
        RWStructuredBuffer<Key> keys;
        StructuredBuffer<Tagged> tags;
        StructuredBuffer<fx::Params> effects;
        StructuredBuffer<ui::Params> widgets;
        StructuredBuffer<Derived> derived;
        [numthreads(1, 1, 1)] void main() {
            keys[0].k = tags[0].key.k + effects[0].gain + widgets[0].color + derived[0].a;
        }";
    let project = Project::with(&[("types.hlsli", header), ("a.comp.hlsl", main)]);
    project.generate(|builder| builder.types("types.hlsli").strict(true));
    project.check(
        Libraries::Plain,
        "let _: [a::Key; 2] = [a::Key { k: 1 }, types::Key::ZERO];
        let _: [a::Tagged; 2] = [a::Tagged::ZERO, types::Tagged { key: a::Key::ZERO }];
        let _: [a::FxParams; 2] = [a::FxParams::ZERO, types::FxParams { gain: 1.0 }];
        let _: [a::UiParams; 2] = [a::UiParams::ZERO, types::UiParams::ZERO];
        assert_eq!(types::Twin { k: 2 }.k, 2);
        let derived = types::Derived { base: a::Base { a: 3.0 }, b: 4.0 };
        assert_eq!(bytemuck::cast::<_, [f32; 2]>(derived), [3.0, 4.0]);",
    );
}

/// By the Vulkan specification's scalar rules, a `Wide` takes 12 bytes and its array's stride is 16.
#[test]
fn a_headers_struct_keeps_its_stride_and_names_its_other_layouts() {
    require!(tools::compilers());
    let header = "struct Wide { double d; float f; };\nstruct Tight { Wide wide; float next; };
        struct Light { float range; vec3 color; };\nstruct Plain { vec4 color; };";
    let main = "#version 450\n#include \"common.glsl\"
        layout(binding = 0) buffer Lights { Plain plain; Light lights[]; };\nvoid main() {}";
    let project = Project::with(&[("common.glsl", header), ("a.comp", main)]);
    let code = project.generate(|builder| {
        builder.types_with_layout("common.glsl", BlockLayout::Scalar).strict(true)
    });
    assert_contains!(code, "as `common::Light` (16 bytes)", "as `a::comp::Light` (32 bytes)");
    assert_eq!(code.matches("also laid out as").count(), 2);
    project.check(
        Libraries::Plain,
        "use common::*;
        assert_eq!([size_of::<Wide>(), size_of::<WideMember>(), size_of::<Tight>()], [16, 12, 16]);
        let _: (WideMember, Plain) = (Tight::ZERO.wide, a::Plain::ZERO);",
    );
}

/// DXC 1.6 aligns a matrix in a load as in a storage buffer, but not in `sizeof`. Later releases
/// agree with themselves, so the shader stores its `sizeof` for the test to read.
#[test]
fn a_sizeof_that_is_shorter_than_a_load_is_an_error_where_it_is_used() {
    require!(tools::compilers().and(tools::dxc()));
    let source = |offset: &str| {
        format!(
            "struct Decal {{ float3 center; float2x3 shear; float fade; }};
            ByteAddressBuffer decals;\nRWStructuredBuffer<float> results;
            [numthreads(1, 1, 1)] void main() {{
                results[0] = decals.Load<Decal>(0).fade;\nresults[1] = {offset};
            }}"
        )
    };
    let project = Project::with(&[("a.comp.hlsl", &source("sizeof(Decal)"))]);
    let code = project.generate(|builder| builder.allow(shader_bindgen::WarningKind::ArrayOverrun));
    let module = &end_to_end::files_in(&project.path("shaders.embedded"), ".spv")[0];
    let text = crate::constants::disassembly(module);
    let size = text.split("OpConstant %float ").nth(1).unwrap().lines().next().unwrap();
    let agree = code.contains(&format!("The shader's `Decal`: {size} bytes."));
    let expected = format!(
        "its `sizeof` is {size}, so elements that lie `sizeof` apart overlap [array-overrun]"
    );
    let error = project.builder().generate().err().map(|error| error.to_string());
    assert_eq!(error.is_some_and(|error| error.contains(&expected)), !agree);

    project.write("shaders/a.comp.hlsl", source("sizeof(float)"));
    project.generate(|builder| builder.strict(true));
    assert_eq!(project.warnings(), "");
}

/// DXC 1.6 gives each bit field a member of its own, and later releases pack them.
#[test]
fn hlsl_bit_fields_have_accessors_where_dxc_packs_them() {
    require!(tools::compilers().and(tools::dxc()));
    let source =
        "struct Brush { uint layer : 4; uint id : 28; };\nRWStructuredBuffer<Brush> brushes;
        [numthreads(1, 1, 1)] void main() { brushes[0].id = 1; }";
    let project = Project::with(&[("a.comp.hlsl", source)]);
    project.generate(|builder| builder.tool_flag(Tool::Dxc, "-HV").tool_flag(Tool::Dxc, "2021"));
    assert_eq!(project.warnings(), "");
    let module = &end_to_end::files_in(&project.path("shaders.embedded"), ".spv")[0];
    let check = match crate::constants::disassembly(module).contains("OpMemberName %Brush 1") {
        true => "assert_eq!(size_of_val(&a::Brush { layer: 3, id: 1 }), 8);",
        false => "assert_eq!(a::Brush::ZERO.with_layer(3).with_id(1).layer, 0x13);",
    };
    project.check(Libraries::Plain, check);
}
