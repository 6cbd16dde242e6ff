//! The locations that a stage's inputs and outputs take.

use crate::{
    limits,
    model::{Module, Scalar, ScalarKind, StageVariable, TypeId, TypeKind},
};
use alloc::{format, string::String, vec::Vec};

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
