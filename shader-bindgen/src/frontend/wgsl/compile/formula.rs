//! The arithmetic by which a workgroup's size follows overrides, in Rust's terms.

use super::constants;
use crate::model::{
    overrides::{Formula, OverrideId, WorkgroupAxes},
    values::Nested,
};
use naga::{
    BinaryOperator, EntryPoint, Expression, Handle, MathFunction, Module, Override, Scalar,
    UnaryOperator, valid::ModuleInfo,
};
use spirv_reflect_core::Value;
use std::cell::Cell;

type Term = Formula<OverrideId>;

/// Defaults are written out wherever they are named, which can double a formula at each step.
const MOST_TERMS: u32 = 2000;

/// `ids` has the overrides in the order of their [`OverrideId`]s.
pub(super) fn workgroup(
    module: &Module,
    info: &ModuleInfo,
    ids: &[Handle<Override>],
    entry: &EntryPoint,
) -> WorkgroupAxes {
    let translator = Translator { module, info, ids, terms_left: Cell::new(MOST_TERMS) };
    let expressions = entry.workgroup_size_overrides?;
    let [x, y, z] = [0, 1, 2].map(|axis| match expressions[axis] {
        Some(size) => translator.cast(size, Scalar::U32),
        None => Some(Term::Literal(entry.workgroup_size[axis].to_string())),
    });
    Some([x?, y?, z?])
}

struct Translator<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    ids: &'a [Handle<Override>],
    terms_left: Cell<u32>,
}

impl Translator<'_> {
    fn term(&self, expression: Handle<Expression>) -> Option<Term> {
        self.terms_left.set(self.terms_left.get().checked_sub(1)?);
        let ty = rust_type(self.scalar_of(expression)?)?;
        if let Ok(Nested::One(number)) = constants::value(self.module, expression) {
            return Some(Term::Literal(match number.value {
                Value::Bool(value) => value.to_string(),
                Value::Float(value) => format!("{value:?}_{ty}"),
                integer => format!("{integer}_{ty}"),
            }));
        }
        let boxed = |inner| self.term(inner).map(Box::new);
        match self.module.global_expressions[expression] {
            Expression::Override(handle) => self.named(handle),
            Expression::Unary { op: UnaryOperator::Negate, expr } => {
                Some(Term::Unary("-", boxed(expr)?))
            }
            Expression::Unary { expr, .. } => Some(Term::Unary("!", boxed(expr)?)),
            Expression::Binary { op, left, right } => {
                Some(Term::Binary(boxed(left)?, symbol(op), boxed(right)?))
            }
            Expression::As { expr, target } => self.cast(expr, target),
            Expression::Select { condition, accept, reject } => {
                let parts = [self.term(condition)?, self.term(accept)?, self.term(reject)?];
                Some(Term::Select(Box::new(parts)))
            }
            Expression::Math { fun, arg, arg1: Some(other), arg2, .. } => {
                let first = self.term(arg)?;
                let second = self.term(other)?;
                match fun {
                    MathFunction::Min => Some(chosen(first, "<", second)),
                    MathFunction::Max => Some(chosen(first, ">", second)),
                    MathFunction::Clamp => {
                        Some(chosen(chosen(first, ">", second), "<", self.term(arg2?)?))
                    }
                    _ => None,
                }
                .filter(|term| size(term) < MOST_TERMS)
            }
            _ => None,
        }
    }

    fn named(&self, handle: Handle<Override>) -> Option<Term> {
        let id = OverrideId(self.ids.iter().position(|id| *id == handle)?);
        let init = self.module.overrides[handle].init;
        match init.filter(|init| constants::value(self.module, *init).is_err()) {
            Some(computed) => Some(Term::OverrideOr(id, Box::new(self.term(computed)?))),
            None => Some(Term::Override(id)),
        }
    }

    fn cast(&self, expression: Handle<Expression>, to: Scalar) -> Option<Term> {
        let from = self.scalar_of(expression)?;
        let term = Box::new(self.term(expression)?);
        Some(match (from, to) {
            _ if from == to => *term,
            (_, Scalar::BOOL) => {
                Term::Binary(term, "!=", Box::new(Term::Literal(format!("0_{}", rust_type(from)?))))
            }
            (Scalar::BOOL, _) => Term::Cast(Box::new(Term::Cast(term, "u8")), rust_type(to)?),
            _ => Term::Cast(term, rust_type(to)?),
        })
    }

    fn scalar_of(&self, expression: Handle<Expression>) -> Option<Scalar> {
        match self.info[expression].inner_with(&self.module.types) {
            naga::TypeInner::Scalar(scalar) => Some(*scalar),
            _ => None,
        }
    }
}

/// The first if the comparison holds, or else the second. `Ord::min` is not `const`.
fn chosen(first: Term, comparison: &'static str, second: Term) -> Term {
    let condition = Term::Binary(Box::new(first.clone()), comparison, Box::new(second.clone()));
    Term::Select(Box::new([condition, first, second]))
}

fn size(term: &Term) -> u32 {
    1 + match term {
        Term::Literal(_) | Term::Override(_) => 0,
        Term::OverrideOr(_, inner) | Term::Unary(_, inner) | Term::Cast(inner, _) => size(inner),
        Term::Binary(left, _, right) => size(left) + size(right),
        Term::Select(parts) => parts.iter().map(size).sum(),
    }
}

fn rust_type(scalar: Scalar) -> Option<&'static str> {
    Some(match scalar {
        Scalar::BOOL => "bool",
        Scalar::U32 => "u32",
        Scalar::I32 => "i32",
        Scalar::F32 => "f32",
        _ => return None,
    })
}

fn symbol(operator: BinaryOperator) -> &'static str {
    use BinaryOperator::*;
    match operator {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Modulo => "%",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessEqual => "<=",
        Greater => ">",
        GreaterEqual => ">=",
        And => "&",
        ExclusiveOr => "^",
        InclusiveOr => "|",
        LogicalAnd => "&&",
        LogicalOr => "||",
        ShiftLeft => "<<",
        ShiftRight => ">>",
    }
}
