//! A shader for OpenGL, which is compiled only to be described.
//!
//! The app hands the driver its source, so the numbers that our compiler made up mean nothing, and
//! nor do the offsets of a block that names no layout.

use super::{
    compilers::compile::{Compilation, Compiled, Failure},
    languages::opengl::{self, Declaration},
    spirv_file,
};
use crate::{
    diagnostics::{Problem, Warning, WarningKind, code},
    model::{OpenGlSource, Shader, name_in_opengl},
};
use spirv::{Decoration, Op};
use spirv_reflect_core::{Module, raw::rewrite};
use std::collections::HashMap;

pub(super) fn shader(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    warnings: &mut Vec<Warning>,
) -> Result<Shader, Failure> {
    let file = &compilation.job.file;
    let text = compilation.preprocess(compiled.target, &[])?.text;
    let declarations = opengl::declarations(&text);
    let module = spirv_file::reflect(&file.path, &compiled.spirv)?;

    let mut source = OpenGlSource::default();
    for declared in &declarations {
        let name = declared.name;
        if declared.states("location") {
            source.located.insert(name.into());
        }
        let mut descriptors = module.descriptors().iter();
        let Some(descriptor) = descriptors.find(|it| name_in_opengl(it, &module) == name) else {
            continue;
        };
        if let Some(binding) = descriptor.binding.filter(|_| declared.states("binding")) {
            source.bindings.insert(name.into(), binding);
        }
        if declared.is_block && !declared.states("std140") && !declared.states("std430") {
            source.blocks_without_layout.insert(name.into());
            let message = format!("{} gets no struct: each driver chooses its offsets", code(name));
            let help = "declare it with `layout(std140)`, or a buffer with `layout(std430)`";
            let problem = Problem::new(&file.path, message, help);
            warnings.push(Warning::new(WarningKind::LeftOut, problem));
        }
    }
    let spirv = without_bindings(&compiled.spirv, &input_locations(&module, &declarations));
    let shader = Shader::new(file, spirv, None, compilation.workspace.settings)?;
    Ok(Shader { spirv: None, opengl: Some(source), ..shader })
}

/// For each input without a location, by its id, one that collides with no other. They order the
/// fields of the vertex struct as the source does.
fn input_locations(module: &Module<'_>, declarations: &[Declaration<'_>]) -> HashMap<u32, u32> {
    let inputs = || module.entry_points().iter().flat_map(|entry| &entry.inputs);
    let declared = declarations.iter().filter_map(|declared| {
        Some((declared.states("location"), inputs().find(|input| input.name == declared.name)?))
    });
    let (located, others): (Vec<_>, Vec<_>) = declared.partition(|(is_located, _)| *is_located);
    let ends =
        located.iter().map(|(_, it)| it.io.location.unwrap_or(0).saturating_add(it.locations));
    let mut next = ends.max().unwrap_or(0);
    let mut locations = HashMap::new();
    for (_, input) in others {
        locations.insert(input.id.get(), next);
        next = next.saturating_add(input.locations);
    }
    locations
}

/// OpenGL numbers each kind of resource apart, so even stated bindings make no descriptor set.
fn without_bindings(spirv: &[u8], locations: &HashMap<u32, u32>) -> Vec<u8> {
    rewrite(spirv, |mut instruction| {
        if let (Some(Op::Decorate), [target, decoration, value]) =
            (instruction.op(), &mut instruction.operands[..])
        {
            match Decoration::from_u32(*decoration) {
                Some(Decoration::Binding | Decoration::DescriptorSet) => return None,
                Some(Decoration::Location) => *value = *locations.get(target).unwrap_or(value),
                _ => {}
            }
        }
        Some(instruction)
    })
}
