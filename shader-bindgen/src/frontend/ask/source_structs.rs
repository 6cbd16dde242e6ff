//! Matching a module's structs with the source's, for what only the source says of them.

use super::reader::Findings;
use crate::{
    diagnostics::code,
    frontend::scan::{
        Lookup, Resolved,
        types::{Declarator, SourceStruct, StructKind, TypeName},
    },
    model::{
        Shader, Wrapper,
        source_types::{BitField, InitialValue, StructInSource},
    },
    names::Case,
};
use spirv_reflect_core::{Member, Struct, TypeId, TypeKind};
use std::collections::{HashMap, HashSet};

/// What the source adds to each struct of a module.
pub(super) fn match_with(
    shader: &Shader,
    lookup: &Lookup<'_>,
    findings: &Findings<'_>,
) -> HashMap<TypeId, StructInSource> {
    let mut matcher = StructMatcher {
        shader,
        lookup,
        findings,
        followed: HashMap::new(),
        matched: HashMap::new(),
    };
    matcher.follow(matcher.declared_types(&findings.structs));
    for (ty, found) in matcher.structs() {
        let mut in_source = matcher.matched.remove(&ty).unwrap_or_default();
        for (member, resolved) in matcher.member_types(ty, found) {
            if resolved.is_enum {
                in_source.enums.insert(member.name.to_string(), resolved.name.to_string());
            } else if let Some(kind) = lookup.handle_kind(&resolved.name, &[]) {
                in_source.handles.insert(member.name.to_string(), kind);
            }
        }
        in_source.bit_fields = matcher.bit_fields_of(ty, found);
        in_source.initializers = matcher.initializers_of(ty, found, &in_source.bit_fields);
        matcher.matched.insert(ty, in_source);
    }
    matcher.matched
}

struct StructMatcher<'a> {
    shader: &'a Shader,
    lookup: &'a Lookup<'a>,
    findings: &'a Findings<'a>,
    /// The structs that declarations lead to, whatever the compiler calls them.
    followed: HashMap<TypeId, Vec<&'a SourceStruct>>,
    matched: HashMap<TypeId, StructInSource>,
}

impl<'a> StructMatcher<'a> {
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
            let declared = self.member(ty, &member.name).filter(|member| member.width.is_none())?;
            Some((member, self.lookup.resolve(&declared.ty, &declared.scope)))
        })
    }

    /// Those of the module's variables, and of the members of the structs that keep their names.
    fn declared_types(&self, buffers: &[(String, TypeName)]) -> Vec<(TypeId, TypeName)> {
        let module = &self.shader.module;
        let mut all = Vec::new();
        for (ty, found) in self.structs() {
            if self.sources(ty).iter().all(|source| source.kind != StructKind::Generic) {
                all.extend(self.member_types(ty, found).map(|(member, ty)| (member.ty, ty.name)));
            }
        }
        let blocks = module.push_constants().iter().map(|block| (&block.name, block.ty));
        let resources = module.descriptors().iter().map(|resource| (&resource.name, resource.ty));
        for (name, ty) in resources.chain(blocks) {
            let declared = self.lookup.variable(name).map(|variable| self.type_of(variable));
            let mut given = buffers
                .iter()
                .filter(|(buffer, _)| buffer == name || buffer == self.shader.struct_name(ty));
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
        if self.shader.holds_loose_uniforms(ty) {
            return self.lookup.variable(name);
        }
        let members = self.sources(ty).into_iter().flat_map(|source| &source.members);
        let mut members = members.filter(|member| member.name == name);
        members
            .next()
            .filter(|first| members.all(|other| self.type_of(other) == self.type_of(first)))
    }

    fn type_of(&self, declared: &Declarator) -> TypeName {
        self.lookup.resolve(&declared.ty, &declared.scope).name
    }

    /// The path of the one struct that it is. DXC leaves out namespaces, so its members must tell.
    fn source_path(&self, ty: TypeId, found: &Struct<'_>) -> Option<&'a [String]> {
        let mut sources = self.sources(ty);
        if sources.len() > 1 {
            sources.retain(|source| has_members_of(found, source));
        }
        let path = &sources.first()?.path;
        sources.iter().all(|source| source.path == *path).then_some(path)
    }

    fn initializers_of(
        &self,
        ty: TypeId,
        found: &Struct<'_>,
        bit_fields: &[BitField],
    ) -> HashMap<String, InitialValue> {
        if self.findings.initializers.is_empty() {
            return HashMap::new();
        }
        let path = self.source_path(ty, found);
        let initializers =
            self.findings.initializers.iter().filter(|(declared, _)| match declared.owner {
                Some(owner) => path == Some(&owner.path),
                None => self.shader.holds_loose_uniforms(ty),
            });
        let mut values = HashMap::new();
        for (declared, value) in initializers {
            let name = &declared.member.name;
            let has_place = found.members.iter().any(|member| member.name == **name)
                || bit_fields.iter().any(|field| field.name == *name);
            if has_place || declared.member.width.is_none() {
                values.insert(name.clone(), value.clone());
                continue;
            }
            let why = format!("the bits of {} cannot be told", code(name));
            for storage in found.members.iter().filter(|member| member.name.starts_with('$')) {
                values.insert(storage.name.to_string(), InitialValue::Unknown(why.clone()));
            }
        }
        values
    }

    fn bit_fields_of(&self, ty: TypeId, found: &Struct<'_>) -> Vec<BitField> {
        let path = self.source_path(ty, found);
        let is_its = |owner: &SourceStruct| path == Some(&owner.path);
        let is_packed =
            |field: &BitField| field.member != field.name || field.width < field.scalar.bits.into();
        let has_member =
            |field: &BitField| found.members.iter().any(|member| member.name == field.member);
        let fields = self
            .findings
            .bit_fields
            .iter()
            .filter(|(owner, field)| is_its(owner) && is_packed(field) && has_member(field));
        fields.map(|(_, field)| field.clone()).collect()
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
                if let Some(declared) =
                    source.members.iter().find(|other| other.name == member.name)
                {
                    let ty =
                        substituted(self.type_of(declared), &source.parameters, &name.arguments);
                    pending.push((member.ty, ty));
                }
            }
        }
    }

    /// Notes what the source calls a struct, where the compiler's name does not tell.
    fn name(&mut self, ty: TypeId, source: &'a SourceStruct, name: &TypeName) {
        let [compiled, written] =
            [self.shader.struct_name(ty), &name.to_string()].map(|name| Case::Camel.convert(name));
        if !name.arguments.is_empty() {
            self.matched.entry(ty).or_default().source_names.insert(name.to_string());
        } else if source.may_lose_name() && compiled != written {
            self.followed.entry(ty).or_default().push(source);
            self.matched.entry(ty).or_default().source_names.insert(name.to_string());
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
                        && (self.sources(ty).iter().any(|source| source.path == wanted.path)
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
    let is_declared = |name: &str| source.members.iter().any(|member| member.name == name);
    let is_made_up = |name: &str| name.is_empty() || name.starts_with('$');
    names().any(|name| !name.is_empty())
        && names().all(|name| is_made_up(name) || is_declared(name))
}

fn substituted(name: TypeName, parameters: &[String], arguments: &[TypeName]) -> TypeName {
    let argument =
        parameters.iter().zip(arguments).find(|(parameter, _)| name.path == [parameter.as_str()]);
    argument.map(|(_, argument)| argument.clone()).unwrap_or_else(|| {
        let inner =
            name.arguments.into_iter().map(|inner| substituted(inner, parameters, arguments));
        TypeName { path: name.path, arguments: inner.collect() }
    })
}
