//! Random declarations of constants, under random conditions.

use super::expressions::{Expressions, Kind};
use crate::seeded::Dialect;
use fastrand::Rng;

/// Macros that flags, sources and headers compete to define. The last is only ever tested.
pub const SETTINGS: [&str; 5] = ["S0", "S1", "S2", "S3", "SWITCH"];

/// Some compilers define each, but the last.
const PREDEFINED: [&str; 10] = [
    "VULKAN",
    "GL_core_profile",
    "GL_ES",
    "GL_EXT_scalar_block_layout",
    "__SLANG__",
    "__hlsl_dx_compiler",
    "__spirv__",
    "__HLSL_VERSION",
    "__cplusplus",
    "NEVER",
];

/// What is asked of a constant's twin in Rust, if the shader has the constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    Equal,
    /// It may be absent if a warning names it.
    EqualOrNamed,
    EqualOrAbsent,
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Variable,
    Macro,
    /// A variable that only some conditions declare, together with the macro `HAS_` and its name.
    RareVariable,
    RareMacro,
    /// A variable that follows a specialization constant.
    Specializable,
    /// A variable that the compiler may leave to the driver, and of which no other is therefore
    /// made: a 16-bit float, or a 64-bit integer under DXC.
    Elusive,
    /// A variable that a macro may declare, and of which no other is made.
    Hidden,
}

/// Each copy of a header declares the same constants, with other values.
#[derive(Clone, Debug)]
pub struct Constant {
    pub number: usize,
    pub kind: Kind,
    pub form: Form,
}

impl Constant {
    pub fn name(&self) -> String {
        format!("K{}", self.number)
    }

    pub fn is_macro(&self) -> bool {
        matches!(self.form, Form::Macro | Form::RareMacro)
    }

    /// If it stands in a Slang module.
    pub fn is_private(&self) -> bool {
        self.number % 3 == 1
    }

    /// Whether any other constant may be made of it.
    pub fn is_usable(&self) -> bool {
        matches!(self.form, Form::Variable | Form::Macro)
    }
}

pub struct Statements<'a> {
    pub rng: &'a mut Rng,
    pub dialect: Dialect,
    pub scope: Vec<(String, Kind)>,
}

