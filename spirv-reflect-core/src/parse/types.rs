//! Type declarations.

use super::{
    annotations::Decorations,
    constants,
    definitions::{Definition, Definitions},
};
use crate::{
    binary::{Instruction, numbers::op},
    error::{ErrorKind, Result},
    model::{
        Array, ArrayLength, Dimension, Image, ImageFormat, Matrix, Member, Pointer, Scalar,
        ScalarKind, StorageClass, Struct, TypeId, TypeKind, Vector,
    },
};
use alloc::{collections::BTreeMap, vec::Vec};
use core::mem;

/// The lanes of a vector, and the columns of a matrix, that make sense.
const LANES: core::ops::RangeInclusive<u32> = 1..=0xffff;

/// What a member's decorations say of the matrices in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MatrixLayout {
    stride: Option<u32>,
    row_major: bool,
}

#[derive(Default)]
pub(super) struct TypeReader<'a> {
    /// The copies of arrays whose matrices have been given a layout.
    laid_out_arrays: BTreeMap<(TypeId, MatrixLayout), TypeId>,
    /// Device addresses with their declarations. A pointee may be declared after its pointer.
    pointers: Vec<(TypeId, Instruction<'a>)>,
    /// Empty between structs, and kept so that they share one allocation.
    member_decorations: Vec<Decorations<'a>>,
}

impl<'a> TypeReader<'a> {
    #[inline]
    pub fn define(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
    ) -> Result<()> {
        let [id] = instruction.operands()?;
        let definition = match instruction.opcode {
            op::TypePointer | op::TypeForwardPointer | op::TypeUntypedPointerKHR => {
                self.pointer(ids, instruction)?
            }
            op::TypeVoid | op::TypeFunction | op::TypeOpaque | op::TypeEvent..=op::TypePipe => {
                Definition::UnlistedType(*instruction)
            }
            _ => {
                let kind = self.kind(ids, instruction)?;
                Definition::Type(ids.add_type(kind, instruction)?)
            }
        };
        ids.define(id, definition);
        Ok(())
    }

    /// Fills in pointees, now that every type is defined.
    pub fn resolve_pointees(self, ids: &mut Definitions<'a>) -> Result<()> {
        for (ty, instruction) in self.pointers.into_iter().rev() {
            let [_, _, pointee] = instruction.operands()?;
            let pointee = ids.ty(pointee, &instruction)?;
            let is_void = matches!(ids.types[pointee].kind, TypeKind::Other(_));
            if let TypeKind::Pointer(pointer) = &mut ids.types[ty].kind {
                pointer.pointee = (!is_void).then_some(pointee);
            }
        }
        Ok(())
    }

