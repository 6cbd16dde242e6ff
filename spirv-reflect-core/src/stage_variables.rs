//! The inputs and outputs of a stage, and the locations that they take.

use crate::{BuiltIn, Module, Scalar, ScalarKind, TypeId, TypeKind, VariableId, limits};
use alloc::{borrow::Cow, format, string::String, vec::Vec};

/// An input or output of an entry point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageVariable<'a> {
    /// The variable.
    pub id: VariableId,
    /// Its name; empty if it has none.
    pub name: Cow<'a, str>,
    /// Its type, without the per-vertex or per-primitive array.
    pub ty: TypeId,
    /// The array around `ty`, in stages that see several vertices or primitives.
    pub per_vertex_array: Option<TypeId>,
    /// Its decorations. A block's are often on its [members](crate::Member::io).
    pub io: Io<'a>,
    /// Whether it is a built-in or a block of built-ins.
    pub is_built_in: bool,
    /// How many locations it takes; 0 for built-ins.
    pub locations: u32,
    /// The `VkFormat` of its scalars, vectors or matrix columns; `None` for structs.
    pub vk_format: Option<i32>,
    /// Whether the entry point statically uses it.
    pub used: bool,
}

/// The decorations of a stage variable or of one of its members.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Io<'a> {
    /// Its first location.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: Option<u32>,
    /// Its index for dual-source blending.
    pub index: Option<u32>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
    /// Its HLSL semantic, if the compiler recorded it.
    pub semantic: Option<Cow<'a, str>>,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// It is interpolated at the centroid.
    pub centroid: bool,
    /// It is interpolated for each sample.
    pub sample: bool,
    /// It belongs to a whole tessellation patch.
    pub patch: bool,
    /// It belongs to a mesh primitive.
    pub per_primitive: bool,
    /// It is `invariant`.
    pub invariant: bool,
}

impl Io<'_> {
    pub(crate) const NONE: Self = Self {
        location: None,
        component: None,
        index: None,
        built_in: None,
        semantic: None,
        interpolation: Interpolation::Smooth,
        centroid: false,
        sample: false,
        patch: false,
        per_primitive: false,
        invariant: false,
    };
}

/// How a fragment input gets its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// With perspective correction.
    #[default]
    Smooth,
    /// From one vertex.
    Flat,
    /// Linearly in screen space.
    NoPerspective,
    /// Not at all: the shader sees each vertex's value.
    PerVertex,
}

/// The part of a [`StageVariable`] that lies in one location.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LocationSlot {
    /// The scalar, vector, matrix or array that it is part of, as a path from the variable:
    /// empty, or such as `uv` or `[1].uv`.
    pub path: String,
    /// The location.
    pub location: u32,
    /// The first component.
    pub component: u32,
    /// The type of its lanes.
    pub scalar: Scalar,
    /// Its lanes. Three or four 64-bit lanes run on into the next location.
    pub lanes: u32,
}

impl Scalar {
    /// The `VkFormat` that holds one to four such scalars unchanged.
    pub const fn vk_format(self, lanes: u32) -> Option<i32> {
        let class = match self.kind {
            ScalarKind::Uint | ScalarKind::Bool => 0,
            ScalarKind::Int => 1,
            ScalarKind::Float if self.bits > 8 => 2,
            _ => return None,
        };
        // The `_UINT` formats of one to four lanes; `_SINT` and `_SFLOAT` follow each.
        let unsigned = match self.bits {
            8 => [13, 20, 27, 41],
            16 => [74, 81, 88, 95],
            32 => [98, 101, 104, 107],
            64 => [110, 113, 116, 119],
            _ => return None,
        };
        match lanes {
            1..=4 => Some(unsigned[lanes as usize - 1] + class),
            _ => None,
        }
    }
}

impl Module<'_> {
    /// Splits a stage variable into the scalars and vectors that take a location each.
    ///
    /// Built-ins and parts without a location give nothing. `None` if the variable takes more
    /// than [`limits::LOCATIONS`].
    pub fn location_slots(&self, variable: &StageVariable<'_>) -> Option<Vec<LocationSlot>> {
        if variable.locations > limits::LOCATIONS {
            return None;
        }
        let mut slots = Vec::new();
        if !variable.is_built_in {
            let mut next = variable.io.location;
            let component = variable.io.component.unwrap_or(0);
            self.add_slots(variable.ty, "", component, &mut next, &mut slots);
        }
        Some(slots)
    }

    fn add_slots(
        &self,
        ty: TypeId,
        path: &str,
        component: u32,
        next: &mut Option<u32>,
        slots: &mut Vec<LocationSlot>,
    ) {
        if self[ty].locations == 0 {
            return;
        }
        let (scalar, lanes, count) = match &self[ty].kind {
            TypeKind::Scalar(scalar) => (*scalar, 1, 1),
            TypeKind::Vector(vector) => (vector.scalar, vector.lanes, 1),
            TypeKind::Matrix(matrix) => (matrix.scalar, matrix.rows, matrix.columns),
            TypeKind::Pointer(_) => (Scalar::new(ScalarKind::Uint, 64), 1, 1),
            TypeKind::Array(array) => {
                let of_structs = self.as_struct(self.without_arrays(ty)).is_some();
                for index in 0..array.length.get().unwrap_or(0) {
                    let path = if of_structs { &format!("{path}[{index}]") } else { path };
                    self.add_slots(array.element, path, component, next, slots);
                }
                return;
            }
            TypeKind::Struct(declared) => {
                for member in declared.members.iter().filter(|m| m.io.built_in.is_none()) {
                    *next = member.io.location.or(*next);
                    let dot = if path.is_empty() { "" } else { "." };
                    let path = format!("{path}{dot}{}", member.name);
                    self.add_slots(member.ty, &path, member.io.component.unwrap_or(0), next, slots);
                }
                return;
            }
            _ => return,
        };
        for _ in 0..count {
            let Some(location) = *next else { return };
            slots.push(LocationSlot { path: path.into(), location, component, scalar, lanes });
            *next = location.checked_add(self[ty].locations / count);
        }
    }
}
