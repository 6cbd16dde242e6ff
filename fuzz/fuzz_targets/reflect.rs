//! The reader, and all that the core does with its result.
#![no_main]

mod mutate;

use spirv_reflect_core::{LayoutRule, Patch, diff, pipeline_layout_hash, reflect};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut module = match reflect(bytes) {
        Ok(module) => module,
        Err(error) => return assert!(error.word_offset() <= bytes.len() / 4),
    };
    assert_eq!(diff(&module, &module), []);
    pipeline_layout_hash(module.entry_points().iter().map(|entry| (&module, entry)));
    module.member_use(module.entry_points());

    let mut patch = Patch::new(bytes).unwrap();
    for output in module.entry_points().iter().flat_map(|entry| &entry.outputs).take(2) {
        let _ = patch.set_location(output.id, 9);
    }
    if let Some(constant) = module.spec_constants().first() {
        let _ = patch.set_spec_default(constant.id, 1.into());
    }
    for descriptor in module.descriptors().iter().take(3).cloned().collect::<Vec<_>>() {
        patch.set_binding(descriptor.id, 7).unwrap();
        for place in module.walk(descriptor.ty).take(50) {
            module.type_name(place.ty);
            module.find(descriptor.ty, &place.path);
        }
        module.spec_ids_of_types([descriptor.ty]);
        for &rule in LayoutRule::ALL {
            module.layout_fit(descriptor.ty, rule);
            module.tighter_order(descriptor.ty, rule);
            let _ = module.lay_out(descriptor.ty, rule);
        }
    }
    let _ = reflect(&patch.to_bytes());
});
