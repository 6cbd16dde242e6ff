//! A struct's `DEFAULT`, from the initialisers of its members.

use super::numbers::literal;
use crate::{
    config::CodeSettings,
    diagnostics::{Problem, Report, WarningKind, code},
    model::{
        Constant,
        shapes::{Member, Shape, ShapeId, Shapes},
        source_types::{BitField, InitialValue, StructInSource},
        types::{Field, FieldValue, StoredValue, StructDefault, StructPlan, Ty},
    },
};
use spirv_reflect_core::{Scalar, ScalarKind, Value};
use std::{collections::BTreeMap, path::Path, rc::Rc};

const OTHER_LAYOUT: &str = "the compiler stores the member as another type than it gives the value";
const MAPPED: &str = "a type of yours stands for it";

pub(super) struct Defaults<'a> {
    pub shapes: &'a Shapes,
    /// The structs that are planned so far, among which are all that the next one holds.
    pub parts: &'a BTreeMap<ShapeId, Rc<StructPlan>>,
    pub settings: &'a CodeSettings,
}

impl Defaults<'_> {
    /// `fields` has one for each member before the runtime array.
    pub fn of(
        &self,
        members: &[Member],
        in_source: &StructInSource,
        fields: &[Field],
    ) -> StructDefault {
        let mut values = Vec::new();
        let mut is_initialized = false;
        for (member, field) in members.iter().zip(fields) {
            let Some(ty) = &field.ty else { continue };
            let value = match self.initial_value(member, in_source) {
                Some(initial) => {
                    is_initialized = true;
                    self.unless_zero(&initial, member.shape, ty)
                }
                None => self.inherited(member.shape, ty),
            };
            match value {
                Ok(None) => {}
                Ok(Some(value)) => {
                    values.push(FieldValue { name: field.name.clone(), ty: ty.clone(), value })
                }
                Err(why) => return StructDefault::Unknown { member: member.name.clone(), why },
            }
        }
        if is_initialized || !values.is_empty() {
            StructDefault::Fields(values)
        } else {
            StructDefault::Zero
        }
    }

    /// That of the member itself, or of the bit fields that are packed into it.
    fn initial_value(&self, member: &Member, in_source: &StructInSource) -> Option<InitialValue> {
        let mut packed = None;
        for BitField { name, shift, width, .. } in
            in_source.bit_fields.iter().filter(|field| field.member == member.name)
        {
            match in_source.initializers.get(name) {
                None => {}
                Some(InitialValue::Number(_, bits)) => {
                    *packed.get_or_insert(0) |= (bits & u64::MAX >> (64 - width)) << shift
                }
                Some(unknown) => return Some(unknown.clone()),
            }
        }
        match (packed, &self.shapes[member.shape]) {
            (Some(bits), &Shape::Vector { scalar, .. }) => Some(InitialValue::Number(scalar, bits)),
            _ => in_source.initializers.get(&member.name).cloned(),
        }
    }

    /// A member without an initialiser starts as its struct does.
    fn inherited(&self, shape: ShapeId, ty: &Ty) -> Result<Option<StoredValue>, String> {
        let Some(part) = self.parts.get(&self.shapes.without_arrays(shape)) else {
            return Ok(None);
        };
        match &part.default {
            StructDefault::Zero => Ok(None),
            StructDefault::Fields(_) if part.foreign.is_some() || matches!(ty, Ty::Foreign(_)) => {
                Err(MAPPED.into())
            }
            StructDefault::Fields(_) => Ok(Some(StoredValue::Default)),
            StructDefault::Unknown { .. } => Err(format!("{} has none", code(&part.shader_name))),
        }
    }

    fn unless_zero(
        &self,
        initial: &InitialValue,
        shape: ShapeId,
        ty: &Ty,
    ) -> Result<Option<StoredValue>, String> {
        if is_zero(initial) {
            return Ok(None);
        }
        match ty.layers().last() {
            Some(Ty::Foreign(_)) => Err(MAPPED.into()),
            _ => self.stored(initial, shape).map(Some),
        }
    }

    fn stored(&self, initial: &InitialValue, shape: ShapeId) -> Result<StoredValue, String> {
        match (initial, &self.shapes[shape]) {
            (InitialValue::Unknown(why), _) => Err(why.clone()),
            (_, &Shape::Vector { scalar, lanes }) => self.vector(initial, scalar, lanes),
            (InitialValue::List(rows), Shape::Matrix(matrix)) => {
                let vectors = if matrix.rows { rows.clone() } else { transposed(rows) };
                list(&vectors, matrix.vectors.into(), |vector| {
                    self.vector(vector, matrix.scalar, matrix.lanes)
                })
            }
            (InitialValue::List(items), &Shape::Array { element, length: Some(length), .. }) => {
                list(items, length, |item| self.stored(item, element))
            }
            (InitialValue::Members(values), Shape::Struct(found)) => {
                let part = self.parts.get(&shape).filter(|part| part.foreign.is_none());
                let mut fields = Vec::new();
                for (member, (field, ty)) in found.members.iter().zip(part.ok_or(MAPPED)?.members())
                {
                    let initial = values.get(&member.name).ok_or(OTHER_LAYOUT)?;
                    if let Some(value) = self.unless_zero(initial, member.shape, ty)? {
                        fields.push(FieldValue { name: field.name.clone(), ty: ty.clone(), value });
                    }
                }
                Ok(StoredValue::Fields(fields))
            }
            _ => Err(OTHER_LAYOUT.into()),
        }
    }

    fn vector(
        &self,
        initial: &InitialValue,
        scalar: Scalar,
        lanes: u32,
    ) -> Result<StoredValue, String> {
        let is_float = |scalar: Scalar| scalar.kind == ScalarKind::Float;
        match initial {
            InitialValue::List(items) if lanes > 1 => {
                list(items, lanes.into(), |item| self.vector(item, scalar, 1))
            }
            // A `bool` and an enum are stored as integers of either sign.
            &InitialValue::Number(given, bits)
                if lanes == 1
                    && given.bits == scalar.bits
                    && is_float(given) == is_float(scalar) =>
            {
                // Only its bits tell a half's value.
                let value = Constant::value_of(scalar, bits).unwrap_or(Value::Float(0.0));
                Ok(StoredValue::Number(literal(scalar, value, bits, self.settings)))
            }
            _ => Err(OTHER_LAYOUT.into()),
        }
    }
}

