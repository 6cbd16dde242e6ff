//! All that a source declares besides the scalars that its compiler folds: enums, bit fields, other
//! constants, and structs that its module does not lay out.
//!
//! The scanner nominates them, and a second probe has the compiler use each. That probe's SPIR-V
//! says which is which, so it is all that the cache and a record need to keep.

mod answers;
mod bytes;
mod constants;
mod lookup;
mod machine;
mod notes;
mod program;
mod subjects;
mod value;
mod warnings;

pub(in crate::frontend) use lookup::Lookup;
pub(in crate::frontend) use warnings::without_repeats;

use super::{
    constants::{CASTS, Scalars},
    probe::{self, Question},
};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning},
    frontend::{
        compilers::compile::{Compilation, Compiled},
        job::Job,
        languages::TypePhrases,
        scan::types::Place,
    },
    model::{MatrixTerms, Shader, source_types::Enum},
};
use answers::buffer_name;
use notes::Notes;
use std::collections::HashSet;
use subjects::{Kind, Subject, Subjects};

/// The probe's SPIR-V, which is empty if there is nothing to ask.
pub(in crate::frontend) fn ask(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    scalars: &Scalars,
) -> Result<Vec<u8>, Problem> {
    let (job, tool, frontend) =
        (compilation.job, compilation.compiler.tool, compilation.job.language.frontend());
    let known = &scalars.constants.iter().map(|own| &*own.name).collect();
    if !has_work(job, known) {
        return Ok(Vec::new());
    }
    let lookup = Lookup::new(&job.scan.types);
    let mut subjects = Subjects::of(job, &lookup, known).all;
    subjects.retain(|own| !is_nominated(own) || !scalars.ruled_out.contains(&own.name));
    let Some(phrases) = frontend.type_phrases().filter(|_| !subjects.is_empty()) else {
        return Ok(Vec::new());
    };
    let Some(mut setup) = frontend.probe(tool, job, compiled.target) else { return Ok(Vec::new()) };
    let layout = job.header.as_ref().and_then(|header| header.layout);
    setup.flags.extend((phrases.layout_flags)(tool, layout).map_err(|help| {
        Problem::new(
            &job.file.path,
            format!("{} cannot be asked for that layout", tool.keyword()),
            help,
        )
    })?);
    let asker = Asker {
        job,
        phrases,
        print: setup.print,
        has_untyped_literals: setup.has_untyped_literals,
    };
    let questions: Vec<_> =
        subjects.iter().enumerate().map(|(index, own)| asker.question(own, index)).collect();
    probe::compile_accepted(compilation, compiled, &setup, &questions)
}

fn has_work(job: &Job, known: &HashSet<&str>) -> bool {
    let macros = job.scan.macros.iter().map(|own| &own.definition.name);
    let mut names = job.scan.nominees.iter().map(|own| &own.name).chain(macros);
    job.header.is_some() || job.scan.types.says_more() || names.any(|name| !known.contains(&**name))
}

/// Whether the probe of scalars has asked for it.
fn is_nominated(subject: &Subject<'_>) -> bool {
    match subject.kind {
        Kind::Constant(found) => found.is_scalar,
        Kind::Macro(found) => !found.expansion.is_composite,
        _ => false,
    }
}

struct Asker<'a> {
    job: &'a Job,
    phrases: &'static TypePhrases,
    print: &'static str,
    has_untyped_literals: bool,
}

