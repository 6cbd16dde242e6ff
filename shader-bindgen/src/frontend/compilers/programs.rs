//! Finding shader compilers.

use super::{dxc, process};
use crate::{
    config::{Language, Tool},
    diagnostics::{Event, Listener, Problem},
    frontend::memo::Memo,
    hash::Hash,
};
use std::{
    env,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::Duration,
};

/// A language's compilers in ranks, best first. Those of one rank give the same result.
pub(crate) fn tools(language: Language) -> &'static [&'static [Tool]] {
    match language {
        Language::Glsl => &[&[Tool::Glslc, Tool::Glslang]],
        Language::Hlsl => &[&[Tool::Dxc], &[Tool::Glslc, Tool::Glslang]],
        Language::Slang => &[&[Tool::Slangc]],
        Language::Assembly => &[&[Tool::SpirvAs]],
        Language::Wgsl => &[],
    }
}

impl Tool {
    fn variable(self) -> String {
        format!("SHADER_BINDGEN_{}", self.keyword().to_ascii_uppercase().replace('-', "_"))
    }

    /// How to get it on this system.
    pub(crate) fn install_advice(self) -> String {
        let how = match (self, env::consts::OS) {
            (_, "windows") => "the Vulkan SDK (`winget install KhronosGroup.VulkanSDK`)",
            (Self::Glslc, "macos") => "it with `brew install shaderc`",
            (Self::Glslc, _) => {
                "your distribution's package (`apt install glslc`, `dnf install glslc`, `pacman \
                 -S shaderc`)"
            }
            (Self::SpirvAs, "macos") => "it with `brew install spirv-tools`",
            (Self::SpirvAs, _) => "your distribution's `spirv-tools` package",
            _ => "the Vulkan SDK",
        };
        format!("for {}, install {how}, or set {} to its path", self.keyword(), self.variable())
    }
}

/// A tool that was found.
pub(crate) struct Compiler {
    pub tool: Tool,
    pub path: PathBuf,
    version: OnceLock<String>,
    identity: OnceLock<u64>,
}

impl Compiler {
    /// What it says of itself.
    pub(super) fn version(&self) -> &str {
        let flag = if self.tool == Tool::Slangc { "-v" } else { "--version" };
        self.version.get_or_init(|| answer(&self.path, &[flag]))
    }

    /// Changes when the program does. A script's version is that of the program which it starts.
    pub(super) fn identity(&self) -> u64 {
        const LONGEST_SCRIPT: u64 = 1 << 16;
        *self.identity.get_or_init(|| {
            let file = fs::metadata(&self.path).ok().map(|file| (file.len(), file.modified().ok()));
            let place = format!("{:?} {file:?}", self.path.canonicalize().ok());
            let mut hash = Hash::NEW.add(place.as_bytes()).add(self.version().as_bytes());
            if file.is_some_and(|(size, _)| size < LONGEST_SCRIPT) {
                hash = hash.add(&fs::read(&self.path).unwrap_or_default());
            }
            hash.0
        })
    }
}

/// What a program prints for arguments that give it no work. If it cannot run, compiling says so.
fn answer(program: &Path, arguments: &[&str]) -> String {
    const LIMIT: Duration = Duration::from_secs(30);
    let output = process::run(process::command(program).args(arguments), LIMIT, |_| {});
    output.map_or(String::new(), |output| process::printed(&output))
}

/// The environment variables that decide which programs are found.
pub(crate) type Variables = Vec<(String, OsString)>;

pub(crate) fn current_variables() -> Variables {
    let names = Tool::ALL.iter().map(|tool| tool.variable());
    let names = names.chain(["VULKAN_SDK", "PATH"].map(Into::into));
    names.filter_map(|name| env::var_os(&name).map(|value| (name, value))).collect()
}

type Found = Result<Option<Arc<Compiler>>, Problem>;

/// Looks for each tool once, when it is first needed. A copy shares what was found.
#[derive(Clone)]
pub(crate) struct Toolchain {
    in_builder: Vec<(Tool, PathBuf)>,
    variables: Variables,
    listener: Listener,
    found: Arc<Memo<Tool, Found>>,
}

impl Toolchain {
    pub fn new(in_builder: &[(Tool, PathBuf)], variables: Variables, listener: Listener) -> Self {
        Self { in_builder: in_builder.into(), variables, listener, found: Arc::default() }
    }

