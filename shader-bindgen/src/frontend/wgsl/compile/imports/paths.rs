//! Import statements and the paths in code, which WESL and naga_oil write alike.

use super::module::Import;
use crate::frontend::{scan::lex::is_name, wgsl::outline::Outline};
use std::{collections::HashMap, mem, ops::Range};

/// What one file's statements and paths stand for.
#[derive(Default)]
pub(super) struct Paths {
    /// The whole path of each name that a statement brings in, be it a module or an item.
    by_name: HashMap<String, String>,
    /// As [`Module::imports`](super::module::Module::imports).
    pub imports: HashMap<String, Import>,
}

impl Paths {
    pub fn declare(&mut self, name: String, path: String, is_published: bool) {
        self.imports.extend(import_of(&path, is_published).map(|import| (name.clone(), import)));
        self.by_name.insert(name, path);
    }

    /// Notes the paths among some tokens. `absolute` completes one that starts at no import.
    pub fn note(
        &mut self,
        outline: &Outline<'_>,
        tokens: Range<usize>,
        absolute: impl Fn(&str) -> String,
    ) {
        let is_start = |&at: &_| outline.token(at + 1) == "::" && outline.before(at, 1) != "::";
        for start in tokens.filter(is_start) {
            let written = String::from_iter(outline.words(outline.path(start)));
            let path = match (self.by_name.get(outline.token(start)), written.split_once("::")) {
                (Some(first), Some((_, rest))) => format!("{first}::{rest}"),
                _ => absolute(&written),
            };
            self.imports.extend(import_of(&path, false).map(|import| (written, import)));
        }
    }
}

/// A package alone, as in `import lights;`, imports nothing.
fn import_of(path: &str, is_published: bool) -> Option<Import> {
    let (module, item) = path.rsplit_once("::")?;
    Some(Import { module: module.into(), item: item.into(), is_published })
}

/// Reads the words after `import`, such as `a::{b, c::d as e}`, and gives each name with its path.
/// `None` if they are no such statement.
pub(super) fn statement<'t>(words: impl Iterator<Item = &'t str>) -> Option<Vec<(String, String)>> {
    let mut found = Vec::new();
    let mut prefixes = vec![String::new()];
    let mut path = String::new();
    let mut new_name = None;
    let mut words = words.chain([";"]);
    while let Some(word) = words.next() {
        let wants_name = path.is_empty() || path.ends_with("::");
        match word {
            "::" if !wants_name => path += word,
            "as" if !wants_name => new_name = Some(words.next().filter(|name| is_name(name))?),
            "{" if wants_name => prefixes.push(prefixes.last()?.clone() + &mem::take(&mut path)),
            "," | "}" | ";" if !path.ends_with("::") => {
                if let Some(last) = path.rsplit("::").next().filter(|last| !last.is_empty()) {
                    let name = new_name.take().unwrap_or(last).to_string();
                    found.push((name, prefixes.last()?.clone() + &mem::take(&mut path)));
                }
                if word == "}" {
                    prefixes.pop();
                }
            }
            _ if word == "import" || !(is_name(word) || word.starts_with(['"', '*'])) => {
                return None;
            }
            _ if wants_name => path += word,
            // naga_oil's older form lists the items after their module: `a::b c, d`.
            _ if prefixes == [""] => prefixes[0] = mem::replace(&mut path, word.into()) + "::",
            _ => return None,
        }
    }
    (prefixes.len() == 1).then_some(found)
}
