//! Moving registers of different classes apart, where Vulkan would give them one binding.
//!
//! Only what an entry point uses can collide, since compilers differ in what else they keep.

use super::{LinkSettings, shared_sets};
use crate::{
    config::Apis,
    diagnostics::{Problem, Report},
    model::{
        Register, RegisterClass, Shader,
        pipeline::{Pipeline, PipelineStage},
    },
};
use spirv_reflect_core::{Descriptor, DescriptorKind, Error, Patch, reflect};
use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ptr,
};

/// The new binding of each register that moves.
type Moves = BTreeMap<Register, u32>;

/// Holds the copies of shaders whose registers have moved, for as long as pipelines refer to them.
#[derive(Default)]
pub(crate) struct MovedShaders(OnceCell<Vec<Shader>>);

/// Gives each stage whose registers must move a copy of its shader, since another pipeline may have
/// the same shader and no collision. `layout_groups` are the pipelines that share whole layouts.
pub(super) fn separate<'s>(
    pipelines: &mut [Pipeline<'s>],
    layout_groups: &[Vec<usize>],
    settings: LinkSettings<'_>,
    copies: &'s MovedShaders,
    report: &mut Report,
) {
    let moves = moves_by_pipeline(pipelines, layout_groups, settings);
    let mut shaders = Vec::new();
    let mut copy_by_moves = HashMap::new();
    let mut replaced = Vec::new();
    for (pipeline, moves) in pipelines.iter_mut().zip(moves).filter(|(_, moves)| !moves.is_empty())
    {
        for stage in &mut pipeline.stages {
            let registers: HashSet<_> = movable_registers(stage.shader).collect();
            let mut moves = moves.clone();
            moves.retain(|register, _| registers.contains(register));
            if moves.is_empty() {
                continue;
            }
            let key = (ptr::from_ref(stage.shader), moves);
            let copy = *copy_by_moves.entry(key).or_insert_with_key(|(_, moves)| {
                let mut copy = stage.shader.clone();
                report.ok(apply(moves, &mut copy).map_err(|error| cannot_move(&copy, &error)));
                shaders.push(copy);
                shaders.len() - 1
            });
            replaced.push((stage, copy));
        }
    }
    let shaders = copies.0.get_or_init(|| shaders);
    for (stage, copy) in replaced {
        *stage = stage.in_shader(&shaders[copy]);
    }
}

