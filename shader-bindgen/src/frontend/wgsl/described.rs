//! What a source says of its items, and SPIR-V forgets.

use super::outline::{Item, Kind, Outline};
use crate::model::Declared;
use std::collections::HashMap;

#[derive(Clone, Default)]
pub(super) struct Described {
    /// The name for Rust. A linked text has another where this one would clash with a local's.
    pub name: String,
    pub comment: Vec<String>,
    member_comments: HashMap<String, Vec<String>>,
    /// The words of its type, if it is a variable.
    type_words: Option<Vec<String>>,
}

impl Described {
    pub fn of(outline: &Outline<'_>, item: &Item) -> Self {
        let mut member_comments = HashMap::new();
        for member in outline.members(item) {
            let comment = outline.comment(&member.tokens);
            let known = member_comments.entry(outline.name(&member).into());
            // Under different conditions, one name may stand for members that have nothing in common.
            let known = known.or_insert_with(|| comment.clone());
            if *known != comment {
                known.clear();
            }
        }
        let variable_name = item.name.filter(|_| item.kind == Kind::Var);
        let words_after = |name| outline.words(name + 1..item.tokens.end).map(Into::into).collect();
        Self {
            name: outline.name(item).into(),
            comment: outline.comment(&item.tokens),
            member_comments,
            type_words: variable_name.map(words_after),
        }
    }

    /// Describes each item that has a name.
    pub fn all(outline: &Outline<'_>) -> Vec<Self> {
        let named = outline.all_items().into_iter().filter(|item| item.name.is_some());
        named.map(|item| Self::of(outline, &item)).collect()
    }
}

/// Makes a layer of [`Declarations`](crate::model::Declarations).
pub(super) fn declared<'a>(
    items: impl IntoIterator<Item = &'a Described>,
) -> HashMap<String, Declared> {
    let commented = |comment: &[String]| Declared { comment: comment.into(), ..Default::default() };
    let mut layer = HashMap::new();
    for Described { name, comment, member_comments, type_words } in items {
        match type_words.clone() {
            Some(type_words) => {
                layer.insert(format!(".{name}"), Declared { type_words, ..commented(comment) })
            }
            None => layer.insert(name.clone(), commented(comment)),
        };
        for (member, comment) in member_comments {
            layer.insert(format!("{name}.{member}"), commented(comment));
        }
    }
    layer
}
