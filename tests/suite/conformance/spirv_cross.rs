//! Our reflection against `spirv-cross --reflect`, on our own shaders.

use crate::{conformance::Facts, modules};
use end_to_end::{project::Project, require, tools};
use serde_json::Value as Json;
use spirv_reflect_core::{DescriptorKind as Kind, Module, TypeId, TypeKind, reflect};
use std::process::Command;

fn number(value: &Json) -> Option<u32> {
    value.as_u64().map(|value| value as u32)
}

fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn members(facts: &mut Facts, module: &Module<'_>, ty: TypeId, report: &Json, id: &Json) {
    let Some(declared) = module.as_struct(module.without_arrays(ty)) else { return };
    let records = list(&report["types"][id.as_str().unwrap()]["members"]);
    facts.compare(
        &format!("{} member count", declared.name),
        declared.members.len(),
        records.len(),
    );
    for (member, theirs) in declared.members.iter().zip(records) {
        let what = format!("{}.{}", declared.name, member.name);
        facts.compare(&format!("{what} offset"), member.offset, number(&theirs["offset"]));
        if let TypeKind::Array(array) = module[member.ty].kind {
            facts.compare(&format!("{what} stride"), array.stride, number(&theirs["array_stride"]));
            if list(&theirs["array_size_is_literal"]).last() == Some(&Json::Bool(true)) {
                facts.compare(
                    &format!("{what} length"),
                    array.length.get().or(Some(0)),
                    list(&theirs["array"]).last().and_then(number),
                );
            }
        }
        let inner = module.without_arrays(member.ty);
        match module[inner].kind {
            TypeKind::Matrix(matrix) => {
                facts.compare(
                    &format!("{what} matrix"),
                    (matrix.stride, matrix.row_major),
                    (number(&theirs["matrix_stride"]), theirs["row_major"] == true),
                );
            }
            TypeKind::Scalar(_) | TypeKind::Vector(_) => facts.compare(
                &format!("{what} type"),
                Some(&*module.type_name(inner)),
                theirs["type"].as_str(),
            ),
            _ => members(facts, module, inner, report, &theirs["type"]),
        }
    }
}

#[test]
fn our_own_shaders() {
    require!(tools::on_path("spirv-cross"));
    let mut all = require!(modules::own(&[]));
    // It reports on one entry point only, and crashes on our DXC-style module.
    all.retain(|(name, bytes)| {
        reflect(bytes).unwrap().entry_points().len() == 1 && name != "dxc_style.spvasm"
    });
    let mut facts = Facts::default();
    for (name, bytes) in &all {
        let (module, project) = (reflect(bytes).unwrap(), Project::default());
        let report: Json = serde_json::from_str(&tools::succeed(
            Command::new("spirv-cross").arg(project.write("in.spv", bytes)).arg("--reflect"),
        ))
        .unwrap();
        facts.module.clone_from(name);
        let groups = [
            ("ubos", Kind::UniformBuffer),
            ("ssbos", Kind::StorageBuffer),
            ("textures", Kind::CombinedImageSampler),
            ("separate_images", Kind::SampledImage),
            ("separate_samplers", Kind::Sampler),
            ("images", Kind::StorageImage),
        ];
        facts.compare(
            "descriptor count",
            module.descriptors().len(),
            groups.iter().map(|(key, _)| list(&report[key]).len()).sum(),
        );
        for (key, kind) in groups {
            for (ours, theirs) in
                module.descriptors().iter().filter(|ours| ours.kind == kind).zip(list(&report[key]))
            {
                facts.compare(
                    &format!("{} place", ours.name),
                    (ours.set, ours.binding),
                    (number(&theirs["set"]), number(&theirs["binding"])),
                );
                facts.compare(
                    &format!("{} count", ours.name),
                    ours.count.unwrap_or(0),
                    list(&theirs["array"]).iter().filter_map(number).product(),
                );
                if kind == Kind::StorageBuffer {
                    facts.compare(
                        &format!("{} access", ours.name),
                        !ours.access.write,
                        theirs["readonly"] == true,
                    );
                }
                members(&mut facts, &module, ours.ty, &report, &theirs["type"]);
            }
        }
        facts.compare(
            "push-constant count",
            module.push_constants().len(),
            list(&report["push_constants"]).len(),
        );
        for (ours, theirs) in module.push_constants().iter().zip(list(&report["push_constants"])) {
            members(&mut facts, &module, ours.ty, &report, &theirs["type"]);
        }
        let entry = &module.entry_points()[0];
        for (key, variables) in [("inputs", &entry.inputs), ("outputs", &entry.outputs)] {
            let ours = variables
                .iter()
                .filter(|ours| !ours.is_built_in)
                .map(|ours| (ours.io.location, module.type_name(module.without_arrays(ours.ty))));
            let theirs = list(&report[key]).iter().map(|theirs| {
                (number(&theirs["location"]), theirs["type"].as_str().unwrap().to_string())
            });
            facts.compare(key, ours.collect::<std::collections::BTreeSet<_>>(), theirs.collect());
        }
        let constants =
            module.spec_constants().iter().map(|ours| (Some(ours.id), ours.default.to_string()));
        let recorded = list(&report["specialization_constants"])
            .iter()
            .map(|theirs| (number(&theirs["id"]), theirs["default_value"].to_string()));
        facts.compare(
            "specialization constants",
            constants.collect::<std::collections::BTreeSet<_>>(),
            recorded.collect(),
        );
        // For a specialized axis it gives the id.
        let axes =
            entry.workgroup_size.iter().flatten().map(|axis| axis.spec_id.unwrap_or(axis.value));
        facts.compare(
            "workgroup size",
            axes.collect::<Vec<_>>(),
            list(&report["entryPoints"][0]["workgroup_size"]).iter().filter_map(number).collect(),
        );
    }
    facts.conclude("spirv-cross", all.len(), &[]);
}
