//! Expanding the macros that write declarations, so that the parser sees what the compiler does.
//!
//! Unlike the compiler's preprocessed text, the result keeps its comments, is shared by all sources
//! that include a header, and is there when a stored `.spv` stands in for the compiler. Where a
//! macro's definition is not certain the result is only a guess, and the compiler is asked.

use super::{
    lex::{self, Span, depth_change, is_name, starts_type_or_block},
    macros::Macros,
    pieces::{Code, Definition},
    syntax::Syntax,
};
use std::{borrow::Cow, collections::HashSet, sync::Arc};

/// How deep calls of macros may nest in each other's arguments.
const DEEPEST: u32 = 64;

#[derive(Clone)]
pub(super) struct Expansion {
    /// `None` if the code stays as it is.
    pub rewritten: Option<Arc<Rewritten>>,
    pub is_guess: bool,
    /// The braces of a function that are open at its end.
    pub function_depth: u32,
}

pub(super) struct Rewritten {
    pub text: String,
    pub tokens: Vec<Span>,
    /// `None` if nothing is left.
    pub code: Option<Code>,
}

pub(super) fn expand(
    text: &str,
    spans: &[Span],
    macros: &Macros,
    function_depth: u32,
    syntax: &Syntax,
) -> Expansion {
    let first = &spans[0];
    let mut end = if first.above.is_empty() { first.text.start } else { first.above.start };
    let mut words = Vec::new();
    for span in spans {
        words.push(Word { gap: &text[end..span.text.start], text: text[span.text.clone()].into() });
        end = span.text.end;
    }
    let mut expander = Expander {
        macros,
        active: HashSet::new(),
        budget: 100_000 + 64 * spans.len(),
        position: Position { function_depth, ..Position::default() },
        has_expanded: false,
        is_guess: false,
    };
    let Some(words) = expander.expand(words, 0) else {
        return Expansion { rewritten: None, is_guess: true, function_depth };
    };
    let rewritten = expander.has_expanded.then(|| {
        let mut rewritten: String =
            words.iter().flat_map(|word| [word.gap, &word.text, " "]).collect();
        rewritten += &text[spans[spans.len() - 1].after.clone()];
        let tokens = lex::lex(&rewritten, syntax);
        let code = Code::new(&rewritten, &tokens, 0..tokens.len());
        Arc::new(Rewritten { text: rewritten, tokens, code })
    });
    let function_depth = expander.position.function_depth;
    Expansion { rewritten, is_guess: expander.is_guess, function_depth }
}

#[derive(Clone)]
struct Word<'a> {
    /// The space and the comments before it.
    gap: &'a str,
    text: Cow<'a, str>,
}

enum Pending<'a> {
    Word(Word<'a>),
    /// From here on this macro may be expanded again.
    EndOf(&'a str),
}

/// Tells the bodies of functions, which declare nothing that we need, from all other code.
#[derive(Default)]
struct Position {
    function_depth: u32,
    parentheses: i32,
    head_has_parentheses: bool,
    head_has_keyword: bool,
}

impl Position {
    fn pass(&mut self, token: &str) {
        let is_function = self.head_has_parentheses && !self.head_has_keyword;
        match token {
            "{" if self.function_depth > 0 || is_function => {
                *self = Self { function_depth: self.function_depth + 1, ..Self::default() }
            }
            "}" if self.function_depth > 0 => self.function_depth -= 1,
            _ if self.function_depth > 0 => {}
            "{" | "}" | ";" => *self = Self::default(),
            "(" | ")" => {
                self.parentheses += depth_change(token);
                self.head_has_parentheses = true;
            }
            _ => self.head_has_keyword |= self.parentheses == 0 && starts_type_or_block(token),
        }
    }
}

struct Expander<'a> {
    macros: &'a Macros,
    /// The macros being expanded, whose names stand for themselves meanwhile.
    active: HashSet<&'a str>,
    /// How many more tokens macros may make.
    budget: usize,
    position: Position,
    has_expanded: bool,
    is_guess: bool,
}

