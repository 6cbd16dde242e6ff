//! From words to a [`Module`].
//!
//! The instructions before the first function are hopped over twice: once to file annotations
//! under their targets, and once to define types, constants and variables, which decode their
//! own annotations. Function bodies are read once. Hot paths use plain loops and slices, since
//! build scripts run unoptimised.

/// Returns an error unless the instruction has at least this many words.
macro_rules! need {
    ($instruction:expr, $words:expr) => {
        if $instruction.len < $words {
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
mod types;
mod variables;

use crate::{
    Capability, Error, ErrorKind, Generator, LayoutRule, Module, SourceLanguage, TypeId, Value,
    constants::Expressions,
    layout::Layouter,
    limits,
    numbers::op,
    words::{HEADER_WORDS, Instruction, word},
};
use alloc::{collections::BTreeMap, vec::Vec};
use ids::{Definition, Ids};

struct Parser<'a, 'v> {
    bytes: &'a [u8],
    overrides: &'v [(u32, Value)],
    module: Module<'a>,
    ids: Ids,
    annotations: Vec<annotations::Link>,
    /// Where each `OpEntryPoint` starts.
    entry_points: Vec<usize>,
    /// Values of the nodes in `module.expressions`.
    folded: Vec<constants::Folded>,
    /// The constant decorated `WorkgroupSize`.
    workgroup_size: Option<u32>,
    /// Copies of matrix types and their arrays, by original, stride and order.
    matrix_layouts: BTreeMap<(TypeId, Option<u32>, bool), TypeId>,
    /// Pointers, with where each is declared, whose pointees may come later.
    open_pointers: Vec<(TypeId, usize)>,
    std140: Layouter,
    variables: Vec<variables::Variable>,
    bodies: functions::Bodies,
    /// What is left of the allowance for work that can multiply.
    work_left: usize,
}

/// Reads a little-endian module whose header has been checked.
pub(crate) fn parse<'a>(bytes: &'a [u8], overrides: &[(u32, Value)]) -> Result<Module<'a>, Error> {
    let (version, bound, words) = (word(bytes, 1), word(bytes, 3), bytes.len() >> 2);
    if (version >> 16) as u8 != 1 {
        return Err(Error::new(ErrorKind::UnsupportedVersion((version >> 16) as u8), 1));
    }
    if bound > limits::ID_BOUND {
        return Err(Error::new(ErrorKind::LimitExceeded("an id bound of 4,194,303"), 3));
    }
    let mut parser = Parser {
        bytes,
        overrides,
        module: Module {
            version: (1, (version >> 8) as u8),
            generator: Generator::from_word(word(bytes, 2)),
            source: (SourceLanguage::UNKNOWN, 0),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            entry_points: Vec::new(),
            descriptors: Vec::new(),
            push_constants: Vec::new(),
            shader_records: Vec::new(),
            loose_uniforms: Vec::new(),
            spec_constants: Vec::new(),
            derived_constants: Vec::new(),
            types: Vec::with_capacity(12),
            expressions: Expressions::default(),
            steps: Vec::with_capacity(32),
        },
        ids: Ids::new(if (bound as usize) < words { bound as usize } else { words }),
        annotations: Vec::with_capacity(80),
        entry_points: Vec::new(),
        folded: Vec::new(),
        workgroup_size: None,
        matrix_layouts: BTreeMap::new(),
        open_pointers: Vec::new(),
        std140: Layouter::new(LayoutRule::Std140),
        variables: Vec::with_capacity(16),
        bodies: functions::Bodies::default(),
        work_left: limits::SHARED_WORK + 2 * words,
    };
    let (definitions, functions) = parser.read_preamble()?;
    parser.read_definitions(definitions, functions)?;
    parser.close_pointers()?;
    parser.link_counters();
    parser.read_functions(functions)?;
    parser.read_entry_points()?;
    Ok(parser.module)
}

impl<'a> Parser<'a, '_> {
    /// Reads all but definitions up to the first function. Returns where the definitions and
    /// the functions start.
    fn read_preamble(&mut self) -> Result<(usize, usize), Error> {
        let end = self.bytes.len() >> 2;
        let (mut at, mut definitions) = (HEADER_WORDS, 0);
        while at < end {
            let instruction = Instruction::at(self.bytes, at);
            if !instruction.fits() {
                return Err(instruction.misfit());
            }
            match instruction.opcode {
                op::Name
                | op::MemberName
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
                op::Function => break,
                op::Capability => {
                    need!(instruction, 2);
                    self.module.capabilities.push(Capability(instruction.word(1)));
                }
                op::Extension => self.module.extensions.push(instruction.string(1).0),
                op::ExtInstImport => {
                    need!(instruction, 3);
                    if Self::is_debug_set(&instruction) {
                        self.ids.define(instruction.word(1), Definition::DebugSet);
                    }
                }
                op::EntryPoint => {
                    need!(instruction, 4);
                    self.entry_points.push(at);
                }
                op::Source => {
                    need!(instruction, 3);
                    if self.module.source.0.0 == SourceLanguage::UNKNOWN.0 {
                        self.module.source =
                            (SourceLanguage(instruction.word(1)), instruction.word(2));
                    }
                }
                opcode if definitions == 0 && (opcode == op::Undef || opcode >= op::TypeVoid) => {
                    definitions = at
                }
                _ => {}
            }
            at += instruction.len;
        }
        // Entry points need functions, and even a library gets as far as its types.
        if at == end && (definitions == 0 || !self.entry_points.is_empty()) {
            return Err(Error::new(ErrorKind::Truncated, end));
        }
        Ok((if definitions == 0 { at } else { definitions }, at))
    }

    /// Debug information names variables without using them.
    fn is_debug_set(import: &Instruction<'_>) -> bool {
        import.word(2) != u32::from_le_bytes(*b"GLSL") && {
            let name = import.string(2).0;
            name.starts_with("NonSemantic.") || name.contains("DebugInfo")
        }
    }

    fn read_definitions(&mut self, mut at: usize, end: usize) -> Result<(), Error> {
        while at < end {
            let instruction = Instruction::at(self.bytes, at);
            match instruction.opcode {
                op::Constant
                | op::ConstantComposite
                | op::ConstantTrue
                | op::ConstantFalse
                | op::ConstantNull
                | op::ConstantCompositeReplicateEXT => {
                    need!(instruction, 3);
                    self.ids.define(instruction.word(2), Definition::Constant(at as u32));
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
                op::DecorateString
                | op::MemberDecorateString
                | op::MemberDecorateIdEXT
                | op::ExtInstWithForwardRefsKHR => {}
                opcode if opcode > op::PtrDiff => attempt!(self.define_unknown(&instruction)),
                _ => {}
            }
            at += instruction.len;
        }
        Ok(())
    }

    /// An extension's instruction is a constant if it starts with a type, else perhaps a type.
    fn define_unknown(&mut self, instruction: &Instruction<'a>) -> Result<(), Error> {
        match self.ids.get(instruction.word(1)) {
            Definition::Type(_) if instruction.len > 2 => match self.ids.get(instruction.word(2)) {
                Definition::None => self.define_specialized(instruction),
                _ => Ok(()),
            },
            Definition::None if instruction.len > 1 => self.define_type(instruction),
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
