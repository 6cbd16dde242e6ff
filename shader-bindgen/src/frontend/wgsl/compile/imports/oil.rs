//! naga_oil's `#import` and `#ifdef`. Its preprocessor decides conditions and marks imported names.
//!
//! Its composer is not used. That would pass each module through another version of naga and write
//! it out again, which loses comments, untyped constants and some names.

use super::{
    files::{FileId, Files},
    library,
    link::link,
    module::{Declaration, Extension, Import, Module, define_advice},
    resolve::resolve,
};
use crate::{
    diagnostics::{Problem, code},
    frontend::wgsl::{
        compile::{
            messages::{Place, Source},
            program::Program,
        },
        described::Described,
        outline::{Item, Kind, Outline},
        scopes::{Role, roles},
    },
};
use naga_oil::compose::{
    Composer, ComposerErrorInner as Fault, ShaderDefValue, get_preprocessor_data,
    preprocess::Preprocessor,
};
use std::{collections::HashMap, iter, ops::Range, sync::LazyLock};

static PREPROCESSOR: LazyLock<Preprocessor> = LazyLock::new(Preprocessor::default);

pub(super) fn program(
    files: &mut Files<'_>,
    defines: &[(String, String)],
) -> Result<Program, Problem> {
    let usable = defines.iter().filter_map(|(name, text)| Some((name.clone(), value_of(text)?)));
    let mut values: HashMap<_, _> = usable.collect();
    values.extend(get_preprocessor_data(&files.source(FileId::ROOT).text).2);
    let parts = resolve(&mut NagaOil { defines, values }, files)?;
    Ok(link(parts, files))
}

/// Gives `None` for a value that naga_oil cannot hold.
fn value_of(text: &str) -> Option<ShaderDefValue> {
    let flag = if text.is_empty() { Ok(true) } else { text.parse() };
    let signed = |_| text.parse().map(ShaderDefValue::Int);
    let unsigned = |_| text.strip_suffix('u').unwrap_or(text).parse().map(ShaderDefValue::UInt);
    flag.map(ShaderDefValue::Bool).or_else(signed).or_else(unsigned).ok()
}

struct NagaOil<'a> {
    defines: &'a [(String, String)],
    /// The values of the builder's defines, and of the root's own `#define`s.
    values: HashMap<String, ShaderDefValue>,
}

impl Extension for NagaOil<'_> {
    fn read(&mut self, files: &mut Files<'_>, file: FileId) -> Result<Module, Problem> {
        let source = files.source(file).clone();
        let failed = |fault| problem(&fault, &source, files);
        let found = PREPROCESSOR.get_preprocessor_metadata(&source.text, file == FileId::ROOT);
        let tested = found.map_err(failed)?.effective_defs;
        let mut used = self.defines.iter().filter(|(name, _)| tested.contains(name));
        if let Some((name, value)) = used.find(|(_, value)| value_of(value).is_none()) {
            let message = format!("{} is defined as {}", code(name), code(value));
            let help = "naga_oil's defines are integers, `true` or `false`";
            return Err(files.problem(&message, source.mention(name), help));
        }
        let output = PREPROCESSOR.preprocess(&source.text, &self.values).map_err(failed);
        files.tested_defines.extend(tested);
        let module = Preprocessed::new(&source, &output?.preprocessed_source).module(files);
        Ok(Module { includes: library::includes(files, file)?, ..module })
    }

    fn find(
        &mut self,
        files: &mut Files<'_>,
        module: &str,
        from: FileId,
    ) -> Result<FileId, Problem> {
        library::module(files, module, from)
    }

    fn advice(&self, _: &Import) -> String {
        library::NO_ITEM.into()
    }
}

/// The preprocessor's output for one file, which has the source's lines.
struct Preprocessed<'a> {
    source: &'a Source,
    outline: Outline<'a>,
    /// Where each line starts, in the output and in the source.
    line_starts: Vec<(usize, usize)>,
    /// The mark that names from each imported module end in, and that module.
    marks: Vec<(String, String)>,
}

impl<'a> Preprocessed<'a> {
    fn new(source: &'a Source, output: &'a str) -> Self {
        let starts =
            |text: &'a str| iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let line_starts = starts(output).zip(starts(&source.text)).collect();
        let modules = get_preprocessor_data(&source.text).1.into_iter().map(|found| found.import);
        let marks = modules.map(|name| (Composer::decorated_name(Some(&name), ""), name)).collect();
        Self { source, outline: Outline::of(output), line_starts, marks }
    }

