//! The values that naga gives a shader's constants.
//!
//! naga forgets a constant of an abstract type, so each initializes a variable in a probe.

use super::outline::{Item, Kind, Outline};
use crate::model::values::{Nested, Number};
use naga::{ArraySize, Expression, Handle, Literal, Module, TypeInner};
use spirv_reflect_core::{Scalar, ScalarKind, Value};
use std::collections::HashSet;

const PROBE: &str = "shader_bindgen_probe_";

/// A constant, and the types still to try for it. An empty one leaves the choice to naga.
type Probe<'t> = (&'t str, &'static [&'static str]);

const ANY: &[&str] = &["", ": f64"];
const INTEGER: &[&str] = &[": u32", ": i64", ""];

/// Each constant's name and value, unless it holds a struct.
pub(super) fn evaluate<'t>(outline: &Outline<'t>) -> Vec<(&'t str, Nested<Number>)> {
    let context = context(outline);
    let constants = outline.items.iter().filter(|item| item.kind == Kind::Const);
    let mut values = ask(&context, constants.map(|item| (outline.name(item), ANY)).collect());
    let patterns = bit_patterns(outline);
    let is_doubtful = |(name, value): &&(&str, Nested<Number>)| match value {
        Nested::One(Number { value: Value::Int(0..), .. }) => patterns.contains(name),
        // naga makes a float of an integer that is too large for `i32`.
        Nested::One(Number { value: Value::Float(value), .. }) => value.abs() >= 2_f64.powi(31),
        _ => false,
    };
    let doubtful = values.iter().filter(is_doubtful).map(|(name, _)| (*name, INTEGER)).collect();
    for (name, value) in ask(&context, doubtful) {
        values.iter_mut().filter(|own| own.0 == name).for_each(|own| own.1 = value.clone());
    }
    values
}

fn ask<'t>(context: &str, mut probes: Vec<Probe<'t>>) -> Vec<(&'t str, Nested<Number>)> {
    while !probes.is_empty() {
        let line = |(name, types): &Probe<'_>| {
            format!("\nvar<private> {PROBE}{name}{} = {name};", types[0])
        };
        let text = context.to_string() + &probes.iter().map(line).collect::<String>();
        let error = match naga::front::wgsl::parse_str(&text) {
            Ok(module) => return answers(&module, probes.iter().map(|(name, _)| *name)),
            Err(error) => error,
        };
        let starts = error.labels().filter_map(|(span, _)| Some(span.to_range()?.start));
        let before = starts.filter_map(|start| text.get(context.len()..start)).next();
        match before.and_then(|text| text.matches('\n').count().checked_sub(1)) {
            Some(failed) => probes[failed].1 = &probes[failed].1[1..],
            // The error points at a constant's own text, so each is asked alone.
            None if probes.len() > 1 => {
                return probes.into_iter().flat_map(|probe| ask(context, vec![probe])).collect();
            }
            None => probes[0].1 = &probes[0].1[1..],
        }
        probes.retain(|(_, types)| !types.is_empty());
    }
    Vec::new()
}

/// Whether a constant names a struct, itself or through other constants and aliases.
pub(super) fn names_struct(outline: &Outline<'_>, constant: &Item) -> bool {
    let (mut pending, mut seen) = (vec![constant], HashSet::new());
    while let Some(item) = pending.pop() {
        if item.kind == Kind::Struct {
            return true;
        }
        let words: HashSet<_> =
            outline.words(item.tokens.clone()).filter(|word| seen.insert(*word)).collect();
        let is_named = |other: &&Item| {
            matches!(other.kind, Kind::Const | Kind::Alias | Kind::Struct)
                && words.contains(outline.name(other))
        };
        pending.extend(outline.items.iter().filter(is_named));
    }
    false
}

/// All that a constant can name.
fn context(outline: &Outline<'_>) -> String {
    let is_needed = |item: &&Item| {
        matches!(item.kind, Kind::Directive | Kind::Const | Kind::Struct)
            || item.kind == Kind::Alias && !names_override(outline, item)
    };
    let items = outline.items.iter().filter(is_needed);
    let texts = items.map(|item| format!("{}\n", &outline.text[outline.bytes(&item.tokens)]));
    // A float that is too large for `f32` is asked for as an `f64`.
    ["enable wgpu_f64;\n".to_owned()].into_iter().chain(texts).collect()
}

/// An array's length may be an override.
fn names_override(outline: &Outline<'_>, alias: &Item) -> bool {
    let names = |item: &Item| {
        outline.words(alias.keyword + 2..alias.tokens.end).any(|word| word == outline.name(item))
    };
    outline.items.iter().any(|item| item.kind == Kind::Override && names(item))
}

