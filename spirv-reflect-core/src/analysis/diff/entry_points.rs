//! How the entry points of two modules differ.

use super::{
    change::{Changes, binding_place, name_or, or_none},
    pairing::{Pairing, pair},
};
use crate::{
    analysis::locations::LocationSlot,
    limits,
    model::{Descriptor, EntryPoint, Module, Stage},
};
use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

/// An entry point, with its module.
type Shader<'m> = (&'m Module<'m>, &'m EntryPoint<'m>);

pub(super) fn compare(old: &Module<'_>, new: &Module<'_>, changes: &mut Changes) {
    let (before, after) = (&old.entry_points, &new.entry_points);
    for pairing in pair(before, after, |entry| (&entry.name, entry.stage.name().into())) {
        let either = pairing.either();
        let subject = format!("{} entry point {}", either.stage.name(), either.name);
        match pairing {
            Pairing::Kept(before, after) => {
                changes.compare_names(&subject, &before.name, &after.name);
                changes.compare(&subject, "stage", before.stage.name(), after.stage.name());
                changes.compare(&subject, "workgroup size", workgroup(before), workgroup(after));
                compare_workgroup_ids(&subject, before, after, changes);
                compare_input_primitive(&subject, before, after, changes);
                compare_locations((old, before), (new, after), changes);
                compare_visibility(&subject, (old, before), (new, after), changes);
            }
            Pairing::Removed(_) => changes.note(&subject, "removed", true),
            Pairing::Added(_) => changes.note(&subject, "added", false),
        }
    }
}

fn workgroup(entry: &EntryPoint<'_>) -> String {
    match entry.workgroup_size {
        Some([x, y, z]) => format!("{}x{}x{}", x.value, y.value, z.value),
        None => "none".into(),
    }
}

/// What a geometry stage takes must suit the topology that the host draws with.
fn compare_input_primitive(
    subject: &str,
    old: &EntryPoint<'_>,
    new: &EntryPoint<'_>,
    changes: &mut Changes,
) {
    let input = |entry: &EntryPoint<'_>| {
        let mut modes = entry.primitives().into_iter();
        modes.find(|mode| entry.stage == Stage::Geometry && mode.is_input_primitive())
    };
    if let (Some(old), Some(new)) = (input(old), input(new)) {
        changes.compare(subject, "input primitive", old, new);
    }
}

/// A host that sets a dimension by its specialization id relies on that id.
fn compare_workgroup_ids(
    subject: &str,
    old: &EntryPoint<'_>,
    new: &EntryPoint<'_>,
    changes: &mut Changes,
) {
    let (Some(old), Some(new)) = (old.workgroup_size, new.workgroup_size) else { return };
    for ((old, new), axis) in old.iter().zip(new).zip(["x", "y", "z"]) {
        if old.spec_id.is_some() {
            let what = format!("specialization id of workgroup size {axis}");
            changes.compare(subject, &what, or_none(old.spec_id), or_none(new.spec_id));
        }
    }
}

/// In a module of several stages, a binding is visible only to those that used it.
fn compare_visibility(subject: &str, old: Shader<'_>, new: Shader<'_>, changes: &mut Changes) {
    let ((old, before), (new, after)) = (old, new);
    let key = |descriptor: &Descriptor<'_>| (descriptor.set.unwrap_or(0), descriptor.binding);
    let mut hidden: BTreeSet<_> = old.descriptors.iter().filter(|d| d.used).map(key).collect();
    for visible in old.descriptors.iter().filter(|descriptor| before.uses(descriptor.id)) {
        hidden.remove(&key(visible));
    }
    for descriptor in &new.descriptors {
        if after.uses(descriptor.id) && hidden.remove(&key(descriptor)) {
            changes.note(subject, format!("now uses {}", binding_place(descriptor)), true);
        }
    }
}

/// The slots that the host provides for, with paths that start at their variable's name.
fn host_slots((module, entry): Shader<'_>) -> Vec<LocationSlot> {
    let slots = entry.host_variables().iter().flat_map(|variable| {
        module.location_slots(variable).into_iter().flatten().map(|slot| {
            let dot = if slot.path.is_empty() || variable.name.is_empty() { "" } else { "." };
            LocationSlot { path: format!("{}{dot}{}", variable.name, slot.path), ..slot }
        })
    });
    slots.take(limits::LOCATIONS as usize).collect()
}

fn compare_locations(old: Shader<'_>, new: Shader<'_>, changes: &mut Changes) {
    let is_input = old.1.stage == Stage::Vertex;
    let (old, new) = (host_slots(old), host_slots(new));
    let place = |slot: &LocationSlot| format!("{}.{}", slot.location, slot.component);
    for pairing in pair(&old, &new, |slot| (&slot.path, place(slot))) {
        let either = pairing.either();
        let name = name_or(&either.path, || format!("at location {}", either.location));
        let subject = format!("{} {name}", if is_input { "input" } else { "output" });
        match pairing {
            Pairing::Kept(old, new) => {
                let ty = |slot: &LocationSlot| format!("{} x {}", slot.lanes, slot.scalar);
                changes.compare(&subject, "location", old.location, new.location);
                changes.compare(&subject, "component", old.component, new.component);
                changes.compare(&subject, "type", ty(old), ty(new));
            }
            // An attachment that is no longer written gets undefined values.
            Pairing::Removed(_) => changes.note(&subject, "removed", !is_input),
            Pairing::Added(_) => changes.note(&subject, "added", is_input),
        }
    }
}