    /// The installed compilers of a language, best first. Within a rank, one that the user has
    /// pointed at wins.
    pub fn compilers_for(
        &self,
        language: Language,
    ) -> impl Iterator<Item = Result<Arc<Compiler>, Problem>> {
        tools(language).iter().flat_map(move |rank| {
            let mut tools = rank.to_vec();
            tools.sort_by_cached_key(|tool| self.configured(*tool).is_none());
            tools.into_iter().filter_map(move |tool| self.compiler(tool).transpose())
        })
    }

    /// `None` if the tool is not installed.
    pub fn compiler(&self, tool: Tool) -> Found {
        self.found.get(&tool, || {
            let Some(path) = self.find(tool)? else { return Ok(None) };
            // A bare name would send `Command` back to `PATH`.
            let path = std::path::absolute(&path).unwrap_or(path);
            self.listener.tell(Event::ReadsPath(&path));
            let compiler =
                Compiler { tool, path, version: OnceLock::new(), identity: OnceLock::new() };
            Ok(Some(Arc::new(compiler)))
        })
    }

    fn find(&self, tool: Tool) -> Result<Option<PathBuf>, Problem> {
        let rivals = match tool {
            Tool::Glslc | Tool::Glslang => &[Tool::Glslc, Tool::Glslang][..],
            _ => &[tool],
        };
        for variable in rivals.iter().map(|rival| rival.variable()).chain(["VULKAN_SDK".into()]) {
            self.listener.tell(Event::ReadsVariable(&variable));
        }
        let Some(path) = self.configured(tool) else { return Ok(self.installed(tool)) };
        // On Windows `tools/dxc` may be a script for other systems, beside `tools/dxc.exe`.
        let with_suffix = OsString::from_iter([path.as_os_str(), env::consts::EXE_SUFFIX.as_ref()]);
        let file = [with_suffix.into(), path.clone()].into_iter().find(|path| path.is_file());
        file.or_else(|| self.search(&path).into_iter().next()).map(Some).ok_or_else(|| {
            let help = format!("correct `Builder::tool` or {}", tool.variable());
            Problem::new(&path, format!("{} is not there", tool.keyword()), help)
        })
    }

    fn installed(&self, tool: Tool) -> Option<PathBuf> {
        let mut programs = self.search(tool.keyword().as_ref());
        if tool == Tool::Glslang && programs.is_empty() {
            programs = self.search("glslangValidator".as_ref());
        }
        // The DXC of the Windows SDK, which has no SPIR-V, often comes first on `PATH`.
        let lacks_spirv = |program: &Path| {
            let said = answer(program, &["-spirv", "-T", "cs_6_0", "no-such-file.hlsl"]);
            said.to_ascii_lowercase().contains(dxc::NO_SPIRV)
        };
        while tool == Tool::Dxc && programs.len() > 1 && lacks_spirv(&programs[0]) {
            programs.remove(0);
        }
        programs.into_iter().next()
    }

    fn configured(&self, tool: Tool) -> Option<PathBuf> {
        let in_builder = self.in_builder.iter().rfind(|(named, _)| *named == tool);
        let in_variable = || self.variable(&tool.variable()).filter(|path| !path.is_empty());
        in_builder.map(|(_, path)| path.clone()).or_else(|| in_variable().map(PathBuf::from))
    }

    fn variable(&self, wanted: &str) -> Option<&OsStr> {
        self.variables.iter().find(|(name, _)| name == wanted).map(|(_, value)| &**value)
    }

    /// Each program of this name in the Vulkan SDK and on `PATH`.
    fn search(&self, name: &Path) -> Vec<PathBuf> {
        let sdk = self.variable("VULKAN_SDK").map(PathBuf::from);
        let in_sdk = sdk.iter().flat_map(|sdk| [sdk.join("bin"), sdk.join("Bin")]);
        let on_path = env::split_paths(self.variable("PATH").unwrap_or_default());
        let folders = in_sdk.chain(on_path).filter(|folder| !folder.as_os_str().is_empty());
        let found = which::which_in_all(name, env::join_paths(folders).ok(), Path::new("."));
        let mut programs: Vec<_> = found.into_iter().flatten().collect();
        programs.dedup_by_key(|program| program.canonicalize().ok());
        programs
    }
}