    fn module(&self, files: &Files<'_>) -> Module {
        // naga_oil also marks words in comments, so those come from the live lines of the source.
        let lines = self.source.text.split('\n').zip(self.outline.text.split('\n'));
        let lines = lines.map(|(line, kept)| if kept.trim().is_empty() { "" } else { line });
        let live = Vec::from_iter(lines).join("\n");
        let live = Outline::of(&live);

        let mut module = Module::default();
        for item in &self.outline.items {
            let word = self.outline.name(item);
            let name = self.import_of(word).map_or(word.into(), |import| import.item);
            let described = live.item_named(&name).map(|found| Described::of(&live, found));
            let mut declaration = Declaration::new(
                &name,
                self.text_of(item, &mut module.imports),
                self.lines(&item.tokens),
                described.unwrap_or_default(),
            );
            match self.modifier(item) {
                Some("virtual") => declaration.is_virtual = true,
                Some(_) => {
                    declaration.name += "_override";
                    declaration.replaces = Some(word.into());
                }
                None => {}
            }
            if let Some(at) = item.tokens.clone().find(|at| self.outline.token(*at) == "#") {
                let name =
                    self.outline.token(at + if self.outline.token(at + 1) == "{" { 2 } else { 1 });
                let message = format!("`#{name}` is neither a directive nor defined");
                let place = self.lines(&(at..at + 1));
                declaration.fault =
                    Some(files.problem(&message, Some(place), &define_advice(name)));
            }
            module.declarations.push(declaration);
        }
        module
    }

    /// The `virtual` or `override` before `fn`.
    fn modifier(&self, item: &Item) -> Option<&str> {
        let keyword = self.outline.token(item.keyword);
        (item.kind == Kind::Function && keyword != "fn").then_some(keyword)
    }

    /// Gives an item as WGSL without comments, in which only the imports have marks, and notes those.
    fn text_of(&self, item: &Item, imports: &mut HashMap<String, Import>) -> String {
        let outline = &self.outline;
        let is_used = |name: &str| {
            item.tokens.clone().any(|at| outline.token(at) == name && outline.before(at, 1) != ".")
        };
        let mut text = String::new();
        for (at, role) in roles(outline, item) {
            if at > item.tokens.start {
                text += &without_comments(outline.gap_before(at));
            }
            let word = outline.token(at);
            // naga_oil also marks a local, a member or a declaration that has an import's name.
            let is_declared =
                outline.item_named(word).is_some_and(|it| self.modifier(it) != Some("override"));
            match self.import_of(word) {
                Some(import) if role == Role::Outer && !is_declared => {
                    imports.insert(word.into(), import);
                    text += word;
                }
                Some(Import { item: mut name, .. }) => {
                    while role == Role::Local && is_used(&name) {
                        name.push('_');
                    }
                    text += &name;
                }
                None if at == item.keyword && self.modifier(item).is_some() => {}
                None => text += word,
            }
        }
        text
    }

    fn import_of(&self, word: &str) -> Option<Import> {
        self.marks.iter().find_map(|(mark, module)| {
            let item = word.strip_suffix(mark)?.into();
            Some(Import { module: module.clone(), item, is_published: false })
        })
    }

    /// The source's lines that became these tokens.
    fn lines(&self, tokens: &Range<usize>) -> Place {
        let bytes = self.outline.bytes(tokens);
        let line_after = |byte| self.line_starts.partition_point(|(start, _)| *start <= byte);
        let start = self.line_starts[line_after(bytes.start) - 1].1;
        let end = self.line_starts.get(line_after(bytes.end));
        self.source.place(start..end.map_or(self.source.text.len(), |(_, end)| *end))
    }
}

fn without_comments(gap: &str) -> String {
    match gap.rsplit_once('\n') {
        Some((_, line)) => format!("\n{}", &line[..line.len() - line.trim_start().len()]),
        None if gap.is_empty() => String::new(),
        None => " ".into(),
    }
}

fn problem(fault: &Fault, source: &Source, files: &Files<'_>) -> Problem {
    let (start, help) = match fault {
        Fault::UnknownShaderDef { pos, shader_def_name } => (*pos, define_advice(shader_def_name)),
        Fault::InvalidShaderDefComparisonValue { pos, .. } => {
            (*pos, "a define is a `bool` only if its value is `true` or `false`".into())
        }
        Fault::ImportParseError(_, pos)
        | Fault::NotEnoughEndIfs(pos)
        | Fault::TooManyEndIfs(pos)
        | Fault::ElseWithoutCondition(pos)
        | Fault::UnknownShaderDefOperator { pos, .. } => (*pos, String::new()),
        Fault::DefineInModule(_) => {
            return files.problem(&fault.to_string(), source.mention("define"), "");
        }
        _ => (0, String::new()),
    };
    files.problem(&fault.to_string(), Some(source.place(start..source.text.len())), &help)
}
