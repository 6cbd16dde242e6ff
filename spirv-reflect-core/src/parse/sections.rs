//! The header, and a first pass that sorts the instructions before the functions.

use super::annotations::Annotations;
use crate::{
    binary::{Instruction, Instructions, first_words, numbers::op, text},
    error::{Error, ErrorKind, Result},
    limits,
    model::{Capability, Generator, SourceLanguage},
};
use alloc::{borrow::Cow, vec::Vec};

pub(super) struct Header {
    pub version: (u8, u8),
    pub generator: Generator,
    /// How many ids the module can define: no more than it has words, whatever it claims.
    pub dense_ids: usize,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let [_magic, version, generator, bound] =
            first_words(bytes).ok_or_else(|| Error::new(ErrorKind::Truncated, 0))?;
        let [_, major, minor, _] = version.to_be_bytes();
        if major != 1 {
            return Err(Error::new(ErrorKind::UnsupportedVersion(major), 1));
        }
        if bound > limits::ID_BOUND {
            return Err(Error::new(ErrorKind::LimitExceeded("an id bound of 4,194,303"), 3));
        }
        Ok(Self {
            version: (major, minor),
            generator: Generator::from_word(generator),
            dense_ids: (bound as usize).min(bytes.len() / 4),
        })
    }
}

/// A module's instructions by what they do. Those before the functions may come in any order.
pub(super) struct Sections<'a> {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Cow<'a, str>>,
    pub source: (SourceLanguage, u32),
    /// The ids of the imported instruction sets that hold debug information.
    pub debug_sets: Vec<u32>,
    pub entry_points: Vec<Instruction<'a>>,
    pub annotations: Annotations<'a>,
    /// Types, constants and global variables.
    pub definitions: Vec<Instruction<'a>>,
    pub functions: Instructions<'a>,
}

impl<'a> Sections<'a> {
    pub fn read(bytes: &'a [u8], dense_ids: usize) -> Result<Self> {
        let mut instructions = Instructions::new(bytes);
        let mut sections = Self {
            capabilities: Vec::with_capacity(8),
            extensions: Vec::new(),
            source: (SourceLanguage::UNKNOWN, 0),
            debug_sets: Vec::new(),
            entry_points: Vec::with_capacity(1),
            annotations: Annotations::new(dense_ids, bytes.len() / 4),
            definitions: Vec::with_capacity(dense_ids),
            functions: instructions.clone(),
        };
        while let Some(instruction) = instructions.next().transpose()? {
            if instruction.opcode == op::Function {
                sections.functions = Instructions::starting_at(bytes, &instruction);
                return Ok(sections);
            }
            // Nearly half are types, constants and variables.
            if let op::TypeVoid..=op::Variable = instruction.opcode {
                sections.definitions.push(instruction);
            } else {
                sections.add(instruction)?;
            }
        }
        // Entry points need functions, and even a library gets as far as its types.
        if !sections.entry_points.is_empty() || sections.definitions.is_empty() {
            return Err(instructions.truncated());
        }
        Ok(Self { functions: instructions, ..sections })
    }

    fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        match instruction.opcode {
            op::Capability => {
                let [capability] = instruction.operands()?;
                self.capabilities.push(Capability(capability));
            }
            op::Extension => self.extensions.push(text(instruction.string(0))),
            op::ExtInstImport => {
                let [id, _name] = instruction.operands()?;
                let name = instruction.string(1);
                if name.starts_with(b"NonSemantic.")
                    || name.windows(9).any(|part| part == b"DebugInfo")
                {
                    self.debug_sets.push(id);
                }
            }
            op::EntryPoint => {
                let [_model, _function, _name] = instruction.operands()?;
                self.entry_points.push(instruction);
            }
            op::Source => {
                let [language, version] = instruction.operands()?;
                if self.source.0 == SourceLanguage::UNKNOWN {
                    self.source = (SourceLanguage(language), version);
                }
            }
            op::Name
            | op::Decorate
            | op::DecorateId
            | op::DecorateString
            | op::ExecutionMode
            | op::ExecutionModeId => self.annotations.add(instruction)?,
            op::MemberName
            | op::MemberDecorate
            | op::MemberDecorateString
            | op::MemberDecorateIdEXT => {
                self.annotations.add_to_member(instruction)?;
            }
            op::GroupDecorate | op::GroupMemberDecorate => {
                self.annotations.add_group(instruction)?
            }
            op::ModuleProcessed | op::DecorationGroup => {}
            op::Undef | op::TypeVoid.. => self.definitions.push(instruction),
            _ => {}
        }
        Ok(())
    }
}
