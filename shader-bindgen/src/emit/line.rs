//! From the tokens of one statement to spaced text, lists and blocks, which `format` lays out.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use std::fmt::Write;

/// A piece of one statement.
pub(super) enum Node {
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
pub(super) enum Body {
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

impl Node {
    pub fn text(&self) -> &str {
        if let Node::Text(text) = self { text } else { "" }
    }

    /// Whether it is the body of a struct literal, or an array of several elements.
    pub fn is_literal(&self) -> bool {
        match self {
            Node::List { delimiter: Delimiter::Brace, .. } => true,
            Node::List { delimiter: Delimiter::Bracket, items, .. } => items.len() > 1,
            _ => false,
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Node::Text(text) => text.len(),
            Node::List { width, .. } => *width,
            Node::Block(..) => 1,
        }
    }
}

pub(super) fn list_items(tokens: TokenStream) -> Vec<Vec<Node>> {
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
pub(super) struct Line {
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
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.text.is_empty() && self.held.is_none()
    }

    pub fn finish(mut self) -> Vec<Node> {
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
    pub fn push(&mut self, token: TokenTree, ends_at_comma: bool) -> bool {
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
