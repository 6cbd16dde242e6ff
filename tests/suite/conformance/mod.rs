//! Our reflection against other reflectors'.

mod spirq;
mod spirv_cross;
mod spirv_reflect;

use crate::modules;
use end_to_end::{require, tools};
use spirv_reflect_core::reflect;
use std::{fmt::Debug, fs};

/// Where the record is wrong: the module, the end of the fact's name, and why ours is right.
const KNOWN: &[(&str, &str, &str)] = &[
    ("glsl/runtime_array_of_array_of_struct", "is used", IN_RUNTIME_ARRAY),
    ("hlsl/append_consume", "is used", IN_RUNTIME_ARRAY),
    ("hlsl/counter_buffers", "is used", IN_RUNTIME_ARRAY),
    ("hlsl/structuredbuffer", "is used", IN_RUNTIME_ARRAY),
    ("variable_access/atomics_1", "is used", IN_RUNTIME_ARRAY),
    ("variable_access/copy_array_", "is used", IN_RUNTIME_ARRAY),
    ("variable_access/copy_struct_1", "is used", IN_RUNTIME_ARRAY),
    ("variable_access/descriptor_indexing_1", "is used", IN_RUNTIME_ARRAY),
    (
        "variable_access/copy_memory",
        "is used",
        "OpCopyMemory reads and writes all that its operands point to",
    ),
    ("array_length_from_access_chain", "is used", "OpArrayLength names the member"),
    ("descriptor_heap/slang/bindless", "is unused", CHAINED),
    ("push_constants/push_constant_basic_2", "bar.t is unused", CHAINED),
    ("", "gl_in is built-in", "every member of the block is decorated BuiltIn"),
    (
        "glsl/buffer_handle_",
        "size",
        "a PhysicalStorageBuffer pointer takes 8 bytes, so an array of them is not empty",
    ),
    (
        "weight_texture_qcom",
        "kernelTex kind",
        "Vulkan binds a WeightTextureQCOM image as SAMPLE_WEIGHT_IMAGE_QCOM",
    ),
    (
        "multi_entrypoint",
        "push.val offset",
        "the module has no such Offset decoration, and the record makes up 0",
    ),
    (
        "spec_constants/",
        "val lengths",
        "the length is the value of the OpSpecConstantOp; they record its opcode",
    ),
    (
        "variable_access/",
        "generator",
        "Slang put its registered number, 40, into the word's low half",
    ),
];
const IN_RUNTIME_ARRAY: &str =
    "an access chain's indices go on into a runtime array's element, and so does the load or store";
const CHAINED: &str =
    "a chain on a chain reaches one member; forming the pointer to its struct reads nothing";

#[derive(Default)]
pub struct Facts {
    pub module: String,
    pub count: usize,
    pub differences: Vec<(String, String, String)>,
}

impl Facts {
    pub fn compare<T: PartialEq + Debug>(&mut self, what: &str, ours: T, theirs: T) {
        self.count += 1;
        if ours != theirs {
            self.differences.push((
                self.module.clone(),
                what.into(),
                format!("ours {ours:?}, theirs {theirs:?}"),
            ));
        }
    }

    pub fn conclude(&self, against: &str, modules: usize, known: &[(&str, &str, &str)]) {
        let explains = |entry: &(&str, &str, &str),
                        (module, what, _): &(String, String, String)| {
            module.contains(entry.0) && what.ends_with(entry.1)
        };
        let open = self
            .differences
            .iter()
            .filter(|difference| !known.iter().any(|entry| explains(entry, difference)));
        let open: Vec<String> =
            open.map(|(module, what, values)| format!("{module}: {what}: {values}")).collect();
        assert!(open.is_empty(), "{}", open.join("\n"));
        for entry in known {
            assert!(
                self.differences.iter().any(|difference| explains(entry, difference)),
                "{entry:?} no longer differs"
            );
        }
        tools::say(&format!(
            "{against}: {modules} modules, {} facts, {} explained differences",
            self.count,
            self.differences.len()
        ));
    }
}

#[test]
fn the_recorded_reflection_of_every_corpus_module() {
    let (all, folder, mut facts) =
        (require!(modules::corpus()), require!(tools::corpus()), Facts::default());
    for (name, bytes) in &all {
        let module = &reflect(bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        facts.module.clone_from(name);
        match fs::read_to_string(folder.join(format!("{name}.yaml"))) {
            Ok(text) => {
                let record =
                    serde_norway::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
                spirv_reflect::compare(&mut facts, module, &record);
            }
            Err(_) => spirq::compare(
                &mut facts,
                module,
                &serde_json::from_slice(&fs::read(folder.join(format!("{name}.json"))).unwrap())
                    .unwrap(),
            ),
        }
    }
    facts.conclude("SPIRV-Reflect and spirq", all.len(), KNOWN);
}
