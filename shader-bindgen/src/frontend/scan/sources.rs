//! Source files as text and tokens.

use super::{
    lex::{self, Span},
    pieces::{self, Code, Piece},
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
    collections::HashSet,
    ops::{Deref, Range},
    path::{Path, PathBuf},
    ptr,
    sync::{Arc, OnceLock},
};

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
}

impl Content {
    fn new(state: Arc<FileState>, syntax: &Syntax) -> Self {
        let (mut text, mut was_converted) = decode(&state.bytes);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
            was_converted |= text.contains('\r');
            text = text.replace('\r', "\n");
        }
        let tokens = if syntax.is_scanned { lex::lex(&text, syntax) } else { Vec::new() };
        let pieces = pieces::split(&text, &tokens, syntax);
        let (guard, include_names) =
            (pieces::guard(&pieces), pieces::include_names(&pieces, syntax));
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

    pub(super) fn code(&self, piece: usize) -> Code {
        match &self.pieces[piece] {
            Piece::Code(code) => code.clone(),
            _ => Code::default(),
        }
    }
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

/// The text, and whether it was anything but plain UTF-8.
fn decode(bytes: &[u8]) -> (String, bool) {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>();
        String::from_utf16_lossy(&units)
    };
    let converted = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => {
            decode(&rest[rest.chunks(3).take_while(|c| c == b"\xef\xbb\xbf").count() * 3..]).0
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, _, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => return (text.into(), false),
            Err(_) => bytes.iter().map(|&byte| windows_1252(byte)).collect(),
        },
    };
    (converted, true)
}

/// Latin-1, with the punctuation that Windows puts in its unused range.
fn windows_1252(byte: u8) -> char {
    let extra = byte
        .checked_sub(0x80)
        .and_then(|index| "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ".chars().nth(index.into()));
    extra.unwrap_or(byte.into())
}
