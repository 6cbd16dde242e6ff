//! The last release's manual works with today's crates, once the changelog's upgrade steps are taken.

use end_to_end::{
    assert_contains,
    manual::{self, Example, READMES, Step},
    project::Project,
    repository, require,
    tools::{self, succeed},
};
use std::{fs, process::Command};

const VERSION: &str = "0.2.0";
const COMMIT: &str = "d294c37b6b5e6d0f943aea6e33e1110a53492b1a";

/// The release's pages, and the shaders that they use.
fn checkout() -> Result<Project, String> {
    let project = Project::default();
    let archive = project.path("manual.tar");
    let mut git = Command::new("git");
    git.current_dir(repository("")).args(["archive", "--output"]).arg(&archive);
    git.args([COMMIT, "docs", "shaders"]).args(READMES);
    if !git.output().is_ok_and(|output| output.status.success()) {
        return Err(format!("git, and a clone whose history has commit {COMMIT}"));
    }
    succeed(Command::new("tar").current_dir(project.path("")).arg("-xf").arg(archive));
    Ok(project)
}

struct Upgrade {
    old: String,
    new: String,
}

/// The steps in the `Upgrading` tables of the releases after [`VERSION`], oldest release first.
///
/// The pieces of code in a row's first cell pair up with those in its second. A row whose two cells
/// differ in their number is advice that only a person can take.
fn upgrades(changelog: &str) -> Vec<Upgrade> {
    let (later, _) = changelog.split_once(&format!("\n## {VERSION}")).expect("its heading");
    let mut upgrades = Vec::new();
    for release in later.rsplit("\n## ") {
        let Some((_, section)) = release.split_once("\n### Upgrading") else { continue };
        let lines = section.lines().take_while(|line| !line.starts_with("### "));
        for row in lines.filter(|line| line.starts_with("| ")) {
            let cells: Vec<Vec<String>> = row.split(" | ").map(code_in).collect();
            let [old, new, ..] = &cells[..] else { panic!("{row} is not a row of two cells") };
            if old.len() == new.len() {
                let pairs = old.iter().cloned().zip(new.iter().cloned());
                upgrades.extend(pairs.map(|(old, new)| Upgrade { old, new }));
            }
        }
    }
    upgrades
}

fn code_in(cell: &str) -> Vec<String> {
    cell.split('`').skip(1).step_by(2).map(|code| code.replace("\\|", "|")).collect()
}

impl Upgrade {
    /// Replaces the old text wherever it is not a part of a longer name.
    fn apply(&self, text: &mut String) {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let joins = |a: &str, b: &str| a.ends_with(is_in_name) && b.starts_with(is_in_name);
        let starts: Vec<usize> = text.rmatch_indices(&self.old).map(|(start, _)| start).collect();
        for start in starts {
            let end = start + self.old.len();
            if !joins(&text[..start], &self.old) && !joins(&self.old, &text[end..]) {
                text.replace_range(start..end, &self.new);
            }
        }
    }
}

fn upgraded(example: &Example, upgrades: &[Upgrade]) -> Example {
    let apply_all = |text: &mut String| upgrades.iter().for_each(|upgrade| upgrade.apply(text));
    let mut example = example.clone();
    for step in &mut example.steps {
        if let Step::BuildScript(text) | Step::Program(text) | Step::Command(text) = step {
            apply_all(text);
        }
    }
    for contents in example.files.values_mut() {
        if let Ok(mut text) = String::from_utf8(contents.clone()) {
            apply_all(&mut text);
            *contents = text.into();
        }
    }
    example
}

/// As a user would, this takes the upgrade steps only once the example has failed without them.
fn follow(example: &Example, upgrades: &[Upgrade]) -> Result<(), String> {
    example.run().or_else(|_| upgraded(example, upgrades).run())
}

#[test]
fn its_manual_breaks_only_as_the_changelog_says() {
    require!(tools::compilers().and(tools::slangc()));
    let checkout = require!(checkout());
    let upgrades = upgrades(&fs::read_to_string(repository("CHANGELOG.md")).unwrap());
    let mut examples = manual::examples(&checkout.path(""));
    assert!(!examples.is_empty());

    // What today's manual still has is run with that.
    for current in manual::examples(&repository("")) {
        examples.retain(|old| old.steps != current.steps || old.files != current.files);
    }
    tools::say(&format!("{} examples of {VERSION} differ from today's", examples.len()));
    let failures: Vec<String> =
        examples.iter().filter_map(|example| follow(example, &upgrades).err()).collect();
    assert!(
        failures.is_empty(),
        "{}\nThese examples of {VERSION} fail even after the upgrade steps in CHANGELOG.md. Mend \
         the crates, or add a row: | `the old text` | `the new text` | what users gain |",
        failures.join("\n")
    );
}

#[test]
fn a_listed_break_hides_no_other() {
    let example = Example {
        name: "two breaks".into(),
        files: manual::shaders(&repository("")),
        steps: vec![Step::Command("lay shaders/lit.frag.spv --layers".into())],
    };
    let follow_with = |rows: &str| {
        let table = "### Upgrading\n\n| Old | New | Why |\n|---|---|---|";
        let earlier = format!("## {VERSION}\n\n{table}\n| `--layers` | `--walk` | |");
        follow(&example, &upgrades(&format!("\n## 9.0.0\n\n{table}\n{rows}\n\n{earlier}")))
    };
    assert_contains!(follow_with("").unwrap_err(), "'lay'");
    assert_contains!(follow_with("| `lay` | `layout` | |").unwrap_err(), "'--layers'");
    follow_with("| `lay`, `--layers` | `layout`, `--walk` | |").unwrap();
}
