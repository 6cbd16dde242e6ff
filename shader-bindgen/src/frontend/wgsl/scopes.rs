//! Which words of an item name something outside it.

use super::outline::{Item, Kind, Outline};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// A top-level item, its own name included, or a keyword, or something predeclared.
    Outer,
    /// A parameter, or what a statement declares.
    Local,
    /// A member, an attribute, a number or punctuation.
    Other,
}

/// Gives the index and the role of each of an item's tokens.
pub(super) fn roles(outline: &Outline<'_>, item: &Item) -> Vec<(usize, Role)> {
    let mut scopes = Scopes::default();
    // The words up to here are the language's own, as in `@builtin(position)` and `var<storage>`.
    let mut fixed_until = if item.kind == Kind::Directive { item.tokens.end } else { 0 };
    let role = |at: usize| {
        let word = outline.token(at);
        let before = outline.before(at, 1);
        match (before, word) {
            ("@", "builtin" | "interpolate" | "diagnostic" | "early_depth_test") => {
                fixed_until = outline.after_group(at + 1);
            }
            ("var", "<") => fixed_until = at + if outline.token(at + 2) == "," { 4 } else { 2 },
            _ => {}
        }
        let is_member = item.kind == Kind::Struct && outline.token(at + 1) == ":";
        if !word.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            scopes.pass(word);
            Role::Other
        } else if matches!(before, "." | "@" | "::") || is_member || at < fixed_until {
            Role::Other
        } else if item.kind == Kind::Function && outline.token(at + 1) != "::" {
            scopes.role(outline, at)
        } else {
            Role::Outer
        }
    };
    item.tokens.clone().zip(item.tokens.clone().map(role)).collect()
}

pub(super) fn words_with<'t>(role: Role, outline: &Outline<'t>, item: &Item) -> Vec<&'t str> {
    let found = roles(outline, item).into_iter().filter(|(_, found)| *found == role);
    found.map(|(at, _)| outline.token(at)).collect()
}

/// Gives some items, all that they reach and the directives, in the text's order.
pub(super) fn with_all_needed<'o>(
    outline: &'o Outline<'_>,
    items: impl Iterator<Item = &'o Item>,
) -> Vec<&'o Item> {
    let mut pending: Vec<_> = items.chain(outline.items_of(Kind::Directive)).collect();
    let mut seen = HashSet::new();
    let mut needed = Vec::new();
    while let Some(item) = pending.pop() {
        if seen.insert(item.tokens.start) {
            needed.push(item);
            let words = words_with(Role::Outer, outline, item);
            pending.extend(words.iter().filter_map(|word| outline.item_named(word)));
        }
    }
    needed.sort_by_key(|item| item.tokens.start);
    needed
}

#[derive(Default)]
struct Scopes<'t> {
    /// The locals in scope, each with the depth of the braces that it lasts through.
    locals: Vec<(&'t str, usize)>,
    /// How many of those have each name.
    counts: HashMap<&'t str, usize>,
    /// These are declared, but not in scope before the next `;` or `{`.
    pending: Vec<&'t str>,
    depth: usize,
    /// It is between `for` and its body, whose scope the counter has.
    in_for: bool,
}

impl<'t> Scopes<'t> {
    fn pass(&mut self, symbol: &str) {
        match symbol {
            "{" => (self.depth, self.in_for) = (self.depth + 1, false),
            "}" => self.depth = self.depth.saturating_sub(1),
            ";" => {}
            _ => return,
        }
        let depth = self.depth + usize::from(self.in_for);
        let lasting = self.locals.partition_point(|(_, declared_at)| *declared_at <= depth);
        for (name, _) in self.locals.drain(lasting..) {
            self.counts.entry(name).and_modify(|count| *count -= 1);
        }
        for name in self.pending.drain(..) {
            self.locals.push((name, depth));
            *self.counts.entry(name).or_default() += 1;
        }
    }

    fn role(&mut self, outline: &Outline<'t>, at: usize) -> Role {
        let word = outline.token(at);
        let before = [4, 3, 1].map(|places| outline.before(at, places));
        let is_parameter = self.depth == 0 && outline.token(at + 1) == ":";
        self.in_for |= word == "for";
        if is_parameter || matches!(before, [.., "let" | "var" | "const"] | ["var", "<", ">"]) {
            self.pending.push(word);
            Role::Local
        } else if self.counts.get(word).is_some_and(|count| *count > 0) {
            Role::Local
        } else {
            Role::Outer
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_hides_an_outer_name_only_within_its_scope() {
        // `X` stands where WGSL's rules see the outer `x`.
        let expected = "fn f(@builtin(x) p: X) -> X { { let x = X.x; _ = x; } _ = X;
            for (var<function> x = X; x < 1; x++) { _ = x; } return X; }
            fn g(x: X) { _ = x + X::x; } var<x, x> y: X; struct S { x: X }";
        let text = expected.replace('X', "x");
        let outline = Outline::of(&text);
        let marked = Outline::of(expected);
        let all = outline.items.iter().flat_map(|item| roles(&outline, item));
        for (at, role) in all.filter(|(at, _)| outline.token(*at) == "x") {
            assert_eq!(role == Role::Outer, marked.token(at) == "X", "token {at}");
        }
    }
}
