//! The modules of the generated file while they are filled, and the names taken in each.

use crate::{
    config::NameSettings,
    diagnostics::markdown,
    model::{
        ItemPath, ModulePath,
        items::Item,
        pipeline::{Pipeline, StageId},
        plan::Module,
        source_types::Enum,
    },
    names::{Case, Namespace},
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The stage in whose module an item is. `None` is the pipeline's own module.
pub(super) type Owner = Option<StageId>;

pub(super) fn sole_stage(stages: &[StageId]) -> Owner {
    if let [only] = stages { Some(*only) } else { None }
}

/// A source's comment as rustdoc, then a paragraph of ours.
pub(super) fn docs(comment: &[String], ours: String) -> Vec<String> {
    let gap = (!comment.is_empty()).then(String::new);
    comment.iter().map(|line| markdown(line)).chain(gap).chain([ours]).collect()
}

pub(super) struct ModuleDraft {
    pub docs: Vec<String>,
    pub items: Vec<Item>,
    pub types: Namespace,
    pub constants: Namespace,
}

#[derive(Default)]
pub(super) struct Modules {
    drafts: BTreeMap<ModulePath, ModuleDraft>,
    /// Those that are defined so far, by their names in Rust.
    pub enums: HashMap<String, Vec<(Enum, ItemPath)>>,
}

impl Modules {
    /// A new one is added, with those above it.
    pub fn at(&mut self, path: &ModulePath) -> &mut ModuleDraft {
        if path.len() > 1 && !self.drafts.contains_key(path) {
            self.at(&path.parent());
        }
        self.drafts.entry(path.clone()).or_insert_with(|| ModuleDraft {
            docs: vec![format!("The shaders of `{}`.", path.join("/"))],
            items: Vec::new(),
            types: Namespace::new(Case::Camel),
            constants: Namespace::new(Case::Screaming),
        })
    }

    pub fn finish(self) -> Vec<Module<Item>> {
        self.drafts
            .into_iter()
            .map(|(path, draft)| Module { path, docs: draft.docs, items: draft.items })
            .collect()
    }
}

/// The modules of one pipeline and of its stages.
pub(super) struct PipelineModules<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub names: &'a NameSettings,
    pub all: &'a mut Modules,
}

impl<'a> PipelineModules<'a> {
    pub fn of(&mut self, owner: Owner) -> &mut ModuleDraft {
        self.all.at(self.pipeline.module_of(owner))
    }

    pub fn add(&mut self, owner: Owner, item: Item) {
        self.of(owner).items.push(item);
    }

    /// The name that the user gives to an item, or else the item's own.
    pub fn renamed(&self, owner: Owner, name: &str, case: Case) -> String {
        self.names.renamed(self.pipeline.module_of(owner), name, case).into()
    }

    /// Names types or constants, all of one module together.
    pub fn take_all(&mut self, case: Case, wanted: &[Wanted]) -> Vec<String> {
        let mut by_module: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, item) in wanted.iter().enumerate() {
            by_module.entry(self.pipeline.module_of(item.owner)).or_default().push(index);
        }
        let mut names = vec![String::new(); wanted.len()];
        for (path, indices) in by_module {
            let module = self.all.at(path);
            let namespace =
                if case == Case::Camel { &mut module.types } else { &mut module.constants };
            let originals: Vec<_> = indices.iter().map(|&index| &wanted[index].name).collect();
            for (index, name) in indices.into_iter().zip(namespace.take_all(&originals)) {
                names[index] = name;
            }
        }
        names
    }
}

/// An item that needs a name.
pub(super) struct Wanted {
    pub name: String,
    pub owner: Owner,
    /// The only stage that has it.
    pub sole_stage: Owner,
}

/// The items that want the same name in the same module, as indices, group by group.
pub(super) fn clashes(case: Case, wanted: &[Wanted]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, item) in wanted.iter().enumerate() {
        groups.entry((item.owner, case.convert(&item.name))).or_default().push(index);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// Items of one name that each belong to another stage move to their stages' modules.
pub(super) fn move_clashes_to_stages(case: Case, wanted: &mut [Wanted]) {
    for group in clashes(case, wanted) {
        let stages: HashSet<_> = group.iter().filter_map(|&item| wanted[item].sole_stage).collect();
        if stages.len() == group.len() {
            group.into_iter().for_each(|item| wanted[item].owner = wanted[item].sole_stage);
        }
    }
}
