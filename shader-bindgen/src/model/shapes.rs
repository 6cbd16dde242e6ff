//! The data types of one pipeline, free of compilers' wrappers and shared between its stages.

use super::{Dialect, source_types::StructInSource};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::{collections::HashMap, ops::Index, path::PathBuf};

/// A shape in [`Shapes`]. Its parts come before it, pointees aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ShapeId(usize);

/// What a pointer in [`Shapes`] leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PointeeId(usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// One lane is a scalar.
    Vector {
        scalar: Scalar,
        lanes: u32,
    },
    Matrix(Matrix),
    /// A runtime array has no length.
    Array {
        element: ShapeId,
        length: Option<u64>,
        stride: u64,
    },
    Struct(Struct),
    Pointer(Option<PointeeId>),
}

/// A matrix as memory holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Matrix {
    pub scalar: Scalar,
    pub vectors: u32,
    pub lanes: u32,
    pub stride: u64,
    /// The vectors are rows.
    pub rows: bool,
    /// `rows` is meant as the source language means it, rather than as SPIR-V does.
    pub in_source_terms: bool,
}

impl Matrix {
    pub fn rows_and_columns(&self) -> (u32, u32) {
        if self.rows { (self.vectors, self.lanes) } else { (self.lanes, self.vectors) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Struct {
    pub name: String,
    /// In offset order, without overlap.
    pub members: Vec<Member>,
    pub role: Role,
}

impl Struct {
    /// rust-gpu has glam's matrices as structs of their columns.
    pub fn as_matrix(&self, shapes: &Shapes) -> Option<Matrix> {
        let [first, second, ..] = &self.members[..] else { return None };
        let Shape::Vector { scalar, lanes } = shapes[first.shape] else { return None };
        let axes = ["x_axis", "y_axis", "z_axis", "w_axis"].into_iter().take(lanes as usize);
        let stride = second.offset;
        let column = |(index, name): (u64, &str)| Member {
            offset: index * stride,
            name: name.into(),
            shape: first.shape,
        };
        let is_matrix = self.name.contains("::")
            && scalar.kind == ScalarKind::Float
            && stride % u64::from(scalar.size()) == 0
            && (0..).zip(axes).map(column).eq(self.members.iter().cloned());
        let matrix =
            Matrix { scalar, vectors: lanes, lanes, stride, rows: false, in_source_terms: true };
        is_matrix.then_some(matrix)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub offset: u64,
    pub name: String,
    pub shape: ShapeId,
}

/// Structs whose size is not ours to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Data,
    /// Its offsets count from `start` in the push-constant range.
    PushConstants {
        start: u64,
        size: u64,
    },
    Vertex {
        stride: u64,
    },
}

/// What is known of a struct besides its shape, from the first stage that declares it.
#[derive(Clone)]
pub(crate) struct Origin {
    pub comment: Vec<String>,
    /// One for each member.
    pub member_comments: Vec<Vec<String>>,
    pub dialect: &'static dyn Dialect,
    pub hash: Option<u64>,
    /// The size that the source gives it, or 0.
    pub stated_size: u64,
    /// The alignment that a WGSL source gives it.
    pub stated_alignment: Option<u64>,
    /// If set, it is one Rust type only with the structs of this file.
    pub declaring_file: Option<PathBuf>,
    pub in_source: StructInSource,
}

impl Origin {
    /// For a struct that no source declares.
    pub fn bare(dialect: &'static dyn Dialect) -> Self {
        Self {
            comment: Vec::new(),
            member_comments: Vec::new(),
            dialect,
            hash: None,
            stated_size: 0,
            stated_alignment: None,
            declaring_file: None,
            in_source: StructInSource::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Measures {
    /// Up to the end of its last scalar, or to the start of its runtime array.
    pub extent: u64,
    /// What Rust needs, with 64-bit scalars taken as 8-aligned on every target.
    pub scalar_alignment: u64,
    pub std430_alignment: u64,
    pub depth: u32,
    /// It is, or ends in, a runtime array.
    pub is_open: bool,
}

impl Measures {
    fn leaf(extent: u64, scalar_alignment: u64, std430_alignment: u64) -> Self {
        Self { extent, scalar_alignment, std430_alignment, depth: 0, is_open: false }
    }

    fn vector(scalar: Scalar, lanes: u32) -> Self {
        let size = u64::from(scalar.size());
        Self::leaf(
            size * u64::from(lanes),
            size,
            size * u64::from(lanes.min(4).next_power_of_two()),
        )
    }
}

/// The elements of an array without a length.
#[derive(Clone, Copy)]
pub(crate) struct RuntimeArray {
    pub element: ShapeId,
    pub stride: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Pointee {
    /// `None` if it is empty, or not data.
    pub shape: Option<ShapeId>,
    pub stride: Option<u64>,
}

impl Pointee {
    /// Whether its runtime array holds bare pointers, whose type could then contain itself.
    pub fn holds_pointers(&self, shapes: &Shapes) -> bool {
        let array = self.shape.and_then(|id| shapes.runtime_array(id));
        array.is_some_and(|array| {
            matches!(shapes[shapes.without_arrays(array.element)], Shape::Pointer(_))
        })
    }

    /// Whether it is a struct that Rust needs, rather than a shell round a runtime array.
    pub fn keeps_struct(&self, shapes: &Shapes) -> bool {
        self.shape.is_some_and(|id| {
            let measures = shapes.measures(id);
            shapes.as_struct(id).is_some()
                && (!measures.is_open || measures.extent > 0 || self.holds_pointers(shapes))
        })
    }

    /// The step of pointer arithmetic, unless Rust could not lay elements out that far apart.
    pub fn usable_stride(&self, shapes: &Shapes) -> Option<u64> {
        let id = self.shape?;
        let stride = self.stride?;
        let measures = shapes.measures(id);
        (!measures.is_open && stride >= measures.extent && shapes.stays_aligned(id, stride))
            .then_some(stride)
    }
}

/// Equal shapes have one id.
#[derive(Default)]
pub(crate) struct Shapes {
    all: Vec<(Shape, Measures)>,
    ids: HashMap<Shape, ShapeId>,
    origins: HashMap<ShapeId, Origin>,
    pointees: Vec<Pointee>,
}

impl Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.all[id.0].0
    }
}

impl Index<PointeeId> for Shapes {
    type Output = Pointee;

    fn index(&self, id: PointeeId) -> &Pointee {
        &self.pointees[id.0]
    }
}

impl Shapes {
    /// Adds any shape but a struct.
    pub fn add(&mut self, shape: Shape) -> ShapeId {
        let measures = self.measure(&shape);
        *self.ids.entry(shape).or_insert_with_key(|shape| {
            self.all.push((shape.clone(), measures));
            ShapeId(self.all.len() - 1)
        })
    }

    pub fn add_struct(&mut self, found: Struct, origin: Origin) -> ShapeId {
        let id = self.add(Shape::Struct(found));
        let in_source = origin.in_source.clone();
        self.origins.entry(id).or_insert(origin).in_source.merge(in_source);
        id
    }

    /// Its shape follows with [`Self::set_pointee`], since it may contain this very pointer.
    pub fn add_pointee(&mut self, stride: Option<u64>) -> PointeeId {
        self.pointees.push(Pointee { shape: None, stride });
        PointeeId(self.pointees.len() - 1)
    }

    pub fn set_pointee(&mut self, id: PointeeId, shape: Option<ShapeId>) {
        self.pointees[id.0].shape = shape;
    }

    pub fn pointees(&self) -> &[Pointee] {
        &self.pointees
    }

    /// Parts first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ShapeId> + use<> {
        (0..self.all.len()).map(ShapeId)
    }

    pub fn measures(&self, id: ShapeId) -> Measures {
        self.all[id.0].1
    }

    pub fn as_struct(&self, id: ShapeId) -> Option<&Struct> {
        if let Shape::Struct(found) = &self[id] { Some(found) } else { None }
    }

    /// Every struct has one.
    pub fn origin(&self, id: ShapeId) -> Option<&Origin> {
        self.origins.get(&id)
    }

    pub fn struct_with_origin(&self, id: ShapeId) -> Option<(&Struct, &Origin)> {
        self.as_struct(id).zip(self.origin(id))
    }

    pub fn stated_size(&self, id: ShapeId) -> u64 {
        self.origin(id).map_or(0, |origin| origin.stated_size)
    }

    pub fn without_arrays(&self, mut id: ShapeId) -> ShapeId {
        while let Shape::Array { element, .. } = self[id] {
            id = element;
        }
        id
    }

    /// Whether Rust can repeat a shape at this stride. A struct always can be, by packing it.
    pub fn stays_aligned(&self, id: ShapeId, stride: u64) -> bool {
        stride % self.measures(id).scalar_alignment == 0
            || self.as_struct(self.without_arrays(id)).is_some()
    }

    fn measure(&self, shape: &Shape) -> Measures {
        match *shape {
            Shape::Vector { scalar, lanes } => Measures::vector(scalar, lanes),
            Shape::Pointer(_) => Measures::leaf(8, 4, 8),
            Shape::Matrix(matrix) => {
                let last = Measures::vector(matrix.scalar, matrix.lanes);
                Measures {
                    extent: u64::from(matrix.vectors - 1) * matrix.stride + last.extent,
                    ..last
                }
            }
            Shape::Array { element, length, stride } => {
                let last = self.measures(element);
                let extent = length.map_or(0, |length| (length - 1) * stride + last.extent);
                Measures { extent, depth: last.depth + 1, is_open: length.is_none(), ..last }
            }
            Shape::Struct(ref found) => {
                let empty = Measures { depth: 1, ..Measures::leaf(0, 1, 1) };
                found.members.iter().fold(empty, |all, member| {
                    let inner = self.measures(member.shape);
                    Measures {
                        extent: member.offset + inner.extent,
                        scalar_alignment: all.scalar_alignment.max(inner.scalar_alignment),
                        std430_alignment: all.std430_alignment.max(inner.std430_alignment),
                        depth: all.depth.max(inner.depth + 1),
                        is_open: inner.is_open,
                    }
                })
            }
        }
    }

    /// The extent with the whole last stride of a final array or matrix, as shading languages count.
    pub fn strided_extent(&self, id: ShapeId) -> u64 {
        match &self[id] {
            Shape::Matrix(matrix) => u64::from(matrix.vectors) * matrix.stride,
            Shape::Array { length, stride, .. } => length.unwrap_or(0) * stride,
            Shape::Struct(found) => {
                found.members.last().map_or(0, |last| last.offset + self.strided_extent(last.shape))
            }
            _ => self.measures(id).extent,
        }
    }

    /// The runtime array that a shape is, or that is its last member.
    pub fn runtime_array(&self, id: ShapeId) -> Option<RuntimeArray> {
        let last = self.as_struct(id).and_then(|found| found.members.last());
        match self[last.map_or(id, |last| last.shape)] {
            Shape::Array { element, length: None, stride } => {
                Some(RuntimeArray { element, stride })
            }
            _ => None,
        }
    }

    /// What a block is only a shell for: one struct, one runtime array, or one in the other.
    pub fn unwrapped(&self, block: ShapeId) -> ShapeId {
        let sole_member = |id| match self.as_struct(id)?.members[..] {
            [Member { offset: 0, shape, .. }] => Some(shape),
            _ => None,
        };
        let block = sole_member(block).filter(|&id| self.as_struct(id).is_some()).unwrap_or(block);
        sole_member(block)
            .filter(|&id| matches!(self[id], Shape::Array { length: None, .. }))
            .unwrap_or(block)
    }
}
