//! The result of reflection.

use crate::{
    Block, Capability, DerivedConstant, Descriptor, EntryPoint, Generator, Io, LooseUniform,
    Member, SourceLanguage, SpecConstant, StageVariable, Struct, Type, TypeId, TypeKind,
    constants::Expressions,
    usage::{Event, Step},
};
use alloc::{borrow::Cow, vec::Vec};

/// All that a SPIR-V module declares. Lists keep the module's order.
///
/// Index it with a [`TypeId`] to get the [`Type`]. A handle or entry point from another module
/// gives a wrong result or a panic, here and in every method that takes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Module<'a> {
    pub(crate) version: (u8, u8),
    pub(crate) generator: Generator,
    pub(crate) source: (SourceLanguage, u32),
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) extensions: Vec<Cow<'a, str>>,
    pub(crate) entry_points: Vec<EntryPoint<'a>>,
    pub(crate) descriptors: Vec<Descriptor<'a>>,
    pub(crate) push_constants: Vec<Block<'a>>,
    pub(crate) shader_records: Vec<Block<'a>>,
    pub(crate) loose_uniforms: Vec<LooseUniform<'a>>,
    pub(crate) spec_constants: Vec<SpecConstant<'a>>,
    pub(crate) derived_constants: Vec<DerivedConstant<'a>>,
    pub(crate) types: Vec<Type<'a>>,
    pub(crate) expressions: Expressions,
    pub(crate) steps: Vec<Step>,
    pub(crate) events: Vec<Event>,
}

impl<'a> Module<'a> {
    /// The SPIR-V version, as major and minor.
    pub fn version(&self) -> (u8, u8) {
        self.version
    }

    /// The tool that wrote the module.
    pub fn generator(&self) -> Generator {
        self.generator
    }

    /// The source language; [`SourceLanguage::UNKNOWN`] once debug information is stripped.
    pub fn source_language(&self) -> SourceLanguage {
        self.source.0
    }

    /// The source language's version, such as 450.
    pub fn source_version(&self) -> u32 {
        self.source.1
    }

    /// The capabilities that it declares.
    pub fn capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    /// The SPIR-V extensions that it declares.
    pub fn extensions(&self) -> &[Cow<'a, str>] {
        &self.extensions
    }

    /// Its entry points. A library has none.
    pub fn entry_points(&self) -> &[EntryPoint<'a>] {
        &self.entry_points
    }

    /// Every declared descriptor, used or not. Several may share a binding.
    pub fn descriptors(&self) -> &[Descriptor<'a>] {
        &self.descriptors
    }

    /// The other descriptors on the same set and binding.
    pub fn aliases(&self, of: &Descriptor<'_>) -> impl Iterator<Item = &Descriptor<'a>> {
        let (id, set, binding) = (of.id, of.set.unwrap_or(0), of.binding);
        self.descriptors.iter().filter(move |other| {
            other.id != id
                && binding.is_some()
                && (other.set.unwrap_or(0), other.binding) == (set, binding)
        })
    }

    /// Its push-constant blocks. An entry point uses at most one.
    pub fn push_constants(&self) -> &[Block<'a>] {
        &self.push_constants
    }

    /// Its ray-tracing shader records.
    pub fn shader_records(&self) -> &[Block<'a>] {
        &self.shader_records
    }

    /// Its OpenGL uniforms outside blocks. Samplers and images are [descriptors](Self::descriptors).
    pub fn loose_uniforms(&self) -> &[LooseUniform<'a>] {
        &self.loose_uniforms
    }

    /// Its specialization constants.
    pub fn spec_constants(&self) -> &[SpecConstant<'a>] {
        &self.spec_constants
    }

    /// The scalars that it computes from specialization constants.
    pub fn derived_constants(&self) -> &[DerivedConstant<'a>] {
        &self.derived_constants
    }

    /// Every type, parts before the types that contain them.
    pub fn types(
        &self,
    ) -> impl DoubleEndedIterator<Item = (TypeId, &Type<'a>)> + ExactSizeIterator {
        self.types.iter().enumerate().map(|(index, ty)| (TypeId(index as u32), ty))
    }

    /// The struct that `ty` is, if it is one.
    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct<'a>> {
        match &self[ty].kind {
            TypeKind::Struct(declared) => Some(declared),
            _ => None,
        }
    }

    /// The innermost element of an array; any other type as it is.
    pub fn without_arrays(&self, mut ty: TypeId) -> TypeId {
        while let TypeKind::Array(array) = &self[ty].kind {
            ty = array.element;
        }
        ty
    }

    /// Copies the names, so that the result outlives the bytes.
    pub fn into_owned(self) -> Module<'static> {
        Module {
            version: self.version,
            generator: self.generator,
            source: self.source,
            capabilities: self.capabilities,
            extensions: self.extensions.detach(),
            entry_points: self.entry_points.detach(),
            descriptors: self.descriptors.detach(),
            push_constants: self.push_constants.detach(),
            shader_records: self.shader_records.detach(),
            loose_uniforms: self.loose_uniforms.detach(),
            spec_constants: self.spec_constants.detach(),
            derived_constants: self.derived_constants.detach(),
            types: self.types.detach(),
            expressions: self.expressions,
            steps: self.steps,
            events: self.events,
        }
    }
}

impl<'a> core::ops::Index<TypeId> for Module<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.types[id.0 as usize]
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
        let mut detached = Vec::with_capacity(self.len());
        for item in self {
            detached.push(item.detach());
        }
        detached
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
    Type { kind; size locations depth }
    Struct { name members; is_block is_buffer_block }
    Member { name io; ty offset access }
    Io { semantic; location component index built_in interpolation centroid sample patch per_primitive invariant }
    StageVariable { name io; id ty per_vertex_array is_built_in locations vk_format used }
    EntryPoint { name inputs outputs; stage execution_modes workgroup_size heap_accesses listed_resources used function callees }
    Descriptor { name user_type; id set binding kind ty declared_type dimensions count access used compares_depth input_attachment_index counter offset }
    Block { name; id ty offset size used }
    LooseUniform { name; id ty std140_type location used }
    SpecConstant { name; id scalar default default_bits value }
    DerivedConstant { name; value }
}
