//! A vertex function with the parameters of another, which writes them all to a buffer.
//!
//! No input is then unused, and the buffer's element tells each parameter's type.

use crate::{
    frontend::{
        job::{Edit, Entry, Job, PROBE_ENTRY},
        scanner::Scan,
    },
    model::{Dialect, VertexParameter, Wrapper},
};
use spirv_reflect_core::{Module, Stage, StageVariable};

const ELEMENT: &str = "shader_bindgen_inputs";

/// The parameters of an entry function that vertex buffers may feed.
pub(super) struct Inputs<'a>(Vec<Parameter<'a>>);

struct Parameter<'a> {
    tokens: &'a [String],
    ty: &'a [String],
    /// Its name, and any array lengths.
    declarator: &'a [String],
}

impl<'a> Inputs<'a> {
    /// `None` if the scanner has not seen the function.
    pub fn of(function: &str, scan: &'a Scan) -> Option<Self> {
        let function = scan.functions().filter(|own| own.name == function).last()?;
        let mut depth = 0;
        let parameters = function.parameters.split(|token| {
            depth += nesting(token);
            depth == 0 && token == ","
        });
        Some(Self(parameters.filter_map(Parameter::read).filter(Parameter::is_input).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn may_have_structs(&self) -> bool {
        const NUMBERS: [&str; 9] =
            ["bool", "double", "dword", "float", "half", "int", "matrix", "uint", "vector"];
        let base = |name: &'a str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
        self.0.iter().any(|own| !NUMBERS.iter().any(|number| base(&own.ty[0]) == base(number)))
    }

    /// The job that compiles the function, and the edit that adds it.
    pub fn probe(&self, job: &Job) -> (Job, Edit) {
        let each = |text: fn(&Parameter<'_>) -> String| self.0.iter().map(text).collect::<Vec<_>>();
        let members = each(|own| format!("{} {};", own.ty.join(" "), own.declarator.join(" ")));
        let stores = each(|own| format!("{ELEMENT}_buffer[0].{0} = {0};", own.declarator[0]));
        let text = format!(
            "\n\nstruct {ELEMENT} {{ {} }};\nRWStructuredBuffer<{ELEMENT}> {ELEMENT}_buffer;\n\
             float4 {PROBE_ENTRY}({}) : SV_Position {{ {} return 0; }}\n",
            members.concat(),
            each(|own| own.tokens.join(" ")).join(", "),
            stores.concat()
        );
        let source = &job.scan.files[0];
        let edit = Edit::insert(source, source.text.len(), text);
        (Job { entry: Entry::probe(Stage::Vertex), ..job.clone() }, edit)
    }
}

fn nesting(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}

impl<'a> Parameter<'a> {
    /// From `[[attribute]] in const a::Type<T> name[2] : SEMANTIC`.
    fn read(tokens: &'a [String]) -> Option<Self> {
        let (mut outer, mut depth) = (Vec::new(), 0);
        for (index, token) in tokens.iter().enumerate() {
            outer.extend((depth == 0).then_some(index));
            depth += nesting(token);
        }
        let end = outer.iter().copied().find(|&at| matches!(&*tokens[at], ":" | "="));
        let end = end.unwrap_or(tokens.len());
        let is_word = |at: &usize| tokens[*at].starts_with(|c: char| c.is_alphabetic() || c == '_');
        let mut words = outer.into_iter().filter(|at| *at < end).filter(is_word).rev();
        let (name, mut start) = (words.next()?, words.next()?);
        while start > 0 && matches!(&*tokens[start - 1], "::" | ".") {
            start = words.next()?;
        }
        Some(Self { tokens, ty: &tokens[start..name], declarator: &tokens[name..end] })
    }

    fn is_input(&self) -> bool {
        let is_system_value = |pair: &[String]| {
            let semantic = pair[1].to_ascii_lowercase();
            pair[0] == ":" && semantic.starts_with("sv_") && semantic != "sv_position"
        };
        // Slang takes a parameter of such a type for a resource, even without `uniform`.
        let (ty, is_generic) = (self.ty[0].trim_start_matches("RW"), self.ty.len() > 1);
        let is_resource =
            ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Sampler", "ByteAddress"]
                .iter()
                .any(|kind| ty.starts_with(kind))
                || is_generic && (ty.ends_with("Buffer") || ty == "ParameterBlock");
        !is_resource
            && !self.tokens.iter().any(|token| token == "out" || token == "uniform")
            && !self.tokens.windows(2).any(is_system_value)
    }
}

/// Reads the function's module. Its inputs have names such as `vertex.skin.joints`.
pub(super) fn parameters(
    entry: &str,
    module: &Module<'_>,
    dialect: &dyn Dialect,
) -> Vec<VertexParameter> {
    let mut structs = module.types().filter_map(|(id, _)| module.as_struct(id));
    let element = structs.find(|own| dialect.struct_name(&own.name) == ELEMENT);
    let (Some(element), [probe]) = (element, module.entry_points()) else { return Vec::new() };
    let parameters = element.members.iter().filter_map(|parameter| {
        let ty = module.as_struct(parameter.ty).filter(|own| Wrapper::of(own).is_none());
        let struct_name = ty.and_then(|ty| dialect.struct_name(&ty.name).rsplit(['.', ':']).next());
        let members = probe.inputs.iter().filter_map(|input| member(input, &parameter.name));
        VertexParameter::new(entry, &parameter.name, struct_name, members, module)
    });
    parameters.collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_taken_apart_round_its_name() {
        let tokens = "[ [ vk :: location ( 1 ) ] ] in a :: Pair < int , 2 > both [ N ] : BOTH";
        let tokens: Vec<_> = tokens.split(' ').map(String::from).collect();
        let parameter = Parameter::read(&tokens).unwrap();
        assert_eq!(
            [parameter.ty.concat(), parameter.declarator.concat()],
            ["a::Pair<int,2>", "both[N]"]
        );
        assert!(parameter.is_input());
    }
}
