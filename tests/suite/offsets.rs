//! The offset that rustc gives each scalar, against the module's own decorations.

use crate::{
    decorations::{Disassembly, Leaf},
    modules::{self, Named},
};
use end_to_end::{project::Project, require, rustc::Libraries, tools};
use quote::ToTokens;
use std::{collections::HashMap, fmt::Write};

/// Adds a `probe!` for each struct, and a call for each struct and block constant.
fn add_probes(items: &[syn::Item], path: &str, impls: &mut String, calls: &mut String) {
    let module = path.split("::").nth(1).unwrap_or_default();
    let impl_texts: Vec<String> = items
        .iter()
        .filter(|item| matches!(item, syn::Item::Impl(_)))
        .map(|item| item.to_token_stream().to_string())
        .collect();
    for item in items {
        let mut print = |name: &syn::Ident| {
            if !name.to_string().ends_with("Fields") && name != "Specialization" {
                writeln!(calls, "print_struct::<{path}::{name}>({module:?});").unwrap();
            }
        };
        match item {
            syn::Item::Mod(inner) if inner.ident != "support" => {
                add_probes(
                    &inner.content.as_ref().unwrap().1,
                    &format!("{path}::{}", inner.ident),
                    impls,
                    calls,
                );
            }
            syn::Item::Struct(found)
                if found.attrs.iter().any(|attribute| attribute.path().is_ident("repr")) =>
            {
                let fields = found
                    .fields
                    .iter()
                    .map(|field| field.ident.as_ref().unwrap().to_string())
                    .filter(|name| !name.starts_with("_pad"));
                let has_tail = impl_texts.iter().any(|text| {
                    text.starts_with(&format!("impl {} {{", found.ident))
                        && text.contains("fn split")
                });
                writeln!(
                    impls,
                    "probe!({path}::{}; {}{});",
                    found.ident,
                    fields.collect::<Vec<_>>().join(" "),
                    if has_tail { "; split" } else { "" }
                )
                .unwrap();
                print(&found.ident);
            }
            syn::Item::Type(alias) => print(&alias.ident),
            syn::Item::Use(reexport) if matches!(reexport.vis, syn::Visibility::Public(_)) => {
                let mut tree = &reexport.tree;
                while let syn::UseTree::Path(step) = tree {
                    tree = &step.tree;
                }
                if let syn::UseTree::Name(name) = tree {
                    print(&name.ident);
                }
            }
            syn::Item::Const(constant) => {
                let ty = constant.ty.to_token_stream().to_string();
                if ty.starts_with("support :: Buffer <")
                    || ty.starts_with("support :: PushConstant <")
                {
                    writeln!(calls, "{path}::{}.print({module:?});", constant.ident).unwrap();
                }
            }
            _ => {}
        }
    }
}

fn agrees(expected: &Leaf, found: &Leaf) -> bool {
    let plain = |name: &str| {
        name.trim_start_matches("r#")
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .collect::<String>()
            .to_lowercase()
    };
    let (a, b) = (plain(&expected.2), plain(&found.2));
    // Conversion may add to a name, and naga adds to a matrix's.
    (&expected.0, &expected.1) == (&found.0, &found.1)
        && (a.starts_with(&b) || b.starts_with(&a) || !expected.2.is_ascii())
}

