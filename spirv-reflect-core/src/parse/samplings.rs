//! Which textures meet which samplers.
//!
//! A handle is an image or a sampler, an array of them, or a pointer to one of these. The handles
//! that a sampling takes are traced back to descriptors and to the function's parameters. Each
//! call then puts its own arguments in the parameters' place, so two calls of a helper stay apart.

use super::definitions::{Definition, Definitions};
use crate::{
    binary::{Instruction, Instructions, numbers::op},
    error::Result,
    model::{Descriptor, DescriptorKind, EntryPoint, FunctionId, Sampling, TypeKind, VariableId},
};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec,
    vec::Vec,
};

/// What a [`Meeting`] takes of the budget, which thereby bounds memory too.
const MEETING_STEPS: usize = 8;

/// Fills in each entry point's samplings.
pub(super) fn find<'a>(
    ids: &Definitions<'a>,
    functions: Instructions<'a>,
    descriptors: &[Descriptor<'_>],
    entry_points: &mut [EntryPoint<'_>],
) -> Result<()> {
    if descriptors.iter().any(|descriptor| descriptor.kind == DescriptorKind::Sampler) {
        let flow = HandleFlow::read(ids, functions, descriptors)?;
        for entry in entry_points {
            entry.samplings = flow.samplings(&entry.functions)?;
        }
    }
    Ok(())
}

/// Where a handle comes from, as far as one function can tell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Texture(VariableId),
    Sampler(VariableId),
    Parameter(FunctionId, usize),
}

/// The handles that take part in one sampling, as `function` sees them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Meeting {
    function: FunctionId,
    origins: BTreeSet<Origin>,
    compares_depth: bool,
}

