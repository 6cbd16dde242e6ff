//! Names, decorations and execution modes: filed under their targets, and decoded on demand.

use super::{budget::Budget, id_map::IdMap};
use crate::{
    binary::{
        Instruction,
        numbers::{decoration, op},
        text,
    },
    error::Result,
    model::{Access, BuiltIn, Interpolation, Io},
};
use alloc::{borrow::Cow, vec::Vec};
use core::{iter, num::NonZeroU32};

/// Decoding a string costs one step of the [`Budget`] for this many bytes.
const BYTES_PER_STEP: usize = 64;

/// What the annotations say of one id or member.
#[derive(Clone, Default)]
pub(super) struct Decorations<'a> {
    pub name: Cow<'a, str>,
    pub io: Io<'a>,
    pub user_type: Option<Cow<'a, str>>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub offset: Option<u32>,
    pub array_stride: Option<u32>,
    /// The constants that give an offset or a stride in a descriptor heap.
    pub offset_id: Option<u32>,
    pub array_stride_id: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub spec_id: Option<u32>,
    pub input_attachment_index: Option<u32>,
    pub counter_buffer: Option<u32>,
    pub block: bool,
    pub buffer_block: bool,
    pub row_major: bool,
    pub non_readable: bool,
    pub non_writable: bool,
    pub per_task: bool,
    pub weight_image: bool,
    pub block_match_image: bool,
}

impl<'a> Decorations<'a> {
    pub fn access(&self) -> Access {
        Access { read: !self.non_readable, write: !self.non_writable }
    }

    /// Records the decoration whose kind is this operand of the instruction.
    #[inline(always)]
    fn record(&mut self, instruction: &Instruction<'a>, index: usize) -> Result<()> {
        let value = instruction.operand(index + 1);
        let number = || if value.is_some() { Ok(value) } else { Err(instruction.malformed()) };
        let string = || Some(text(instruction.string(index + 1)));
        let io = &mut self.io;
        match instruction.operand(index).ok_or_else(|| instruction.malformed())? {
            decoration::DescriptorSet => self.set = number()?,
            decoration::Binding => self.binding = number()?,
            decoration::Offset => self.offset = number()?,
            decoration::ArrayStride => self.array_stride = number()?,
            decoration::OffsetIdEXT => self.offset_id = number()?,
            decoration::ArrayStrideIdEXT => self.array_stride_id = number()?,
            decoration::MatrixStride => self.matrix_stride = number()?,
            decoration::SpecId => self.spec_id = number()?,
            decoration::InputAttachmentIndex => self.input_attachment_index = number()?,
            decoration::CounterBuffer => self.counter_buffer = number()?,
            decoration::UserTypeGOOGLE => self.user_type = string(),
            decoration::Block => self.block = true,
            decoration::BufferBlock => self.buffer_block = true,
            decoration::RowMajor => self.row_major = true,
            decoration::NonReadable => self.non_readable = true,
            decoration::NonWritable => self.non_writable = true,
            decoration::PerTaskNV => self.per_task = true,
            decoration::WeightTextureQCOM => self.weight_image = true,
            decoration::BlockMatchTextureQCOM => self.block_match_image = true,
            decoration::Location => io.location = number()?,
            decoration::Component => io.component = number()?,
            decoration::Index => io.index = number()?,
            decoration::BuiltIn => io.built_in = number()?.map(BuiltIn),
            decoration::UserSemantic => io.semantic = string(),
            decoration::Centroid => io.centroid = true,
            decoration::Sample => io.sample = true,
            decoration::Patch => io.patch = true,
            decoration::PerPrimitiveEXT => io.per_primitive = true,
            decoration::Invariant => io.invariant = true,
            decoration::PerVertexKHR => io.interpolation = Interpolation::PerVertex,
            decoration::Flat if io.interpolation != Interpolation::PerVertex => {
                io.interpolation = Interpolation::Flat;
            }
            decoration::NoPerspective if io.interpolation == Interpolation::Smooth => {
                io.interpolation = Interpolation::NoPerspective;
            }
            _ => {}
        }
        Ok(())
    }
}

struct Annotation<'a> {
    instruction: Instruction<'a>,
    /// The member of the target that it is about.
    member: Option<u32>,
    /// The one before it with the same target.
    previous: Option<AnnotationId>,
}

/// An index that counts from 1, so that `None` takes no room.
#[derive(Clone, Copy)]
struct AnnotationId(NonZeroU32);

