//! What to tell of each pipeline, and whether that is news.

use super::{
    Outcome, Update,
    adapt::adapted,
    design::{Design, quiet_report},
};
use crate::{
    Error, Warning,
    config::ReportSettings,
    diagnostics::Problem,
    frontend::reuse::{Replaced, Sources},
    hash::Hash,
    interface::{Interface, compare, is_disagreement},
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
    headers: BTreeSet<&'a String>,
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
        let mut headers = BTreeSet::new();
        let of_stages: Vec<_> =
            sources.iter().filter_map(|path| self.sources.by_path.get(*path)).collect();
        // The app may fill a buffer with a header's struct that the pipeline's own Rust lacks.
        for (header, module) in self.interfaces().flat_map(|interface| &interface.headers) {
            let real = header.canonicalize().unwrap_or_default();
            if of_stages.iter().any(|source| source.reads.contains_key(&real)) {
                sources.insert(header);
                headers.insert(module);
            }
        }
        Subject { name, sources, headers }
    }

    fn update(&self, subject: &Subject<'_>, told: &mut Told) -> Option<Update> {
        let name = subject.name;
        let inputs = self.inputs(subject);
        let last = told.pipelines.get(name);
        let update = self.judged(subject, last.is_some_and(|earlier| earlier.inputs != inputs));
        let outcome = update.as_ref().map(Update::outcome);
        let code_in = |interface: &Interface| interface.pipelines.get(name)?.code_hash;
        let objection = outcome.filter(|outcome| !matches!(outcome, Outcome::Fits(_)));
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
        update.filter(|_| is_news)
    }

    fn inputs(&self, subject: &Subject<'_>) -> u64 {
        let sources = subject.sources.iter().filter_map(|path| self.sources.by_path.get(*path));
        sources
            .flat_map(|source| source.reads.values().copied())
            .fold(Hash::NEW, Hash::add_number)
            .0
    }

    /// There is none while a fault elsewhere keeps an untouched pipeline from being planned.
    fn judged(&self, subject: &Subject<'_>, is_edited: bool) -> Option<Update> {
        let is_here = |problem: &Problem| {
            problem.file.as_ref().is_some_and(|file| subject.sources.contains(file))
        };
        let mut report = quiet_report(self.reporting, self.reporting.strict);
        for source in subject.sources.iter().filter_map(|path| self.sources.by_path.get(*path)) {
            report.extend(source.problems.iter().cloned());
            source.warnings.iter().for_each(|warning| report.pass_on(warning.clone()));
        }
        report.extend(self.sources.problems.iter().filter(|problem| is_here(problem)).cloned());
        let of_design = self.design_warnings().filter(|warning| is_here(&warning.problem));
        of_design.for_each(|warning| report.pass_on(warning.clone()));
        let (outcome, tuned) = match (report.checkpoint(), self.fault) {
            (Err(error), _) => (Outcome::DoesNotCompile(error), Vec::new()),
            (_, Some(fault)) if is_edited || fault.problems.iter().any(is_here) => {
                (Outcome::DoesNotCompile(fault.clone()), Vec::new())
            }
            (_, Some(_)) => return None,
            _ => self.compared(subject, &mut report.warnings),
        };
        Some(Update { pipeline: subject.name.clone(), outcome, tuned, warnings: report.warnings })
    }

    /// Those of an earlier design may no longer hold.
    fn design_warnings(&self) -> impl Iterator<Item = &Warning> {
        self.design.warnings.iter().filter(|_| self.fault.is_none())
    }

    /// The outcome, and the constants that differ in code that fits. Warnings that are the cause of
    /// a refusal move into that.
    fn compared(
        &self,
        subject: &Subject<'_>,
        warnings: &mut Vec<Warning>,
    ) -> (Outcome, Vec<String>) {
        let versions = |name: &String| {
            [self.built, &self.design.interface].map(|interface| interface.pipelines.get(name))
        };
        let [built, new] = versions(subject.name);
        let mut comparison = compare(built, new);
        if comparison.stages_disagree && warnings.iter().any(is_disagreement) {
            let causes = warnings.iter().filter(|warning| is_disagreement(warning));
            let problems = causes.map(|warning| warning.problem.clone()).collect();
            warnings.retain(|warning| !is_disagreement(warning));
            return (Outcome::DoesNotCompile(Error { problems }), Vec::new());
        }
        for &header in subject.headers.iter().filter(|header| **header != subject.name) {
            let [built @ Some(_), new @ Some(_)] = versions(header) else { continue };
            let of_header = compare(built, new);
            comparison
                .misfits
                .extend(of_header.misfits.iter().map(|line| format!("{header}::{line}")));
            let tuned = of_header.tuned.into_iter().filter(|line| !comparison.tuned.contains(line));
            comparison.tuned.extend(tuned.collect::<Vec<_>>());
        }
        if !comparison.misfits.is_empty() {
            return (Outcome::NeedsRebuild(comparison.misfits), Vec::new());
        }
        let code = self.design.code.get(subject.name).cloned().unwrap_or_default();
        let is_as_built = built.map(|it| it.code_hash) == new.map(|it| it.code_hash);
        match if is_as_built { Ok(code) } else { adapted(&code, &comparison) } {
            Ok(code) => (Outcome::Fits(code), comparison.tuned),
            Err(misfit) => (Outcome::NeedsRebuild(vec![misfit]), Vec::new()),
        }
    }

    fn strays(&self) -> Vec<Problem> {
        let of_sources = self.sources.by_path.values().flat_map(|source| &source.problems);
        let report = &mut quiet_report(self.reporting, self.reporting.strict);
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
