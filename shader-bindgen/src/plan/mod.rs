//! From pipelines to Rust items. Every name, field, pad byte and size is decided here.

mod bindings;
mod bit_fields;
mod block_names;
mod computed_constants;
mod constants;
mod conversions;
mod defaults;
mod derives;
mod embed;
mod enums;
mod headers;
mod member_types;
mod modules;
mod numbers;
mod opengl;
mod other_layouts;
mod overrides;
mod permutations;
mod roots;
mod rust_paths;
mod sets;
mod settings;
mod share;
mod shared_sets;
mod size_multiples;
mod sizes;
mod stages;
mod standalone_structs;
mod struct_names;
mod structs;
mod support;
mod vertex_structs;
mod wgsl_layouts;

pub(crate) use embed::Embedding;
pub(crate) use settings::PlanSettings;

use crate::{
    diagnostics::{Report, code, list},
    model::{
        items::{Digits, Item, Literal},
        pipeline::{Pipeline, PipelineKind},
        plan::{PipelinePlan, Plan},
        types::StructPlan,
    },
};
use block_names::BlockNames;
use embed::Embedder;
use member_types::MemberTypes;
use modules::{Modules, PipelineModules};
use spirv_reflect_core::Stage;
use std::rc::Rc;

/// A plan in which each pipeline still defines all its structs, whichever others have them too.
pub(crate) struct Draft<'s> {
    pub plan: Plan<'s>,
    definitions: share::Definitions,
}

impl<'s> Draft<'s> {
    pub fn finish(mut self) -> Plan<'s> {
        self.definitions.replace_repeats(&mut self.plan.modules);
        self.plan
    }
}

pub(crate) fn plan<'s>(
    pipelines: Vec<Pipeline<'s>>,
    settings: PlanSettings<'_>,
    report: &mut Report,
) -> Draft<'s> {
    let mut modules = Modules::default();
    let mut embedder = Embedder::new(settings.embedding);
    let (headers, pipelines): (Vec<_>, Vec<_>) =
        pipelines.into_iter().partition(|pipeline| pipeline.kind == PipelineKind::Header);
    let (pipelines, structs): (Vec<_>, Vec<_>) = pipelines
        .into_iter()
        .map(|pipeline| plan_pipeline(pipeline, settings, &mut modules, &mut embedder))
        .unzip();
    let declared = headers.iter().map(|header| headers::plan(header, settings, &mut modules));
    let declared: Vec<_> = declared.collect();
    let definitions = share::Definitions::of(structs.concat(), declared.concat());
    let owners = pipelines.iter().map(|pipeline| &pipeline.linked).chain(&headers);
    for (owner, plans) in owners.zip(structs.iter().chain(&declared)) {
        let file = &owner.stages[0].shader.path;
        for plan in plans {
            size_multiples::check(plan, file, settings.code, report);
            if definitions.of_path(&plan.path).path == plan.path {
                defaults::warn_if_unknown(plan, file, report);
                wgsl_layouts::warn_if_refused(plan, file, report);
            }
        }
    }
    definitions.add_types_module(&mut modules, &settings.code.shared_types, report);
    let modules = modules.finish();
    let support = support::plan(&modules, &pipelines, &definitions, settings.code, settings.engine);
    Draft {
        plan: Plan { modules, support, pipelines, headers, embedded: embedder.files },
        definitions,
    }
}

/// A pipeline is planned from its own files alone, so that no other can change its names or types.
fn plan_pipeline<'s>(
    pipeline: Pipeline<'s>,
    settings: PlanSettings<'_>,
    modules: &mut Modules,
    embedder: &mut Embedder<'_>,
) -> (PipelinePlan<'s>, Vec<Rc<StructPlan>>) {
    let modules = &mut PipelineModules { pipeline: &pipeline, names: settings.names, all: modules };
    describe(modules);
    reserve_names(modules);

    let block_names = BlockNames::take(modules);
    let roots = roots::of(&pipeline, &block_names);
    let mut sizes = sizes::choose(&pipeline.shapes, &roots);
    let mut struct_names = struct_names::take(&roots, modules);
    vertex_structs::add(&mut sizes, &mut struct_names, modules);
    let enums = enums::plan(settings.code, modules);
    let types = MemberTypes::new(&pipeline.shapes, &sizes, &struct_names, &enums, settings.code);
    let structs = structs::plan(&struct_names, &types, settings.code, modules);
    conversions::plan(&structs, modules);
    bindings::plan(&block_names, &structs, &types, modules);
    let sets = sets::plan(&block_names, &structs, &types, modules);
    shared_sets::reexport(modules);
    let contents = pipeline.resources.iter().map(|resource| types.in_buffer(resource, &pipeline));
    let contents = contents.collect();
    let constants = block_names.resources.into_iter().map(|constants| constants.names).collect();
    let standalone = standalone_structs::plan(&enums, settings.code, modules);
    let structs = structs.into_values().chain(standalone).collect();
    if pipeline.kind == PipelineKind::SharedSet {
        let (stages, specializations) = Default::default();
        return (
            PipelinePlan {
                linked: pipeline,
                permutation: None,
                contents,
                constants,
                sets,
                stages,
                specializations,
                overrides: None,
                has_code: false,
            },
            structs,
        );
    }

    let specializations = constants::plan_specializations(settings.code, modules);
    constants::plan_source_constants(settings.code, modules);
    let overrides = overrides::plan(settings, modules);
    let stages =
        stages::plan(&sets, &specializations, overrides.as_ref(), &types, embedder, modules);
    computed_constants::plan(settings.code, modules);
    opengl::plan(modules);
    let overrides = overrides.map(|planned| planned.plan);

    let permutation = permutations::plan(embedder, modules);
    let has_code = stages.iter().all(|stage| stage.entry.is_some() && stage.spirv.is_some());
    let summary = Item::Pipeline {
        ranges: pipeline.layout.push_ranges.clone(),
        stages: has_code
            .then(|| pipeline.stages.iter().map(|stage| stage.module.clone()).collect()),
    };
    if !pipeline.stages[0].shader.is_declarations_only {
        modules.add(None, summary);
        if settings.names_pipelines {
            add_name(modules);
        }
    }
    let plan = PipelinePlan {
        linked: pipeline,
        permutation,
        contents,
        constants,
        sets,
        stages,
        specializations,
        overrides,
        has_code,
    };
    (plan, structs)
}

