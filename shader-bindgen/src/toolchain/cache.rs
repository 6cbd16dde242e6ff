//! Compiled shaders kept between runs. Anything wrong with an entry just means compiling again.

use crate::{hash::Hash, output};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// What one run of a compiler gave.
pub(crate) struct Compiled {
    pub spirv: Vec<u8>,
    pub warnings: String,
    /// Files that the compiler read and our own scan did not find.
    pub other_includes: Vec<PathBuf>,
}

const FORMAT: u64 = 1;

/// The checksum also covers `inputs` and the other includes, so a stale entry fails as a damaged one does.
fn checksum(inputs: Hash, body: &[u8], other_includes: &[PathBuf]) -> [u8; 8] {
    let contents = other_includes.iter().map(|path| fs::read(path).unwrap_or_default());
    contents
        .fold(inputs.add_number(FORMAT).add(body), |hash, bytes| hash.add(&bytes))
        .0
        .to_le_bytes()
}

/// An entry is a checksum, the other includes by line, a NUL, the warnings, a NUL, and the SPIR-V.
pub(crate) fn read(entry: &Path, inputs: Hash) -> Option<Compiled> {
    let bytes = fs::read(entry).ok()?;
    let (stated, body) = bytes.split_at_checked(8)?;
    let mut parts = body.splitn(3, |byte| *byte == 0);
    let other_includes =
        std::str::from_utf8(parts.next()?).ok()?.lines().map(PathBuf::from).collect::<Vec<_>>();
    let warnings = std::str::from_utf8(parts.next()?).ok()?.into();
    let spirv = parts.next()?.to_vec();
    let intact = other_includes.iter().all(|path| path.is_file())
        && stated == checksum(inputs, body, &other_includes);
    intact.then_some(Compiled { spirv, warnings, other_includes })
}

pub(crate) fn write(entry: &Path, inputs: Hash, compiled: &Compiled) {
    let includes: String =
        compiled.other_includes.iter().map(|path| format!("{}\n", path.display())).collect();
    let body =
        [includes.as_bytes(), compiled.warnings.replace('\0', " ").as_bytes(), &compiled.spirv]
            .join(&0);
    // A cache that cannot be written costs time only.
    let _ = output::replace(
        entry,
        &[&checksum(inputs, &body, &compiled.other_includes), &body[..]].concat(),
    );
}
