//! How two versions of a shader differ for the host.

mod casts;
pub(crate) mod change;
mod entry_points;
mod pairing;
mod types;

use super::hash::LayoutHashes;
use crate::model::{Block, Descriptor, LooseUniform, Module, TypeKind};
use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use change::{Change, Changes, binding_place, name_or, or_none};
use pairing::{Pairing, pair, pair_rest};
use types::TypeQueue;

/// Lists how the interface of `new` differs from that of `old`.
///
/// Things are paired by name where both modules have it, and otherwise by place, so a stripped
/// module compares with a named one. What `new` drops or renames is not breaking: the old host
/// code still drives it correctly, once it asks for a renamed entry point by its new name. Structs
/// that the shader reaches by casting a device address are compared too.
pub fn diff(old: &Module<'_>, new: &Module<'_>) -> Vec<Change> {
    let mut differ = Differ {
        old: &Version { module: old, hashes: old.layout_hashes() },
        new: &Version { module: new, hashes: new.layout_hashes() },
        changes: Changes::default(),
        types: TypeQueue::new(old, new),
    };
    entry_points::compare(old, new, &mut differ.changes);
    differ.descriptors();
    differ.blocks("push constants", &old.push_constants, &new.push_constants);
    differ.blocks("shader record", &old.shader_records, &new.shader_records);
    differ.loose_uniforms();
    differ.spec_constants();
    casts::compare(
        [old, new],
        [&differ.old.hashes, &differ.new.hashes],
        &mut differ.types,
        &mut differ.changes,
    );
    differ.types.compare_all(&mut differ.changes);
    differ.changes.0
}

/// One of the two modules.
struct Version<'m> {
    module: &'m Module<'m>,
    hashes: LayoutHashes,
}

impl<'m> Version<'m> {
    /// Its items, each with the version that it belongs to.
    fn own<T>(&self, items: &'m [T]) -> impl Iterator<Item = (&Self, &'m T)> {
        items.iter().map(move |item| (self, item))
    }

    /// The variable's name, or else its block's.
    fn descriptor_name(&self, descriptor: &'m Descriptor<'m>) -> &'m str {
        match self.module.as_struct(descriptor.ty) {
            Some(block) if descriptor.name.is_empty() => &block.name,
            _ => &descriptor.name,
        }
    }

    /// Aliases share a binding, so their kind and type tell them apart once names are gone.
    fn alias_place(&self, descriptor: &Descriptor<'_>) -> String {
        let image = match self.module[descriptor.ty].kind {
            TypeKind::Image(_) | TypeKind::SampledImage(_) => self.module.type_name(descriptor.ty),
            _ => String::new(),
        };
        let hash = self.hashes.of_type(descriptor.ty);
        format!("{} {} {image} {hash}", binding_place(descriptor), descriptor.kind.name())
    }
}

struct Differ<'m> {
    old: &'m Version<'m>,
    new: &'m Version<'m>,
    changes: Changes,
    types: TypeQueue<'m>,
}

impl<'m> Differ<'m> {
    fn descriptors(&mut self) {
        let [old, new] =
            [self.old, self.new].map(|version| version.own(&version.module.descriptors));
        let pairings =
            pair(old, new, |(version, d)| (version.descriptor_name(d), version.alias_place(d)));
        for pairing in pair_rest(pairings, |(_, descriptor)| ("", binding_place(descriptor))) {
            let (version, either) = *pairing.either();
            let subject = name_or(version.descriptor_name(either), || binding_place(either));
            match pairing {
                Pairing::Kept((_, old), (_, new)) => self.descriptor(subject, old, new),
                Pairing::Removed(_) => self.changes.note(&subject, "removed", false),
                Pairing::Added((_, new)) => {
                    self.changes.note(
                        &subject,
                        format!("added at {}", binding_place(new)),
                        new.used,
                    );
                }
            }
        }
    }

