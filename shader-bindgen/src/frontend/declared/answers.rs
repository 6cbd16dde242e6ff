//! From what a probe printed to enums, constants, bit fields and layouts.

use super::{
    bytes::LayoutModule,
    machine::{self, Prints},
    program::{Id, Program, Type},
    subjects::{Kind, Omission, Subject, qualified},
    value::Value,
};
use crate::{
    diagnostics::code,
    frontend::scanner::{
        ModuleId,
        types::{Declarator, Place, SourceEnum, SourceEnumerator, SourceStruct, TypeName},
    },
    model::{
        Constant,
        source_types::{BitField, Enum, Enumerator, STRUCT_BUFFER},
        values::{ComputedConstant, Nested, Number},
    },
};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::{collections::BTreeMap, ptr};

/// Why a subject has no answer, and what to do about it.
type Refusal = (&'static str, &'static str);

const REFUSED: Refusal =
    ("the compiler refuses it outside its own place", "make it public, and of plain data");
const NOT_CONSTANT: Refusal = ("the compiler leaves its value to the GPU", "write its numbers out");

#[derive(Default)]
pub(super) struct Answers<'a> {
    enums: Vec<(&'a SourceEnum, Place, Enum)>,
    constants: Vec<(Place, ComputedConstant)>,
    pub bit_fields: Vec<(&'a SourceStruct, BitField)>,
    /// The struct in each buffer of the layouts' module, by the buffer's name.
    pub structs: Vec<(String, TypeName)>,
    /// A module with the layouts in byte-address buffers.
    pub byte_layouts: Option<Vec<u8>>,
    pub omissions: Vec<Omission>,
}

struct Reader<'a, 'p> {
    program: &'p Program,
    prints: &'p Prints,
    layouts: LayoutModule<'p>,
    /// The language calls SPIR-V's columns rows.
    swaps_matrices: bool,
    answers: Answers<'a>,
}

pub(super) fn read<'a>(
    subjects: &[Subject<'a>],
    probe: &[u8],
    swaps_matrices: bool,
) -> Answers<'a> {
    let program = &Program::read(probe);
    let (prints, layouts) = (&machine::run(program), LayoutModule::new(program));
    let mut reader =
        Reader { program, prints, layouts, swaps_matrices, answers: Answers::default() };
    for subject in subjects {
        let Err((why, help)) = reader.subject(subject) else { continue };
        // Text under a condition may be dead, and a macro need not be meant as a constant.
        let may_be_dead = subject.place.mark.is_some() && !prints.contains_key(&subject.label);
        if !may_be_dead && !matches!(subject.kind, Kind::Macro(_)) {
            let message = format!("{} is not generated: {why}", code(&subject.name));
            reader.answers.omissions.push(Omission { place: subject.place, message, help });
        }
    }
    Answers { byte_layouts: reader.layouts.finish(), ..reader.answers }
}

/// The name of the buffer that holds a header's struct.
pub(super) fn buffer_name(subject: &Subject<'_>) -> String {
    format!("{STRUCT_BUFFER}{:x}", crate::hash::Hash::NEW.add(subject.label.as_bytes()).0)
}

