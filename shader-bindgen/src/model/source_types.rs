//! The types that a source declares and its SPIR-V forgets.

use spirv_reflect_core::{DescriptorKind, Scalar};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// How the buffers start that were declared only to learn a struct's layout.
pub(crate) const STRUCT_BUFFER: &str = "shader_bindgen_struct_";

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    /// With its namespaces, such as `fx::Mode`.
    pub name: String,
    pub scalar: Scalar,
    pub is_flags: bool,
    /// A header only includes it, so it is generated only as the type of a member.
    pub is_included: bool,
    pub comment: Vec<String>,
    pub values: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
pub(crate) struct Enumerator {
    pub name: String,
    pub bits: u64,
    pub comment: Vec<String>,
}

impl Enum {
    /// Comments aside.
    pub fn equals(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Enumerator, &Enumerator)| a.name == b.name && a.bits == b.bits;
        (self.scalar, self.is_flags) == (other.scalar, other.is_flags)
            && self.values.len() == other.values.len()
            && self.values.iter().zip(&other.values).all(is_same)
    }
}

/// What the source says of one of a module's structs.
#[derive(Clone, Default)]
pub(crate) struct StructInSource {
    /// Its names with their namespaces or generic arguments, or from a `typedef`, where the compiler
    /// gives it another. Structs of the same members may be one to the compiler.
    pub source_names: BTreeSet<String>,
    /// The enum of each member that is declared as one.
    pub enums: HashMap<String, String>,
    pub bit_fields: Vec<BitField>,
    /// What each member that is one of Slang's descriptor handles stands for.
    pub handles: HashMap<String, DescriptorKind>,
    /// The value of each member that has an initialiser.
    pub initializers: HashMap<String, InitialValue>,
}

impl StructInSource {
    /// Adds what another stage says of the same struct.
    pub fn merge(&mut self, other: Self) {
        self.source_names.extend(other.source_names);
        for (member, kind) in other.handles {
            self.handles.entry(member).or_insert(kind);
        }
        for (member, value) in other.initializers {
            let known = self.initializers.entry(member).or_insert_with(|| value.clone());
            if *known != value {
                *known = InitialValue::disputed();
            }
        }
    }
}

/// What a compiler makes of an initialiser.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum InitialValue {
    /// With its bits.
    Number(Scalar, u64),
    /// A vector, an array, or the rows of a matrix.
    List(Vec<Self>),
    /// A struct's members, by name.
    Members(BTreeMap<String, Self>),
    /// With the reason.
    Unknown(String),
}

impl InitialValue {
    pub fn disputed() -> Self {
        Self::Unknown("stages or permutations give it different values".into())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BitField {
    pub name: String,
    pub scalar: Scalar,
    /// The member that the compiler packs it into.
    pub member: String,
    pub shift: u32,
    pub width: u32,
    pub comment: Vec<String>,
}

/// What stands after the colon of an input or output, such as `COLOR0`.
#[derive(Clone)]
pub(crate) struct Semantic {
    pub name: String,
    /// The source chooses the variable's location, rather than leave that to the compiler.
    pub has_location: bool,
}
