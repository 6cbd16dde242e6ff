//! What the code for each graphics API provides.

use crate::{
    diagnostics::Report,
    emit::AnyModule,
    model::{ApiSupport, pipeline::Pipeline, plan::PipelinePlan},
};

pub(crate) trait Backend {
    /// Reports what its API forbids. Linking may have failed, for which it may know the better fix.
    fn check(&self, _pipeline: &Pipeline<'_>, _report: &mut Report) {}

    /// This API's modules below the pipelines', of which shared sets come first.
    /// What it cannot express, it reports and leaves out.
    fn plan(&self, pipelines: &[PipelinePlan<'_>], report: &mut Report) -> Vec<AnyModule>;

    /// Otherwise it only checks the shaders, and has no module in `support`.
    fn adds_code(&self) -> bool {
        true
    }

    /// Its module in `support`.
    fn support(&self, pipelines: &[PipelinePlan<'_>]) -> ApiSupport;
}
