//! Rust types and structs, with every name, pad byte and size settled.

use super::{ItemPath, enums::Accessors, values::Literal};
use crate::config::Math;
use spirv_reflect_core::DescriptorKind;
use std::path::PathBuf;

pub(crate) use super::derives::Derives;

/// The paths of the scalars that are not Rust's own.
pub(crate) const BOOL32: &str = "support::Bool32";
pub(crate) const F16: &str = "support::F16";
pub(crate) const ANY_BYTES: &str = "support::AnyBytes";
pub(crate) const HALF: &str = "::half::f16";

/// What stands in for bytemuck in a Bevy app that does not depend on it.
pub(crate) const PLAIN_DATA: &str = "support::plain_data";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// By its path, such as `f32`.
    Scalar(&'static str),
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
    /// A matrix, round the array of its rows.
    RowMajor(Box<Ty>),
    Struct(ItemPath),
    /// By the path of its definition.
    Enum(ItemPath),
    Pointer(Option<Box<Ty>>),
    /// One of Slang's descriptor handles.
    Handle(DescriptorKind),
    Slice(Box<Ty>),
    /// A header, then any number of elements.
    Tail(ItemPath, Box<Ty>),
    Math(MathType),
    /// Stored as arrays, but given and taken as the math library's type.
    Adapted(MathType, Box<Ty>),
    /// A type of the user's.
    Foreign(String),
}

/// A library's vector, or its matrix with `vectors` rows or columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MathType {
    pub library: Math,
    pub path: String,
    pub lanes: u32,
    pub vectors: Option<u32>,
    /// The shader stores rows, and the library columns.
    pub is_transposed: bool,
}

impl Ty {
    fn inner(&self) -> Option<&Ty> {
        match self {
            Ty::Array(inner, _)
            | Ty::Padded { inner, .. }
            | Ty::Trimmed { element: inner, .. }
            | Ty::RowMajor(inner)
            | Ty::Pointer(Some(inner))
            | Ty::Slice(inner)
            | Ty::Tail(_, inner)
            | Ty::Adapted(_, inner) => Some(inner),
            _ => None,
        }
    }

    /// This type and those inside it, short of entering structs.
    pub fn layers(&self) -> impl Iterator<Item = &Ty> {
        std::iter::successors(Some(self), |ty| ty.inner())
    }

    /// A copy in which `change` has been applied to each layer, innermost first.
    pub fn map(&self, change: &impl Fn(Ty) -> Ty) -> Ty {
        let map = |inner: &Ty| Box::new(inner.map(change));
        change(match *self {
            Ty::Array(ref element, length) => Ty::Array(map(element), length),
            Ty::Padded { ref inner, pad, size } => Ty::Padded { inner: map(inner), pad, size },
            Ty::Trimmed { ref element, pad, head, length } => {
                Ty::Trimmed { element: map(element), pad, head, length }
            }
            Ty::RowMajor(ref rows) => Ty::RowMajor(map(rows)),
            Ty::Pointer(ref pointee) => Ty::Pointer(pointee.as_deref().map(map)),
            Ty::Slice(ref element) => Ty::Slice(map(element)),
            Ty::Tail(ref header, ref element) => Ty::Tail(header.clone(), map(element)),
            Ty::Adapted(ref math, ref stored) => Ty::Adapted(math.clone(), map(stored)),
            _ => self.clone(),
        })
    }

    /// Whether it has more elements than crates that predate const generics have impls for.
    pub fn is_long_array(&self) -> bool {
        matches!(self, Ty::Array(_, 33..) | Ty::Trimmed { length: 33.., .. })
    }

    /// Whether `new` takes it just as the struct stores it.
    pub fn is_plain(&self) -> bool {
        match self {
            Ty::Array(inner, _) | Ty::RowMajor(inner) => inner.is_plain(),
            Ty::Padded { .. } | Ty::Trimmed { .. } | Ty::Adapted(..) => false,
            _ => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StructPlan {
    pub path: ItemPath,
    /// The name of its twin without padding.
    pub twin_name: String,
    pub shader_name: String,
    /// It is an element of a vertex buffer, rather than data in a block.
    pub is_vertex: bool,
    pub docs: Vec<String>,
    pub hash: Option<u64>,
    /// If set, it is one Rust type only with the structs of this file.
    pub declaring_file: Option<PathBuf>,
    pub size: u64,
    /// The alignment that it is limited to.
    pub packed: Option<u64>,
    pub fields: Vec<Field>,
    pub bit_fields: Vec<Accessors>,
    pub default: StructDefault,
    /// The element of the runtime array that follows it.
    pub tail: Option<Ty>,
    /// The user's type that stands for it.
    pub foreign: Option<String>,
    pub derives: Derives,
    /// The twin lacks those that are for this struct alone.
    pub twin_derives: Derives,
    /// What encase is told of it, if that is asked for, or else why it is told nothing.
    pub encase: Option<Result<WgslLayout, String>>,
}

/// A type as WGSL lays it out. A struct's size may be less than Rust's, and ends where its runtime
/// array starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WgslLayout {
    pub size: u64,
    pub alignment: u64,
    /// It keeps the further rules for uniform buffers.
    pub suits_uniforms: bool,
}

impl StructPlan {
    /// The fields that are not gaps.
    pub fn members(&self) -> impl Iterator<Item = (&Field, &Ty)> {
        self.fields.iter().filter_map(|field| Some((field, field.ty.as_ref()?)))
    }

    /// Each layer of each member's type, and of the tail's.
    pub fn types(&self) -> impl Iterator<Item = &Ty> {
        self.members().map(|(_, ty)| ty).chain(&self.tail).flat_map(Ty::layers)
    }

    /// Docs aside.
    pub fn has_fields_of(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|plan| {
            let fields =
                plan.fields.iter().map(|field| (&field.name, field.offset, field.size, &field.ty));
            let bits = plan.bit_fields.iter().map(|field| &field.bits);
            (fields.collect::<Vec<_>>(), bits.collect::<Vec<_>>(), plan.packed, &plan.tail)
        });
        a == b
    }

    pub fn twin_path(&self) -> ItemPath {
        self.path.module.item(&self.twin_name)
    }

    /// Whether its twin is a struct of its own.
    pub fn has_twin(&self) -> bool {
        self.fields.iter().any(|field| !field.ty.as_ref().is_some_and(Ty::is_plain))
    }

    /// Whether it is too large to be put on the stack lightly.
    pub fn is_huge(&self) -> bool {
        self.size > 64 << 10
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub offset: u64,
    pub size: u64,
    /// `None` for a gap.
    pub ty: Option<Ty>,
    pub docs: Vec<String>,
}

/// What `Default` gives for a struct.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StructDefault {
    /// No member has an initialiser, however deep inside.
    Zero,
    /// The fields that are not zero in its `DEFAULT`.
    Fields(Vec<FieldValue>),
    /// It has no default, because a member's value is not known for this reason.
    Unknown { member: String, why: String },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldValue {
    pub name: String,
    pub ty: Ty,
    pub value: StoredValue,
}

/// A value in the order in which its type stores it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StoredValue {
    Number(Literal),
    List(Vec<Self>),
    /// The fields of a struct that are not zero.
    Fields(Vec<FieldValue>),
    /// The `DEFAULT` of a struct, or of each struct in an array.
    Default,
}
