//! Where a module's decorations put each scalar, read from `spirv-dis` and none of our code.

use end_to_end::{project::Project, tools};
use std::{collections::HashMap, path::Path, process::Command};

/// A scalar's place (an offset, after those of the pointers that lead to it), type and member name.
pub type Leaf = (Vec<u64>, String, String);

/// Long arrays are sampled. The probe program makes the same choice.
fn samples(length: u64) -> Vec<u64> {
    if length <= 4 { (0..length).collect() } else { vec![0, 1, length - 1] }
}

#[derive(Default)]
pub struct Disassembly {
    /// The words after `%id =`.
    definitions: HashMap<String, Vec<String>>,
    /// By target, which is `%id` or `%id.member`, and decoration; names count as one.
    notes: HashMap<(String, String), String>,
}

impl Disassembly {
    pub fn new(spirv_dis: &Path, spirv: &[u8]) -> Self {
        let folded = ["--freeze-spec-const", "--fold-spec-const-op-composite"].iter().try_fold(
            spirv.to_vec(),
            |bytes, flag| {
                crate::modules::optimized(&spirv_dis.with_file_name("spirv-opt"), &bytes, flag)
            },
        );
        let spirv = folded.as_deref().unwrap_or(spirv);
        let text = tools::succeed(
            Command::new(spirv_dis)
                .args(["--raw-id", "--no-indent"])
                .arg(Project::default().write("in.spv", spirv)),
        );
        let mut this = Self::default();
        for line in text.lines() {
            let words: Vec<&str> = line.split(' ').collect();
            let (targets, rest): (Vec<String>, _) = match words[..] {
                [id, "=", ref rest @ ..] => {
                    this.definitions
                        .insert(id.into(), rest.iter().map(|word| word.to_string()).collect());
                    continue;
                }
                ["OpDecorate", id, kind, ref value @ ..] => {
                    (vec![id.into()], vec![(kind.into(), value.concat())])
                }
                ["OpMemberDecorate", id, member, kind, ref value @ ..] => {
                    (vec![format!("{id}.{member}")], vec![(kind.into(), value.concat())])
                }
                ["OpName", id, ref name @ ..] => {
                    (vec![id.into()], vec![("Name".into(), name.concat())])
                }
                ["OpMemberName", id, member, ref name @ ..] => {
                    (vec![format!("{id}.{member}")], vec![("Name".into(), name.concat())])
                }
                [op @ ("OpGroupDecorate" | "OpGroupMemberDecorate"), group, ref targets @ ..] => {
                    let own = this
                        .notes
                        .iter()
                        .filter(|((target, _), _)| target == group)
                        .map(|((_, kind), value)| (kind.clone(), value.clone()));
                    (
                        targets
                            .chunks(if op == "OpGroupDecorate" { 1 } else { 2 })
                            .map(|target| target.join("."))
                            .collect(),
                        own.collect(),
                    )
                }
                _ => continue,
            };
            for target in targets {
                this.notes.extend(rest.iter().map(|(kind, value): &(String, String)| {
                    ((target.clone(), kind.clone()), value.clone())
                }));
            }
        }
        this
    }

    fn note(&self, target: &str, kind: &str) -> Option<&str> {
        self.notes.get(&(target.into(), kind.into())).map(|value| value.trim_matches('"'))
    }

    fn number(&self, target: &str, kind: &str) -> Option<u64> {
        self.note(target, kind).map(|value| value.parse().unwrap())
    }

    fn words(&self, id: &str) -> Vec<&str> {
        self.definitions[id].iter().map(String::as_str).collect()
    }

    /// `spirv-opt` has folded all but 64-bit operations and conversions.
    fn constant(&self, id: &str) -> u64 {
        let words = self.words(id);
        match words[..] {
            ["OpConstant" | "OpSpecConstant", _, value] => {
                return value.parse::<i128>().unwrap() as u64;
            }
            ["OpConstantTrue", _] => return 1,
            ["OpConstantFalse" | "OpConstantNull", _] => return 0,
            _ => assert_eq!(words[0], "OpSpecConstantOp"),
        }
        let operands: Vec<u64> = words[3..].iter().map(|id| self.constant(id)).collect();
        match (words[2], &operands[..]) {
            ("UConvert" | "SConvert", &[a]) => a,
            ("Not", &[a]) => !a,
            ("LogicalNot", &[a]) => 1 - a,
            ("Select", &[condition, a, b]) => [b, a][condition as usize],
            ("IAdd", &[a, b]) => a.wrapping_add(b),
            ("ISub", &[a, b]) => a.wrapping_sub(b),
            ("BitwiseAnd" | "LogicalAnd", &[a, b]) => a & b,
            ("BitwiseOr" | "LogicalOr", &[a, b]) => a | b,
            ("BitwiseXor", &[a, b]) => a ^ b,
            ("ShiftLeftLogical", &[a, b]) => a << b,
            ("ShiftRightLogical", &[a, b]) => a >> b,
            ("ShiftRightArithmetic", &[a, b]) => (a as i64 >> b) as u64,
            (comparison, &[a, b]) => {
                let order = if comparison.starts_with('S') {
                    (a as i64).cmp(&(b as i64))
                } else {
                    a.cmp(&b)
                };
                let word = ["Less", "Equal", "Greater"][(order as i8 + 1) as usize];
                assert!(
                    comparison.ends_with("Equal") || comparison.ends_with("Than"),
                    "{comparison}"
                );
                (comparison.contains(word) != comparison.contains("Not")).into()
            }
            other => panic!("the oracle cannot evaluate {other:?}"),
        }
    }

