//! Global variables: sorting them into descriptors, blocks, stage variables and heaps.

use super::{
    annotations::Decorations,
    definitions::{Definition, Definitions, Role, VariablePointer},
    descriptors::{descriptor, descriptor_kind},
    functions::Bodies,
};
use crate::{
    analysis::{layout::Layouter, layout_rule::LayoutRule},
    binary::{Instruction, numbers::op},
    error::{ErrorKind, Result},
    model::{
        Block, BuiltIn, Descriptor, DescriptorKind, EntryPoint, Heap, LooseUniform, StorageClass,
        TypeId, VariableId,
    },
};
use alloc::{borrow::Cow, vec::Vec};

/// The storage classes whose variables the host or another stage sees.
const INTERFACE_CLASSES: [StorageClass; 9] = [
    StorageClass::INPUT,
    StorageClass::OUTPUT,
    StorageClass::UNIFORM,
    StorageClass::UNIFORM_CONSTANT,
    StorageClass::STORAGE_BUFFER,
    StorageClass::PUSH_CONSTANT,
    StorageClass::SHADER_RECORD_BUFFER,
    StorageClass::ATOMIC_COUNTER,
    StorageClass::TILE_ATTACHMENT,
];

/// What a ray-tracing stage is handed. Only the use of such a variable is traced.
const INCOMING_CLASSES: [StorageClass; 3] = [
    StorageClass(spirv::StorageClass::IncomingRayPayloadKHR as u32),
    StorageClass(spirv::StorageClass::HitAttributeKHR as u32),
    StorageClass(spirv::StorageClass::IncomingCallableDataKHR as u32),
];

#[derive(Default)]
pub(super) struct Resources<'a> {
    pub descriptors: Vec<Descriptor<'a>>,
    pub push_constants: Vec<Block<'a>>,
    pub shader_records: Vec<Block<'a>>,
    pub loose_uniforms: Vec<LooseUniform<'a>>,
    /// Only loose uniforms need one.
    std140: Option<Layouter>,
}

impl<'a> Resources<'a> {
    /// Defines a global variable, and lists it if it is a resource.
    pub fn define(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
    ) -> Result<()> {
        let [_, id, class] = instruction.operands()?;
        let class = StorageClass(class);
        let variable = VariableId(id);
        if !INTERFACE_CLASSES.contains(&class) {
            if INCOMING_CLASSES.contains(&class) {
                let role = Role::Resource;
                let pointer = VariablePointer { variable, role, member: None, ty: None };
                ids.define(id, Definition::Pointer(pointer));
            }
            return Ok(());
        }
        let ty = variable_type(ids, instruction)?;
        let role = match (class, ty) {
            (StorageClass::INPUT, Some(_)) => Role::Input,
            (StorageClass::OUTPUT, Some(_)) => Role::Output,
            _ => {
                let mut decorations = Decorations::default();
                ids.decode(id, &mut decorations)?;
                match (decorations.io.built_in, ty) {
                    (Some(BuiltIn::RESOURCE_HEAP), _) => Role::Heap(Heap::Resource),
                    (Some(BuiltIn::SAMPLER_HEAP), _) => Role::Heap(Heap::Sampler),
                    (_, None) => return Ok(()),
                    (_, Some(ty)) => {
                        self.list(ids, ty, &decorations, instruction)?;
                        Role::Resource
                    }
                }
            }
        };
        let pointer = VariablePointer { variable, role, member: None, ty };
        ids.define(id, Definition::Pointer(pointer));
        Ok(())
    }

    pub fn mark_uses(&mut self, entry_points: &[EntryPoint<'_>], bodies: &Bodies<'_>) {
        // Most modules have one entry point, whose list is sorted already.
        let mut used = Cow::from(entry_points.first().map_or(&[][..], |first| &first.used));
        if entry_points.len() > 1 {
            used = entry_points.iter().flat_map(|entry| &entry.used).copied().collect();
            used.to_mut().sort_unstable();
        }
        let is_used = |id| used.binary_search(&id).is_ok();
        for descriptor in &mut self.descriptors {
            descriptor.used = is_used(descriptor.id);
            descriptor.compares_depth = bodies.depth_compared.contains(&descriptor.id);
            descriptor.length_is_queried = bodies.length_queried.contains(&descriptor.id)
                || bodies.queries_unknown_length
                    && descriptor.kind == DescriptorKind::StorageBuffer;
        }
        for block in self.push_constants.iter_mut().chain(&mut self.shader_records) {
            block.used = is_used(block.id);
        }
        for uniform in &mut self.loose_uniforms {
            uniform.used = is_used(uniform.id);
        }
    }

    fn list(
        &mut self,
        ids: &mut Definitions<'a>,
        ty: TypeId,
        decorations: &Decorations<'a>,
        variable: &Instruction<'_>,
    ) -> Result<()> {
        let [_, id, class] = variable.operands()?;
        let (id, class) = (VariableId(id), StorageClass(class));
        let element = &ids.types[ids.types.without_arrays(ty)].kind;
        match (class, descriptor_kind(class, element, decorations)) {
            (StorageClass::PUSH_CONSTANT, _) => {
                self.push_constants.push(block(ids, ty, decorations, variable)?)
            }
            (StorageClass::SHADER_RECORD_BUFFER, _) => {
                self.shader_records.push(block(ids, ty, decorations, variable)?)
            }
            (_, Some(kind)) => {
                self.descriptors.push(descriptor(ids, kind, ty, decorations, variable)?)
            }
            (_, None) => {
                let std140 = self.std140.get_or_insert_with(|| Layouter::new(LayoutRule::Std140));
                let std140_type = std140.lay_out(&mut ids.types, ty);
                let std140_type = std140_type.map_err(|kind| variable.error(kind))?;
                let (name, location) = (decorations.name.clone(), decorations.io.location);
                self.loose_uniforms.push(LooseUniform {
                    id,
                    name,
                    ty,
                    std140_type,
                    location,
                    used: false,
                });
            }
        }
        Ok(())
    }
}

/// The type of what the variable holds. An untyped variable need not say.
fn variable_type(ids: &mut Definitions<'_>, variable: &Instruction<'_>) -> Result<Option<TypeId>> {
    if variable.opcode == op::UntypedVariableKHR {
        return variable.operand(3).map(|id| ids.ty(id, variable)).transpose();
    }
    let [pointer_type] = variable.operands()?;
    match *ids.get(pointer_type) {
        Definition::UnlistedType(pointer) if pointer.opcode == op::TypePointer => {
            let [_, _, pointee] = pointer.operands()?;
            ids.ty(pointee, &pointer).map(Some)
        }
        Definition::UnlistedType(_) => Err(variable.malformed()),
        _ => Err(variable.error(ErrorKind::UndefinedId(pointer_type))),
    }
}

fn block<'a>(
    ids: &Definitions<'a>,
    ty: TypeId,
    decorations: &Decorations<'a>,
    variable: &Instruction<'_>,
) -> Result<Block<'a>> {
    let [_, id] = variable.operands()?;
    let members = ids.types.as_struct(ty).map_or(&[][..], |block| &block.members);
    ids.budget.spend(members.len(), variable.word_offset())?;
    let offset = members.iter().filter_map(|member| member.offset).min().unwrap_or(0);
    let size = ids.types[ty].size.map(|end| end - offset);
    Ok(Block { id: VariableId(id), name: decorations.name.clone(), ty, offset, size, used: false })
}
