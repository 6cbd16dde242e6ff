//! Random steps that mostly leave a project building.

use super::{steps::Step, texts};
use crate::seeded::{Compiler, Dialect};
use fastrand::Rng;
use std::{collections::BTreeSet, path::PathBuf};

/// Where a header may shadow another. `linked` is a link to `one` or `two`.
const SHADOWING: [&str; 7] =
    ["shaders", "shaders/lib", "first", "first/lib", "flagged", "one", "two"];
/// These hold a copy of every header, except for a step at a time.
const LAST_RESORT: [&str; 2] = ["second", "second/lib"];
/// The link through which builds reach their compiler.
pub const COMPILER_LINK: &str = "compiler";

pub fn folders() -> impl Iterator<Item = &'static str> {
    SHADOWING.into_iter().chain(LAST_RESORT).chain(["elsewhere"])
}

pub struct Generator {
    rng: Rng,
    dialect: Dialect,
    tool: &'static str,
    releases: Vec<PathBuf>,
    sources: BTreeSet<String>,
    /// Headers and modules outside the last resort.
    shadows: BTreeSet<String>,
}

impl Generator {
    pub fn new(seed: u64, compiler: &Compiler) -> Self {
        let older = compiler.older().ok().filter(|_| compiler.tool.starts_with("gl"));
        Self {
            rng: Rng::with_seed(seed),
            dialect: compiler.dialect,
            tool: compiler.tool,
            releases: [compiler.path.clone()].into_iter().chain(older.map(|it| it.path)).collect(),
            sources: BTreeSet::new(),
            shadows: BTreeSet::new(),
        }
    }

    /// The steps before the first build.
    pub fn beginning(&mut self) -> Vec<Step> {
        let mut steps: Vec<_> = self.last_resort().into_iter().map(|it| self.write(it)).collect();
        steps.extend([self.write_source(), self.link_folder(), self.link_compiler(), self.flags()]);
        steps.extend([self.shadow(), self.shadow()]);
        steps
    }

    /// One step, or one that breaks the build and one that mends it.
    pub fn next(&mut self) -> Vec<Step> {
        vec![match self.rng.u8(..24) {
            0..=7 => self.edit(),
            8..=11 => self.shadow(),
            12 | 13 => self.remove_shadow(),
            14 => self.move_shadow(),
            15 => self.link_folder(),
            16 => return self.link_file(),
            17 | 18 => self.flags(),
            19 => self.write_source(),
            20 => self.move_source(),
            21 if self.releases.len() > 1 => self.link_compiler(),
            21 | 22 if self.dialect == Dialect::Slang => self.precompile(),
            _ => return self.break_and_mend(),
        }]
    }

    fn last_resort(&self) -> Vec<String> {
        let module = (self.dialect == Dialect::Slang).then_some("m.slang");
        let names = ["a.h", "lib/a.h", "b.h", "c.h"].into_iter().chain(module);
        names.map(|name| format!("second/{name}")).collect()
    }

    fn text_for(&mut self, path: &str) -> String {
        match path.strip_suffix(".h") {
            Some(stem) => texts::header(&stem[stem.len() - 1..], self.dialect, &mut self.rng),
            None => texts::module(&mut self.rng),
        }
    }

    fn write(&mut self, path: String) -> Step {
        Step::Write { text: self.text_for(&path), path }
    }

    fn any_file(&mut self) -> String {
        let texts = self.shadows.iter().filter(|path| !path.ends_with("-module"));
        let all: Vec<_> = texts.chain(&self.sources).cloned().chain(self.last_resort()).collect();
        self.rng.choice(all).unwrap()
    }

    fn edit(&mut self) -> Step {
        Step::Edit {
            path: self.any_file(),
            dial: self.rng.usize(..60),
            keeps_time: self.rng.bool(),
        }
    }

    fn new_shadow(&mut self, name: &str) -> String {
        let path = format!("{}/{name}", self.rng.choice(SHADOWING).unwrap());
        self.shadows.insert(path.clone());
        path
    }