impl<'a> Reader<'a, '_> {
    fn subject(&mut self, subject: &Subject<'a>) -> Result<(), Refusal> {
        let printed = self.prints.get(&subject.label).ok_or(REFUSED)?;
        match (&subject.kind, &printed[..]) {
            (Kind::Enumerator(owner, value), [(_, printed)]) => {
                self.enumerator(owner, value, printed, subject.place)
            }
            (Kind::Constant(found) | Kind::Macro(found), [(ty, value)]) => {
                self.constant(found, *ty, value, subject.place)
            }
            (Kind::BitField(owner, field), [(ty, whole), (field_type, _)]) => {
                let found = self.bit_field(field, *ty, whole, *field_type);
                self.answers.bit_fields.push((
                    owner,
                    found.ok_or(("its bits cannot be told", "use shifts and masks"))?,
                ));
                Ok(())
            }
            (Kind::Loaded(name), [(ty, loaded), (_, size)]) => {
                self.loaded(name, *ty, loaded, size, subject.place)
            }
            (Kind::Struct(name), _) => {
                self.answers.structs.push((buffer_name(subject), name.clone()));
                Ok(())
            }
            _ => Err(REFUSED),
        }
    }

    fn enumerator(
        &mut self,
        owner: &'a SourceEnum,
        value: &SourceEnumerator,
        printed: &Value,
        place: Place,
    ) -> Result<(), Refusal> {
        let Value::Number(compiled, bits) = *printed else { return Err(NOT_CONSTANT) };
        // DXC compiles every enum as a signed integer.
        let scalar = owner.underlying.filter(|own| own.bits == compiled.bits).unwrap_or(compiled);
        let (name, comment) = (value.name.clone(), value.comment.clone());
        let Some(own_name) = owner.name.as_ref().filter(|_| scalar.kind != ScalarKind::Bool) else {
            let name = qualified(&[&owner.scope[..], owner.name.as_slice()].concat(), &name);
            let value = Nested::One(number(scalar, bits));
            self.answers.constants.push((place, ComputedConstant { name, value, comment }));
            return Ok(());
        };
        let enums = &mut self.answers.enums;
        if enums.last().is_none_or(|(last, ..)| !ptr::eq(*last, owner)) {
            let (name, comment) = (qualified(&owner.scope, own_name), owner.comment.clone());
            let is_flags = owner.is_flags
                || ["Flag", "Bits", "Mask", "FLAG"].iter().any(|word| own_name.contains(word));
            enums.push((
                owner,
                place,
                Enum { name, scalar, is_flags, is_included: false, comment, values: Vec::new() },
            ));
        }
        if let Some((.., last)) = enums.last_mut() {
            last.values.push(Enumerator { name, bits, comment });
        }
        Ok(())
    }

    fn constant(
        &mut self,
        found: &Declarator,
        mut ty: Id,
        value: &Value,
        place: Place,
    ) -> Result<(), Refusal> {
        while let Some(Type::Array(element, _)) = self.program.types.get(&ty) {
            ty = *element;
        }
        self.program.lane(ty).ok_or((
            "it is not made of numbers alone",
            "declare its parts as constants of their own",
        ))?;
        // Slang makes arrays of integer matrices.
        let is_matrix = matches!(self.program.types[&ty], Type::Matrix(..))
            || matches!(
                found.ty.last().as_bytes(),
                [.., b'1'..=b'4', b'x', b'1'..=b'4'] | b"matrix"
            );
        let mut comment = found.comment.clone();
        if is_matrix {
            comment.extend(
                (!comment.is_empty())
                    .then(String::new)
                    .into_iter()
                    .chain(["A matrix is given by its columns.".into()]),
            );
        }
        let value = nested(value, is_matrix && self.swaps_matrices).ok_or(NOT_CONSTANT)?;
        let name = qualified(&found.scope, &found.name);
        self.answers.constants.push((place, ComputedConstant { name, value, comment }));
        Ok(())
    }

    /// `whole` was all zeroes before every bit of the field was set.
    fn bit_field(
        &self,
        field: &Declarator,
        ty: Id,
        whole: &Value,
        field_type: Id,
    ) -> Option<BitField> {
        let is_integer = |own: Scalar| matches!(own.kind, ScalarKind::Int | ScalarKind::Uint);
        let mut set =
            whole.parts().iter().enumerate().filter_map(|(index, member)| match *member {
                Value::Number(scalar, bits) if is_integer(scalar) && bits != 0 => {
                    Some((index, bits))
                }
                _ => None,
            });
        let (index, bits) = set.next().filter(|_| set.next().is_none())?;
        let (shift, width) = (bits.trailing_zeros(), bits.count_ones());
        ((bits >> shift).trailing_ones() == width).then_some(BitField {
            name: field.name.clone(),
            scalar: self.program.lane(field_type).filter(|own| is_integer(*own))?,
            member: self.program.member_name(ty, index).into(),
            shift,
            width,
            comment: field.comment.clone(),
        })
    }

    fn loaded(
        &mut self,
        name: &TypeName,
        ty: Id,
        loaded: &Value,
        size: &Value,
        place: Place,
    ) -> Result<(), Refusal> {
        let irregular = (
            "the compiler's loads give it no layout that Rust can have",
            "use a structured buffer",
        );
        let size = size.bits().and_then(|size| u32::try_from(size).ok()).ok_or(irregular)?;
        let stride = self.layouts.add(ty, loaded, size).ok_or(irregular)?;
        self.answers
            .structs
            .push((format!("{STRUCT_BUFFER}{}", self.answers.structs.len()), name.clone()));
        if stride > size {
            let message = format!(
                "the compiler loads {stride} bytes for {}, so Rust's struct has that size, but `sizeof` gives {size}",
                code(&name.to_string())
            );
            let help = "do not step through the buffer by `sizeof`, or order the members from the widest down";
            self.answers.omissions.push(Omission { place, message, help });
        }
        Ok(())
    }
}

