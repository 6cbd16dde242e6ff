//! Types spelled as GLSL spells them.

use crate::model::{ArrayLength, Dimension, Image, Module, Scalar, ScalarKind, TypeId, TypeKind};
use alloc::{format, string::String};
use core::fmt;

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, self.bits) {
            (ScalarKind::Bool, _) => f.write_str("bool"),
            (ScalarKind::Int, 32) => f.write_str("int"),
            (ScalarKind::Uint, 32) => f.write_str("uint"),
            (ScalarKind::Float, 32) => f.write_str("float"),
            (ScalarKind::Float, 64) => f.write_str("double"),
            (ScalarKind::EncodedFloat(0), 16) => f.write_str("bfloat16_t"),
            (ScalarKind::Int, bits) => write!(f, "int{bits}_t"),
            (ScalarKind::Uint, bits) => write!(f, "uint{bits}_t"),
            (ScalarKind::Float | ScalarKind::EncodedFloat(_), bits) => write!(f, "float{bits}_t"),
        }
    }
}

impl Scalar {
    /// What GLSL writes before `vec`, `mat` or `texture` for this scalar, such as `u` or `f16`.
    pub fn glsl_prefix(self) -> String {
        match (self.kind, self.bits) {
            (ScalarKind::Float, 32) => String::new(),
            (ScalarKind::Float, 64) => "d".into(),
            (ScalarKind::Bool, _) => "b".into(),
            (ScalarKind::Int, 32) => "i".into(),
            (ScalarKind::Uint, 32) => "u".into(),
            (ScalarKind::EncodedFloat(0), 16) => "bf16".into(),
            (ScalarKind::Int, bits) => format!("i{bits}"),
            (ScalarKind::Uint, bits) => format!("u{bits}"),
            (ScalarKind::Float | ScalarKind::EncodedFloat(_), bits) => format!("f{bits}"),
        }
    }
}

fn image_name(image: &Image, noun: &str) -> String {
    let prefix = image.sampled_type.map(Scalar::glsl_prefix).unwrap_or_default();
    let samples = if image.multisampled { "MS" } else { "" };
    if image.dimension == Dimension::SUBPASS_DATA {
        return format!("{prefix}subpassInput{samples}");
    }
    let dimension = format!("{}", image.dimension);
    let layers = if image.arrayed { "Array" } else { "" };
    let shadow = if image.depth == Some(true) { "Shadow" } else { "" };
    format!("{prefix}{noun}{}{samples}{layers}{shadow}", dimension.trim_start_matches("Dim"))
}

impl Module<'_> {
    /// The type as GLSL would spell it, such as `vec4[5]`. For people: the wording may change.
    pub fn type_name(&self, ty: TypeId) -> String {
        let mut suffix = String::new();
        let mut ty = ty;
        while let TypeKind::Array(array) = &self[ty].kind {
            suffix += &match array.length {
                ArrayLength::Fixed(n) | ArrayLength::Specialized(n) => format!("[{n}]"),
                ArrayLength::Runtime => "[]".into(),
                ArrayLength::Unknown => "[?]".into(),
            };
            ty = array.element;
        }
        let base = match &self[ty].kind {
            TypeKind::Scalar(scalar) => format!("{scalar}"),
            TypeKind::Vector(vector) => {
                format!("{}vec{}", vector.scalar.glsl_prefix(), vector.lanes)
            }
            TypeKind::Matrix(m) if m.columns == m.rows => {
                format!("{}mat{}", m.scalar.glsl_prefix(), m.columns)
            }
            TypeKind::Matrix(m) => format!("{}mat{}x{}", m.scalar.glsl_prefix(), m.columns, m.rows),
            TypeKind::Struct(declared) if declared.name.is_empty() => "struct".into(),
            TypeKind::Struct(declared) => declared.name.as_ref().into(),
            TypeKind::Pointer(pointer) => match pointer.pointee.and_then(|to| self.as_struct(to)) {
                Some(pointee) if !pointee.name.is_empty() => format!("{}*", pointee.name),
                _ => "pointer".into(),
            },
            TypeKind::Image(image) if image.storage => image_name(image, "image"),
            TypeKind::Image(image) => image_name(image, "texture"),
            TypeKind::SampledImage(image) => image_name(image, "sampler"),
            TypeKind::Sampler => "sampler".into(),
            TypeKind::AccelerationStructure => "accelerationStructureEXT".into(),
            TypeKind::HeapBuffer(_) => "buffer".into(),
            TypeKind::Array(_) | TypeKind::Other(_) => "opaque".into(),
        };
        base + &suffix
    }
}