    fn kind(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
    ) -> Result<TypeKind<'a>> {
        Ok(match instruction.opcode {
            op::TypeBool => TypeKind::Scalar(Scalar::new(ScalarKind::Bool, 32)),
            op::TypeInt | op::TypeFloat => TypeKind::Scalar(scalar(instruction)?),
            op::TypeVector | op::TypeVectorIdEXT => vector(ids, instruction)?,
            op::TypeMatrix => TypeKind::Matrix(matrix(ids, instruction)?),
            op::TypeArray | op::TypeRuntimeArray => TypeKind::Array(array(ids, instruction)?),
            op::TypeStruct => TypeKind::Struct(self.structure(ids, instruction)?),
            op::TypeImage => TypeKind::Image(image(ids, instruction)?),
            op::TypeSampler => TypeKind::Sampler,
            op::TypeSampledImage => {
                let [_, image] = instruction.operands()?;
                match *ids.type_kind(image, instruction)? {
                    TypeKind::Image(image) => TypeKind::SampledImage(image),
                    _ => return Err(instruction.malformed()),
                }
            }
            op::TypeAccelerationStructureKHR => TypeKind::AccelerationStructure,
            op::TypeBufferEXT => {
                TypeKind::HeapBuffer(StorageClass(instruction.operand(1).unwrap_or(0)))
            }
            other => TypeKind::Other(other),
        })
    }

    fn structure(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
    ) -> Result<Struct<'a>> {
        let [id] = instruction.operands()?;
        let mut whole = Decorations::default();
        let mut of_members = mem::take(&mut self.member_decorations);
        of_members.resize_with(instruction.operand_count() - 1, Decorations::default);
        ids.annotations.decode(id, &mut whole, &mut of_members, &ids.budget)?;
        let mut members = Vec::with_capacity(of_members.len());
        for (ty, decorations) in instruction.operands_from(1).zip(of_members.drain(..)) {
            let mut ty = ids.ty(ty, instruction)?;
            let (stride, row_major) = (decorations.matrix_stride, decorations.row_major);
            if row_major || stride.is_some() {
                ty = self.with_layout(ids, ty, MatrixLayout { stride, row_major }, instruction)?;
            }
            members.push(Member {
                access: decorations.access(),
                name: decorations.name,
                ty,
                offset: decorations
                    .offset
                    .or_else(|| constants::number(ids, decorations.offset_id?)),
                literal_offset: decorations.offset,
                io: decorations.io,
            });
        }
        self.member_decorations = of_members;
        let is_block = whole.block || whole.buffer_block;
        Ok(Struct { name: whole.name, members, is_block, is_buffer_block: whole.buffer_block })
    }

    /// Pushes a member's matrix decorations down through its arrays.
    fn with_layout(
        &mut self,
        ids: &mut Definitions<'a>,
        ty: TypeId,
        layout: MatrixLayout,
        source: &Instruction<'_>,
    ) -> Result<TypeId> {
        match ids.types[ty].kind {
            TypeKind::Matrix(matrix) => {
                let MatrixLayout { stride, row_major } = layout;
                let kind = TypeKind::Matrix(Matrix { stride, row_major, ..matrix });
                // Matrices come in runs, so the latest type is often the one wanted.
                let same = ids.types.iter().next_back().filter(|(_, latest)| latest.kind == kind);
                same.map(|(id, _)| id).map_or_else(|| ids.add_type(kind, source), Ok)
            }
            TypeKind::Array(array) => {
                if let Some(&known) = self.laid_out_arrays.get(&(ty, layout)) {
                    return Ok(known);
                }
                ids.budget.spend(8, source.word_offset())?;
                let element = self.with_layout(ids, array.element, layout, source)?;
                let copy = ids.add_type(TypeKind::Array(Array { element, ..array }), source)?;
                self.laid_out_arrays.insert((ty, layout), copy);
                Ok(copy)
            }
            _ => Ok(ty),
        }
    }

    #[inline]
    fn pointer(
        &mut self,
        ids: &mut Definitions<'a>,
        instruction: &Instruction<'a>,
    ) -> Result<Definition<'a>> {
        let [id, class] = instruction.operands()?;
        let has_pointee = instruction.opcode == op::TypePointer;
        if has_pointee {
            let [_, _, _pointee] = instruction.operands()?;
        }
        if StorageClass(class) != StorageClass::PHYSICAL_STORAGE_BUFFER {
            return Ok(Definition::UnlistedType(*instruction));
        }
        let ty = match *ids.get(id) {
            Definition::Type(forward)
                if matches!(ids.types[forward].kind, TypeKind::Pointer(_)) =>
            {
                forward
            }
            _ => {
                let mut decorations = Decorations::default();
                ids.decode(id, &mut decorations)?;
                let stride = decorations.array_stride;
                ids.add_type(TypeKind::Pointer(Pointer { pointee: None, stride }), instruction)?
            }
        };
        if has_pointee {
            self.pointers.push((ty, *instruction));
        }
        Ok(Definition::Type(ty))
    }
}

