//! From a job to its shader: `imports` makes one text of plain WGSL, and naga compiles that.

mod constants;
mod formula;
mod imports;
mod interface;
mod limits;
mod messages;
mod overrides;
mod program;
mod spec_layout;
mod spirv;

use super::{
    flavor::Flavor,
    outline::Outline,
    translation::{Translated, Translation},
};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind, code},
    frontend::{job::Job, workspace::Workspace},
    model::{
        Constant, Shader,
        values::{ComputedConstant, Nested},
    },
};
use constants::Unvalued;
use imports::Files;
use naga::valid::Capabilities;
use program::Program;
use std::path::Path;

pub(super) fn translate(job: &Job, flavor: Flavor, workspace: &Workspace<'_>) -> Translation {
    let mut files = Files::new(&job.file, flavor, workspace);
    let result = limits::guarded(&job.file.path, || {
        compile(job, imports::program(job, &mut files)?, workspace.settings)
    });
    Translation {
        result,
        imports: files.imported,
        folders: files.folders.into_iter().collect(),
        tested_defines: files.tested_defines.into_iter().collect(),
    }
}

fn compile(
    job: &Job,
    mut program: Program,
    settings: &CompileSettings,
) -> Result<Translated, Problem> {
    let path = &job.file.path;
    let failed =
        |message: String| Problem::new(path, format!("naga failed\n{}", message.trim_end()), "");
    let (mut module, mut info) = program.validated(&path.to_string_lossy()).map_err(failed)?;
    let overrides = overrides::read(&module, &info, &program);
    interface::rename(&mut module, &program);
    let declarations = interface::declarations(&module, &program);
    if job.header.is_some() {
        interface::add_struct_buffers(&mut module, &info, &job.scan.files[0].text);
        info = spirv::validate(&module, Capabilities::all()).map_err(failed)?;
    }
    let mut warnings = spec_layout::check(&module, &program, path).map_err(failed)?;
    let spirv = spirv::write(module.clone(), info, settings.target_env).map_err(failed)?;

    let mut shader = Shader::new(&job.file, spirv.bytes.clone(), None, settings)?;
    if spirv.is_stand_in {
        shader.spirv = None;
    } else if let (Some(minor), None) = (spirv.lacking_version, &job.header) {
        let message = format!("it needs SPIR-V 1.{minor}, and is not valid as an earlier version");
        let problem = Problem::new(path, message, "raise `target_env`, or leave it unset");
        warnings.push(Warning::denied(WarningKind::VersionTooLow, problem));
    }
    for (entry, axes) in &overrides.workgroups {
        if spirv::lacks_values(&module) {
            shader.open_workgroups.push(entry.clone());
        }
        if axes.is_none() {
            warnings.push(unfollowed_workgroup(path, entry));
        }
    }
    shader.computed_constants = computed_constants(job, &program, &mut warnings);
    shader.vertex_parameters = interface::vertex_parameters(&module, &shader.module);
    shader.declarations = declarations;
    shader.declarations.constants = shader.computed_constants.iter().filter_map(plain).collect();
    shader.overrides = overrides;
    shader.wgsl = Some(program.text);
    Ok(Translated { shader, spirv: spirv.bytes, warnings })
}

fn computed_constants(
    job: &Job,
    program: &Program,
    warnings: &mut Vec<Warning>,
) -> Vec<ComputedConstant> {
    let outline = Outline::of(&program.text);
    let mut computed = Vec::new();
    for (item, answer) in constants::evaluate(&outline) {
        let name = program.rust_name(outline.name(item));
        let comment = program.comment(outline.name(item));
        let path = program.file_of(outline.bytes(&item.tokens).start).unwrap_or(&job.file.path);
        match answer {
            Ok(value) => computed.push(ComputedConstant { name, value, comment }),
            Err(cause) if job.header.is_none() => {
                warnings.push(Warning::new(WarningKind::LeftOut, left_out(path, &name, cause)));
            }
            Err(cause) if path == job.file.path => {
                warnings
                    .push(Warning::new(WarningKind::NotGenerated, left_out(path, &name, cause)));
            }
            // A header stands for its own text alone.
            Err(_) => {}
        }
    }
    computed
}

fn left_out(path: &Path, name: &str, cause: Unvalued) -> Problem {
    const UNTYPED: &str = "naga gives it no value in a concrete type";
    let (why, help) = match cause {
        Unvalued::HoldsStruct => (
            "it is a constant of a struct type".into(),
            "declare its members as constants of their own",
        ),
        Unvalued::TooLarge => {
            (format!("it has more than {} MiB", constants::MOST_BYTES >> 20), "put it in a buffer")
        }
        Unvalued::NotConstant => (UNTYPED.into(), "write its type out"),
        Unvalued::Refused(message) => (format!("{UNTYPED}\n{message}"), "write its type out"),
    };
    Problem::new(path, format!("{} is not generated: {why}", code(name)), help)
}

/// A scalar that the record beside a `.spv` can hold.
fn plain(ComputedConstant { name, value, comment }: &ComputedConstant) -> Option<Constant> {
    let Nested::One(number) = value else { return None };
    let value = Constant::value_of(number.scalar, number.bits)?;
    Some(Constant { name: name.clone(), scalar: number.scalar, value, comment: comment.clone() })
}

fn unfollowed_workgroup(path: &Path, entry: &str) -> Warning {
    let message = format!(
        "generated code cannot compute the workgroup size of {} from its overrides, so it has \
         no `workgroup_size`",
        code(entry)
    );
    let help = "use operators, conversions, `min`, `max`, `clamp` and `select` only";
    Warning::new(WarningKind::Unsupported, Problem::new(path, message, help))
}
