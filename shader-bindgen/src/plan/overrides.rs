//! A pipeline's struct of overrides, and what each stage takes from it.

use super::{
    PlanSettings,
    modules::{PipelineModules, docs},
    numbers::{literal, scalar_type},
};
use crate::{
    config::CodeSettings,
    diagnostics::code,
    model::{
        ItemPath,
        items::Item,
        overrides::{
            Formula, Override, OverrideDefault, OverrideField, OverrideId, OverrideValue,
            OverridesPlan, StageOverrides,
        },
        pipeline::{Pipeline, PipelineStage, StageId},
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::ScalarKind;
use std::rc::Rc;

pub(super) struct PlannedOverrides<'s> {
    pub plan: Rc<OverridesPlan>,
    /// One for each of the plan's fields.
    declared: Vec<&'s Override>,
}

/// Call it once the shaders' structs have their names.
pub(super) fn plan<'s>(
    settings: PlanSettings<'_>,
    modules: &mut PipelineModules<'s>,
) -> Option<PlannedOverrides<'s>> {
    let pipeline = modules.pipeline;
    let (declared, names) = distinct(modules);
    // ash runs the SPIR-V, which has the defaults built in.
    if declared.is_empty() || settings.apis.ash && !settings.apis.wgpu {
        return None;
    }
    let names = Namespace::new(Case::Snake).take_all(&names);
    let fields: Vec<_> = declared
        .iter()
        .zip(names)
        .map(|(constant, name)| field(constant, name, settings.code))
        .collect();
    let plan = Rc::new(OverridesPlan {
        ty: pipeline.module.item(modules.of(None).types.take("Overrides")),
        has_default: fields.iter().all(|field| field.default != OverrideDefault::Missing),
        fields,
        // A count from the overrides would be wrong for ash's pipeline.
        workgroup: sole_workgroup(pipeline).filter(|_| !settings.apis.ash),
    });
    modules.add(None, Item::Overrides(plan.clone()));
    Some(PlannedOverrides { plan, declared })
}

/// Those that the stage uses, and those that nothing uses.
fn overrides_of<'s>(stage: &PipelineStage<'s>) -> impl Iterator<Item = &'s Override> + use<'s> {
    let entry = stage.entry;
    stage.shader.overrides.declared.iter().filter(move |constant| {
        constant.users.is_empty()
            || constant.users.iter().any(|user| entry.is_some_and(|e| e.name == *user))
    })
}

fn agree(a: &Override, b: &Override) -> bool {
    (&a.name, a.scalar, &a.default) == (&b.name, b.scalar, &b.default)
}

/// Stages that declare an override alike share its field. Otherwise each names its own.
fn distinct<'s>(modules: &PipelineModules<'s>) -> (Vec<&'s Override>, Vec<String>) {
    let mut found: Vec<(&Override, &PipelineStage<'_>)> = Vec::new();
    for stage in &modules.pipeline.stages {
        for constant in overrides_of(stage) {
            if !found.iter().any(|(known, _)| agree(known, constant)) {
                found.push((constant, stage));
            }
        }
    }
    // A shader's order, not its stages', so that `new` keeps its parameters when a body changes.
    let stages = &modules.pipeline.stages;
    let all = || stages.iter().flat_map(|stage| &stage.shader.overrides.declared);
    found.sort_by_key(|(constant, _)| all().position(|other| agree(constant, other)));
    let named = found.iter().map(|&(constant, stage)| {
        let name = modules.renamed(None, &constant.name, Case::Snake);
        let is_contested =
            found.iter().filter(|(other, _)| other.name == constant.name).count() > 1;
        (constant, if is_contested { format!("{} {name}", stage.module.name()) } else { name })
    });
    named.unzip()
}

fn field(constant: &Override, name: String, settings: &CodeSettings) -> OverrideField {
    let (default, remark) = match constant.default {
        OverrideDefault::Missing => (OverrideDefault::Missing, " It has no default."),
        OverrideDefault::Computed => {
            (OverrideDefault::Computed, " With `None`, the shader computes it from the others.")
        }
        OverrideDefault::Fixed(number) => (
            OverrideDefault::Fixed(literal(constant.scalar, number.value, number.bits, settings)),
            "",
        ),
    };
    let is_bool = constant.scalar.kind == ScalarKind::Bool;
    OverrideField {
        name,
        docs: docs(&constant.comment, format!("The shader's {}.{remark}", code(&constant.name))),
        ty: if is_bool { "bool" } else { scalar_type(constant.scalar, settings) },
        default,
    }
}

fn sole_workgroup(pipeline: &Pipeline<'_>) -> Option<ItemPath> {
    let mut stages = pipeline.stages.iter();
    let stage =
        stages.find(|stage| stage.entry.is_some_and(|entry| entry.workgroup_size.is_some()))?;
    let is_sole =
        stages.all(|other| other.entry.is_none_or(|entry| entry.workgroup_size.is_none()));
    (is_sole && workgroup_axes(stage).is_some()).then(|| stage.module.item("workgroup_size"))
}

fn workgroup_axes(stage: &PipelineStage<'_>) -> Option<[Formula<OverrideId>; 3]> {
    let entry = stage.entry.filter(|_| overrides_of(stage).next().is_some())?;
    let fixed = entry.workgroup_size?.map(|axis| Formula::Literal(axis.value.to_string()));
    let workgroups = &stage.shader.overrides.workgroups;
    workgroups
        .iter()
        .find(|(name, _)| *name == entry.name)
        .map_or(Some(fixed), |(_, size)| size.clone())
}

impl PlannedOverrides<'_> {
    pub fn of_stage(&self, id: StageId, pipeline: &Pipeline<'_>) -> Option<StageOverrides> {
        let stage = &pipeline[id];
        let value = |constant: &Override| OverrideValue {
            key: constant.key.clone(),
            field: self.field_of(constant),
            is_optional: constant.default == OverrideDefault::Computed,
            is_bool: constant.scalar.kind == ScalarKind::Bool,
        };
        let values: Vec<_> = overrides_of(stage).map(value).collect();
        let field = |id: &OverrideId| self.field_of(&stage.shader.overrides.declared[id.0]);
        let workgroup_size = workgroup_axes(stage).map(|axes| axes.map(|axis| axis.map(&field)));
        let ty = self.plan.ty.clone();
        let mut sized = stage.shader.overrides.workgroups.iter();
        let decide_workgroup_size =
            sized.any(|(name, _)| stage.entry.is_some_and(|entry| entry.name == *name));
        let has_values = !values.is_empty();
        has_values.then_some(StageOverrides { ty, values, decide_workgroup_size, workgroup_size })
    }

    fn field_of(&self, constant: &Override) -> String {
        let index = self.declared.iter().position(|known| agree(known, constant));
        self.plan.fields[index.expect("each override that a stage uses has a field")].name.clone()
    }
}
