//! The parts for values: those that Rust has a copy of, and those that the app sets.

use super::part::{Part, Place, visibility};
use crate::{
    config::ReloadSettings,
    model::{
        Constant,
        overrides::OverrideDefault,
        pipeline::{Pipeline, PipelineStage},
        source_types::InitialValue,
        values::{Nested, Number},
    },
    names::Case,
};
use spirv_reflect_core::{Scalar, ScalarKind, Value};

/// The constants and enums of one stage's source.
pub(super) fn of_source(stage: &PipelineStage<'_>, settings: &ReloadSettings) -> Vec<Part> {
    let shader = stage.shader;
    let is_named = |name: &str, case: Case| {
        !settings.tunable.is_empty()
            && settings.tunable.select(&stage.module, &[name, &case.convert(name)]).is_some()
    };
    let constant = |name: &str, scalar: Scalar, value: String| {
        let mut part = Part::optional(name).with("type", shader.dialect.scalar(scalar));
        // Rust may count or index with an integer.
        let is_integer = matches!(scalar.kind, ScalarKind::Int | ScalarKind::Uint);
        part.rules.is_tunable = is_named(name, Case::Screaming) || !is_integer;
        part.with("value", value)
    };
    let mut parts = Vec::new();
    for Constant { name, scalar, value, .. } in &shader.declarations.constants {
        parts.push(constant(name, *scalar, number_text(*scalar, *value)));
    }
    for computed in &shader.computed_constants {
        if shader.declarations.constants.iter().all(|scalar| scalar.name != computed.name) {
            let value = &computed.value;
            parts.push(constant(&computed.name, first_scalar(value), nested_text(value)));
        }
    }
    for name in &shader.varying_constants {
        parts.push(Part::optional(name).with("value", "one for each permutation"));
    }
    for found in &shader.types.enums {
        for enumerator in &found.values {
            let name = format!("{}::{}", found.name, enumerator.name);
            let value = Constant::value_of(found.scalar, enumerator.bits);
            let value = value.unwrap_or(Value::Uint(enumerator.bits));
            let mut part = constant(&name, found.scalar, value.to_string());
            part.rules.is_tunable |= is_named(&found.name, Case::Camel);
            parts.push(part);
        }
    }
    parts
}

/// The app's bytes are right with any initialiser, but its `DEFAULT` has the old one.
pub(super) fn initializer(member: &str, value: Option<&InitialValue>) -> Part {
    let mut part = Part { label: member.into(), ..Part::optional("initialiser") };
    part.rules.is_tunable = true;
    part.with("initialiser", value.map_or("none".into(), initial_text))
}

fn initial_text(value: &InitialValue) -> String {
    match value {
        &InitialValue::Number(scalar, bits) => match Constant::value_of(scalar, bits) {
            Some(value) => number_text(scalar, value),
            None => format!("{bits:#x}"),
        },
        InitialValue::List(all) => {
            format!("[{}]", all.iter().map(initial_text).collect::<Vec<_>>().join(", "))
        }
        InitialValue::Members(all) => {
            let each = all.iter().map(|(name, value)| format!("{name}: {}", initial_text(value)));
            format!("{{ {} }}", each.collect::<Vec<_>>().join(", "))
        }
        InitialValue::Unknown(_) => "unknown".into(),
    }
}

/// An `f32` is held as an `f64`, which would show digits that the source does not have.
fn number_text(scalar: Scalar, value: Value) -> String {
    match value {
        Value::Float(wide) if scalar.bits <= 32 => format!("{:?}", wide as f32),
        _ => value.to_string(),
    }
}

fn nested_text(value: &Nested<Number>) -> String {
    match value {
        Nested::One(number) => number_text(number.scalar, number.value),
        Nested::List(all) => {
            format!("[{}]", all.iter().map(nested_text).collect::<Vec<_>>().join(", "))
        }
        Nested::Repeated(item, count) => format!("[{}; {count}]", nested_text(item)),
    }
}

fn first_scalar(value: &Nested<Number>) -> Scalar {
    match value {
        Nested::One(number) => number.scalar,
        Nested::List(all) => first_scalar(&all[0]),
        Nested::Repeated(item, _) => first_scalar(item),
    }
}

/// Specialization constants and overrides. The app sends the defaults that it was built with, so a
/// new default would have no effect.
pub(super) fn set_by_the_app(pipeline: &Pipeline<'_>) -> Vec<Part> {
    let mut parts = Vec::new();
    let users = |is_user: &dyn Fn(&PipelineStage<'_>) -> bool| {
        let ids =
            pipeline.stage_ids().filter(|&id| pipeline[id].forms().any(|form| is_user(&form)));
        visibility(pipeline.stage_flags(&ids.collect::<Vec<_>>()))
    };
    for constant in pipeline.specializations.iter().flat_map(|group| &group.constants) {
        let mut part = Part::optional(&constant.name)
            .at(Place::Id(constant.id))
            .with("type", constant.scalar)
            .with("default", number_text(constant.scalar, constant.value));
        part.need(users(&|stage| {
            stage.shader.module.spec_constants().iter().any(|found| found.id == constant.id)
        }));
        parts.push(part);
    }
    for declared in pipeline.stages.iter().flat_map(|stage| &stage.shader.overrides.declared) {
        let default = match &declared.default {
            OverrideDefault::Fixed(number) => number_text(number.scalar, number.value),
            OverrideDefault::Missing => "none".into(),
            OverrideDefault::Computed => "computed".into(),
        };
        let mut part = Part::optional(format!("override {}", declared.name))
            .with("id", &declared.key)
            .with("type", declared.scalar)
            .with("default", default);
        part.rules.is_used = declared.default == OverrideDefault::Missing;
        // wgpu refuses a value for an override that the module lacks.
        part.rules.must_stay = !declared.users.is_empty();
        part.need(users(&|stage| {
            stage.entry.is_some_and(|entry| declared.users.iter().any(|user| *user == entry.name))
        }));
        parts.push(part);
    }
    parts
}
