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
    scan::Lookup,
};
use crate::{
    diagnostics::{Problem, Warning},
    hash::Hash,
    model::Shader,
};
use inputs::VertexFunction;
use setup::Setup;
use std::collections::HashSet;
use subjects::Subjects;

/// Asks the compiler that made a shader. `compilation.job` must be scanned with the compiler's list
/// of files. A question that it refuses is an answer too, but a probe that fails is an error.
pub(super) fn ask(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    shader: &Shader,
    warnings: &mut Vec<Warning>,
) -> Result<Answers, RunError> {
    let functions = inputs::unclear_functions(compilation, compiled, &shader.module)?;
    let mut answers = probe_answers(compilation, compiled, shader, &functions)?;
    for function in &functions {
        let parameters = function.parameters(compilation, compiled, shader, &answers, warnings)?;
        answers.parameters.extend(parameters);
    }
    if compilation.workspace.settings.keep_unused && drops_unused(compilation.job) {
        answers.resources = resources::all_declared(compilation, compiled, shader, warnings)?;
    }
    Ok(answers)
}

/// Runs the probe, unless there is nothing to ask or the cache has its answers.
fn probe_answers(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    shader: &Shader,
    functions: &[VertexFunction<'_>],
) -> Result<Answers, RunError> {
    let job = compilation.job;
    let known: HashSet<_> = subjects::specializable(shader).collect();
    let echoes: Vec<_> = functions.iter().filter_map(VertexFunction::question).collect();
    if echoes.is_empty() && !subjects::may_have_any(job, &known) {
        return Ok(Answers::default());
    }
    let Some(setup) = Setup::new(compilation, compiled.target)? else {
        return Ok(Answers::default());
    };

    // The cache's own key covers the sources, from which the questions follow.
    let key = Hash::NEW.add(setup.layout().map_or("", |layout| layout.keyword()).as_bytes());
    let keeps_unused = compilation.workspace.settings.keep_unused;
    let key = key.add(&[keeps_unused.into()]);
    let text = compilation.cached("answers", compiled, key, || -> Result<_, RunError> {
        let lookup = Lookup::new(&job.scan.types);
        let mut subjects = Subjects::of(job, shader, &lookup, &known).all;
        if !keeps_unused {
            subjects::drop_idle_initializers(&mut subjects, shader);
        }
        let has_echoes = !echoes.is_empty();
        let questions = [questions::about(&subjects, &setup), echoes].concat();
        let mut answers = probe::run(compilation, &setup, &questions)?;

        let prints = machine::run(&machine::Program::read(&answers.probe));
        answers.constants = constants::folded(&subjects, &prints);
        // Most probes hold nothing else, and then no later build need read them.
        if !has_echoes && !subjects::need_probe(&subjects, &prints, &answers.constants) {
            answers.probe.clear();
        }
        Ok(answers.to_string().into_bytes())
    })?;
    let answers = Answers::parse(&String::from_utf8_lossy(&text)).ok_or_else(|| {
        Problem::new(&job.file.path, "the cached answers about it are damaged", "delete the cache")
    })?;
    Ok(answers)
}
