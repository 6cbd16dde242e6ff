//! The files that generated code embeds, and their names.

use super::{Planner, items::Code};
use crate::{
    collections::{IntoVec, Set},
    hash::Hash,
    model::Shader,
};
use spirv_reflect_core::{Pointer, TypeKind, pipeline_layout_hash};

impl Planner<'_, '_> {
    /// Whether every stage's SPIR-V is embedded.
    pub(super) fn has_code(&self) -> bool {
        self.embedding.is_some()
            && self
                .pipeline
                .parts
                .iter()
                .all(|part| part.entry.is_some() && self.shaders[part.shader].spirv.is_some())
    }

    pub(super) fn embed(
        &mut self,
        index: usize,
        module: &[String],
    ) -> (Option<Code>, Option<Code>) {
        let (Some(embedding), shader) = (self.embedding, &self.shaders[index]) else {
            return (None, None);
        };
        let first = self.plan.embedded_in[index].get_or_insert_with(|| module.to_vec()).clone();
        let mut embed = |bytes: &[u8], extension: &str| {
            if first != module {
                return Code::SameAs(first.clone());
            }
            // Checked-in structs must never meet other code. In `$OUT_DIR`, code may change
            // under the same name while its interface stays, which leaves the Rust file alone.
            let hash =
                if embedding.checked_in { Hash::NEW.add(bytes) } else { interface_hash(shader) };
            let stem: String = module.join(".").chars().take(120).collect();
            let name =
                format!("{stem}-{:016x}.{extension}", hash.add(module.join(".").as_bytes()).0);
            let path = format!("{}/{name}", embedding.folder);
            self.plan.embedded.push((name, bytes.to_vec()));
            Code::File(path)
        };
        (
            shader.spirv.as_ref().map(|bytes| embed(bytes, "spv")),
            shader.wgsl.as_ref().map(|text| embed(text.as_bytes(), "wgsl")),
        )
    }
}

/// Changes whenever structs made for a shader would not fit it any more.
fn interface_hash(shader: &Shader) -> Hash {
    let module = &shader.module;
    let mut hash = Hash::NEW.add_number(pipeline_layout_hash(
        module.entry_points().iter().map(|entry| (module, entry)),
    ));
    let mut pending = module.push_constants().iter().map(|block| block.ty).into_vec();
    for descriptor in module.descriptors() {
        hash = hash
            .add(descriptor.name.as_bytes())
            .add_number(descriptor.binding.map_or(0, u64::from));
        pending.push(descriptor.ty);
    }
    // Layout hashes leave names out, and two members of one type may have traded places.
    let mut seen = Set::default();
    while let Some(ty) = pending.pop() {
        let ty = module.without_arrays(ty);
        match &module[ty].kind {
            TypeKind::Struct(found) if seen.add(ty) => {
                for member in &found.members {
                    hash = hash.add(member.name.as_bytes());
                    pending.push(member.ty);
                }
            }
            TypeKind::Pointer(Pointer { pointee: Some(pointee), .. }) if seen.add(ty) => {
                pending.push(*pointee)
            }
            _ => {}
        }
    }
    hash
}
