//! A listing of all that is public, so that a change to it shows in review.

use end_to_end::{assert_snapshot, files_in, project::Project, repository};
use quote::ToTokens;
use spirv_reflect_core as reflect;
use std::{collections::BTreeSet, fs};

fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(" ,)", ")")
}

/// Adds what a `pub use` exports, whichever private module it comes from.
fn list_names(tree: &syn::UseTree, lines: &mut BTreeSet<String>) {
    match tree {
        syn::UseTree::Path(path) => list_names(&path.tree, lines),
        syn::UseTree::Group(group) => group.items.iter().for_each(|item| list_names(item, lines)),
        name => _ = lines.insert(format!("{} is exported", text(name))),
    }
}

/// Adds a line for each public item, field, variant and impl. `is_exported` says which types count.
fn list(items: &[syn::Item], is_exported: &dyn Fn(&str) -> bool, lines: &mut BTreeSet<String>) {
    let attributes = |all: &[syn::Attribute]| {
        all.iter().filter(|one| !one.path().is_ident("doc")).map(text).collect::<String>()
    };
    for item in items {
        match item {
            syn::Item::Mod(module) if is_public(&module.vis) => {
                module.content.iter().for_each(|(_, items)| list(items, is_exported, lines))
            }
            syn::Item::Use(import) if is_public(&import.vis) => list_names(&import.tree, lines),
            syn::Item::Fn(function) if is_public(&function.vis) => {
                lines.insert(text(&function.sig));
            }
            syn::Item::Const(constant) if is_public(&constant.vis) => {
                lines.insert(format!("const {}: {}", constant.ident, text(&constant.ty)));
            }
            syn::Item::Struct(found)
                if is_public(&found.vis) && is_exported(&found.ident.to_string()) =>
            {
                lines.insert(format!(
                    "{} struct {} {}",
                    found.ident,
                    text(&found.generics),
                    attributes(&found.attrs)
                ));
                let fields = found.fields.iter().filter(|field| is_public(&field.vis));
                lines.extend(fields.map(|field| {
                    format!("{} .{}: {}", found.ident, text(&field.ident), text(&field.ty))
                }));
            }
            syn::Item::Enum(found)
                if is_public(&found.vis) && is_exported(&found.ident.to_string()) =>
            {
                lines.insert(format!("{} enum {}", found.ident, attributes(&found.attrs)));
                let fields = |variant: &syn::Variant| {
                    variant
                        .fields
                        .iter()
                        .map(|field| format!(" {} {}", text(&field.ident), text(&field.ty)))
                        .collect::<String>()
                };
                lines.extend(found.variants.iter().map(|variant| {
                    format!("{} ::{}{}", found.ident, variant.ident, fields(variant))
                }));
            }
            syn::Item::Impl(block) => {
                let owner = text(&block.self_ty);
                if !is_exported(owner.trim_start_matches("support :: ").split(' ').next().unwrap())
                {
                    continue;
                }
                lines.extend(
                    block.trait_.iter().map(|found| format!("{owner} impl {}", text(&found.0))),
                );
                lines.extend(block.items.iter().filter_map(|item| match item {
                    syn::ImplItem::Fn(method) if is_public(&method.vis) => {
                        Some(format!("{owner} {}", text(&method.sig)))
                    }
                    syn::ImplItem::Const(constant) if is_public(&constant.vis) => {
                        Some(format!("{owner} const {}", constant.ident))
                    }
                    _ => None,
                }));
            }
            syn::Item::Macro(call) if call.mac.path.is_ident("options") => {
                let tokens: Vec<_> = call.mac.tokens.clone().into_iter().collect();
                lines.extend(tokens.windows(3).filter(|next| text(&next[0]) == "fn").map(|next| {
                    let parameters = text(&next[2]).replacen('(', "(mut self, ", 1);
                    let signature = format!("fn {} {parameters} -> Self", next[1]);
                    format!(
                        "Builder {}",
                        text(&syn::parse_str::<syn::Signature>(&signature).unwrap())
                    )
                }));
            }
            syn::Item::Macro(call) if call.mac.path.is_ident("choice") => {
                list(&[call.mac.parse_body().unwrap()], is_exported, lines)
            }
            syn::Item::Macro(call)
                if ["code", "warning_kinds"].iter().any(|name| call.mac.path.is_ident(name)) =>
            {
                let tokens = call.mac.tokens.clone().into_iter().map(|token| token.to_string());
                lines.insert(
                    tokens
                        .filter(|token| token != "#" && !token.starts_with("[doc"))
                        .collect::<Vec<_>>()
                        .join(" "),
                );
            }
            _ => {}
        }
    }
}

fn joined(lines: BTreeSet<String>) -> String {
    lines
        .into_iter()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

#[test]
fn both_crates() {
    for name in ["spirv-reflect-core", "shader-bindgen"] {
        let roots = ["src/lib.rs", "src/reload/mod.rs"].map(|path| repository(name).join(path));
        let root: String = roots.iter().flat_map(fs::read_to_string).collect();
        let exports: Vec<&str> = root
            .split("pub use")
            .skip(1)
            .flat_map(|rest| rest.split(';').next().unwrap().split(|c: char| !c.is_alphanumeric()))
            .chain(["Reloader"])
            .collect();
        let mut lines = BTreeSet::new();
        for file in files_in(&repository(name).join("src"), ".rs").into_iter().filter(|file| {
            !["/command/", "/support/"].iter().any(|own| file.to_string_lossy().contains(own))
        }) {
            list(
                &syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items,
                &|ty| exports.contains(&ty),
                &mut lines,
            );
        }
        assert_snapshot(&format!("{name}.txt"), &joined(lines));
    }
}

/// A listing cannot show the auto traits, which a private field can take away.
const _: () = {
    const fn crosses_threads<T: Send + Sync + Unpin>() {}
    const fn is_error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
    crosses_threads::<(
        shader_bindgen::Builder,
        shader_bindgen::VertexBuffer,
        shader_bindgen::Event<'_>,
    )>();
    crosses_threads::<(
        reflect::Module<'_>,
        reflect::Patch<'_>,
        reflect::Walk<'_, '_>,
        reflect::MemberUse,
        reflect::LayoutHashes,
    )>();
    is_error::<shader_bindgen::Error>();
    is_error::<reflect::Error>();
};

#[test]
fn the_support_module() {
    let project = Project::copy_of("shaders");
    let mut file = syn::parse_file(
        &project.generate(|builder| builder.precompiled(true).ash(true).wgpu(true)),
    )
    .unwrap();
    let mut lines = BTreeSet::new();
    list(&[file.items.pop().unwrap()], &|_| true, &mut lines);
    assert_snapshot("support.txt", &joined(lines));
}
