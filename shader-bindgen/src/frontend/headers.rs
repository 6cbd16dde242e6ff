//! The files that `types` names. Each is compiled as a shader that does nothing, and then probed.

use super::{
    job::{Edit, Entry, Job},
    languages::HEADER_ENTRY,
    scan::SourceFile,
    workspace::Workspace,
};
use crate::{
    config::{BlockLayout, Language},
    diagnostics::{Problem, Warning, WarningKind, code},
    model::{File, Shader, source_types::STRUCT_BUFFER, stages::StageNames},
    names::first_named,
};
use spirv_reflect_core::Stage;
use std::{collections::HashSet, ffi::OsString};

/// What makes a job a header's.
#[derive(Clone)]
pub(crate) struct Header {
    /// `None` is the language's own for storage buffers.
    pub layout: Option<BlockLayout>,
    /// What precedes and what follows its text.
    surroundings: [String; 2],
}

impl Header {
    pub fn edits(&self, source: &SourceFile) -> Vec<Edit> {
        let [before, after] = self.surroundings.clone();
        vec![Edit::insert(source, 0, before), Edit::insert(source, source.text.len(), after)]
    }
}

/// The file's own job, or else the first that includes it.
pub(super) fn includer<'j>(
    file: &File,
    shaders: &'j [Job],
    workspace: &Workspace<'_>,
) -> Option<&'j Job> {
    let real_path = workspace.disk().locate(&file.path).ok()?;
    let reads_it = |job: &&Job| job.scan.files.iter().any(|own| own.state.real_path == *real_path);
    shaders.iter().find(|job| job.file.path == file.path).or_else(|| shaders.iter().find(reads_it))
}

/// Makes a job without an entry a header's, unless the file declares nothing.
pub(super) fn job_of(mut job: Job, includer: Option<&Job>) -> Result<Option<Job>, Problem> {
    let file = job.file.clone();
    let (frontend, layout) = (job.language.frontend(), file.types.and_then(|rule| rule.layout));
    if !declares_something(&job.scan.files[0]) {
        return Ok(None);
    }
    let surroundings = match frontend.type_phrases() {
        Some(phrases) => {
            let stage = includer
                .and_then(|job| job.entry.stage)
                .or(file.name.stage)
                .or_else(|| likeliest_stage(&job));
            let stage =
                stage.filter(|_| phrases.header_needs_stage).or(StageNames::of(Stage::Compute));
            job.entry = Entry {
                stage,
                function: Some(HEADER_ENTRY.into()),
                is_chosen: true,
                is_inferred: false,
            };
            (phrases.surround_header)(&job.scan, includer)
        }
        None if layout.is_none_or(|layout| layout == BlockLayout::Std430) => Default::default(),
        None => {
            let message = format!("{} has only one layout for its structs", frontend.name());
            return Err(Problem::new(&file.path, message, "leave the layout out of `types`"));
        }
    };
    // It must not end in `.spv`, or a run without `types` would take it for a shader.
    job.spirv_path = OsString::from_iter([file.path.as_os_str(), ".types".as_ref()]).into();
    job.default_spirv_path = job.spirv_path.clone();
    job.has_spirv = job.spirv_path.exists();
    Ok(Some(Job { header: Some(Header { layout, surroundings }), ..job }))
}

/// By its extension, or else that of a shader which includes it, or else that of all shaders.
pub(super) fn language_of(
    file: &File,
    includer: Option<&Job>,
    shaders: &[Job],
) -> Result<Language, Problem> {
    let extension = file.path.extension().unwrap_or_default().to_string_lossy();
    // Such as `hlsli` and `slangh`.
    let shortened =
        extension.get(..extension.len().saturating_sub(1)).and_then(Language::of_extension);
    let mut languages = shaders.iter().map(|job| job.language);
    let only = languages.next().filter(|first| languages.all(|other| other == *first));
    file.name.language.or(shortened).or(includer.map(|job| job.language)).or(only).ok_or_else(
        || {
            let help = format!("say so with `.language({:?}, ..)` or `--language`", file.label);
            Problem::new(&file.path, "`types` names it, but nothing tells its language", help)
        },
    )
}

