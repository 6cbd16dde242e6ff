//! Giving new code the names and places by which the running app knows it.

use super::{
    idle_inputs::with_every_input,
    update::{PipelineCode, StageCode},
};
use crate::{
    diagnostics::code,
    frontend::rename_wgsl_functions,
    interface::{Comparison, Moves, Place, StageMatch},
    model::RegisterClass,
};
use spirv_reflect_core::{
    EntryPoint, Error, Module, Patch,
    raw::{self, Op},
    reflect,
};

/// Code that fits, in the order of the build's stages. An error is a line that says what does not fit.
pub(super) fn adapted(new: &PipelineCode, comparison: &Comparison) -> Result<PipelineCode, String> {
    let permutations = new.permutations.iter().map(|stages| {
        let each = comparison.stages.iter();
        each.map(|stage| adapted_stage(&stages[stage.index], stage, comparison)).collect()
    });
    Ok(PipelineCode { permutations: permutations.collect::<Result<_, _>>()?, index: 0 })
}

fn is_renamed(stage: &StageMatch) -> bool {
    stage.entry_name != stage.built_entry_name
}

fn adapted_stage(
    new: &StageCode,
    stage: &StageMatch,
    comparison: &Comparison,
) -> Result<StageCode, String> {
    // An app may make one module for all the stages of a file.
    let of_file: Vec<_> =
        comparison.stages.iter().filter(|other| other.file == stage.file).collect();
    let renamed = of_file.iter().filter(|stage| is_renamed(stage));
    let names: Vec<_> =
        renamed.map(|stage| (&*stage.entry_name, &*stage.built_entry_name)).collect();
    let wgsl = rename_wgsl_functions(&new.wgsl, &names).map_err(name_is_taken)?;
    if new.spirv.is_empty() {
        return Ok(StageCode { spirv: Vec::new(), wgsl });
    }
    let bytes: Vec<_> = new.spirv.iter().flat_map(|word| word.to_le_bytes()).collect();
    let failure = |error| format!("{} cannot be given its old places: {error}", code(&stage.file));
    let module = reflect(&bytes).map_err(failure)?;
    let moved =
        with_built_places(&bytes, &module, &of_file, &comparison.bindings).map_err(failure)?;
    let mut named = with_built_names(&moved, module.entry_points(), &of_file)?;
    if !stage.attributes.is_empty() {
        named =
            with_every_input(named, &stage.built_entry_name, &stage.attributes).map_err(failure)?;
    }
    Ok(StageCode { spirv: raw::words(&named).collect(), wgsl })
}

fn name_is_taken(name: &str) -> String {
    format!("the app asks for the entry point {}, which now names something else", code(name))
}

fn match_of<'m>(entry: &EntryPoint<'_>, stages: &[&'m StageMatch]) -> Option<&'m StageMatch> {
    let is_it =
        |stage: &&StageMatch| stage.kind == entry.stage.name() && stage.entry_name == entry.name;
    stages.iter().copied().find(is_it)
}

fn with_built_places(
    spirv: &[u8],
    module: &Module<'_>,
    stages: &[&StageMatch],
    bindings: &Moves,
) -> Result<Vec<u8>, Error> {
    let mut patch = Patch::new(spirv)?;
    for descriptor in module.descriptors() {
        let class = Some(RegisterClass::of(descriptor.kind, descriptor.access.write));
        let set = descriptor.set.unwrap_or(0);
        let place = descriptor.binding.map(|binding| Place::Binding { set, binding });
        if let Some(&Place::Binding { set, binding }) =
            place.and_then(|at| bindings.get(&(at, class)))
        {
            patch.set_descriptor_set(descriptor.id, set)?.set_binding(descriptor.id, binding)?;
        }
    }
    for entry in module.entry_points() {
        let Some(stage) = match_of(entry, stages) else { continue };
        for input in &entry.inputs {
            let place = input.io.location.map(|location| Place::Input { location });
            if let Some(&Place::Input { location }) =
                place.and_then(|at| stage.inputs.get(&(at, None)))
            {
                patch.set_location(input.id, location)?;
            }
        }
    }
    Ok(patch.to_bytes())
}

fn with_built_names(
    spirv: &[u8],
    entries: &[EntryPoint<'_>],
    stages: &[&StageMatch],
) -> Result<Vec<u8>, String> {
    /// The execution model and the function come before an entry point's name.
    const NAME: usize = 2;
    let mut names = Vec::new();
    for entry in entries {
        let name = match_of(entry, stages).map_or(&*entry.name, |stage| &stage.built_entry_name);
        if names.contains(&(entry.stage, name)) {
            return Err(name_is_taken(name));
        }
        names.push((entry.stage, name));
    }
    let mut names = names.into_iter();
    Ok(raw::rewrite(spirv, |mut instruction| {
        if instruction.op() == Some(Op::EntryPoint) {
            let variables = instruction.string(NAME).1.to_vec();
            instruction.set_string(NAME, names.next()?.1);
            instruction.operands.extend(variables);
        }
        Some(instruction)
    }))
}
