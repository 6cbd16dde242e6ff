//! Warnings, progress and dependencies, and collecting the errors of a run.

use crate::{
    collections::Set,
    error::{Error, Problem},
    names::Case,
    settings::{Rules, Settings},
};
use std::{fmt, path::Path};

macro_rules! warning_kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// The kinds of [`Warning`]. [`Builder::allow`](crate::Builder::allow) switches one off.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum WarningKind {
            $($(#[$doc])* $kind,)*
        }

        impl WarningKind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$kind),*];

            /// The name that messages and the command's `--allow` use, such as `stale-spirv`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

warning_kinds! {
    /// A shader compiler warned.
    Compiler = "compiler",
    /// No compiler was found, so the `.spv` beside the source is used.
    NoCompiler = "no-compiler",
    /// DXC was not found, so glslang compiles HLSL; the two pack blocks differently.
    HlslWithoutDxc = "hlsl-without-dxc",
    /// The `.spv` beside a source has another interface than the source.
    StaleSpirv = "stale-spirv",
    /// The optimised shader could not be made or does not fit, so the plain one is embedded.
    NotOptimized = "not-optimized",
    /// A symbolic link with a shader's name leads nowhere.
    BrokenLink = "broken-link",
    /// A resource has no binding.
    MissingBinding = "missing-binding",
    /// One entry point uses different resources on one binding.
    SharedBinding = "shared-binding",
    /// Stages declare one binding differently.
    BindingMismatch = "binding-mismatch",
    /// Stages declare overlapping push constants differently.
    PushConstantMismatch = "push-constant-mismatch",
    /// A stage reads an input that the stage before does not write, or writes as another type.
    StageInterface = "stage-interface",
    /// A specialization constant makes an array overrun the member after it.
    ArrayOverrun = "array-overrun",
    /// Push constants exceed the 128 bytes that every Vulkan device has.
    PushConstantLimit = "push-constant-limit",
    /// A uniform block exceeds the 16 KiB that every Vulkan device has.
    UniformBlockLimit = "uniform-block-limit",
    /// A pipeline needs more than the 4 descriptor sets that every Vulkan device has.
    SetLimit = "set-limit",
    /// ash or wgpu code is left out, because the API cannot express the shader or needs a setting.
    Unsupported = "unsupported",
}

/// Something that is probably a mistake, but does not stop generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    problem: Problem,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, mut problem: Problem) -> Self {
        let first_line = problem.message.find('\n').unwrap_or(problem.message.len());
        problem.message.insert_str(first_line, &format!(" [{}]", kind.name()));
        Self { kind, problem }
    }

    /// Its kind.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.fmt(f)
    }
}

/// What a run tells the function given to [`Builder::on_event`](crate::Builder::on_event).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A warning that is not switched off.
    Warning(&'a Warning),
    /// The result depends on this file or directory.
    ReadsPath(&'a Path),
    /// The result depends on this environment variable.
    ReadsVariable(&'a str),
    /// A source is compiled, or found in the cache.
    #[non_exhaustive]
    Progress {
        /// The source.
        file: &'a Path,
        /// How many are done.
        done: usize,
        /// How many there are.
        total: usize,
    },
}

/// The errors of a run so far, and which settings have found what they name.
pub(crate) struct Report<'a> {
    pub settings: &'a Settings,
    problems: Vec<Problem>,
    /// A shader that joins several pipelines would otherwise repeat itself.
    said: Set<String>,
    matched: Set<String>,
}

impl<'a> Report<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, problems: Vec::new(), said: Set::default(), matched: Set::default() }
    }

    pub fn error(&mut self, problem: Problem) {
        if self.said.add(problem.to_string()) {
            self.problems.push(problem);
        }
    }

    pub fn warn(&mut self, kind: WarningKind, problem: Problem) {
        self.pass_on(Warning::new(kind, problem));
    }

    pub fn pass_on(&mut self, warning: Warning) {
        if self.settings.allowed.contains(&warning.kind) {
            return;
        }
        if self.settings.strict {
            self.error(warning.problem);
        } else if self.said.add(warning.to_string()) {
            self.settings.tell(Event::Warning(&warning));
        }
    }

    /// Ends the run if anything has gone wrong.
    pub fn checkpoint(&mut self) -> Result<(), Error> {
        if self.problems.is_empty() {
            Ok(())
        } else {
            Err(Error { problems: std::mem::take(&mut self.problems) })
        }
    }

    pub fn mark_matched(&mut self, setting: &str, key: &str) {
        self.matched.add(format!("{setting} {key}"));
    }

    /// The value of the last rule that names one of `names`, in `module` or anywhere.
    pub fn select<V>(
        &mut self,
        rules: &'a Rules<V>,
        module: &[String],
        names: &[&str],
    ) -> Option<&'a V> {
        let mut found = None;
        for (key, value) in &rules.entries {
            if selects(key, module, names) {
                self.mark_matched(rules.setting, key);
                found = Some(value);
            }
        }
        found
    }

    /// The name that the builder gives to an item, or else the item's own.
    pub fn renamed<'n>(&mut self, module: &[String], name: &'n str, case: Case) -> &'n str
    where
        'a: 'n,
    {
        let renames = &self.settings.renames;
        if renames.entries.is_empty() {
            return name;
        }
        self.select(renames, module, &[name, &case.convert(name)]).map_or(name, |new| new)
    }

    /// A setting that names nothing is a typo, or outlived its shader.
    pub fn reject_unmatched(&mut self) {
        for (setting, key, help) in self.settings.keys_that_must_match() {
            if self.matched.get(&format!("{setting} {key}")).is_none() {
                self.error(Problem::in_settings(
                    format!("`{setting}` names {key:?}, which matches nothing"),
                    help,
                ));
            }
        }
    }
}

/// Whether `key` is one of `names`, bare or after the leading part of the module's path.
fn selects(key: &str, module: &[String], names: &[&str]) -> bool {
    let mut rest = key;
    let mut parts = module.iter();
    loop {
        if names.contains(&rest) {
            return true;
        }
        let Some(part) = parts.next() else { return false };
        match rest
            .trim_start_matches("r#")
            .strip_prefix(part.as_str())
            .and_then(|rest| rest.strip_prefix("::"))
        {
            Some(after) => rest = after,
            None => return false,
        }
    }
}
