//! Finding shader compilers.

use crate::{
    Event, Language, Tool, collections::sort_by, config::CompileSettings, diagnostics::Listener,
    diagnostics::Problem, hash::Hash,
};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

pub(super) struct Compiler {
    pub tool: Tool,
    pub path: PathBuf,
    /// Changes when the program does.
    pub identity: u64,
}

impl Tool {
    pub(super) fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Glslc => &["glslc"],
            Self::Glslang => &["glslang", "glslangValidator"],
            Self::Dxc => &["dxc"],
            Self::Slangc => &["slangc"],
            Self::SpirvAs => &["spirv-as"],
        }
    }

    fn variable(self) -> String {
        format!("SHADER_BINDGEN_{}", self.programs()[0].to_ascii_uppercase().replace('-', "_"))
    }
}

fn candidates(language: Language) -> &'static [Tool] {
    match language {
        Language::Glsl => &[Tool::Glslc, Tool::Glslang],
        Language::Hlsl => &[Tool::Dxc, Tool::Glslc, Tool::Glslang],
        Language::Slang => &[Tool::Slangc],
        Language::Assembly => &[Tool::SpirvAs],
        Language::Wgsl => &[],
    }
}

/// Looks for each language's compiler once, when it is first needed.
pub(super) struct Tools<'a> {
    settings: &'a CompileSettings,
    listener: Listener,
    found: [OnceLock<Result<Option<Compiler>, Problem>>; 5],
}

impl<'a> Tools<'a> {
    pub fn new(settings: &'a CompileSettings, listener: Listener) -> Self {
        Self { settings, listener, found: Default::default() }
    }

    pub fn compiler(&self, language: Language) -> Result<Option<&Compiler>, Problem> {
        self.found[language as usize]
            .get_or_init(|| self.find(language))
            .as_ref()
            .map(Option::as_ref)
            .map_err(Clone::clone)
    }

    fn find(&self, language: Language) -> Result<Option<Compiler>, Problem> {
        let mut tools = candidates(language).to_vec();
        for tool in &tools {
            self.listener.tell(Event::ReadsVariable(&tool.variable()));
        }
        self.listener.tell(Event::ReadsVariable("VULKAN_SDK"));
        // Of glslang's two front ends, one that the user has pointed at wins.
        let rank = |tool: &Tool| (*tool != Tool::Dxc, self.configured(*tool).is_none());
        sort_by(&mut tools, &|a, b| rank(a).cmp(&rank(b)));
        for tool in tools {
            let path = match self.configured(tool) {
                Some(path) if path.is_file() => Some(path),
                Some(path) => Some(search(&path).ok_or_else(|| {
                    let message = format!("{} is not there", tool.programs()[0]);
                    Problem::new(
                        &path,
                        message,
                        format!("correct `Builder::tool` or {}", tool.variable()),
                    )
                })?),
                None => tool.programs().iter().find_map(|program| search(Path::new(program))),
            };
            if let Some(path) = path {
                // A bare name would send `Command` back to `PATH`.
                let path = std::path::absolute(&path).unwrap_or(path);
                return Ok(Some(Compiler { tool, identity: identity(tool, &path), path }));
            }
        }
        Ok(None)
    }

    fn configured(&self, tool: Tool) -> Option<PathBuf> {
        let in_builder =
            self.settings.tools.iter().rfind(|(own, _)| *own == tool).map(|(_, path)| path.clone());
        in_builder.or_else(|| {
            env::var_os(tool.variable()).filter(|path| !path.is_empty()).map(PathBuf::from)
        })
    }
}

fn search(program: &Path) -> Option<PathBuf> {
    let sdk = env::var_os("VULKAN_SDK").map(PathBuf::from);
    let in_sdk = sdk.iter().flat_map(|sdk| [sdk.join("bin"), sdk.join("Bin")]);
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).filter(|directory| !directory.as_os_str().is_empty());
    let mut name = program.as_os_str().to_owned();
    if program.extension().is_none() {
        name.push(env::consts::EXE_SUFFIX);
    }
    in_sdk.chain(on_path).map(|directory| directory.join(&name)).find(|path| is_program(path))
}

fn is_program(path: &Path) -> bool {
    let Ok(found) = fs::metadata(path) else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o111 == 0 {
        return false;
    }
    found.is_file()
}

fn identity(tool: Tool, path: &Path) -> u64 {
    let flag = if tool == Tool::Slangc { "-v" } else { "--version" };
    let version = Command::new(path).arg(flag).stdin(Stdio::null()).output();
    let version = version.map_or(Vec::new(), |output| [output.stdout, output.stderr].concat());
    let size = fs::metadata(path).map_or(0, |found| found.len());
    Hash::NEW.add(path.as_os_str().as_encoded_bytes()).add(&version).add_number(size).0
}

/// What to install on this system to compile a language.
pub(super) fn install_advice(language: Language) -> String {
    let Some(tool) = candidates(language).first() else {
        return "add `features = [\"wgsl\"]` to shader-bindgen in `[build-dependencies]`".into();
    };
    let how = match (tool, env::consts::OS) {
        (_, "windows") => "the Vulkan SDK (`winget install KhronosGroup.VulkanSDK`)",
        (Tool::Glslc, "macos") => "it with `brew install shaderc`",
        (Tool::Glslc, _) => {
            "your distribution's package (`apt install glslc`, `dnf install glslc`, `pacman -S \
             shaderc`)"
        }
        (Tool::SpirvAs, "macos") => "it with `brew install spirv-tools`",
        (Tool::SpirvAs, _) => "your distribution's `spirv-tools` package",
        _ => "the Vulkan SDK",
    };
    format!("for {}, install {how}, or set {} to its path", tool.programs()[0], tool.variable())
}
