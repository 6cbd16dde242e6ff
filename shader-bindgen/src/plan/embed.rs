//! The files that generated code embeds, and their names.

use crate::{
    hash::Hash,
    model::{ModulePath, Shader, items::Code, pipeline::PipelineStage, plan::EmbeddedFile},
};
use spirv_reflect_core::{Pointer, TypeKind, pipeline_layout_hash};
use std::{
    collections::{HashMap, HashSet},
    ptr,
};

/// Where the generated file finds what it embeds.
pub(crate) struct Embedding {
    pub folder: String,
    pub checked_in: bool,
}

impl Embedding {
    /// A file's path from the generated file.
    pub fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }
}

pub(super) struct Embedder<'a> {
    embedding: Option<&'a Embedding>,
    /// The module that embeds each shader. Others that need it refer to that one.
    homes: HashMap<*const Shader, ModulePath>,
    /// The path of each further permutation's file, by its extension.
    permutations: HashMap<(*const Shader, &'static str), String>,
    pub files: Vec<EmbeddedFile>,
}

impl<'a> Embedder<'a> {
    pub fn new(embedding: Option<&'a Embedding>) -> Self {
        Self { embedding, homes: HashMap::new(), permutations: HashMap::new(), files: Vec::new() }
    }

    /// One form of a stage's code. `None` if nothing is embedded.
    pub fn embed(
        &mut self,
        stage: &PipelineStage<'_>,
        bytes: &[u8],
        extension: &str,
    ) -> Option<Code> {
        let embedding = self.embedding?;
        let home =
            self.homes.entry(ptr::from_ref(stage.shader)).or_insert_with(|| stage.module.clone());
        if *home != stage.module {
            return Some(Code::SameAs(home.clone()));
        }
        Some(Code::File(add_file(&mut self.files, embedding, stage, "", bytes, extension)))
    }

    /// Likewise for any permutation of a stage that is already embedded.
    pub fn embed_permutation(
        &mut self,
        stage: &PipelineStage<'_>,
        bytes: &[u8],
        extension: &'static str,
    ) -> Option<Code> {
        let embedding = self.embedding?;
        let shader = ptr::from_ref(stage.shader);
        if let Some(home) = self.homes.get(&shader) {
            return Some(Code::SameAs(home.clone()));
        }
        let add =
            || add_file(&mut self.files, embedding, stage, &stage.shader.label, bytes, extension);
        Some(Code::File(self.permutations.entry((shader, extension)).or_insert_with(add).clone()))
    }
}

/// Returns its path from the generated file. `mark` tells it from the stage's other files.
fn add_file(
    files: &mut Vec<EmbeddedFile>,
    embedding: &Embedding,
    stage: &PipelineStage<'_>,
    mark: &str,
    bytes: &[u8],
    extension: &str,
) -> String {
    // Checked-in structs must never meet other code. In `$OUT_DIR`, code may change under the
    // same name while its interface stays, which leaves the Rust file alone.
    let hash =
        if embedding.checked_in { Hash::NEW.add(bytes) } else { interface_hash(stage.shader) };
    let module = stage.module.join(".");
    let stem: String = module.chars().take(120).collect();
    let name = format!("{stem}-{:016x}.{extension}", hash.add((module + mark).as_bytes()).0);
    let path = embedding.path_of(&name);
    files.push(EmbeddedFile { name, bytes: bytes.to_vec() });
    path
}

/// Changes whenever structs made for a shader would not fit it any more.
fn interface_hash(shader: &Shader) -> Hash {
    let module = &shader.module;
    let mut hash = Hash::NEW.add_number(pipeline_layout_hash(
        module.entry_points().iter().map(|entry| (module, entry)),
    ));
    let mut pending: Vec<_> = module.push_constants().iter().map(|block| block.ty).collect();
    for descriptor in module.descriptors() {
        hash = hash
            .add(descriptor.name.as_bytes())
            .add_number(descriptor.binding.map_or(0, u64::from));
        pending.push(descriptor.ty);
    }
    // Layout hashes leave names out, and two members of one type may have traded places.
    let mut seen = HashSet::new();
    while let Some(ty) = pending.pop() {
        let ty = module.without_arrays(ty);
        match &module[ty].kind {
            TypeKind::Struct(found) if seen.insert(ty) => {
                for member in &found.members {
                    hash = hash.add(member.name.as_bytes());
                    pending.push(member.ty);
                }
            }
            TypeKind::Pointer(Pointer { pointee: Some(pointee), .. }) if seen.insert(ty) => {
                pending.push(*pointee)
            }
            _ => {}
        }
    }
    hash
}
