//! Ten times the input, in three directions. This runs in the dev profile.

use crate::{
    builds::typical_modules,
    measure::{first_run, mean},
};
use std::{fs, path::Path};

/// A compute shader with `blocks` buffers of `members` padded members, all of them read.
fn module(folder: &Path, blocks: u32, members: u32) {
    let (mut annotations, mut types, mut body) = (Vec::new(), Vec::new(), Vec::new());
    let add = |section: &mut Vec<u32>, opcode: u32, operands: &[u32]| {
        section.push(opcode | (operands.len() as u32 + 1) << 16);
        section.extend(operands);
    };
    let [main, void, function, float, label] = [1, 2, 3, 4, 5];
    add(&mut annotations, 15, &[5, main, u32::from_le_bytes(*b"main"), 0]);
    add(&mut types, 19, &[void]);
    add(&mut types, 33, &[function, void]);
    add(&mut types, 22, &[float, 32]);
    add(&mut body, 54, &[void, main, 0, function]);
    add(&mut body, 248, &[label]);
    for binding in 0..blocks {
        let [block, pointer, variable, loaded] = [6, 7, 8, 9].map(|id| id + 4 * binding);
        (0..members).for_each(|member| add(&mut annotations, 72, &[block, member, 35, member * 8]));
        add(&mut annotations, 71, &[variable, 33, binding]);
        add(&mut types, 30, &[vec![block], vec![float; members as usize]].concat());
        add(&mut types, 32, &[pointer, 12, block]);
        add(&mut types, 59, &[pointer, variable, 12]);
        add(&mut body, 61, &[block, loaded, variable]);
    }
    add(&mut body, 253, &[]);
    add(&mut body, 56, &[]);
    let words =
        [vec![0x0723_0203, 0x1_0300, 0, 6 + 4 * blocks, 0], annotations, types, body].concat();
    fs::create_dir_all(folder.join("shaders")).unwrap();
    fs::write(
        folder.join("shaders/a.spv"),
        words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>(),
    )
    .unwrap();
}

fn compare(what: &str, make: impl Fn(&Path, u32)) {
    let [small, large] = [1, 10].map(|scale| {
        let folder = tempfile::tempdir().unwrap();
        make(folder.path(), scale);
        folder
    });
    // Ten small runs stand round each large one, so that both sides see the same noise for as long.
    let (mut small_runs, mut large_runs) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        small_runs.extend((0..5).map(|_| first_run(small.path())));
        large_runs.push(first_run(large.path()));
        small_runs.extend((0..5).map(|_| first_run(small.path())));
    }
    let [small, large] = [&small_runs, &large_runs].map(|runs| mean(runs));
    let (time, memory) = (large.cpu / small.cpu, large.peak_mib / small.peak_mib);
    println!(
        "{what}: {time:.1} times the CPU ({:.2} s), {memory:.1} times the memory ({:.0} MiB)",
        large.cpu, large.peak_mib
    );
}

pub fn ten_times() {
    compare("1,000 to 10,000 modules", |folder, scale| {
        typical_modules(folder, 1000 * scale as usize)
    });
    compare("200 to 2,000 blocks in a module", |folder, scale| module(folder, 200 * scale, 8));
    compare("1,500 to 15,000 members in a block", |folder, scale| module(folder, 1, 1500 * scale));
}
