//! Saying what a file is when it cannot be read as SPIR-V.

use spirv_reflect_core::{Error, ErrorKind};

/// The cause and the fix.
pub(crate) fn explain(bytes: &[u8], error: &Error) -> (String, &'static str) {
    const AGAIN: &str = "compile the shader again";
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    match error.kind() {
        ErrorKind::Empty => ("the file is empty".into(), AGAIN),
        ErrorKind::NotSpirv if start.starts_with("version https://git-lfs") => {
            ("this is a Git LFS pointer, not SPIR-V".into(), "run `git lfs pull`")
        }
        ErrorKind::NotSpirv if start.contains("; SPIR-V") || start.contains("OpCapability") => (
            "this is SPIR-V assembly text, not a binary module".into(),
            "rename it to `.spvasm`, or assemble it with `spirv-as`",
        ),
        ErrorKind::NotSpirv if start.starts_with("DXBC") => {
            ("this is DirectX bytecode, not SPIR-V".into(), "pass `-spirv` to dxc")
        }
        ErrorKind::NotSpirv if start.contains("#version") || start.contains("main(") => (
            "this is shader source, not SPIR-V".into(),
            "compile it, or name it after its stage, as in `x.frag`, for `generate` to compile",
        ),
        ErrorKind::NotSpirv => {
            (error.kind().to_string(), "compile the shader again, or exclude the file")
        }
        ErrorKind::LimitExceeded(_) => (
            error.to_string(),
            "no real shader comes near this limit; check where the file came from",
        ),
        _ if bytes.windows(3).any(|three| three == [0xef, 0xbf, 0xbd]) => (
            format!("{error}; it looks damaged by a conversion to text"),
            "compile it again, and add `*.spv binary` to .gitattributes",
        ),
        _ => (error.to_string(), AGAIN),
    }
}
