//! One constant for each byte-address buffer, whichever views of it a compiler declares.

use super::{
    bindings::binding_of,
    block_names::BlockNames,
    modules::{PipelineModules, docs},
};
use crate::{
    diagnostics::code,
    model::{
        items::{BindingConstant, Item},
        pipeline::{Pipeline, Resource},
        types::{ANY_BYTES, Ty},
    },
    names::Case,
};
use spirv_reflect_core::DescriptorKind;
use std::collections::HashSet;

pub(super) fn is_byte_buffer(resource: &Resource, pipeline: &Pipeline<'_>) -> bool {
    resource.kind == DescriptorKind::StorageBuffer
        && resource
            .stages
            .iter()
            .any(|&stage| pipeline[stage].shader.is_byte_buffer(&resource.names[0]))
}

/// Call it last, so that these give way to every other constant's name.
pub(super) fn plan(names: &BlockNames, modules: &mut PipelineModules<'_>) {
    let (pipeline, mut seen) = (modules.pipeline, HashSet::new());
    for (resource, names) in pipeline.resources.iter().zip(&names.resources) {
        let (Some(value), Some(block)) = (binding_of(resource, pipeline), resource.block) else {
            continue;
        };
        let (owner, original) = (names.owner.filter(|_| resource.is_disputed), &resource.names[0]);
        if !is_byte_buffer(resource, pipeline) || !seen.insert((owner, resource.place(), original))
        {
            continue;
        }
        let wanted = format!("{} bytes", modules.renamed(owner, original, Case::Screaming));
        let summary = format!(
            "The byte-address buffer {}: set {}, binding {}.",
            code(original),
            value.set,
            value.binding
        );
        let constant = BindingConstant {
            name: modules.of(owner).constants.take(&wanted),
            docs: docs(&resource.comment, summary),
            value,
            contents: Some((Ty::Scalar(ANY_BYTES), block.layout_hash)),
            is_hidden: false,
        };
        modules.add(owner, Item::Binding(constant));
    }
}
