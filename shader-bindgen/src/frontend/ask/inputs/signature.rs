//! The parameters of a vertex function, as its source writes them.

use crate::{
    config::Language,
    frontend::{
        generics::without_arguments,
        job::Job,
        scan::{
            Function, Lookup, SourceFile, lex,
            types::{SourceStruct, TypeName},
        },
    },
};
use spirv_reflect_core::EntryPoint;

pub(super) struct Signature {
    /// The parameters that vertex buffers may feed.
    pub inputs: Vec<Parameter>,
}

pub(super) struct Parameter {
    pub tokens: Vec<String>,
    pub ty: Vec<String>,
    /// Its name, and any array lengths.
    pub declarator: Vec<String>,
    /// It is written `name : Type`, as in a function that Slang declares with `func`.
    pub type_follows_name: bool,
}

impl Signature {
    /// `None` if the scanner has not seen the function, or a macro hides a parameter.
    pub fn scanned(entry: &EntryPoint<'_>, job: &Job) -> Option<Self> {
        Self::read(&scanned_functions(entry, job).last()?.parameters)
    }

    /// Finds the function in the text that the compiler's preprocessor makes of the source.
    pub fn preprocessed(entry: &EntryPoint<'_>, job: &Job, text: &str) -> Option<Self> {
        let lines: Vec<_> =
            text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        let code = lines.join("\n");
        let spans = lex::lex(&code, job.options.syntax);
        let words: Vec<_> = spans.into_iter().map(|span| &code[span.text]).collect();
        let parameters = names(entry, job).find_map(|name| parameter_list(&words, name))?;
        Self::read(&parameters.iter().map(ToString::to_string).collect::<Vec<_>>())
    }

    /// Reads the tokens between a function's parentheses.
    fn read(tokens: &[String]) -> Option<Self> {
        let mut depth = 0;
        let parameters = tokens.split(|token| {
            depth += nesting(token);
            depth == 0 && token == ","
        });
        let parameters = parameters.filter(|tokens| !tokens.is_empty() && *tokens != ["void"]);
        let mut inputs = parameters.map(Parameter::read).collect::<Option<Vec<_>>>()?;
        inputs.retain(Parameter::is_input);
        Some(Self { inputs })
    }

    pub fn takes_only_numbers(&self) -> bool {
        self.inputs.iter().all(|input| is_numbers(input.type_name()))
    }
}

/// What an entry point's function may be called. A compiler's flag can rename the entry point.
fn names<'a>(entry: &'a EntryPoint<'_>, job: &'a Job) -> impl Iterator<Item = &'a str> {
    [&*entry.name].into_iter().chain(job.entry.function.as_deref()).map(without_arguments)
}

fn scanned_functions<'j>(entry: &EntryPoint<'_>, job: &'j Job) -> Vec<&'j Function> {
    let named = |name| job.scan.functions().filter(|found| found.name == name).collect::<Vec<_>>();
    names(entry, job).map(named).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Whether the scanner sees the function's parameters as the compiler does: it is defined once, and
/// neither a macro nor a directive stands among them.
pub(super) fn is_written_plainly(entry: &EntryPoint<'_>, job: &Job) -> bool {
    let [function] = scanned_functions(entry, job)[..] else { return false };
    let tokens = &function.parameters;
    let is_macro =
        |at: usize| is_called(tokens, at) || job.scan.constant_names.contains(&tokens[at]);
    let has_directive = |file: &SourceFile| {
        let words: Vec<_> = file.tokens().map(|(word, _)| word).collect();
        parameter_list(&words, &function.name).is_none_or(|list| list.contains(&"#"))
    };
    let mut files = job.scan.files.iter().filter(|file| file.mentions(&function.name));
    !outermost(tokens).into_iter().any(is_macro) && !files.all(has_directive)
}

/// The words between the parentheses of the last function of a name that has a body.
fn parameter_list<'w>(words: &'w [&'w str], name: &str) -> Option<&'w [&'w str]> {
    let after_group = |words: &'w [&'w str], opener: &str| {
        let mut depth = 0;
        let ends_group = |word: &&str| {
            depth += nesting(word);
            depth <= 0
        };
        let end = words.iter().position(ends_group).filter(|_| words[0] == opener)?;
        Some(words.split_at(end + 1))
    };
    (0..words.len()).rev().filter(|at| words[*at] == name).find_map(|at| {
        let rest = &words[at + 1..];
        let rest = after_group(rest, "<").map_or(rest, |(_, rest)| rest);
        let (group, rest) = after_group(rest, "(")?;
        let is_definition = matches!(*rest.first()?, "{" | ":" | "->" | "-" | "where");
        is_definition.then(|| &group[1..group.len() - 1])
    })
}

fn nesting(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}

/// The indices of the tokens that stand outside all brackets.
fn outermost(tokens: &[String]) -> Vec<usize> {
    let mut indices = Vec::new();
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        if depth == 0 {
            indices.push(index);
        }
        depth += nesting(token);
    }
    indices
}

