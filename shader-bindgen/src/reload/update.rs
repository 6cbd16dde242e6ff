//! What the reloader tells an app.

use crate::{
    Error, Warning,
    diagnostics::{Problem, code},
};
use std::{fmt, sync::Arc};

/// What a save means for one pipeline. `Display` says it as a message for the terminal.
#[derive(Clone, Debug)]
pub struct Update {
    pub(super) pipeline: String,
    pub(super) outcome: Outcome,
    pub(super) tuned: Vec<String>,
    pub(super) warnings: Vec<Warning>,
}

/// Whether a pipeline's edited shaders can be used. Unless they fit, keep the old pipeline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// The program's bytes, layouts and resources serve them, and this is their code.
    Fits(PipelineCode),
    /// They do not compile, their stages disagree, or the build would refuse them.
    DoesNotCompile(Error),
    /// They need what the program was not built with. Each line is a change, such as
    /// `Light.radius: offset 12 -> 16`.
    NeedsRebuild(Vec<String>),
}

impl Update {
    /// The pipeline's `PIPELINE_NAME`, which is the path of its module. For a problem that belongs
    /// to no pipeline, it is the path of the file.
    pub fn pipeline(&self) -> &str {
        &self.pipeline
    }

    /// What became of it.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The new code, if the update is for the pipeline with this `PIPELINE_NAME` and it fits.
    pub fn code_for(&self, pipeline: &str) -> Option<&PipelineCode> {
        match &self.outcome {
            Outcome::Fits(code) if self.pipeline == pipeline => Some(code),
            _ => None,
        }
    }

    /// The constants that the new code has other values for than Rust has until it is rebuilt, in
    /// lines such as `AMBIENT: value 0.1 -> 0.2`.
    pub fn tuned_constants(&self) -> &[String] {
        &self.tuned
    }

    /// What the build would warn of in the pipeline's files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn of_problem(problem: Problem) -> Self {
        let file = problem.file.as_ref().map(|file| file.display().to_string());
        let outcome = Outcome::DoesNotCompile(problem.into());
        Self {
            pipeline: file.unwrap_or_default(),
            outcome,
            tuned: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl fmt::Display for Update {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LINES: usize = 12;
        let name = code(&self.pipeline);
        match &self.outcome {
            Outcome::Fits(_) => write!(f, "{name} has new code")?,
            Outcome::DoesNotCompile(error) => write!(f, "{name} does not compile\nerror: {error}")?,
            Outcome::NeedsRebuild(changes) => {
                write!(f, "{name} needs a rebuild")?;
                changes.iter().take(MOST_LINES).try_for_each(|line| write!(f, "\n    {line}"))?;
                if changes.len() > MOST_LINES {
                    write!(f, "\n    and {} more", changes.len() - MOST_LINES)?;
                }
            }
        }
        for line in &self.tuned {
            write!(f, "\n    {line}; Rust has the old value until it is rebuilt")?;
        }
        self.warnings.iter().try_for_each(|warning| write!(f, "\nwarning: {warning}"))
    }
}

/// The code of all stages of a pipeline.
///
/// Where the pipeline has permutations, it stands for the first, and has the
/// [others](Self::permutation).
#[derive(Clone, Default)]
pub struct PipelineCode {
    pub(super) permutations: Arc<[Vec<StageCode>]>,
    pub(super) index: usize,
}

pub(super) struct StageCode {
    pub spirv: Vec<u32>,
    pub wgsl: String,
}

impl PipelineCode {
    /// Each stage's SPIR-V, by the stage's `INDEX`. ash's `Code::Modules` and wgpu's
    /// `Pipeline::with_code` take it. A stage that has no `SPIRV` gets an empty slice.
    pub fn spirv(&self) -> Vec<&[u32]> {
        self.stages().map(|stage| &*stage.spirv).collect()
    }

    /// Each stage's WGSL, by the stage's `INDEX`, for wgpu's `Pipeline::with_code`.
    /// A stage in another language gets an empty string.
    pub fn wgsl(&self) -> Vec<&str> {
        self.stages().map(|stage| &*stage.wgsl).collect()
    }

    /// The code of the permutation whose `index()` this is, or `None` if there is no such.
    pub fn permutation(&self, index: usize) -> Option<Self> {
        (index < self.permutations.len()).then(|| Self { index, ..self.clone() })
    }

    fn stages(&self) -> impl Iterator<Item = &StageCode> {
        self.permutations.get(self.index).into_iter().flatten()
    }
}

impl fmt::Debug for PipelineCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PipelineCode")
            .field("stages", &self.stages().count())
            .finish_non_exhaustive()
    }
}
