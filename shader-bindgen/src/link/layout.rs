//! What each binding of a pipeline's layout holds, and its push-constant ranges.

use super::resources::longer;
use super::{LinkSettings, binding_options};
use crate::{
    config::{NameSettings, Rules},
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        BindingOptions, ModulePath, ResourceHints,
        pipeline::{BindingSlot, Layout, Pipeline, PushRange, Resource},
        shapes::{Shape, ShapeId, Shapes},
    },
    names::Case,
};
use spirv_reflect_core::DescriptorKind;

pub(super) fn of(pipeline: &Pipeline<'_>, settings: LinkSettings<'_>) -> Layout {
    let mut layout = Layout::default();
    let bindings = pipeline.resources.chunk_by(|a, b| a.place() == b.place());
    for here in bindings.filter(|here| here[0].kind != DescriptorKind::AtomicCounter) {
        let slots = deciding(here).into_iter().map(|resource| slot(resource, pipeline, settings));
        match slots.reduce(|a, b| widened(&a, &b)) {
            Some(slot) => layout.slots.push(slot),
            None => layout.broken_sets.push(here[0].set),
        }
    }
    if pipeline.stages[0].shader.has_unknown_sets {
        layout.broken_sets.extend(layout.slots.iter().map(|slot| slot.set));
    }
    for block in &pipeline.push_blocks {
        let spellings =
            spellings(&block.names, &block.block_names, &pipeline.module, settings.names);
        let wider = binding_options::wider_stages(&spellings, pipeline, settings.vulkan);
        let range = PushRange { stages: block.range.stages | wider, ..block.range };
        add_range(&mut layout.push_ranges, range);
    }
    layout
}

/// Gives each resource the slot that it would have alone.
pub(super) fn add_own_slots(pipeline: &mut Pipeline<'_>, settings: LinkSettings<'_>) {
    for index in 0..pipeline.resources.len() {
        let resource = &pipeline.resources[index];
        let alone = resource.binding.map(|_| slot(resource, pipeline, settings));
        pipeline.resources[index].slot = alone;
    }
}

/// An unbounded array that no setting limits, and that is indexed with constants only, needs no
/// more descriptors than those reach. This comes after all sharing, which can widen a slot.
pub(super) fn limit_to_indexed_lengths(pipeline: &mut Pipeline<'_>) {
    let of_resources = pipeline.resources.iter_mut().filter_map(|resource| resource.slot.as_mut());
    for slot in
        pipeline.layout.slots.iter_mut().chain(of_resources).filter(|slot| slot.bound.is_none())
    {
        slot.count = slot.count.or(slot.indexed_length);
    }
}

pub(super) fn warn_of_unbounded_arrays(pipeline: &Pipeline<'_>, report: &mut Report) {
    let layout = &pipeline.layout;
    let unshared = layout.slots.iter().filter(|slot| !layout.shared_sets.contains_key(&slot.set));
    for slot in unshared.filter(|slot| slot.capacity().is_none()) {
        let message = format!(
            "{} is an unbounded array, so set {} gets no `BINDINGS` or `POOL_SIZES`",
            code(&slot.name),
            slot.set
        );
        let setting = code(&format!(".array_bound({:?}, 1024)", slot.name));
        let help = format!("set its length with {setting} or `--array-bound`");
        let problem = Problem::new(&pipeline.stages[0].shader.path, message, help);
        report.warn(WarningKind::LeftOut, problem);
    }
}

/// Of the resources on one binding, those that it must serve. None, if no layout can.
fn deciding(here: &[Resource]) -> Vec<&Resource> {
    if here.iter().all(|resource| resource.is_heap() && resource.binding.is_some()) {
        return here.iter().collect();
    }
    let all_agree = here.iter().all(|resource| resource.kind == here[0].kind);
    let mut deciding: Vec<_> =
        here.iter().filter(|resource| all_agree || !resource.users.is_empty()).collect();
    if deciding.is_empty() {
        deciding.push(&here[0]);
    }
    let Resource { kind, binding, .. } = *deciding[0];
    if binding.is_none()
        || kind.vk_descriptor_type().is_none()
        || deciding.iter().any(|resource| resource.kind != kind)
    {
        deciding.clear();
    }
    deciding
}

/// The names that a setting may know an item by.
fn spellings(
    of_variables: &[String],
    of_blocks: &[String],
    module: &ModulePath,
    names: &NameSettings,
) -> Vec<String> {
    let mut spellings = [of_variables, of_blocks].concat();
    for name in of_variables {
        let renamed = names.renamed(module, name, Case::Screaming);
        spellings.extend([Case::Screaming.convert(renamed), Case::Snake.convert(renamed)]);
    }
    spellings
}

