//! Random constant expressions. Nothing here knows a value: each is only kept well-typed, and clear
//! of what the languages leave undefined.

use crate::seeded::Dialect;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Int64,
    Uint64,
    Int16,
    Uint16,
    Half,
    Float,
    Double,
}

use Kind::*;

impl Kind {
    pub fn all(dialect: Dialect) -> &'static [Self] {
        let all = &[Bool, Int, Uint, Float, Double, Int64, Uint64, Half, Int16, Uint16];
        match dialect {
            Dialect::HlslByGlslang => &all[..4],
            Dialect::HlslByDxc => &all[..7],
            Dialect::Glsl | Dialect::Slang => all,
        }
    }

    pub fn in_shader(self) -> &'static str {
        self.names().0
    }

    pub fn in_rust(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Bool => ("bool", "bool"),
            Int => ("int", "i32"),
            Uint => ("uint", "u32"),
            Int64 => ("int64_t", "i64"),
            Uint64 => ("uint64_t", "u64"),
            Int16 => ("int16_t", "i16"),
            Uint16 => ("uint16_t", "u16"),
            Half => ("float16_t", "F16"),
            Float => ("float", "f32"),
            Double => ("double", "f64"),
        }
    }

    /// What every language converts to it unasked.
    fn narrower(self) -> Self {
        match self {
            Uint | Int64 | Float => Int,
            Uint64 => Uint,
            Double => Float,
            other => other,
        }
    }
}

/// The function-like macros that expressions use.
pub const MACROS: [(&str, &str); 4] = [
    ("BIT", "(n) (1u << (n))"),
    ("TWICE", "(x) ((x) + (x))"),
    ("PICK", "(c, a, b) ((c) ? (a) : (b))"),
    ("SAME", "(x) x"),
];

pub struct Expressions<'a> {
    pub rng: &'a mut Rng,
    pub dialect: Dialect,
    /// The constants that may be named.
    pub scope: &'a [(String, Kind)],
}

