//! Running a probe, as far as its results do not depend on a GPU.
//!
//! Compilers leave some constants as instructions, and state where a bit field or a member of a
//! loaded struct lies only by the instructions that reach it. Every buffer counts as empty, so
//! that its size is the address 0, and one that the compiler cannot take for aligned.

use super::{
    program::{Id, Program, Type},
    value::{ADDRESS, Source, Value},
};
use crate::frontend::binary::Instruction;
use spirv::{Op, StorageClass};
use std::collections::{HashMap, HashSet};

const MOST_STEPS: u32 = 4_000_000;
const DEEPEST_CALL: u32 = 64;

/// The operands of each print, by its text.
pub(crate) type Prints = HashMap<String, Vec<Printed>>;

pub(crate) struct Printed {
    pub ty: Id,
    pub value: Value,
    /// The compiler has computed the value itself.
    pub is_folded: bool,
}

pub(crate) fn run(program: &Program) -> Prints {
    let mut machine = Machine {
        program,
        values: HashMap::new(),
        folded: HashSet::new(),
        memory: HashMap::new(),
        prints: Prints::new(),
        steps: 0,
        depth: 0,
    };
    program.globals.iter().for_each(|instruction| machine.step(instruction));
    // A print that the run never reaches still shows that its subject is live, and gives a constant.
    program.functions.values().flatten().for_each(|instruction| machine.print(instruction));
    program.entry.and_then(|entry| machine.call(entry, &[]));
    machine.prints
}

struct Machine<'a> {
    program: &'a Program,
    values: HashMap<Id, (Id, Value)>,
    /// The ids of plain constants.
    folded: HashSet<Id>,
    memory: HashMap<Id, Value>,
    prints: Prints,
    steps: u32,
    depth: u32,
}

