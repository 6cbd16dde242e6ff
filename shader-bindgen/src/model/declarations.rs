//! What a source says that its SPIR-V does not.

use spirv_reflect_core::{Scalar, Value};
use std::collections::HashMap;

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// By `Struct`, `Struct.member`, and `.variable` for what stands outside any struct.
    pub declared: HashMap<String, Declared>,
    pub constants: Vec<Constant>,
    /// WGSL's `@size` and `@align` can make a struct longer than its members show.
    pub struct_sizes: Vec<(String, u32)>,
}

#[derive(Clone, Default)]
pub(crate) struct Declared {
    pub comment: Vec<String>,
    /// The words of its type, such as `ConstantBuffer` and `Light`, and its qualifiers.
    pub type_words: Vec<String>,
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
        self.declared.get(name)
    }

    pub fn variable(&self, name: &str) -> Option<&Declared> {
        self.member("", name)
    }

    pub fn member(&self, owner: &str, name: &str) -> Option<&Declared> {
        if self.declared.is_empty() { None } else { self.declared.get(&format!("{owner}.{name}")) }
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
        self.type_words.iter().any(|own| own == word)
    }
}
