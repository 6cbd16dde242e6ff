//! Compiling WGSL with naga.

use super::{constants, outline::Outline, overrides, spirv};
use crate::{
    config::CompileSettings,
    diagnostics::Problem,
    frontend::{job::Job, languages::Translated},
    model::{
        Shader,
        values::{ComputedConstant, Nested},
    },
};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::{path::Path, thread};

pub(super) fn translate(job: &Job, settings: &CompileSettings) -> Result<Translated, Problem> {
    guarded(&job.file.path, || compile(job, settings))
}

/// Runs a compiler that may panic, on a stack for its deep recursion.
fn guarded<T: Send>(
    path: &Path,
    compile: impl FnOnce() -> Result<T, Problem> + Send,
) -> Result<T, Problem> {
    let outcome = thread::scope(|scope| {
        let thread = thread::Builder::new().name("WGSL compiler".into()).stack_size(64 << 20);
        thread.spawn_scoped(scope, compile).map(|thread| thread.join())
    });
    let outcome = outcome.map_err(|error| Problem::io(path, "start a thread for it", &error))?;
    outcome.unwrap_or_else(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str);
        let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or_default();
        let help = "this is a fault in naga, wesl or naga_oil: write that part another way";
        Err(Problem::new(path, format!("the WGSL compiler panicked\n{text}"), help))
    })
}

fn compile(job: &Job, settings: &CompileSettings) -> Result<Translated, Problem> {
    let (text, path) = (&job.scan.files[0].text, job.file.path.to_string_lossy());
    let failed = |message: String| {
        Problem::new(&job.file.path, format!("naga failed\n{}", message.trim_end()), "")
    };
    let module = naga::front::wgsl::parse_str(text)
        .map_err(|error| failed(error.emit_to_string_with_path(text, &path)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| failed(error.emit_to_string_with_path(text, &path)))?;
    let (mut overrides, struct_sizes) = (overrides::read(&module, &info), struct_sizes(&module));
    let lacks_values = spirv::lacks_values(&module);
    let spirv = spirv::write(module, info, settings.target_env).map_err(failed)?;

    let outline = Outline::of(text);
    let comment = |name: &str| {
        let item = outline.items.iter().find(|item| outline.name(item) == name);
        item.map(|item| outline.comment(&item.tokens)).unwrap_or_default()
    };
    overrides.declared.iter_mut().for_each(|own| own.comment = comment(&own.name));
    let mut shader = Shader::new(&job.file, spirv.bytes.clone(), None, settings)?;
    shader.declarations.struct_sizes = struct_sizes;
    shader.spirv.take_if(|_| spirv.is_stand_in);
    if lacks_values {
        shader.open_workgroups = overrides.workgroups.iter().map(|own| own.0.clone()).collect();
    }
    shader.overrides = overrides;
    shader.computed_constants = (constants::evaluate(&outline).into_iter())
        .map(|(name, value)| ComputedConstant { name: name.into(), value, comment: comment(name) })
        .collect();
    let scalar =
        |name: &str| match shader.computed_constants.iter().find(|own| own.name == name)?.value {
            Nested::One(number) => Some((number.scalar, number.bits)),
            _ => None,
        };
    let values = job.scan.nominees.iter().map(|nominee| scalar(&nominee.name)).collect();
    Ok(Translated { shader, spirv: spirv.bytes, values })
}

fn struct_sizes(module: &naga::Module) -> Vec<(String, u32)> {
    let sizes = module.types.iter().filter_map(|(_, ty)| match ty.inner {
        naga::TypeInner::Struct { span, .. } => Some((ty.name.clone()?, span)),
        _ => None,
    });
    sizes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_that_names_the_file() {
        let problem = guarded::<()>(Path::new("lit.wgsl"), || unimplemented!("this")).unwrap_err();
        assert!(problem.to_string().starts_with("lit.wgsl: the WGSL compiler panicked"));
        assert!(problem.message.ends_with("not implemented: this"));
    }
}
