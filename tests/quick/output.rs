//! Nothing of the user's is lost to the output, and nothing of ours is left behind.

use end_to_end::{assert_contains, project::Project};

#[test]
fn only_our_own_file_is_replaced() {
    let project = Project::copy_of("shaders");
    let ours = project.generate(|builder| builder.precompiled(true));
    for theirs in ["fn main() {}\n".into(), format!("fn mine() {{}}\n{ours}")] {
        project.write("shaders.rs", &theirs);
        let error = project.error(|builder| builder.precompiled(true));
        assert_contains!(
            error,
            "shaders.rs: it was not written by shader-bindgen",
            "delete this file"
        );
        assert_eq!(project.read("shaders.rs"), theirs);
    }
    for replaceable in
        [String::new(), format!("\u{feff}// Licence.\r\n\r\n{}", ours.replace('\n', "\r\n"))]
    {
        project.write("shaders.rs", replaceable);
        assert_eq!(project.generate(|builder| builder.precompiled(true)), ours);
    }
}

#[test]
fn a_killed_runs_drafts_are_cleared() {
    let project = Project::copy_of("shaders");
    let drafts = ["", "shaders.embedded/", "cache/"]
        .map(|folder| project.write(&format!("{folder}.shader-bindgen-77-0"), "half"));
    let theirs = project.write(".shader-bindgen-my-notes", "");
    project.generate(|builder| builder.precompiled(true).cache_dir(project.path("cache")));
    assert_eq!(drafts.map(|draft| draft.exists()), [false; 3]);
    assert!(theirs.exists());
}
