//! The code that makes a compiler tell about each subject.

use super::{
    probe_text::Question,
    setup::Setup,
    subjects::{Kind, Subject},
};
use crate::config::{BlockLayout, Language};

const LOCAL: &str = "shader_bindgen_value";

/// One question for each subject.
pub(super) fn about(subjects: &[Subject<'_>], setup: &Setup) -> Vec<Question> {
    let numbered = subjects.iter().enumerate();
    numbered.map(|(binding, subject)| question(subject, binding, setup)).collect()
}

/// The code that precedes a print, and what is printed unless that code prints.
#[derive(Default)]
struct Code {
    declaration: String,
    statements: String,
    operands: String,
}

fn question(subject: &Subject<'_>, binding: usize, setup: &Setup) -> Question {
    let name = &subject.name;
    let print = |operands: &str| format!("{}(\"{}\", {operands});", setup.print, subject.label);
    let code = match &subject.kind {
        Kind::Initializer(found) => {
            let function = format!("shader_bindgen_initializer_{binding}");
            let (declaration, statements) = found.code(&function, print);
            Code { declaration, statements, ..Code::default() }
        }
        // A literal without a type loses bits when it is printed as it is, so its casts follow it.
        Kind::Macro(_) if setup.has_untyped_literals => Code {
            operands: format!("({name}), (int64_t)({name}), (float)({name})"),
            ..Code::default()
        },
        Kind::Enumerator(..) | Kind::Constant(_) | Kind::Macro(_) | Kind::Imported => {
            Code { operands: format!("({name})"), ..Code::default() }
        }
        Kind::BitField(owner, field) => {
            let owner = owner.path.join("::");
            let member = format!("{LOCAL}.{}", field.name);
            let zeroes = match setup.job.language {
                // Slang's cast would run initialisers, and cannot make a descriptor handle.
                Language::Slang => format!("reinterpret<{owner}>(0u)"),
                _ => format!("({owner})0"),
            };
            Code {
                statements: format!("{owner} {LOCAL} = {zeroes}; {member} = ({})(-1);", field.ty),
                operands: format!("{LOCAL}, {member}"),
                ..Code::default()
            }
        }
        Kind::Loaded(_) => {
            let buffer = subject.buffer_name();
            Code {
                declaration: format!("[[vk::binding({binding}, 30)]] ByteAddressBuffer {buffer};"),
                statements: format!("uint {LOCAL}; {buffer}.GetDimensions({LOCAL});"),
                operands: format!("{buffer}.Load<{name} >({LOCAL}), (uint)sizeof({name})"),
            }
        }
        Kind::Struct(_) => buffer_of(name, &subject.buffer_name(), binding, setup),
    };
    let Code { declaration, statements, operands } = code;
    Question {
        label: subject.label.clone(),
        declaration,
        statements: if operands.is_empty() {
            statements
        } else {
            format!("{statements} {}", print(&operands))
        },
        module: subject.place.module,
        mark: subject.place.mark,
        needs_macro: subject.is_macro().then(|| name.clone()),
        hidden_by_macro: subject.is_global_constant().then(|| name.clone()),
        vertex_function: None,
    }
}

/// Declares a buffer of a header's struct, and uses it so that the compiler keeps it.
fn buffer_of(ty: &str, name: &str, binding: usize, setup: &Setup) -> Code {
    let attribute = format!("[[vk::binding({binding}, 30)]]");
    let structured = |layout: &str| Code {
        declaration: format!("{attribute} StructuredBuffer<{ty}{layout} > {name};"),
        statements: format!("uint {LOCAL}, {LOCAL}_2; {name}.GetDimensions({LOCAL}, {LOCAL}_2);"),
        operands: LOCAL.into(),
    };
    match (setup.job.language, setup.layout()) {
        (Language::Glsl, layout) => Code {
            declaration: format!(
                "#extension GL_EXT_scalar_block_layout : enable\n\
                 layout({}, set = 30, binding = {binding}) \
                 readonly buffer {name}_block {{ {ty} items[]; }} {name};",
                layout.unwrap_or(BlockLayout::Std430).keyword()
            ),
            operands: format!("{name}.items.length()"),
            ..Code::default()
        },
        (Language::Slang, Some(BlockLayout::Std140)) => structured(", Std140DataLayout"),
        (Language::Slang, Some(BlockLayout::Std430)) => structured(", Std430DataLayout"),
        (Language::Slang, Some(BlockLayout::Scalar)) => structured(", ScalarDataLayout"),
        (_, Some(BlockLayout::Std140)) => Code {
            declaration: format!("{attribute} cbuffer {name} {{ {ty} {name}_items[2]; }};"),
            operands: format!("{name}_items[0]"),
            ..Code::default()
        },
        _ => structured(""),
    }
}
