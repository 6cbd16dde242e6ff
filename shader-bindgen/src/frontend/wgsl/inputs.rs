//! The parameters of vertex entry points, which naga's SPIR-V has as loose variables.

use crate::model::VertexParameter;
use naga::{Binding, ShaderStage, TypeInner};
use spirv_reflect_core::Module;

/// A parameter with the name and location of each member.
pub(super) struct Parameter {
    entry: String,
    name: String,
    struct_name: Option<String>,
    members: Vec<(String, u32)>,
}

pub(super) fn read(module: &naga::Module) -> Vec<Parameter> {
    let located = |name: &Option<String>, binding: &Option<Binding>| match binding {
        Some(Binding::Location { location, .. }) => Some((name.clone()?, *location)),
        _ => None,
    };
    let mut all = Vec::new();
    for entry in module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex) {
        for argument in &entry.function.arguments {
            let ty = &module.types[argument.ty];
            let (struct_name, members) = match &ty.inner {
                TypeInner::Struct { members, .. } => {
                    let members = members.iter().filter_map(|own| located(&own.name, &own.binding));
                    (ty.name.clone(), members.collect())
                }
                _ => (None, Vec::from_iter(located(&argument.name, &argument.binding))),
            };
            let name = argument.name.clone().unwrap_or_default();
            all.push(Parameter { entry: entry.name.clone(), name, struct_name, members });
        }
    }
    all
}

/// With the types that the SPIR-V has at those locations.
pub(super) fn resolve(parameters: Vec<Parameter>, spirv: &Module<'_>) -> Vec<VertexParameter> {
    let resolve = |Parameter { entry, name, struct_name, members }| {
        let inputs = &spirv.entry_points().iter().find(|own| own.name == entry)?.inputs;
        let members = members.into_iter().filter_map(|(name, location)| {
            Some((name, inputs.iter().find(|input| input.io.location == Some(location))?))
        });
        VertexParameter::new(&entry, &name, struct_name.as_deref(), members, spirv)
    };
    parameters.into_iter().filter_map(resolve).collect()
}
