//! Following `#include`, `#if` and `#define`, to rule out the text that is certainly dead.

use super::{
    expand::{self, Expansion, Rewritten},
    joined::JoinOptions,
    lex::{self, Span},
    macros::{Defined, Macros},
    pieces::{Code, Definition, Piece, included_name},
    sources::{MOST_BYTES, SourceFile, Sources},
    syntax::Syntax,
    types::{Mark, ModuleId, Place},
};
use crate::{diagnostics::Problem, frontend::memo::Memo};
use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

/// How often one module may read a file. It keeps the cost in step with the text.
const MOST_READINGS: usize = 4096;

/// How often a file may be included within itself, or where the compiler may not include it at all.
const MOST_REPEATS: usize = 64;

const ADD_A_GUARD: &str = "put each header between `#ifndef NAME`, `#define NAME` and `#endif`";

/// By a file, a token of it, the state of the macros, and the open braces of a function.
pub(super) type Expansions = Memo<(usize, usize, u64, u32), Expansion>;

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
    /// The compiler's preprocessed text of each module that is in doubt, by the module's path.
    pub preprocessed: HashMap<PathBuf, Result<Arc<str>, Problem>>,
    /// Set for a language that is joined as text.
    pub joining: Option<JoinOptions>,
}

impl ScanOptions {
    pub fn new(syntax: &'static Syntax) -> Self {
        let (include_dirs, defines, unread_flags, preprocessed) = Default::default();
        Self {
            syntax,
            include_dirs,
            defines,
            unread_flags,
            listed: None,
            preprocessed,
            joining: None,
        }
    }
}

/// The source or a file that it imports: text with macros and names of its own.
pub(crate) struct SourceModule {
    /// An index into the scan's files.
    pub file: usize,
    /// That file and those that it includes.
    pub files: Vec<usize>,
    /// The module that first imported it.
    pub importer: Option<ModuleId>,
    /// Only the compiler can tell for certain what it declares.
    pub is_in_doubt: bool,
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
    pub past_limit: Option<Problem>,
    pub pragma_once_cycle: Option<Problem>,
}

/// The code between two directives.
pub(super) struct Run {
    pub place: Place,
    /// Where it starts in its file.
    pub offset: usize,
    pub code: Code,
    /// What stands in for the file's text, once its macros are expanded.
    pub rewritten: Option<Arc<Rewritten>>,
}

impl Run {
    /// Its tokens, and the text that they are ranges of.
    pub fn tokens<'a>(&'a self, files: &'a [SourceFile]) -> (&'a str, &'a [Span]) {
        let file = &files[self.place.file];
        match &self.rewritten {
            Some(rewritten) => (&rewritten.text, &rewritten.tokens),
            None => (&file.text, &file.tokens[self.code.tokens.clone()]),
        }
    }
}

