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
    usage::{Step, Touch},
    words::Instruction,
};
use alloc::vec::Vec;

#[derive(Default)]
pub(super) struct Bodies {
    pub functions: Vec<Function>,
    /// What all functions do, one function after another.
    pub events: Vec<Event>,
    pub pointers: Vec<Pointer>,
    pub heap_accesses: Vec<HeapAccess>,
}

pub(super) struct Function {
    pub first_event: usize,
    pub end_event: usize,
    /// One more than the index of the latest entry point found to reach it.
    pub last_caller: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    /// A use of the variable with this index.
    Touch(u32, Touch),
    /// A call, by where it is.
    Call(u32),
    /// An index into [`Bodies::heap_accesses`].
    Heap(u32),
}

/// A pointer into a tracked variable.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    /// An index into `Parser::variables`.
    pub variable: u32,
    /// An index into `Module::steps`.
    step: u32,
    /// What it points to, while members can still be told apart.
    ty: Option<TypeId>,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn track_variable(&mut self, variable: Variable, ty: Option<TypeId>) {
        let pointer = Pointer {
            variable: self.variables.len() as u32,
            step: self.module.steps.len() as u32,
            ty,
        };
        if pointer.variable == 0 {
            self.bodies.pointers.reserve(48);
            self.bodies.events.reserve(64);
        }
        self.module.steps.push(Step { variable: variable.id, member_of: None });
        self.variables.push(variable);
        self.define_tracked(variable.id.0, pointer);
    }

    #[inline(always)]
    fn define_tracked(&mut self, id: u32, pointer: Pointer) {
        self.ids.define(id, Definition::Pointer(self.bodies.pointers.len() as u32));
        self.bodies.pointers.push(pointer);
    }

    #[inline(always)]
    pub(super) fn pointer(&self, id: u32) -> Option<Pointer> {
        match self.ids.get(id) {
            Definition::Pointer(index) => Some(self.bodies.pointers.as_slice()[index as usize]),
            _ => None,
        }
    }

    #[inline(always)]
    fn touch(&mut self, pointer: Pointer, whole: bool) {
        self.bodies
            .events
            .push(Event::Touch(pointer.variable, Touch { step: pointer.step, whole }));
    }

    /// Counts each pointer among words `first..end` as a use of all that it points to.
    #[inline(always)]
    fn touch_operands(&mut self, instruction: &Instruction<'_>, first: usize, end: usize) {
        let mut index = first;
        while index < end && index < instruction.len {
            if let Some(pointer) = self.pointer(instruction.word(index)) {
                self.touch(pointer, true);
            }
            index += 1;
        }
    }

    pub(super) fn read_functions(&mut self, mut at: usize) -> Result<(), Error> {
        let (bytes, end) = (self.bytes, self.bytes.len() >> 2);
        let mut open = None;
        while at < end {
            let instruction = Instruction::at(bytes, at);
            if !instruction.fits() {
                return Err(instruction.misfit());
            }
            match instruction.opcode {
                op::Load => {
                    need!(instruction, 4);
                    if let Some(pointer) = self.pointer(instruction.word(3)) {
                        self.touch(pointer, true);
                        self.ids.define(instruction.word(2), Definition::Handle(pointer.variable));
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
                    open = Some((instruction.word(2), self.bodies.events.len()));
                }
                op::FunctionEnd => {
                    let Some((id, first_event)) = open.take() else {
                        return Err(instruction.malformed());
                    };
                    self.ids.define(id, Definition::Function(self.bodies.functions.len() as u32));
                    let end_event = self.bodies.events.len();
                    self.bodies.functions.push(Function { first_event, end_event, last_caller: 0 });
                }
                op::FunctionCall => {
                    need!(instruction, 4);
                    self.bodies.events.push(Event::Call(at as u32));
                    self.touch_operands(&instruction, 4, instruction.len);
                }
                op::ExtInst | op::ExtInstWithForwardRefsKHR
                    if matches!(self.ids.get(instruction.word(3)), Definition::DebugSet) => {}
                op::ExtInst | op::ExtInstWithForwardRefsKHR => {
                    self.touch_operands(&instruction, 5, instruction.len);
                }
                op::CopyObject => attempt!(self.copy_object(&instruction)),
                op::ArrayLength => attempt!(self.array_length_query(&instruction)),
                op::SampledImage => {
                    need!(instruction, 5);
                    self.ids.define(instruction.word(2), Definition::SampledImage(at as u32));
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
                    self.touch_operands(&instruction, 3, instruction.len)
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
                    self.touch_operands(&instruction, 1, instruction.len)
                }
                _ => {}
            }
            at += instruction.len;
        }
        if open.is_some() { Err(Error::new(ErrorKind::Truncated, end)) } else { Ok(()) }
    }

    #[inline(always)]
    fn access_chain(
        &mut self,
        instruction: &Instruction<'_>,
        first_index: usize,
    ) -> Result<(), Error> {
        need!(instruction, first_index);
        if let Some(base) = self.pointer(instruction.word(3)) {
            self.follow(base, instruction, first_index);
        }
        Ok(())
    }

    /// Defines the chain's result as the member that its indices lead to.
    fn follow(&mut self, mut pointer: Pointer, instruction: &Instruction<'_>, mut index: usize) {
        while let (true, Some(ty)) = (index < instruction.len, pointer.ty) {
            match self.kind(ty) {
                TypeKind::Array(array) => pointer.ty = Some(array.element),
                TypeKind::Struct(_) => match self.scalar_constant(instruction.word(index)) {
                    Some(member) => pointer = self.member(pointer, member.bits as u32),
                    None => pointer.ty = None,
                },
                _ => break,
            }
            index += 1;
        }
        self.touch(pointer, false);
        self.define_tracked(instruction.word(2), pointer);
    }

    fn member(&mut self, of: Pointer, index: u32) -> Pointer {
        let ty = match of.ty {
            Some(ty) => match self.kind(ty) {
                TypeKind::Struct(declared) if (index as usize) < declared.members.len() => {
                    declared.members.as_slice()[index as usize].ty
                }
                _ => return Pointer { ty: None, ..of },
            },
            None => return of,
        };
        let step = self.module.steps.len() as u32;
        let variable = self.variables.as_slice()[of.variable as usize].id;
        self.module.steps.push(Step { variable, member_of: Some((of.step, index)) });
        Pointer { variable: of.variable, step, ty: Some(ty) }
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
            let array = self.member(block, instruction.word(4));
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
        let Role::Heap(heap) = self.variables[base.variable as usize].role else {
            // Seen as another type, the variable's own members cannot be told apart.
            self.follow(Pointer { ty: base.ty.filter(|own| *own == ty), ..base }, instruction, 5);
            return Ok(());
        };
        self.touch(base, true);
        let mut stride = None;
        for index in 5..instruction.len {
            ty = match self.kind(ty) {
                TypeKind::Array(array) => {
                    stride = array.stride;
                    array.element
                }
                TypeKind::Struct(declared) => {
                    let member = self.scalar_constant(instruction.word(index));
                    let member =
                        member.and_then(|member| declared.members.get(member.bits as usize));
                    member.map_or(ty, |member| member.ty)
                }
                _ => break,
            };
        }
        if let Some(kind) = self.descriptor_kind(StorageClass::UNIFORM_CONSTANT, ty, &Notes::NONE) {
            let index = self.bodies.heap_accesses.len() as u32;
            self.bodies.heap_accesses.push(HeapAccess { heap, kind, ty, stride });
            self.bodies.events.push(Event::Heap(index));
            self.ids.define(instruction.word(2), Definition::HeapSlot(index));
        } else {
            self.define_tracked(instruction.word(2), base);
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
                let access = &mut self.bodies.heap_accesses[index as usize];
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
