//! Specialization constants, and the constants of shaders' sources.

use super::{
    Planner,
    items::{Item, SpecEntry, Specialization},
    naming::Scope,
    structs::docs,
};
use crate::{
    collections::{IntoVec, PushAll, sort_by},
    diagnostics::code,
    link,
    names::{Case, Namespace},
};

impl Planner<'_, '_> {
    /// Returns the id and name of each field.
    pub(super) fn plan_specialization(
        &mut self,
        group: &link::Specialization,
    ) -> Vec<(u32, String)> {
        let module = self.module_of(group.owner);
        let case = |constant: &link::SpecConstant| {
            if constant.is_frozen { Case::Screaming } else { Case::Snake }
        };
        let wanted = group
            .constants
            .iter()
            .map(|constant| self.settings.names.renamed(module, &constant.name, case(constant)))
            .into_vec();
        let field_names = Namespace::new(Case::Snake).take_all(&wanted);
        let mut plan = Specialization { entries: Vec::new(), size: 0 };
        for ((constant, wanted), field) in group.constants.iter().zip(wanted).zip(field_names) {
            let &link::SpecConstant { id, scalar, value, bits, is_frozen, .. } = constant;
            let name = if is_frozen { self.scopes.values(group.owner).take(wanted) } else { field };
            let frozen = if is_frozen {
                " Generated code depends on it, so it is always sent with this value."
            } else {
                ""
            };
            let docs = docs(
                &constant.comment,
                format!("{}: specialization constant {id}.{frozen}", code(&constant.name)),
            );
            if is_frozen {
                self.add(
                    group.owner,
                    Item::Constant { name: name.clone(), docs: docs.clone(), scalar, value, bits },
                );
            }
            let offset = plan.size.next_multiple_of(scalar.size().next_power_of_two().into());
            plan.size = offset + u64::from(scalar.size().next_power_of_two());
            plan.entries.push(SpecEntry { name, is_frozen, docs, id, offset, scalar, value, bits });
        }
        let fields = plan
            .entries
            .iter()
            .filter(|entry| !entry.is_frozen)
            .map(|entry| (entry.id, entry.name.clone()))
            .into_vec();
        self.add(group.owner, Item::Specialization(plan));
        fields
    }

    /// A constant is the pipeline's unless its stages give it different values.
    pub(super) fn plan_source_constants(&mut self) {
        let mut all = Vec::new();
        for (index, part) in self.pipeline.parts.iter().enumerate() {
            all.push_all(
                self.shaders[part.shader]
                    .declarations
                    .constants
                    .iter()
                    .map(|constant| (index, constant)),
            );
        }
        sort_by(&mut all, &|a, b| a.1.name.cmp(&b.1.name));
        let (mut wanted, mut constants): (Vec<(Scope, String)>, Vec<_>) = Default::default();
        for same_name in all.chunk_by(|a, b| a.1.name == b.1.name) {
            let agree = same_name.iter().all(|(_, other)| {
                (other.scalar, other.value) == (same_name[0].1.scalar, same_name[0].1.value)
            });
            for &(part, constant) in if agree { &same_name[..1] } else { same_name } {
                let scope = (!agree).then_some(part);
                wanted.push((
                    scope,
                    self.settings
                        .names
                        .renamed(self.module_of(scope), &constant.name, Case::Screaming)
                        .into(),
                ));
                constants.push((scope, constant));
            }
        }
        for (name, (scope, constant)) in
            self.scopes.take_all(Case::Screaming, &wanted).into_iter().zip(constants)
        {
            let docs = docs(&constant.comment, format!("The shader's {}.", code(&constant.name)));
            self.add(
                scope,
                Item::Constant {
                    name,
                    docs,
                    scalar: constant.scalar,
                    value: constant.value,
                    bits: 0,
                },
            );
        }
    }
}
