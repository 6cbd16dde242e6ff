//! The call that makes a whole pipeline.

use super::sets::Sources;
use crate::model::{
    ModulePath,
    pipeline::{Pipeline, PipelineKind, PipelineStage},
    plan::PipelinePlan,
};
use spirv_reflect_core::Stage;
use std::rc::Rc;

#[derive(Debug, PartialEq)]
pub(crate) struct Creation {
    pub kind: Kind,
    pub sources: Rc<Sources>,
    pub constants: Constants,
    /// That of its first stage, if that has workgroups.
    pub workgroup: Option<WorkgroupSize>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum WorkgroupSize {
    /// The SPIR-V has it built in, even where overrides can change it for wgpu.
    Fixed([u32; 3]),
    /// This module has the function that computes it.
    Specialized(ModulePath),
}

/// With the modules of the stages that the fixed functions meet.
#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    Compute,
    Graphics { vertex: Option<ModulePath>, fragment: Option<ModulePath> },
    RayTracing,
}

/// Whose specialization constants it takes.
#[derive(Debug, PartialEq)]
pub(crate) enum Constants {
    None,
    /// The pipeline's, for this many stages.
    Common(usize),
    /// For each stage that has some, its module and its field in a struct of them all.
    ByStage(Vec<Option<(ModulePath, String)>>),
}

impl Creation {
    /// Or why there is none.
    pub(super) fn of(
        pipeline: &PipelinePlan<'_>,
        sources: Rc<Sources>,
    ) -> Result<Self, &'static str> {
        let linked = &pipeline.linked;
        if !pipeline.has_code {
            return Err("its SPIR-V is not embedded");
        }
        let kind = match linked.kind {
            PipelineKind::Graphics => graphics(linked)?,
            PipelineKind::RayTracing => Kind::RayTracing,
            _ => Kind::Compute,
        };
        let workgroup =
            pipeline.stages[0].workgroup.as_ref().map(|found| match found.specialized {
                Some(_) => WorkgroupSize::Specialized(linked.stages[0].module.clone()),
                None => WorkgroupSize::Fixed(found.size),
            });
        Ok(Self { kind, sources, constants: constants(pipeline), workgroup })
    }
}

fn graphics(pipeline: &Pipeline<'_>) -> Result<Kind, &'static str> {
    let module = |stage| {
        pipeline
            .stages
            .iter()
            .find(|other| other.stage() == Some(stage))
            .map(|stage| stage.module.clone())
    };
    let vertex = module(Stage::Vertex);
    let fragment = module(Stage::Fragment);
    if pipeline.stages.windows(2).any(|pair| pair[0].stage() == pair[1].stage())
        || vertex.is_some() && module(Stage::Mesh).is_some()
    {
        return Err("not all of its stages can run together. The builder's `pipeline` picks some");
    }
    if !pipeline.mismatched_stages.is_empty() {
        return Err("a stage reads an input that the stage before does not write");
    }
    if vertex.is_some() && pipeline.vertex_inputs.is_empty() {
        return Err("no vertex buffer can feed its inputs");
    }
    Ok(Kind::Graphics { vertex, fragment })
}

fn constants(pipeline: &PipelinePlan<'_>) -> Constants {
    let linked = &pipeline.linked;
    let of_stage = |stage: &PipelineStage<'_>| {
        let has_some = pipeline
            .specializations
            .iter()
            .any(|specialization| specialization.module == stage.module);
        has_some.then(|| (stage.module.clone(), stage.module.name().into()))
    };
    match &pipeline.specializations[..] {
        [] => Constants::None,
        [only] if only.module == linked.module => Constants::Common(linked.stages.len()),
        _ => Constants::ByStage(linked.stages.iter().map(of_stage).collect()),
    }
}
