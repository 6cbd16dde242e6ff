//! Making debug information the same on every machine, or taking it out.

use spirv_reflect_core::raw::{Instruction, Op, instructions, rewrite};
use std::{collections::HashSet, path::Path};

pub(crate) struct DebugInfoCleaner<'a> {
    /// The name to give the file that a string names, if it names one.
    pub rename: &'a dyn Fn(&str) -> Option<String>,
    pub scratch: &'a Path,
    pub keeps_source_text: bool,
}

impl DebugInfoCleaner<'_> {
    pub fn clean(&self, spirv: &[u8]) -> Vec<u8> {
        rewrite(spirv, |instruction| self.cleaned(instruction))
    }

    fn cleaned(&self, mut instruction: Instruction) -> Option<Instruction> {
        match instruction.op() {
            Some(Op::String) => {
                let text = instruction.string(1).0;
                let scratch = self.scratch.to_string_lossy();
                // Some compilers record their command line.
                let without_scratch =
                    || text.contains(&*scratch).then(|| text.replace(&*scratch, ""));
                if let Some(cleaned) = (self.rename)(&text).or_else(without_scratch) {
                    instruction.set_string(1, &cleaned);
                }
            }
            Some(Op::ModuleProcessed) if instruction.string(0).0.contains(['/', '\\']) => {
                return None;
            }
            Some(Op::SourceContinued) if !self.keeps_source_text => return None,
            // What stays is the language, its version and the file.
            Some(Op::Source) if !self.keeps_source_text => instruction.operands.truncate(3),
            _ => {}
        }
        Some(instruction)
    }
}

/// A readable module without comments, source text, paths and line numbers. Names stay.
pub(crate) fn without_debug_info(spirv: &[u8]) -> Vec<u8> {
    // The ids of the instruction sets, instructions and strings that go.
    let mut dropped = HashSet::new();
    let mut keeps_non_semantic = false;
    for instruction in instructions(spirv) {
        match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::ExtInstImport), [id, ..]) => {
                let name = instruction.string(1).0;
                if only_describes(&name) {
                    dropped.insert(*id);
                } else if name.starts_with("NonSemantic.") {
                    keeps_non_semantic = true;
                }
            }
            (Some(Op::String), [id, ..]) => _ = dropped.insert(*id),
            (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), [_, id, set, _, operands @ ..]) => {
                if dropped.contains(set) {
                    dropped.insert(*id);
                } else {
                    // Such as the format of a `printf`.
                    operands.iter().for_each(|operand| _ = dropped.remove(operand));
                }
            }
            _ => {}
        }
    }
    rewrite(spirv, |mut instruction| {
        let is_dropped = match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::Line | Op::NoLine | Op::SourceContinued | Op::ModuleProcessed), _) => true,
            (Some(Op::String | Op::ExtInstImport | Op::Name | Op::Decorate), [id, ..])
            | (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), [_, id, ..]) => {
                dropped.contains(id)
            }
            (Some(Op::Extension), _) => {
                !keeps_non_semantic && NON_SEMANTIC_EXTENSIONS.contains(&&*instruction.string(0).0)
            }
            (Some(Op::Source), _) => {
                // What stays is the language and its version.
                instruction.operands.truncate(2);
                false
            }
            _ => false,
        };
        (!is_dropped).then_some(instruction)
    })
}

/// A device must have these even to ignore the instructions that they allow.
const NON_SEMANTIC_EXTENSIONS: [&str; 2] =
    ["SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"];

/// Whether an instruction set does nothing when the shader runs.
fn only_describes(set_name: &str) -> bool {
    match set_name.strip_prefix("NonSemantic.") {
        Some(name) => !matches!(name, "DebugPrintf" | "DebugBreak"),
        None => set_name.contains("DebugInfo"),
    }
}

#[cfg(test)]
mod tests {
    use super::{super::assemble, *};

    #[test]
    fn paths_and_source_text_go_and_other_strings_stay() {
        let rename = &|text: &str| text.strip_prefix("C:\\work\\").map(String::from);
        let cleaner =
            DebugInfoCleaner { rename, scratch: Path::new("/s"), keeps_source_text: false };
        let made = assemble(&[
            (Op::String, &[1], "C:\\work\\a.frag"),
            (Op::String, &[2], "x = %f"),
            (Op::Source, &[2, 450, 1], "void main"),
            (Op::SourceContinued, &[], "() {}"),
            (Op::ModuleProcessed, &[], "dxc-cl-option: -Fo /s/out.spv"),
        ]);
        let clean = [
            (Op::String, &[1][..], "a.frag"),
            (Op::String, &[2], "x = %f"),
            (Op::Source, &[2, 450, 1], ""),
        ];
        assert_eq!(cleaner.clean(&made), assemble(&clean));
    }
}
