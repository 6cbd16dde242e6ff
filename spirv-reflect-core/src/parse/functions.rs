//! Function bodies: which variables and members each uses, and which functions it calls.

use super::{
    annotations::Decorations,
    callbacks::callback_operands,
    constants,
    definitions::{Definition, Definitions, Role, VariablePointer},
    descriptors::descriptor_kind,
};
use crate::{
    binary::{
        Instruction, Instructions,
        numbers::{LAST_CORE_OPCODE, op},
    },
    error::Result,
    model::{
        DescriptorKind, Function, FunctionId, Heap, HeapAccess, MemberPath, MemberPathId,
        StorageClass, TypeId, TypeKind, VariableId, VariableUse,
    },
};
use alloc::{collections::BTreeSet, vec::Vec};
use core::{cell::Cell, mem};

/// What the module's functions do.
#[derive(Default)]
pub(super) struct Bodies<'a> {
    pub bodies: Vec<Body<'a>>,
    pub member_paths: Vec<MemberPath>,
    /// The images and samplers that take part in a depth comparison.
    pub depth_compared: BTreeSet<VariableId>,
    /// The buffers whose runtime array's length is asked for.
    pub length_queried: BTreeSet<VariableId>,
    /// A length is asked for through a pointer that leads to no known variable.
    pub queries_unknown_length: bool,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub function: Function,
    pub calls: Vec<Instruction<'a>>,
    /// Ids that other instructions name, of which those that are functions are run.
    pub callbacks: Vec<u32>,
    pub heap_accesses: Vec<HeapAccess>,
    /// The word offset of the latest entry point whose calls were traced to this function.
    pub last_visitor: Cell<usize>,
}

pub(super) fn read<'a>(
    ids: &mut Definitions<'a>,
    mut instructions: Instructions<'a>,
) -> Result<Bodies<'a>> {
    let all = Bodies { bodies: Vec::with_capacity(4), ..Bodies::default() };
    let mut reader = BodyReader { ids, all, body: Body::default() };
    let mut open_function = None;
    while let Some(instruction) = instructions.next().transpose()? {
        match (instruction.opcode, open_function) {
            (op::Function, None) => {
                let [_, id, _control, _type] = instruction.operands()?;
                open_function = Some(id);
                reader.body.function.uses = Vec::with_capacity(32);
            }
            (op::FunctionEnd, Some(id)) => {
                reader.finish_function(id);
                open_function = None;
            }
            // Ignoring a misplaced decoration could give a wrong layout.
            (op::Function | op::FunctionEnd | op::Decorate | op::MemberDecorate, _) => {
                return Err(instruction.malformed());
            }
            _ => reader.read(&instruction)?,
        }
    }
    if open_function.is_some() { Err(instructions.truncated()) } else { Ok(reader.all) }
}

struct BodyReader<'d, 'a> {
    ids: &'d mut Definitions<'a>,
    all: Bodies<'a>,
    /// That of the function being read.
    body: Body<'a>,
}