impl Statements<'_> {
    fn expression(&mut self, kind: Kind) -> String {
        let depth = self.rng.u32(..4);
        Expressions { rng: self.rng, dialect: self.dialect, scope: &self.scope }.of(kind, depth)
    }

    /// Gives a setting a value if it has none, which lets expressions name it.
    pub fn default_setting(&mut self) -> (&'static str, String) {
        let name = SETTINGS[self.rng.usize(..4)];
        self.scope.push((name.into(), Kind::Int));
        (name, format!("#ifndef {name}\n#define {name} {}\n#endif", self.rng.u8(..8)))
    }

    /// `visibility` is Slang's.
    pub fn declare(&mut self, constant: &Constant, visibility: &str) -> String {
        let name = constant.name();
        let first = self.definition(constant, visibility);
        let text = match (constant.form, self.rng.u8(..10)) {
            (Form::Specializable, _) => first,
            (Form::RareMacro, 0 | 1) => format!("{first}\n#undef {name}"),
            (Form::RareMacro, _) => format!("{}\n{first}\n#endif", self.opening()),
            (Form::RareVariable, _) => {
                format!("{}\n{first}\n#define HAS_{name}\n#endif", self.opening())
            }
            (_, 0) => {
                let [second, third] = [(); 2].map(|()| self.definition(constant, visibility));
                let (opening, test) = (self.opening(), self.condition(2));
                format!("{opening}\n{first}\n#elif {test}\n{second}\n#else\n{third}\n#endif")
            }
            (_, 1 | 2) => {
                let second = self.definition(constant, visibility);
                format!("{}\n{first}\n#else\n{second}\n#endif", self.opening())
            }
            (_, 3) => format!("/*\n#define {name} 1\n*/\n#if 0\n#define {name} 2\n#endif\n{first}"),
            _ => first,
        };
        if constant.is_usable() {
            self.scope.push((name, constant.kind));
        }
        text
    }

    pub fn redefine(&mut self, constant: &Constant) -> String {
        // It names no other, which might be made of it.
        let mut literals = Expressions { rng: self.rng, dialect: self.dialect, scope: &[] };
        format!("#undef {0}\n#define {0} {1}", constant.name(), literals.of(constant.kind, 1))
    }

    fn definition(&mut self, constant: &Constant, visibility: &str) -> String {
        let (name, kind, is_glsl) = (constant.name(), constant.kind, self.dialect == Dialect::Glsl);
        if constant.is_macro() {
            return self.macro_definition(&name, kind);
        }
        let (ty, storage) = (kind.in_shader(), if is_glsl { "const" } else { "static const" });
        if constant.form == Form::Specializable {
            let id = constant.number;
            let mark = if is_glsl { "layout(constant_id = n)" } else { "[[vk::constant_id(n)]]" };
            return format!(
                "#define ID{id}(n) {mark}\nID{id}({id}) const int T{id} = 4;\n\
                 {visibility}{storage} int {name} = T{id} * 3;"
            );
        }
        // The declaration converts.
        let from = match (kind, self.rng.u8(..4)) {
            (Kind::Uint | Kind::Float | Kind::Int64, 0) => Kind::Int,
            (Kind::Int | Kind::Bool, 0) if !is_glsl => Kind::Uint,
            _ => kind,
        };
        let value = self.expression(from);
        match self.rng.u8(..12) {
            0 => {
                format!("{visibility}{storage} {ty} first_{name} = {value}, {name} = first_{name};")
            }
            1..=4 if constant.form == Form::Hidden => {
                format!("{visibility}{storage} SAME({ty} {name}) = {value};")
            }
            2 => format!("{visibility}{storage}\n  {ty} /* = 1; */ {name}\n  = {value};"),
            3 if kind == Kind::Int => format!("{visibility}{storage} int {name} = __LINE__;"),
            4 if is_glsl && kind == Kind::Float => format!("const highp float {name} = {value};"),
            4 if !is_glsl => format!("{visibility}const static {ty} {name} = {value};"),
            _ => format!("{visibility}{storage} {ty} {name} = {value};"),
        }
    }

    fn macro_definition(&mut self, name: &str, kind: Kind) -> String {
        let value = self.expression(kind);
        match self.rng.u8(..10) {
            0 => format!("#define {name} \\\n  {value}"),
            1 => format!("  #  define {name}\t{value} // + 1"),
            // Without brackets, it binds otherwise where it is used.
            2 if matches!(kind, Kind::Int | Kind::Uint | Kind::Float) => {
                format!("#define {name} {value} + {}", self.rng.u8(..100))
            }
            _ => format!("#define {name} {value}"),
        }
    }

    fn opening(&mut self) -> String {
        match self.rng.u8(..4) {
            0 => format!("#ifdef {}", self.tested_name()),
            1 => format!("#ifndef {}", self.tested_name()),
            _ => format!("#if {}", self.condition(2)),
        }
    }

    fn tested_name(&mut self) -> &'static str {
        let names = if self.rng.bool() { &SETTINGS[..] } else { &PREDEFINED };
        names[self.rng.usize(..names.len())]
    }

    fn condition(&mut self, depth: u32) -> String {
        let (setting, number) = (SETTINGS[self.rng.usize(..4)], self.rng.u8(..8));
        match self.rng.u8(..if depth == 0 { 8 } else { 11 }) {
            0 => format!("defined({})", self.tested_name()),
            1 => format!("defined {}", self.tested_name()),
            2 => self.rng.choice(["SWITCH", "true", "0", "1"]).unwrap().into(),
            3 => format!("({setting} > {number})"),
            4 => format!("({setting} & 1)"),
            5 => format!("(TWICE({number}) % 5 < {setting})"),
            // Preprocessors differ in the width and sign of their integers.
            6 => format!("(0x7fffffff + {setting} > {number})"),
            7 if self.dialect == Dialect::HlslByDxc => "(__SHADER_TARGET_MAJOR >= 6)".into(),
            7 => "(__VERSION__ > 450)".into(),
            8 => format!("!{}", self.condition(depth - 1)),
            9 => format!("({} && {})", self.condition(depth - 1), self.condition(depth - 1)),
            _ => format!("({} || {})", self.condition(depth - 1), self.condition(depth - 1)),
        }
    }
}
