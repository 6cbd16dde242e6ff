//! One file after naga_oil's preprocessor, which decides conditions and marks imported names.

use crate::{
    diagnostics::{Problem, code},
    frontend::wgsl::{
        modules::{ModuleId, Modules},
        program::{Place, Source},
    },
};
use naga_oil::compose::{
    Composer, ComposerErrorInner as Fault, ShaderDefValue, get_preprocessor_data,
    preprocess::Preprocessor,
};
use std::{collections::HashMap, ops::Range, sync::LazyLock};

static PREPROCESSOR: LazyLock<Preprocessor> = LazyLock::new(Preprocessor::default);

/// The builder's defines, and the root's own `#define`s.
pub(super) struct Defines {
    values: HashMap<String, ShaderDefValue>,
    /// Those with a value that naga_oil cannot hold.
    unusable: Vec<(String, String)>,
}

impl Defines {
    pub fn new(defines: &[(String, String)], root: &str) -> Self {
        let mut all = Self { values: HashMap::new(), unusable: Vec::new() };
        for (name, text) in defines {
            let unsigned =
                || text.strip_suffix('u').unwrap_or(text).parse().map(ShaderDefValue::UInt).ok();
            let signed = || text.parse().map(ShaderDefValue::Int).ok();
            let flag = if text.is_empty() { Some(true) } else { text.parse().ok() };
            match flag.map(ShaderDefValue::Bool).or_else(signed).or_else(unsigned) {
                Some(value) => drop(all.values.insert(name.clone(), value)),
                None => all.unusable.push((name.clone(), text.clone())),
            }
        }
        all.values.extend(get_preprocessor_data(root).2);
        all
    }
}

pub(super) struct Preprocessed {
    pub source: Source,
    /// It has the source's lines.
    pub text: String,
    /// The source with spaces for its directives and its dead lines.
    pub live: String,
    /// The mark that names from each imported module end in, and that module.
    pub marks: Vec<(String, String)>,
}

impl Preprocessed {
    pub fn of(module: ModuleId, modules: &Modules<'_>, defines: &Defines) -> Result<Self, Problem> {
        let source = modules.source(module);
        let failed = |fault| problem(&fault, &source, modules);
        let found = PREPROCESSOR
            .get_preprocessor_metadata(&source.text, module == ModuleId::ROOT)
            .map_err(failed)?;
        if let Some((name, value)) =
            defines.unusable.iter().find(|(name, _)| found.effective_defs.contains(name))
        {
            let message = format!("{} is defined as {}", code(name), code(value));
            let help = "naga_oil's defines are integers, `true` or `false`";
            return Err(modules.problem("naga_oil", &message, mention(&source, name), help));
        }
        modules.tested.borrow_mut().extend(found.effective_defs);
        let text = PREPROCESSOR
            .preprocess(&source.text, &defines.values)
            .map_err(failed)?
            .preprocessed_source;
        let imports = get_preprocessor_data(&source.text).1.into_iter();
        let marks = imports
            .map(|own| (Composer::decorated_name(Some(&own.import), ""), own.import))
            .collect();
        let live = source.text.split('\n').zip(text.split('\n')).map(|(line, kept)| {
            if kept.trim().is_empty() { " ".repeat(line.len()) } else { line.into() }
        });
        Ok(Self { live: live.collect::<Vec<_>>().join("\n"), source, text, marks })
    }

    /// The module that a word is imported from, and its name there.
    pub fn import_of<'w>(&self, word: &'w str) -> Option<(&str, &'w str)> {
        self.marks.iter().find_map(|(mark, module)| Some((&**module, word.strip_suffix(mark)?)))
    }

    /// The source's lines that became these bytes of the text.
    pub fn lines(&self, bytes: Range<usize>) -> Place {
        let [first, last] =
            [bytes.start, bytes.end].map(|at| self.text[..at].matches('\n').count());
        let lines = || self.source.text.split_inclusive('\n').map(str::len);
        let (start, end) = (lines().take(first).sum(), lines().take(last + 1).sum());
        Place { source: self.source.clone(), bytes: start..end }
    }
}

/// Where a directive has some text, or else where anything has.
pub(super) fn mention(source: &Source, text: &str) -> Option<Place> {
    let found = || source.text.match_indices(text).map(|(at, _)| at);
    let line_before = |at: usize| source.text[..at].rsplit('\n').next().unwrap_or("");
    let is_code = |at: &usize| !line_before(*at).contains("//");
    let in_directive = found().filter(is_code).find(|at| line_before(*at).contains('#'));
    let start = in_directive.or_else(|| found().find(is_code))?;
    Some(Place { source: source.clone(), bytes: start..start + text.len() })
}

fn problem(fault: &Fault, source: &Source, modules: &Modules<'_>) -> Problem {
    let (at, help) = match fault {
        Fault::UnknownShaderDef { pos, shader_def_name } => (
            Some(*pos),
            format!("give it a value with `.define({shader_def_name:?}, \"...\")` or `-D`"),
        ),
        Fault::InvalidShaderDefComparisonValue { pos, .. } => {
            (Some(*pos), "a define is a `bool` only if its value is `true` or `false`".into())
        }
        Fault::ImportParseError(_, pos)
        | Fault::NotEnoughEndIfs(pos)
        | Fault::TooManyEndIfs(pos)
        | Fault::ElseWithoutCondition(pos)
        | Fault::UnknownShaderDefOperator { pos, .. } => (Some(*pos), String::new()),
        Fault::DefineInModule(_) => {
            (mention(source, "#define ").map(|own| own.bytes.start), String::new())
        }
        _ => (None, String::new()),
    };
    let start = at.unwrap_or(0);
    let place = Place { source: source.clone(), bytes: start..source.text.len() };
    modules.problem("naga_oil", &fault.to_string(), Some(place), &help)
}
