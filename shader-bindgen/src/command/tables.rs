//! `reflect`, for people.

use super::style::Style;
use crate::diagnostics::printable;
use spirv_reflect_core::{Descriptor, EntryPoint, Interpolation, Io, Module, StageVariable};
use std::io::{self, Write};

fn shown(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

fn joined(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

fn flags(all: &[(bool, &str)]) -> Vec<String> {
    all.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.to_string()).collect()
}

struct Tables<'a> {
    module: &'a Module<'a>,
    style: Style,
    out: &'a mut dyn Write,
}

pub fn print(module: &Module<'_>, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let ((major, minor), generator) = (module.version(), module.generator());
    let tool = generator.name().map_or(format!("tool {}", generator.id), Into::into);
    writeln!(
        out,
        "SPIR-V {major}.{minor}, by {tool}; source language {}",
        module.source_language()
    )?;
    writeln!(out, "capabilities: {}", joined(module.capabilities(), ", "))?;
    if !module.extensions().is_empty() {
        writeln!(out, "extensions: {}", printable(&module.extensions().join(", ")))?;
    }
    let mut tables = Tables { module, style, out };
    module.entry_points().iter().try_for_each(|entry| tables.entry_point(entry))?;
    tables.resources()
}

impl Tables<'_> {
    fn table<const N: usize>(
        &mut self,
        title: &str,
        head: [&str; N],
        rows: Vec<[String; N]>,
    ) -> io::Result<()> {
        const WIDEST: usize = 60;
        if rows.is_empty() {
            return Ok(());
        }
        let rows: Vec<[String; N]> = [head.map(String::from)]
            .into_iter()
            .chain(rows)
            .map(|row| row.map(|cell| printable(&cell)))
            .collect();
        let width = |column: usize| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(WIDEST)
        };
        let widths: [usize; N] = std::array::from_fn(width);
        writeln!(self.out, "\n{}", self.style.bold(title))?;
        for row in &rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
            writeln!(self.out, "  {}", joined(cells, "  ").trim_end())?;
        }
        Ok(())
    }

    fn entry_point(&mut self, entry: &EntryPoint<'_>) -> io::Result<()> {
        let title = format!("{} entry point {}", entry.stage.name(), printable(&entry.name));
        writeln!(self.out, "\n{}", self.style.bold(&title))?;
        for mode in &entry.execution_modes {
            writeln!(
                self.out,
                "  {}",
                format!(
                    "{} {}",
                    mode.kind,
                    joined(mode.operands.iter().map(|operand| operand.value), " ")
                )
                .trim_end()
            )?;
        }
        if let Some(axes) = entry.workgroup_size {
            let axes = axes.map(|axis| {
                axis.spec_id
                    .map_or(axis.value.to_string(), |id| format!("{} (constant {id})", axis.value))
            });
            writeln!(self.out, "  workgroup size {}", axes.join(" x "))?;
        }
        for (title, variables) in [("inputs", &entry.inputs), ("outputs", &entry.outputs)] {
            let mut variables: Vec<_> = variables.iter().collect();
            variables.sort_by_key(|variable| {
                (variable.is_built_in, variable.io.location, variable.io.component)
            });
            let rows =
                variables.into_iter().flat_map(|variable| self.stage_rows(variable)).collect();
            self.table(title, ["location", "type", "name", "notes"], rows)?;
        }
        let heaps = entry.heap_accesses.iter().map(|access| {
            [
                format!("{:?}", access.heap),
                access.kind.name().into(),
                self.module.type_name(access.ty),
            ]
        });
        self.table("descriptor heaps", ["heap", "kind", "type"], heaps.collect())
    }

    fn stage_rows(&self, variable: &StageVariable<'_>) -> Vec<[String; 4]> {
        let row = |name: String, ty, io: &Io<'_>, used: bool| {
            let mut notes: Vec<String> =
                io.built_in.iter().map(|built_in| format!("built-in {built_in}")).collect();
            notes.extend(io.semantic.as_deref().map(String::from));
            notes.extend(io.component.map(|component| format!("component {component}")));
            notes.extend(io.index.map(|index| format!("index {index}")));
            notes.extend(
                (io.interpolation != Interpolation::Smooth)
                    .then(|| format!("{:?}", io.interpolation).to_lowercase()),
            );
            notes.extend(flags(&[
                (io.centroid, "centroid"),
                (io.sample, "sample"),
                (io.patch, "patch"),
                (io.per_primitive, "per primitive"),
                (!used, "unused"),
            ]));
            [shown(io.location), self.module.type_name(ty), name, notes.join(", ")]
        };
        let members = self.module.as_struct(variable.ty).map_or(&[][..], |block| &block.members);
        let members = members
            .iter()
            .map(|member| row(format!("  .{}", member.name), member.ty, &member.io, true));
        let first = row(
            variable.name.to_string(),
            variable.per_vertex_array.unwrap_or(variable.ty),
            &variable.io,
            variable.used,
        );
        [first].into_iter().chain(members).collect()
    }

    fn descriptor_row(&self, descriptor: &Descriptor<'_>) -> [String; 7] {
        let mut notes = flags(&[
            (descriptor.access.read, "read"),
            (descriptor.access.write, "write"),
            (!descriptor.used, "unused"),
        ]);
        notes.extend(descriptor.input_attachment_index.map(|index| format!("attachment {index}")));
        notes.extend(descriptor.counter.map(|_| "has a counter".into()));
        notes.extend(descriptor.user_type.as_deref().map(String::from));
        let count = descriptor.count.map_or("unbounded".into(), |count| count.to_string());
        let ty = self.module.type_name(descriptor.ty);
        [
            shown(descriptor.set),
            shown(descriptor.binding),
            descriptor.kind.name().into(),
            count,
            ty,
            descriptor.name.to_string(),
            notes.join(", "),
        ]
    }

    fn resources(&mut self) -> io::Result<()> {
        let module = self.module;
        let unused = |used: bool| flags(&[(!used, "unused")]).concat();
        let mut descriptors: Vec<_> = module.descriptors().iter().collect();
        descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
        let rows =
            descriptors.into_iter().map(|descriptor| self.descriptor_row(descriptor)).collect();
        self.table(
            "descriptors",
            ["set", "binding", "kind", "count", "type", "name", "notes"],
            rows,
        )?;
        for (title, blocks) in [
            ("push constants", module.push_constants()),
            ("shader records", module.shader_records()),
        ] {
            let rows = blocks.iter().map(|b| {
                [
                    b.offset.to_string(),
                    shown(b.size),
                    module.type_name(b.ty),
                    b.name.to_string(),
                    unused(b.used),
                ]
            });
            self.table(title, ["offset", "size", "type", "name", "notes"], rows.collect())?;
        }
        let rows = module.loose_uniforms().iter().map(|u| {
            [shown(u.location), module.type_name(u.ty), u.name.to_string(), unused(u.used)]
        });
        self.table("uniforms", ["location", "type", "name", "notes"], rows.collect())?;
        let rows = module.spec_constants().iter().map(|c| {
            [c.id.to_string(), c.scalar.to_string(), c.name.to_string(), c.default.to_string()]
        });
        self.table("specialization constants", ["id", "type", "name", "default"], rows.collect())
    }
}
