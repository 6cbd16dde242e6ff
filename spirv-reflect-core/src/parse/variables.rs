//! Global variables: sorting them into descriptors, blocks, stage variables and heaps.

use super::{
    Parser,
    annotations::{Flag, Notes, Number},
    ids::Definition,
};
use crate::{
    Access, Block, BuiltIn, Descriptor, DescriptorKind, Dimension, Error, ErrorKind, Heap,
    LooseUniform, StorageClass, TypeId, TypeKind, VariableId, collections::order, numbers::op,
    words::Instruction,
};
use alloc::{string::String, vec::Vec};

/// A variable whose use is tracked.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub id: VariableId,
    pub role: Role,
    /// One more than the index of the latest entry point found to use it.
    pub last_user: u32,
}

/// Which of the module's lists holds a variable, and where.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Descriptor(u32),
    PushConstant(u32),
    ShaderRecord(u32),
    LooseUniform(u32),
    Input(TypeId),
    Output(TypeId),
    Heap(Heap),
}

impl<'a> Parser<'a, '_> {
    pub(super) fn define_variable(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        need!(instruction, 4);
        let (id, class) = (VariableId(instruction.word(2)), StorageClass(instruction.word(3)));
        if !matches!(
            class,
            StorageClass::INPUT
                | StorageClass::OUTPUT
                | StorageClass::UNIFORM
                | StorageClass::UNIFORM_CONSTANT
                | StorageClass::STORAGE_BUFFER
                | StorageClass::PUSH_CONSTANT
                | StorageClass::SHADER_RECORD_BUFFER
                | StorageClass::ATOMIC_COUNTER
                | StorageClass::TILE_ATTACHMENT
        ) {
            return Ok(());
        }
        let ty = attempt!(self.variable_type(instruction));
        let role = match (class, ty) {
            (StorageClass::INPUT, Some(ty)) => Role::Input(ty),
            (StorageClass::OUTPUT, Some(ty)) => Role::Output(ty),
            _ => {
                let notes = attempt!(self.notes(id.0));
                match (notes.get(Number::BuiltIn), ty) {
                    (Some(built_in), _) if built_in == BuiltIn::RESOURCE_HEAP.0 => {
                        Role::Heap(Heap::Resource)
                    }
                    (Some(built_in), _) if built_in == BuiltIn::SAMPLER_HEAP.0 => {
                        Role::Heap(Heap::Sampler)
                    }
                    (_, Some(ty)) => {
                        attempt!(self.declare_resource(id, class, ty, &notes, instruction))
                    }
                    (_, None) => return Ok(()),
                }
            }
        };
        self.track_variable(Variable { id, role, last_user: 0 }, ty);
        Ok(())
    }

    /// The type of what the variable holds. An untyped variable need not say.
    fn variable_type(&mut self, variable: &Instruction<'_>) -> Result<Option<TypeId>, Error> {
        if variable.opcode == op::UntypedVariableKHR {
            return (variable.len() > 4).then(|| self.type_operand(variable, 4)).transpose();
        }
        match self.ids.get(variable.word(1)) {
            Definition::PlainType(at) => {
                let pointer = Instruction::at(self.bytes, at as usize);
                if pointer.opcode != op::TypePointer {
                    return Err(variable.malformed());
                }
                Ok(Some(attempt!(self.type_operand(&pointer, 3))))
            }
            _ => Err(variable.error(ErrorKind::UndefinedId(variable.word(1)))),
        }
    }

    fn declare_resource(
        &mut self,
        id: VariableId,
        class: StorageClass,
        ty: TypeId,
        notes: &Notes,
        instruction: &Instruction<'_>,
    ) -> Result<Role, Error> {
        if let StorageClass::PUSH_CONSTANT | StorageClass::SHADER_RECORD_BUFFER = class {
            let members = self.module.as_struct(ty).map_or(&[][..], |block| &block.members);
            let (work, offset) =
                (members.len(), members.iter().filter_map(|member| member.offset).min());
            attempt!(self.spend(work, instruction.at));
            let offset = offset.unwrap_or(0);
            let size = self.module[ty].size.map(|end| end - offset);
            let block = Block { id, name: notes.name(self.bytes), ty, offset, size, used: false };
            let (list, role): (_, fn(u32) -> Role) = match class {
                StorageClass::PUSH_CONSTANT => {
                    (&mut self.module.push_constants, Role::PushConstant)
                }
                _ => (&mut self.module.shader_records, Role::ShaderRecord),
            };
            list.push(block);
            return Ok(role(list.len() as u32 - 1));
        }
        let element = self.module.without_arrays(ty);
        match self.descriptor_kind(class, element, notes) {
            Some(kind) => {
                let descriptor = attempt!(self.descriptor(id, kind, ty, notes, instruction));
                self.module.descriptors.push(descriptor);
                Ok(Role::Descriptor(self.module.descriptors.len() as u32 - 1))
            }
            None => {
                let std140_type = self.std140.lay_out(&mut self.module.types, ty);
                self.module.loose_uniforms.push(LooseUniform {
                    id,
                    name: notes.name(self.bytes),
                    ty,
                    std140_type: std140_type.map_err(|kind| instruction.error(kind))?,
                    location: notes.get(Number::Location),
                    used: false,
                });
                Ok(Role::LooseUniform(self.module.loose_uniforms.len() as u32 - 1))
            }
        }
    }

    /// `None` for plain data outside a buffer.
    pub(super) fn descriptor_kind(
        &self,
        class: StorageClass,
        ty: TypeId,
        notes: &Notes,
    ) -> Option<DescriptorKind> {
        Some(match (class, self.kind(ty)) {
            (StorageClass::ATOMIC_COUNTER, _) => DescriptorKind::AtomicCounter,
            (StorageClass::STORAGE_BUFFER, _) => DescriptorKind::StorageBuffer,
            (StorageClass::UNIFORM, TypeKind::Struct(block)) if block.is_buffer_block => {
                DescriptorKind::StorageBuffer
            }
            (StorageClass::UNIFORM, _) => DescriptorKind::UniformBuffer,
            (_, TypeKind::HeapBuffer(StorageClass::UNIFORM)) => DescriptorKind::UniformBuffer,
            (_, TypeKind::HeapBuffer(_)) => DescriptorKind::StorageBuffer,
            (_, TypeKind::Sampler) => DescriptorKind::Sampler,
            (_, TypeKind::AccelerationStructure) => DescriptorKind::AccelerationStructure,
            (_, TypeKind::Image(_)) if notes.has(Flag::WeightImage) => {
                DescriptorKind::SampleWeightImage
            }
            (_, TypeKind::Image(_)) if notes.has(Flag::BlockMatchImage) => {
                DescriptorKind::BlockMatchImage
            }
            (_, TypeKind::Image(image)) => match (image.dimension, image.storage) {
                (Dimension::SUBPASS_DATA, _) => DescriptorKind::InputAttachment,
                (Dimension::BUFFER, true) => DescriptorKind::StorageTexelBuffer,
                (Dimension::BUFFER, false) => DescriptorKind::UniformTexelBuffer,
                (_, true) => DescriptorKind::StorageImage,
                (_, false) => DescriptorKind::SampledImage,
            },
            (_, TypeKind::SampledImage(image)) => match image.dimension {
                Dimension::BUFFER => DescriptorKind::UniformTexelBuffer,
                _ => DescriptorKind::CombinedImageSampler,
            },
            (_, TypeKind::Other(op::TypeTensorARM)) => DescriptorKind::Tensor,
            (_, TypeKind::Other(_)) => DescriptorKind::Unknown,
            _ => return None,
        })
    }

    fn descriptor(
        &mut self,
        id: VariableId,
        kind: DescriptorKind,
        declared_type: TypeId,
        notes: &Notes,
        instruction: &Instruction<'_>,
    ) -> Result<Descriptor<'a>, Error> {
        let (mut ty, mut dimensions, mut count) = (declared_type, Vec::new(), Some(1_u32));
        while let TypeKind::Array(array) = self.kind(ty) {
            dimensions.push(array.length);
            count = match count
                .zip(array.length.get())
                .map(|(outer, inner)| outer.checked_mul(inner))
            {
                Some(None) => {
                    return Err(
                        instruction.error(ErrorKind::LimitExceeded("2^32 descriptors in an array"))
                    );
                }
                product => product.flatten(),
            };
            ty = array.element;
        }
        let (mut access, mut work) = (notes.access(), dimensions.len());
        match (kind, self.kind(ty)) {
            (DescriptorKind::StorageBuffer, TypeKind::Struct(block))
                if !block.members.is_empty() =>
            {
                access.read &= block.members.iter().any(|member| member.access.read);
                access.write &= block.members.iter().any(|member| member.access.write);
                work += block.members.len();
            }
            (
                DescriptorKind::StorageBuffer
                | DescriptorKind::StorageImage
                | DescriptorKind::StorageTexelBuffer
                | DescriptorKind::AtomicCounter
                | DescriptorKind::Tensor
                | DescriptorKind::Unknown,
                _,
            ) => {}
            _ => access = Access { read: true, write: false },
        }
        attempt!(self.spend(work, instruction.at));
        Ok(Descriptor {
            id,
            name: notes.name(self.bytes),
            set: notes.get(Number::Set),
            binding: notes.get(Number::Binding),
            kind,
            ty,
            declared_type,
            dimensions,
            count,
            access,
            used: false,
            compares_depth: false,
            input_attachment_index: notes.get(Number::InputAttachment),
            counter: notes.get(Number::Counter).map(VariableId),
            user_type: notes.user_type(self.bytes),
            offset: notes.get(Number::Offset),
        })
    }

    /// Finds counters by each compiler's naming, since the decoration for them is rarely there.
    pub(super) fn link_counters(&mut self) {
        let descriptors = &mut self.module.descriptors;
        let is_storage = |d: &Descriptor<'_>| matches!(d.kind, DescriptorKind::StorageBuffer);
        let mut counters = Vec::new();
        for counter in descriptors.iter().filter(|d| is_storage(d)) {
            let name = &*counter.name;
            let owner = (name.strip_prefix("counter.var."))
                .or_else(|| name.strip_suffix("@count"))
                .or_else(|| name.strip_suffix(".counter"));
            if let Some(owner) = owner {
                counters.push((String::from(owner), counter.id));
            }
        }
        if counters.is_empty() {
            return;
        }
        let by_owner = order(counters.len(), &|a, b| counters[a].0.cmp(&counters[b].0));
        for buffer in descriptors.iter_mut().filter(|d| is_storage(d) && d.counter.is_none()) {
            let name = buffer.name.strip_suffix(".elements").unwrap_or(&buffer.name);
            let found = by_owner.binary_search_by(|&index| counters[index].0.as_str().cmp(name));
            buffer.counter = found.ok().map(|at| counters[by_owner[at]].1);
        }
    }
}
