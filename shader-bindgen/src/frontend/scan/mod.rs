//! Reading sources ourselves, for what SPIR-V forgets: entry functions, comments, `bool`s, and
//! which names may be constants.
//!
//! The scanner nominates and the compiler answers. Text under a condition that only the compiler
//! can decide is kept, with a [`Mark`] by which a probe can ask whether it was live. Where that
//! would change how the text parses, the module is *in doubt*, and is read again from the
//! compiler's preprocessed text.

mod conditions;
mod declarators;
mod expand;
mod expressions;
mod joined;
pub(super) mod lex;
mod lookup;
mod macros;
mod nominate;
mod parse;
mod pieces;
mod preprocess;
mod preprocessed;
mod sources;
mod syntax;
mod tokens;
pub(crate) mod types;

pub(crate) use expressions::{LONGEST_MACRO_CHAIN, MOST_MACRO_TOKENS};
#[cfg(feature = "wgsl")]
pub(crate) use joined::Stretch;
pub(crate) use joined::{JoinOptions, Joined};
pub(crate) use lookup::{Lookup, Resolved};
pub(crate) use nominate::ConstantMacro;
pub(crate) use preprocess::{ScanOptions, SourceModule};
pub(crate) use sources::{SourceFile, Sources, is_large_data};
pub(crate) use syntax::{Imports, Syntax};
pub(crate) use types::{Function, Mark, ModuleId, is_matrix};

use super::memo::Memo;
use crate::{
    diagnostics::Problem,
    model::{Declarations, FixedBindings},
};
use preprocess::{Expansions, Run};
use preprocessed::read_again;
use std::{collections::HashSet, sync::Arc};
use tokens::Token;
use types::{Fault, Outline, ScannedTypes};

/// What one source says under one set of defines.
#[derive(Default)]
pub(crate) struct Scan {
    /// The source, then each file that it may include.
    pub files: Vec<SourceFile>,
    /// Its whole text, if its language is joined as text.
    pub joined: Joined,
    /// The source, then each module that it may import. Importers come first.
    pub modules: Vec<SourceModule>,
    pub types: ScannedTypes,
    pub macros: Vec<ConstantMacro>,
    /// Those that expand to too much to be asked about.
    pub oversized_macros: Vec<ConstantMacro>,
    /// Those that an initialiser may mean otherwise than the end of its module does.
    pub changing_macros: HashSet<String>,
    /// Every top-level constant and plain macro that may be live.
    pub constant_names: Vec<String>,
    /// The argument of `#pragma shader_stage`.
    pub pragma_stage: Option<String>,
    pub has_version: bool,
    /// Only the compiler can tell which files it includes.
    pub lost_track: bool,
    /// Why no compiler should be run on it.
    pub past_limit: Option<Problem>,
    /// Why glslang should not be, which would include the same files for ever.
    pub pragma_once_cycle: Option<Problem>,
    lost_place: Option<Problem>,
    /// Its registers may be moved to free bindings.
    has_loose_registers: bool,
}

impl Scan {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.types.all(|outline| &outline.functions).map(|(function, _)| function)
    }

    /// Without constants, whose values are the compiler's to give.
    pub fn declarations(&self) -> Declarations {
        let mut declarations = self.types.declarations();
        if self.has_loose_registers {
            let names = self.types.all(|outline| &outline.bound_names);
            let names = names.map(|(name, _)| name.clone()).collect();
            declarations.fixed_bindings = FixedBindings::Of(Arc::new(names));
        }
        declarations
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.files.iter().any(|file| file.mentions(word))
    }

    /// Fails if some declarations could not be read. A compiler says better what is wrong with a
    /// source that it refuses too, so call this after it has run.
    pub fn check(&self) -> Result<(), Problem> {
        self.lost_place.clone().map_or(Ok(()), Err)
    }

    /// Whether it holds as it is, with nothing to ask a compiler and nothing to refuse.
    pub fn is_settled(&self) -> bool {
        self.past_limit.is_none()
            && self.pragma_once_cycle.is_none()
            && self.modules.iter().all(|module| !module.is_in_doubt)
    }
}

/// Reads and parses each file once, however many sources include it.
#[derive(Default)]
pub(crate) struct Scanner {
    pub sources: Sources,
    expansions: Expansions,
    /// By the address of the first token of each run that went in.
    outlines: Memo<Vec<usize>, Arc<Outline>>,
}

