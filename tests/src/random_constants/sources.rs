//! A random project: two sources that share headers and modules, and the flags for them.

use super::{
    expressions::{Expressions, Kind, MACROS},
    results,
    statements::{Constant, Demand, Form, SETTINGS, Statements},
};
use crate::seeded::{Compiler, Dialect};
use fastrand::Rng;
use std::collections::BTreeMap;

pub const STEMS: [&str; 2] = ["a", "b"];

/// Some lines of a file.
#[derive(Clone)]
pub struct Piece {
    pub file: String,
    pub text: String,
    pub role: Role,
}

impl Piece {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|it: char| !it.is_alphanumeric())
    }
}

#[derive(Clone, PartialEq)]
pub enum Role {
    /// What no file can do without.
    Frame,
    /// The buffer and its functions, which are the same in every case.
    Results,
    Include,
    Declares(String),
    Stores(String),
}

#[derive(Clone)]
pub struct Sources {
    pub pieces: Vec<Piece>,
    pub flags: Vec<String>,
    /// By stem and number. A constant that only an imported module can see is not listed.
    pub demands: BTreeMap<(&'static str, usize), Demand>,
}

/// A header or a Slang module.
#[derive(Clone)]
struct Library {
    name: String,
    /// Those that it includes or imports itself.
    uses: Vec<Library>,
    constants: Vec<Constant>,
}

impl Library {
    fn with_included(&self) -> Vec<Constant> {
        self.uses.iter().flat_map(Self::with_included).chain(self.constants.clone()).collect()
    }

    /// A module keeps its macros to itself.
    fn exported(&self) -> Vec<Constant> {
        let is_exported = |it: &&Constant| it.form == Form::Variable && !it.is_private();
        self.constants.iter().filter(is_exported).cloned().collect()
    }
}

struct Generator {
    rng: Rng,
    dialect: Dialect,
    next_number: usize,
    sources: Sources,
}

pub fn random(seed: u64, compiler: &Compiler) -> Sources {
    let mut rng = Rng::with_seed(seed);
    let flags = flags(&mut rng, compiler.tool);
    let sources = Sources { pieces: Vec::new(), flags, demands: BTreeMap::new() };
    let mut generator = Generator { rng, dialect: compiler.dialect, next_number: 0, sources };
    let headers = generator.libraries("h", 4, Generator::header);
    let mut modules = Vec::new();
    if compiler.dialect == Dialect::Slang {
        generator.add("shaders/store.slang", Role::Results, results::functions(Dialect::Slang));
        modules = generator.libraries("m_", 3, Generator::module);
    }
    let first_own_number = generator.next_number;
    for stem in STEMS {
        generator.next_number = first_own_number;
        generator.source(stem, &headers, &modules);
    }
    generator.sources
}

fn flags(rng: &mut Rng, tool: &str) -> Vec<String> {
    let other = if tool == "dxc" { "glslc" } else { "dxc" };
    let mut flags = vec![
        "-Ifirst".into(),
        "-Isecond".into(),
        format!("--tool-flag={tool}=-Iflagged"),
        format!("--tool-flag={other}=-Iforeign"),
    ];
    for name in SETTINGS {
        let value = match name {
            "SWITCH" => rng.choice(["true", "1", "0"]).unwrap().into(),
            _ => rng.u8(..8).to_string(),
        };
        match rng.u8(..6) {
            0 => flags.push(format!("-D{name}={value}")),
            1 => flags.push(format!("--tool-flag={tool}=-D{name}={value}")),
            2 => flags.push(format!("--tool-flag={other}=-D{name}={value}")),
            3 if value == "1" => flags.push(format!("-D{name}")),
            _ => {}
        }
    }
    rng.shuffle(&mut flags);
    flags
}

impl Generator {
    fn add(&mut self, file: &str, role: Role, text: impl Into<String>) {
        self.sources.pieces.push(Piece { file: file.into(), text: text.into(), role });
    }

