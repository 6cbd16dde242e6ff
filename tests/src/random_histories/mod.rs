//! Random histories of a project. After each step, a build with the cache of all earlier ones must
//! give what a build without a cache gives: the same Rust, embedded files, warnings and errors.

mod generator;
mod steps;
mod texts;

use crate::{
    files_in,
    project::Project,
    seeded::{Compiler, Dialect, shrink},
    tools,
};
use generator::{COMPILER_LINK, Generator};
use std::{collections::BTreeMap, fs, path::Path};
use steps::Step;

/// Most histories go to glslc, which is the quickest.
pub fn compiler_of(seed: u64) -> Result<Compiler, String> {
    match seed % 16 {
        1 => Compiler::find(Dialect::Glsl, "glslang"),
        2 => Compiler::find(Dialect::HlslByDxc, "dxc"),
        3 => Compiler::find(Dialect::Slang, "slangc"),
        4 => Compiler::find(Dialect::HlslByGlslang, "glslc"),
        _ => Compiler::find(Dialect::Glsl, "glslc"),
    }
}

/// Counts of steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub steps: usize,
    /// Those after which the output was not as before.
    pub changes: usize,
    /// Those after which the build failed.
    pub errors: usize,
}

#[derive(PartialEq)]
struct Output {
    messages: String,
    /// None are expected of a build that fails.
    files: Option<BTreeMap<String, Vec<u8>>>,
}

impl Output {
    fn first_difference(&self, other: &Self) -> String {
        let (Some(own), Some(others), true) =
            (&self.files, &other.files, self.messages == other.messages)
        else {
            return format!("{:?}, against {:?}", self.messages, other.messages);
        };
        let lines = |files: &BTreeMap<String, Vec<u8>>| {
            let rust = String::from_utf8_lossy(&files["shaders.rs"]);
            rust.lines().map(Into::into).chain(files.keys().cloned()).collect::<Vec<String>>()
        };
        let pair = lines(own).into_iter().zip(lines(others)).find(|(own, other)| own != other);
        pair.map_or("other embedded files".into(), |(own, other)| {
            format!("{own:?}, against {other:?}")
        })
    }
}

struct Workplace<'a> {
    program: &'a Path,
    compiler: &'a Compiler,
    project: Project,
    flags: Vec<String>,
}

impl<'a> Workplace<'a> {
    fn new(program: &'a Path, compiler: &'a Compiler, beginning: &[Step]) -> Self {
        let project = Project::default();
        generator::folders().for_each(|folder| fs::create_dir_all(project.path(folder)).unwrap());
        let mut workplace = Self { program, compiler, project, flags: Vec::new() };
        beginning.iter().for_each(|step| workplace.apply(step));
        workplace.warm_build();
        workplace
    }

    fn apply(&mut self, step: &Step) {
        step.apply(&self.project, self.compiler, &mut self.flags);
    }

    fn warm_build(&self) -> Output {
        self.build("warm", &["--cache-dir=cache"])
    }

    fn cold_build(&self) -> Output {
        let output = self.build("cold", &[]);
        fs::remove_dir_all(self.project.path("cold")).unwrap();
        output
    }

    fn build(&self, folder: &str, cache: &[&str]) -> Output {
        let folder = self.project.path(folder);
        fs::create_dir_all(&folder).unwrap();
        let linked = Compiler { path: self.project.path(COMPILER_LINK), ..self.compiler.clone() };
        let mut command = linked.command(self.program, "generate", &self.project.path(""));
        command.args(cache).args(&self.flags).arg("-o").arg(folder.join("shaders.rs"));
        let output = command.output().unwrap();
        let read = |path: std::path::PathBuf| {
            (path.strip_prefix(&folder).unwrap().display().to_string(), fs::read(&path).unwrap())
        };
        let files = || files_in(&folder, "").into_iter().map(read).collect();
        Output { messages: tools::text(&output), files: output.status.success().then(files) }
    }
}

/// Runs one history with some release of the command. The error has the seed and the fewest steps
/// that show a difference.
pub fn check(program: &Path, seed: u64, length: usize) -> Result<Tally, String> {
    let compiler = compiler_of(seed)?;
    let mut generator = Generator::new(seed, &compiler);
    let beginning = generator.beginning();
    let steps: Vec<_> =
        std::iter::repeat_with(|| generator.next()).flatten().take(length).collect();
    let mut workplace = Workplace::new(program, &compiler, &beginning);
    let (mut tally, mut previous) = (Tally::default(), workplace.warm_build());
    for step in &steps {
        workplace.apply(step);
        let (warm, cold) = (workplace.warm_build(), workplace.cold_build());
        tally.steps += 1;
        if warm != cold {
            let fewest = fewest_steps(program, &compiler, &beginning, &steps[..tally.steps]);
            return Err(format!(
                "seed {seed}, step {}, with {compiler:?}\nwith a cache and without: {}\n\
                 from the beginning\n{}these steps are enough:\n{}",
                tally.steps,
                warm.first_difference(&cold),
                listing(&beginning),
                listing(&fewest)
            ));
        }
        tally.changes += usize::from(cold != previous);
        tally.errors += usize::from(cold.files.is_none());
        previous = cold;
    }
    Ok(tally)
}

fn fewest_steps(
    program: &Path,
    compiler: &Compiler,
    beginning: &[Step],
    all: &[Step],
) -> Vec<Step> {
    shrink(all.to_vec(), |steps| {
        let (mut workplace, mut warm) = (Workplace::new(program, compiler, beginning), None);
        for step in steps {
            workplace.apply(step);
            warm = Some(workplace.warm_build());
        }
        warm.is_some_and(|warm| warm != workplace.cold_build())
    })
}

fn listing(steps: &[Step]) -> String {
    steps.iter().map(|step| format!("  {step:?}\n")).collect()
}