impl Expressions<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// Half of all are `int`, `uint` or `float`, whatever else the dialect has.
    pub fn kind(&mut self) -> Kind {
        let choices = if self.rng.bool() { &[Int, Uint, Float] } else { Kind::all(self.dialect) };
        self.pick(choices)
    }

    pub fn of(&mut self, kind: Kind, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(kind) };
        match (self.rng.u8(..12), kind) {
            (_, Int16 | Uint16 | Half) | (0, _) => self.leaf(kind),
            (1, _) => {
                let [test, yes, no] = [Bool, kind, kind].map(|kind| self.of(kind, depth));
                if self.rng.bool() {
                    format!("({test} ? {yes} : {no})")
                } else {
                    format!("PICK({test}, {yes}, {no})")
                }
            }
            (2, _) => format!("SAME({})", self.of(kind, depth)),
            (_, Bool) => self.logic(depth),
            (3, _) => format!("TWICE({})", self.of(kind, depth)),
            (4, _) => format!("(-({}))", self.of(kind, depth)),
            (5 | 6, _) => self.cast(kind, depth),
            (_, Float | Double) => self.arithmetic(kind, depth),
            _ => self.integer(kind, depth),
        }
    }

    fn leaf(&mut self, kind: Kind) -> String {
        let names: Vec<_> = self.scope.iter().filter(|(_, own)| *own == kind).collect();
        match self.rng.choice(names) {
            Some((name, _)) if self.rng.u8(..3) == 0 => name.clone(),
            _ => self.literal(kind),
        }
    }

    fn logic(&mut self, depth: u32) -> String {
        let (kind, operator) = match self.rng.u8(..4) {
            0 => return format!("(!{})", self.of(Bool, depth)),
            1 => (Bool, self.pick(&["&&", "||", "!="])),
            _ => (self.pick(&[Int, Uint, Float]), self.pick(&["<", ">=", "==", "!="])),
        };
        self.binary(kind, operator, depth)
    }

    fn binary(&mut self, kind: Kind, operator: &str, depth: u32) -> String {
        let other = self.pick(&[kind, kind, kind.narrower()]);
        let [left, right] = self.pick(&[[kind, other], [other, kind]]);
        format!("({} {operator} {})", self.of(left, depth), self.of(right, depth))
    }

    fn arithmetic(&mut self, kind: Kind, depth: u32) -> String {
        match self.pick(&["+", "-", "*", "/"]) {
            "/" => format!("({} / {})", self.of(kind, depth), self.rng.u8(1..100)),
            operator => self.binary(kind, operator, depth),
        }
    }

    fn integer(&mut self, kind: Kind, depth: u32) -> String {
        let small = self.rng.u8(1..32);
        match self.pick(&["&", "|", "^", "<<", ">>", "%", "~", "BIT", "max", "+", "+", "+"]) {
            shift @ ("<<" | ">>") => format!("({} {shift} {small})", self.of(kind, depth)),
            "%" => format!("((({}) & 255) % {small})", self.of(kind, depth)),
            "~" => format!("(~{})", self.of(kind, depth)),
            "BIT" if kind == Uint => format!("BIT({small})"),
            // Only GLSL promises to fold a call.
            "max" if self.dialect == Dialect::Glsl => {
                format!("max({}, {})", self.of(kind, depth), self.of(kind, depth))
            }
            operator @ ("&" | "|" | "^") => self.binary(kind, operator, depth),
            _ => self.arithmetic(kind, depth),
        }
    }

    fn cast(&mut self, kind: Kind, depth: u32) -> String {
        let operand = match self.kind() {
            // A float that an integer cannot hold converts to no certain value.
            Half | Float | Double if !matches!(kind, Float | Double) => self.fraction(),
            // DXC leaves their arithmetic to the driver.
            from @ (Int64 | Uint64) if self.dialect == Dialect::HlslByDxc => self.literal(from),
            from => self.of(from, depth),
        };
        if self.dialect != Dialect::Glsl && self.rng.bool() {
            format!("(({})({operand}))", kind.in_shader())
        } else {
            format!("{}({operand})", kind.in_shader())
        }
    }

    fn literal(&mut self, kind: Kind) -> String {
        let is_glsl = self.dialect == Dialect::Glsl;
        let (digits, suffixes): (_, &[&str]) = match kind {
            Bool => return self.rng.bool().to_string(),
            Int16 | Uint16 => return format!("{}({})", kind.in_shader(), self.rng.u16(..30_000)),
            Int => (self.digits(32, false), &[""]),
            Uint => (self.digits(32, true), &["u", "U"]),
            Int64 => (self.digits(63, true), if is_glsl { &["l", "L"] } else { &["ll", "LL"] }),
            Uint64 => {
                (self.digits(64, true), if is_glsl { &["ul", "UL"] } else { &["ull", "ULL"] })
            }
            Half => (self.fraction(), if is_glsl { &["hf", "HF"] } else { &["h"] }),
            Float => (self.real(), &["", "", "f", "F"]),
            Double => (self.real(), if is_glsl { &["lf", "LF"] } else { &["l", "L"] }),
        };
        digits + self.pick(suffixes)
    }

    /// Without a suffix, only hexadecimal and octal digits may fill the sign bit.
    fn digits(&mut self, bits: u32, has_suffix: bool) -> String {
        let largest = u64::MAX >> (64 - bits);
        let value = match self.rng.u8(..8) {
            0 => self.pick(&[0, 1, largest, largest / 2, largest / 2 + 1]),
            1 | 2 => self.rng.u64(..=largest),
            3 => self.rng.u64(..70_000),
            _ => self.rng.u64(..100),
        };
        match self.rng.u8(..8) {
            0 => format!("0x{value:X}"),
            1 => format!("0X{value:x}"),
            2 => format!("0{value:o}"),
            3 if self.dialect == Dialect::Slang => format!("0b{value:b}"),
            _ if value > largest / 2 && !has_suffix => format!("0x{value:08x}"),
            _ => value.to_string(),
        }
    }

    fn fraction(&mut self) -> String {
        format!("{}.{}", self.rng.u8(..100), self.rng.u16(..1000))
    }

    fn real(&mut self) -> String {
        let whole = self.rng.u8(..100);
        match self.rng.u8(..8) {
            0 => format!("{whole}."),
            1 => format!(".{whole}"),
            2 => format!("{whole}e{}", self.rng.i8(-6..6)),
            3 => format!("{}E+{}", self.fraction(), self.rng.u8(..6)),
            4 => format!("{whole}.{}", self.rng.u64(..)),
            _ => self.fraction(),
        }
    }
}
