//! Tracing the inputs in DXC's code before any optimisation.
//!
//! Its inputs are named after their semantics. But the entry point loads each, builds the structs
//! from them in the order of the parameters, and calls `src.NAME` with variables `param.var.NAME`.

use crate::{
    frontend::binary::{Instruction, instructions},
    model::VertexParameter,
};
use spirv::Op;
use spirv_reflect_core::{StageVariable, reflect};
use std::collections::{HashMap, HashSet};

/// The inputs that a value is made of, each with its path in the value.
type Inputs<'m> = Vec<(String, &'m StageVariable<'m>)>;

#[derive(Default)]
struct Tracer<'m> {
    names: HashMap<u32, String>,
    member_names: HashMap<(u32, u32), String>,
    /// What each pointer type, and each local variable, points to.
    pointees: HashMap<u32, u32>,
    values: HashMap<u32, Inputs<'m>>,
    /// The values that are not part of another, with their types.
    whole_values: Vec<(u32, u32)>,
    arguments: Vec<u32>,
    stored: HashSet<u32>,
    loaded: HashSet<u32>,
}

pub(super) fn parameters(entry: &str, spirv: &[u8]) -> Vec<VertexParameter> {
    let Ok(module) = reflect(spirv) else { return Vec::new() };
    let mut tracer = Tracer::default();
    let entries = module.entry_points().iter().filter(|found| found.name == entry);
    for input in entries.flat_map(|found| &found.inputs) {
        tracer.values.insert(input.id.get(), vec![(String::new(), input)]);
    }
    for instruction in instructions(spirv) {
        tracer.read(&instruction);
    }

    // An `out` parameter is only loaded, and one that is not used is not even stored.
    let is_input = |id: &&u32| tracer.stored.contains(id) || !tracer.loaded.contains(id);
    let mut arguments = tracer.arguments.iter().filter(is_input);
    let parameters = tracer.whole_values.iter().filter_map(|(value, ty)| {
        let argument = arguments.find(|argument| tracer.pointees.get(argument) == Some(ty))?;
        let name = tracer.names.get(argument)?.strip_prefix("param.var.")?;
        let struct_name = tracer.names.get(ty).and_then(|name| name.rsplit(':').next());
        VertexParameter::new(entry, name, struct_name, tracer.values[value].clone(), &module)
    });
    parameters.collect()
}

impl Tracer<'_> {
    /// `None` if the instruction is of no interest.
    fn read(&mut self, instruction: &Instruction) -> Option<()> {
        match (instruction.op()?, &instruction.operands[..]) {
            (Op::Name, &[id, ..]) => {
                self.names.insert(id, instruction.string(1).0);
            }
            (Op::MemberName, &[ty, index, ..]) => {
                self.member_names.insert((ty, index), instruction.string(2).0);
            }
            (Op::TypePointer, &[id, _, pointee]) => {
                self.pointees.insert(id, pointee);
            }
            (Op::Variable, &[ty, id, ..]) => {
                self.pointees.insert(id, *self.pointees.get(&ty)?);
            }
            (Op::Store, &[variable, ..]) => {
                self.stored.insert(variable);
            }
            (Op::Load, &[ty, result, variable, ..]) => {
                self.loaded.insert(variable);
                self.combine(ty, result, &[variable]);
            }
            // A `bool` is compared with 0, and an array may be taken apart and put together.
            (Op::INotEqual | Op::CompositeExtract, &[ty, result, source, ..]) => {
                self.combine(ty, result, &[source]);
            }
            (Op::CompositeConstruct | Op::ISub, &[ty, result, ref parts @ ..]) => {
                self.combine(ty, result, parts);
            }
            (Op::FunctionCall, &[_, _, function, ref arguments @ ..]) => {
                self.names.get(&function)?.strip_prefix("src.")?;
                self.arguments = arguments.into();
            }
            _ => return None,
        }
        Some(())
    }

    fn combine(&mut self, ty: u32, result: u32, parts: &[u32]) {
        let mut inputs = Inputs::new();
        for (index, part) in (0..).zip(parts) {
            // A base class is a member without a name.
            let member = self.member_names.get(&(ty, index)).map_or("", String::as_str);
            for (path, input) in self.values.get(part).into_iter().flatten() {
                if inputs.iter().all(|(_, known)| known.id != input.id) {
                    inputs.push((format!("{member}.{path}").trim_matches('.').into(), input));
                }
            }
        }
        if !inputs.is_empty() {
            self.whole_values.retain(|(value, _)| !parts.contains(value));
            self.whole_values.push((result, ty));
            self.values.insert(result, inputs);
        }
    }
}
