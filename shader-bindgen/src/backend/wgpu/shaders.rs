//! Whether this version of wgpu takes a shader, and with which features.

use super::{
    advice,
    features::{self, Features},
    versions::{Version, upgrade_advice},
};
use crate::{
    diagnostics::{Problem, Report, WarningKind},
    model::Shader,
};
use std::{collections::HashMap, ptr};

/// What wgpu makes of a shader.
pub(super) struct Verdict {
    pub features: Features,
    pub is_refused: bool,
}

/// Reads each shader once, however many pipelines have it.
pub(super) struct ShaderNeeds {
    version: &'static Version,
    known: HashMap<*const Shader, Verdict>,
}

impl ShaderNeeds {
    pub fn new(version: &'static Version) -> Self {
        Self { version, known: HashMap::new() }
    }

    /// wgpu checks a whole module, so this is for all its entry points.
    pub fn of(&mut self, shader: &Shader, report: &mut Report) -> &Verdict {
        let entry = self.known.entry(ptr::from_ref(shader));
        entry.or_insert_with(|| judge(shader, self.version, report))
    }
}

#[cfg(feature = "wgsl")]
use super::reader::read;

#[cfg(not(feature = "wgsl"))]
fn read(_: &Shader, _: &Features) -> Option<Result<Features, String>> {
    None
}

/// What naga refuses of SPIR-V that is common, and that shows without asking naga.
fn evident_refusal(shader: &Shader) -> Option<String> {
    let module = &shader.module;
    let mut axes = module.entry_points().iter().filter_map(|entry| entry.workgroup_size).flatten();
    if shader.wgsl.is_some() {
        None
    } else if module.capabilities().iter().any(|found| found.to_string() == "DrawParameters") {
        Some("it has the capability DrawParameters".into())
    } else if axes.any(|axis| axis.spec_id.is_some()) {
        Some("its workgroup size is specialized".into())
    } else {
        None
    }
}

fn judge(shader: &Shader, version: &Version, report: &mut Report) -> Verdict {
    let mut features = features::shown_by(&shader.module);
    let mut refusals = Vec::new();
    match read(shader, &features).or_else(|| evident_refusal(shader).map(Err)) {
        Some(Ok(needed)) => features = needed,
        Some(Err(cause)) => {
            let message =
                format!("wgpu will refuse this shader, so it gets no `Pipeline`: {cause}");
            refusals.push(Problem::new(&shader.path, message, advice::for_cause(&cause)));
        }
        None => {}
    }
    features.retain(|name| {
        let Some(since) = version.lacks(name) else { return true };
        // Before they were features, these decorations were passed over.
        if shader.wgsl.is_some() || !name.starts_with("MEMORY_DECORATION") {
            let message = format!(
                "this shader needs `{name}`, which wgpu {} lacks, so it gets no `Pipeline`",
                version.major
            );
            refusals.push(Problem::new(&shader.path, message, upgrade_advice(since)));
        }
        false
    });
    let is_refused = !refusals.is_empty();
    for problem in refusals {
        report.warn(WarningKind::Unsupported, problem);
    }
    Verdict { features, is_refused }
}
