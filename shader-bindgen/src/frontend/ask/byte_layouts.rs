//! The layout of a struct in a byte-address buffer, from where a load found each of its scalars.
//!
//! No module states that layout, so one is written here that does. From then on the struct is
//! reflected, hashed and generated as any other.

use super::machine::{Id, Program, Type, Value};
use crate::model::source_types::STRUCT_BUFFER;
use spirv::{Decoration, Op, StorageClass};
use spirv_reflect_core::{Scalar, ScalarKind, raw::Instruction};

/// The sections of a module, in their order.
const NAMES: usize = 0;
const DECORATIONS: usize = 1;
const DECLARATIONS: usize = 2;

/// A type of the new module, as one loaded value shows it.
struct Placed {
    id: Id,
    start: u32,
    end: u32,
    /// The stride of a matrix, or of those in an array, and whether it stores rows.
    matrix: Option<(u32, bool)>,
}

pub(super) struct LayoutModule<'a> {
    program: &'a Program,
    sections: [Vec<u32>; 3],
    last_id: Id,
    buffers: u32,
}

impl<'a> LayoutModule<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, sections: Default::default(), last_id: 0, buffers: 0 }
    }

    /// Adds a buffer of structs that lie `size` apart, or as far as they reach. Returns that stride.
    pub fn add(&mut self, ty: Id, loaded: &Value, size: u32) -> Option<u32> {
        let element = self.place(ty, loaded).filter(|placed| placed.start == 0)?;
        let stride = size.max(element.end);
        let array = self.declare(Op::TypeRuntimeArray, &[element.id]);
        let block = self.declare(Op::TypeStruct, &[array]);
        let class = StorageClass::StorageBuffer as u32;
        let pointer = self.declare(Op::TypePointer, &[class, block]);
        let variable = self.next_id();
        self.write(DECLARATIONS, Op::Variable, &[pointer, variable, class]);
        self.name(Op::Name, &[variable], &format!("{STRUCT_BUFFER}{}", self.buffers));
        self.decorate(&[array], Decoration::ArrayStride, &[stride]);
        self.decorate(&[block], Decoration::Block, &[]);
        self.decorate(&[block, 0], Decoration::Offset, &[0]);
        self.buffers += 1;
        Some(stride)
    }

    /// `None` if it has no buffer.
    pub fn finish(self) -> Option<Vec<u8>> {
        let header = [spirv::MAGIC_NUMBER, 0x10300, 0, self.last_id + 1, 0];
        let preamble = [2 << 16 | Op::Capability as u32, 1, 3 << 16 | Op::MemoryModel as u32, 0, 1];
        let words = header.into_iter().chain(preamble).chain(self.sections.concat());
        (self.buffers > 0).then(|| words.flat_map(u32::to_le_bytes).collect())
    }

    fn place(&mut self, ty: Id, loaded: &Value) -> Option<Placed> {
        if let Value::Stored(scalar, start) = *loaded {
            let end = start.checked_add(scalar.size())?;
            return Some(Placed { id: self.scalar(scalar), start, end, matrix: None });
        }
        match *self.program.types.get(&ty)? {
            Type::Vector(..) => self.vector(loaded.parts()),
            Type::Matrix(..) => self.matrix(loaded.parts()),
            Type::Array(element, _) => self.array(element, loaded.parts()),
            Type::Struct(ref members) => self.structure(ty, members, loaded.parts()),
            _ => None,
        }
    }

    fn vector(&mut self, lanes: &[Value]) -> Option<Placed> {
        let (scalar, start) = stored(lanes.first()?)?;
        spacing(lanes).filter(|step| *step == scalar.size())?;
        let lane = self.scalar(scalar);
        let count = lanes.len() as u32;
        let id = self.declare(Op::TypeVector, &[lane, count]);
        Some(Placed { id, start, end: start.checked_add(count * scalar.size())?, matrix: None })
    }

    fn matrix(&mut self, columns: &[Value]) -> Option<Placed> {
        let first = columns.first()?.parts();
        let (scalar, start) = stored(first.first()?)?;
        let across = spacing(columns)?;
        let down = spacing(first)?;
        let is_even = columns.iter().all(|column| spacing(column.parts()) == Some(down));
        let end = stored(columns.last()?.parts().last()?)?.1.checked_add(scalar.size())?;
        let lane = self.scalar(scalar);
        let column = self.declare(Op::TypeVector, &[lane, first.len() as u32]);
        let id = self.declare(Op::TypeMatrix, &[column, columns.len() as u32]);
        let matrix = Some((across.max(down), across < down));
        (is_even && across.min(down) == scalar.size()).then_some(Placed { id, start, end, matrix })
    }

    fn array(&mut self, element: Id, elements: &[Value]) -> Option<Placed> {
        let first = self.place(element, elements.first()?)?;
        let stride = if elements.len() == 1 { first.end - first.start } else { spacing(elements)? };
        let mut steps = (0..).step_by(stride.max(1) as usize).zip(elements);
        steps.all(|(distance, other)| is_shifted(&elements[0], other, distance)).then_some(())?;
        let uint = self.scalar(Scalar::new(ScalarKind::Uint, 32));
        let length = self.next_id();
        self.write(DECLARATIONS, Op::Constant, &[uint, length, elements.len() as u32]);
        let id = self.declare(Op::TypeArray, &[first.id, length]);
        self.decorate(&[id], Decoration::ArrayStride, &[stride]);
        Some(Placed {
            id,
            end: first.end.checked_add(stride.checked_mul(elements.len() as u32 - 1)?)?,
            ..first
        })
    }

    fn structure(&mut self, ty: Id, types: &[Id], values: &[Value]) -> Option<Placed> {
        let members = types.iter().zip(values).map(|(ty, value)| self.place(*ty, value));
        let members: Vec<_> = members.collect::<Option<_>>()?;
        let start = members.first()?.start;
        let end = members.last()?.end;
        let id = self
            .declare(Op::TypeStruct, &members.iter().map(|member| member.id).collect::<Vec<_>>());
        let program = self.program;
        self.name(Op::Name, &[id], program.names.get(&ty).map_or("", String::as_str));
        for (index, member) in (0..).zip(&members) {
            self.name(Op::MemberName, &[id, index], program.member_name(ty, index as usize));
            self.decorate(&[id, index], Decoration::Offset, &[member.start.checked_sub(start)?]);
            if let Some((stride, has_rows)) = member.matrix {
                let order = if has_rows { Decoration::RowMajor } else { Decoration::ColMajor };
                self.decorate(&[id, index], order, &[]);
                self.decorate(&[id, index], Decoration::MatrixStride, &[stride]);
            }
        }
        Some(Placed { id, start, end, matrix: None })
    }

    fn scalar(&mut self, scalar: Scalar) -> Id {
        match scalar.kind {
            ScalarKind::Float => self.declare(Op::TypeFloat, &[scalar.bits.into()]),
            kind => {
                self.declare(Op::TypeInt, &[scalar.bits.into(), (kind == ScalarKind::Int).into()])
            }
        }
    }

    fn next_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    fn declare(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.next_id();
        self.write(DECLARATIONS, op, &[&[id], operands].concat());
        id
    }

    fn name(&mut self, op: Op, target: &[u32], name: &str) {
        let mut instruction = Instruction { opcode: op as u16, operands: target.to_vec() };
        instruction.set_string(target.len(), name);
        self.write(NAMES, op, &instruction.operands);
    }

    /// `target` is a type, or a struct and the index of a member.
    fn decorate(&mut self, target: &[u32], decoration: Decoration, values: &[u32]) {
        let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
        self.write(DECORATIONS, op, &[target, &[decoration as u32], values].concat());
    }

    fn write(&mut self, section: usize, op: Op, operands: &[u32]) {
        self.sections[section].push((operands.len() as u32 + 1) << 16 | op as u32);
        self.sections[section].extend(operands);
    }
}

fn stored(value: &Value) -> Option<(Scalar, u32)> {
    if let Value::Stored(scalar, offset) = *value { Some((scalar, offset)) } else { None }
}

/// The distance from each value to the next, if it is always the same.
fn spacing(values: &[Value]) -> Option<u32> {
    let mut steps = values.windows(2).map(|pair| pair[1].offset()?.checked_sub(pair[0].offset()?));
    let first = steps.next()?;
    first.filter(|_| steps.all(|step| step == first))
}

/// Whether every scalar of `other` lies this far after its match in `first`.
fn is_shifted(first: &Value, other: &Value, distance: u64) -> bool {
    match (first, other) {
        (Value::Stored(_, a), Value::Stored(_, b)) => u64::from(*a) + distance == u64::from(*b),
        (Value::List(a), Value::List(b)) => {
            a.iter().zip(b.iter()).all(|(a, b)| is_shifted(a, b, distance))
        }
        _ => false,
    }
}
