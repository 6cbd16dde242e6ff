//! An option as a flag of the command, and the readers of flags' values.

use super::Builder;
use std::{path::PathBuf, str::FromStr};

/// The builder with a flag applied, or what is wrong with the flag's value.
type Applied = Result<Builder, String>;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Switch(fn(Builder, bool) -> Builder),
    Path(fn(Builder, PathBuf) -> Builder),
    Text(fn(Builder, &str) -> Applied),
}

#[derive(Clone)]
pub(crate) struct Flag {
    pub long: String,
    pub short: Option<char>,
    pub heading: &'static str,
    pub value_name: &'static str,
    pub help: &'static str,
    pub action: Action,
    /// `compile` takes it, as well as `generate`.
    pub is_for_compile: bool,
}

impl Flag {
    fn new(value_name: &'static str, help: &'static str, action: Action) -> Self {
        let (long, heading) = Default::default();
        Self { long, short: None, heading, value_name, help, action, is_for_compile: false }
    }

    pub fn switch(help: &'static str, set: fn(Builder, bool) -> Builder) -> Self {
        Self::new("", help, Action::Switch(set))
    }

    pub fn path(
        name: &'static str,
        help: &'static str,
        set: fn(Builder, PathBuf) -> Builder,
    ) -> Self {
        Self::new(name, help, Action::Path(set))
    }

    pub fn text(form: &'static str, help: &'static str, set: fn(Builder, &str) -> Applied) -> Self {
        Self::new(form, help, Action::Text(set))
    }

    pub fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    pub fn also_for_compile(self) -> Self {
        Self { is_for_compile: true, ..self }
    }

    pub(super) fn of(self, method: &str, heading: &'static str) -> Self {
        Self { long: method.replace('_', "-"), heading, ..self }
    }
}

/// `KEY=VALUE`.
pub(super) fn pair(text: &str) -> Result<(&str, &str), String> {
    let found = text.split_once('=').filter(|(key, value)| !key.is_empty() && !value.is_empty());
    found.ok_or("expected two parts with `=` between".into())
}

pub(super) fn number<N: FromStr>(text: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("{text:?} is not a whole number in range"))
}

/// `KEY=NUMBER`.
pub(super) fn numbered<N: FromStr>(text: &str) -> Result<(&str, N), String> {
    let (key, value) = pair(text)?;
    Ok((key, number(value)?))
}

/// `NAME[=VALUE]`.
pub(super) fn definition(text: &str) -> (&str, &str) {
    text.split_once('=').unwrap_or((text, "1"))
}

/// The one of `choices` that `text` names, in any letter case.
pub(super) fn one_of<T: Copy>(
    text: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, String> {
    let found = choices.iter().copied().find(|choice| name(*choice).eq_ignore_ascii_case(text));
    let names: Vec<_> = choices.iter().copied().map(name).collect();
    found.ok_or(format!("expected one of {}", names.join(", ")))
}
