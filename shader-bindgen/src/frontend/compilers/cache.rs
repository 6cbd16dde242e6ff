//! What compilers made, kept between runs. Anything wrong with an entry just means compiling again.

use crate::{files, hash::Hash};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// What one run of a compiler gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub spirv: Vec<u8>,
    pub warnings: String,
    /// The files that the compiler says it read.
    pub files: Vec<PathBuf>,
    /// What else the caller must know of the run, as one line.
    pub outcome: String,
}

const FORMAT: u64 = 3;

/// A place for one entry. It is named after a job, so that an edit replaces the entry.
pub(crate) struct Slot(Option<PathBuf>);

impl Slot {
    /// It keeps nothing.
    pub const NONE: Self = Self(None);

    pub fn new(folder: &Path, name: Hash) -> Self {
        Self(Some(folder.join(format!("{:016x}", name.0))))
    }

    /// `inputs` hashes all that went into a run which read these files.
    pub fn read(&self, inputs: impl FnOnce(&[PathBuf]) -> Hash) -> Option<Entry> {
        decode(&fs::read(self.0.as_ref()?).ok()?, inputs)
    }

    pub fn write(&self, inputs: Hash, entry: &Entry) {
        if let (Some(path), Some(bytes)) = (&self.0, encode(inputs, entry)) {
            // A cache that cannot be written costs time only.
            let _ = files::replace(path, &bytes);
        }
    }
}

/// It also covers the inputs, so a stale entry fails as a damaged one does.
fn checksum(inputs: Hash, body: &[u8]) -> [u8; 8] {
    inputs.add_number(FORMAT).add(body).0.to_le_bytes()
}

/// A checksum, then with NULs between them: the outcome, the warnings, each file, nothing, and the
/// SPIR-V. `None` if a path is not Unicode.
fn encode(inputs: Hash, entry: &Entry) -> Option<Vec<u8>> {
    let files: Vec<_> = entry.files.iter().map(|path| path.to_str()).collect::<Option<_>>()?;
    let warnings = entry.warnings.replace('\0', " ");
    let texts = [&[&*entry.outcome, &warnings][..], &files, &["", ""]].concat().join("\0");
    let body = [texts.as_bytes(), &entry.spirv].concat();
    Some([&checksum(inputs, &body), &body[..]].concat())
}

fn decode(bytes: &[u8], inputs: impl FnOnce(&[PathBuf]) -> Hash) -> Option<Entry> {
    let (stated, body) = bytes.split_at_checked(8)?;
    let mut rest = body;
    let mut next_text = || {
        let (text, after) = rest.split_at(rest.iter().position(|byte| *byte == 0)?);
        rest = &after[1..];
        String::from_utf8(text.to_vec()).ok()
    };
    let (outcome, warnings) = (next_text()?, next_text()?);
    let files = std::iter::from_fn(next_text).take_while(|path| !path.is_empty());
    let files: Vec<_> = files.map(PathBuf::from).collect();
    (stated == checksum(inputs(&files), body)).then(|| Entry {
        spirv: rest.into(),
        warnings,
        files,
        outcome,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_read_back_only_whole_and_for_the_same_inputs() {
        let files = vec!["a\nb.h".into(), "c.h".into()];
        let entry = Entry { spirv: vec![0, 1, 0], files, outcome: "1".into(), ..Entry::default() };
        let bytes = encode(Hash(7), &entry).unwrap();
        assert_eq!(decode(&bytes, |_| Hash(7)), Some(entry));
        assert_eq!(decode(&bytes, |_| Hash(8)), None);
        for length in 0..bytes.len() {
            assert_eq!(decode(&bytes[..length], |_| Hash(7)), None);
        }
    }
}
