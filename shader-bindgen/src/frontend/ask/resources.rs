//! The resources that a compiler drops because the shader does not use them.
//!
//! The source is compiled once more, under flags that keep them. That module only describes the
//! shader, and it counts only if it agrees with the one that is embedded.

use crate::{
    config::{Language, Tool},
    diagnostics::{Problem, Warning, WarningKind},
    frontend::{
        binary::declarations_only,
        compilers::compile::{Compilation, Compiled, Request, RunError},
        job::{Job, Profile, Target},
    },
    hash::Hash,
    model::Shader,
};
use spirv_reflect_core::{Module, reflect};

/// Whether its compilers drop unused inputs and resources. A header has neither.
pub(crate) fn drops_unused(job: &Job) -> bool {
    job.header.is_none() && matches!(job.language, Language::Hlsl | Language::Slang)
}

/// The shader's module with all that the compiler can be made to keep.
pub(super) fn compile_keeping_all(
    compilation: Compilation<'_>,
    compiled: &Compiled,
) -> Result<Vec<u8>, RunError> {
    let flags: &[&str] = match compilation.compiler.tool {
        // Older releases lack `-fspv-preserve-bindings`, which would not give members' names either.
        Tool::Dxc => &["-fcgl", "-Vd"],
        Tool::Glslang => &["-Od"],
        Tool::Glslc => &["-fpreserve-bindings"],
        _ => &["-preserve-params"],
    };
    let flags: Vec<_> = flags.iter().map(ToString::to_string).collect();
    let target = Target { profile: Profile::default(), ..compiled.target };
    let request = Request { target, edits: &[], flags: &flags };
    compilation.cached("unused", compiled, Hash::NEW, || compilation.compile_text(request))
}

/// A module without code that has every resource, or else a warning that says why there is none.
pub(super) fn all_declared(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    shader: &Shader,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Vec<u8>>, Problem> {
    let Compilation { job, workspace, .. } = compilation;
    let mut warn = |message: &str, help: &str| {
        let problem = Problem::new(&shader.path, message, help);
        warnings.push(Warning::new(WarningKind::Unsupported, problem));
    };
    let tools = match compilation.compiler.tool {
        // Older releases of glslc lack its flag, and none keeps push constants.
        Tool::Glslc => vec![Tool::Glslang, Tool::Glslc],
        tool => vec![tool],
    };
    let mut causes = Vec::new();
    for tool in tools {
        let Ok(Some(compiler)) = workspace.toolchain.compiler(tool) else { continue };
        let job = &*workspace.job_for(Some(tool), job);
        let compilation = Compilation { compiler: &compiler, job, workspace };
        let spirv = match compile_keeping_all(compilation, compiled) {
            Ok(spirv) => declarations_only(&spirv),
            Err(RunError::Failed(problem)) => return Err(problem),
            Err(RunError::Rejected(rejection)) => {
                causes.push(rejection.problem.message);
                continue;
            }
        };
        if !reflect(&spirv).is_ok_and(|whole| has_every_resource(&whole, &shader.module)) {
            causes.push(format!("with them, {} gives other bindings", tool.keyword()));
            continue;
        }
        let may_lack_push_constants =
            job.scan.mentions("push_constant") && shader.module.push_constants().is_empty();
        if tool == Tool::Glslc && may_lack_push_constants {
            warn("glslc cannot keep unused push constants", "install DXC or glslang");
        }
        return Ok(Some(spirv));
    }
    warn(
        &format!("its unused resources cannot be kept: {}", causes.join("\n")),
        "update the compiler; for HLSL, install DXC or glslang",
    );
    Ok(None)
}

fn has_every_resource(whole: &Module<'_>, compiled: &Module<'_>) -> bool {
    compiled.descriptors().iter().all(|used| {
        let slot = (used.set, used.binding, used.kind);
        whole.descriptors().iter().any(|other| (other.set, other.binding, other.kind) == slot)
    })
}
