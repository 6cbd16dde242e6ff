//! From printed values to constants and initial values, or to the reason why a value is none.

use super::{
    initializers::Initialized,
    machine::{Printed, Prints, Program, Source, Type, Value},
    subjects::{Kind, Subject},
};
use crate::{
    frontend::scan::{ModuleId, is_matrix, types::Place},
    model::{
        Constant,
        source_types::InitialValue,
        values::{ComputedConstant, Nested, Number},
    },
};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::collections::BTreeMap;

/// Why a subject is not generated.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Reason {
    pub why: &'static str,
    pub help: &'static str,
}

impl Reason {
    pub const UNFOLDED: Self =
        Self { why: "the compiler leaves its value to the GPU", help: "write its numbers out" };
    pub const SPECIALIZED: Self = Self {
        why: "its value depends on a specialization constant",
        help: "compute it in Rust from the value that you specialize with, or allow `left-out`",
    };
    /// HLSL's `static const` may be made of a buffer's members. That is no constant, so none is missed.
    pub const VARYING: Self = Self { why: "", help: "" };
    const NOT_NUMBERS: Self = Self {
        why: "it is not made of numbers alone",
        help: "declare its parts as constants of their own",
    };
}

/// Of several declarations of one name, keeps the source's own, if it has any. They hide imported ones.
pub(super) fn retain_visible<T>(declarations: &mut Vec<T>, place: impl Fn(&T) -> Place) {
    let is_in_source = |declaration: &T| place(declaration).module == ModuleId::SOURCE;
    if declarations.iter().any(is_in_source) {
        declarations.retain(is_in_source);
    }
}

