//! Our layouts and embedded code before Dawn, which is Chrome's WebGPU and shares no code with naga.
//! `scripts/test-dawn` installs it and runs these.

use crate::wgpu_derived::{cases, generate_what_compiles};
use end_to_end::{
    project::Project,
    random_blocks::{Block, Generator, Language, Usage},
    repository,
    round_trip::{self, Case},
    rustc::Libraries,
    tools,
};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use serde_json::{Value, json};
use shader_bindgen::Builder;
use std::{collections::BTreeSet, env, process::Command};

const TREES: &str = "examples/hot-reload/shaders:examples/wgpu/shaders:shaders:tests/cases:\
    tests/dialects:tests/trees:tests/types/gpu:tests/wgpu:tests/wgsl:tests/wgsl_imports/oil";

fn ask_dawn(kind: &str, cases: Vec<Value>) {
    let project = Project::default();
    let file = project.write("cases.json", Value::from(cases).to_string());
    let mut node = Command::new("node");
    tools::say(
        tools::succeed(node.arg(repository("tests/dawn/check.js")).arg(kind).arg(file)).trim(),
    );
}

/// Translates SPIR-V as wgpu does in a browser, and gives each override without a default a value.
/// `None` where naga cannot, or renames the entry point, of which `limits` tells.
fn complete(stage: &mut Value) -> Option<()> {
    if let Some(words) = stage["spirv"].take().as_array() {
        let words = words.iter().map(|word| word.as_u64().unwrap() as u32);
        let options =
            naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
        let module = naga::front::spv::Frontend::new(words, &options).parse().ok()?;
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
        let flags = naga::back::wgsl::WriterFlags::empty();
        let code = naga::back::wgsl::write_string(&module, &info, flags).ok()?;
        code.find(&format!("fn {}(", stage["entryPoint"].as_str()?))?;
        stage["code"] = code.into();
    } else {
        let module = naga::front::wgsl::parse_str(stage["code"].as_str()?).unwrap();
        let open = module.overrides.iter().map(|(_, it)| it).filter(|it| it.init.is_none());
        let keys = open.filter_map(|it| it.id.map(|id| id.to_string()).or(it.name.clone()));
        stage["constants"] = keys.map(|key| (key, 2)).collect();
    }
    Some(())
}

/// `WGPU_SHADERS` lists other folders to check, as `PATH` would.
#[test]
#[ignore = "needs Dawn"]
fn dawn_takes_each_pipeline_that_is_within_its_limits_and_no_other() {
    let folders = env::var_os("WGPU_SHADERS").unwrap_or(TREES.into());
    let project = Project::default();
    let mut pipelines = Vec::new();
    for folder in env::split_paths(&folders).map(|folder| repository("").join(folder)) {
        let builder = Builder::new(&folder).output(project.path("shaders.rs")).on_event(|_| {});
        generate_what_compiles(builder.wgpu(true), &folder);
        let program = include_str!("../programs/dawn_cases.rs");
        let list = cases(&project);
        let program =
            format!("#![allow(unused)]\n{program}\nfn cases() -> Vec<Case> {{ vec![{list}] }}");
        for line in project.run(Libraries::All, &program).lines() {
            let mut pipeline: Value = serde_json::from_str(line).unwrap();
            let is_translated = ["first", "fragment"]
                .iter()
                .all(|key| pipeline.get_mut(key).is_none_or(|stage| complete(stage).is_some()));
            if is_translated && pipeline["needsFeatures"] == false {
                pipelines.push(pipeline);
            }
        }
    }
    ask_dawn("pipelines", pipelines);
}

/// The blocks of these seeds, less those that stop the build because naga misplaces a member.
fn accepted_blocks(seeds: std::ops::Range<u64>) -> Vec<Block> {
    let project = Project::default();
    let blocks = seeds.map(|seed| {
        let usage = if seed % 2 == 0 { Usage::Uniform } else { Usage::Storage };
        let block = Generator::new(seed, Language::Wgsl, true).block(usage);
        let source = wgsl_case(seed, std::slice::from_ref(&block)).source();
        (project.write(&format!("shaders/b{seed}.wgsl"), source), block)
    });
    let blocks: Vec<_> = blocks.collect();
    let error = project.builder().generate().unwrap_err();
    let refused: BTreeSet<_> = error.files().collect();
    let accepted = blocks.into_iter().filter(|(file, _)| !refused.contains(&**file));
    accepted.map(|(_, block)| block).collect()
}

fn wgsl_case(seed: u64, blocks: &[Block]) -> Case {
    Case { seed, language: Language::Wgsl, uses_dxc: false, blocks: blocks.into() }
}

#[test]
#[ignore = "needs Dawn"]
fn dawn_reads_each_value_of_random_structs_where_rust_put_it() {
    /// With the buffer for results, these are the storage buffers that WebGPU allows.
    const BLOCKS_PER_SHADER: usize = 7;
    let blocks = accepted_blocks(0..1300);
    tools::say(&format!("the build accepts {} of 1300 random structs", blocks.len()));
    let chunks = blocks[..1000].chunks(BLOCKS_PER_SHADER);
    let cases: Vec<_> = (0..).zip(chunks).map(|(seed, blocks)| wgsl_case(seed, blocks)).collect();
    let project = Project::default();
    let program = round_trip::build(&project, &cases, |code| code).unwrap();
    let printed = tools::succeed(Command::new(program).env("PRINT_BLOCKS", "1"));
    let runs = printed.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let runs = runs.zip(&cases).map(|(run, case)| json!({ "code": case.source(), "run": run }));
    let runs: Vec<_> = runs.collect();
    assert_eq!(runs.len(), cases.len());
    ask_dawn("structs", runs);
}
