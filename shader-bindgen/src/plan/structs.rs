//! From a laid-out shape to a struct's fields and docs.

use super::{
    bit_fields,
    defaults::Defaults,
    derives::{self, derives},
    member_types::MemberTypes,
    modules::{PipelineModules, docs},
    size_multiples,
    struct_names::StructName,
    wgsl_layouts,
};
use crate::{
    config::{CodeSettings, NameSettings},
    diagnostics::{code, counted},
    model::{
        items::Item,
        shapes::{Member, Origin, Role, Shape, ShapeId, Shapes, Struct},
        types::{Field, StructPlan, Ty},
    },
    names::{Case, Namespace},
};
use std::{collections::BTreeMap, rc::Rc};

pub(super) type Structs = BTreeMap<ShapeId, Rc<StructPlan>>;

pub(super) fn plan(
    names: &BTreeMap<ShapeId, StructName>,
    types: &MemberTypes<'_>,
    settings: &CodeSettings,
    modules: &mut PipelineModules<'_>,
) -> Structs {
    let shapes = &modules.pipeline.shapes;
    let structs = all(names, shapes, types, settings, modules.names);
    for (id, plan) in &structs {
        modules.add(names[id].owner, Item::Struct(plan.clone()));
    }
    add_merged_names(shapes, &structs, modules);
    structs
}

/// A compiler may make one type of two structs whose members are the same. Both names then lead to it.
pub(super) fn add_merged_names(
    shapes: &Shapes,
    structs: &Structs,
    modules: &mut PipelineModules<'_>,
) {
    for (&id, plan) in structs {
        let names = shapes.origin(id).into_iter().flat_map(|origin| &origin.in_source.source_names);
        for original in names.filter(|name| **name != plan.shader_name) {
            let module = modules.all.at(&plan.path.module);
            let Some(name) = module.types.take_if_free(original) else { continue };
            let twin = module.types.take_if_free(&format!("{name}Fields"));
            module.items.extend(aliases(
                name,
                twin,
                format!("The shader's {}.", code(original)),
                plan,
            ));
        }
    }
}

/// Other names for a struct and for its twin.
pub(super) fn aliases(
    name: String,
    twin: Option<String>,
    docs: String,
    target: &StructPlan,
) -> impl Iterator<Item = Item> {
    let twin = twin.filter(|_| target.foreign.is_none()).map(|name| Item::Alias {
        name,
        docs: format!("{docs} It has no padding."),
        target: target.twin_path(),
    });
    [Item::Alias { name, docs, target: target.path.clone() }].into_iter().chain(twin)
}

/// Plans parts first, since a struct's default builds on theirs.
pub(super) fn all(
    struct_names: &BTreeMap<ShapeId, StructName>,
    shapes: &Shapes,
    types: &MemberTypes<'_>,
    settings: &CodeSettings,
    names: &NameSettings,
) -> Structs {
    let mut structs = Structs::new();
    let in_wgsl = settings.encase.then(|| wgsl_layouts::of(shapes));
    for (&id, name) in struct_names {
        let Some(mut plan) = one(id, name, &structs, shapes, types, settings, names) else {
            continue;
        };
        if !plan.is_vertex && plan.foreign.is_none() {
            plan.encase = in_wgsl.as_ref().map(|layouts| layouts[&id].clone());
        }
        structs.insert(id, Rc::new(plan));
    }
    structs
}

/// `None` for a shape that is no struct.
fn one(
    id: ShapeId,
    name: &StructName,
    parts: &Structs,
    shapes: &Shapes,
    types: &MemberTypes<'_>,
    settings: &CodeSettings,
    names: &NameSettings,
) -> Option<StructPlan> {
    let (found, origin) = shapes.struct_with_origin(id)?;
    let source = SourceStruct { id, found, origin, shapes, name };
    let layout = &types.layouts[&id];
    let fields = source.fields(types, settings, names);
    let bit_fields = bit_fields::plan(&origin.in_source.bit_fields, found, &fields);
    let module = &name.path.module;
    let is_vertex = matches!(found.role, Role::Vertex { .. });
    let multiple =
        if is_vertex { None } else { settings.size_multiples.select(module, &source.spellings()) };
    let size =
        multiple.map_or(layout.size, |&bytes| size_multiples::padded(id, bytes, shapes, types));
    Some(StructPlan {
        path: name.path.clone(),
        twin_name: name.twin_name.clone(),
        shader_name: found.name.clone(),
        is_vertex,
        docs: docs(&origin.comment, source.summary(size)),
        hash: origin.hash,
        declaring_file: origin
            .declaring_file
            .clone()
            .filter(|_| settings.shared_types.select(module, &source.spellings()).is_none()),
        size,
        packed: layout.packed,
        bit_fields,
        default: Defaults { shapes, parts, settings }.of(
            &found.members,
            &origin.in_source,
            &fields,
        ),
        fields: with_gaps(fields, size),
        tail: types.tail(id),
        foreign: (!name.is_of_vertex_buffer)
            .then(|| settings.mapped_structs.select(module, &source.spellings()))
            .flatten()
            .cloned(),
        derives: derives::of_struct(module, &source.spellings(), settings),
        twin_derives: derives(settings.derives.clone(), settings),
        encase: None,
    })
}

