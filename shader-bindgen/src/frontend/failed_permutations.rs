//! Saying for which permutations a source does not compile.

use super::{job::Job, load::Loaded};
use crate::diagnostics::code;
use std::collections::HashMap;

/// Equal errors stay equal, so that they are reported once. One that every compilation of its
/// source gives is left as it is.
pub(super) fn name(jobs: &[Job], loaded: &mut [Loaded]) {
    let source = |index: usize| (&jobs[index].file.path, &jobs[index].entry.function);
    let (mut counts, mut failures) = (HashMap::new(), HashMap::<_, Vec<usize>>::new());
    for index in (0..jobs.len()).filter(|&index| jobs[index].header.is_none()) {
        *counts.entry(source(index)).or_insert(0) += 1;
        if let Err(problem) = &loaded[index].shader {
            failures.entry((source(index), problem.to_string())).or_default().push(index);
        }
    }
    for ((source, _), failed) in failures {
        let marks = &jobs[failed[0]].file.own.marks;
        if marks.is_empty() || failed.len() == counts[&source] {
            continue;
        }
        let which = match failed.len() - 1 {
            0 => format!(" for {}", describe(marks)),
            more => format!(" for {}, and for {more} more", describe(marks)),
        };
        for index in failed {
            if let Err(problem) = &mut loaded[index].shader {
                let first_line = problem.message.find('\n').unwrap_or(problem.message.len());
                problem.message.insert_str(first_line, &which);
            }
        }
    }
}

/// From marks such as `+@sharp+FAST=1+TAPS=4`.
fn describe(marks: &str) -> String {
    let (variant, axes): (Vec<_>, Vec<_>) =
        marks.split('+').skip(1).partition(|mark| mark.starts_with('@'));
    let variant = variant.first().map(|name| format!("the variant {}", code(&name[1..])));
    let axes = (!axes.is_empty()).then(|| format!("the permutation {}", code(&axes.join(" "))));
    axes.into_iter().chain(variant).collect::<Vec<_>>().join(" of ")
}
