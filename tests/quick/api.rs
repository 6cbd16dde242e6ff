//! A listing of all that is public, so that a change to it shows in review.

use end_to_end::{assert_snapshot, files_in, project::Project, repository};
use quote::ToTokens;
use spirv_reflect_core as reflect;
use std::{collections::BTreeSet, fs, path::Path};
use syn::{ImplItem, Item, TraitItem};

/// Macros that make nothing public. Any other shows in the listing.
const PRIVATE_MACROS: [&str; 3] = ["detach", "numbers", "settings"];

fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(" ,)", ")")
}

fn attributes(all: &[syn::Attribute]) -> String {
    all.iter().filter(|attribute| !attribute.path().is_ident("doc")).map(text).collect()
}

fn items_in(file: &Path) -> Vec<Item> {
    syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items
}

/// The name of an item that is declared `pub`.
fn public_name(item: &Item) -> Option<String> {
    let (visibility, name) = match item {
        Item::Const(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        Item::Mod(item) => (&item.vis, &item.ident),
        Item::Static(item) => (&item.vis, &item.ident),
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        Item::Type(item) => (&item.vis, &item.ident),
        Item::Union(item) => (&item.vis, &item.ident),
        _ => return None,
    };
    is_public(visibility).then(|| name.to_string())
}

fn imported_names(tree: &syn::UseTree) -> Vec<String> {
    match tree {
        syn::UseTree::Path(path) => imported_names(&path.tree),
        syn::UseTree::Group(group) => group.items.iter().flat_map(imported_names).collect(),
        syn::UseTree::Name(name) => vec![name.ident.to_string()],
        other => panic!("the listing cannot follow `pub use {}`", text(other)),
    }
}

/// The names that users can reach from a module, whose child modules lie in `folder`.
fn exports(items: &[Item], folder: &Path) -> Vec<String> {
    let mut names: Vec<String> = items.iter().filter_map(public_name).collect();
    for item in items {
        match item {
            Item::Use(import) if is_public(&import.vis) => {
                names.extend(imported_names(&import.tree));
            }
            Item::Mod(module) if is_public(&module.vis) => {
                let folder = folder.join(module.ident.to_string());
                let items = match &module.content {
                    Some((_, items)) => items.clone(),
                    None if folder.join("mod.rs").exists() => items_in(&folder.join("mod.rs")),
                    None => items_in(&folder.with_extension("rs")),
                };
                names.extend(exports(&items, &folder));
            }
            _ => {}
        }
    }
    names
}

/// These items and all inside them, since an `impl` counts wherever it stands.
fn flattened(items: Vec<Item>) -> Vec<Item> {
    let in_block = |block: &syn::Block| {
        let items = block.stmts.iter().filter_map(|statement| match statement {
            syn::Stmt::Item(item @ Item::Impl(_)) => Some(item.clone()),
            _ => None,
        });
        items.collect()
    };
    let mut all = Vec::new();
    for item in items {
        all.extend(flattened(match &item {
            Item::Mod(module) if attributes(&module.attrs).contains("cfg (test)") => continue,
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => items.clone(),
            Item::Fn(function) => in_block(&function.block),
            Item::Const(constant) => match &*constant.expr {
                syn::Expr::Block(expression) => in_block(&expression.block),
                _ => Vec::new(),
            },
            Item::Macro(call) if call.mac.path.is_ident("choice") => {
                vec![call.mac.parse_body().unwrap()]
            }
            _ => Vec::new(),
        }));
        all.push(item);
    }
    all
}

/// A line for each exported name, and for each public field, variant, method and impl of one.
fn listing(items: &[Item], exports: &[String]) -> String {
    let types = items.iter().filter_map(|item| match item {
        Item::Struct(found) => Some(found.ident.to_string()),
        Item::Enum(found) => Some(found.ident.to_string()),
        _ => None,
    });
    let private_types: Vec<String> = types.filter(|name| !exports.contains(name)).collect();
    let mut lines: Vec<String> = exports.iter().map(|name| format!("{name} is exported")).collect();
    for item in items {
        match (item, public_name(item)) {
            (Item::Impl(block), _) => lines.extend(impl_lines(block, exports, &private_types)),
            (Item::Macro(call), _) => lines.extend(macro_lines(call)),
            (_, Some(name)) if exports.contains(&name) => lines.extend(item_lines(item, &name)),
            _ => {}
        }
    }
    let tidy = |line: &String| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    lines.iter().map(tidy).collect::<BTreeSet<_>>().into_iter().collect()
}

fn item_lines(item: &Item, name: &str) -> Vec<String> {
    let field_text = |field: &syn::Field| format!("{}: {}", text(&field.ident), text(&field.ty));
    let mut lines = Vec::new();
    match item {
        Item::Mod(_) => {}
        Item::Fn(function) => lines.push(text(&function.sig)),
        Item::Const(constant) => lines.push(format!("const {name}: {}", text(&constant.ty))),
        Item::Type(alias) => {
            lines.push(format!("{name} type {} = {}", text(&alias.generics), text(&alias.ty)));
        }
        Item::Struct(found) => {
            let generics = text(&found.generics);
            lines.push(format!("{name} struct {generics} {}", attributes(&found.attrs)));
            let fields = found.fields.iter().filter(|field| is_public(&field.vis));
            lines.extend(fields.map(|field| format!("{name} .{}", field_text(field))));
        }
        Item::Enum(found) => {
            let generics = text(&found.generics);
            lines.push(format!("{name} enum {generics} {}", attributes(&found.attrs)));
            for variant in &found.variants {
                let fields: Vec<String> = variant.fields.iter().map(field_text).collect();
                lines.push(format!("{name} ::{} {}", variant.ident, fields.join(", ")));
            }
        }
        Item::Trait(found) => {
            let generics = text(&found.generics);
            lines.push(format!("{name} trait {generics} {}", text(&found.supertraits)));
            lines.extend(found.items.iter().map(|member| match member {
                TraitItem::Fn(method) => format!("{name} {}", text(&method.sig)),
                TraitItem::Const(it) => format!("{name} const {}: {}", it.ident, text(&it.ty)),
                TraitItem::Type(it) => format!("{name} type {}: {}", it.ident, text(&it.bounds)),
                other => format!("{name} {}", text(other)),
            }));
        }
        other => lines.push(text(other)),
    }
    lines
}

/// An impl for another crate's type counts too, if its trait names something exported.
fn impl_lines(block: &syn::ItemImpl, exports: &[String], private_types: &[String]) -> Vec<String> {
    // `super::Builder` is `Builder`.
    let owner = match &*block.self_ty {
        syn::Type::Path(ty) => text(&ty.path.segments.last()),
        other => text(other),
    };
    let implemented = text(&block.trait_.as_ref().map(|found| &found.0));
    let header = format!("{owner} {implemented}");
    let words: Vec<String> = header.split(' ').map(String::from).collect();
    if private_types.contains(&words[0]) || !words.iter().any(|word| exports.contains(word)) {
        return Vec::new();
    }
    let mut lines = Vec::new();
    if block.trait_.is_some() {
        lines.push(format!("{owner} impl {implemented}"));
    }
    lines.extend(block.items.iter().filter_map(|member| match member {
        ImplItem::Fn(method) if is_public(&method.vis) => {
            Some(format!("{owner} {}", text(&method.sig)))
        }
        ImplItem::Const(constant) if is_public(&constant.vis) => {
            Some(format!("{owner} const {}: {}", constant.ident, text(&constant.ty)))
        }
        ImplItem::Type(alias) => {
            Some(format!("{owner} impl {implemented} with {} = {}", alias.ident, text(&alias.ty)))
        }
        ImplItem::Macro(call) => Some(format!("{owner} {}", text(&call.mac))),
        _ => None,
    }));
    lines
}

/// A macro is not expanded, so the listing has its definition and its calls.
fn macro_lines(item: &syn::ItemMacro) -> Vec<String> {
    let is_definition = item.ident.is_some();
    let name = if is_definition { text(&item.ident) } else { text(&item.mac.path) };
    let tokens: Vec<String> = item.mac.tokens.clone().into_iter().map(|it| text(&it)).collect();
    match (name.as_str(), is_definition) {
        ("options", false) => {
            let methods = tokens.windows(3).filter(|next| next[0] == "fn").map(|next| {
                let parameters = next[2].replacen('(', "(mut self, ", 1);
                let signature = format!("fn {} {parameters} -> Self", next[1]);
                format!("Builder {}", text(&syn::parse_str::<syn::Signature>(&signature).unwrap()))
            });
            methods.collect()
        }
        // Their methods and enums are listed like any other.
        ("options", true) | ("choice", false) => Vec::new(),
        (name, _) if PRIVATE_MACROS.contains(&name) => Vec::new(),
        _ => vec![format!("{name}! {}", without_docs(&text(&item.mac.tokens)))],
    }
}

fn without_docs(tokens: &str) -> String {
    let mut pieces = tokens.split("# [doc = \"");
    let start = pieces.next().unwrap();
    let after_docs = pieces.map(|piece| piece.split_once("\"]").unwrap().1);
    [start].into_iter().chain(after_docs).collect()
}

/// The items of the files below a crate's folder that are, or are not, text for `support`.
fn items_of(name: &str, of_support: bool) -> Vec<Item> {
    let root = repository(name);
    let mut files = files_in(&root, ".rs");
    files.retain(|file| {
        file.strip_prefix(&root).unwrap().iter().any(|part| part == "support") == of_support
    });
    flattened(files.iter().flat_map(|file| items_in(file)).collect())
}

#[test]
fn both_crates() {
    for name in ["spirv-reflect-core", "shader-bindgen"] {
        let sources = repository(name).join("src");
        let exports = exports(&items_in(&sources.join("lib.rs")), &sources);
        assert_snapshot(&format!("{name}.txt"), &listing(&items_of(name, false), &exports));
    }
}

#[test]
fn the_listing_sees_an_impl_wherever_it_stands() {
    let source = "
        pub use config::Builder;
        impl super::Builder { pub fn by_path() {} pub(crate) fn hidden() {} }
        mod private { impl crate::Builder { pub fn in_module() {} } }
        const _: () = { impl Builder { pub fn in_constant() {} } };
        fn host() { impl Builder { pub fn in_function() {} } }
        impl From<Builder> for String {}
        impl Unexported { pub fn hidden() {} }
        new_macro!(Builder);";
    let items = syn::parse_file(source).unwrap().items;
    let expected = "Builder fn by_path ()\nBuilder fn in_constant ()\nBuilder fn in_function ()\n\
        Builder fn in_module ()\nBuilder is exported\nString impl From < Builder >\n\
        new_macro! Builder\n";
    let exports = exports(&items, Path::new(""));
    assert_eq!(listing(&flattened(items), &exports), expected);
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
    let rust = project.generate(|builder| builder.precompiled(true).ash(true).wgpu(true));
    // These are for other outputs, and not for people.
    let rust = rust.replace("#[doc(hidden)] pub ", "pub(super) ");
    let generated = syn::parse_file(&rust).unwrap().items.pop().unwrap();
    // An output has only the parts that its shaders need, and the files lack what is computed.
    let mut items = flattened(vec![generated]);
    items.extend(items_of("shader-bindgen", true));
    let exports: Vec<String> = items.iter().filter_map(public_name).collect();
    assert_snapshot("support.txt", &listing(&items, &exports));
}
