//! Entry points: their modes, their interfaces, and what their call graphs reach.

use super::{
    annotations::Decorations,
    constants,
    definitions::{Definition, Definitions, Role, VariablePointer},
    functions::Bodies,
};
use crate::{
    binary::{Instruction, numbers::op, text},
    error::{ErrorKind, Result},
    model::{
        EntryPoint, ExecutionMode, ExecutionModeKind, FunctionId, Interpolation, Member, Operand,
        Stage, StageVariable, TypeId, TypeKind,
    },
};
use alloc::vec::Vec;

pub(super) struct EntryPointReader<'d, 'a> {
    pub ids: &'d Definitions<'a>,
    pub bodies: &'d Bodies<'a>,
    pub version: (u8, u8),
}

impl<'a> EntryPointReader<'_, 'a> {
    pub fn read(&self, instruction: &Instruction<'a>) -> Result<EntryPoint<'a>> {
        let [model, function] = instruction.operands()?;
        let name = instruction.string(2);
        let mut entry = EntryPoint {
            name: text(name),
            stage: Stage::from_execution_model(model),
            execution_modes: Vec::new(),
            workgroup_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            heap_accesses: Vec::new(),
            samplings: Vec::new(),
            listed_resources: (self.version >= (1, 4)).then(Vec::new),
            used: Vec::with_capacity(32),
            functions: Vec::with_capacity(8),
        };
        self.trace_calls(function, instruction, &mut entry)?;
        for id in instruction.operands_from(2 + (name.len() + 1).div_ceil(4)) {
            if let Some(variable) = self.ids.pointer(id) {
                self.add_to_interface(variable, instruction, &mut entry)?;
            }
        }
        if let Some(listed) = &mut entry.listed_resources {
            listed.sort_unstable();
            listed.dedup();
        }
        self.read_modes(function, &mut entry)?;
        if let Stage::Compute | Stage::Task | Stage::Mesh | Stage::Kernel = entry.stage {
            entry.workgroup_size = self.built_in_workgroup_size().or(entry.workgroup_size);
        }
        Ok(entry)
    }

    fn function(&self, id: u32, user: &Instruction<'_>) -> Result<FunctionId> {
        match *self.ids.get(id) {
            Definition::Function(function) => Ok(function),
            _ => Err(user.error(ErrorKind::UndefinedId(id))),
        }
    }

    /// Collects what each function uses that `root` reaches.
    fn trace_calls(
        &self,
        root: u32,
        instruction: &Instruction<'_>,
        entry: &mut EntryPoint<'a>,
    ) -> Result<()> {
        let visitor = instruction.word_offset();
        let reach = |function: FunctionId, reached: &mut Vec<FunctionId>| {
            if self.bodies.bodies[function.0 as usize].last_visitor.replace(visitor) != visitor {
                reached.push(function);
            }
        };
        reach(self.function(root, instruction)?, &mut entry.functions);
        let mut done = 0;
        while let Some(function) = entry.functions.get(done) {
            done += 1;
            let body = &self.bodies.bodies[function.0 as usize];
            let steps = 1 + body.function.uses.len() + 2 * body.calls.len() + body.callbacks.len();
            self.ids.budget.spend(steps, instruction.word_offset())?;
            entry.used.extend(body.function.uses.iter().map(|used| used.variable));
            entry.heap_accesses.extend(&body.heap_accesses);
            for &id in &body.callbacks {
                if let Definition::Function(callback) = *self.ids.get(id) {
                    reach(callback, &mut entry.functions);
                }
            }
            for call in &body.calls {
                let [_, _, callee] = call.operands()?;
                reach(self.function(callee, call)?, &mut entry.functions);
            }
        }
        entry.functions.sort_unstable();
        // Uses come in runs, and a shorter list is sorted faster.
        entry.used.dedup();
        entry.used.sort_unstable();
        entry.used.dedup();
        entry.heap_accesses.sort();
        entry.heap_accesses.dedup();
        Ok(())
    }

    fn add_to_interface(
        &self,
        pointer: VariablePointer,
        instruction: &Instruction<'_>,
        entry: &mut EntryPoint<'a>,
    ) -> Result<()> {
        let used = entry.uses(pointer.variable);
        let (list, ty) = match (pointer.role, pointer.ty) {
            (Role::Input, Some(ty)) => (&mut entry.inputs, ty),
            (Role::Output, Some(ty)) => (&mut entry.outputs, ty),
            _ => {
                if let Some(listed) = &mut entry.listed_resources {
                    listed.push(pointer.variable);
                }
                return Ok(());
            }
        };
        // Before SPIR-V 1.4, an interface may name a variable twice.
        self.ids.budget.spend(list.len() / 16, instruction.word_offset())?;
        if self.version >= (1, 4) || !list.iter().any(|known| known.id == pointer.variable) {
            list.push(self.stage_variable(pointer, ty, entry.stage, used)?);
        }
        Ok(())
    }

    fn stage_variable(
        &self,
        pointer: VariablePointer,
        declared: TypeId,
        stage: Stage,
        used: bool,
    ) -> Result<StageVariable<'a>> {
        let types = &self.ids.types;
        let mut decorations = Decorations::default();
        self.ids.decode(pointer.variable.0, &mut decorations)?;
        let (vk_format, members) = match &types[types.without_arrays(declared)].kind {
            TypeKind::Scalar(scalar) => (scalar.vk_format(1), &[][..]),
            TypeKind::Vector(vector) => (vector.scalar.vk_format(vector.lanes), &[][..]),
            TypeKind::Matrix(matrix) => (matrix.scalar.vk_format(matrix.rows), &[][..]),
            TypeKind::Struct(block) => (None, &block.members[..]),
            _ => (None, &[][..]),
        };
        self.ids.budget.spend(members.len(), 0)?;
        let is_built_in = decorations.io.built_in.is_some()
            || !members.is_empty() && members.iter().all(|member| member.io.built_in.is_some());
        let (ty, per_vertex_array) = match &types[declared].kind {
            TypeKind::Array(array) if is_arrayed(stage, pointer.role, &decorations, members) => {
                (array.element, Some(declared))
            }
            _ => (declared, None),
        };
        Ok(StageVariable {
            id: pointer.variable,
            name: decorations.name,
            ty,
            per_vertex_array,
            io: decorations.io,
            is_built_in,
            locations: if is_built_in { 0 } else { types[ty].locations },
            vk_format,
            used,
        })
    }

    fn read_modes(&self, function: u32, entry: &mut EntryPoint<'a>) -> Result<()> {
        // The last comes first, so the first of two workgroup sizes stands.
        for mode in self.ids.annotations.instructions(function) {
            self.ids.budget.spend(1 + mode.operand_count(), mode.word_offset())?;
            if !matches!(mode.opcode, op::ExecutionMode | op::ExecutionModeId) {
                continue;
            }
            let [_, kind] = mode.operands()?;
            let kind = ExecutionModeKind(kind);
            // Some assemblers' input gives `LocalSizeId` under the opcode for literals.
            let by_id =
                mode.opcode == op::ExecutionModeId || kind == ExecutionModeKind::LOCAL_SIZE_ID;
            let operand = |value| match by_id {
                true => constants::operand(self.ids, value),
                false => Operand { value, spec_id: None, expression: None },
            };
            let operands: Vec<_> = mode.operands_from(2).map(operand).collect();
            if let ExecutionModeKind::LOCAL_SIZE | ExecutionModeKind::LOCAL_SIZE_ID = kind {
                let is_known = |id| !by_id || constants::scalar(self.ids, id).is_some();
                let all_known = mode.operands_from(2).all(is_known);
                entry.workgroup_size = operands[..].try_into().ok().filter(|_| all_known);
            }
            entry.execution_modes.push(ExecutionMode { kind, operands });
        }
        entry.execution_modes.reverse();
        Ok(())
    }

    /// The constant that is decorated `WorkgroupSize`, which overrules the execution modes.
    fn built_in_workgroup_size(&self) -> Option<[Operand; 3]> {
        let (ids, id) = (self.ids, self.ids.annotations.workgroup_size?);
        let axis = |index| match constants::part(ids, id, index) {
            Some(part) => constants::scalar(ids, part).map(|_| constants::operand(ids, part)),
            None => {
                let value = constants::lane(ids, id, index)?.bits as u32;
                Some(Operand { value, spec_id: None, expression: ids.expression(id) })
            }
        };
        Some([axis(0)?, axis(1)?, axis(2)?])
    }
}

/// Whether the stage sees this variable once for each vertex or primitive, in an array.
fn is_arrayed(
    stage: Stage,
    role: Role,
    decorations: &Decorations<'_>,
    members: &[Member<'_>],
) -> bool {
    use spirv::BuiltIn::{TessCoord, TessLevelInner, TessLevelOuter};
    let io = &decorations.io;
    match (stage, role) {
        (Stage::TessellationControl, _)
        | (Stage::TessellationEvaluation | Stage::Geometry, Role::Input) => {
            let built_in = io.built_in.and_then(|built_in| spirv::BuiltIn::from_u32(built_in.0));
            let is_patch = io.patch || members.first().is_some_and(|member| member.io.patch);
            !is_patch && !matches!(built_in, Some(TessLevelOuter | TessLevelInner | TessCoord))
        }
        (Stage::Mesh, Role::Output) => !decorations.per_task,
        (Stage::Fragment, Role::Input) => io.interpolation == Interpolation::PerVertex,
        _ => false,
    }
}