    /// Each block: `set.binding`, `push` or `other`, its name, and its scalars.
    pub fn blocks(&self) -> Vec<(String, String, Vec<Leaf>)> {
        let mut blocks = Vec::new();
        for id in self.definitions.keys() {
            let (place, mut ty) = match self.words(id)[..] {
                ["OpVariable", pointer, "Uniform" | "StorageBuffer", ..] => {
                    let binding = self.number(id, "Binding").map(|binding| {
                        format!("{}.{binding}", self.number(id, "DescriptorSet").unwrap_or(0))
                    });
                    (binding.unwrap_or("other".into()), self.words(pointer)[2])
                }
                ["OpVariable", pointer, "PushConstant", ..] => {
                    ("push".into(), self.words(pointer)[2])
                }
                ["OpVariable", pointer, class] if class.starts_with("ShaderRecord") => {
                    ("other".into(), self.words(pointer)[2])
                }
                ["OpBufferPointerEXT", pointer, _] => ("other".into(), self.words(pointer)[2]),
                ["OpConvertUToPtr" | "OpBitcast", pointer, _] => match self.words(pointer)[..] {
                    ["OpTypePointer", _, pointee] if self.note(pointee, "Block").is_some() => {
                        ("other".into(), pointee)
                    }
                    _ => continue,
                },
                _ => continue,
            };
            while let ["OpTypeArray" | "OpTypeRuntimeArray", element, ..] = self.words(ty)[..] {
                ty = element;
            }
            let mut leaves = Vec::new();
            self.leaves(ty, &[0], "", "", &mut leaves);
            leaves.sort();
            blocks.push((place, self.note(id, "Name").unwrap_or_default().into(), leaves));
        }
        blocks
    }

    fn scalar(&self, id: &str) -> (String, u64) {
        let (kind, bits) = match self.words(id)[..] {
            ["OpTypeFloat", bits] => ("f", bits),
            ["OpTypeInt", bits, signed] => (if signed == "1" { "i" } else { "u" }, bits),
            ref other => panic!("{other:?} is not a scalar"),
        };
        (format!("{kind}{bits}"), bits.parse::<u64>().unwrap() / 8)
    }

    /// `member` holds the decorations of the matrices in `id`.
    fn leaves(&self, id: &str, at: &[u64], member: &str, name: &str, into: &mut Vec<Leaf>) {
        let moved = |by: u64| [&at[..at.len() - 1], &[at[at.len() - 1] + by]].concat();
        match self.words(id)[..] {
            ["OpTypeVector", scalar, lanes] => {
                (0..lanes.parse().unwrap()).for_each(|lane: u64| {
                    self.leaves(scalar, &moved(lane * self.scalar(scalar).1), member, name, into)
                });
            }
            ["OpTypeMatrix", column, columns] => {
                let (["OpTypeVector", scalar, rows], stride) =
                    (&self.words(column)[..], self.number(member, "MatrixStride").unwrap())
                else {
                    panic!()
                };
                let size = self.scalar(scalar).1;
                let (down, across) = if self.note(member, "RowMajor").is_some() {
                    (stride, size)
                } else {
                    (size, stride)
                };
                for (row, column) in (0..rows.parse().unwrap()).flat_map(|row: u64| {
                    (0..columns.parse().unwrap()).map(move |column: u64| (row, column))
                }) {
                    self.leaves(scalar, &moved(row * down + column * across), member, name, into);
                }
            }
            ["OpTypeArray" | "OpTypeRuntimeArray", element, ref length @ ..] => {
                for index in samples(length.first().map_or(2, |length| self.constant(length))) {
                    self.leaves(
                        element,
                        &moved(index * self.number(id, "ArrayStride").unwrap()),
                        member,
                        name,
                        into,
                    );
                }
            }
            ["OpTypeStruct", ref members @ ..] => {
                let is_wrapper = self.note(id, "Name").is_some_and(|name| {
                    name.starts_with("_Array_") || name.starts_with("_MatrixStorage_")
                });
                for (index, ty) in members.iter().enumerate() {
                    let member = format!("{id}.{index}");
                    let own = self
                        .note(&member, "Name")
                        .filter(|own| !own.starts_with("col") && *own != "__member0")
                        .unwrap_or_default();
                    self.leaves(
                        ty,
                        &moved(self.number(&member, "Offset").unwrap_or(0)),
                        &member,
                        if is_wrapper { name } else { own },
                        into,
                    );
                }
            }
            ["OpTypePointer", _, pointee] => {
                into.push((at.into(), "pointer".into(), name.into()));
                if at.len() < 3 {
                    self.leaves(pointee, &[at, &[0]].concat(), "", "", into);
                }
            }
            _ => into.push((at.into(), self.scalar(id).0, name.into())),
        }
    }
}
