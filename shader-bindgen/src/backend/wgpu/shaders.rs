//! Whether this version of wgpu takes a shader, and with which features.

use super::{
    advice, features,
    verdict::Verdict,
    versions::{Version, upgrade_advice},
};
use crate::{
    backend::stage_figures::{Packing, workgroup_bytes},
    config::Limits as Target,
    diagnostics::{Problem, Report, WarningKind},
    model::Shader,
};
use std::{collections::HashMap, ptr};

/// Reads each shader once, however many pipelines have it.
pub(super) struct ShaderNeeds {
    version: &'static Version,
    target: Option<Target>,
    known: HashMap<*const Shader, Verdict>,
}

impl ShaderNeeds {
    pub fn new(version: &'static Version, target: Option<Target>) -> Self {
        Self { version, target, known: HashMap::new() }
    }

    /// wgpu checks a whole module, so this is for all its entry points.
    pub fn of(&mut self, shader: &Shader, report: &mut Report) -> &Verdict {
        let entry = self.known.entry(ptr::from_ref(shader));
        entry.or_insert_with(|| judge(shader, self.version, self.target, report))
    }
}

#[cfg(feature = "wgsl")]
use super::reader::read;

#[cfg(not(feature = "wgsl"))]
fn read(_: &Shader, _: &features::Features, _: Option<Target>) -> Option<Result<Verdict, String>> {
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

fn judge(
    shader: &Shader,
    version: &Version,
    target: Option<Target>,
    report: &mut Report,
) -> Verdict {
    let mut verdict =
        Verdict { features: features::shown_by(&shader.module), ..Verdict::default() };
    let mut refusals = Vec::new();
    match read(shader, &verdict.features, target).or_else(|| evident_refusal(shader).map(Err)) {
        Some(Ok(by_naga)) => verdict = by_naga,
        Some(Err(cause)) => {
            let message =
                format!("wgpu will refuse this shader, so it gets no `Pipeline`: {cause}");
            refusals.push(Problem::new(&shader.path, message, advice::for_cause(&cause)));
        }
        None if target.is_some() && !cfg!(feature = "wgpu-check") => {
            let message = "`limits` cannot tell whether wgpu translates this shader for a browser";
            let help = "turn on the cargo feature `wgpu-check` of shader-bindgen";
            report.warn(WarningKind::BrowserLimit, Problem::new(&shader.path, message, help));
        }
        None => {}
    }
    if let (Some(spirv), None) = (&shader.spirv, &shader.wgsl) {
        let bytes = workgroup_bytes(spirv, Packing::WebGpu);
        let entries = shader.module.entry_points().iter();
        verdict.workgroup_bytes = entries.map(|entry| (entry.name.to_string(), bytes)).collect();
        let has_constants = !shader.module.spec_constants().is_empty();
        if target == Some(Target::WebGpu) && has_constants && !version.translates_constants {
            let cause = format!(
                "it has specialization constants, which wgpu {} cannot write",
                version.major
            );
            verdict.browser_refusal = Some(cause);
        }
    }
    verdict.features.retain(|name| {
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
    verdict.is_refused = !refusals.is_empty();
    for problem in refusals {
        report.deny_if(target.is_some(), WarningKind::Unsupported, problem);
    }
    verdict
}
