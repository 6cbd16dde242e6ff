//! Following `#include`, `#if` and `#define`, to rule out the text that is certainly dead.

use super::{
    lex,
    macros::{Defined, Macros, Mark},
    pieces::{Definition, Piece, included_name},
    sources::{SourceFile, Sources},
    syntax::Syntax,
};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

/// How often one module may read a file without a guard. It keeps cost in step with the text.
const MOST_READINGS: u32 = 64;

/// What the compiler is told, as far as it decides which text is live.
#[derive(Clone)]
pub(crate) struct ScanOptions {
    pub syntax: &'static Syntax,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// The compiler's other flags.
    pub unread_flags: Vec<String>,
    /// The files that the compiler read, once it has run.
    pub listed: Option<Vec<PathBuf>>,
}

impl ScanOptions {
    #[allow(dead_code)]
    pub fn new(syntax: &'static Syntax) -> Self {
        let (include_dirs, defines, unread_flags) = Default::default();
        Self { syntax, include_dirs, defines, unread_flags, listed: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId(pub usize);

impl ModuleId {
    pub const SOURCE: Self = Self(0);
}

/// The source or a file that it imports: text with macros and names of its own.
pub(crate) struct SourceModule {
    /// An index into the scan's files.
    pub file: usize,
    /// That file and those that it includes.
    pub files: Vec<usize>,
    /// The module that first imported it.
    pub importer: Option<ModuleId>,
}

/// A source with its includes, less what conditions rule out.
#[derive(Default)]
pub(super) struct Expanded {
    pub files: Vec<SourceFile>,
    pub modules: Vec<SourceModule>,
    /// Those of each module, as they stand at its end.
    pub macros: Vec<Macros>,
    pub runs: Vec<Run>,
    pub pragma_stage: Option<String>,
    pub has_version: bool,
    pub lost_track: bool,
}

/// The code between two directives.
pub(super) struct Run {
    pub file: usize,
    pub piece: usize,
    pub module: ModuleId,
    /// No condition around it depends on the compiler.
    pub is_certain: bool,
}

pub(super) fn preprocess(sources: &Sources, source: SourceFile, options: &ScanOptions) -> Expanded {
    let listed = options.listed.iter().flatten();
    let listed: Vec<_> =
        listed.filter_map(|path| sources.read(path, options.syntax).ok()).collect();
    let mut preprocessor = Preprocessor {
        sources,
        options,
        listed_ids: options.listed.as_ref().map(|_| listed.iter().map(SourceFile::id).collect()),
        out: Expanded::default(),
        stack: Vec::new(),
        file_indices: HashMap::new(),
        readings: HashMap::new(),
        imported: HashSet::new(),
    };
    preprocessor.open_module(source, true);
    preprocessor.run();
    // The compiler came by these in a way that we could not follow.
    let reached: HashSet<_> = preprocessor.out.files.iter().map(SourceFile::id).collect();
    for file in listed.into_iter().filter(|file| !reached.contains(&file.id())) {
        preprocessor.open(file, ModuleId::SOURCE, false);
        preprocessor.run();
    }
    preprocessor.out
}

struct Preprocessor<'a> {
    sources: &'a Sources,
    options: &'a ScanOptions,
    listed_ids: Option<HashSet<usize>>,
    out: Expanded,
    /// The files being read, outermost first.
    stack: Vec<Frame>,
    file_indices: HashMap<PathBuf, usize>,
    /// How often each module has read each file, or `u32::MAX` after its `#pragma once`.
    readings: HashMap<(ModuleId, usize), u32>,
    imported: HashSet<usize>,
}

/// A file being read. Here and in [`Condition`], `None` stands for "depends on the compiler".
struct Frame {
    source: SourceFile,
    file: usize,
    module: ModuleId,
    next_piece: usize,
    is_live: Option<bool>,
    conditions: Vec<Condition>,
    /// Its folder and those of its includers, each once.
    folders: Rc<[PathBuf]>,
}

/// One `#if` and its branches.
struct Condition {
    outer_is_live: Option<bool>,
    is_untaken: Option<bool>,
}

fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

impl Frame {
    fn enter_branch(&mut self, expression: &[String], macros: &Macros) {
        let Some(condition) = self.conditions.last_mut() else { return };
        let is_open = both(condition.outer_is_live, condition.is_untaken);
        let holds = if is_open == Some(false) { is_open } else { macros.holds(expression) };
        self.is_live = both(is_open, holds);
        condition.is_untaken = both(condition.is_untaken, holds.map(|holds| !holds));
    }
}

impl Preprocessor<'_> {
    fn run(&mut self) {
        while let Some(frame) = self.stack.last_mut() {
            let source = frame.source.clone();
            let depth = self.stack.len();
            // Until the file ends or opens another.
            while self.stack.len() == depth {
                match source.pieces.get(self.stack[depth - 1].next_piece) {
                    Some(piece) => self.piece(piece),
                    None => drop(self.stack.pop()),
                }
            }
        }
    }

    fn piece(&mut self, piece: &Piece) {
        let Some(frame) = self.stack.last_mut() else { return };
        let (file, module, is_certain) = (frame.file, frame.module, frame.is_live.is_some());
        let (macros, position) = (&mut self.out.macros[module.0], self.out.runs.len());
        frame.next_piece += 1;
        match piece {
            Piece::If(expression) => {
                frame
                    .conditions
                    .push(Condition { outer_is_live: frame.is_live, is_untaken: Some(true) });
                frame.enter_branch(expression, macros);
            }
            Piece::ElseIf(expression) => frame.enter_branch(expression, macros),
            Piece::EndIf => {
                frame.is_live = frame.conditions.pop().map_or(frame.is_live, |c| c.outer_is_live)
            }
            _ if frame.is_live == Some(false) => {}
            Piece::Code(_) => {
                let piece = frame.next_piece - 1;
                self.out.runs.push(Run { file, piece, module, is_certain })
            }
            Piece::Define(definition) => {
                let mark = (!is_certain).then_some(Mark { file, offset: definition.offset });
                macros.define(Defined {
                    definition: definition.clone(),
                    file,
                    mark,
                    position: Some(position),
                })
            }
            Piece::Undef(name) => macros.undefine(name, is_certain),
            Piece::Include(target) => self.include(target, module, is_certain),
            Piece::Import(name) => self.import(name, is_certain),
            Piece::PragmaOnce => drop(self.readings.insert((module, frame.source.id()), u32::MAX)),
            Piece::PragmaStage(stage) => self.out.pragma_stage = Some(stage.clone()),
            Piece::Version => self.out.has_version = true,
        }
    }

    fn include(&mut self, target: &str, module: ModuleId, is_certain: bool) {
        let macros = &self.out.macros[module.0];
        let target = macros.body(target).map_or(target.into(), <[String]>::concat);
        let name = included_name(&target);
        let found =
            name.as_ref().map_or(Vec::new(), |name| self.find(name, target.starts_with('"')));
        // One that the compiler does not list was dead.
        let is_settled =
            found.len() == 1 || found.is_empty() && name.is_some() && self.listed_ids.is_some();
        if found.is_empty() && !is_settled {
            self.out.macros[module.0].miss_a_file(is_certain);
        }
        self.out.lost_track |= !is_settled;
        for file in found {
            self.open(file, module, is_certain && is_settled);
        }
    }

    fn import(&mut self, name: &str, is_certain: bool) {
        let Some(imports) = &self.options.syntax.imports else { return };
        let find =
            |stem: &String| self.find(&format!("{stem}.{}", imports.source_extension), true).pop();
        if let Some(file) = (imports.stems)(name).iter().find_map(find) {
            self.open_module(file, is_certain);
        }
    }

    /// The files that a name may mean. Some compilers look beside the outer includers before the
    /// include folders, and others never do.
    fn find(&self, name: &str, is_quoted: bool) -> Vec<SourceFile> {
        let Some(frame) = self.stack.last() else { return Vec::new() };
        let read = |folder: &Path| {
            let file = self.sources.read(&folder.join(name), self.options.syntax).ok()?;
            self.listed_ids.as_ref().is_none_or(|ids| ids.contains(&file.id())).then_some(file)
        };
        let beside = || read(frame.source.folder());
        let in_dirs = || self.options.include_dirs.iter().find_map(|folder| read(folder));
        if let Some(file) = if is_quoted { beside() } else { in_dirs().or_else(beside) } {
            return vec![file];
        }
        let outer = frame.folders.iter().rev().find_map(|folder| read(folder));
        let mut found: Vec<_> = outer.into_iter().chain(in_dirs()).collect();
        found.dedup_by_key(|file| file.id());
        found
    }

    fn open_module(&mut self, source: SourceFile, is_certain: bool) {
        let file = self.index_of(&source);
        if !self.imported.insert(source.id()) {
            return;
        }
        let mut macros = Macros::new(self.options.unread_flags.clone());
        for (name, value) in &self.options.defines {
            let body = lex::lex(value, self.options.syntax).into_iter();
            let body = body.map(|span| value[span.text].into()).collect();
            let definition =
                Arc::new(Definition { name: name.clone(), body, ..Definition::default() });
            if !macros.is_in_flags(name) {
                macros.define(Defined { definition, file, mark: None, position: None });
            }
        }
        let importer = self.stack.last().map(|frame| frame.module);
        self.out.modules.push(SourceModule { file, files: Vec::new(), importer });
        self.out.macros.push(macros);
        self.open(source, ModuleId(self.out.modules.len() - 1), is_certain);
    }

    fn open(&mut self, source: SourceFile, module: ModuleId, is_certain: bool) {
        let file = self.index_of(&source);
        let macros = &mut self.out.macros[module.0];
        let readings = self.readings.entry((module, source.id())).or_default();
        let is_guarded =
            source.guard.as_ref().is_some_and(|name| macros.is_defined(name) != Some(false));
        if *readings == u32::MAX || *readings > 0 && is_guarded {
            return;
        }
        *readings += 1;
        if *readings > MOST_READINGS {
            *readings = u32::MAX;
            return macros.miss_a_file(is_certain);
        }
        self.out.modules[module.0].files.push(file);
        let mut folders = self.stack.last().map_or(Rc::default(), |frame| frame.folders.clone());
        if !folders.iter().any(|known| known == source.folder()) {
            folders = folders.iter().cloned().chain([source.folder().into()]).collect();
        }
        let (is_live, conditions) = (is_certain.then_some(true), Vec::new());
        self.stack.push(Frame {
            source,
            file,
            module,
            next_piece: 0,
            is_live,
            conditions,
            folders,
        });
    }

    fn index_of(&mut self, source: &SourceFile) -> usize {
        *self.file_indices.entry(source.path.clone()).or_insert_with(|| {
            self.out.files.push(source.clone());
            self.out.files.len() - 1
        })
    }
}
