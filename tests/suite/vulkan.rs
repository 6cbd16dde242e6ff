//! Sets as engines have them, whole pipelines, and what a device must have.

use crate::{gpu::device, pipelines::glsl};
use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::Vulkan, tools};
use shader_bindgen::{Builder, TargetEnv};

fn engine(builder: Builder) -> Builder {
    builder
        .strict(true)
        .ash(true)
        .share_set_among("frame", 0, ["share_one_set"])
        .bindless("pooled::images", 64)
        .variable_count("pooled::images")
        .update_while_pending("pooled::images")
        .update_after_bind("pooled::pair")
        .immutable_sampler("pooled::nearest")
        .immutable_sampler("pooled::pair")
        .dynamic_buffer("pooled::pick")
        .push_descriptors("pushed::set0")
        .array_bound("pushed::images", 3)
        .variable_count("pushed::images")
        .descriptor_buffers("buffered")
        .bindless("buffered::images", 8)
        .bindless("slang_resource_heap", 100)
        .runtime_length("TAPS")
        .visible_to("count::result", ["all"])
        .visible_to("count::step", ["vertex"])
}

#[test]
fn every_kind_of_set_and_pipeline_works_on_a_device() {
    require!(device().and(tools::slangc()));
    let project = Project::copy_of("tests/vulkan/device");
    project.generate(|builder| engine(builder).debug_info(true));
    let program = include_str!("../programs/sets_ash.rs");
    project.run(Vulkan, &format!("#![allow(unsafe_op_in_unsafe_fn)]\n{program}"));

    let errors = project.compile_error(Vulkan, "
        use support::for_ash::{Pipeline, Set};
        unsafe fn misuse(device: &ash::Device, count: Pipeline<count::for_ash::PipelineType>, frame: sets::frame::for_ash::Set,
            pushed: pushed::for_ash::Pipeline, other: Set<pushed::for_ash::Set0Type>) { unsafe {
            count.bind_set(device, Default::default(), frame, &[]);
            pushed.bind_set(device, Default::default(), other, &[]);
        } }");
    assert_eq!(errors.matches("error[E").count(), 2, "{errors}");
    assert_contains!(errors, "count.bind_set", "pushed.bind_set");
}

/// With every part of `support::for_ash`, and without `std`.
#[test]
fn the_code_is_clean_against_ash_without_features() {
    require!(tools::compilers().and(tools::slangc()));
    let project = Project::copy_of("tests/vulkan/device");
    project.copy(&end_to_end::repository("tests/vulkan/rays"), "shaders/rays");
    project.generate(engine);
    project.lint(Vulkan);
    let manifest = "[package]\nname = 'bare'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[workspace]\n\
        [dependencies]\nbytemuck = '1'\nash = { version = '0.38', default-features = false }";
    project.write("Cargo.toml", manifest);
    project.write(
        "lib.rs",
        "#![no_std]\n#![deny(warnings)]\npub mod shaders { include!(\"shaders.rs\"); }",
    );
    tools::succeed(tools::cargo(&project.path(""), "outside").args(["check", "--offline"]));
}

#[test]
fn what_vulkan_forbids_is_an_error() {
    require!(tools::compilers());
    let project = glsl(&[
        ("a.comp", "layout(binding = 0) uniform texture2D images[4]; layout(binding = 1) uniform U { float x; } u;
            layout(set = 1, binding = 0) uniform V { float y; } v[2];"),
        ("b.frag", "layout(binding = 0) uniform texture2D images[4];
            layout(input_attachment_index = 0, set = 1, binding = 0) uniform subpassInput before;"),
    ]);
    type Setting = fn(Builder) -> Builder;
    let cases: [(Setting, &str); 15] = [
        (
            |it| it.bindless("images", 8).dynamic_buffer("u"),
            "`u` is a dynamic buffer, in a set that is updated",
        ),
        (
            |it| it.push_descriptors("set0").dynamic_buffer("u"),
            "`u` is a dynamic buffer, in a set that is pushed",
        ),
        (
            |it| it.variable_count("v").dynamic_buffer("v"),
            "`v` is a dynamic buffer with a variable",
        ),
        (|it| it.variable_count("a::images"), "`images` has a variable count, but is not the last"),
        (
            |it| it.share_set("all", 0).push_descriptors("all").bindless("images", 4),
            "set 0 of `sets::all` is not valid in Vulkan: `images` is pushed",
        ),
        (|it| it.push_descriptors("a::set0").push_descriptors("a::set1"), "set 0 is pushed too"),
        (|it| it.descriptor_buffers("a").update_after_bind("u"), "`u` is in a descriptor buffer"),
        (
            |it| it.descriptor_buffers("a").share_set("all", 0),
            "set 1 of `b` is not valid in Vulkan: it comes from a pool",
        ),
        (|it| it.update_after_bind("before"), "`before` is an input attachment, which cannot"),
        (|it| it.visible_to("before", ["vert"]), "which only the fragment stage can see"),
        (|it| it.visible_to("u", ["vertx"]), "\"vertx\", which is not a stage"),
        (|it| it.bindless("images", 2), "more elements than `bindless` gives it"),
        (|it| it.bindless("images", 0), "no descriptors"),
        (|it| it.bindless("u", 8), "`bindless` names \"u\", which matches nothing"),
        (
            |it| it.immutable_sampler("images"),
            "`immutable_sampler` names \"images\", which matches nothing",
        ),
    ];
    for (setting, expected) in cases {
        assert_contains!(project.error(|builder| setting(builder.ash(true))), expected);
    }
}

/// Each pipeline is made on a device that has nothing but its requirements, so the validation
/// layer reports any that is left out. The lists show that none is too many.
#[test]
fn requirements_are_enough_and_no_more() {
    require!(device());
    let require = |name: &str| format!("#extension GL_{name} : require\n");
    let (scalar, out) = (require("EXT_scalar_block_layout"), "layout(binding = 0) buffer Out");
    let project = glsl(&[
        ("plain.comp", &format!("{out} {{ vec3 a; float b; mat3 c; vec3 d[]; }};")),
        ("tight.comp", &format!("{scalar} layout(scalar) {out} {{ vec3 a[2]; }}; void main() {{ a[1] = a[0]; }}")),
        ("rows.comp", &format!("{scalar} layout(binding = 0, std430) uniform U {{ float a[2]; }};")),
        ("wide.comp", &format!("{}{}{out} {{ double a; uint64_t b; }}; void main() {{ a *= a; atomicAdd(b, 1ul); }}", require("ARB_gpu_shader_int64"), require("EXT_shader_atomic_int64"))),
        ("sum.comp", &format!("{}{out} {{ float a; }}; void main() {{ atomicAdd(a, 1.0); }}", require("EXT_shader_atomic_float"))),
        ("vote.comp", &format!("{}{out} {{ uvec4 a; }}; void main() {{ a = subgroupBallot(true); }}", require("KHR_shader_subgroup_ballot"))),
        ("query.comp", &format!("{}layout(binding = 0) uniform accelerationStructureEXT scene;
            void main() {{ rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 1, vec3(0), 0.0, vec3(1), 1.0); }}", require("EXT_ray_query"))),
        ("draw.vert", "layout(location = 0) out vec4 color; void main() { color = gl_Position = vec4(gl_DrawID); }"),
        ("draw.frag", &format!("layout(location = 0) in vec3 color; {out} {{ vec3 a; }}; void main() {{ a = color; }}")),
        ("curved.vert", "void main() { gl_Position = vec4(0); }"),
        ("curved.tesc", "layout(vertices = 3) out;"),
        ("curved.tese", "layout(triangles) in; void main() { gl_Position = vec4(0); }"),
        ("picked.comp", &format!("{out} {{ uint a; }} many[2]; void main() {{ many[many[0].a].a = 1; }}")),
        ("first.comp", &format!("{out} {{ uint a; }} many[2]; void main() {{ many[1].a = 1; }}")),
        ("zeroed.comp", &format!("{}shared uint s = {{}}; {out} {{ uint a; }}; void main() {{ a = s; }}", require("EXT_null_initializer"))),
        ("swap.comp", &format!("{}{out} {{ float a; }}; void main() {{ atomicExchange(a, 1.0); }}", require("EXT_shader_atomic_float"))),
        ("vendor.comp", &format!("{}{out} {{ uint a; }}; void main() {{ a = gl_SMCountNV; }}", require("NV_shader_sm_builtins"))),
        ("modest.comp", "layout(local_size_x = 256) in; layout(push_constant) uniform P { float a[34]; };"),
        ("huge.comp", &format!("layout(local_size_x = 1024, local_size_y = 1024) in;
            layout(push_constant) uniform P {{ float a[2000]; }};
            layout(set = 60, binding = 0) uniform texture2D unlimited[4];
            shared vec4 tile[1000][100], unused[9]; shared uint sum; {out} {{ vec4 b; }};
            void main() {{ b = tile[sum][0]; }}")),
        ("chosen.comp", "layout(local_size_x = 1024, local_size_y = 1024, local_size_y_id = 0) in;"),
        ("many.frag", "layout(binding = 0) uniform sampler2D a[50]; layout(binding = 1) uniform B { float x; } b[50];
            layout(binding = 2) buffer C { float x; } c[50]; layout(binding = 3, r32f) uniform image2D d[50];
            layout(binding = 4, input_attachment_index = 0) uniform subpassInput e[50];
            layout(set = 1, binding = 0) uniform sampler2D late[];"),
    ]);
    project.generate(|builder| builder.ash(true).bindless("late", 2_000_000_000));
    project.check(Vulkan, r#"
        use {ash::vk, headless_vulkan::*, support::for_ash::*};
        macro_rules! check { ($name:ident, $minor:literal, $expected:literal $(, $state:expr)?) => {{
            let own = $name::for_ash::REQUIREMENTS;
            let names: Vec<_> = own.extensions().map(|name| name.to_str().unwrap()).chain(own.features()).collect();
            assert_eq!((vk::api_version_minor(own.version()), &*names.join(", ")), ($minor, $expected));
            assert_eq!(REQUIREMENTS.and(&own), REQUIREMENTS);
            let adapter = Adapter::new(true, own.version()).unwrap();
            unsafe {
                assert_eq!(own.missing(&adapter.instance, adapter.physical).unwrap(), [""; 0]);
                let mut enabled = own.enable(&adapter.instance, adapter.physical);
                let gpu = Gpu::open(adapter, enabled.apply(Default::default())).unwrap();
                $name::for_ash::create_pipeline(&gpu.device, $(&$state(&gpu),)? Options::default()).unwrap().destroy(&gpu.device);
                assert_eq!(gpu.finish(), Vec::<String>::new());
            }
        }} }
        let in_pass = |gpu: &Gpu| GraphicsState::render_pass(Target::new(gpu, [1, 1]).pass, 0, 1);
        check!(plain, 0, "");
        check!(tight, 2, "scalarBlockLayout");
        check!(rows, 2, "uniformBufferStandardLayout");
        check!(wide, 2, "shaderBufferInt64Atomics or shaderSharedInt64Atomics, shaderFloat64, shaderInt64");
        check!(sum, 1, "VK_EXT_shader_atomic_float, shaderBufferFloat32AtomicAdd or shaderSharedFloat32AtomicAdd or shaderImageFloat32AtomicAdd");
        check!(picked, 0, "shaderStorageBufferArrayDynamicIndexing");
        check!(first, 0, "");
        check!(zeroed, 3, "shaderZeroInitializeWorkgroupMemory");
        check!(swap, 1, "VK_EXT_shader_atomic_float, shaderBufferFloat32Atomics or shaderSharedFloat32Atomics or shaderImageFloat32Atomics");
        check!(vote, 1, "");
        check!(query, 2, "VK_KHR_acceleration_structure, VK_KHR_deferred_host_operations, VK_KHR_ray_query, accelerationStructure, bufferDeviceAddress, rayQuery");
        check!(draw, 3, "fragmentStoresAndAtomics, maintenance4, shaderDrawParameters", in_pass);
        check!(curved, 0, "tessellationShader", in_pass);

        let adapter = Adapter::new(true, REQUIREMENTS.version()).unwrap();
        let missing = |own: &Requirements| unsafe { own.missing(&adapter.instance, adapter.physical) }.unwrap();
        if unsafe { adapter.instance.get_physical_device_properties(adapter.physical) }.vendor_id != 0x10de {
            assert_eq!(missing(&vendor::for_ash::REQUIREMENTS), ["shaderSMBuiltins", "VK_NV_shader_sm_builtins"]);
        }
        assert_eq!(missing(&modest::for_ash::REQUIREMENTS), [""; 0]);
        assert_eq!(missing(&chosen::for_ash::REQUIREMENTS), [""; 0]);
        assert_eq!(missing(&huge::for_ash::REQUIREMENTS.and(&modest::for_ash::REQUIREMENTS)), [
            "maxBoundDescriptorSets >= 61", "maxComputeSharedMemorySize >= 1600004",
            "maxComputeWorkGroupInvocations >= 1048576", "maxPushConstantsSize >= 8000"]);
        let lacking = missing(&many::for_ash::REQUIREMENTS);
        assert!(lacking.contains(&"maxPerStageDescriptorUpdateAfterBindSampledImages >= 2000000050"), "{lacking:?}");
        assert!(!lacking.iter().any(|name| name.starts_with("maxPerStageDescriptorSampledImages")));
        assert_eq!(missing(&Requirements::of_version(vk::make_api_version(0, 1, 99, 0))), ["a newer Vulkan"]);"#);

    let project = glsl(&[("a.comp", "layout(local_size_x_id = 0) in;")]);
    assert_contains!(
        project.generate(|it| it.ash(true).target_env(TargetEnv::Vulkan1_3)),
        "needs::MAINTENANCE4"
    );
}
