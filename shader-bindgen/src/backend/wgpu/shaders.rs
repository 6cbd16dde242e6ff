//! Whether this version of wgpu takes a shader, and with which features.

use super::{
    features::{self, Features},
    versions::{Version, upgrade_advice},
};
use crate::{
    diagnostics::{Problem, Report, WarningKind},
    model::Shader,
};
use std::{collections::HashMap, ptr};

/// Reads each shader once, however many pipelines have it.
pub(super) struct ShaderNeeds {
    version: &'static Version,
    known: HashMap<*const Shader, Features>,
}

impl ShaderNeeds {
    pub fn new(version: &'static Version) -> Self {
        Self { version, known: HashMap::new() }
    }

    /// wgpu checks a whole module, so this is for all its entry points.
    pub fn of(&mut self, shader: &Shader, report: &mut Report) -> &Features {
        self.known.entry(ptr::from_ref(shader)).or_insert_with(|| {
            let shown = features::shown_by(&shader.module);
            let needed = read(shader, &shown).unwrap_or(Ok(shown.clone()));
            let needed = needed.map_err(|problem| report.warn(WarningKind::Unsupported, problem));
            in_version(needed.unwrap_or(shown), self.version, shader, report)
        })
    }
}

#[cfg(feature = "wgsl")]
use super::reader::read;

#[cfg(not(feature = "wgsl"))]
fn read(_: &Shader, _: &Features) -> Option<Result<Features, Problem>> {
    None
}

fn in_version(
    mut needed: Features,
    version: &Version,
    shader: &Shader,
    report: &mut Report,
) -> Features {
    needed.retain(|name| {
        let Some(since) = version.lacks(name) else { return true };
        // Before they were features, these decorations were passed over.
        if shader.wgsl.is_some() || !name.starts_with("MEMORY_DECORATION") {
            let message = format!("this shader needs `{name}`, which wgpu {} lacks", version.major);
            let problem = Problem::new(&shader.path, message, upgrade_advice(since));
            report.warn(WarningKind::Unsupported, problem);
        }
        false
    });
    needed
}
