//! What the compiler is asked about a source.

use super::lookup::Lookup;
use crate::{
    diagnostics::code,
    frontend::{
        job::Job,
        scan::{
            ConstantMacro,
            types::{
                Declarator, Place, SourceEnum, SourceEnumerator, SourceStruct, StructKind, TypeName,
            },
        },
    },
};
use std::collections::{HashMap, HashSet};

pub(super) enum Kind<'a> {
    Enumerator(&'a SourceEnum, &'a SourceEnumerator),
    Constant(&'a Declarator),
    Macro(&'a ConstantMacro),
    BitField(&'a SourceStruct, &'a Declarator),
    /// A struct that passes through a byte-address buffer.
    Loaded(TypeName),
    /// A struct of a header.
    Struct(TypeName),
}

pub(super) struct Subject<'a> {
    pub kind: Kind<'a>,
    /// As the source would write it.
    pub name: String,
    pub place: Place,
    /// What its answer is printed with. It stays the same while other declarations come and go.
    pub label: String,
}

/// Something that no compiler need be asked about, since it cannot be generated.
pub(super) struct Omission {
    pub place: Place,
    pub message: String,
    pub help: &'static str,
}

pub(super) struct Subjects<'a> {
    job: &'a Job,
    lookup: &'a Lookup<'a>,
    counts: HashMap<String, u32>,
    pub all: Vec<Subject<'a>>,
    pub omissions: Vec<Omission>,
}

pub(super) fn qualified(scope: &[String], name: &str) -> String {
    scope.iter().map(String::as_str).chain([name]).collect::<Vec<_>>().join("::")
}

impl<'a> Subjects<'a> {
    /// `known` are the constants that are generated already.
    pub fn of(job: &'a Job, lookup: &'a Lookup<'a>, known: &HashSet<&str>) -> Self {
        let (counts, all, omissions) = Default::default();
        let mut subjects = Self { job, lookup, counts, all, omissions };
        subjects.enums();
        subjects.constants(known);
        subjects.bit_fields();
        if job.header.is_some() {
            subjects.header_structs()
        } else {
            subjects.loaded_structs()
        }
        subjects
    }

    fn add(&mut self, kind: Kind<'a>, name: String, place: Place) {
        let count = self.counts.entry(name.clone()).or_default();
        *count += 1;
        self.all.push(Subject { kind, label: format!("{name} {count}"), name, place });
    }

    fn omit(&mut self, place: Place, name: &str, why: &str, help: &'static str) {
        let message = format!("{} is not generated: {why}", code(name));
        self.omissions.push(Omission { place, message, help });
    }

    /// A header stands for its own text alone.
    fn is_wanted(&self, place: Place) -> bool {
        self.job.header.is_none() || place.file == 0
    }

    fn enums(&mut self) {
        for (found, places) in self.job.scan.types.all(|outline| &outline.enums) {
            let scope = [&found.scope[..], found.name.as_slice()].concat();
            for value in &found.values {
                self.add(
                    Kind::Enumerator(found, value),
                    qualified(&scope, &value.name),
                    places[value.run],
                );
            }
            if found.is_partial && self.is_wanted(places[found.run]) {
                let message = format!(
                    "{} lacks the values whose names a macro writes",
                    code(&scope.join("::"))
                );
                self.omissions.push(Omission {
                    place: places[found.run],
                    message,
                    help: "write the names out",
                });
            }
        }
    }

    fn constants(&mut self, known: &HashSet<&str>) {
        let types = &self.job.scan.types;
        for (found, places) in types.all(|outline| &outline.constants) {
            let is_known = found.scope.is_empty() && known.contains(&*found.name);
            let is_private = found.has("private") || found.has("extern");
            let place = places[found.run];
            if is_known || found.is_decorated || is_private || !self.is_wanted(place) {
                continue;
            }
            let name = qualified(&found.scope, &found.name);
            match self.lookup.resolve(&found.ty, &found.scope).structure {
                Some(_) => self.omit(
                    place,
                    &name,
                    "it is a constant of a struct type",
                    "declare its members as constants of their own",
                ),
                None => self.add(Kind::Constant(found), name, place),
            }
        }
        for found in &self.job.scan.macros {
            let (name, expansion) = (&found.definition.name, found.expansion);
            let is_worth_asking = expansion.is_composite || !expansion.is_doubtful;
            if is_worth_asking && !known.contains(&**name) && self.is_wanted(found.place) {
                self.add(Kind::Macro(found), name.clone(), found.place);
            }
        }
    }

