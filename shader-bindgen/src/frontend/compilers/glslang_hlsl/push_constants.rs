//! glslang heeds `[[vk::push_constant]]` on a buffer, but not on a plain variable.

use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Edit, Job},
        scan::SourceFile,
    },
};
use spirv_reflect_core::Module;

/// Puts each such variable into a buffer.
pub(super) fn amendments(job: &Job) -> Vec<Edit> {
    job.scan.files.iter().flat_map(plain_variables).flatten().flatten().collect()
}

/// Refuses a module in which one that could not be amended has become a uniform.
pub(super) fn check(tool: Tool, job: &Job, module: &Module<'_>) -> Result<(), Problem> {
    let mut structs = module.types().filter_map(|(id, _)| module.as_struct(id));
    if !module.push_constants().is_empty() || !structs.any(|found| found.name == "$Global") {
        return Ok(());
    }
    let has_unamended = |file: &&SourceFile| plain_variables(file).iter().any(Option::is_none);
    let Some(file) = job.scan.files.iter().find(has_unamended) else { return Ok(()) };
    let message =
        format!("{} takes its `[[vk::push_constant]]` for a uniform buffer", tool.keyword());
    let help = "write `[[vk::push_constant]] ConstantBuffer<Type> name;`, or install DXC";
    Err(Problem::new(&file.path, message, help))
}

/// For each such variable, the edits that amend it, if it is declared in the usual way.
fn plain_variables(file: &SourceFile) -> Vec<Option<[Edit; 2]>> {
    if !file.mentions("push_constant") {
        return Vec::new();
    }
    let (words, ranges): (Vec<_>, Vec<_>) = file.tokens().unzip();
    let wrapped = |start: usize| {
        // An empty token ends a `#define`.
        let end = start + words[start..].iter().position(|word| matches!(*word, ";" | ""))?;
        let declarator = words[start..end].split(|word| *word == ":").next()?;
        let ([_, name] | ["const" | "uniform", _, name]) = declarator else { return None };
        let open = Edit::insert(file, ranges[start].start, format!(" cbuffer {name} {{ "));
        Some([open, Edit::insert(file, ranges[end - 1].end, "; }".into())])
    };
    let mut variables = Vec::new();
    for at in 0..words.len() {
        let ["push_constant", "]", "]", rest @ ..] = &words[at..] else { continue };
        let mut head = rest.iter().take_while(|word| !matches!(**word, ";" | "{" | ""));
        if !head.any(|word| matches!(*word, "ConstantBuffer" | "cbuffer")) {
            variables.push(wrapped(at + 3));
        }
    }
    variables
}
