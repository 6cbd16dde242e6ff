//! The scanner, on one text as each C-like language. What follows a form feed is the file `b`.
#![no_main]

mod sandbox;

libfuzzer_sys::fuzz_target!(init: sandbox::hide_compilers(), |bytes: &[u8]| {
    let mut texts = bytes.splitn(2, |&byte| byte == 0x0c);
    let source = texts.next().unwrap_or_default();
    let included = texts.next().unwrap_or_default();
    sandbox::generate(&[
        ("a.comp", source),
        ("a.hlsl", source),
        ("a.slang", source),
        ("b", included),
        ("b.slang", included),
    ]);
});