    fn descriptor(&mut self, subject: String, old: &'m Descriptor<'m>, new: &'m Descriptor<'m>) {
        let count = |d: &Descriptor<'_>| d.count.map_or("unbounded".into(), |n| n.to_string());
        let changes = &mut self.changes;
        changes.compare_names(
            &subject,
            self.old.descriptor_name(old),
            self.new.descriptor_name(new),
        );
        changes.compare(&subject, "set", old.set.unwrap_or(0), new.set.unwrap_or(0));
        changes.compare(&subject, "binding", or_none(old.binding), or_none(new.binding));
        changes.compare(&subject, "count", count(old), count(new));
        if !changes.compare(&subject, "kind", old.kind.name(), new.kind.name()) {
            let [before, after] = [old, new].map(|found| or_none(found.input_attachment_index));
            changes.compare(&subject, "input attachment", before, after);
            if new.access.write && !old.access.write {
                changes.note(&subject, "read-only -> writable", true);
            }
            self.types.push(subject, old.ty, new.ty);
        }
    }

    fn blocks(&mut self, subject: &str, old: &'m [Block<'m>], new: &'m [Block<'m>]) {
        // Optimisers drop unused blocks. Those that remain are known by their layouts.
        let by_layout = old.len() > 1 && old.len() != new.len();
        let pairings = pair(self.old.own(old), self.new.own(new), |(version, block)| {
            let layout = if by_layout { version.hashes.of_type(block.ty) } else { 0 };
            (&block.name, layout.to_string())
        });
        for pairing in pairings {
            match pairing {
                Pairing::Kept((_, old), (_, new)) => {
                    self.types.push(subject.into(), old.ty, new.ty)
                }
                Pairing::Removed(_) => self.changes.note(subject, "removed", false),
                Pairing::Added((_, new)) => self.changes.note(subject, "added", new.used),
            }
        }
    }

    fn loose_uniforms(&mut self) {
        let (old, new) = (&self.old.module.loose_uniforms, &self.new.module.loose_uniforms);
        let place =
            |uniform: &LooseUniform<'_>| format!("{} {}", or_none(uniform.location), uniform.used);
        for pairing in pair(old, new, |uniform| (&uniform.name, place(uniform))) {
            let location = or_none(pairing.either().location);
            let subject =
                name_or(&pairing.either().name, || format!("uniform at location {location}"));
            match pairing {
                Pairing::Kept(old, new) => {
                    self.changes.compare(&subject, "location", location, or_none(new.location));
                    self.types.push(subject, old.std140_type, new.std140_type);
                }
                Pairing::Removed(_) => self.changes.note(&subject, "removed", false),
                Pairing::Added(new) => self.changes.note(&subject, "added", new.used),
            }
        }
    }

    fn spec_constants(&mut self) {
        let (old, new) = (&self.old.module.spec_constants, &self.new.module.spec_constants);
        let changes = &mut self.changes;
        let mut pairings = pair(old, new, |constant| (&constant.name, constant.id.to_string()));
        // Without names, a changed id looks like one constant that goes and another that comes.
        if [old, new].iter().any(|all| all.iter().all(|constant| constant.name.is_empty())) {
            pairings = pair_rest(pairings, |constant| ("", constant.scalar.to_string()));
        }
        for pairing in pairings {
            let either = pairing.either();
            let subject =
                name_or(&either.name, || format!("specialization constant {}", either.id));
            match pairing {
                Pairing::Kept(old, new) => {
                    changes.compare_names(&subject, &old.name, &new.name);
                    changes.compare(&subject, "id", old.id, new.id);
                    let retyped = changes.compare(&subject, "type", old.scalar, new.scalar);
                    if !retyped && old.default_bits != new.default_bits {
                        let description = format!("default {} -> {}", old.default, new.default);
                        changes.note(&subject, description, false);
                    }
                }
                Pairing::Removed(_) => changes.note(&subject, "removed", false),
                Pairing::Added(_) => changes.note(&subject, "added", false),
            }
        }
    }
}
