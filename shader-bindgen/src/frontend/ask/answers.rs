//! What a compiler has told about a shader, and the lines in which records and the cache keep it.

use crate::model::{Constant, MatrixInput, VertexField, VertexParameter, vertex_format::Format};
use spirv_reflect_core::{Scalar, ScalarKind, raw::words};
use std::{collections::BTreeMap, fmt};

/// How the reason for a refusal starts, if the question made the compiler crash.
pub(super) const CRASH: &str = "it crashes";

/// Stands for the struct of a parameter that is none.
const NO_STRUCT: &str = "-";

const SCALAR_KINDS: [(&str, ScalarKind); 4] = [
    ("b", ScalarKind::Bool),
    ("i", ScalarKind::Int),
    ("u", ScalarKind::Uint),
    ("f", ScalarKind::Float),
];

const INPUT_KINDS: [(&str, Option<MatrixInput>); 3] = [
    ("input", None),
    ("matrix", Some(MatrixInput::Vectors)),
    ("columns", Some(MatrixInput::SourceColumns)),
];

/// All that a shader's own module does not show.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Answers {
    /// The scalar constants that the compiler has folded.
    pub constants: Vec<Constant>,
    /// The probe's SPIR-V, if it answers anything else.
    pub probe: Vec<u8>,
    /// What the compiler said of each question that it refused, by the question's label.
    pub refusals: BTreeMap<String, String>,
    /// The parameters of the vertex functions whose inputs the module does not tell.
    pub parameters: Vec<VertexParameter>,
    /// A module without code that has every resource, if the user has asked for them.
    pub resources: Option<Vec<u8>>,
}

impl Answers {
    /// Whether both describe the same shader. Comments do not count, and resources count only
    /// where both have them.
    pub fn agree_with(&self, other: &Self) -> bool {
        let key = |constant: &Constant| (constant.name.clone(), constant.scalar, constant.bits());
        let resources = self.resources.as_ref().zip(other.resources.as_ref());
        self.constants.iter().map(key).eq(other.constants.iter().map(key))
            && self.probe == other.probe
            && self.parameters == other.parameters
            && resources.is_none_or(|(first, second)| first == second)
    }

    /// The reverse of `to_string`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut answers = Self::default();
        text.lines().try_for_each(|line| answers.read_line(line))?;
        Some(answers)
    }

    /// Takes in one line. Returns `None` if it is not one of these.
    pub fn read_line(&mut self, line: &str) -> Option<()> {
        let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
        match kind {
            "constant" => self.constants.push(read_constant(rest)?),
            "comment" => self.constants.last_mut()?.comment.push(rest.trim_end().into()),
            "probe" => {
                for word in rest.split(',') {
                    self.probe.extend(u32::from_str_radix(word, 16).ok()?.to_le_bytes());
                }
            }
            "refused" => {
                let (label, reason) = rest.split_once(" = ")?;
                self.refusals.insert(label.into(), reason.into());
            }
            "parameter" => self.parameters.push(read_parameter(rest)?),
            "resources" => {
                let byte = |at| u8::from_str_radix(rest.get(at..at + 2)?, 16).ok();
                self.resources = Some((0..rest.len()).step_by(2).map(byte).collect::<Option<_>>()?);
            }
            _ => self.parameters.last_mut()?.fields.push(read_field(kind, rest)?),
        }
        Some(())
    }
}

/// Reads text such as `u32=ff NAME`.
fn read_constant(text: &str) -> Option<Constant> {
    let (value, name) = text.split_once(' ')?;
    let (ty, bits) = value.split_once('=')?;
    let (letter, width) = ty.split_at_checked(1)?;
    let (_, kind) = SCALAR_KINDS.into_iter().find(|(known, _)| *known == letter)?;
    let scalar = Scalar::new(kind, width.parse().ok()?);
    let value = Constant::value_of(scalar, u64::from_str_radix(bits, 16).ok()?)?;
    Some(Constant { name: name.into(), scalar, value, comment: Vec::new() })
}

fn read_parameter(text: &str) -> Option<VertexParameter> {
    let [entry, name, struct_name] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some(VertexParameter {
        entry: entry.into(),
        name: name.into(),
        struct_name: (struct_name != NO_STRUCT).then(|| struct_name.into()),
        fields: Vec::new(),
    })
}

fn read_field(kind: &str, text: &str) -> Option<VertexField> {
    let (_, matrix) = INPUT_KINDS.into_iter().find(|(known, _)| *known == kind)?;
    let [name, format, locations] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let format = Format::named(format)?;
    Some(VertexField {
        name: name.into(),
        scalar: format.scalar,
        lanes: format.lanes,
        locations: locations.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?,
        component: 0,
        matrix,
        comment: Vec::new(),
    })
}

impl fmt::Display for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for constant in &self.constants {
            let letter = word_for(&SCALAR_KINDS, constant.scalar.kind);
            let width = constant.scalar.bits;
            writeln!(f, "constant {letter}{width}={:x} {}", constant.bits(), constant.name)?;
            for line in &constant.comment {
                writeln!(f, "{}", format!("comment {line}").trim_end())?;
            }
        }
        for line in self.probe.chunks(256) {
            let words: Vec<_> = words(line).map(|word| format!("{word:x}")).collect();
            writeln!(f, "probe {}", words.join(","))?;
        }
        for (label, reason) in &self.refusals {
            writeln!(f, "refused {label} = {reason}")?;
        }
        for parameter in &self.parameters {
            write_parameter(f, parameter)?;
        }
        if let Some(spirv) = &self.resources {
            write!(f, "resources ")?;
            spirv.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn write_parameter(f: &mut fmt::Formatter<'_>, parameter: &VertexParameter) -> fmt::Result {
    let word = |name: &str| name.replace(char::is_whitespace, "_");
    let formats = parameter.fields.iter().map(|field| Format::exact(field.scalar, field.lanes));
    // No struct is generated of what has no format.
    let Some(formats) = formats.collect::<Option<Vec<_>>>() else { return Ok(()) };
    let struct_name = word(parameter.struct_name.as_deref().unwrap_or(NO_STRUCT));
    writeln!(f, "parameter {} {} {struct_name}", word(&parameter.entry), word(&parameter.name))?;
    for (field, format) in parameter.fields.iter().zip(formats) {
        let kind = word_for(&INPUT_KINDS, field.matrix);
        write!(f, "{kind} {} {}", word(&field.name), format.name)?;
        field.locations.iter().try_for_each(|location| write!(f, " {location}"))?;
        writeln!(f)?;
    }
    Ok(())
}

fn word_for<T: PartialEq>(table: &[(&'static str, T)], wanted: T) -> &'static str {
    table.iter().find(|(_, kind)| *kind == wanted).map_or("?", |(word, _)| word)
}
