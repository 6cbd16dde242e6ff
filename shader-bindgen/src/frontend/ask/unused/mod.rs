//! What a compiler drops because the shader does not use it: vertex inputs and resources.
//!
//! The source is compiled once more in a way that keeps them. That module only describes the
//! shader and is never embedded, and it counts only if it agrees with the one that is.

mod count;
mod echo;
mod lines;
mod unoptimized;

use crate::{
    config::{CompileSettings, Tool},
    diagnostics::{Problem, Warning, WarningKind, code},
    frontend::{
        binary::declarations_only,
        compilers::{
            Scratch, cache,
            compile::{Compilation, Compiled},
            messages,
        },
        job::{Edit, Job, Profile, Target},
        scan::Scan,
    },
    model::{File, Shader, VertexParameter},
};
use spirv_reflect_core::{EntryPoint, Module, Stage, reflect};

/// How to make one of a language's compilers keep what is unused.
pub(crate) struct Keeping {
    /// Tools with the flags under which they keep resources. The first that works is taken.
    pub resources: &'static [(Tool, &'static [&'static str])],
    /// The one among them that drops unused push constants all the same.
    pub drops_push_constants: Option<Tool>,
    pub inputs: KeepingInputs,
}

pub(crate) enum KeepingInputs {
    /// Under these flags the module shows how each parameter is put together from its inputs.
    Unoptimized(&'static [&'static str]),
    /// Inputs are named after their parameters, so a function that uses them all shows them.
    Echo,
}

/// What a shader's own module does not show.
#[derive(Clone, Default, PartialEq)]
pub(in crate::frontend) struct Unused {
    pub parameters: Vec<VertexParameter>,
    /// A module without code that has every resource, if the user has asked for them.
    pub resources: Option<Vec<u8>>,
}

impl Unused {
    /// What cannot be found out gets a warning.
    pub fn ask(
        compilation: Compilation<'_>,
        compiled: &Compiled,
        shader: &Shader,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let mut unused = Self::default();
        let keeping = compilation.job.language.frontend().keeping(compilation.compiler.tool);
        let Some(keeping) = keeping.filter(|_| drops_unused(compilation.job)) else {
            return unused;
        };
        let asker = Asker { compilation, compiled, shader };
        let mut warn = |message: String, help: &str| {
            let problem = Problem::new(&shader.path, message, help);
            warnings.push(Warning::new(WarningKind::Unsupported, problem));
        };
        for entry in vertex_entries(&shader.module) {
            match asker.parameters(entry, &keeping.inputs) {
                Ok(parameters) => unused.parameters.extend(parameters),
                Err(cause) => warn(
                    format!("the parameters of {} cannot be learned: {cause}", code(&entry.name)),
                    "write the function's name and parameters without macros",
                ),
            }
        }
        if compilation.workspace.settings.keep_unused {
            match asker.resources(&keeping) {
                Ok((tool, spirv)) => {
                    if keeping.drops_push_constants == Some(tool)
                        && compilation.job.scan.mentions("push_constant")
                        && shader.module.push_constants().is_empty()
                    {
                        let message =
                            format!("{} cannot keep unused push constants", tool.keyword());
                        warn(message, "install DXC or glslang");
                    }
                    unused.resources = Some(spirv);
                }
                Err(cause) => warn(
                    format!("its unused resources cannot be kept: {cause}"),
                    "update the compiler; for HLSL, install DXC or glslang",
                ),
            }
        }
        unused
    }

    /// As [`ask`](Self::ask), where a record stands in for the compiler.
    pub fn recorded(
        recorded: Option<&Self>,
        job: &Job,
        settings: &CompileSettings,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let unused = recorded.cloned().unwrap_or_default();
        if settings.keep_unused && unused.resources.is_none() && drops_unused(job) {
            let message = "it was stored without its unused resources, so they cannot be kept";
            let help = "store it again with `shader-bindgen compile --keep-unused`";
            let problem = Problem::new(&job.spirv_path, message, help);
            warnings.push(Warning::new(WarningKind::Unsupported, problem));
        }
        unused
    }

