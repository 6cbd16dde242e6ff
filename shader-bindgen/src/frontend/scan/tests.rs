use super::*;
use crate::config::Language;
use std::fs;

/// Scans the first of some files.
fn scan(language: Language, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Scan {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name.as_ref()), text.as_ref()).unwrap();
    }
    let scanner = Scanner::default();
    let syntax = language.syntax();
    let options = ScanOptions::new(syntax);
    scanner.scan(
        scanner.sources.read(&folder.path().join(files[0].0.as_ref()), syntax).unwrap(),
        &options,
    )
}

/// Each scalar constant and then each macro that may be one, with `?` if it may be dead.
fn nominees(scan: &Scan) -> String {
    let constants =
        scan.types.all(|outline| &outline.constants).filter(|(found, _)| found.is_scalar);
    let constants = constants.map(|(found, places)| (&found.name, places[found.run]));
    let macros = scan.macros.iter().map(|found| (&found.definition.name, found.place));
    let marked = constants
        .chain(macros)
        .map(|(name, place)| format!("{name}{}", place.mark.map_or("", |_| "?")));
    marked.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_nominee_is_marked_unless_every_compiler_takes_it_for_live() {
    for (language, source, expected) in [
        (Language::Glsl, "#if true\n#define N 1\n#else\nconst int M = 2;\n#endif", "M? N?"),
        (
            Language::Glsl,
            "#if 0\nsee #else\n#define M 1\n#endif\n#ifndef M\n#define N 2\n#endif",
            "N",
        ),
        (
            Language::Glsl,
            "#define A B + 2\n#if A * 2 == 4\nconst int N = 1;\n#else\nconst int M = 2;\n#endif",
            "N",
        ),
        (Language::Hlsl, "const int U = 1; static const bool A = 1 < 2, B = false;", "A B"),
        (
            Language::Slang,
            "#ifdef GL_core_profile\n#define static\n#endif\nstatic const int A = 1;",
            "A",
        ),
        (
            Language::Hlsl,
            "#define S static\n#define C(n) S const int n##1 = 1;\nC(A) C(B)",
            "A1 B1",
        ),
    ] {
        assert_eq!(nominees(&scan(language, &[("a", source)])), expected, "{source}");
    }
}

#[test]
fn only_macros_that_look_like_constant_expressions_are_nominated() {
    let mut source = "#define BIT(n) (1u << n)\n#define real float\n#define A BIT(2) | real(1)\n\
        #define B true ? 1 : sqrt(2.0)\n#define C A * 2\n#define GUARD\n#define IN layout(location = 0) in\n\
        #define PAIR 1, 2\n#define X gl_FragCoord.x\n#define SELF SELF\n#define CALL shade(1)\n\
        #define BARE BIT\n#define TWICE 1\n#undef TWICE\n#define TWICE 2\n#define OF_TWICE TWICE\n\
        const vec3 V = vec3(1); const int L[1] = { 1 }; struct S { int a; }; const S T = S(1);\n\
        #define H0 (X + X)\n"
        .to_owned();
    assert_eq!(nominees(&scan(Language::Glsl, &[("a", &source)])), "A B C OF_TWICE TWICE");
    source = (0..60)
        .fold("#define H0 1\n".into(), |all, n| format!("{all}#define H{} (H{n} + H{n})\n", n + 1));
    let doubling = scan(Language::Glsl, &[("a", source)]);
    assert!((10..20).contains(&doubling.macros.len()));
    assert_eq!(doubling.macros.len() + doubling.oversized_macros.len(), 61);
}

#[test]
fn an_imported_module_has_its_own_macros_and_names() {
    let files = [
        ("a.slang", "#define SIZE 16\nimport my_lib;\nstatic const int M = N + 1;"),
        (
            "my_lib.slang",
            "#define HIDDEN 1\nstatic const int SIZE = 4; static const int N = SIZE * 2;",
        ),
        ("my-lib.slang", "static const int N = 0;"),
    ];
    assert_eq!(nominees(&scan(Language::Slang, &files)), "SIZE N M SIZE");
}

#[test]
fn a_guarded_header_is_read_once_even_where_it_may_be_dead() {
    let mut files =
        vec![("a".into(), "#ifdef VULKAN\n#include \"0\"\n#endif\nconst int AFTER = 1;".into())];
    for header in 0..2000 {
        let includes: String =
            (header + 1..2000).take(3).map(|next| format!("#include \"{next}\"\n")).collect();
        let text = format!(
            "#ifndef H{header}\n#define H{header}\n{includes}void f{header}() {{}}\n#endif"
        );
        files.push((header.to_string(), text));
    }
    let scan = scan(Language::Glsl, &files);
    assert_eq!((scan.functions().count(), nominees(&scan)), (2000, "AFTER".into()));
}

#[test]
fn a_struct_may_span_conditions_and_files() {
    let main = "struct S {\n#if 0\nbool a;\n#else\nuint a; // Live.\n#endif\n#include \"b\"\n};";
    let declarations = scan(Language::Glsl, &[("a", main), ("b", "bool b;")]).declarations();
    let [a, b] = ["a", "b"].map(|name| declarations.member("S", name).unwrap());
    assert_eq!(
        (a.is_bool(), &a.comment[..], b.is_bool()),
        (false, &["Live.".to_owned()][..], true)
    );
}

#[test]
fn only_what_changes_the_parse_needs_the_compiler() {
    let either =
        |a: &str, b: &str, rest: &str| format!("#ifdef __spirv__\n{a}\n#else\n{b}\n#endif\n{rest}");
    for (source, is_settled) in [
        (either("float a;", "half a;", ""), true),
        (either("#define AT(n) [[vk::binding(n)]]", "#define AT(n)", "AT(1) Texture2D t;"), true),
        (either("#define LOG(x) printf(x);", "#define LOG(x)", "void f() { LOG(\"\") }"), true),
        ("#define END };\nstruct S { int a; END".into(), true),
        (either("void f(int a) {", "void f() {", "}"), false),
        (either("#define FLAG bool", "#define FLAG uint", "FLAG on;"), false),
    ] {
        let scan = scan(Language::Hlsl, &[("a", &source)]);
        assert_eq!((scan.is_settled(), scan.check().is_ok()), (is_settled, true), "{source}");
    }
}

#[test]
fn deep_and_explosive_sources_end() {
    const DEPTH: usize = 3000;
    let lines = |line: fn(usize) -> String| (0..DEPTH).map(line).collect::<String>();
    let nested = |open: &str, close: &str| open.repeat(DEPTH) + &close.repeat(DEPTH);
    let chain = scan(
        Language::Hlsl,
        &[("a", lines(|n| format!("#define M{n} (M{} + 1)\n", n + 1)) + "#define M3000 0")],
    );
    assert_eq!((chain.macros.len(), chain.oversized_macros.len()), (1024, DEPTH + 1 - 1024));
    let namespaces = scan(Language::Hlsl, &[("a", nested("namespace a {", "}"))]);
    assert!(namespaces.check().unwrap_err().message.contains("nested more than 64"));
    let doubling = lines(|n| format!("#define D{n} D{0} D{0};\n", n + 1)) + "D0";
    let calls = format!("#define F(x) x;\n{}", nested("F(", ")"));
    for source in [doubling, calls] {
        assert!(!scan(Language::Hlsl, &[("a", source)]).is_settled());
    }
    let twice = |n: usize| (n.to_string(), format!("#include \"{0}\"\n#include \"{0}\"\n", n + 1));
    let files: Vec<_> = (0..40).map(twice).chain([("40".into(), String::new())]).collect();
    assert!(scan(Language::Hlsl, &files).past_limit.is_some());
}

#[test]
fn no_soup_of_tokens_makes_the_scanner_panic() {
    const TOKENS: &str = "{ } ( ) [ ] < > >> ; , : :: = . ' \" \\ R\"( /* */ // é 1 a F G ## # ... struct enum \
        typedef namespace cbuffer const static var template Store import \n \n \n#if \n#ifdef\tVULKAN\n \n#else\n \
        \n#endif\n \n#define\tF( \n#define\tF(a) \n#define\tG \n#undef \n#include";
    let tokens: Vec<_> = TOKENS.split(' ').collect();
    let mut state = crate::hash::Hash::NEW;
    for _ in 0..500 {
        let mut source = String::new();
        for _ in 0..40 {
            state = state.add(b"next");
            source += tokens[(state.0 >> 32) as usize % tokens.len()];
            source += if state.0 >> 60 == 0 { "" } else { " " };
        }
        scan(Language::Slang, &[("a", source)]);
    }
}
