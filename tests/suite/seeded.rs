//! The short forms of the seeded tests of constants, histories, sources and records.

use end_to_end::{
    assert_contains,
    project::Project,
    random_constants::{COMPILERS, Judge},
    random_histories, require,
    seeded::own_command,
    tools,
};
use fastrand::Rng;

#[test]
fn random_constants_are_what_the_shader_computes() {
    let judge = require!(Judge::new(&own_command()));
    // In seed 18, DXC finds a header beside an outer includer, and another in an include folder.
    // In seed 15, the older glslang makes a variable of each `const static`.
    for seed in (0..COMPILERS).chain([15, 18]) {
        let equal = judge.check(seed).unwrap_or_else(|failure| panic!("{failure}"));
        assert!(equal > 50, "seed {seed} compared only {equal}");
    }
}

#[test]
fn a_wrong_value_a_wrong_type_and_a_missing_constant_are_caught() {
    let project = Project::default();
    let tampering = |name, edit: &str| {
        let script = format!("{:?} \"$@\" && /bin/sed -i -E '{edit}' shaders.rs", own_command());
        Judge::new(&project.script(name, &script))
    };
    for (name, edit) in [
        ("value", r"s/(K[0-9]+: u32 = ).*;/\1123456;/"),
        ("type", r"s/(K[0-9]+: )i32/\1i64/"),
        ("missing", r"s/K([0-9]+: f32)/GONE\1/"),
    ] {
        let differences = require!(tampering(name, edit)).compare(0).unwrap().differences;
        assert!(!differences.is_empty(), "{name}");
        assert!(differences.iter().all(|it| it.is_missing() == (name == "missing")), "{name}");
    }
}

#[test]
fn a_warm_cache_gives_what_no_cache_gives() {
    let (mut steps, mut changes, mut errors) = (0, 0, 0);
    for (seed, length) in [(0, 25), (1, 6), (2, 5), (3, 5)] {
        require!(random_histories::compiler_of(seed));
        let tally = random_histories::check(&own_command(), seed, length)
            .unwrap_or_else(|failure| panic!("{failure}"));
        steps += tally.steps;
        changes += tally.changes;
        errors += tally.errors;
    }
    assert!(changes > steps / 4 && errors < steps / 4, "{changes} and {errors} of {steps}");
}

#[test]
fn a_stale_output_is_caught() {
    require!(random_histories::compiler_of(0));
    let project = Project::default();
    let lazy = "case \"$*\" in *--cache-dir*) [ -e warm/shaders.rs ] && exit;; esac";
    let program = project.script("lazy", &format!("{lazy}\nexec {:?} \"$@\"", own_command()));
    let failure = random_histories::check(&program, 0, 25).unwrap_err();
    assert_contains!(failure, "seed 0, step", "these steps are enough");
}

/// Code that compiles, and that a careless reader loses its place in. `$` stands for a number.
const OBSTACLES: [&str; 9] = [
    "#ifdef VULKAN\nfloat f$(float a, float b) {\n#else\nfloat f$(float a) {\n#endif\nreturn a; }",
    "#ifndef __spirv__\nstruct T$ {\n#else\nstruct T$ { int b;\n#endif\nint a; };",
    "#define END$ };\nstruct T$ { float x; END$",
    "#define OPEN$(name) float name(float a) {\nOPEN$(f$) return a; }",
    "#if 0\nit's { not ( code\n#endif",
    "/* { ( \" */ // } \\\n ) ]",
    "#define UNUSED$ \"\\\" {\"",
    "#define LOOP$(i) for (int i = 0; i < 2; i++) {\nvoid f$() { LOOP$(k) } }",
    "float f$(float a) { return a < 1.0 ? 2.0 : a; }",
];

/// The same, for Slang, and but for the last for HLSL.
const LITERALS: [&str; 3] = [
    "bool f$(int c) { return c == '(' || c == '\\'' || c == '\"'; }",
    "void f$(int x) { printf(\"5\\\" tall {%d\", x); }",
    "void f$(int x) { printf(R\"x(\" { )\" %d)x\", x); }",
];

