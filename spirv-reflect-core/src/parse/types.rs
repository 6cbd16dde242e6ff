//! Type declarations.

use super::{
    Parser,
    annotations::{Flag, Notes, Number},
    ids::Definition,
};
use crate::{
    Access, Array, ArrayLength, Dimension, Error, ErrorKind, Image, ImageFormat, Io, Matrix,
    Member, Pointer, Scalar, ScalarKind, StorageClass, Struct, TypeId, TypeKind, Vector, measure,
    numbers::op, words::Instruction,
};
use alloc::{borrow::Cow, vec, vec::Vec};

/// Structs up to this size keep their members' notes on the stack.
const FEW_MEMBERS: usize = 6;

const BLANK_MEMBER: Member<'static> = Member {
    name: Cow::Borrowed(""),
    ty: TypeId(0),
    offset: None,
    access: Access { read: true, write: true },
    io: Io::NONE,
};

impl<'a> Parser<'a, '_> {
    pub(super) fn define_type(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        need!(instruction, 2);
        let id = instruction.word(1);
        match instruction.opcode {
            op::TypePointer | op::TypeForwardPointer | op::TypeUntypedPointerKHR => {
                self.define_pointer(instruction)
            }
            op::TypeVoid | op::TypeFunction | op::TypeOpaque | op::TypeEvent..=op::TypePipe => {
                self.ids.define(id, Definition::PlainType(instruction.at as u32));
                Ok(())
            }
            op::TypeInt | op::TypeFloat => {
                self.define_as(TypeKind::Scalar(attempt!(scalar(instruction))), instruction)
            }
            op::TypeVector | op::TypeVectorIdEXT => {
                let kind = attempt!(self.vector(instruction));
                self.define_as(kind, instruction)
            }
            op::TypeArray | op::TypeRuntimeArray => {
                let array = attempt!(self.array(instruction));
                self.define_as(TypeKind::Array(array), instruction)
            }
            op::TypeStruct => {
                let declared = attempt!(self.structure(instruction));
                self.define_as(TypeKind::Struct(declared), instruction)
            }
            _ => {
                let kind = attempt!(self.rarer_kind(instruction));
                self.define_as(kind, instruction)
            }
        }
    }

    fn rarer_kind(&mut self, instruction: &Instruction<'a>) -> Result<TypeKind<'a>, Error> {
        Ok(match instruction.opcode {
            op::TypeBool => TypeKind::Scalar(Scalar::new(ScalarKind::Bool, 32)),
            op::TypeMatrix => attempt!(self.matrix(instruction)),
            op::TypeImage => attempt!(self.image(instruction)),
            op::TypeSampler => TypeKind::Sampler,
            op::TypeSampledImage => match *attempt!(self.kind_of_operand(instruction, 2)) {
                TypeKind::Image(image) => TypeKind::SampledImage(image),
                _ => return Err(instruction.malformed()),
            },
            op::TypeAccelerationStructureKHR => TypeKind::AccelerationStructure,
            op::TypeBufferEXT => TypeKind::HeapBuffer(StorageClass(instruction.word(2))),
            other => TypeKind::Other(other),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn define_as(
        &mut self,
        kind: TypeKind<'a>,
        instruction: &Instruction<'_>,
    ) -> Result<(), Error> {
        match measure::push(&mut self.module.types, kind) {
            Ok(ty) => {
                self.ids.define(instruction.word(1), Definition::Type(ty));
                Ok(())
            }
            Err(kind) => Err(instruction.error(kind)),
        }
    }

    fn push_type(
        &mut self,
        kind: TypeKind<'a>,
        instruction: &Instruction<'_>,
    ) -> Result<TypeId, Error> {
        match measure::push(&mut self.module.types, kind) {
            Ok(ty) => Ok(ty),
            Err(kind) => Err(instruction.error(kind)),
        }
    }

    #[inline(always)]
    pub(super) fn kind(&self, ty: TypeId) -> &TypeKind<'a> {
        &self.module.types.as_slice()[ty.0 as usize].kind
    }

    /// The type that word `index` names. It must be defined by now, so no type contains itself.
    #[inline(always)]
    pub(super) fn type_operand(
        &mut self,
        instruction: &Instruction<'_>,
        index: usize,
    ) -> Result<TypeId, Error> {
        need!(instruction, index + 1);
        let id = instruction.word(index);
        match self.ids.get(id) {
            Definition::Type(ty) => Ok(ty),
            _ => self.plain_type(id, instruction),
        }
    }

    /// A type that was not entered in the arena when it was declared.
    #[cold]
    fn plain_type(&mut self, id: u32, instruction: &Instruction<'_>) -> Result<TypeId, Error> {
        match self.ids.get(id) {
            Definition::PlainType(at) => {
                let opcode = Instruction::at(self.bytes, at as usize).opcode;
                self.push_type(TypeKind::Other(opcode), instruction)
            }
            _ => Err(instruction.error(ErrorKind::UndefinedId(id))),
        }
    }

    fn kind_of_operand(
        &mut self,
        instruction: &Instruction<'_>,
        index: usize,
    ) -> Result<&TypeKind<'a>, Error> {
        let ty = attempt!(self.type_operand(instruction, index));
        Ok(self.kind(ty))
    }

    fn vector(&mut self, instruction: &Instruction<'a>) -> Result<TypeKind<'a>, Error> {
        need!(instruction, 4);
        let lanes = match (instruction.opcode, self.ids.get(instruction.word(3))) {
            (op::TypeVector, _) => instruction.word(3),
            (_, Definition::Constant(_)) => self.operand(instruction.word(3)).value,
            _ => return Ok(TypeKind::Other(instruction.opcode)),
        };
        match *attempt!(self.kind_of_operand(instruction, 2)) {
            TypeKind::Scalar(scalar) if lanes > 0 && lanes <= 0xffff => {
                Ok(TypeKind::Vector(Vector { scalar, lanes }))
            }
            TypeKind::Pointer(_) | TypeKind::Other(_) => Ok(TypeKind::Other(instruction.opcode)),
            _ => Err(instruction.malformed()),
        }
    }

    fn matrix(&mut self, instruction: &Instruction<'a>) -> Result<TypeKind<'a>, Error> {
        need!(instruction, 4);
        let columns = instruction.word(3);
        match *attempt!(self.kind_of_operand(instruction, 2)) {
            TypeKind::Vector(Vector { scalar, lanes: rows })
                if columns > 0 && columns <= 0xffff =>
            {
                Ok(TypeKind::Matrix(Matrix {
                    scalar,
                    columns,
                    rows,
                    stride: None,
                    row_major: false,
                }))
            }
            _ => Err(instruction.malformed()),
        }
    }

    fn array(&mut self, instruction: &Instruction<'a>) -> Result<Array, Error> {
        let element = attempt!(self.type_operand(instruction, 2));
        let stride = attempt!(self.notes(instruction.word(1))).get(Number::Stride);
        let (length, expression) = match instruction.opcode {
            op::TypeRuntimeArray => (ArrayLength::Runtime, None),
            _ => attempt!(self.array_length(instruction)),
        };
        Ok(Array { element, length, stride, expression })
    }

    fn image(&mut self, instruction: &Instruction<'a>) -> Result<TypeKind<'a>, Error> {
        need!(instruction, 9);
        Ok(TypeKind::Image(Image {
            sampled_type: match *attempt!(self.kind_of_operand(instruction, 2)) {
                TypeKind::Scalar(scalar) => Some(scalar),
                _ => None,
            },
            dimension: Dimension(instruction.word(3)),
            depth: match instruction.word(4) {
                0 => Some(false),
                1 => Some(true),
                _ => None,
            },
            arrayed: instruction.word(5) != 0,
            multisampled: instruction.word(6) != 0,
            storage: instruction.word(7) == 2,
            format: ImageFormat(instruction.word(8)),
        }))
    }

    fn structure(&mut self, instruction: &Instruction<'a>) -> Result<Struct<'a>, Error> {
        let count = instruction.len() - 2;
        let (mut few, mut many);
        let notes: &mut [Notes] = if count <= FEW_MEMBERS {
            few = [Notes::NONE; FEW_MEMBERS];
            &mut few
        } else {
            many = vec![Notes::NONE; count];
            &mut many
        };
        let mut own = Notes::NONE;
        attempt!(self.read_notes(instruction.word(1), &mut own, notes));
        let mut members = Vec::with_capacity(count);
        let mut index = 0;
        while index < count {
            let notes = &notes[index];
            let mut ty = attempt!(self.type_operand(instruction, index + 2));
            let (stride, row_major) = (notes.get(Number::MatrixStride), notes.has(Flag::RowMajor));
            if row_major || stride.is_some() {
                ty = attempt!(self.with_matrix_layout(ty, stride, row_major, instruction));
            }
            members.push(BLANK_MEMBER);
            let member = &mut members.as_mut_slice()[index];
            (member.ty, member.offset, member.access) =
                (ty, notes.get(Number::Offset), notes.access());
            member.name = notes.name(self.bytes);
            if notes.has_io() {
                member.io = notes.io(self.bytes);
            }
            index += 1;
        }
        let is_buffer_block = own.has(Flag::BufferBlock);
        let is_block = is_buffer_block || own.has(Flag::Block);
        Ok(Struct { name: own.name(self.bytes), members, is_block, is_buffer_block })
    }

    /// Pushes a member's matrix decorations down through its arrays.
    fn with_matrix_layout(
        &mut self,
        ty: TypeId,
        stride: Option<u32>,
        row_major: bool,
        instruction: &Instruction<'_>,
    ) -> Result<TypeId, Error> {
        match *self.kind(ty) {
            TypeKind::Matrix(matrix) => {
                let matrix = Matrix { stride, row_major, ..matrix };
                // Matrices come in runs, so the latest type is often the one wanted.
                let latest = TypeId(self.module.types.len() as u32 - 1);
                match self.kind(latest) {
                    TypeKind::Matrix(same) if *same == matrix => Ok(latest),
                    _ => self.push_type(TypeKind::Matrix(matrix), instruction),
                }
            }
            TypeKind::Array(array) => {
                let key = [ty.0, stride.unwrap_or(0), stride.is_some().into(), row_major.into()];
                if let Some(known) = self.matrix_layouts.get(&key) {
                    return Ok(TypeId(known));
                }
                self.spend(8, instruction.at)?;
                let element =
                    self.with_matrix_layout(array.element, stride, row_major, instruction)?;
                let copy =
                    self.push_type(TypeKind::Array(Array { element, ..array }), instruction)?;
                self.matrix_layouts.set(&key, copy.0);
                Ok(copy)
            }
            _ => Ok(ty),
        }
    }

    #[inline]
    fn define_pointer(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        need!(instruction, if instruction.opcode == op::TypePointer { 4 } else { 3 });
        let id = instruction.word(1);
        if instruction.word(2) != StorageClass::PHYSICAL_STORAGE_BUFFER.0 {
            self.ids.define(id, Definition::PlainType(instruction.at as u32));
            return Ok(());
        }
        let ty = match self.ids.get(id) {
            Definition::Type(forward) if matches!(self.kind(forward), TypeKind::Pointer(_)) => {
                forward
            }
            _ => {
                let stride = self.notes(id)?.get(Number::Stride);
                self.push_type(TypeKind::Pointer(Pointer { pointee: None, stride }), instruction)?
            }
        };
        self.ids.define(id, Definition::Type(ty));
        if instruction.opcode == op::TypePointer {
            self.open_pointers.push((ty, instruction.at));
        }
        Ok(())
    }

    /// Fills in pointees, now that every type is defined.
    pub(super) fn close_pointers(&mut self) -> Result<(), Error> {
        while let Some((ty, at)) = self.open_pointers.pop() {
            let pointee = self.type_operand(&Instruction::at(self.bytes, at), 3)?;
            let is_void = matches!(self.kind(pointee), TypeKind::Other(_));
            if let TypeKind::Pointer(pointer) = &mut self.module.types[ty.0 as usize].kind {
                pointer.pointee = (!is_void).then_some(pointee);
            }
        }
        Ok(())
    }
}

fn scalar(instruction: &Instruction<'_>) -> Result<Scalar, Error> {
    need!(instruction, if instruction.opcode == op::TypeInt { 4 } else { 3 });
    let kind = match (instruction.opcode, instruction.len() > 3, instruction.word(3)) {
        (op::TypeInt, _, 0) => ScalarKind::Uint,
        (op::TypeInt, ..) => ScalarKind::Int,
        (_, true, encoding) => ScalarKind::EncodedFloat(encoding as u16),
        _ => ScalarKind::Float,
    };
    match instruction.word(2) {
        bits @ 1..=64 => Ok(Scalar::new(kind, bits as u8)),
        _ => Err(instruction.malformed()),
    }
}
