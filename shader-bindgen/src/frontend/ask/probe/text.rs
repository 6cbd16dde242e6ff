//! The text that a probe adds to the sources.

use crate::frontend::{
    job::{Edit, ProbeSetup},
    scan::{Mark, ModuleId},
};
use std::collections::{BTreeSet, HashSet};

/// An expression to print at the end of a module.
#[derive(Clone, Default)]
pub(crate) struct Question {
    pub expression: String,
    /// What it needs outside any function.
    pub declaration: String,
    /// What precedes its print, on one line.
    pub statements: String,
    pub module: ModuleId,
    /// It is asked only if the text at this mark was live.
    pub mark: Option<Mark>,
    /// It is asked only if this macro is defined.
    pub needs_macro: Option<String>,
    /// A macro of this name would hide what is asked for. Such questions come after all others.
    pub hidden_by_macro: Option<String>,
}

/// A line of a probe that may fail to compile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Item {
    Question(usize),
    /// The call of an imported module's printing function.
    Call(ModuleId),
}

/// Always printed, to tell a probe without answers from output that is no probe.
pub(super) const SENTINEL: &str = "shader-bindgen";

/// Items get line numbers from here on, so that an error's number names its item in any file.
/// They lie apart because compilers differ by one on what `#line` means.
const FIRST_LINE: usize = 1_000_001;
const LINES_APART: usize = 4;

pub(super) fn label(question: usize) -> String {
    format!("{SENTINEL} {question}")
}

pub(super) struct ProbeText<'a> {
    setup: &'a ProbeSetup,
    questions: &'a [Question],
    /// Each with the module in whose function it stands.
    items: Vec<(ModuleId, Item)>,
}

impl<'a> ProbeText<'a> {
    /// Each module prints its own names, and is called by the module that imported it.
    pub fn new(
        setup: &'a ProbeSetup,
        questions: &'a [Question],
        batch: &BTreeSet<usize>,
        unreachable: &HashSet<ModuleId>,
    ) -> Self {
        let importer = |module: &ModuleId| setup.job.scan.modules[module.0].importer;
        let (mut items, mut called) = (Vec::new(), HashSet::new());
        for &index in batch {
            let path: Vec<_> =
                std::iter::successors(Some(questions[index].module), importer).collect();
            if !path.iter().any(|module| unreachable.contains(module)) {
                items.push((path[0], Item::Question(index)));
                let calls = path.windows(2).filter(|pair| called.insert(pair[0]));
                items.extend(calls.map(|pair| (pair[1], Item::Call(pair[0]))));
            }
        }
        items.sort_by_key(|(_, item)| matches!(item, Item::Question(index) if questions[*index].hidden_by_macro.is_some()));
        Self { setup, questions, items }
    }

    pub fn asked(&self) -> impl Iterator<Item = usize> {
        self.items.iter().filter_map(|(_, item)| match item {
            Item::Question(index) => Some(*index),
            Item::Call(_) => None,
        })
    }

    pub fn edits(&self) -> Vec<Edit> {
        let (setup, scan) = (self.setup, &self.setup.job.scan);
        let mut edits = vec![Edit::insert(&scan.files[0], 0, setup.prelude.clone())];
        let marks: BTreeSet<_> =
            self.asked().filter_map(|index| self.questions[index].mark).collect();
        for mark in marks {
            let text = format!("\n#define {}\n", mark_macro(mark));
            edits.push(Edit::insert(&scan.files[mark.file], mark.offset, text));
        }
        for (index, module) in scan.modules.iter().enumerate() {
            let (file, body) = (&scan.files[module.file], self.body(ModuleId(index)));
            let head = match module.importer {
                None => format!("{}\n{{ {}(\"{SENTINEL}\");", setup.entry_head, setup.print),
                Some(_) if body.is_empty() => continue,
                Some(_) => {
                    let files: Vec<_> = module.files.iter().map(|at| &scan.files[*at]).collect();
                    format!("{} void {}() {{", (setup.export)(&files), function(ModuleId(index)))
                }
            };
            let declarations = self.declarations(ModuleId(index));
            let text =
                format!("\n\n{declarations}#undef {}\n{head}\n{body}#line 1\n}}\n", setup.print);
            edits.push(Edit::insert(file, file.text.len(), text));
        }
        edits
    }

    fn body(&self, module: ModuleId) -> String {
        let own = self.items.iter().enumerate().filter(|(_, (owner, _))| *owner == module);
        own.map(|(at, (_, item))| self.statement(*item, FIRST_LINE + at * LINES_APART)).collect()
    }

    fn declarations(&self, module: ModuleId) -> String {
        let declaration = |(at, (owner, item)): (usize, &(ModuleId, Item))| {
            let Item::Question(index) = *item else { return None };
            let (line, text) = (FIRST_LINE + at * LINES_APART, &self.questions[index].declaration);
            (*owner == module && !text.is_empty())
                .then(|| self.if_live(index, format!("#line {line}\n{text}\n#line 1\n")))
        };
        self.items.iter().enumerate().filter_map(declaration).collect()
    }

    fn statement(&self, item: Item, line: usize) -> String {
        let index = match item {
            Item::Call(module) => return format!("#line {line}\n{}();\n", function(module)),
            Item::Question(index) => index,
        };
        let (question, print) = (&self.questions[index], self.setup.print);
        let mut text = format!(
            "#line {line}\n{{ {} {print}(\"{}\", ({})); }}\n",
            question.statements,
            label(index),
            question.expression
        );
        if let Some(name) = &question.hidden_by_macro {
            text = format!("#undef {name}\n{text}");
        }
        self.if_live(index, text)
    }

    fn if_live(&self, index: usize, mut text: String) -> String {
        for name in self.questions[index]
            .mark
            .map(mark_macro)
            .iter()
            .chain(&self.questions[index].needs_macro)
        {
            text = format!("#ifdef {name}\n{text}#endif\n");
        }
        text
    }

    /// The items whose lines the errors among a compiler's messages name.
    pub fn blamed(&self, messages: &str) -> Vec<Item> {
        let item = |line: usize| self.items.get(line.checked_sub(FIRST_LINE - 1)? / LINES_APART);
        error_lines(messages).into_iter().filter_map(item).map(|(_, item)| *item).collect()
    }
}

fn function(module: ModuleId) -> String {
    format!("shader_bindgen_probe_{}", module.0)
}

fn mark_macro(mark: Mark) -> String {
    format!("SHADER_BINDGEN_LIVE_{}_{}", mark.file, mark.offset)
}

/// Each number that follows a colon in an error, or in the lines below one.
fn error_lines(messages: &str) -> Vec<usize> {
    let (mut numbers, mut in_error) = (Vec::new(), false);
    for line in messages.lines().map(str::to_ascii_lowercase) {
        let says = |kind: &str| [':', '['].iter().any(|end| line.contains(&format!("{kind}{end}")));
        in_error = says("error") || in_error && !says("warning");
        numbers.extend(
            line.split(':')
                .skip(1)
                .filter_map(|part| part.parse::<usize>().ok())
                .filter(|_| in_error),
        );
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_their_lines_and_warnings_do_not() {
        let slang = "warning[E1]: w\n --> a.slang:5:1\nerror[E2]: e\n --> C:\\a.slang:7:2";
        assert_eq!(error_lines(slang), [7, 2]);
        assert_eq!(error_lines("a.hlsl:3:9: error: e\na.hlsl:4:1: warning: w"), [3, 9]);
        assert_eq!(error_lines("ERROR: a.frag:15: 'X' : undeclared"), [15]);
    }
}
