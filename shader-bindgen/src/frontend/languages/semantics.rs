//! The semantics of an HLSL or Slang source's inputs and outputs.
//!
//! Only DXC names a variable by its semantic, and no compiler tells who chose its location.

use crate::{
    frontend::scan::{
        Lookup, Scan,
        types::{Declarator, TypeName},
    },
    model::source_types::Semantic,
};
use spirv_reflect_core::{Module, StageVariable, VariableId, limits};
use std::collections::HashMap;

/// A parameter, a result, or a field of either.
struct Value {
    /// Such as `input.color`. A result's own name is empty.
    path: String,
    ty: TypeName,
    semantic: Option<String>,
    has_location: bool,
}

/// Those of the module's variables whose declarations the scanner has seen.
pub(crate) fn find(scan: &Scan, module: &Module<'_>) -> HashMap<VariableId, Semantic> {
    let lookup = Lookup::new(&scan.types);
    let mut semantics = HashMap::new();
    for entry in module.entry_points() {
        let values = with_fields(signature(&entry.name, scan), &lookup);
        for variable in entry.inputs.iter().chain(&entry.outputs) {
            // Text that only the compiler can rule out may declare a value twice.
            let declared: Vec<_> = values.iter().filter(|value| value.is(variable)).collect();
            let Some(name) = declared.first().and_then(|first| first.semantic.clone()) else {
                continue;
            };
            if declared.iter().all(|value| value.semantic.as_ref() == Some(&name)) {
                let has_location = declared.iter().any(|value| value.has_location);
                semantics.insert(variable.id, Semantic { name, has_location });
            }
        }
    }
    semantics
}

/// The parameters and the result of a function.
fn signature(function: &str, scan: &Scan) -> Vec<Value> {
    let mut values = Vec::new();
    for found in scan.functions().filter(|found| found.name == function) {
        values.extend(found.inputs.iter().map(Value::parameter));
    }
    for (result, _) in scan.types.all(|outline| &outline.results) {
        if result.name == function {
            let ty = result.ty.clone();
            values.push(Value { path: String::new(), ty, semantic: None, has_location: false });
        }
    }
    values
}

/// Adds the fields of each struct among the values, at any depth.
fn with_fields(mut values: Vec<Value>, lookup: &Lookup<'_>) -> Vec<Value> {
    let mut next = 0;
    while next < values.len().min(limits::LOCATIONS as usize) {
        let value = &values[next];
        // The struct may be an argument, as `Vertex` is in `InputPatch<Vertex, 3>`.
        let structure = |ty| lookup.resolve(ty, &[]).structure;
        let found = structure(&value.ty).or_else(|| value.ty.arguments.iter().find_map(structure));
        let members = found.iter().flat_map(|found| &found.members);
        let fields: Vec<_> = members.map(|member| value.field(member)).collect();
        values.extend(fields);
        next += 1;
    }
    values
}

impl Value {
    fn parameter(declared: &Declarator) -> Self {
        Self {
            path: declared.name.clone(),
            ty: declared.ty.clone(),
            semantic: declared.width.clone(),
            has_location: declared.is_decorated,
        }
    }

    fn field(&self, member: &Declarator) -> Self {
        Self {
            path: format!("{}.{}", self.path, member.name),
            ty: member.ty.clone(),
            // A semantic on a struct overrides those of its fields.
            semantic: member.width.clone().filter(|_| self.semantic.is_none()),
            has_location: self.has_location || member.is_decorated,
        }
    }

    /// Whether a compiler made this variable of it.
    fn is(&self, variable: &StageVariable<'_>) -> bool {
        // glslang makes a variable of each element, and the first has the array's semantic.
        let name = variable.name.trim_end_matches("[0]");
        if let Some(semantic) = name.strip_prefix("in.var.").or(name.strip_prefix("out.var.")) {
            return self.semantic.as_deref() == Some(semantic);
        }
        if name.starts_with("@entryPointOutput") || name.starts_with("entryPointParam_") {
            return name.find('.').is_some_and(|dot| name[dot..] == self.path);
        }
        name == self.path
    }
}
