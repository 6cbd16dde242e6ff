//! `reflect --json`. Keys may be added under one `format_version`; none is changed or removed.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};
use spirv_reflect_core::{
    Block, Descriptor, EntryPoint, ImageFormat, Interpolation, Io, Member, MemberUse, Module,
    SourceLanguage, StageVariable, TypeId, TypeKind, Value, VariableId,
};
use std::{
    collections::HashMap,
    io::{self, Write},
};

const MOST_MEMBERS: u64 = 1_000_000;

/// A type that holds the one before twice, 40 times over, is small; its report is not.
pub fn check_size(module: &Module<'_>) -> Result<(), String> {
    let mut counts: HashMap<TypeId, u64> = HashMap::new();
    for (id, ty) in module.types() {
        let count = match &ty.kind {
            TypeKind::Array(array) => counts[&array.element],
            TypeKind::Struct(found) => {
                found.members.iter().map(|member| counts[&member.ty] + 1).sum()
            }
            _ => 0,
        };
        counts.insert(id, count.min(MOST_MEMBERS + 1));
    }
    let blocks =
        module.push_constants().iter().chain(module.shader_records()).map(|block| block.ty);
    let stage_variables = module
        .entry_points()
        .iter()
        .flat_map(|entry| entry.inputs.iter().chain(&entry.outputs))
        .map(|variable| variable.ty);
    let types = (module.descriptors().iter().map(|descriptor| descriptor.ty))
        .chain(module.loose_uniforms().iter().map(|uniform| uniform.ty))
        .chain(blocks)
        .chain(stage_variables);
    let listed = (module.entry_points().len() * module.descriptors().len()) as u64;
    if types.map(|ty| counts[&ty]).sum::<u64>() + listed > MOST_MEMBERS {
        return Err("limit exceeded: a million members in a JSON report".into());
    }
    Ok(())
}

/// An object's plain keys, then lists that are made only as they are written.
struct Object<'a>(Json, Vec<(&'static str, List<'a>)>);

/// A length, and the object at an index.
struct List<'a>(usize, Box<dyn Fn(usize) -> Object<'a> + 'a>);

fn list<'a, T>(items: &'a [T], object: impl Fn(usize, &'a T) -> Object<'a> + 'a) -> List<'a> {
    List(items.len(), Box::new(move |index| object(index, &items[index])))
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0
            .as_object()
            .into_iter()
            .flatten()
            .try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        self.1.iter().try_for_each(|(key, list)| map.serialize_entry(key, list))?;
        map.end()
    }
}

impl Serialize for List<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0).map(&self.1))
    }
}

fn name(text: &str) -> Json {
    if text.is_empty() { Json::Null } else { text.into() }
}

fn merged(mut object: Json, more: Json) -> Json {
    if let (Some(object), Json::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
    object
}

fn value(value: Value) -> Json {
    match value {
        Value::Bool(value) => value.into(),
        Value::Int(value) => value.into(),
        Value::Uint(value) => value.into(),
        Value::Float(value) if value.is_finite() => value.into(),
        other => other.to_string().into(),
    }
}

fn io(io: &Io<'_>) -> Json {
    let interpolation = match io.interpolation {
        Interpolation::Flat => "flat",
        Interpolation::NoPerspective => "no_perspective",
        Interpolation::PerVertex => "per_vertex",
        _ => "smooth",
    };
    json!({
        "location": io.location,
        "component": io.component,
        "index": io.index,
        "built_in": io.built_in.map(|built_in| built_in.to_string()),
        "semantic": io.semantic,
        "interpolation": interpolation,
        "centroid": io.centroid,
        "sample": io.sample,
        "patch": io.patch,
        "per_primitive": io.per_primitive,
        "invariant": io.invariant,
    })
}

#[derive(Clone, Copy)]
struct Report<'a> {
    module: &'a Module<'a>,
    usage: &'a MemberUse,
}

/// Where a list of members is.
#[derive(Clone)]
struct Owner {
    variable: VariableId,
    path: Vec<u32>,
    is_stage_variable: bool,
    /// For a loose uniform, the same type as std140.
    std140: Option<TypeId>,
}

impl Owner {
    fn new(variable: VariableId) -> Self {
        Self { variable, path: Vec::new(), is_stage_variable: false, std140: None }
    }
}