fn is_called(tokens: &[String], at: usize) -> bool {
    tokens.get(at + 1).is_some_and(|next| next == "(")
}

impl Parameter {
    /// Reads `[[attribute]] in const a::Type<T> name[2] : SEMANTIC`.
    fn read(tokens: &[String]) -> Option<Self> {
        let outer = outermost(tokens);
        let end = outer.iter().copied().find(|&at| matches!(&*tokens[at], ":" | "="));
        let end = end.unwrap_or(tokens.len());
        // A macro with arguments may write an attribute or a semantic.
        let is_name = |&at: &usize| {
            let is_word = tokens[at].starts_with(|c: char| c.is_alphabetic() || c == '_');
            at < end && is_word && !is_called(tokens, at)
        };
        let mut names = outer.into_iter().filter(is_name).rev();
        let name = names.next()?;
        let type_end = names.find(|at| !matches!(&*tokens[*at], "in" | "out" | "uniform"));
        let ty = match type_end {
            Some(mut start) => {
                while start > 0 && matches!(&*tokens[start - 1], "::" | ".") {
                    start = names.next()?;
                }
                &tokens[start..name]
            }
            None => tokens.get(end + 1..)?.split(|token| token == ":").next()?,
        };
        (!ty.is_empty()).then(|| Self {
            tokens: tokens.into(),
            ty: ty.into(),
            declarator: tokens[name..end].into(),
            type_follows_name: type_end.is_none(),
        })
    }

    pub fn name(&self) -> &str {
        &self.declarator[0]
    }

    /// The name of its type, without a namespace or arguments.
    pub fn type_name(&self) -> &str {
        self.ty.iter().take_while(|token| *token != "<").last().map_or("", String::as_str)
    }

    fn is_input(&self) -> bool {
        // Slang takes a parameter of such a type for a resource, even without `uniform`.
        const RESOURCES: [&str; 6] =
            ["Texture1D", "Texture2D", "Texture3D", "TextureCube", "Sampler", "ByteAddress"];
        let ty = self.ty[0].trim_start_matches("RW");
        let is_generic = self.ty.len() > 1;
        let is_resource = RESOURCES.iter().any(|kind| ty.starts_with(kind))
            || is_generic && (ty.ends_with("Buffer") || ty == "ParameterBlock");
        !is_resource
            && !self.tokens.iter().any(|token| token == "out" || token == "uniform")
            && !self.tokens.windows(2).any(|pair| pair[0] == ":" && is_system_value(&pair[1]))
    }
}

/// Whether a vertex input with this semantic is a built-in.
fn is_system_value(semantic: &str) -> bool {
    let semantic = semantic.to_ascii_lowercase();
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
        Language::Hlsl | Language::Slang => Signature::scanned(entry, job).and_then(|signature| {
            let lookup = Lookup::new(&job.scan.types);
            let count = |input: &Parameter| {
                let ty = TypeName { path: vec![input.type_name().into()], arguments: Vec::new() };
                count_inputs(&ty, &[], &lookup, 0)
            };
            signature.inputs.iter().map(count).sum()
        }),
        _ => return true,
    };
    // A stage that reads no input needs no buffer.
    in_parameters.map_or(found == 0, |count| found >= globals + count)
}

/// `None` for a type that the scanner has not seen.
fn count_inputs(ty: &TypeName, scope: &[String], lookup: &Lookup<'_>, depth: u32) -> Option<usize> {
    // Structs nest no deeper in a real source, and one that holds itself would never end.
    const DEEPEST: u32 = 4;
    let resolved = lookup.resolve(ty, scope);
    if is_numbers(resolved.name.last()) {
        return Some(1);
    }
    let found: &SourceStruct = resolved.structure.filter(|_| depth <= DEEPEST)?;
    let fed = found.members.iter().filter(|member| {
        !member.has("static") && !member.width.as_deref().is_some_and(is_system_value)
    });
    fed.map(|member| count_inputs(&member.ty, &member.scope, lookup, depth + 1)).sum()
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
