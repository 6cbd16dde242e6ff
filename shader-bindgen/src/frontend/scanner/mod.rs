//! Reading shader sources ourselves, for what SPIR-V forgets: includes, entry functions,
//! comments, constants and `bool`s. It needs no compiler, so a build that falls back to a `.spv`
//! still has all of it.

mod declarations;
mod evaluate;
pub(super) mod lex;
mod preprocess;

pub(crate) use declarations::Function;
pub(crate) use lex::Syntax;

use crate::{diagnostics::Problem, hash::Hash, model::Declarations};
use std::{
    collections::HashMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

/// A source file as UTF-8 with `\n` line ends.
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    /// The hash of its bytes on disk.
    pub hash: u64,
    /// Compilers would not read those bytes as `text`.
    pub was_converted: bool,
    tokens: Vec<lex::Span>,
}

/// The files read so far, so that a shared include is read once.
#[derive(Default)]
pub(crate) struct Sources(Mutex<HashMap<OsString, Arc<SourceFile>>>);

impl Sources {
    pub fn read(&self, path: &Path, syntax: &Syntax) -> Result<Arc<SourceFile>, Problem> {
        let key = path.as_os_str();
        let files = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = files().get(key) {
            return Ok(known.clone());
        }
        let bytes = fs::read(path).map_err(|error| Problem::io(path, "read it", &error))?;
        let (mut text, mut was_converted) = decode(&bytes);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
            was_converted |= text.contains('\r');
            text = text.replace('\r', "\n");
        }
        let tokens = if syntax.is_scanned { lex::lex(&text, syntax) } else { Vec::new() };
        let file = Arc::new(SourceFile {
            path: path.into(),
            text,
            hash: Hash::NEW.add(&bytes).0,
            was_converted,
            tokens,
        });
        files().insert(key.into(), file.clone());
        Ok(file)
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

/// What one source says under one set of defines.
#[derive(Default)]
pub(crate) struct Scan {
    /// The source, then each file that it includes.
    pub files: Vec<Arc<SourceFile>>,
    pub declarations: Declarations,
    functions: Vec<Function>,
    /// The argument of `#pragma shader_stage`.
    pub pragma_stage: Option<String>,
    pub has_version: bool,
}

impl Scan {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter()
    }
}

pub(crate) fn scan(
    sources: &Sources,
    file: Arc<SourceFile>,
    syntax: &Syntax,
    include_dirs: &[PathBuf],
    defines: &[(String, String)],
) -> Scan {
    let expanded = preprocess::preprocess(sources, file, syntax, include_dirs, defines);
    let (declarations, functions) = declarations::read(&expanded, syntax);
    Scan {
        files: expanded.files,
        declarations,
        functions,
        pragma_stage: expanded.pragma_stage,
        has_version: expanded.has_version,
    }
}
