//! `seeded constants|histories|edits|encase FIRST_SEED COUNT [COMMAND]` runs a seeded test at length, until it
//! has compared so many constants, steps, edits or structs. `COMMAND` is another release of
//! `shader-bindgen`, for the first two.

use end_to_end::{
    random_constants::{self, Judge},
    random_encase, random_histories,
    reloading::random_edits,
    seeded,
};
use std::{env, path::PathBuf, process::ExitCode};

const STEPS_PER_HISTORY: usize = 25;
const EDITS_PER_SEED: usize = 50;
const STRUCTS_PER_SEED: usize = 100;
/// A failure is slow, since it is shrunk.
const MOST_FAILURES: usize = 8;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let number = |index: usize| arguments.get(index)?.parse::<u64>().ok();
    let program = || arguments.get(3).map_or_else(seeded::own_command, PathBuf::from);
    match (arguments.first().map(String::as_str), number(1), number(2)) {
        (Some("constants"), Some(first), Some(count)) => {
            let judge = Judge::new(&program()).unwrap();
            run(first, count, |seed| {
                let (equal, compiler) = (judge.check(seed)?, random_constants::compiler_of(seed)?);
                println!("seed {seed}, {:?} by {}: {equal} equal", compiler.dialect, compiler.tool);
                Ok(equal)
            })
        }
        (Some("histories"), Some(first), Some(count)) => {
            let program = program();
            run(first, count, |seed| {
                let tally = random_histories::check(&program, seed, STEPS_PER_HISTORY)?;
                let compiler = random_histories::compiler_of(seed)?;
                println!("seed {seed}, {:?} by {}: {tally:?}", compiler.dialect, compiler.tool);
                Ok(tally.steps)
            })
        }
        (Some("edits"), Some(first), Some(count)) => run(first, count, |seed| {
            let tally = random_edits::check(seed, EDITS_PER_SEED)?;
            println!("seed {seed}, {:?}: {tally:?}", random_edits::Setup::of_seed(seed));
            Ok(tally.edits)
        }),
        (Some("encase"), Some(first), Some(count)) => run(first, count, |seed| {
            random_encase::check(seed, STRUCTS_PER_SEED)?;
            println!("seed {seed}: {STRUCTS_PER_SEED} equal");
            Ok(STRUCTS_PER_SEED)
        }),
        _ => {
            eprintln!("usage: seeded constants|histories|edits|encase FIRST_SEED COUNT [COMMAND]");
            ExitCode::from(2)
        }
    }
}

fn run(first: u64, count: u64, check: impl Fn(u64) -> Result<usize, String>) -> ExitCode {
    let (mut seed, mut compared, mut failures) = (first, 0, 0);
    while (compared as u64) < count && failures < MOST_FAILURES {
        match check(seed) {
            Ok(more) => compared += more,
            Err(failure) => {
                println!("{failure}");
                failures += 1;
            }
        }
        seed += 1;
    }
    println!("{} seeds: {compared} compared without a difference; {failures} failed", seed - first);
    ExitCode::from(u8::from(failures > 0))
}
