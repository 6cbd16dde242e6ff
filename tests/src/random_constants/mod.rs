//! Random sources, whose constants in Rust must be those that the shader computes.
//!
//! Each shader stores its constants in a buffer. The module that the command embeds is run on a
//! device, so the expected values owe nothing to the way in which the command found its own.

mod expressions;
mod results;
mod rust;
mod sources;
mod statements;

use crate::{
    files_in,
    project::Project,
    seeded::{Compiler, Dialect, shrink},
    tools,
    validate::validate,
};
use headless_vulkan::Gpu;
use results::Value;
use sources::{Piece, Role, STEMS, Sources};
use statements::Demand;
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    fmt, fs,
    path::{Path, PathBuf},
};

/// Any so many seeds in a row reach each compiler.
pub const COMPILERS: u64 = 8;

pub fn compiler_of(seed: u64) -> Result<Compiler, String> {
    // Every other round gives the HLSL to the older releases.
    let hlsl_by = |tool| {
        let current = Compiler::find(Dialect::HlslByGlslang, tool)?;
        if seed / COMPILERS % 2 == 1 { current.older() } else { Ok(current) }
    };
    match seed % COMPILERS {
        0 => Compiler::find(Dialect::Glsl, "glslc"),
        1 => Compiler::find(Dialect::Glsl, "glslang"),
        2 => Compiler::find(Dialect::HlslByDxc, "dxc"),
        3 => Compiler::find(Dialect::Slang, "slangc"),
        4 => hlsl_by("glslc"),
        5 => Compiler::find(Dialect::Glsl, "glslc")?.older(),
        6 => Compiler::find(Dialect::Glsl, "glslang")?.older(),
        _ => hlsl_by("glslang"),
    }
}

pub struct Difference {
    stem: &'static str,
    number: usize,
    in_rust: Option<Value>,
    expected: Vec<Value>,
}

impl Difference {
    pub fn is_missing(&self) -> bool {
        self.in_rust.is_none()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stem, number, in_rust, expected } = self;
        write!(formatter, "{stem}::K{number} is {in_rust:?}, and must be one of {expected:?}")
    }
}

#[derive(Default)]
pub struct Outcome {
    /// How many constants Rust has, with the right type and value.
    pub equal: usize,
    pub differences: Vec<Difference>,
}

pub struct Judge {
    /// Some release of the command.
    program: PathBuf,
    gpu: RefCell<Gpu>,
}

impl Judge {
    pub fn new(program: &Path) -> Result<Self, String> {
        let gpu = Gpu::new(false).map_err(|cause| format!("Vulkan ({cause})"))?;
        (0..COMPILERS).try_for_each(|seed| compiler_of(seed).map(drop))?;
        Ok(Self { program: program.into(), gpu: gpu.into() })
    }

    /// The error is that of a command that failed.
    pub fn compare(&self, seed: u64) -> Result<Outcome, String> {
        let compiler = compiler_of(seed)?;
        self.run(&compiler, &sources::random(seed, &compiler))
            .map_err(|error| format!("seed {seed}, with {compiler:?}: {error}"))
    }

    /// Returns how many constants were equal. The error has the seed and a small source.
    pub fn check(&self, seed: u64) -> Result<usize, String> {
        let Outcome { equal, differences } = self.compare(seed)?;
        let wrong_first = differences.iter().min_by_key(|difference| difference.is_missing());
        let Some(first) = wrong_first else { return Ok(equal) };
        let all: String = differences.iter().map(|it| format!("  {it}\n")).collect();
        eprintln!("Seed {seed} has failed, and its sources are being cut down:\n{all}");
        Err(format!("seed {seed}:\n{all}{}", self.explain(seed, first)))
    }

    /// The least of a seed's sources that still shows such a difference.
    fn explain(&self, seed: u64, difference: &Difference) -> String {
        let compiler = compiler_of(seed).unwrap();
        let find = |sources: &Sources| {
            let key =
                |it: &Difference| (it.stem, it.number, it.is_missing(), it.expected.is_empty());
            let differences = self.run(&compiler, sources).ok()?.differences;
            differences.into_iter().find(|other| key(other) == key(difference))
        };
        let mut least = sources::random(seed, &compiler);
        let related = related_to(&least, difference);
        if find(&related).is_some() {
            least = related;
        }
        let is_optional = |it: &Piece| matches!(it.role, Role::Include | Role::Declares(_));
        let keep = |kept: &[usize]| {
            let numbered = least.pieces.iter().enumerate();
            let pieces = numbered.filter(|(index, it)| !is_optional(it) || kept.contains(index));
            Sources { pieces: pieces.map(|(_, it)| it.clone()).collect(), ..least.clone() }
        };
        let optional = (0..least.pieces.len()).filter(|index| is_optional(&least.pieces[*index]));
        least = keep(&shrink(optional.collect(), |kept| find(&keep(kept)).is_some()));
        let again = find(&least).map_or("it did not happen again".into(), |it| it.to_string());
        format!(
            "with {compiler:?} and {}\n{again}, in:\n{}",
            least.flags.join(" "),
            listing(&least)
        )
    }

