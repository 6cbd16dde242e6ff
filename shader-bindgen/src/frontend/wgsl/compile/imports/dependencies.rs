//! Where the shaders of a crate's dependencies lie.
//!
//! `cargo metadata` cannot tell. Offline it fails for want of crates that a build never downloads,
//! and it needs a lock file, which a library's checkout may not have.

use crate::{
    diagnostics::{Problem, code},
    frontend::workspace::Dependency,
};
use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

/// Finds the crate that has a package's shaders, among those that the project round `top` uses.
pub(super) fn find(package: &str, top: &Path) -> Dependency {
    let mut read = Vec::new();
    // Bevy's `bevy_sprite` and `bevy_ui` have their shaders in crates of their own.
    let names = [package.into(), format!("{package}_render")];
    let mut crates = Vec::new();
    for start in [top.into(), env::current_dir().unwrap_or_default()] {
        if crates.is_empty() {
            crates = crates_named(&names, &start, &mut read);
        }
    }
    let twins = crates.windows(2).find(|pair| pair[0].0 == pair[1].0);
    let folders = if let Some([(name, first), (_, second)]) = twins {
        let message = format!(
            "two versions of {} may have its import\n{}\n{}",
            code(name),
            first.display(),
            second.display()
        );
        let help = format!("choose one with `.wgsl_package({package:?}, \"...\")`");
        Err(Problem::in_settings(message, help))
    } else {
        let below = |(_, folder): &(_, PathBuf)| {
            ["src", "src/shaders", "shaders", "assets/shaders"].map(|name| folder.join(name))
        };
        Ok(crates.iter().flat_map(below).filter(|folder| folder.is_dir()).collect())
    };
    Dependency { folders, read }
}

/// Gives each crate's name and folder, sorted.
fn crates_named(names: &[String], start: &Path, read: &mut Vec<PathBuf>) -> Vec<(String, PathBuf)> {
    let is_wanted = |name: &str| names.contains(&name.replace('-', "_"));
    let mut pending = Vec::new();
    for folder in start.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()) {
        pending.push(folder.to_path_buf());
        read.push(folder.join("Cargo.toml"));
        if let Ok(lock) = fs::read_to_string(folder.join("Cargo.lock")) {
            read.push(folder.join("Cargo.lock"));
            let locked = lock.split("[[package]]");
            for entry in locked.filter(|entry| values(entry, "name").any(is_wanted)) {
                pending.extend(unpacked(entry, start).unwrap_or_default());
            }
            break;
        }
    }
    let mut seen = BTreeSet::new();
    let mut found = BTreeSet::new();
    while let Some(folder) = pending.pop() {
        let Ok(folder) = folder.canonicalize() else { continue };
        let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { continue };
        if !seen.insert(folder.clone()) {
            continue;
        }
        pending.extend(values(&manifest, "path").map(|path| folder.join(path)));
        let name = manifest.split_once("[package]").and_then(|it| values(it.1, "name").next());
        if let Some(name) = name.filter(|name| is_wanted(name)) {
            found.insert((name.to_string(), folder));
        }
    }
    found.into_iter().collect()
}

/// Where cargo may have put an entry of a lock file. One with a path has no source.
fn unpacked(entry: &str, start: &Path) -> Option<Vec<PathBuf>> {
    let [name, version, source] =
        ["name", "version", "source"].map(|key| values(entry, key).next());
    let (name, version, source) = (name?, version?, source?);
    let versioned = format!("{name}-{version}");
    for folder in start.ancestors() {
        let config = fs::read_to_string(folder.join(".cargo/config.toml")).unwrap_or_default();
        let vendored = values(&config, "directory").map(|vendor| folder.join(vendor));
        let mut vendored = vendored.flat_map(|vendor| [vendor.join(&versioned), vendor.join(name)]);
        if let Some(found) = vendored.find(|found| found.is_dir()) {
            return Some(vec![found]);
        }
    }
    let of_user =
        || Some(Path::new(&env::var_os("HOME").or(env::var_os("USERPROFILE"))?).join(".cargo"));
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(of_user)?;
    let home = glob::Pattern::escape(home.to_str()?);
    let first = |pattern: String| glob::glob(&format!("{home}/{pattern}")).ok()?.flatten().next();
    match source.strip_prefix("git+").and_then(|url| url.rsplit_once('#')) {
        Some((_, commit)) => {
            let checkout = first(format!("git/checkouts/*/{}*", commit.get(..7)?))?;
            Some(vec![checkout.join(name), checkout.join("crates").join(name), checkout])
        }
        None => Some(vec![first(format!("registry/src/*/{versioned}"))?]),
    }
}

/// The strings that some TOML gives a key, in any table.
fn values<'t>(toml: &'t str, key: &'static str) -> impl Iterator<Item = &'t str> {
    let lines = toml.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| line.split(['{', ','])).filter_map(move |pair| {
        let (found, value) = pair.split_once('=')?;
        let is_key = found.trim().rsplit('.').next() == Some(key);
        value.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next().filter(|_| is_key)
    })
}