pub fn print(module: &Module<'_>, out: &mut dyn Write) -> io::Result<()> {
    let report = Report { module, usage: &module.member_use(module.entry_points()) };
    let ((major, minor), generator, hashes) =
        (module.version(), module.generator(), &module.layout_hashes());
    let hash = move |ty| json!({"layout_hash": format!("{:016x}", hashes.of_type(ty))});
    let language = module.source_language();
    let head = json!({
        "format_version": 1,
        "spirv_version": format!("{major}.{minor}"),
        "generator": {"id": generator.id, "version": generator.version, "name": generator.name()},
        "source_language": (language != SourceLanguage::UNKNOWN).then(|| language.to_string()),
        "capabilities": module.capabilities().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "extensions": module.extensions(),
    });
    let mut places: HashMap<_, u32> = HashMap::new();
    for descriptor in module.descriptors().iter().filter(|descriptor| descriptor.binding.is_some())
    {
        *places.entry((descriptor.set.unwrap_or(0), descriptor.binding)).or_default() += 1;
    }
    let descriptors = list(module.descriptors(), |_, d| {
        let aliased = json!({
            "aliased": places.get(&(d.set.unwrap_or(0), d.binding)).is_some_and(|count| *count > 1)
        });
        report.descriptor(d, merged(aliased, hash(d.ty)))
    });
    let uniforms = list(module.loose_uniforms(), |_, uniform| {
        let keys = json!({
            "name": name(&uniform.name),
            "id": uniform.id.get(),
            "location": uniform.location,
            "used": uniform.used,
            "std140_size": module[uniform.std140_type].size
        });
        report.typed(
            keys,
            uniform.ty,
            Owner { std140: Some(uniform.std140_type), ..Owner::new(uniform.id) },
        )
    });
    let constants = list(module.spec_constants(), |_, constant| {
        // The shortest decimal that gives the same float: 0.1, not 0.10000000149011612.
        let default = match constant.default {
            Value::Float(wide) if constant.scalar.bits == 32 => {
                Value::Float((wide as f32).to_string().parse().unwrap_or(wide))
            }
            other => other,
        };
        Object(
            json!({
                "name": name(&constant.name),
                "id": constant.id,
                "type": constant.scalar.to_string(),
                "default": value(default)
            }),
            Vec::new(),
        )
    });
    let lists = vec![
        ("entry_points", list(module.entry_points(), |_, entry| report.entry_point(entry))),
        ("descriptors", descriptors),
        (
            "push_constants",
            list(module.push_constants(), |_, block| report.block(block, hash(block.ty))),
        ),
        (
            "shader_records",
            list(module.shader_records(), |_, block| report.block(block, hash(block.ty))),
        ),
        ("uniforms", uniforms),
        ("spec_constants", constants),
    ];
    serde_json::to_writer_pretty(&mut *out, &Object(head, lists))?;
    writeln!(out)
}