/// How handles move through the module's functions.
struct HandleFlow<'d, 'a> {
    ids: &'d Definitions<'a>,
    origins: BTreeMap<u32, Origin>,
    /// The ids from which each id may get a handle. A function's id stands for its result.
    sources: BTreeMap<u32, Vec<u32>>,
    /// The calls of each function, with the functions that make them.
    callers: BTreeMap<FunctionId, Vec<(FunctionId, Instruction<'a>)>>,
    /// The sampled images that each function samples, and whether by comparison.
    samples: BTreeMap<FunctionId, Vec<(u32, bool)>>,
}

impl<'d, 'a> HandleFlow<'d, 'a> {
    fn read(
        ids: &'d Definitions<'a>,
        functions: Instructions<'a>,
        descriptors: &[Descriptor<'_>],
    ) -> Result<Self> {
        let origins = descriptors.iter().filter_map(|descriptor| {
            let origin = match ids.types[descriptor.ty].kind {
                TypeKind::Sampler => Origin::Sampler,
                TypeKind::Image(_) | TypeKind::SampledImage(_) => Origin::Texture,
                _ => return None,
            };
            Some((descriptor.id.0, origin(descriptor.id)))
        });
        let (sources, callers, samples) = Default::default();
        let mut flow = Self { ids, origins: origins.collect(), sources, callers, samples };
        let (mut function, mut function_id, mut parameters) = (FunctionId(0), 0, 0);
        for instruction in functions {
            let instruction = instruction?;
            match instruction.opcode {
                op::Function => [_, function_id] = instruction.operands()?,
                op::FunctionEnd => (function, parameters) = (FunctionId(function.0 + 1), 0),
                op::FunctionParameter => {
                    if let Some(id) = flow.handle_result(&instruction) {
                        flow.origins.insert(id, Origin::Parameter(function, parameters));
                    }
                    parameters += 1;
                }
                op::ReturnValue => flow.assign(function_id, instruction.operand(0)),
                _ => flow.add(function, instruction),
            }
        }
        Ok(flow)
    }

    fn add(&mut self, function: FunctionId, instruction: Instruction<'a>) {
        match instruction.opcode {
            op::Store | op::CopyMemory => {
                if let Some(target) = instruction.operand(0) {
                    self.assign(target, instruction.operand(1));
                }
            }
            op::FunctionCall => {
                let callee = instruction.operand(2).map(|id| *self.ids.get(id));
                if let Some(Definition::Function(callee)) = callee {
                    self.callers.entry(callee).or_default().push((function, instruction));
                }
            }
            opcode if is_sampling(opcode) => {
                let samples = self.samples.entry(function).or_default();
                let image = instruction.operand(2);
                samples.extend(image.map(|image| (image, is_depth_comparison(opcode))));
                if is_image_processing(opcode) {
                    samples.extend(instruction.operand(4).map(|second| (second, false)));
                }
            }
            _ => {}
        }
        let inputs = match instruction.opcode {
            op::Load | op::CopyObject | op::CopyLogical | op::Image | op::CompositeExtract => 1,
            op::AccessChain | op::InBoundsAccessChain => 1,
            op::SampledImage | op::CompositeInsert => 2,
            op::Select | op::Phi | op::CompositeConstruct | op::FunctionCall => usize::MAX,
            _ => return,
        };
        let Some(result) = self.handle_result(&instruction) else { return };
        self.sources.entry(result).or_default().extend(instruction.operands_from(2).take(inputs));
        // What is stored to an element is then in the array.
        if let (op::AccessChain | op::InBoundsAccessChain, Some(array)) =
            (instruction.opcode, instruction.operand(2))
        {
            self.assign(array, Some(result));
        }
    }

    /// Notes that `target` gets `value`, if that is a handle.
    fn assign(&mut self, target: u32, value: Option<u32>) {
        let is_handle = |id: &u32| self.sources.contains_key(id) || self.origins.contains_key(id);
        if let Some(handle) = value.filter(is_handle) {
            self.sources.entry(target).or_default().push(handle);
        }
    }

    /// The id of the instruction's result, if that is a handle.
    fn handle_result(&self, instruction: &Instruction<'_>) -> Option<u32> {
        let mut ty = self.ids.get(instruction.operand(0)?);
        if let Definition::UnlistedType(pointer @ Instruction { opcode: op::TypePointer, .. }) = ty
        {
            ty = self.ids.get(pointer.operand(2)?);
        }
        let Definition::Type(ty) = *ty else { return None };
        match self.ids.types[self.ids.types.without_arrays(ty)].kind {
            TypeKind::Image(_) | TypeKind::Sampler | TypeKind::SampledImage(_) => {
                instruction.operand(1)
            }
            _ => None,
        }
    }

    /// Where the handle with this id in `function` may come from.
    fn trace(&self, function: FunctionId, id: u32) -> Result<BTreeSet<Origin>> {
        let (mut pending, mut seen, mut found) = (vec![id], BTreeSet::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            self.ids.budget.spend(1, 0)?;
            if !seen.insert(id) {
                continue;
            }
            match self.origins.get(&id) {
                // Reached through a call's result, which has that call's arguments as sources too.
                Some(Origin::Parameter(callee, _)) if *callee != function => {}
                origin => found.extend(origin),
            }
            if !matches!(self.origins.get(&id), Some(Origin::Texture(_) | Origin::Sampler(_))) {
                pending.extend(self.sources.get(&id).into_iter().flatten());
            }
        }
        Ok(found)
    }

    /// The samplings in these functions, which are all that an entry point reaches.
    fn samplings(&self, functions: &[FunctionId]) -> Result<Vec<Sampling>> {
        let mut pending = Vec::new();
        for &function in functions {
            for &(image, compares_depth) in self.samples.get(&function).into_iter().flatten() {
                self.ids.budget.spend(MEETING_STEPS, 0)?;
                pending.push(Meeting {
                    function,
                    origins: self.trace(function, image)?,
                    compares_depth,
                });
            }
        }
        let (mut seen, mut found) = (BTreeSet::new(), BTreeSet::new());
        while let Some(meeting) = pending.pop() {
            if !seen.insert(meeting.clone()) {
                continue;
            }
            self.ids.budget.spend(meeting.origins.len().saturating_pow(2), 0)?;
            found.extend(meeting.pairs());
            if meeting.origins.iter().any(|origin| matches!(origin, Origin::Parameter(..))) {
                for (caller, call) in self.callers.get(&meeting.function).into_iter().flatten() {
                    self.ids
                        .budget
                        .spend(MEETING_STEPS + meeting.origins.len(), call.word_offset())?;
                    if functions.binary_search(caller).is_ok() {
                        pending.push(self.seen_from(*caller, call, &meeting)?);
                    }
                }
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The meeting with a call's arguments in place of the parameters.
    fn seen_from(
        &self,
        caller: FunctionId,
        call: &Instruction<'_>,
        meeting: &Meeting,
    ) -> Result<Meeting> {
        let mut origins = BTreeSet::new();
        for &origin in &meeting.origins {
            match origin {
                Origin::Parameter(_, index) => {
                    if let Some(argument) = call.operand(3 + index) {
                        origins.extend(self.trace(caller, argument)?);
                    }
                }
                descriptor => origins.extend([descriptor]),
            }
        }
        Ok(Meeting { function: caller, origins, compares_depth: meeting.compares_depth })
    }
}

impl Meeting {
    fn pairs(&self) -> impl Iterator<Item = Sampling> {
        let pairs = self.origins.iter().flat_map(|a| self.origins.iter().map(move |b| (*a, *b)));
        pairs.filter_map(|pair| match pair {
            (Origin::Texture(texture), Origin::Sampler(sampler)) => {
                Some(Sampling { texture, sampler, compares_depth: self.compares_depth })
            }
            _ => None,
        })
    }
}

fn is_sampling(opcode: u16) -> bool {
    is_image_processing(opcode)
        || matches!(
            opcode,
            op::ImageSampleImplicitLod..=op::ImageSampleProjDrefExplicitLod
                | op::ImageGather
                | op::ImageDrefGather
                | op::ImageQueryLod
                | op::ImageSparseSampleImplicitLod..=op::ImageSparseSampleProjDrefExplicitLod
                | op::ImageSparseGather
                | op::ImageSparseDrefGather
                | op::ImageSampleFootprintNV
        )
}

/// These may take a second sampled image.
fn is_image_processing(opcode: u16) -> bool {
    matches!(
        opcode,
        op::ImageSampleWeightedQCOM..=op::ImageBlockMatchSADQCOM
            | op::ImageBlockMatchWindowSSDQCOM..=op::ImageBlockMatchGatherSADQCOM
    )
}

fn is_depth_comparison(opcode: u16) -> bool {
    matches!(
        opcode,
        op::ImageSampleDrefImplicitLod
            | op::ImageSampleDrefExplicitLod
            | op::ImageSampleProjDrefImplicitLod
            | op::ImageSampleProjDrefExplicitLod
            | op::ImageDrefGather
            | op::ImageSparseSampleDrefImplicitLod
            | op::ImageSparseSampleDrefExplicitLod
            | op::ImageSparseSampleProjDrefImplicitLod
            | op::ImageSparseSampleProjDrefExplicitLod
            | op::ImageSparseDrefGather
    )
}
