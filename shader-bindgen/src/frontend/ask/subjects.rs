//! What the compiler is asked about a source.

use super::{
    initializers::{Initialized, stored_members},
    machine::Prints,
};
use crate::{
    diagnostics::code,
    frontend::{
        job::Job,
        scan::{
            ConstantMacro, Lookup, ModuleId,
            types::{
                Declarator, Place, SourceEnum, SourceEnumerator, SourceStruct, StructKind, TypeName,
            },
        },
    },
    hash::Hash,
    model::{Constant, Shader, source_types::STRUCT_BUFFER},
};
use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) enum Kind<'a> {
    Enumerator(&'a SourceEnum, &'a SourceEnumerator),
    Constant(&'a Declarator),
    /// A constant that several imported modules declare, as the source sees it.
    Imported,
    Macro(&'a ConstantMacro),
    BitField(&'a SourceStruct, &'a Declarator),
    Initializer(Initialized<'a>),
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
    /// What its answer is printed with. Records depend on it: it is the name, and the number of
    /// subjects so far that have this name.
    pub label: String,
    /// It counts only if the compiler folds it to a scalar, and otherwise nobody misses it.
    pub is_guess: bool,
}

impl Subject<'_> {
    pub fn is_macro(&self) -> bool {
        self.macro_body().is_some()
    }

    pub fn macro_body(&self) -> Option<&[String]> {
        if let Kind::Macro(found) = self.kind { Some(&found.definition.body) } else { None }
    }

    /// Whether it is a constant outside all namespaces and structs.
    pub fn is_global_constant(&self) -> bool {
        match self.kind {
            Kind::Constant(found) => found.scope.is_empty(),
            Kind::Imported => true,
            _ => false,
        }
    }

    /// The comment of a constant or a macro.
    pub fn comment(&self) -> &[String] {
        match self.kind {
            Kind::Constant(found) => &found.comment,
            Kind::Macro(found) => &found.definition.comment,
            _ => &[],
        }
    }

    /// The name of the buffer that the probe declares for a struct.
    pub fn buffer_name(&self) -> String {
        format!("{STRUCT_BUFFER}{:x}", Hash::NEW.add(self.label.as_bytes()).0)
    }
}

/// Something that the source declares and Rust lacks.
pub(super) struct Omission {
    pub place: Place,
    pub message: String,
    pub help: &'static str,
}

impl Omission {
    pub fn of(place: Place, name: &str, why: &str, help: &'static str) -> Self {
        Self { place, message: format!("{} is not generated: {why}", code(name)), help }
    }
}

pub(super) fn qualified(scope: &[String], name: &str) -> String {
    scope.iter().map(String::as_str).chain([name]).collect::<Vec<_>>().join("::")
}

/// A header stands for its own text alone.
pub(super) fn is_wanted(job: &Job, place: Place) -> bool {
    job.header.is_none() || place.file == 0
}

/// The names of the constants that the module itself tells about.
pub(super) fn specializable(shader: &Shader) -> impl Iterator<Item = &str> {
    shader.module.spec_constants().iter().map(|constant| &*constant.name)
}

/// A quick test that is false for most sources. `known` names the constants that have answers.
pub(super) fn may_have_any(job: &Job, known: &HashSet<&str>) -> bool {
    let scan = &job.scan;
    let macros = scan.macros.iter().map(|found| &found.definition.name);
    let constants = scan.types.all(|outline| &outline.constants).map(|(found, _)| &found.name);
    job.header.is_some()
        || scan.types.says_more()
        || constants.chain(macros).any(|name| !known.contains(&**name))
}

/// Whether a probe has printed an answer that is not among its folded constants.
pub(super) fn need_probe(subjects: &[Subject<'_>], prints: &Prints, folded: &[Constant]) -> bool {
    let names: HashSet<_> = folded.iter().map(|constant| &constant.name).collect();
    subjects.iter().any(|subject| {
        let is_constant = subject.is_macro() || subject.is_global_constant();
        let is_settled = subject.is_guess || is_constant && names.contains(&subject.name);
        !is_settled && prints.contains_key(&subject.label)
    })
}

/// Drops the initialisers of members that no buffer holds, unless the probe lays out standalone structs.
pub(super) fn drop_idle_initializers(subjects: &mut Vec<Subject<'_>>, shader: &Shader) {
    if subjects.iter().any(|subject| matches!(subject.kind, Kind::Loaded(_) | Kind::Struct(_))) {
        return;
    }
    let stored = stored_members(shader);
    subjects.retain(|subject| match subject.kind {
        // A bit field is stored under another name.
        Kind::Initializer(Initialized { member, .. }) => {
            member.width.is_some() || stored.contains(&*member.name)
        }
        _ => true,
    });
}

pub(super) struct Subjects<'a> {
    job: &'a Job,
    lookup: &'a Lookup<'a>,
    counts: HashMap<String, u32>,
    pub all: Vec<Subject<'a>>,
    /// What no compiler need be asked about, since it cannot be generated.
    pub omissions: Vec<Omission>,
}

impl<'a> Subjects<'a> {
    /// `known` names the constants that have answers already.
    pub fn of(
        job: &'a Job,
        shader: &Shader,
        lookup: &'a Lookup<'a>,
        known: &HashSet<&str>,
    ) -> Self {
        let mut subjects =
            Self { job, lookup, counts: HashMap::new(), all: Vec::new(), omissions: Vec::new() };
        subjects.enums();
        subjects.constants(known);
        subjects.macros(known);
        subjects.contested_imports();
        subjects.bit_fields();
        if job.header.is_some() {
            subjects.header_structs()
        } else {
            subjects.loaded_structs()
        }
        for (found, place) in Initialized::all(job, shader) {
            let scope = found.owner.map_or(&found.member.scope, |owner| &owner.path);
            subjects.add(Kind::Initializer(found), qualified(scope, &found.member.name), place);
        }
        subjects
    }

    fn add(&mut self, kind: Kind<'a>, name: String, place: Place) {
        let count = self.counts.entry(name.clone()).or_default();
        *count += 1;
        let label = format!("{name} {count}");
        self.all.push(Subject { kind, label, name, place, is_guess: false });
    }

    fn guess(&mut self, kind: Kind<'a>, name: String, place: Place) {
        let label = format!("{name} guess {}", self.all.len());
        self.all.push(Subject { kind, label, name, place, is_guess: true });
    }

    fn omit(&mut self, place: Place, name: &str, why: &str, help: &'static str) {
        self.omissions.push(Omission::of(place, name, why, help));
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
            if found.is_partial && is_wanted(self.job, places[found.run]) {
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
        for (found, places) in self.job.scan.types.all(|outline| &outline.constants) {
            let name = qualified(&found.scope, &found.name);
            let place = places[found.run];
            if known.contains(&*name) || !is_wanted(self.job, place) {
                continue;
            }
            let is_struct = self.lookup.resolve(&found.ty, &found.scope).structure.is_some();
            if found.is_decorated || found.has("private") || found.has("extern") {
                if !is_struct && found.scope.is_empty() {
                    self.guess(Kind::Constant(found), name, place);
                }
            } else if is_struct {
                let help = "declare its members as constants of their own";
                self.omit(place, &name, "it is a constant of a struct type", help);
            } else {
                self.add(Kind::Constant(found), name, place);
            }
        }
    }

    fn macros(&mut self, known: &HashSet<&str>) {
        for found in &self.job.scan.macros {
            let name = &found.definition.name;
            if known.contains(&**name) || !is_wanted(self.job, found.place) {
                continue;
            }
            if found.expansion.is_composite || !found.expansion.is_doubtful {
                self.add(Kind::Macro(found), name.clone(), found.place);
            } else {
                self.guess(Kind::Macro(found), name.clone(), found.place);
            }
        }
    }

    /// Where only imported modules declare a name, and several do, the source is asked which it sees.
    fn contested_imports(&mut self) {
        let mut modules: BTreeMap<_, HashSet<_>> = BTreeMap::new();
        for subject in self.all.iter().filter(|subject| subject.is_global_constant()) {
            modules.entry(subject.name.clone()).or_default().insert(subject.place.module);
        }
        for (name, modules) in modules {
            if modules.len() > 1 && !modules.contains(&ModuleId::SOURCE) {
                self.guess(Kind::Imported, name, Place::default());
            }
        }
    }

    fn bit_fields(&mut self) {
        for (owner, places) in self.job.scan.types.all(|outline| &outline.structs) {
            for member in &owner.members {
                if !self.may_be_bit_field(member) {
                    continue;
                }
                let name = qualified(&owner.path, &member.name);
                let place = places[member.run];
                if owner.kind == StructKind::Plain {
                    self.add(Kind::BitField(owner, member), name, place);
                } else {
                    let why = "it is a bit field of a generic struct or a block";
                    self.omit(place, &name, why, "move the bit fields to a plain struct");
                }
            }
        }
    }

    /// A semantic stands where a width does, and may have the name of a constant.
    fn may_be_bit_field(&self, member: &Declarator) -> bool {
        let Some(width) = &member.width else { return false };
        if !width.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return true;
        }
        if !self.job.scan.constant_names.contains(width) {
            return false;
        }
        let resolved = self.lookup.resolve(&member.ty, &member.scope);
        let name = resolved.name.last();
        let is_integer = name.contains("int") && !name.ends_with(|c: char| c.is_ascii_digit());
        is_integer || resolved.is_enum || matches!(name, "bool" | "dword")
    }

    fn header_structs(&mut self) {
        let types = &self.job.scan.types;
        for (found, places) in types.all(|outline| &outline.structs) {
            let ty = TypeName { path: found.path.clone(), arguments: Vec::new() };
            let place = places[found.run];
            match found.kind {
                _ if !is_wanted(self.job, place) => {}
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
                found.kind == StructKind::Generic && is_wanted(self.job, places[alias.run])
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
        let mut loaders = HashSet::from(["Load", "LoadAligned", "Store", "StoreAligned"]);
        let mut count = 0;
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
            let resolved = self.lookup.resolve(&self.type_of(&found.argument), &found.scope);
            let place = places[found.run];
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
            named.filter(|found| found.name == argument.last()).map(|found| {
                match &found.ty.arguments[..] {
                    [element, ..] if found.ty.last().ends_with("Buffer") => element,
                    _ => &found.ty,
                }
            });
        let first = types.next().filter(|first| types.all(|other| other == *first));
        first.unwrap_or(argument).clone()
    }
}
