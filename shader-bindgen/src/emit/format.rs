//! Tokens to indented text.
//!
//! This knows only the Rust that our emitters write. A general formatter would need `syn` and a
//! second parse, in every user's build.

use super::line::{Body, Line, Node, list_items};
use crate::collections::IntoVec;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::fmt::Write;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

#[derive(Default)]
pub(super) struct Printer {
    pub text: String,
    depth: usize,
}

impl Printer {
    /// Adds lines that are already formatted.
    pub fn lines(&mut self, text: &str) {
        for line in text.lines() {
            if !line.is_empty() {
                self.indent();
            }
            self.text.push_str(line);
            self.text.push('\n');
        }
    }

    pub fn blank_line(&mut self) {
        if !self.text.ends_with("{\n") && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn open_module(&mut self, head: TokenStream) {
        self.items(head);
        self.text.pop();
        self.text.push_str(" {\n");
        self.depth += 1;
    }

    pub fn close_module(&mut self) {
        self.depth -= 1;
        self.lines("}");
    }

    pub fn items(&mut self, tokens: TokenStream) {
        self.body(tokens, Body::Items);
    }

    fn indent(&mut self) {
        for _ in 0..self.depth {
            self.text.push_str(INDENT);
        }
    }

    fn body(&mut self, tokens: TokenStream, body: Body) {
        let mut line = Line::default();
        let (mut tokens, mut is_fresh, mut was_short) = (tokens.into_iter(), true, false);
        while let Some(token) = tokens.next() {
            let starts_attribute = line.is_empty()
                && matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '#');
            let is_short = is_fresh
                && matches!(&token, TokenTree::Ident(word) if word == "use" || word == "unsafe");
            if is_fresh && body == Body::Items && !(is_short && was_short) {
                self.blank_line();
            }
            is_fresh = false;
            if starts_attribute {
                if let Some(TokenTree::Group(attribute)) = tokens.next() {
                    self.attribute(attribute.stream());
                }
            } else if line.push(token, body == Body::Fields) {
                let nodes = std::mem::take(&mut line).finish();
                was_short =
                    ["use ", "unsafe impl"].iter().any(|start| nodes[0].text().starts_with(start));
                self.statement(nodes);
                is_fresh = true;
            }
        }
        if !line.is_empty() {
            self.statement(line.finish());
        }
    }

    fn attribute(&mut self, tokens: TokenStream) {
        let mut parts = tokens.clone().into_iter();
        if let (Some(TokenTree::Ident(name)), Some(TokenTree::Literal(text))) =
            (parts.next(), parts.nth(1))
        {
            let marker = if name == "doc" { "///" } else { "//" };
            let text = unquote(&text.to_string());
            self.indent();
            let _ = writeln!(self.text, "{marker}{}{text}", if text.is_empty() { "" } else { " " });
        } else {
            let inner = list_items(tokens).into_iter().flatten();
            self.statement(
                [Node::Text("#[".into())]
                    .into_iter()
                    .chain(inner)
                    .chain([Node::Text("]".into())])
                    .into_vec(),
            );
        }
    }

    fn statement(&mut self, mut nodes: Vec<Node>) {
        self.indent();
        let value = split_constant(&mut nodes);
        self.nodes(nodes, 0);
        if let Some(value) = value {
            self.constant_value(value);
        }
        self.text.push('\n');
    }

    /// On the constant's line if it can start there, unless only the next line holds it whole.
    fn constant_value(&mut self, value: Vec<Node>) {
        let whole: usize = value.iter().map(Node::width).sum();
        let (here, below) = (self.column() + 1, (self.depth + 1) * INDENT.len());
        let fits_only_below = here + whole > WIDTH && below + whole <= WIDTH;
        let breaks = usize::from(fits_only_below || here + value[0].width() >= WIDTH);
        self.depth += breaks;
        if breaks == 0 {
            self.text.push(' ');
        } else {
            self.text.push('\n');
            self.indent();
        }
        self.nodes(value, 0);
        self.depth -= breaks;
    }

    fn column(&self) -> usize {
        let (bytes, mut column) = (self.text.as_bytes(), 0);
        while column < bytes.len() && bytes[bytes.len() - 1 - column] != b'\n' {
            column += 1;
        }
        column
    }

