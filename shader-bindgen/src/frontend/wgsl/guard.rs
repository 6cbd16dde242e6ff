//! A compiler's panic as an error.

use crate::diagnostics::Problem;
use std::{path::Path, thread};

/// Runs a compiler that may panic, on a stack for its deep recursion.
pub(super) fn guarded<T: Send>(
    path: &Path,
    compile: impl FnOnce() -> Result<T, Problem> + Send,
) -> Result<T, Problem> {
    let outcome = thread::scope(|scope| {
        let thread = thread::Builder::new().name("WGSL compiler".into()).stack_size(64 << 20);
        thread.spawn_scoped(scope, compile).map(|thread| thread.join())
    });
    let outcome = outcome.map_err(|error| Problem::io(path, "start a thread for it", &error))?;
    outcome.unwrap_or_else(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str);
        let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or_default();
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
