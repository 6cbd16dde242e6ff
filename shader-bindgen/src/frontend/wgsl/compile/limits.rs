//! The limits on a source, which keep the compilers' recursion within their stack.

use crate::{diagnostics::Problem, frontend::wgsl::outline::Outline};
use std::{mem, path::Path, thread};

/// The most text that one file may have.
pub(super) const MOST_BYTES: usize = 16 << 20;
/// The most files that one shader may read.
pub(super) const MOST_FILES: usize = 4096;
/// The most declarations that one shader may have, with those that it imports.
pub(super) const MOST_ITEMS: usize = 32768;
/// The most modules that may pass one item on to each other.
pub(super) const MOST_PUBLISHERS: usize = 256;
/// The most brackets that may be open at once.
const MOST_BRACKETS: usize = 256;
/// The most operators that one expression may chain, or one `if` with all its branches.
const MOST_OPERATORS: usize = 4096;

/// The operators between one pair of brackets. Each makes the syntax tree one level deeper.
#[derive(Default)]
struct Chain {
    /// Those since the last `;` or `,`.
    length: usize,
    /// The depth of the deepest brackets among those.
    inner_depth: usize,
    /// The `<` that are not closed. They may start a type's arguments, which commas do not end.
    angles: usize,
    greatest_depth: usize,
}

/// Finds the first token that is nested too deeply, and says which limit it passes.
pub(super) fn too_deep(outline: &Outline<'_>) -> Option<(usize, String)> {
    let mut around = Vec::new();
    let mut chain = Chain::default();
    for (at, token) in outline.words(0..outline.len()).enumerate() {
        match token {
            "(" | "[" | "{" => around.push(mem::take(&mut chain)),
            ")" | "]" | "}" => {
                let inner = mem::replace(&mut chain, around.pop().unwrap_or_default());
                chain.inner_depth = chain.inner_depth.max(inner.greatest_depth);
            }
            "<" => chain.angles += 1,
            ">" | ">>" => chain.angles = chain.angles.saturating_sub(token.len()),
            _ => {}
        }
        if token == "else" || token.chars().all(|c| ")]}<>=!&|^~+-*/%.".contains(c)) {
            chain.length += 1;
        }
        chain.greatest_depth = chain.greatest_depth.max(chain.length + chain.inner_depth);
        if around.len() > MOST_BRACKETS {
            return Some((at, format!("brackets are nested more than {MOST_BRACKETS} deep")));
        } else if chain.greatest_depth > MOST_OPERATORS {
            return Some((at, format!("more than {MOST_OPERATORS} operators are chained")));
        } else if token == ";" || token == "}" && outline.token(at + 1) != "else" {
            chain = Chain { greatest_depth: chain.greatest_depth, ..Chain::default() };
        } else if token == "," {
            chain = Chain { length: chain.angles, inner_depth: 0, ..chain };
        }
    }
    None
}

/// Runs a compiler that may panic, on a stack for its deep recursion.
pub(super) fn guarded<T: Send>(
    path: &Path,
    compile: impl FnOnce() -> Result<T, Problem> + Send,
) -> Result<T, Problem> {
    let outcome = thread::scope(|scope| {
        let thread = thread::Builder::new().name("WGSL compiler".into()).stack_size(128 << 20);
        thread.spawn_scoped(scope, compile).map(|thread| thread.join())
    });
    let outcome = outcome.map_err(|error| Problem::io(path, "start a thread for it", &error))?;
    outcome.unwrap_or_else(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str);
        let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("it gave no message");
        let help = "this is a fault in naga, wesl or naga_oil: write that part another way";
        Err(Problem::new(path, format!("the WGSL compiler panicked\n{text}"), help))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error_that_names_the_file() {
        let problem = guarded::<()>(Path::new("lit.wgsl"), || unimplemented!("this")).unwrap_err();
        assert!(problem.to_string().starts_with("lit.wgsl: the WGSL compiler panicked"));
        assert!(problem.message.ends_with("not implemented: this"));
    }
}
