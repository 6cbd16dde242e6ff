//! Which words of an item name something outside it.

use super::outline::{Item, Kind, Outline};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// A top-level item, its own name included, or a keyword, or something predeclared.
    Outer,
    /// A parameter, or what a statement declares.
    Local,
    /// A member, an attribute, a number or punctuation.
    Other,
}

/// One for each of the item's tokens.
pub(super) fn roles(outline: &Outline<'_>, item: &Item) -> Vec<Role> {
    let mut scopes = Scopes::default();
    let role = |at: usize| {
        let (before, word) = (outline.token(at.wrapping_sub(1)), outline.token(at));
        let is_name = word.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let is_member = item.kind == Kind::Struct && outline.token(at + 1) == ":";
        let has_own_words = |attribute| {
            matches!(attribute, "builtin" | "interpolate" | "diagnostic" | "early_depth_test")
        };
        if before == "@" && has_own_words(word) {
            scopes.skip_until = outline.after_group(at + 1);
        }
        if !is_name {
            scopes.pass(word);
            Role::Other
        } else if matches!(before, "." | "@")
            || is_member
            || at < scopes.skip_until
            || item.kind == Kind::Directive
        {
            Role::Other
        } else if item.kind == Kind::Function {
            scopes.role(outline, at)
        } else {
            Role::Outer
        }
    };
    item.tokens.clone().map(role).collect()
}

#[derive(Default)]
struct Scopes<'t> {
    /// Each with the depth of the braces that it lasts through.
    locals: Vec<(&'t str, usize)>,
    /// Declared, but not in scope before the next `;` or `{`.
    pending: Vec<&'t str>,
    depth: usize,
    /// Between `for` and its body, whose scope the counter has.
    in_for: bool,
    skip_until: usize,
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
        self.locals.retain(|(_, own)| *own <= depth);
        self.locals.extend(self.pending.drain(..).map(|name| (name, depth)));
    }

    fn role(&mut self, outline: &Outline<'t>, at: usize) -> Role {
        let (word, back) = (outline.token(at), |count| outline.token(at.wrapping_sub(count)));
        let is_parameter = self.depth == 0 && outline.token(at + 1) == ":";
        let is_declared = matches!(back(1), "let" | "var" | "const")
            || (back(4), back(3), back(1)) == ("var", "<", ">");
        self.in_for |= word == "for";
        if is_parameter || is_declared {
            self.pending.push(word);
            Role::Local
        } else if self.locals.iter().any(|(name, _)| *name == word) {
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
            fn g(x: X) { _ = x; } struct S { x: X }";
        let text = expected.replace('X', "x");
        let (outline, marked) = (Outline::of(&text), Outline::of(expected));
        let all =
            outline.items.iter().flat_map(|item| item.tokens.clone().zip(roles(&outline, item)));
        for (at, role) in all.filter(|(at, _)| outline.token(*at) == "x") {
            assert_eq!(role == Role::Outer, marked.token(at) == "X", "token {at}");
        }
    }
}
