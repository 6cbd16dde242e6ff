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
    let getters = names.take_all(&bit_fields.iter().map(|own| &own.name).collect::<Vec<_>>());
    let accessors = |(own, getter): (&BitField, String)| {
        let (_, field) =
            found.members.iter().zip(fields).find(|(member, _)| member.name == own.member)?;
        let Some(Ty::Scalar(field_type)) = field.ty else { return None };
        let size = u8::try_from(field.size * 8).ok()?;
        let [set, with] = ["set", "with"].map(|verb| names.take(&format!("{verb} {getter}")));
        let bits = PackedBits {
            methods: [getter, set, with],
            ty: primitive(own.scalar),
            field: field.name.clone(),
            field_type,
            unsigned: primitive(Scalar::new(ScalarKind::Uint, size)),
            carrier: primitive(Scalar::new(own.scalar.kind, size)),
            mask: u64::MAX >> (64 - own.width) << own.shift,
            below: own.shift,
            above: u32::from(size).checked_sub(own.shift + own.width)?,
            around: u32::from(size) - own.width,
        };
        let place = format!(
            "{} from bit {} of {}",
            counted(own.width.into(), "bit"),
            own.shift,
            code(&field.name)
        );
        Some(Accessors {
            docs: docs(&own.comment, format!("The bit field {}: {place}.", code(&own.name))),
            bits,
        })
    };
    bit_fields.iter().zip(getters).filter_map(accessors).collect()
}
