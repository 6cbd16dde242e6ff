//! From what a probe printed to enums, constants, bit fields and layouts.

use super::{
    bytes::LayoutModule,
    constants::{Declaration, Refusal, constant, number},
    machine::{self, Prints},
    program::{Id, Program},
    subjects::{Kind, Omission, Subject, qualified},
    value::Value,
};
use crate::{
    diagnostics::code,
    frontend::scan::{
        ConstantMacro, ModuleId, is_matrix,
        types::{Declarator, Place, SourceEnum, SourceEnumerator, SourceStruct, TypeName},
    },
    model::{
        source_types::{BitField, Enum, Enumerator, STRUCT_BUFFER},
        values::{ComputedConstant, Nested},
    },
};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ptr,
};

const REFUSED: Refusal = Refusal {
    why: "the compiler refuses it outside its own place",
    help: "make it public, and of plain data",
};

/// A struct for which a load reads more bytes than its `sizeof`.
pub(super) struct ShortSize {
    pub name: TypeName,
    pub place: Place,
    pub loaded: u32,
    pub size: u32,
}

#[derive(Default)]
pub(super) struct Answers<'a> {
    enums: Vec<(&'a SourceEnum, Place, Enum)>,
    /// By name. `None` is one that the shader has, and that has no value.
    constants: Vec<(String, Place, Option<ComputedConstant>)>,
    pub bit_fields: Vec<(&'a SourceStruct, BitField)>,
    /// The struct in each buffer of the layouts' module, by the buffer's name.
    pub structs: Vec<(String, TypeName)>,
    /// A module with the layouts in byte-address buffers.
    pub byte_layouts: Option<Vec<u8>>,
    pub short_sizes: Vec<ShortSize>,
    pub omissions: Vec<Omission>,
}

struct Reader<'a, 'p> {
    program: &'p Program,
    prints: &'p Prints,
    layouts: LayoutModule<'p>,
    /// The language calls SPIR-V's columns rows.
    swaps_matrices: bool,
    /// The text of the first live definition of each macro.
    macro_bodies: HashMap<&'a str, &'a [String]>,
    answers: Answers<'a>,
}

pub(super) fn read<'a>(
    subjects: &[Subject<'a>],
    probe: &[u8],
    swaps_matrices: bool,
) -> Answers<'a> {
    let program = &Program::read(probe);
    let (prints, layouts) = (&machine::run(program), LayoutModule::new(program));
    let (macro_bodies, answers) = Default::default();
    let mut reader = Reader { program, prints, layouts, swaps_matrices, macro_bodies, answers };
    for subject in subjects {
        let Err(refusal) = reader.subject(subject) else { continue };
        let (is_printed, place) = (prints.contains_key(&subject.label), subject.place);
        if is_printed && matches!(subject.kind, Kind::Constant(_) | Kind::Macro(_)) {
            reader.answers.constants.push((subject.name.clone(), place, None));
        }
        if is_missed(subject, refusal, is_printed) {
            let message = format!("{} is not generated: {}", code(&subject.name), refusal.why);
            reader.answers.omissions.push(Omission { place, message, help: refusal.help });
        }
    }
    Answers { byte_layouts: reader.layouts.finish(), ..reader.answers }
}

/// Text under a condition may be dead, and a macro need not be meant as a constant.
fn is_missed(subject: &Subject<'_>, refusal: Refusal, is_printed: bool) -> bool {
    match subject.kind {
        _ if refusal == Refusal::VARYING => false,
        Kind::Macro(found) => {
            is_printed && !found.expansion.is_doubtful && refusal != Refusal::SPECIALIZED
        }
        _ => is_printed || subject.place.mark.is_none(),
    }
}

/// The name of the buffer that holds a header's struct.
pub(super) fn buffer_name(subject: &Subject<'_>) -> String {
    format!("{STRUCT_BUFFER}{:x}", crate::hash::Hash::NEW.add(subject.label.as_bytes()).0)
}

