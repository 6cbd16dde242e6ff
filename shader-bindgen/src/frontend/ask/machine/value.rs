//! The values that a probe computes, and the operations whose results SPIR-V defines exactly.

use super::program::Id;
use spirv::Op;
use spirv_reflect_core::{Scalar, ScalarKind};
use std::rc::Rc;

/// What a pointer is stored as.
pub(crate) const ADDRESS: Scalar = Scalar::new(ScalarKind::Uint, 64);

/// What a value depends on besides constants. The later one counts where it has both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Specialization,
    /// A resource, or another input of the shader.
    Input,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    /// Only a GPU could tell.
    #[default]
    Unknown,
    /// Not even a GPU could tell yet.
    Open(Source),
    /// Its bits are zero above its width.
    Number(Scalar, u64),
    List(Rc<Vec<Value>>),
    /// Whatever a buffer holds at this offset.
    Stored(Scalar, u32),
    /// Stored bytes that were shifted up, to be joined to those before them.
    UpperHalf,
    /// A pointer to a part of a variable.
    Local(Id, Vec<u32>),
    /// A pointer to a value of this type at this offset.
    InBuffer(Id, u32),
}

impl Value {
    pub fn number(scalar: Scalar, bits: u64) -> Self {
        Self::Number(scalar, bits & u64::MAX >> (64 - scalar.bits))
    }

    pub fn list(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Rc::new(parts.into_iter().collect()))
    }

    pub fn as_number(&self) -> Option<(Scalar, u64)> {
        if let Self::Number(scalar, bits) = *self { Some((scalar, bits)) } else { None }
    }

    pub fn bits(&self) -> Option<u64> {
        Some(self.as_number()?.1)
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::List(parts) = self { parts } else { &[] }
    }

    pub fn at(&self, path: &[u32]) -> Option<&Self> {
        path.iter().try_fold(self, |whole, &index| match whole {
            Self::Open(_) => Some(whole),
            _ => whole.parts().get(index as usize),
        })
    }

    pub fn at_mut(&mut self, path: &[u32]) -> Option<&mut Self> {
        path.iter().try_fold(self, |whole, &index| match whole {
            Self::List(parts) => Rc::make_mut(parts).get_mut(index as usize),
            _ => None,
        })
    }

    pub fn source(&self) -> Option<Source> {
        match self {
            Self::Open(source) => Some(*source),
            Self::Stored(..) | Self::UpperHalf | Self::InBuffer(..) => Some(Source::Input),
            _ => self.parts().iter().filter_map(Self::source).max(),
        }
    }

    /// The offset of its first scalar, if it came from a buffer.
    pub fn offset(&self) -> Option<u32> {
        if let Self::Stored(_, offset) = *self {
            Some(offset)
        } else {
            self.parts().first()?.offset()
        }
    }

    /// Applies an operation lane by lane. A scalar operand stands for every lane.
    pub fn compute(op: Op, result: Scalar, operands: &[&Self]) -> Self {
        let Some(lanes) =
            operands.iter().map(|operand| operand.parts().len()).find(|lanes| *lanes > 0)
        else {
            return from_buffer(op, result, operands)
                .or_else(|| arithmetic(op, result, operands))
                .unwrap_or_default();
        };
        Self::list((0..lanes).map(|lane| {
            let lane: Vec<_> =
                operands.iter().map(|&whole| whole.parts().get(lane).unwrap_or(whole)).collect();
            Self::compute(op, result, &lane)
        }))
    }
}

/// How compilers put a scalar together from the words of a buffer.
fn from_buffer(op: Op, result: Scalar, operands: &[&Value]) -> Option<Value> {
    use Value::{Number, Stored, UpperHalf};
    Some(match (op, operands) {
        (Op::Bitcast | Op::UConvert | Op::SConvert | Op::BitwiseAnd, [Stored(_, at), ..])
        | (Op::BitwiseOr, [Stored(_, at), UpperHalf] | [UpperHalf | Number(_, 0), Stored(_, at)]) => {
            Stored(result, *at)
        }
        (Op::ShiftRightLogical | Op::BitFieldUExtract, [Stored(_, at), Number(_, bits), ..])
            if bits % 8 == 0 =>
        {
            Stored(result, at.checked_add(u32::try_from(bits / 8).ok()?)?)
        }
        (Op::INotEqual, [stored @ Stored(..), Number(_, 0)])
        | (Op::ShiftLeftLogical, [stored @ Stored(..), Number(_, 0)]) => (*stored).clone(),
        (Op::ShiftLeftLogical, [Stored(..), Number(..)]) => UpperHalf,
        _ => return None,
    })
}

