//! Merging the descriptors that a pipeline's stages declare.

use super::{disputes, import::Importer, merge::merge_blocks, shader_stages::ShaderStages};
use crate::{
    diagnostics::Report,
    model::{
        Shader,
        image_type::ImageType,
        pipeline::{Block, Pipeline, Resource, StageId, overlap},
        shapes::Shapes,
    },
    names::first_named,
};
use spirv_reflect_core::{Descriptor, DescriptorKind, Stage, TypeKind};
use std::{
    collections::{BTreeMap, HashSet},
    ptr,
};

pub(super) fn link(
    pipeline: &Pipeline<'_>,
    is_wanted_set: impl Fn(u32) -> bool,
    keeps_unused: bool,
    importer: &mut Importer<'_>,
    report: &mut Report,
) -> Vec<Resource> {
    let mut by_place = BTreeMap::<_, Vec<Resource>>::new();
    let mut unused = Vec::new();
    for of_shader in ShaderStages::of(pipeline) {
        for (descriptor, shader) in descriptors(of_shader.shader) {
            if !is_wanted_set(descriptor.set.unwrap_or(0)) {
                continue;
            }
            let is_compiled = ptr::eq(shader, of_shader.shader);
            let stages = if is_compiled {
                of_shader.having(descriptor.id, descriptor.used)
            } else {
                Vec::new()
            };
            if keeps_unused && of_shader.all_see(&descriptor.name) {
                let others = of_shader.others(&stages);
                unused.extend(declare(descriptor, shader, others, pipeline, importer, report));
            }
            if let Some(resource) = declare(descriptor, shader, stages, pipeline, importer, report)
            {
                by_place.entry(resource.place()).or_default().push(resource);
            }
        }
    }
    // What is not used gives way to what is, where they differ and share a binding.
    for resource in unused {
        let here = by_place.entry(resource.place()).or_default();
        let is_free = here.iter().all(|other| other.users.is_empty());
        if is_free || here.iter().any(|other| other.names == resource.names) {
            here.push(resource);
        }
    }
    let shapes = &mut importer.shapes;
    let mut resources = Vec::new();
    for ((is_counter, _, binding), mut here) in by_place {
        if binding.is_none() {
            here.iter()
                .for_each(|resource| disputes::report_missing_binding(resource, pipeline, report));
            here = merge_namesakes(here, shapes);
        } else if !is_counter {
            restore_unbounded(&mut here, pipeline);
            let is_wgsl = |shader: &Shader| shader.wgsl.is_some() || shader.is_declarations_only;
            if !here.iter().any(|resource| is_wgsl(pipeline[resource.stages[0]].shader)) {
                here = combine_samplers(here);
            }
            disputes::check_before_merging(&here, pipeline, shapes, report);
            here = merge_stages(here, shapes);
            here.iter_mut().for_each(|resource| hide_from_vertex_stages(resource, pipeline));
            let is_disputed = disputes::check_binding(&here, pipeline, shapes, report);
            here.iter_mut().for_each(|resource| resource.is_disputed = is_disputed);
        }
        resources.extend(here);
    }
    for block in resources.iter_mut().filter_map(|resource| resource.block.as_mut()) {
        block.shape = shapes.unwrapped(block.shape);
    }
    resources
}

/// Those in a shader's module, then those that its compiler dropped, each with its module's shader.
fn descriptors(shader: &Shader) -> Vec<(&Descriptor<'static>, &Shader)> {
    let mut all = Vec::new();
    let mut compiled = HashSet::new();
    for shader in [shader].into_iter().chain(shader.with_unused.as_deref()) {
        let descriptors = shader.module.descriptors();
        let counters: HashSet<_> =
            descriptors.iter().filter_map(|descriptor| descriptor.counter).collect();
        let key =
            |descriptor: &Descriptor<'_>| (descriptor.set, descriptor.binding, descriptor.kind);
        let is_wanted = |descriptor: &&Descriptor<'_>| {
            let block = shader.struct_name(descriptor.ty);
            (descriptor.used || !counters.contains(&descriptor.id))
                && !shader
                    .opengl
                    .as_ref()
                    .is_some_and(|it| it.blocks_without_layout.contains(block))
                && !compiled.contains(&key(descriptor))
        };
        all.extend(descriptors.iter().filter(is_wanted).map(|descriptor| (descriptor, shader)));
        compiled.extend(descriptors.iter().map(key));
    }
    all
}

