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
use spirv_reflect_core::{DescriptorKind, Module, Stage, TypeId, TypeKind};
use std::collections::BTreeMap;

/// Something that the app asks for by name.
struct Named {
    what: &'static str,
    /// The qualifier that numbers it in the source, and that number.
    number: Option<(&'static str, u32)>,
    /// If it is made of structs, each member's path, with its name in each element.
    members: Vec<(String, Vec<String>)>,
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
    for ((owner, name), Named { what, number, members }) in all {
        let stem = modules.renamed(owner, name, Case::Screaming);
        let mut add = |suffix: &str, what: &str, ty, digits| {
            let docs = vec![format!("The {what} {} in OpenGL.", code(name))];
            let name = modules.of(owner).constants.take(&format!("{stem} {suffix}"));
            let value = Literal { ty, digits: Digits::Plain(digits) };
            modules.add(owner, Item::Constant { name, docs, value });
        };
        add("name", &format!("name of the {what}"), "&str", format!("{name:?}"));
        if let Some((qualifier, number)) = number {
            add(qualifier, &format!("{qualifier} of the {what}"), "u32", number.to_string());
        }
        for (path, names) in members {
            let what = format!("name of {} in each struct of", code(&path));
            match &names[..] {
                [only] if !only.contains('[') => {
                    add(&format!("{path} name"), &what, "&str", format!("{only:?}"))
                }
                _ => add(&format!("{path} names"), &what, "&[&str]", format!("&{names:?}")),
            }
        }
    }
}

/// OpenGL has no name for a struct, but one for each member of each element, as in `lights[1].color`.
fn members(
    ty: TypeId,
    path: &str,
    names: Vec<String>,
    module: &Module<'_>,
) -> Vec<(String, Vec<String>)> {
    /// No driver has this many uniforms.
    const MOST_NAMES: usize = 1 << 14;
    match &module[ty].kind {
        TypeKind::Struct(found) => {
            let each = found.members.iter().flat_map(|member| {
                let names = names.iter().map(|name| format!("{name}.{}", member.name));
                let path = format!("{path}.{}", member.name);
                members(member.ty, path.trim_start_matches('.'), names.collect(), module)
            });
            each.collect()
        }
        TypeKind::Array(array) if module.as_struct(module.without_arrays(ty)).is_some() => {
            let indices = 0..array.length.get().unwrap_or(0);
            let elements = names
                .iter()
                .flat_map(|name| indices.clone().map(move |at| format!("{name}[{at}]")));
            members(array.element, path, elements.take(MOST_NAMES).collect(), module)
        }
        _ if path.is_empty() => Vec::new(),
        _ => vec![(path.into(), names)],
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
        (
            name,
            Named {
                what,
                number: binding.map(|&binding| ("binding", binding)),
                members: Vec::new(),
            },
        )
    });
    let loose = shader.module.loose_uniforms().iter().map(move |uniform| {
        let location = uniform.location.filter(|_| shader.states_location(&uniform.name));
        let number = location.map(|at| ("location", at));
        // Without a source, the members may have lost their names.
        let members = match shader.opengl {
            Some(_) => members(uniform.ty, "", vec![uniform.name.to_string()], &shader.module),
            None => Vec::new(),
        };
        (&*uniform.name, Named { what: "uniform", number, members })
    });
    bound.chain(loose)
}

fn inputs<'s>(stage: &PipelineStage<'s>) -> impl Iterator<Item = (&'s str, Named)> {
    let shader = stage.shader;
    let vertex = stage.entry.filter(|entry| entry.stage == Stage::Vertex);
    let inputs = vertex.into_iter().flat_map(|entry| &entry.inputs);
    inputs.filter(|input| !input.is_built_in).map(move |input| {
        let location = input.io.location.filter(|_| shader.states_location(&input.name));
        let number = location.map(|at| ("location", at));
        (&*input.name, Named { what: "vertex input", number, members: Vec::new() })
    })
}
