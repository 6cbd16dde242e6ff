//! The manual's snippets compile and run, and its commands work.

use end_to_end::{files_in, project::Project, repository, require, rustc::Libraries, tools};
use shader_bindgen::WarningKind;
use std::{fs, path::Path, process::Command};

fn pages() -> Vec<(String, String)> {
    let readmes = ["", "shader-bindgen/", "spirv-reflect-core/"]
        .map(|folder| repository(&format!("{folder}README.md")));
    let paths = readmes.into_iter().chain(files_in(&repository("docs"), ".md"));
    paths.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'t>(text: &'t str, language: &str) -> Vec<&'t str> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// A crate with the example's shaders and the README's.
fn user_folder() -> Project {
    let project = Project::copy_of("shaders");
    project.write("shaders/glow.frag", blocks(&pages()[0].1, "glsl")[0]);
    project
}

/// A shader whose first line is a comment with its path.
fn add_named_shaders(section: &str, project: &Project) {
    for text in
        ["glsl", "hlsl", "slang", "wgsl"].iter().flat_map(|language| blocks(section, language))
    {
        if let Some(name) = text.lines().next().and_then(|line| line.strip_prefix("// shaders/")) {
            project.write(&format!("shaders/{name}"), text);
        }
    }
}

/// Each section's snippets are one crate: a build script, and a program that uses its output.
#[test]
fn rust_snippets() {
    require!(tools::compilers().and(tools::slangc()));
    let mut count = 0;
    // That page's snippets are a workspace, which `large_projects.rs` builds.
    for (page, text) in pages().into_iter().filter(|own| !own.0.ends_with("large-projects.md")) {
        let sections =
            if page.ends_with("README.md") { vec![&*text] } else { text.split("\n## ").collect() };
        for section in sections.into_iter().filter(|section| section.contains("```rust")) {
            let snippets = blocks(section, "rust");
            let (scripts, programs): (Vec<&str>, Vec<&str>) = snippets
                .iter()
                .partition(|snippet| snippet.lines().next().unwrap().ends_with("build.rs"));
            let project = user_folder();
            add_named_shaders(section, &project);
            let run = |prelude: &str, snippet: &str| {
                let wrapped = format!(
                    "#![allow(unused)]\n{prelude}\nfn main() -> Result<(), Box<dyn std::error::Error>> {{\n{snippet}\nOk(())\n}}"
                );
                let source = project.write(
                    "snippet.rs",
                    if snippet.contains("fn main") { snippet } else { &wrapped },
                );
                let mut rustc = Libraries::All.command("rustc", &source);
                tools::succeed(
                    rustc
                        .args(["--edition=2024", "-Dwarnings", "-o", "snippet"])
                        .current_dir(project.path(""))
                        .env("OUT_DIR", project.path("")),
                );
                tools::succeed(
                    Command::new(project.path("snippet"))
                        .current_dir(project.path(""))
                        .env("OUT_DIR", project.path("")),
                );
            };
            match scripts[..] {
                [] => drop(project.generate(|builder| builder)),
                _ => scripts.iter().for_each(|script| run("use shader_bindgen::*;", script)),
            }
            programs.iter().for_each(|program| {
                run("mod shaders { include!(\"shaders.rs\"); }\nuse shaders::*;", program)
            });
            count += snippets.len();
        }
    }
    assert!(count >= 15, "only {count} snippets were found");
}

const RUN_ELSEWHERE: [&str; 3] = [
    // By the test below.
    "cargo run -p example-app",
    // By `scripts/test-packages`, which the last one calls.
    "cargo install --path shader-bindgen --features cli",
    "scripts/test",
];

#[test]
fn commands() {
    require!(tools::compilers());
    let help = |arguments: &[&str]| tools::succeed(tools::command().args(arguments));
    let helps =
        ["generate", "compile", "reflect", "layout", "diff"].map(|verb| help(&[verb, "--help"]));
    let examples = helps
        .into_iter()
        .chain([help(&["--help"])])
        .map(|text| text.split_once("Example").unwrap().1.to_string());
    let scripts = pages().into_iter().map(|(_, text)| blocks(&text, "sh").concat());
    for (script, is_help) in
        scripts.map(|text| (text, false)).chain(examples.map(|text| (text, true)))
    {
        let project = user_folder();
        for line in script.lines().map(str::trim) {
            if let Some(arguments) = line.strip_prefix("shader-bindgen ") {
                tools::succeed(
                    tools::command().args(arguments.split(' ')).current_dir(project.path("")),
                );
            } else {
                assert!(is_help || RUN_ELSEWHERE.contains(&line), "no test runs `{line}`");
            }
        }
    }
}

/// The README's first command, on a machine without shader tools or a Vulkan driver.
#[test]
fn the_example_runs_with_rust_alone() {
    let project = Project::default();
    for program in ["cc", "ld", "as"] {
        std::os::unix::fs::symlink(require!(tools::on_path(program)), project.path(program))
            .unwrap();
    }
    let path =
        std::env::join_paths([project.path(""), Path::new(env!("CARGO")).parent().unwrap().into()])
            .unwrap();
    let mut cargo = tools::cargo(&repository(""), "user");
    cargo
        .args(["run", "-p", "example-app"])
        .env("PATH", path)
        .env_remove("VULKAN_SDK")
        .env_remove("VK_DRIVER_FILES")
        .env("VK_ICD_FILENAMES", "none");
    end_to_end::assert_contains!(
        tools::succeed(&mut cargo),
        "128 bytes: Camera",
        "Install your GPU's Vulkan driver"
    );
}

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_');
    headings.map(|(_, heading)| heading.replace(' ', "-").replace(is_dropped, "")).collect()
}

#[test]
fn links_lead_somewhere_and_every_warning_is_explained() {
    for (page, text) in pages() {
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = Path::new(&page);
            let target = if file.is_empty() { here.into() } else { here.with_file_name(file) };
            assert!(target.exists(), "{page}: {link}");
            assert!(
                anchor.is_empty() || anchors(&target).contains(&anchor.into()),
                "{page}: {link}"
            );
        }
    }
    let messages = fs::read_to_string(repository("docs/messages.md")).unwrap();
    WarningKind::ALL
        .iter()
        .for_each(|kind| end_to_end::assert_contains!(messages, &format!("| `{}` |", kind.name())));
}
