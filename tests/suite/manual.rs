//! The manual's snippets compile and run, and its commands work.

use end_to_end::{
    manual::{self, Example, Step},
    project::Project,
    repository, require, tools,
};
use shader_bindgen::WarningKind;
use std::{fs, path::Path};

#[test]
fn every_example_works() {
    require!(tools::compilers().and(tools::slangc()));
    let mut examples = manual::examples(&repository(""));
    // `large_projects.rs` builds and runs that workspace.
    examples.retain(|example| example.name != manual::WORKSPACE_PAGE);
    if let Err(missing) = tools::sdl3() {
        tools::skip(&format!("{missing}, for the page on SDL"));
        examples.retain(|example| !example.name.starts_with("docs/sdl3.md"));
    }
    let failures: Vec<String> = examples.iter().filter_map(|example| example.run().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rust_snippet_is_part_of_an_example() {
    let examples = manual::examples(&repository(""));
    for (page, text) in manual::pages(&repository("")) {
        let mut found = 0;
        for example in examples.iter().filter(|example| example.name.starts_with(&page)) {
            let is_rust = |step: &&Step| matches!(step, Step::BuildScript(_) | Step::Program(_));
            found += example.steps.iter().filter(is_rust).count();
            found += example.files.keys().filter(|path| path.ends_with(".rs")).count();
        }
        for (path, quoted) in manual::quotations(&page, &text) {
            let unindented =
                |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
            let file = fs::read_to_string(repository(&path)).unwrap();
            assert!(unindented(&file).contains(&unindented(&quoted)), "{path} lacks:\n{quoted}");
            found += 1;
        }
        assert_eq!(found, text.matches("```rust").count(), "{page}");
    }
}

#[test]
fn the_examples_in_the_help_work() {
    require!(tools::compilers());
    for verb in ["", "generate", "compile", "reflect", "layout", "diff"] {
        let name = format!("{verb} --help");
        let help = tools::succeed(tools::command().args(name.split_whitespace()));
        let (_, examples) = help.split_once("Example").unwrap();
        let steps: Vec<Step> = examples.lines().filter_map(Step::command).collect();
        assert!(!steps.is_empty(), "`{name}` shows no command");
        let example = Example { name, files: manual::shaders(&repository("")), steps };
        example.run().unwrap_or_else(|error| panic!("{error}"));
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
    let mut pages = manual::pages(&repository(""));
    pages.push(("CHANGELOG.md".into(), fs::read_to_string(repository("CHANGELOG.md")).unwrap()));
    for (page, text) in pages {
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = repository(&page);
            let target = if file.is_empty() { here } else { here.with_file_name(file) };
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
