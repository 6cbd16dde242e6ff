//! Saying for which permutations a source does not compile.

use super::{job::Job, load::Loaded};
use crate::{config::AxisValue, diagnostics::code, model::Compilation};
use std::collections::HashMap;

/// Equal errors stay equal, so that they are reported once. One that every compilation of its
/// source gives is left as it is.
pub(super) fn name(jobs: &[Job], loaded: &mut [Loaded]) {
    let source = |index: usize| (&jobs[index].file.path, &jobs[index].entry.function);
    let mut counts = HashMap::new();
    let mut failures = HashMap::<_, Vec<usize>>::new();
    for index in (0..jobs.len()).filter(|&index| jobs[index].header.is_none()) {
        *counts.entry(source(index)).or_insert(0) += 1;
        if let Err(problem) = &loaded[index].shader {
            failures.entry((source(index), problem.to_string())).or_default().push(index);
        }
    }
    for ((source, _), failed) in failures {
        let compilation = &jobs[failed[0]].file.compilation;
        if !compilation.is_marked() || failed.len() == counts[&source] {
            continue;
        }
        let which = match failed.len() - 1 {
            0 => format!(" for {}", describe(compilation)),
            more => format!(" for {}, and for {more} more", describe(compilation)),
        };
        for index in failed {
            if let Err(problem) = &mut loaded[index].shader {
                let first_line = problem.message.find('\n').unwrap_or(problem.message.len());
                problem.message.insert_str(first_line, &which);
            }
        }
    }
}

fn describe(compilation: &Compilation) -> String {
    let mut parts = Vec::new();
    if !compilation.permutation.is_empty() {
        let values: Vec<_> = compilation.permutation.iter().map(AxisValue::to_string).collect();
        parts.push(format!("the permutation {}", code(&values.join(" "))));
    }
    if let Some(variant) = &compilation.pipeline_variant {
        parts.push(format!("the variant {}", code(&variant.name)));
    }
    parts.join(" of ")
}
