//! Specialization constants, merged over a pipeline's stages.

use super::Linker;
use crate::collections::{IntoVec, sort_by};
use spirv_reflect_core::{EntryPoint, Module, Scalar, TypeId, TypeKind, Value};

/// The constants that some parts are specialized with.
pub(crate) struct Specialization {
    /// Set where stages give one id different meanings, so that each has its own.
    pub owner: Option<usize>,
    /// Sorted by id.
    pub constants: Vec<SpecConstant>,
}

#[derive(Clone)]
pub(crate) struct SpecConstant {
    pub id: u32,
    pub name: String,
    pub scalar: Scalar,
    pub value: Value,
    pub bits: u64,
    /// Generated code depends on its value.
    pub is_frozen: bool,
    pub comment: Vec<String>,
}

impl Linker<'_, '_> {
    pub(super) fn link_specialization(&mut self) {
        let by_part = (0..self.pipeline.parts.len()).map(|part| self.constants_of(part)).into_vec();
        let mut all: Vec<SpecConstant> = by_part.concat();
        sort_by(&mut all, &|a, b| a.id.cmp(&b.id));
        let (mut merged, mut agree) = (Vec::new(), true);
        for same_id in all.chunk_by(|a, b| a.id == b.id) {
            let first = &same_id[0];
            agree &= same_id.iter().all(|other| {
                (&other.name, other.scalar, other.bits) == (&first.name, first.scalar, first.bits)
            });
            merged.push(SpecConstant {
                is_frozen: same_id.iter().any(|constant| constant.is_frozen),
                ..first.clone()
            });
        }
        let groups = if agree { vec![merged] } else { by_part };
        for (part, constants) in groups.into_iter().enumerate() {
            if !constants.is_empty() {
                self.pipeline
                    .specializations
                    .push(Specialization { owner: (!agree).then_some(part), constants });
            }
        }
    }

    fn constants_of(&self, part: usize) -> Vec<SpecConstant> {
        let (shader, module) = (self.shader(part), &self.shader(part).module);
        if module.spec_constants().is_empty() {
            return Vec::new();
        }
        let axes = self.entry(part).and_then(|entry| entry.workgroup_size);
        let axes = axes.as_ref().map_or(&[][..], |axes| axes);

        let mut frozen = module.spec_ids_of_types(host_types(module, self.entry(part)));
        for id in &shader.specialized {
            frozen.push(*id);
        }
        // We do not repeat the shader's arithmetic at run time.
        for axis in axes {
            if axis.spec_id.is_none() {
                frozen.append(&mut module.spec_ids_of_operand(axis));
            }
        }
        sort_by(&mut frozen, &u32::cmp);

        let mut declared = module.spec_constants().iter().into_vec();
        sort_by(&mut declared, &|a, b| (a.id, a.name.is_empty()).cmp(&(b.id, b.name.is_empty())));
        declared.dedup_by_key(|constant| constant.id);
        let constants = declared.into_iter().map(|constant| SpecConstant {
            id: constant.id,
            name: match axes.iter().position(|axis| axis.spec_id == Some(constant.id)) {
                _ if !constant.name.is_empty() => constant.name.to_string(),
                Some(axis) => format!("workgroup_size_{}", ["x", "y", "z"][axis]),
                None => format!("constant_{}", constant.id),
            },
            scalar: constant.scalar,
            value: constant.default,
            bits: constant.default_bits,
            is_frozen: frozen.binary_search(&constant.id).is_ok(),
            comment: shader
                .declarations
                .variable(&constant.name)
                .map(|found| found.comment.clone())
                .unwrap_or_default(),
        });
        constants.into_vec()
    }
}

/// Every type that generated code lays out or counts.
fn host_types(module: &Module<'_>, entry: Option<&EntryPoint<'_>>) -> Vec<TypeId> {
    let mut types = Vec::new();
    for descriptor in module.descriptors() {
        types.push(descriptor.declared_type);
    }
    for blocks in [module.push_constants(), module.shader_records()] {
        for block in blocks {
            types.push(block.ty);
        }
    }
    for uniform in module.loose_uniforms() {
        types.push(uniform.ty);
    }
    for (id, ty) in module.types() {
        if let TypeKind::Pointer(_) = ty.kind {
            types.push(id);
        }
    }
    if let Some(entry) = entry {
        for access in &entry.heap_accesses {
            types.push(access.ty);
        }
        for variable in entry.host_variables() {
            types.push(variable.ty);
        }
    }
    types
}
