//! Types and declarators as HLSL, Slang and GLSL write them.

use super::{Token, angle_change, before, group_length, outermost};
use crate::frontend::scan::{
    expressions::scalar_type,
    lex::Kind,
    types::{Declarator, TypeName},
};

/// The type that starts `tokens`, and how many of them it takes.
pub(super) fn type_name(tokens: &[Token<'_>]) -> Option<(TypeName, usize)> {
    // A `<` that compares has no end, and must not cost more than this to tell.
    const LONGEST: usize = 64;
    let mut parser =
        TypeParser { tokens: &tokens[..tokens.len().min(LONGEST)], at: 0, owes_close: false };
    let ty = parser.name()?;
    Some((ty, parser.at))
}

struct TypeParser<'a, 't> {
    tokens: &'a [Token<'t>],
    at: usize,
    /// Only half of a `>>` has been used.
    owes_close: bool,
}

impl TypeParser<'_, '_> {
    fn take(&mut self, texts: &[&str]) -> bool {
        let is_next = !self.owes_close
            && self.tokens.get(self.at).is_some_and(|next| texts.contains(&next.text));
        self.at += usize::from(is_next);
        is_next
    }

    fn name(&mut self) -> Option<TypeName> {
        let mut ty = TypeName::default();
        while ty.path.is_empty() || self.take(&["::", "."]) {
            let word = self
                .tokens
                .get(self.at)
                .filter(|word| matches!(word.span.kind, Kind::Word | Kind::Number))?;
            ty.path.push(word.text.into());
            self.at += 1;
        }
        if self.take(&["<"]) {
            while ty.arguments.is_empty() || self.take(&[","]) {
                ty.arguments.push(self.name()?);
            }
            if !std::mem::take(&mut self.owes_close) && !self.take(&[">"]) {
                self.owes_close = self.take(&[">>"]);
                self.owes_close.then_some(())?;
            }
        }
        Some(ty)
    }
}

/// The names in the first `<..>` of a head that declares them: after `template` or `__generic`,
/// after a struct's name, or before a function's parameters.
pub(super) fn generic_parameters(head: &[Token<'_>]) -> Vec<String> {
    let outer = outermost(head);
    let (mut at, mut names) = (1, Vec::new());
    while names.is_empty() && at < outer.len() && outer[at].text != ":" {
        let mut depth = 0;
        let length = outer[at..].iter().position(|token| {
            depth += angle_change(token);
            depth <= 0
        });
        let end = at + length.unwrap_or(0);
        let declares = matches!(outer[at - 1].text, "template" | "__generic")
            || at > 1 && matches!(outer[at - 2].text, "struct" | "class")
            || outer.get(end + 1).is_some_and(|next| next.text == "(");
        if end > at && declares {
            let parameters = outer[at + 1..end].split(|token| token.text == ",");
            let named = parameters.filter_map(|own| before(before(own, ":"), "=").last());
            names = named.map(|name| name.text.into()).collect();
        }
        at = end + 1;
    }
    names
}

/// What a declaration declares, given its outermost tokens. A function's prototype declares nothing.
pub(super) fn declarators(outer: &[Token<'_>], scope: &[String]) -> Vec<Declarator> {
    let (mut angles, mut in_initializer) = (0, false);
    let parts = outer.split(|token| {
        in_initializer |= token.text == "=" && angles <= 0;
        angles += if in_initializer { 0 } else { angle_change(token) };
        token.text == "," && angles <= 0
    });
    let mut found: Vec<Declarator> = Vec::new();
    for part in parts {
        let next = declarator(part, found.first(), scope);
        if next.is_none() {
            break;
        }
        found.extend(next);
    }
    found
}

/// `first` is the one whose type it shares.
fn declarator(
    part: &[Token<'_>],
    first: Option<&Declarator>,
    scope: &[String],
) -> Option<Declarator> {
    let left = before(part, "=");
    let named = before(left, ":");
    let after_colon = left.get(named.len() + 1..).unwrap_or_default();
    let (mut names, mut at) = (Vec::new(), 0);
    while at < named.len() {
        let found = type_name(&named[at..]);
        let length = found.as_ref().map_or(1, |(_, length)| *length);
        names.extend(found.map(|(ty, _)| (ty, at)));
        at += length;
    }
    let (_, name_at) = names.pop().filter(|_| named.last().is_some_and(|last| last.text != "("))?;
    let (mut ty, type_at) = first.map(|first| (first.ty.clone(), 0)).or_else(|| names.pop())?;
    let is_keyword = matches!(ty.last(), "var" | "let");
    if is_keyword {
        ty = type_name(after_colon).map_or(ty, |(ty, _)| ty);
    }
    let qualifiers = names.iter().map(|(word, _)| word.last().into()).collect();
    let is_array = left[type_at..].iter().any(|token| token.text == "[");
    Some(Declarator {
        scope: scope.into(),
        name: named[name_at].text.into(),
        qualifiers: first.map_or(qualifiers, |first| first.qualifiers.clone()),
        is_scalar: !is_array && scalar_type(ty.last()).is_some(),
        ty,
        width: after_colon.first().filter(|_| !is_keyword).map(|width| width.text.into()),
        is_initialized: left.len() < part.len(),
        is_decorated: named[..type_at].iter().any(|token| matches!(token.text, "[" | "(")),
        comment: Vec::new(),
        run: named[name_at].run,
    })
}

/// The type of the last argument of the call that opens at `open`. That is the type before the
/// nearest declaration of its name, or else the name itself, for the caller to look up.
pub(super) fn stored_type(tokens: &[Token<'_>], open: usize) -> Option<TypeName> {
    let [_, inner @ .., _] = &tokens[open..open + group_length(&tokens[open..])] else {
        return None;
    };
    let arguments = outermost(inner);
    let value = arguments.split(|token| token.text == ",").nth(1)?;
    let name = value.iter().rfind(|token| token.span.kind == Kind::Word)?.text;
    let ends_type = |token: &Token<'_>| {
        matches!(token.text, ">" | ">>") || token.span.kind == Kind::Word && token.text != "return"
    };
    let Some(at) = (1..open).rfind(|&at| tokens[at].text == name && ends_type(&tokens[at - 1]))
    else {
        return Some(TypeName { path: vec![name.into()], arguments: Vec::new() });
    };
    let ends_there =
        |start: usize| type_name(&tokens[start..at]).filter(|(_, length)| start + length == at);
    let (ty, _) = (at.saturating_sub(16)..at).find_map(ends_there)?;
    // `let value = Type(..)`
    let initializer = || Some(type_name(tokens.get(at + 2..)?)?.0);
    if matches!(ty.last(), "var" | "let") { initializer() } else { Some(ty) }
}
