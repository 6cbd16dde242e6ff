//! WESL's `@if`, `@elif` and `@else`, on items, on blocks of items and on members.

use crate::frontend::{
    scan::lex::is_name,
    wgsl::outline::{Item, Kind, Outline},
};
use std::{collections::HashSet, ops::Range};

/// The bytes that are wrong, and why.
pub(super) type Fault = (Range<usize>, String);

pub(super) struct Conditions {
    /// The names that are true.
    pub enabled: HashSet<String>,
}

impl Conditions {
    pub fn new(defines: &[(String, String)]) -> Self {
        let enabled = defines.iter().filter(|(_, value)| !matches!(&**value, "0" | "false"));
        Self { enabled: enabled.map(|(name, _)| name.clone()).collect() }
    }

    /// Gives the text with spaces for these conditions, for what they rule out and for `public` and
    /// `private`. Gives the live items too.
    pub fn live_text(&self, outline: &Outline<'_>) -> Result<(String, Vec<Item>), Fault> {
        if let Some(at) = outline.position("#") {
            let message = "WESL has no `#`: it has `import`, `@if` and `constants::NAME`";
            return Err((outline.bytes(&(at..at + 1)), message.into()));
        }
        let mut text = outline.text.to_string();
        let mut blank = |tokens: Range<usize>| {
            let bytes = outline.bytes(&tokens);
            text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
        };
        let attributes = |item: &Item| item.tokens.start..item.keyword.min(item.tokens.end);
        let conditions = |item: &Item| {
            let starts = attributes(item).filter(|at| outline.is_condition(*at));
            Vec::from_iter(starts.map(|at| at..outline.after_attribute(at).min(item.tokens.end)))
        };
        let mut live = Vec::new();
        let mut lists = vec![(outline.items.clone(), false)];
        while let Some((items, are_members)) = lists.pop() {
            let chain = items.iter().map(|item| {
                let words = conditions(item).into_iter().flat_map(|tokens| outline.words(tokens));
                (Vec::from_iter(words).join(" "), outline.bytes(&item.tokens))
            });
            let decisions = self.decide(chain.collect())?;
            for (item, is_live) in items.into_iter().zip(decisions) {
                let Range { start, end } = item.tokens;
                if item.kind == Kind::Block && outline.token(end - 1) != "}" {
                    return Err((outline.bytes(&item.tokens), "this block is not closed".into()));
                } else if !is_live {
                    blank(start..end);
                } else if item.kind == Kind::Block {
                    lists.push((outline.inside(&item), false));
                } else {
                    conditions(&item).into_iter().for_each(&mut blank);
                    let visibility = attributes(&item).filter(|at| outline.is_visibility(*at));
                    visibility.for_each(|at| blank(at..at + 1));
                    if !are_members {
                        lists.push((outline.members(&item), true));
                        live.push(item);
                    }
                }
            }
        }
        live.sort_by_key(|item| item.tokens.start);
        Ok((text, live))
    }

    /// Tells whether each of some neighbours is live, given its condition and its bytes.
    pub fn decide(&self, chain: Vec<(String, Range<usize>)>) -> Result<Vec<bool>, Fault> {
        let mut decisions = Vec::new();
        // After an `@if` or an `@elif`, whether one of the branches so far is live.
        let mut is_taken: Option<bool> = None;
        for (condition, bytes) in chain {
            let outline = Outline::of(&condition);
            let words: Vec<_> = outline.words(0..outline.len()).collect();
            let holds = |mut rest: &[&str]| {
                let value = self.operand(&mut rest).filter(|_| rest.is_empty());
                let message = "a condition has only names, `!`, `&&`, `||` and parentheses";
                value.ok_or_else(|| (bytes.clone(), message.to_string()))
            };
            let is_live;
            (is_live, is_taken) = match (&words[..], is_taken) {
                ([], _) => (true, None),
                (["@", "if", rest @ ..], _) => holds(rest).map(|holds| (holds, Some(holds)))?,
                (["@", "elif", rest @ ..], Some(is_taken)) => {
                    holds(rest).map(|holds| (holds && !is_taken, Some(holds || is_taken)))?
                }
                (["@", "else"], Some(is_taken)) => (!is_taken, None),
                (_, Some(_)) => return Err((bytes, "this has more than one condition".into())),
                (_, None) => return Err((bytes, "this must be preceded by a @if or @elif".into())),
            };
            decisions.push(is_live);
        }
        Ok(decisions)
    }

    /// Takes a name, a negation or an expression in parentheses from the front of some words.
    fn operand(&self, words: &mut &[&str]) -> Option<bool> {
        let (&first, rest) = words.split_first()?;
        *words = rest;
        match first {
            "!" => self.operand(words).map(|value| !value),
            "true" | "false" => Some(first == "true"),
            "(" => {
                // `&&` binds more tightly than `||`.
                let mut any = false;
                let mut all = true;
                loop {
                    all &= self.operand(words)?;
                    *words = match *words {
                        ["&&", rest @ ..] => rest,
                        ["||", rest @ ..] => {
                            (any, all) = (any || all, true);
                            rest
                        }
                        [")", rest @ ..] | [",", ")", rest @ ..] => {
                            *words = rest;
                            return Some(any || all);
                        }
                        _ => return None,
                    };
                }
            }
            name => is_name(name).then(|| self.enabled.contains(name)),
        }
    }
}
