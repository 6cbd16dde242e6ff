//! The data types of one pipeline, free of compilers' wrappers and shared between its stages.

use crate::{
    collections::{Map, PushAll, Set, sort_by},
    ignored::Ignored,
    model::Dialect,
};
use spirv_reflect_core::Scalar;

/// An index into [`Shapes`]. A shape's parts have smaller ones, pointees aside.
pub(crate) type ShapeId = usize;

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
    /// An index into [`Shapes::pointees`].
    Pointer(Option<usize>),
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Struct {
    pub name: String,
    /// In offset order, without overlap.
    pub members: Vec<Member>,
    pub role: Role,
    pub origin: Ignored<Origin>,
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

#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub comment: Vec<String>,
    pub dialect: Dialect,
    pub hash: Option<u64>,
    /// The size that the source gives it, where that is known.
    pub stated_size: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub offset: u64,
    pub name: String,
    pub shape: ShapeId,
    pub comment: Ignored<Vec<String>>,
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

#[derive(Clone, Copy, Default)]
pub(crate) struct Pointee {
    /// `None` if it is empty, or not data.
    pub shape: Option<ShapeId>,
    pub stride: Option<u64>,
}

impl Pointee {
    /// The element and stride of the runtime array that it is or ends in.
    pub fn element(&self, shapes: &Shapes) -> Option<(ShapeId, u64)> {
        match &shapes[self.shape?] {
            &Shape::Array { element, length: None, stride } => Some((element, stride)),
            Shape::Struct(found) => {
                shapes.tail(found).map(|(_, element, stride)| (element, stride))
            }
            _ => None,
        }
    }

    /// Whether its runtime array holds bare pointers, whose type could then contain itself.
    pub fn holds_pointers(&self, shapes: &Shapes) -> bool {
        self.element(shapes).is_some_and(|(element, _)| {
            matches!(shapes[shapes.without_arrays(element)], Shape::Pointer(_))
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
        let measures = shapes.measures(self.shape?);
        let can_pack = shapes.as_struct(shapes.without_arrays(self.shape?)).is_some();
        self.stride.filter(|stride| {
            !measures.is_open
                && *stride >= measures.extent
                && (can_pack || stride % measures.scalar_alignment == 0)
        })
    }
}

#[derive(Default)]
pub(crate) struct Shapes {
    list: Map<Shape, Measures>,
    pub pointees: Vec<Pointee>,
    /// Pointees by what identifies them, since a cycle has no finished shape to go by.
    pub(super) pointee_ids: Map<String, usize>,
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.list.entries()[id].0
    }
}

impl Shapes {
    pub fn len(&self) -> usize {
        self.list.entries().len()
    }

    pub fn measures(&self, id: ShapeId) -> Measures {
        self.list.entries()[id].1
    }

    pub fn as_struct(&self, id: ShapeId) -> Option<&Struct> {
        if let Shape::Struct(found) = &self[id] { Some(found) } else { None }
    }

    pub fn without_arrays(&self, mut id: ShapeId) -> ShapeId {
        while let Shape::Array { element, .. } = self[id] {
            id = element;
        }
        id
    }

    pub fn intern(&mut self, shape: Shape) -> ShapeId {
        let measures = self.measure(&shape);
        self.list.place(shape, measures).0
    }

    fn measure(&self, shape: &Shape) -> Measures {
        let vector = |scalar: Scalar, lanes: u32| {
            let size = u64::from(scalar.size());
            let std430_alignment = size * u64::from(lanes.min(4).next_power_of_two());
            Measures {
                extent: size * u64::from(lanes),
                scalar_alignment: size,
                std430_alignment,
                depth: 0,
                is_open: false,
            }
        };
        match *shape {
            Shape::Vector { scalar, lanes } => vector(scalar, lanes),
            Shape::Pointer(_) => Measures {
                extent: 8,
                scalar_alignment: 4,
                std430_alignment: 8,
                depth: 0,
                is_open: false,
            },
            Shape::Matrix(matrix) => {
                let last = vector(matrix.scalar, matrix.lanes);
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
                let mut all = Measures {
                    extent: 0,
                    scalar_alignment: 1,
                    std430_alignment: 1,
                    depth: 1,
                    is_open: false,
                };
                for member in &found.members {
                    let own = self.measures(member.shape);
                    all = Measures {
                        extent: member.offset + own.extent,
                        scalar_alignment: all.scalar_alignment.max(own.scalar_alignment),
                        std430_alignment: all.std430_alignment.max(own.std430_alignment),
                        depth: all.depth.max(own.depth + 1),
                        is_open: own.is_open,
                    };
                }
                all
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

    /// The runtime array that a struct ends in, with its element and stride.
    pub fn tail<'s>(&self, of: &'s Struct) -> Option<(&'s Member, ShapeId, u64)> {
        let last = of.members.last()?;
        match self[last.shape] {
            Shape::Array { element, length: None, stride } => Some((last, element, stride)),
            _ => None,
        }
    }

    /// What a block is only a shell for: one struct, or one runtime array.
    pub fn unwrapped(&self, mut block: ShapeId) -> ShapeId {
        for level in 0..2 {
            block = match self.as_struct(block).map(|block| &block.members[..]) {
                Some([only]) if only.offset == 0 => match self[only.shape] {
                    Shape::Array { length: None, .. } => only.shape,
                    Shape::Struct(_) if level == 0 => only.shape,
                    _ => break,
                },
                _ => break,
            };
        }
        block
    }

    /// One block that serves both, if their members agree wherever they overlap.
    pub fn merge(&mut self, a: ShapeId, b: ShapeId) -> Option<ShapeId> {
        if self.unwrapped(a) == self.unwrapped(b) {
            return Some(a);
        }
        if let Some(merged) = self.union(a, b) {
            return Some(merged);
        }
        let inner = self.union(self.unwrapped(a), self.unwrapped(b))?;
        let mut shell = self.as_struct(a)?.clone();
        shell.members = vec![Member { shape: inner, offset: 0, ..shell.members.first()?.clone() }];
        Some(self.intern(Shape::Struct(shell)))
    }

    fn union(&mut self, a: ShapeId, b: ShapeId) -> Option<ShapeId> {
        let reach = |id| (self.measures(id).is_open, self.measures(id).extent);
        let (longer, shorter) = if reach(b) > reach(a) { (b, a) } else { (a, b) };
        let mut merged = self.as_struct(longer)?.clone();
        merged.members.push_all(self.as_struct(shorter)?.members.iter().cloned());
        sort_by(&mut merged.members, &|a, b| a.offset.cmp(&b.offset));
        merged.members.dedup();
        let apart = merged.members.windows(2).all(|pair| {
            let first = self.measures(pair[0].shape);
            !first.is_open && pair[0].offset + first.extent <= pair[1].offset
        });
        let mut names = Set::default();
        let unique = merged.members.iter().all(|member| names.add(member.name.clone()));
        (apart && unique).then(|| self.intern(Shape::Struct(merged)))
    }
}
