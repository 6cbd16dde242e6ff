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
    let mut overrides = Overrides::default();
    if module.overrides.is_empty() {
        return overrides;
    }
    let used: Vec<_> = (0..module.entry_points.len()).map(|entry| used_by(module, entry)).collect();
    let mut handles = Vec::new();
    for (handle, found) in module.overrides.iter() {
        // The length of `array<f32, n * 2>` is an override without a name.
        let Some((name, key)) = found.name.as_ref().zip(key(found)) else { continue };
        let Some(scalar) = module.types[found.ty].inner.scalar() else { continue };
        let users = module.entry_points.iter().zip(&used).filter(|(_, all)| all.contains(name));
        handles.push(handle);
        overrides.declared.push(Override {
            name: program.rust_name(name),
            key,
            scalar: host_scalar(constants::scalar(scalar)),
            default: default(module, found),
            users: users.map(|(entry, _)| entry.name.clone()).collect(),
            comment: program.comment(name),
        });
    }
    for entry in module.entry_points.iter().filter(|it| it.workgroup_size_overrides.is_some()) {
        let axes = formula::workgroup(module, info, &handles, entry);
        overrides.workgroups.push((entry.name.clone(), axes));
    }
    overrides
}

pub(super) fn key(found: &naga::Override) -> Option<String> {
    found.id.map(|id| id.to_string()).or(found.name.clone())
}

/// What is left when naga drops all that one entry point does not need.
fn used_by(module: &Module, entry: usize) -> Vec<String> {
    let mut alone = module.clone();
    alone.entry_points = vec![alone.entry_points.swap_remove(entry)];
    compact(&mut alone, KeepUnused::No);
    alone.overrides.iter().filter_map(|(_, kept)| kept.name.clone()).collect()
}

fn default(module: &Module, found: &naga::Override) -> OverrideDefault<Number> {
    match found.init.map(|init| constants::value(module, init)) {
        None => OverrideDefault::Missing,
        Some(Ok(Nested::One(number))) => OverrideDefault::Fixed(match number.value {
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
