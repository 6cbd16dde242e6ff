//! A shader once it is SPIR-V, with what its source and its file name add.

use super::languages::dialect;
use crate::{
    config::{CompileSettings, Rule, glob},
    diagnostics::Problem,
    model::{Declarations, File, FileName, Shader},
};
use spirv_reflect_core::{Module, Patch, Value};

impl Shader {
    /// `plain` is reflected; `optimized`, if there is one, is embedded in its place.
    pub(super) fn new(
        file: &File,
        mut plain: Vec<u8>,
        mut optimized: Option<Vec<u8>>,
        settings: &CompileSettings,
    ) -> Result<Self, Problem> {
        let mut module = super::spirv_file::reflect(&file.path, &plain)?;
        let specialized = specialize(file, &module, &mut plain, optimized.as_mut(), settings)?;
        if !specialized.is_empty() {
            module = super::spirv_file::reflect(&file.path, &plain)?;
        }
        if unify_defaults(&module, &mut plain, optimized.as_mut()) {
            module = super::spirv_file::reflect(&file.path, &plain)?;
        }

        let runtime_lengths = settings.runtime_lengths.iter().filter_map(|rule| {
            let id = named_constant(&rule.key, file, &module)?;
            rule.matched();
            Some(id)
        });
        let runtime_lengths = runtime_lengths.collect();

        Ok(Self {
            path: file.path.clone(),
            label: file.shader_label(),
            place: place(&file.label, &file.unmarked_name(), &module),
            hashes: module.layout_hashes(),
            dialect: dialect(&module, file.name.language),
            module,
            spirv: Some(optimized.unwrap_or(plain)),
            wgsl: None,
            is_declarations_only: false,
            has_unknown_sets: false,
            opengl: None,
            declarations: Declarations::default(),
            types: Default::default(),
            specialized,
            runtime_lengths,
            vertex_parameters: Vec::new(),
            may_lack_unused: false,
            with_unused: None,
            open_workgroups: Vec::new(),
            overrides: Default::default(),
            computed_constants: Vec::new(),
            permutation: file.compilation.permutation.clone(),
            other_permutations: Vec::new(),
            varying_constants: Vec::new(),
            moved_registers: Default::default(),
            only_in: file.compilation.pipeline_variant.as_ref().map(|variant| variant.name.clone()),
        })
    }
}

fn place(label: &str, name: &FileName, module: &Module<'_>) -> Vec<String> {
    let stages: Vec<_> = module.entry_points().iter().map(|entry| entry.stage).collect();
    let mut place: Vec<String> = label.split('/').map(Into::into).collect();
    place.pop();
    match name.pipeline_stem(&stages) {
        "" if place.is_empty() => place.push("shader".into()),
        "" => {}
        stem => place.push(stem.into()),
    }
    place
}

/// The id of the specialization constant that a setting names, if this file has it.
fn named_constant(key: &str, file: &File, module: &Module<'_>) -> Option<u32> {
    let (files, name) = key.rsplit_once("::").unwrap_or(("*", key));
    let mut constants = module.spec_constants().iter();
    let found = constants.find(|found| found.name == name || found.id.to_string() == name)?;
    glob::matches(files, &file.label).then_some(found.id)
}

/// Makes the builder's values the modules' defaults. Returns each id set.
fn specialize(
    file: &File,
    module: &Module<'_>,
    plain: &mut Vec<u8>,
    mut optimized: Option<&mut Vec<u8>>,
    settings: &CompileSettings,
) -> Result<Vec<u32>, Problem> {
    let mut specialized = Vec::new();
    for rule @ Rule { key, value, .. } in settings.specializations.iter() {
        let Some(id) = named_constant(key, file, module) else { continue };
        if let Err(error) = set_default(plain, id, Value::Int(*value)) {
            let help = format!("change `.specialize({key:?}, {value})`");
            return Err(Problem::new(&file.path, error.kind().to_string(), help));
        }
        if let Some(optimized) = &mut optimized {
            // The optimiser may have dropped the constant.
            let _ = set_default(optimized, id, Value::Int(*value));
        }
        rule.matched();
        specialized.push(id);
    }
    Ok(specialized)
}

/// Gives constants that share an id the default of the first that has a name, so that the code runs
/// alike with and without specialization data. Returns whether any differed.
fn unify_defaults(
    module: &Module<'_>,
    plain: &mut Vec<u8>,
    mut optimized: Option<&mut Vec<u8>>,
) -> bool {
    let mut constants: Vec<_> = module.spec_constants().iter().collect();
    constants.sort_by_key(|constant| (constant.id, constant.name.is_empty()));
    let mut differed = false;
    for same_id in constants.chunk_by(|a, b| a.id == b.id) {
        let first = same_id[0];
        if same_id.iter().any(|other| other.default_bits != first.default_bits) {
            differed = true;
            for spirv in [Some(&mut *plain), optimized.as_deref_mut()].into_iter().flatten() {
                // The optimiser may have dropped the constant.
                let _ = set_default(spirv, first.id, first.default);
            }
        }
    }
    differed
}

fn set_default(
    spirv: &mut Vec<u8>,
    id: u32,
    value: Value,
) -> Result<(), spirv_reflect_core::Error> {
    *spirv = Patch::new(spirv)?.set_spec_default(id, value)?.to_bytes();
    Ok(())
}
