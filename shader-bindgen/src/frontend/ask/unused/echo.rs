//! A vertex function with the parameters of another, which writes them all to a buffer.
//!
//! No input is then unused, and the buffer's element tells each parameter's type.

use crate::{
    frontend::{
        generics::without_arguments,
        job::{Edit, Entry, Job, PROBE_ENTRY},
    },
    model::{Dialect, VertexParameter, Wrapper},
};
use spirv_reflect_core::{EntryPoint, Module, Stage, StageVariable};

const ELEMENT: &str = "shader_bindgen_inputs";

/// The parameters of an entry function that vertex buffers may feed.
pub(super) struct Inputs<'a>(Vec<Parameter<'a>>);

struct Parameter<'a> {
    tokens: &'a [String],
    ty: &'a [String],
    /// Its name, and any array lengths.
    declarator: &'a [String],
    /// It is written `name : Type`, as in a function that Slang declares with `func`.
    type_follows_name: bool,
}

impl<'a> Inputs<'a> {
    /// `None` if the scanner has not seen the function, or a macro hides a parameter.
    pub fn of(entry: &EntryPoint<'_>, job: &'a Job) -> Option<Self> {
        let named = |name: &str| {
            job.scan.functions().filter(|found| found.name == without_arguments(name)).last()
        };
        // A compiler's flag can give the entry point another name than its function has.
        let function = named(&entry.name).or_else(|| named(job.entry.function.as_ref()?))?;
        let mut depth = 0;
        let parameters = function.parameters.split(|token| {
            depth += nesting(token);
            depth == 0 && token == ","
        });
        let parameters = parameters.filter(|tokens| !tokens.is_empty() && *tokens != ["void"]);
        let parameters = parameters.map(Parameter::read).collect::<Option<Vec<_>>>()?;
        Some(Self(parameters.into_iter().filter(Parameter::is_input).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of each one, and that of its type without a namespace or arguments.
    pub fn types(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().map(|parameter| {
            let path = parameter.ty.iter().take_while(|token| *token != "<");
            (&*parameter.declarator[0], path.last().map_or("", String::as_str))
        })
    }

    /// The job that compiles the function, and the edit that adds it.
    pub fn probe(&self, job: &Job) -> (Job, Edit) {
        let each = |text: fn(&Parameter<'_>) -> String| self.0.iter().map(text).collect::<Vec<_>>();
        let members = each(|own| format!("{} {};", own.ty.join(" "), own.declarator.join(" ")));
        let stores = each(|own| format!("{ELEMENT}_buffer[0].{0} = {0};", own.declarator[0]));
        let parameters = each(|parameter| parameter.tokens.join(" ")).join(", ");
        let stores = stores.concat();
        let function = if self.0.iter().any(|parameter| parameter.type_follows_name) {
            format!("func {PROBE_ENTRY}({parameters}) {{ {stores} }}")
        } else {
            format!("float4 {PROBE_ENTRY}({parameters}) : SV_Position {{ {stores} return 0; }}")
        };
        let text = format!(
            "\n\nstruct {ELEMENT} {{ {} }};\nRWStructuredBuffer<{ELEMENT}> {ELEMENT}_buffer;\n\
             {function}\n",
            members.concat()
        );
        let source = &job.scan.files[0];
        let edit = Edit::insert(source, source.text.len(), text);
        (Job { entry: Entry::probe(Stage::Vertex), ..job.clone() }, edit)
    }
}

/// Whether a vertex input with this semantic is a built-in.
pub(super) fn is_system_value(semantic: &str) -> bool {
    let semantic = semantic.to_ascii_lowercase();
    semantic.starts_with("sv_") && semantic != "sv_position"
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
        // A macro with arguments may write an attribute or a semantic.
        let is_called = |at: &usize| tokens.get(at + 1).is_some_and(|next| next == "(");
        let words = outer.into_iter().filter(|at| *at < end && is_word(at) && !is_called(at));
        let mut words = words.rev();
        let name = words.next()?;
        let declarator = &tokens[name..end];
        let Some(mut start) = words.find(|at| !matches!(&*tokens[*at], "in" | "out" | "uniform"))
        else {
            let ty = tokens.get(end + 1..)?.split(|token| token == ":").next()?;
            return (!ty.is_empty()).then_some(Self {
                tokens,
                ty,
                declarator,
                type_follows_name: true,
            });
        };
        while start > 0 && matches!(&*tokens[start - 1], "::" | ".") {
            start = words.next()?;
        }
        Some(Self { tokens, ty: &tokens[start..name], declarator, type_follows_name: false })
    }

    fn is_input(&self) -> bool {
        // Slang takes a parameter of such a type for a resource, even without `uniform`.
        let (ty, is_generic) = (self.ty[0].trim_start_matches("RW"), self.ty.len() > 1);
        let is_resource =
            ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Sampler", "ByteAddress"]
                .iter()
                .any(|kind| ty.starts_with(kind))
                || is_generic && (ty.ends_with("Buffer") || ty == "ParameterBlock");
        !is_resource
            && !self.tokens.iter().any(|token| token == "out" || token == "uniform")
            && !self.tokens.windows(2).any(|pair| pair[0] == ":" && is_system_value(&pair[1]))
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
