//! The modules of the files that `types` names.

use super::{
    PlanSettings, enums,
    modules::{Modules, PipelineModules, docs},
    numbers::literal,
    standalone_structs,
};
use crate::{
    diagnostics::code,
    model::{
        items::{Item, Literal},
        pipeline::Pipeline,
        types::StructPlan,
        values::{Nested, Number},
    },
    names::Case,
};
use std::rc::Rc;

/// Call it after the pipelines. One of them may have the same module, and keeps its names.
pub(super) fn plan(
    header: &Pipeline<'_>,
    settings: PlanSettings<'_>,
    all: &mut Modules,
) -> Vec<Rc<StructPlan>> {
    let modules = &mut PipelineModules { pipeline: header, names: settings.names, all };
    let shader = header.stages[0].shader;
    if modules.of(None).items.is_empty() {
        modules.of(None).docs =
            vec![format!("The types and constants of {}.", code(&shader.label))];
    }
    let enums = enums::plan(settings.code, modules);
    let structs = standalone_structs::plan(&enums, settings.code, modules);

    let scalars = shader.declarations.constants.iter().map(|constant| {
        (
            &constant.name,
            &constant.comment,
            Nested::One(Number {
                scalar: constant.scalar,
                value: constant.value,
                bits: constant.bits(),
            }),
        )
    });
    let others = shader
        .computed_constants
        .iter()
        .map(|constant| (&constant.name, &constant.comment, constant.value.clone()));
    for (original, comment, value) in scalars.chain(others) {
        let wanted = modules.renamed(None, original, Case::Screaming);
        let value =
            value.map(&|number| literal(number.scalar, number.value, number.bits, settings.code));
        let module = modules.of(None);
        let plain = Case::Screaming.convert(&wanted);
        if !(module.constants.has(&plain)
            && module.items.iter().any(|item| is_constant(item, &plain, &value)))
        {
            let name = module.constants.take(&wanted);
            let docs = docs(comment, format!("The shader's {}.", code(original)));
            module.items.push(Item::Values { name, docs, value });
        }
    }
    structs
}

fn is_constant(item: &Item, wanted: &str, expected: &Nested<Literal>) -> bool {
    match item {
        Item::Constant { name, value, .. } => {
            name == wanted && matches!(expected, Nested::One(literal) if literal == value)
        }
        Item::Values { name, value, .. } => name == wanted && value == expected,
        _ => false,
    }
}
