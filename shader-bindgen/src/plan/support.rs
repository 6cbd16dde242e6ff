//! What the `support` module needs besides its fixed text.

use super::{
    derives::{derives, is_reflect, is_serde},
    numbers::{math_type, scalar_type},
    share::Definitions,
};
use crate::{
    config::{CodeSettings, EngineSettings},
    model::{
        items::{BindingConstant, Item},
        pipeline::VertexElement,
        plan::{Module, PipelinePlan, SupportPlan},
        shapes::Shape,
        types::{BOOL32, Derives, F16, HALF, PLAIN_DATA, StructPlan, Ty},
        vertex_format::Format,
    },
};
use std::collections::HashSet;

pub(super) fn plan(
    modules: &[Module<Item>],
    pipelines: &[PipelinePlan<'_>],
    definitions: &Definitions,
    settings: &CodeSettings,
    engine: &EngineSettings,
) -> SupportPlan {
    let in_buffers =
        modules.iter().flat_map(|module| &module.items).filter_map(|item| match item {
            Item::Binding(BindingConstant { contents: Some(ty), .. }) => Some(ty),
            _ => None,
        });
    let used: Vec<_> = definitions
        .all()
        .flat_map(|plan| plan.types())
        .chain(in_buffers.flat_map(Ty::layers))
        .collect();
    let mut buffers = pipelines
        .iter()
        .flat_map(|plan| &plan.linked.vertex_inputs)
        .flat_map(|input| &input.buffers);
    let reads_users_struct =
        buffers.any(|buffer| matches!(buffer.element, VertexElement::Existing(_)));
    let workgroups =
        pipelines.iter().flat_map(|plan| &plan.stages).flat_map(|stage| &stage.workgroup);
    let extra = inherited_derives(definitions.all().map(|plan| &**plan), settings);
    let is_value =
        |ty: &&Ty| matches!(ty, Ty::RowMajor(_) | Ty::Pointer(_) | Ty::Scalar(F16 | HALF | BOOL32));
    let math_types = used.iter().filter_map(|ty| match ty {
        Ty::Math(math) => Some(math.path.clone()),
        _ => None,
    });
    let has_plain_data =
        settings.crate_paths.get("bytemuck").is_some_and(|path| path == PLAIN_DATA);
    SupportPlan {
        shared: engine.support.clone(),
        is_full: engine.full_support,
        has_encase: settings.encase,
        plain_math_types: has_plain_data.then(|| math_types.collect()),
        derives_for_values: !extra.is_empty() && used.iter().any(is_value),
        workgroup_sizes: workgroups.map(|workgroup| workgroup.size).collect(),
        derives_pod: settings.derive_pod,
        handles: used
            .iter()
            .filter_map(|ty| match ty {
                Ty::Handle(kind) => Some((*kind, derives(extra.clone(), settings))),
                _ => None,
            })
            .collect(),
        adapts_arrays_to_serde: extra.iter().any(|path| is_serde(path))
            && used.iter().any(|ty| ty.is_long_array() || matches!(ty, Ty::Trimmed { .. })),
        derives: data_type_derives(&used, &extra, settings),
        padded: if settings.derive_pod { Vec::new() } else { padded_instances(&used, definitions) },
        vertex_fields: if reads_users_struct { vertex_fields(settings) } else { Vec::new() },
    }
}

/// What the types of fields derive. Of those for one struct, only serde's and `Reflect` need anything of them.
fn inherited_derives<'p>(
    structs: impl Iterator<Item = &'p StructPlan>,
    settings: &CodeSettings,
) -> Vec<String> {
    let mut all = settings.derives.clone();
    let needs_fields = |path: &&String| is_serde(path) || is_reflect(path);
    for path in structs.flat_map(|plan| &plan.derives.extra).filter(needs_fields) {
        let is_same = |other: &String| other.rsplit("::").next() == path.rsplit("::").next();
        if !all.iter().filter(needs_fields).any(is_same) {
            all.push(path.clone());
        }
    }
    all
}

/// Only the types that are in use get the user's derives, which may not suit the others.
fn data_type_derives(
    used: &[&Ty],
    extra: &[String],
    settings: &CodeSettings,
) -> Vec<(&'static str, Derives)> {
    // A gap has the standard traits already, and serde skips it.
    let suits_gap = |path: &&String| {
        !is_serde(path)
            && !matches!(path.rsplit("::").next(), Some("Eq" | "Ord" | "PartialOrd" | "Hash"))
    };
    let if_used = |is_it: fn(&Ty) -> bool| {
        derives(if used.iter().any(|ty| is_it(ty)) { extra.to_vec() } else { Vec::new() }, settings)
    };
    let mut trimmed = if_used(|ty| matches!(ty, Ty::Trimmed { .. }));
    // `for_serde` has its impls.
    trimmed.extra.retain(|path| !is_serde(path));
    vec![
        ("Pad", derives(extra.iter().filter(suits_gap).cloned().collect(), settings)),
        ("Padded", if_used(|ty| matches!(ty, Ty::Padded { .. } | Ty::Trimmed { .. }))),
        ("Trimmed", trimmed),
        ("RowMajor", if_used(|ty| matches!(ty, Ty::RowMajor(_)))),
        ("DevicePtr", if_used(|ty| matches!(ty, Ty::Pointer(_)))),
        ("F16", if_used(|ty| matches!(ty, Ty::Scalar(F16 | HALF)))),
        ("Bool32", if_used(|ty| matches!(ty, Ty::Scalar(BOOL32)))),
    ]
}

/// Each once, as rustc sees it: through re-exports and aliases.
fn padded_instances(used: &[&Ty], definitions: &Definitions) -> Vec<(Ty, u64)> {
    let resolve = |layer| match layer {
        Ty::Struct(path) => {
            let plan = definitions.of_path(&path);
            plan.foreign.clone().map_or_else(|| Ty::Struct(plan.path.clone()), Ty::Foreign)
        }
        Ty::Tail(header, element) => Ty::Tail(definitions.of_path(&header).path.clone(), element),
        Ty::Adapted(_, stored) => *stored,
        other => other,
    };
    let mut seen = HashSet::new();
    let padded = used.iter().filter_map(|ty| match ty {
        Ty::Padded { size, .. } => Some((ty.map(&resolve), *size)),
        _ => None,
    });
    padded.filter(|(ty, _)| seen.insert(ty.clone())).collect()
}

fn vertex_fields(settings: &CodeSettings) -> Vec<(Ty, &'static Format)> {
    let mut fields = Vec::new();
    for format in Format::all()
        .iter()
        .filter(|format| format.scalar.kind == format.feeds && format.scalar.bits <= 32)
    {
        let &Format { scalar, lanes, .. } = format;
        let lane = Ty::Scalar(scalar_type(scalar, settings));
        let library = settings.math.filter(|_| scalar.bits == 32);
        let math = library.and_then(|library| math_type(library, &Shape::Vector { scalar, lanes }));
        fields.push((Ty::Array(Box::new(lane.clone()), lanes.into()), format));
        if lanes == 1 {
            fields.push((lane, format));
        }
        fields.extend(math.map(|(math, _)| (Ty::Math(math), format)));
    }
    fields
}
