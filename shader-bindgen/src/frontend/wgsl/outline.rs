//! WGSL text as tokens and top-level items. It knows no more grammar than where an item ends.

use crate::frontend::scan::{
    Syntax,
    lex::{self, Span},
};
use std::{collections::HashMap, ops::Range};

pub(crate) static SYNTAX: Syntax =
    Syntax { has_preprocessor: false, is_joined: true, ..Syntax::C_LIKE };

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// `enable`, `requires` or `diagnostic`.
    Directive,
    Const,
    Override,
    Var,
    Alias,
    Struct,
    Function,
    Assert,
    /// WESL's `import`.
    Import,
    /// WESL's items in braces, under one condition.
    Block,
    Unknown,
}

/// Its ranges and indices count tokens.
#[derive(Clone)]
pub(super) struct Item {
    pub kind: Kind,
    pub tokens: Range<usize>,
    /// The first after its attributes.
    pub keyword: usize,
    pub name: Option<usize>,
}

impl Item {
    /// Whether `declarations_only` passes over it.
    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Assert)
    }
}

pub(super) struct Outline<'t> {
    pub text: &'t str,
    spans: Vec<Span>,
    pub items: Vec<Item>,
    /// The index of the item that has each name.
    by_name: HashMap<&'t str, usize>,
}

impl<'t> Outline<'t> {
    pub fn of(text: &'t str) -> Self {
        let spans = lex::lex(text, &SYNTAX);
        let mut outline = Self { text, spans, items: Vec::new(), by_name: HashMap::new() };
        outline.items = outline.items_in(0..outline.len());
        outline.by_name = outline.items.iter().map(|item| outline.name(item)).zip(0..).collect();
        outline
    }