    fn constants(&mut self, count: usize) -> Vec<Constant> {
        let numbers = self.next_number..self.next_number + count;
        self.next_number += count;
        let constant = |number| {
            let kind = Expressions { rng: &mut self.rng, dialect: self.dialect, scope: &[] }.kind();
            let is_long = matches!(kind, Kind::Int64 | Kind::Uint64);
            let form = match self.rng.u8(..20) {
                _ if kind == Kind::Half => Form::Elusive,
                _ if is_long && self.dialect == Dialect::HlslByDxc => Form::Elusive,
                19 => Form::Hidden,
                0 => Form::RareVariable,
                1 | 2 => Form::RareMacro,
                3 if kind == Kind::Int && self.dialect != Dialect::HlslByGlslang => {
                    Form::Specializable
                }
                3..=10 => Form::Macro,
                _ => Form::Variable,
            };
            Constant { number, kind, form }
        };
        numbers.map(constant).collect()
    }

    fn some_of(&mut self, libraries: &[Library]) -> Vec<Library> {
        let mut chosen: Vec<_> =
            libraries.iter().filter(|_| self.rng.u8(..3) > 0).cloned().collect();
        self.rng.shuffle(&mut chosen);
        chosen
    }

    /// Each has a copy where every compiler finds it, and others that may shadow that one.
    fn libraries(
        &mut self,
        prefix: &str,
        count: usize,
        write: fn(&mut Self, &Library, &str),
    ) -> Vec<Library> {
        let mut all = Vec::new();
        for index in 0..count {
            let (uses, constants) = (self.some_of(&all), self.constants(9));
            let library = Library { name: format!("{prefix}{index}"), uses, constants };
            write(self, &library, "second");
            // Slang takes two copies of a module for two modules, whose names then clash.
            let beside: &[_] = if prefix == "h" { &["shaders", "first", "flagged"] } else { &[] };
            for folder in [beside, &["foreign"]].concat() {
                if self.rng.u8(..3) == 0 {
                    write(self, &library, folder);
                }
            }
            all.push(library);
        }
        all
    }

    fn header(&mut self, header: &Library, folder: &str) {
        let file = &format!("{folder}/{}.h", header.name);
        self.add(file, Role::Frame, format!("#ifndef SEEN_{0}\n#define SEEN_{0}", header.name));
        if matches!(self.dialect, Dialect::HlslByDxc | Dialect::Slang) && self.rng.bool() {
            self.add(file, Role::Include, "#pragma once");
        }
        let visible = self.include(file, &header.uses);
        self.declare(file, &visible, &header.constants, &[]);
        self.add(file, Role::Frame, "#endif");
    }

    fn module(&mut self, module: &Library, folder: &str) {
        let spelling = if self.rng.bool() { "-" } else { "_" };
        let file = &format!("{folder}/{}.slang", module.name.replace('_', spelling));
        self.add(
            file,
            Role::Frame,
            format!("module {};\nimport \"../shaders/store\";", module.name),
        );
        self.define_macros(file);
        let visible = self.import(file, &module.uses);
        self.declare(file, &visible, &module.constants, &module.exported());
        let opening = format!("public void store_{}() {{", module.name);
        self.store(file, &opening, &module.uses, &module.constants);
    }

    fn source(&mut self, stem: &'static str, headers: &[Library], modules: &[Library]) {
        let file = &format!("shaders/{stem}.{}", self.dialect.compute_extension());
        self.head(file);
        self.define_macros(file);
        let (headers, modules) = (self.some_of(headers), self.some_of(modules));
        let mut visible = self.constants(6);
        self.declare(file, &[], &visible, &[]);
        visible.extend(self.include(file, &headers));
        visible.extend(self.import(file, &modules));
        let mut own = self.constants(24);
        own.extend(modules.iter().filter_map(namesake_of_a_private_variable));
        self.declare(file, &visible, &own, &[]);
        visible.extend(own);
        for constant in &visible {
            let demand = self.demand(file, constant);
            self.sources.demands.insert((stem, constant.number), demand);
        }
        if self.dialect != Dialect::Slang {
            self.add(file, Role::Results, results::functions(self.dialect));
        }
        let threads = if self.dialect == Dialect::Glsl { "" } else { "[numthreads(1, 1, 1)] " };
        self.store(file, &format!("{threads}void main() {{"), &modules, &visible);
    }

