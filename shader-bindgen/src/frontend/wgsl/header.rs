//! The structs of a file that `types` names, each in a buffer, so that naga lays it out.

use crate::{frontend::job::Job, model::source_types::STRUCT_BUFFER};
use naga::{
    AddressSpace, GlobalVariable, Module, ResourceBinding, Span, StorageAccess,
    valid::{Capabilities, ModuleInfo, TypeFlags, ValidationFlags, Validator},
};

/// Returns what is known of the module afterwards. Another job's module stays as it is.
pub(super) fn add_struct_buffers(
    job: &Job,
    module: &mut Module,
    info: ModuleInfo,
) -> Result<ModuleInfo, String> {
    if job.header.is_none() {
        return Ok(info);
    }
    let own: Vec<_> = crate::frontend::headers::struct_names(job).collect();
    for (binding, (ty, found)) in (0..).zip(module.types.iter()) {
        if found.name.as_deref().is_some_and(|name| own.contains(&name))
            && info[ty].contains(TypeFlags::HOST_SHAREABLE)
        {
            let variable = GlobalVariable {
                name: Some(format!("{STRUCT_BUFFER}{binding}")),
                space: AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
                binding: Some(ResourceBinding { group: 30, binding }),
                ty,
                init: None,
                memory_decorations: Default::default(),
            };
            module.global_variables.append(variable, Span::UNDEFINED);
        }
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
    info.map_err(|error| error.to_string())
}