fn arithmetic(op: Op, result: Scalar, operands: &[&Value]) -> Option<Value> {
    let number = |at: usize| operands.get(at)?.as_number();
    let unsigned = |at| Some(number(at)?.1);
    let signed =
        |at| number(at).map(|(ty, bits)| (bits << (64 - ty.bits)) as i64 >> (64 - ty.bits));
    let shift = |at| unsigned(at).filter(|count| *count < result.bits.into());
    let mask = |at| u64::MAX.checked_shr(64_u32.checked_sub(unsigned(at)?.try_into().ok()?)?);
    let float = |at| match number(at)? {
        (Scalar { kind: ScalarKind::Float, bits: 32, .. }, bits) => {
            Some(f32::from_bits(bits as u32).into())
        }
        (Scalar { kind: ScalarKind::Float, bits: 64, .. }, bits) => Some(f64::from_bits(bits)),
        _ => None,
    };
    // Rounding twice is harmless for these operations, since a double is over twice as precise.
    let rounded = |value: f64| match result.bits {
        32 => Some((value as f32).to_bits().into()),
        64 => Some(value.to_bits()),
        _ => None,
    };
    let bits = match op {
        Op::Bitcast if number(0)?.0.bits == result.bits => unsigned(0)?,
        Op::UConvert => unsigned(0)?,
        Op::SConvert => signed(0)? as u64,
        Op::SNegate => unsigned(0)?.wrapping_neg(),
        Op::Not => !unsigned(0)?,
        Op::IAdd => unsigned(0)?.wrapping_add(unsigned(1)?),
        Op::ISub => unsigned(0)?.wrapping_sub(unsigned(1)?),
        Op::IMul => unsigned(0)?.wrapping_mul(unsigned(1)?),
        Op::UDiv => unsigned(0)?.checked_div(unsigned(1)?)?,
        Op::SDiv => signed(0)?.checked_div(signed(1)?)? as u64,
        Op::UMod => unsigned(0)?.checked_rem(unsigned(1)?)?,
        Op::BitwiseAnd | Op::LogicalAnd => unsigned(0)? & unsigned(1)?,
        Op::BitwiseOr | Op::LogicalOr => unsigned(0)? | unsigned(1)?,
        Op::BitwiseXor => unsigned(0)? ^ unsigned(1)?,
        Op::ShiftLeftLogical => unsigned(0)? << shift(1)?,
        Op::ShiftRightLogical => unsigned(0)? >> shift(1)?,
        Op::ShiftRightArithmetic => (signed(0)? >> shift(1)?) as u64,
        Op::BitFieldInsert => {
            unsigned(0)? & !(mask(3)? << shift(2)?) | (unsigned(1)? & mask(3)?) << shift(2)?
        }
        Op::BitFieldUExtract => unsigned(0)? >> shift(1)? & mask(2)?,
        Op::IEqual => (unsigned(0)? == unsigned(1)?).into(),
        Op::INotEqual => (unsigned(0)? != unsigned(1)?).into(),
        Op::ULessThan => (unsigned(0)? < unsigned(1)?).into(),
        Op::SLessThan => (signed(0)? < signed(1)?).into(),
        Op::UGreaterThan => (unsigned(0)? > unsigned(1)?).into(),
        Op::SGreaterThan => (signed(0)? > signed(1)?).into(),
        Op::ULessThanEqual => (unsigned(0)? <= unsigned(1)?).into(),
        Op::SLessThanEqual => (signed(0)? <= signed(1)?).into(),
        Op::UGreaterThanEqual => (unsigned(0)? >= unsigned(1)?).into(),
        Op::SGreaterThanEqual => (signed(0)? >= signed(1)?).into(),
        Op::LogicalNot => unsigned(0)? ^ 1,
        Op::Select => unsigned(if unsigned(0)? == 0 { 2 } else { 1 })?,
        Op::ConvertSToF => rounded(i32::try_from(signed(0)?).ok()?.into())?,
        Op::ConvertUToF => rounded(u32::try_from(unsigned(0)?).ok()?.into())?,
        Op::FConvert => rounded(float(0)?)?,
        Op::FNegate => rounded(-float(0)?)?,
        Op::FAdd => rounded(float(0)? + float(1)?)?,
        Op::FSub => rounded(float(0)? - float(1)?)?,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => rounded(float(0)? * float(1)?)?,
        Op::FDiv => rounded(float(0)? / float(1)?)?,
        _ => return None,
    };
    Some(Value::number(result, bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    const UINT: Scalar = Scalar::new(ScalarKind::Uint, 32);

    #[test]
    fn a_bit_field_is_inserted_as_the_specification_says() {
        let [base, insert, offset, count] =
            [0xf00f, 0xffff_ffff, 6, 3].map(|bits| Value::number(UINT, bits));
        let inserted = Value::compute(Op::BitFieldInsert, UINT, &[&base, &insert, &offset, &count]);
        assert_eq!(inserted.bits(), Some(0xf1cf));
    }

    #[test]
    fn the_upper_half_of_a_word_lies_two_bytes_on() {
        let word = Value::Stored(UINT, 8);
        let shift = Value::number(UINT, 16);
        assert_eq!(
            Value::compute(Op::ShiftRightLogical, UINT, &[&word, &shift]).offset(),
            Some(10)
        );
        assert_eq!(Value::compute(Op::IAdd, UINT, &[&word, &shift]), Value::Unknown);
    }
}
