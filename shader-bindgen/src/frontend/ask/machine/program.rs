//! A probe's SPIR-V, sorted for running.

use crate::frontend::binary::{Instruction, instructions};
use spirv::{Decoration, Op};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::collections::{BTreeMap, HashMap};

pub(crate) type Id = u32;

pub(crate) enum Type {
    Scalar(Scalar),
    Vector(Id, u32),
    Matrix(Id, u32),
    /// A runtime array has no length.
    Array(Id, Option<u32>),
    Struct(Vec<Id>),
    Pointer(Id),
}

#[derive(Default)]
pub(crate) struct Program {
    pub types: HashMap<Id, Type>,
    /// Of types, and of strings.
    pub names: HashMap<Id, String>,
    pub member_names: HashMap<(Id, u32), String>,
    pub strides: HashMap<Id, u32>,
    pub offsets: HashMap<(Id, u32), u32>,
    pub printf: Option<Id>,
    /// Every entry function of a probe prints all answers.
    pub entry: Option<Id>,
    /// Constants and variables.
    pub globals: Vec<Instruction>,
    pub functions: BTreeMap<Id, Vec<Instruction>>,
}

impl Program {
    pub fn read(spirv: &[u8]) -> Self {
        let mut program = Self::default();
        let mut function = None;
        let mut numbers = HashMap::new();
        for instruction in instructions(spirv) {
            match (instruction.op(), &instruction.operands[..]) {
                (Some(Op::Function), &[_, id, ..]) => function = Some(id),
                (Some(Op::Constant), &[_, id, number, ..]) => drop(numbers.insert(id, number)),
                _ => program.declare(&instruction, &numbers),
            }
            match function {
                Some(id) => program.functions.entry(id).or_default().push(instruction),
                None => program.globals.push(instruction),
            }
        }
        program
    }

    fn declare(&mut self, instruction: &Instruction, numbers: &HashMap<Id, u32>) {
        let scalar = |kind, bits: u32| Type::Scalar(Scalar::new(kind, bits.clamp(1, 64) as u8));
        let Some(op) = instruction.op() else { return };
        let (id, ty) = match (op, &instruction.operands[..]) {
            (Op::TypeBool, &[id]) => (id, scalar(ScalarKind::Bool, 32)),
            (Op::TypeInt, &[id, bits, 0]) => (id, scalar(ScalarKind::Uint, bits)),
            (Op::TypeInt, &[id, bits, _]) => (id, scalar(ScalarKind::Int, bits)),
            (Op::TypeFloat, &[id, bits]) => (id, scalar(ScalarKind::Float, bits)),
            (Op::TypeVector, &[id, lane, lanes]) => (id, Type::Vector(lane, lanes)),
            (Op::TypeMatrix, &[id, column, columns]) => (id, Type::Matrix(column, columns)),
            (Op::TypeArray, &[id, element, length]) => {
                (id, Type::Array(element, numbers.get(&length).copied()))
            }
            (Op::TypeRuntimeArray, &[id, element]) => (id, Type::Array(element, None)),
            (Op::TypeStruct, &[id, ref members @ ..]) => (id, Type::Struct(members.into())),
            (Op::TypePointer, &[id, _, pointee]) => (id, Type::Pointer(pointee)),
            _ => return self.annotate(op, instruction),
        };
        // Parts come first, so that no type contains itself.
        let parts = match &ty {
            Type::Vector(part, _) | Type::Matrix(part, _) | Type::Array(part, _) => &[*part][..],
            Type::Struct(members) => members,
            _ => &[],
        };
        if parts.iter().all(|part| self.types.contains_key(part)) {
            self.types.entry(id).or_insert(ty);
        }
    }

    fn annotate(&mut self, op: Op, instruction: &Instruction) {
        const STRIDE: u32 = Decoration::ArrayStride as u32;
        const OFFSET: u32 = Decoration::Offset as u32;
        match (op, &instruction.operands[..]) {
            (Op::Name | Op::String, &[id, ..]) => {
                drop(self.names.insert(id, instruction.string(1).0))
            }
            (Op::MemberName, &[id, index, ..]) => {
                drop(self.member_names.insert((id, index), instruction.string(2).0))
            }
            (Op::Decorate, &[id, STRIDE, stride]) => drop(self.strides.insert(id, stride)),
            (Op::MemberDecorate, &[id, index, OFFSET, offset]) => {
                self.offsets.insert((id, index), offset);
            }
            (Op::TypeForwardPointer, &[id, _]) => {
                self.types.entry(id).or_insert(Type::Pointer(0));
            }
            (Op::EntryPoint, &[_, id, ..]) => self.entry = Some(id),
            (Op::ExtInstImport, &[id, ..]) if instruction.string(1).0.ends_with("DebugPrintf") => {
                self.printf = Some(id)
            }
            _ => {}
        }
    }

    /// A scalar type, or the lane of a vector or a matrix.
    pub fn lane(&self, ty: Id) -> Option<Scalar> {
        match *self.types.get(&ty)? {
            Type::Scalar(scalar) => Some(scalar),
            Type::Vector(part, _) | Type::Matrix(part, _) => self.lane(part),
            _ => None,
        }
    }

    /// The type of a composite's part, and its distance from the start in a buffer.
    pub fn part(&self, ty: Id, index: u32) -> Option<(Id, Option<u32>)> {
        Some(match *self.types.get(&ty)? {
            Type::Vector(lane, _) => (lane, index.checked_mul(self.lane(lane)?.size())),
            Type::Matrix(column, _) => (column, None),
            Type::Array(element, _) => {
                (element, self.strides.get(&ty).and_then(|stride| stride.checked_mul(index)))
            }
            Type::Struct(ref members) => {
                (*members.get(index as usize)?, self.offsets.get(&(ty, index)).copied())
            }
            _ => return None,
        })
    }

    pub fn part_count(&self, ty: Id) -> Option<u32> {
        match *self.types.get(&ty)? {
            Type::Vector(_, count) | Type::Matrix(_, count) => Some(count),
            Type::Array(_, length) => length,
            Type::Struct(ref members) => Some(members.len() as u32),
            _ => None,
        }
    }

    pub fn member_name(&self, ty: Id, index: usize) -> &str {
        self.member_names.get(&(ty, index as u32)).map_or("", String::as_str)
    }
}
