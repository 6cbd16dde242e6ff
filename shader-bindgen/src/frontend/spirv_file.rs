//! Reading a `.spv` file.

use crate::{diagnostics::Problem, diagnostics::not_spirv};
use spirv_reflect_core::{Module, limits};
use std::{fs, io::Read, path::Path};

/// The module as little-endian bytes.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let fail = |error| Problem::io(path, "read it", &error);
    let file = fs::File::open(path).map_err(fail)?;
    let size = file.metadata().map_err(fail)?.len();
    if size > limits::MODULE_BYTES as u64 {
        return Err(Problem::new(
            path,
            "limit exceeded: a module of 256 MiB",
            "if this is not a shader, exclude it",
        ));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limits::MODULE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(fail)?;
    if bytes.starts_with(&[0x07, 0x23, 0x02, 0x03]) {
        bytes.chunks_exact_mut(4).for_each(<[u8]>::reverse);
    }
    Ok(bytes)
}

pub(super) fn reflect(path: &Path, bytes: &[u8]) -> Result<Module<'static>, Problem> {
    spirv_reflect_core::reflect(bytes).map(Module::into_owned).map_err(|error| {
        let (message, help) = not_spirv::explain(bytes, &error);
        Problem::new(path, message, help)
    })
}