/// Generated code refers to these items by fixed names, so the shaders' own must give way.
fn reserve_names(modules: &mut PipelineModules<'_>) {
    let pipeline = modules.pipeline;
    if pipeline.kind == PipelineKind::SharedSet {
        return;
    }
    if pipeline.stages[0].shader.is_declarations_only {
        return modules.of(None).constants.reserve(&["BINDINGS"]);
    }
    modules.of(None).constants.reserve(&["PUSH_CONSTANT_RANGES", "STAGES"]);
    for id in pipeline.stage_ids() {
        let constants = &mut modules.of(Some(id)).constants;
        constants.reserve(&["ENTRY_POINT", "ENTRY_POINT_NAME", "INDEX", "SPIRV", "STAGE", "WGSL"]);
        constants.reserve(&["BINDINGS"]);
        constants.reserve(match pipeline[id].stage() {
            Some(Stage::Vertex) => &["VERTEX_BUFFERS"],
            Some(Stage::Fragment) => &["OUTPUTS"],
            _ => &["WORKGROUP_SIZE"],
        });
    }
    for group in &pipeline.specializations {
        modules.of(group.owner).types.reserve(&["Specialization"]);
    }
}

fn add_name(modules: &mut PipelineModules<'_>) {
    let digits = Digits::Plain(format!("{:?}", modules.pipeline.module.to_string()));
    let name = modules.of(None).constants.take("pipeline name");
    let docs = vec!["The name by which `Update::code_for` knows this pipeline.".into()];
    modules.add(None, Item::Constant { name, docs, value: Literal { ty: "&str", digits } });
}

fn describe(modules: &mut PipelineModules<'_>) {
    let pipeline = modules.pipeline;
    if pipeline.kind == PipelineKind::SharedSet {
        modules.all.at(&pipeline.module.parent()).docs =
            vec!["The descriptor sets that pipelines share.".into()];
        modules.of(None).docs =
            vec!["A descriptor set with one layout for all the pipelines that share it.".into()];
        return;
    }
    let mut labels: Vec<_> = pipeline.stages.iter().map(|stage| &*stage.shader.label).collect();
    labels.dedup();
    let files = list(&labels.iter().map(|label| code(label)).collect::<Vec<_>>());
    let incomplete = |missing: &str| {
        let line =
            format!(".pipeline({:?}, [{missing:?}, {:?}])", pipeline.module.to_string(), labels[0]);
        vec![
            format!("The items of {files}, which is not a whole pipeline."),
            String::new(),
            format!("To make it one, add {} to the builder.", code(&line)),
        ]
    };
    let docs = match (pipeline.kind, pipeline.is_complete()) {
        (PipelineKind::Graphics, true) => vec![format!("The graphics pipeline of {files}.")],
        (PipelineKind::Compute, true) => vec![format!("The compute pipeline of {files}.")],
        (PipelineKind::RayTracing, true) => vec![format!("The ray-tracing pipeline of {files}.")],
        (PipelineKind::Graphics, false) => incomplete("your.vert"),
        (PipelineKind::RayTracing, false) => incomplete("your.rgen"),
        _ => vec![format!("The items of {files}.")],
    };
    if pipeline.is_reexported {
        let parent = modules.all.at(&pipeline.module.parent());
        parent.docs.clone_from(&docs);
        parent.items.push(Item::Reexport(pipeline.module.name().into()));
    }
    modules.of(None).docs = docs;
}

#[cfg(test)]
mod tests;
