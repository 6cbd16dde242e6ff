//! Seeded random blocks, and their declarations in each shading language.
//! Nothing here computes a layout: that is the compilers' job.

use fastrand::Rng;
use std::fmt::Write;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Glsl,
    Hlsl,
    /// With Direct3D's packing.
    Slang,
    Wgsl,
}

/// Named as in Rust.
pub type Scalar = &'static str;

const WORDS: &[Scalar] = &["f32", "i32", "u32"];
const EVERY_WIDTH: &[Scalar] =
    &["f32", "f32", "i32", "u32", "f64", "f16", "i8", "u8", "i16", "u16", "i64", "u64"];

#[derive(Clone, Debug)]
pub enum Type {
    /// One lane is a scalar.
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        columns: u32,
        rows: u32,
    },
    Array(Box<Type>, u32),
    Struct(Struct),
    Pointer(Struct, &'static str),
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub row_major: bool,
    /// Placed by hand, well past the member before.
    pub offset: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Uniform,
    Storage,
    Push,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub usage: Usage,
    /// GLSL's layout qualifier.
    pub rule: &'static str,
    pub fields: Struct,
    /// The element of a runtime array after the members.
    pub tail: Option<Type>,
}

impl Type {
    /// DXC 1.6 gives no stride or order to a matrix in an array of arrays.
    pub fn suits_dxc(&self) -> bool {
        fn suits(ty: &Type, arrays: u32) -> bool {
            match ty {
                Type::Matrix { .. } => arrays < 2,
                Type::Array(element, _) => suits(element, arrays + 1),
                Type::Struct(inner) => inner.members.iter().all(|member| member.ty.suits_dxc()),
                _ => true,
            }
        }
        suits(self, 0)
    }

    /// At least its size under any rule.
    fn size_bound(&self) -> u32 {
        let vector = |scalar: Scalar| if scalar.ends_with("64") { 32 } else { 16 };
        match self {
            Type::Vector(scalar, _) => vector(scalar),
            Type::Matrix { scalar, columns, rows } => vector(scalar) * columns.max(rows),
            Type::Array(element, length) => element.size_bound().next_multiple_of(32) * length,
            Type::Struct(inner) => {
                inner.members.iter().map(|member| member.ty.size_bound().next_multiple_of(32)).sum()
            }
            Type::Pointer(..) => 16,
        }
    }

    fn leaves(&self) -> u32 {
        match self {
            Type::Vector(_, lanes) => *lanes,
            Type::Matrix { columns, rows, .. } => columns * rows,
            Type::Array(element, length) => element.leaves() * length,
            Type::Struct(inner) | Type::Pointer(inner, _) => {
                inner.members.iter().map(|member| member.ty.leaves()).sum()
            }
        }
    }
}

pub struct Generator {
    pub rng: Rng,
    pub language: Language,
    /// Whether to use explicit offsets, runtime arrays and pointers.
    pub is_wild: bool,
    /// In every name, so that no two shaders share a type.
    seed: u64,
    names: u32,
}

