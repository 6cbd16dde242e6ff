//! Each pipeline that wgpu builds with the layout that it derives also builds with ours, on a device
//! with just its `FEATURES` and `LIMITS`, and on none with less of a limit.
//!
//! `WGPU_SHADERS` names a folder to check in place of our own cases.

use crate::gpu::device;
use end_to_end::{assert_contains, project::Project, repository, require, rustc::Libraries, tools};
use shader_bindgen::Builder;
use std::{
    env,
    path::{Path, PathBuf},
};
use syn::Item;

#[test]
fn our_layouts_ask_no_more_than_derived_ones() {
    require!(device());
    let other = env::var_os("WGPU_SHADERS").map(PathBuf::from);
    let folder = other.clone().unwrap_or_else(|| repository("tests/wgpu"));
    let project = Project::default();
    let builder = Builder::new(&folder).output(project.path("shaders.rs")).on_event(|_| {});
    let left_out = generate_what_compiles(builder.wgpu(true), &folder);
    assert!(other.is_some() || left_out == 0);
    let cases = cases(&project);
    let program = include_str!("../programs/wgpu_derived.rs");
    let output =
        project.run(Libraries::All, &format!("{program}\nconst CASES: &[Case] = &[{cases}];"));
    match other {
        Some(_) => tools::say(&output),
        // wgpu itself derives none for `fill` and `video`.
        None => {
            assert_contains!(output, "30 pipelines with 37 entry points");
            assert!(!output.contains("needs less"), "{output}");
        }
    }
}

/// Returns how many files it has left out.
pub fn generate_what_compiles(mut builder: Builder, folder: &Path) -> usize {
    let mut left_out = 0;
    while let Err(error) = builder.generate() {
        assert!(error.files().next().is_some() && left_out < 1000, "{error}");
        for file in error.files() {
            tools::say(&format!("left out: {}", file.display()));
            builder = builder.exclude(file.strip_prefix(folder).unwrap().to_str().unwrap());
            left_out += 1;
        }
    }
    left_out
}

/// A `Case` for each pipeline of the generated code, with commas between them.
pub fn cases(project: &Project) -> String {
    let items = syn::parse_file(&project.read("shaders.rs")).unwrap().items;
    Module { path: "shaders".into(), items: &items }.cases().join(",\n")
}

/// A module of the generated code.
struct Module<'a> {
    path: String,
    items: &'a [Item],
}

impl Module<'_> {
    fn children(&self) -> impl Iterator<Item = Module<'_>> {
        self.items.iter().filter_map(|item| {
            let Item::Mod(child) = item else { return None };
            let path = format!("{}::{}", self.path, child.ident);
            Some(Module { path, items: &child.content.as_ref()?.1 })
        })
    }

    fn has(&self, name: &str) -> bool {
        self.items.iter().any(|item| match item {
            Item::Const(constant) => constant.ident == name,
            Item::Fn(function) => function.sig.ident == name,
            Item::Struct(found) => found.ident == name,
            _ => false,
        })
    }

    fn has_for_wgpu(&self, name: &str) -> bool {
        self.children().any(|child| child.path.ends_with("::for_wgpu") && child.has(name))
    }

    /// An expression for each compute stage below it, and for each vertex and fragment pair.
    fn cases(&self) -> Vec<String> {
        let mut cases: Vec<_> = self.children().flat_map(|child| child.cases()).collect();
        let stages: Vec<_> =
            self.children().filter(|child| child.has_for_wgpu("create_shader_module")).collect();
        let fragments: Vec<_> = stages.iter().filter(|stage| stage.has("OUTPUTS")).collect();
        for first in stages.iter().filter(|stage| !stage.has("OUTPUTS")) {
            if !first.has_for_wgpu("VERTEX_BUFFERS") {
                cases.push(case(first, None, None));
            } else if fragments.is_empty() {
                cases.push(case(first, None, Some(self)));
            } else {
                cases.extend(fragments.iter().map(|&own| case(first, Some(own), Some(self))));
            }
        }
        cases
    }

    fn stage(&self) -> String {
        let (path, code) = (&self.path, if self.has("WGSL") { "Wgsl" } else { "Spirv" });
        let constant = code.to_uppercase();
        format!("stage!({path}, Code::{code}({path}::{constant}))")
    }
}

/// A render pipeline has a `parent`.
fn case(first: &Module<'_>, fragment: Option<&Module<'_>>, parent: Option<&Module<'_>>) -> String {
    let option = |value: Option<String>| value.map_or("None".into(), |own| format!("Some({own})"));
    let mut homes = fragment.into_iter().chain([first]).chain(parent);
    let ours = homes.find(|home| home.has_for_wgpu("Pipeline")).map(|home| {
        let sets = (0..8).map(|set| {
            let is_there = [Some(home), parent].into_iter().flatten();
            let mut is_there =
                is_there.filter(|own| own.has_for_wgpu(&format!("SET{set}_ENTRIES")));
            is_there
                .next()
                .map_or("&[]".into(), |own| format!("{}::for_wgpu::SET{set}_ENTRIES", own.path))
        });
        format!("ours!({}, [{}])", home.path, sets.collect::<Vec<_>>().join(", "))
    });
    format!(
        "Case {{ first: {}, vertex_buffers: {}, fragment: {}, ours: {} }}",
        first.stage(),
        option(parent.map(|_| format!("{}::for_wgpu::VERTEX_BUFFERS", first.path))),
        option(fragment.map(|own| format!("({}, {}::OUTPUTS)", own.stage(), own.path))),
        option(ours),
    )
}