fn slot(resource: &Resource, pipeline: &Pipeline<'_>, link: LinkSettings<'_>) -> BindingSlot {
    let module = &pipeline.module;
    let settings = link.pipelines;
    let spellings = spellings(&resource.names, &resource.block_names, module, link.names);
    let is_in = |rules: &Rules<()>| rules.select(module, &spellings).is_some();
    let is_uniform = resource.kind == DescriptorKind::UniformBuffer;
    let heap_kinds = Vec::from_iter(resource.is_heap().then_some(resource.kind));
    let mut slot = BindingSlot {
        set: resource.set,
        binding: resource.binding.unwrap_or(0),
        name: resource.names[0].clone(),
        kind: resource.kind,
        count: resource.count,
        bound: match resource.count {
            None => settings.array_bounds.select(module, &spellings).copied(),
            Some(_) => None,
        },
        indexed_length: resource.indexed_length,
        is_array: resource.is_array,
        stages: pipeline.stage_flags(&resource.stages),
        reads: resource.reads,
        writes: resource.writes,
        is_dynamic: resource.block.is_some() && is_in(&settings.dynamic_buffers),
        is_partially_bound: is_in(&settings.partially_bound),
        is_non_filtering: is_in(&settings.non_filtering),
        hints: ResourceHints {
            compares_depth: is_in(&settings.depth_comparisons) || resource.hints.compares_depth,
            ..resource.hints
        },
        image: resource.image,
        min_size: resource
            .block
            .map_or(0, |block| min_size(&pipeline.shapes, block.shape, is_uniform)),
        options: BindingOptions { heap_kinds, ..BindingOptions::default() },
    };
    binding_options::apply(&mut slot, &spellings, pipeline, link.vulkan);
    slot
}

/// A slot that serves all that these two do.
pub(super) fn widened(a: &BindingSlot, b: &BindingSlot) -> BindingSlot {
    let (a, b) = if b.holds_kind_of(a) && a.kind != b.kind { (b, a) } else { (a, b) };
    BindingSlot {
        count: longer(a.count, b.count),
        bound: a.bound.max(b.bound),
        indexed_length: longer(a.count.or(a.indexed_length), b.count.or(b.indexed_length)),
        is_array: a.is_array || b.is_array,
        stages: a.stages | b.stages,
        reads: a.reads || b.reads,
        writes: a.writes || b.writes,
        is_dynamic: a.is_dynamic || b.is_dynamic,
        is_partially_bound: a.is_partially_bound || b.is_partially_bound,
        is_non_filtering: a.is_non_filtering || b.is_non_filtering,
        hints: ResourceHints {
            compares_depth: a.hints.compares_depth || b.hints.compares_depth,
            ..a.hints
        },
        min_size: a.min_size.max(b.min_size),
        options: a.options.union(&b.options),
        ..a.clone()
    }
}

fn min_size(shapes: &Shapes, block: ShapeId, is_uniform: bool) -> u64 {
    let block = shapes.unwrapped(block);
    if let Shape::Array { stride, .. } = shapes[block] {
        return stride;
    }
    let measures = shapes.measures(block);
    let end = measures.extent + shapes.runtime_array(block).map_or(0, |array| array.stride);
    end.max(shapes.stated_size(block)).next_multiple_of(if is_uniform {
        16
    } else {
        measures.std430_alignment
    })
}

/// Vulkan allows a stage one range. Ranges that overlap become one too, since a push must name
/// all stages that see its bytes.
pub(super) fn add_range(ranges: &mut Vec<PushRange>, mut new: PushRange) {
    while let Some(index) =
        ranges.iter().position(|old| old.overlaps(&new) || old.stages & new.stages != 0)
    {
        new = new.hull(ranges.remove(index));
    }
    ranges.insert(ranges.partition_point(|old| old.start < new.start), new);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_join_where_they_share_bytes_or_a_stage() {
        let range = |stages, start, end| PushRange { stages, start, end };
        let mut ranges = Vec::new();
        for new in [range(1, 64, 80), range(2, 0, 16), range(4, 8, 32)] {
            add_range(&mut ranges, new);
        }
        assert_eq!(ranges, [range(6, 0, 32), range(1, 64, 80)]);
        add_range(&mut ranges, range(2, 96, 100));
        assert_eq!(ranges, [range(7, 0, 100)]);
    }
}
