//! What compilers made, kept between runs. Anything wrong with an entry just means compiling again.

use crate::{files, hash::Hash};
use std::{
    ffi::CStr,
    fs,
    path::{Path, PathBuf},
};

/// What one run of a compiler gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    /// SPIR-V, or preprocessed text.
    pub output: Vec<u8>,
    pub warnings: String,
    /// The files that the compiler says it read.
    pub files: Vec<PathBuf>,
    /// The index of the version of Vulkan that the compiler accepted.
    pub env: u8,
    /// The earliest shader model that it may accept, as 6.x.
    pub least_model: u8,
    /// The version of SPIR-V that the module needs and lacks, as 1.x, or else 0.
    pub lacking_version: u8,
    /// The compiler accepted it only under OpenGL's rules.
    pub is_opengl: bool,
}

const FORMAT: u64 = 5;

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

/// A checksum and the four numbers. Then the warnings, each file and an empty text, each ended by
/// a NUL. Then the output. `None` if a path is not Unicode.
fn encode(inputs: Hash, entry: &Entry) -> Option<Vec<u8>> {
    let mut body =
        vec![entry.env, entry.least_model, entry.lacking_version, entry.is_opengl.into()];
    body.extend(entry.warnings.replace('\0', " ").bytes().chain([0]));
    for path in &entry.files {
        body.extend(path.to_str()?.bytes().chain([0]));
    }
    body.push(0);
    body.extend_from_slice(&entry.output);
    Some([&checksum(inputs, &body), &body[..]].concat())
}

fn decode(bytes: &[u8], inputs: impl FnOnce(&[PathBuf]) -> Hash) -> Option<Entry> {
    let (stated, body) = bytes.split_at_checked(8)?;
    let (&[env, least_model, lacking_version, is_opengl], mut rest) = body.split_first_chunk()?;
    let mut next_text = || {
        let text = CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()?;
        rest = &rest[text.len() + 1..];
        Some(text)
    };
    let warnings = next_text()?.into();
    let files = std::iter::from_fn(next_text).take_while(|path| !path.is_empty());
    let files: Vec<_> = files.map(PathBuf::from).collect();
    if stated != checksum(inputs(&files), body) {
        return None;
    }
    let is_opengl = is_opengl != 0;
    Some(Entry {
        output: rest.into(),
        warnings,
        files,
        env,
        least_model,
        lacking_version,
        is_opengl,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_read_back_only_whole_and_for_the_same_inputs() {
        let files = vec!["a\nb.h".into(), "c.h".into()];
        let entry = Entry { output: vec![0, 1, 0], files, env: 2, ..Entry::default() };
        let bytes = encode(Hash(7), &entry).unwrap();
        assert_eq!(decode(&bytes, |_| Hash(7)), Some(entry));
        assert_eq!(decode(&bytes, |_| Hash(8)), None);
        for length in 0..bytes.len() {
            assert_eq!(decode(&bytes[..length], |_| Hash(7)), None);
        }
    }
}
