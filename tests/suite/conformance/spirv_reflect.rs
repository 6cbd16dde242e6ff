//! Comparing with a `.yaml` file of SPIRV-Reflect.

use super::Facts;
use serde_norway::Value as Yaml;
use spirv_reflect_core::*;

pub fn compare(facts: &mut Facts, module: &Module<'_>, record: &Yaml) {
    Recorded { module, usage: module.member_use(module.entry_points()), facts }.module(record);
}

#[track_caller]
fn number(value: &Yaml) -> u32 {
    value.as_u64().expect("a number") as u32
}

fn items(value: &Yaml) -> &[Yaml] {
    value.as_sequence().map_or(&[], Vec::as_slice)
}

fn stated(value: &Yaml) -> Option<u32> {
    value.as_u64().map(|value| value as u32).filter(|value| *value != u32::MAX)
}

struct Recorded<'a> {
    module: &'a Module<'a>,
    usage: MemberUse,
    facts: &'a mut Facts,
}

impl Recorded<'_> {
    fn members(
        &mut self,
        what: &str,
        ty: TypeId,
        record: &Yaml,
        variable: VariableId,
        path: &mut Vec<u32>,
    ) {
        let module = self.module;
        let Some(declared) = module.as_struct(module.without_arrays(ty)) else { return };
        self.facts.compare(
            &format!("{what} member count"),
            declared.members.len(),
            items(&record["members"]).len(),
        );
        for (index, (member, theirs)) in
            declared.members.iter().zip(items(&record["members"])).enumerate()
        {
            // They record a pointer that leads back as a mere marker.
            if !theirs.is_mapping() {
                continue;
            }
            let what = format!("{what}.{}", member.name);
            path.push(index as u32);
            self.facts.compare(
                &format!("{what} name"),
                &*member.name,
                theirs["name"].as_str().unwrap_or_default(),
            );
            self.facts.compare(&format!("{what} offset"), member.offset, stated(&theirs["offset"]));
            let is_used = self.usage.is_used(variable, path);
            self.facts.compare(
                &format!("{what} is {}", if is_used { "used" } else { "unused" }),
                is_used,
                number(&theirs["flags"]) & 1 == 0,
            );
            let (mut inner, mut lengths, mut strides) = (member.ty, Vec::new(), Vec::new());
            while let TypeKind::Array(array) = module[inner].kind {
                (inner, lengths, strides) = (
                    array.element,
                    [lengths, vec![array.length.get().unwrap_or(0)]].concat(),
                    [strides, vec![array.stride]].concat(),
                );
            }
            // They record arrays with the type, and count the padding after the last element.
            let traits = &theirs["type_description"]["traits"];
            if !matches!(module[inner].kind, TypeKind::Pointer(_)) {
                self.facts.compare(
                    &format!("{what} lengths"),
                    lengths.clone(),
                    items(&traits["array"]["dims"]).iter().map(number).collect(),
                );
            }
            let size = match (&module[inner].kind, strides.first()) {
                (_, Some(outer)) => {
                    self.facts.compare(
                        &format!("{what} stride"),
                        strides.contains(&stated(&traits["array"]["stride"])),
                        true,
                    );
                    outer.map(|stride| stride * lengths[0])
                }
                (TypeKind::Matrix(matrix), _) => {
                    matrix.stride.map(|stride| stride * matrix.stored_vectors().0)
                }
                (TypeKind::Struct(_), _) => None,
                _ => module[inner].size,
            };
            if size.is_some_and(|size| size > 0) {
                self.facts.compare(&format!("{what} size"), size, stated(&theirs["size"]));
            }
            if let TypeKind::Matrix(matrix) = module[inner].kind {
                let recorded = ["column_count", "row_count", "stride"]
                    .map(|key| stated(&theirs["numeric"]["matrix"][key]));
                self.facts.compare(
                    &format!("{what} matrix"),
                    [Some(matrix.columns), Some(matrix.rows), matrix.stride],
                    recorded,
                );
                self.facts.compare(
                    &format!("{what} order"),
                    matrix.row_major,
                    number(&theirs["decorations"]) & 4 != 0,
                );
            }
            self.members(&what, member.ty, theirs, variable, path);
            path.pop();
        }
    }

    fn descriptors(&mut self, records: &[Yaml]) {
        let module = self.module;
        let bound = module.descriptors().iter().filter(|descriptor| descriptor.binding.is_some());
        self.facts.compare("descriptor count", bound.count(), records.len());
        for theirs in records {
            let Some(ours) = module
                .descriptors()
                .iter()
                .find(|ours| ours.id.get() == number(&theirs["spirv_id"]))
            else {
                continue;
            };
            let what = format!("%{} {}", ours.id.get(), ours.name);
            self.facts.compare(
                &format!("{what} name"),
                &*ours.name,
                theirs["name"].as_str().unwrap_or_default(),
            );
            self.facts.compare(
                &format!("{what} place"),
                (ours.set, ours.binding),
                (stated(&theirs["set"]), stated(&theirs["binding"])),
            );
            self.facts.compare(
                &format!("{what} kind"),
                ours.kind.vk_descriptor_type(),
                theirs["descriptor_type"].as_i64().map(|kind| kind as i32),
            );
            let lengths =
                ours.dimensions.iter().map(|length| length.get().unwrap_or(0)).collect::<Vec<_>>();
            self.facts.compare(
                &format!("{what} count"),
                lengths,
                items(&theirs["array"]["dims"]).iter().map(number).collect(),
            );
            self.facts.compare(
                &format!("{what} accessed"),
                ours.used,
                number(&theirs["accessed"]) != 0,
            );
            self.facts.compare(
                &format!("{what} attachment"),
                ours.input_attachment_index.unwrap_or(0),
                number(&theirs["input_attachment_index"]),
            );
            self.facts.compare(
                &format!("{what} counter"),
                ours.counter.map(VariableId::get),
                stated(&theirs["uav_counter_binding"]["spirv_id"]),
            );
            if let TypeKind::Image(image) | TypeKind::SampledImage(image) = module[ours.ty].kind {
                let own = [
                    image.dimension.0,
                    image.depth.map_or(2, u32::from),
                    image.arrayed.into(),
                    image.multisampled.into(),
                    image.format.0,
                ];
                self.facts.compare(
                    &format!("{what} image"),
                    own,
                    ["dim", "depth", "arrayed", "ms", "image_format"]
                        .map(|key| number(&theirs["image"][key])),
                );
            }
            self.members(&what, ours.ty, &theirs["block"], ours.id, &mut Vec::new());
        }
    }

    fn stage_variables(&mut self, side: &str, ours: &[StageVariable<'_>], records: &[Yaml]) {
        self.facts.compare(&format!("{side} count"), ours.len(), records.len());
        for (ours, theirs) in ours.iter().zip(records) {
            let what = format!("{side} {}", ours.name);
            self.facts.compare(&format!("{what} id"), ours.id.get(), number(&theirs["spirv_id"]));
            self.facts.compare(
                &format!("{what} name"),
                &*ours.name,
                theirs["name"].as_str().unwrap_or_default(),
            );
            self.facts.compare(
                &format!("{what} location"),
                ours.io.location,
                stated(&theirs["location"]),
            );
            self.facts.compare(
                &format!("{what} semantic"),
                ours.io.semantic.as_deref(),
                theirs["semantic"].as_str(),
            );
            let flags = number(&theirs["decoration_flags"]);
            self.facts.compare(&format!("{what} is built-in"), ours.is_built_in, flags & 0x10 != 0);
            let interpolation = [Interpolation::NoPerspective, Interpolation::Flat]
                .map(|kind| ours.io.interpolation == kind);
            self.facts.compare(
                &format!("{what} interpolation"),
                interpolation,
                [flags & 0x20 != 0, flags & 0x40 != 0],
            );
            if self.module.as_struct(self.module.without_arrays(ours.ty)).is_none() {
                self.facts.compare(
                    &format!("{what} built-in"),
                    ours.io.built_in.map(|built_in| built_in.0),
                    stated(&theirs["built_in"]),
                );
                self.facts.compare(
                    &format!("{what} format"),
                    ours.vk_format.unwrap_or(0) as u32,
                    number(&theirs["format"]),
                );
            }
        }
    }

    fn module(&mut self, record: &Yaml) {
        let (module, theirs) = (self.module, &record["module"]);
        self.facts.compare(
            "generator",
            u32::from(module.generator().id),
            number(&theirs["generator"]),
        );
        self.facts.compare(
            "language",
            module.source_language().0,
            number(&theirs["source_language"]),
        );
        self.descriptors(items(&theirs["descriptor_bindings"]));
        if let Some(entry) = module.entry_points().first() {
            self.facts.compare(
                "entry point",
                (&*entry.name, entry.stage.vk_flag()),
                (theirs["entry_point_name"].as_str().unwrap(), number(&theirs["shader_stage"])),
            );
            self.stage_variables("input", &entry.inputs, items(&theirs["input_variables"]));
            self.stage_variables("output", &entry.outputs, items(&theirs["output_variables"]));
        }
        self.facts.compare(
            "push-constant count",
            module.push_constants().len(),
            items(&theirs["push_constants"]).len(),
        );
        for (ours, theirs) in module.push_constants().iter().zip(items(&theirs["push_constants"])) {
            self.facts.compare("push-constant start", ours.offset, number(&theirs["offset"]));
            self.members("push", ours.ty, theirs, ours.id, &mut Vec::new());
        }
        let constants = items(&theirs["specialization_constants"]).iter().map(|theirs| {
            (theirs["name"].as_str().unwrap_or_default(), number(&theirs["constant_id"]))
        });
        let (mut ours, mut constants): (Vec<_>, Vec<_>) = (
            module.spec_constants().iter().map(|ours| (&*ours.name, ours.id)).collect(),
            constants.collect(),
        );
        ours.sort_unstable();
        constants.sort_unstable();
        self.facts.compare("specialization constants", ours, constants);
        for (entry, theirs) in
            module.entry_points().iter().zip(items(&record["entry_point_heap_accesses"]))
        {
            let of = |heap| {
                entry
                    .heap_accesses
                    .iter()
                    .filter(move |access| access.heap == heap)
                    .map(|access| access.kind.vk_descriptor_type().unwrap() as u32)
            };
            let recorded = items(&theirs["resource_heap_accesses"])
                .iter()
                .map(|access| number(&access["descriptor_type"]));
            self.facts.compare(
                "heap resources",
                of(Heap::Resource).collect::<std::collections::BTreeSet<_>>(),
                recorded.collect(),
            );
            self.facts.compare(
                "heap samplers",
                of(Heap::Sampler).count(),
                items(&theirs["sampler_heap_accesses"]).len(),
            );
        }
    }
}
