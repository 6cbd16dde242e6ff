//! What only a ray-tracing pipeline has.

use super::stage_id::StageId;

/// In the order of a shader binding table's regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GroupKind {
    RayGeneration,
    Miss,
    Hit,
    Callable,
}

impl GroupKind {
    pub const ALL: [Self; 4] = [Self::RayGeneration, Self::Miss, Self::Hit, Self::Callable];

    pub fn name(self) -> &'static str {
        ["ray-generation", "miss", "hit", "callable"][self as usize]
    }
}

/// The stages that one record of a shader binding table runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShaderGroup {
    /// As its files or the builder spell it.
    pub name: String,
    pub kind: GroupKind,
    /// Never empty, and no two of one kind.
    pub stages: Vec<StageId>,
}

/// Empty for a pipeline of another kind.
#[derive(Default)]
pub(crate) struct RayTracing {
    /// A folder forms the pipeline, rather than a stem or the builder.
    pub is_folder: bool,
    /// Sorted by kind.
    pub groups: Vec<ShaderGroup>,
}