/// The global scalars that the compiler has folded, and on which all live declarations agree.
pub(super) fn folded(subjects: &[Subject<'_>], prints: &Prints) -> Vec<Constant> {
    // A macro and a constant of one name are two things.
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for subject in subjects.iter().filter(|found| found.is_macro() || found.is_global_constant()) {
        if let Some(printed) = prints.get(&subject.label) {
            let declarations = by_name.entry((subject.is_macro(), &subject.name)).or_default();
            declarations.push((subject, folded_value(subject, printed)));
        }
    }

    let mut constants = Vec::new();
    for ((_, name), all) in by_name {
        let mut visible = all.clone();
        retain_visible(&mut visible, |(subject, _)| subject.place);
        let (first, value) = visible[0];
        let agrees = |(other, other_value): &(&Subject<'_>, _)| {
            *other_value == value && other.macro_body() == first.macro_body()
        };
        let Some((scalar, bits)) = value.filter(|_| visible.iter().all(agrees)) else { continue };
        let mut comments =
            all.iter().filter(|found| agrees(found)).map(|(found, _)| found.comment());
        let comment = comments.find(|comment| !comment.is_empty()).unwrap_or_default().into();
        if let Some(value) = Constant::value_of(scalar, bits) {
            constants.push(Constant { name: name.clone(), scalar, value, comment });
        }
    }
    constants
}

fn folded_value(subject: &Subject<'_>, printed: &[Printed]) -> Option<(Scalar, u64)> {
    let is_plain = match subject.kind {
        Kind::Macro(found) => {
            let expansion = found.expansion;
            !(found.is_redefined || expansion.names_redefined || expansion.is_composite)
        }
        _ => true,
    };
    typed(printed).filter(|_| is_plain && printed[0].is_folded)
}

/// The value of a scalar. A literal without a type is followed by its casts to `int64_t` and
/// `float`, and an integer then gets the first of `int`, `uint` and `int64_t` that holds it.
fn typed(printed: &[Printed]) -> Option<(Scalar, u64)> {
    let (scalar, bits) = printed.first()?.value.as_number()?;
    let [_, as_long, as_float] = printed else { return Some((scalar, bits)) };
    match (scalar.kind, scalar.bits, as_long.value.as_number()) {
        (ScalarKind::Float, 32, _) => as_float.value.as_number(),
        (ScalarKind::Int, 32, Some((_, long))) if i32::try_from(long as i64).is_ok() => {
            Some((scalar, long & u64::from(u32::MAX)))
        }
        (ScalarKind::Int, 32, Some((_, long))) if u32::try_from(long).is_ok() => {
            Some((Scalar::new(ScalarKind::Uint, 32), long))
        }
        (ScalarKind::Int, 32, Some(long)) => Some(long),
        _ => Some((scalar, bits)),
    }
}

/// A constant or a macro of any shape. `swaps_matrices` says that its language calls SPIR-V's
/// columns rows.
pub(super) fn computed(
    subject: &Subject<'_>,
    printed: &[Printed],
    program: &Program,
    swaps_matrices: bool,
) -> Result<ComputedConstant, Reason> {
    let Printed { ty, value, .. } = printed.first().ok_or(Reason::NOT_NUMBERS)?;
    let mut element = *ty;
    while let Some(Type::Array(inner, _)) = program.types.get(&element) {
        element = *inner;
    }
    program.lane(element).ok_or(Reason::NOT_NUMBERS)?;

    // Slang makes arrays of integer matrices, so only the source tells those.
    let names_matrix = match subject.kind {
        Kind::Constant(found) => is_matrix(found.ty.last()),
        Kind::Macro(found) => found.expansion.has_matrix,
        _ => false,
    };
    let has_two_levels = value.parts().first().is_some_and(|first| !first.parts().is_empty());
    let is_matrix =
        matches!(program.types[&element], Type::Matrix(..)) || names_matrix && has_two_levels;

    let numbers = match value {
        Value::Number(..) => typed(printed).map(|(scalar, bits)| Nested::One(number(scalar, bits))),
        _ => nested(value, is_matrix && swaps_matrices),
    };
    let numbers = numbers.ok_or(match value.source() {
        Some(Source::Input) => Reason::VARYING,
        Some(Source::Specialization) => Reason::SPECIALIZED,
        None => Reason::UNFOLDED,
    })?;
    let mut comment = subject.comment().to_vec();
    if is_matrix {
        if !comment.is_empty() {
            comment.push(String::new());
        }
        comment.push("A matrix is given by its columns.".into());
    }
    Ok(ComputedConstant { name: subject.name.clone(), value: numbers, comment })
}

/// The value of a member's initialiser. `None` if its text is dead.
pub(super) fn initial_value(
    found: Initialized<'_>,
    place: Place,
    printed: Option<&Printed>,
    refusal: Option<&String>,
    program: &Program,
) -> Option<InitialValue> {
    let why = match (printed, refusal, found.obstacle) {
        (None, None, _) if place.mark.is_some() => return None,
        (_, _, Some(obstacle)) => obstacle.into(),
        (None, None, _) => "no compiler was found, and no record has its value".into(),
        (None, Some(said), _) => {
            format!("the compiler refuses it at the end of the source: {said}")
        }
        (Some(Printed { ty, value, .. }), ..) => match known(value, *ty, program) {
            Some(value) => return Some(value),
            None => match value.source() {
                Some(Source::Input) => "it depends on a buffer or another input".into(),
                Some(Source::Specialization) => Reason::SPECIALIZED.why.into(),
                None => Reason::UNFOLDED.why.into(),
            },
        },
    };
    Some(InitialValue::Unknown(why))
}

/// `None` unless every number in it is known.
fn known(value: &Value, ty: u32, program: &Program) -> Option<InitialValue> {
    let parts = match value {
        &Value::Number(scalar, bits) => return Some(InitialValue::Number(scalar, bits)),
        Value::List(parts) => (0..).zip(parts.iter()),
        _ => return None,
    };
    let parts = parts.map(|(index, part)| known(part, program.part(ty, index)?.0, program));
    let parts: Vec<_> = parts.collect::<Option<_>>()?;
    if !matches!(program.types.get(&ty)?, Type::Struct(_)) {
        return Some(InitialValue::List(parts));
    }
    let names = (0..).map(|index| program.member_name(ty, index).into());
    Some(InitialValue::Members(names.zip(parts).collect()))
}

/// Only its bits tell a half's value.
pub(super) fn number(scalar: Scalar, bits: u64) -> Number {
    let value = Constant::value_of(scalar, bits).unwrap_or(spirv_reflect_core::Value::Float(0.0));
    Number { scalar, value, bits }
}

/// `transposes` swaps the two innermost levels.
fn nested(value: &Value, transposes: bool) -> Option<Nested<Number>> {
    if let Value::Number(scalar, bits) = *value {
        return Some(Nested::One(number(scalar, bits)));
    }
    let parts = value.parts();
    let first = parts.first()?;
    let items: Option<_> = match first.parts().first() {
        Some(Value::Number(..)) if transposes => {
            let column = |index: usize| {
                let cell = |row: &Value| row.parts().get(index).cloned().unwrap_or_default();
                Value::list(parts.iter().map(cell))
            };
            (0..first.parts().len()).map(|index| nested(&column(index), false)).collect()
        }
        _ => parts.iter().map(|part| nested(part, transposes)).collect(),
    };
    items.map(Nested::List)
}