pub(super) fn preprocess(
    sources: &Sources,
    expansions: &Expansions,
    source: SourceFile,
    options: &ScanOptions,
) -> Expanded {
    let listed = options.listed.iter().flatten();
    let listed: Vec<_> =
        listed.filter_map(|path| sources.read(path, options.syntax).ok()).collect();
    let mut preprocessor = Preprocessor {
        sources,
        expansions,
        options,
        listed_ids: options.listed.as_ref().map(|_| listed.iter().map(SourceFile::id).collect()),
        out: Expanded::default(),
        stack: Vec::new(),
        file_indices: HashMap::new(),
        readings: HashMap::new(),
        read_once: HashSet::new(),
        imported: HashSet::new(),
        depth: 0,
        function_depth: 0,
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
    expansions: &'a Expansions,
    options: &'a ScanOptions,
    listed_ids: Option<HashSet<usize>>,
    out: Expanded,
    /// The files being read, outermost first.
    stack: Vec<Frame>,
    file_indices: HashMap<PathBuf, usize>,
    /// How often each module has read each file.
    readings: HashMap<(ModuleId, usize), usize>,
    /// The files whose `#pragma once` each module has met.
    read_once: HashSet<(ModuleId, usize)>,
    imported: HashSet<usize>,
    /// The brackets that are open.
    depth: i32,
    /// The braces that are open in a function, as far as [`expand`] has counted them.
    function_depth: u32,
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
    /// The brackets that were open before it.
    depth: i32,
    /// An earlier branch may be live and has opened or closed a bracket, so this one must not.
    hides_code: bool,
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
        while let Some(frame) = self.stack.last_mut().filter(|_| self.out.past_limit.is_none()) {
            let source = frame.source.clone();
            frame.next_piece += 1;
            match source.pieces.get(frame.next_piece - 1) {
                Some(piece) => self.piece(piece),
                None => drop(self.stack.pop()),
            }
        }
    }

    fn piece(&mut self, piece: &Piece) {
        if matches!(piece, Piece::ElseIf(_) | Piece::EndIf) {
            self.leave_branch();
        }
        let Some(frame) = self.stack.last_mut() else { return };
        let Frame { file, module, is_live, .. } = *frame;
        let is_certain = is_live.is_some();
        let hides_code = frame.conditions.last().is_some_and(|condition| condition.hides_code);
        let macros = &mut self.out.macros[module.0];
        match piece {
            Piece::If(expression) => {
                frame.conditions.push(Condition {
                    outer_is_live: is_live,
                    is_untaken: Some(true),
                    depth: self.depth,
                    hides_code,
                });
                frame.enter_branch(expression, macros);
            }
            Piece::ElseIf(expression) => frame.enter_branch(expression, macros),
            Piece::EndIf => {
                if let Some(condition) = frame.conditions.pop() {
                    frame.is_live = condition.outer_is_live;
                }
            }
            _ if is_live == Some(false) => {}
            Piece::Code(_) if hides_code => {}
            Piece::Code(code) => self.code(code),
            Piece::Define(definition) => macros.define(Defined {
                definition: definition.clone(),
                file,
                mark: (!is_certain).then_some(Mark { file, offset: definition.offset }),
                position: Some(self.out.runs.len()),
            }),
            Piece::Undef(name) => macros.undefine(name, is_certain),
            Piece::Include(target, _) => self.include(target, module, is_certain),
            Piece::Import(name) => self.import(name, is_certain),
            Piece::PragmaOnce => drop(self.read_once.insert((module, frame.source.id()))),
            Piece::PragmaStage(stage) => self.out.pragma_stage = Some(stage.clone()),
            Piece::Version => self.out.has_version = true,
        }
    }

    /// Branches that may each be live are read one after the other, unless one leaves the brackets
    /// otherwise than it found them. That one then stands for all, until a compiler tells better.
    fn leave_branch(&mut self) {
        let Some(frame) = self.stack.last_mut().filter(|frame| frame.is_live.is_none()) else {
            return;
        };
        if let Some(condition) = frame.conditions.last_mut().filter(|open| open.depth != self.depth)
        {
            condition.hides_code = true;
            self.out.modules[frame.module.0].is_in_doubt = true;
        }
    }

    fn code(&mut self, code: &Code) {
        let Some(&Frame { ref source, file, module, is_live, .. }) = self.stack.last() else {
            return;
        };
        let tokens = &source.tokens[code.tokens.clone()];
        let macros = &self.out.macros[module.0];
        let mut rewritten = None;
        if let Some(state) = macros.state() {
            let key = (source.id(), code.tokens.start, state, self.function_depth);
            let expansion = self.expansions.get(&key, || {
                let syntax = self.options.syntax;
                expand::expand(&source.text, tokens, macros, self.function_depth, syntax)
            });
            self.function_depth = expansion.function_depth;
            self.out.modules[module.0].is_in_doubt |= expansion.is_guess;
            rewritten = expansion.rewritten;
        }
        let code = rewritten.as_ref().map_or(Some(code), |rewritten| rewritten.code.as_ref());
        let Some(code) = code.cloned() else { return };
        self.depth += code.depth_change;
        let offset = tokens[0].text.start;
        let mark = is_live.is_none().then_some(Mark { file, offset });
        self.out.runs.push(Run { place: Place { file, module, mark }, offset, code, rewritten });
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
        self.out.lost_track |= !is_settled || !is_certain;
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
            let definition = Arc::new(Definition::new(name, None, body));
            if !macros.is_in_flags(name) {
                macros.define(Defined { definition, file, mark: None, position: None });
            }
        }
        let importer = self.stack.last().map(|frame| frame.module);
        self.out.modules.push(SourceModule {
            file,
            files: Vec::new(),
            importer,
            is_in_doubt: false,
        });
        self.out.macros.push(macros);
        self.open(source, ModuleId(self.out.modules.len() - 1), is_certain);
    }

    fn open(&mut self, source: SourceFile, module: ModuleId, is_certain: bool) {
        let file = self.index_of(&source);
        let key = (module, source.id());
        let readings = self.readings.get(&key).copied().unwrap_or(0);
        let macros = &mut self.out.macros[module.0];
        let is_guarded =
            source.guard.as_ref().is_some_and(|name| macros.is_defined(name) != Some(false));
        if readings > 0 && is_guarded {
            return;
        }
        if self.read_once.contains(&key) {
            return self.note_pragma_once_cycle(&source);
        }
        if readings >= MOST_REPEATS && !is_certain {
            return macros.miss_a_file(false);
        }
        self.out.past_limit = self.past_limit(&source, readings).or(self.out.past_limit.take());
        self.readings.insert(key, readings + 1);
        self.out.modules[module.0].files.push(file);
        let mut folders = self.stack.last().map_or(Rc::default(), |frame| frame.folders.clone());
        if !folders.iter().any(|known| known == source.folder()) {
            folders = folders.iter().cloned().chain([source.folder().into()]).collect();
        }
        self.stack.push(Frame {
            source,
            file,
            module,
            next_piece: 0,
            is_live: is_certain.then_some(true),
            conditions: Vec::new(),
            folders,
        });
    }

    fn past_limit(&self, source: &SourceFile, readings: usize) -> Option<Problem> {
        if source.text.len() > MOST_BYTES {
            let message =
                format!("it is larger than {} MiB, the limit for a source", MOST_BYTES >> 20);
            return Some(Problem::new(&source.path, message, "move its data to a buffer"));
        }
        let repeats = || self.stack.iter().filter(|frame| frame.source.id() == source.id()).count();
        if readings >= MOST_REPEATS && repeats() >= MOST_REPEATS {
            return self.cycle(source, "its includes form a cycle without an end");
        }
        (readings >= MOST_READINGS).then(|| {
            let includer = self.out.files[0].path.display();
            let message = format!("{includer} includes it more than {MOST_READINGS} times");
            Problem::new(&source.path, message, ADD_A_GUARD)
        })
    }

    /// Without a condition on the way, only the pragma ends the cycle.
    fn note_pragma_once_cycle(&mut self, source: &SourceFile) {
        let mut unconditional = (self.stack.iter().rev())
            .take_while(|frame| frame.conditions.is_empty() && frame.is_live.is_some());
        if unconditional.any(|frame| frame.source.id() == source.id()) {
            let message =
                "its includes form a cycle, and this compiler does not heed `#pragma once`";
            self.out.pragma_once_cycle = self.cycle(source, message);
        }
    }

    /// Names each `#include` that leads from a file back to it.
    fn cycle(&self, source: &SourceFile, message: &str) -> Option<Problem> {
        let start = self.stack.iter().rposition(|frame| frame.source.id() == source.id())?;
        let mut message = message.to_owned();
        for Frame { source, next_piece, .. } in &self.stack[start..] {
            if let Piece::Include(target, offset) = &source.pieces[next_piece - 1] {
                let path = source.path.display();
                message += &format!("\n{path}:{}: #include {target}", source.line(*offset));
            }
        }
        Some(Problem::new(&source.path, message, ADD_A_GUARD))
    }

    fn index_of(&mut self, source: &SourceFile) -> usize {
        *self.file_indices.entry(source.path.clone()).or_insert_with(|| {
            self.out.files.push(source.clone());
            self.out.files.len() - 1
        })
    }
}