impl<'a> Expander<'a> {
    /// `depth` counts the calls of which these words are an argument. `None` is for what only a
    /// compiler can do.
    fn expand(&mut self, words: Vec<Word<'a>>, depth: u32) -> Option<Vec<Word<'a>>> {
        let mut pending: Vec<_> = words.into_iter().rev().map(Pending::Word).collect();
        let mut done = Vec::new();
        while let Some(word) = self.next(&mut pending) {
            let Some(definition) = self.definition(&word.text, &pending, depth) else {
                if depth == 0 {
                    self.position.pass(&word.text);
                }
                done.push(word);
                continue;
            };
            let arguments = match &definition.parameters {
                Some(parameters) => self.arguments(parameters, &mut pending)?,
                None => Vec::new(),
            };
            let replacement = self.substitute(definition, &arguments, depth)?;
            self.active.insert(&definition.name);
            pending.push(Pending::EndOf(&definition.name));
            pending.extend(replacement.into_iter().rev().map(Pending::Word));
            if depth == 0 {
                done.push(Word { gap: word.gap, text: "".into() });
            }
            self.has_expanded = true;
        }
        Some(done)
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Word<'a>> {
        loop {
            match pending.pop()? {
                Pending::Word(word) => return Some(word),
                Pending::EndOf(name) => self.active.remove(name),
            };
        }
    }

    /// What to put in place of a token, if anything. Of several definitions, the longest says most.
    fn definition(
        &mut self,
        name: &str,
        pending: &[Pending<'a>],
        depth: u32,
    ) -> Option<&'a Definition> {
        let is_in_function = self.position.function_depth > 0;
        if is_in_function && !self.macros.has_unbalanced || !is_name(name) {
            return None;
        }
        let found = self.macros.by_name.get(name).filter(|_| !self.active.contains(name))?;
        let may_be_pasted = depth > 0 && self.macros.has_pasting && found.is_certain;
        if !found.may_declare() && !may_be_pasted {
            return None;
        }
        let definition = found.candidates.iter().max_by_key(|candidate| candidate.body.len())?;
        let next = pending.iter().rev().find_map(|next| match next {
            Pending::Word(word) => Some(&*word.text),
            Pending::EndOf(_) => None,
        });
        if definition.parameters.is_some() && next != Some("(") {
            return None;
        }
        if found.is_certain {
            return Some(definition);
        }
        // A header for several languages defines words such as `static` and `float3` for only one.
        let is_keyword = name.starts_with(char::is_lowercase);
        if is_keyword && found.candidates.len() == 1 {
            return None;
        }
        if !is_in_function && self.position.parentheses == 0 {
            self.is_guess |=
                !found.candidates.iter().all(|candidate| is_decoration(&candidate.body));
        }
        Some(definition)
    }

    /// Takes the parentheses of a call, and what is between them.
    fn arguments(
        &mut self,
        parameters: &[String],
        pending: &mut Vec<Pending<'a>>,
    ) -> Option<Vec<Vec<Word<'a>>>> {
        self.next(pending);
        let mut arguments = vec![Vec::new()];
        let mut parentheses = 0;
        loop {
            let word = self.next(pending)?;
            match &*word.text {
                ")" if parentheses == 0 => return Some(arguments),
                // The last parameter of a variadic macro takes all the rest.
                "," if parentheses == 0 && arguments.len() < parameters.len() => {
                    arguments.push(Vec::new());
                    continue;
                }
                "(" | ")" => parentheses += depth_change(&word.text),
                _ => {}
            }
            arguments.last_mut()?.push(word);
        }
    }

    fn substitute(
        &mut self,
        definition: &'a Definition,
        arguments: &[Vec<Word<'a>>],
        depth: u32,
    ) -> Option<Vec<Word<'a>>> {
        let body = &definition.body;
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let mut words: Vec<Word<'a>> = Vec::new();
        // Whether the left side of a `##` has any token.
        let mut has_left = false;
        for (at, token) in body.iter().enumerate() {
            let previous = at.checked_sub(1).map_or("", |previous| &body[previous]);
            let is_pasted = previous == "##" || body.get(at + 1).is_some_and(|next| next == "##");
            let parameter = parameters.iter().position(|parameter| parameter == token);
            let mut part =
                match parameter.map(|index| arguments.get(index).cloned().unwrap_or_default()) {
                    None if token == "#" || token == "##" => continue,
                    None if token == "__VA_OPT__" => return None,
                    None => vec![Word { gap: "", text: token.into() }],
                    Some(argument) if previous == "#" => {
                        let text: String = argument.iter().map(|word| &*word.text).collect();
                        vec![Word { gap: "", text: format!("{text:?}").into() }]
                    }
                    Some(argument) if is_pasted => argument,
                    Some(argument) if depth < DEEPEST => self.expand(argument, depth + 1)?,
                    Some(_) => return None,
                };
            // Pasting and quoting can double the length of one token at each step.
            let cost = part.iter().map(|word| 1 + word.text.len() / 16).sum::<usize>();
            self.budget = self.budget.checked_sub(cost.max(1))?;
            let joins = previous == "##" && has_left;
            has_left = joins || !part.is_empty();
            if joins && !part.is_empty() {
                words.last_mut()?.text.to_mut().push_str(&part.remove(0).text);
            }
            words.extend(part);
        }
        Some(words)
    }
}

/// Whether a macro writes at most a default value, or an attribute that makes no entry function. In
/// doubt a binding counts as chosen, since it then stays where it is.
fn is_decoration(body: &[String]) -> bool {
    let (Some(first), Some(last)) = (body.first(), body.last()) else { return true };
    let is_telling = |token: &String| matches!(token.as_str(), "shader" | "numthreads" | ";" | "{");
    matches!((first.as_str(), last.as_str()), ("[", "]") | ("layout" | ":", ")") | ("=", _))
        && !body.iter().any(is_telling)
}
