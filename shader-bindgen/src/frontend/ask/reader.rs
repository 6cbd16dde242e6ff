//! From what a probe printed to enums, constants, bit fields and layouts.

use super::{
    answers::{Answers, CRASH},
    byte_layouts::LayoutModule,
    constants::{self, Reason, number, retain_visible},
    initializers::Initialized,
    machine::{self, Printed, Program, Value},
    subjects::{Kind, Omission, Subject, qualified},
};
use crate::{
    frontend::scan::{
        ConstantMacro,
        types::{Declarator, Place, SourceEnum, SourceEnumerator, SourceStruct, TypeName},
    },
    model::{
        source_types::{BitField, Enum, Enumerator, InitialValue, STRUCT_BUFFER},
        values::{ComputedConstant, Nested},
    },
};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ptr,
};

const REFUSED: Reason = Reason {
    why: "the compiler refuses it at the end of the source",
    help: "make it public, and of plain data",
};
const REFUSED_IN_BUFFER: Reason = Reason {
    why: "the compiler refuses a buffer of it",
    help: "make it public and of plain data, or choose another layout",
};
const REDEFINED: Reason = Reason {
    why: "it is defined again with another text, so it has no one value",
    help: "give each value a name of its own, or `#undef` it after its last use",
};
const NAMES_REDEFINED: Reason = Reason {
    why: "it names a macro that is defined again with another text, so it has no one value",
    help: "declare it as a constant where it has the value that you want",
};
const UNCLEAR_BITS: Reason =
    Reason { why: "its bits cannot be told", help: "use shifts and masks" };
const IRREGULAR: Reason = Reason {
    why: "the compiler's loads give it no layout that Rust can have",
    help: "use a structured buffer",
};

/// A struct for which a load reads more bytes than its `sizeof`.
pub(super) struct ShortSize {
    pub name: TypeName,
    pub place: Place,
    pub loaded: u32,
    pub size: u32,
}