/// Not every device lets a vertex stage see a writable resource. One that does not use it need not
/// see it, if it is only there for another stage of the same file.
fn hide_from_vertex_stages(resource: &mut Resource, pipeline: &Pipeline<'_>) {
    let is_vertex = |id: StageId| pipeline[id].stage() == Some(Stage::Vertex);
    if !resource.writes || !resource.stages.iter().any(|&id| is_vertex(id)) {
        return;
    }
    let others = resource.stages.iter().filter(|&&id| !is_vertex(id));
    let files: HashSet<_> = others.map(|&id| &pipeline[id].shader.path).collect();
    resource.stages.retain(|&id| {
        !is_vertex(id) || resource.users.contains(&id) || !files.contains(&pipeline[id].shader.path)
    });
}

/// glslang gives `textures[]` a length in a stage that indexes it with constants only. Where no
/// source tells that, another stage's array of the same name does.
fn restore_unbounded(here: &mut [Resource], pipeline: &Pipeline<'_>) {
    let unbounded = here.iter().filter(|resource| resource.count.is_none());
    let unbounded: HashSet<_> =
        unbounded.map(|resource| (resource.kind, resource.names.clone())).collect();
    for array in here.iter_mut().filter(|resource| resource.is_array) {
        let source = &pipeline[array.stages[0]].shader.declarations;
        let is_unsized = match source.variable(&array.names[0]) {
            Some(declared) => declared.is_unsized,
            None => unbounded.contains(&(array.kind, array.names.clone())),
        };
        if is_unsized && array.count.is_some() {
            array.indexed_length = array.count.take();
            let length = array.type_name.find('[').zip(array.type_name.find(']'));
            if let Some((open, close)) = length.filter(|(open, close)| open < close) {
                array.type_name.replace_range(open + 1..close, "");
            }
        }
    }
}

/// `None` if no stage has it, or after an error.
fn declare(
    descriptor: &Descriptor<'_>,
    shader: &Shader,
    stages: Vec<StageId>,
    pipeline: &Pipeline<'_>,
    importer: &mut Importer<'_>,
    report: &mut Report,
) -> Option<Resource> {
    stages.first()?;
    let set = descriptor.set.unwrap_or(0);
    let block_name = shader.struct_name(descriptor.ty);
    let binding = descriptor.binding.map(|binding| binding.to_string()).unwrap_or_default();
    let by_place = format!("set{set} binding{binding}");
    let name = shader.resource_name(first_named([&descriptor.name, block_name, &by_place]));
    let (block, type_name) = match descriptor.kind {
        DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => {
            let shape = importer.block(shader, descriptor.ty, &name, report)?;
            (Some(Block { shape }), String::new())
        }
        _ => (None, shader.module.type_name(descriptor.declared_type)),
    };
    let contents =
        block.and_then(|block| importer.shapes.as_struct(importer.shapes.unwrapped(block.shape)));
    let variable = shader.declarations.variable(&name);
    // A shell's comment would be lost with the shell.
    let is_shell = contents.is_none_or(|contents| contents.name != block_name);
    let shell = shader.declarations.structure(block_name).filter(|_| is_shell);
    let mut comments = variable.into_iter().chain(shell).map(|found| &found.comment);
    let mut hints = variable.map(|found| shader.dialect.resource_hints(found)).unwrap_or_default();
    let mut samplings = shader.module.entry_points().iter().flat_map(|entry| &entry.samplings);
    hints.compares_depth |= descriptor.compares_depth
        || samplings.any(|pair| pair.compares_depth && pair.texture == descriptor.id);
    let image = match shader.module[descriptor.ty].kind {
        TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image),
        _ => None,
    };
    let is_user = |id: &StageId| {
        ptr::eq(pipeline[*id].shader, shader)
            && pipeline[*id].entry.is_some_and(|entry| entry.uses(descriptor.id))
    };
    Some(Resource {
        indexed_length: None,
        names: vec![name],
        block_names: contents.iter().map(|contents| contents.name.clone()).collect(),
        set,
        binding: descriptor.binding,
        kind: descriptor.kind,
        count: descriptor.count,
        is_array: !descriptor.dimensions.is_empty(),
        reads: descriptor.access.read,
        writes: descriptor.access.write,
        users: stages.iter().copied().filter(is_user).collect(),
        stages,
        is_disputed: false,
        block,
        is_register: shader.may_move(descriptor),
        image,
        image_type: image.and_then(|image| ImageType::of(descriptor, image, hints)),
        hints,
        type_name,
        slot: None,
        comment: comments.find(|comment| !comment.is_empty()).cloned().unwrap_or_default(),
    })
}

