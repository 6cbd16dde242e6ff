//! Adding a compiler's answers to a shader.

use super::{
    answers::Answers,
    inputs::{has_all_inputs, vertex_entries},
    reader,
    resources::drops_unused,
    source_structs,
    subjects::{self, Subjects},
    warnings,
};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning},
    frontend::{
        job::Job,
        scan::{Lookup, types::Declarator},
    },
    model::{File, MatrixTerms, Shader, VertexParameter, source_types::Enum},
};
use spirv_reflect_core::DescriptorKind;
use std::{
    collections::{HashMap, HashSet},
    mem::take,
};

/// Adds the answers to a shader that has the scanner's declarations, and returns the warnings about
/// what it still lacks. `answers` is `None` if neither a compiler nor a record could give any.
pub(crate) fn add_answers(
    shader: &mut Shader,
    job: &Job,
    answers: Option<&Answers>,
    settings: &CompileSettings,
) -> Result<Vec<Warning>, Problem> {
    let no_answers = Answers::default();
    let given = answers.unwrap_or(&no_answers);
    let valued: HashSet<_> = given.constants.iter().map(|constant| &constant.name).collect();
    let valueless = job.scan.constant_names.iter().filter(|name| !valued.contains(name));
    shader.declarations.valueless_names = valueless.cloned().collect();
    shader.declarations.constants = given.constants.clone();
    add_unused(shader, &job.file, given, settings)?;
    let warnings = add_probed(shader, job, given, answers.is_some())?;

    shader.may_lack_unused = drops_unused(job) && !settings.keep_unused;
    for entry in vertex_entries(&shader.module).filter(|_| job.header.is_none()) {
        let is_told = shader.vertex_parameters.iter().any(|told| told.entry == entry.name);
        if !is_told && !has_all_inputs(entry, job) {
            shader.vertex_parameters.push(VertexParameter::unknown(&entry.name));
        }
    }
    Ok(warnings)
}

/// Adds the inputs and resources that the compiler dropped, for which no source is needed.
pub(crate) fn add_unused(
    shader: &mut Shader,
    file: &File,
    answers: &Answers,
    settings: &CompileSettings,
) -> Result<(), Problem> {
    shader.vertex_parameters = answers.parameters.clone();
    if let Some(spirv) = answers.resources.as_ref().filter(|_| settings.keep_unused) {
        shader.with_unused = Some(describing(shader, file, spirv, settings)?);
    }
    Ok(())
}

/// Adds what only the probe's SPIR-V tells.
fn add_probed(
    shader: &mut Shader,
    job: &Job,
    answers: &Answers,
    was_asked: bool,
) -> Result<Vec<Warning>, Problem> {
    let folded = answers.constants.iter().map(|constant| &*constant.name);
    let known = folded.chain(subjects::specializable(shader)).collect();
    if !subjects::may_have_any(job, &known) {
        return Ok(Vec::new());
    }
    let lookup = &Lookup::new(&job.scan.types);
    let Subjects { all: mut subjects, mut omissions, .. } =
        Subjects::of(job, shader, lookup, &known);
    subjects.retain(|subject| !subject.is_guess);
    let swaps_matrices = shader.dialect.matrix_terms() == MatrixTerms::Swapped;
    let mut findings = reader::read(&subjects, answers, swaps_matrices);

    for (place, found) in take(&mut findings.enums) {
        shader.types.enums.push(Enum { is_included: !subjects::is_wanted(job, place), ..found });
    }
    for (place, constant) in take(&mut findings.constants) {
        if subjects::is_wanted(job, place) {
            shader.computed_constants.push(constant);
        }
    }
    shader.types.byte_buffers = byte_buffers(job, lookup);
    shader.types.handle_buffers = handle_buffers(job, lookup);
    let match_structs = |shader: &Shader| source_structs::match_with(shader, lookup, &findings);
    shader.types.structs = match_structs(shader);
    if let Some(with_unused) = &mut shader.with_unused {
        with_unused.types.structs = match_structs(with_unused);
    }
    // A header's probe has a buffer of each of its structs.
    let has_header_structs = job.header.is_some() && !findings.structs.is_empty();
    let layouts =
        if has_header_structs { Some(&answers.probe) } else { findings.byte_layouts.as_ref() };
    if let Some(spirv) = layouts {
        let mut layouts = describing(shader, &job.file, spirv, &CompileSettings::default())?;
        layouts.types.structs = match_structs(&layouts);
        shader.types.layouts = Some(layouts);
    }

    if was_asked {
        omissions.extend(findings.omissions);
    } else {
        omissions.extend(warnings::unasked(&subjects));
    }
    omissions.retain(|omission| subjects::is_wanted(job, omission.place));
    let omitted = omissions.into_iter().map(|omission| warnings::omission(job, omission));
    let short_sizes = findings.short_sizes.iter();
    Ok(omitted
        .chain(short_sizes.filter_map(|short| warnings::overrun(job, lookup, short)))
        .collect())
}

/// Reflects a module that only describes more of a shader's source.
fn describing(
    shader: &Shader,
    file: &File,
    spirv: &[u8],
    settings: &CompileSettings,
) -> Result<Box<Shader>, Problem> {
    let other = Shader::new(file, spirv.into(), None, settings)?;
    let declarations = shader.declarations.clone();
    Ok(Box::new(Shader { dialect: shader.dialect, declarations, ..other }))
}

/// Those that may be resources.
fn variables_and_members(job: &Job) -> impl Iterator<Item = &Declarator> {
    let types = &job.scan.types;
    let members = types.all(|outline| &outline.structs).flat_map(|(found, _)| &found.members);
    let all = types.all(|outline| &outline.variables).map(|(found, _)| found).chain(members);
    all.filter(|found| !found.is_scalar)
}

/// The names of the variables and members that are byte-address buffers.
fn byte_buffers(job: &Job, lookup: &Lookup<'_>) -> HashSet<String> {
    let buffers = variables_and_members(job).filter(|found| {
        lookup.resolve(&found.ty, &found.scope).name.last().ends_with("ByteAddressBuffer")
    });
    buffers.map(|found| found.name.clone()).collect()
}

/// The kind of handle in each variable or member that is a buffer of descriptor handles.
fn handle_buffers(job: &Job, lookup: &Lookup<'_>) -> HashMap<String, DescriptorKind> {
    let buffers = variables_and_members(job).filter_map(|found| {
        let buffer = lookup.resolve(&found.ty, &found.scope).name;
        let element = buffer.arguments.first().filter(|_| buffer.last().ends_with("Buffer"))?;
        Some((found.name.clone(), lookup.handle_kind(element, &found.scope)?))
    });
    buffers.collect()
}