    /// Resources count only where both have them.
    pub fn differs_from(&self, other: &Self) -> bool {
        let both = self.resources.as_ref().zip(other.resources.as_ref());
        self.parameters != other.parameters || both.is_some_and(|(own, other)| own != other)
    }

    /// The shader must have its declarations already.
    pub fn add_to(
        self,
        shader: &mut Shader,
        job: &Job,
        settings: &CompileSettings,
    ) -> Result<(), Problem> {
        self.restore(shader, &job.file, settings)?;
        for entry in vertex_entries(&shader.module).filter(|_| job.header.is_none()) {
            let is_told = shader.vertex_parameters.iter().any(|told| told.entry == entry.name);
            if !is_told && !count::has_all_inputs(entry, job) {
                shader.vertex_parameters.push(VertexParameter::unknown(&entry.name));
            }
        }
        shader.may_lack_unused = drops_unused(job) && !settings.keep_unused;
        Ok(())
    }

    /// As much of [`add_to`](Self::add_to) as needs no source.
    pub fn restore(
        self,
        shader: &mut Shader,
        file: &File,
        settings: &CompileSettings,
    ) -> Result<(), Problem> {
        shader.vertex_parameters = self.parameters;
        if let Some(spirv) = self.resources.filter(|_| settings.keep_unused) {
            let whole = Shader::new(file, spirv, None, settings)?;
            let (dialect, declarations) = (shader.dialect, shader.declarations.clone());
            shader.with_unused = Some(Box::new(Shader { dialect, declarations, ..whole }));
        }
        Ok(())
    }
}

fn vertex_entries<'m>(module: &'m Module<'_>) -> impl Iterator<Item = &'m EntryPoint<'m>> {
    module.entry_points().iter().filter(|entry| entry.stage == Stage::Vertex)
}

/// A header is compiled for its types alone.
fn drops_unused(job: &Job) -> bool {
    let frontend = job.language.frontend();
    job.header.is_none()
        && frontend.tools().concat().into_iter().any(|tool| frontend.keeping(tool).is_some())
}

/// Its errors are the causes that warnings give.
struct Asker<'a> {
    compilation: Compilation<'a>,
    compiled: &'a Compiled,
    shader: &'a Shader,
}

