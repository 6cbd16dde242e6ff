//! The data that passes between the steps of a run. It imports none of them.

mod binding_options;
mod declarations;
mod dialect;
pub(crate) mod enums;
mod file;
pub(crate) mod instruction;
pub(crate) mod items;
pub(crate) mod overrides;
mod path;
pub(crate) mod permutations;
mod piece;
pub(crate) mod pipeline;
pub(crate) mod plan;
mod ray_tracing;
mod registers;
mod shader;
pub(crate) mod shapes;
mod source_names;
pub(crate) mod source_types;
mod spelling;
pub(crate) mod stages;
pub(crate) mod types;
pub(crate) mod values;
mod vertex_fields;
pub(crate) mod vertex_format;

pub(crate) use binding_options::BindingOptions;
pub(crate) use declarations::{Constant, Declarations, Declared};
pub(crate) use dialect::{Dialect, MatrixTerms, ResourceHints};
pub(crate) use file::{File, FileName, OwnSettings};
pub(crate) use path::{ItemPath, ModulePath};
pub(crate) use piece::Piece;
pub(crate) use ray_tracing::{GroupKind, RayTracing, ShaderGroup};
pub(crate) use registers::{FixedBindings, Register, RegisterClass};
pub(crate) use shader::Shader;
pub(crate) use source_names::{Wrapper, is_entry_parameter, stage_variable_name};
pub(crate) use vertex_fields::{MatrixInput, VertexField, VertexParameter};
