//! A shader once it is SPIR-V, with what its source and its file name add.

use super::{
    Declarations, Dialect, VertexParameter, overrides::Overrides, values::ComputedConstant,
};
use crate::config::AxisValue;
use spirv_reflect_core::{EntryPoint, LayoutHashes, Module};
use std::path::PathBuf;

#[derive(Clone)]
pub(crate) struct Shader {
    pub path: PathBuf,
    /// As its file's label, or the variant's.
    pub label: String,
    /// Its folders, then its pipeline's stem, unless the folder is the pipeline.
    pub place: Vec<String>,
    /// Reflected with its names and unused resources, whatever is embedded.
    pub module: Module<'static>,
    pub hashes: LayoutHashes,
    /// What to embed, little-endian. `None` for WGSL that needs values from the app, or that
    /// SPIR-V cannot express.
    pub spirv: Option<Vec<u8>>,
    pub wgsl: Option<String>,
    pub dialect: &'static dyn Dialect,
    pub declarations: Declarations,
    pub types: super::source_types::SourceTypes,
    /// The specialization ids that the builder has set.
    pub specialized: Vec<u32>,
    /// The parameters of its vertex entry functions, where the language has such.
    pub vertex_parameters: Vec<VertexParameter>,
    /// Its compiler drops the resources that are not used, and the user has not asked to keep that.
    pub may_lack_unused: bool,
    /// The same source with every resource that it declares, if the user has asked for that.
    pub with_unused: Option<Box<Shader>>,
    /// Entry points whose workgroup size only the app knows.
    pub open_workgroups: Vec<String>,
    pub overrides: Overrides,
    /// Where [`Declarations::constants`] has one of the same name, that stands for it.
    pub computed_constants: Vec<ComputedConstant>,
    /// Its value on each axis, if its source has permutations.
    pub permutation: Vec<AxisValue>,
    /// The first permutation holds the others.
    pub other_permutations: Vec<Shader>,
    /// The constants that it has lost, because those others have other values.
    pub varying_constants: Vec<String>,
    /// The variant of a named pipeline for which alone it was compiled.
    pub only_in: Option<String>,
}

impl Shader {
    pub fn parameters_of<'s>(
        &'s self,
        entry: &'s EntryPoint<'_>,
    ) -> impl Iterator<Item = &'s VertexParameter> {
        self.vertex_parameters.iter().filter(|parameter| parameter.entry == *entry.name)
    }
}
