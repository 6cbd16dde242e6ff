//! The names by which an app asks OpenGL for a shader's blocks, uniforms and vertex inputs.

use super::modules::{Owner, PipelineModules};
use crate::{
    diagnostics::code,
    model::{
        items::{Digits, Item, Literal},
        name_in_opengl,
        pipeline::PipelineStage,
    },
    names::Case,
};
use spirv_reflect_core::{DescriptorKind, Stage};
use std::collections::BTreeMap;

/// Something that the app asks for by name.
struct Named {
    what: &'static str,
    /// The qualifier that numbers it in the source, and that number.
    number: Option<(&'static str, u32)>,
}

pub(super) fn plan(modules: &mut PipelineModules<'_>) {
    let pipeline = modules.pipeline;
    let mut all: BTreeMap<(Owner, &str), Named> = BTreeMap::new();
    for id in pipeline.stage_ids() {
        for form in pipeline[id].forms().filter(|form| form.shader.is_for_opengl()) {
            let of_program = uniforms(&form).map(|(name, named)| ((None, name), named));
            let of_stage = inputs(&form).map(|(name, named)| ((Some(id), name), named));
            for (key, named) in of_program.chain(of_stage).filter(|((_, name), _)| !name.is_empty())
            {
                let number = named.number;
                let known = all.entry(key).or_insert(named);
                known.number = known.number.or(number);
            }
        }
    }
    for ((owner, name), Named { what, number }) in all {
        let stem = modules.renamed(owner, name, Case::Screaming);
        let mut add = |suffix: &str, ty, digits| {
            let docs = vec![format!("The {suffix} in OpenGL of the {what} {}.", code(name))];
            let name = modules.of(owner).constants.take(&format!("{stem} {suffix}"));
            let value = Literal { ty, digits: Digits::Plain(digits) };
            modules.add(owner, Item::Constant { name, docs, value });
        };
        add("name", "&str", format!("{name:?}"));
        if let Some((qualifier, number)) = number {
            add(qualifier, "u32", number.to_string());
        }
    }
}

fn uniforms<'s>(stage: &PipelineStage<'s>) -> impl Iterator<Item = (&'s str, Named)> {
    let shader = stage.shader;
    let bound = shader.module.descriptors().iter().map(move |descriptor| {
        let name = name_in_opengl(descriptor, &shader.module);
        let binding = shader.opengl.as_ref().and_then(|source| source.bindings.get(name));
        let what = match descriptor.kind {
            DescriptorKind::UniformBuffer => "uniform block",
            DescriptorKind::StorageBuffer => "storage block",
            _ => "uniform",
        };
        (name, Named { what, number: binding.map(|&binding| ("binding", binding)) })
    });
    let loose = shader.module.loose_uniforms().iter().map(move |uniform| {
        let location = uniform.location.filter(|_| shader.states_location(&uniform.name));
        (&*uniform.name, Named { what: "uniform", number: location.map(|at| ("location", at)) })
    });
    bound.chain(loose)
}

fn inputs<'s>(stage: &PipelineStage<'s>) -> impl Iterator<Item = (&'s str, Named)> {
    let shader = stage.shader;
    let vertex = stage.entry.filter(|entry| entry.stage == Stage::Vertex);
    let inputs = vertex.into_iter().flat_map(|entry| &entry.inputs);
    inputs.filter(|input| !input.is_built_in).map(move |input| {
        let location = input.io.location.filter(|_| shader.states_location(&input.name));
        (&*input.name, Named { what: "vertex input", number: location.map(|at| ("location", at)) })
    })
}
