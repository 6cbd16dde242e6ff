//! From a job to its shader: `imports` makes one text of plain WGSL, and naga compiles that.

mod bevy;
mod constants;
mod declarations;
mod flat;
mod formula;
mod hints;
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
    outline::{Kind, Outline},
    translation::{Translated, Translation},
};
use crate::{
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
use program::{Leniency, Program};
use std::{borrow::Cow, collections::HashSet, path::Path};

pub(super) fn translate(job: &Job, flavor: Flavor, workspace: &Workspace<'_>) -> Translation {
    let mut files = Files::new(job, flavor, workspace);
    let result = limits::guarded(&job.file.path, || {
        if !job.is_declarations_only {
            return compile(job, imports::program(job, &job.defines, &mut files)?, &files);
        }
        let (program, warnings) = declarations::program(job, &mut files)?;
        let mut translated = compile(job, program, &files)?;
        translated.warnings.extend(warnings);
        translated.warnings.extend(declarations::finish(job, &mut translated.shader, &files));
        Ok(translated)
    });
    Translation {
        result,
        imports: files.imported,
        folders: files.folders.into_iter().collect(),
        tested_defines: files.tested_defines.into_iter().collect(),
    }
}

fn compile(job: &Job, mut program: Program, files: &Files<'_>) -> Result<Translated, Problem> {
    let settings = files.workspace.settings;
    let path = &job.file.path;
    let failed = |message: String| {
        let help = hints::for_message(&message, job, files);
        Problem::new(path, format!("naga failed\n{}", message.trim_end()), help)
    };
    let leniency = Leniency {
        enables_any_extension: job.is_declarations_only,
        // naga 29 was the last to do so.
        makes_integers_flat: settings.wgpu_version.is_some_and(|version| version <= 29),
    };
    let validated = program.validated(&path.to_string_lossy(), leniency);
    let (mut module, mut info) = validated.map_err(failed)?;
    let overrides = overrides::read(&module, &info, &program);
    interface::rename(&mut module, &program);
    let mut declarations = interface::declarations(&module, &program);
    if job.header.is_some() {
        let outline = Outline::of(&job.scan.files[0].text);
        let structs = outline.all_items().into_iter().filter(|item| item.kind == Kind::Struct);
        let names: HashSet<_> = structs.map(|item| outline.name(&item)).collect();
        interface::add_struct_buffers(&mut module, &info, |name| names.contains(name));
        info = spirv::validate(&module, Capabilities::all()).map_err(failed)?;
    }
    let mut warnings = Vec::new();
    let mut with_all_structs = Cow::Borrowed(&module);
    if job.is_declarations_only {
        declarations.struct_files = declarations::struct_files(job, &program);
        warnings =
            declarations::add_unbound_structs(job, with_all_structs.to_mut(), &info, &program);
    }
    let alignments = &mut declarations.struct_alignments;
    warnings
        .extend(spec_layout::check(&with_all_structs, &program, path, alignments).map_err(failed)?);
    let mut layouts = None;
    if job.is_declarations_only {
        let spirv = spirv::validate(&with_all_structs, Capabilities::all()).and_then(|info| {
            spirv::write(with_all_structs.into_owned(), info, settings.target_env)
        });
        let shader = Shader::new(&job.file, spirv.map_err(failed)?.bytes, None, settings)?;
        layouts = Some(Box::new(Shader { declarations: declarations.clone(), ..shader }));
    }
    let spirv = spirv::write(module.clone(), info, settings.target_env).map_err(failed)?;

    let mut shader = Shader::new(&job.file, spirv.bytes.clone(), None, settings)?;
    if spirv.is_stand_in || job.is_declarations_only {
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
    shader.types.layouts = layouts;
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
