//! Merging the descriptors that a pipeline's stages declare.

use super::{Linker, compiler_names, or, shapes::ShapeId, slots::Slot};
use crate::{
    WarningKind,
    collections::{IntoVec, PushAll, Set, sort_by},
    diagnostics::Problem,
    diagnostics::code,
    model::{Dialect, Shader},
};
use spirv_reflect_core::{Descriptor, DescriptorKind, ExecutionModeKind, Image, Stage, TypeKind};

/// Something to bind, as one or more stages declare it.
pub(crate) struct Resource {
    /// Every name that it is declared under.
    pub names: Vec<String>,
    /// Every name that its block is declared under.
    pub block_names: Vec<String>,
    pub set: u32,
    pub binding: Option<u32>,
    pub kind: DescriptorKind,
    pub count: Option<u32>,
    pub is_array: bool,
    pub reads: bool,
    pub writes: bool,
    pub parts: Vec<usize>,
    /// The parts that statically use it.
    users: Vec<usize>,
    /// The stages disagree, so it belongs in its stage's module.
    pub is_disputed: bool,
    /// The block's contents, and its layout hash.
    pub block: Option<(ShapeId, u64)>,
    pub image: Option<Image>,
    pub compares_depth: bool,
    pub is_atomic: bool,
    pub is_bgra: bool,
    /// Its type, for a resource that is not a block.
    pub type_name: String,
    pub comment: Vec<String>,
}

fn is_sampling(kind: DescriptorKind) -> bool {
    matches!(
        kind,
        DescriptorKind::Sampler
            | DescriptorKind::SampledImage
            | DescriptorKind::CombinedImageSampler
    )
}

fn overlap(a: &[usize], b: &[usize]) -> bool {
    a.iter().any(|part| b.contains(part))
}

fn extend_unique<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Resource {
    fn absorb(&mut self, other: Resource) {
        extend_unique(&mut self.names, other.names);
        extend_unique(&mut self.block_names, other.block_names);
        extend_unique(&mut self.parts, other.parts);
        extend_unique(&mut self.users, other.users);
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.compares_depth |= other.compares_depth;
        if self.comment.is_empty() {
            self.comment = other.comment;
        }
    }
}

impl Linker<'_, '_> {
    pub(super) fn link_resources(&mut self) {
        let mut declared = Vec::new();
        for parts in self.parts_by_shader() {
            let shader = self.shader(parts[0]);
            let mut counters = Set::default();
            for descriptor in shader.module.descriptors() {
                if let Some(counter) = descriptor.counter {
                    counters.add(counter);
                }
            }
            for descriptor in shader
                .module
                .descriptors()
                .iter()
                .filter(|d| d.used || counters.get(&d.id).is_none())
            {
                let mut having = self.parts_having(&parts, descriptor.id, descriptor.used);
                // wgpu refuses writable resources in vertex stages, and this one has no need of it.
                if !descriptor.used
                    && descriptor.access.write
                    && shader.module.entry_points().len() > 1
                    && having.len() > 1
                {
                    having.retain(|&part| self.pipeline.parts[part].stage != Some(Stage::Vertex));
                }
                if !having.is_empty() {
                    declared.push_all(self.declare(descriptor, having));
                }
            }
        }
        // OpenGL numbers atomic counters apart from everything else.
        let place = |r: &Resource| (r.kind == DescriptorKind::AtomicCounter, r.set, r.binding);
        sort_by(&mut declared, &|a, b| place(a).cmp(&place(b)));
        let mut declared = declared.into_iter().peekable();
        while let Some(first) = declared.next() {
            let (at, has_slot) = (
                place(&first),
                first.binding.is_some() && first.kind != DescriptorKind::AtomicCounter,
            );
            let mut here = vec![first];
            here.push_all(std::iter::from_fn(|| declared.next_if(|next| place(next) == at)));
            if has_slot {
                combine_samplers(&mut here);
                here = self.merge_stages(here);
                self.add_slot(&mut here);
            } else {
                here.iter()
                    .filter(|resource| resource.binding.is_none())
                    .for_each(|resource| self.lacks_binding(resource));
            }
            for mut resource in here {
                resource.block = resource
                    .block
                    .map(|(block, hash)| (self.pipeline.shapes.unwrapped(block), hash));
                self.pipeline.resources.push(resource);
            }
        }
    }

