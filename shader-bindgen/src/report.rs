//! Collecting the errors of a run, and which settings have found what they name.

use crate::{
    Event, Warning, WarningKind,
    collections::Set,
    error::{Error, Problem},
    names::Case,
    settings::{Rules, Settings},
};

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
        if self.settings.allowed.contains(&warning.kind()) {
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
