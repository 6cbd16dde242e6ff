//! `spirv-val`, for the lowest version of Vulkan that takes a module's version of SPIR-V.

use crate::tools;
use std::{collections::BTreeSet, fs, path::Path, process::Command, sync::Mutex};

/// Rules of Vulkan that no flag of ours could make a module keep.
const EXCUSED: [&str; 4] = [
    // A shader record that ends in an array without a size, which glslang accepts.
    "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680",
    // Assembly that is written for OpenGL.
    "VUID-StandaloneSpirv-OriginLowerLeft-04653",
    // slangc gives offsets to the wrapper of a matrix that is a vertex input.
    "VUID-StandaloneSpirv-Offset-12509",
    // naga gives a stride to every array, also to one in a workgroup's memory.
    "VUID-StandaloneSpirv-None-10684",
];

/// Many tests embed the same modules.
static VALID: Mutex<BTreeSet<Vec<u8>>> = Mutex::new(BTreeSet::new());

/// The error is what the validator said.
pub fn validate(module: &Path) -> Result<(), String> {
    let bytes = fs::read(module).unwrap();
    if VALID.lock().unwrap().contains(&bytes) {
        return Ok(());
    }
    let validator = match tools::current("spirv-val") {
        Ok(validator) => validator,
        Err(missing) => {
            tools::skip(&format!("{missing}, to validate what it embeds"));
            return Ok(());
        }
    };
    let minor_version = bytes[5];
    let target = match minor_version {
        0 => "vulkan1.0",
        1..=3 => "vulkan1.1",
        4 => "vulkan1.1spv1.4",
        5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let mut command = Command::new(validator);
    // Which layouts are allowed is a matter of the device's features, and not of the version.
    command.args(["--target-env", target, "--skip-block-layout"]).arg(module);
    let output = command.output().unwrap();
    let said = tools::text(&output);
    if !output.status.success() && !EXCUSED.iter().any(|rule| said.contains(rule)) {
        return Err(format!("{module:?} is invalid for {target}:\n{said}"));
    }
    VALID.lock().unwrap().insert(bytes);
    Ok(())
}
