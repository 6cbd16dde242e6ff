//! Constant expressions, for conditions and for where no compiler can be asked. Whatever is not
//! certain in every compiler has no value.

use super::syntax::Literals;
use spirv_reflect_core::{Scalar, ScalarKind, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Bool(bool),
    Integer(i128, Scalar),
    /// Compilers fold floats in single or in double precision, so both are carried.
    Float {
        single: f32,
        double: f64,
        bits: u8,
    },
}

const INT: Scalar = Scalar::new(ScalarKind::Int, 32);

impl Number {
    fn integer(value: i128, scalar: Scalar) -> Option<Self> {
        let range = match scalar.kind {
            ScalarKind::Int => -(1 << (scalar.bits - 1))..1 << (scalar.bits - 1),
            _ => 0..1 << scalar.bits,
        };
        range.contains(&value).then_some(Self::Integer(value, scalar))
    }

    pub fn is_true(self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(value),
            Self::Integer(value, _) => Some(value != 0),
            Self::Float { .. } => None,
        }
    }

    pub fn convert(self, to: Scalar) -> Option<Self> {
        match (self, to.kind) {
            (_, ScalarKind::Bool) => self.is_true().map(Self::Bool),
            (Self::Bool(value), _) => Self::Integer(value.into(), INT).convert(to),
            (Self::Integer(value, _), ScalarKind::Float) => {
                Some(Self::Float { single: value as f32, double: value as f64, bits: to.bits })
            }
            // Between `int` and `uint` the bits stay as they are.
            (Self::Integer(value, INT), ScalarKind::Uint) if to.bits == 32 => {
                Self::integer((value as u32).into(), to)
            }
            (Self::Integer(value, _), _) => Self::integer(value, to),
            // Whether `0.1` is rounded to a float on its way to a double is up to the compiler.
            (Self::Float { single, double, bits }, ScalarKind::Float) => (bits >= to.bits
                || f64::from(single) == double)
                .then_some(Self::Float { single, double, bits: to.bits }),
            (Self::Float { single, double, .. }, _) => {
                Self::integer(double as i128, to).filter(|_| single as i128 == double as i128)
            }
        }
    }

    pub fn value(self) -> Option<(Scalar, Value)> {
        match self {
            Self::Bool(value) => Some((Scalar::new(ScalarKind::Bool, 32), Value::Bool(value))),
            Self::Integer(value, scalar) if scalar.kind == ScalarKind::Int => {
                Some((scalar, Value::Int(value as i64)))
            }
            Self::Integer(value, scalar) => Some((scalar, Value::Uint(value as u64))),
            Self::Float { single, double, bits } => {
                let value = if bits == 64 { double } else { single.into() };
                let certain = value.is_finite() && (bits == 64 || single == double as f32);
                certain.then_some((Scalar::new(ScalarKind::Float, bits), Value::Float(value)))
            }
        }
    }
}

/// The scalar type that a word names in GLSL, HLSL, Slang or WGSL.
pub(super) fn scalar_type(word: &str) -> Option<Scalar> {
    let (kind, bits) = match word {
        "bool" => (ScalarKind::Bool, 32),
        "int" | "int32_t" | "i32" => (ScalarKind::Int, 32),
        "uint" | "uint32_t" | "u32" => (ScalarKind::Uint, 32),
        "int64_t" | "i64" => (ScalarKind::Int, 64),
        "uint64_t" | "u64" => (ScalarKind::Uint, 64),
        "float" | "float32_t" | "f32" => (ScalarKind::Float, 32),
        "double" | "float64_t" | "f64" => (ScalarKind::Float, 64),
        _ => return None,
    };
    Some(Scalar::new(kind, bits))
}

fn literal(text: &str, literals: Literals) -> Option<Number> {
    let text = text.to_ascii_lowercase();
    let hex = text.strip_prefix("0x");
    if hex.is_none() && text.contains(['.', 'e', 'f']) {
        let (digits, bits) = match text.strip_suffix("lf").or(text.strip_suffix('l')) {
            Some(digits) => (digits, 64),
            None => (text.strip_suffix('f').unwrap_or(&text), 32),
        };
        return Some(Number::Float {
            single: digits.parse().ok()?,
            double: digits.parse().ok()?,
            bits,
        });
    }
    let body = hex.unwrap_or(&text);
    let (digits, suffix) = body.split_at(body.trim_end_matches(['u', 'l', 'i']).len());
    let radix = if hex.is_some() {
        16
    } else if digits.starts_with('0') {
        8
    } else {
        10
    };
    let kind = if suffix.contains('u') { ScalarKind::Uint } else { ScalarKind::Int };
    let value = i128::from_str_radix(digits, radix).ok()?;
    let bits = match suffix.matches('l').count() {
        0 => 32,
        1 if value <= i32::MAX.into() => literals.long_bits,
        _ => 64,
    };
    let scalar = Scalar::new(kind, bits);
    Number::integer(value, scalar).or_else(|| {
        let unsigned = hex.and(Number::integer(value, Scalar::new(ScalarKind::Uint, bits)))?;
        let signed = Number::Integer(value - (1 << bits), scalar);
        Some(if literals.large_hex_is_signed { signed } else { unsigned })
    })
}

/// Evaluates tokens whose macros are expanded. `name` gives the value of other words.
pub(super) fn evaluate(
    tokens: &[&str],
    literals: Literals,
    name: &dyn Fn(&str) -> Option<Number>,
) -> Option<Number> {
    // Each level of the parser's recursion takes a token.
    const LONGEST: usize = 256;
    let mut parser = Parser { tokens, literals, name };
    let value = if tokens.len() > LONGEST { None } else { parser.binary(0) };
    value.filter(|_| parser.tokens.is_empty())
}

