//! Sources that are joined as text, in a language without a preprocessor: preludes,
//! `#include "x"` and `#import <x>`.

use super::{
    sources::{SourceFile, Sources},
    syntax::Syntax,
};
use crate::diagnostics::{Problem, code};
use std::{
    collections::HashMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

/// The most includes that may be open at once.
const MOST_DEPTH: usize = 256;

#[derive(Clone)]
pub(crate) struct JoinOptions {
    /// The files that go in front of the source.
    pub preludes: Vec<PathBuf>,
    /// Where a file is looked for, after the folder of the one that includes it.
    pub folders: Vec<PathBuf>,
}

/// Some lines of a joined text that follow each other in one file. Lines count from 0.
#[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
pub(crate) struct Stretch {
    pub first_line: usize,
    pub path: PathBuf,
    pub line_in_file: usize,
}

#[derive(Default)]
#[cfg_attr(not(feature = "wgsl"), allow(dead_code))]
pub(crate) struct Joined {
    pub text: String,
    /// The bytes of the preludes, which come first.
    pub prelude_length: usize,
    pub stretches: Arc<Vec<Stretch>>,
    /// All but the source.
    pub files: Vec<SourceFile>,
    /// Where a new file could change what a name means.
    pub folders: Vec<PathBuf>,
    /// Why the text is not whole.
    pub problem: Option<Problem>,
}

impl Joined {
    pub fn of(
        source: &SourceFile,
        options: &JoinOptions,
        sources: &Sources,
        syntax: &'static Syntax,
    ) -> Self {
        let mut joiner = Joiner {
            options,
            sources,
            syntax,
            joined: Self::default(),
            stretches: Vec::new(),
            is_conditional: HashMap::from([(source.id(), false)]),
            open_conditions: 0,
            lines: 0,
        };
        let problem = joiner.add_with_preludes(source).err();
        Self { stretches: joiner.stretches.into(), problem, ..joiner.joined }
    }
}

struct Joiner<'a> {
    options: &'a JoinOptions,
    sources: &'a Sources,
    syntax: &'static Syntax,
    joined: Joined,
    stretches: Vec<Stretch>,
    /// For each file that is in the text, whether it stands under an `#if`.
    is_conditional: HashMap<usize, bool>,
    open_conditions: usize,
    lines: usize,
}

impl Joiner<'_> {
    fn add_with_preludes(&mut self, source: &SourceFile) -> Result<(), Problem> {
        for name in &self.options.preludes {
            let folders = [&self.options.folders[..], &[PathBuf::new()]].concat();
            let Some(file) = self.find(name, &folders)? else {
                let message = format!("`prelude` names {name:?}, which is not there");
                let help = "give the file's path from the shader directory";
                return Err(Problem::in_settings(message, help));
            };
            self.add_once(file, 0)?;
        }
        self.joined.prelude_length = self.joined.text.len();
        self.add(source, 0)
    }

    fn add_once(&mut self, file: SourceFile, depth: usize) -> Result<(), Problem> {
        if self.is_conditional.contains_key(&file.id()) {
            return Ok(());
        }
        self.is_conditional.insert(file.id(), self.open_conditions > 0);
        self.joined.files.push(file.clone());
        self.add(&file, depth)
    }

    fn add(&mut self, file: &SourceFile, depth: usize) -> Result<(), Problem> {
        let mut copied = 0;
        let mut first_line = 0;
        for (_, hash) in file.tokens().filter(|(token, _)| *token == "#") {
            let line = file.text[hash.end..].lines().next().unwrap_or("");
            if line.trim_start().starts_with("if") {
                self.open_conditions += 1;
            } else if line.trim_start().starts_with("endif") {
                self.open_conditions = self.open_conditions.saturating_sub(1);
            }
            let Some((name, rest)) = included_name(line).filter(|_| hash.start >= copied) else {
                continue;
            };
            self.copy(file, copied..hash.start, first_line);
            first_line += file.text[copied..hash.start].matches('\n').count();
            copied = hash.end + line.len() - rest.len();
            self.include(name, file, first_line, depth + 1)?;
        }
        self.copy(file, copied..file.text.len(), first_line);
        Ok(())
    }

    fn include(
        &mut self,
        name: &str,
        from: &SourceFile,
        line: usize,
        depth: usize,
    ) -> Result<(), Problem> {
        let folders = [&[from.folder().into()], &self.options.folders[..]].concat();
        let (fault, help) = match self.find(Path::new(&name.replace('\\', "/")), &folders)? {
            None => (
                "which is not there",
                "check the path, or add its folder with `.include_dir(..)` or `-I`",
            ),
            Some(file) if self.is_conditional.get(&file.id()) == Some(&true) => (
                "which was first included under a condition",
                "include it once, outside any `#if` or `#ifdef`",
            ),
            Some(_) if depth > MOST_DEPTH => {
                ("which nests the includes too deeply", "include more of them from the shader")
            }
            Some(file) => return self.add_once(file, depth),
        };
        let message = format!("line {} includes {}, {fault}", line + 1, code(name));
        Err(Problem::new(&from.path, message, help))
    }

    fn find(&mut self, name: &Path, folders: &[PathBuf]) -> Result<Option<SourceFile>, Problem> {
        for path in folders.iter().map(|folder| folder.join(name)) {
            let path: PathBuf = path.components().collect();
            self.joined.folders.extend(path.parent().map(Into::into));
            if self.sources.disk.locate(&path).is_ok() {
                return self.sources.read(&path, self.syntax).map(Some);
            }
        }
        Ok(None)
    }

    fn copy(&mut self, file: &SourceFile, bytes: Range<usize>, line_in_file: usize) {
        if !self.stretches.is_empty() {
            // An empty line keeps a comment from describing an item of another file.
            self.joined.text += "\n\n";
            self.lines += 2;
        }
        let path = file.path.clone();
        self.stretches.push(Stretch { first_line: self.lines, path, line_in_file });
        self.lines += file.text[bytes.clone()].matches('\n').count();
        self.joined.text += &file.text[bytes];
    }
}

/// Takes apart what follows a `#` in its line: the name that it includes, and the rest.
fn included_name(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let include = line.strip_prefix("include").map(str::trim_start);
    let quoted = include.and_then(|rest| rest.strip_prefix('"')?.split_once('"'));
    // An `#import` with quotes is naga_oil's.
    let either = include.or(line.strip_prefix("import").map(str::trim_start));
    quoted.or_else(|| either?.strip_prefix('<')?.split_once('>'))
}
