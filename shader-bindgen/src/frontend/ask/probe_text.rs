//! The text that a probe adds to the sources.
//!
//! It goes at the end of the source itself, and not of its preprocessed text: macros are gone from
//! that, and a compiler takes nearly as long to preprocess a shader as to compile it.

use super::setup::Setup;
use crate::frontend::{
    job::Edit,
    scan::{Mark, ModuleId, Scan, SourceFile, SourceModule},
};
use std::collections::BTreeSet;

/// Always printed, to tell a probe without answers from output that is no probe.
pub(super) const SENTINEL: &str = "shader-bindgen";

/// Each question gets a line number from here on, so that an error's number names it in any file.
/// They lie apart because compilers differ by one on what `#line` means.
const FIRST_LINE: usize = 1_000_001;
const LINES_APART: usize = 4;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Question {
    /// The name of its answer, or of its refusal.
    pub label: String,
    /// What it needs outside any function.
    pub declaration: String,
    /// The statements that print its answer, on one line.
    pub statements: String,
    /// The module at whose end it is asked.
    pub module: ModuleId,
    /// It is asked only if the text at this mark was live.
    pub mark: Option<Mark>,
    /// It is asked only if this macro is defined.
    pub needs_macro: Option<String>,
    /// A macro of this name would hide what is asked for. Such questions come after all others.
    pub hidden_by_macro: Option<String>,
    /// An entry point whose inputs are the answer.
    pub vertex_function: Option<AddedFunction>,
}

#[derive(Clone, PartialEq)]
pub(super) struct AddedFunction {
    pub name: String,
    /// Its definition, up to its body.
    pub head: String,
    pub body: String,
}

/// A probe with some questions. Each module prints its own answers, in a function that the module
/// which imported it calls.
pub(super) struct ProbeText<'a> {
    pub setup: &'a Setup,
    pub questions: &'a [&'a Question],
    /// How many more times than once the sentinel is printed.
    pub padding: usize,
}

impl ProbeText<'_> {
    pub fn edits(&self) -> Vec<Edit> {
        let scan = self.scan();
        let mut edits = vec![Edit::insert(&scan.files[0], 0, self.setup.before_source.clone())];
        let marks: BTreeSet<_> = self.questions.iter().filter_map(|asked| asked.mark).collect();
        edits.extend(marks.iter().map(|mark| mark_edit(scan, *mark)));
        if scan.mentions("__LINE__") {
            let marked: BTreeSet<_> = marks.iter().map(|mark| mark.file).collect();
            edits.extend(
                marked.into_iter().flat_map(|file| lines_after_branches(&scan.files[file])),
            );
        }

        let asked = self.questions.iter().flat_map(|question| self.importers(question.module));
        let modules: BTreeSet<_> = asked.chain([ModuleId::SOURCE]).map(|id| id.0).collect();
        for &module in &modules {
            let file = &scan.files[scan.modules[module].file];
            edits.push(Edit::insert(
                file,
                file.text.len(),
                self.ending(ModuleId(module), &modules),
            ));
        }
        edits
    }

    /// The questions that a line of this probe belongs to. The call of a module's function belongs
    /// to all that it leads to.
    pub fn questions_at(&self, line: usize) -> Vec<&Question> {
        let Some(distance) = line.checked_sub(FIRST_LINE - 1) else { return Vec::new() };
        let index = distance / LINES_APART;
        if let Some(question) = self.questions.get(index) {
            return vec![question];
        }
        let called = ModuleId(index - self.questions.len());
        let all = self.questions.iter().copied().filter(|_| called != ModuleId::SOURCE);
        all.filter(|question| self.importers(question.module).any(|id| id == called)).collect()
    }

    fn scan(&self) -> &Scan {
        &self.setup.job.scan
    }

    /// A module, the one that imported it, and so on up to the source.
    fn importers(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |module| self.scan().modules[module.0].importer)
    }

    /// What follows a module's text. `printing` has the index of every module that gets an ending.
    fn ending(&self, module: ModuleId, printing: &BTreeSet<usize>) -> String {
        let Setup { before_prints, print, .. } = self.setup;
        let mut declarations = String::new();
        let mut body = String::new();
        let mut body_without_macros = String::new();
        let numbered = self.questions.iter().enumerate();
        for (index, question) in numbered.filter(|(_, question)| question.module == module) {
            if !question.declaration.is_empty() {
                declarations += &if_live(question, at_line(index, &question.declaration));
            }
            let statements = at_line(index, &format!("{{ {} }}", question.statements));
            match &question.hidden_by_macro {
                None => body += &if_live(question, statements),
                Some(name) => {
                    body_without_macros +=
                        &if_live(question, format!("#undef {name}\n{statements}"))
                }
            }
        }
        for &other in printing {
            if self.scan().modules[other].importer == Some(module) {
                let call = format!("{}();", print_function(ModuleId(other)));
                body += &at_line(self.questions.len() + other, &call);
            }
        }

        let (visibility, entry_functions) = match module {
            ModuleId::SOURCE => ("", self.entry_functions()),
            _ => (visibility(self.scan(), &self.scan().modules[module.0]), String::new()),
        };
        let sentinels = format!("{print}(\"{SENTINEL}\");").repeat(1 + self.padding);
        format!(
            "\n\n{declarations}{before_prints}#undef {print}\n\
             {visibility} void {}() {{ {sentinels}\n{body}{body_without_macros}}}\n\
             {entry_functions}",
            print_function(module)
        )
    }

    /// The vertex functions among the questions, or else a function that only prints.
    fn entry_functions(&self) -> String {
        let call = format!("{}();", print_function(ModuleId::SOURCE));
        let mut text = String::new();
        for (index, question) in self.questions.iter().enumerate() {
            if let Some(AddedFunction { head, body, .. }) = &question.vertex_function {
                text += &at_line(index, &format!("{head} {{ {call} {body} }}"));
            }
        }
        if text.is_empty() { format!("{} {{ {call} }}\n", self.setup.entry_head) } else { text }
    }
}

