//! The record that `compile` stores beside a `.spv`: what went in, and what the compiler answered.

use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        ask::Answers,
        job::Job,
        scan::{SourceFile, Syntax},
        workspace::Workspace,
    },
    hash::Hash,
};
use std::{
    collections::{BTreeSet, HashSet},
    ffi::OsString,
    fmt, fs, io, iter,
    path::{Component, Path, PathBuf},
    str::Lines,
};

/// The first line is this and the version.
const HEADING: &str = "shader-bindgen record ";
/// Version 2 has three more kinds of line than 1: `columns`, `refused` and `registers`.
const VERSION: u32 = 2;
const BUILT_IN: &str = "built-in";

/// What lies where a `.spv` has its record.
pub(in crate::frontend) enum RecordFile {
    Missing,
    UnknownVersion,
    Read(Box<Record>),
}

#[derive(PartialEq)]
pub(in crate::frontend) struct Record {
    spirv_hash: u64,
    /// `None` for a compiler that is built in.
    tool: Option<Tool>,
    settings_hash: u64,
    /// The shader's own source comes first.
    sources: Vec<RecordedSource>,
    pub answers: Answers,
    /// If its registers may be moved, the resources whose bindings the source has fixed.
    pub fixed_bindings: Option<BTreeSet<String>>,
}

#[derive(PartialEq)]
struct RecordedSource {
    text_hash: u64,
    /// 0 for the shader's own folder, or the number of an include folder.
    root: usize,
    /// From that folder, with `/`.
    path: String,
}

pub(in crate::frontend) fn path_beside(spirv_path: &Path) -> PathBuf {
    OsString::from_iter([spirv_path.as_os_str(), ".record".as_ref()]).into()
}

impl Record {
    pub fn new(
        job: &Job,
        tool: Option<Tool>,
        spirv: &[u8],
        sources: &[SourceFile],
        answers: Answers,
    ) -> Self {
        Self {
            spirv_hash: Hash::NEW.add(spirv).0,
            tool,
            settings_hash: settings_hash(job, sources),
            sources: sources.iter().map(|file| RecordedSource::new(file, job)).collect(),
            answers,
            fixed_bindings: None,
        }
    }

