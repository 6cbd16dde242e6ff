//! How two versions of a shader differ for the host.

use crate::{
    Block, Descriptor, EntryPoint, LocationSlot, Member, Module, Stage, TypeId, TypeKind,
    collections::{Table, order},
};
use alloc::{
    collections::VecDeque,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

/// One difference between two interfaces. Displays as `Light.radius: offset 12 -> 16`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What changed.
    pub subject: String,
    /// How it changed. For people: the wording may change.
    pub description: String,
    /// Whether host code that was built for the old shader is wrong for the new one.
    pub breaking: bool,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.description)
    }
}

/// Lists how the interface of `new` differs from that of `old`.
///
/// Things are paired by name where both modules have it, and otherwise by place, so a stripped
/// module compares with a named one. What `new` drops or renames is not breaking: the old host
/// code still drives it correctly.
pub fn diff(old: &Module<'_>, new: &Module<'_>) -> Vec<Change> {
    let mut differ =
        Differ { old, new, changes: Vec::new(), pending: VecDeque::new(), seen: Table::default() };
    differ.entry_points();
    differ.descriptors();
    differ.blocks("push constants", &old.push_constants, &new.push_constants);
    differ.blocks("shader record", &old.shader_records, &new.shader_records);
    differ.loose_uniforms();
    differ.spec_constants();
    // A queue, since chains of pointers are as long as the input makes them.
    while let Some((subject, before, after)) = differ.pending.pop_front() {
        differ.types(&subject, before, after);
    }
    differ.changes
}

/// What an item is called, and where it is.
type Identity<'i> = (&'i str, String);

/// Pairs items by name, then those left by place. A side is `None` where nothing matches.
fn pair<'i, T>(
    old: &'i [T],
    new: &'i [T],
    identify: &dyn Fn(&'i T, bool) -> Identity<'i>,
) -> Vec<(Option<&'i T>, Option<&'i T>)> {
    let item = |index: usize| old.get(index).unwrap_or_else(|| &new[index - old.len()]);
    let partners =
        partners(old.len(), new.len(), &|index| identify(item(index), index >= old.len()));
    let mut pairs = Vec::new();
    for (index, partner) in partners.iter().enumerate() {
        match partner {
            _ if index < old.len() => pairs.push((Some(item(index)), partner.map(item))),
            None => pairs.push((None, Some(item(index)))),
            Some(_) => {}
        }
    }
    pairs
}

/// The partner of each item, with the new items numbered after the old.
fn partners<'i>(
    old: usize,
    new: usize,
    identify: &dyn Fn(usize) -> Identity<'i>,
) -> Vec<Option<usize>> {
    let all: Vec<Identity<'_>> = (0..old + new).map(identify).collect();
    let mut partners = alloc::vec![None; all.len()];
    for (by_name, by_place) in [(true, true), (true, false), (false, true)] {
        let key = |index: usize| {
            let (name, place) = &all[index];
            (if by_name { *name } else { "" }, if by_place { &**place } else { "" })
        };
        let mut free = order(all.len(), &|a, b| key(a).cmp(&key(b)));
        free.retain(|&index| partners[index].is_none() && (by_place || !all[index].0.is_empty()));
        for same in free.chunk_by(|&a, &b| key(a) == key(b)) {
            let (before, after) = same.split_at(same.partition_point(|&index| index < old));
            for (&before, &after) in before.iter().zip(after) {
                (partners[before], partners[after]) = (Some(after), Some(before));
            }
        }
    }
    partners
}

fn shown(value: Option<u32>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

fn place(descriptor: &Descriptor<'_>) -> String {
    format!("set {}, binding {}", descriptor.set.unwrap_or(0), shown(descriptor.binding))
}

fn name_or(name: &str, fallback: impl FnOnce() -> String) -> String {
    if name.is_empty() { fallback() } else { name.into() }
}

/// A variable's name, or else its block's.
fn variable_name<'m>(module: &'m Module<'_>, name: &'m str, ty: TypeId) -> &'m str {
    module.as_struct(ty).filter(|_| name.is_empty()).map_or(name, |block| &block.name)
}

