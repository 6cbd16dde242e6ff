//! A throwaway folder with shaders in it.

use crate::{
    files_in, repository,
    rustc::{Libraries, compile},
    tools::{self, succeed},
    validate::validate,
};
use shader_bindgen::{Builder, Event, Tool};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
};

pub struct Project {
    folder: tempfile::TempDir,
    warnings: Arc<Mutex<String>>,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            folder: tempfile::Builder::new()
                .prefix("project")
                .disable_cleanup(std::env::var_os("KEEP_TEST_FILES").is_some())
                .tempdir()
                .unwrap(),
            warnings: Arc::default(),
        }
    }
}

impl Project {
    /// With these files in `shaders/`.
    pub fn with(shaders: &[(&str, &str)]) -> Self {
        let project = Self::default();
        shaders
            .iter()
            .for_each(|(name, text)| drop(project.write(&format!("shaders/{name}"), text)));
        project
    }

    /// With a copy of one of the repository's folders as `shaders/`.
    pub fn copy_of(folder: &str) -> Self {
        let project = Self::default();
        project.copy(&repository(folder), "shaders");
        project
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for file in files_in(from, "") {
            self.write(
                &format!("{to}/{}", file.strip_prefix(from).unwrap().display()),
                fs::read(&file).unwrap(),
            );
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        // A child writes it: a file that one of our threads held open could not be run for a moment.
        let (draft, path) =
            (self.write(&format!("{name}.draft"), format!("#!/bin/sh\n{body}\n")), self.path(name));
        succeed(Command::new("install").args([&draft, &path]));
        path
    }

    /// From `shaders/` to `shaders.rs`.
    pub fn builder(&self) -> Builder {
        let warnings = self.warnings.clone();
        Builder::new(self.path("shaders")).output(self.path("shaders.rs")).on_event(move |event| {
            if let Event::Warning(warning) = event {
                *warnings.lock().unwrap() += &format!("{warning}\n");
            }
        })
    }

    /// Those since the last call.
    pub fn warnings(&self) -> String {
        std::mem::take(&mut self.warnings.lock().unwrap())
    }

    /// Generates, and returns the Rust.
    #[track_caller]
    pub fn generate(&self, configure: impl FnOnce(Builder) -> Builder) -> String {
        configure(self.builder()).generate().unwrap();
        self.validate_embedded();
        self.read("shaders.rs")
    }

    /// Runs `spirv-val` on what `shaders.rs` embeds, less the copies of `.spv` files in `shaders/`.
    #[track_caller]
    pub fn validate_embedded(&self) {
        let modules = |folder| {
            let folder = self.path(folder);
            if folder.is_dir() { files_in(&folder, ".spv") } else { Vec::new() }
        };
        let given: Vec<_> = modules("shaders")
            .into_iter()
            .filter(|path| path.is_file())
            .flat_map(fs::read)
            .collect();
        for module in modules("shaders.embedded") {
            if !given.contains(&fs::read(&module).unwrap()) {
                validate(&module).unwrap_or_else(|fault| panic!("{fault}"));
            }
        }
    }

    /// Runs a verb of the command on `shaders/` with this glslc or glslang, and returns the
    /// warnings. DXC is out of reach, so that compiler gets the HLSL too.
    #[track_caller]
    pub fn without_dxc(&self, (tool, path): (Tool, &Path), arguments: &str) -> String {
        let tool = if tool == Tool::Glslc { "glslc" } else { "glslang" };
        let mut command = tools::command_without_compilers();
        command.current_dir(self.path("")).args(arguments.split(' ')).arg("shaders");
        command.arg(format!("--tool={tool}={}", path.display()));
        command.arg(format!("--tool=spirv-as={}", tools::on_path("spirv-as").unwrap().display()));
        let output = command.output().unwrap();
        assert!(output.status.success(), "{command:?} failed:\n{}", tools::text(&output));
        self.validate_embedded();
        String::from_utf8(output.stderr).unwrap()
    }

    /// Returns the error that generating must give.
    #[track_caller]
    pub fn error(&self, configure: impl FnOnce(Builder) -> Builder) -> String {
        configure(self.builder()).generate().unwrap_err().to_string()
    }

    /// Compiles a program that has the module `shaders`.
    pub fn build(&self, libraries: Libraries, program: &str) -> Result<PathBuf, String> {
        self.validate_embedded();
        let main = self
            .write("main.rs", format!("{program}\nmod shaders {{ include!(\"shaders.rs\"); }}"));
        compile(
            libraries,
            "rustc",
            &main,
            &["-Dwarnings", "-o", self.path("main").to_str().unwrap()],
        )?;
        Ok(self.path("main"))
    }

    /// Builds and runs such a program, and returns what it printed.
    #[track_caller]
    pub fn run(&self, libraries: Libraries, program: &str) -> String {
        succeed(&mut Command::new(
            self.build(libraries, program).unwrap_or_else(|errors| panic!("{errors}")),
        ))
    }

    /// Runs statements with all of `shaders` in scope.
    #[track_caller]
    pub fn check(&self, libraries: Libraries, statements: &str) {
        self.run(libraries, &format!("use shaders::*;\nfn main() {{\n{statements}\n}}"));
    }

    /// Returns rustc's errors for such statements.
    #[track_caller]
    pub fn compile_error(&self, libraries: Libraries, statements: &str) -> String {
        self.build(libraries, &format!("use shaders::*;\nfn main() {{\n{statements}\n}}"))
            .expect_err("it compiled")
    }

    /// Lints the output strictly, as a `no_std` library in both editions.
    #[track_caller]
    pub fn lint(&self, libraries: Libraries) {
        for (edition, visibility) in [("2021", ""), ("2024", "pub")] {
            let source = format!(
                "//! Docs.\n#![no_std]\n/// Docs.\n{visibility} mod shaders {{ include!(\"shaders.rs\"); }}"
            );
            let (library, out) = (self.write("lib.rs", source), self.path("lint"));
            let flags = [
                "--crate-type=lib",
                "--emit=metadata",
                "--edition",
                edition,
                "--out-dir",
                out.to_str().unwrap(),
            ];
            let lints = [
                "-Dwarnings",
                "-Dmissing_docs",
                "-Dclippy::pedantic",
                "-Dmissing_debug_implementations",
            ];
            compile(libraries, "clippy-driver", &library, &[&flags[..], &lints].concat())
                .unwrap_or_else(|errors| panic!("{errors}"));
        }
    }
}