/// The constants that come from a literal such as `0xff000000`, which only `u32` shows as written.
fn bit_patterns<'t>(outline: &Outline<'t>) -> HashSet<&'t str> {
    let is_large = |word: &str| {
        let digits = word.strip_prefix("0x").or(word.strip_prefix("0X"));
        digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).is_some_and(|n| n >> 31 == 1)
    };
    let mut found = HashSet::new();
    for item in outline.items.iter().filter(|item| item.kind == Kind::Const) {
        if outline.words(item.tokens.clone()).any(|word| is_large(word) || found.contains(word)) {
            found.insert(outline.name(item));
        }
    }
    found
}

fn answers<'t>(
    module: &Module,
    names: impl Iterator<Item = &'t str>,
) -> Vec<(&'t str, Nested<Number>)> {
    let answer = |name: &'t str| {
        let mut variables = module.global_variables.iter().map(|(_, variable)| variable);
        let probe = variables.find(|own| {
            own.name.as_deref().and_then(|own| own.strip_prefix(PROBE)) == Some(name)
        })?;
        Some((name, value(module, probe.init?)?))
    };
    names.filter_map(answer).collect()
}

/// The value of a global expression that names no override.
pub(super) fn value(module: &Module, expression: Handle<Expression>) -> Option<Nested<Number>> {
    match &module.global_expressions[expression] {
        Expression::Literal(literal) => number(*literal).map(Nested::One),
        Expression::Constant(constant) => value(module, module.constants[*constant].init),
        Expression::ZeroValue(ty) => zero(module, &module.types[*ty].inner),
        Expression::Splat { size, value: lane } => {
            Some(Nested::Repeated(Box::new(value(module, *lane)?), *size as u32))
        }
        Expression::Compose { ty, components } => {
            let parts = components.iter().map(|part| value(module, *part));
            let parts = parts.collect::<Option<Vec<_>>>()?;
            match module.types[*ty].inner {
                TypeInner::Struct { .. } => None,
                // `vec4(vec3(..), 1)`
                TypeInner::Vector { .. } => Some(parts.into_iter().flat_map(lanes).collect()),
                _ => Some(parts),
            }
            .map(Nested::List)
        }
        _ => None,
    }
}

fn lanes(value: Nested<Number>) -> Vec<Nested<Number>> {
    match value {
        Nested::One(_) => vec![value],
        Nested::List(lanes) => lanes,
        Nested::Repeated(lane, count) => vec![*lane; count as usize],
    }
}

fn zero(module: &Module, ty: &TypeInner) -> Option<Nested<Number>> {
    let (element, count) = match *ty {
        TypeInner::Scalar(scalar) => return number(Literal::zero(scalar)?).map(Nested::One),
        TypeInner::Vector { size, scalar } => (&TypeInner::Scalar(scalar), size as u32),
        TypeInner::Matrix { columns, rows, scalar } => {
            (&TypeInner::Vector { size: rows, scalar }, columns as u32)
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            (&module.types[base].inner, length.get())
        }
        _ => return None,
    };
    Some(Nested::Repeated(Box::new(zero(module, element)?), count))
}

fn number(literal: Literal) -> Option<Number> {
    let (value, bits) = match literal {
        Literal::Bool(value) => (Value::Bool(value), value.into()),
        Literal::I16(value) => (Value::Int(value.into()), (value as u16).into()),
        Literal::I32(value) => (Value::Int(value.into()), (value as u32).into()),
        Literal::I64(value) => (Value::Int(value), value as u64),
        Literal::U16(value) => (Value::Uint(value.into()), value.into()),
        Literal::U32(value) => (Value::Uint(value.into()), value.into()),
        Literal::U64(value) => (Value::Uint(value), value),
        Literal::F16(value) => (Value::Float(value.into()), value.to_bits().into()),
        Literal::F32(value) => (Value::Float(value.into()), value.to_bits().into()),
        Literal::F64(value) => (Value::Float(value), value.to_bits()),
        Literal::AbstractInt(_) | Literal::AbstractFloat(_) => return None,
    };
    Some(Number { scalar: scalar(literal.scalar()), value, bits })
}

pub(super) fn scalar(scalar: naga::Scalar) -> Scalar {
    let kind = match scalar.kind {
        naga::ScalarKind::Bool => return Scalar::new(ScalarKind::Bool, 32),
        naga::ScalarKind::Uint => ScalarKind::Uint,
        naga::ScalarKind::Sint | naga::ScalarKind::AbstractInt => ScalarKind::Int,
        naga::ScalarKind::Float | naga::ScalarKind::AbstractFloat => ScalarKind::Float,
    };
    Scalar::new(kind, scalar.width * 8)
}
