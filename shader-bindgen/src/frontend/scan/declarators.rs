//! Types and declarators as HLSL, Slang and GLSL write them.

use super::{
    lex::Kind,
    tokens::{Token, angle_change, before, inside, outermost},
    types::{Declarator, Initializer, TypeName, scalar_type},
};
use std::{collections::HashMap, ptr};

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
            // As in Slang's `Texture2D<float4>.Handle`.
            let is_handle = self.tokens.get(self.at + 1).is_some_and(|next| next.text == "Handle");
            if is_handle && self.take(&["::", "."]) && self.take(&["Handle"]) {
                ty.path.push("Handle".into());
            }
        }
        Some(ty)
    }
}

/// The names in the first `<..>` of a head that declares them: after `template` or `__generic`,
/// after a struct's name, or before a function's parameters.
pub(super) fn generic_parameters(outer: &[Token<'_>]) -> Vec<String> {
    let mut names = Vec::new();
    let mut at = 1;
    while names.is_empty() && at < outer.len() && outer[at].text != ":" {
        let mut depth = 0;
        let length = outer[at..].iter().position(|token| {
            depth += angle_change(token);
            depth <= 0
        });
        let end = at + length.unwrap_or(outer.len());
        let declares = matches!(outer[at - 1].text, "template" | "__generic")
            || at > 1 && matches!(outer[at - 2].text, "struct" | "class")
            || outer.get(end + 1).is_some_and(|next| next.text == "(");
        if end > at && end < outer.len() && declares {
            let parameters = outer[at + 1..end].split(|token| token.text == ",");
            let named =
                parameters.filter_map(|parameter| before(before(parameter, ":"), "=").last());
            names = named.map(|name| name.text.into()).collect();
        }
        at = end + 1;
    }
    names
}

/// The parts of a list between its commas, given its outermost tokens.
pub(super) fn list_items<'a, 't>(outer: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut angles = 0;
    let mut in_initializer = false;
    let mut at = 0;
    while let Some(token) = outer.get(at) {
        match token.text {
            "," if angles <= 0 => {
                items.push(&outer[start..at]);
                start = at + 1;
                in_initializer = false;
            }
            "=" if angles <= 0 => in_initializer = true,
            // Here a `<` compares, unless it is part of a type as in `vector<int, 2>(..)`.
            _ if in_initializer => {
                at += type_name(&outer[at..]).map_or(0, |(_, length)| length - 1)
            }
            _ => angles += angle_change(token),
        }
        at += 1;
    }
    items.push(&outer[start..]);
    items
}

/// What a declaration declares, given its outermost tokens. A function's prototype declares nothing.
pub(super) fn declarators(outer: &[Token<'_>], scope: &[String]) -> Vec<Declarator> {
    let mut found: Vec<Declarator> = Vec::new();
    for item in list_items(outer) {
        let Some(next) = declarator(item, found.first(), scope) else { break };
        found.push(next);
    }
    found
}

/// `first` is the one whose type it shares. A name that follows a block has an empty type.
pub(super) fn declarator(
    item: &[Token<'_>],
    first: Option<&Declarator>,
    scope: &[String],
) -> Option<Declarator> {
    let left = before(item, "=");
    let named = before(left, ":");
    if named.last()?.text == "(" {
        return None;
    }
    let mut names = Vec::new();
    let mut at = 0;
    while at < named.len() {
        match type_name(&named[at..]) {
            Some((name, length)) => {
                names.push((name, at));
                at += length;
            }
            None => at += 1,
        }
    }
    let (_, name_at) = names.pop()?;
    let (mut ty, type_at) = match first {
        Some(first) => (first.ty.clone(), 0),
        None => names.pop().unwrap_or_default(),
    };
    let mut qualifiers: Vec<String> = names.iter().map(|(word, _)| word.last().into()).collect();
    let mut after_colons = left.split(|token| token.text == ":").skip(1);
    // Slang can also write `var name : Type`, and a parameter `name : Type`.
    if ty.path.is_empty() || matches!(ty.last(), "var" | "let") {
        if let Some((stated, _)) = after_colons.next().and_then(type_name) {
            ty = stated;
        }
    }
    if let Some(first) = first {
        qualifiers.clone_from(&first.qualifiers);
    }
    let is_array = left[type_at..].iter().any(|token| token.text == "[");
    Some(Declarator {
        scope: scope.into(),
        name: named[name_at].text.into(),
        qualifiers,
        is_scalar: !is_array && scalar_type(ty.last()).is_some(),
        is_array,
        is_unsized: named.get(name_at + 1).is_some_and(|next| next.text == "[" && next.length == 2),
        ty,
        width: after_colons.next().and_then(<[_]>::first).map(|token| token.text.into()),
        is_initialized: left.len() < item.len(),
        initializer: None,
        is_decorated: named[..type_at].iter().any(|token| matches!(token.text, "[" | "(")),
        comment: Vec::new(),
        run: named[name_at].run,
    })
}

/// That of one declarator. `item` has its outermost tokens, and `all` every token of its statement.
pub(super) fn initializer(item: &[Token<'_>], all: &[Token<'_>]) -> Option<Initializer> {
    let left = before(item, "=");
    let whole = |outer: &Token<'_>| {
        let start = all.iter().position(|token| ptr::eq(token.span, outer.span));
        start.and_then(|start| all.get(start..start + outer.length)).unwrap_or_default()
    };
    let value: Vec<_> = item.get(left.len() + 1..)?.iter().flat_map(whole).collect();
    // Attributes have brackets too, but come before any word.
    let after_attributes = before(left, ":").iter().skip_while(|token| !token.is_word());
    let brackets = after_attributes.filter(|token| token.text == "[").flat_map(whole);
    let words = value.iter().filter(|token| token.is_word());
    Some(Initializer {
        dimensions: on_one_line(brackets),
        text: on_one_line(value.iter().copied()),
        words: words.map(|token| token.text.into()).collect(),
        last_run: value.last()?.run,
    })
}

/// Tokens that touch in the source touch here too, since they may be one operator.
fn on_one_line<'a, 't: 'a>(tokens: impl Iterator<Item = &'a Token<'t>>) -> String {
    let mut text = String::new();
    let mut end = None;
    for token in tokens {
        if end.is_some_and(|end| end != token.span.text.start) {
            text.push(' ');
        }
        text += token.text;
        end = Some(token.span.text.end);
    }
    text
}

/// The argument of each `name<argument>`, and of each `.Store(address, value)` as if that named
/// the value's type.
pub(super) fn generic_arguments<'t>(tokens: &[Token<'t>]) -> Vec<(Token<'t>, TypeName)> {
    let mut found = Vec::new();
    let has_stores = tokens.iter().any(|token| token.text.starts_with("Store"));
    let mut declared_at = HashMap::new();
    for at in 1..tokens.len() {
        let previous = &tokens[at - 1];
        let ends_type = match previous.span.kind {
            Kind::Word => previous.text != "return",
            _ => matches!(previous.text, ">" | ">>"),
        };
        match tokens[at].text {
            "<" if ends_type => {
                let arguments = type_name(&tokens[at - 1..]).map(|(ty, _)| ty.arguments);
                found.extend(arguments.into_iter().flatten().map(|ty| (*previous, ty)));
            }
            "(" if matches!(previous.text, "Store" | "StoreAligned") => {
                found.extend(stored_type(tokens, at, &declared_at).map(|ty| (*previous, ty)));
            }
            name if has_stores && ends_type => {
                declared_at.insert(name, at);
            }
            _ => {}
        }
    }
    found
}

/// The type of the second argument of the call that opens at `open`. That is the type before the
/// nearest declaration of its name, or else the name itself, for the caller to look up.
fn stored_type(
    tokens: &[Token<'_>],
    open: usize,
    declared_at: &HashMap<&str, usize>,
) -> Option<TypeName> {
    const LONGEST_TYPE: usize = 16;
    let arguments = outermost(inside(&tokens[open..]));
    let value = arguments.split(|token| token.text == ",").nth(1)?;
    let name = value.iter().rfind(|token| token.is_word())?.text;
    let Some(&at) = declared_at.get(name) else {
        return Some(TypeName { path: vec![name.into()], arguments: Vec::new() });
    };
    let ends_there =
        |start: usize| type_name(&tokens[start..at]).filter(|(_, length)| start + length == at);
    let (ty, _) = (at.saturating_sub(LONGEST_TYPE)..at).find_map(ends_there)?;
    // `let value = Type(..)`
    let initializer = || Some(type_name(tokens.get(at + 2..)?)?.0);
    if matches!(ty.last(), "var" | "let") { initializer() } else { Some(ty) }
}