impl Machine<'_> {
    fn value(&self, id: Id) -> &Value {
        self.values.get(&id).map_or(&Value::Unknown, |(_, value)| value)
    }

    fn call(&mut self, function: Id, arguments: &[Value]) -> Option<Value> {
        let body = self.program.functions.get(&function).filter(|_| self.depth < DEEPEST_CALL);
        self.depth += 1;
        let result = body.and_then(|body| self.run_body(body, arguments));
        self.depth -= 1;
        if result.is_none() {
            self.memory.clear();
        }
        result
    }

    /// `None` if it lost its way.
    fn run_body(&mut self, body: &[Instruction], arguments: &[Value]) -> Option<Value> {
        let label = |id: Id| {
            body.iter().position(|found| found.op() == Some(Op::Label) && found.operands == [id])
        };
        let returns_nothing = !self.program.types.contains_key(body.first()?.operands.first()?);
        let mut arguments = arguments.iter().cloned();
        let mut at = 1;
        let mut block = None;
        let mut previous = None;
        let mut merge = None;
        while let Some(instruction) = body.get(at).filter(|_| self.steps < MOST_STEPS) {
            at += 1;
            self.steps += 1;
            match (instruction.op(), &instruction.operands[..]) {
                (Some(Op::FunctionParameter), &[ty, id]) => {
                    drop(self.values.insert(id, (ty, arguments.next()?)))
                }
                (Some(Op::Label), &[id]) => (previous, block, merge) = (block, Some(id), None),
                (Some(Op::SelectionMerge), &[id, ..]) => merge = Some(id),
                (Some(Op::Branch), &[target]) | (Some(Op::Switch), &[_, target]) => {
                    at = label(target)?
                }
                (Some(Op::BranchConditional), &[condition, yes, no, ..]) => {
                    match self.value(condition).bits() {
                        Some(bits) => at = label(if bits == 0 { no } else { yes })?,
                        None => {
                            // The prints after a choice that only a GPU can make are still wanted.
                            (at, block) = (label(merge.filter(|_| returns_nothing)?)?, None);
                            self.memory.clear();
                        }
                    }
                }
                (Some(Op::Phi), &[ty, id, ref pairs @ ..]) => {
                    let pair = pairs.chunks_exact(2).find(|pair| Some(pair[1]) == previous);
                    let value = pair.map_or(Value::Unknown, |pair| self.value(pair[0]).clone());
                    self.values.insert(id, (ty, value));
                }
                (Some(Op::Return), _) => return Some(Value::Unknown),
                (Some(Op::ReturnValue), &[id]) => return Some(self.value(id).clone()),
                (Some(Op::Switch | Op::Kill | Op::Unreachable | Op::CopyMemory), _) => return None,
                _ => self.step(instruction),
            }
        }
        None
    }

    fn step(&mut self, instruction: &Instruction) {
        let Some(op) = instruction.op() else { return };
        match (op, &instruction.operands[..]) {
            (Op::Store, &[pointer, value, ..]) => self.store(pointer, self.value(value).clone()),
            (Op::ExtInst, &[_, _, set, ..]) if Some(set) == self.program.printf => {
                self.print(instruction)
            }
            (Op::FunctionCall, &[ty, id, function, ref arguments @ ..]) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|id| self.value(*id).clone()).collect();
                let result = self.call(function, &arguments).unwrap_or_default();
                self.values.insert(id, (ty, result));
            }
            (Op::Variable, &[ty, id, class, ref initializer @ ..]) => {
                let pointer = self.variable(ty, id, class, initializer.first());
                self.values.insert(id, (ty, pointer.unwrap_or_default()));
            }
            (Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate | Op::Line, _) => {}
            (_, &[ty, id, ref operands @ ..])
                if self.program.types.contains_key(&ty) && !op.is_type() =>
            {
                if op == Op::ExtInst {
                    // Such as `modf`, which writes through its argument.
                    operands.iter().skip(2).for_each(|id| self.store(*id, Value::Unknown));
                }
                if matches!(
                    op,
                    Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull
                ) {
                    self.folded.insert(id);
                }
                let value = self.result(op, ty, operands).unwrap_or_default();
                let value = self.with_source(value, op, operands);
                self.values.insert(id, (ty, value));
            }
            _ => {}
        }
    }

    /// A result that is not known depends on whatever its operands do.
    fn with_source(&self, result: Value, op: Op, operands: &[u32]) -> Value {
        if result != Value::Unknown && !result.parts().contains(&Value::Unknown) {
            return result;
        }
        let (literals_before, most) = match op {
            Op::ExtInst => (2, usize::MAX),
            Op::Load | Op::CompositeExtract => (0, 1),
            Op::VectorShuffle | Op::CompositeInsert => (0, 2),
            Op::Constant => (0, 0),
            _ => (0, usize::MAX),
        };
        let ids = operands.iter().skip(literals_before).take(most);
        // A composite may still be filled in, part by part.
        let source = ids.filter_map(|id| self.value(*id).source()).max();
        source.filter(|_| op != Op::CompositeInsert).map_or(result, Value::Open)
    }

    /// Notes the operands of an instruction, if it is a print.
    fn print(&mut self, instruction: &Instruction) {
        let [_, _, set, _, text, ref operands @ ..] = instruction.operands[..] else { return };
        let is_print = instruction.op() == Some(Op::ExtInst) && Some(set) == self.program.printf;
        if let Some(text) = self.program.names.get(&text).filter(|_| is_print) {
            let printed = operands.iter().map(|id| self.printed(*id)).collect();
            self.prints.insert(text.clone(), printed);
        }
    }

    fn printed(&self, id: Id) -> Printed {
        let (ty, value) = self.values.get(&id).cloned().unwrap_or_default();
        let (ty, value) = match (&value, self.program.types.get(&ty)) {
            // DXC prints an enumerator as a pointer to it.
            (Value::Local(..), Some(Type::Pointer(pointee))) => {
                (*pointee, self.load(&value).unwrap_or_default())
            }
            _ => (ty, value),
        };
        Printed { ty, value, is_folded: self.folded.contains(&id) }
    }

    fn variable(&mut self, ty: Id, id: Id, class: u32, initializer: Option<&Id>) -> Option<Value> {
        let Type::Pointer(pointee) = *self.program.types.get(&ty)? else { return None };
        match StorageClass::from_u32(class)? {
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                Some(Value::InBuffer(pointee, 0))
            }
            StorageClass::Function | StorageClass::Private => {
                let value = initializer.map(|id| self.value(*id).clone());
                let value = value.or_else(|| self.filled(pointee, &|_| Value::Unknown));
                self.memory.insert(id, value.unwrap_or_default());
                Some(Value::Local(id, Vec::new()))
            }
            _ => Some(Value::Open(Source::Input)),
        }
    }

    /// A value whose scalars all come from `leaf`.
    fn filled(&self, ty: Id, leaf: &dyn Fn(Id) -> Value) -> Option<Value> {
        const LONGEST: u32 = 1 << 16;
        let Some(count) = self.program.part_count(ty) else { return Some(leaf(ty)) };
        let part = |index| self.filled(self.program.part(ty, index)?.0, leaf);
        Some(match self.program.types[&ty] {
            Type::Struct(_) => Value::list((0..count).map(part).collect::<Option<Vec<_>>>()?),
            _ => {
                Value::list(vec![part(0)?; Some(count).filter(|count| *count <= LONGEST)? as usize])
            }
        })
    }

    fn store(&mut self, pointer: Id, value: Value) {
        let Value::Local(variable, path) = self.value(pointer).clone() else { return };
        match self.memory.entry(variable).or_default().at_mut(&path) {
            Some(place) => *place = value,
            None => drop(self.memory.remove(&variable)),
        }
    }

    fn load(&self, pointer: &Value) -> Option<Value> {
        match *pointer {
            Value::Local(variable, ref path) => self.memory.get(&variable)?.at(path).cloned(),
            Value::InBuffer(ty, offset) => match *self.program.types.get(&ty)? {
                Type::Scalar(scalar) => Some(Value::Stored(scalar, offset)),
                Type::Pointer(_) => Some(Value::Stored(ADDRESS, offset)),
                Type::Vector(_, lanes) => {
                    let lane = |index| self.load(&self.part_of(pointer.clone(), Some(index))?);
                    (0..lanes.min(4)).map(lane).collect::<Option<Vec<_>>>().map(Value::list)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// An unknown index leads nowhere, so that a store through it forgets the whole variable.
    fn part_of(&self, pointer: Value, index: Option<u32>) -> Option<Value> {
        match pointer {
            Value::Local(variable, path) => {
                Some(Value::Local(variable, [path, vec![index.unwrap_or(u32::MAX)]].concat()))
            }
            Value::InBuffer(ty, offset) => {
                let (part, distance) = self.program.part(ty, index?)?;
                Some(Value::InBuffer(part, offset.checked_add(distance?)?))
            }
            _ => None,
        }
    }

    fn result(&self, op: Op, ty: Id, operands: &[u32]) -> Option<Value> {
        let lane = self.program.lane(ty);
        let values = || operands.iter().map(|id| self.value(*id));
        let zero =
            |ty| self.program.lane(ty).map_or(Value::Unknown, |scalar| Value::Number(scalar, 0));
        let is_vector = matches!(self.program.types[&ty], Type::Vector(..));
        Some(match (op, operands) {
            (Op::Constant, _) => Value::number(
                lane?,
                operands.iter().take(2).rfold(0, |bits, word| bits << 32 | u64::from(*word)),
            ),
            (
                Op::SpecConstant
                | Op::SpecConstantTrue
                | Op::SpecConstantFalse
                | Op::SpecConstantComposite
                | Op::SpecConstantOp,
                _,
            ) => Value::Open(Source::Specialization),
            (Op::ConstantTrue, _) => Value::Number(lane?, 1),
            (Op::ConstantFalse | Op::ConstantNull | Op::ArrayLength, _) => {
                self.filled(ty, &zero)?
            }
            (Op::Undef, _) => self.filled(ty, &|_| Value::Unknown)?,
            (Op::CompositeConstruct, _) if is_vector => {
                let lanes = values().flat_map(|part| {
                    if part.parts().is_empty() { std::slice::from_ref(part) } else { part.parts() }
                });
                Some(Value::list(lanes.cloned()))
                    .filter(|all| Some(all.parts().len() as u32) == self.program.part_count(ty))?
            }
            (Op::ConstantComposite | Op::CompositeConstruct, _) => Value::list(values().cloned()),
            (Op::CompositeExtract, [whole, path @ ..]) => self.value(*whole).at(path)?.clone(),
            (Op::CompositeInsert, [part, whole, path @ ..]) => {
                let mut whole = self.value(*whole).clone();
                *whole.at_mut(path)? = self.value(*part).clone();
                whole
            }
            (Op::VectorShuffle, [a, b, lanes @ ..]) => {
                let sides = [a, b].map(|id| self.value(*id).parts());
                let both =
                    Some(sides.concat()).filter(|_| sides.iter().all(|side| !side.is_empty()))?;
                Value::list(
                    lanes.iter().map(|lane| both.get(*lane as usize).cloned().unwrap_or_default()),
                )
            }
            (Op::CopyObject | Op::CopyLogical, [id]) => self.value(*id).clone(),
            (Op::Load, [pointer, ..]) => self.load(self.value(*pointer))?,
            (Op::AccessChain | Op::InBoundsAccessChain, [base, ..]) => {
                let mut indices = values().skip(1).map(|index| index.bits()?.try_into().ok());
                indices.try_fold(self.value(*base).clone(), |pointer, index| {
                    self.part_of(pointer, index)
                })?
            }
            // An address, or 64 bits from two words.
            (Op::Bitcast | Op::ConvertUToPtr, [id])
                if !is_vector && self.value(*id).offset().is_some() =>
            {
                Value::Stored(lane.unwrap_or(ADDRESS), self.value(*id).offset()?)
            }
            _ => Value::compute(op, lane?, &values().collect::<Vec<_>>()),
        })
    }
}