fn check(what: &str, modules: &[Named]) {
    let (project, spirv_dis) = (Project::default(), require!(tools::current("spirv-dis")));
    for (index, (_, spirv)) in modules.iter().enumerate() {
        project.write(&format!("shaders/m{index}.spv"), spirv);
    }
    let (mut impls, mut calls) = (String::new(), String::new());
    add_probes(
        &syn::parse_file(&project.generate(|builder| builder)).unwrap().items,
        "shaders",
        &mut impls,
        &mut calls,
    );
    project.lint(Libraries::Plain);
    let printed = project.run(
        Libraries::Plain,
        &format!("{}\n{impls}\nfn main() {{ {calls} }}", include_str!("../programs/probe.rs")),
    );

    let mut found: HashMap<&str, Vec<Vec<Leaf>>> = HashMap::new();
    for section in printed.split("# ").skip(1) {
        let (key, lines) = section.split_once('\n').unwrap();
        let leaves = lines.lines().map(|line| line.split(';').collect::<Vec<_>>());
        let mut leaves: Vec<Leaf> = leaves
            .map(|parts| {
                (serde_json::from_str(parts[0]).unwrap(), parts[1].into(), parts[2].into())
            })
            .collect();
        leaves.sort();
        found.entry(key).or_default().push(leaves);
    }
    let (mut scalars, mut faults) = (0, Vec::new());
    for (index, (name, spirv)) in modules.iter().enumerate() {
        let has_several_stages =
            spirv_reflect_core::reflect(spirv).unwrap().entry_points().len() > 1;
        for (place, variable, expected) in Disassembly::new(&spirv_dis, spirv).blocks() {
            let candidates =
                found.get(&*format!("m{index} {place}")).map_or(&[][..], Vec::as_slice);
            // A block that stages share may have grown.
            let fits = |leaves: &Vec<Leaf>| match has_several_stages {
                true => expected.iter().all(|a| leaves.iter().any(|b| agrees(a, b))),
                false => {
                    leaves.len() == expected.len()
                        && expected.iter().zip(leaves).all(|(a, b)| agrees(a, b))
                }
            };
            // Counters that nothing uses get no items.
            let is_dropped_counter = candidates.is_empty()
                && expected.len() == 1
                && (variable.contains("count") || variable.is_empty());
            // A buffer of plain elements without a binding needs no struct of its own.
            let is_bare = place == "other"
                && expected.iter().all(|leaf| leaf.2 == expected[0].2)
                && expected.len() > 1;
            let is_element = |leaves: &Vec<Leaf>| {
                place == "other"
                    && leaves.len() * 2 == expected.len()
                    && leaves.iter().all(|b| expected.iter().any(|a| agrees(a, b)))
            };
            if candidates.iter().any(|leaves| fits(leaves) || is_element(leaves)) {
                scalars += expected.len();
            } else if !is_dropped_counter && !is_bare {
                faults.push(format!(
                    "{name}, {place} {variable}:\n expected {:?}\n found {:?}",
                    &expected[..expected.len().min(12)],
                    candidates.first().map(|leaves| &leaves[..leaves.len().min(12)])
                ));
            }
        }
    }
    assert!(faults.is_empty() && scalars > 100, "{}", faults.join("\n"));
    tools::say(&format!(
        "{what}: {scalars} scalars of {} modules lie where their decorations say",
        modules.len()
    ));
}

fn everything() -> Result<Vec<Named>, String> {
    tools::slangc()?;
    Ok([modules::corpus()?, modules::own(&[])?].concat())
}

fn check_after(flag: &str) {
    let (all, spirv_opt) = (require!(everything()), require!(tools::current("spirv-opt")));
    let changed: Vec<Named> = all
        .iter()
        .filter_map(|(name, spirv)| {
            Some((name.clone(), modules::optimized(&spirv_opt, spirv, flag)?))
        })
        .collect();
    assert!(
        changed.len() + 5 > all.len(),
        "spirv-opt refused {} modules",
        all.len() - changed.len()
    );
    check(flag, &changed);
}

#[test]
fn the_corpus() {
    check("corpus", &require!(modules::corpus()));
}

#[test]
fn our_own_shaders() {
    require!(tools::slangc());
    check("own", &require!(modules::own(&[])));
}

#[test]
fn without_names() {
    check_after("--strip-debug");
}

#[test]
fn optimized() {
    check_after("-O");
}

#[test]
fn with_debug_information() {
    require!(tools::current("glslang"));
    check(
        "-g and -gVS",
        &[require!(modules::own(&["-g"])), require!(modules::own(&["-gVS"]))].concat(),
    );
}

#[test]
fn whole_directories_compile_without_a_warning() {
    require!(tools::compilers().and(tools::slangc()));
    let (project, corpus) = (Project::copy_of("tests/cases"), require!(tools::corpus()));
    project.copy(&end_to_end::repository("tests/dialects"), "shaders/dialects");
    // Not every module of the corpus is valid, so its copies are not validated.
    project.builder().input(corpus).ash(true).wgpu(true).generate().unwrap();
    project.lint(Libraries::All);
    let (library, out) = (project.path("lib.rs"), project.path("doc"));
    end_to_end::rustc::compile(
        Libraries::All,
        "rustdoc",
        &library,
        &["--crate-type=lib", "-Dwarnings", "-o", out.to_str().unwrap()],
    )
    .unwrap();
}
