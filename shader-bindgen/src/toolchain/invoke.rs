//! One run of a compiler.

use super::{programs::Compiler, scratch::Scratch};
use crate::{config::Tool, diagnostics::Problem};
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

pub(crate) struct Invocation<'a> {
    pub compiler: &'a Compiler,
    /// The arguments that name no file.
    pub flags: &'a [String],
    pub source: &'a Path,
    pub include_dirs: &'a [PathBuf],
}

pub(crate) struct Finished {
    pub status: ExitStatus,
    /// All that the compiler printed.
    pub messages: String,
    pub spirv: Vec<u8>,
    /// The files that the compiler says it read.
    pub files: Vec<PathBuf>,
}

impl Invocation<'_> {
    pub fn run(&self, scratch: &Scratch) -> Result<Finished, Problem> {
        let (output, depfile) = (scratch.file("out.spv"), scratch.file("out.d"));
        let printed = Command::new(&self.compiler.path)
            .args(self.flags)
            .args(self.path_arguments(&output, &depfile))
            .stdin(Stdio::null())
            .output()
            .map_err(|error| Problem::io(&self.compiler.path, "run it", &error))?;
        let text = |bytes: Vec<u8>| scratch.restore_paths(&String::from_utf8_lossy(&bytes));
        Ok(Finished {
            status: printed.status,
            messages: text([printed.stdout, printed.stderr].concat()),
            spirv: fs::read(&output).unwrap_or_default(),
            files: prerequisites(&text(fs::read(&depfile).unwrap_or_default()), Path::is_file),
        })
    }

    fn path_arguments(&self, output: &Path, depfile: &Path) -> Vec<OsString> {
        let include = |folder: &PathBuf| OsString::from_iter(["-I".as_ref(), folder.as_os_str()]);
        let mut arguments: Vec<_> = self.include_dirs.iter().map(include).collect();
        arguments.extend(match self.compiler.tool {
            Tool::Glslc => vec!["-MD".into(), "-MF".into(), depfile.into(), "-o".into()],
            Tool::Glslang => vec!["--depfile".into(), depfile.into(), "-o".into()],
            Tool::Slangc => vec!["-depfile".into(), depfile.into(), "-o".into()],
            Tool::Dxc => vec!["-Fo".into()],
            Tool::SpirvAs => vec!["-o".into()],
        });
        arguments.extend([output.into(), not_a_flag(self.source)]);
        arguments
    }
}

/// A leading `-` would start a flag, and `@` a file of flags.
fn not_a_flag(path: &Path) -> OsString {
    let suspect = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if suspect { Path::new(".").join(path).into() } else { path.into() }
}

/// The files in a Makefile rule. Compilers differ on escaping spaces, so the disk decides.
fn prerequisites(rule: &str, exists: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    const ESCAPES: [(&str, &str); 6] =
        [("\\\r\n", " "), ("\\\n", " "), ("\\ ", " "), ("\\:", ":"), ("\\#", "#"), ("$$", "$")];
    let Some((_, list)) = rule.split_once(": ") else { return Vec::new() };
    let list = ESCAPES.iter().fold(list.to_owned(), |list, (from, to)| list.replace(from, to));
    let words: Vec<_> = list.trim().split(' ').collect();
    let (mut files, mut start) = (Vec::new(), 0);
    while start < words.len() {
        let mut candidates = (start + 1..=words.len().min(start + 16))
            .map(|end| (end, PathBuf::from(words[start..end].join(" "))));
        let found = candidates.find(|(_, path)| exists(path));
        start = found.as_ref().map_or(start + 1, |(end, _)| *end);
        files.extend(found.map(|(_, path)| path));
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depfiles_are_read_with_or_without_escapes() {
        let files = ["a b/x.frag", "C:/lib/#1$.h"].map(PathBuf::from);
        for rule in [
            "o.spv: a b/x.frag C:/lib/#1$.h\n",
            "C\\:/o: a\\ b/x.frag \\\r\n C\\:/lib/\\#1$$.h\r\n",
        ] {
            assert_eq!(prerequisites(rule, |path| files.iter().any(|file| file == path)), files);
        }
    }
}
