//! The files that `types` names. Each is compiled as a shader that does nothing, and then probed.

use super::{
    job::{Entry, Header, Job},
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

/// The entry function of the shader that stands for a header.
const HEADER_ENTRY: &str = "shader_bindgen_header";

/// The file's own job, or else the first that includes it.
pub(super) fn includer<'j>(
    file: &File,
    shaders: &'j [Job],
    workspace: &Workspace<'_>,
) -> Option<&'j Job> {
    let real_path = workspace.disk().locate(&file.path).ok()?;
    let reads_it =
        |job: &&Job| job.scan.files.iter().any(|read| read.state.real_path == *real_path);
    shaders.iter().find(|job| job.file.path == file.path).or_else(|| shaders.iter().find(reads_it))
}

/// Makes a job without an entry a header's, unless the file declares nothing.
pub(super) fn job_of(mut job: Job, includer: Option<&Job>) -> Result<Option<Job>, Problem> {
    if !declares_something(&job.scan.files[0]) {
        return Ok(None);
    }
    let layout = job.file.types.and_then(|rule| rule.layout);
    let mut header = Header { layout, before: String::new(), after: String::new() };
    match job.language {
        Language::Glsl => {
            // Its functions may need the stage of the shaders that include it.
            let stage = includer.and_then(|job| job.entry.stage).or(job.file.name.stage);
            job.entry = entry(stage.or_else(|| StageNames::of(likeliest_stage(&job))));
            if !job.scan.has_version {
                header.before = glsl_prelude(includer);
            }
            if job.scan.functions().all(|function| function.name != "main") {
                header.after = "\nvoid main() {}\n".into();
            }
        }
        Language::Hlsl | Language::Slang => {
            job.entry = entry(StageNames::of(Stage::Compute));
            header.after = format!("\n[numthreads(1, 1, 1)] void {HEADER_ENTRY}() {{}}\n");
        }
        _ if layout.is_none_or(|layout| layout == BlockLayout::Std430) => {}
        language => {
            let message = format!("{} has only one layout for its structs", language.name());
            return Err(Problem::new(&job.file.path, message, "leave the layout out of `types`"));
        }
    }
    // It must not end in `.spv`, or a run without `types` would take it for a shader.
    job.spirv_path = OsString::from_iter([job.file.path.as_os_str(), ".types".as_ref()]).into();
    job.default_spirv_path = job.spirv_path.clone();
    job.has_spirv = job.spirv_path.exists();
    Ok(Some(Job { header: Some(header), ..job }))
}

fn entry(stage: Option<&'static StageNames>) -> Entry {
    Entry { stage, function: Some(HEADER_ENTRY.into()), is_chosen: true, is_inferred: false }
}

/// A header leaves its extensions to the shaders that include it.
fn glsl_prelude(includer: Option<&Job>) -> String {
    const FOR_TYPES: [&str; 7] = [
        "GL_GOOGLE_include_directive",
        "GL_EXT_buffer_reference2",
        "GL_EXT_nonuniform_qualifier",
        "GL_EXT_scalar_block_layout",
        "GL_EXT_shader_16bit_storage",
        "GL_EXT_shader_8bit_storage",
        "GL_EXT_shader_explicit_arithmetic_types",
    ];
    let files =
        includer.iter().flat_map(|job| &job.scan.files).filter(|file| file.mentions("extension"));
    let words: Vec<_> = files.flat_map(|file| file.tokens().map(|(word, _)| word)).collect();
    let named =
        words.windows(3).filter(|three| three[..2] == ["#", "extension"] && three[2] != "all");
    let lines = FOR_TYPES
        .into_iter()
        .chain(named.map(|three| three[2]))
        .map(|name| format!("#extension {name} : enable\n"));
    format!("#version 460\n{}#line 1\n", lines.collect::<String>())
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
    const KEYWORDS: &str =
        "struct class enum const constexpr define typedef typealias buffer_reference";
    KEYWORDS.split(' ').any(|word| source.mentions(word))
}

fn likeliest_stage(job: &Job) -> Stage {
    let words = ["discard", "dFdx", "dFdy", "fwidth", "gl_FragCoord", "gl_FrontFacing"];
    if words.iter().any(|word| job.scan.mentions(word)) { Stage::Fragment } else { Stage::Compute }
}

/// Marks a header's shader as such, and drops the constants that it only includes.
pub(super) fn finish(job: &Job, shader: &mut Shader) -> Vec<Warning> {
    if job.header.is_none() {
        return Vec::new();
    }
    let is_probed = matches!(job.language, Language::Glsl | Language::Hlsl | Language::Slang);
    let words: Vec<_> = job.scan.files[0].tokens().map(|(word, _)| word).collect();
    let declared = words.windows(2).filter_map(|pair| match *pair {
        ["define" | "const", name] | [name, "=" | "["] => Some(name),
        _ => None,
    });
    let declared: HashSet<_> = declared.collect();
    shader.declarations.constants.retain(|constant| declared.contains(&*constant.name));
    let is_enumerator = |name: &String| is_probed && !job.scan.constant_names.contains(name);
    shader
        .computed_constants
        .retain(|constant| declared.contains(&*constant.name) || is_enumerator(&constant.name));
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
    // A compiler that was killed has its status after that word, and other advice.
    if problem.message.lines().next().is_some_and(|line| line.ends_with(" failed")) {
        let help = "`types` compiles a file alone: have it include what it needs, or leave it out \
            of the glob";
        problem.help = help.into();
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
        shader.module.descriptors().iter().filter(|buffer| buffer.name.starts_with(STRUCT_BUFFER));
    let first_member = |ty| Some(shader.module.as_struct(ty)?.members.first()?.ty);
    let held: Vec<_> = buffers
        .map(|buffer| {
            first_named([
                shader.struct_name(buffer.ty),
                first_member(buffer.ty).map_or("", |ty| shader.struct_name(ty)),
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
