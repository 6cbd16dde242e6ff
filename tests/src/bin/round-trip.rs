//! `round-trip FIRST_SEED BLOCKS [FOLDER]` runs the round trip at length.
//! With a folder it only builds the programs, to be run on a machine with another GPU.

use end_to_end::{
    project::Project,
    round_trip::{self, BLOCKS_PER_SHADER, Case},
};
use std::{env, fs, path::Path, process::ExitCode};

const SHADERS_PER_PROGRAM: usize = 50;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [Some(first), Some(blocks)] = [0, 1].map(|index| arguments.get(index)?.parse::<u64>().ok())
    else {
        eprintln!("usage: round-trip FIRST_SEED BLOCKS [FOLDER]");
        return ExitCode::from(2);
    };
    let seeds: Vec<u64> = (first..first + blocks.div_ceil(BLOCKS_PER_SHADER)).collect();
    let mut status = ExitCode::SUCCESS;
    for seeds in seeds.chunks(SHADERS_PER_PROGRAM) {
        let cases: Vec<Case> = seeds.iter().map(|seed| Case::random(*seed)).collect();
        let result = match arguments.get(2) {
            None => round_trip::check(&cases, |code| code),
            Some(folder) => {
                let project = Project::default();
                let copy = |program| {
                    fs::copy(program, Path::new(folder).join(format!("round-trip-{}", seeds[0])))
                };
                round_trip::build(&project, &cases, |code| code)
                    .and_then(|program| copy(program).map(drop).map_err(|error| error.to_string()))
            }
        };
        println!(
            "seeds {} to {}: {}",
            seeds[0],
            seeds[seeds.len() - 1],
            result.as_ref().map_or_else(String::as_str, |()| "ok")
        );
        status = if result.is_ok() { status } else { ExitCode::FAILURE };
    }
    status
}