impl Asker<'_> {
    fn question(&self, subject: &Subject<'_>, index: usize) -> Question {
        const LOCAL: &str = "shader_bindgen_value";
        let Subject { name, label, place, .. } = subject;
        let (declaration, statements, operands) = match &subject.kind {
            Kind::Macro(_) if self.has_untyped_literals => {
                let casts = CASTS.map(|cast| format!("{cast}({name})")).join(", ");
                (String::new(), String::new(), format!("({name}), {casts}"))
            }
            Kind::Enumerator(..) | Kind::Constant(_) | Kind::Macro(_) => {
                (String::new(), String::new(), format!("({name})"))
            }
            Kind::BitField(owner, field) => {
                let (owner, ty, field) = (owner.path.join("::"), &field.ty, &field.name);
                let statements =
                    format!("{owner} {LOCAL} = ({owner})0; {LOCAL}.{field} = ({ty})(-1);");
                (String::new(), statements, format!("{LOCAL}, {LOCAL}.{field}"))
            }
            Kind::Loaded(_) => {
                let buffer = buffer_name(subject);
                (
                    format!("[[vk::binding({index}, 30)]] ByteAddressBuffer {buffer};"),
                    format!("uint {LOCAL}; {buffer}.GetDimensions({LOCAL});"),
                    format!("{buffer}.Load<{name} >({LOCAL}), (uint)sizeof({name})"),
                )
            }
            Kind::Struct(_) => {
                let layout = self.job.header.as_ref().and_then(|header| header.layout);
                let phrase = (self.phrases.buffer)(name, &buffer_name(subject), index, layout);
                (phrase.declaration, phrase.statements, phrase.operand)
            }
        };
        Question {
            declaration,
            statements: format!("{statements} {}(\"{label}\", {operands});", self.print),
            expression: "0".into(),
            module: place.module,
            mark: place.mark,
            needs_macro: matches!(subject.kind, Kind::Macro(_)).then(|| name.clone()),
            hidden_by_macro:
                matches!(subject.kind, Kind::Constant(found) if found.scope.is_empty())
                    .then(|| name.clone()),
        }
    }
}

/// Adds the answers to a shader that has its other declarations. `probe` is `None` if neither a
/// compiler nor a record could give one.
pub(in crate::frontend) fn add_answers(
    job: &Job,
    probe: Option<&[u8]>,
    shader: &mut Shader,
) -> Result<Vec<Warning>, Problem> {
    let specializable = shader.module.spec_constants().iter().map(|own| &*own.name);
    let known = shader.declarations.constants.iter().map(|own| &*own.name).chain(specializable);
    let known = &known.collect();
    if !has_work(job, known) {
        return Ok(Vec::new());
    }
    let lookup = &Lookup::new(&job.scan.types);
    let Subjects { all: subjects, mut omissions, .. } = Subjects::of(job, lookup, known);
    shader.types.byte_buffers = byte_buffers(job, lookup);
    let swaps_matrices = shader.dialect.matrix_terms() == MatrixTerms::Swapped;
    let mut answers = answers::read(&subjects, probe.unwrap_or_default(), swaps_matrices);
    let is_own = |place: &Place| job.header.is_none() || place.file == 0;
    let (enums, constants) = (answers.enums(), answers.constants());
    shader.types.enums = enums
        .into_iter()
        .map(|(place, found)| Enum { is_included: !is_own(&place), ..found })
        .collect();
    shader
        .computed_constants
        .extend(constants.into_iter().filter(|(place, _)| is_own(place)).map(|(_, found)| found));

    let notes =
        |shader: &Shader| Notes::take(shader, lookup, &answers.bit_fields, &answers.structs);
    shader.types.notes = notes(shader);
    let in_probe = probe.filter(|_| job.header.is_some() && !answers.structs.is_empty());
    if let Some(spirv) = in_probe.or(answers.byte_layouts.as_deref()) {
        let mut layouts = Shader::new(&job.file, spirv.into(), None, &CompileSettings::default())?;
        (layouts.dialect, layouts.declarations) = (shader.dialect, shader.declarations.clone());
        layouts.types.notes = notes(&layouts);
        shader.types.layouts = Some(Box::new(layouts));
    }
    match probe {
        Some(_) => omissions.append(&mut answers.omissions),
        None => omissions.extend(warnings::unasked(&subjects)),
    }
    omissions.retain(|own| is_own(&own.place));
    let overruns = answers.short_sizes.iter().filter_map(|own| warnings::overrun(job, lookup, own));
    Ok(omissions.into_iter().map(|own| warnings::omission(job, own)).chain(overruns).collect())
}

fn byte_buffers(job: &Job, lookup: &Lookup<'_>) -> HashSet<String> {
    let types = &job.scan.types;
    let members = types.all(|outline| &outline.structs).flat_map(|(found, _)| &found.members);
    let all = types.all(|outline| &outline.variables).map(|(found, _)| found).chain(members);
    let buffers = all.filter(|own| {
        !own.is_scalar
            && lookup.resolve(&own.ty, &own.scope).name.last().ends_with("ByteAddressBuffer")
    });
    buffers.map(|own| own.name.clone()).collect()
}
