//! Finding shader compilers.

use crate::{
    config::Tool,
    diagnostics::{Event, Listener, Problem},
    frontend::memo::Memo,
    hash::Hash,
};
use std::{
    env,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, OnceLock},
};

impl Tool {
    fn programs(self) -> impl Iterator<Item = &'static Path> {
        let older_name = (self == Self::Glslang).then_some("glslangValidator");
        [self.keyword()].into_iter().chain(older_name).map(Path::new)
    }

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
    identity: OnceLock<u64>,
}

impl Compiler {
    /// Changes when the program does. A script's version is that of the program which it starts.
    pub fn identity(&self) -> u64 {
        *self.identity.get_or_init(|| {
            let flag = if self.tool == Tool::Slangc { "-v" } else { "--version" };
            let version = Command::new(&self.path).arg(flag).stdin(Stdio::null()).output();
            let version = version.map_or(Vec::new(), |said| [said.stdout, said.stderr].concat());
            let file = fs::metadata(&self.path).ok().map(|file| (file.len(), file.modified().ok()));
            let is_script = file.is_some_and(|(size, _)| size < 1 << 16);
            let script = is_script.then(|| fs::read(&self.path).ok()).flatten().unwrap_or_default();
            let place = format!("{:?} {file:?}", self.path.canonicalize().ok());
            Hash::NEW.add(place.as_bytes()).add(&version).add(&script).0
        })
    }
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

    /// The compilers that are installed, best first. `ranks` lists tools in that order, and within
    /// a rank one that the user has pointed at wins.
    pub fn compilers(
        &self,
        ranks: &[&[Tool]],
    ) -> impl Iterator<Item = Result<Arc<Compiler>, Problem>> {
        ranks.iter().flat_map(move |rank| {
            let mut tools = rank.to_vec();
            tools.sort_by_key(|tool| self.configured(*tool).is_none());
            let find = move |tool| self.found.get(&tool, || self.find(tool, rank)).transpose();
            tools.into_iter().filter_map(find)
        })
    }

    fn find(&self, tool: Tool, rivals: &[Tool]) -> Found {
        for variable in rivals.iter().map(|rival| rival.variable()).chain(["VULKAN_SDK".into()]) {
            self.listener.tell(Event::ReadsVariable(&variable));
        }
        let path = match self.configured(tool) {
            Some(path) if path.is_file() => Some(path),
            Some(path) => Some(self.search(&path).ok_or_else(|| {
                let help = format!("correct `Builder::tool` or {}", tool.variable());
                Problem::new(&path, format!("{} is not there", tool.keyword()), help)
            })?),
            None => tool.programs().find_map(|program| self.search(program)),
        };
        // A bare name would send `Command` back to `PATH`.
        let path = path.map(|path| std::path::absolute(&path).unwrap_or(path));
        path.iter().for_each(|path| self.listener.tell(Event::ReadsPath(path)));
        Ok(path.map(|path| Arc::new(Compiler { tool, path, identity: OnceLock::new() })))
    }

    fn configured(&self, tool: Tool) -> Option<PathBuf> {
        let in_builder = self.in_builder.iter().rfind(|(own, _)| *own == tool);
        let in_variable = || self.variable(&tool.variable()).filter(|path| !path.is_empty());
        in_builder.map(|(_, path)| path.clone()).or_else(|| in_variable().map(PathBuf::from))
    }

    fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    fn search(&self, program: &Path) -> Option<PathBuf> {
        let sdk = self.variable("VULKAN_SDK").map(PathBuf::from);
        let in_sdk = sdk.iter().flat_map(|sdk| [sdk.join("bin"), sdk.join("Bin")]);
        let path = self.variable("PATH").unwrap_or_default();
        let on_path = env::split_paths(path).filter(|directory| !directory.as_os_str().is_empty());
        let mut name = program.as_os_str().to_owned();
        if program.extension().is_none() {
            name.push(env::consts::EXE_SUFFIX);
        }
        in_sdk.chain(on_path).map(|directory| directory.join(&name)).find(|path| is_program(path))
    }
}

fn is_program(path: &Path) -> bool {
    let Ok(found) = fs::metadata(path) else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o111 == 0 {
        return false;
    }
    found.is_file()
}
