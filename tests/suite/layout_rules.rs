//! The core's layout rules against the compilers' offsets, on seeded random structs.

use end_to_end::{
    project::Project,
    random_blocks::{Declarations, Generator, Language, Type, Usage},
    require, tools,
};
use spirv_reflect_core::{LayoutFit, LayoutRule, Module, TypeId, reflect};
use std::{fs, process::Command};

const BLOCKS: usize = 300;

fn offsets(module: &Module<'_>, ty: TypeId) -> Vec<(String, Option<u64>, Option<u32>)> {
    module.walk(ty).map(|place| (place.path, place.offset, module[place.ty].size)).collect()
}

/// Compiles random uniform blocks, and holds each against the rule that it was declared with.
fn check(language: Language, mut compiler: Command, name: &str, keep: impl Fn(&[&Type]) -> bool) {
    let (mut generator, mut declarations, mut rules) =
        (Generator::new(7, language, false), Declarations::new(language), Vec::new());
    while rules.len() < BLOCKS {
        let block = generator.block(Usage::Uniform);
        if keep(&block.fields.members.iter().map(|member| &member.ty).collect::<Vec<_>>()) {
            declarations.block(&block, rules.len());
            rules.push(
                LayoutRule::ALL
                    .iter()
                    .find(|rule| {
                        rule.name() == if language == Language::Glsl { block.rule } else { "hlsl" }
                    })
                    .unwrap(),
            );
        }
    }
    let project = Project::default();
    let main = if language == Language::Glsl {
        "void main() {}"
    } else {
        "[numthreads(1, 1, 1)] void main() {}"
    };
    let output = if compiler.get_args().any(|flag| flag == "-spirv") { "-Fo" } else { "-o" };
    compiler.arg(output).arg(project.path("out.spv"));
    tools::succeed(compiler.arg(project.write(name, declarations.text + main)));
    let bytes = fs::read(project.path("out.spv")).unwrap();
    let mut module = reflect(&bytes).unwrap();
    assert_eq!(module.descriptors().len(), BLOCKS);
    for (ty, binding) in module
        .descriptors()
        .iter()
        .map(|descriptor| (descriptor.ty, descriptor.binding.unwrap()))
        .collect::<Vec<_>>()
    {
        let rule = *rules[binding as usize];
        let computed = module.lay_out(ty, rule).unwrap();
        assert_eq!(
            offsets(&module, computed),
            offsets(&module, ty),
            "{} under {rule:?}",
            module.type_name(ty)
        );
        assert_eq!(module.layout_fit(ty, rule), LayoutFit::Exact);
        for &other in LayoutRule::ALL {
            let computed = module.lay_out(ty, other).unwrap();
            // One element's stride shows in no offset.
            assert!(
                module.layout_fit(ty, other) != LayoutFit::Exact
                    || offsets(&module, computed) == offsets(&module, ty)
            );
        }
    }
}

fn glslang(flags: &[&str]) -> Result<Command, String> {
    let mut command = Command::new(tools::current("glslang")?);
    command.args(["-V", "--target-env", "vulkan1.2"]).args(flags);
    Ok(command)
}

#[test]
fn std140_std430_and_scalar_agree_with_glslang() {
    check(Language::Glsl, require!(glslang(&[])), "x.comp", |_| true);
}

/// glslang pads after a struct, as Direct3D does not, so structs are left to Slang.
#[test]
fn hlsl_packing_agrees_with_glslang() {
    fn is_flat(ty: &Type) -> bool {
        matches!(ty, Type::Vector(..) | Type::Matrix { .. })
            || matches!(ty, Type::Array(element, _) if is_flat(element))
    }
    check(
        Language::Hlsl,
        require!(glslang(&["-D", "-e", "main", "-Od"])),
        "x.comp.hlsl",
        |members| members.iter().all(|ty| is_flat(ty)),
    );
}

#[test]
fn hlsl_packing_agrees_with_dxc() {
    let mut dxc = Command::new(require!(tools::dxc()));
    // `-fcgl` stops before the passes that drop unused blocks.
    dxc.args(["-spirv", "-T", "cs_6_0", "-fvk-use-dx-layout", "-fcgl", "-Vd"]);
    check(Language::Hlsl, dxc, "x.hlsl", |members| members.iter().all(|ty| ty.suits_dxc()));
}

#[test]
fn hlsl_packing_agrees_with_slang() {
    let mut slangc = Command::new(require!(tools::slangc()));
    slangc.args([
        "-target",
        "spirv",
        "-O0",
        "-fvk-use-dx-layout",
        "-preserve-params",
        "-entry",
        "main",
        "-stage",
        "compute",
    ]);
    check(Language::Slang, slangc, "x.slang", |_| true);
}
