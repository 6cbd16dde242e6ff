//! Random blocks from Rust through a GPU and back.
//!
//! The shader and the Rust program both reach every leaf by name, and neither knows an offset.
//! A real compiler, the generator, rustc and Vulkan do the rest.

mod shader;

use crate::{
    project::Project,
    random_blocks::{Block, Generator, Language, Struct, Type, Usage},
    rustc::Libraries,
    tools,
};
use shader_bindgen::{Tool, WarningKind};
use std::{fmt::Write, path::PathBuf, process::Command};

pub const BLOCKS_PER_SHADER: u64 = 10;

/// One shader's blocks.
#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    pub language: Language,
    /// Whether HLSL goes to DXC, rather than to glslang.
    pub uses_dxc: bool,
    pub blocks: Vec<Block>,
}

impl Case {
    pub fn random(seed: u64) -> Self {
        let language = match seed % 10 {
            0..=5 => Language::Glsl,
            6 => Language::Hlsl,
            7 => Language::Slang,
            _ => Language::Wgsl,
        };
        let mut generator = Generator::new(seed, language, true);
        let uses_dxc = language == Language::Hlsl && seed / 10 % 2 == 1;
        let blocks = (0..).map(|index| {
            let usage = if generator.rng.bool() { Usage::Uniform } else { Usage::Storage };
            generator.block(if index == 0 && language == Language::Glsl {
                Usage::Push
            } else {
                usage
            })
        });
        let suits_compiler = |block: &Block| {
            let members = block.fields.members.iter().map(|member| &member.ty);
            !uses_dxc || members.chain(&block.tail).all(Type::suits_dxc)
        };
        let blocks = blocks.filter(suits_compiler).take(BLOCKS_PER_SHADER as usize).collect();
        Self { seed, language, uses_dxc, blocks }
    }

    pub fn source(&self) -> String {
        shader::shader(&self.blocks, self.language).source
    }
}

fn implement(module: &str, of: &Struct, program: &mut String) {
    if !of.members.is_empty() {
        let (name, members) = (
            &of.name,
            of.members.iter().map(|member| format!(" {}", member.name)).collect::<String>(),
        );
        writeln!(program, "by_name!({module} {name} {name}Fields;{members});").unwrap();
    }
    of.members.iter().for_each(|member| implement_parts(module, &member.ty, program));
}

fn implement_parts(module: &str, ty: &Type, program: &mut String) {
    match ty {
        Type::Array(element, _) => implement_parts(module, element, program),
        Type::Struct(inner) | Type::Pointer(inner, _) => implement(module, inner, program),
        _ => {}
    }
}

fn hlsl_by_glslang(source: &str) -> Result<Vec<u8>, String> {
    let glslc = tools::current("glslc").or_else(|_| tools::on_path("glslc"))?;
    let project = Project::with(&[("a.comp.hlsl", source)]);
    project.without_dxc((Tool::Glslc, &glslc), "compile --target-env=vulkan1.2");
    Ok(std::fs::read(project.path("shaders/a.comp.hlsl.spv")).unwrap())
}

/// Builds the program for some cases. `tamper` may change the generated code first.
pub fn build(
    project: &Project,
    cases: &[Case],
    tamper: impl Fn(String) -> String,
) -> Result<PathBuf, String> {
    let mut program = format!(
        "const TAIL_LENGTH: usize = {};\n{}",
        shader::TAIL_LENGTH,
        include_str!("../../programs/round_trip.rs")
    );
    let mut calls = String::new();
    for (index, case) in cases.iter().enumerate() {
        let (shader, module) =
            (shader::shader(&case.blocks, case.language), format!("case{}", case.seed));
        let extension = ["comp", "comp.hlsl", "comp.slang", "wgsl"][case.language as usize];
        let file = format!("shaders/{module}.{extension}");
        // The builder would pass over glslang for DXC.
        if case.language == Language::Hlsl && !case.uses_dxc {
            project.write(&format!("{file}.spv"), hlsl_by_glslang(&shader.source)?);
        } else {
            project.write(&file, &shader.source);
        }
        let mut blocks = String::new();
        for (block, (constant, leaves)) in case.blocks.iter().zip(&shader.blocks) {
            implement(&module, &block.fields, &mut program);
            block.tail.iter().for_each(|element| implement_parts(&module, element, &mut program));
            let leaves: Vec<String> = leaves
                .iter()
                .map(|(scalar, is_written)| {
                    format!("{}{scalar}", if *is_written { "+" } else { "" })
                })
                .collect();
            write!(blocks, "(&shaders::{module}::{constant}, {:?}), ", leaves.join(" ")).unwrap();
        }
        writeln!(
            program,
            "fn {module}(gpu: &mut Gpu) {{ run_case!(gpu, {index}, {module}, [{blocks}]); }}"
        )
        .unwrap();
        write!(calls, "{module}, ").unwrap();
    }
    writeln!(program, "const CASES: &[fn(&mut Gpu)] = &[{calls}];").unwrap();

    // Without DXC the build fails, and does not quietly test glslang twice.
    let mut builder = project.builder().ash(true).strict(true).allow(WarningKind::Compiler);
    if let Ok(current) = tools::current("glslc") {
        builder = builder.tool(Tool::Glslc, current);
    }
    // The device judges naga's layouts here, also those that a browser would not share.
    let builder = builder
        .allow(WarningKind::WgslLayout)
        .target_env(shader_bindgen::TargetEnv::Vulkan1_2)
        .tool_flag(Tool::Slangc, "-fvk-use-dx-layout")
        // DXC 1.6 refuses a few of its own layouts, in which a vector straddles 16 bytes.
        .tool_flag(Tool::Dxc, "-Vd");
    builder.generate().map_err(|error| error.to_string())?;
    project.write("shaders.rs", tamper(project.read("shaders.rs")));
    project.build(Libraries::Vulkan, &program)
}

