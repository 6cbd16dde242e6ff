//! Blocks without a binding: shader records, loose uniforms, buffers in descriptor heaps, and what
//! addresses made from integers point to.

use super::{Linker, Usage, or};
use spirv_reflect_core::TypeId;

impl Linker<'_, '_> {
    pub(super) fn link_other_blocks(&mut self) {
        for parts in self.parts_by_shader() {
            let (first, module) = (parts[0], &self.shader(parts[0]).module);
            for record in module.shader_records() {
                if let Some(&part) = self.parts_having(&parts, record.id, record.used).first() {
                    self.add_block(
                        record.ty,
                        or(&record.name, "shader record"),
                        Usage::Record,
                        part,
                    );
                }
            }
            for uniform in module.loose_uniforms() {
                // A loose uniform's struct is no shell that a compiler added, so it stays.
                if let Some(shape) =
                    self.import(first, uniform.std140_type, or(&uniform.name, "uniform"))
                {
                    self.pipeline.other_blocks.push((shape, Usage::Uniform, first));
                }
            }
            for &part in &parts {
                for access in self.entry(part).map_or(&[][..], |entry| &entry.heap_accesses) {
                    if module.as_struct(access.ty).is_some() {
                        self.add_block(
                            access.ty,
                            "heap buffer",
                            Usage::of_buffer(access.kind),
                            first,
                        );
                    }
                }
            }
            let importer = self.importer(first);
            self.importers[importer].stray_pointees(&mut self.pipeline.shapes, self.report);
        }
    }

    fn add_block(&mut self, ty: TypeId, name: &str, usage: Usage, part: usize) {
        if let Some(block) = self.import(part, ty, name) {
            self.pipeline.other_blocks.push((self.pipeline.shapes.unwrapped(block), usage, part));
        }
    }
}
