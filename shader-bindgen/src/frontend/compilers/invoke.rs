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
        let said = String::from_utf8_lossy(&[printed.stdout, printed.stderr].concat()).into_owned();
        let rule = String::from_utf8_lossy(&fs::read(&depfile).unwrap_or_default()).into_owned();
        let opened = said.lines().filter_map(opened_file).map(PathBuf::from);
        let files = prerequisites(&rule, Path::is_file).into_iter().chain(opened);
        let messages: Vec<_> = said.lines().filter(|line| !is_listing(line)).collect();
        Ok(Finished {
            status: printed.status,
            messages: scratch.restore_paths(&messages.join("\n")),
            spirv: fs::read(&output).unwrap_or_default(),
            files: files.filter(|path| path.is_file()).map(|path| scratch.original(path)).collect(),
        })
    }

    fn path_arguments(&self, output: &Path, depfile: &Path) -> Vec<OsString> {
        let include = |folder: &PathBuf| OsString::from_iter(["-I".as_ref(), folder.as_os_str()]);
        let mut arguments: Vec<_> = self.include_dirs.iter().map(include).collect();
        let tool = self.compiler.tool;
        arguments.extend([if tool == Tool::Dxc { "-Fo" } else { "-o" }.into(), output.into()]);
        arguments.extend(match tool {
            Tool::Glslc => vec!["-MD".into(), "-MF".into(), depfile.into()],
            Tool::Glslang => vec!["--depfile".into(), depfile.into()],
            Tool::Slangc => vec!["-depfile".into(), depfile.into()],
            // Its depfile would take a run of its own.
            Tool::Dxc => vec!["-Vi".into()],
            Tool::SpirvAs => Vec::new(),
        });
        arguments.push(not_a_flag(self.source));
        arguments
    }
}

/// The path in a line that DXC prints under `-Vi`. Later releases print such lines as comments.
fn opened_file(line: &str) -> Option<&str> {
    Some(
        line.trim_start_matches("; ")
            .strip_prefix("Opening file [")?
            .rsplit_once("], stack top")?
            .0,
    )
}

fn is_listing(line: &str) -> bool {
    opened_file(line).is_some() || line.trim_end_matches([' ', '\0']) == ";"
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
    fn dxc_names_the_files_that_it_opens() {
        assert_eq!(opened_file("Opening file [.\\a [b].h], stack top [0]"), Some(".\\a [b].h"));
        assert_eq!(opened_file("; Opening file [./b.h], stack top [1]"), Some("./b.h"));
        assert!(is_listing("; ") && !is_listing("  return 1;"));
        assert_eq!(opened_file("a.hlsl:1:2: warning: Opening file ["), None);
    }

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
