//! From a job to its shader: resolving its imports, and compiling it with naga.

use super::{
    constants, declarations,
    flavor::Flavor,
    guard::guarded,
    header, imports, inputs, messages,
    modules::Modules,
    outline::{Item, Kind, Outline},
    overrides,
    program::Program,
    spec_layout, spirv,
};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind, code},
    frontend::{
        job::Job,
        languages::{Translated, Translation},
        workspace::Workspace,
    },
    model::{
        Constant, Shader,
        values::{ComputedConstant, Nested},
    },
};
use naga::{
    Module, Span,
    front::wgsl::ParseError,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use std::{collections::HashSet, error::Error, iter, path::Path};

pub(super) fn translate(job: &Job, flavor: Flavor, workspace: &Workspace<'_>) -> Translation {
    let translation = guarded(&job.file.path, || {
        let modules = Modules::new(&job.file, &job.scan.files[0].text, workspace);
        let program = imports::resolve(flavor, &modules, &job.defines);
        Ok(Translation {
            result: program.and_then(|program| compile(job, program, workspace.settings)),
            imports: modules.paths(),
            folders: modules.folders.take().into_iter().collect(),
            tested_defines: modules.tested.take().into_iter().collect(),
        })
    });
    translation.unwrap_or_else(|problem| {
        let (imports, folders, tested_defines) = Default::default();
        Translation { result: Err(problem), imports, folders, tested_defines }
    })
}

fn compile(
    job: &Job,
    mut program: Program,
    settings: &CompileSettings,
) -> Result<Translated, Problem> {
    let path = &job.file.path;
    let failed =
        |message: String| Problem::new(path, format!("naga failed\n{}", message.trim_end()), "");
    let (mut module, info) = validated(&mut program, &path.to_string_lossy()).map_err(failed)?;
    let overrides = overrides::read(&module, &info, &program);
    let (declarations, lacks_values) =
        (declarations::read(&module, &program), spirv::lacks_values(&module));
    declarations::rename(&mut module, &program);
    let parameters = inputs::read(&module);
    let info = header::add_struct_buffers(job, &mut module, info).map_err(failed)?;
    let mut warnings = spec_layout::check(&module, &program, path).map_err(failed)?;
    let spirv = spirv::write(module, info, settings.target_env).map_err(failed)?;

    let mut shader = Shader::new(&job.file, spirv.bytes.clone(), None, settings)?;
    shader.spirv.take_if(|_| spirv.is_stand_in);
    if lacks_values {
        shader.open_workgroups = overrides.workgroups.iter().map(|own| own.0.clone()).collect();
    }
    let unfollowed = overrides.workgroups.iter().filter(|(_, axes)| axes.is_none());
    warnings.extend(unfollowed.map(|(entry, _)| unfollowed_workgroup(path, entry)));
    let is_embedded = shader.spirv.is_some() && job.header.is_none();
    if let Some(minor) = spirv.lacking_version.filter(|_| is_embedded) {
        let message = format!("it needs SPIR-V 1.{minor}, and is not valid as an earlier version");
        let problem = Problem::new(path, message, "raise `target_env`, or leave it unset");
        warnings.push(Warning::denied(WarningKind::VersionTooLow, problem));
    }
    shader.computed_constants = computed_constants(job, &program, &mut warnings);
    shader.vertex_parameters = inputs::resolve(parameters, &shader.module);
    shader.declarations = declarations;
    shader.declarations.constants = shader.computed_constants.iter().filter_map(plain).collect();
    (shader.overrides, shader.wgsl) = (overrides, Some(program.text));
    Ok(Translated { shader, spirv: spirv.bytes, warnings })
}

/// Older versions of wgpu have some of its extensions without an `enable`, so that is added.
fn parse(program: &mut Program) -> Result<Module, ParseError> {
    let mut added = Vec::new();
    loop {
        let error = match naga::front::wgsl::parse_str(&program.text) {
            Ok(module) => return Ok(module),
            Err(error) => error,
        };
        let name = error.message().strip_suffix("` enable extension is not enabled");
        let name = name.and_then(|name| name.rsplit('`').next()).map(String::from);
        match name.filter(|name| name.starts_with("wgpu_") && !added.contains(name)) {
            Some(name) => added.push(name),
            None => return Err(error),
        }
        program.enable(&added[added.len() - 1]);
    }
}

fn validated(program: &mut Program, path: &str) -> Result<(Module, ModuleInfo), String> {
    let (module, program) = (parse(program), &*program);
    let (text, is_linked) = (&program.text, !program.origins.is_empty());
    let place = |span: Span| messages::locate(program, span.to_range()?);
    let module = module.map_err(|error| match is_linked {
        true => {
            let labels = error.labels().filter_map(|(span, label)| Some((place(span)?, label)));
            messages::render(error.message(), labels, error.notes().map(Into::into))
        }
        false => error.emit_to_string_with_path(text, path),
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = info.map_err(|error| match is_linked {
        true => {
            let labels = error.spans().filter_map(|(span, label)| Some((place(*span)?, &**label)));
            let causes = iter::successors(error.as_inner().source(), |&cause| cause.source());
            messages::render(&error.to_string(), labels, causes.map(ToString::to_string))
        }
        false => error.emit_to_string_with_path(text, path),
    })?;
    Ok((module, info))
}

fn computed_constants(
    job: &Job,
    program: &Program,
    warnings: &mut Vec<Warning>,
) -> Vec<ComputedConstant> {
    let outline = Outline::of(&program.text);
    let values = constants::evaluate(&outline);
    let valued: HashSet<_> = values.iter().map(|(name, _)| *name).collect();
    let lacks_value =
        |item: &&Item| item.kind == Kind::Const && !valued.contains(outline.name(item));
    let lacking = outline.items.iter().filter(lacks_value);
    warnings.extend(lacking.filter_map(|item| left_out(job, program, &outline, item)));
    let constant = |(name, value)| ComputedConstant {
        name: program.rust_name(name),
        value,
        comment: program.comment(name),
    };
    values.into_iter().map(constant).collect()
}

/// A header stands for its own text alone.
fn left_out(
    job: &Job,
    program: &Program,
    outline: &Outline<'_>,
    constant: &Item,
) -> Option<Warning> {
    let place = messages::locate(program, outline.bytes(&constant.tokens));
    let path = place.as_ref().map_or(&job.file.path, |place| &place.source.path);
    let kind = match job.header {
        Some(_) => (*path == job.file.path).then_some(WarningKind::NotGenerated)?,
        None => WarningKind::LeftOut,
    };
    let (why, help) = match constants::names_struct(outline, constant) {
        true => {
            ("it is a constant of a struct type", "declare its members as constants of their own")
        }
        false => ("naga gives it no value in a concrete type", "write its type out"),
    };
    let name = code(&program.rust_name(outline.name(constant)));
    Some(Warning::new(kind, Problem::new(path, format!("{name} is not generated: {why}"), help)))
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
