//! Which declaration a name in a source stands for.

use super::types::{Declarator, ScannedTypes, SourceEnum, SourceStruct, StructKind, TypeName};
use spirv_reflect_core::DescriptorKind;
use std::collections::HashMap;

#[derive(Clone, Copy)]
enum Named<'a> {
    Struct(&'a SourceStruct),
    Enum(&'a SourceEnum),
    Alias(&'a TypeName),
}

/// A type without aliases. Its path is whole, if the source declares it.
pub(crate) struct Resolved<'a> {
    pub name: TypeName,
    pub structure: Option<&'a SourceStruct>,
    pub is_enum: bool,
}

pub(crate) struct Lookup<'a> {
    /// By the last part of their paths.
    types: HashMap<&'a str, Vec<(&'a [String], Named<'a>)>>,
    variables: HashMap<&'a str, &'a Declarator>,
}

impl<'a> Lookup<'a> {
    pub fn new(scanned: &'a ScannedTypes) -> Self {
        let mut types: HashMap<_, Vec<_>> = HashMap::new();
        let mut add = |path: Option<(&'a String, &'a [String])>, named| {
            if let Some((name, scope)) = path {
                types.entry(name.as_str()).or_default().push((scope, named));
            }
        };
        for (found, _) in scanned.all(|outline| &outline.structs) {
            add(found.path.split_last(), Named::Struct(found));
        }
        for (found, _) in scanned.all(|outline| &outline.enums) {
            add(found.name.as_ref().map(|name| (name, &found.scope[..])), Named::Enum(found));
        }
        for (alias, _) in scanned.all(|outline| &outline.aliases) {
            add(alias.path.split_last(), Named::Alias(&alias.target));
        }
        let variables = scanned.all(|outline| &outline.variables);
        Self {
            types,
            variables: variables.map(|(variable, _)| (&*variable.name, variable)).collect(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&'a Declarator> {
        self.variables.get(name).copied()
    }

    /// The structs and blocks that a compiler may mean by a name, which may lack its namespaces.
    pub fn structs_compiled_as(&self, compiled: &str) -> Vec<&'a SourceStruct> {
        let without_arguments = compiled.split('<').next().unwrap_or(compiled);
        let path: Vec<_> =
            without_arguments.split(['.', ':']).filter(|part| !part.is_empty()).collect();
        let same_name = path.last().and_then(|name| self.types.get(name)).into_iter().flatten();
        let structs = same_name.filter_map(|(_, named)| match named {
            Named::Struct(found) if path.len() == 1 || found.path == path => Some(*found),
            _ => None,
        });
        structs.collect()
    }

    pub fn resolve(&self, name: &TypeName, scope: &[String]) -> Resolved<'a> {
        self.resolve_within(name, scope, &mut 256)
    }

    /// Aliases may form a cycle, or double a name at each step, so they draw on a budget.
    fn resolve_within(&self, name: &TypeName, scope: &[String], budget: &mut u32) -> Resolved<'a> {
        *budget = budget.saturating_sub(1);
        let found = self.find(&name.path, scope).filter(|_| *budget > 0);
        let (path, structure, is_enum) = match found {
            Some((scope, Named::Alias(target))) => {
                return self.resolve_within(target, scope, budget);
            }
            Some((_, Named::Struct(found))) => (found.path.clone(), Some(found), false),
            Some((_, Named::Enum(found))) => {
                ([&found.scope[..], found.name.as_slice()].concat(), None, true)
            }
            None => (name.path.clone(), None, false),
        };
        let arguments =
            name.arguments.iter().map(|argument| self.resolve_within(argument, scope, budget).name);
        Resolved { name: TypeName { path, arguments: arguments.collect() }, structure, is_enum }
    }

    /// The nearest from a scope outwards, or else the only one, which `using` may have brought in.
    fn find(&self, path: &[String], scope: &[String]) -> Option<(&'a [String], Named<'a>)> {
        let (name, qualifiers) = path.split_last()?;
        let is_type =
            |named| !matches!(named, Named::Struct(found) if found.kind == StructKind::Block);
        let all = self.types.get(name.as_str())?.iter();
        let fitting: Vec<_> = all
            .filter(|(declared_in, named)| is_type(*named) && declared_in.ends_with(qualifiers))
            .collect();
        let in_sight = fitting.iter().filter(|(declared_in, _)| {
            scope.starts_with(&declared_in[..declared_in.len() - qualifiers.len()])
        });
        // A struct comes before the `typedef` that repeats its name.
        let nearest = in_sight.rev().max_by_key(|(declared_in, _)| declared_in.len());
        nearest.or(fitting.first().filter(|_| fitting.len() == 1)).map(|found| **found)
    }

    /// What a type stands for, if it is Slang's `DescriptorHandle<T>` or `T.Handle`.
    pub fn handle_kind(&self, name: &TypeName, scope: &[String]) -> Option<DescriptorKind> {
        let Resolved { name, structure: None, is_enum: false } = self.resolve(name, scope) else {
            return None;
        };
        let resource = match name.path.split_last()? {
            (last, []) if last == "DescriptorHandle" => name.arguments.first()?.clone(),
            (last, owner) if last == "Handle" => {
                self.resolve(&TypeName { path: owner.into(), arguments: Vec::new() }, scope).name
            }
            _ => return None,
        };
        descriptor_kind(resource.last())
    }

    /// The first member, at any depth, that is a texture or another resource.
    pub fn resource_in(&self, found: &'a SourceStruct) -> Option<&'a Declarator> {
        const PARTS: [&str; 6] =
            ["Texture", "texture", "ampler", "Buffer", "AccelerationStructure", "ParameterBlock"];
        let mut pending = vec![found];
        let mut seen = vec![&found.path];
        while let Some(next) = pending.pop() {
            for member in &next.members {
                let Resolved { name, structure, is_enum } = self.resolve(&member.ty, &member.scope);
                let is_resource = PARTS.iter().any(|part| name.last().contains(part))
                    && !name.last().ends_with("Pointer");
                match structure {
                    Some(inner) if !seen.contains(&&inner.path) => {
                        seen.push(&inner.path);
                        pending.push(inner);
                    }
                    None if is_resource && !is_enum => return Some(member),
                    _ => {}
                }
            }
        }
        None
    }
}

/// For the name of one of Slang's resource types.
fn descriptor_kind(resource: &str) -> Option<DescriptorKind> {
    let writable =
        ["RW", "W", "RasterizerOrdered"].iter().find_map(|word| resource.strip_prefix(word));
    Some(match (writable.unwrap_or(resource), writable.is_some()) {
        ("SamplerState" | "SamplerComparisonState", _) => DescriptorKind::Sampler,
        ("RaytracingAccelerationStructure", _) => DescriptorKind::AccelerationStructure,
        ("ConstantBuffer", _) => DescriptorKind::UniformBuffer,
        ("Buffer", false) => DescriptorKind::UniformTexelBuffer,
        ("Buffer", true) => DescriptorKind::StorageTexelBuffer,
        (name, _) if name.ends_with("Buffer") => DescriptorKind::StorageBuffer,
        (name, false) if name.starts_with("Sampler") => DescriptorKind::CombinedImageSampler,
        (name, false) if name.contains("Texture") => DescriptorKind::SampledImage,
        (name, true) if name.starts_with("Texture") => DescriptorKind::StorageImage,
        _ => return None,
    })
}