impl Generator {
    pub fn new(seed: u64, language: Language, is_wild: bool) -> Self {
        Self { rng: Rng::with_seed(seed), language, is_wild, seed, names: 0 }
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}x{}", self.seed, self.names)
    }

    fn rule(&mut self) -> &'static str {
        self.rng.choice(["std140", "std430", "scalar"]).unwrap()
    }

    pub fn block(&mut self, usage: Usage) -> Block {
        loop {
            let mut block =
                Block { usage, rule: self.rule(), fields: self.structure(0, usage), tail: None };
            let (mut end, is_glsl) = (0_u32, self.language == Language::Glsl);
            // `packoffset` is for all members or none.
            let packs_all =
                usage == Usage::Uniform && self.language == Language::Hlsl && self.rng.u8(..4) == 0;
            for member in &mut block.fields.members {
                end = end.next_multiple_of(if member.ty.size_bound() > 16 { 32 } else { 16 });
                if self.is_wild && (packs_all || is_glsl && self.rng.u8(..6) == 0) {
                    end += 32 * self.rng.u32(..2);
                    let nudge = if let Type::Vector("f32" | "u32" | "i32", 1) = member.ty {
                        4 * self.rng.u32(..4)
                    } else {
                        0
                    };
                    member.offset = Some(end + nudge);
                }
                member.row_major = self.rng.bool()
                    && (is_glsl
                        || self.language != Language::Wgsl
                            && matches!(member.ty, Type::Matrix { .. }));
                end += member.ty.size_bound();
            }
            if usage == Usage::Storage && matches!(self.language, Language::Hlsl | Language::Slang)
            {
                block.fields.members.iter_mut().for_each(|member| member.row_major = false);
                let element = Struct {
                    name: self.name("S"),
                    members: std::mem::take(&mut block.fields.members),
                };
                block.tail = Some(Type::Struct(element));
            } else if usage == Usage::Storage && self.is_wild && self.rng.bool() {
                block.fields.members.truncate(self.rng.usize(..3));
                block.tail = Some(self.ty(1, usage));
            }
            let leaves = Type::Struct(block.fields.clone()).leaves()
                + 2 * block.tail.as_ref().map_or(0, Type::leaves);
            if leaves <= 60 && (usage != Usage::Push || end <= 128) {
                return block;
            }
        }
    }

    fn structure(&mut self, depth: u32, usage: Usage) -> Struct {
        let count = self.rng.u32(if depth == 0 { 2..=6 } else { 1..=3 });
        let members = (0..count)
            .map(|_| Member {
                name: self.name("m"),
                ty: self.ty(depth + 1, usage),
                row_major: false,
                offset: None,
            })
            .collect();
        Struct { name: self.name("S"), members }
    }

    fn ty(&mut self, depth: u32, usage: Usage) -> Type {
        let scalars = match self.language {
            Language::Glsl => EVERY_WIDTH,
            Language::Slang => &["f32", "f32", "i32", "u32", "f64"],
            _ => WORDS,
        };
        let scalar = *self.rng.choice(scalars).unwrap();
        match self.rng.u8(..if depth < 4 { 20 } else { 12 }) {
            0..=4 => Type::Vector(scalar, 1),
            5..=9 => Type::Vector(scalar, self.rng.u32(2..=4)),
            10..=11 => {
                let scalar = if scalar.starts_with('f') { scalar } else { "f32" };
                Type::Matrix { scalar, columns: self.rng.u32(2..=4), rows: self.rng.u32(2..=4) }
            }
            12..=15 => {
                let element = self.ty(depth + 1, usage);
                // WGSL wants uniform arrays' strides to be multiples of 16.
                let is_narrow = matches!(
                    element,
                    Type::Vector(_, 1 | 2) | Type::Matrix { columns: 3, rows: 2, .. }
                );
                let is_refused =
                    is_narrow && self.language == Language::Wgsl && usage == Usage::Uniform;
                if is_refused {
                    element
                } else {
                    Type::Array(Box::new(element), self.rng.u32(1..=3))
                }
            }
            19 if self.language == Language::Glsl && self.is_wild && depth == 1 => {
                Type::Pointer(self.structure(2, Usage::Storage), self.rule())
            }
            _ => Type::Struct(self.structure(depth, usage)),
        }
    }
}

pub fn scalar_name(scalar: Scalar, language: Language) -> String {
    match (language, scalar) {
        (Language::Wgsl, _) => scalar.into(),
        (_, "f32") => "float".into(),
        (_, "f64") => "double".into(),
        (_, "i32") => "int".into(),
        (_, "u32") => "uint".into(),
        _ => format!(
            "{}{}_t",
            [("f", "float"), ("i", "int"), ("u", "uint")]
                .iter()
                .find(|kind| scalar.starts_with(kind.0))
                .unwrap()
                .1,
            &scalar[1..]
        ),
    }
}

/// Writes declarations, each struct before its first use.
pub struct Declarations {
    pub language: Language,
    pub text: String,
    usage: Usage,
}

impl Declarations {
    pub fn new(language: Language) -> Self {
        let text = match language {
            Language::Glsl => {
                let extensions =
                    ["scalar_block_layout", "shader_explicit_arithmetic_types", "buffer_reference"];
                format!(
                    "#version 460\n{}",
                    extensions.map(|name| format!("#extension GL_EXT_{name} : require\n")).concat()
                )
            }
            _ => String::new(),
        };
        Self { language, text, usage: Usage::Storage }
    }