/// What a probe says about a source's declarations.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub enums: Vec<(Place, Enum)>,
    pub constants: Vec<(Place, ComputedConstant)>,
    pub bit_fields: Vec<(&'a SourceStruct, BitField)>,
    /// Those that are live.
    pub initializers: Vec<(Initialized<'a>, InitialValue)>,
    /// The struct in each buffer of the layouts' module, by the buffer's name.
    pub structs: Vec<(String, TypeName)>,
    /// A module with the layouts in byte-address buffers.
    pub byte_layouts: Option<Vec<u8>>,
    pub short_sizes: Vec<ShortSize>,
    pub omissions: Vec<Omission>,
}

struct ProbeReader<'a, 'p> {
    program: &'p Program,
    layouts: LayoutModule<'p>,
    /// The language calls SPIR-V's columns rows.
    swaps_matrices: bool,
    /// The text of the first live definition of each macro.
    macro_bodies: HashMap<&'a str, &'a [String]>,
    /// Every live declaration of an enum.
    enums: Vec<(&'a SourceEnum, Place, Enum)>,
    /// Every live declaration of a constant, by name. `None` is one that has no value.
    constants: BTreeMap<String, Vec<(Place, Option<ComputedConstant>)>>,
    findings: Findings<'a>,
}

pub(super) fn read<'a>(
    subjects: &[Subject<'a>],
    answers: &Answers,
    swaps_matrices: bool,
) -> Findings<'a> {
    let program = &Program::read(&answers.probe);
    let prints = machine::run(program);
    let mut reader = ProbeReader {
        program,
        layouts: LayoutModule::new(program),
        swaps_matrices,
        macro_bodies: HashMap::new(),
        enums: Vec::new(),
        constants: BTreeMap::new(),
        findings: Findings::default(),
    };
    for subject in subjects {
        // One without a value is missed only once its struct turns out to be generated.
        if let Kind::Initializer(found) = subject.kind {
            let printed = prints.get(&subject.label).and_then(|printed| printed.first());
            let value = constants::initial_value(
                found,
                subject.place,
                printed,
                answers.refusals.get(&subject.label),
                program,
            );
            reader.findings.initializers.extend(value.map(|value| (found, value)));
            continue;
        }
        let omission = match prints.get(&subject.label) {
            Some(printed) => {
                let reason = reader.subject(subject, printed).err();
                let reason = reason.filter(|reason| is_missed(subject, *reason));
                reason.map(|Reason { why, help }| {
                    Omission::of(subject.place, &subject.name, why, help)
                })
            }
            None => unprinted(subject, answers.refusals.get(&subject.label)),
        };
        reader.findings.omissions.extend(omission);
    }
    reader.finish()
}

/// Whether the user would expect a subject that was printed, but has no value.
fn is_missed(subject: &Subject<'_>, reason: Reason) -> bool {
    match subject.kind {
        _ if reason == Reason::VARYING => false,
        Kind::Macro(found) => !found.expansion.is_doubtful && reason != Reason::SPECIALIZED,
        _ => true,
    }
}

/// Text under a condition may be dead, and a macro that does not compile is no constant.
fn unprinted(subject: &Subject<'_>, refusal: Option<&String>) -> Option<Omission> {
    let Reason { why, help } = match subject.kind {
        Kind::Macro(_) if !refusal.is_some_and(|said| said.starts_with(CRASH)) => return None,
        Kind::Struct(_) => REFUSED_IN_BUFFER,
        _ => REFUSED,
    };
    let why = match refusal {
        Some(said) => format!("{why}: {said}"),
        None if subject.place.mark.is_some() => return None,
        None => why.into(),
    };
    Some(Omission::of(subject.place, &subject.name, &why, help))
}

impl<'a> ProbeReader<'a, '_> {
    fn subject(&mut self, subject: &Subject<'a>, printed: &[Printed]) -> Result<(), Reason> {
        match (&subject.kind, printed) {
            (Kind::Constant(_) | Kind::Macro(_), _) => {
                let constant = self.constant(subject, printed);
                let declarations = self.constants.entry(subject.name.clone()).or_default();
                declarations.push((subject.place, constant.clone().ok()));
                constant?;
            }
            (Kind::Enumerator(owner, enumerator), [printed]) => {
                self.enumerator(owner, enumerator, &printed.value, subject.place)?
            }
            (Kind::BitField(owner, field), [whole, read_back]) => {
                let found = self.bit_field(field, whole, read_back).ok_or(UNCLEAR_BITS)?;
                self.findings.bit_fields.push((owner, found));
            }
            (Kind::Loaded(name), [loaded, size]) => {
                self.loaded(name, loaded, &size.value, subject.place).ok_or(IRREGULAR)?
            }
            (Kind::Struct(name), _) => {
                self.findings.structs.push((subject.buffer_name(), name.clone()))
            }
            _ => return Err(REFUSED),
        }
        Ok(())
    }

    fn constant(
        &mut self,
        subject: &Subject<'a>,
        printed: &[Printed],
    ) -> Result<ComputedConstant, Reason> {
        let has_one_meaning = match subject.kind {
            Kind::Macro(found) => self.check_one_meaning(found),
            _ => Ok(()),
        };
        let constant = constants::computed(subject, printed, self.program, self.swaps_matrices)?;
        has_one_meaning.map(|()| constant)
    }

    /// Call it for each definition that was live.
    fn check_one_meaning(&mut self, found: &'a ConstantMacro) -> Result<(), Reason> {
        let body = &found.definition.body;
        let first = *self.macro_bodies.entry(&found.definition.name).or_insert(body);
        if found.is_redefined || first != body {
            return Err(REDEFINED);
        }
        if found.expansion.names_redefined { Err(NAMES_REDEFINED) } else { Ok(()) }
    }

    fn enumerator(
        &mut self,
        owner: &'a SourceEnum,
        enumerator: &SourceEnumerator,
        printed: &Value,
        place: Place,
    ) -> Result<(), Reason> {
        let (compiled, bits) = printed.as_number().ok_or(Reason::UNFOLDED)?;
        // DXC compiles every enum as a signed integer.
        let scalar = owner.underlying.filter(|ty| ty.bits == compiled.bits).unwrap_or(compiled);
        let name = enumerator.name.clone();
        let comment = enumerator.comment.clone();
        let Some(enum_name) = owner.name.as_ref().filter(|_| scalar.kind != ScalarKind::Bool)
        else {
            let name = qualified(&[&owner.scope[..], owner.name.as_slice()].concat(), &name);
            let value = Nested::One(number(scalar, bits));
            let declarations = self.constants.entry(name.clone()).or_default();
            declarations.push((place, Some(ComputedConstant { name, value, comment })));
            return Ok(());
        };
        if self.enums.last().is_none_or(|(last, ..)| !ptr::eq(*last, owner)) {
            let is_named_as_flags =
                ["Flag", "Bits", "Mask", "FLAG"].iter().any(|word| enum_name.contains(word));
            let found = Enum {
                name: qualified(&owner.scope, enum_name),
                scalar,
                is_flags: owner.is_flags || is_named_as_flags,
                is_included: false,
                comment: owner.comment.clone(),
                values: Vec::new(),
            };
            self.enums.push((owner, place, found));
        }
        if let Some((.., last)) = self.enums.last_mut() {
            last.values.push(Enumerator { name, bits, comment });
        }
        Ok(())
    }

    /// The struct `whole` was all zeroes before every bit of the field was set.
    fn bit_field(
        &self,
        field: &Declarator,
        whole: &Printed,
        read_back: &Printed,
    ) -> Option<BitField> {
        let is_integer =
            |scalar: &Scalar| matches!(scalar.kind, ScalarKind::Int | ScalarKind::Uint);
        let mut set = whole.value.parts().iter().enumerate().filter_map(|(index, member)| {
            let (scalar, bits) = member.as_number()?;
            (is_integer(&scalar) && bits != 0).then_some((index, bits))
        });
        let (index, bits) = set.next().filter(|_| set.next().is_none())?;
        let shift = bits.trailing_zeros();
        let width = bits.count_ones();
        let mut scalar = self.program.lane(read_back.ty).filter(is_integer)?;
        // DXC gives every enum a signed type, so only a read that adds no sign shows an unsigned one.
        if width < scalar.bits.into() && read_back.value.bits() == Some(bits >> shift) {
            scalar.kind = ScalarKind::Uint;
        }
        ((bits >> shift).trailing_ones() == width).then_some(BitField {
            name: field.name.clone(),
            scalar,
            member: self.program.member_name(whole.ty, index).into(),
            shift,
            width,
            comment: field.comment.clone(),
        })
    }

    fn loaded(
        &mut self,
        name: &TypeName,
        loaded: &Printed,
        size: &Value,
        place: Place,
    ) -> Option<()> {
        let size = u32::try_from(size.bits()?).ok()?;
        let stride = self.layouts.add(loaded.ty, &loaded.value, size)?;
        let buffer = format!("{STRUCT_BUFFER}{}", self.findings.structs.len());
        self.findings.structs.push((buffer, name.clone()));
        if stride > size {
            let short = ShortSize { name: name.clone(), place, loaded: stride, size };
            self.findings.short_sizes.push(short);
        }
        Some(())
    }

    /// Keeps one enum and one constant of each name.
    fn finish(self) -> Findings<'a> {
        let mut findings = Findings { byte_layouts: self.layouts.finish(), ..self.findings };
        let mut enums: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (_, place, mut found) in self.enums {
            found.is_flags |= has_a_bit_each(&found);
            enums.entry(found.name.clone()).or_default().push((place, Some(found)));
        }
        let is_same = |a: &ComputedConstant, b: &ComputedConstant| a.value == b.value;
        findings.enums = agreed(enums, Enum::equals, &mut findings.omissions);
        findings.constants = agreed(self.constants, is_same, &mut findings.omissions);
        findings
    }
}

