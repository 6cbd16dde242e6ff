//! The inputs of a vertex function, as its source declares them.

use crate::{
    config::Language,
    frontend::{
        generics::without_arguments,
        job::Job,
        scan::{Function, Lookup, Scan, types::Declarator},
    },
};
use spirv_reflect_core::EntryPoint;

pub(super) struct Signature {
    /// The parameters that vertex buffers may feed.
    pub inputs: Vec<Parameter>,
    /// No condition that only the compiler can decide has a say in it.
    pub is_certain: bool,
}

pub(super) struct Parameter {
    pub declared: Declarator,
    pub tokens: Vec<String>,
}

impl Signature {
    /// `None` if the scan has no such function, or a macro hides a parameter.
    pub fn of(entry: &EntryPoint<'_>, job: &Job, scan: &Scan) -> Option<Self> {
        let named = |name: &str| {
            let functions = scan.types.all(|outline| &outline.functions);
            functions.filter(|(function, _)| function.name == without_arguments(name)).last()
        };
        // A compiler's flag can give the entry point another name than its function has.
        let (function, places) =
            named(&entry.name).or_else(|| named(job.entry.function.as_ref()?))?;
        // The run after the last name may hold its semantic.
        let last_run = function.inputs.last().map_or(function.run, |input| input.run) + 1;
        let mut places = places.iter().take(last_run + 1);
        let is_certain = places.all(|place| place.mark.is_none());

        let written = written_parameters(function);
        let is_void = function.parameters == ["void"];
        let has_types = function.inputs.iter().all(|input| !input.ty.path.is_empty());
        if !is_void && (written.len() != function.inputs.len() || !has_types) {
            return None;
        }
        let all = function.inputs.iter().zip(written);
        let all = all.filter(|(declared, _)| !is_void && is_input(declared));
        let inputs = all.map(|(declared, tokens)| Parameter {
            declared: declared.clone(),
            tokens: tokens.into(),
        });
        Some(Self { inputs: inputs.collect(), is_certain })
    }

    pub fn takes_only_numbers(&self) -> bool {
        self.inputs.iter().all(|input| is_numbers(input.declared.ty.last()))
    }
}

/// The tokens of each parameter.
fn written_parameters(function: &Function) -> Vec<&[String]> {
    let mut depth = 0;
    let parameters = function.parameters.split(|token| {
        depth += match token.as_str() {
            "(" | "[" | "{" | "<" => 1,
            ")" | "]" | "}" | ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        depth == 0 && token == ","
    });
    parameters.filter(|tokens| !tokens.is_empty()).collect()
}

fn is_input(parameter: &Declarator) -> bool {
    // Slang takes a parameter of such a type for a resource, even without `uniform`.
    const RESOURCES: [&str; 6] =
        ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Sampler", "ByteAddress"];
    let ty = parameter.ty.last().trim_start_matches("RW");
    let is_generic = !parameter.ty.arguments.is_empty();
    let is_resource = RESOURCES.iter().any(|kind| ty.starts_with(kind))
        || is_generic && (ty.ends_with("Buffer") || ty == "ParameterBlock");
    !(is_resource || parameter.has("out") || parameter.has("uniform") || is_built_in(parameter))
}

/// Whether its semantic makes a vertex input a built-in.
fn is_built_in(input: &Declarator) -> bool {
    let semantic = input.width.as_deref().unwrap_or_default().to_ascii_lowercase();
    semantic.starts_with("sv_") && semantic != "sv_position"
}

/// Whether a type is plainly a scalar, a vector or a matrix.
fn is_numbers(type_name: &str) -> bool {
    const NUMBERS: [&str; 10] =
        ["bool", "double", "dword", "float", "half", "int", "matrix", "min", "uint", "vector"];
    let base = type_name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    NUMBERS.contains(&base)
}

/// Whether a module has as many vertex inputs as its source declares, by the scanner's count. This
/// decides only where no compiler has told which inputs those are.
pub(in crate::frontend::ask) fn has_all_inputs(entry: &EntryPoint<'_>, job: &Job) -> bool {
    // glslang's HLSL has a variable for each element of an array.
    let is_later_element = |name: &str| name.ends_with(']') && !name.ends_with("[0]");
    let inputs = entry.inputs.iter();
    let found = inputs.filter(|input| !input.is_built_in && !is_later_element(&input.name)).count();
    let variables = job.scan.types.all(|outline| &outline.variables);
    let live = variables.filter(|(variable, places)| places[variable.run].mark.is_none());
    let globals = live.filter(|(variable, _)| variable.has("in")).count();
    let in_parameters = match job.language {
        Language::Glsl => Some(0),
        Language::Hlsl | Language::Slang => {
            let lookup = Lookup::new(&job.scan.types);
            let count = |input: &Parameter| count_inputs(&input.declared, &lookup, 0);
            let signature = Signature::of(entry, job, &job.scan);
            signature.and_then(|signature| signature.inputs.iter().map(count).sum())
        }
        _ => return true,
    };
    // A stage that reads no input needs no buffer.
    in_parameters.map_or(found == 0, |count| found >= globals + count)
}

/// `None` for a type that the scanner has not seen.
fn count_inputs(declared: &Declarator, lookup: &Lookup<'_>, depth: u32) -> Option<usize> {
    // Structs nest no deeper in a real source, and one that holds itself would never end.
    const DEEPEST: u32 = 4;
    let resolved = lookup.resolve(&declared.ty, &declared.scope);
    if is_numbers(resolved.name.last()) {
        return Some(1);
    }
    let members = &resolved.structure.filter(|_| depth <= DEEPEST)?.members;
    let fed = members.iter().filter(|member| !member.has("static") && !is_built_in(member));
    fed.map(|member| count_inputs(member, lookup, depth + 1)).sum()
}
