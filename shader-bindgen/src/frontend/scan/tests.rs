use super::*;
use crate::{config::Language, frontend::compilers::Scratch};
use std::{fmt::Write, fs};

/// Scans the first of some files.
fn scan(language: Language, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Scan {
    let folder = Scratch::new(None).unwrap();
    for (name, text) in files {
        fs::write(folder.file(name.as_ref()), text.as_ref()).unwrap();
    }
    let (scanner, syntax) = (Scanner::default(), language.frontend().syntax());
    let (include_dirs, defines, unread_flags) = Default::default();
    let options = ScanOptions { syntax, include_dirs, defines, unread_flags, listed: None };
    scanner.scan(scanner.sources.read(&folder.file(files[0].0.as_ref()), syntax).unwrap(), &options)
}

/// Each nominee, with `?` if it may be dead.
fn nominees(scan: &Scan) -> String {
    let mut text = String::new();
    for nominee in &scan.nominees {
        write!(text, "{}{} ", nominee.name, nominee.mark.map_or("", |_| "?")).unwrap();
    }
    text.trim().into()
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
        (Language::Wgsl, "const A = 4; const B: f32 = A * 2;", "A B"),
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
    assert_eq!(nominees(&scan(Language::Glsl, &[("a", &source)])), "A B C");
    let found = scan(Language::Glsl, &[("a", &source)]).macros;
    let names: Vec<_> = found.iter().map(|own| &*own.definition.name).collect();
    assert_eq!(names, ["A", "B", "C", "OF_TWICE", "TWICE"]);
    source = (0..60)
        .fold("#define H0 1\n".into(), |all, n| format!("{all}#define H{} (H{n} + H{n})\n", n + 1));
    assert!((10..20).contains(&scan(Language::Glsl, &[("a", source)]).nominees.len()));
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
