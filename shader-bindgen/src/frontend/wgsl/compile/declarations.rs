//! What `declarations_only` adds to compiling: the structs that no binding holds, and a message for
//! each item that is absent.

use super::{
    bevy,
    imports::{self, Files, Omission},
    interface,
    program::Program,
};
use crate::{
    diagnostics::{Problem, Warning, WarningKind, code, list},
    frontend::{
        job::Job,
        wgsl::outline::{Item, Kind, Outline},
    },
    model::Shader,
};
use naga::{Module, TypeInner, valid::ModuleInfo};
use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

const NO_SETS: &str = "so the file gets no modules for its groups";

/// Gives the declarations as one text, and the messages about what that lacks or assumes.
pub(super) fn program(
    job: &Job,
    files: &mut Files<'_>,
) -> Result<(Program, Vec<Warning>), Problem> {
    let workspace = files.workspace;
    let is_for_bevy = workspace.settings.is_for_bevy;
    let defines = if is_for_bevy { bevy::defines(job) } else { job.defines.clone() };
    let program = imports::program(job, &defines, files)?;
    let mut warnings = omitted(job, &files.omissions, is_for_bevy);
    if is_for_bevy {
        let link = |defines: &Vec<_>| {
            imports::program(job, defines, &mut Files::new(job, files.flavor, workspace)).ok()
        };
        warnings.extend(bevy::assumptions(job, &defines, &program, files, link));
    }
    Ok((program, warnings))
}

/// Makes a shader one that has no code.
pub(super) fn finish(job: &Job, shader: &mut Shader, files: &Files<'_>) -> Option<Warning> {
    shader.wgsl = None;
    shader.is_declarations_only = true;
    shader.place = place(job, files);
    // Only the entry points could tell which of two resources a binding has.
    let mut places = HashSet::new();
    let mut descriptors = shader.module.descriptors().iter();
    let second =
        descriptors.find(|descriptor| !places.insert((descriptor.set, descriptor.binding)));
    shader.has_unknown_sets =
        second.is_some() || files.omissions.iter().any(|omission| omission.kind == Kind::Var);
    let message =
        format!("{} shares its binding with another variable, {NO_SETS}", code(&second?.name));
    let problem = Problem::new(
        &job.file.path,
        message,
        "give each its own binding, or put one under a condition",
    );
    Some(Warning::new(WarningKind::LeftOut, problem))
}

/// An engine knows a component or a resource by its type, so two files' equal structs stay apart.
pub(super) fn struct_files(job: &Job, program: &Program) -> HashMap<String, PathBuf> {
    let outline = Outline::of(&program.text);
    let structs = outline.items.iter().filter(|item| item.kind == Kind::Struct);
    let with_file = |item: &Item| {
        let path = program.file_of(outline.bytes(&item.tokens).start).unwrap_or(&job.file.path);
        (program.rust_name(outline.name(item)), imports::real_path(path))
    };
    structs.map(with_file).collect()
}

/// Each file is a module of its own, since there are no stages to pair.
fn place(job: &Job, files: &Files<'_>) -> Vec<String> {
    let mut name = job.file.unmarked_name().stem;
    if let Some(stage) = job.file.name.stage {
        name = format!("{name}_{}", stage.suffix);
    }
    let twin = job.file.path.with_extension("wgsl");
    let found = files.workspace.found_files.get();
    if job.file.path.extension().is_some_and(|extension| extension == "wesl")
        && found.is_some_and(|found| found.contains(&twin))
    {
        name += "_wesl";
    }
    let mut place: Vec<String> = job.file.label.split('/').map(Into::into).collect();
    place.pop();
    place.push(name);
    place
}

/// One message for each cause.
fn omitted(job: &Job, omissions: &[Omission], is_for_bevy: bool) -> Vec<Warning> {
    // An app sets some constants only as it runs, and Bevy itself binds what has its library's types.
    let can_be_spared = |omission: &Omission| match omission.kind {
        Kind::Struct => false,
        Kind::Var => omission.cause.lacks_bevy_library,
        _ => true,
    };
    let warning = |same_cause: &[Omission]| {
        let cause = &same_cause[0].cause.problem;
        let names = Vec::from_iter(same_cause.iter().map(|omission| code(&omission.name)));
        let details = cause.message.split_once("\nerror: ").map_or(&*cause.message, |it| it.1);
        let has_binding = same_cause.iter().any(|omission| omission.kind == Kind::Var);
        let also = if has_binding { format!(", {NO_SETS}") } else { String::new() };
        let message = format!("{} cannot be generated{also}: {details}", list(&names));
        let problem = Problem::new(&job.file.path, message, &cause.help);
        match is_for_bevy && same_cause.iter().all(can_be_spared) {
            true => Warning::new(WarningKind::NotGenerated, problem),
            false => Warning::denied(WarningKind::NotGenerated, problem),
        }
    };
    // The lines after these show the place.
    let headline = |it: &Omission| String::from_iter(it.cause.problem.message.lines().take(2));
    omissions.chunk_by(|a, b| headline(a) == headline(b)).map(warning).collect()
}

/// Puts the structs that no resource holds in buffers of their own, and warns of those that fit in
/// none.
pub(super) fn add_unbound_structs(
    job: &Job,
    module: &mut Module,
    info: &ModuleInfo,
    program: &Program,
) -> Vec<Warning> {
    let mut held: HashSet<_> = module.global_variables.iter().map(|(_, found)| found.ty).collect();
    let mut unbound: HashSet<_> = program.items.values().map(|item| item.name.clone()).collect();
    // A type comes after its parts.
    for (handle, ty) in Vec::from_iter(module.types.iter()).into_iter().rev() {
        match &ty.inner {
            _ if !held.contains(&handle) => {}
            TypeInner::Struct { members, .. } => {
                unbound.remove(ty.name.as_deref().unwrap_or_default());
                held.extend(members.iter().map(|member| member.ty));
            }
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
                held.insert(*base);
            }
            _ => {}
        }
    }
    let refused = interface::add_struct_buffers(module, info, |name| unbound.contains(name));
    let warning = |name: &String| {
        let message =
            format!("{} is not generated: it holds a type that no buffer can", code(name));
        let problem = Problem::new(&job.file.path, message, "use `u32` for a `bool`");
        Warning::new(WarningKind::LeftOut, problem)
    };
    refused.iter().map(warning).collect()
}
