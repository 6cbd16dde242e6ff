//! Making debug information the same on every machine.

use super::{Instruction, rewrite};
use spirv::Op;
use std::path::Path;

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
                let (text, scratch) = (instruction.string(1).0, self.scratch.to_string_lossy());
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
