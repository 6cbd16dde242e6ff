//! A shader once it is SPIR-V, with what its source and its file name add.

use crate::{
    Language,
    collections::IntoVec,
    discover::{File, glob},
    error::Problem,
    settings::Settings,
    source::Facts,
};
use spirv_reflect_core::{LayoutHashes, Module, Patch, SourceLanguage, Value};
use std::path::PathBuf;

/// Whose words describe a shader's types. HLSL's rows are SPIR-V's columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    Glsl,
    /// Slang too.
    Hlsl,
    Wgsl,
    Unknown,
}

pub(crate) struct Shader {
    pub path: PathBuf,
    /// As [`File::label`], or the variant's.
    pub label: String,
    /// Its folders, then its pipeline's stem, unless the folder is the pipeline.
    pub place: Vec<String>,
    /// Reflected with its names and unused resources, whatever is embedded.
    pub module: Module<'static>,
    pub hashes: LayoutHashes,
    /// What to embed, little-endian. `None` for WGSL that needs values from the app.
    pub spirv: Option<Vec<u8>>,
    pub wgsl: Option<String>,
    pub dialect: Dialect,
    pub facts: Facts,
    /// The specialization ids that the builder has set, each with the setting's key.
    pub specialized: Vec<(u32, String)>,
    /// Entry points whose workgroup size only the app knows.
    pub open_workgroups: Vec<String>,
}

impl Shader {
    /// `plain` is reflected; `optimized`, if there is one, is embedded in its place.
    pub(super) fn new(
        file: &File,
        mut plain: Vec<u8>,
        mut optimized: Option<Vec<u8>>,
        settings: &Settings,
    ) -> Result<Self, Problem> {
        let mut module = super::spirv_file::reflect(&file.path, &plain)?;
        let specialized = specialize(file, &module, &mut plain, optimized.as_mut(), settings)?;
        if !specialized.is_empty() {
            module = super::spirv_file::reflect(&file.path, &plain)?;
        }

        let stages = module.entry_points().iter().map(|entry| entry.stage).into_vec();
        let mut place: Vec<String> = file.label.split('/').map(Into::into).into_vec();
        place.pop();
        match file.name.pipeline_stem(&stages) {
            "" if place.is_empty() => place.push("shader".into()),
            "" => {}
            stem => place.push(stem.into()),
        }
        Ok(Self {
            path: file.path.clone(),
            label: file.variant_label.as_ref().unwrap_or(&file.label).clone(),
            place,
            hashes: module.layout_hashes(),
            dialect: dialect(&module, file.name.language),
            module,
            spirv: Some(optimized.unwrap_or(plain)),
            wgsl: None,
            facts: Facts::default(),
            specialized,
            open_workgroups: Vec::new(),
        })
    }

    pub fn is_from_slang(&self) -> bool {
        self.module.source_language() == SourceLanguage::SLANG
            || self.module.generator().name() == Some("Slang")
    }
}

/// Makes the builder's values the modules' defaults. Returns each id set, with its setting's key.
fn specialize(
    file: &File,
    module: &Module<'_>,
    plain: &mut Vec<u8>,
    mut optimized: Option<&mut Vec<u8>>,
    settings: &Settings,
) -> Result<Vec<(u32, String)>, Problem> {
    let mut specialized = Vec::new();
    for (key, value) in &settings.specializations.entries {
        let (files, name) = key.rsplit_once("::").unwrap_or(("*", key));
        let found =
            module.spec_constants().iter().find(|c| c.name == name || c.id.to_string() == name);
        let (Some(constant), true) = (found, glob::matches(files, &file.label)) else { continue };
        if let Err(error) = set_default(plain, constant.id, *value) {
            let help = format!("change `.specialize({key:?}, {value})`");
            return Err(Problem::new(&file.path, error.kind().to_string(), help));
        }
        if let Some(optimized) = &mut optimized {
            // The optimiser may have dropped the constant.
            let _ = set_default(optimized, constant.id, *value);
        }
        specialized.push((constant.id, key.clone()));
    }
    Ok(specialized)
}

fn set_default(spirv: &mut Vec<u8>, id: u32, value: i64) -> Result<(), spirv_reflect_core::Error> {
    *spirv = Patch::new(spirv)?.set_spec_default(id, Value::Int(value))?.to_bytes();
    Ok(())
}

fn dialect(module: &Module<'_>, language: Option<Language>) -> Dialect {
    match (module.source_language(), module.generator().name(), language) {
        (SourceLanguage::GLSL | SourceLanguage::ESSL, ..) => Dialect::Glsl,
        (SourceLanguage::HLSL | SourceLanguage::SLANG, ..) | (_, Some("DXC" | "Slang"), _) => {
            Dialect::Hlsl
        }
        (SourceLanguage::WGSL, ..) | (_, Some("naga" | "Tint"), _) => Dialect::Wgsl,
        (.., Some(Language::Glsl)) => Dialect::Glsl,
        (.., Some(Language::Hlsl | Language::Slang)) => Dialect::Hlsl,
        _ => Dialect::Unknown,
    }
}