    fn declare(&mut self, descriptor: &Descriptor<'_>, parts: Vec<usize>) -> Option<Resource> {
        let shader = self.shader(parts[0]);
        let set = descriptor.set.unwrap_or(0);
        let block_name = shader
            .module
            .as_struct(descriptor.ty)
            .map_or("", |block| compiler_names::struct_name(&block.name, shader));
        let by_place = format!(
            "set{set} binding{}",
            descriptor.binding.map_or(String::new(), |binding| binding.to_string())
        );
        let name =
            compiler_names::resource_name(or(&descriptor.name, or(block_name, &by_place)), shader);
        let block = match descriptor.kind {
            DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => Some((
                self.import(parts[0], descriptor.ty, &name)?,
                shader.hashes.of_type(descriptor.ty),
            )),
            _ => None,
        };
        let shapes = &self.pipeline.shapes;
        let contents = block.and_then(|(block, _)| shapes.as_struct(shapes.unwrapped(block)));
        let source = shader.declarations.variable(&name);
        let has_word = |word| source.is_some_and(|source| source.has_word(word));
        // A shell's comment would be lost with the shell.
        let shell = shader
            .declarations
            .structure(block_name)
            .filter(|_| contents.is_none_or(|contents| contents.name != block_name));
        let comment = source
            .into_iter()
            .chain(shell)
            .map(|found| &found.comment)
            .find(|comment| !comment.is_empty());
        Some(Resource {
            block_names: contents.map(|contents| contents.name.clone()).into_iter().into_vec(),
            set,
            binding: descriptor.binding,
            kind: descriptor.kind,
            count: descriptor.count,
            is_array: !descriptor.dimensions.is_empty(),
            reads: descriptor.access.read,
            writes: descriptor.access.write,
            users: parts
                .iter()
                .copied()
                .filter(|&part| self.entry(part).is_some_and(|entry| entry.uses(descriptor.id)))
                .into_vec(),
            is_disputed: false,
            block,
            image: match shader.module[descriptor.ty].kind {
                TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image),
                _ => None,
            },
            compares_depth: descriptor.compares_depth
                || has_word("sampler_comparison")
                || has_word("SamplerComparisonState"),
            is_atomic: shader.dialect == Dialect::Wgsl && has_word("atomic"),
            is_bgra: has_word("bgra8unorm"),
            type_name: if block.is_some() {
                String::new()
            } else {
                shader.module.type_name(descriptor.declared_type)
            },
            comment: comment.cloned().unwrap_or_default(),
            names: vec![name],
            parts,
        })
    }

    fn lacks_binding(&mut self, resource: &Resource) {
        let shader = self.shader(resource.parts[0]);
        if resource.kind != DescriptorKind::AtomicCounter {
            self.pipeline.broken_sets.push(resource.set);
        }
        if !is_for_opengl(shader) {
            let help = "give it one in the source, or compile with `-fauto-bind-uniforms` (glslc) \
                        or `--auto-map-bindings` (glslang)";
            let message =
                format!("{} has no binding, so it gets no constant", code(&resource.names[0]));
            self.report
                .warn(WarningKind::MissingBinding, Problem::new(&shader.path, message, help));
        }
    }

    /// Joins what different stages declare on one binding, those of one name first.
    fn merge_stages(&mut self, declared: Vec<Resource>) -> Vec<Resource> {
        if declared.iter().all(|resource| resource.parts == declared[0].parts) {
            return declared;
        }
        let mut merged: Vec<Resource> = Vec::new();
        'declared: for new in declared {
            for same_name in [true, false] {
                for old in
                    merged.iter_mut().filter(|old| old.names.contains(&new.names[0]) == same_name)
                {
                    if (old.kind, old.count) != (new.kind, new.count)
                        || overlap(&old.parts, &new.parts)
                    {
                        continue;
                    }
                    if let (Some((a, _)), Some((b, hash))) = (old.block, new.block) {
                        let shapes = &mut self.pipeline.shapes;
                        let Some(both) = shapes.merge(a, b) else { continue };
                        let own_hash = shapes
                            .as_struct(shapes.unwrapped(both))
                            .and_then(|found| found.origin.0.hash);
                        old.block = Some((both, own_hash.unwrap_or(hash)));
                    }
                    old.absorb(new);
                    continue 'declared;
                }
            }
            merged.push(new);
        }
        merged
    }

    /// Decides what one binding holds, and warns where its declarations disagree.
    fn add_slot(&mut self, here: &mut [Resource]) {
        let (set, binding) = (here[0].set, here[0].binding.unwrap_or(0));
        let (mut across, mut within) = (None, None);
        // One pair shows a disagreement, and comparing a few against all finds one.
        for (index, a) in here.iter().enumerate().take(16) {
            for b in &here[index + 1..] {
                let differ = a.block.is_some() || (a.kind, a.count) != (b.kind, b.count);
                if across.is_none() && differ && !overlap(&a.parts, &b.parts) {
                    across = Some((a, b));
                }
                let clash = a.kind != b.kind || a.kind == DescriptorKind::UniformBuffer;
                if within.is_none() && clash && overlap(&a.users, &b.users) {
                    within = Some((a, b));
                }
            }
        }
        let is_disputed = across.is_some();
        if let Some((a, b)) = across {
            let message = format!(
                "stages disagree on set {set}, binding {binding}, so each keeps its own items"
            );
            let help = "make the declarations agree, move one to another binding, or regroup the \
                        files with `.pipeline(..)`";
            self.warn_of_pair(WarningKind::BindingMismatch, message, a, b, help);
        }
        if let Some((a, b)) = within {
            let message =
                format!("one entry point uses two resources on set {set}, binding {binding}");
            let help = match self.shader(b.parts[0]).dialect {
                Dialect::Hlsl | Dialect::Unknown => {
                    "in Vulkan, HLSL's `b0`, `t0`, `s0` and `u0` are all binding 0: number the registers \
    of a space apart, or write `[[vk::binding(1)]]`. Or, with `.tool_flag(..)`, pass \
    `-ftexture-binding-base` and its kin to glslc, `--shift-texture-binding` to glslang \
    or `-fvk-t-shift` to dxc; without registers, `--auto-map-bindings` to glslang"
                }
                Dialect::Glsl | Dialect::Wgsl => "give each its own binding",
            };
            self.warn_of_pair(WarningKind::SharedBinding, message, a, b, help);
        }
        here.iter_mut().for_each(|resource| resource.is_disputed = is_disputed);

        let all_agree = here.iter().all(|resource| resource.kind == here[0].kind);
        let deciding =
            here.iter().filter(|resource| all_agree || !resource.users.is_empty()).into_vec();
        let deciding = if deciding.is_empty() { vec![&here[0]] } else { deciding };
        if deciding.iter().any(|resource| resource.kind != deciding[0].kind)
            || deciding[0].kind.vk_descriptor_type().is_none()
        {
            return self.pipeline.broken_sets.push(set);
        }
        let slot = Slot::new(&deciding, self.pipeline, self.settings);
        self.pipeline.slots.push(slot);
    }

    fn warn_of_pair(
        &mut self,
        kind: WarningKind,
        mut message: String,
        a: &Resource,
        b: &Resource,
        help: &str,
    ) {
        for resource in [a, b] {
            let shader = self.shader(resource.parts[0]);
            let what = resource.block.map_or(resource.type_name.clone(), |(block, _)| {
                self.pipeline.shapes.outline(block, shader.dialect)
            });
            let count = resource.count.map_or("[]".into(), |count| {
                if resource.is_array { format!("[{count}]") } else { String::new() }
            });
            let line = format!(
                "{}: {} {}{count}: {what}",
                shader.label,
                resource.kind.name(),
                resource.names[0]
            );
            message += &format!("\n{}", crate::diagnostics::printable(&line));
        }
        self.report.warn(kind, Problem::new(&self.shader(b.parts[0]).path, message, help));
    }
}

