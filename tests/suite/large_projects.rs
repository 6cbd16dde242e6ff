//! The recipe in `docs/large-projects.md`, built by cargo from the page's own files.

use end_to_end::{assert_contains, manual, repository, require, tools};
use std::{fs, thread, time::Duration};

#[test]
fn an_edit_to_the_app_leaves_the_crate_of_shaders_alone() {
    require!(tools::compilers());
    let page = fs::read_to_string(repository(manual::WORKSPACE_PAGE)).unwrap();
    let project = manual::project_with(&manual::workspace(&page));
    let run = || {
        let output = tools::cargo(&project.path(""), "user").args(["run", "-v"]).output().unwrap();
        assert!(output.status.success(), "{}", tools::text(&output));
        tools::text(&output)
    };
    let run_after = |file: &str, old: &str, new: &str| {
        // Cargo goes by modification times.
        thread::sleep(Duration::from_millis(20));
        project.write(file, project.read(file).replace(old, new));
        run()
    };
    let first = run();
    assert!(first.contains("16 bytes") && !first.contains("warning:"), "{first}");

    let after_app = run_after("src/main.rs", "{} bytes", "{} octets");
    assert_contains!(after_app, "Fresh shaders", "Compiling game", "16 octets");
    assert!(!after_app.contains("build-script-build`"), "{after_app}");

    let after_shader = run_after("shaders/sources/glow.frag", "light.radius)", "1.0)");
    assert_contains!(after_shader, "Compiling shaders", "build-script-build`", "Compiling game");
}
