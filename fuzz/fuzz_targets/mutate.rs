//! Changes that keep a module a sequence of instructions, so that they get past the first checks.

use fastrand::Rng;

const HEADER_WORDS: usize = 5;

fn instructions(words: &[u32]) -> Vec<Vec<u32>> {
    let (mut all, mut rest) = (Vec::new(), words);
    while let Some((own, after)) =
        rest.first().and_then(|first| rest.split_at_checked((*first as usize >> 16).max(1)))
    {
        all.push(own.to_vec());
        rest = after;
    }
    all
}

fn change(all: &mut Vec<Vec<u32>>, rng: &mut Rng) {
    // Half the time among the annotations and types, which matter most.
    let globals =
        all.iter().position(|words| words[0] & 0xffff == 54).filter(|end| *end > 0 && rng.bool());
    let (at, other) = (rng.usize(..globals.unwrap_or(all.len())), rng.usize(..all.len()));
    let (operand, borrowed) =
        (rng.usize(..all[at].len()), all[other][rng.usize(..all[other].len())]);
    match rng.u8(..10) {
        0 => drop(all.remove(at)),
        1 => all.insert(at, all[other].clone()),
        2 => all.swap(at, other),
        3 => all[at].push(borrowed),
        4 => all[at].truncate(operand + 1),
        5 => all[at][0] = all[other][0],
        6 => {
            all[at][operand] =
                [0, 1, 2, 3, 4, 8, 12, 16, 64, 1 << 31, u32::MAX - 3, u32::MAX][rng.usize(..12)]
        }
        7 => all[at][operand] = all[at][operand].wrapping_add_signed(rng.i32(-8..=8)),
        _ => all[at][operand] = borrowed,
    }
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let words: Vec<u32> = data[..size]
        .chunks_exact(4)
        .map(|word| u32::from_le_bytes(word.try_into().unwrap()))
        .collect();
    let mut all = instructions(words.get(HEADER_WORDS..).unwrap_or_default());
    if all.len() < 4 || rng.u8(..8) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    (0..rng.u8(1..4)).for_each(|_| change(&mut all, &mut rng));
    all.iter_mut().for_each(|words| words[0] = words[0] & 0xffff | (words.len() as u32) << 16);
    let bytes: Vec<u8> = words[..HEADER_WORDS]
        .iter()
        .chain(all.iter().flatten())
        .flat_map(|word| word.to_le_bytes())
        .take(max_size)
        .collect();
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
});