/// OpenGL binds by name at run time, so a missing binding is no fault there.
fn is_for_opengl(shader: &Shader) -> bool {
    let mut modes = shader.module.entry_points().iter().flat_map(|entry| &entry.execution_modes);
    !shader.module.loose_uniforms().is_empty()
        || modes.any(|mode| mode.kind == ExecutionModeKind::ORIGIN_LOWER_LEFT)
}

/// An image and a sampler on one binding are one combined image sampler, named after the image.
fn combine_samplers(here: &mut Vec<Resource>) {
    let mut kinds = here.iter().map(|resource| resource.kind).filter(|kind| is_sampling(*kind));
    if kinds.next().is_none_or(|first| kinds.all(|kind| kind == first)) {
        return;
    }
    let mut samplers = Vec::new();
    for mut resource in std::mem::take(here) {
        if resource.kind == DescriptorKind::Sampler {
            samplers.push(resource);
            continue;
        }
        if is_sampling(resource.kind) {
            resource.kind = DescriptorKind::CombinedImageSampler;
        }
        here.push(resource);
    }
    for sampler in samplers {
        let beside = here
            .iter()
            .position(|image| is_sampling(image.kind) && overlap(&image.parts, &sampler.parts));
        if let Some(image) =
            beside.or_else(|| here.iter().position(|image| is_sampling(image.kind)))
        {
            here[image].absorb(Resource { names: Vec::new(), ..sampler });
        }
    }
}
