//! From words to a [`Module`].
//!
//! One pass files annotations under their targets, defines types, constants and variables, which
//! decode their own annotations, and reads the function bodies. Hot paths use plain loops and
//! slices, since build scripts run unoptimised.

/// Returns an error unless the instruction has at least this many words.
macro_rules! need {
    ($instruction:expr, $words:expr) => {
        if $instruction.bytes.len() < $words * 4 {
            return Err($instruction.malformed());
        }
    };
}

/// `?` without its two calls in an unoptimised build.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

mod annotations;
mod constants;
mod entry_points;
mod fold;
mod functions;
mod ids;
mod strings;
mod types;
mod variables;

use crate::{
    Capability, Error, ErrorKind, Generator, HeapAccess, LayoutRule, Module, SourceLanguage,
    TypeId, Value,
    collections::Table,
    constants::Expressions,
    layout::Layouter,
    limits,
    numbers::op,
    words::{Cursor, Instruction, word},
};
use alloc::vec::Vec;
use ids::{Definition, Ids};
use strings::Text;

struct Parser<'a, 'v> {
    bytes: &'a [u8],
    overrides: &'v [(u32, Value)],
    module: Module<'a>,
    ids: Ids<'v>,
    annotations: Vec<annotations::Link>,
    /// Where the first `OpEntryPoint` starts, and how many there are.
    entry_points: (usize, usize),
    /// Values of the nodes in `module.expressions`.
    folded: Vec<constants::Folded>,
    /// The constant decorated `WorkgroupSize`.
    workgroup_size: Option<u32>,
    /// Copies of matrix types and their arrays, by original, stride and order.
    matrix_layouts: Table,
    /// Pointers, with where each is declared, whose pointees may come later.
    open_pointers: Vec<(TypeId, usize)>,
    std140: Layouter,
    variables: Vec<variables::Variable>,
    heap_accesses: Vec<HeapAccess>,
    /// What is left of the allowance for work that can multiply.
    work_left: usize,
}

/// Reads a little-endian module whose header has been checked.
pub(crate) fn parse<'a>(bytes: &'a [u8], overrides: &[(u32, Value)]) -> Result<Module<'a>, Error> {
    let result = parse_as(Sections::InOrder, bytes, overrides);
    if result.is_ok() {
        return result;
    }
    parse_as(Sections::Mixed, bytes, overrides)
}

/// Whether all annotations precede all definitions, as the specification demands.
#[derive(Clone, Copy, PartialEq)]
enum Sections {
    InOrder,
    /// The definitions are hopped over once more, to find the annotations among them.
    Mixed,
}

#[inline(never)]
fn parse_as<'a>(
    sections: Sections,
    bytes: &'a [u8],
    overrides: &[(u32, Value)],
) -> Result<Module<'a>, Error> {
    let (version, bound, words) = (word(bytes, 1), word(bytes, 3), bytes.len() >> 2);
    if (version >> 16) as u8 != 1 {
        return Err(Error::new(ErrorKind::UnsupportedVersion((version >> 16) as u8), 1));
    }
    if bound > limits::ID_BOUND {
        return Err(Error::new(ErrorKind::LimitExceeded("an id bound of 4,194,303"), 3));
    }
    // A module cannot define more ids than it has words, whatever its header claims.
    let dense = if (bound as usize) < words { bound as usize } else { words };
    let (mut few, mut many);
    let slots = if dense <= ids::FEW {
        few = [ids::EMPTY; ids::FEW];
        &mut few[..]
    } else {
        many = alloc::vec![ids::EMPTY; dense];
        &mut many[..]
    };
    let mut parser = Parser {
        bytes,
        overrides,
        module: Module {
            version: (1, (version >> 8) as u8),
            generator: Generator::from_word(word(bytes, 2)),
            source: (SourceLanguage::UNKNOWN, 0),
            capabilities: Vec::with_capacity(4),
            extensions: Vec::new(),
            entry_points: Vec::with_capacity(1),
            descriptors: Vec::new(),
            push_constants: Vec::new(),
            shader_records: Vec::new(),
            loose_uniforms: Vec::new(),
            spec_constants: Vec::new(),
            derived_constants: Vec::new(),
            types: Vec::with_capacity(14),
            expressions: Expressions::default(),
            steps: Vec::with_capacity(32),
            events: Vec::with_capacity(64),
        },
        ids: Ids::new(slots),
        annotations: Vec::with_capacity(80),
        entry_points: (0, 0),
        folded: Vec::new(),
        workgroup_size: None,
        matrix_layouts: Table::default(),
        open_pointers: Vec::new(),
        std140: Layouter::new(LayoutRule::Std140),
        variables: Vec::with_capacity(16),
        heap_accesses: Vec::new(),
        work_left: limits::SHARED_WORK + 2 * words,
    };
    let definitions = parser.read_preamble(sections)?;
    let functions = parser.read_definitions(definitions, sections)?;
    parser.close_pointers()?;
    parser.link_counters();
    parser.read_functions(functions)?;
    parser.read_entry_points()?;
    Ok(parser.module)
}

