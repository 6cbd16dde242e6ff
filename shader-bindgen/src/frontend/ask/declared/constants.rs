//! From a printed value to a constant, or to the reason why it is none.

use super::{
    program::{Id, Program, Type},
    value::{Source, Value},
};
use crate::{
    frontend::ask::{constants::typed, probe::Answer},
    model::{
        Constant,
        values::{ComputedConstant, Nested, Number},
    },
};
use spirv_reflect_core::Scalar;

/// Why a subject has no answer.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Refusal {
    pub why: &'static str,
    pub help: &'static str,
}

impl Refusal {
    pub const UNFOLDED: Self =
        Self { why: "the compiler leaves its value to the GPU", help: "write its numbers out" };
    pub const SPECIALIZED: Self = Self {
        why: "its value depends on a specialization constant",
        help: "compute it in Rust from the value that you specialize with, or allow `left-out`",
    };
    /// HLSL's `static const` may be made of a buffer's members. That is no constant, so none is missed.
    pub const VARYING: Self = Self { why: "", help: "" };
    pub const REDEFINED: Self = Self {
        why: "it is defined again with another text, so it has no one value",
        help: "give each value a name of its own, or `#undef` it after its last use",
    };
    pub const NAMES_REDEFINED: Self = Self {
        why: "it names a macro that is defined again with another text, so it has no one value",
        help: "declare it as a constant where it has the value that you want",
    };
    const NOT_NUMBERS: Self = Self {
        why: "it is not made of numbers alone",
        help: "declare its parts as constants of their own",
    };
}

/// A constant or a macro, as its source has it.
pub(super) struct Declaration<'a> {
    pub name: String,
    pub comment: &'a [String],
    /// Slang makes arrays of integer matrices, so only the source tells those.
    pub names_matrix: bool,
    /// Its language calls SPIR-V's columns rows.
    pub swaps_matrices: bool,
}

/// `casts` are those that [`typed`] needs, or none.
pub(super) fn constant(
    declaration: Declaration<'_>,
    program: &Program,
    (mut ty, value): (Id, &Value),
    casts: &[(Id, Value)],
) -> Result<ComputedConstant, Refusal> {
    let Declaration { name, comment, names_matrix, swaps_matrices } = declaration;
    let unknown = || match value.source() {
        Some(Source::Input) => Refusal::VARYING,
        Some(Source::Specialization) => Refusal::SPECIALIZED,
        None => Refusal::UNFOLDED,
    };
    let has_two_levels = value.parts().first().is_some_and(|first| !first.parts().is_empty());
    while let Some(Type::Array(element, _)) = program.types.get(&ty) {
        ty = *element;
    }
    program.lane(ty).ok_or(Refusal::NOT_NUMBERS)?;
    let is_matrix =
        matches!(program.types[&ty], Type::Matrix(..)) || names_matrix && has_two_levels;
    let value = match answer(value) {
        scalar @ Answer::Scalar(..) => {
            let casts = casts.iter().map(|(_, cast)| answer(cast));
            match typed(&[scalar].into_iter().chain(casts).collect::<Vec<_>>()) {
                Answer::Scalar(scalar, bits) => Some(Nested::One(number(scalar, bits))),
                _ => None,
            }
        }
        _ => nested(value, is_matrix && swaps_matrices),
    };
    let mut comment = comment.to_vec();
    if is_matrix {
        comment.extend((!comment.is_empty()).then(String::new));
        comment.push("A matrix is given by its columns.".into());
    }
    Ok(ComputedConstant { name, value: value.ok_or_else(unknown)?, comment })
}

fn answer(value: &Value) -> Answer {
    if let Value::Number(scalar, bits) = *value {
        Answer::Scalar(scalar, bits)
    } else {
        Answer::Other
    }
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
    let (parts, first) = (value.parts(), value.parts().first()?);
    let items: Option<_> = match first.parts().first() {
        Some(Value::Number(..)) if transposes => {
            let column = |index: usize| {
                Value::list(
                    parts.iter().map(|row| row.parts().get(index).cloned().unwrap_or_default()),
                )
            };
            (0..first.parts().len()).map(|index| nested(&column(index), false)).collect()
        }
        _ => parts.iter().map(|part| nested(part, transposes)).collect(),
    };
    items.map(Nested::List)
}