    fn bit_fields(&mut self) {
        let scan = &self.job.scan;
        // A semantic stands in the same place.
        let is_width = |word: &String| {
            !word.starts_with(char::is_alphabetic) || scan.constant_names.contains(word)
        };
        for (owner, places) in scan.types.all(|outline| &outline.structs) {
            for member in
                owner.members.iter().filter(|member| member.width.as_ref().is_some_and(is_width))
            {
                let (name, place) = (qualified(&owner.path, &member.name), places[member.run]);
                match owner.kind {
                    StructKind::Plain => self.add(Kind::BitField(owner, member), name, place),
                    _ => self.omit(
                        place,
                        &name,
                        "it is a bit field of a generic struct or a block",
                        "move the bit fields to a plain struct",
                    ),
                }
            }
        }
    }

    fn header_structs(&mut self) {
        let types = &self.job.scan.types;
        for (found, places) in types.all(|outline| &outline.structs) {
            let (ty, place) =
                (TypeName { path: found.path.clone(), arguments: Vec::new() }, places[found.run]);
            match found.kind {
                _ if !self.is_wanted(place) => {}
                StructKind::Plain => self.add_struct(Kind::Struct, found, ty, place),
                StructKind::Generic if !self.has_instance(ty.last()) => {
                    let help = "name an instance, as in `typedef Range<float> FloatRange;`";
                    self.omit(place, &ty.to_string(), "it is generic", help)
                }
                _ => {}
            }
        }
        for (alias, places) in types.all(|outline| &outline.aliases) {
            let resolved = self.lookup.resolve(&alias.target, &alias.path[..alias.path.len() - 1]);
            if let Some(found) = resolved.structure.filter(|found| {
                found.kind == StructKind::Generic && self.is_wanted(places[alias.run])
            }) {
                self.add_struct(Kind::Struct, found, resolved.name, places[alias.run]);
            }
        }
    }

    fn has_instance(&self, generic: &str) -> bool {
        let mut uses = self.job.scan.types.all(|outline| &outline.generic_uses);
        uses.any(|(found, _)| found.name == generic && found.passed_on_by.is_none())
    }

    fn add_struct(
        &mut self,
        kind: fn(TypeName) -> Kind<'a>,
        found: &'a SourceStruct,
        ty: TypeName,
        place: Place,
    ) {
        let name = ty.to_string();
        match self.lookup.resource_in(found) {
            Some(member) => {
                let why = format!("{} is a resource, which has no bytes", code(&member.name));
                self.omit(place, &name, &why, "keep data and resources in structs of their own")
            }
            None => self.add(kind(ty), name, place),
        }
    }

    fn loaded_structs(&mut self) {
        const BUFFERS: [&str; 3] =
            ["ByteAddressBuffer", "RWByteAddressBuffer", "RasterizerOrderedByteAddressBuffer"];
        let uses = || self.job.scan.types.all(|outline| &outline.generic_uses);
        if uses().next().is_none() || !BUFFERS.iter().any(|buffer| self.job.scan.mentions(buffer)) {
            return;
        }
        // What hands its parameter to a loader is a loader too.
        let (mut loaders, mut count) =
            (HashSet::from(["Load", "LoadAligned", "Store", "StoreAligned"]), 0);
        while loaders.len() > count {
            count = loaders.len();
            let passing = uses().filter(|(found, _)| loaders.contains(&*found.name));
            loaders.extend(
                passing.filter_map(|(found, _)| found.passed_on_by.as_deref()).collect::<Vec<_>>(),
            );
        }
        let mut seen = HashSet::new();
        for (found, places) in uses()
            .filter(|(found, _)| loaders.contains(&*found.name) && found.passed_on_by.is_none())
        {
            let (resolved, place) = (
                self.lookup.resolve(&self.type_of(&found.argument), &found.scope),
                places[found.run],
            );
            let structure =
                resolved.structure.filter(|_| seen.insert((resolved.name.clone(), place.mark)));
            if let Some(structure) = structure {
                self.add_struct(Kind::Loaded, structure, resolved.name, place);
            }
        }
    }

    /// A stored value may be named where its type is not: as a variable, a member or a function.
    fn type_of(&self, argument: &TypeName) -> TypeName {
        if self.lookup.resolve(argument, &[]).structure.is_some() {
            return argument.clone();
        }
        let types = &self.job.scan.types;
        let members = types.all(|outline| &outline.structs).flat_map(|(found, _)| &found.members);
        let functions = types.all(|outline| &outline.results).map(|(found, _)| found);
        let named = members.chain(functions).chain(self.lookup.variable(argument.last()));
        let mut types =
            named.filter(|own| own.name == argument.last()).map(
                |own| match &own.ty.arguments[..] {
                    [element, ..] if own.ty.last().ends_with("Buffer") => element,
                    _ => &own.ty,
                },
            );
        let first = types.next().filter(|first| types.all(|other| other == *first));
        first.unwrap_or(argument).clone()
    }
}
