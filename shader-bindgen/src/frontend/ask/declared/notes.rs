//! Matching a module's structs with the source's, for enums, bit fields and the names that it lacks.

use super::lookup::{Lookup, Resolved};
use crate::{
    frontend::scan::types::{Declarator, SourceStruct, StructKind, TypeName},
    model::{
        Shader, Wrapper,
        source_types::{BitField, StructNotes},
    },
    names::Case,
};
use spirv_reflect_core::{Member, Struct, TypeId, TypeKind};
use std::collections::{HashMap, HashSet};

pub(super) struct Notes<'a> {
    shader: &'a Shader,
    lookup: &'a Lookup<'a>,
    bit_fields: &'a [(&'a SourceStruct, BitField)],
    /// The structs that declarations lead to, whatever the compiler calls them.
    followed: HashMap<TypeId, Vec<&'a SourceStruct>>,
    notes: HashMap<TypeId, StructNotes>,
}

impl<'a> Notes<'a> {
    /// `buffers` has the types of those that the source does not declare.
    pub fn take(
        shader: &'a Shader,
        lookup: &'a Lookup<'a>,
        bit_fields: &'a [(&'a SourceStruct, BitField)],
        buffers: &[(String, TypeName)],
    ) -> HashMap<TypeId, StructNotes> {
        let (followed, notes) = Default::default();
        let mut notes = Self { shader, lookup, bit_fields, followed, notes };
        notes.follow(notes.declared_types(buffers));
        for (ty, found) in notes.structs() {
            let enums = notes.member_types(ty, found).filter(|(_, resolved)| resolved.is_enum);
            let enums: HashMap<_, _> = enums
                .map(|(member, own)| (member.name.to_string(), own.name.to_string()))
                .collect();
            let bit_fields = notes.bit_fields_of(ty, found);
            if !enums.is_empty() || !bit_fields.is_empty() {
                let own = notes.notes.entry(ty).or_default();
                (own.enums, own.bit_fields) = (enums, bit_fields);
            }
        }
        notes.notes
    }

    fn structs(&self) -> impl Iterator<Item = (TypeId, &'a Struct<'a>)> + use<'a> {
        let module = &self.shader.module;
        module.types().filter_map(|(ty, _)| Some((ty, module.as_struct(ty)?)))
    }

    /// Bit fields aside.
    fn member_types(
        &self,
        ty: TypeId,
        found: &'a Struct<'a>,
    ) -> impl Iterator<Item = (&'a Member<'a>, Resolved<'a>)> {
        found.members.iter().filter_map(move |member| {
            let declared = self.member(ty, &member.name).filter(|own| own.width.is_none())?;
            Some((member, self.lookup.resolve(&declared.ty, &declared.scope)))
        })
    }

    /// Those of the module's variables, and of the members of the structs that keep their names.
    fn declared_types(&self, buffers: &[(String, TypeName)]) -> Vec<(TypeId, TypeName)> {
        let (module, mut all) = (&self.shader.module, Vec::new());
        for (ty, found) in self.structs() {
            if self.sources(ty).iter().all(|source| source.kind != StructKind::Generic) {
                all.extend(self.member_types(ty, found).map(|(member, own)| (member.ty, own.name)));
            }
        }
        let blocks = module.push_constants().iter().map(|own| (&own.name, own.ty));
        for (name, ty) in module.descriptors().iter().map(|own| (&own.name, own.ty)).chain(blocks) {
            let declared =
                self.lookup.variable(name).map(|own| self.lookup.resolve(&own.ty, &own.scope).name);
            let mut given =
                buffers.iter().filter(|(own, _)| own == name || own == self.shader.struct_name(ty));
            all.extend(declared.or(given.next().map(|(_, ty)| ty.clone())).map(|name| (ty, name)));
        }
        all
    }

    fn sources(&self, ty: TypeId) -> Vec<&'a SourceStruct> {
        let compiled = || self.shader.owner_in_source(self.shader.struct_name(ty));
        self.followed
            .get(&ty)
            .cloned()
            .unwrap_or_else(|| self.lookup.structs_compiled_as(compiled()))
    }

    /// A member's declaration, if all that the struct may be agree on its type.
    fn member(&self, ty: TypeId, name: &str) -> Option<&'a Declarator> {
        let compiled = self.shader.struct_name(ty);
        if !compiled.is_empty() && self.shader.owner_in_source(compiled).is_empty() {
            return self.lookup.variable(name);
        }
        let members = self.sources(ty).into_iter().flat_map(|source| &source.members);
        let mut members = members.filter(|member| member.name == name);
        let resolved = |member: &Declarator| self.lookup.resolve(&member.ty, &member.scope).name;
        members.next().filter(|first| members.all(|other| resolved(other) == resolved(first)))
    }

    /// DXC leaves out namespaces, so only its members can tell which struct of a name it is.
    fn bit_fields_of(&self, ty: TypeId, found: &Struct<'_>) -> Vec<BitField> {
        let mut sources = self.sources(ty);
        if sources.len() > 1 {
            sources.retain(|source| has_members_of(found, source));
        }
        let is_its = |owner: &SourceStruct| {
            !sources.is_empty() && sources.iter().all(|own| own.path == owner.path)
        };
        let is_packed =
            |field: &BitField| field.member != field.name || field.width < field.scalar.bits.into();
        let has_member =
            |field: &BitField| found.members.iter().any(|member| member.name == field.member);
        let own = self
            .bit_fields
            .iter()
            .filter(|(owner, field)| is_its(owner) && is_packed(field) && has_member(field));
        own.map(|(_, field)| field.clone()).collect()
    }

    /// Follows each declared type into the module's, and on through the members of its structs.
    fn follow(&mut self, mut pending: Vec<(TypeId, TypeName)>) {
        let mut seen = HashSet::new();
        while let Some((ty, name)) = pending.pop() {
            let Some(source) = self.lookup.resolve(&name, &[]).structure else {
                // A buffer or a pointer.
                pending.extend(name.arguments.into_iter().next().map(|element| (ty, element)));
                continue;
            };
            let is_whole = source.kind != StructKind::Generic || !name.arguments.is_empty();
            let inside = self.inside(ty, source).filter(|_| is_whole);
            let Some((ty, found)) = inside.filter(|(ty, _)| seen.insert((*ty, &source.path)))
            else {
                continue;
            };
            self.name(ty, source, &name);
            for member in &found.members {
                let declared = source.members.iter().find(|own| own.name == member.name);
                let declared = declared.map(|own| self.lookup.resolve(&own.ty, &own.scope).name);
                pending.extend(
                    declared.map(|own| {
                        (member.ty, substituted(own, &source.parameters, &name.arguments))
                    }),
                );
            }
        }
    }

    /// Notes what the source calls a struct, where the compiler's name does not tell.
    fn name(&mut self, ty: TypeId, source: &'a SourceStruct, name: &TypeName) {
        let [compiled, written] =
            [self.shader.struct_name(ty), &name.to_string()].map(|own| Case::Camel.convert(own));
        if !name.arguments.is_empty() {
            self.notes.entry(ty).or_default().source_names.insert(name.to_string());
        } else if source.may_lose_name() && compiled != written {
            self.followed.entry(ty).or_default().push(source);
            self.notes.entry(ty).or_default().source_names.insert(name.to_string());
        }
    }

    /// The struct that arrays, pointers and a compiler's shells hold, if it is the one wanted.
    fn inside(&self, mut ty: TypeId, wanted: &SourceStruct) -> Option<(TypeId, &'a Struct<'a>)> {
        const MOST_LAYERS: u32 = 16;
        for _ in 0..MOST_LAYERS {
            ty = match &self.shader.module[ty].kind {
                TypeKind::Array(array) => array.element,
                TypeKind::Pointer(pointer) => pointer.pointee?,
                TypeKind::Struct(found)
                    if Wrapper::of(found).is_none()
                        && (self.sources(ty).iter().any(|own| own.path == wanted.path)
                            || wanted.may_lose_name() && has_members_of(found, wanted)) =>
                {
                    return Some((ty, found));
                }
                TypeKind::Struct(found) if found.members.len() == 1 => found.members[0].ty,
                _ => return None,
            };
        }
        None
    }
}

/// A base and the storage of bit fields have no name that the source declares.
fn has_members_of(found: &Struct<'_>, source: &SourceStruct) -> bool {
    let names = || found.members.iter().map(|member| &*member.name);
    let is_declared = |name: &str| source.members.iter().any(|own| own.name == name);
    let is_made_up = |name: &str| name.is_empty() || name.starts_with('$');
    names().any(|name| !name.is_empty())
        && names().all(|name| is_made_up(name) || is_declared(name))
}

fn substituted(name: TypeName, parameters: &[String], arguments: &[TypeName]) -> TypeName {
    let argument =
        parameters.iter().zip(arguments).find(|(parameter, _)| name.path == [parameter.as_str()]);
    argument.map(|(_, argument)| argument.clone()).unwrap_or_else(|| {
        let inner = name.arguments.into_iter().map(|own| substituted(own, parameters, arguments));
        TypeName { path: name.path, arguments: inner.collect() }
    })
}
