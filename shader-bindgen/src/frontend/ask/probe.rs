//! Compiling a probe, without the questions that the compiler refuses.

use super::{
    answers::{Answers, CRASH},
    probe_text::{ProbeText, Question, SENTINEL},
    setup::{Setup, added_entry},
};
use crate::{
    diagnostics::Problem,
    frontend::compilers::compile::{Compilation, Rejection, Request, RunError},
};
use spirv_reflect_core::Stage;

/// How often a probe may fail before it is given up. glslang stops at its first syntax error.
const MOST_FAILURES: u32 = 100;

/// How often a probe that crashes is tried with more padding, before a question is blamed. DXC 1.6
/// writes past a buffer for each new form of `printf`, and crashes if that lies at a block's end.
const MOST_PADDING: usize = 2;

/// Gives the probe's SPIR-V and the refusals. It takes one run unless a question is refused.
pub(super) fn run(
    compilation: Compilation<'_>,
    setup: &Setup,
    questions: &[Question],
) -> Result<Answers, RunError> {
    let mut answers = Answers::default();
    let mut remaining: Vec<_> = questions.iter().collect();
    let mut failures = 0;
    let mut crashes = 0;
    while !remaining.is_empty() {
        let text = ProbeText { setup, questions: &remaining, padding: crashes };
        let rejection = match compile(compilation, &text) {
            Ok(probe) => return Ok(Answers { probe, ..answers }),
            Err(RunError::Rejected(rejection)) if failures < MOST_FAILURES => rejection,
            Err(error) => return Err(error),
        };
        failures += 1;
        if rejection.is_crash() && crashes < MOST_PADDING {
            crashes += 1;
            continue;
        }

        let refused_before = answers.refusals.len();
        for (line, reason) in errors(&rejection.messages) {
            for question in text.questions_at(line) {
                answers.refusals.entry(question.label.clone()).or_insert_with(|| reason.into());
            }
        }
        if answers.refusals.len() == refused_before {
            answers.refusals.extend(first_refusal(compilation, &text)?);
        }
        remaining.retain(|question| !answers.refusals.contains_key(&question.label));
    }
    Ok(answers)
}

/// Finds by halving the question that makes a probe fail, where no error points at one. Returns its
/// label and the reason, or `None` if the failure does not happen again.
fn first_refusal(
    compilation: Compilation<'_>,
    text: &ProbeText<'_>,
) -> Result<Option<(String, String)>, RunError> {
    let with_first =
        |count| compile(compilation, &ProbeText { questions: &text.questions[..count], ..*text });
    // If it fails without any question, the fault is with none of them.
    with_first(0)?;
    let mut accepted = 0;
    let mut rejected = text.questions.len() + 1;
    let mut refusal = None;
    while accepted + 1 < rejected {
        let count = (accepted + rejected) / 2;
        match with_first(count) {
            Ok(_) => accepted = count,
            Err(RunError::Rejected(rejection)) => {
                rejected = count;
                refusal = Some((text.questions[count - 1].label.clone(), summary(&rejection)));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(refusal)
}

fn compile(compilation: Compilation<'_>, text: &ProbeText<'_>) -> Result<Vec<u8>, RunError> {
    let mut job = text.setup.job.clone();
    let mut flags = text.setup.flags.clone();
    let mut functions = text.questions.iter().filter_map(|asked| asked.vertex_function.as_ref());
    if let Some(first) = functions.next() {
        job.entry = added_entry(Stage::Vertex, &first.name);
    }
    // Only Slang makes one module of several vertex functions.
    for function in functions {
        flags.extend(["-entry", &function.name, "-stage", "vertex"].map(String::from));
    }
    let edits = text.edits();
    let request = Request { target: text.setup.target, edits: &edits, flags: &flags };
    let spirv = Compilation { job: &job, ..compilation }.compile_text(request)?;

    let sentinel = [SENTINEL.as_bytes(), b"\0"].concat();
    if spirv.windows(sentinel.len()).any(|bytes| bytes == sentinel) {
        return Ok(spirv);
    }
    let message = format!("{} leaves out what is printed", compilation.compiler.tool.keyword());
    let help = "remove the compiler's flag that strips non-semantic instructions";
    Err(Problem::new(&job.file.path, message, help).into())
}

/// One line that says why a compiler failed.
fn summary(rejection: &Rejection) -> String {
    let first_error = rejection.messages.lines().find_map(error_text);
    let said = first_error.or(rejection.problem.message.lines().next()).unwrap_or_default();
    if rejection.is_crash() { format!("{CRASH}: {said}") } else { said.into() }
}

/// Each number that follows a colon in an error or in the lines below one, with the error's text.
fn errors(messages: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    let mut current = None;
    for line in messages.lines() {
        if text_after(line, "warning").is_some() {
            current = None;
        }
        current = error_text(line).or(current);
        if let Some(text) = current {
            let numbers = line.split(':').skip(1).filter_map(|part| part.parse().ok());
            found.extend(numbers.map(|number: usize| (number, text)));
        }
    }
    found
}

/// What an error says, without its place.
fn error_text(line: &str) -> Option<&str> {
    let text = text_after(line, "error")?;
    // glslang puts the place after the word.
    let text = if line.starts_with("ERROR: ") { text.split_once(": ")?.1 } else { text };
    Some(text.trim())
}

/// The text after `kind:` or `kind[code]:`, in either case.
fn text_after<'a>(line: &'a str, kind: &str) -> Option<&'a str> {
    let lowercase = line.to_ascii_lowercase();
    let start = lowercase.find(&format!("{kind}:")).or(lowercase.find(&format!("{kind}[")))?;
    Some(line[start..].split_once(':')?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_their_lines_and_warnings_do_not() {
        let slang = "warning[E1]: w\n --> a.slang:5:1\nerror[E2]: e\n --> C:\\a.slang:7:2";
        assert_eq!(errors(slang), [(7, "e"), (2, "e")]);
        assert_eq!(errors("a.hlsl:3:9: error: e\na.hlsl:4:1: warning: w"), [(3, "e"), (9, "e")]);
        assert_eq!(errors("ERROR: a.frag:15: 'X' : undeclared"), [(15, "'X' : undeclared")]);
    }
}
