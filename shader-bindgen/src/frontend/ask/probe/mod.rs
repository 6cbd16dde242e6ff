//! Asking the compiler what only it knows.
//!
//! A probe is a copy of a job's sources with one more function, which prints an expression for
//! each question. In SPIR-V each print is one instruction whose operand is a typed constant. A
//! probe is cached and never embedded.

mod answers;
mod text;

pub(in crate::frontend) use answers::Answer;
pub(in crate::frontend) use text::Question;

use crate::{
    diagnostics::Problem,
    frontend::{
        compilers::{
            Scratch,
            cache::Entry,
            compile::{Compilation, Compiled},
        },
        job::ProbeSetup,
    },
    hash::Hash,
};
use std::collections::{BTreeSet, HashSet};
use text::{Item, ProbeText};

/// The most runs of the compiler that go into finding which questions do not compile.
const MOST_RUNS: u32 = 48;

/// One answer for each question. `compilation.job` must be scanned with the compiler's file list.
pub(in crate::frontend) fn ask(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    setup: &ProbeSetup,
    questions: &[Question],
) -> Result<Vec<Answer>, Problem> {
    if questions.is_empty() {
        return Ok(Vec::new());
    }
    let (slot, key) = compilation.cache_slot(compiled.target, "probe");
    let key = questions.iter().fold(key.add_number(compiled.inputs.hash.0), Question::add_to);
    let cached = slot.read(|_| key).and_then(|entry| answers::decode(&entry.outcome));
    if let Some(answers) = cached.filter(|answers| answers.len() == questions.len()) {
        return Ok(answers);
    }
    let compilation = Compilation { job: &setup.job, ..compilation };
    let run = |questions: &[Question]| {
        let answers = vec![Answer::Unasked; questions.len()];
        let mut prober =
            Prober { compilation, compiled, setup, questions, answers, runs: 0, last: None };
        prober.ask_all().map(|()| prober.answers)
    };
    let mut answers = run(questions)?;
    // Where marks would change values, they only tell what is live.
    if let Some(unmarked) = unmarked(setup, questions) {
        let pairs = answers.iter_mut().zip(run(&unmarked)?);
        pairs.filter(|(marked, _)| **marked != Answer::NotLive).for_each(|(old, new)| *old = new);
    }
    // A compiler that was killed, or could not write, may answer next time.
    if answers.iter().any(|answer| *answer != Answer::Unasked) {
        slot.write(key, &Entry { outcome: answers::encode(&answers), ..Entry::default() });
    }
    Ok(answers)
}

/// The SPIR-V of one probe with every question that compiles. It is empty if none does.
pub(in crate::frontend) fn compile_accepted(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    setup: &ProbeSetup,
    questions: &[Question],
) -> Result<Vec<u8>, Problem> {
    let (slot, key) = compilation.cache_slot(compiled.target, "whole probe");
    let key = setup.flags.iter().fold(key, |key, flag| key.add(flag.as_bytes()));
    let key = questions.iter().fold(key.add_number(compiled.inputs.hash.0), Question::add_to);
    if let Some(entry) = slot.read(|_| key) {
        return Ok(entry.spirv);
    }
    let unmarked = unmarked(setup, questions);
    let questions = unmarked.as_deref().unwrap_or(questions);
    let compilation = Compilation { job: &setup.job, ..compilation };
    let answers = vec![Answer::Unasked; questions.len()];
    let mut prober =
        Prober { compilation, compiled, setup, questions, answers, runs: 0, last: None };
    prober.ask_all()?;
    let is_accepted =
        |index: &usize| !matches!(prober.answers[*index], Answer::Refused | Answer::Unasked);
    let accepted: BTreeSet<_> = (0..questions.len()).filter(is_accepted).collect();
    if prober.last.as_ref().is_some_and(|(_, count)| *count < accepted.len()) {
        // They were answered in several runs.
        let _ = prober.try_batch(&accepted, &HashSet::new())?;
    }
    let entry = Entry { spirv: prober.last.unwrap_or_default().0, ..Entry::default() };
    if prober.answers.iter().any(|answer| *answer != Answer::Unasked) {
        slot.write(key, &entry);
    }
    Ok(entry.spirv)
}

