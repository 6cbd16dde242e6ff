//! What a source says that its SPIR-V does not.

use super::source_types::Semantic;
use spirv_reflect_core::{Scalar, ScalarKind, Value, VariableId};
use std::{collections::HashMap, path::PathBuf, sync::Arc};

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// Each by `Struct`, `Struct.member`, and `.variable` for what stands outside any struct. What
    /// is in a namespace stands as `fx.Struct`, and again as `*Struct` for compilers that drop those.
    /// Later ones win. Shaders that include one header share its layers.
    pub layers: Vec<Arc<HashMap<String, Declared>>>,
    pub fixed_bindings: super::FixedBindings,
    pub constants: Vec<Constant>,
    /// Constants and macros that have no one scalar value.
    pub valueless_names: Vec<String>,
    /// WGSL's `@size` and `@align` can make a struct longer than its members show.
    pub struct_sizes: Vec<(String, u32)>,
    /// WGSL's `@align` can also make a struct more aligned than its members show.
    pub struct_alignments: HashMap<String, u64>,
    /// The file that declares each struct, where equal ones of two files are to be two types.
    pub struct_files: HashMap<String, PathBuf>,
    /// Those of the module's inputs and outputs, in HLSL and Slang.
    pub semantics: HashMap<VariableId, Semantic>,
}

#[derive(Clone, Default)]
pub(crate) struct Declared {
    pub comment: Vec<String>,
    /// The words of its type, such as `ConstantBuffer` and `Light`, and its qualifiers.
    pub type_words: Vec<String>,
    /// It is an array whose first brackets are empty.
    pub is_unsized: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Constant {
    pub name: String,
    pub scalar: Scalar,
    pub value: Value,
    pub comment: Vec<String>,
}

impl Declarations {
    pub fn structure(&self, name: &str) -> Option<&Declared> {
        let find = |key: &str| self.layers.iter().rev().find_map(|layer| layer.get(key));
        find(&name.replace("::", ".")).or_else(|| find(&format!("*{name}")))
    }

    pub fn variable(&self, name: &str) -> Option<&Declared> {
        self.member("", name)
    }

    pub fn member(&self, owner: &str, name: &str) -> Option<&Declared> {
        if self.layers.is_empty() { None } else { self.structure(&format!("{owner}.{name}")) }
    }
}

impl Constant {
    /// The value as the shader stores it.
    pub fn bits(&self) -> u64 {
        match self.value {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value as u64 & u64::MAX >> (64 - self.scalar.bits),
            Value::Uint(value) => value,
            Value::Float(value) if self.scalar.bits == 32 => (value as f32).to_bits().into(),
            Value::Float(value) => value.to_bits(),
            _ => 0,
        }
    }

    /// The reverse of [`bits`](Self::bits). `None` for a type that Rust lacks.
    pub fn value_of(scalar: Scalar, bits: u64) -> Option<Value> {
        Some(match (scalar.kind, scalar.bits) {
            (ScalarKind::Bool, _) => Value::Bool(bits != 0),
            (ScalarKind::Int, width @ (8 | 16 | 32 | 64)) => {
                Value::Int((bits << (64 - width)) as i64 >> (64 - width))
            }
            (ScalarKind::Uint, width @ (8 | 16 | 32 | 64)) => {
                Value::Uint(bits & u64::MAX >> (64 - width))
            }
            (ScalarKind::Float, 32) => Value::Float(f32::from_bits(bits as u32).into()),
            (ScalarKind::Float, 64) => Value::Float(f64::from_bits(bits)),
            _ => return None,
        })
    }
}

impl Declared {
    pub fn is_bool(&self) -> bool {
        self.type_words.iter().any(|word| {
            let shape = word.strip_prefix("bool").or(word.strip_prefix("bvec"));
            shape.is_some_and(|shape| {
                shape.bytes().all(|byte| byte.is_ascii_digit() || byte == b'x')
            })
        })
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.type_words.iter().any(|found| found == word)
    }
}
