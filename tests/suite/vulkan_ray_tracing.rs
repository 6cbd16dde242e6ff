//! Ray tracing's names, groups and tables. `example-bindless` traces rays with them.

use crate::pipelines::glsl;
use end_to_end::{assert_contains, project::Project, require, rustc::Libraries::Vulkan, tools};

fn ray_shaders(files: &[(&str, &str)]) -> Project {
    let texts: Vec<_> = files
        .iter()
        .map(|(_, text)| format!("#extension GL_EXT_ray_tracing : require\n{text}"))
        .collect();
    glsl(&files.iter().zip(&texts).map(|((name, _), text)| (*name, &**text)).collect::<Vec<_>>())
}

#[test]
fn a_stages_name_outlives_the_coming_of_other_files() {
    require!(tools::compilers());
    let project = Project::copy_of("tests/vulkan/rays");
    let rust = project.generate(|it| it.strict(true).pipeline("rt", ["*"]));
    assert_contains!(rust, "mod emissive {", "mod glass {", "mod opaque {", "mod path {");
    let rust = project.generate(|it| it.strict(true).pipeline("rt", ["*"]).exclude("emissive.*"));
    assert_contains!(rust, "mod glass {", "mod opaque {");
    assert!(!rust.contains("pub mod ray_tracing"), "the named pipeline is enough");
}

#[test]
fn folders_form_pipelines_with_groups_and_tables() {
    require!(tools::compilers().and(tools::slangc()));
    let record = |members: &str| format!("layout(shaderRecordEXT, std430) buffer {members};");
    let glass = record("Glass { vec4 tint[3]; }");
    let project = ray_shaders(&[
        ("stems/path.rgen", &record("Eye { uint seed; }")),
        ("stems/sky.rmiss", ""),
        ("stems/shadow.rmiss", ""),
        ("stems/shadow.rahit", ""),
        ("stems/glass.rchit", &glass),
        ("stems/glass.rint", &glass),
        ("stems/noise.rcall", &record("Table { uint values[]; }")),
        ("kinds/raygen.rgen", ""),
        ("kinds/closesthit.rchit", ""),
        ("kinds/anyhit.rahit", ""),
        ("declared/main.rgen", ""),
        ("declared/leaf.rchit", ""),
        ("declared/fence.rchit", ""),
        ("declared/wall.rchit", ""),
        ("declared/alpha.rahit", ""),
        ("two/a.rgen", ""),
        ("two/b.rgen", ""),
        ("two/sky.rmiss", ""),
    ]);
    project.write("shaders/all.slang", r#"
        struct P { float x; }; struct Metal { float roughness; };
        [shader("raygeneration")] void camera() {}
        [shader("closesthit")] void metalClosestHit(inout P p, BuiltInTriangleIntersectionAttributes a, uniform Metal m) { p.x = m.roughness; }
        [shader("closesthit")] void leafClosestHit(inout P p, BuiltInTriangleIntersectionAttributes a) {}
        [shader("anyhit")] void leafAnyHit(inout P p, BuiltInTriangleIntersectionAttributes a) {}"#);
    let rust = project.generate(|builder| {
        let builder =
            builder.strict(true).ash(true).hit_group("leaves", ["leaf.rchit", "alpha.rahit"]);
        builder.hit_group("declared::ray_tracing::fence", ["fence.*", "alpha.*"])
    });
    assert_eq!(rust.matches("pub mod ray_tracing").count(), 3);
    project.check(Vulkan, "
        use {ash::vk, support::for_ash::ShaderBindingTable};
        macro_rules! hit { ($api:ident::$group:ident) => {{
            let group = $api::for_ash::RAY_TRACING_GROUPS[$api::for_ash::$group.index as usize];
            [group.closest_hit_shader, group.any_hit_shader, group.intersection_shader].map(|own| own as i32 as usize)
        }} }
        use {declared::ray_tracing as listed, kinds::ray_tracing as single, stems::ray_tracing as rays};
        assert_eq!(hit!(rays::GLASS_HIT), [rays::glass_rchit::INDEX, !0, rays::glass_rint::INDEX]);
        assert_eq!(hit!(rays::SHADOW_HIT), [!0, rays::shadow_rahit::INDEX, !0]);
        assert_eq!(hit!(single::CLOSESTHIT_ANYHIT_HIT), [single::closesthit::INDEX, single::anyhit::INDEX, !0]);
        assert_eq!(hit!(listed::LEAVES_HIT), [listed::leaf::INDEX, listed::alpha::INDEX, !0]);
        assert_eq!(hit!(listed::FENCE_HIT), [listed::fence::INDEX, listed::alpha::INDEX, !0]);
        assert_eq!((hit!(listed::WALL_HIT), listed::for_ash::HIT_GROUPS), ([listed::wall::INDEX, !0, !0], 1..4));
        assert_eq!(hit!(all::LEAF_HIT), [all::leaf_closest_hit::INDEX, all::leaf_any_hit::INDEX, !0]);
        assert_eq!(size_of_record(all::for_ash::METAL_HIT), 4);
        assert_eq!(size_of_record(all::for_ash::LEAF_HIT), 0);
        fn size_of_record<P, R>(_: support::for_ash::Group<P, R>) -> usize { size_of::<R>() }
        let _ = (rays::glass_rchit::SPIRV, rays::path::SPIRV);

        // Each handle is its group's index, plus one, in every byte.
        use rays::for_ash::*;
        let device = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default().shader_group_handle_size(32)
            .shader_group_handle_alignment(32).shader_group_base_alignment(64).max_shader_group_stride(4096);
        let mut table = ShaderBindingTable::from_handles(&device, (1..=6).flat_map(|own| [own; 32]).collect());
        let indices = [
            table.add(PATH_RAY_GENERATION, &rays::Eye { seed: 77 }), table.add(PATH_RAY_GENERATION, &rays::Eye { seed: 78 }),
            table.add(SKY_MISS, &()),
            table.add(SHADOW_HIT, &()), table.add(GLASS_HIT, &rays::Glass { tint: [[1.0; 4]; 3] }),
            table.add(NOISE_CALLABLE, &[5, 6][..]),
        ];
        assert_eq!(indices, [0, 1, 0, 0, 1, 0]);
        let mut bytes = vec![0xff; table.size()];
        let regions = table.write(&mut bytes, 1000).with_ray_generation(1);
        let places = [regions.ray_generation, regions.miss, regions.hit, regions.callable].map(|own| (own.device_address, own.stride, own.size));
        assert_eq!(places, [(1088, 64, 64), (1152, 32, 32), (1216, 96, 192), (1408, 64, 64)]);
        let at = |address: usize| bytes[address - 1000] as u32;
        assert_eq!([1088, 1152, 1216, 1312, 1408].map(at), [PATH_RAY_GENERATION.index, SKY_MISS.index, SHADOW_HIT.index, GLASS_HIT.index, NOISE_CALLABLE.index].map(|own| own + 1));
        assert_eq!([1056, 1120, 1248, 1391, 1444].map(at), [77, 78, 0, 0x3f, 6]);");

    let error = project.error(|it| it.hit_group("both", ["leaf.rchit", "wall.rchit"]));
    assert_contains!(
        error,
        "wall.rchit: the hit group `both` has a shader of this kind from `declared/leaf.rchit`"
    );
    assert_contains!(
        project.error(|it| it.hit_group("sky", ["sky.rmiss"])),
        "`hit_group` names \"sky\", which matches nothing"
    );
}