fn print_function(module: ModuleId) -> String {
    format!("shader_bindgen_print_{}", module.0)
}

fn at_line(index: usize, text: &str) -> String {
    format!("#line {}\n{text}\n#line 1\n", FIRST_LINE + index * LINES_APART)
}

fn if_live(question: &Question, mut text: String) -> String {
    for name in question.mark.map(mark_macro).iter().chain(&question.needs_macro) {
        text = format!("#ifdef {name}\n{text}#endif\n");
    }
    text
}

fn mark_macro(mark: Mark) -> String {
    format!("SHADER_BINDGEN_LIVE_{}_{}", mark.file, mark.offset)
}

/// Defines a mark's macro where the mark is.
fn mark_edit(scan: &Scan, mark: Mark) -> Edit {
    let file = &scan.files[mark.file];
    let mut text = format!("\n#define {}\n", mark_macro(mark));
    if scan.mentions("__LINE__") {
        // The lines that this adds must not change a constant.
        text += &format!("#line {}\n", line_number(&file.text[..mark.offset]));
    }
    Edit::insert(file, mark.offset, text)
}

/// A mark in a dead branch adds lines too, and its own `#line` is skipped. So each branch is
/// followed by one.
fn lines_after_branches(file: &SourceFile) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut previous = "";
    let mut ends_branch = false;
    for (word, place) in file.tokens() {
        ends_branch |= previous == "#" && matches!(word, "elif" | "else" | "endif");
        // The end of a directive is a token without text.
        if ends_branch && word.is_empty() {
            let next_line = line_number(&file.text[..place.start]).saturating_add(1);
            edits.push(Edit::insert(file, place.start, format!("\n#line {next_line}")));
            ends_branch = false;
        }
        previous = word;
    }
    edits
}

/// The number of the line in which a text ends, as its own `#line` directives make it.
fn line_number(text: &str) -> usize {
    let stated = |line: &str| {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        directive.strip_prefix("line")?.split_whitespace().next()?.parse().ok()
    };
    let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    whole_lines.fold(1, |number: usize, line| stated(line).unwrap_or(number.saturating_add(1)))
}

/// What lets a Slang module's importer call its function. All of a module is public until it
/// declares itself or gives anything a visibility.
fn visibility(scan: &Scan, module: &SourceModule) -> &'static str {
    let tokens = module.files.iter().flat_map(|file| scan.files[*file].tokens());
    let words: Vec<_> = tokens.map(|(word, _)| word).collect();
    let is_explicit = |pair: &[&str]| {
        matches!(pair[0], "module" | "public" | "internal" | "private")
            && pair[1].starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '"')
    };
    if words.windows(2).any(is_explicit) { "public" } else { "" }
}
