//! What to tell of each pipeline, and whether that is news.

use super::{
    Outcome, Update,
    design::{Design, collecting_report},
};
use crate::{
    Error, Warning,
    config::ReportSettings,
    diagnostics::Problem,
    frontend::reuse::{Replaced, Sources},
    hash::Hash,
    interface::Interface,
};
use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

/// What the app has heard.
#[derive(Default)]
pub(super) struct Told {
    pipelines: HashMap<String, Verdict>,
    /// The problems that belong to no pipeline.
    strays: Vec<Problem>,
}

#[derive(PartialEq)]
struct Verdict {
    /// Of the contents of all files that went in.
    inputs: u64,
    code: Option<u64>,
    objection: Option<String>,
}

pub(super) struct Judge<'a> {
    pub built: &'a Interface,
    pub design: &'a Design,
    /// Why `design` is not of the shaders as they are.
    pub fault: Option<&'a Error>,
    pub sources: &'a Sources,
    pub reporting: &'a ReportSettings,
}

/// A pipeline as it was built and as it is now, with the files of `types` that it includes.
struct Subject<'a> {
    name: &'a String,
    sources: BTreeSet<&'a PathBuf>,
    modules: BTreeSet<&'a String>,
}

impl<'a> Judge<'a> {
    /// Of all pipelines, or of those that have one of some sources.
    pub fn news(&self, only_of: Option<&Replaced>, told: &mut Told) -> Vec<Update> {
        let all = self.interfaces().flat_map(|interface| &interface.pipelines);
        let is_reached = |path| only_of.is_none_or(|sources| sources.contains_key(path));
        let names = all
            .filter(|(_, pipeline)| pipeline.sources.iter().any(is_reached))
            .map(|(name, _)| name);
        let names: BTreeSet<_> = names.collect();
        let subjects = names.into_iter().map(|name| self.subject(name));
        let mut updates: Vec<_> =
            subjects.filter_map(|subject| self.update(&subject, told)).collect();
        let strays = self.strays();
        let new_strays = strays.iter().filter(|problem| !told.strays.contains(problem));
        updates.extend(new_strays.cloned().map(Update::of_problem));
        told.strays = strays;
        updates
    }

    fn interfaces(&self) -> impl Iterator<Item = &'a Interface> + use<'a> {
        [self.built, &self.design.interface].into_iter()
    }

    fn subject(&self, name: &'a String) -> Subject<'a> {
        let forms = || self.interfaces().filter_map(|interface| interface.pipelines.get(name));
        let mut sources: BTreeSet<_> = forms().flat_map(|form| &form.sources).collect();
        let mut modules: BTreeSet<_> = forms().flat_map(|form| &form.modules).collect();
        let own: Vec<_> =
            sources.iter().filter_map(|path| self.sources.by_path.get(*path)).collect();
        // The app may fill a buffer with a header's struct that the pipeline's own Rust lacks.
        for (header, module) in self.interfaces().flat_map(|interface| &interface.headers) {
            let real = header.canonicalize().unwrap_or_default();
            if own.iter().any(|source| source.reads.contains_key(&real)) {
                sources.insert(header);
                modules.insert(module);
            }
        }
        Subject { name, sources, modules }
    }

    fn update(&self, subject: &Subject<'_>, told: &mut Told) -> Option<Update> {
        let (name, inputs) = (subject.name, self.inputs(subject));
        let last = told.pipelines.get(name);
        let (outcome, warnings) =
            self.outcome(subject, last.is_some_and(|earlier| earlier.inputs != inputs));
        let code_in = |interface: &Interface| interface.pipelines.get(name)?.code_hash;
        let objection = outcome.as_ref().filter(|outcome| !matches!(outcome, Outcome::Fits(_)));
        let verdict = Verdict {
            inputs,
            code: code_in(&self.design.interface),
            objection: objection.map(|outcome| format!("{outcome:?}")),
        };
        let is_news = match last {
            None => verdict.objection.is_some() || verdict.code != code_in(self.built),
            // A file of `types` has no code, so there is news only of its trouble.
            Some(last) if verdict.code.is_none() => last.objection != verdict.objection,
            Some(last) => *last != verdict,
        };
        if outcome.is_some() || last.is_none() {
            told.pipelines.insert(name.clone(), verdict);
        }
        is_news.then_some(Update { pipeline: name.clone(), outcome: outcome?, warnings })
    }

    fn inputs(&self, subject: &Subject<'_>) -> u64 {
        let sources = subject.sources.iter().filter_map(|path| self.sources.by_path.get(*path));
        sources
            .flat_map(|source| source.reads.values().copied())
            .fold(Hash::NEW, Hash::add_number)
            .0
    }

    /// There is none while a fault elsewhere keeps an untouched pipeline from being planned.
    fn outcome(&self, subject: &Subject<'_>, is_edited: bool) -> (Option<Outcome>, Vec<Warning>) {
        let is_own = |problem: &Problem| {
            problem.file.as_ref().is_some_and(|file| subject.sources.contains(file))
        };
        let (mut report, warnings) = collecting_report(self.reporting, self.reporting.strict);
        for source in subject.sources.iter().filter_map(|path| self.sources.by_path.get(*path)) {
            report.extend(source.problems.iter().cloned());
            source.warnings.iter().for_each(|warning| report.pass_on(warning.clone()));
        }
        report.extend(self.sources.problems.iter().filter(|problem| is_own(problem)).cloned());
        let of_design = self.design_warnings().filter(|warning| is_own(&warning.problem));
        of_design.for_each(|warning| report.pass_on(warning.clone()));
        let outcome = match (report.checkpoint(), self.fault) {
            (Err(error), _) => Some(Outcome::DoesNotCompile(error)),
            (_, Some(fault)) => (is_edited || fault.problems.iter().any(is_own))
                .then(|| Outcome::DoesNotCompile(fault.clone())),
            _ => Some(self.compare(subject)),
        };
        (outcome, warnings.try_iter().collect())
    }

    /// Those of an earlier design may no longer hold.
    fn design_warnings(&self) -> impl Iterator<Item = &Warning> {
        self.design.warnings.iter().filter(|_| self.fault.is_none())
    }

    fn compare(&self, Subject { name, modules, .. }: &Subject<'_>) -> Outcome {
        match self.built.changes(&self.design.interface, name, modules) {
            changes if changes.is_empty() => {
                Outcome::Fits(self.design.code.get(*name).cloned().unwrap_or_default())
            }
            changes => Outcome::NeedsRebuild(changes),
        }
    }

    fn strays(&self) -> Vec<Problem> {
        let of_sources = self.sources.by_path.values().flat_map(|source| &source.problems);
        let report = &mut collecting_report(self.reporting, self.reporting.strict).0;
        self.design_warnings().for_each(|warning| report.pass_on(warning.clone()));
        let refusal = report.checkpoint().err();
        let of_design = self.fault.into_iter().chain(&refusal).flat_map(|error| &error.problems);
        let has_pipeline = |file: &PathBuf| {
            self.interfaces()
                .flat_map(|interface| interface.pipelines.values())
                .any(|pipeline| pipeline.sources.contains(file))
        };
        let mut strays = Vec::new();
        for problem in of_sources.chain(&self.sources.problems).chain(of_design) {
            if !problem.file.as_ref().is_some_and(has_pipeline) && !strays.contains(problem) {
                strays.push(problem.clone());
            }
        }
        strays
    }
}