const PRECEDENCE: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

struct Parser<'a> {
    tokens: &'a [&'a str],
    literals: Literals,
    name: &'a dyn Fn(&str) -> Option<Number>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        let (first, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        Some(first)
    }

    fn binary(&mut self, weakest: usize) -> Option<Number> {
        let mut left = self.unary()?;
        while let Some(&operator) = self.tokens.first() {
            let level = PRECEDENCE.iter().position(|operators| operators.contains(&operator));
            let Some(level) = level.filter(|level| *level >= weakest) else { break };
            self.next();
            left = apply(operator, left, self.binary(level + 1)?)?;
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Number> {
        match self.next()? {
            "+" => self.unary(),
            "!" => Some(Number::Bool(!self.unary()?.is_true()?)),
            sign @ ("-" | "~") => match (sign, self.unary()?) {
                ("-", Number::Integer(value, scalar)) => Number::integer(-value, scalar),
                ("-", Number::Float { single, double, bits }) => {
                    Some(Number::Float { single: -single, double: -double, bits })
                }
                (_, Number::Integer(value, scalar)) if scalar.kind == ScalarKind::Int => {
                    Number::integer(!value, scalar)
                }
                (_, Number::Integer(value, scalar)) => {
                    Number::integer(!value & ((1 << scalar.bits) - 1), scalar)
                }
                _ => None,
            },
            "(" => match self.tokens {
                [word, ")", rest @ ..] if scalar_type(word).is_some() => {
                    self.tokens = rest;
                    self.unary()?.convert(scalar_type(word)?)
                }
                _ => self.binary(0).filter(|_| self.next() == Some(")")),
            },
            "true" => Some(Number::Bool(true)),
            "false" => Some(Number::Bool(false)),
            word if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                literal(word, self.literals)
            }
            word => match scalar_type(word) {
                Some(scalar) if self.tokens.first() == Some(&"(") => self.unary()?.convert(scalar),
                _ => (self.name)(word),
            },
        }
    }
}

fn apply(operator: &str, left: Number, right: Number) -> Option<Number> {
    match (operator, left, right) {
        ("&&", ..) => Some(Number::Bool(left.is_true()? & right.is_true()?)),
        ("||", ..) => Some(Number::Bool(left.is_true()? | right.is_true()?)),
        (_, Number::Bool(_), _) => apply(operator, left.convert(INT)?, right),
        (_, _, Number::Bool(_)) => apply(operator, left, right.convert(INT)?),
        (_, Number::Integer(a, left_type), Number::Integer(b, right_type)) => {
            let wider = if (left_type.bits, left_type.kind) > (right_type.bits, right_type.kind) {
                left_type
            } else {
                right_type
            };
            let scalar = if matches!(operator, "<<" | ">>") { left_type } else { wider };
            let shift = u32::try_from(b).ok().filter(|shift| *shift < scalar.bits.into());
            let (a, b) = match (operator, left.convert(scalar)?, right.convert(scalar)?) {
                ("&" | "|" | "^", Number::Integer(a, _), Number::Integer(b, _)) => (a, b),
                _ => Number::integer(a, scalar).and(Number::integer(b, scalar)).map(|_| (a, b))?,
            };
            let value = match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a.checked_mul(b)?,
                "/" => a.checked_div(b)?,
                "%" if a >= 0 && b > 0 => a % b,
                "&" => a & b,
                "|" => a | b,
                "^" => a ^ b,
                "<<" => a << shift?,
                ">>" => a >> shift?,
                "==" | "!=" => return Some(Number::Bool((a == b) == (operator == "=="))),
                "<" | ">=" => return Some(Number::Bool((a < b) == (operator == "<"))),
                ">" | "<=" => return Some(Number::Bool((a > b) == (operator == ">"))),
                _ => return None,
            };
            Number::integer(value, scalar)
        }
        _ => {
            let width = |number| if let Number::Float { bits, .. } = number { bits } else { 32 };
            let float = Scalar::new(ScalarKind::Float, width(left).max(width(right)));
            let (
                Number::Float { single: a, double: x, bits },
                Number::Float { single: b, double: y, .. },
            ) = (left.convert(float)?, right.convert(float)?)
            else {
                return None;
            };
            let (single, double) = match operator {
                "+" => (a + b, x + y),
                "-" => (a - b, x - y),
                "*" => (a * b, x * y),
                "/" => (a / b, x / y),
                _ => return None,
            };
            Some(Number::Float { single, double, bits })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<Value> {
        let literals = Literals { large_hex_is_signed: false, long_bits: 64 };
        Some(evaluate(&text.split(' ').collect::<Vec<_>>(), literals, &|_| None)?.value()?.1)
    }

    #[test]
    fn expressions_follow_c() {
        assert_eq!(value("1 + 2 * ( 3 - 5 )"), Some(Value::Int(-3)));
        assert_eq!(value("1u << 4 | 010"), Some(Value::Uint(24)));
        assert_eq!(value("float ( 1 ) / 4"), Some(Value::Float(0.25)));
        assert_eq!(value("( uint ) 2.5f"), Some(Value::Uint(2)));
        assert_eq!(value("0xFFFFFFFF"), Some(Value::Uint(0xffff_ffff)));
    }

    #[test]
    fn doubtful_expressions_have_no_value() {
        for text in [
            "1 / 0",
            "2147483647 + 1",
            "- 1 + 2u",
            "- 7 % 2",
            "1 2",
            "unknown",
            "1.0 / 0.0",
            "1 << 32",
        ] {
            assert_eq!(value(text), None, "{text}");
        }
    }
}
