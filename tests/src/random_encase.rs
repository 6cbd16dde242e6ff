//! Random structs, each written in WGSL for the generator and in Rust for encase's own derive.
//! `programs/against_encase.rs` compares the bytes of the two.

use crate::{project::Project, rustc::Libraries, tools};
use fastrand::Rng;
use std::process::Command;

/// Keeps structs of arrays of structs small.
const MOST_NESTED_SCALARS: usize = 60;

#[derive(Clone)]
struct Type {
    wgsl: String,
    rust: String,
    scalars: usize,
    /// The greatest `@align` within it, or 0.
    stated_alignment: u32,
    /// It is a scalar, a vector or a matrix.
    is_numeric: bool,
}

struct Generator {
    rng: Rng,
    /// The structs that others may hold.
    parts: Vec<Type>,
    wgsl: String,
    /// The statements of the entry point, and those of the program.
    uses: String,
    comparisons: String,
    rust: String,
}

impl Generator {
    fn numeric(&mut self) -> Type {
        let scalar = ["f32", "u32", "i32"][self.rng.usize(..3)];
        let rows = self.rng.usize(2..=4);
        let columns = self.rng.usize(2..=4);
        let (wgsl, rust, scalars) = match self.rng.u8(..7) {
            0..3 => (scalar.into(), scalar.into(), 1),
            3..6 => (format!("vec{rows}<{scalar}>"), format!("Vector<{scalar}, {rows}>"), rows),
            _ => (
                format!("mat{columns}x{rows}f"),
                format!("Matrix<f32, {columns}, {rows}>"),
                columns * rows,
            ),
        };
        Type { wgsl, rust, scalars, stated_alignment: 0, is_numeric: true }
    }

    fn any(&mut self) -> Type {
        match self.rng.u8(..6) {
            0 if !self.parts.is_empty() => self.parts[self.rng.usize(..self.parts.len())].clone(),
            1 => {
                let element = self.any();
                let length = self.rng.usize(1..=3);
                Type {
                    wgsl: format!("array<{}, {length}>", element.wgsl),
                    rust: format!("[{}; {length}]", element.rust),
                    scalars: element.scalars * length,
                    is_numeric: false,
                    ..element
                }
            }
            _ => self.numeric(),
        }
    }

    fn runtime_array(&mut self) -> Type {
        let element = self.any();
        let wgsl = format!("array<{}>", element.wgsl);
        Type { wgsl, rust: format!("Vec<{}>", element.rust), is_numeric: false, ..element }
    }

    /// A member's attributes as both languages spell them, such as `align(16)`.
    fn attributes(&mut self, ty: &mut Type, is_last: bool) -> Vec<String> {
        if self.rng.u8(..16) == 0 {
            ty.stated_alignment = ty.stated_alignment.max(16 << self.rng.u8(..2));
        }
        // naga needs the alignment again wherever a struct that states one is a member.
        let align = (ty.stated_alignment > 0).then(|| format!("align({})", ty.stated_alignment));
        // encase's derive leaves the `size` of a last member out of its struct's.
        let has_size = ty.is_numeric && !is_last && self.rng.u8(..16) == 0;
        let size = has_size.then(|| format!("size({})", 64 + 4 * self.rng.u32(..4)));
        align.into_iter().chain(size).collect()
    }

    fn add_struct(&mut self, index: usize) {
        let name = format!("S{index}");
        let mut members: Vec<_> = (0..self.rng.usize(1..=5)).map(|_| self.any()).collect();
        let has_tail = self.rng.u8(..5) == 0;
        let sized_count = members.len();
        members.extend(has_tail.then(|| self.runtime_array()));

        self.wgsl += &format!("struct {name} {{");
        self.rust += &format!("#[derive(ShaderType)]\nstruct {name} {{");
        let last = members.len() - 1;
        for (position, ty) in members.iter_mut().enumerate() {
            for attribute in self.attributes(ty, position == last) {
                self.wgsl += &format!(" @{attribute}");
                self.rust += &format!(" #[shader({attribute})]");
            }
            if position == sized_count {
                self.rust += " #[shader(size(runtime))]";
            }
            self.wgsl += &format!(" m{position}: {},", ty.wgsl);
            self.rust += &format!(" m{position}: {},", ty.rust);
        }

        let is_uniform = members.iter().all(|ty| ty.is_numeric) && self.rng.u8(..4) > 0;
        let space = if is_uniform { "uniform" } else { "storage" };
        self.wgsl += &format!(" }}\n@group(0) @binding({index}) var<{space}> v{index}: {name};\n");
        self.uses += &format!("_ = v{index}.m0;\n");
        let fields = |count| (0..count).map(|position| format!(" m{position}")).collect::<String>();
        self.rust += &format!(" }}\nfill!({name};{});\n", fields(members.len()));
        self.rust += &format!("fill!(shaders::all::{name};{});\n", fields(sized_count));
        let compare = if has_tail { "compare_with_tail" } else { "compare" };
        self.comparisons += &format!("{compare}::<shaders::all::{name}, {name}>();\n");

        let scalars = members.iter().map(|ty| ty.scalars).sum();
        if !has_tail && scalars <= MOST_NESTED_SCALARS {
            let stated_alignment = members.iter().map(|ty| ty.stated_alignment).max().unwrap();
            let wgsl = name.clone();
            self.parts.push(Type {
                wgsl,
                rust: name,
                scalars,
                stated_alignment,
                is_numeric: false,
            });
        }
    }
}

/// Compares so many structs. The error has the seed and the first struct that differs.
pub fn check(seed: u64, count: usize) -> Result<(), String> {
    let (parts, wgsl, uses, comparisons, rust) = Default::default();
    let mut generator =
        Generator { rng: Rng::with_seed(seed), parts, wgsl, uses, comparisons, rust };
    (0..count).for_each(|index| generator.add_struct(index));
    let Generator { wgsl, uses, comparisons, rust, .. } = generator;

    let shader = format!("{wgsl}@compute @workgroup_size(1) fn main() {{\n{uses}}}");
    let project = Project::with(&[("all.wgsl", &shader)]);
    let failed = |message: String| format!("seed {seed}: {message}\n{wgsl}");
    let builder = project.builder().encase(true).declarations_only(seed % 2 == 1);
    builder.generate().map_err(|error| failed(error.to_string()))?;
    let program = include_str!("../programs/against_encase.rs");
    let program = format!("{program}\n{rust}\nfn main() {{\n{comparisons}}}");
    let program = project.build(Libraries::Encase, &program).map_err(failed)?;
    let output = Command::new(program).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(failed(tools::text(&output))) }
}