impl<'a> Report<'a> {
    fn entry_point(self, entry: &'a EntryPoint<'a>) -> Object<'a> {
        let module = self.module;
        let modes = entry.execution_modes.iter().map(|mode| {
            json!({
                "name": mode.kind.to_string(),
                "operands": mode.operands.iter().map(|operand| operand.value).collect::<Vec<_>>()
            })
        });
        let heaps = entry.heap_accesses.iter().map(|access| {
            json!({
                "heap": format!("{:?}", access.heap).to_lowercase(),
                "kind": access.kind.name(),
                "type": module.type_name(access.ty),
                "stride": access.stride
            })
        });
        let blocks =
            module.push_constants().iter().chain(module.shader_records()).map(|block| block.id);
        let resources = module
            .descriptors()
            .iter()
            .map(|d| d.id)
            .chain(blocks)
            .chain(module.loose_uniforms().iter().map(|u| u.id));
        let ids = |wanted: &dyn Fn(VariableId) -> bool| {
            resources.clone().filter(|id| wanted(*id)).map(VariableId::get).collect::<Vec<_>>()
        };
        let size = entry.workgroup_size;
        let keys = json!({
            "name": entry.name,
            "stage": entry.stage.name(),
            "workgroup_size": size.map(|axes| axes.map(|axis| axis.value)),
            "workgroup_size_spec_ids": size.map(|axes| axes.map(|axis| axis.spec_id)),
            "execution_modes": modes.collect::<Vec<_>>(),
            "declared_resources": ids(&|id| entry.declares(id)),
            "used_resources": ids(&|id| entry.uses(id)),
            "heap_accesses": heaps.collect::<Vec<_>>(),
        });
        // Built-ins have no location, and are kept apart from what the host must provide.
        let some = |variables: &'a [StageVariable<'a>], built_in: bool| {
            let chosen: Vec<_> =
                variables.iter().filter(|variable| variable.is_built_in == built_in).collect();
            List(chosen.len(), Box::new(move |index| self.stage_variable(chosen[index])))
        };
        let lists = vec![
            ("inputs", some(&entry.inputs, false)),
            ("outputs", some(&entry.outputs, false)),
            ("built_in_inputs", some(&entry.inputs, true)),
            ("built_in_outputs", some(&entry.outputs, true)),
        ];
        Object(keys, lists)
    }

    fn stage_variable(self, variable: &'a StageVariable<'a>) -> Object<'a> {
        let keys = merged(
            json!({"name": name(&variable.name), "id": variable.id.get()}),
            io(&variable.io),
        );
        let more = json!({
            "locations": variable.locations,
            "vk_format": variable.vk_format,
            "per_vertex": variable.per_vertex_array.is_some(),
            "used": variable.used
        });
        self.typed(
            merged(keys, more),
            variable.ty,
            Owner { is_stage_variable: true, ..Owner::new(variable.id) },
        )
    }

    fn descriptor(self, descriptor: &'a Descriptor<'a>, more: Json) -> Object<'a> {
        let image = match self.module[descriptor.ty].kind {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => json!({
                "dimension": image.dimension.to_string().trim_start_matches("Dim"),
                "arrayed": image.arrayed,
                "multisampled": image.multisampled,
                "depth": image.depth,
                "format": (image.format != ImageFormat::UNKNOWN).then(|| image.format.to_string()),
                "sampled_type": image.sampled_type.map(|scalar| scalar.to_string()),
            }),
            _ => Json::Null,
        };
        let dimensions: Vec<_> = descriptor.dimensions.iter().map(|length| length.get()).collect();
        let keys = json!({
            "name": name(&descriptor.name),
            "id": descriptor.id.get(),
            "set": descriptor.set,
            "binding": descriptor.binding,
            "kind": descriptor.kind.name(),
            "count": descriptor.count,
            "used": descriptor.used,
            "dimensions": dimensions,
            "read": descriptor.access.read,
            "write": descriptor.access.write,
            "image": image,
            "input_attachment_index": descriptor.input_attachment_index,
            "counter": descriptor.counter.map(VariableId::get),
            "user_type": descriptor.user_type,
            "offset": descriptor.offset,
        });
        self.typed(merged(keys, more), descriptor.ty, Owner::new(descriptor.id))
    }

    fn block(self, block: &'a Block<'a>, more: Json) -> Object<'a> {
        let keys = json!({
            "name": name(&block.name),
            "id": block.id.get(),
            "offset": block.offset,
            "used": block.used
        });
        let Object(keys, lists) = self.typed(merged(keys, more), block.ty, Owner::new(block.id));
        Object(merged(keys, json!({"size": block.size})), lists)
    }

    /// Adds a type's name, size, strides and members.
    fn typed(self, keys: Json, ty: TypeId, owner: Owner) -> Object<'a> {
        let module = self.module;
        let mut inner = ty;
        let mut arrays = Vec::new();
        while let TypeKind::Array(array) = module[inner].kind {
            arrays.push(json!({"length": array.length.get(), "stride": array.stride}));
            inner = array.element;
        }
        let matrix = match module[inner].kind {
            TypeKind::Matrix(m) => {
                json!({
                    "columns": m.columns,
                    "rows": m.rows,
                    "stride": m.stride,
                    "row_major": m.row_major
                })
            }
            _ => Json::Null,
        };
        let keys = merged(
            keys,
            json!({
                "type": module.type_name(ty),
                "size": module[ty].size,
                "arrays": arrays,
                "matrix": matrix
            }),
        );
        let members = module.as_struct(inner).map_or(&[][..], |found| &found.members);
        Object(
            keys,
            vec![(
                "members",
                list(members, move |index, member| {
                    self.member(member, index, members, owner.clone())
                }),
            )],
        )
    }

    fn member(
        self,
        member: &'a Member<'a>,
        index: usize,
        siblings: &[Member<'_>],
        mut owner: Owner,
    ) -> Object<'a> {
        owner.path.push(index as u32);
        let mut keys = json!({
            "name": name(&member.name),
            "offset": member.offset,
            "used": self.usage.is_used(owner.variable, &owner.path)
        });
        if owner.is_stage_variable {
            keys = merged(keys, io(&member.io));
        }
        if let Some(laid_out) =
            owner.std140.and_then(|ty| self.module.as_struct(self.module.without_arrays(ty)))
        {
            // Samplers take no bytes, so the copy may lack some members.
            let twin = match laid_out.members.len() == siblings.len() {
                true => laid_out.members.get(index),
                false => laid_out
                    .members
                    .iter()
                    .find(|twin| twin.name == member.name && !twin.name.is_empty()),
            };
            keys = merged(keys, json!({"std140_offset": twin.and_then(|twin| twin.offset)}));
            owner.std140 = twin.map(|twin| twin.ty);
        }
        self.typed(keys, member.ty, owner)
    }
}
