//! The result of reflection.

use super::{
    arena::TypeArena,
    codes::{Capability, Generator, SourceLanguage},
    constants::{DerivedConstant, Expression, SpecConstant},
    entry_point::EntryPoint,
    functions::{Function, MemberPath},
    resources::{Block, Descriptor, LooseUniform},
    types::{Struct, Type, TypeId},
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
    pub(crate) types: TypeArena<'a>,
    pub(crate) expressions: Vec<Expression>,
    pub(crate) functions: Vec<Function>,
    pub(crate) member_paths: Vec<MemberPath>,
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

    /// Moves each descriptor for which `new_binding` gives one, in this description alone.
    /// [`Patch::set_binding`](crate::Patch::set_binding) moves it in the code.
    pub fn rebind(&mut self, new_binding: impl Fn(&Descriptor<'a>) -> Option<u32>) {
        for descriptor in &mut self.descriptors {
            descriptor.binding = new_binding(descriptor).or(descriptor.binding);
        }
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
        self.types.iter()
    }

    /// The struct that `ty` is, if it is one.
    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct<'a>> {
        self.types.as_struct(ty)
    }

    /// The innermost element of an array; any other type as it is.
    pub fn without_arrays(&self, ty: TypeId) -> TypeId {
        self.types.without_arrays(ty)
    }
}

impl<'a> core::ops::Index<TypeId> for Module<'a> {
    type Output = Type<'a>;

    fn index(&self, id: TypeId) -> &Type<'a> {
        &self.types[id]
    }
}
