//! Reading the examples of a manual, and running them against today's crates.

use crate::{files_in, project::Project, repository, rustc::Libraries, tools};
use std::{collections::BTreeMap, fs, path::Path, process::Command};

pub const READMES: [&str; 3] =
    ["README.md", "shader-bindgen/README.md", "spirv-reflect-core/README.md"];

/// Each code block of this page is a file of one workspace.
pub const WORKSPACE_PAGE: &str = "docs/large-projects.md";

/// A block whose first line names a file in here quotes that file, which `scripts/test-bevy` runs.
const QUOTED_FOLDER: &str = "examples/bevy/";

const RUN_ELSEWHERE: [&str; 3] = [
    // By `the_example_runs_with_rust_alone`.
    "cargo run -p example-app",
    // By `scripts/test-packages`, which the last one calls.
    "cargo install --path shader-bindgen --features cli",
    "scripts/test",
];

/// The contents of files, by their paths in a user's crate.
pub type Files = BTreeMap<String, Vec<u8>>;

/// What a reader does to follow one section of a page.
#[derive(Clone)]
pub struct Example {
    /// Its page and heading.
    pub name: String,
    pub files: Files,
    pub steps: Vec<Step>,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    /// Generating with default settings, where a section shows no build script.
    Generate,
    BuildScript(String),
    /// Rust that uses the generated code.
    Program(String),
    /// The arguments of the `shader-bindgen` command.
    Command(String),
    CheckWorkspace,
}

struct Section<'t> {
    heading: &'t str,
    blocks: Vec<Block<'t>>,
}

struct Block<'t> {
    language: &'t str,
    text: String,
}

impl Block<'_> {
    /// What its first line says, if that is a comment such as `// shaders/glow.frag`.
    fn title(&self) -> Option<&str> {
        let first_line = self.text.lines().next()?;
        first_line.strip_prefix("// ").or_else(|| first_line.strip_prefix("# "))
    }

    fn quoted_file(&self) -> Option<&str> {
        self.title().filter(|path| path.starts_with(QUOTED_FOLDER))
    }
}

/// The paths and texts of the pages in a checkout.
pub fn pages(root: &Path) -> Vec<(String, String)> {
    let docs = files_in(&root.join("docs"), ".md");
    let paths = READMES.iter().map(|readme| root.join(readme)).chain(docs);
    paths.map(|path| (relative(&path, root), fs::read_to_string(path).unwrap())).collect()
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap().display().to_string()
}

/// Every example of the manual in a checkout.
pub fn examples(root: &Path) -> Vec<Example> {
    let shaders = shaders(root);
    let mut examples = Vec::new();
    for (page, text) in pages(root) {
        if page == WORKSPACE_PAGE {
            let steps = vec![Step::CheckWorkspace];
            examples.push(Example { name: page, files: workspace(&text), steps });
            continue;
        }
        for Section { heading, blocks } in sections(&page, &text) {
            let mut files = shaders.clone();
            files.extend(named_shaders(&blocks));
            for steps in [rust_steps(&blocks), command_steps(&blocks)] {
                if !steps.is_empty() {
                    let name = format!("{page} {heading}");
                    examples.push(Example { name, files: files.clone(), steps });
                }
            }
        }
    }
    examples
}

/// The path and the text of each block of a page that quotes a file.
pub fn quotations(page: &str, text: &str) -> Vec<(String, String)> {
    let blocks = sections(page, text).into_iter().flat_map(|section| section.blocks);
    let quotation = |block: Block<'_>| {
        Some((block.quoted_file()?.into(), block.text.split_once('\n')?.1.into()))
    };
    blocks.filter_map(quotation).collect()
}

/// The shaders that every example may use: those of the example app, and the README's.
pub fn shaders(root: &Path) -> Files {
    let paths = files_in(&root.join("shaders"), "");
    let mut files: Files =
        paths.iter().map(|path| (relative(path, root), fs::read(path).unwrap())).collect();
    let readme = fs::read_to_string(root.join("README.md")).unwrap();
    files.extend(named_shaders(&sections("README.md", &readme)[0].blocks));
    files
}

/// The files of [`WORKSPACE_PAGE`], with today's generator as their dependency.
pub fn workspace(text: &str) -> Files {
    let generator = format!("shader-bindgen = {{ path = {:?} }}", repository("shader-bindgen"));
    let lock_file = fs::read(repository("Cargo.lock")).unwrap();
    let mut files = Files::from([("Cargo.lock".into(), lock_file)]);
    for block in sections(WORKSPACE_PAGE, text).into_iter().flat_map(|section| section.blocks) {
        let lines = block.text.lines();
        let lines: Vec<&str> = lines
            .map(|line| if line.starts_with("shader-bindgen =") { &generator } else { line })
            .collect();
        files.insert(block.title().expect("a path").into(), lines.join("\n").into());
    }
    files
}

