//! Entry points: their modes, their interfaces, and what their call graphs reach.

use super::{
    Parser,
    annotations::Flag,
    ids::Definition,
    strings::Text,
    variables::{Role, Variable},
};
use crate::{
    EntryPoint, Error, ErrorKind, ExecutionMode, ExecutionModeKind, Operand, Stage, StageVariable,
    TypeId, TypeKind, collections::sorted, numbers::op, usage::Event, words::Instruction,
};
use alloc::vec::Vec;

impl<'a> Parser<'a, '_> {
    #[inline(never)]
    pub(super) fn read_entry_points(&mut self) -> Result<(), Error> {
        let ((mut at, count), mut index) = (self.entry_points, 0);
        self.module.entry_points.reserve_exact(count);
        while index < count {
            let instruction = Instruction::at(self.bytes, at);
            at += instruction.len();
            if instruction.opcode != op::EntryPoint {
                continue;
            }
            index += 1;
            let name = Text::of(&instruction, 3);
            let (name, interface) = (name.read(self.bytes), 4 + (name.length(self.bytes) >> 2));
            let mut entry = EntryPoint {
                name,
                stage: Stage::from_execution_model(instruction.word(1)),
                execution_modes: Vec::new(),
                workgroup_size: None,
                inputs: Vec::new(),
                outputs: Vec::new(),
                heap_accesses: Vec::new(),
                listed_resources: if self.module.version.1 >= 4 { Some(Vec::new()) } else { None },
                used: Vec::with_capacity(8),
                function: attempt!(self.callee(&instruction, 2)) as u32,
                callees: Vec::new(),
            };
            attempt!(self.trace_calls(&instruction, index as u32, &mut entry));
            attempt!(self.read_interface(&instruction, interface, index as u32, &mut entry));
            attempt!(self.read_modes(&instruction, &mut entry));
            self.module.entry_points.push(entry);
        }
        Ok(())
    }

    /// The function that word `index` names.
    fn callee(&self, instruction: &Instruction<'_>, index: usize) -> Result<usize, Error> {
        match self.ids.get(instruction.word(index)) {
            Definition::Function(function) => Ok(function as usize),
            _ => Err(instruction.error(ErrorKind::UndefinedId(instruction.word(index)))),
        }
    }

    /// Visits each reachable function once, marking it and the variables it uses with `stamp`.
    fn trace_calls(
        &mut self,
        instruction: &Instruction<'_>,
        stamp: u32,
        entry: &mut EntryPoint<'a>,
    ) -> Result<(), Error> {
        let mut pending = Vec::new();
        let mut next = Some(entry.function as usize);
        while let Some(start) = next {
            let mut at = start + 1;
            let function = &mut self.module.events.as_mut_slice()[start];
            let is_new =
                !matches!(*function, Event::Function { last_caller } if last_caller == stamp);
            *function = Event::Function { last_caller: stamp };
            if is_new && start != entry.function as usize {
                entry.callees.push(start as u32);
            }
            while is_new && at < self.module.events.len() {
                match self.module.events.as_slice()[at] {
                    Event::Function { .. } => break,
                    Event::Touch { step, .. } => {
                        let tracked = self.step(step).tracked;
                        let variable = &mut self.variables.as_mut_slice()[tracked as usize];
                        if variable.last_user != stamp {
                            variable.last_user = stamp;
                            entry.used.push(variable.id.0);
                            let role = variable.role;
                            self.mark_used(role);
                        }
                    }
                    Event::Call(call) => {
                        pending.push(attempt!(
                            self.callee(&Instruction::at(self.bytes, call as usize), 3)
                        ));
                    }
                    Event::Heap(access) => {
                        entry.heap_accesses.push(self.heap_accesses[access as usize])
                    }
                }
                at += 1;
            }
            attempt!(self.spend(at - start, instruction.at));
            next = pending.pop();
        }
        entry.used.sort_unstable();
        if entry.heap_accesses.len() > 1 {
            entry.heap_accesses = sorted(&entry.heap_accesses);
            entry.heap_accesses.dedup();
        }
        Ok(())
    }

    fn mark_used(&mut self, role: Role) {
        match role {
            Role::Descriptor(index) => self.module.descriptors[index as usize].used = true,
            Role::PushConstant(index) => self.module.push_constants[index as usize].used = true,
            Role::ShaderRecord(index) => self.module.shader_records[index as usize].used = true,
            Role::LooseUniform(index) => self.module.loose_uniforms[index as usize].used = true,
            Role::Input(_) | Role::Output(_) | Role::Heap(_) => {}
        }
    }

    fn read_interface(
        &mut self,
        instruction: &Instruction<'_>,
        mut index: usize,
        stamp: u32,
        entry: &mut EntryPoint<'a>,
    ) -> Result<(), Error> {
        while index < instruction.len() {
            let pointer = self.pointer(instruction.word(index));
            index += 1;
            let Some(pointer) = pointer else { continue };
            let variable = self.variables.as_slice()[self.step(pointer).tracked as usize];
            let (ty, list, is_input) = match (variable.role, &mut entry.listed_resources) {
                (Role::Input(ty), _) => (ty, &mut entry.inputs, true),
                (Role::Output(ty), _) => (ty, &mut entry.outputs, false),
                (_, Some(listed)) => {
                    listed.push(variable.id.0);
                    continue;
                }
                (_, None) => continue,
            };
            // Before SPIR-V 1.4, an interface may name a variable twice.
            attempt!(self.spend(list.len() >> 4, instruction.at));
            if self.module.version.1 >= 4 || !list.iter().any(|known| known.id.0 == variable.id.0) {
                list.push(attempt!(self.stage_variable(
                    variable,
                    ty,
                    entry.stage,
                    is_input,
                    stamp
                )));
            }
        }
        if let Some(listed) = &mut entry.listed_resources {
            listed.sort_unstable();
        }
        Ok(())
    }

    #[inline]
    fn stage_variable(
        &mut self,
        variable: Variable,
        declared: TypeId,
        stage: Stage,
        is_input: bool,
        stamp: u32,
    ) -> Result<StageVariable<'a>, Error> {
        let notes = attempt!(self.notes(variable.id.0));
        let io = notes.io(self.bytes);
        let (mut is_built_in, mut patch, mut work) = (io.built_in.is_some(), io.patch, 0);
        let innermost = self.kind(self.module.without_arrays(declared));
        let vk_format = match innermost {
            TypeKind::Scalar(scalar) => scalar.vk_format(1),
            TypeKind::Vector(vector) => vector.scalar.vk_format(vector.lanes),
            TypeKind::Matrix(matrix) => matrix.scalar.vk_format(matrix.rows),
            TypeKind::Struct(block) => {
                if let Some(first) = block.members.first() {
                    is_built_in |= block.members.iter().all(|member| member.io.built_in.is_some());
                    patch |= first.io.patch;
                    work = block.members.len();
                }
                None
            }
            _ => None,
        };
        attempt!(self.spend(work, 0));
        let is_per_vertex = match (stage, is_input) {
            (Stage::TessellationControl, _)
            | (Stage::TessellationEvaluation | Stage::Geometry, true) => {
                !patch && !is_per_invocation(io.built_in)
            }
            (Stage::Mesh, false) => !notes.has(Flag::PerTask),
            (Stage::Fragment, true) => notes.has(Flag::PerVertex),
            _ => false,
        };
        let (ty, per_vertex_array) = match self.kind(declared) {
            TypeKind::Array(array) if is_per_vertex => (array.element, Some(declared)),
            _ => (declared, None),
        };
        Ok(StageVariable {
            id: variable.id,
            name: notes.name(self.bytes),
            ty,
            per_vertex_array,
            io,
            is_built_in,
            locations: if is_built_in {
                0
            } else {
                self.module.types.as_slice()[ty.0 as usize].locations
            },
            vk_format,
            used: variable.last_user == stamp,
        })
    }

    fn read_modes(
        &mut self,
        instruction: &Instruction<'_>,
        entry: &mut EntryPoint<'a>,
    ) -> Result<(), Error> {
        let mut next = self.ids.slot(instruction.word(2)).annotations;
        while next != 0 {
            let link = self.annotations[next as usize - 1];
            let mode = Instruction::at(self.bytes, link.at as usize);
            next = link.next;
            attempt!(self.spend(mode.len(), mode.at));
            if mode.opcode != op::ExecutionMode && mode.opcode != op::ExecutionModeId {
                continue;
            }
            let kind = ExecutionModeKind(mode.word(2));
            // Some assemblers' input gives `LocalSizeId` under the opcode for literals.
            let by_id =
                mode.opcode == op::ExecutionModeId || kind == ExecutionModeKind::LOCAL_SIZE_ID;
            let mut operands = Vec::with_capacity(mode.len() - 3);
            for index in 3..mode.len() {
                let value = mode.word(index);
                operands.push(if by_id {
                    self.operand(value)
                } else {
                    Operand { value, spec_id: None, expression: None }
                });
            }
            if let ExecutionModeKind::LOCAL_SIZE | ExecutionModeKind::LOCAL_SIZE_ID = kind {
                let known = !by_id
                    || (3..mode.len()).all(|at| self.scalar_constant(mode.word(at)).is_some());
                entry.workgroup_size = operands[..].try_into().ok().filter(|_| known);
            }
            entry.execution_modes.push(ExecutionMode { kind, operands });
        }
        entry.execution_modes.reverse();
        if let (Some(id), Stage::Compute | Stage::Task | Stage::Mesh | Stage::Kernel) =
            (self.workgroup_size, entry.stage)
        {
            let axis = |index| match self.part(id, index) {
                Some(part) => self.scalar_constant(part).map(|_| self.operand(part)),
                None => self.lane(id, index).map(|lane| Operand {
                    value: lane.bits as u32,
                    spec_id: None,
                    expression: self.expression(id),
                }),
            };
            if let (Some(x), Some(y), Some(z)) = (axis(0), axis(1), axis(2)) {
                entry.workgroup_size = Some([x, y, z]);
            }
        }
        Ok(())
    }
}

/// Whether this is a built-in that is not repeated for each vertex, even if it is an array.
fn is_per_invocation(built_in: Option<crate::BuiltIn>) -> bool {
    use spirv::BuiltIn::{TessCoord, TessLevelInner, TessLevelOuter};
    built_in.is_some_and(|built_in| {
        [TessLevelOuter, TessLevelInner, TessCoord].iter().any(|b| *b as u32 == built_in.0)
    })
}
