//! Settings that mean the same in any working directory.

use super::Settings;
use std::path::{self, Path, PathBuf};

impl Settings {
    /// An app starts anywhere, and can use the build's cache only if it spells paths as the build did.
    pub fn make_paths_absolute(&mut self) {
        let inputs = &mut self.input.paths;
        let compiling = &mut self.compiling;
        let listed = self.pipelines.named.iter_mut().flat_map(|(_, files)| files);
        for wanted in listed.chain(self.pipelines.vertex_stages.values_mut()) {
            let file = wanted.rsplit_once('#').map_or(&**wanted, |(file, _)| file);
            if Path::new(file).is_file() && !inputs.iter().any(|input| input.join(file).exists()) {
                *wanted = absolute_text(file) + &wanted[file.len()..];
            }
        }
        for prelude in compiling.preludes.values_mut().flatten() {
            let mut folders = inputs.iter().chain(&compiling.include_dirs);
            if prelude.is_file() && !folders.any(|folder| folder.join(&*prelude).is_file()) {
                *prelude = absolute(prelude);
            }
        }
        compiling.cache_dir = compiling.cache_folder();
        let packages = compiling.wgsl_packages.iter_mut().map(|(_, folder)| folder);
        // Any other is a name to look for.
        let programs =
            compiling.tools.iter_mut().map(|(_, path)| path).filter(|path| path.is_file());
        let folders = inputs.iter_mut().chain(&mut compiling.include_dirs).chain(packages);
        for path in folders.chain(programs).chain(&mut compiling.cache_dir) {
            *path = absolute(path);
        }
        in_flags(compiling.tool_flags.iter_mut().map(|(_, flag)| flag));
        in_flags(self.permuting.tool_flags.values_mut().map(|(_, flag)| flag));
    }
}

fn in_flags<'a>(flags: impl Iterator<Item = &'a mut String>) {
    let mut is_folder = false;
    for flag in flags {
        if is_folder || Path::new(flag).is_file() {
            *flag = absolute_text(flag);
        } else if let Some(folder) = flag.strip_prefix("-I").filter(|folder| !folder.is_empty()) {
            *flag = format!("-I{}", absolute_text(folder));
        }
        is_folder = flag == "-I";
    }
}

fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.into())
}

fn absolute_text(path: &str) -> String {
    absolute(path.as_ref()).display().to_string()
}
