//! Settings that apply to the items or files that they name.

use crate::diagnostics::Problem;
use std::sync::atomic::{AtomicBool, Ordering};

/// One use of a builder method: what it names, and its value.
#[derive(Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rule<V> {
    pub key: String,
    pub value: V,
    #[cfg_attr(feature = "reload", serde(skip))]
    has_matched: AtomicBool,
}

impl<V> Rule<V> {
    fn new(key: String, value: V) -> Self {
        Self { key, value, has_matched: AtomicBool::new(false) }
    }

    /// The value, for something that the key has been found to name.
    pub fn matched(&self) -> &V {
        self.has_matched.store(true, Ordering::Relaxed);
        &self.value
    }
}

/// A copy has not matched yet.
impl<V: Clone> Clone for Rule<V> {
    fn clone(&self) -> Self {
        Self::new(self.key.clone(), self.value.clone())
    }
}

/// All uses of one builder method. Later ones win.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rules<V>(Vec<Rule<V>>);

impl<V> Default for Rules<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> Rules<V> {
    pub fn add(&mut self, key: impl Into<String>, value: V) {
        self.0.push(Rule::new(key.into(), value));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule<V>> {
        self.0.iter()
    }

    #[cfg(feature = "reload")]
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|rule| &mut rule.value)
    }

    /// The values of the rules whose keys pass a test, in order.
    pub fn matching(&self, is_match: impl Fn(&str) -> bool) -> Vec<&V> {
        self.iter().filter(|rule| is_match(&rule.key)).map(Rule::matched).collect()
    }

    /// The values of the rules that name one of `names`, in `module` or anywhere.
    pub fn select_all(&self, module: &[String], names: &[impl AsRef<str>]) -> Vec<&V> {
        self.matching(|key| names.iter().any(|name| selects(key, module, name.as_ref())))
    }

    /// The value of the last rule that names one of `names`, in `module` or anywhere.
    pub fn select(&self, module: &[String], names: &[impl AsRef<str>]) -> Option<&V> {
        self.select_all(module, names).pop()
    }

    pub fn unmatched(&self, method: &str, help: &str) -> Vec<Problem> {
        let unmatched = self.iter().filter(|rule| !rule.has_matched.load(Ordering::Relaxed));
        let message = |key| format!("`{method}` names {key:?}, which matches nothing");
        unmatched.map(|rule| Problem::in_settings(message(&rule.key), help)).collect()
    }
}

/// Whether `key` is `name`, bare or after the leading part of the module's path.
fn selects(key: &str, module: &[String], name: &str) -> bool {
    if key == name {
        return true;
    }
    let Some((first, below)) = module.split_first() else { return false };
    let rest = key.trim_start_matches("r#").strip_prefix(first.as_str());
    rest.and_then(|rest| rest.strip_prefix("::")).is_some_and(|rest| selects(rest, below, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_rule_wins_and_the_others_are_reported_only_if_they_name_nothing() {
        let mut rules = Rules::default();
        for (key, value) in [("fog", 1), ("post::r#loop::fog", 2), ("loop::fog", 3)] {
            rules.add(key, value);
        }
        assert_eq!(rules.select(&["post".into(), "loop".into()], &["fog"]), Some(&2));
        let unmatched = rules.unmatched("rename", "");
        assert_eq!(unmatched.len(), 1);
        assert_eq!(unmatched[0].message, "`rename` names \"loop::fog\", which matches nothing");
        assert_eq!(rules.clone().unmatched("rename", "").len(), 3);
    }
}