/// A compute shader, and some lines that its Rust must have.
fn random_source(rng: &mut Rng, extension: &str) -> (String, Vec<String>) {
    let is_glsl = extension == "comp";
    let constant = if is_glsl { "const" } else { "static const" };
    let mut source = String::from(if is_glsl { "#version 450\n" } else { "" });
    source += &format!("#define CONSTANT(n, v) {constant} int K##n = v;\n");
    source += "#define FLAGS(name, member) struct name { bool member; };\n";
    let literals = match extension {
        "slang" => &LITERALS[..],
        "hlsl" => &LITERALS[..2],
        _ => &[],
    };
    let obstacles = [&OBSTACLES[..], literals].concat();
    let mut expected = Vec::new();
    let mut body = String::new();
    for n in 0..12 {
        source += &rng.choice(&obstacles).unwrap().replace('$', &n.to_string());
        let value = rng.i32(-999..1000);
        source += &format!("\n\n// Constant {n}.\n");
        source += &match rng.u8(..3) {
            0 => format!("CONSTANT({n}, {value})\n"),
            1 => format!("#define K{n} ({value})\n"),
            _ => format!("{constant} int K{n} = {value};\n"),
        };
        source += &match rng.bool() {
            true => format!("FLAGS(S{n}, on{n})\n"),
            false => format!("struct S{n} {{ bool on{n}; }};\n"),
        };
        source += &match is_glsl {
            true => format!("layout(binding = {n}) buffer B{n} {{ S{n} b{n}[]; }};\n"),
            false => format!("RWStructuredBuffer<S{n}> b{n};\n"),
        };
        body += &format!("b{n}[0].on{n} = true; ");
        expected.push(format!(
            "Constant {n}. /// /// The shader's `K{n}`. pub const K{n}: i32 = {value};"
        ));
        expected.push(format!("pub on{n}: Bool32"));
    }
    let attributes = if is_glsl { "" } else { "[shader(\"compute\")] [numthreads(1, 1, 1)]" };
    (format!("{source}{attributes} void main() {{ {body}}}\n"), expected)
}

#[test]
fn random_sources_lose_no_declaration_with_a_compiler_or_without() {
    require!(tools::compilers().and(tools::dxc()).and(tools::slangc()));
    let project = Project::default();
    let mut expected = Vec::new();
    for (seed, extension) in ["comp", "hlsl", "slang"].repeat(2).into_iter().enumerate() {
        let (source, lines) = random_source(&mut Rng::with_seed(seed as u64), extension);
        project.write(&format!("shaders/seed{seed}.{extension}"), source);
        expected.push(lines);
    }
    let run = |mut command: std::process::Command, arguments: &str| {
        tools::succeed(command.current_dir(project.path("")).args(arguments.split(' ')))
    };
    let generate = "generate shaders --bool32 --strict --allow compiler -o shaders.rs";
    run(tools::command(), generate);
    let compiled = project.read("shaders.rs");
    let words: Vec<_> = compiled.split_whitespace().collect();
    let rust = words.join(" ").replace("super::", "").replace("support::", "");
    for (seed, lines) in expected.iter().enumerate() {
        let module = rust.split(&format!("pub mod seed{seed} ")).nth(1).unwrap();
        let module = module.split("pub mod seed").next().unwrap();
        for line in lines {
            let scope = if line.contains("const") { module } else { &rust };
            assert!(scope.contains(line), "seed {seed} lacks {line}");
        }
    }
    assert!((0..12).all(|n| !rust.contains(&format!("pub on{n}: u32"))));
    run(tools::command(), "compile shaders");
    run(tools::command_without_compilers(), generate);
    assert!(project.read("shaders.rs") == compiled);
}

#[test]
fn a_damaged_record_gives_the_same_rust_or_an_error() {
    let project = Project::default();
    for name in ["spawn.comp", "emitter.glsl", "spawn.comp.spv", "spawn.comp.spv.record"] {
        let stored = end_to_end::repository("tests/stored/0.2.0/shaders").join(name);
        project.write(&format!("shaders/{name}"), std::fs::read(stored).unwrap());
    }
    let generate = || {
        let mut command = tools::command_without_compilers();
        command.current_dir(project.path("")).args(["generate", "shaders", "--strict", "-DRATE=5"]);
        command.output().unwrap()
    };
    let sound = generate();
    assert!(sound.status.success(), "{}", tools::text(&sound));
    let record = project.read("shaders/spawn.comp.spv.record").into_bytes();
    let mut rng = Rng::with_seed(0);
    for _ in 0..40 {
        let mut damaged = record.clone();
        let at = rng.usize(..record.len());
        match rng.u8(..3) {
            0 => damaged.truncate(at),
            1 => damaged[at] |= 0x80,
            _ => drop(damaged.splice(at..at, *b"\n<<<<<<< HEAD\n")),
        }
        project.write("shaders/spawn.comp.spv.record", &damaged);
        let result = generate();
        let is_refused =
            result.status.code() == Some(1) && tools::text(&result).contains("spawn.comp");
        assert!(
            is_refused || result.stdout == sound.stdout,
            "{}",
            String::from_utf8_lossy(&damaged)
        );
    }
}
