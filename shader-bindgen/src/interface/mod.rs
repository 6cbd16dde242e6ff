//! The Rust that a run generates, less its comments and its shaders' code, in a form to compare.
//!
//! Two interfaces are equal when their tokens and their pipelines' layout hashes are. The facts
//! only explain a difference.

mod facts;
mod snapshot;
mod tokens;

pub(crate) use snapshot::{Recorder, Snapshot};

use crate::{
    diagnostics::code,
    emit::{AnyModule, Emit, LayoutProof, tokens::Here},
    hash::Hash,
    model::{
        ItemPath, ModulePath,
        enums::EnumPlan,
        items::Item,
        pipeline::{Pipeline, PipelineKind, PipelineStage},
        plan::{Module, Plan},
    },
};
use facts::Facts;
use serde::{Deserialize, Serialize};
use spirv_reflect_core::pipeline_layout_hash;
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::PathBuf,
    rc::Rc,
};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interface {
    /// By their paths. Each includes its modules for graphics APIs.
    pub modules: BTreeMap<String, ModuleInterface>,
    /// By the paths of their modules. A file that `types` names counts as one.
    pub pipelines: BTreeMap<String, PipelineInterface>,
    /// Each file that `types` names, with its module.
    pub headers: Vec<(PathBuf, String)>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ModuleInterface {
    pub hash: u64,
    facts: Facts,
    /// What follows from other changes, and is told only where there is no other.
    minor_facts: Facts,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PipelineInterface {
    /// Its own, its stages', and those of the sets that it shares.
    pub modules: BTreeSet<String>,
    pub sources: BTreeSet<PathBuf>,
    /// `None` if it has no stages.
    pub code_hash: Option<u64>,
}

type Enums<'p> = HashMap<ItemPath, &'p Rc<EnumPlan>>;

impl Interface {
    /// `plan` must be a draft, so that no pipeline's part depends on which others there are.
    pub fn of(plan: &Plan<'_>, api_modules: &[AnyModule]) -> Self {
        let (mut interface, enums) = (Self::default(), enums(&plan.modules));
        for Module { path, items, .. } in &plan.modules {
            let module = interface.modules.entry(path.to_string()).or_default();
            items.iter().for_each(|item| module.add(item, &enums, Here(path)));
            LayoutProof::of(items).iter().for_each(|proof| module.add_tokens(proof, path));
        }
        for Module { path, items, .. } in api_modules {
            let module = interface.modules.entry(path.parent().to_string()).or_default();
            items.iter().for_each(|item| module.add_tokens(&**item, path));
        }
        let owned = owned_modules(plan);
        let pipelines = plan.pipelines.iter().map(|pipeline| &pipeline.linked);
        for pipeline in pipelines.filter(|pipeline| pipeline.kind != PipelineKind::SharedSet) {
            let homes = [&pipeline.module].into_iter().chain(pipeline.layout.shared_sets.values());
            let part = interface.pipelines.entry(pipeline.module.to_string()).or_default();
            part.modules.extend(homes.filter_map(|home| owned.get(home)).flatten().cloned());
            part.add_stages(pipeline);
            let module = interface.modules.entry(pipeline.module.to_string()).or_default();
            module.minor_facts.add_uses(pipeline);
            // The Rust does not show all that the app's layouts and resources must serve.
            let stages = pipeline.stages.iter();
            let entries = stages.filter_map(|stage| Some((&stage.shader.module, stage.entry?)));
            module.hash = Hash(module.hash).add_number(pipeline_layout_hash(entries)).0;
        }
        for header in &plan.headers {
            let (source, module) = (&header.stages[0].shader.path, header.module.to_string());
            let part = interface.pipelines.entry(module.clone()).or_default();
            part.modules.insert(module.clone());
            part.sources.insert(source.clone());
            interface.headers.push((source.clone(), module));
        }
        interface
    }

    /// How a newer interface differs in some modules, as the pipeline `name` would say it.
    /// It is empty only if they are equal.
    pub fn changes(&self, newer: &Self, name: &str, modules: &BTreeSet<&String>) -> Vec<String> {
        let of_files = match (self.pipelines.get(name), newer.pipelines.get(name)) {
            (Some(old), Some(new)) => old.changed_sources(new),
            (Some(_), None) => return vec!["its shaders are gone".into()],
            (None, _) => return vec!["it is new".into()],
        };
        let (absent, mut major, mut minor) = (ModuleInterface::default(), Vec::new(), Vec::new());
        for &path in modules {
            let [old, new] =
                [self, newer].map(|interface| interface.modules.get(path).unwrap_or(&absent));
            if old.hash == new.hash {
                continue;
            }
            let below = path.strip_prefix(name).and_then(|rest| rest.strip_prefix("::"));
            let prefix =
                if path == name { String::new() } else { format!("{}::", below.unwrap_or(path)) };
            major.extend(old.facts.changes(&new.facts, &prefix));
            let known = minor.len();
            minor.extend(old.minor_facts.changes(&new.minor_facts, &prefix));
            minor
                .extend((minor.len() == known).then(|| format!("the module `{path}` has changed")));
        }
        let of_items = if major.is_empty() { minor } else { major };
        if of_items.is_empty() { of_items } else { [of_files, of_items].concat() }
    }
}

impl PipelineInterface {
    fn changed_sources(&self, newer: &Self) -> Vec<String> {
        let gone = self.sources.difference(&newer.sources).map(|path| (path, "gone"));
        let new = newer.sources.difference(&self.sources).map(|path| (path, "new"));
        let name = |path: &PathBuf| code(&path.file_name().unwrap_or_default().to_string_lossy());
        gone.chain(new).map(|(path, state)| format!("the file {} is {state}", name(path))).collect()
    }

    fn add_stages(&mut self, pipeline: &Pipeline<'_>) {
        let forms: Vec<_> = pipeline.stages.iter().flat_map(PipelineStage::forms).collect();
        self.sources.extend(forms.iter().map(|form| form.shader.path.clone()));
        let code = forms.iter().flat_map(|form| {
            [form.shader.spirv.as_deref(), form.shader.wgsl.as_deref().map(str::as_bytes)]
        });
        self.code_hash = Some(code.flatten().fold(Hash::NEW, Hash::add).0);
    }
}

impl ModuleInterface {
    fn add(&mut self, item: &Item, enums: &Enums<'_>, here: Here<'_>) {
        let hash = Hash(self.hash);
        self.hash = match item {
            // Its values would be missed if the module that defines it changed alike.
            Item::Import(path) if enums.contains_key(path) => {
                return self.add(&Item::Enum(enums[path].clone()), enums, here);
            }
            // Its tables of code say which permutations compile alike.
            Item::Permutations(plan) => {
                let forms = (plan.spirv.is_some(), plan.wgsl.is_some());
                let key = (&plan.name, &plan.fields, &plan.keys, &plan.stage_modules, forms);
                hash.add(format!("{key:?}").as_bytes()).0
            }
            _ => tokens::add(hash, item.emit(here)).0,
        };
        self.facts.add_item(item, here);
        self.minor_facts.add_summary(item);
    }

    fn add_tokens(&mut self, item: &dyn Emit, module: &ModulePath) {
        let tokens = item.emit(Here(module));
        for (name, value) in tokens::constants(tokens.clone()) {
            self.minor_facts.add_opaque(format!("{}::{name}", module.name()), value.0);
        }
        self.hash = tokens::add(Hash(self.hash), tokens).0;
    }
}

fn enums(modules: &[Module<Item>]) -> Enums<'_> {
    let items =
        modules.iter().flat_map(|module| module.items.iter().map(move |item| (&module.path, item)));
    let defined = items.filter_map(|(module, item)| match item {
        Item::Enum(plan) => Some((module.item(&plan.name), plan)),
        _ => None,
    });
    defined.collect()
}

/// By the module of each pipeline and shared set: itself, and all below it that is no other's.
fn owned_modules<'p>(plan: &'p Plan<'_>) -> HashMap<&'p ModulePath, Vec<String>> {
    let mut owners = HashMap::new();
    for pipeline in
        plan.headers.iter().chain(plan.pipelines.iter().map(|pipeline| &pipeline.linked))
    {
        let homes = pipeline.stages.iter().map(|stage| &stage.module).chain([&pipeline.module]);
        owners.extend(homes.map(|home| (&home[..], &pipeline.module)));
    }
    let mut owned: HashMap<_, Vec<_>> = HashMap::new();
    for Module { path, items, .. } in &plan.modules {
        // A folder's module may lie below a pipeline's, and only passes its children on.
        let is_folder = items.iter().all(|item| matches!(item, Item::Reexport(_)));
        let nearest = (1..=path.len()).rev().find_map(|length| owners.get(&path[..length]));
        if let Some(owner) = nearest.filter(|_| !is_folder) {
            owned.entry(*owner).or_default().push(path.to_string());
        }
    }
    owned
}