/// An image and a sampler on one binding are one combined image sampler, named after the image.
fn combine_samplers(here: Vec<Resource>) -> Vec<Resource> {
    use DescriptorKind::{CombinedImageSampler, SampledImage, Sampler};
    let is_sampling = |resource: &Resource| {
        matches!(resource.kind, Sampler | SampledImage | CombinedImageSampler)
    };
    let mut kinds =
        here.iter().filter(|resource| is_sampling(resource)).map(|resource| resource.kind);
    if kinds.next().is_none_or(|first| kinds.all(|kind| kind == first)) {
        return here;
    }
    let (samplers, mut others): (Vec<_>, Vec<_>) =
        here.into_iter().partition(|resource| resource.kind == Sampler);
    for image in others.iter_mut().filter(|resource| is_sampling(resource)) {
        image.kind = CombinedImageSampler;
    }
    for sampler in samplers {
        let images = others.iter_mut().filter(|resource| is_sampling(resource));
        // The first in the sampler's own stage, or else the first of all.
        if let Some(image) = images.min_by_key(|image| !overlap(&image.stages, &sampler.stages)) {
            // The binding must have as many descriptors as either array has elements.
            image.count = longer(image.count, sampler.count);
            image.is_array |= sampler.is_array;
            absorb(image, Resource { names: Vec::new(), ..sampler });
        }
    }
    others
}

/// Without bindings, as in OpenGL, stages share what they give one name.
fn merge_namesakes(declared: Vec<Resource>, shapes: &mut Shapes) -> Vec<Resource> {
    let mut groups: Vec<Vec<Resource>> = Vec::new();
    let name =
        |resource: &Resource| resource.block_names.first().unwrap_or(&resource.names[0]).clone();
    for resource in declared {
        match groups.iter_mut().find(|group| name(&group[0]) == name(&resource)) {
            Some(group) => group.push(resource),
            None => groups.push(vec![resource]),
        }
    }
    groups.into_iter().flat_map(|group| merge_stages(group, shapes)).collect()
}

/// Joins what different stages declare on one binding, those of one name first.
fn merge_stages(declared: Vec<Resource>, shapes: &mut Shapes) -> Vec<Resource> {
    if declared.iter().all(|resource| resource.stages == declared[0].stages) {
        return declared;
    }
    let mut merged: Vec<Resource> = Vec::new();
    for new in declared {
        let (same_name, others): (Vec<_>, Vec<_>) =
            merged.iter_mut().partition(|old| old.names.contains(&new.names[0]));
        let mut candidates = same_name.into_iter().chain(others);
        match candidates.find_map(|old| widen_block(old, &new, shapes).then_some(old)) {
            Some(old) => absorb(old, new),
            None => merged.push(new),
        }
    }
    merged
}

/// Whether two declarations are of one resource. If so, the old one's block now serves both.
fn widen_block(old: &mut Resource, new: &Resource, shapes: &mut Shapes) -> bool {
    if (old.kind, old.count) != (new.kind, new.count) || overlap(&old.stages, &new.stages) {
        return false;
    }
    let (Some(old), Some(new)) = (&mut old.block, new.block) else { return true };
    let Some(shape) = merge_blocks(shapes, old.shape, new.shape) else { return false };
    old.shape = shape;
    true
}

fn absorb(resource: &mut Resource, other: Resource) {
    extend_unique(&mut resource.names, other.names);
    extend_unique(&mut resource.block_names, other.block_names);
    extend_unique(&mut resource.stages, other.stages);
    extend_unique(&mut resource.users, other.users);
    resource.indexed_length = longer(resource.indexed_length, other.indexed_length);
    resource.reads |= other.reads;
    resource.writes |= other.writes;
    resource.hints.compares_depth |= other.hints.compares_depth;
    if other.image.is_some() {
        let both = resource.image_type.zip(other.image_type);
        resource.image_type = both.and_then(|(first, second)| first.serving(second));
    }
    if resource.comment.is_empty() {
        resource.comment = other.comment;
    }
}

/// `None` stands for a length without a limit.
pub(super) fn longer(a: Option<u32>, b: Option<u32>) -> Option<u32> {
    a.zip(b).map(|(a, b)| a.max(b))
}

fn extend_unique<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
