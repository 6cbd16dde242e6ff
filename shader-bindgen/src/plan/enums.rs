//! The enums of shaders' sources. Equal ones are one Rust type.

use super::{
    derives::derives,
    modules::{Owner, PipelineModules, docs},
    numbers::{literal, scalar_type},
};
use crate::{
    config::CodeSettings,
    diagnostics::code,
    model::{
        Constant, ItemPath,
        enums::{EnumPlan, EnumValue},
        items::Item,
        pipeline::PipelineKind,
        source_types::Enum,
    },
    names::{Case, Namespace},
};
use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

/// The definition and the size of each enum that members may have, by its name in the source.
pub(super) type MemberEnums = HashMap<String, (ItemPath, u32)>;

/// Call it once the structs have their names, to which these give way.
pub(super) fn plan(settings: &CodeSettings, modules: &mut PipelineModules<'_>) -> MemberEnums {
    let pipeline = modules.pipeline;
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    let is_member_type = |found: &Enum| {
        let shapes = [&pipeline.shapes, &pipeline.standalone.shapes];
        let mut origins =
            shapes.into_iter().flat_map(|shapes| shapes.ids().filter_map(|id| shapes.origin(id)));
        settings.typed_enums
            && origins.any(|origin| origin.in_source.enums.values().any(|name| *name == found.name))
    };
    for stage in pipeline.stage_ids() {
        for found in &pipeline[stage].shader.types.enums {
            if !found.is_included && pipeline.kind != PipelineKind::SharedSet
                || is_member_type(found)
            {
                by_name.entry(&found.name).or_default().push((stage, found));
            }
        }
    }
    let mut for_members = MemberEnums::new();
    for same_name in by_name.into_values() {
        let first = same_name[0].1;
        if same_name.iter().all(|(_, other)| other.equals(first)) {
            let path = add(first, None, settings, modules);
            for_members.extend(
                settings.typed_enums.then(|| (first.name.clone(), (path, first.scalar.size()))),
            );
        } else {
            for (stage, found) in same_name {
                add(found, Some(stage), settings, modules);
            }
        }
    }
    for_members
}

/// Returns where it is defined.
fn add(
    found: &Enum,
    owner: Owner,
    settings: &CodeSettings,
    modules: &mut PipelineModules<'_>,
) -> ItemPath {
    let module = modules.pipeline.module_of(owner);
    let wanted = modules.renamed(owner, &found.name, Case::Camel);
    let defined = |name: &str, modules: &PipelineModules<'_>| {
        let mut same_name = modules.all.enums.get(name).into_iter().flatten();
        same_name.find(|(other, _)| other.equals(found)).map(|(_, path)| path.clone())
    };
    // A header may share its module with a pipeline that has the enum already.
    if let Some(path) = defined(&Case::Camel.convert(&wanted), modules) {
        if path.module == *module || modules.of(owner).items.contains(&Item::Import(path.clone())) {
            return path;
        }
    }
    let name = take_name(&wanted, owner, modules);
    if let Some(path) = defined(&name, modules) {
        modules.add(owner, Item::Import(path.clone()));
        return path;
    }
    modules.all.enums.entry(name.clone()).or_default().push((found.clone(), module.item(&name)));
    modules.add(owner, Item::Enum(Rc::new(definition(found, &name, settings, modules, owner))));
    module.item(name)
}

/// A tuple struct's name is a constant's too, so `E` must give way to the shader's constant `E`.
fn take_name(wanted: &str, owner: Owner, modules: &mut PipelineModules<'_>) -> String {
    let pipeline = modules.pipeline;
    let plain = Case::Camel.convert(wanted);
    let mut constants =
        pipeline.stages.iter().flat_map(|stage| &stage.shader.declarations.constants);
    let module = modules.of(owner);
    let is_constant = !plain.contains(char::is_lowercase)
        && (module.constants.has(&plain)
            || constants.any(|constant| Case::Screaming.convert(&constant.name) == plain));
    let name = if is_constant { None } else { module.types.take_if_free(wanted) };
    module
        .constants
        .take_exact(name.unwrap_or_else(|| module.types.take(&format!("{wanted} enum"))))
}

fn definition(
    found: &Enum,
    name: &str,
    settings: &CodeSettings,
    modules: &PipelineModules<'_>,
    owner: Owner,
) -> EnumPlan {
    const ALWAYS_DERIVED: [&str; 3] = ["Eq", "Hash", "Default"];
    let module = modules.pipeline.module_of(owner);
    let wanted = found.values.iter().map(|value| {
        let spellings = [&found.name, name].map(|owner| format!("{owner}.{}", value.name));
        modules.names.renames.select(module, &spellings).unwrap_or(&value.name)
    });
    let names = Namespace::new(Case::Screaming).take_all(&wanted.collect::<Vec<_>>());
    let values = found.values.iter().zip(names).filter_map(|(value, name)| {
        let number = Constant::value_of(found.scalar, value.bits)?;
        let docs = docs(&value.comment, format!("The shader's {}.", code(&value.name)));
        Some(EnumValue { name, docs, value: literal(found.scalar, number, value.bits, settings) })
    });
    // Only as a member's type does it need the user's derives, which may not suit it.
    let is_needed = |path: &&String| {
        settings.typed_enums
            && !path.rsplit("::").next().is_some_and(|name| ALWAYS_DERIVED.contains(&name))
    };
    EnumPlan {
        name: name.into(),
        docs: docs(
            &found.comment,
            format!("The shader's enum {}. A GPU may write any number to it.", code(&found.name)),
        ),
        ty: scalar_type(found.scalar, settings),
        is_flags: found.is_flags,
        values: values.collect(),
        derives: derives(settings.derives.iter().filter(is_needed).cloned().collect(), settings),
    }
}
