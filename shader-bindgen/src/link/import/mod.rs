//! From modules' types to shapes. The module's offsets and strides are the truth: what Rust
//! cannot express is an error, never a guess.

mod split_matrices;
mod types;

use crate::{
    config::CodeSettings,
    diagnostics::{Problem, Report},
    model::{
        Shader,
        shapes::{PointeeId, ShapeId, Shapes},
    },
};
use spirv_reflect_core::{TypeId, TypeKind};
use std::{collections::HashMap, ptr};
use types::{ImportedStructs, TypeImport};

/// Gathers the shapes of one pipeline.
pub(super) struct Importer<'c> {
    pub shapes: Shapes,
    code: &'c CodeSettings,
    structs: HashMap<*const Shader, ImportedStructs>,
    /// Pointees by what identifies them, since a cycle has no finished shape to go by.
    pointees: HashMap<String, PointeeId>,
}

impl<'c> Importer<'c> {
    pub fn new(code: &'c CodeSettings) -> Self {
        Self { shapes: Shapes::default(), code, structs: HashMap::new(), pointees: HashMap::new() }
    }

    /// A block with all that it points to, always as a struct. `None` after an error.
    pub fn block(
        &mut self,
        shader: &Shader,
        ty: TypeId,
        name: &str,
        report: &mut Report,
    ) -> Option<ShapeId> {
        let block = self.try_block(shader, ty, name, report);
        report.ok(block)
    }

    /// As [`Self::block`], for a block whose fault need not end the run.
    pub fn try_block(
        &mut self,
        shader: &Shader,
        ty: TypeId,
        name: &str,
        report: &mut Report,
    ) -> Result<ShapeId, Problem> {
        self.import(shader, report).block(ty, name)
    }

    /// Adds the structs that are only reached through an address made from integers.
    pub fn stray_pointees(&mut self, shader: &Shader, report: &mut Report) {
        for (_, ty) in shader.module.types().rev() {
            if let TypeKind::Pointer(pointer) = &ty.kind {
                let imported = self.import(shader, report).stray_pointee(pointer);
                report.ok(imported);
            }
        }
    }

    fn import<'a>(&'a mut self, shader: &'a Shader, report: &'a mut Report) -> TypeImport<'a> {
        TypeImport {
            shader,
            code: self.code,
            shapes: &mut self.shapes,
            structs: self.structs.entry(ptr::from_ref(shader)).or_default(),
            pointees: &mut self.pointees,
            pending: Vec::new(),
            report,
        }
    }
}