    /// A damaged record is an error.
    pub fn read(spirv_path: &Path) -> Result<RecordFile, Problem> {
        let path = path_beside(spirv_path);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(RecordFile::Missing);
            }
            Err(error) => return Err(Problem::io(&path, "read it", &error)),
        };
        let text = std::str::from_utf8(&bytes).ok();
        text.and_then(RecordFile::parse).ok_or_else(|| {
            let help = "restore it, or write it again with `shader-bindgen compile`";
            Problem::new(&path, "this record is damaged", help)
        })
    }

    pub fn is_of(&self, spirv: &[u8]) -> bool {
        self.spirv_hash == Hash::NEW.add(spirv).0
    }

    /// Where the source of its module is, or was. `NAME.spv` follows `NAME` when both are renamed.
    pub fn source_of(&self, spirv_path: &Path) -> PathBuf {
        let namesake = spirv_path.with_extension("");
        if namesake.extension().is_some() && namesake.is_file() {
            return namesake;
        }
        spirv_path.with_file_name(&self.sources[0].path)
    }

    /// Which of its sources has changed, for a build that knows neither their defines nor their
    /// flags. An include that cannot be found is passed over. Adds those it reads to `compared`.
    pub fn change_of_text(
        &self,
        source: &Path,
        workspace: &Workspace<'_>,
        compared: &mut Vec<PathBuf>,
    ) -> Option<String> {
        static UNSCANNED: Syntax = Syntax { is_scanned: false, ..Syntax::C_LIKE };
        for (index, recorded) in self.sources.iter().enumerate() {
            let include_dirs = workspace.settings.include_dirs.iter();
            let places: Vec<_> = match (index, recorded.root) {
                (0, _) => vec![source.into()],
                (_, 0) => vec![source.with_file_name(&recorded.path)],
                _ => include_dirs.map(|folder| folder.join(&recorded.path)).collect(),
            };
            let found: Vec<_> =
                places.iter().filter_map(|path| workspace.read(path, &UNSCANNED).ok()).collect();
            compared.extend(found.iter().map(|file| file.path.clone()));
            if !found.is_empty() && found.iter().all(|file| file.text_hash() != recorded.text_hash)
            {
                return Some(format!("{} has changed", recorded.path));
            }
        }
        None
    }

    /// What has changed since it was made, if anything has.
    pub fn change(&self, job: &Job, workspace: &Workspace<'_>) -> Option<String> {
        let job = workspace.job_for(self.tool, job);
        let roots = roots(&job);
        let mut files = Vec::new();
        for source in &self.sources {
            let is_same = |file: &SourceFile| file.text_hash() == source.text_hash;
            let read =
                |root: &PathBuf| workspace.read(&root.join(&source.path), job.options.syntax).ok();
            // A file that was renamed, or is found through other folders now, is still that file.
            let scanned = || job.scan.files.iter().find(|file| is_same(file)).cloned();
            let found = roots.get(source.root).and_then(read);
            let fate = if found.is_some() { "has changed" } else { "is missing" };
            match found.or_else(scanned).filter(is_same) {
                Some(file) => files.push(file),
                None => return Some(format!("{} {fate}", source.path)),
            }
        }
        let recorded: HashSet<_> = self.sources.iter().map(|source| source.text_hash).collect();
        if let Some(new) = job.scan.files.iter().find(|file| !recorded.contains(&file.text_hash()))
        {
            return Some(format!("it now reads {}", new.path.display()));
        }
        let message = "its defines, flags or entry point have changed";
        (settings_hash(&job, &files) != self.settings_hash).then(|| message.into())
    }

    /// From the lines after the first.
    fn parse(mut lines: Lines<'_>) -> Option<Self> {
        let hash = |text: &str| u64::from_str_radix(text, 16).ok();
        let mut field = |name: &str| lines.next()?.strip_prefix(name);
        let spirv_hash = hash(field("spirv ")?)?;
        let compiler = field("compiler ")?;
        let tool = Tool::ALL.iter().copied().find(|tool| tool.keyword() == compiler);
        if tool.is_none() && compiler != BUILT_IN {
            return None;
        }
        let settings_hash = hash(field("settings ")?)?;
        let mut record = Self {
            spirv_hash,
            tool,
            settings_hash,
            sources: Vec::new(),
            answers: Answers::default(),
            fixed_bindings: None,
        };
        while let Some(line) = lines.next() {
            match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
                ["source", text_hash, root, path] => {
                    let text_hash = hash(text_hash)?;
                    let root = root.parse().ok()?;
                    record.sources.push(RecordedSource { text_hash, root, path: path.into() });
                }
                ["registers", ..] => {
                    record.fixed_bindings = Some(line.split(' ').skip(1).map(Into::into).collect());
                }
                ["end"] => {
                    let is_whole = !record.sources.is_empty() && lines.all(str::is_empty);
                    return is_whole.then_some(record);
                }
                _ => record.answers.read_line(line)?,
            }
        }
        None
    }
}

impl RecordFile {
    /// `None` if it is damaged.
    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        match lines.next()?.strip_prefix(HEADING)?.parse().ok()? {
            1..=VERSION => Some(Self::Read(Box::new(Record::parse(lines)?))),
            _ => Some(Self::UnknownVersion),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}{VERSION}\nspirv {:016x}", self.spirv_hash)?;
        writeln!(f, "compiler {}", self.tool.map_or(BUILT_IN, Tool::keyword))?;
        writeln!(f, "settings {:016x}", self.settings_hash)?;
        for RecordedSource { text_hash, root, path } in &self.sources {
            writeln!(f, "source {text_hash:016x} {root} {}", path.replace(['\n', '\r'], "?"))?;
        }
        write!(f, "{}", self.answers)?;
        if let Some(fixed) = &self.fixed_bindings {
            write!(f, "registers")?;
            fixed.iter().try_for_each(|name| write!(f, " {name}"))?;
            writeln!(f)?;
        }
        writeln!(f, "end")
    }
}

