//! From a laid-out shape to a struct's fields and docs, and conversions between its layouts.

use super::{
    Planner,
    items::{Conversion, Item, Step},
    naming::StructName,
    types::{Field, StructPlan, Ty},
};
use crate::{
    collections::{IntoVec, PushAll, Set, order, sort_by},
    diagnostics::{code, counted, markdown},
    ignored::Ignored,
    link::shapes::{Member, Role, Shape, ShapeId, Struct},
    names::{Case, Namespace},
};

/// A source's comment as rustdoc, then a paragraph of ours.
pub(super) fn docs(comment: &[String], ours: String) -> Vec<String> {
    let mut lines = comment.iter().map(|line| markdown(line)).into_vec();
    lines.push_all((!lines.is_empty()).then(String::new));
    lines.push(ours);
    lines
}

/// Conversions come in pairs, so one name with very many layouts gets none.
const MOST_LAYOUTS_TO_CONVERT: usize = 6;

impl Planner<'_, '_> {
    pub(super) fn plan_structs(&mut self, names: &[StructName]) {
        for name in names {
            let Some(found) = self.pipeline.shapes.as_struct(name.shape) else { continue };
            let plan = self.plan_struct(name, found);
            self.add(name.scope, Item::Struct(self.plan.structs.len()));
            self.plan.structs.push(plan);
        }
        self.plan_conversions(names);
    }

    fn plan_struct(&mut self, name: &StructName, found: &Struct) -> StructPlan {
        let (shapes, settings, layout) =
            (&self.pipeline.shapes, self.settings, self.layouts.of(name.shape));
        let module = self.module_of(name.scope).to_vec();
        let (mut wanted, mut foreign_fields) = (Vec::new(), Vec::new());
        for member in &found.members {
            let (mut new_name, mut foreign) = (None, None);
            if !settings.names.renames.is_empty() || !settings.code.mapped_fields.is_empty() {
                let snake = Case::Snake.convert(&member.name);
                let keys = [&found.name, &name.name]
                    .map(|owner| [format!("{owner}.{}", member.name), format!("{owner}.{snake}")]);
                let keys = keys.as_flattened().iter().map(|key| &**key).into_vec();
                new_name = settings.names.renames.select(&module, &keys);
                foreign = settings.code.mapped_fields.select(&module, &keys);
            }
            wanted.push(&**new_name.unwrap_or(&member.name));
            foreign_fields.push(foreign);
        }

        let (mut fields, mut end, mut gaps) = (Vec::new(), 0, 0);
        let mut gap_until = |fields: &mut Vec<Field>, end: u64, offset: u64| {
            if offset > end {
                fields.push(Field {
                    name: format!("_pad{gaps}"),
                    offset: end,
                    size: offset - end,
                    ty: None,
                    docs: Ignored::default(),
                });
                gaps += 1;
            }
        };
        let field_names = Namespace::new(Case::Snake).take_all(&wanted);
        for (index, ((ty, size), field_name)) in layout.members.iter().zip(field_names).enumerate()
        {
            let member = &found.members[index];
            gap_until(&mut fields, end, member.offset);
            let ty = Some(
                foreign_fields[index].map_or_else(|| ty.clone(), |path| Ty::Foreign(path.clone())),
            );
            fields.push(Field {
                name: field_name,
                offset: member.offset,
                size: *size,
                ty,
                docs: Ignored(self.field_docs(found, member, *size)),
            });
            end = member.offset + size;
        }
        gap_until(&mut fields, end, layout.size);

        let (shader_name, size) = (code(&found.name), counted(layout.size, "byte"));
        let summary = match (found.role, shapes.tail(found)) {
            (Role::Vertex { .. }, _) => format!("One element of a vertex buffer: {size}."),
            (Role::PushConstants { start, .. }, _) => {
                format!("The shader's push constants {shader_name}: {size} from offset {start}.")
            }
            (_, Some((tail, ..))) => {
                let array =
                    code(&shapes.declaration(&tail.name, tail.shape, found.origin.0.dialect));
                format!("The {size} of the shader's {shader_name} that precede {array}.")
            }
            _ => format!("The shader's {shader_name}: {size}."),
        };
        StructPlan {
            hash: found.origin.0.hash,
            name: name.name.clone(),
            fields_name: name.fields_name.clone(),
            size: layout.size,
            packed: layout.packed,
            fields,
            tail: self.layouts.tail(name.shape, 0),
            foreign: settings
                .code
                .mapped_structs
                .select(&module, &[&found.name, &name.name])
                .cloned(),
            shader_name: Ignored(found.name.clone()),
            module: Ignored(module),
            docs: Ignored(docs(&found.origin.0.comment, summary)),
        }
    }

