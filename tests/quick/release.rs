//! What users stored with release 0.1.0 still opens.

use end_to_end::{assert_contains, files_in, project::Project, release};
use quote::ToTokens;
use std::fs;

const PROGRAM: &str = env!("CARGO_BIN_EXE_release-0-1-0");

/// The first struct, field or constant at a path such as `forward::Lamp::reach`, with its docs.
fn item_at(items: &[syn::Item], path: &str) -> Option<String> {
    let (name, rest) = path.split_once("::").unwrap_or((path, ""));
    items.iter().find_map(|item| match item {
        syn::Item::Mod(module) if module.ident == name => {
            item_at(&module.content.as_ref()?.1, rest)
        }
        syn::Item::Const(found) if found.ident == name => Some(found.to_token_stream().to_string()),
        syn::Item::Struct(found) if found.ident == name => {
            let field =
                found.fields.iter().find(|it| it.ident.as_ref().is_some_and(|it| it == rest));
            let docs = if rest.is_empty() { &found.attrs } else { &field?.attrs };
            Some(quote::quote!(#(#docs)*).to_string())
        }
        _ => None,
    })
}

#[test]
fn stored_spirv_stands_in_with_its_sources_constants_and_docs() {
    let project = release::copy();
    fs::remove_dir_all(project.path("output")).unwrap();
    let warnings = release::regenerate_without_compilers(PROGRAM, &project);
    assert!(warnings.contains("no-compiler") && !warnings.contains("stale-spirv"), "{warnings}");
    let file = syn::parse_file(&project.read("output/plain.rs")).unwrap();
    for (path, words) in [
        ("forward::MAX_LAMPS", ": i32 = 3 ;"),
        ("forward::EXPOSURE", ": f32 = 1.5 ;"),
        ("forward::FLAG_MASK", ": u32 = 15 ;"),
        ("forward::SOFT", ": bool = true ;"),
        ("post::fade::comp::STEPS", ": u32 = 2 ;"),
        ("post::sum::comp::LIMIT", ": i32 = 9 ;"),
        ("sprite::LAYERS", ": u32 = 6 ;"),
        ("forward::MAX_LAMPS", "The most lamps in a view."),
        ("forward::Lamp", "A point of light."),
        ("forward::Lamp::reach", "In metres."),
        ("forward::View", "What stays the same for a frame."),
        ("post::fade::comp::STEPS", "How many steps a fade has."),
        ("post::fade::comp::Fade::floor_level", "The darkest that it gets."),
        ("post::sum::comp::LIMIT", "Where a sum stops."),
        ("post::sum::comp::Total::count", "How many went in."),
        ("sprite::Pose", "Where a sprite stands."),
    ] {
        assert_contains!(item_at(&file.items, path).expect(path), words);
    }
}

fn embedded(project: &Project) -> Vec<String> {
    let files = files_in(&project.path("output/plain.embedded"), "");
    files.iter().map(|file| file.file_name().unwrap().to_str().unwrap().into()).collect()
}

#[test]
fn checked_in_output_is_replaced_and_its_folder_tidied() {
    let project = release::copy();
    assert!(embedded(&project).iter().any(|name| name.starts_with("flock")));
    project.write("output/plain.embedded/notes.txt", "The user's own.");
    let builder = project.builder().precompiled(true).exclude("flock.*");
    let builder = builder.output(project.path("output/plain.rs"));
    builder.check().unwrap_err();
    builder.generate().unwrap();
    builder.check().unwrap();

    let rust = project.read("output/plain.rs");
    assert!(rust.contains("mod forward") && !rust.contains("mod flock"));
    let mut unused = embedded(&project);
    unused.retain(|name| !rust.contains(name));
    assert_eq!(unused, ["notes.txt"]);
}
