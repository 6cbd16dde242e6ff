//! Function bodies: which variables and members each touches, and whom it calls.

use super::{
    Parser,
    annotations::Notes,
    ids::Definition,
    variables::{Role, Variable},
};
use crate::{
    DescriptorKind, Error, ErrorKind, HeapAccess, StorageClass, TypeId, TypeKind,
    numbers::op,
    usage::{Event, Step},
    words::{Cursor, Instruction},
};

impl<'a> Parser<'a, '_> {
    pub(super) fn track_variable(&mut self, variable: Variable, ty: Option<TypeId>) {
        let tracked = self.variables.len() as u32;
        let step = self.add_step(Step { variable: variable.id, tracked, ty, member_of: None });
        self.variables.push(variable);
        self.ids.define(variable.id.0, Definition::Pointer(step));
    }

    #[inline(always)]
    fn add_step(&mut self, step: Step) -> u32 {
        self.module.steps.push(step);
        self.module.steps.len() as u32 - 1
    }

    #[inline(always)]
    pub(super) fn step(&self, index: u32) -> &Step {
        &self.module.steps.as_slice()[index as usize]
    }

    /// The step that `id` is, if it points into a tracked variable.
    #[inline(always)]
    pub(super) fn pointer(&self, id: u32) -> Option<u32> {
        match self.ids.get(id) {
            Definition::Pointer(step) => Some(step),
            _ => None,
        }
    }

    #[inline(always)]
    fn touch(&mut self, step: u32, whole: bool) {
        self.module.events.push(Event::Touch { step, whole });
    }

    /// Counts each pointer among words `first..end` as a use of all that it points to.
    #[inline(always)]
    fn touch_operands(&mut self, instruction: &Instruction<'_>, first: usize, end: usize) {
        let mut index = first;
        while index < end && index < instruction.len() {
            if let Some(pointer) = self.pointer(instruction.word(index)) {
                self.touch(pointer, true);
            }
            index += 1;
        }
    }

    #[inline(never)]
    pub(super) fn read_functions(&mut self, mut cursor: Cursor<'a>) -> Result<(), Error> {
        let mut open = None;
        while let Some(instruction) = next_that_matters(&mut cursor) {
            match instruction.opcode {
                op::Load => {
                    need!(instruction, 4);
                    if let Some(pointer) = self.pointer(instruction.word(3)) {
                        self.touch(pointer, true);
                        self.ids.define(
                            instruction.word(2),
                            Definition::Handle(self.step(pointer).tracked),
                        );
                    }
                }
                op::Store | op::CopyMemory | op::CopyMemorySized => {
                    self.touch_operands(&instruction, 1, 3)
                }
                op::AccessChain | op::InBoundsAccessChain => {
                    attempt!(self.access_chain(&instruction, 4))
                }
                op::PtrAccessChain | op::InBoundsPtrAccessChain => {
                    attempt!(self.access_chain(&instruction, 5))
                }
                op::Function => {
                    need!(instruction, 5);
                    if open.is_some() {
                        return Err(instruction.malformed());
                    }
                    open = Some((instruction.word(2), self.module.events.len() as u32));
                    self.module.events.push(Event::Function { last_caller: 0 });
                }
                op::FunctionEnd => {
                    let Some((id, start)) = open.take() else {
                        return Err(instruction.malformed());
                    };
                    self.ids.define(id, Definition::Function(start));
                }
                op::FunctionCall => {
                    need!(instruction, 4);
                    self.module.events.push(Event::Call(instruction.at as u32));
                    self.touch_operands(&instruction, 4, instruction.len());
                }
                op::ExtInst | op::ExtInstWithForwardRefsKHR
                    if matches!(self.ids.get(instruction.word(3)), Definition::DebugSet) => {}
                op::ExtInst | op::ExtInstWithForwardRefsKHR => {
                    self.touch_operands(&instruction, 5, instruction.len());
                }
                op::CopyObject => attempt!(self.copy_object(&instruction)),
                op::ArrayLength => attempt!(self.array_length_query(&instruction)),
                op::SampledImage => {
                    need!(instruction, 5);
                    self.ids.define(
                        instruction.word(2),
                        Definition::SampledImage(instruction.at as u32),
                    );
                }
                op::ImageSampleDrefImplicitLod
                | op::ImageSampleDrefExplicitLod
                | op::ImageSampleProjDrefImplicitLod
                | op::ImageSampleProjDrefExplicitLod
                | op::ImageDrefGather => self.depth_comparison(instruction.word(3)),
                op::AtomicStore | op::ReturnValue => self.touch_operands(&instruction, 1, 2),
                op::AtomicLoad
                | op::AtomicExchange..=op::AtomicXor
                | op::ImageTexelPointer
                | op::ConvertPtrToU
                | op::Bitcast => {
                    self.touch_operands(&instruction, 3, 4);
                }
                op::Select | op::Phi | op::PtrEqual..=op::PtrDiff => {
                    self.touch_operands(&instruction, 3, instruction.len())
                }
                op::Variable => self.touch_operands(&instruction, 4, 5),
                op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR => {
                    attempt!(self.untyped_access_chain(&instruction));
                }
                op::BufferPointerEXT => attempt!(self.heap_buffer(&instruction)),
                // Ignoring a misplaced decoration could give a wrong layout.
                op::Decorate | op::MemberDecorate => return Err(instruction.malformed()),
                // An extension's instruction: any operand may be a pointer.
                opcode if opcode > op::PtrDiff => {
                    self.touch_operands(&instruction, 1, instruction.len())
                }
                _ => {}
            }
        }
        cursor.check_end()?;
        if open.is_some() { Err(Error::new(ErrorKind::Truncated, cursor.at)) } else { Ok(()) }
    }

    #[inline(always)]
    fn access_chain(
        &mut self,
        instruction: &Instruction<'_>,
        first_index: usize,
    ) -> Result<(), Error> {
        need!(instruction, first_index);
        if let Some(base) = self.pointer(instruction.word(3)) {
            self.follow(base, self.step(base).ty, instruction, first_index);
        }
        Ok(())
    }

    /// Defines the chain's result as the member that its indices lead to, from a step seen as `ty`.
    fn follow(
        &mut self,
        mut step: u32,
        mut ty: Option<TypeId>,
        instruction: &Instruction<'_>,
        mut index: usize,
    ) {
        while let (true, Some(outer)) = (index < instruction.len(), ty) {
            match self.kind(outer) {
                TypeKind::Array(array) => ty = Some(array.element),
                TypeKind::Struct(_) => match self.member_index(instruction.word(index)) {
                    Some(member) => (step, ty) = self.member(step, outer, member),
                    None => ty = None,
                },
                _ => break,
            }
            index += 1;
        }
        if self.step(step).ty != ty {
            step = self.add_step(Step { ty, ..*self.step(step) });
        }
        self.touch(step, false);
        self.ids.define(instruction.word(2), Definition::Pointer(step));
    }

    /// The step to a member of `outer` and its type; without such a member, the same step.
    #[inline]
    fn member(&mut self, step: u32, outer: TypeId, index: u32) -> (u32, Option<TypeId>) {
        match self.kind(outer) {
            TypeKind::Struct(declared) if (index as usize) < declared.members.len() => {
                let ty = Some(declared.members.as_slice()[index as usize].ty);
                (self.add_step(Step { ty, member_of: Some((step, index)), ..*self.step(step) }), ty)
            }
            _ => (step, None),
        }
    }

    fn copy_object(&mut self, instruction: &Instruction<'_>) -> Result<(), Error> {
        need!(instruction, 4);
        let original = self.ids.get(instruction.word(3));
        if let Some(pointer) = self.pointer(instruction.word(3)) {
            self.touch(pointer, false);
        }
        if let Definition::Pointer(_)
        | Definition::Handle(_)
        | Definition::SampledImage(_)
        | Definition::HeapSlot(_) = original
        {
            self.ids.define(instruction.word(2), original);
        }
        Ok(())
    }

    fn array_length_query(&mut self, instruction: &Instruction<'_>) -> Result<(), Error> {
        need!(instruction, 5);
        if let Some(block) = self.pointer(instruction.word(3)) {
            let array = self
                .step(block)
                .ty
                .map_or(block, |ty| self.member(block, ty, instruction.word(4)).0);
            self.touch(array, false);
        }
        Ok(())
    }

    fn depth_comparison(&mut self, sampled_image: u32) {
        let handles = match self.ids.get(sampled_image) {
            Definition::SampledImage(at) => {
                let pair = Instruction::at(self.bytes, at as usize);
                [pair.word(3), pair.word(4)]
            }
            _ => [sampled_image; 2],
        };
        for handle in handles {
            let Definition::Handle(variable) = self.ids.get(handle) else { continue };
            if let Role::Descriptor(index) = self.variables[variable as usize].role {
                self.module.descriptors[index as usize].compares_depth = true;
            }
        }
    }

    fn untyped_access_chain(&mut self, instruction: &Instruction<'_>) -> Result<(), Error> {
        need!(instruction, 5);
        let Some(base) = self.pointer(instruction.word(4)) else { return Ok(()) };
        let mut ty = self.type_operand(instruction, 3)?;
        let Role::Heap(heap) = self.variables[self.step(base).tracked as usize].role else {
            // Seen as another type, the variable's own members cannot be told apart.
            self.follow(base, self.step(base).ty.filter(|own| *own == ty), instruction, 5);
            return Ok(());
        };
        self.touch(base, true);
        let mut stride = None;
        for index in 5..instruction.len() {
            ty = match self.kind(ty) {
                TypeKind::Array(array) => {
                    stride = array.stride;
                    array.element
                }
                TypeKind::Struct(declared) => {
                    let member = self.member_index(instruction.word(index));
                    let member = member.and_then(|member| declared.members.get(member as usize));
                    member.map_or(ty, |member| member.ty)
                }
                _ => break,
            };
        }
        if let Some(kind) = self.descriptor_kind(StorageClass::UNIFORM_CONSTANT, ty, &Notes::NONE) {
            let index = self.heap_accesses.len() as u32;
            self.heap_accesses.push(HeapAccess { heap, kind, ty, stride });
            self.module.events.push(Event::Heap(index));
            self.ids.define(instruction.word(2), Definition::HeapSlot(index));
        } else {
            self.ids.define(instruction.word(2), Definition::Pointer(base));
        }
        Ok(())
    }

    /// Gives a heap's buffer descriptor the block type that it is read as.
    fn heap_buffer(&mut self, instruction: &Instruction<'_>) -> Result<(), Error> {
        need!(instruction, 4);
        let (slot, result) = (self.ids.get(instruction.word(3)), self.ids.get(instruction.word(1)));
        if let (Definition::HeapSlot(index), Definition::PlainType(at)) = (slot, result) {
            let pointer = Instruction::at(self.bytes, at as usize);
            if pointer.opcode == op::TypePointer {
                let block = self.type_operand(&pointer, 3)?;
                let access = &mut self.heap_accesses[index as usize];
                if matches!(
                    access.kind,
                    DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer
                ) {
                    access.ty = block;
                }
            }
        }
        Ok(())
    }
}

/// Passes over arithmetic, labels and branches, which are most instructions and touch no variable.
#[inline(always)]
fn next_that_matters<'a>(cursor: &mut Cursor<'a>) -> Option<Instruction<'a>> {
    static IS_PASSED_OVER: [bool; 256] = {
        let (mut table, mut opcode) = ([false; 256], 0);
        while opcode < 256 {
            table[opcode as usize] = matches!(
                opcode,
                op::Line
                    | op::VectorShuffle..=op::CompositeInsert
                    | op::SNegate..=op::LogicalNot
                    | op::IEqual..=op::Not
                    | op::LoopMerge..=op::Return
            );
            opcode += 1;
        }
        table
    };
    loop {
        match cursor.next() {
            Some(found) if found.opcode < 256 && IS_PASSED_OVER[found.opcode as usize] => {}
            other => return other,
        }
    }
}