    fn any_name(&mut self) -> &'static str {
        let special = match self.dialect {
            Dialect::Slang => "m.slang",
            Dialect::HlslByDxc => "d.h",
            _ => "c.h",
        };
        self.rng.choice(["a.h", "b.h", "c.h", special]).unwrap()
    }

    fn shadow(&mut self) -> Step {
        let name = self.any_name();
        let path = self.new_shadow(name);
        self.write(path)
    }

    fn take_shadow(&mut self) -> Option<String> {
        let path = self.rng.choice(&self.shadows)?.clone();
        self.shadows.take(&path)
    }

    fn remove_shadow(&mut self) -> Step {
        self.take_shadow().map_or_else(|| self.shadow(), |path| Step::Delete { path })
    }

    /// The file keeps its time, and may replace a newer one.
    fn move_shadow(&mut self) -> Step {
        let Some(from) = self.take_shadow() else { return self.shadow() };
        Step::Rename { to: self.new_shadow(from.rsplit('/').next().unwrap()), from }
    }

    fn precompile(&mut self) -> Step {
        let path = "first/m.slang-module".to_owned();
        self.shadows.insert(path.clone());
        Step::Precompile { path, text: texts::module(&mut self.rng) }
    }

    fn link_folder(&mut self) -> Step {
        Step::Link {
            path: "linked".into(),
            target: self.rng.choice(["one", "two"]).unwrap().into(),
        }
    }

    /// Makes a header a link, and points that elsewhere.
    fn link_file(&mut self) -> Vec<Step> {
        let name = self.any_name();
        let (path, target) =
            (self.new_shadow(name), format!("elsewhere/{}{name}", self.rng.u16(..)));
        let link = |target: &str| Step::Link { path: path.clone(), target: target.into() };
        vec![link(&self.last_resort_of(name)), self.write(target.clone()), link(&target)]
    }

    fn last_resort_of(&self, name: &str) -> String {
        format!("second/{}", if name == "d.h" { "c.h" } else { name })
    }

    fn link_compiler(&mut self) -> Step {
        self.releases.rotate_left(1);
        Step::Link { path: COMPILER_LINK.into(), target: self.releases.last().unwrap().clone() }
    }

    fn flags(&mut self) -> Step {
        let (tool, level) = (self.tool, self.rng.u8(..4));
        let mut flags: Vec<String> = vec!["-Ifirst".into(), "-Ilinked".into()];
        self.rng.shuffle(&mut flags);
        flags.push("-Isecond".into());
        let optional = [
            (2, format!("--tool-flag={tool}=-Iflagged")),
            (8, "-O".into()),
            (8, "-g".into()),
            (12, "--target-env=vulkan1.2".into()),
        ];
        let chosen = optional.into_iter().filter(|(odds, _)| self.rng.u8(..*odds) == 0);
        flags.extend(chosen.map(|(_, flag)| flag));
        let owner = if self.rng.bool() { format!("--tool-flag={tool}=") } else { String::new() };
        flags.push(format!("{owner}-DLEVEL={level}"));
        Step::Flags(flags)
    }

    fn source_path(&mut self) -> String {
        let stem = self.rng.choice(["x", "y", "lib/x"]).unwrap();
        format!("shaders/{stem}.{}", self.dialect.compute_extension())
    }

    /// Each build without a cache pays for every source, so there are two at most.
    fn write_source(&mut self) -> Step {
        if self.sources.len() > 1 {
            return Step::Delete { path: self.sources.pop_first().unwrap() };
        }
        let path = self.source_path();
        self.sources.insert(path.clone());
        Step::Write { path, text: texts::source(self.dialect, &mut self.rng) }
    }

    fn move_source(&mut self) -> Step {
        let (from, to) = (self.sources.pop_last().unwrap(), self.source_path());
        self.sources.insert(to.clone());
        Step::Rename { from, to }
    }

    fn break_and_mend(&mut self) -> Vec<Step> {
        let (path, aside) = (self.any_file(), "elsewhere/aside".to_owned());
        let mut steps = vec![Step::Rename { from: path.clone(), to: aside.clone() }];
        if self.rng.bool() {
            steps.push(Step::Write { path: path.clone(), text: "#error broken\n".into() });
        }
        steps.push(Step::Rename { from: aside, to: path });
        steps
    }
}
