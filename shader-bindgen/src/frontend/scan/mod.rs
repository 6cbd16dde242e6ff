//! Reading sources ourselves, for what SPIR-V forgets: entry functions, comments, `bool`s, and
//! which names may be constants.
//!
//! The scanner nominates and the compiler answers. Text under a condition that only the compiler
//! can decide is kept, with a [`Mark`] by which a probe can ask whether it was live.

mod bindings;
mod conditions;
mod expressions;
pub(super) mod lex;
mod lookup;
mod macros;
mod nominate;
mod outline;
mod pieces;
mod preprocess;
mod sources;
mod syntax;
pub(crate) mod types;

pub(crate) use expressions::is_matrix;
#[allow(unused_imports)]
pub(crate) use lookup::{Lookup, Resolved};
pub(crate) use macros::Mark;
pub(crate) use nominate::{ConstantMacro, Nominee};
pub(crate) use outline::Function;
pub(crate) use preprocess::{ModuleId, ScanOptions, SourceModule};
pub(crate) use sources::{SourceFile, Sources};
pub(crate) use syntax::{Imports, Syntax};

use super::memo::Memo;
use crate::model::{Declarations, FixedBindings};
use nominate::Nominated;
use outline::Outline;
use preprocess::{Expanded, Run};
use std::sync::Arc;

/// What one source says under one set of defines.
#[derive(Default)]
pub(crate) struct Scan {
    /// The source, then each file that it may include.
    pub files: Vec<SourceFile>,
    /// The source, then each module that it may import. Importers come first.
    pub modules: Vec<SourceModule>,
    pub nominees: Vec<Nominee>,
    /// Those among the nominees, and those that have another shape or no one value.
    pub macros: Vec<ConstantMacro>,
    pub types: types::ScannedTypes,
    /// Every constant and plain macro that may be live, nominated or not.
    pub constant_names: Vec<String>,
    /// The argument of `#pragma shader_stage`.
    pub pragma_stage: Option<String>,
    pub has_version: bool,
    /// An include could not be followed for certain.
    pub lost_track: bool,
    outlines: Vec<Arc<Outline>>,
    fixed_bindings: FixedBindings,
}

impl Scan {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.outlines.iter().flat_map(|outline| &outline.functions)
    }

    /// Without constants, whose values are the compiler's to give.
    pub fn declarations(&self) -> Declarations {
        let layers = self.outlines.iter().map(|outline| &outline.declared);
        let layers = layers.filter(|layer| !layer.is_empty()).cloned().collect();
        let fixed_bindings = self.fixed_bindings.clone();
        Declarations { layers, fixed_bindings, ..Declarations::default() }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.files.iter().any(|file| file.mentions(word))
    }
}

/// Reads and parses each file once, however many sources include it.
#[derive(Default)]
pub(crate) struct Scanner {
    pub sources: Sources,
    /// By the content and piece of each run that went in.
    outlines: Memo<Vec<(usize, usize)>, Arc<Outline>>,
}

impl Scanner {
    pub fn scan(&self, source: SourceFile, options: &ScanOptions) -> Scan {
        let expanded = preprocess::preprocess(&self.sources, source, options);
        let groups = whole_statements(&expanded).into_iter();
        let outlines: Vec<_> =
            groups.map(|runs| (runs, self.outline(runs, &expanded, options))).collect();
        let Nominated { nominees, macros, names: constant_names } =
            nominate::nominate(&expanded, &outlines, options.syntax);
        let types = types::ScannedTypes::new(&expanded, &outlines);
        let outlines: Vec<_> = outlines.into_iter().map(|(_, outline)| outline).collect();
        let fixed_bindings = bindings::fixed(&expanded, &outlines, options);
        let Expanded { files, modules, pragma_stage, has_version, lost_track, .. } = expanded;
        Scan {
            files,
            modules,
            nominees,
            macros,
            types,
            constant_names,
            pragma_stage,
            has_version,
            lost_track,
            outlines,
            fixed_bindings,
        }
    }

    fn outline(&self, runs: &[Run], expanded: &Expanded, options: &ScanOptions) -> Arc<Outline> {
        let key = |run: &Run| (expanded.files[run.file].id(), run.piece);
        let key: Vec<_> = runs.iter().map(key).collect();
        self.outlines
            .get(&key[..], || Arc::new(outline::read(runs, &expanded.files, options.syntax)))
    }
}

/// The runs in groups that end where a top-level statement does, so that each parses alone.
fn whole_statements(expanded: &Expanded) -> Vec<&[Run]> {
    let mut depth = 0;
    let ends_group = |run: &Run| {
        let code = expanded.files[run.file].code(run.piece);
        depth = (depth + code.depth_change).max(0);
        depth == 0 && code.ends_statement
    };
    expanded.runs.split_inclusive(ends_group).collect()
}

#[cfg(test)]
mod tests;