/// The questions without their marks, if the source counts the lines that those would add.
fn unmarked(setup: &ProbeSetup, questions: &[Question]) -> Option<Vec<Question>> {
    let has_marks = questions.iter().any(|question| question.mark.is_some());
    let unmark = |question: &Question| Question { mark: None, ..question.clone() };
    (has_marks && setup.job.scan.mentions("__LINE__"))
        .then(|| questions.iter().map(unmark).collect())
}

impl Question {
    fn add_to(hash: Hash, question: &Self) -> Hash {
        let hash = hash.add(question.declaration.as_bytes()).add(question.statements.as_bytes());
        hash.add(question.expression.as_bytes()).add_number(question.module.0 as u64)
    }
}

struct Prober<'a> {
    compilation: Compilation<'a>,
    compiled: &'a Compiled,
    setup: &'a ProbeSetup,
    questions: &'a [Question],
    answers: Vec<Answer>,
    runs: u32,
    /// The last probe that compiled, and how many questions it held.
    last: Option<(Vec<u8>, usize)>,
}

impl Prober<'_> {
    /// Leaves out what the compiler's errors point at. Where they point at nothing, it halves.
    fn ask_all(&mut self) -> Result<(), Problem> {
        let mut batches = vec![(0..self.questions.len()).collect::<BTreeSet<_>>()];
        let (mut unreachable, mut works_when_empty) = (HashSet::new(), None);
        while let Some(mut batch) = batches.pop().filter(|_| self.runs < MOST_RUNS) {
            let Err(blamed) = self.try_batch(&batch, &unreachable)? else { continue };
            if blamed.is_empty() {
                if works_when_empty.is_none() {
                    works_when_empty =
                        Some(self.try_batch(&BTreeSet::new(), &unreachable)?.is_ok());
                }
                let Some(&middle) = batch.iter().nth(batch.len() / 2) else { continue };
                match (works_when_empty, batch.len()) {
                    (Some(false), _) => break,
                    (_, 1) => self.answers[middle] = Answer::Refused,
                    _ => batches.extend([batch.split_off(&middle), batch]),
                }
                continue;
            }
            for item in blamed {
                match item {
                    Item::Question(index) if batch.remove(&index) => {
                        self.answers[index] = Answer::Refused
                    }
                    Item::Question(_) => {}
                    Item::Call(module) => drop(unreachable.insert(module)),
                }
            }
            batches.extend(Some(batch).filter(|batch| !batch.is_empty()));
        }
        Ok(())
    }

    /// Records the answers, or returns the lines that the compiler blames for its failure.
    fn try_batch(
        &mut self,
        batch: &BTreeSet<usize>,
        unreachable: &HashSet<crate::frontend::scan::ModuleId>,
    ) -> Result<Result<(), Vec<Item>>, Problem> {
        self.runs += 1;
        let text = ProbeText::new(self.setup, self.questions, batch, unreachable);
        let mut scratch = Scratch::new(self.compilation.workspace.cache_dir.as_deref())?;
        let finished = self.compilation.run(
            self.setup.target,
            text.edits(),
            &self.setup.flags,
            &mut scratch,
        )?;
        let printed = answers::printed(&finished.spirv);
        let disk = self.compilation.workspace.disk();
        let real = |paths: &[_]| -> HashSet<_> {
            paths.iter().filter_map(|path: &std::path::PathBuf| disk.locate(path).ok()).collect()
        };
        // A probe that read other files than the shader speaks of another shader.
        let is_faithful = real(&finished.files) == real(&self.compiled.listed);
        if !finished.status.success() || !is_faithful || !printed.contains_key(text::SENTINEL) {
            return Ok(Err(text.blamed(&finished.messages)));
        }
        for index in text.asked() {
            self.answers[index] =
                printed.get(&text::label(index)).copied().unwrap_or(Answer::NotLive);
        }
        self.last = Some((finished.spirv, text.asked().count()));
        Ok(Ok(()))
    }
}
