//! All that a source declares besides scalar constants: enums, bit fields, vectors and arrays, and
//! structs that its module does not lay out.
//!
//! The scanner nominates them, and a second probe has the compiler use each. That probe's SPIR-V
//! says which is which, so it is all that the cache and a record need to keep.

mod answers;
mod bytes;
mod lookup;
mod machine;
mod notes;
mod program;
mod subjects;
mod value;

use super::{
    compile::{Compilation, Compiled},
    job::Job,
    languages::TypePhrases,
    probe::{self, Question},
    scanner::types::Place,
};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind},
    model::{Constant, MatrixTerms, Shader, source_types::Enum},
};
use answers::buffer_name;
use lookup::Lookup;
use notes::Notes;
use std::collections::HashSet;
use subjects::{Kind, Omission, Subject, Subjects};

/// The probe's SPIR-V, which is empty if there is nothing to ask. `known` have their values already.
pub(super) fn ask(
    compilation: Compilation<'_>,
    compiled: &Compiled,
    known: &[Constant],
) -> Result<Vec<u8>, Problem> {
    let (job, tool, frontend) =
        (compilation.job, compilation.compiler.tool, compilation.job.language.frontend());
    if !has_work(job) {
        return Ok(Vec::new());
    }
    let lookup = Lookup::new(&job.scan.types);
    let subjects = Subjects::of(job, &lookup, known).all;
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
    let asker = Asker { job, phrases, print: setup.print };
    let questions: Vec<_> =
        subjects.iter().enumerate().map(|(index, own)| asker.question(own, index)).collect();
    probe::compile_accepted(compilation, compiled, &setup, &questions)
}

fn has_work(job: &Job) -> bool {
    job.header.is_some() || job.scan.types.says_more()
}

struct Asker<'a> {
    job: &'a Job,
    phrases: &'static TypePhrases,
    print: &'static str,
}

impl Asker<'_> {
    fn question(&self, subject: &Subject<'_>, index: usize) -> Question {
        const LOCAL: &str = "shader_bindgen_value";
        let Subject { name, label, place, .. } = subject;
        let (declaration, statements, operands) = match &subject.kind {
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
            ..Question::default()
        }
    }
}

/// Adds the answers to a shader that has its other declarations. `probe` is `None` if neither a
/// compiler nor a record could give one.
pub(super) fn add_answers(
    job: &Job,
    probe: Option<&[u8]>,
    shader: &mut Shader,
) -> Result<Vec<Warning>, Problem> {
    if !has_work(job) {
        return Ok(Vec::new());
    }
    let lookup = &Lookup::new(&job.scan.types);
    shader.types.byte_buffers = byte_buffers(job, lookup);
    let Subjects { all: subjects, mut omissions, .. } =
        Subjects::of(job, lookup, &shader.declarations.constants);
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

    let notes = |shader: &Shader| {
        Notes { shader, lookup, bit_fields: &answers.bit_fields }.take(&answers.structs)
    };
    shader.types.notes = notes(shader);
    let in_probe = probe.filter(|_| job.header.is_some() && !answers.structs.is_empty());
    if let Some(spirv) = in_probe.or(answers.byte_layouts.as_deref()) {
        let mut layouts = Shader::new(&job.file, spirv.into(), None, &CompileSettings::default())?;
        (layouts.dialect, layouts.declarations) = (shader.dialect, shader.declarations.clone());
        layouts.types.notes = notes(&layouts);
        shader.types.layouts = Some(Box::new(layouts));
    }
    match (probe, answers.omissions.is_empty()) {
        (None, false) => omissions.push(Omission {
            place: Place::default(),
            message:
                "its enums, bit fields, vector constants and further structs are not generated: \
                      no compiler was found, and its `.spv` has no record"
                    .into(),
            help: "run `shader-bindgen compile` where there is a compiler",
        }),
        _ => omissions.append(&mut answers.omissions),
    }
    Ok(omissions
        .into_iter()
        .filter(|own| is_own(&own.place))
        .map(|own| warning(job, own))
        .collect())
}

fn warning(job: &Job, Omission { place, message, help }: Omission) -> Warning {
    let kind = if job.header.is_some() { WarningKind::NotGenerated } else { WarningKind::LeftOut };
    Warning::new(kind, Problem::new(&job.scan.files[place.file].path, message, help))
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
