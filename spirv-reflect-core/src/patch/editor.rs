//! A module as a list of instructions that can be changed and written back.

use crate::{
    binary::{ByteOrder, HEADER_WORDS, Instructions, check_header, numbers::op},
    error::Result,
    raw::Instruction,
};
use alloc::{collections::BTreeMap, vec, vec::Vec};

#[derive(Clone, Debug)]
pub(super) struct Editor {
    /// That of the original. The bytes here are little-endian.
    order: ByteOrder,
    header: Vec<u8>,
    /// The instructions that precede the functions.
    globals: Vec<Instruction>,
    functions: Vec<u8>,
}

impl Editor {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let order = check_header(bytes)?;
        let bytes = order.convert(bytes.to_vec());
        let (mut globals, mut functions) = (Vec::new(), Vec::new());
        for instruction in Instructions::new(&bytes) {
            let instruction = instruction?;
            if instruction.opcode == op::Function {
                functions = bytes[instruction.word_offset() * 4..].to_vec();
                break;
            }
            let operands = instruction.operands_from(0).collect();
            globals.push(Instruction { opcode: instruction.opcode, operands });
        }
        Ok(Self { order, header: bytes[..HEADER_WORDS * 4].to_vec(), globals, functions })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.clone();
        for global in &self.globals {
            global.write_to(&mut bytes);
        }
        bytes.extend(&self.functions);
        self.order.convert(bytes)
    }

    /// The instructions, without decoration groups, so that each target can change alone.
    pub fn globals_mut(&mut self) -> &mut [Instruction] {
        self.dissolve_groups();
        &mut self.globals
    }

    /// Replaces or adds a decoration that has one number.
    pub fn decorate(&mut self, target: u32, kind: u32, value: u32) {
        let operands = vec![target, kind, value];
        let mut found = false;
        for global in self.globals_mut() {
            if global.opcode == op::Decorate && global.operands.starts_with(&[target, kind]) {
                global.operands.clone_from(&operands);
                found = true;
            }
        }
        if !found {
            self.insert_annotations(vec![Instruction { opcode: op::Decorate, operands }]);
        }
    }

    /// The id of a variable's type, inside its pointer and arrays.
    pub fn innermost_type(&self, variable: u32) -> u32 {
        // Parts precede their uses.
        self.globals.iter().rev().fold(variable, |outer, global| {
            match (global.opcode, &global.operands[..]) {
                (op::Variable, &[inner, id, ..])
                | (op::TypePointer, &[id, _, inner])
                | (op::TypeArray | op::TypeRuntimeArray, &[id, inner, ..])
                    if id == outer =>
                {
                    inner
                }
                _ => outer,
            }
        })
    }

    /// They belong before the first annotation or type.
    fn insert_annotations(&mut self, annotations: Vec<Instruction>) {
        let at = self.globals.iter().position(|global| {
            matches!(
                global.opcode,
                op::Decorate..=op::GroupMemberDecorate
                    | op::TypeVoid..=op::TypeForwardPointer
                    | op::DecorateId..
            )
        });
        let at = at.unwrap_or(self.globals.len());
        self.globals.splice(at..at, annotations);
    }

    /// Gives each target of a decoration group its own decorations.
    fn dissolve_groups(&mut self) {
        let applies_group = |global: &Instruction| {
            matches!(global.opcode, op::GroupDecorate | op::GroupMemberDecorate)
        };
        if !self.globals.iter().any(applies_group) {
            return;
        }
        let mut groups: BTreeMap<u32, Vec<Instruction>> = (self.globals.iter())
            .filter(|global| global.opcode == op::DecorationGroup)
            .filter_map(|group| Some((*group.operands.first()?, Vec::new())))
            .collect();
        let mut applications = Vec::new();
        self.globals.retain(|global| {
            match (global.opcode, global.operands.first().and_then(|id| groups.get_mut(id))) {
                (op::Decorate | op::DecorateId | op::DecorateString, Some(group)) => {
                    group.push(global.clone())
                }
                (op::GroupDecorate | op::GroupMemberDecorate, Some(_)) => {
                    applications.push(global.clone())
                }
                (op::DecorationGroup | op::Name, Some(_)) => {}
                _ => return true,
            }
            false
        });
        let mut copies = Vec::new();
        for Instruction { opcode, operands } in applications {
            let on_members = opcode == op::GroupMemberDecorate;
            for target in operands[1..].chunks_exact(if on_members { 2 } else { 1 }) {
                copies.extend(groups[&operands[0]].iter().map(|decoration| Instruction {
                    opcode: match (on_members, decoration.opcode) {
                        (false, same) => same,
                        (true, op::DecorateString) => op::MemberDecorateString,
                        (true, _) => op::MemberDecorate,
                    },
                    operands: [target, &decoration.operands[1..]].concat(),
                }));
            }
        }
        self.insert_annotations(copies);
    }
}