struct Differ<'m, 'a> {
    old: &'m Module<'a>,
    new: &'m Module<'a>,
    changes: Vec<Change>,
    pending: VecDeque<(String, TypeId, TypeId)>,
    seen: Table,
}

impl<'m, 'a> Differ<'m, 'a> {
    fn note(&mut self, subject: &str, description: impl Into<String>, breaking: bool) {
        self.changes.push(Change {
            subject: subject.into(),
            description: description.into(),
            breaking,
        });
    }

    /// Notes a breaking change if the values differ, and says whether they did.
    fn compare<T: PartialEq + fmt::Display>(
        &mut self,
        subject: &str,
        what: &str,
        old: T,
        new: T,
    ) -> bool {
        if old != new {
            self.note(subject, format!("{what} {old} -> {new}"), true);
        }
        old != new
    }

    fn renamed(&mut self, subject: &str, old: &str, new: &str) {
        if old != new && !old.is_empty() && !new.is_empty() {
            self.note(subject, format!("renamed to {new}"), false);
        }
    }

    fn entry_points(&mut self) {
        let (old, new) = (&self.old.entry_points, &self.new.entry_points);
        for pair in pair(old, new, &|entry, _| (&entry.name, entry.stage.name().into())) {
            let subject = |entry: &EntryPoint<'_>| {
                format!("{} entry point {}", entry.stage.name(), entry.name)
            };
            match pair {
                (Some(old), Some(new)) => {
                    let subject = subject(old);
                    self.compare(&subject, "name", &old.name, &new.name);
                    self.compare(&subject, "stage", old.stage.name(), new.stage.name());
                    let size = |entry: &EntryPoint<'_>| match entry.workgroup_size {
                        Some([x, y, z]) => format!("{}x{}x{}", x.value, y.value, z.value),
                        None => "none".into(),
                    };
                    self.compare(&subject, "workgroup size", size(old), size(new));
                    self.locations(old, new);
                    self.newly_used(&subject, old, new);
                }
                (Some(old), None) => self.note(&subject(old), "removed", true),
                (_, new) => {
                    new.into_iter().for_each(|new| self.note(&subject(new), "added", false))
                }
            }
        }
    }

    /// In a module of several stages, a binding is visible only to those that used it.
    fn newly_used(&mut self, subject: &str, old: &EntryPoint<'_>, new: &EntryPoint<'_>) {
        const HIDDEN: u32 = 1;
        let key = |d: &Descriptor<'_>| [d.set.unwrap_or(0), d.binding.unwrap_or(u32::MAX)];
        let mut bindings = Table::default();
        for d in &self.old.descriptors {
            if old.uses(d.id) {
                bindings.set(&key(d), 0);
            } else if d.used && bindings.get(&key(d)).is_none() {
                bindings.set(&key(d), HIDDEN);
            }
        }
        for d in &self.new.descriptors {
            if new.uses(d.id) && bindings.get(&key(d)) == Some(HIDDEN) {
                bindings.set(&key(d), 0);
                self.note(subject, format!("now uses {}", place(d)), true);
            }
        }
    }

    fn locations(&mut self, old: &EntryPoint<'_>, new: &EntryPoint<'_>) {
        let slots = |module: &Module<'_>, entry: &EntryPoint<'_>| -> Vec<LocationSlot> {
            let named = entry.host_variables().iter().flat_map(|variable| {
                let mut slots = module.location_slots(variable).unwrap_or_default();
                for slot in &mut slots {
                    let dot =
                        if slot.path.is_empty() || variable.name.is_empty() { "" } else { "." };
                    slot.path = format!("{}{dot}{}", variable.name, slot.path);
                }
                slots
            });
            named.take(crate::limits::LOCATIONS as usize).collect()
        };
        let is_input = old.stage == Stage::Vertex;
        let (before, after) = (slots(self.old, old), slots(self.new, new));
        let subject = |slot: &LocationSlot| {
            let name = name_or(&slot.path, || format!("at location {}", slot.location));
            format!("{} {name}", if is_input { "input" } else { "output" })
        };
        for pair in pair(&before, &after, &|slot, _| {
            (&slot.path, format!("{}.{}", slot.location, slot.component))
        }) {
            match pair {
                (Some(old), Some(new)) => {
                    let ty = |slot: &LocationSlot| format!("{} x {}", slot.lanes, slot.scalar);
                    self.compare(&subject(old), "location", old.location, new.location);
                    self.compare(&subject(old), "component", old.component, new.component);
                    self.compare(&subject(old), "type", ty(old), ty(new));
                }
                // An attachment that is no longer written gets undefined values.
                (Some(old), None) => self.note(&subject(old), "removed", !is_input),
                (_, new) => {
                    new.into_iter().for_each(|new| self.note(&subject(new), "added", is_input))
                }
            }
        }
    }

    fn descriptors(&mut self) {
        let (old_module, new_module) = (self.old, self.new);
        let name = |d: &'m Descriptor<'a>, is_new| {
            variable_name(if is_new { new_module } else { old_module }, &d.name, d.ty)
        };

        // Aliases share a place, so their kind and type tell them apart once names are gone.
        let hashes = [old_module.layout_hashes(), new_module.layout_hashes()];
        let identify = |d: &'m Descriptor<'a>, is_new| {
            let module = if is_new { new_module } else { old_module };
            let image = match module[d.ty].kind {
                TypeKind::Image(_) | TypeKind::SampledImage(_) => module.type_name(d.ty),
                _ => String::new(),
            };
            let hash = hashes[usize::from(is_new)].of_type(d.ty);
            (name(d, is_new), format!("{} {} {image} {hash}", place(d), d.kind.name()))
        };
        let (mut pairs, mut old_left, mut new_left) = (Vec::new(), Vec::new(), Vec::new());
        for pair in pair(&old_module.descriptors, &new_module.descriptors, &identify) {
            match pair {
                (Some(old), None) => old_left.push(old),
                (None, Some(new)) => new_left.push(new),
                both => pairs.push(both),
            }
        }
        for (old, new) in pair(&old_left, &new_left, &|d, _| ("", place(d))) {
            pairs.push((old.copied(), new.copied()));
        }

        for pair in pairs {
            match pair {
                (Some(old), Some(new)) => {
                    let subject = name_or(name(old, false), || place(old));
                    self.renamed(&subject, name(old, false), name(new, true));
                    self.compare(&subject, "set", old.set.unwrap_or(0), new.set.unwrap_or(0));
                    self.compare(&subject, "binding", shown(old.binding), shown(new.binding));
                    let count =
                        |d: &Descriptor<'_>| d.count.map_or("unbounded".into(), |n| n.to_string());
                    self.compare(&subject, "count", count(old), count(new));
                    if !self.compare(&subject, "kind", old.kind.name(), new.kind.name()) {
                        if new.access.write && !old.access.write {
                            self.note(&subject, "read-only -> writable", true);
                        }
                        self.pending.push_back((subject, old.ty, new.ty));
                    }
                }
                (Some(old), None) => {
                    self.note(&name_or(name(old, false), || place(old)), "removed", false)
                }
                (_, Some(new)) => {
                    let subject = name_or(name(new, true), || place(new));
                    self.note(&subject, format!("added at {}", place(new)), new.used);
                }
                (None, None) => {}
            }
        }
    }

    fn blocks(&mut self, what: &str, old: &[Block<'_>], new: &[Block<'_>]) {
        // Optimisers drop unused blocks, so used ones pair with each other first.
        let hashes = [self.old.layout_hashes(), self.new.layout_hashes()];
        let several = old.len() > 1 && old.len() != new.len();
        let place = |block: &Block<'_>, is_new| {
            if several { hashes[usize::from(is_new)].of_type(block.ty) } else { 0 }
        };
        for pair in pair(old, new, &|block, is_new| (&block.name, place(block, is_new).to_string()))
        {
            match pair {
                (Some(old), Some(new)) => self.pending.push_back((what.into(), old.ty, new.ty)),
                (Some(_), None) => self.note(what, "removed", false),
                (_, new) => self.note(what, "added", new.is_some_and(|block| block.used)),
            }
        }
    }

    fn loose_uniforms(&mut self) {
        let (old, new) = (&self.old.loose_uniforms, &self.new.loose_uniforms);
        for pair in pair(old, new, &|uniform, _| {
            (&uniform.name, format!("{} {}", shown(uniform.location), uniform.used))
        }) {
            let Some(either) = pair.0.or(pair.1) else { continue };
            let subject =
                name_or(&either.name, || format!("uniform at location {}", shown(either.location)));
            match pair {
                (Some(old), Some(new)) => {
                    self.compare(&subject, "location", shown(old.location), shown(new.location));
                    self.pending.push_back((subject, old.std140_type, new.std140_type));
                }
                (Some(_), None) => self.note(&subject, "removed", false),
                _ => self.note(&subject, "added", either.used),
            }
        }
    }

    fn spec_constants(&mut self) {
        let (old, new) = (&self.old.spec_constants, &self.new.spec_constants);
        for pair in pair(old, new, &|constant, _| (&constant.name, constant.id.to_string())) {
            let Some(either) = pair.0.or(pair.1) else { continue };
            let subject =
                name_or(&either.name, || format!("specialization constant {}", either.id));
            match pair {
                (Some(old), Some(new)) => {
                    self.renamed(&subject, &old.name, &new.name);
                    self.compare(&subject, "id", old.id, new.id);
                    let retyped = self.compare(&subject, "type", old.scalar, new.scalar);
                    if !retyped && old.default_bits != new.default_bits {
                        self.note(
                            &subject,
                            format!("default {} -> {}", old.default, new.default),
                            false,
                        );
                    }
                }
                (Some(_), None) => self.note(&subject, "removed", false),
                _ => self.note(&subject, "added", false),
            }
        }
    }

    fn types(&mut self, subject: &str, before: TypeId, after: TypeId) {
        let (old, new) = (self.old, self.new);
        match (&old[before].kind, &new[after].kind) {
            (TypeKind::Struct(_), TypeKind::Struct(_)) if !self.seen.add(&[before.0, after.0]) => {}
            (TypeKind::Struct(a), TypeKind::Struct(b)) => {
                // An unnamed struct borrows its subject, which must not grow along a chain.
                let owner = name_or(&a.name, || subject.chars().take(200).collect());
                self.members(&owner, &a.members, &b.members);
            }
            (TypeKind::Array(a), TypeKind::Array(b)) => {
                self.compare(subject, "length", shown(a.length.get()), shown(b.length.get()));
                self.compare(subject, "stride", shown(a.stride), shown(b.stride));
                self.types(subject, a.element, b.element);
            }
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => {
                self.compare(subject, "stride", shown(a.stride), shown(b.stride));
                if let (Some(a), Some(b), true) =
                    (a.pointee, b.pointee, self.seen.add(&[before.0, after.0]))
                {
                    self.pending.push_back((subject.into(), a, b));
                }
            }
            (a, b)
                if self.compare(subject, "type", old.type_name(before), new.type_name(after))
                    || a == b => {}
            (TypeKind::Matrix(a), TypeKind::Matrix(b)) => {
                let order = |row_major| if row_major { "RowMajor" } else { "ColMajor" };
                self.compare(subject, "order", order(a.row_major), order(b.row_major));
                self.compare(subject, "matrix stride", shown(a.stride), shown(b.stride));
            }
            (TypeKind::Image(a), TypeKind::Image(b)) => {
                self.compare(subject, "format", a.format, b.format);
            }
            _ => {}
        }
    }

    fn members(&mut self, owner: &str, old: &[Member<'_>], new: &[Member<'_>]) {
        for pair in pair(old, new, &|member, _| (&member.name, shown(member.offset))) {
            let Some(either) = pair.0.or(pair.1) else { continue };
            let name = name_or(&either.name, || format!("(offset {})", shown(either.offset)));
            let subject = format!("{owner}.{name}");
            match pair {
                (Some(old), Some(new)) => {
                    self.renamed(&subject, &old.name, &new.name);
                    self.compare(&subject, "offset", shown(old.offset), shown(new.offset));
                    self.pending.push_back((subject, old.ty, new.ty));
                }
                (Some(_), None) => self.note(&subject, "removed", false),
                _ => self.note(&subject, format!("added at offset {}", shown(either.offset)), true),
            }
        }
    }
}
