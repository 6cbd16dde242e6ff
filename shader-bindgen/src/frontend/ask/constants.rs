//! A source's constants: the scanner's nominees, with the values that the compiler gives them.

use super::probe::{self, Answer, Question};
use crate::{
    diagnostics::Problem,
    frontend::{
        compilers::compile::{Compilation, Compiled},
        scan::{ModuleId, Nominee, Scan},
    },
    model::Constant,
};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub(in crate::frontend) struct Scalars {
    pub constants: Vec<Constant>,
    /// The nominated names that are dead or do not compile, so that no other probe need ask.
    pub ruled_out: HashSet<String>,
}

/// `compilation.job` must be scanned with the compiler's list of files.
pub(in crate::frontend) fn from_compiler(
    compilation: Compilation<'_>,
    compiled: &Compiled,
) -> Result<Scalars, Problem> {
    let (job, tool) = (compilation.job, compilation.compiler.tool);
    if job.scan.nominees.is_empty() {
        return Ok(Scalars::default());
    }
    let Some(setup) = job.language.frontend().probe(tool, job, compiled.target) else {
        return Ok(Scalars::default());
    };
    let nominees = [job.scan.nominees.clone(), contested_imports(&job.scan)].concat();
    let asked: Vec<_> =
        nominees.iter().map(|nominee| questions(nominee, setup.has_untyped_literals)).collect();
    let mut answers = probe::ask(compilation, compiled, &setup, &asked.concat())?.into_iter();
    let answers =
        asked.iter().map(|own| typed(&answers.by_ref().take(own.len()).collect::<Vec<_>>()));
    let answered: Vec<_> = nominees.iter().zip(answers).collect();
    let (live, others): (Vec<_>, Vec<_>) =
        answered.iter().copied().partition(|(_, answer)| answer.is_live());
    let live: HashSet<_> = live.into_iter().map(|(nominee, _)| &nominee.name).collect();
    let others = others.into_iter().map(|(nominee, _)| &nominee.name);
    let ruled_out = others.filter(|name| !live.contains(name)).cloned().collect();
    Ok(Scalars { constants: resolve(answered.into_iter()), ruled_out })
}

/// Where only imported modules declare a name, and several do, the source is asked which it sees.
fn contested_imports(scan: &Scan) -> Vec<Nominee> {
    let groups = by_name(scan.nominees.iter().map(|nominee| (nominee, ())));
    let contested = groups.into_values().filter(|group| {
        let modules = || group.iter().map(|(nominee, _)| nominee.module);
        !modules().any(|module| module == ModuleId::SOURCE)
            && modules().any(|module| module != group[0].0.module)
    });
    contested.map(|group| Nominee { name: group[0].0.name.clone(), ..Nominee::default() }).collect()
}

fn questions(nominee: &Nominee, has_untyped_literals: bool) -> Vec<Question> {
    let (name, is_macro) = (&nominee.name, nominee.macro_body.is_some());
    let casts: &[&str] = if is_macro && has_untyped_literals { &CASTS } else { &[] };
    let question = |expression| Question {
        expression,
        module: nominee.module,
        mark: nominee.mark,
        needs_macro: is_macro.then(|| name.clone()),
        hidden_by_macro: (!is_macro).then(|| name.clone()),
        ..Question::default()
    };
    let cast = casts.iter().map(|cast| format!("{cast}({name})"));
    [name.clone()].into_iter().chain(cast).map(question).collect()
}

/// What [`typed`] needs after the value itself.
pub(in crate::frontend) const CASTS: [&str; 2] = ["(int64_t)", "(float)"];

/// A literal without a type loses bits when it is printed as it is, so its casts give the value.
/// An integer then gets the first of `int`, `uint` and `int64_t` that holds it.
pub(in crate::frontend) fn typed(answers: &[Answer]) -> Answer {
    let &[Answer::Scalar(scalar, _), as_long, as_float] = answers else { return answers[0] };
    match (scalar.kind, scalar.bits, as_long) {
        (ScalarKind::Float, 32, _) => as_float,
        (ScalarKind::Int, 32, Answer::Scalar(_, bits)) if i32::try_from(bits as i64).is_ok() => {
            Answer::Scalar(scalar, bits)
        }
        (ScalarKind::Int, 32, Answer::Scalar(_, bits)) if u32::try_from(bits).is_ok() => {
            Answer::Scalar(Scalar::new(ScalarKind::Uint, 32), bits)
        }
        (ScalarKind::Int, 32, Answer::Scalar(..)) => as_long,
        _ => answers[0],
    }
}

