//! The accessors of a struct's bit fields.

use super::{modules::docs, numbers::primitive};
use crate::{
    diagnostics::{code, counted},
    model::{
        enums::{Accessors, PackedBits},
        shapes::Struct,
        source_types::BitField,
        types::{Field, Ty},
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::{Scalar, ScalarKind};

/// `fields` has one for each member. A member of the user's own type gets no accessors.
pub(super) fn plan(bit_fields: &[BitField], found: &Struct, fields: &[Field]) -> Vec<Accessors> {
    const TAKEN: [&str; 9] =
        ["new", "size_for", "split", "split_mut", "view", "view_mut", "clone", "default", "into"];
    if bit_fields.is_empty() {
        return Vec::new();
    }
    let mut names = Namespace::new(Case::Snake);
    names.take_all(&TAKEN);
    let getters =
        names.take_all(&bit_fields.iter().map(|bit_field| &bit_field.name).collect::<Vec<_>>());
    let accessors = |(bit_field, getter): (&BitField, String)| {
        let (_, field) =
            found.members.iter().zip(fields).find(|(member, _)| member.name == bit_field.member)?;
        let Some(Ty::Scalar(field_type)) = field.ty else { return None };
        let size = u8::try_from(field.size * 8).ok()?;
        let [set, with] = ["set", "with"].map(|verb| names.take(&format!("{verb} {getter}")));
        let bits = PackedBits {
            methods: [getter, set, with],
            ty: primitive(bit_field.scalar),
            field: field.name.clone(),
            field_type,
            unsigned: primitive(Scalar::new(ScalarKind::Uint, size)),
            carrier: primitive(Scalar::new(bit_field.scalar.kind, size)),
            mask: u64::MAX >> (64 - bit_field.width) << bit_field.shift,
            below: bit_field.shift,
            above: u32::from(size).checked_sub(bit_field.shift + bit_field.width)?,
            around: u32::from(size) - bit_field.width,
        };
        let place = format!(
            "{} from bit {} of {}",
            counted(bit_field.width.into(), "bit"),
            bit_field.shift,
            code(&field.name)
        );
        Some(Accessors {
            docs: docs(
                &bit_field.comment,
                format!("The bit field {}: {place}.", code(&bit_field.name)),
            ),
            bits,
        })
    };
    bit_fields.iter().zip(getters).filter_map(accessors).collect()
}
