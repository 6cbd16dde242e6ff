//! The constants that only a compiler can evaluate, vectors and arrays among them.

use super::{
    modules::{PipelineModules, Wanted, docs},
    numbers::literal,
};
use crate::{
    config::CodeSettings,
    diagnostics::code,
    model::{items::Item, values::Number},
    names::Case,
};
use std::collections::BTreeMap;

/// Call it last, so that these give way to every other constant's name.
pub(super) fn plan(settings: &CodeSettings, modules: &mut PipelineModules<'_>) {
    let pipeline = modules.pipeline;
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for stage in pipeline.stage_ids() {
        let shader = pipeline[stage].shader;
        for constant in &shader.computed_constants {
            if !shader.declarations.constants.iter().any(|planned| planned.name == constant.name) {
                by_name.entry(&constant.name).or_default().push((Some(stage), constant));
            }
        }
    }
    let mut constants = Vec::new();
    for same_name in by_name.into_values() {
        let first = same_name[0].1;
        // A stage that has the name with a scalar of its own, or without a value, does not agree.
        let has_another = |stage| {
            let source = &pipeline[stage].shader.declarations;
            let scalars = source.constants.iter().map(|constant| &constant.name);
            same_name.iter().all(|(owner, _)| *owner != Some(stage))
                && scalars.chain(&source.valueless_names).any(|name| *name == first.name)
        };
        let agree = same_name.iter().all(|(_, other)| other.value == first.value)
            && !pipeline.stage_ids().any(has_another);
        constants.extend(if agree { vec![(None, first)] } else { same_name });
    }
    let wanted = constants.iter().map(|&(owner, constant)| Wanted {
        name: modules.renamed(owner, &constant.name, Case::Screaming),
        owner,
        sole_stage: owner,
    });
    let names = modules.take_all(Case::Screaming, &wanted.collect::<Vec<_>>());
    let literal = |number: &Number| literal(number.scalar, number.value, number.bits, settings);
    for (name, (owner, constant)) in names.into_iter().zip(constants) {
        let docs = docs(&constant.comment, format!("The shader's {}.", code(&constant.name)));
        modules.add(owner, Item::Values { name, docs, value: constant.value.map(&literal) });
    }
}
