//! How the C-like languages make a shader of a header, and declare a buffer of a struct.

use crate::{
    config::{BlockLayout, Tool},
    frontend::{job::Job, scan::Scan},
};

/// The entry function of the shader that stands for a header.
pub(crate) const HEADER_ENTRY: &str = "shader_bindgen_header";

type Layout = Option<BlockLayout>;

pub(crate) struct TypePhrases {
    /// What precedes and what follows a header, given a shader that includes it.
    pub surround_header: fn(&Scan, Option<&Job>) -> [String; 2],
    /// A header's functions may need the stage of the shaders that include it.
    pub header_needs_stage: bool,
    /// A buffer, from its element type, its name and its binding.
    pub buffer: fn(&str, &str, usize, Layout) -> BufferPhrase,
    /// What the tool needs to lay that buffer out, or else what the user can do.
    pub layout_flags: fn(Tool, Layout) -> Result<Vec<String>, &'static str>,
}

/// The statements and the operand use the buffer, so that the compiler keeps it.
pub(crate) struct BufferPhrase {
    pub declaration: String,
    pub statements: String,
    pub operand: String,
}

pub(super) const GLSL: TypePhrases = TypePhrases {
    surround_header: |header, includer| {
        let has_main = header.functions().any(|function| function.name == "main");
        let main = if has_main { "" } else { "\nvoid main() {}\n" };
        [if header.has_version { String::new() } else { glsl_prelude(includer) }, main.into()]
    },
    header_needs_stage: true,
    buffer: |ty, name, binding, layout| BufferPhrase {
        declaration: format!(
            "#extension GL_EXT_scalar_block_layout : enable\nlayout({}, set = 30, binding = {binding}) \
             readonly buffer {name}_block {{ {ty} items[]; }} {name};",
            layout.unwrap_or(BlockLayout::Std430).keyword()
        ),
        statements: String::new(),
        operand: format!("{name}.items.length()"),
    },
    layout_flags: |_, _| Ok(Vec::new()),
};

/// A header leaves its extensions to the shaders that include it.
fn glsl_prelude(includer: Option<&Job>) -> String {
    const FOR_TYPES: [&str; 7] = [
        "GL_GOOGLE_include_directive",
        "GL_EXT_buffer_reference2",
        "GL_EXT_nonuniform_qualifier",
        "GL_EXT_scalar_block_layout",
        "GL_EXT_shader_16bit_storage",
        "GL_EXT_shader_8bit_storage",
        "GL_EXT_shader_explicit_arithmetic_types",
    ];
    let files =
        includer.iter().flat_map(|job| &job.scan.files).filter(|file| file.mentions("extension"));
    let words: Vec<_> = files.flat_map(|file| file.tokens().map(|(word, _)| word)).collect();
    let named =
        words.windows(3).filter(|three| three[..2] == ["#", "extension"] && three[2] != "all");
    let lines = FOR_TYPES
        .into_iter()
        .chain(named.map(|three| three[2]))
        .map(|name| format!("#extension {name} : enable\n"));
    format!("#version 460\n{}#line 1\n", lines.collect::<String>())
}

pub(super) const HLSL: TypePhrases = TypePhrases {
    surround_header: |_, _| {
        [String::new(), format!("\n[numthreads(1, 1, 1)] void {HEADER_ENTRY}() {{}}\n")]
    },
    header_needs_stage: false,
    buffer: |ty, name, binding, layout| match layout {
        Some(BlockLayout::Std140) => BufferPhrase {
            declaration: format!(
                "[[vk::binding({binding}, 30)]] cbuffer {name} {{ {ty} {name}_items[2]; }};"
            ),
            statements: String::new(),
            operand: format!("{name}_items[0]"),
        },
        _ => structured_buffer(ty, name, binding),
    },
    layout_flags: |tool, layout| match layout {
        None => Ok(Vec::new()),
        Some(_) if tool != Tool::Dxc => Err("install DXC, or leave the layout out"),
        Some(BlockLayout::Scalar) => Ok(vec!["-fvk-use-scalar-layout".into()]),
        Some(_) => Ok(vec!["-fvk-use-gl-layout".into()]),
    },
};

pub(super) const SLANG: TypePhrases = TypePhrases {
    buffer: |ty, name, binding, layout| {
        let layout = layout.map_or("", |layout| match layout {
            BlockLayout::Std140 => ", Std140DataLayout",
            BlockLayout::Std430 => ", Std430DataLayout",
            BlockLayout::Scalar => ", ScalarDataLayout",
        });
        structured_buffer(&format!("{ty}{layout}"), name, binding)
    },
    layout_flags: |_, _| Ok(Vec::new()),
    ..HLSL
};

fn structured_buffer(arguments: &str, name: &str, binding: usize) -> BufferPhrase {
    BufferPhrase {
        declaration: format!(
            "[[vk::binding({binding}, 30)]] StructuredBuffer<{arguments} > {name};"
        ),
        statements: format!(
            "uint {name}_count, {name}_stride; {name}.GetDimensions({name}_count, {name}_stride);"
        ),
        operand: format!("{name}_count"),
    }
}