    fn run(&self, compiler: &Compiler, sources: &Sources) -> Result<Outcome, String> {
        let project = Project::default();
        for folder in ["first", "second", "flagged", "foreign"] {
            fs::create_dir(project.path(folder)).unwrap();
        }
        files(sources.pieces.iter())
            .iter()
            .for_each(|(name, text)| drop(project.write(name, text)));
        let mut command = compiler.command(&self.program, "generate", &project.path(""));
        let output = command.args(["-o", "shaders.rs"]).args(&sources.flags).output().unwrap();
        if !output.status.success() {
            return Err(tools::text(&output));
        }
        let (code, mut outcome) = (project.read("shaders.rs"), Outcome::default());
        let code = syn::parse_file(&code).unwrap();
        for module in files_in(&project.path("shaders.embedded"), ".spv") {
            let name = module.file_name().unwrap().to_str().unwrap();
            let stem = STEMS.into_iter().find(|stem| name.starts_with(stem)).unwrap();
            validate(&module)?;
            let spirv = fs::read(&module).unwrap();
            let computed = results::compute(&mut self.gpu.borrow_mut(), &spirv, compiler.dialect);
            outcome.add(
                stem,
                sources,
                &rust::constants(&code, stem),
                computed,
                &tools::text(&output),
            );
        }
        Ok(outcome)
    }
}

impl Outcome {
    fn add(
        &mut self,
        stem: &'static str,
        sources: &Sources,
        in_rust: &BTreeMap<usize, Value>,
        computed: Vec<Vec<Value>>,
        warnings: &str,
    ) {
        for (number, mut expected) in computed.into_iter().enumerate() {
            let (demand, in_rust) = (sources.demands.get(&(stem, number)), in_rust.get(&number));
            if demand == Some(&Demand::Absent) {
                expected.clear();
            }
            let may_lack = match demand {
                Some(Demand::Equal) => false,
                Some(Demand::EqualOrNamed) => {
                    warnings.contains(&format!("`K{number}` is not generated"))
                }
                _ => true,
            };
            match in_rust {
                Some(value) if expected.contains(value) => self.equal += 1,
                None if expected.is_empty() || may_lack => {}
                _ => {
                    let in_rust = in_rust.copied();
                    self.differences.push(Difference { stem, number, in_rust, expected });
                }
            }
        }
    }
}

/// One source, with only the declarations that one constant is made of.
fn related_to(sources: &Sources, difference: &Difference) -> Sources {
    let name = format!("K{}", difference.number);
    let other = STEMS.into_iter().find(|stem| *stem != difference.stem).unwrap();
    let mut pieces = sources.pieces.clone();
    pieces.retain(|piece| !piece.file.starts_with(&format!("shaders/{other}.")));
    let (mut needed, mut count) = (BTreeSet::from([name.clone()]), 0);
    while count < needed.len() {
        count = needed.len();
        for piece in &pieces {
            if matches!(&piece.role, Role::Declares(declared) if needed.contains(declared)) {
                needed.extend(piece.words().map(Into::into));
            }
        }
    }
    pieces.retain(|piece| match &piece.role {
        Role::Declares(declared) => needed.contains(declared),
        Role::Stores(stored) => *stored == name,
        _ => true,
    });
    Sources { pieces, ..sources.clone() }
}

fn files<'a>(pieces: impl Iterator<Item = &'a Piece>) -> BTreeMap<&'a str, String> {
    let mut files = BTreeMap::<_, String>::new();
    for piece in pieces {
        *files.entry(&*piece.file).or_default() += &format!("{}\n", piece.text);
    }
    files
}

/// Leaves out the function `put`, and the files that are left with nothing but their frame.
fn listing(sources: &Sources) -> String {
    let shown = || sources.pieces.iter().filter(|piece| piece.role != Role::Results);
    let mut files = files(shown());
    files.retain(|file, _| shown().any(|piece| piece.file == *file && piece.role != Role::Frame));
    files.iter().map(|(file, text)| format!("--- {file}\n{text}")).collect()
}
