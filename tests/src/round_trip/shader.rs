//! A compute shader that swaps every leaf of its blocks, by name, with a flat buffer.

use crate::random_blocks::{
    Block, Declarations, Language, Scalar, Struct, Type, Usage, scalar_name,
};
use std::fmt::Write;

/// Elements in each runtime array.
pub const TAIL_LENGTH: u32 = 2;

pub struct Shader {
    pub source: String,
    /// For each block: its constant, and each leaf's type with whether it is written.
    pub blocks: Vec<(String, Vec<(Scalar, bool)>)>,
}

struct Leaf {
    path: String,
    scalar: Scalar,
    is_written: bool,
}

/// In the order in which Rust's arrays hold them: a matrix row by row if it is row-major.
fn leaves(
    ty: &Type,
    path: &str,
    row_major: bool,
    is_written: bool,
    language: Language,
    into: &mut Vec<Leaf>,
) {
    let mut leaf = |path, scalar| into.push(Leaf { path, scalar, is_written });
    match *ty {
        Type::Vector(scalar, 1) => leaf(path.into(), scalar),
        Type::Vector(scalar, lanes) => {
            (0..lanes).for_each(|lane| leaf(format!("{path}[{lane}]"), scalar))
        }
        Type::Matrix { scalar, columns, rows } => {
            for index in 0..columns * rows {
                let (row, column) = if row_major {
                    (index / columns, index % columns)
                } else {
                    (index % rows, index / rows)
                };
                let is_by_row = matches!(language, Language::Hlsl | Language::Slang);
                leaf(
                    if is_by_row {
                        format!("{path}[{row}][{column}]")
                    } else {
                        format!("{path}[{column}][{row}]")
                    },
                    scalar,
                );
            }
        }
        Type::Array(ref element, length) => {
            (0..length).for_each(|index| {
                leaves(element, &format!("{path}[{index}]"), row_major, is_written, language, into)
            });
        }
        Type::Struct(ref inner) => {
            members(inner, &format!("{path}."), row_major, is_written, language, into)
        }
        Type::Pointer(ref inner, _) => {
            members(inner, &format!("{path}."), false, true, language, into)
        }
    }
}

fn members(
    of: &Struct,
    prefix: &str,
    row_major: bool,
    is_written: bool,
    language: Language,
    into: &mut Vec<Leaf>,
) {
    for member in &of.members {
        leaves(
            &member.ty,
            &format!("{prefix}{}", member.name),
            row_major || member.row_major,
            is_written,
            language,
            into,
        );
    }
}

/// A statement that sets `old` to the leaf's bits, and the leaf's value from the bits in `given`.
fn conversions(Leaf { path, scalar, .. }: &Leaf, language: Language) -> (String, String) {
    let ty = scalar_name(scalar, language);
    let (low, value) = match (language, *scalar) {
        (Language::Wgsl, _) => (format!("bitcast<u32>({path})"), format!("bitcast<{ty}>(given.x)")),
        (Language::Glsl, "f64") => {
            return (format!("old = unpackDouble2x32({path});"), "packDouble2x32(given)".into());
        }
        (Language::Glsl, "i64" | "u64") => {
            return (
                format!("old = unpackUint2x32(uint64_t({path}));"),
                format!("{ty}(packUint2x32(given))"),
            );
        }
        (Language::Glsl, "f32") => {
            (format!("floatBitsToUint({path})"), "uintBitsToFloat(given.x)".into())
        }
        (Language::Glsl, "f16") => (
            format!("uint(float16BitsToUint16({path}))"),
            "uint16BitsToFloat16(uint16_t(given.x))".into(),
        ),
        (Language::Glsl, _) => (format!("uint({path})"), format!("{ty}(given.x)")),
        (_, "f64") => {
            return (format!("asuint({path}, old.x, old.y);"), "asdouble(given.x, given.y)".into());
        }
        _ => (format!("asuint({path})"), format!("as{ty}(given.x)")),
    };
    (format!("old.x = {low}; old.y = 0u;"), value)
}

pub fn shader(blocks: &[Block], language: Language) -> Shader {
    let (mut declarations, mut body, mut described, mut count) =
        (Declarations::new(language), String::new(), Vec::new(), 0);
    for (index, block) in blocks.iter().enumerate() {
        let (constant, prefix) = declarations.block(block, index + 1);
        let (mut all, is_written) = (Vec::new(), block.usage == Usage::Storage);
        members(&block.fields, &prefix, false, is_written, language, &mut all);
        if let Some(element) = &block.tail {
            let path = if prefix.ends_with('.') { format!("{prefix}tail") } else { prefix };
            leaves(
                &Type::Array(Box::new(element.clone()), TAIL_LENGTH),
                &path,
                false,
                true,
                language,
                &mut all,
            );
        }
        for leaf in &all {
            let (read, value) = conversions(leaf, language);
            let write = if leaf.is_written {
                format!("given = io[{count}]; {} = {value};", leaf.path)
            } else {
                String::new()
            };
            writeln!(body, "  {read} {write} io[{count}] = old;").unwrap();
            count += 1;
        }
        described.push((constant, all.iter().map(|leaf| (leaf.scalar, leaf.is_written)).collect()));
    }
    let head = match language {
        Language::Glsl => {
            "layout(binding = 0, std430) buffer Io { uvec2 io[]; };\nvoid main() { uvec2 old, given;"
        }
        Language::Wgsl => {
            "@group(0) @binding(0) var<storage, read_write> io: array<vec2<u32>>;\n\
             @compute @workgroup_size(1) fn main() { var old: vec2<u32>; var given: vec2<u32>;"
        }
        _ => {
            "[[vk::binding(0, 0)]] RWStructuredBuffer<uint2> io;\n[numthreads(1, 1, 1)] void main() { uint2 old, given;"
        }
    };
    Shader { source: format!("{}{head}\n{body}}}\n", declarations.text), blocks: described }
}