/// A macro and a constant of one name are two things.
fn by_name<'a, T>(
    items: impl Iterator<Item = (&'a Nominee, T)>,
) -> BTreeMap<(bool, &'a str), Vec<(&'a Nominee, T)>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (nominee, item) in items {
        groups
            .entry((nominee.macro_body.is_some(), &*nominee.name))
            .or_default()
            .push((nominee, item));
    }
    groups
}

/// A name has a value if all its live declarations agree. The source's own hide imported ones.
fn resolve<'a>(answered: impl Iterator<Item = (&'a Nominee, Answer)>) -> Vec<Constant> {
    let live = answered.filter(|(_, answer)| answer.is_live());
    let groups = by_name(live.map(|(nominee, answer)| (nominee, constant(nominee, answer))));
    let agreed = |group: Vec<(&Nominee, Option<Constant>)>| {
        let is_own = |nominee: &Nominee| nominee.module == ModuleId::SOURCE;
        let has_own = group.iter().any(|(nominee, _)| is_own(nominee));
        let mut seen = group.iter().filter(|(nominee, _)| is_own(nominee) || !has_own);
        let (first, constant) =
            seen.next().and_then(|(first, constant)| Some((first, constant.clone()?)))?;
        let is_same =
            |other: &Constant| (other.scalar, other.bits()) == (constant.scalar, constant.bits());
        let agrees = seen.all(|(other, value)| {
            other.macro_body == first.macro_body && value.as_ref().is_some_and(is_same)
        });
        let mut equal =
            group.iter().filter_map(|(_, other)| other.as_ref()).filter(|other| is_same(other));
        agrees.then(|| equal.find(|other| !other.comment.is_empty()).unwrap_or(&constant).clone())
    };
    groups.into_values().filter_map(agreed).collect()
}

fn constant(nominee: &Nominee, answer: Answer) -> Option<Constant> {
    let Answer::Scalar(scalar, bits) = answer else { return None };
    let value = Constant::value_of(scalar, bits)?;
    Some(Constant { name: nominee.name.clone(), scalar, value, comment: nominee.comment.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(words: &str) -> Vec<Answer> {
        words.split(' ').map(|word| Answer::decode(word).unwrap()).collect()
    }

    #[test]
    fn an_untyped_literal_gets_the_first_type_that_holds_it() {
        for (printed, expected) in [
            ("i32=ffffffff i64=ffffffff f32=0", "u32=ffffffff"),
            ("i32=2a05f200 i64=12a05f200 f32=0", "i64=12a05f200"),
            ("f32=3dcccccc i64=0 f32=3dcccccd", "f32=3dcccccd"),
            ("u32=1 i64=1 f32=0", "u32=1"),
        ] {
            assert_eq!(typed(&answers(printed)).encode(), expected);
        }
    }

    #[test]
    fn a_name_needs_one_live_meaning() {
        let values = |declared: [(usize, Option<&str>); 2], words| -> Vec<u64> {
            let nominees = declared.map(|(module, body)| Nominee {
                module: ModuleId(module),
                macro_body: body.map(Into::into),
                ..Nominee::default()
            });
            resolve(nominees.iter().zip(answers(words))).iter().map(Constant::bits).collect()
        };
        assert_eq!(values([(1, None), (0, None)], "i32=4 i32=8"), [8]);
        assert_eq!(values([(1, None), (0, None)], "i32=4 other"), [0_u64; 0]);
        assert_eq!(values([(1, None), (2, None)], "i32=4 i32=8"), [0_u64; 0]);
        assert_eq!(values([(0, Some("1")), (0, Some("2"))], "dead i32=2"), [2]);
        assert_eq!(values([(0, Some("1")), (0, Some("2"))], "i32=2 i32=2"), [0_u64; 0]);
    }
}
