//! The same input gives the same bytes, whatever order the threads and hash maps take.

use end_to_end::{project::Project, require, tools};
use shader_bindgen::Builder;

/// The compilers run once, and their results are then taken from the cache.
fn assert_stable(project: &Project, tree: &str) {
    let configure = |builder: Builder| {
        let builder = builder.cache_dir(project.path("cache")).ash(true).wgpu(true);
        builder.define("GROUP", "2")
    };
    configure(project.builder()).generate().unwrap_or_else(|error| panic!("{tree}: {error}"));
    let warnings = project.warnings();
    for _ in 0..3 {
        configure(project.builder()).check().unwrap_or_else(|error| panic!("{tree}: {error}"));
        assert_eq!(project.warnings(), warnings, "{tree}");
    }
}

#[test]
fn every_tree_of_shaders_gives_the_same_bytes_each_time() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    for tree in [
        "example-bindless/shaders",
        "shaders",
        "tests/cases",
        "tests/dialects",
        "tests/trees",
        "tests/types/cases",
        "tests/types/gpu",
        "tests/vulkan",
        "tests/wgpu",
        "tests/wgsl",
    ] {
        assert_stable(&Project::copy_of(tree), tree);
    }
}

#[test]
fn imports_give_the_same_bytes_each_time() {
    let project = Project::copy_of("tests/wgsl_imports");
    // These two differ only by a number in their names.
    project.write("shaders/point/types.wesl", "struct Light { radius: f32 }");
    project.write("shaders/spot/types.wesl", "struct Light { cone: vec4f }");
    project.write(
        "shaders/lights.wesl",
        "@group(0) @binding(0) var<storage> point: package::point::types::Light;
        @group(0) @binding(1) var<storage> spot: package::spot::types::Light;
        @compute @workgroup_size(1) fn main() {}",
    );
    assert_stable(&project, "tests/wgsl_imports");
}
