//! Scalar types, and the bits of their values.

/// A number or a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Scalar {
    /// How its bits are read.
    pub kind: ScalarKind,
    /// Its width. A boolean counts as 32 bits, as APIs pass it.
    pub bits: u8,
}

impl Scalar {
    /// A scalar of this kind and width.
    pub const fn new(kind: ScalarKind, bits: u8) -> Self {
        Self { kind, bits }
    }

    /// Its width in bytes.
    pub const fn size(self) -> u32 {
        (self.bits as u32).div_ceil(8)
    }

    /// The `VkFormat` that holds one to four such scalars unchanged.
    pub const fn vk_format(self, lanes: u32) -> Option<i32> {
        let class = match self.kind {
            ScalarKind::Uint | ScalarKind::Bool => 0,
            ScalarKind::Int => 1,
            ScalarKind::Float if self.bits > 8 => 2,
            _ => return None,
        };
        // The `_UINT` formats of one to four lanes; `_SINT` and `_SFLOAT` follow each.
        let unsigned = match self.bits {
            8 => [13, 20, 27, 41],
            16 => [74, 81, 88, 95],
            32 => [98, 101, 104, 107],
            64 => [110, 113, 116, 119],
            _ => return None,
        };
        match lanes {
            1..=4 => Some(unsigned[lanes as usize - 1] + class),
            _ => None,
        }
    }
}

/// How the bits of a [`Scalar`] are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ScalarKind {
    /// A boolean. In blocks, compilers replace it with an integer.
    Bool,
    /// A signed integer.
    Int,
    /// An unsigned integer.
    Uint,
    /// An IEEE 754 float.
    Float,
    /// A float in the given `FPEncoding`, such as bfloat16 (0).
    EncodedFloat(u16),
}

/// A value of a scalar type, as the module or specialization data holds it.
#[derive(Clone, Copy)]
pub(crate) struct ScalarBits {
    pub scalar: Scalar,
    /// Zero above the scalar's width.
    pub bits: u64,
}

impl ScalarBits {
    /// Drops the bits that do not fit.
    pub fn new(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & (u64::MAX >> (64 - scalar.bits)) }
    }

    /// The bits read as two's complement.
    pub fn signed(self) -> i64 {
        let unused = 64 - self.scalar.bits;
        ((self.bits << unused) as i64) >> unused
    }

    /// `None` unless the scalar is an IEEE 754 float.
    pub fn float(self) -> Option<f64> {
        (self.scalar.kind == ScalarKind::Float).then(|| float_from_bits(self.bits, self.scalar))
    }
}

/// The smallest positive half: 2^-24.
const HALF_STEP: f64 = 1.0 / 16_777_216.0;

pub(crate) fn float_from_bits(bits: u64, scalar: Scalar) -> f64 {
    match scalar.bits {
        64 => f64::from_bits(bits),
        16 => {
            let (exponent, fraction) = (bits >> 10 & 0x1f, bits & 0x3ff);
            let magnitude = match exponent {
                0 => fraction as f64 * HALF_STEP,
                31 if fraction == 0 => f64::INFINITY,
                31 => f64::NAN,
                _ => ((fraction | 0x400) << (exponent - 1)) as f64 * HALF_STEP,
            };
            if bits & 0x8000 == 0 { magnitude } else { -magnitude }
        }
        _ => f32::from_bits(bits as u32).into(),
    }
}

pub(crate) fn float_to_bits(value: f64, scalar: Scalar) -> u64 {
    match scalar.bits {
        64 => value.to_bits(),
        16 if value.is_nan() => 0x7e00,
        16 => {
            // Positive halves are ordered as their bits are: find the nearest, ties to even.
            let (magnitude, mut below) = (value.abs(), 0);
            for bit in (0..15).rev() {
                if float_from_bits(below | 1 << bit, scalar) <= magnitude {
                    below |= 1 << bit;
                }
            }
            let above = if below >= 0x7bff { 65536.0 } else { float_from_bits(below + 1, scalar) };
            let middle = (float_from_bits(below, scalar) + above) / 2.0;
            let up = magnitude > middle || (magnitude == middle && below & 1 == 1);
            (below + u64::from(up)) | u64::from(value.is_sign_negative()) << 15
        }
        _ => (value as f32).to_bits().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HALF: Scalar = Scalar::new(ScalarKind::Float, 16);

    #[test]
    fn halves_follow_ieee_754() {
        for (bits, value) in [(0x3c00, 1.0), (0xc000, -2.0), (0x7bff, 65504.0), (1, HALF_STEP)] {
            assert_eq!(float_from_bits(bits, HALF), value);
        }
        for bits in (0..=0x7c00).chain(0x8000..=0xfc00) {
            assert_eq!(float_to_bits(float_from_bits(bits, HALF), HALF), bits);
        }
        assert_eq!(float_to_bits(2049.0, HALF), 0x6800, "a tie goes to the even half");
        assert_eq!(float_to_bits(65520.0, HALF), 0x7c00);
    }
}