fn scalar(instruction: &Instruction<'_>) -> Result<Scalar> {
    let [_, bits @ 1..=64] = instruction.operands()? else { return Err(instruction.malformed()) };
    let kind = match (instruction.opcode, instruction.operand(2)) {
        (op::TypeInt, None) => return Err(instruction.malformed()),
        (op::TypeInt, Some(0)) => ScalarKind::Uint,
        (op::TypeInt, Some(_)) => ScalarKind::Int,
        (_, Some(encoding)) => ScalarKind::EncodedFloat(encoding as u16),
        (_, None) => ScalarKind::Float,
    };
    Ok(Scalar::new(kind, bits as u8))
}

fn vector<'a>(ids: &mut Definitions<'a>, instruction: &Instruction<'_>) -> Result<TypeKind<'a>> {
    let [_, lane_type, count] = instruction.operands()?;
    let lanes = match (instruction.opcode, ids.get(count)) {
        (op::TypeVector, _) => count,
        (_, Definition::Constant(_)) => constants::operand(ids, count).value,
        _ => return Ok(TypeKind::Other(instruction.opcode)),
    };
    match *ids.type_kind(lane_type, instruction)? {
        TypeKind::Scalar(scalar) if LANES.contains(&lanes) => {
            Ok(TypeKind::Vector(Vector { scalar, lanes }))
        }
        TypeKind::Pointer(_) | TypeKind::Other(_) => Ok(TypeKind::Other(instruction.opcode)),
        _ => Err(instruction.malformed()),
    }
}

fn matrix(ids: &mut Definitions<'_>, instruction: &Instruction<'_>) -> Result<Matrix> {
    let [_, column, columns] = instruction.operands()?;
    match *ids.type_kind(column, instruction)? {
        TypeKind::Vector(Vector { scalar, lanes: rows }) if LANES.contains(&columns) => {
            Ok(Matrix { scalar, columns, rows, stride: None, row_major: false })
        }
        _ => Err(instruction.malformed()),
    }
}

fn array(ids: &mut Definitions<'_>, instruction: &Instruction<'_>) -> Result<Array> {
    let [id, element] = instruction.operands()?;
    let element = ids.ty(element, instruction)?;
    let mut decorations = Decorations::default();
    ids.decode(id, &mut decorations)?;
    let Decorations { array_stride: literal_stride, array_stride_id, .. } = decorations;
    let stride = literal_stride.or_else(|| constants::number(ids, array_stride_id?));
    let (length, expression) = if instruction.opcode == op::TypeRuntimeArray {
        (ArrayLength::Runtime, None)
    } else {
        let [_, _, constant] = instruction.operands()?;
        (array_length(ids, constant, instruction)?, ids.expression(constant))
    };
    Ok(Array { element, length, stride, literal_stride, expression })
}

fn array_length(
    ids: &Definitions<'_>,
    constant: u32,
    array: &Instruction<'_>,
) -> Result<ArrayLength> {
    let is_specialized = ids.expression(constant).is_some();
    match constants::scalar(ids, constant) {
        Some(value) if value.scalar.kind != ScalarKind::Int || value.signed() >= 0 => {
            let length =
                u32::try_from(value.bits).map_err(|_| array.error(ErrorKind::TOO_LARGE))?;
            Ok(if is_specialized {
                ArrayLength::Specialized(length)
            } else {
                ArrayLength::Fixed(length)
            })
        }
        _ if is_specialized => Ok(ArrayLength::Unknown),
        Some(_) => Err(array.malformed()),
        None => Err(array.error(ErrorKind::UndefinedId(constant))),
    }
}

fn image(ids: &mut Definitions<'_>, instruction: &Instruction<'_>) -> Result<Image> {
    let [_, sampled_type, dimension, depth, arrayed, multisampled, sampled, format] =
        instruction.operands()?;
    Ok(Image {
        sampled_type: match *ids.type_kind(sampled_type, instruction)? {
            TypeKind::Scalar(scalar) => Some(scalar),
            _ => None,
        },
        dimension: Dimension(dimension),
        // 2 leaves it open.
        depth: (depth < 2).then_some(depth == 1),
        arrayed: arrayed != 0,
        multisampled: multisampled != 0,
        storage: sampled == 2,
        format: ImageFormat(format),
    })
}
