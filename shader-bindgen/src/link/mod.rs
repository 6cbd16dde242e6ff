//! From shaders to pipelines: merged bindings, blocks and stages, and what they disagree on.

mod binding_options;
mod checks;
mod disputes;
mod dropped_resources;
mod groups;
mod import;
mod interfaces;
mod layout;
mod merge;
mod permutations;
mod push_constants;
mod ray_tracing;
mod registers;
mod resources;
mod settings;
mod shader_stages;
mod shared_layouts;
mod shared_sets;
mod similar_stems;
mod specialization;
mod standalone_structs;
mod unbound_blocks;
mod vertex_element;
mod vertex_inputs;
mod vertices;

use crate::{
    diagnostics::Report,
    model::{
        Shader,
        pipeline::{Pipeline, PipelineKind},
    },
};
use import::Importer;
pub(crate) use registers::MovedShaders;
pub(crate) use settings::LinkSettings;

pub(crate) fn link<'s>(
    shaders: &[&'s Shader],
    moved: &'s MovedShaders,
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Vec<Pipeline<'s>> {
    let all = groups::group(shaders, settings, report);
    let (mut headers, mut pipelines): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|pipeline| pipeline.kind == PipelineKind::Header);
    ray_tracing::add_folder_pipelines(&mut pipelines, settings.names, report);
    let groups = shared_layouts::groups(&pipelines, settings, report);
    registers::separate(&mut pipelines, &groups, settings, moved, report);
    for pipeline in pipelines.iter_mut().chain(&mut headers) {
        pipeline.standalone = standalone_structs::link(pipeline, settings.code, report);
    }
    for pipeline in &mut pipelines {
        link_stages(pipeline, settings, report);
    }
    checks::check(&mut pipelines, settings, report);
    shared_layouts::share(&mut pipelines, &groups, report);
    // Shared sets come first, since their members build on them.
    let mut all = shared_sets::share(&mut pipelines, &groups, settings, report);
    dropped_resources::warn(&pipelines, report);
    all.extend(pipelines.into_iter().chain(headers));
    all.iter_mut().for_each(layout::limit_to_indexed_lengths);
    // A graphics API says the same, of its layouts.
    if !settings.apis.ash && !settings.apis.wgpu {
        all.iter().for_each(|pipeline| layout::warn_of_unbounded_arrays(pipeline, report));
    }
    all
}

fn link_stages(pipeline: &mut Pipeline<'_>, settings: LinkSettings<'_>, report: &mut Report) {
    let mut importer = Importer::new(settings.code);
    let declared = permutations::with_all_interfaces(pipeline, |pipeline| {
        specialization::check_runtime_lengths(pipeline, report);
        pipeline.resources =
            resources::link(pipeline, |_| true, settings.keeps_unused, &mut importer, report);
        pipeline.push_blocks =
            push_constants::link(pipeline, settings.keeps_unused, &mut importer, report);
        pipeline.unbound_blocks = unbound_blocks::link(pipeline, &mut importer, report);
        pipeline.specializations = specialization::link(pipeline);
    });
    report.ok(declared);
    let mut shapes = importer.shapes;
    let inputs = permutations::with_widest(pipeline, |pipeline| {
        vertices::link(pipeline, &mut shapes, settings, report)
    });
    pipeline.vertex_inputs = report.ok(inputs).unwrap_or_default();
    pipeline.permutations = report.ok(permutations::combinations(pipeline)).unwrap_or_default();
    pipeline.shapes = shapes;
    layout::add_own_slots(pipeline, settings);
    pipeline.layout = layout::of(pipeline, settings);
    pipeline.ray_tracing.groups =
        ray_tracing::shader_groups(pipeline, &settings.vulkan.hit_groups, report);
}

#[cfg(test)]
mod tests {
    use crate::testing::Example;
    use spirv_reflect_core::Stage;

    #[test]
    fn a_stem_is_one_pipeline_whose_stages_share_their_bindings() {
        let example = Example::new(|builder| builder.dynamic_buffer("lit::camera"));
        let pipelines = example.link().unwrap();
        let modules: Vec<_> =
            pipelines.iter().map(|pipeline| pipeline.module.to_string()).collect();
        assert_eq!(modules, ["lit", "particles::comp"]);
        let slots = pipelines[0].layout.slots.iter();
        let slots: Vec<_> =
            slots.map(|slot| (slot.set, slot.binding, slot.stages, slot.is_dynamic)).collect();
        let vertex = Stage::Vertex.vk_flag();
        let fragment = Stage::Fragment.vk_flag();
        assert_eq!(
            slots,
            [(0, 0, vertex | fragment, true), (0, 1, fragment, false), (1, 0, fragment, false)]
        );
    }

    #[test]
    fn a_named_pipeline_takes_stages_from_any_file() {
        let example = Example::new(|builder| builder.pipeline("post/depth", ["lit.vert"]));
        let pipelines = example.link().unwrap();
        let depth = pipelines.iter().find(|pipeline| pipeline.is_named("post::depth")).unwrap();
        assert_eq!(
            depth.stages.iter().map(|stage| stage.stage()).collect::<Vec<_>>(),
            [Some(Stage::Vertex)]
        );
        assert_eq!(
            depth.resources.iter().map(|resource| &resource.names[0]).collect::<Vec<_>>(),
            ["camera"]
        );
    }

    #[test]
    fn pipelines_that_share_a_layout_must_agree() {
        let example = Example::new(|builder| builder.share_layout(["lit", "particles"]));
        let error = example.link().err().unwrap().to_string();
        assert!(error.contains("disagree on set 0, binding 0"), "{error}");
    }
}
