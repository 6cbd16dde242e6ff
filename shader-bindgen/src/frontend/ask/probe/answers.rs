//! Reading what a probe printed.

use crate::frontend::binary::instructions;
use spirv::Op;
use spirv_reflect_core::{Scalar, ScalarKind};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Answer {
    /// A scalar constant, and its bits.
    Scalar(Scalar, u64),
    /// It compiled, but to something else: a vector, a specialization constant, or a computation.
    Other,
    /// Its mark or its macro was not there.
    NotLive,
    /// It does not compile.
    Refused,
    /// No probe that held it could be compiled, through no fault of its own.
    Unasked,
}

/// The operand of each print that has one, by the print's text.
pub(super) fn printed(spirv: &[u8]) -> HashMap<String, Answer> {
    let (mut strings, mut types, mut constants) = (HashMap::new(), HashMap::new(), HashMap::new());
    let (mut printf, mut printed) = (None, HashMap::new());
    let boolean = |value| Answer::Scalar(Scalar::new(ScalarKind::Bool, 32), value);
    for instruction in instructions(spirv) {
        match (instruction.op(), &instruction.operands[..]) {
            (Some(Op::String), [id, ..]) => _ = strings.insert(*id, instruction.string(1).0),
            (Some(Op::ExtInstImport), [id, ..])
                if instruction.string(1).0.ends_with("DebugPrintf") =>
            {
                printf = Some(*id)
            }
            (Some(Op::TypeInt), &[id, bits, is_signed]) => {
                let kind = if is_signed == 0 { ScalarKind::Uint } else { ScalarKind::Int };
                types.insert(id, Scalar::new(kind, bits as u8));
            }
            (Some(Op::TypeFloat), &[id, bits]) => {
                _ = types.insert(id, Scalar::new(ScalarKind::Float, bits as u8))
            }
            (Some(Op::ConstantTrue), [_, id]) => _ = constants.insert(*id, boolean(1)),
            (Some(Op::ConstantFalse), [_, id]) => _ = constants.insert(*id, boolean(0)),
            (Some(Op::Constant | Op::ConstantNull), [ty, id, words @ ..]) => {
                let bits =
                    words.iter().take(2).rev().fold(0, |bits, word| bits << 32 | u64::from(*word));
                constants.extend(types.get(ty).map(|scalar| (*id, Answer::Scalar(*scalar, bits))));
            }
            (Some(Op::ExtInst), [_, _, set, _, text, operands @ ..]) if Some(*set) == printf => {
                let constant = operands.first().and_then(|id| constants.get(id));
                printed.extend(
                    strings
                        .get(text)
                        .map(|text| (text.clone(), *constant.unwrap_or(&Answer::Other))),
                );
            }
            _ => {}
        }
    }
    printed
}

const WORDS: [(&str, Answer); 4] = [
    ("other", Answer::Other),
    ("dead", Answer::NotLive),
    ("refused", Answer::Refused),
    ("unasked", Answer::Unasked),
];
const KINDS: [(&str, ScalarKind); 4] = [
    ("b", ScalarKind::Bool),
    ("i", ScalarKind::Int),
    ("u", ScalarKind::Uint),
    ("f", ScalarKind::Float),
];

impl Answer {
    /// Whether the shader may have what was asked for.
    pub fn is_live(self) -> bool {
        !matches!(self, Self::NotLive | Self::Refused)
    }

    /// One word, such as `u32=ff`.
    pub fn encode(self) -> String {
        let Self::Scalar(scalar, bits) = self else {
            return WORDS.iter().filter(|(_, own)| *own == self).map(|(word, _)| *word).collect();
        };
        let kind =
            KINDS.iter().find(|(_, kind)| *kind == scalar.kind).map_or("?", |(letter, _)| letter);
        format!("{kind}{}={bits:x}", scalar.bits)
    }

    pub fn decode(word: &str) -> Option<Self> {
        let Some((ty, bits)) = word.split_once('=') else {
            return Some(WORDS.iter().find(|(own, _)| *own == word)?.1);
        };
        let (letter, width) = ty.split_at_checked(1)?;
        let kind = KINDS.iter().find(|(own, _)| *own == letter)?.1;
        Some(Self::Scalar(
            Scalar::new(kind, width.parse().ok()?),
            u64::from_str_radix(bits, 16).ok()?,
        ))
    }
}

pub(super) fn encode(answers: &[Answer]) -> String {
    answers.iter().map(|answer| answer.encode()).collect::<Vec<_>>().join(" ")
}

pub(super) fn decode(text: &str) -> Option<Vec<Answer>> {
    text.split(' ').map(Answer::decode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::binary::assemble;

    #[test]
    fn only_a_plain_constant_is_an_answer() {
        let printed = printed(&assemble(&[
            (Op::ExtInstImport, &[1], "NonSemantic.DebugPrintf"),
            (Op::String, &[2], "long"),
            (Op::String, &[3], "specialized"),
            (Op::TypeInt, &[4, 64, 1], ""),
            (Op::Constant, &[4, 5, 7, 1], ""),
            (Op::SpecConstant, &[4, 6, 7, 1], ""),
            (Op::ExtInst, &[9, 10, 1, 1, 2, 5], ""),
            (Op::ExtInst, &[9, 11, 1, 1, 3, 6], ""),
        ]));
        let answers = [printed["long"], printed["specialized"]];
        assert_eq!(encode(&answers), "i64=100000007 other");
        assert_eq!(decode("i64=100000007 other"), Some(answers.to_vec()));
    }
}
