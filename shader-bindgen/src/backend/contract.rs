//! What the code for each graphics API provides.

use crate::{
    diagnostics::Report,
    emit::AnyModule,
    model::{Piece, plan::PipelinePlan},
};

pub(crate) trait Backend {
    /// This API's modules below the pipelines', of which shared sets come first.
    /// What it cannot express, it reports and leaves out.
    fn plan(&self, pipelines: &[PipelinePlan<'_>], report: &mut Report) -> Vec<AnyModule>;

    /// Its module in `support`.
    fn support(&self, pipelines: &[PipelinePlan<'_>]) -> Vec<Piece>;
}