impl<'a> Reader<'a, '_> {
    fn subject(&mut self, subject: &Subject<'a>) -> Result<(), Refusal> {
        let printed = self.prints.get(&subject.label).ok_or(match subject.kind {
            Kind::Struct(_) => Refusal {
                why: "the compiler refuses a buffer of it",
                help: "make it public and of plain data, or choose another layout",
            },
            _ => REFUSED,
        })?;
        match (&subject.kind, &printed[..]) {
            (Kind::Enumerator(owner, value), [(_, printed)]) => {
                self.enumerator(owner, value, printed, subject.place)
            }
            (Kind::Constant(found), [(ty, value)]) => {
                let declaration =
                    self.declaration(subject, &found.comment, is_matrix(found.ty.last()));
                let found = constant(declaration, self.program, (*ty, value), &[])?;
                self.answers.add(subject.place, found);
                Ok(())
            }
            (Kind::Macro(found), [(ty, value), casts @ ..]) => {
                let declaration = self.declaration(
                    subject,
                    &found.definition.comment,
                    found.expansion.has_matrix,
                );
                let is_unique = self.check_one_meaning(found);
                let found = constant(declaration, self.program, (*ty, value), casts)?;
                is_unique.map(|()| self.answers.add(subject.place, found))
            }
            (Kind::BitField(owner, field), [(ty, whole), (field_type, _)]) => {
                let found = self.bit_field(field, *ty, whole, *field_type);
                self.answers.bit_fields.push((
                    owner,
                    found.ok_or(Refusal {
                        why: "its bits cannot be told",
                        help: "use shifts and masks",
                    })?,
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
        let Value::Number(compiled, bits) = *printed else { return Err(Refusal::UNFOLDED) };
        // DXC compiles every enum as a signed integer.
        let scalar = owner.underlying.filter(|own| own.bits == compiled.bits).unwrap_or(compiled);
        let (name, comment) = (value.name.clone(), value.comment.clone());
        let Some(own_name) = owner.name.as_ref().filter(|_| scalar.kind != ScalarKind::Bool) else {
            let name = qualified(&[&owner.scope[..], owner.name.as_slice()].concat(), &name);
            let value = Nested::One(number(scalar, bits));
            self.answers.add(place, ComputedConstant { name, value, comment });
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

    fn declaration<'d>(
        &self,
        subject: &Subject<'_>,
        comment: &'d [String],
        names_matrix: bool,
    ) -> Declaration<'d> {
        let (name, swaps_matrices) = (subject.name.clone(), self.swaps_matrices);
        Declaration { name, comment, names_matrix, swaps_matrices }
    }

    /// Call it for each definition that was live.
    fn check_one_meaning(&mut self, found: &'a ConstantMacro) -> Result<(), Refusal> {
        let body = &found.definition.body;
        let first = *self.macro_bodies.entry(&found.definition.name).or_insert(body);
        if found.is_redefined || first != body {
            return Err(Refusal::REDEFINED);
        }
        if found.expansion.names_redefined { Err(Refusal::NAMES_REDEFINED) } else { Ok(()) }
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
        let irregular = Refusal {
            why: "the compiler's loads give it no layout that Rust can have",
            help: "use a structured buffer",
        };
        let size = size.bits().and_then(|size| u32::try_from(size).ok()).ok_or(irregular)?;
        let stride = self.layouts.add(ty, loaded, size).ok_or(irregular)?;
        self.answers
            .structs
            .push((format!("{STRUCT_BUFFER}{}", self.answers.structs.len()), name.clone()));
        if stride > size {
            self.answers.short_sizes.push(ShortSize {
                name: name.clone(),
                place,
                loaded: stride,
                size,
            });
        }
        Ok(())
    }
}

impl Answers<'_> {
    fn add(&mut self, place: Place, found: ComputedConstant) {
        self.constants.push((found.name.clone(), place, Some(found)));
    }

    /// One for each name, with its place.
    pub fn enums(&mut self) -> Vec<(Place, Enum)> {
        let all = self.enums.drain(..).map(|(_, place, found)| {
            let is_flags = found.is_flags || has_a_bit_each(&found);
            (found.name.clone(), place, Enum { is_flags, ..found })
        });
        agreed(all, Enum::equals, &mut self.omissions)
    }

    pub fn constants(&mut self) -> Vec<(Place, ComputedConstant)> {
        // One without a value comes first, and so stands for all of its name.
        self.constants.sort_by_key(|(.., found)| found.is_some());
        let is_same = |a: &Option<ComputedConstant>, b: &Option<_>| {
            a.as_ref()
                .zip(b.as_ref())
                .is_none_or(|(a, b): (_, &ComputedConstant)| a.value == b.value)
        };
        let kept = agreed(self.constants.drain(..), is_same, &mut self.omissions);
        kept.into_iter().filter_map(|(place, found)| Some((place, found?))).collect()
    }
}

/// That tells flags whose shifts stand behind a macro. With fewer than three, it may be counting.
fn has_a_bit_each(found: &Enum) -> bool {
    let set: BTreeSet<_> =
        found.values.iter().map(|own| own.bits).filter(|bits| *bits != 0).collect();
    set.len() >= 3 && set.iter().all(|bits| bits.is_power_of_two())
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
            let message = format!(
                "{} is not generated: it is declared twice, with different values",
                code(&name)
            );
            omissions.push(Omission { place: same[0].0, message, help: "rename one of them" });
        }
    }
    kept
}
