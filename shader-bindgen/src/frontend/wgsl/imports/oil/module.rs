//! A preprocessed file as declarations.

use super::preprocess::Preprocessed;
use crate::frontend::wgsl::{
    outline::{Item, Kind, Outline},
    program::{Described, Place},
    scopes::{Role, roles},
};

pub(super) struct Module {
    pub preprocessed: Preprocessed,
    pub declarations: Vec<Declaration>,
    /// The `name` of each line `#import name`.
    pub whole_imports: Vec<String>,
}

pub(super) struct Declaration {
    /// Empty for a directive, an assertion, or what is not WGSL.
    pub name: String,
    /// Its name with naga_oil's mark, which it has if an import has that name too.
    word: String,
    pub tokens: Vec<Token>,
    pub origin: Place,
    pub described: Described,
    pub is_virtual: bool,
    /// For an `override fn`, the word that names the function to replace.
    pub replaces: Option<String>,
    /// A `#NAME` that the preprocessor had no value for.
    pub undefined: Option<(String, Place)>,
}

pub(super) struct Token {
    /// The space before it.
    pub gap: String,
    pub text: String,
    pub role: Role,
    /// It is the declaration's own name.
    pub is_name: bool,
}

impl Module {
    pub fn new(preprocessed: Preprocessed) -> Self {
        let (outline, live) = (Outline::of(&preprocessed.text), Outline::of(&preprocessed.live));
        let declarations =
            outline.items.iter().map(|item| declaration(&outline, item, &live, &preprocessed));
        let declarations = declarations.collect();
        let whole_imports = preprocessed.source.text.lines().filter_map(|line| {
            let rest = line.trim_start().strip_prefix("#import")?.split("//").next()?.trim();
            (!rest.contains([':', ' ', '{']) && !rest.is_empty()).then(|| rest.into())
        });
        Self { whole_imports: whole_imports.collect(), declarations, preprocessed }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.declarations
            .iter()
            .position(|own| (own.name == name || own.word == name) && own.replaces.is_none())
    }
}

fn declaration(
    outline: &Outline<'_>,
    item: &Item,
    live: &Outline<'_>,
    file: &Preprocessed,
) -> Declaration {
    let (word, origin) = (outline.name(item), file.lines(outline.bytes(&item.tokens)));
    let name = file.import_of(word).map_or(word, |(_, name)| name);
    // naga_oil also marks words in comments, so those come from the source.
    let is_it = |own: &&Item| {
        live.name(own) == name && origin.bytes.contains(&live.bytes(&own.tokens).start)
    };
    let modifier =
        Some(outline.token(item.keyword)).filter(|own| item.kind == Kind::Function && *own != "fn");
    let undefined = item.tokens.clone().find(|at| outline.token(*at) == "#").map(|at| {
        let name = outline.token(at + if outline.token(at + 1) == "{" { 2 } else { 1 });
        (name.into(), file.lines(outline.bytes(&(at..at + 1))))
    });
    let mut tokens = tokens(outline, item, file);
    if modifier.is_some() {
        tokens[item.keyword - item.tokens.start].text.clear();
    }
    let replaces = (modifier == Some("override")).then(|| word.into());
    Declaration {
        name: if replaces.is_some() { format!("{name}_override") } else { name.into() },
        described: live
            .items
            .iter()
            .find(is_it)
            .map(|own| Described::of(live, own))
            .unwrap_or_default(),
        word: word.into(),
        is_virtual: modifier == Some("virtual"),
        tokens,
        origin,
        replaces,
        undefined,
    }
}

fn tokens(outline: &Outline<'_>, item: &Item, file: &Preprocessed) -> Vec<Token> {
    let token = |(at, role): (usize, Role)| {
        let word = outline.token(at);
        let mut text = word.to_string();
        // naga_oil marks a local or a member too, if an import has its name.
        if let Some((_, name)) = file.import_of(word).filter(|_| role != Role::Outer) {
            text = name.into();
            let is_used = |text: &str| {
                item.tokens
                    .clone()
                    .any(|at| outline.token(at) == text && outline.token(at.wrapping_sub(1)) != ".")
            };
            while role == Role::Local && is_used(&text) {
                text.push('_');
            }
        }
        let gap = if at == item.tokens.start {
            String::new()
        } else {
            without_comments(outline.gap_before(at))
        };
        Token { gap, text, role, is_name: item.name == Some(at) }
    };
    item.tokens.clone().zip(roles(outline, item)).map(token).collect()
}

fn without_comments(gap: &str) -> String {
    match gap.rsplit_once('\n') {
        Some((_, line)) => format!("\n{}", &line[..line.len() - line.trim_start().len()]),
        None if gap.is_empty() => String::new(),
        None => " ".into(),
    }
}