    /// The number of tokens.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Empty beyond the end.
    pub fn token(&self, index: usize) -> &'t str {
        self.spans.get(index).map_or("", |span| &self.text[span.text.clone()])
    }

    /// The token that lies some places before another. It is empty before the start.
    pub fn before(&self, index: usize, places: usize) -> &'t str {
        index.checked_sub(places).map_or("", |index| self.token(index))
    }

    pub fn position(&self, word: &str) -> Option<usize> {
        self.words(0..self.len()).position(|token| token == word)
    }

    pub fn words(&self, tokens: Range<usize>) -> impl Iterator<Item = &'t str> {
        tokens.map(|index| self.token(index))
    }

    /// The bytes from the first of some tokens to the last.
    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        self.spans[tokens.start].text.start..self.spans[tokens.end - 1].text.end
    }

    pub fn name(&self, item: &Item) -> &'t str {
        item.name.map_or("", |index| self.token(index))
    }

    pub fn item_named(&self, name: &str) -> Option<&Item> {
        self.by_name.get(name).map(|index| &self.items[*index])
    }

    pub fn items_of(&self, kind: Kind) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.kind == kind)
    }

    /// The tokens of the path that starts here, such as `a::b::c`. A word alone is a path too.
    pub fn path(&self, start: usize) -> Range<usize> {
        let mut end = start + 1;
        while self.token(end) == "::" && end + 1 < self.len() {
            end += 2;
        }
        start..end
    }

    /// The comments above some tokens and after them.
    pub fn comment(&self, tokens: &Range<usize>) -> Vec<String> {
        let first = &self.spans[tokens.start];
        let last = &self.spans[tokens.end - 1];
        let above = &self.text[first.above.clone()];
        let after = &self.text[last.after.clone()];
        lex::comment_lines(&format!("{above}\n{after}"))
    }

    /// The space and comments between a token and the one before.
    pub fn gap_before(&self, index: usize) -> &'t str {
        let start = index.checked_sub(1).map_or(0, |before| self.spans[before].text.end);
        &self.text[start..self.spans[index].text.start]
    }

    /// Whether WESL's `@if`, `@elif` or `@else` starts here.
    pub fn is_condition(&self, at: usize) -> bool {
        self.token(at) == "@" && matches!(self.token(at + 1), "if" | "elif" | "else")
    }

    /// Whether an attribute among these tokens makes an entry point.
    pub fn has_stage(&self, mut tokens: Range<usize>) -> bool {
        const STAGES: &str =
            "vertex fragment compute task mesh ray_generation any_hit closest_hit miss";
        let is_stage = |word| STAGES.split(' ').any(|stage| stage == word);
        tokens.any(|at| self.token(at) == "@" && is_stage(self.token(at + 1)))
    }

    pub fn is_entry_point(&self, item: &Item) -> bool {
        self.has_stage(item.tokens.start..item.keyword)
    }

    /// Whether an item or one of its members has an attribute.
    pub fn has_attribute(&self, item: &Item, name: &str) -> bool {
        item.tokens.clone().any(|at| self.words(at..at + 2).eq(["@", name]))
    }

    /// Whether Rust has a use for a declaration that nothing needs. A stage's inputs may hold a
    /// `bool`, which has no layout.
    pub fn is_for_host(&self, item: &Item) -> bool {
        let has = |words: [&str; 2]| item.tokens.clone().any(|at| self.words(at..at + 2).eq(words));
        match item.kind {
            Kind::Var => self.has_attribute(item, "group") || has(["<", "immediate"]),
            Kind::Struct => !(self.has_attribute(item, "builtin") && has([":", "bool"])),
            Kind::Alias => false,
            _ => true,
        }
    }

    /// Whether this is WESL's `public` or `private` before an item.
    pub fn is_visibility(&self, at: usize) -> bool {
        matches!(self.token(at), "public" | "private")
    }

    /// The whole text in pieces, in the order that WGSL demands of files that were joined.
    pub fn with_directives_first(&self) -> Vec<Range<usize>> {
        let directives = self.items_of(Kind::Directive).map(|item| self.bytes(&item.tokens));
        let mut pieces: Vec<_> = directives.collect();
        let starts = [0].into_iter().chain(pieces.iter().map(|bytes| bytes.end));
        let ends = pieces.iter().map(|bytes| bytes.start).chain([self.text.len()]);
        let others: Vec<_> = starts.zip(ends).map(|(start, end)| start..end).collect();
        pieces.extend(others);
        pieces
    }

    /// The items in a block's braces.
    pub fn inside(&self, block: &Item) -> Vec<Item> {
        self.items_in(block.keyword + 1..block.tokens.end - 1)
    }

    /// The items, and then those in blocks.
    pub fn all_items(&self) -> Vec<Item> {
        let mut all = self.items.clone();
        let mut next = 0;
        while let Some(item) = all.get(next) {
            if item.kind == Kind::Block {
                all.extend(self.inside(item));
            }
            next += 1;
        }
        all
    }

    /// A struct's members, each with its comma. Other items have none.
    pub fn members(&self, item: &Item) -> Vec<Item> {
        let mut members = Vec::new();
        if item.kind != Kind::Struct {
            return members;
        }
        let close = item.tokens.end - 1;
        let mut start = self.find(item.keyword..close, "{") + 1;
        while start < close {
            let name = self.after_attributes(start);
            // A comma in a type's arguments is not followed by another member.
            let starts_member = |at: usize| self.token(self.after_attributes(at) + 1) == ":";
            let next = (name + 1..close).find(|at| self.token(at - 1) == "," && starts_member(*at));
            let tokens = start..next.unwrap_or(close);
            start = tokens.end;
            members.push(Item { kind: Kind::Unknown, tokens, keyword: name, name: Some(name) });
        }
        members
    }

    fn items_in(&self, tokens: Range<usize>) -> Vec<Item> {
        let mut items = Vec::new();
        let mut start = tokens.start;
        while start < tokens.end {
            let mut keyword = self.after_attributes(start);
            if self.is_visibility(keyword) {
                keyword = self.after_attributes(keyword + 1);
            }
            let kind = self.kind_at(keyword);
            let has_body = matches!(kind, Kind::Struct | Kind::Function | Kind::Block);
            let last = self.find(keyword..tokens.end, if has_body { "{" } else { ";" });
            let end = self.after_group(last).min(tokens.end);
            if self.token(start) != ";" {
                let name = self.name_among(keyword..end, kind).filter(|name| *name < end);
                items.push(Item { kind, tokens: start..end, keyword, name });
            }
            start = end;
        }
        items
    }

    fn kind_at(&self, keyword: usize) -> Kind {
        match (self.token(keyword), self.token(keyword + 1)) {
            ("enable" | "requires" | "diagnostic", _) => Kind::Directive,
            ("fn", _) | ("virtual" | "override", "fn") => Kind::Function,
            ("const", _) => Kind::Const,
            ("override", _) => Kind::Override,
            ("var", _) => Kind::Var,
            ("alias", _) => Kind::Alias,
            ("struct", _) => Kind::Struct,
            ("const_assert", _) => Kind::Assert,
            ("import", _) => Kind::Import,
            ("{", _) => Kind::Block,
            _ => Kind::Unknown,
        }
    }

    /// `tokens` starts at the item's keyword.
    fn name_among(&self, tokens: Range<usize>, kind: Kind) -> Option<usize> {
        use Kind::*;
        match (kind, self.token(tokens.start + 1)) {
            (Directive | Assert | Import | Block | Unknown, _) => None,
            (Var, "<") => Some(self.find(tokens, ">") + 1),
            (Function, "fn") => Some(tokens.start + 2),
            _ => Some(tokens.start + 1),
        }
    }

    pub fn after_attributes(&self, mut at: usize) -> usize {
        while self.token(at) == "@" {
            at = self.after_attribute(at);
        }
        at
    }

    pub fn after_attribute(&self, at: usize) -> usize {
        if self.token(at + 2) == "(" { self.after_group(at + 2) } else { at + 2 }
    }

    /// The first such token outside all brackets, or else the range's end.
    fn find(&self, Range { mut start, end }: Range<usize>, wanted: &str) -> usize {
        while start < end && self.token(start) != wanted {
            start = self.after_group(start);
        }
        start.min(end)
    }

    /// The token after this one, or after the bracket that closes it.
    pub fn after_group(&self, mut at: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.token(at) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            at += 1;
            if depth <= 0 || at >= self.spans.len() {
                return at;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_end_where_the_grammar_ends_them() {
        let outline = Outline::of(
            "enable f16; struct A { b: array<f32, 2>, }; /* fn /* no */ x() {} */
             @group(0) @binding(0) var<storage, read> c: A;
             @compute @workgroup_size(1) fn main() { if true { let d = 1; } } const e = 1;",
        );
        let found: Vec<_> =
            outline.items.iter().map(|item| (item.kind, outline.name(item))).collect();
        use Kind::*;
        assert_eq!(
            found,
            [(Directive, ""), (Struct, "A"), (Var, "c"), (Function, "main"), (Const, "e")]
        );
    }

    #[test]
    fn any_part_of_a_text_has_an_outline() {
        let text = "@a(1) var<x> y; struct S { @b z: T } override fn f() {} ) } @";
        for start in 0..text.len() {
            for end in start..text.len() {
                let outline = Outline::of(&text[start..end]);
                assert!(outline.items.iter().all(|item| !outline.bytes(&item.tokens).is_empty()));
            }
        }
    }
}
