//! The reader of records, beside a real source and its `.spv`.
#![no_main]

mod sandbox;

libfuzzer_sys::fuzz_target!(init: sandbox::hide_compilers(), |record: &[u8]| {
    sandbox::generate(&[
        ("spawn.comp", include_bytes!("../../tests/stored/0.2.0/shaders/spawn.comp")),
        ("emitter.glsl", include_bytes!("../../tests/stored/0.2.0/shaders/emitter.glsl")),
        ("spawn.comp.spv", include_bytes!("../../tests/stored/0.2.0/shaders/spawn.comp.spv")),
        ("spawn.comp.spv.record", record),
    ]);
});
