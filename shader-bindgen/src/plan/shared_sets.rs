//! What a pipeline takes from the sets that it shares.

use super::modules::PipelineModules;
use crate::model::{ModulePath, items::Item};
use std::collections::BTreeMap;

/// Re-exports the shared sets' items, where the pipeline's own have left their names free.
pub(super) fn reexport(modules: &mut PipelineModules<'_>) {
    for (index, home) in &modules.pipeline.layout.shared_sets {
        for (name, kinds) in exports(home, modules) {
            let module = modules.of(None);
            // `use` brings both a type and a constant of one name.
            if !(kinds.is_type && module.types.has(&name)
                || kinds.is_constant && module.constants.has(&name))
            {
                if kinds.is_type {
                    module.types.take_exact(name.clone());
                }
                if kinds.is_constant {
                    module.constants.take_exact(name.clone());
                }
                module.items.push(Item::Import(home.item(name)));
            }
        }
        if !modules.pipeline.layout.broken_sets.contains(index) {
            modules.add(None, Item::Import(home.item(format!("set{index}"))));
        }
    }
}

#[derive(Default)]
struct Kinds {
    is_type: bool,
    is_constant: bool,
}

fn exports(home: &ModulePath, modules: &mut PipelineModules<'_>) -> BTreeMap<String, Kinds> {
    let mut names: BTreeMap<String, Kinds> = BTreeMap::new();
    for item in &modules.all.at(home).items {
        match item {
            Item::Struct(plan) => {
                names.entry(plan.path.name.clone()).or_default().is_type = true;
                if plan.foreign.is_none() {
                    names.entry(plan.twin_name.clone()).or_default().is_type = true;
                }
            }
            Item::Alias { name, .. } => names.entry(name.clone()).or_default().is_type = true,
            Item::Binding(constant) => {
                names.entry(constant.name.clone()).or_default().is_constant = true
            }
            _ => {}
        }
    }
    names
}