    /// `trailing` is the width of what follows on the line.
    fn nodes(&mut self, nodes: Vec<Node>, trailing: usize) {
        let mut nodes = nodes.into_iter();
        while let Some(node) = nodes.next() {
            match node {
                Node::Text(text) => self.text.push_str(&text),
                Node::Block(tokens, _) if tokens.is_empty() => self.text.push_str("{}"),
                Node::Block(tokens, body) => {
                    self.text.push_str("{\n");
                    self.depth += 1;
                    self.body(tokens, body);
                    self.depth -= 1;
                    self.indent();
                    self.text.push('}');
                }
                Node::List { delimiter, items, width } => {
                    // A signature breaks at its parameters, anything else as late as it can.
                    let rest = nodes.as_slice();
                    let after = match rest {
                        [Node::Text(text), _, ..] if !text.starts_with(" ->") => text.len() + 1,
                        _ => rest.iter().map(Node::width).sum::<usize>() + trailing,
                    };
                    let fits = self.column() + width + after <= WIDTH;
                    self.list(delimiter, items, fits, after);
                }
            }
        }
    }

    fn list(
        &mut self,
        delimiter: Delimiter,
        mut items: Vec<Vec<Node>>,
        fits: bool,
        trailing: usize,
    ) {
        let (open, close, space) = match delimiter {
            Delimiter::Brace => ('{', '}', " "),
            Delimiter::Bracket => ('[', ']', ""),
            _ => ('(', ')', ""),
        };
        // A call's last argument may open its own brackets on the call's line.
        let hugs = delimiter == Delimiter::Parenthesis
            && items.last().and_then(|item| item.last()).is_some_and(Node::is_literal)
            && self.column()
                + items.iter().flatten().rev().skip(1).map(|node| node.width() + 2).sum::<usize>()
                < WIDTH;
        let is_one_expression =
            matches!(&items[..], [only] if only.iter().any(|node| node.text().contains("; ")));
        self.text.push(open);
        if fits || hugs || items.is_empty() || is_one_expression && delimiter == Delimiter::Bracket
        {
            let last = items.pop();
            self.text.push_str(if last.is_some() { space } else { "" });
            for item in items {
                self.nodes(item, 0);
                self.text.push_str(", ");
            }
            if let Some(last) = last {
                self.nodes(last, if fits { 0 } else { trailing + 1 });
                self.text.push_str(space);
            }
        } else {
            // A comma would change what `(x)`, `[T]` and `{ x }` mean.
            let is_call = delimiter == Delimiter::Parenthesis
                && self.text[..self.text.len() - 1]
                    .ends_with(|c: char| c.is_alphanumeric() || matches!(c, '>' | '_'));
            let has_field = items[0].first().is_some_and(|node| node.text().contains(": "));
            let comma = if items.len() > 1 || is_call || has_field && delimiter == Delimiter::Brace
            {
                ","
            } else {
                ""
            };
            self.depth += 1;
            for item in items {
                let is_rest = item.first().is_some_and(|node| node.text().starts_with(".."));
                self.text.push('\n');
                self.indent();
                self.nodes(item, 1);
                self.text.push_str(if is_rest { "" } else { comma });
            }
            self.depth -= 1;
            self.text.push('\n');
            self.indent();
        }
        self.text.push(close);
    }
}

/// Cuts a `pub const` after its `=`, and returns the value.
fn split_constant(nodes: &mut Vec<Node>) -> Option<Vec<Node>> {
    if !nodes[0].text().starts_with("pub const ") {
        return None;
    }
    let index = nodes.iter().position(|node| node.text().contains(" = "))?;
    let (left, right) = nodes[index].text().split_once(" = ")?;
    let (left, right) = (format!("{left} ="), right.to_string());
    let mut value = nodes.split_off(index);
    nodes.push(Node::Text(left));
    value[0] = Node::Text(right);
    Some(value)
}

/// The text of a string literal that holds no control characters.
fn unquote(literal: &str) -> String {
    let mut rest = &literal[1..literal.len() - 1];
    let mut text = String::with_capacity(rest.len());
    while let Some((before, escaped)) = rest.split_once('\\') {
        text.push_str(before);
        rest = match escaped.strip_prefix("u{").and_then(|code| code.split_once('}')) {
            Some((code, after)) => {
                text.extend(u32::from_str_radix(code, 16).ok().and_then(char::from_u32));
                after
            }
            None => {
                text.push_str(&escaped[..1]);
                &escaped[1..]
            }
        };
    }
    text + rest
}
