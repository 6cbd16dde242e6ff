//! The std140, std430, scalar and HLSL constant-buffer rules.

use crate::model::Vector;

/// A way to place members in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LayoutRule {
    /// GLSL's default for uniform blocks: arrays, matrices and structs align to 16 bytes.
    Std140,
    /// GLSL's default for storage blocks and push constants.
    Std430,
    /// Everything aligns to its scalars, and a member may follow another's last scalar directly.
    Scalar,
    /// Direct3D's constant buffers: 16-byte rows that no vector straddles. Arrays, matrices and
    /// structs start a row, and the next member may share their last one.
    HlslConstantBuffer,
}

/// What a rule needs to know of a type to place it.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub size: u64,
    pub alignment: u64,
    /// An array, a matrix or a struct.
    pub aggregate: bool,
}

impl LayoutRule {
    /// Every rule.
    pub const ALL: &'static [Self] =
        &[Self::Std140, Self::Std430, Self::Scalar, Self::HlslConstantBuffer];

    /// `std140`, `std430`, `scalar` or `hlsl`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
            Self::HlslConstantBuffer => "hlsl",
        }
    }

    pub(super) fn vector(self, vector: Vector) -> Footprint {
        let lanes = match self {
            Self::Std140 | Self::Std430 => vector.lanes.min(4).next_power_of_two(),
            Self::Scalar | Self::HlslConstantBuffer => 1,
        };
        let alignment = u64::from(vector.scalar.size() * lanes);
        Footprint { size: vector.size(), alignment, aggregate: false }
    }

    pub(super) fn aggregate_alignment(self, of_parts: u64) -> u64 {
        match self {
            Self::Std140 | Self::HlslConstantBuffer => of_parts.max(16),
            Self::Std430 | Self::Scalar => of_parts,
        }
    }

    pub(super) fn stride(self, element: Footprint) -> u64 {
        element.size.next_multiple_of(self.aggregate_alignment(element.alignment))
    }

    /// The first offset from `free` on that the rule allows.
    pub(super) fn place(self, free: u64, item: Footprint) -> u64 {
        let offset = free.next_multiple_of(item.alignment);
        let straddles = !item.aggregate && offset % 16 + item.size > 16;
        if self == Self::HlslConstantBuffer && straddles {
            offset.next_multiple_of(16)
        } else {
            offset
        }
    }

    /// The first byte that is free after an item at `offset`.
    pub(super) fn after(self, offset: u64, item: Footprint) -> u64 {
        let pads = item.aggregate && matches!(self, Self::Std140 | Self::Std430);
        (offset + item.size).next_multiple_of(if pads { item.alignment } else { 1 })
    }
}