fn is_zero(initial: &InitialValue) -> bool {
    match initial {
        InitialValue::Number(_, bits) => *bits == 0,
        InitialValue::List(items) => items.iter().all(is_zero),
        InitialValue::Members(values) => values.values().all(is_zero),
        InitialValue::Unknown(_) => false,
    }
}

fn list(
    items: &[InitialValue],
    length: u64,
    convert: impl Fn(&InitialValue) -> Result<StoredValue, String>,
) -> Result<StoredValue, String> {
    if items.len() as u64 != length {
        return Err(OTHER_LAYOUT.into());
    }
    items.iter().map(convert).collect::<Result<_, _>>().map(StoredValue::List)
}

fn transposed(rows: &[InitialValue]) -> Vec<InitialValue> {
    let mut columns: Vec<Vec<_>> = Vec::new();
    for row in rows {
        let InitialValue::List(cells) = row else { continue };
        columns.resize_with(cells.len(), Vec::new);
        columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell.clone()));
    }
    columns.into_iter().map(InitialValue::List).collect()
}

/// Says why a struct of this file has no default, if it has none.
pub(super) fn warn_if_unknown(plan: &StructPlan, file: &Path, report: &mut Report) {
    let (StructDefault::Unknown { member, why }, None) = (&plan.default, &plan.foreign) else {
        return;
    };
    let message = format!(
        "{} gets neither `DEFAULT` nor `Default`, since {} has no known first value: {why}",
        code(&plan.shader_name),
        code(member)
    );
    let help = "write the initialiser's numbers out, or start from `ZERO` in Rust";
    report.warn(WarningKind::LeftOut, Problem::new(file, message, help));
}
