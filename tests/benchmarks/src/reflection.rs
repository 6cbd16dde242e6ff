//! `reflect` against its peers, dropping the result included.

use crate::repository;
use std::{
    env, fs,
    hint::black_box,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

type Reflector = fn(&[u8]) -> bool;

const REFLECTORS: [(&str, Reflector); 5] = [
    ("spirv-reflect-core", |bytes| black_box(spirv_reflect_core::reflect(bytes)).is_ok()),
    ("spirv-reflect", |bytes| black_box(spirv_reflect::ShaderModule::load_u8_data(bytes)).is_ok()),
    ("spirq", |bytes| black_box(spirq::ReflectConfig::new().spv(bytes).reflect()).is_ok()),
    ("rspirv-reflect", |bytes| {
        rspirv_reflect::Reflection::new_from_spirv(bytes).is_ok_and(|module| {
            black_box(module.get_descriptor_sets()).is_ok()
                && black_box(module.get_push_constant_range()).is_ok()
        })
    }),
    ("hop loop", |bytes| {
        let mut at = 20;
        while at < bytes.len() {
            at += (bytes[at + 2] as usize | (bytes[at + 3] as usize) << 8) << 2;
        }
        black_box(at) == bytes.len()
    }),
];

pub fn try_peer(name: &str, file: &str) {
    assert!(REFLECTORS.iter().find(|(own, _)| *own == name).unwrap().1(&fs::read(file).unwrap()));
}

fn modules_in(folder: &Path, into: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            modules_in(&path, into);
        } else if path.extension().is_some_and(|extension| extension == "spv") {
            into.push(path);
        }
    }
}

pub fn compare() {
    let own = tempfile::tempdir().unwrap();
    assert!(
        Command::new("cp")
            .arg("-r")
            .args([&repository().join("tests/cases"), &repository().join("shaders"), own.path()])
            .status()
            .unwrap()
            .success()
    );
    shader_bindgen::Builder::new(own.path()).on_event(|_| {}).refresh_spirv().unwrap();
    let mut files = Vec::new();
    modules_in(own.path(), &mut files);
    env::var_os("SPIRV_CORPUS").inspect(|corpus| modules_in(Path::new(corpus), &mut files));

    let (total, mut failures) = (files.len(), [0; REFLECTORS.len()]);
    files.retain(|file| {
        let accepted = REFLECTORS.map(|(name, _)| {
            let mut child = Command::new(env::current_exe().unwrap());
            child
                .args(["try-peer", name])
                .arg(file)
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
        });
        failures
            .iter_mut()
            .zip(accepted)
            .for_each(|(count, accepted)| *count += usize::from(!accepted));
        !accepted.contains(&false)
    });
    let modules: Vec<Vec<u8>> = files.iter().map(|file| fs::read(file).unwrap()).collect();

    // Each pass goes over all modules, so that the branch predictor cannot learn one by heart.
    let mut best = [f64::MAX; REFLECTORS.len()];
    for _ in 0..if cfg!(debug_assertions) { 15 } else { 200 } {
        for ((_, reflect), best) in REFLECTORS.iter().zip(&mut best) {
            let start = Instant::now();
            modules.iter().for_each(|bytes| assert!(reflect(black_box(bytes))));
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / modules.len() as f64);
        }
    }
    let mean_size = modules.iter().map(Vec::len).sum::<usize>() / modules.len();
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    println!(
        "reflect, {profile}: the {} of {total} modules that all accept, {mean_size} bytes on average",
        modules.len()
    );
    for (((name, _), time), failures) in REFLECTORS.iter().zip(best).zip(failures) {
        println!("  {name:20}{time:8.2} µs{:7.2} times ours; fails on {failures}", time / best[0]);
    }
}
