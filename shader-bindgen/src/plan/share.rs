//! Making equal plans one Rust type, without comparing every struct with every other.

use super::{
    Plan,
    items::Item,
    types::{StructPlan, Ty},
};
use crate::{
    collections::{IntoVec, Map, PushAll, Set, sort_by},
    diagnostics::Problem,
    diagnostics::Report,
    diagnostics::{code, printable},
};

/// For each struct, the first that equals it.
///
/// Structs start in classes by their own fields, which are then split by the classes of the
/// structs that they refer to until nothing changes. That also settles cycles of pointers.
fn first_equals(structs: &[StructPlan]) -> Vec<usize> {
    let mut by_fields = Map::default();
    let mut classes = structs
        .iter()
        .enumerate()
        .map(|(index, plan)| *by_fields.get_or_insert(plan, index))
        .into_vec();
    let mut referring = Vec::new();
    for (index, plan) in structs.iter().enumerate() {
        let mut references = Vec::new();
        plan.visit_types(&mut |ty| {
            if let Ty::Struct(other) | Ty::Tail(other, _) = ty {
                references.push(other.0);
            }
        });
        referring.push_all((!references.is_empty()).then_some((index, references)));
    }
    loop {
        let (mut by_references, mut refined) = (Map::default(), classes.clone());
        for (index, references) in &referring {
            let key = [index].into_iter().chain(references).map(|&other| classes[other]).into_vec();
            refined[*index] = *by_references.get_or_insert(key, *index);
        }
        if refined == classes {
            return classes;
        }
        classes = refined;
    }
}

impl Plan {
    pub(super) fn share_types(&mut self, report: &mut Report, settings: &crate::config::Settings) {
        self.definitions = first_equals(&self.structs);
        let mut converted = Set::default();
        for module in &mut self.modules {
            module.items.retain(|item| match item {
                Item::Conversion(conversion) => {
                    let pair = (self.definitions[conversion.from], self.definitions[conversion.to]);
                    pair.0 != pair.1 && converted.add(pair)
                }
                _ => true,
            });
        }
        let rules = &settings.code.shared_types;
        let mut shared: Map<String, usize> = Map::default();
        for (index, plan) in self.structs.iter().enumerate() {
            if rules.select(&plan.module.0, &[&plan.name, &plan.shader_name.0]).is_some() {
                let first = *shared.get_or_insert(plan.name.clone(), index);
                if self.definitions[first] != self.definitions[index] {
                    report.error(disagreement(&self.structs[first], plan));
                }
            }
        }
        let mut shared = shared.into_entries();
        sort_by(&mut shared, &|a, b| a.0.cmp(&b.0));
        let items = shared.iter().map(|(_, index)| Item::Struct(*index)).into_vec();
        if !items.is_empty() {
            let module = self.module(&["types".into()]);
            (module.docs, module.items) =
                (vec!["The structs that are the same in every pipeline.".into()], items);
        }
    }
}

fn disagreement(a: &StructPlan, b: &StructPlan) -> Problem {
    let mut message = format!(
        "{} is declared shared, but it or a struct in it differs between pipelines",
        code(&a.name)
    );
    for plan in [a, b] {
        let fields = plan
            .members()
            .take(24)
            .filter_map(|(field, _)| field.docs.0.last().map(|line| &**line))
            .into_vec();
        message += &format!(
            "\n{} ({} bytes): {}",
            plan.module.0.join("::"),
            plan.size,
            printable(&fields.join(" "))
        );
    }
    Problem::in_settings(message, "declare it once, in an include, and use it under one layout")
}