    fn field_docs(&self, owner: &Struct, member: &Member, size: u64) -> Vec<String> {
        let shapes = &self.pipeline.shapes;
        let declaration =
            code(&shapes.declaration(&member.name, member.shape, owner.origin.0.dialect));
        let offset = member.offset
            + if let Role::PushConstants { start, .. } = owner.role { start } else { 0 };
        let mut ours = format!("{declaration}: offset {offset}, {}", counted(size, "byte"));
        if let Shape::Matrix(matrix) = shapes[shapes.without_arrays(member.shape)] {
            let vectors =
                counted(matrix.vectors.into(), if matrix.rows { "row" } else { "column" });
            ours += &format!(", stored as {vectors} of {}", matrix.lanes);
            if !matrix.in_source_terms {
                ours += " in SPIR-V's terms (HLSL and Slang swap the two words)";
            }
        }
        docs(&member.comment.0, ours + ".")
    }

    /// `From` both ways between the layouts of one struct.
    fn plan_conversions(&mut self, names: &[StructName]) {
        let shapes = &self.pipeline.shapes;
        let shader_name =
            |index: usize| shapes.as_struct(names[index].shape).map(|found| &found.name);
        let sorted = order(names.len(), &|a, b| shader_name(a).cmp(&shader_name(b)));
        let mut pairs = Vec::new();
        for group in sorted.chunk_by(|a, b| shader_name(*a) == shader_name(*b)) {
            for &from in group.iter().filter(|_| group.len() <= MOST_LAYOUTS_TO_CONVERT) {
                for &to in group {
                    if from != to {
                        pairs.push((&names[from], &names[to]));
                    }
                }
            }
        }
        // Parts first, so that a struct finds its members' conversions done.
        sort_by(&mut pairs, &|a, b| a.0.shape.max(a.1.shape).cmp(&b.0.shape.max(b.1.shape)));
        let mut done = Set::default();
        for (from, to) in &pairs {
            if let Some(conversion) = self.conversion(from.shape, to.shape, &done) {
                done.add((from.shape, to.shape));
                self.add(
                    from.scope.filter(|_| from.scope == to.scope),
                    Item::Conversion(conversion),
                );
            }
        }
    }

    fn conversion(
        &self,
        from_shape: ShapeId,
        to_shape: ShapeId,
        done: &Set<(ShapeId, ShapeId)>,
    ) -> Option<Conversion> {
        let shapes = &self.pipeline.shapes;
        let (from, to) = (self.layouts.plans[from_shape]?, self.layouts.plans[to_shape]?);
        let (source, target) = (&self.plan.structs[from], &self.plan.structs[to]);
        let (old, new) =
            (&shapes.as_struct(from_shape)?.members, &shapes.as_struct(to_shape)?.members);
        if old.len() != new.len()
            || [source, target].iter().any(|plan| plan.foreign.is_some() || plan.tail.is_some())
        {
            return None;
        }
        let mut fields = Vec::new();
        for ((old, new), ((from_field, from_ty), (to_field, to_ty))) in
            old.iter().zip(new).zip(source.members().zip(target.members()))
        {
            let is_foreign = matches!(from_ty, Ty::Foreign(_)) || matches!(to_ty, Ty::Foreign(_));
            let step = if is_foreign {
                (from_ty == to_ty).then_some(Step::Keep)
            } else {
                self.step(old.shape, new.shape, done)
            };
            fields.push((
                from_field.name.clone(),
                to_field.name.clone(),
                step.filter(|_| old.name == new.name)?,
            ));
        }
        Some(Conversion { from, to, fields })
    }

    /// How a member's value without padding gets from one layout to the other.
    fn step(&self, from: ShapeId, to: ShapeId, done: &Set<(ShapeId, ShapeId)>) -> Option<Step> {
        match (&self.pipeline.shapes[from], &self.pipeline.shapes[to]) {
            _ if from == to => Some(Step::Keep),
            (Shape::Matrix(a), Shape::Matrix(b)) => {
                (*a == crate::link::shapes::Matrix { stride: a.stride, ..*b }).then_some(Step::Keep)
            }
            (
                Shape::Array { element: a, length: old, .. },
                Shape::Array { element: b, length: new, .. },
            ) if old == new => Some(match self.step(*a, *b, done)? {
                Step::Keep => Step::Keep,
                Step::Convert { arrays } => Step::Convert { arrays: arrays + 1 },
            }),
            _ => done.get(&(from, to)).map(|()| Step::Convert { arrays: 0 }),
        }
    }
}
