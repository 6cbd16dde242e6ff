//! The least that wgpu binds to a buffer: the size that naga gives its type.

use crate::model::Shader;
use spirv_reflect_core::{ArrayLength, Scalar, Struct, TypeId, TypeKind};
use std::collections::HashMap;

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

impl Extent {
    fn of_vector(scalar: Scalar, lanes: u32) -> Self {
        let lane = u64::from(scalar.size()).max(1);
        let lanes = u64::from(lanes);
        Self { size: lane * lanes, alignment: lane * lanes.next_power_of_two() }
    }
}

/// Where the runtime array that ends a block lies, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RuntimeArray {
    pub offset: u32,
    pub stride: u32,
}

impl RuntimeArray {
    pub fn of(shader: &Shader, block: TypeId) -> Option<Self> {
        let last = shader.module.as_struct(block)?.members.last()?;
        match &shader.module[last.ty].kind {
            TypeKind::Array(array) if array.length == ArrayLength::Runtime => Some(Self {
                offset: last.offset?,
                stride: array.stride.filter(|&stride| stride > 0)?,
            }),
            _ => None,
        }
    }
}

/// A runtime array counts as one element.
pub(super) fn least_binding_size(shader: &Shader, block: TypeId) -> u64 {
    // naga puts a nameless struct round a WGSL variable's type, and wgpu does not see that one.
    let shell = shader.module.as_struct(block).filter(|found| found.name.is_empty());
    let ty = match shell.map(|found| &found.members[..]) {
        Some([only]) if shader.wgsl.is_some() => only.ty,
        _ => block,
    };
    Measurer { shader, known: HashMap::new() }.measure(ty).size
}

struct Measurer<'s> {
    shader: &'s Shader,
    /// A struct may hold another many times over, at each level.
    known: HashMap<TypeId, Extent>,
}

impl Measurer<'_> {
    fn measure(&mut self, ty: TypeId) -> Extent {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let extent = match &self.shader.module[ty].kind {
            &TypeKind::Scalar(scalar) => Extent::of_vector(scalar, 1),
            TypeKind::Vector(vector) => Extent::of_vector(vector.scalar, vector.lanes),
            TypeKind::Matrix(matrix) => {
                let alignment = Extent::of_vector(matrix.scalar, matrix.rows).alignment;
                Extent { size: alignment * u64::from(matrix.columns), alignment }
            }
            TypeKind::Array(array) => {
                let element = self.measure(array.element);
                let stride = array.stride.map_or(element.size, u64::from);
                let length = array.length.get().unwrap_or(1);
                Extent { size: stride.saturating_mul(length.into()), ..element }
            }
            TypeKind::Struct(found) => self.measure_struct(ty, found),
            _ => Extent { size: 8, alignment: 8 },
        };
        self.known.insert(ty, extent);
        extent
    }

    fn measure_struct(&mut self, ty: TypeId, found: &Struct<'_>) -> Extent {
        let mut end = 0_u64;
        let mut alignment = 1;
        for member in &found.members {
            let inner = self.measure(member.ty);
            end = end.max(inner.size.saturating_add(member.offset.unwrap_or(0).into()));
            alignment = alignment.max(inner.alignment);
        }
        let name = self.shader.struct_name(ty);
        let stated = self.shader.declarations.struct_sizes.iter().find(|(sized, _)| sized == name);
        let size = end.checked_next_multiple_of(alignment).unwrap_or(end);
        Extent { size: stated.map_or(size, |&(_, stated)| size.max(stated.into())), alignment }
    }
}