struct SourceStruct<'a> {
    id: ShapeId,
    found: &'a Struct,
    origin: &'a Origin,
    shapes: &'a Shapes,
    name: &'a StructName,
}

impl SourceStruct<'_> {
    /// What a setting may call it.
    fn spellings(&self) -> [&str; 2] {
        [&self.found.name, &self.name.path.name]
    }

    fn summary(&self, size: u64) -> String {
        let name = code(&self.found.name);
        let size = counted(size, "byte");
        match (self.found.role, self.shapes.runtime_array(self.id).and(self.found.members.last())) {
            (Role::Vertex { .. }, _) => format!("One element of a vertex buffer: {size}."),
            (Role::PushConstants { start, .. }, _) => {
                format!("The shader's push constants {name}: {size} from offset {start}.")
            }
            (_, Some(tail)) => format!(
                "The {size} of the shader's {name} that precede {}.",
                self.declaration(tail)
            ),
            _ => format!("The shader's {name}: {size}."),
        }
    }

    fn declaration(&self, member: &Member) -> String {
        code(&self.shapes.declaration(&member.name, member.shape, self.origin.dialect))
    }

    /// One for each member before the runtime array.
    fn fields(
        &self,
        types: &MemberTypes<'_>,
        settings: &CodeSettings,
        names: &NameSettings,
    ) -> Vec<Field> {
        let module = &self.name.path.module;
        let members = &self.found.members;
        let spellings = |member: &Member| -> Vec<String> {
            if names.renames.is_empty() && settings.mapped_fields.is_empty() {
                return Vec::new();
            }
            let snake = Case::Snake.convert(&member.name);
            self.spellings()
                .map(|owner| [format!("{owner}.{}", member.name), format!("{owner}.{snake}")])
                .concat()
        };
        let mut wanted = Vec::new();
        let mut foreign = Vec::new();
        for member in members {
            let spellings = spellings(member);
            wanted.push(names.renames.select(module, &spellings).unwrap_or(&member.name));
            foreign.push(settings.mapped_fields.select(module, &spellings));
        }
        let field_names = Namespace::new(Case::Snake).take_all(&wanted);
        let measured = types.layouts[&self.id].members.iter();
        let fields = measured.zip(field_names).enumerate().map(|(index, (measured, name))| Field {
            name,
            offset: members[index].offset,
            size: measured.size,
            ty: Some(foreign[index].cloned().map_or_else(|| measured.ty.clone(), Ty::Foreign)),
            docs: docs(
                &self.origin.member_comments[index],
                self.field_summary(&members[index], measured.size),
            ),
        });
        fields.collect()
    }

    fn field_summary(&self, member: &Member, size: u64) -> String {
        let start = if let Role::PushConstants { start, .. } = self.found.role { start } else { 0 };
        let offset = start + member.offset;
        let size = counted(size, "byte");
        let mut summary = format!("{}: offset {offset}, {size}", self.declaration(member));
        if let Shape::Matrix(matrix) = self.shapes[self.shapes.without_arrays(member.shape)] {
            let vectors =
                counted(matrix.vectors.into(), if matrix.rows { "row" } else { "column" });
            summary += &format!(", stored as {vectors} of {}", matrix.lanes);
            if !matrix.in_source_terms {
                summary += " in SPIR-V's terms (HLSL and Slang swap the two words)";
            }
        }
        summary + "."
    }
}

/// Adds a field for each run of bytes that no member covers.
fn with_gaps(members: Vec<Field>, size: u64) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut end = 0;
    let mut gaps = 0;
    for member in members.into_iter().map(Some).chain([None]) {
        let next = member.as_ref().map_or(size, |member| member.offset);
        if next > end {
            let name = format!("_pad{gaps}");
            fields.push(Field { name, offset: end, size: next - end, ty: None, docs: Vec::new() });
            gaps += 1;
        }
        end = member.as_ref().map_or(size, |member| member.offset + member.size);
        fields.extend(member);
    }
    fields
}
