//! Types, as the module declares them.

use super::{
    codes::{Dimension, ImageFormat, StorageClass},
    constants::ExpressionId,
    io::Io,
    scalar::Scalar,
};
use alloc::{borrow::Cow, vec::Vec};

/// A handle to a [`Type`]. Index the [`Module`](crate::Module) that issued it: `module[id]`.
///
/// A type's parts have smaller handles than the type itself, pointees aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(crate) u32);

/// A type with its layout. One SPIR-V matrix type under two strides gives two of these.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Type<'a> {
    /// What it is.
    pub kind: TypeKind<'a>,
    /// Bytes from its start to the end of its last scalar, so without trailing padding.
    ///
    /// A runtime array counts as 0 bytes. `None` for opaque types, and where the module gives
    /// no offsets or strides.
    pub size: Option<u32>,
    /// Locations that it takes as a stage input or output. Saturates.
    pub(crate) locations: u32,
    /// How many levels of structs and arrays it has.
    pub(crate) depth: u32,
}

/// The kinds of [`Type`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TypeKind<'a> {
    /// A number or a boolean.
    Scalar(Scalar),
    /// A vector.
    Vector(Vector),
    /// A matrix.
    Matrix(Matrix),
    /// An array, with or without a length.
    Array(Array),
    /// A struct or a block.
    Struct(Struct<'a>),
    /// A 64-bit device address.
    Pointer(Pointer),
    /// An image or a texel buffer.
    Image(Image),
    /// A sampler.
    Sampler,
    /// An image with its sampler.
    SampledImage(Image),
    /// A ray-tracing acceleration structure.
    AccelerationStructure,
    /// A buffer's descriptor in a descriptor heap.
    HeapBuffer(StorageClass),
    /// Any other type, by the opcode that declares it.
    Other(u16),
}

/// A vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Vector {
    /// The type of each lane.
    pub scalar: Scalar,
    /// The number of lanes.
    pub lanes: u32,
}

impl Vector {
    pub(crate) fn size(self) -> u64 {
        u64::from(self.lanes) * u64::from(self.scalar.size())
    }
}

/// A matrix, in SPIR-V's terms. HLSL and Slang call its columns rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Matrix {
    /// The type of each entry.
    pub scalar: Scalar,
    /// The number of columns.
    pub columns: u32,
    /// The number of rows.
    pub rows: u32,
    /// Bytes from one stored vector to the next.
    pub stride: Option<u32>,
    /// Whether the stored vectors are rows.
    pub row_major: bool,
}

impl Matrix {
    /// How memory holds it: the number of vectors, and their type.
    pub fn stored_vectors(&self) -> (u32, Vector) {
        let (count, lanes) =
            if self.row_major { (self.rows, self.columns) } else { (self.columns, self.rows) };
        (count, Vector { scalar: self.scalar, lanes })
    }
}

/// An array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Array {
    /// The type of each element.
    pub element: TypeId,
    /// How many elements it has.
    pub length: ArrayLength,
    /// Bytes from one element to the next.
    pub stride: Option<u32>,
    /// The stride, unless a constant's id gives it. Layout hashes count only this.
    pub(crate) literal_stride: Option<u32>,
    /// The expression behind a specialized length.
    pub(crate) expression: Option<ExpressionId>,
}

/// The length of an [`Array`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ArrayLength {
    /// A constant.
    Fixed(u32),
    /// Computed from specialization constants, at the values used for reflection.
    Specialized(u32),
    /// As many as the bound buffer or descriptor set holds.
    Runtime,
    /// An expression without a value here, such as a division by zero.
    Unknown,
}

impl ArrayLength {
    /// The length, if it is known.
    pub const fn get(self) -> Option<u32> {
        match self {
            Self::Fixed(length) | Self::Specialized(length) => Some(length),
            Self::Runtime | Self::Unknown => None,
        }
    }
}

/// A struct or a block.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struct<'a> {
    /// Its name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its members in declaration order, which need not be offset order.
    pub members: Vec<Member<'a>>,
    /// Whether it is decorated `Block` or `BufferBlock`.
    pub is_block: bool,
    pub(crate) is_buffer_block: bool,
}

impl<'a> Struct<'a> {
    /// Its members in the order in which memory holds them. A missing offset counts as 0.
    pub fn members_by_offset(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Member<'a>> + ExactSizeIterator {
        let mut members: Vec<_> = self.members.iter().collect();
        members.sort_by_key(|member| member.offset.unwrap_or(0));
        members.into_iter()
    }
}

/// A member of a [`Struct`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member<'a> {
    /// Its name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its type, with the member's matrix stride and order applied.
    pub ty: TypeId,
    /// Bytes from the start of the struct.
    pub offset: Option<u32>,
    /// The offset, unless a constant's id gives it. Layout hashes count only this.
    pub(crate) literal_offset: Option<u32>,
    /// What its decorations allow.
    pub access: Access,
    /// Its decorations as part of a stage input or output.
    pub io: Io<'a>,
}

/// What a shader may do with a resource, going by its kind and its decorations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// It may be read.
    pub read: bool,
    /// It may be written.
    pub write: bool,
}

/// A `PhysicalStorageBuffer` pointer: GLSL's buffer reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pointer {
    /// What it points to, which may contain this pointer. `None` if it is untyped.
    pub pointee: Option<TypeId>,
    /// The step of pointer arithmetic, in bytes.
    pub stride: Option<u32>,
}

/// An image or a texel buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image {
    /// The type of the components that the shader sees.
    pub sampled_type: Option<Scalar>,
    /// Its shape.
    pub dimension: Dimension,
    /// Whether it holds depth. DXC and Slang never say.
    pub depth: Option<bool>,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples for each texel.
    pub multisampled: bool,
    /// Whether it is used without a sampler, as a storage image or an input attachment.
    pub storage: bool,
    /// Its declared texel format.
    pub format: ImageFormat,
}