    /// A type's name, and the array dimensions that follow a C declarator.
    fn ty(&mut self, ty: &Type) -> (String, String) {
        let language = self.language;
        let name = match (ty, language) {
            (Type::Vector(scalar, 1), _) => scalar_name(scalar, language),
            (Type::Vector(scalar, lanes), Language::Glsl) => format!("{scalar}vec{lanes}"),
            (Type::Vector(scalar, lanes), Language::Wgsl) => format!("vec{lanes}<{scalar}>"),
            (Type::Vector(scalar, lanes), _) => format!("{}{lanes}", scalar_name(scalar, language)),
            (Type::Matrix { scalar, columns, rows }, Language::Glsl) => {
                format!("{scalar}mat{columns}x{rows}")
            }
            (Type::Matrix { scalar, columns, rows }, Language::Wgsl) => {
                format!("mat{columns}x{rows}<{scalar}>")
            }
            (Type::Matrix { scalar, columns, rows }, _) => {
                format!("{}{rows}x{columns}", scalar_name(scalar, language))
            }
            (Type::Array(element, length), Language::Wgsl) => {
                format!("array<{}, {length}>", self.ty(element).0)
            }
            (Type::Array(element, length), _) => {
                let (name, dimensions) = self.ty(element);
                return (name, format!("[{length}]{dimensions}"));
            }
            (Type::Struct(inner), _) => self.declare("struct", inner, None, ";"),
            (Type::Pointer(inner, rule), _) => {
                self.declare(&format!("layout(buffer_reference, {rule}) buffer"), inner, None, ";")
            }
        };
        (name, String::new())
    }

    fn declare(&mut self, head: &str, fields: &Struct, tail: Option<&Type>, end: &str) -> String {
        let mut body = String::new();
        for (index, member) in fields.members.iter().enumerate() {
            let ((ty, dimensions), name) = (self.ty(&member.ty), &member.name);
            body += &match self.language {
                Language::Glsl => {
                    let order = if member.row_major { "layout(row_major) " } else { "" };
                    let offset = member
                        .offset
                        .map_or(String::new(), |offset| format!("layout(offset = {offset}) "));
                    format!(" {order}{offset}{ty} {name}{dimensions};")
                }
                Language::Wgsl => {
                    let is_aggregate = matches!(member.ty, Type::Array(..) | Type::Struct(_));
                    let attribute = match &member.ty {
                        _ if self.usage == Usage::Uniform && (index == 0 || is_aggregate) => {
                            "@align(16) "
                        }
                        Type::Vector(_, lanes) if name.ends_with('7') && *lanes < 3 => "@size(24) ",
                        Type::Vector(..) if name.ends_with('3') => "@align(32) ",
                        _ => "",
                    };
                    format!(" {attribute}{name}: {ty},")
                }
                _ => {
                    let place = |offset| {
                        format!(
                            " : packoffset(c{}.{})",
                            offset / 16,
                            ["x", "y", "z", "w"][offset as usize % 16 / 4]
                        )
                    };
                    format!(
                        " {}{ty} {name}{dimensions}{};",
                        if member.row_major { "row_major " } else { "" },
                        member.offset.map_or(String::new(), place)
                    )
                }
            };
        }
        match (tail.map(|element| self.ty(element)), self.language) {
            (Some((ty, _)), Language::Wgsl) => write!(body, " tail: array<{ty}>,").unwrap(),
            (Some((ty, dimensions)), _) => write!(body, " {ty} tail[]{dimensions};").unwrap(),
            (None, _) => {}
        }
        writeln!(self.text, "{head} {} {{{body} }}{end}", fields.name).unwrap();
        fields.name.clone()
    }

    /// Declares a block on a binding. Returns its constant's name, and what precedes its members' names.
    pub fn block(&mut self, block: &Block, binding: usize) -> (String, String) {
        let (variable, tail) = (format!("b{binding}"), block.tail.as_ref());
        self.usage = block.usage;
        match (self.language, block.usage) {
            (Language::Glsl, usage) => {
                let place = if usage == Usage::Push {
                    "push_constant".into()
                } else {
                    format!("binding = {binding}")
                };
                let keyword = if usage == Usage::Storage { "buffer" } else { "uniform" };
                self.declare(
                    &format!("layout({place}, {}) {keyword}", block.rule),
                    &block.fields,
                    tail,
                    &format!(" {variable};"),
                );
            }
            (Language::Wgsl, usage) => {
                let name = self.declare("struct", &block.fields, tail, "");
                let space = if usage == Usage::Storage { "storage, read_write" } else { "uniform" };
                writeln!(
                    self.text,
                    "@group(0) @binding({binding}) var<{space}> {variable}: {name};"
                )
                .unwrap();
            }
            (_, Usage::Storage) => {
                let element = self.ty(tail.unwrap()).0;
                writeln!(
                    self.text,
                    "[[vk::binding({binding}, 0)]] RWStructuredBuffer<{element}> {variable};"
                )
                .unwrap();
                return (variable.to_uppercase(), variable);
            }
            _ => {
                return (
                    self.declare(
                        &format!("[[vk::binding({binding}, 0)]] cbuffer"),
                        &block.fields,
                        None,
                        ";",
                    )
                    .to_uppercase(),
                    String::new(),
                );
            }
        }
        (variable.to_uppercase(), variable + ".")
    }
}