impl Answers<'_> {
    /// One for each name, with its place.
    pub fn enums(&mut self) -> Vec<(Place, Enum)> {
        let all = self.enums.drain(..).map(|(_, place, found)| (found.name.clone(), place, found));
        agreed(all, Enum::equals, &mut self.omissions)
    }

    pub fn constants(&mut self) -> Vec<(Place, ComputedConstant)> {
        let all = self.constants.drain(..).map(|(place, found)| (found.name.clone(), place, found));
        agreed(all, |a, b| a.value == b.value, &mut self.omissions)
    }
}

/// The source's own declaration hides imported ones, which must otherwise agree.
fn agreed<T>(
    all: impl Iterator<Item = (String, Place, T)>,
    is_same: impl Fn(&T, &T) -> bool,
    omissions: &mut Vec<Omission>,
) -> Vec<(Place, T)> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    all.for_each(|(name, place, item)| by_name.entry(name).or_default().push((place, item)));
    let mut kept = Vec::new();
    for (name, mut same) in by_name {
        if same.iter().any(|(place, _)| place.module == ModuleId::SOURCE) {
            same.retain(|(place, _)| place.module == ModuleId::SOURCE);
        }
        if same.iter().all(|(_, other)| is_same(&same[0].1, other)) {
            kept.push(same.swap_remove(0));
        } else {
            let message =
                format!("{} is not generated: modules declare it differently", code(&name));
            omissions.push(Omission { place: same[0].0, message, help: "rename one of them" });
        }
    }
    kept
}

/// Only its bits tell a half's value.
fn number(scalar: Scalar, bits: u64) -> Number {
    let value = Constant::value_of(scalar, bits).unwrap_or(spirv_reflect_core::Value::Float(0.0));
    Number { scalar, value, bits }
}

/// `transposes` swaps the two innermost levels.
fn nested(value: &Value, transposes: bool) -> Option<Nested<Number>> {
    if let Value::Number(scalar, bits) = *value {
        return Some(Nested::One(number(scalar, bits)));
    }
    let (parts, first) = (value.parts(), value.parts().first()?);
    let items: Option<_> = match first.parts().first() {
        Some(Value::Number(..)) if transposes => {
            let column = |index: usize| {
                Value::list(
                    parts.iter().map(|row| row.parts().get(index).cloned().unwrap_or_default()),
                )
            };
            (0..first.parts().len()).map(|index| nested(&column(index), false)).collect()
        }
        _ => parts.iter().map(|part| nested(part, transposes)).collect(),
    };
    items.map(Nested::List)
}
