//! The parameters of vertex functions, whose unused inputs the compilers of HLSL and Slang drop.

mod echo;
mod signature;
mod unoptimized;

pub(super) use signature::has_all_inputs;

use super::{
    answers::Answers,
    probe_text::Question,
    resources::{compile_keeping_all, drops_unused},
};
use crate::{
    config::Tool,
    diagnostics::{Problem, Warning, WarningKind, code},
    frontend::{
        compilers::compile::{Compilation, Compiled, RunError},
        job::Target,
        scan::Scan,
    },
    model::{Shader, VertexParameter},
};
use signature::Signature;
use spirv_reflect_core::{EntryPoint, Module, Stage};
use std::sync::Arc;

/// A vertex function whose module does not tell all about its parameters.
pub(super) struct VertexFunction<'m> {
    entry: &'m EntryPoint<'m>,
    /// `None` if it was not found in the source.
    signature: Option<Signature>,
    /// Whether the probe asks about it. DXC names inputs after their semantics, so an [`echo`]
    /// would not show which members they feed.
    is_echoed: bool,
}

pub(super) fn vertex_entries<'m>(
    module: &'m Module<'_>,
) -> impl Iterator<Item = &'m EntryPoint<'m>> {
    module.entry_points().iter().filter(|entry| entry.stage == Stage::Vertex)
}

/// The vertex functions to ask about.
pub(super) fn unclear_functions<'m>(
    compilation: Compilation<'_>,
    target: Target,
    module: &'m Module<'_>,
) -> Result<Vec<VertexFunction<'m>>, RunError> {
    let job = compilation.job;
    let is_echoed = compilation.compiler.tool != Tool::Dxc;
    let mut functions = Vec::new();
    for entry in vertex_entries(module).filter(|_| drops_unused(job)) {
        let mut signature = Signature::of(entry, job, &job.scan);
        let is_certain = signature.as_ref().is_some_and(|signature| signature.is_certain);
        if is_echoed && !is_certain {
            let scan = preprocessed_scan(compilation, target)?;
            signature = Signature::of(entry, job, &scan).filter(|signature| signature.is_certain);
        }
        let has_inputs = entry.inputs.iter().any(|input| !input.is_built_in);
        let is_unclear = match &signature {
            None => has_inputs,
            Some(signature) if signature.inputs.is_empty() => has_inputs && !is_echoed,
            Some(signature) => {
                // glslang drops the unused elements of an array one by one.
                let has_elements = entry.inputs.iter().any(|input| input.name.ends_with(']'));
                let shows_all = is_certain && !has_elements && has_all_inputs(entry, job);
                !(is_echoed && shows_all && signature.takes_only_numbers())
            }
        };
        if is_unclear {
            functions.push(VertexFunction { entry, signature, is_echoed });
        }
    }
    Ok(functions)
}

/// The source's declarations, as the compiler's preprocessor leaves them.
fn preprocessed_scan(compilation: Compilation<'_>, target: Target) -> Result<Arc<Scan>, RunError> {
    let source = &compilation.job.scan.files[0];
    let text = compilation.preprocess(target, &[])?.text;
    let mut options = compilation.job.options.clone();
    options.preprocessed.insert(source.path.clone(), Ok(text.into()));
    Ok(compilation.workspace.scan(source, &options))
}

impl VertexFunction<'_> {
    /// What the probe must ask, if anything.
    pub fn question(&self) -> Option<Question> {
        let signature = self.signature.as_ref().filter(|_| self.is_echoed)?;
        Some(echo::question(&self.entry.name, signature))
    }

    /// Its parameters, or else none and a warning.
    pub fn parameters(
        &self,
        compilation: Compilation<'_>,
        compiled: &Compiled,
        shader: &Shader,
        answers: &Answers,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<VertexParameter>, Problem> {
        let name = &self.entry.name;
        let learned = match (&self.signature, self.is_echoed) {
            (None, true) => Err("the source does not show them".into()),
            (Some(_), true) => echo::parameters(name, answers, shader.dialect),
            (_, false) => from_dxc(name, compilation, compiled)?,
        };
        let cause = match learned {
            Ok(mut parameters) if self.has_every_input(&parameters, &shader.module) => {
                for parameter in &mut parameters {
                    self.name_by_alias(parameter, &compilation.job.scan);
                }
                return Ok(parameters);
            }
            Ok(_) => "with all of them in use, the compiler gives other locations".into(),
            Err(cause) => cause,
        };
        let message = format!("the parameters of {} cannot be learned: {cause}", code(name));
        let help = "declare the function in the source itself, with inputs of plain data";
        let problem = Problem::new(&shader.path, message, help);
        warnings.push(Warning::new(WarningKind::Unsupported, problem));
        Ok(Vec::new())
    }

    fn has_every_input(&self, parameters: &[VertexParameter], module: &Module<'_>) -> bool {
        let inputs = self.entry.inputs.iter();
        let mut slots = inputs.flat_map(|input| module.location_slots(input).unwrap_or_default());
        slots.all(|slot| {
            let mut fields = parameters.iter().flat_map(|parameter| &parameter.fields);
            fields
                .any(|field| field.locations.contains(&slot.location) && field.lanes == slot.lanes)
        })
    }

    /// Compilers forget the name that a `typedef` or a `typealias` gives a struct.
    fn name_by_alias(&self, parameter: &mut VertexParameter, scan: &Scan) {
        let mut inputs = self.signature.iter().flat_map(|signature| &signature.inputs);
        let Some(input) = inputs.find(|input| input.declared.name == parameter.name) else {
            return;
        };
        let written = input.declared.ty.last();
        let is_written = |path: &[String]| path.last().is_some_and(|last| last == written);
        let mut structs = scan.types.all(|outline| &outline.structs);
        let mut aliases = scan.types.all(|outline| &outline.aliases);
        if structs.any(|(found, _)| found.is_typedef && is_written(&found.path))
            || parameter.struct_name.is_some() && aliases.any(|(alias, _)| is_written(&alias.path))
        {
            parameter.struct_name = Some(written.into());
        }
    }
}

/// The inner error says why DXC does not tell the parameters.
fn from_dxc(
    entry: &str,
    compilation: Compilation<'_>,
    compiled: &Compiled,
) -> Result<Result<Vec<VertexParameter>, String>, Problem> {
    // The shader's own module shows them, unless DXC had to legalise its code.
    let parameters = unoptimized::parameters(entry, &compiled.spirv);
    if !parameters.is_empty() {
        return Ok(Ok(parameters));
    }
    match compile_keeping_all(compilation, compiled) {
        Ok(spirv) => Ok(Ok(unoptimized::parameters(entry, &spirv))),
        Err(RunError::Rejected(rejection)) => Ok(Err(rejection.problem.message)),
        Err(RunError::Failed(problem)) => Err(problem),
    }
}
