//! The values that naga gives a shader's constants.
//!
//! naga forgets a constant of an abstract type, so each initializes a variable in a probe.

use crate::{
    frontend::wgsl::{
        outline::{Item, Kind, Outline},
        scopes::with_all_needed,
    },
    model::values::{Nested, Number},
};
use naga::{ArraySize, Expression, Handle, Literal, Module, TypeInner};
use spirv_reflect_core::{Scalar, ScalarKind, Value};
use std::collections::{HashMap, HashSet};

/// A few lines can make a constant that doubles with each of them.
pub(super) const MOST_BYTES: u32 = 4 << 20;

/// Why an expression gives no constant for Rust.
pub(super) enum Unvalued {
    HoldsStruct,
    TooLarge,
    /// It names an override, or is not a number.
    NotConstant,
    /// naga refuses its probe with this message.
    Refused(String),
}

type Answer = Result<Nested<Number>, Unvalued>;

/// Gives each constant with its value, in the text's order.
pub(super) fn evaluate<'o>(outline: &'o Outline<'_>) -> Vec<(&'o Item, Answer)> {
    let constants: Vec<_> = outline.items_of(Kind::Const).collect();
    let answers = ask(outline, &constants, &["", ": f64"]);
    let mut all: Vec<_> = constants.into_iter().zip(answers).collect();
    let patterns = bit_patterns(outline);
    let doubtful = all.iter_mut().filter(|(item, answer)| match answer {
        Ok(Nested::One(Number { value: Value::Int(0..), .. })) => {
            patterns.contains(outline.name(item))
        }
        // naga makes a float of an integer that is too large for `i32`.
        Ok(Nested::One(Number { value: Value::Float(value), .. })) => value.abs() >= 2_f64.powi(31),
        _ => false,
    });
    let (doubtful, first_answers): (Vec<_>, Vec<_>) =
        doubtful.map(|(item, answer)| (*item, answer)).unzip();
    let second_answers = ask(outline, &doubtful, &[": u32", ": i64"]);
    for (first, second) in first_answers.into_iter().zip(second_answers) {
        if second.is_ok() {
            *first = second;
        }
    }
    all
}

/// Gives each constant's value in the first of `types` that fits. An empty one lets naga choose.
fn ask(outline: &Outline<'_>, constants: &[&Item], types: &[&str]) -> Vec<Answer> {
    const PROBE: &str = "shader_bindgen_probe_";
    if constants.is_empty() {
        return Vec::new();
    }
    // A float that is too large for `f32` is asked for as an `f64`.
    let mut text = String::from("enable wgpu_f64;\n");
    for item in with_all_needed(outline, constants.iter().copied()) {
        text += &outline.text[outline.bytes(&item.tokens)];
    }
    for name in constants.iter().map(|item| outline.name(item)) {
        text += &format!("\nvar<private> {PROBE}{name}{} = {name};", types[0]);
    }
    let module = match naga::front::wgsl::parse_str(&text) {
        Ok(module) => module,
        // Halving finds the few that need another type.
        Err(_) if constants.len() > 1 => {
            let halves = constants.chunks(constants.len().div_ceil(2));
            return halves.flat_map(|half| ask(outline, half, types)).collect();
        }
        Err(_) if types.len() > 1 => return ask(outline, constants, &types[1..]),
        Err(error) => return vec![Err(Unvalued::Refused(error.message().into()))],
    };
    let probes: HashMap<_, _> = (module.global_variables.iter())
        .filter_map(|(_, probe)| probe.name.as_ref()?.strip_prefix(PROBE).zip(probe.init))
        .collect();
    constants.iter().map(|item| value(&module, probes[outline.name(item)])).collect()
}

/// The constants that come from a literal such as `0xff000000`, which only `u32` shows as written.
fn bit_patterns<'t>(outline: &Outline<'t>) -> HashSet<&'t str> {
    let is_large = |word: &str| {
        let digits = word.strip_prefix("0x").or(word.strip_prefix("0X"));
        digits.is_some_and(|digits| matches!(u32::from_str_radix(digits, 16), Ok(0x8000_0000..)))
    };
    let mut found = HashSet::new();
    for item in outline.items_of(Kind::Const) {
        if outline.words(item.tokens.clone()).any(|word| is_large(word) || found.contains(word)) {
            found.insert(outline.name(item));
        }
    }
    found
}

/// The value of a global expression.
pub(super) fn value(module: &Module, expression: Handle<Expression>) -> Answer {
    match &module.global_expressions[expression] {
        Expression::Literal(literal) => number(*literal),
        Expression::Constant(constant) => value(module, module.constants[*constant].init),
        Expression::ZeroValue(ty) => zero(module, &module.types[*ty].inner),
        Expression::Splat { size, value: lane } => {
            Ok(Nested::Repeated(Box::new(value(module, *lane)?), *size as u32))
        }
        Expression::Compose { ty, components } => {
            let parts = || -> Result<Vec<_>, _> {
                components.iter().map(|part| value(module, *part)).collect()
            };
            match &module.types[*ty].inner {
                TypeInner::Struct { .. } => Err(Unvalued::HoldsStruct),
                ty if ty.size(module.to_ctx()) > MOST_BYTES => Err(Unvalued::TooLarge),
                // `vec4(vec3(..), 1)` has four lanes.
                TypeInner::Vector { .. } => {
                    Ok(Nested::List(parts()?.into_iter().flat_map(lanes).collect()))
                }
                _ => Ok(Nested::List(parts()?)),
            }
        }
        _ => Err(Unvalued::NotConstant),
    }
}

fn lanes(value: Nested<Number>) -> Vec<Nested<Number>> {
    match value {
        Nested::One(_) => vec![value],
        Nested::List(lanes) => lanes,
        Nested::Repeated(lane, count) => vec![*lane; count as usize],
    }
}

fn zero(module: &Module, ty: &TypeInner) -> Answer {
    let (element, count) = match *ty {
        TypeInner::Scalar(scalar) => {
            return number(Literal::zero(scalar).ok_or(Unvalued::NotConstant)?);
        }
        TypeInner::Vector { size, scalar } => (&TypeInner::Scalar(scalar), size as u32),
        TypeInner::Matrix { columns, rows, scalar } => {
            (&TypeInner::Vector { size: rows, scalar }, columns as u32)
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            (&module.types[base].inner, length.get())
        }
        TypeInner::Struct { .. } => return Err(Unvalued::HoldsStruct),
        _ => return Err(Unvalued::NotConstant),
    };
    Ok(Nested::Repeated(Box::new(zero(module, element)?), count))
}

fn number(literal: Literal) -> Answer {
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
        Literal::AbstractInt(_) | Literal::AbstractFloat(_) => return Err(Unvalued::NotConstant),
    };
    Ok(Nested::One(Number { scalar: scalar(literal.scalar()), value, bits }))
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
