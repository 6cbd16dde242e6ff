//! A module's `override`s: their defaults, their users, and the workgroup sizes that follow them.

use super::{constants, formula, program::Program};
use crate::model::{
    overrides::{Override, OverrideDefault, Overrides},
    values::{Nested, Number},
};
use naga::{
    Module,
    compact::{KeepUnused, compact},
    valid::ModuleInfo,
};
use spirv_reflect_core::{Scalar, ScalarKind, Value};

pub(super) fn read(module: &Module, info: &ModuleInfo, program: &Program) -> Overrides {
    if module.overrides.is_empty() {
        return Overrides::default();
    }
    let used: Vec<_> = (0..module.entry_points.len()).map(|entry| used_by(module, entry)).collect();
    // The length of `array<f32, n * 2>` is an override without a name.
    let named = module.overrides.iter().filter_map(|(id, own)| Some((id, own, own.name.clone()?)));
    let (handles, declared): (Vec<_>, Vec<_>) = named
        .filter_map(|(handle, own, name)| {
            let users =
                module.entry_points.iter().zip(&used).filter(|(_, all)| all.contains(&name));
            let declared = Override {
                key: key(own)?,
                scalar: host_scalar(constants::scalar(module.types[own.ty].inner.scalar()?)),
                default: default(module, own),
                users: users.map(|(entry, _)| entry.name.clone()).collect(),
                comment: program.comment(&name),
                name: program.rust_name(&name),
            };
            Some((handle, declared))
        })
        .unzip();
    let sized = module.entry_points.iter().filter(|own| own.workgroup_size_overrides.is_some());
    let workgroups =
        sized.map(|entry| (entry.name.clone(), formula::workgroup(module, info, &handles, entry)));
    Overrides { declared, workgroups: workgroups.collect() }
}

pub(super) fn key(own: &naga::Override) -> Option<String> {
    own.id.map(|id| id.to_string()).or(own.name.clone())
}

/// What is left when naga drops all that one entry point does not need.
fn used_by(module: &Module, entry: usize) -> Vec<String> {
    let mut alone = module.clone();
    alone.entry_points = vec![alone.entry_points.swap_remove(entry)];
    compact(&mut alone, KeepUnused::No);
    alone.overrides.iter().filter_map(|(_, own)| own.name.clone()).collect()
}

fn default(module: &Module, own: &naga::Override) -> OverrideDefault<Number> {
    match own.init.map(|init| constants::value(module, init)) {
        None => OverrideDefault::Missing,
        Some(Some(Nested::One(number))) => OverrideDefault::Fixed(match number.value {
            Value::Float(value) if number.scalar.bits == 16 => {
                let bits = (value as f32).to_bits().into();
                Number { scalar: host_scalar(number.scalar), bits, ..number }
            }
            _ => number,
        }),
        Some(_) => OverrideDefault::Computed,
    }
}

/// The API takes every value as an `f64`, so an `f16` need not be one in Rust.
fn host_scalar(scalar: Scalar) -> Scalar {
    if scalar.kind == ScalarKind::Float {
        Scalar::new(scalar.kind, scalar.bits.max(32))
    } else {
        scalar
    }
}
