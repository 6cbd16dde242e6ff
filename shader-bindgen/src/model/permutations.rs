//! The key that picks one of a pipeline's permutations.

use super::{ModulePath, path::Code};
use std::collections::BTreeSet;

#[derive(Debug, PartialEq)]
pub(crate) struct PermutationsPlan {
    pub name: String,
    pub fields: Vec<KeyField>,
    /// Each permutation's value for each field. The first is what the stages' own constants hold.
    pub keys: Vec<Vec<u32>>,
    pub stage_modules: Vec<ModulePath>,
    pub spirv: Option<CodeTable>,
    pub wgsl: Option<CodeTable>,
    /// The source's constants that are left out, because they have no one value.
    pub varying_constants: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct KeyField {
    pub name: String,
    pub axis: String,
    pub is_switch: bool,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct CodeTable {
    /// No two are equal.
    pub codes: Vec<Code>,
    /// For each permutation, each stage's position in `codes`.
    pub rows: Vec<Vec<usize>>,
}