fn declares_something(source: &SourceFile) -> bool {
    [
        "struct",
        "class",
        "enum",
        "const",
        "constexpr",
        "define",
        "typedef",
        "typealias",
        "buffer_reference",
    ]
    .iter()
    .any(|word| source.mentions(word))
}

fn likeliest_stage(job: &Job) -> Option<&'static StageNames> {
    let words = ["discard", "dFdx", "dFdy", "fwidth", "gl_FragCoord", "gl_FrontFacing"];
    StageNames::of(Stage::Fragment).filter(|_| words.iter().any(|word| job.scan.mentions(word)))
}

/// Marks a header's shader as such, and drops the constants that it only includes.
pub(super) fn finish(job: &Job, shader: &mut Shader) -> Vec<Warning> {
    if job.header.is_none() {
        return Vec::new();
    }
    let is_probed = job.language.frontend().type_phrases().is_some();
    let words: Vec<_> = job.scan.files[0].tokens().map(|(word, _)| word).collect();
    let declared = words.windows(2).filter_map(|pair| match *pair {
        ["define" | "const", name] | [name, "=" | "["] => Some(name),
        _ => None,
    });
    let declared: HashSet<_> = declared.collect();
    shader.declarations.constants.retain(|own| declared.contains(&*own.name));
    let is_enumerator =
        |name: &str| is_probed && !job.scan.constant_names.iter().any(|own| own == name);
    shader
        .computed_constants
        .retain(|own| declared.contains(&*own.name) || is_enumerator(&own.name));
    let folders = job.file.label.split('/').count() - 1;
    let name = job.file.label.rsplit('/').next().unwrap_or_default();
    let stem = if job.file.name.language.is_some() {
        &job.file.name.stem
    } else {
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    };
    shader.place.truncate(folders);
    shader.place.push(stem.into());
    shader.types.is_header = true;
    if is_probed { Vec::new() } else { lacking_structs(job, shader) }
}

/// For a header that does not compile.
pub(super) fn with_advice(mut problem: Problem) -> Problem {
    if problem.message.contains(" failed") {
        problem.help = "`types` compiles a file alone: have it include what it needs, or leave it out of the glob".into();
    }
    problem
}

/// The word after each `struct` in the file itself.
pub(super) fn struct_names(job: &Job) -> impl Iterator<Item = &str> {
    let words = || job.scan.files[0].tokens().map(|(word, _)| word);
    words().zip(words().skip(1)).filter(|(keyword, _)| *keyword == "struct").map(|(_, name)| name)
}

/// For a built-in compiler, which puts each struct into a buffer if it can.
fn lacking_structs(job: &Job, shader: &Shader) -> Vec<Warning> {
    let buffers =
        shader.module.descriptors().iter().filter(|own| own.name.starts_with(STRUCT_BUFFER));
    let first_member = |ty| Some(shader.module.as_struct(ty)?.members.first()?.ty);
    let held: Vec<_> = buffers
        .map(|own| {
            first_named([
                shader.struct_name(own.ty),
                first_member(own.ty).map_or("", |ty| shader.struct_name(ty)),
            ])
        })
        .collect();
    // A condition may have switched a struct off.
    let is_live =
        |name: &str| shader.declarations.struct_sizes.iter().any(|(live, _)| live == name);
    let lacking = struct_names(job).filter(|name| is_live(name) && !held.contains(name));
    let warning = |name| {
        let message =
            format!("{} is not generated: it holds a type that no buffer can", code(name));
        Warning::new(
            WarningKind::NotGenerated,
            Problem::new(&job.file.path, message, "use `u32` for a `bool`"),
        )
    };
    lacking.map(warning).collect()
}