fn moves_by_pipeline(
    pipelines: &[Pipeline<'_>],
    layout_groups: &[Vec<usize>],
    settings: LinkSettings<'_>,
) -> Vec<Moves> {
    let stages = pipelines.iter().flat_map(|pipeline| &pipeline.stages);
    let registers = stages.flat_map(|stage| movable_registers(stage.shader));
    let sets: BTreeSet<_> = registers.map(|register| register.set).collect();
    let mut all = vec![Moves::new(); pipelines.len()];
    for set in sets {
        for group in shared_sets::sharers(set, pipelines, layout_groups, settings) {
            let stages: Vec<_> = group.iter().flat_map(|&index| &pipelines[index].stages).collect();
            let moves = SetUsage::of(set, &stages, settings.apis).moves(&stages);
            group.into_iter().for_each(|index| all[index].extend(&moves));
        }
    }
    all
}

/// Those of a shader, of its other permutations, and of what their compilers dropped.
fn movable_registers(shader: &Shader) -> impl Iterator<Item = Register> {
    let permutations = [shader].into_iter().chain(&shader.other_permutations);
    let shaders =
        permutations.flat_map(|form| [form].into_iter().chain(form.with_unused.as_deref()));
    shaders.flat_map(|shader| {
        let descriptors = shader.module.descriptors().iter();
        descriptors.filter(|descriptor| shader.may_move(descriptor)).filter_map(Register::of)
    })
}

/// What some stages use of one set.
struct SetUsage {
    set: u32,
    movable: BTreeSet<Register>,
    fixed: BTreeSet<Register>,
    /// The numbers on which a sampler stays with a texture.
    combined: HashSet<u32>,
}

impl SetUsage {
    fn of(set: u32, stages: &[&PipelineStage<'_>], apis: Apis) -> Self {
        use DescriptorKind::{CombinedImageSampler, SampledImage};
        let (movable, fixed, combined) = Default::default();
        let mut usage = Self { set, movable, fixed, combined };
        // wgpu has no combined image samplers, and SDL has no others.
        let combines_samplers = apis.ash || apis.sdl3 || !apis.wgpu;
        let strangers =
            if apis.sdl3 { HashSet::new() } else { textures_of_other_samplers(set, stages) };
        for PipelineStage { shader, entry, .. } in stages.iter().flat_map(|stage| stage.forms()) {
            let is_used = |found: &&Descriptor<'_>| entry.is_some_and(|entry| entry.uses(found.id));
            for descriptor in shader.module.descriptors().iter().filter(is_used) {
                let Some(register) = Register::of(descriptor).filter(|found| found.set == set)
                else {
                    continue;
                };
                match shader.may_move(descriptor) {
                    true => usage.movable.insert(register),
                    false => usage.fixed.insert(register),
                };
                if combines_samplers
                    && matches!(descriptor.kind, SampledImage | CombinedImageSampler)
                    && !strangers.contains(&register.number)
                {
                    usage.combined.insert(register.number);
                }
            }
        }
        usage
    }

    /// The class with which a register moves or stays.
    fn class_of(&self, register: &Register) -> RegisterClass {
        match register.class {
            RegisterClass::S if self.combined.contains(&register.number) => RegisterClass::T,
            class => class,
        }
    }

    /// A class moves, whole, if it meets a fixed binding or an earlier class that has stayed.
    fn moves(&self, stages: &[&PipelineStage<'_>]) -> Moves {
        use RegisterClass::{B, S, T, U};
        let numbers = self.movable.iter().chain(&self.fixed).map(|register| register.number);
        // The least power of ten, from 100 on, that lies above every number in use.
        let step = 10_u64.pow(numbers.max().unwrap_or(0).max(99).ilog10() + 1);
        let place = |register: &Register| (register.number, self.class_of(register));
        let mut staying: HashSet<_> = self.fixed.iter().map(place).collect();
        let mut distances = HashMap::new();
        for (class, steps) in [(B, 4), (T, 1), (U, 2), (S, 3)] {
            let places = self.movable.iter().map(place).filter(|(_, other)| *other == class);
            let collides = places.clone().any(|(number, _)| {
                [B, T, U, S]
                    .iter()
                    .any(|&other| other != class && staying.contains(&(number, other)))
            });
            if collides {
                distances.insert(class, steps * step);
            } else {
                staying.extend(places);
            }
        }
        let registers = stages.iter().flat_map(|stage| movable_registers(stage.shader));
        let moves = registers.filter(|register| register.set == self.set).filter_map(|register| {
            let binding = u64::from(register.number) + distances.get(&self.class_of(&register))?;
            Some((register, u32::try_from(binding).ok()?))
        });
        moves.collect()
    }
}

/// The numbers of the textures that are sampled, but never with the sampler of their own number.
/// As one combined image sampler, such a texture would be given the wrong sampler.
fn textures_of_other_samplers(set: u32, stages: &[&PipelineStage<'_>]) -> HashSet<u32> {
    let mut sampled = HashSet::new();
    let mut paired = HashSet::new();
    for PipelineStage { shader, entry, .. } in stages.iter().flat_map(|stage| stage.forms()) {
        let in_set = shader.module.descriptors().iter().filter_map(|descriptor| {
            let register = Register::of(descriptor).filter(|register| register.set == set)?;
            Some((descriptor.id, register.number))
        });
        let numbers: HashMap<_, _> = in_set.collect();
        for sampling in entry.iter().flat_map(|entry| &entry.samplings) {
            let Some(&texture) = numbers.get(&sampling.texture) else { continue };
            sampled.insert(texture);
            if numbers.get(&sampling.sampler) == Some(&texture) {
                paired.insert(texture);
            }
        }
    }
    &sampled - &paired
}

fn apply(moves: &Moves, shader: &mut Shader) -> Result<(), Error> {
    // The embedded module cannot tell a fixed binding from a register of its class and number.
    let fixed = shader.module.descriptors().iter().filter(|found| !shader.may_move(found));
    let fixed: HashSet<_> = fixed.filter_map(Register::of).collect();
    let new_binding = |descriptor: &Descriptor<'_>| {
        moves.get(&Register::of(descriptor).filter(|register| !fixed.contains(register))?).copied()
    };
    if let Some(spirv) = &shader.spirv {
        let mut patch = Patch::new(spirv)?;
        for descriptor in reflect(spirv)?.descriptors() {
            if let Some(binding) = new_binding(descriptor) {
                patch.set_binding(descriptor.id, binding)?;
            }
        }
        shader.spirv = Some(patch.to_bytes());
    }
    shader.module.rebind(new_binding);
    shader.moved_registers.clone_from(moves);
    let related = shader.other_permutations.iter_mut().chain(shader.with_unused.as_deref_mut());
    related.into_iter().try_for_each(|other| apply(moves, other))
}

fn cannot_move(shader: &Shader, error: &Error) -> Problem {
    let message = format!("its registers collide, and cannot be moved apart: {error}");
    Problem::new(&shader.path, message, "give each resource its own `[[vk::binding(..)]]`")
}