impl Scanner {
    pub fn scan(&self, source: SourceFile, options: &ScanOptions) -> Scan {
        let syntax = options.syntax;
        let join = |joining| Joined::of(&source, joining, &self.sources, syntax);
        let joined = options.joining.as_ref().map(join).unwrap_or_default();
        let mut expanded = preprocess::preprocess(&self.sources, &self.expansions, source, options);
        expanded.files.extend(joined.files.iter().cloned());
        if !syntax.has_preprocessor || expanded.past_limit.is_some() {
            expanded.runs.clear();
        }
        let mut types = ScannedTypes::default();
        let mut problems = vec![None; expanded.modules.len()];
        for runs in whole_statements(&expanded.runs) {
            let outline = self.outline(runs, &expanded.files, syntax);
            let module = runs[0].place.module.0;
            if let (Some(fault), None) = (&outline.fault, &problems[module]) {
                problems[module] = Some(lost_place(fault, &runs[fault.run], &expanded.files));
            }
            let may_be_dead = |function: &Function| {
                (function.stage.is_some() || function.has_threads)
                    && runs[function.run].place.mark.is_some()
            };
            expanded.modules[module].is_in_doubt |=
                outline.fault.is_some() || outline.functions.iter().any(may_be_dead);
            types.outlines.push((outline, runs.iter().map(|run| run.place).collect()));
        }
        for (index, module) in expanded.modules.iter().enumerate() {
            let path = &expanded.files[module.file].path;
            problems[index] = match options.preprocessed.get(path) {
                Some(Ok(text)) => read_again(text, ModuleId(index), &expanded, &mut types, syntax)
                    .map(|cause| problems[index].take().unwrap_or(Problem::new(path, cause, ""))),
                Some(Err(problem)) => Some(problem.clone()),
                None => continue,
            };
        }

        let (macros, macro_names) =
            nominate::constant_macros(&expanded.macros[0], &types, &expanded.files);
        let (oversized_macros, macros) =
            macros.into_iter().partition(|found| found.expansion.is_oversized());
        let constants = types.all(|outline| &outline.constants).map(|(constant, _)| constant);
        let names =
            constants.filter(|found| found.scope.is_empty()).map(|found| found.name.clone());
        let maps_registers = options.unread_flags.iter().any(|flag| maps_registers(flag));
        let has_initializers = types.initialized().next().is_some();
        let modules = expanded.macros.iter().filter(|_| has_initializers);
        let changing_macros = modules.flat_map(|macros| macros.changing_names());
        Scan {
            changing_macros: changing_macros.map(String::from).collect(),
            files: expanded.files,
            modules: expanded.modules,
            constant_names: names.chain(macro_names).collect(),
            types,
            macros,
            oversized_macros,
            pragma_stage: expanded.pragma_stage,
            has_version: expanded.has_version,
            lost_track: expanded.lost_track,
            past_limit: expanded.past_limit,
            pragma_once_cycle: expanded.pragma_once_cycle,
            lost_place: problems.into_iter().flatten().next().or(joined.problem.clone()),
            joined,
            has_loose_registers: syntax.has_registers && !maps_registers,
        }
    }

    fn outline(&self, runs: &[Run], files: &[SourceFile], syntax: &Syntax) -> Arc<Outline> {
        let key: Vec<_> = runs.iter().map(|run| run.tokens(files).1.as_ptr().addr()).collect();
        self.outlines.get(&key[..], || {
            let mut tokens = Vec::new();
            for (index, run) in runs.iter().enumerate() {
                let (text, spans) = run.tokens(files);
                tokens.extend(spans.iter().map(|span| Token::new(text, span, index)));
            }
            Arc::new(parse::parse(tokens, None, syntax))
        })
    }
}

/// The runs in groups that end where a top-level statement does, so that each parses alone.
fn whole_statements(runs: &[Run]) -> Vec<&[Run]> {
    let mut depth = 0;
    let mut ends_group = |run: &Run, next: &Run| {
        depth = (depth + run.code.depth_change).max(0);
        depth == 0 && (run.code.ends_statement || run.place.module != next.place.module)
    };
    runs.chunk_by(|run, next| !ends_group(run, next)).collect()
}

fn lost_place(fault: &Fault, run: &Run, files: &[SourceFile]) -> Problem {
    let file = &files[run.place.file];
    let (text, spans) = run.tokens(files);
    let line =
        file.line(run.offset) + text[spans[0].text.start..fault.offset].matches('\n').count();
    let message = format!("its declarations cannot be read: on line {line}, {}", fault.cause);
    let help =
        "correct that line. If only the preprocessor makes it right, install the shader's compiler";
    Problem::new(&file.path, message, help)
}

/// DXC's and slangc's `-fvk-t-shift`, glslc's `-ftexture-binding-base`, and all their kin.
fn maps_registers(flag: &str) -> bool {
    const GLSLANG_SHORT: [&str; 8] =
        ["--rsb", "--sbb", "--scb", "--sib", "--ssb", "--stb", "--suavb", "--sub"];
    ["-shift", "-binding", "-binding-base"].iter().any(|end| flag.ends_with(end))
        || flag.starts_with("-fvk-bind-register")
        || GLSLANG_SHORT.contains(&flag)
}

#[cfg(test)]
mod tests;