impl<'a> BodyReader<'_, 'a> {
    fn finish_function(&mut self, id: u32) {
        self.ids.define(id, Definition::Function(FunctionId(self.all.bodies.len() as u32)));
        self.all.bodies.push(mem::take(&mut self.body));
    }

    fn read(&mut self, instruction: &Instruction<'a>) -> Result<()> {
        match instruction.opcode {
            op::Load => {
                let [_, result, pointer] = instruction.operands()?;
                if let Some(pointer) = self.ids.pointer(pointer) {
                    self.note_use(pointer, true);
                    self.ids.define(result, Definition::Loaded(pointer.variable));
                }
            }
            op::AccessChain | op::InBoundsAccessChain => {
                let [_, result, base] = instruction.operands()?;
                self.access_chain(result, self.ids.pointer(base), instruction.operands_from(3));
            }
            op::PtrAccessChain | op::InBoundsPtrAccessChain => {
                let [_, result, base, _element] = instruction.operands()?;
                self.access_chain(result, self.ids.pointer(base), instruction.operands_from(4));
            }
            op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR => {
                self.untyped_access_chain(instruction)?
            }
            op::ArrayLength => {
                let [_, _, block, member] = instruction.operands()?;
                if let Some(block) = self.ids.pointer(block) {
                    let array = self.member(block, Some(member));
                    self.note_use(array, false);
                    self.all.length_queried.insert(block.variable);
                } else {
                    self.all.queries_unknown_length = true;
                }
            }
            op::CopyObject => self.copy_object(instruction)?,
            op::BufferPointerEXT => self.heap_buffer(instruction)?,
            op::FunctionCall => {
                let [_, _, _function] = instruction.operands()?;
                self.body.calls.push(*instruction);
                self.use_whole(instruction.operands_from(3));
            }
            op::SampledImage => {
                let [_, result, image, sampler] = instruction.operands()?;
                self.ids.define(result, Definition::SampledImage([image, sampler]));
            }
            op::ImageSampleDrefImplicitLod
            | op::ImageSampleDrefExplicitLod
            | op::ImageSampleProjDrefImplicitLod
            | op::ImageSampleProjDrefExplicitLod
            | op::ImageDrefGather => self.depth_comparison(instruction.operand(2).unwrap_or(0)),
            op::ExtInst | op::ExtInstWithForwardRefsKHR => {
                let set = instruction.operand(2).map(|id| self.ids.get(id));
                if !matches!(set, Some(Definition::DebugSet)) {
                    self.use_whole(instruction.operands_from(4));
                }
            }
            op::Store | op::CopyMemory | op::CopyMemorySized => {
                self.use_whole(instruction.operands_from(0).take(2))
            }
            op::AtomicStore | op::ReturnValue => self.use_whole(instruction.operand(0)),
            op::AtomicLoad
            | op::AtomicExchange..=op::AtomicXor
            | op::ImageTexelPointer
            | op::ConvertPtrToU
            | op::Bitcast => self.use_whole(instruction.operand(2)),
            op::Variable => self.use_whole(instruction.operand(3)),
            op::Select | op::Phi | op::PtrEqual..=op::PtrDiff => {
                self.use_whole(instruction.operands_from(2))
            }
            // No earlier instruction but a call names a function.
            opcode @ op::EnqueueKernel.. => {
                let callbacks =
                    callback_operands(instruction).filter_map(|at| instruction.operand(at));
                self.body.callbacks.extend(callbacks);
                // Any operand of an extension's instruction may be a pointer.
                if opcode > LAST_CORE_OPCODE {
                    self.use_whole(instruction.operands_from(0));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn note_use(&mut self, pointer: VariablePointer, whole: bool) {
        let VariablePointer { variable, member, .. } = pointer;
        self.body.function.uses.push(VariableUse { variable, member, whole });
    }

    /// Counts each pointer among these ids as a use of all that it points to.
    fn use_whole(&mut self, operands: impl IntoIterator<Item = u32>) {
        for id in operands {
            if let Some(pointer) = self.ids.pointer(id) {
                self.note_use(pointer, true);
            }
        }
    }

    /// Defines `result` as the member that the indices lead to.
    fn access_chain(
        &mut self,
        result: u32,
        base: Option<VariablePointer>,
        indices: impl Iterator<Item = u32>,
    ) {
        let Some(mut pointer) = base else { return };
        for index in indices {
            match pointer.ty.map(|ty| &self.ids.types[ty].kind) {
                Some(TypeKind::Array(array)) => pointer.ty = Some(array.element),
                Some(TypeKind::Struct(_)) => {
                    pointer = self.member(pointer, constants::number(self.ids, index))
                }
                _ => break,
            }
        }
        self.note_use(pointer, false);
        self.ids.define(result, Definition::Pointer(pointer));
    }

    /// A pointer to a member of a struct. Without such a member, one to an unknown part of it.
    fn member(&mut self, outer: VariablePointer, index: Option<u32>) -> VariablePointer {
        let (Some(index), Some(ty)) = (index, self.member_type(outer.ty, index)) else {
            return VariablePointer { ty: None, ..outer };
        };
        let path = MemberPathId(self.all.member_paths.len() as u32);
        if self.all.member_paths.is_empty() {
            self.all.member_paths = Vec::with_capacity(32);
        }
        self.all.member_paths.push(MemberPath { parent: outer.member, index });
        VariablePointer { member: Some(path), ty: Some(ty), ..outer }
    }

    fn member_type(&self, outer: Option<TypeId>, index: Option<u32>) -> Option<TypeId> {
        Some(self.ids.types.as_struct(outer?)?.members.get(index? as usize)?.ty)
    }

    fn copy_object(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let [_, result, original] = instruction.operands()?;
        let definition = *self.ids.get(original);
        match definition {
            Definition::Pointer(pointer) => self.note_use(pointer, false),
            Definition::Loaded(_) | Definition::SampledImage(_) | Definition::HeapSlot(_) => {}
            _ => return Ok(()),
        }
        self.ids.define(result, definition);
        Ok(())
    }

    fn depth_comparison(&mut self, sampled_image: u32) {
        let handles = match *self.ids.get(sampled_image) {
            Definition::SampledImage(pair) => pair,
            _ => [sampled_image; 2],
        };
        for handle in handles {
            if let Definition::Loaded(variable) = *self.ids.get(handle) {
                self.all.depth_compared.insert(variable);
            }
        }
    }

    fn untyped_access_chain(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let [_, result, base_type, base] = instruction.operands()?;
        let Some(base) = self.ids.pointer(base) else { return Ok(()) };
        let ty = self.ids.ty(base_type, instruction)?;
        let indices = instruction.operands_from(4);
        let Role::Heap(heap) = base.role else {
            // Seen as another type, the variable's own members cannot be told apart.
            let base = VariablePointer { ty: base.ty.filter(|own| *own == ty), ..base };
            self.access_chain(result, Some(base), indices);
            return Ok(());
        };
        self.note_use(base, true);
        match self.heap_access(heap, ty, indices) {
            Some(access) => {
                self.ids.define(result, Definition::HeapSlot(self.body.heap_accesses.len()));
                self.body.heap_accesses.push(access);
            }
            None => self.ids.define(result, Definition::Pointer(base)),
        }
        Ok(())
    }

    /// What the indices take from a heap that is seen as `ty`; `None` for plain data.
    fn heap_access(
        &self,
        heap: Heap,
        mut ty: TypeId,
        indices: impl Iterator<Item = u32>,
    ) -> Option<HeapAccess> {
        let mut stride = None;
        for index in indices {
            match &self.ids.types[ty].kind {
                TypeKind::Array(array) => (ty, stride) = (array.element, array.stride),
                TypeKind::Struct(_) => {
                    ty = self
                        .member_type(Some(ty), constants::number(self.ids, index))
                        .unwrap_or(ty);
                }
                _ => break,
            }
        }
        let class = StorageClass::UNIFORM_CONSTANT;
        let kind = descriptor_kind(class, &self.ids.types[ty].kind, &Decorations::default())?;
        Some(HeapAccess { heap, kind, ty, stride })
    }

    /// Gives a heap's buffer descriptor the block type that it is read as.
    fn heap_buffer(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let [result_type, _, slot] = instruction.operands()?;
        let (index, pointer) = match (*self.ids.get(slot), *self.ids.get(result_type)) {
            (Definition::HeapSlot(index), Definition::UnlistedType(ty))
                if ty.opcode == op::TypePointer =>
            {
                (index, ty)
            }
            _ => return Ok(()),
        };
        let [_, _, block] = pointer.operands()?;
        let block = self.ids.ty(block, &pointer)?;
        if let Some(HeapAccess {
            kind: DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer,
            ty,
            ..
        }) = self.body.heap_accesses.get_mut(index)
        {
            *ty = block;
        }
        Ok(())
    }
}
