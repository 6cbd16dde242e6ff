//! A vertex function with the parameters of another, which writes them all to a buffer.
//!
//! No input is then unused, and the buffer's element tells each parameter's type.

use super::signature::{Parameter, Signature};
use crate::{
    frontend::ask::{
        answers::Answers,
        probe_text::{AddedFunction, Question},
    },
    hash::Hash,
    model::{Dialect, VertexParameter, Wrapper},
};
use spirv_reflect_core::{StageVariable, reflect};

/// The name of an entry function's echo, and the label of its question.
fn echo_name(entry: &str) -> String {
    format!("shader_bindgen_echo_{:x}", Hash::NEW.add(entry.as_bytes()).0)
}

pub(super) fn question(entry: &str, signature: &Signature) -> Question {
    let name = echo_name(entry);
    let mut members = String::new();
    let mut body = String::new();
    for input in &signature.inputs {
        members += &format!("{} {}{};", input.declared.ty, input.declared.name, lengths(input));
        body += &format!("{name}_buffer[0].{0} = {0};", input.declared.name);
    }
    let parameters: Vec<_> = signature.inputs.iter().map(|input| input.tokens.join(" ")).collect();
    let parameters = parameters.join(", ");
    let head = if signature.inputs.iter().any(has_type_after_name) {
        format!("func {name}({parameters})")
    } else {
        body += " return 0;";
        format!("float4 {name}({parameters}) : SV_Position")
    };
    Question {
        label: name.clone(),
        declaration: format!(
            "struct {name}_inputs {{ {members} }}; RWStructuredBuffer<{name}_inputs> {name}_buffer;"
        ),
        vertex_function: Some(AddedFunction { name, head, body }),
        ..Question::default()
    }
}

/// The brackets of a parameter that is an array, such as `[2]`. Those of attributes come earlier.
fn lengths(input: &Parameter) -> String {
    let declared = &input.declared;
    let is_before = |token: &&String| **token != declared.name && **token != declared.ty.path[0];
    let mut text = String::new();
    let mut depth = 0;
    for token in input.tokens.iter().skip_while(is_before) {
        depth += i32::from(token == "[");
        if depth > 0 {
            text += &format!(" {token}");
        }
        depth -= i32::from(token == "]");
    }
    text
}

/// Whether it is written `name : Type`, as in a function that Slang declares with `func`.
fn has_type_after_name(input: &Parameter) -> bool {
    let before_colon = input.tokens.split(|token| token == ":").next().unwrap_or_default();
    !before_colon.contains(&input.declared.ty.path[0])
}

/// Reads the echo in the probe. Its inputs have names such as `vertex.skin.joints`.
pub(super) fn parameters(
    entry: &str,
    answers: &Answers,
    dialect: &dyn Dialect,
) -> Result<Vec<VertexParameter>, String> {
    let name = echo_name(entry);
    if let Some(reason) = answers.refusals.get(&name) {
        return Err(format!("the compiler refuses to store them: {reason}"));
    }
    let module = reflect(&answers.probe)
        .map_err(|error| format!("the compiler's output is unusable: {error}"))?;
    let element_name = format!("{name}_inputs");
    let mut structs = module.types().filter_map(|(id, _)| module.as_struct(id));
    let element = structs.find(|found| dialect.struct_name(&found.name) == element_name);
    // A flag can give a single entry point another name.
    let entries = module.entry_points();
    let echo = entries.iter().find(|echo| echo.name == name || entries.len() == 1);
    let (element, echo) = element.zip(echo).ok_or("the compiler's output lacks them")?;

    let parameters = element.members.iter().filter_map(|parameter| {
        let ty = module.as_struct(parameter.ty).filter(|found| Wrapper::of(found).is_none());
        let struct_name = ty.and_then(|ty| dialect.struct_name(&ty.name).rsplit(['.', ':']).next());
        let members = echo.inputs.iter().filter_map(|input| member(input, &parameter.name));
        VertexParameter::new(entry, &parameter.name, struct_name, members, &module)
    });
    Ok(parameters.collect())
}

/// The path of an input in a parameter, without a last index.
fn member<'v>(
    input: &'v StageVariable<'v>,
    parameter: &str,
) -> Option<(String, &'v StageVariable<'v>)> {
    let mut path = input.name.strip_prefix(parameter)?;
    while let Some((array, _)) = path.strip_suffix(']').and_then(|path| path.rsplit_once('[')) {
        path = array;
    }
    match path.strip_prefix('.') {
        Some(member) => Some((member.into(), input)),
        None if path.is_empty() => Some((String::new(), input)),
        None => path.starts_with('[').then(|| (input.name.to_string(), input)),
    }
}
