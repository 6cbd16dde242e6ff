//! From pipelines to Rust items. Every name, field, pad byte and size is decided here.

pub(crate) mod backends;
mod bindings;
mod constants;
mod embed;
pub(crate) mod items;
mod layout;
mod math;
mod naming;
mod roots;
mod share;
mod stages;
mod structs;
pub(crate) mod types;

use crate::{
    collections::{IntoVec, Map, sort_by},
    diagnostics::Report,
    diagnostics::{code, list},
    link::{Kind, Pipeline},
    model::Shader,
};
use bindings::Constants;
use items::Item;
use layout::Layouts;
use naming::{Scope, Scopes};
use roots::{Root, roots};
use types::StructPlan;

/// Where the generated file finds what it embeds.
pub(crate) struct Embedding {
    pub folder: String,
    pub checked_in: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// Finally in the order of their paths, so that each follows its parent.
    pub modules: Vec<Module>,
    /// Until then, where each path's is.
    module_of_path: Map<Vec<String>, usize>,
    pub structs: Vec<StructPlan>,
    /// For each struct, the equal one that is defined; the others re-export it.
    pub definitions: Vec<usize>,
    /// File names and contents.
    pub embedded: Vec<(String, Vec<u8>)>,
    /// For each shader, the module that embeds it.
    embedded_in: Vec<Option<Vec<String>>>,
}

#[derive(Default)]
pub(crate) struct Module {
    pub path: Vec<String>,
    pub docs: Vec<String>,
    pub items: Vec<Item>,
}

impl Plan {
    fn module(&mut self, path: &[String]) -> &mut Module {
        if let Some(&known) = self.module_of_path.get(path) {
            return &mut self.modules[known];
        }
        if path.len() > 1 {
            self.module(&path[..path.len() - 1]);
        }
        let index = self.modules.len();
        self.module_of_path.insert(path.to_vec(), index);
        self.modules.push(Module { path: path.to_vec(), ..Module::default() });
        &mut self.modules[index]
    }
}

/// One pipeline while it is planned.
struct Planner<'a, 'r> {
    plan: &'a mut Plan,
    pipeline: &'a Pipeline,
    shaders: &'a [Shader],
    embedding: Option<&'a Embedding>,
    report: &'a mut Report,
    settings: &'r crate::config::Settings,
    layouts: &'a Layouts<'a>,
    constants: &'a [Constants],
    scopes: Scopes,
}

pub(crate) fn plan(
    pipelines: Vec<Pipeline>,
    shaders: &[Shader],
    embedding: Option<&Embedding>,
    report: &mut Report,
    settings: &crate::config::Settings,
) -> Plan {
    let mut plan = Plan { embedded_in: vec![None; shaders.len()], ..Plan::default() };
    for pipeline in pipelines {
        let mut scopes = Scopes::new(&pipeline);
        let constants = &bindings::name_constants(&pipeline, &mut scopes, settings);
        let roots = roots(&pipeline, constants);
        let layouts = &Layouts::new(&pipeline.shapes, &roots, plan.structs.len(), settings);
        let names = naming::name_structs(&pipeline, &roots, layouts, &mut scopes, settings);

        let mut planner = Planner {
            plan: &mut plan,
            pipeline: &pipeline,
            shaders,
            embedding,
            report,
            settings,
            layouts,
            constants,
            scopes,
        };
        planner.describe();
        planner.plan_structs(&names);
        planner.plan_bindings();
        planner.plan_stages();
        if settings.apis.ash && pipeline.kind != Kind::Library {
            planner.plan_ash();
        }
        if settings.apis.wgpu && pipeline.kind != Kind::Library {
            planner.plan_wgpu();
        }
    }
    plan.share_types(report, settings);
    for module in &mut plan.modules {
        if module.docs.is_empty() {
            module.docs.push(format!("The shaders of `{}`.", module.path.join("/")));
        }
    }
    sort_by(&mut plan.modules, &|a, b| a.path.cmp(&b.path));
    plan
}

impl<'a> Planner<'a, '_> {
    fn module_of(&self, scope: Scope) -> &'a [String] {
        scope.map_or(&self.pipeline.module, |part| &self.pipeline.parts[part].module)
    }

    fn add(&mut self, scope: Scope, item: Item) {
        self.plan.module(self.module_of(scope)).items.push(item);
    }

    fn describe(&mut self) {
        let pipeline = self.pipeline;
        let mut labels =
            pipeline.parts.iter().map(|part| &*self.shaders[part.shader].label).into_vec();
        labels.dedup();
        let files = list(&labels.iter().map(|label| code(label)).into_vec());
        let docs = match (pipeline.kind, pipeline.is_complete()) {
            (Kind::Graphics, true) => vec![format!("The graphics pipeline of {files}.")],
            (Kind::Compute, true) => vec![format!("The compute pipeline of {files}.")],
            (Kind::RayTracing, true) => vec![format!("The ray-tracing pipeline of {files}.")],
            (Kind::Graphics | Kind::RayTracing, false) => {
                let missing =
                    if pipeline.kind == Kind::Graphics { "your.vert" } else { "your.rgen" };
                let line = format!(
                    ".pipeline({:?}, [{missing:?}, {:?}])",
                    pipeline.module.join("::"),
                    labels[0]
                );
                vec![
                    format!("The items of {files}, which is not a whole pipeline."),
                    String::new(),
                    format!("To make it one, add {} to the builder.", code(&line)),
                ]
            }
            _ => vec![format!("The items of {files}.")],
        };
        if let (true, Some((own, parent))) = (pipeline.is_reexported, pipeline.module.split_last())
        {
            let parent = self.plan.module(parent);
            parent.docs.clone_from(&docs);
            parent.items.push(Item::Reexport(own.clone()));
        }
        self.plan.module(&pipeline.module).docs = docs;
    }
}
