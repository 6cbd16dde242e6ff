//! Rust types and structs, with every name, pad byte and size settled.

use crate::{Math, ignored::Ignored};
use spirv_reflect_core::Scalar;

/// An index into [`Plan::structs`](super::Plan::structs). Comparisons skip it, so that sharing
/// can first compare structs without what they refer to.
pub(crate) type StructRef = Ignored<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Scalar(Scalar),
    Array(Box<Ty>, u64),
    /// `size` is the inner type's and the padding together.
    Padded {
        inner: Box<Ty>,
        pad: u64,
        size: u64,
    },
    /// An array of `head` padded elements and a last one without padding.
    Trimmed {
        element: Box<Ty>,
        pad: u64,
        head: u64,
        length: u64,
    },
    Struct(StructRef),
    Pointer(Option<Box<Ty>>),
    Slice(Box<Ty>),
    Tail(StructRef, Box<Ty>),
    Math(MathType),
    /// Stored as arrays, but given and taken as the math library's type.
    Adapted(MathType, Box<Ty>),
    /// A type of the user's.
    Foreign(String),
}

/// A library's vector, or its matrix with `vectors` rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MathType {
    pub library: Math,
    pub scalar: Scalar,
    pub lanes: u32,
    pub vectors: Option<u32>,
    pub rows: bool,
}

impl Ty {
    /// Calls `visit` on this type and on those inside it, short of entering structs.
    pub fn visit<'t>(&'t self, visit: &mut dyn FnMut(&'t Ty)) {
        visit(self);
        match self {
            Ty::Array(inner, _)
            | Ty::Padded { inner, .. }
            | Ty::Trimmed { element: inner, .. }
            | Ty::Pointer(Some(inner))
            | Ty::Slice(inner)
            | Ty::Tail(_, inner)
            | Ty::Adapted(_, inner) => inner.visit(visit),
            _ => {}
        }
    }

    /// Whether `new` takes it just as the struct stores it.
    pub fn is_plain(&self) -> bool {
        match self {
            Ty::Array(element, _) => element.is_plain(),
            Ty::Padded { .. } | Ty::Trimmed { .. } | Ty::Adapted(..) => false,
            _ => true,
        }
    }
}

/// Equal plans become one Rust type.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructPlan {
    pub hash: Option<u64>,
    pub name: String,
    /// The name of its twin without padding.
    pub fields_name: String,
    pub size: u64,
    /// The alignment that it is limited to.
    pub packed: Option<u64>,
    pub fields: Vec<Field>,
    /// The element of the runtime array that follows it.
    pub tail: Option<Ty>,
    /// The user's type that stands for it.
    pub foreign: Option<String>,
    pub shader_name: Ignored<String>,
    pub module: Ignored<Vec<String>>,
    pub docs: Ignored<Vec<String>>,
}

impl StructPlan {
    pub fn members(&self) -> impl Iterator<Item = (&Field, &Ty)> {
        self.fields.iter().filter_map(|field| Some((field, field.ty.as_ref()?)))
    }

    pub fn visit_types<'t>(&'t self, visit: &mut dyn FnMut(&'t Ty)) {
        for ty in self.fields.iter().map(|field| &field.ty).chain([&self.tail]).flatten() {
            ty.visit(visit);
        }
    }

    pub fn has_gaps(&self) -> bool {
        self.fields.iter().any(|field| field.ty.is_none())
    }

    /// Whether it needs a twin without padding.
    pub fn has_twin(&self) -> bool {
        self.fields.iter().any(|field| !field.ty.as_ref().is_some_and(Ty::is_plain))
    }

    /// Whether it is too large to be put on the stack lightly.
    pub fn is_huge(&self) -> bool {
        self.size > 64 << 10
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub name: String,
    pub offset: u64,
    pub size: u64,
    /// `None` for a gap.
    pub ty: Option<Ty>,
    pub docs: Ignored<Vec<String>>,
}