/// That tells flags whose shifts stand behind a macro. With fewer than three, it may be counting.
fn has_a_bit_each(found: &Enum) -> bool {
    let values = found.values.iter().map(|value| value.bits);
    let set: BTreeSet<_> = values.filter(|bits| *bits != 0).collect();
    set.len() >= 3 && set.iter().all(|bits| bits.is_power_of_two())
}

/// The first declaration of each name whose visible declarations all have the same value.
fn agreed<T>(
    by_name: BTreeMap<String, Vec<(Place, Option<T>)>>,
    is_same: impl Fn(&T, &T) -> bool,
    omissions: &mut Vec<Omission>,
) -> Vec<(Place, T)> {
    let mut kept = Vec::new();
    for (name, mut declarations) in by_name {
        retain_visible(&mut declarations, |(place, _)| *place);
        let valued = declarations.into_iter().map(|(place, value)| Some((place, value?)));
        // One without a value has an omission of its own.
        let Some(mut valued) = valued.collect::<Option<Vec<_>>>() else { continue };
        if valued.iter().all(|(_, other)| is_same(&valued[0].1, other)) {
            kept.push(valued.swap_remove(0));
        } else {
            let why = "it is declared twice, with different values";
            omissions.push(Omission::of(valued[0].0, &name, why, "rename one of them"));
        }
    }
    kept
}