impl<'a> Parser<'a, '_> {
    /// Reads all that may precede the definitions, and returns where they start.
    #[inline(never)]
    fn read_preamble(&mut self, sections: Sections) -> Result<Cursor<'a>, Error> {
        let (mut cursor, mut definitions) = (Cursor::new(self.bytes), None);
        while let Some(instruction) = cursor.next() {
            match instruction.opcode {
                op::Name => {
                    need!(instruction, 3);
                    self.ids.slot_mut(instruction.word(1)).name = instruction.at as u32;
                }
                op::MemberName
                | op::Decorate
                | op::MemberDecorate
                | op::DecorateId
                | op::DecorateString
                | op::MemberDecorateString
                | op::ExecutionMode
                | op::ExecutionModeId => attempt!(self.file_annotation(&instruction)),
                op::GroupDecorate | op::GroupMemberDecorate => {
                    attempt!(self.file_group(&instruction))
                }
                op::Capability => {
                    need!(instruction, 2);
                    self.module.capabilities.push(Capability(instruction.word(1)));
                }
                op::Extension => {
                    self.module.extensions.push(Text::of(&instruction, 1).read(self.bytes))
                }
                op::ExtInstImport => {
                    need!(instruction, 3);
                    if self.is_debug_set(&instruction) {
                        self.ids.define(instruction.word(1), Definition::DebugSet);
                    }
                }
                op::EntryPoint => {
                    need!(instruction, 4);
                    let (first, count) = self.entry_points;
                    self.entry_points =
                        (if count == 0 { instruction.at } else { first }, count + 1);
                }
                op::Source => {
                    need!(instruction, 3);
                    if self.module.source.0.0 == SourceLanguage::UNKNOWN.0 {
                        self.module.source =
                            (SourceLanguage(instruction.word(1)), instruction.word(2));
                    }
                }
                op::ModuleProcessed | op::DecorationGroup => {}
                opcode if opcode == op::Undef || opcode >= op::TypeVoid => {
                    let first =
                        *definitions.get_or_insert(Cursor::before(self.bytes, &instruction));
                    if sections == Sections::InOrder || opcode == op::Function {
                        return Ok(first);
                    }
                }
                _ => {}
            }
        }
        cursor.check_end()?;
        // Entry points need functions, and even a library gets as far as its types.
        definitions
            .filter(|_| self.entry_points.1 == 0)
            .ok_or_else(|| Error::new(ErrorKind::Truncated, cursor.at))
    }

    /// Debug information names variables without using them.
    fn is_debug_set(&self, import: &Instruction<'_>) -> bool {
        import.word(2) != u32::from_le_bytes(*b"GLSL") && {
            let name = Text::of(import, 2).read(self.bytes);
            name.starts_with("NonSemantic.") || name.contains("DebugInfo")
        }
    }

    /// Returns where the functions start.
    #[inline(never)]
    fn read_definitions(
        &mut self,
        mut cursor: Cursor<'a>,
        sections: Sections,
    ) -> Result<Cursor<'a>, Error> {
        while let Some(instruction) = cursor.next() {
            match instruction.opcode {
                op::Function => return Ok(Cursor::before(self.bytes, &instruction)),
                op::Constant
                | op::ConstantComposite
                | op::ConstantTrue
                | op::ConstantFalse
                | op::ConstantNull
                | op::ConstantCompositeReplicateEXT => {
                    need!(instruction, 3);
                    self.ids
                        .define(instruction.word(2), Definition::Constant(instruction.at as u32));
                }
                op::TypeVoid..=op::TypeForwardPointer
                | op::TypePipeStorage
                | op::TypeNamedBarrier
                | op::TypeTensorARM
                | op::TypeUntypedPointerKHR
                | op::TypeBufferEXT
                | op::TypeVectorIdEXT
                | op::TypeAccelerationStructureKHR => attempt!(self.define_type(&instruction)),
                op::Variable | op::UntypedVariableKHR => {
                    attempt!(self.define_variable(&instruction))
                }
                op::SpecConstantTrue..=op::SpecConstantOp
                | op::SpecConstantCompositeReplicateEXT
                | op::Undef => {
                    attempt!(self.define_specialized(&instruction));
                }
                // All that `read_preamble` reads.
                op::Source
                | op::Name
                | op::MemberName
                | op::Extension
                | op::ExtInstImport
                | op::EntryPoint..=op::Capability
                | op::Decorate..=op::GroupMemberDecorate
                | op::ExecutionModeId
                | op::DecorateId
                | op::DecorateString
                | op::MemberDecorateString => match sections {
                    Sections::InOrder => return Err(instruction.malformed()),
                    Sections::Mixed => {}
                },
                op::MemberDecorateIdEXT | op::ExtInstWithForwardRefsKHR => {}
                opcode if opcode > op::PtrDiff => attempt!(self.define_unknown(&instruction)),
                _ => {}
            }
        }
        Ok(cursor)
    }

    /// An extension's instruction is a constant if it starts with a type, else perhaps a type.
    fn define_unknown(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        match self.ids.get(instruction.word(1)) {
            Definition::Type(_) if instruction.len() > 2 => match self.ids.get(instruction.word(2))
            {
                Definition::None => self.define_specialized(instruction),
                _ => Ok(()),
            },
            Definition::None if instruction.len() > 1 => self.define_type(instruction),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn spend(&mut self, work: usize, at: usize) -> Result<(), Error> {
        if work > self.work_left {
            let limit = "too many entry points or decoration targets share too much";
            return Err(Error::new(ErrorKind::LimitExceeded(limit), at));
        }
        self.work_left -= work;
        Ok(())
    }
}
