//! Each compiler's command line.

use super::{Profile, jobs::Job};
use crate::{
    Language, TargetEnv, Tool,
    collections::{IntoVec, PushAll},
    config::CompileSettings,
    model::stages::StageNames,
};
use spirv_reflect_core::Stage;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// The arguments that do not name a file or a folder.
pub(super) fn flags(
    tool: Tool,
    job: &Job,
    env: Option<TargetEnv>,
    profile: Profile,
    settings: &CompileSettings,
) -> Vec<String> {
    let mut flags: Vec<String> = Vec::new();
    let mut add = |condition: bool, words: &[&str]| {
        flags.push_all(words.iter().filter(|_| condition).map(|word| word.to_string()))
    };
    let (is_hlsl, function) =
        (job.language == Language::Hlsl, job.function.as_deref().unwrap_or("main"));
    let (stage, env_name) = (
        job.stage.map_or("", |stage| stage.suffix),
        env.unwrap_or(TargetEnv::Vulkan1_0).keyword().to_string(),
    );
    let chosen_profile = job.file.rules(&settings.profiles).last().map(|profile| &**profile);
    match tool {
        Tool::Glslc => {
            add(true, &["-x", if is_hlsl { "hlsl" } else { "glsl" }]);
            add(true, &[&format!("-fshader-stage={stage}"), &format!("--target-env={env_name}")]);
            add(is_hlsl, &[&format!("-fentry-point={function}")]);
            add(profile.optimize, &["-O"]);
            add(profile.debug_info, &["-g"]);
        }
        Tool::Glslang => {
            add(true, &["-V", "--quiet", "-S", stage, "--target-env", &env_name]);
            add(is_hlsl, &["-D", "-e", function]);
            add(profile.optimize, &["-Os"]);
            add(profile.debug_info, &["-g"]);
        }
        Tool::Dxc => {
            add(
                true,
                &[
                    "-spirv",
                    &format!("-fspv-target-env={env_name}"),
                    "-T",
                    &dxc_profile(job.stage, chosen_profile),
                ],
            );
            add(!job.stage.is_some_and(StageNames::is_ray_tracing), &["-E", function]);
            add(true, &[if profile.optimize { "-O3" } else { "-O0" }]);
            add(profile.debug_info, &["-Zi"]);
        }
        Tool::Slangc => {
            add(
                true,
                &[
                    "-target",
                    "spirv",
                    "-fvk-use-entrypoint-name",
                    if profile.optimize { "-O2" } else { "-O0" },
                ],
            );
            let model = chosen_profile.map(|profile| {
                if profile.starts_with(char::is_numeric) {
                    format!("sm_{profile}")
                } else {
                    profile.into()
                }
            });
            let version = env.map(|env| format!("spirv_1_{}", env.spirv_minor_version()));
            let profiles = model.into_iter().chain(version).into_vec();
            add(!profiles.is_empty(), &["-profile", &profiles.join("+")]);
            add(
                job.stage.is_some(),
                &["-entry", function, "-stage", job.stage.map_or("", |stage| stage.attribute)],
            );
            add(profile.debug_info, &["-g1"]);
            add(true, &["-lang", "slang"]);
        }
        Tool::SpirvAs => {
            let stated =
                assembly_version(&job.scan.files[0].text).filter(|_| settings.target_env.is_none());
            add(
                true,
                &["--target-env", &stated.map_or(env_name, |version| format!("spv{version}"))],
            );
        }
    }
    for (name, value) in &job.defines {
        add(tool != Tool::SpirvAs, &[&format!("-D{name}={value}")]);
    }
    flags.push_all(
        settings.tool_flags.iter().filter(|(own, _)| *own == tool).map(|(_, flag)| flag.clone()),
    );
    flags
}

/// The version in the header that `spirv-dis` writes.
fn assembly_version(text: &str) -> Option<&str> {
    text.lines().take(4).find_map(|line| line.strip_prefix("; Version: ")).map(str::trim)
}

fn dxc_profile(stage: Option<&StageNames>, chosen: Option<&str>) -> String {
    let kind = stage.map_or("lib", |stage| stage.profile);
    let oldest_model = match stage.map(|stage| stage.stage) {
        Some(Stage::Task | Stage::Mesh) => "6_5",
        _ if kind == "lib" => "6_3",
        _ => "6_0",
    };
    match chosen {
        Some(profile) if !profile.starts_with(char::is_numeric) => profile.into(),
        model => format!("{kind}_{}", model.unwrap_or(oldest_model)),
    }
}

/// The arguments that name files. DXC's dependency flags replace compiling, so it writes no list.
pub(super) fn paths(
    tool: Tool,
    source: &Path,
    include_dirs: &[PathBuf],
    output: &Path,
    dependencies: &Path,
) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = Vec::new();
    for directory in include_dirs.iter().filter(|_| tool != Tool::SpirvAs) {
        let mut flag = OsString::from("-I");
        flag.push(directory);
        arguments.push(flag);
    }
    let list_flags: &[&str] = match tool {
        Tool::Glslc => &["-MD", "-MF"],
        Tool::Glslang => &["--depfile"],
        Tool::Slangc => &["-depfile"],
        Tool::Dxc | Tool::SpirvAs => &[],
    };
    arguments.push_all(list_flags.iter().map(OsString::from));
    arguments.push_all(list_flags.first().map(|_| not_a_flag(dependencies)));
    arguments.push_all([
        if tool == Tool::Dxc { "-Fo" } else { "-o" }.into(),
        not_a_flag(output),
        not_a_flag(source),
    ]);
    arguments
}

/// A leading `-` would start a flag, and `@` a file of flags.
fn not_a_flag(path: &Path) -> OsString {
    let suspect = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if suspect { Path::new(".").join(path).into() } else { path.into() }
}