    fn head(&mut self, file: &str) {
        if self.dialect == Dialect::Glsl {
            let version = self.rng.choice([450, 460]).unwrap();
            let types = "#extension GL_EXT_shader_explicit_arithmetic_types : require";
            self.add(file, Role::Frame, format!("#version {version}\n{types}"));
            if self.rng.bool() {
                self.add(file, Role::Include, "#extension GL_GOOGLE_include_directive : require");
            }
        } else if self.dialect == Dialect::Slang {
            self.add(file, Role::Frame, "import store;");
        }
    }

    /// Redefines a few macros, which then have had two values.
    fn demand(&mut self, file: &str, constant: &Constant) -> Demand {
        match constant.form {
            Form::Specializable => Demand::Absent,
            Form::Elusive => Demand::EqualOrNamed,
            Form::Hidden => Demand::EqualOrAbsent,
            Form::Macro if self.rng.u8(..10) == 0 && !self.is_in_a_macro(&constant.name()) => {
                let (rng, dialect) = (&mut self.rng, self.dialect);
                let text = Statements { rng, dialect, scope: Vec::new() }.redefine(constant);
                self.add(file, Role::Declares(constant.name()), text);
                Demand::EqualOrNamed
            }
            _ => Demand::Equal,
        }
    }

    fn is_in_a_macro(&self, name: &str) -> bool {
        let is_another = |it: &&Piece| matches!(&it.role, Role::Declares(other) if other != name);
        let macros =
            self.sources.pieces.iter().filter(is_another).filter(|it| it.text.contains("define"));
        macros.flat_map(Piece::words).any(|word| word == name)
    }

    fn define_macros(&mut self, file: &str) {
        for (name, rest) in MACROS {
            self.add(file, Role::Declares(name.into()), format!("#define {name}{rest}"));
        }
    }

    fn include(&mut self, file: &str, headers: &[Library]) -> Vec<Constant> {
        let takes_macros = matches!(self.dialect, Dialect::HlslByDxc | Dialect::Slang);
        for Library { name, .. } in headers {
            let text = if takes_macros && self.rng.u8(..4) == 0 {
                format!("#undef FILE\n#define FILE \"{name}.h\"\n#include FILE")
            } else {
                format!("#include \"{name}.h\"")
            };
            self.add(file, Role::Include, text);
        }
        let all = headers.iter().flat_map(Library::with_included);
        all.map(|it| (it.number, it)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn import(&mut self, file: &str, modules: &[Library]) -> Vec<Constant> {
        for module in modules {
            self.add(file, Role::Include, format!("import {};", module.name));
        }
        modules.iter().flat_map(Library::exported).collect()
    }

    fn declare(&mut self, file: &str, visible: &[Constant], own: &[Constant], public: &[Constant]) {
        let usable = visible.iter().filter(|it| it.is_usable());
        let scope = usable.map(|it| (it.name(), it.kind)).collect();
        let mut rng = self.rng.fork();
        let mut statements = Statements { rng: &mut rng, dialect: self.dialect, scope };
        for constant in own {
            if self.rng.u8(..12) == 0 {
                let (name, text) = statements.default_setting();
                self.add(file, Role::Declares(name.into()), text);
            }
            let is_public = public.iter().any(|it| it.number == constant.number);
            let text = statements.declare(constant, if is_public { "public " } else { "" });
            self.add(file, Role::Declares(constant.name()), text);
        }
    }

    /// A function in which modules store their constants first, so that a namesake's value stays.
    fn store(&mut self, file: &str, opening: &str, modules: &[Library], constants: &[Constant]) {
        self.add(file, Role::Frame, opening);
        for module in modules {
            self.add(file, Role::Include, format!(" store_{}();", module.name));
        }
        for constant in constants {
            self.add(file, Role::Stores(constant.name()), results::store(constant, self.dialect));
        }
        self.add(file, Role::Frame, "}");
    }
}

fn namesake_of_a_private_variable(module: &Library) -> Option<Constant> {
    module.constants.iter().find(|it| it.form == Form::Variable && it.is_private()).cloned()
}
