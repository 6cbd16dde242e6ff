//! Programs that were written against release 0.1.0 still work.

mod mirror;

use crate::command::{covers, flags};
use end_to_end::{
    assert_contains, files_in,
    project::Project,
    release::{self, held},
    require,
    rustc::{Libraries, compile},
    tools::{self, succeed},
};
use std::{fs, process::Command};

const PROGRAM: &str = env!("CARGO_BIN_EXE_release-0-1-0");

fn run(project: &Project, libraries: Libraries, program: &str) {
    let (source, binary) = (project.write("main.rs", program), project.path("main"));
    compile(libraries, "rustc", &source, &["-Awarnings", "-o", binary.to_str().unwrap()])
        .unwrap_or_else(|errors| panic!("{errors}"));
    succeed(&mut Command::new(binary));
}

/// Runs `uses/NAME.rs` on the output that was checked in and on today's, which must also have
/// every public item of the former.
fn check_output(name: &str, libraries: Libraries, attributes: &str) {
    let project = release::copy();
    fs::remove_dir_all(project.path("output")).unwrap();
    release::regenerate_without_compilers(PROGRAM, &project);
    let (output, uses) = (format!("output/{name}.rs"), held(&format!("uses/{name}.rs")));
    let (old, new) = (held(&output), project.path(&output));
    let mirror = mirror::of(&fs::read_to_string(&old).unwrap());
    let program = format!(
        "{attributes}
        mod shaders {{ include!({new:?}); }}
        mod uses {{ include!({uses:?}); }}
        mod checked_in {{
            mod shaders {{ include!({old:?}); }}
            pub mod uses {{ include!({uses:?}); }}
        }}
        mod mirror {{\n{mirror}\n}}
        fn main() {{ checked_in::uses::main(); uses::main(); mirror::check_values(); }}"
    );
    run(&project, libraries, &program);
}

#[test]
fn plain_output() {
    check_output("plain", Libraries::Plain, "");
}

#[test]
fn output_for_ash_wgpu_and_glam() {
    check_output("apis", Libraries::All, "");
}

#[test]
fn output_with_derived_pod() {
    check_output("derived", Libraries::All, "#![forbid(unsafe_code)]");
}

#[test]
fn every_setting_has_its_effect() {
    let glslc = require!(tools::dxc().and(tools::on_path("glslc")));
    let project = release::copy();
    let mut script = Command::new(PROGRAM);
    script.arg("settings").arg(glslc).current_dir(project.path(""));
    assert_contains!(succeed(script.env("OUT_DIR", project.path(""))), "rerun-if-changed=");
    let uses = project.read("uses/settings.rs");
    run(&project, Libraries::All, &format!("{uses}\nmod shaders {{ include!(\"settings.rs\"); }}"));
}

#[test]
fn stored_spirv_is_stale_only_once_its_source_has_changed() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    let project = release::copy();
    let warnings = || {
        project.generate(|builder| builder.cache_dir(project.path("cache")));
        project.warnings()
    };
    let fresh = warnings();
    assert!(!fresh.contains("stale-spirv") && !fresh.contains("no-compiler"), "{fresh}");
    let source = project.read("shaders/flock.comp");
    project.write("shaders/flock.comp", source.replace("uint kind;", "vec4 added; uint kind;"));
    assert_contains!(warnings(), "stale-spirv", "flock.comp.spv");
}

#[test]
fn every_json_key_keeps_its_value() {
    let modules = files_in(&held("shaders"), ".spv");
    assert_eq!(modules.len(), 11);
    for module in modules {
        let name = module.strip_prefix(held("shaders")).unwrap().with_extension("json");
        let old = fs::read_to_string(held("json").join(&name)).unwrap();
        let new = succeed(tools::command().args(["reflect", "--json"]).arg(module));
        let [old, new] = [old, new].map(|text| serde_json::from_str(&text).unwrap());
        assert!(covers(&new, &old), "{name:?} is now {new:#}");
    }
}

#[test]
fn every_flag_is_still_there() {
    // A value's placeholder is wording; whether there is one is not.
    let shape = |line: &str| {
        let (names, value) = line.split_once(" <").unwrap_or((line, ""));
        let (verb, names) = names.split_once(' ').unwrap();
        let spell = |name| format!("{verb} {name}{}", if value.is_empty() { "" } else { " VALUE" });
        names.split(", ").map(spell).collect::<Vec<_>>()
    };
    let today: Vec<String> = flags().iter().flat_map(|line| shape(line)).collect();
    for flag in fs::read_to_string(held("flags.txt")).unwrap().lines().flat_map(shape) {
        assert!(today.contains(&flag), "`{flag}` is gone");
    }
}
