//! Names and decorations: filed under their targets, and decoded only for ids that matter.

use super::{Parser, strings::Text};
use crate::{
    Access, BuiltIn, Error, Interpolation, Io,
    numbers::{decoration, op},
    words::Instruction,
};
use alloc::borrow::Cow;

/// One annotation in the chain of an id.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// Where the instruction starts.
    pub at: u32,
    /// The member that a group decorates.
    member: u32,
    pub next: u32,
}

/// What the annotations say of one id or member. Strings are kept as where they start.
#[derive(Clone, Copy)]
pub(super) struct Notes {
    name: Text,
    semantic: Text,
    user_type: Text,
    flags: u32,
    /// Which of `numbers` are set.
    present: u32,
    numbers: [u32; NUMBERS],
}

/// Decorations with a number.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Set,
    Binding,
    Location,
    Component,
    Index,
    BuiltIn,
    Offset,
    Stride,
    MatrixStride,
    SpecId,
    InputAttachment,
    Counter,
}

const NUMBERS: usize = Number::Counter as usize + 1;

/// Decorations without one. Those of stage variables come from `Flat` on.
#[derive(Clone, Copy)]
pub(super) enum Flag {
    Block,
    BufferBlock,
    RowMajor,
    NonWritable,
    NonReadable,
    Flat,
    NoPerspective,
    PerVertex,
    Centroid,
    Sample,
    Patch,
    PerPrimitive,
    PerTask,
    Invariant,
    WeightImage,
    BlockMatchImage,
}

impl Notes {
    pub const NONE: Self = Self {
        name: Text::NONE,
        semantic: Text::NONE,
        user_type: Text::NONE,
        flags: 0,
        present: 0,
        numbers: [0; NUMBERS],
    };

    #[inline(always)]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags & 1 << flag as u32 != 0
    }

    #[inline(always)]
    pub fn get(&self, number: Number) -> Option<u32> {
        if self.present & 1 << number as u32 != 0 {
            Some(self.numbers[number as usize])
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn name<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.name.read(bytes)
    }

    pub fn user_type<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
        self.user_type.read_if_some(bytes)
    }

    #[inline]
    pub fn access(&self) -> Access {
        Access { read: !self.has(Flag::NonReadable), write: !self.has(Flag::NonWritable) }
    }

    /// False only where [`Self::io`] would hold nothing.
    #[inline]
    pub fn has_io(&self) -> bool {
        const OF_LAYOUT: u32 = 1 << Number::Offset as u32 | 1 << Number::MatrixStride as u32;
        self.present & !OF_LAYOUT != 0
            || self.flags >= 1 << Flag::Flat as u32
            || self.semantic.is_some()
    }

    #[inline(always)]
    #[allow(clippy::manual_map, reason = "no call in an unoptimised build")]
    pub fn io<'a>(&self, bytes: &'a [u8]) -> Io<'a> {
        Io {
            location: self.get(Number::Location),
            component: self.get(Number::Component),
            index: self.get(Number::Index),
            built_in: match self.get(Number::BuiltIn) {
                Some(number) => Some(BuiltIn(number)),
                None => None,
            },
            semantic: self.semantic.read_if_some(bytes),
            interpolation: if self.has(Flag::PerVertex) {
                Interpolation::PerVertex
            } else if self.has(Flag::Flat) {
                Interpolation::Flat
            } else if self.has(Flag::NoPerspective) {
                Interpolation::NoPerspective
            } else {
                Interpolation::Smooth
            },
            centroid: self.has(Flag::Centroid),
            sample: self.has(Flag::Sample),
            patch: self.has(Flag::Patch),
            per_primitive: self.has(Flag::PerPrimitive),
            invariant: self.has(Flag::Invariant),
        }
    }

    /// Records the decoration whose kind is word `index` of the instruction.
    #[inline(always)]
    fn decorate(&mut self, instruction: &Instruction<'_>, index: usize) -> Result<(), Error> {
        let number = match instruction.word(index) {
            decoration::Offset => Number::Offset,
            decoration::Location => Number::Location,
            decoration::DescriptorSet => Number::Set,
            decoration::Binding => Number::Binding,
            decoration::BuiltIn => Number::BuiltIn,
            decoration::ArrayStride => Number::Stride,
            decoration::MatrixStride => Number::MatrixStride,
            decoration::Component => Number::Component,
            decoration::Index => Number::Index,
            decoration::SpecId => Number::SpecId,
            decoration::InputAttachmentIndex => Number::InputAttachment,
            decoration::CounterBuffer => Number::Counter,
            other => {
                self.mark(other, Text::of(instruction, index + 1));
                return Ok(());
            }
        };
        need!(instruction, index + 2);
        self.present |= 1 << number as u32;
        self.numbers[number as usize] = instruction.word(index + 1);
        Ok(())
    }

    #[inline]
    fn mark(&mut self, kind: u32, operand: Text) {
        let flag = match kind {
            decoration::Block => Flag::Block,
            decoration::BufferBlock => Flag::BufferBlock,
            decoration::RowMajor => Flag::RowMajor,
            decoration::NonWritable => Flag::NonWritable,
            decoration::NonReadable => Flag::NonReadable,
            decoration::Flat => Flag::Flat,
            decoration::NoPerspective => Flag::NoPerspective,
            decoration::PerVertexKHR => Flag::PerVertex,
            decoration::Centroid => Flag::Centroid,
            decoration::Sample => Flag::Sample,
            decoration::Patch => Flag::Patch,
            decoration::PerPrimitiveEXT => Flag::PerPrimitive,
            decoration::PerTaskNV => Flag::PerTask,
            decoration::Invariant => Flag::Invariant,
            decoration::WeightTextureQCOM => Flag::WeightImage,
            decoration::BlockMatchTextureQCOM => Flag::BlockMatchImage,
            decoration::UserSemantic => return self.semantic = operand,
            decoration::UserTypeGOOGLE => return self.user_type = operand,
            _ => return,
        };
        self.flags |= 1 << flag as u32;
    }
}

