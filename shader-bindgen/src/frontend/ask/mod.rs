//! Questions to a compiler about what its SPIR-V does not tell.
//!
//! The scanner nominates the [`subjects`]: constants, enums, bit fields, initialisers and structs. One [`probe`]
//! asks about all of them, and about the vertex [`inputs`] that the compiler dropped. It is the
//! source with a function that prints each subject, so the [`machine`] finds the answers in its
//! SPIR-V. [`Answers`] is all that the cache and a record keep, and [`declarations`] adds it to a
//! shader in the same way wherever it came from.

mod answers;
mod byte_layouts;
mod constants;
mod declarations;
mod initializers;
mod inputs;
mod machine;
mod probe;
mod probe_text;
mod questions;
mod reader;
mod resources;
mod setup;
mod source_structs;
mod subjects;
mod warnings;

pub(super) use answers::Answers;
pub(super) use declarations::{add_answers, add_unused};
pub(super) use resources::drops_unused;
pub(super) use warnings::without_repeats;

use super::{
    compilers::compile::{Compilation, Compiled, RunError},
    job::{Profile, Target},
    scan::Lookup,
};
use crate::{
    diagnostics::{Problem, Warning},
    hash::Hash,
    model::Shader,
};
use inputs::VertexFunction;
use probe_text::Question;
use setup::Setup;
use std::collections::HashSet;
use subjects::{Subject, Subjects};

/// A probe that ran beside its shader's compiler, with the questions that the shader's last version
/// suggested. It counts only if the new version has the very same ones.
pub(super) struct EarlyProbe {
    target: Target,
    questions: Vec<Question>,
    answers: Answers,
}

impl EarlyProbe {
    /// `None` if there is nothing to ask, or if it fails: the real probe will then say why.
    pub fn run(compilation: Compilation<'_>, last_version: &Shader) -> Option<Self> {
        let target = compilation.first_target(Profile::default());
        let functions =
            inputs::unclear_functions(compilation, target, &last_version.module).ok()?;
        let inquiry = Inquiry::new(compilation, target, last_version, &functions).ok()??;
        let (_, questions) = inquiry.questions(&Lookup::new(&compilation.job.scan.types));
        let answers = probe::run(compilation, &inquiry.setup, &questions).ok()?;
        Some(Self { target: inquiry.setup.target, questions, answers })
    }
}

/// Asks the compiler that made a shader. `compilation.job` must be scanned with the compiler's list
/// of files. A question that it refuses is an answer too, but a probe that fails is an error.
pub(super) fn ask(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    shader: &Shader,
    early: Option<EarlyProbe>,
    warnings: &mut Vec<Warning>,
) -> Result<Answers, RunError> {
    let functions = inputs::unclear_functions(compilation, compiled.target, &shader.module)?;
    let mut answers = match Inquiry::new(compilation, compiled.target, shader, &functions)? {
        Some(inquiry) => inquiry.answers(compiled, early)?,
        None => Answers::default(),
    };
    for function in &functions {
        let parameters = function.parameters(compilation, compiled, shader, &answers, warnings)?;
        answers.parameters.extend(parameters);
    }
    if compilation.workspace.settings.keep_unused && drops_unused(compilation.job) {
        answers.resources = resources::all_declared(compilation, compiled, shader, warnings)?;
    }
    Ok(answers)
}

/// What a probe of one shader is made from.
struct Inquiry<'a> {
    compilation: Compilation<'a>,
    shader: &'a Shader,
    setup: Setup,
    /// The constants that the module itself tells about.
    known: HashSet<&'a str>,
    echoes: Vec<Question>,
}

impl<'a> Inquiry<'a> {
    /// `None` if there is nothing to ask.
    fn new(
        compilation: Compilation<'a>,
        target: Target,
        shader: &'a Shader,
        functions: &[VertexFunction<'_>],
    ) -> Result<Option<Self>, Problem> {
        let known: HashSet<_> = subjects::specializable(shader).collect();
        let echoes: Vec<_> = functions.iter().filter_map(VertexFunction::question).collect();
        if echoes.is_empty() && !subjects::may_have_any(compilation.job, &known) {
            return Ok(None);
        }
        let setup = Setup::new(compilation, target)?;
        Ok(setup.map(|setup| Self { compilation, shader, setup, known, echoes }))
    }

    fn keeps_unused(&self) -> bool {
        self.compilation.workspace.settings.keep_unused
    }

    fn questions<'l>(&'l self, lookup: &'l Lookup<'l>) -> (Vec<Subject<'l>>, Vec<Question>) {
        let mut subjects = Subjects::of(self.compilation.job, self.shader, lookup, &self.known).all;
        if !self.keeps_unused() {
            subjects::drop_idle_initializers(&mut subjects, self.shader);
        }
        let mut questions = questions::about(&subjects, &self.setup);
        questions.extend_from_slice(&self.echoes);
        (subjects, questions)
    }

    /// Runs the probe, unless the cache or an early one has its answers.
    fn answers(&self, compiled: &Compiled, early: Option<EarlyProbe>) -> Result<Answers, RunError> {
        let Self { compilation, setup, .. } = self;
        // The cache's own key covers the sources, from which the questions follow.
        let key = Hash::NEW.add(setup.layout().map_or("", |layout| layout.keyword()).as_bytes());
        let key = key.add(&[self.keeps_unused().into()]);
        let text = compilation.cached("answers", compiled, key, || -> Result<_, RunError> {
            let lookup = Lookup::new(&compilation.job.scan.types);
            let (subjects, questions) = self.questions(&lookup);
            let mut answers = match early {
                Some(early) if early.target == setup.target && early.questions == questions => {
                    early.answers
                }
                _ => probe::run(*compilation, setup, &questions)?,
            };

            let prints = machine::run(&machine::Program::read(&answers.probe));
            answers.constants = constants::folded(&subjects, &prints);
            // Most probes hold nothing else, and then no later build need read them.
            if self.echoes.is_empty()
                && !subjects::need_probe(&subjects, &prints, &answers.constants)
            {
                answers.probe.clear();
            }
            Ok(answers.to_string().into_bytes())
        })?;
        let answers = Answers::parse(&String::from_utf8_lossy(&text)).ok_or_else(|| {
            let path = &compilation.job.file.path;
            Problem::new(path, "the cached answers about it are damaged", "delete the cache")
        })?;
        Ok(answers)
    }
}