pub(super) struct Annotations<'a> {
    /// Chained by target, since a list for each id would be most of a module's allocations.
    all: Vec<Annotation<'a>>,
    latest: IdMap<Option<AnnotationId>>,
    /// The constant that is decorated as the built-in `WorkgroupSize`.
    pub workgroup_size: Option<u32>,
}

impl<'a> Annotations<'a> {
    pub fn new(dense_ids: usize, module_words: usize) -> Self {
        // Few modules have more than two for each id, and one takes at least three words.
        let expected = (2 * dense_ids).min(module_words / 3);
        Self {
            all: Vec::with_capacity(expected),
            latest: IdMap::new(dense_ids),
            workgroup_size: None,
        }
    }

    #[inline]
    pub fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [target, kind] = instruction.operands()?;
        if (instruction.opcode, kind) == (op::Decorate, decoration::BuiltIn)
            && instruction.operand(2) == Some(BuiltIn::WORKGROUP_SIZE.0)
        {
            self.workgroup_size = Some(target);
        }
        self.file(target, None, instruction);
        Ok(())
    }

    #[inline]
    pub fn add_to_member(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [target, member] = instruction.operands()?;
        self.file(target, Some(member), instruction);
        Ok(())
    }

    /// Files an instruction that applies a decoration group under each of its targets.
    #[inline]
    pub fn add_group(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let [_group] = instruction.operands()?;
        let mut operands = instruction.operands_from(1);
        // The list of targets is not read again, so it must not count as work.
        let instruction = instruction.shortened(1);
        while let Some(target) = operands.next() {
            if instruction.opcode == op::GroupDecorate {
                self.file(target, None, instruction);
            } else if let Some(member) = operands.next() {
                self.file(target, Some(member), instruction);
            }
        }
        Ok(())
    }

    /// All that is filed under `id`, the last first.
    pub fn instructions(&self, id: u32) -> impl Iterator<Item = &Instruction<'a>> {
        self.of(id).map(|annotation| &annotation.instruction)
    }

    /// Records the decorations of `id` in `whole`, and those of its members in `members`.
    pub fn decode(
        &self,
        id: u32,
        whole: &mut Decorations<'a>,
        members: &mut [Decorations<'a>],
        budget: &Budget,
    ) -> Result<()> {
        let mut spent = 0;
        // The last comes first, so the first of two that disagree stands.
        for Annotation { instruction, member, .. } in self.of(id) {
            spent += steps(instruction);
            let target = match *member {
                None => &mut *whole,
                Some(index) if (index as usize) < members.len() => &mut members[index as usize],
                Some(_) => continue,
            };
            match instruction.opcode {
                op::Decorate | op::DecorateId | op::DecorateString => {
                    target.record(instruction, 1)?
                }
                op::MemberDecorate | op::MemberDecorateString | op::MemberDecorateIdEXT => {
                    target.record(instruction, 2)?
                }
                // Of two names, though, the last stands.
                op::Name if target.name.is_empty() => target.name = text(instruction.string(1)),
                op::MemberName => {
                    let [_, _, _name] = instruction.operands()?;
                    target.name = text(instruction.string(2));
                }
                op::GroupDecorate | op::GroupMemberDecorate => {
                    let [group] = instruction.operands()?;
                    self.apply_group(group, target, budget)?;
                }
                _ => {}
            }
        }
        budget.spend(spent, 0)
    }

    #[cold]
    fn apply_group(&self, group: u32, target: &mut Decorations<'a>, budget: &Budget) -> Result<()> {
        for instruction in self.instructions(group) {
            budget.spend(steps(instruction), instruction.word_offset())?;
            if matches!(instruction.opcode, op::Decorate | op::DecorateId | op::DecorateString) {
                target.record(instruction, 1)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn file(&mut self, target: u32, member: Option<u32>, instruction: Instruction<'a>) {
        let id = AnnotationId(NonZeroU32::MIN.saturating_add(self.all.len() as u32));
        let previous = self.latest.get_mut(target).replace(id);
        self.all.push(Annotation { instruction, member, previous });
    }

    fn of(&self, id: u32) -> impl Iterator<Item = &Annotation<'a>> {
        let mut next = self.latest.get(id).copied().flatten();
        iter::from_fn(move || {
            let annotation = &self.all[next?.0.get() as usize - 1];
            next = annotation.previous;
            Some(annotation)
        })
    }
}

/// What it costs to decode an annotation, which may hold a long string.
fn steps(annotation: &Instruction<'_>) -> usize {
    1 + annotation.operand_count() * 4 / BYTES_PER_STEP
}