/// The case and block index of each block that came back wrong.
pub fn run(
    cases: &[Case],
    tamper: impl Fn(String) -> String,
) -> Result<Vec<(usize, usize)>, String> {
    let project = Project::default();
    let output = Command::new(build(&project, cases, tamper)?).output().unwrap();
    let text = tools::text(&output);
    if !text.contains(&format!(
        "checked {} blocks",
        cases.iter().map(|case| case.blocks.len()).sum::<usize>()
    )) {
        return Err(format!("{}\n{text}", output.status));
    }
    let numbers = text
        .lines()
        .filter_map(|line| line.strip_prefix("wrong ")?.split_once(':')?.0.split_once(' '));
    Ok(numbers.map(|(case, block)| (case.parse().unwrap(), block.parse().unwrap())).collect())
}

/// Every block that is one member, one level or one element smaller.
fn smaller(block: &Block) -> Vec<Block> {
    fn types(ty: &Type) -> Vec<Type> {
        match ty {
            Type::Array(element, length) => {
                let inner = types(element)
                    .into_iter()
                    .map(|smaller| Type::Array(Box::new(smaller), *length));
                [(**element).clone()].into_iter().chain(inner).collect()
            }
            Type::Struct(inner) => structs(inner, 1).into_iter().map(Type::Struct).collect(),
            Type::Pointer(inner, rule) => {
                structs(inner, 1).into_iter().map(|inner| Type::Pointer(inner, rule)).collect()
            }
            _ => Vec::new(),
        }
    }
    fn structs(of: &Struct, fewest: usize) -> Vec<Struct> {
        let mut all = Vec::new();
        for index in 0..of.members.len() {
            let mut copy = of.clone();
            for ty in types(&of.members[index].ty) {
                copy.members[index].ty = ty;
                all.push(copy.clone());
            }
            copy.members.remove(index);
            all.splice(..0, (copy.members.len() >= fewest).then_some(copy));
        }
        all
    }
    let fields = structs(&block.fields, if block.tail.is_some() { 0 } else { 2 })
        .into_iter()
        .map(|fields| Block { fields, ..block.clone() });
    fields
        .chain(
            block
                .tail
                .iter()
                .flat_map(types)
                .map(|tail| Block { tail: Some(tail), ..block.clone() }),
        )
        .collect()
}

/// Runs the cases. The error has the seed and the smallest failing block.
pub fn check(cases: &[Case], tamper: impl Fn(String) -> String + Copy) -> Result<(), String> {
    let wrong = run(cases, tamper)?;
    let Some(&(case, block)) = wrong.first() else { return Ok(()) };
    let mut smallest =
        Case { blocks: vec![cases[case].blocks[block].clone()], ..cases[case].clone() };
    loop {
        let mut candidates = smaller(&smallest.blocks[0])
            .into_iter()
            .map(|block| Case { blocks: vec![block], ..smallest.clone() });
        match candidates.find(|candidate| {
            run(std::slice::from_ref(candidate), tamper).is_ok_and(|wrong| !wrong.is_empty())
        }) {
            Some(candidate) => smallest = candidate,
            None => break,
        }
    }
    let seeds: Vec<_> = wrong.iter().map(|(case, block)| (cases[*case].seed, *block)).collect();
    Err(format!(
        "wrong (seed, block): {seeds:?}\nthe smallest failing block, from seed {}:\n{}",
        smallest.seed,
        smallest.source()
    ))
}
