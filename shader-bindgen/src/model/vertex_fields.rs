//! A vertex stage's inputs, as the fields that would feed them.

use super::Wrapper;
use spirv_reflect_core::{Module, Scalar, ScalarKind, StageVariable, TypeKind};

/// A variable, or a field of one, that takes one or more locations.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VertexField {
    pub name: String,
    pub scalar: Scalar,
    pub lanes: u32,
    /// Never empty.
    pub locations: Vec<u32>,
    pub component: u32,
    pub matrix: Option<MatrixInput>,
    pub comment: Vec<String>,
}

/// What each location of a matrix holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MatrixInput {
    /// A column as SPIR-V means it, which is a row in HLSL and Slang.
    Vectors,
    /// A column as the source means it. Slang reads a column-major matrix so.
    SourceColumns,
}

impl VertexField {
    /// Those of a variable, without comments. `None` if it takes absurdly many locations.
    pub fn all_of(
        variable: &StageVariable<'_>,
        name: &str,
        module: &Module<'_>,
    ) -> Option<Vec<Self>> {
        let wrapper = |ty| module.as_struct(ty).and_then(Wrapper::of);
        let is_wrapper = wrapper(module.without_arrays(variable.ty)).is_some();
        let matrix = match (wrapper(variable.ty), &module[variable.ty].kind) {
            (Some(Wrapper::Matrix { rows: false }), _) => Some(MatrixInput::SourceColumns),
            (Some(Wrapper::Matrix { .. }), _) | (_, TypeKind::Matrix(_)) => {
                Some(MatrixInput::Vectors)
            }
            _ => None,
        };
        let slots = module.location_slots(variable)?;
        let runs =
            slots.chunk_by(|a, b| (&a.path, a.scalar, a.lanes) == (&b.path, b.scalar, b.lanes));
        let fields = runs.map(|slots| {
            let first = &slots[0];
            Self {
                name: match (name, if is_wrapper { "" } else { &first.path }) {
                    ("", "") => format!("location_{}", first.location),
                    (name, "") | ("", name) => name.into(),
                    (name, path) => format!("{name}.{path}"),
                },
                scalar: match first.scalar.kind {
                    ScalarKind::Bool => Scalar::new(ScalarKind::Uint, 32),
                    _ => first.scalar,
                },
                lanes: first.lanes,
                locations: slots.iter().map(|slot| slot.location).collect(),
                component: first.component,
                matrix,
                comment: Vec::new(),
            }
        });
        Some(fields.collect())
    }
}

/// A parameter of a vertex entry function as the source declares it, whatever the body reads.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VertexParameter {
    /// The entry point that takes it.
    pub entry: String,
    pub name: String,
    /// Its type, if that is a struct.
    pub struct_name: Option<String>,
    /// A struct's members by their paths, or else the parameter itself. Built-ins are left out.
    /// Only an [unknown](Self::unknown) one has none.
    pub fields: Vec<VertexField>,
}

impl VertexParameter {
    /// Stands for all parameters of an entry point whose module may lack some of its inputs, where
    /// nothing tells which.
    pub fn unknown(entry: &str) -> Self {
        Self { entry: entry.into(), name: String::new(), struct_name: None, fields: Vec::new() }
    }

    pub fn is_unknown(&self) -> bool {
        self.fields.is_empty()
    }

    /// From the variable of each member, by its path. `None` if they are all built-ins.
    pub fn new<'v>(
        entry: &str,
        name: &str,
        struct_name: Option<&str>,
        members: impl IntoIterator<Item = (String, &'v StageVariable<'v>)>,
        module: &Module<'_>,
    ) -> Option<Self> {
        let mut fields: Vec<VertexField> = Vec::new();
        for (path, variable) in members {
            let path = if path.is_empty() { name } else { &path };
            for field in VertexField::all_of(variable, path, module)? {
                match fields.last_mut() {
                    // glslang has a variable for each element of an array.
                    Some(last) if last.name == field.name => {
                        last.locations.extend(field.locations);
                        last.matrix = None;
                    }
                    _ => fields.push(field),
                }
            }
        }
        let entry = entry.into();
        let name = name.into();
        let struct_name = struct_name.map(Into::into);
        (!fields.is_empty()).then_some(Self { entry, name, struct_name, fields })
    }
}
