//! Specialization constants, and the constants of shaders' sources.

use super::{
    modules::{PipelineModules, Wanted, docs},
    numbers::literal,
};
use crate::{
    config::CodeSettings,
    diagnostics::code,
    model::{
        Constant,
        items::{Item, SpecEntry, Specialization},
        pipeline::{SpecConstant, SpecializationGroup},
    },
    names::{Case, Namespace},
};
use std::{
    collections::{BTreeMap, HashSet},
    rc::Rc,
};

pub(super) fn plan_specializations(
    settings: &CodeSettings,
    modules: &mut PipelineModules<'_>,
) -> Vec<Rc<Specialization>> {
    modules
        .pipeline
        .specializations
        .iter()
        .map(|group| specialization(group, settings, modules))
        .collect()
}

fn specialization(
    SpecializationGroup { owner, constants }: &SpecializationGroup,
    settings: &CodeSettings,
    modules: &mut PipelineModules<'_>,
) -> Rc<Specialization> {
    let case =
        |constant: &SpecConstant| if constant.is_frozen { Case::Screaming } else { Case::Snake };
    let wanted: Vec<_> = constants
        .iter()
        .map(|constant| modules.renamed(*owner, &constant.name, case(constant)))
        .collect();
    let fields = Namespace::new(Case::Snake).take_all(&wanted);
    let mut entries = Vec::new();
    let mut end = 0_u64;
    for ((constant, wanted), mut name) in constants.iter().zip(wanted).zip(fields) {
        let &SpecConstant { id, scalar, value, bits, is_frozen, .. } = constant;
        let frozen = if is_frozen {
            " Generated code depends on it, so it is always sent with this value. If it only sizes \
             the array that ends a buffer, the builder's `runtime_length` lets the app choose it."
        } else {
            ""
        };
        let docs = docs(
            &constant.comment,
            format!("{}: specialization constant {id}.{frozen}", code(&constant.name)),
        );
        let default = literal(scalar, value, bits, settings);
        if is_frozen {
            name = modules.of(*owner).constants.take(&wanted);
            modules.add(
                *owner,
                Item::Constant { name: name.clone(), docs: docs.clone(), value: default.clone() },
            );
        }
        let room = scalar.size().next_power_of_two().into();
        let offset = end.next_multiple_of(room);
        end = offset + room;
        entries.push(SpecEntry { name, is_frozen, docs, id, offset, size: scalar.size(), default });
    }
    let plan = Rc::new(Specialization {
        module: modules.pipeline.module_of(*owner).clone(),
        entries,
        size: end,
    });
    modules.add(*owner, Item::Specialization(plan.clone()));
    plan
}

/// A constant is the pipeline's unless its stages give it different values.
pub(super) fn plan_source_constants(settings: &CodeSettings, modules: &mut PipelineModules<'_>) {
    let pipeline = modules.pipeline;
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for stage in pipeline.stage_ids() {
        for constant in &pipeline[stage].shader.declarations.constants {
            by_name.entry(&constant.name).or_default().push((Some(stage), constant));
        }
    }
    let stages = pipeline.stage_ids().map(|stage| &pipeline[stage].shader.declarations);
    // A stage that has the name without a value does not agree either.
    let valueless: HashSet<_> = stages.flat_map(|stage| &stage.valueless_names).collect();
    let mut constants: Vec<(_, &Constant)> = Vec::new();
    for same_name in by_name.into_values() {
        let first = same_name[0].1;
        let is_same =
            |other: &Constant| (other.scalar, other.bits()) == (first.scalar, first.bits());
        if same_name.iter().all(|(_, other)| is_same(other)) && !valueless.contains(&first.name) {
            constants.push((None, first));
        } else {
            constants.extend(same_name);
        }
    }
    let wanted = constants.iter().map(|&(owner, constant)| Wanted {
        name: modules.renamed(owner, &constant.name, Case::Screaming),
        owner,
        sole_stage: owner,
    });
    let names = modules.take_all(Case::Screaming, &wanted.collect::<Vec<_>>());
    for (name, (owner, constant)) in names.into_iter().zip(constants) {
        let docs = docs(&constant.comment, format!("The shader's {}.", code(&constant.name)));
        let value = literal(constant.scalar, constant.value, constant.bits(), settings);
        modules.add(owner, Item::Constant { name, docs, value });
    }
}
