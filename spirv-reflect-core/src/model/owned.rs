//! Detaching a module from the bytes that its names borrow.

use super::{
    arena::TypeArena,
    constants::{DerivedConstant, SpecConstant},
    entry_point::{EntryPoint, StageVariable},
    io::Io,
    module::Module,
    resources::{Block, Descriptor, LooseUniform},
    types::{Member, Struct, Type, TypeKind},
};
use alloc::{borrow::Cow, vec::Vec};

impl<'a> Module<'a> {
    /// Copies the names, so that the result outlives the bytes.
    pub fn into_owned(self) -> Module<'static> {
        self.detach()
    }
}

/// Replaces borrowed names with copies.
trait Detach {
    type Detached;
    fn detach(self) -> Self::Detached;
}

impl Detach for Cow<'_, str> {
    type Detached = Cow<'static, str>;
    fn detach(self) -> Self::Detached {
        Cow::Owned(self.into_owned())
    }
}

impl<T: Detach> Detach for Option<T> {
    type Detached = Option<T::Detached>;
    fn detach(self) -> Self::Detached {
        self.map(T::detach)
    }
}

impl<T: Detach> Detach for Vec<T> {
    type Detached = Vec<T::Detached>;
    fn detach(self) -> Self::Detached {
        self.into_iter().map(T::detach).collect()
    }
}

impl Detach for TypeKind<'_> {
    type Detached = TypeKind<'static>;
    fn detach(self) -> Self::Detached {
        match self {
            Self::Struct(declared) => TypeKind::Struct(declared.detach()),
            Self::Scalar(scalar) => TypeKind::Scalar(scalar),
            Self::Vector(vector) => TypeKind::Vector(vector),
            Self::Matrix(matrix) => TypeKind::Matrix(matrix),
            Self::Array(array) => TypeKind::Array(array),
            Self::Pointer(pointer) => TypeKind::Pointer(pointer),
            Self::Image(image) => TypeKind::Image(image),
            Self::Sampler => TypeKind::Sampler,
            Self::SampledImage(image) => TypeKind::SampledImage(image),
            Self::AccelerationStructure => TypeKind::AccelerationStructure,
            Self::HeapBuffer(class) => TypeKind::HeapBuffer(class),
            Self::Other(opcode) => TypeKind::Other(opcode),
        }
    }
}

/// Lists each struct's fields that hold names, and after the semicolon those that do not.
macro_rules! detach {
    ($($name:ident { $($borrowing:ident)*; $($plain:ident)* })*) => {$(
        impl Detach for $name<'_> {
            type Detached = $name<'static>;
            fn detach(self) -> Self::Detached {
                $name { $($borrowing: self.$borrowing.detach(),)* $($plain: self.$plain,)* }
            }
        }
    )*};
}

detach! {
    Module {
        extensions entry_points descriptors push_constants shader_records loose_uniforms
        spec_constants derived_constants types;
        version generator source capabilities expressions functions member_paths
    }
    TypeArena { types; }
    Type { kind; size locations depth }
    Struct { name members; is_block is_buffer_block }
    Member { name io; ty offset literal_offset access }
    Io { semantic; location component index built_in interpolation centroid sample patch per_primitive invariant }
    StageVariable { name io; id ty per_vertex_array is_built_in locations vk_format used }
    EntryPoint { name inputs outputs; stage execution_modes workgroup_size heap_accesses samplings listed_resources used functions }
    Descriptor { name user_type; id set binding kind ty declared_type dimensions count access used compares_depth length_is_queried input_attachment_index counter offset }
    Block { name; id ty offset size used }
    LooseUniform { name; id ty std140_type location used }
    SpecConstant { name; id scalar default default_bits value }
    DerivedConstant { name; value }
}
