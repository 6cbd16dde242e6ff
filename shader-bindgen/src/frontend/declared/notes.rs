//! Matching a module's structs with the source's, for enums, bit fields and generic arguments.

use super::lookup::Lookup;
use crate::{
    frontend::scanner::types::{Declarator, SourceStruct, StructKind, TypeName},
    model::{
        Shader, Wrapper,
        source_types::{BitField, StructNotes},
    },
};
use spirv_reflect_core::{Struct, TypeId, TypeKind};
use std::collections::HashMap;

pub(super) struct Notes<'a> {
    pub shader: &'a Shader,
    pub lookup: &'a Lookup<'a>,
    pub bit_fields: &'a [(&'a SourceStruct, BitField)],
}

impl<'a> Notes<'a> {
    /// `buffers` has the types of those that the source does not declare.
    pub fn take(&self, buffers: &[(String, TypeName)]) -> HashMap<TypeId, StructNotes> {
        let (module, mut notes, mut pending) = (&self.shader.module, HashMap::new(), Vec::new());
        for (ty, found) in module.types().filter_map(|(ty, _)| Some((ty, module.as_struct(ty)?))) {
            let mut own =
                StructNotes { bit_fields: self.bit_fields_of(ty, found), ..StructNotes::default() };
            for member in &found.members {
                let Some(declared) =
                    self.member(ty, &member.name).filter(|own| own.width.is_none())
                else {
                    continue;
                };
                let resolved = self.lookup.resolve(&declared.ty, &declared.scope);
                if resolved.is_enum {
                    own.enums.insert(member.name.to_string(), resolved.name.to_string());
                } else if self.sources(ty).iter().all(|source| source.kind != StructKind::Generic) {
                    pending.push((member.ty, resolved.name));
                }
            }
            if !own.enums.is_empty() || !own.bit_fields.is_empty() {
                notes.insert(ty, own);
            }
        }
        let blocks = module.push_constants().iter().map(|own| (&own.name, own.ty));
        for (name, ty) in module.descriptors().iter().map(|own| (&own.name, own.ty)).chain(blocks) {
            let declared =
                self.lookup.variable(name).map(|own| self.lookup.resolve(&own.ty, &own.scope).name);
            let given = buffers.iter().find(|(own, _)| own == name).map(|(_, ty)| ty.clone());
            pending.extend(declared.or(given).map(|name| (ty, name)));
        }
        self.name_instances(pending, &mut notes);
        notes
    }

    fn sources(&self, ty: TypeId) -> Vec<&'a SourceStruct> {
        self.lookup.structs_compiled_as(self.shader.owner_in_source(self.shader.struct_name(ty)))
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
        let declares =
            |source: &SourceStruct, name: &str| source.members.iter().any(|own| own.name == name);
        let fits = |source: &&SourceStruct| {
            let is_packing = |name: &str| name.starts_with('$');
            found
                .members
                .iter()
                .all(|member| is_packing(&member.name) || declares(source, &member.name))
        };
        let mut sources = self.sources(ty);
        if sources.len() > 1 {
            sources.retain(fits);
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

    /// Follows each declared type into the module's, and on through the members of generic structs.
    fn name_instances(
        &self,
        mut pending: Vec<(TypeId, TypeName)>,
        notes: &mut HashMap<TypeId, StructNotes>,
    ) {
        while let Some((ty, name)) = pending.pop() {
            let Some(generic) = self.lookup.resolve(&name, &[]).structure else {
                // A buffer or a pointer.
                pending.extend(name.arguments.into_iter().next().map(|element| (ty, element)));
                continue;
            };
            let Some((ty, found)) = self.inside(ty, generic).filter(|_| !name.arguments.is_empty())
            else {
                continue;
            };
            let instance = &mut notes.entry(ty).or_default().instance;
            if instance.is_some() {
                continue;
            }
            *instance = Some(name.to_string());
            for member in &found.members {
                let declared = generic.members.iter().find(|own| own.name == member.name);
                let declared = declared.map(|own| self.lookup.resolve(&own.ty, &own.scope).name);
                pending.extend(declared.map(|own| {
                    (member.ty, substituted(own, &generic.parameters, &name.arguments))
                }));
            }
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
                        && self.sources(ty).iter().any(|own| own.path == wanted.path) =>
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

fn substituted(name: TypeName, parameters: &[String], arguments: &[TypeName]) -> TypeName {
    let argument =
        parameters.iter().zip(arguments).find(|(parameter, _)| name.path == [parameter.as_str()]);
    argument.map(|(_, argument)| argument.clone()).unwrap_or_else(|| {
        let inner = name.arguments.into_iter().map(|own| substituted(own, parameters, arguments));
        TypeName { path: name.path, arguments: inner.collect() }
    })
}
