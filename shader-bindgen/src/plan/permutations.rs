//! The key that picks one of a pipeline's permutations, and their code.

use super::{embed::Embedder, modules::PipelineModules};
use crate::{
    model::{
        ItemPath, Shader,
        items::Item,
        permutations::{CodeTable, KeyField, PermutationsPlan},
        pipeline::Pipeline,
    },
    names::{Case, Namespace},
};
use std::collections::HashMap;

/// Returns the key's type, if the pipeline has one.
pub(super) fn plan(
    embedder: &mut Embedder<'_>,
    modules: &mut PipelineModules<'_>,
) -> Option<ItemPath> {
    let pipeline = modules.pipeline;
    let first = pipeline.permutations.first()?;
    let wanted: Vec<_> =
        first.values.iter().map(|axis| modules.renamed(None, &axis.name, Case::Snake)).collect();
    let fields = Namespace::new(Case::Snake).take_all(&wanted).into_iter().zip(&first.values);
    let fields = fields.map(|(name, axis)| KeyField {
        name,
        axis: axis.name.clone(),
        is_switch: axis.is_switch,
    });
    let plan = PermutationsPlan {
        name: modules.of(None).types.take("Permutation"),
        fields: fields.collect(),
        keys: pipeline
            .permutations
            .iter()
            .map(|permutation| permutation.values.iter().map(|axis| axis.value).collect())
            .collect(),
        stage_modules: pipeline.stages.iter().map(|stage| stage.module.clone()).collect(),
        spirv: table(pipeline, embedder, "spv", |shader| shader.spirv.as_deref()),
        wgsl: table(pipeline, embedder, "wgsl", |shader| shader.wgsl.as_deref().map(str::as_bytes)),
        varying_constants: pipeline
            .stages
            .iter()
            .flat_map(|stage| stage.shader.varying_constants.clone())
            .collect(),
    };
    let ty = pipeline.module.item(&plan.name);
    modules.add(None, Item::Permutations(plan));
    Some(ty)
}

/// `None` unless every stage has code of this form, and it is embedded.
fn table(
    pipeline: &Pipeline<'_>,
    embedder: &mut Embedder<'_>,
    extension: &'static str,
    bytes_of: fn(&Shader) -> Option<&[u8]>,
) -> Option<CodeTable> {
    let all = || pipeline.permutations.iter().flat_map(|permutation| &permutation.stages);
    if all().any(|form| bytes_of(form.shader).is_none()) {
        return None;
    }
    let mut table = CodeTable::default();
    let mut positions = HashMap::new();
    for permutation in &pipeline.permutations {
        let mut row = Vec::new();
        for form in &permutation.stages {
            let bytes = bytes_of(form.shader)?;
            if !positions.contains_key(bytes) {
                positions.insert(bytes, table.codes.len());
                table.codes.push(embedder.embed_permutation(form, bytes, extension)?);
            }
            row.push(positions[bytes]);
        }
        table.rows.push(row);
    }
    Some(table)
}