impl<'a> Parser<'a, '_> {
    #[inline(always)]
    fn link(&mut self, target: u32, at: usize, member: u32) {
        let slot = self.ids.slot_mut(target);
        self.annotations.push(Link { at: at as u32, member, next: slot.annotations });
        slot.annotations = self.annotations.len() as u32;
    }

    #[inline(always)]
    pub(super) fn file_annotation(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        need!(instruction, 3);
        let target = instruction.word(1);
        if instruction.opcode == op::Decorate
            && instruction.word(2) == decoration::BuiltIn
            && instruction.word(3) == BuiltIn::WORKGROUP_SIZE.0
        {
            self.workgroup_size = Some(target);
        }
        self.link(target, instruction.at, 0);
        Ok(())
    }

    pub(super) fn file_group(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        need!(instruction, 2);
        let step = if instruction.opcode == op::GroupMemberDecorate { 2 } else { 1 };
        for index in (2..=instruction.len() - step).step_by(step) {
            self.link(instruction.word(index), instruction.at, instruction.word(index + 1));
        }
        Ok(())
    }

    /// Decodes the annotations of `id` into `own`, and those of its members into `members`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn read_notes(
        &mut self,
        id: u32,
        own: &mut Notes,
        members: &mut [Notes],
    ) -> Result<(), Error> {
        let (links, bytes): (&[Link], _) = (&self.annotations, self.bytes);
        let slot = self.ids.slot(id);
        if slot.name != 0 {
            own.name = Text::of(&Instruction::at(bytes, slot.name as usize), 2);
        }
        let (mut next, mut work, mut at) = (slot.annotations, 0, 0);
        while next != 0 && work <= self.work_left {
            let link = links[next as usize - 1];
            let instruction = Instruction::at(bytes, link.at as usize);
            (next, at) = (link.next, instruction.at);
            work += 1;
            match instruction.opcode {
                op::Decorate | op::DecorateId | op::DecorateString => {
                    attempt!(own.decorate(&instruction, 2))
                }
                op::MemberName | op::MemberDecorate | op::MemberDecorateString => {
                    need!(instruction, 4);
                    let member = instruction.word(2) as usize;
                    if member >= members.len() {
                        continue;
                    } else if instruction.opcode == op::MemberName {
                        members[member].name = Text::of(&instruction, 3);
                    } else {
                        attempt!(members[member].decorate(&instruction, 3));
                    }
                }
                op::GroupDecorate => work += self.apply_group(instruction.word(1), own)?,
                op::GroupMemberDecorate => {
                    if let Some(member) = members.get_mut(link.member as usize) {
                        work += self.apply_group(instruction.word(1), member)?;
                    }
                }
                _ => {}
            }
        }
        self.spend(work, at)
    }

    /// Applies a group's own decorations, and returns how many links that took.
    fn apply_group(&self, group: u32, notes: &mut Notes) -> Result<usize, Error> {
        let (mut next, mut work) = (self.ids.slot(group).annotations, 0);
        while next != 0 {
            let link = self.annotations[next as usize - 1];
            let instruction = Instruction::at(self.bytes, link.at as usize);
            if matches!(instruction.opcode, op::Decorate | op::DecorateId | op::DecorateString) {
                notes.decorate(&instruction, 2)?;
            }
            (next, work) = (link.next, work + 1);
        }
        Ok(work)
    }

    #[inline(never)]
    pub(super) fn notes(&mut self, id: u32) -> Result<Notes, Error> {
        let mut notes = Notes::NONE;
        attempt!(self.read_notes(id, &mut notes, &mut []));
        Ok(notes)
    }
}
