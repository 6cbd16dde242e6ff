//! The files of a history. Each dial in them changes something else in the output: a comment, a
//! member, a constant that no code uses, or only the code.

use super::steps::DIAL;
use crate::seeded::Dialect;
use fastrand::Rng;

/// Sets each `@` to a dial.
fn with_dials(template: &str, rng: &mut Rng) -> String {
    let mut parts = template.split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| format!("{text}{DIAL}{}{part}", rng.u8(1..7)))
}

/// `name` is `a`, `b` or `c`, or `d`, which is included only if it is there.
pub fn header(name: &str, dialect: Dialect, rng: &mut Rng) -> String {
    let (upper, storage) =
        (name.to_uppercase(), if dialect == Dialect::Glsl { "" } else { "static " });
    let inner = match name {
        "a" | "b" if rng.u8(..3) > 0 => "#include \"c.h\"\n",
        "a" | "b" => "#if LEVEL > 1\n#include \"c.h\"\n#endif\n",
        _ => "",
    };
    let template = format!(
        "#ifndef {upper}_H\n#define {upper}_H\n{inner}\
         // Note @.\nstruct {upper} {{ float first; float m@; }};\n\
         #define {upper}_USED @\n\
         #if LEVEL == 2\n#undef {upper}_USED\n#define {upper}_USED @\n#endif\n\
         {storage}const int {upper}_UNUSED = @ + {upper}_USED;\n#endif\n"
    );
    with_dials(&template, rng)
}

pub fn module(rng: &mut Rng) -> String {
    let template = "module m;\n// Note @.\npublic struct M { public float first; public float m@; };\n\
                    public static const int M_UNUSED = @;\npublic int scale() { return @; }\n";
    with_dials(template, rng)
}

pub fn source(dialect: Dialect, rng: &mut Rng) -> String {
    let first = if rng.bool() { "a.h" } else { "lib/a.h" };
    let template = match dialect {
        Dialect::Glsl => format!(
            "#version 450\n{}#include \"{first}\"\n#include \"b.h\"\n#define OWN @\n\
             layout(binding = 0) buffer Data {{ A a; B b; float m@; }} data;\n\
             void main() {{ data.a.first = float(A_USED + B_USED + @); }}\n",
            if rng.bool() { "#extension GL_GOOGLE_include_directive : require\n" } else { "" }
        ),
        _ => {
            let (more, member, term) = match dialect {
                Dialect::Slang => ("import m;\n", "M m;", "scale()"),
                Dialect::HlslByDxc => {
                    ("#if __has_include(\"d.h\")\n#include \"d.h\"\n#endif\n", "", "1")
                }
                _ => ("", "", "1"),
            };
            let second = match dialect {
                Dialect::HlslByGlslang => "#include \"b.h\"",
                _ => "#define SECOND \"b.h\"\n#include SECOND",
            };
            format!(
                "#include \"{first}\"\n{second}\n{more}#define OWN @\n\
                 struct Data {{ A a; B b; {member} float m@; }};\n\
                 [[vk::binding(0)]] RWStructuredBuffer<Data> data;\n[numthreads(1, 1, 1)]\n\
                 void main() {{ data[0].a.first = A_USED + B_USED + {term} + @; }}\n"
            )
        }
    };
    // A byte order mark makes the command compile a copy.
    let mark = if rng.u8(..6) == 0 { "\u{feff}" } else { "" };
    format!("{mark}{}", with_dials(&template, rng))
}