impl RecordedSource {
    /// Its path starts at the nearest of the roots, so that it is the same on every machine. A file
    /// of the project is named from the shader's folder, so that it is found without the others.
    fn new(file: &SourceFile, job: &Job) -> Self {
        let text_hash = file.text_hash();
        if file.path == job.file.path {
            let name = file.path.file_name().unwrap_or_default();
            return Self { text_hash, root: 0, path: name.to_string_lossy().into() };
        }
        let lies_in = |folder: &Path| {
            let real_folder = Path::new(".").join(folder).canonicalize();
            real_folder.is_ok_and(|real_folder| file.state.real_path.starts_with(real_folder))
        };
        let are_relative = file.path.is_relative() && job.file.path.is_relative();
        let mut roots = roots(job);
        if lies_in(job.file.input_folder()) || are_relative && lies_in(Path::new("")) {
            roots.truncate(1);
        }
        let from = |(index, root): (usize, &PathBuf)| {
            let real_root = Path::new(".").join(root).canonicalize().ok()?;
            let shared = real_root
                .ancestors()
                .position(|folder| file.state.real_path.starts_with(folder))?;
            let rest =
                file.state.real_path.strip_prefix(real_root.ancestors().nth(shared)?).ok()?;
            Some((shared, index, rest))
        };
        let (steps_up, root, rest) =
            roots.iter().enumerate().filter_map(from).min().unwrap_or((0, 0, &file.path));
        let parts = iter::repeat_n(Component::ParentDir, steps_up).chain(rest.components());
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        Self { text_hash, root, path: parts.join("/") }
    }
}

fn roots(job: &Job) -> Vec<PathBuf> {
    iter::once(job.scan.files[0].folder().into()).chain(job.options.include_dirs.clone()).collect()
}

/// A define that no source mentions changes nothing.
fn settings_hash(job: &Job, sources: &[SourceFile]) -> u64 {
    let is_used = |name: &str| sources.iter().any(|file| file.mentions(name));
    let defines =
        if job.options.syntax.has_preprocessor { &job.options.defines } else { &job.defines };
    let used = defines.iter().filter(|(name, _)| is_used(name));
    let mut defines: Vec<_> = used.collect();
    defines.sort_by_key(|(name, _)| name);
    let defines = defines.into_iter().flat_map(|(name, value)| [name, value]);
    let flags = job.options.unread_flags.iter().chain(&job.entry.function).chain(&job.shader_model);
    let stage = Hash::NEW.add(job.entry.stage.map_or("", |stage| stage.suffix).as_bytes());
    let layout = job.header.as_ref().and_then(|header| header.layout);
    let stage = layout.map_or(stage, |layout| stage.add(layout.keyword().as_bytes()));
    defines.chain(flags).fold(stage, |hash, word| hash.add(word.as_bytes())).0
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &str = "shader-bindgen record 2\nspirv 00000000000000ab\ncompiler dxc\n\
        settings 0000000000000001\nsource 0000000000000002 1 ../my lib/a.h\n\
        constant i32=ffffffff N\ncomment One.\ncomment\ncomment Two  words.\nprobe 7230203,0\n\
        refused M 1 = a = b\nregisters a b\nend\n";

    #[test]
    fn a_record_is_read_with_any_line_ends_but_only_whole_and_of_this_version() {
        let Some(RecordFile::Read(record)) = RecordFile::parse(&RECORD.replace('\n', "\r\n"))
        else {
            panic!("it was not read");
        };
        assert_eq!(record.to_string(), RECORD);
        assert_eq!(record.answers.constants[0].value, spirv_reflect_core::Value::Int(-1));
        let later = RecordFile::parse(&RECORD.replace("record 2", "record 12"));
        assert!(matches!(later, Some(RecordFile::UnknownVersion)));
        for damaged in [
            RECORD.replace("end\n", ""),
            RECORD.replace("dxc", "dx"),
            RECORD.replace("source 0000000000000002 1 ../my lib/a.h\n", ""),
            RECORD.repeat(2),
            String::new(),
        ] {
            assert!(RecordFile::parse(&damaged).is_none(), "{damaged}");
        }
    }
}
