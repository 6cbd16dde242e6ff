//! The decorations of a stage's inputs and outputs.

use super::codes::BuiltIn;
use alloc::borrow::Cow;

/// The decorations of a stage variable or of one of its members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Io<'a> {
    /// Its first location.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: Option<u32>,
    /// Its index for dual-source blending.
    pub index: Option<u32>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
    /// Its HLSL semantic, if the compiler recorded it.
    pub semantic: Option<Cow<'a, str>>,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// It is interpolated at the centroid.
    pub centroid: bool,
    /// It is interpolated for each sample.
    pub sample: bool,
    /// It belongs to a whole tessellation patch.
    pub patch: bool,
    /// It belongs to a mesh primitive.
    pub per_primitive: bool,
    /// It is `invariant`.
    pub invariant: bool,
}

/// How a fragment input gets its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// With perspective correction.
    #[default]
    Smooth,
    /// From one vertex.
    Flat,
    /// Linearly in screen space.
    NoPerspective,
    /// Not at all: the shader sees each vertex's value.
    PerVertex,
}
