//! Tokens to indented text.
//!
//! This knows only the Rust that our emitters write. A general formatter would need `syn`'s
//! `full` feature and a second parse, in every user's build.

use crate::collections::IntoVec;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use std::fmt::Write;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// A piece of one statement.
enum Node {
    Text(String),
    /// Bracketed items with commas between, on one line if they fit.
    List {
        delimiter: Delimiter,
        items: Vec<Vec<Node>>,
        width: usize,
    },
    /// Braces that always take several lines.
    Block(TokenStream, Body),
}

#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// Set apart by blank lines.
    Items,
    Statements,
    /// Struct fields or match arms, each ending in a comma.
    Fields,
}

/// What came before, which decides whether a space follows.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// Nothing, or a prefix such as `&` or `::`.
    Glue,
    /// A name, a literal or a closing bracket.
    Value,
    /// A keyword, an operator or a separator.
    Gap,
}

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

    fn statement(&mut self, nodes: Vec<Node>) {
        self.indent();
        self.nodes(nodes, 0);
        self.text.push('\n');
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

impl Node {
    fn text(&self) -> &str {
        if let Node::Text(text) = self { text } else { "" }
    }

    /// Whether it is the body of a struct literal, or an array of several elements.
    fn is_literal(&self) -> bool {
        match self {
            Node::List { delimiter: Delimiter::Brace, .. } => true,
            Node::List { delimiter: Delimiter::Bracket, items, .. } => items.len() > 1,
            _ => false,
        }
    }

    fn width(&self) -> usize {
        match self {
            Node::Text(text) => text.len(),
            Node::List { width, .. } => *width,
            Node::Block(..) => 1,
        }
    }
}

fn list_items(tokens: TokenStream) -> Vec<Vec<Node>> {
    let (mut items, mut line) = (Vec::new(), Line { is_nested: true, ..Line::default() });
    for token in tokens {
        if line.angles == 0 && matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ',') {
            items.push(
                std::mem::replace(&mut line, Line { is_nested: true, ..Line::default() }).finish(),
            );
        } else {
            line.push(token, false);
        }
    }
    if !line.is_empty() {
        items.push(line.finish());
    }
    items
}

/// One statement or list item while its tokens arrive.
struct Line {
    nodes: Vec<Node>,
    text: String,
    after: After,
    /// The first character of what may be a two-character operator.
    held: Option<char>,
    angles: u32,
    in_closure_parameters: bool,
    /// What the statement's braces hold, once a keyword has told.
    body: Option<Body>,
    is_nested: bool,
}

impl Default for Line {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            text: String::new(),
            after: After::Glue,
            held: None,
            angles: 0,
            in_closure_parameters: false,
            body: None,
            is_nested: false,
        }
    }
}

impl Line {
    fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.text.is_empty() && self.held.is_none()
    }

    fn finish(mut self) -> Vec<Node> {
        self.release();
        self.flush();
        self.nodes
    }

    fn flush(&mut self) {
        if !self.text.is_empty() {
            self.nodes.push(Node::Text(std::mem::take(&mut self.text)));
        }
    }

    fn space_if(&mut self, wanted: bool) {
        if wanted {
            self.text.push(' ');
        }
    }

    fn release(&mut self) {
        if let Some(symbol) = self.held {
            self.held = None;
            self.symbol(symbol);
        }
    }

    /// Adds a token, and says whether it ends the statement.
    fn push(&mut self, token: TokenTree, ends_at_comma: bool) -> bool {
        if let (Some(first), TokenTree::Punct(second)) = (self.held, &token) {
            if let pair @ ((':', ':') | ('-' | '=', '>') | ('=', '=') | ('.', '.')) =
                (first, second.as_char())
            {
                self.held = None;
                self.pair(pair);
                return false;
            }
        }
        self.release();
        let spaced = !matches!(self.after, After::Glue);
        match token {
            TokenTree::Punct(punct) => match (punct.as_char(), punct.spacing()) {
                (symbol @ (':' | '-' | '=' | '.'), Spacing::Joint) => self.held = Some(symbol),
                (symbol, _) => {
                    self.symbol(symbol);
                    return symbol == ';' || symbol == ',' && ends_at_comma && self.angles == 0;
                }
            },
            TokenTree::Literal(literal) => {
                self.space_if(spaced);
                let _ = write!(self.text, "{literal}");
                self.after = After::Value;
            }
            TokenTree::Ident(word) => {
                let is_lifetime = self.text.ends_with('\'');
                self.space_if(spaced);
                let start = self.text.len();
                let _ = write!(self.text, "{word}");
                self.after = match &self.text.as_bytes()[start..] {
                    b"as" | b"const" | b"dyn" | b"for" | b"mut" | b"use" | b"unsafe" | b"let" => {
                        After::Gap
                    }
                    keyword @ (b"fn" | b"impl" | b"struct" | b"match") => {
                        self.body = Some(match keyword {
                            b"fn" => Body::Statements,
                            b"impl" => Body::Items,
                            _ => Body::Fields,
                        });
                        After::Gap
                    }
                    _ if is_lifetime => After::Gap,
                    _ => After::Value,
                };
            }
            TokenTree::Group(group) => return self.group(group.delimiter(), group.stream()),
        }
        false
    }

    fn group(&mut self, delimiter: Delimiter, tokens: TokenStream) -> bool {
        let is_brace = matches!(delimiter, Delimiter::Brace);
        let is_assertions = is_brace && self.text.ends_with(" =");
        let body = if is_assertions { Some(Body::Statements) } else { self.body };
        self.space_if(
            matches!(self.after, After::Gap) || is_brace && matches!(self.after, After::Value),
        );
        self.flush();
        self.after = After::Value;
        if let (true, Some(body), false) = (is_brace, body, self.is_nested) {
            self.nodes.push(Node::Block(tokens, body));
            return !is_assertions;
        }
        let items = list_items(tokens);
        let mut width = if is_brace { 2 } else { 0 } + 2 * items.len().max(1);
        for item in &items {
            for node in item {
                width += node.width();
            }
        }
        self.nodes.push(Node::List { delimiter, items, width });
        false
    }

    fn pair(&mut self, (first, second): (char, char)) {
        let is_prefix = first == second && first != '=';
        self.space_if(!is_prefix || matches!(self.after, After::Gap));
        self.text.push(first);
        self.text.push(second);
        self.after = if is_prefix { After::Glue } else { After::Gap };
    }

    fn symbol(&mut self, symbol: char) {
        let (space, after) = match symbol {
            ',' | ';' | ':' => (false, After::Gap),
            '=' | '+' => (true, After::Gap),
            '.' | '!' => (false, After::Glue),
            '<' => {
                self.angles += 1;
                (false, After::Glue)
            }
            '>' => {
                self.angles = self.angles.saturating_sub(1);
                (false, After::Value)
            }
            '|' if self.in_closure_parameters => (false, After::Gap),
            _ => (!matches!(self.after, After::Glue), After::Glue),
        };
        self.in_closure_parameters ^= symbol == '|';
        self.space_if(space);
        self.text.push(symbol);
        self.after = after;
    }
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
