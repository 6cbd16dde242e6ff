//! What the last run printed, since printing is most of a large project's rerun.

use super::{clear_drafts, replace};
use proc_macro2::TokenStream;
use std::{
    collections::HashMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

/// Another version of the file, or of this crate, is not read.
const VERSION: &str = concat!("1 ", env!("CARGO_PKG_VERSION"));

/// Texts by the hash of their tokens. The default one keeps nothing.
#[derive(Default)]
pub(crate) struct PrintCache {
    path: Option<PathBuf>,
    earlier: HashMap<u64, String>,
    current: HashMap<u64, String>,
    has_printed: bool,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (VERSION, value).hash(&mut hasher);
    hasher.finish()
}

impl PrintCache {
    /// The one in this folder for this output. If anything is wrong with it, it is empty.
    pub fn open(folder: &Path, output: &Path) -> Self {
        clear_drafts(folder);
        let path = folder.join(format!("printed-{:016x}", hash(output)));
        Self { earlier: read(&path).unwrap_or_default(), path: Some(path), ..Self::default() }
    }

    pub(super) fn text_of(
        &mut self,
        tokens: TokenStream,
        print: fn(TokenStream) -> String,
    ) -> String {
        if self.path.is_none() {
            return print(tokens);
        }
        let key = hash(tokens.to_string());
        let text = self.current.entry(key).or_insert_with(|| {
            self.earlier.remove(&key).unwrap_or_else(|| {
                self.has_printed = true;
                print(tokens)
            })
        });
        text.clone()
    }

    /// Keeps what this run used, and only that. A cache that cannot be written costs time only.
    pub fn save(self) {
        let Some(path) = self.path.filter(|_| self.has_printed) else { return };
        let mut file: String =
            self.current.into_iter().map(|(key, text)| format!("{key}\n{text}\0")).collect();
        // In place, since it is as large as the output.
        file.insert_str(0, &format!("{}\n", hash(&file)));
        let _ = replace(&path, file.as_bytes());
    }
}

/// The file is a checksum on a line, then for each text its key on a line, the text and a NUL.
fn read(path: &Path) -> Option<HashMap<u64, String>> {
    let file = fs::read_to_string(path).ok()?;
    let (_, body) =
        file.split_once('\n').filter(|(checksum, body)| checksum.parse() == Ok(hash(body)))?;
    let entries = body.split_terminator('\0').map(|entry| entry.split_once('\n'));
    entries.map(|entry| Some((entry?.0.parse().ok()?, entry?.1.into()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use quote::quote;

    #[test]
    fn only_new_tokens_are_printed_unless_the_file_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let run = |print: fn(TokenStream) -> String, all: &[TokenStream]| {
            let mut cache = PrintCache::open(folder.path(), Path::new("shaders.rs"));
            let texts: Vec<_> =
                all.iter().map(|tokens| cache.text_of(tokens.clone(), print)).collect();
            cache.save();
            texts
        };
        assert_eq!(run(|_| "first".into(), &[quote!(a)]), ["first"]);
        assert_eq!(run(|_| "second".into(), &[quote!(a), quote!(b)]), ["first", "second"]);
        let file = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("first", "wrong")).unwrap();
        assert_eq!(run(|_| "third".into(), &[quote!(a)]), ["third"]);
    }
}