impl Asker<'_> {
    fn parameters(
        &self,
        entry: &EntryPoint<'_>,
        way: &KeepingInputs,
    ) -> Result<Vec<VertexParameter>, String> {
        let job = self.compilation.job;
        let inputs = echo::Inputs::of(entry, job);
        let is_needed = match (&inputs, way) {
            (None, _) => entry.inputs.iter().any(|input| !input.is_built_in),
            // DXC names its inputs after their semantics.
            (Some(inputs), KeepingInputs::Unoptimized(_)) => !inputs.is_empty(),
            (Some(inputs), KeepingInputs::Echo) => {
                let are_numbers = inputs.types().all(|(_, ty)| count::is_numbers(ty));
                // glslang drops the unused elements of an array one by one.
                let has_elements = entry.inputs.iter().any(|input| input.name.ends_with(']'));
                !are_numbers || has_elements || !count::has_all_inputs(entry, job)
            }
        };
        if !is_needed {
            return Ok(Vec::new());
        }
        let mut parameters = match way {
            KeepingInputs::Unoptimized(flags) => {
                let spirv = self.run(self.compilation, "inputs", Vec::new(), flags)?;
                unoptimized::parameters(&entry.name, &spirv, &readable(&spirv)?)
            }
            KeepingInputs::Echo => {
                let inputs = inputs.as_ref().ok_or("they are not in sight")?;
                let (job, edit) = inputs.probe(job);
                let (compilation, kind) =
                    (Compilation { job: &job, ..self.compilation }, &entry.name);
                let spirv = self.run(compilation, &format!("inputs {kind}"), vec![edit], &[])?;
                echo::parameters(&entry.name, &readable(&spirv)?, self.shader.dialect)
            }
        };
        for (name, ty) in inputs.iter().flat_map(echo::Inputs::types) {
            if let Some(parameter) = parameters.iter_mut().find(|found| found.name == name) {
                name_by_alias(parameter, ty, &job.scan);
            }
        }
        match has_every_input(&parameters, entry, &self.shader.module) {
            true => Ok(parameters),
            false => Err("with all of them in use, the compiler gives other locations".into()),
        }
    }

    fn resources(&self, keeping: &Keeping) -> Result<(Tool, Vec<u8>), String> {
        let Compilation { job, workspace, .. } = self.compilation;
        let mut first_cause = None;
        for &(tool, flags) in keeping.resources {
            let Some(Ok(compiler)) = workspace.toolchain.compilers(&[&[tool]]).next() else {
                continue;
            };
            let job = &*workspace.job_for(Some(tool), job);
            let compilation = Compilation { compiler: &compiler, job, workspace };
            let kept = self.run(compilation, "resources", Vec::new(), flags).and_then(|spirv| {
                let spirv = declarations_only(&spirv);
                match has_every_resource(&readable(&spirv)?, &self.shader.module) {
                    true => Ok(spirv),
                    false => Err(format!("with them, {} gives other bindings", tool.keyword())),
                }
            });
            match kept {
                Ok(spirv) => return Ok((tool, spirv)),
                Err(cause) => first_cause = first_cause.or(Some(cause)),
            }
        }
        Err(first_cause.unwrap_or_default())
    }

    /// One more run of a compiler, through the cache. `kind` says which edits it has.
    fn run(
        &self,
        compilation: Compilation<'_>,
        kind: &str,
        edits: Vec<Edit>,
        flags: &[&str],
    ) -> Result<Vec<u8>, String> {
        let target = Target { profile: Profile::default(), ..self.compiled.target };
        let (slot, key) = compilation.cache_slot(target, &format!("unused {kind}"));
        let key = key.add_number(self.compiled.inputs.hash.0);
        if let Some(entry) = slot.read(|_| key) {
            return Ok(entry.spirv);
        }
        let flags: Vec<_> = flags.iter().map(ToString::to_string).collect();
        let finished = Scratch::new(compilation.workspace.cache_dir.as_deref())
            .and_then(|mut scratch| compilation.run(target, edits, &flags, &mut scratch))
            .map_err(|problem| problem.message)?;
        if !finished.status.success() {
            return Err(
                messages::failure(&finished, compilation.compiler.tool, compilation.job).message
            );
        }
        let entry = cache::Entry { spirv: finished.spirv, ..Default::default() };
        slot.write(key, &entry);
        Ok(entry.spirv)
    }
}

/// Compilers forget the name that a `typedef` or a `typealias` gives a struct.
fn name_by_alias(parameter: &mut VertexParameter, written: &str, scan: &Scan) {
    let is_written = |path: &[String]| path.last().is_some_and(|last| last == written);
    let mut structs = scan.types.all(|outline| &outline.structs);
    let mut aliases = scan.types.all(|outline| &outline.aliases);
    if structs.any(|(found, _)| found.is_typedef && is_written(&found.path))
        || parameter.struct_name.is_some() && aliases.any(|(alias, _)| is_written(&alias.path))
    {
        parameter.struct_name = Some(written.into());
    }
}

fn readable(spirv: &[u8]) -> Result<Module<'_>, String> {
    reflect(spirv).map_err(|error| format!("the compiler's output is unusable: {error}"))
}

fn has_every_input(
    parameters: &[VertexParameter],
    entry: &EntryPoint<'_>,
    module: &Module<'_>,
) -> bool {
    let slots =
        entry.inputs.iter().flat_map(|input| module.location_slots(input).unwrap_or_default());
    slots.into_iter().all(|slot| {
        let mut fields = parameters.iter().flat_map(|parameter| &parameter.fields);
        fields.any(|field| field.locations.contains(&slot.location) && field.lanes == slot.lanes)
    })
}

fn has_every_resource(whole: &Module<'_>, compiled: &Module<'_>) -> bool {
    compiled.descriptors().iter().all(|own| {
        let mut all = whole.descriptors().iter();
        all.any(|other| (other.set, other.binding, other.kind) == (own.set, own.binding, own.kind))
    })
}
