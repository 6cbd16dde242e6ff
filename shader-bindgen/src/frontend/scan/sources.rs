//! Source files as text and tokens.

use super::{
    lex::{self, Span},
    pieces::{self, Piece},
    syntax::Syntax,
};
use crate::{
    diagnostics::Problem,
    frontend::{
        disk::{Disk, FileState},
        memo::Memo,
    },
    hash::Hash,
};
use std::{
    borrow::Cow,
    collections::HashSet,
    fs,
    ops::{Deref, Range},
    path::{Path, PathBuf},
    ptr,
    sync::{Arc, OnceLock},
};

/// The size of the largest file that is scanned.
pub(super) const MOST_BYTES: usize = 32 << 20;

/// A file under one of the paths that lead to it.
#[derive(Clone)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    content: Arc<Content>,
}

pub(crate) struct Content {
    pub state: Arc<FileState>,
    /// As UTF-8 with `\n` line ends.
    pub text: String,
    /// Compilers would not read the file's bytes as `text`.
    pub was_converted: bool,
    /// Each name by which it may reach another file, whatever its conditions say.
    pub include_names: Vec<String>,
    pub(super) tokens: Vec<Span>,
    pub(super) pieces: Vec<Piece>,
    /// The macro of its include guard.
    pub(super) guard: Option<String>,
    words: OnceLock<HashSet<String>>,
    text_hash: OnceLock<u64>,
}

impl Deref for SourceFile {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl SourceFile {
    /// The same for every path to one file.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.content).addr()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The number of the line that holds this byte of its text.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }
}

impl Content {
    fn new(state: Arc<FileState>, syntax: &Syntax) -> Self {
        let decoded = decode(&state.bytes);
        let mut was_converted = decoded.as_bytes() != state.bytes;
        let mut text = decoded.into_owned();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
            was_converted |= text.contains('\r');
            text = text.replace('\r', "\n");
        }
        let is_scanned = syntax.is_scanned && text.len() <= MOST_BYTES;
        let tokens = if is_scanned { lex::lex(&text, syntax) } else { Vec::new() };
        let pieces = pieces::split(&text, &tokens, syntax);
        let guard = pieces::guard(&pieces);
        let include_names = pieces::include_names(&pieces, syntax);
        let (words, text_hash) = Default::default();
        Self { state, text, was_converted, include_names, tokens, pieces, guard, words, text_hash }
    }

    /// Each token and its place in the text, directives included.
    pub fn tokens(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.tokens.iter().map(|span| (&self.text[span.text.clone()], span.text.clone()))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.words
            .get_or_init(|| self.tokens().map(|(word, _)| word.into()).collect())
            .contains(word)
    }

    /// The same under any encoding and line ends.
    pub fn text_hash(&self) -> u64 {
        *self.text_hash.get_or_init(|| Hash::NEW.add(self.text.as_bytes()).0)
    }

    /// Binary data can share an extension with a stage, as `.mesh` does.
    pub fn is_binary(&self) -> bool {
        is_binary(&self.text)
    }

    /// Whether it has something that may make a shader of it, whatever its conditions say.
    pub fn may_hold_entry(&self) -> bool {
        let words = || self.tokens().map(|(word, _)| word);
        self.text.len() > MOST_BYTES
            || words().zip(words().skip(1)).any(|(first, second)| marks_entry(first, second))
    }
}

fn is_binary(text: &str) -> bool {
    text.trim_end_matches('\0').contains('\0') && !text.contains("main")
}

fn marks_entry(first: &str, second: &str) -> bool {
    matches!(
        (first, second),
        ("shader" | "shader_stage" | "numthreads" | "NumThreads" | "main", "(")
            | ("@", "vertex" | "fragment" | "compute" | "task" | "mesh")
    )
}

/// Whether a file is large, and plainly no shader. Such a file is searched but never kept, so it
/// costs no more memory than its size. `may_bring_entry` judges each name that it includes.
pub(crate) fn is_large_data(
    path: &Path,
    has_stage: bool,
    syntax: &Syntax,
    may_bring_entry: impl Fn(&str) -> bool,
) -> bool {
    const LARGE: u64 = 1 << 20;
    if !fs::metadata(path).is_ok_and(|file| file.len() > LARGE) {
        return false;
    }
    let Ok(bytes) = fs::read(path) else { return false };
    let text = decode(&bytes);
    if is_binary(&text) {
        return true;
    }
    if has_stage || !syntax.is_scanned {
        return false;
    }
    let imports = syntax.imports.as_ref().map_or(&[][..], |imports| imports.keywords);
    let mut may_be_shader = false;
    let mut previous = "";
    lex::for_each_token(&text, syntax, |span| {
        let word = &text[span.text];
        may_be_shader |= marks_entry(previous, word) || imports.contains(&word);
        if previous == "include" {
            may_be_shader |= !word.starts_with('"') || may_bring_entry(word.trim_matches('"'));
        }
        previous = word;
    });
    !may_be_shader
}

#[derive(Default)]
pub(crate) struct Sources {
    pub disk: Disk,
    /// By the addresses of the file's state and of the syntax.
    contents: Memo<(usize, usize), Arc<Content>>,
}

impl Sources {
    pub fn read(&self, path: &Path, syntax: &'static Syntax) -> Result<SourceFile, Problem> {
        let state = self.disk.read(path)?;
        let key = (Arc::as_ptr(&state).addr(), ptr::from_ref(syntax).addr());
        let content = self.contents.get(&key, || Arc::new(Content::new(state, syntax)));
        Ok(SourceFile { path: path.into(), content })
    }
}

/// Records hold a hash of this text, so no file may ever decode to another.
fn decode(mut bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    while let Some(rest) = bytes.strip_prefix("\u{feff}".as_bytes()) {
        bytes = rest;
    }
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => bytes.iter().map(|&byte| windows_1252(byte)).collect(),
        },
    }
}

/// Latin-1, with the punctuation that Windows puts in its unused range.
fn windows_1252(byte: u8) -> char {
    let extra = byte
        .checked_sub(0x80)
        .and_then(|index| "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ".chars().nth(index.into()));
    extra.unwrap_or(byte.into())
}