/// A README is one section, since its example spans several headings.
fn sections<'t>(page: &str, text: &'t str) -> Vec<Section<'t>> {
    let mut sections = vec![Section { heading: "", blocks: Vec::new() }];
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("## ") && !READMES.contains(&page) {
            sections.push(Section { heading: line, blocks: Vec::new() });
        } else if let Some(language) = line.trim_start().strip_prefix("```") {
            // Rust under another mark, such as `rs` or `rust,ignore`, would never be run.
            let known = ["rust", "sh", "toml", "text", "glsl", "hlsl", "slang", "wgsl"];
            assert!(known.contains(&language), "{page}: no test reads a block after {line}");
            let body = lines.by_ref().take_while(|line| line.trim() != "```");
            let text = body.map(|line| line.to_owned() + "\n").collect();
            sections.last_mut().unwrap().blocks.push(Block { language, text });
        }
    }
    sections
}

fn named_shaders(blocks: &[Block<'_>]) -> Files {
    let named = blocks.iter().filter_map(|block| Some((block.title()?, block)));
    named
        .filter(|(path, _)| path.trim_start_matches("assets/").starts_with("shaders/"))
        .map(|(path, block)| (path.into(), block.text.clone().into()))
        .collect()
}

fn rust_steps(blocks: &[Block<'_>]) -> Vec<Step> {
    let mut steps = Vec::new();
    let is_run = |block: &&Block<'_>| block.language == "rust" && block.quoted_file().is_none();
    for block in blocks.iter().filter(is_run) {
        if block.title().is_some_and(|title| title.ends_with("build.rs")) {
            steps.push(Step::BuildScript(block.text.clone()));
        } else {
            steps.push(Step::Program(block.text.clone()));
        }
    }
    // A page may show a program before the build script that it needs.
    match steps.iter().position(|step| matches!(step, Step::BuildScript(_))) {
        Some(first_script) => steps[..=first_script].rotate_right(1),
        None if steps.is_empty() => {}
        None => steps.insert(0, Step::Generate),
    }
    steps
}

fn command_steps(blocks: &[Block<'_>]) -> Vec<Step> {
    let scripts = blocks.iter().filter(|block| block.language == "sh");
    let lines = scripts.flat_map(|block| block.text.lines()).map(str::trim);
    lines
        .filter(|line| !RUN_ELSEWHERE.contains(line))
        .map(|line| Step::command(line).unwrap_or_else(|| panic!("no test runs `{line}`")))
        .collect()
}

pub fn project_with(files: &Files) -> Project {
    let project = Project::default();
    for (path, contents) in files {
        project.write(path, contents);
    }
    project
}

impl Example {
    /// Takes the steps in a new folder. The error is that of the first one to fail.
    pub fn run(&self) -> Result<(), String> {
        let project = project_with(&self.files);
        let outcome = self.steps.iter().try_for_each(|step| step.run(&project));
        outcome.map_err(|error| format!("{}: {error}", self.name))
    }
}

impl Step {
    /// `None` for a line that starts another program.
    pub fn command(line: &str) -> Option<Self> {
        Some(Self::Command(line.trim().strip_prefix("shader-bindgen ")?.into()))
    }

    fn run(&self, project: &Project) -> Result<(), String> {
        match self {
            Self::Generate => {
                project.builder().generate().map_err(|error| error.to_string())?;
                project.validate_embedded();
                Ok(())
            }
            Self::BuildScript(snippet) => run_rust(project, "use shader_bindgen::*;", snippet),
            Self::Program(snippet) => {
                let prelude = "mod shaders { include!(\"shaders.rs\"); }\nuse shaders::*;";
                run_rust(project, prelude, snippet)
            }
            Self::Command(arguments) => run(project, tools::command().args(arguments.split(' '))),
            Self::CheckWorkspace => {
                run(project, tools::cargo(&project.path(""), "user").arg("check"))
            }
        }
    }
}

/// A snippet without a `main` is the body of one.
fn run_rust(project: &Project, prelude: &str, snippet: &str) -> Result<(), String> {
    let main = "fn main() -> Result<(), Box<dyn std::error::Error>>";
    let wrapped = format!("#![allow(unused)]\n{prelude}\n{main} {{\n{snippet}\nOk(())\n}}");
    let source = if snippet.contains("fn main") { snippet } else { &wrapped };
    let mut rustc = Libraries::All.command("rustc", &project.write("snippet.rs", source));
    rustc.args(["--edition=2024", "-Dwarnings", "-o", "snippet"]);
    run(project, rustc.env("OUT_DIR", project.path("")))?;
    run(project, Command::new(project.path("snippet")).env("OUT_DIR", project.path("")))
}

fn run(project: &Project, command: &mut Command) -> Result<(), String> {
    let output = command.current_dir(project.path("")).output().unwrap();
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("{:?} failed:\n{}", command.get_program(), tools::text(&output)))
    }
}
