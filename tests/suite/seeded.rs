//! The short forms of the seeded tests of constants and of histories.

use end_to_end::{
    assert_contains,
    project::Project,
    random_constants::{COMPILERS, Judge},
    random_histories, require,
    seeded::own_command,
};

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
