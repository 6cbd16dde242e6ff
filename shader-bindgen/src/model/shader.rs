//! A shader once it is SPIR-V, with what its source and its file name add.

use super::{
    Declarations, Dialect, FixedBindings, OpenGlSource, Register, VertexParameter,
    overrides::Overrides,
    source_names::is_descriptor_heap,
    source_types::{Enum, StructInSource},
    values::ComputedConstant,
};
use crate::config::AxisValue;
use spirv_reflect_core::{
    Descriptor, DescriptorKind, EntryPoint, ExecutionModeKind, LayoutHashes, Module, TypeId,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::PathBuf,
};

#[derive(Clone)]
pub(crate) struct Shader {
    pub path: PathBuf,
    /// As its file's label, or the variant's.
    pub label: String,
    /// Its folders, then its pipeline's stem, unless the folder is the pipeline.
    pub place: Vec<String>,
    /// Reflected with its names and unused resources, whatever is embedded.
    pub module: Module<'static>,
    pub hashes: LayoutHashes,
    /// What to embed, little-endian. `None` for WGSL that needs values from the app, or that
    /// SPIR-V cannot express.
    pub spirv: Option<Vec<u8>>,
    pub wgsl: Option<String>,
    /// It is WGSL without its functions, and has a module to itself.
    pub is_declarations_only: bool,
    /// Its resources do not tell all that its sets hold.
    pub has_unknown_sets: bool,
    /// Set for a source that only OpenGL's rules accept. It has nothing to embed.
    pub opengl: Option<OpenGlSource>,
    pub dialect: &'static dyn Dialect,
    pub declarations: Declarations,
    pub types: SourceTypes,
    /// The specialization ids that the builder has set.
    pub specialized: Vec<u32>,
    /// Those that the app sets, although they size the array at the end of a buffer.
    pub runtime_lengths: Vec<u32>,
    /// The parameters of its vertex entry functions, where the language has such.
    pub vertex_parameters: Vec<VertexParameter>,
    /// Its compiler drops the resources that are not used, and the user has not asked to keep that.
    pub may_lack_unused: bool,
    /// The same source with every resource that it declares, if the user has asked for that.
    pub with_unused: Option<Box<Shader>>,
    /// Entry points whose workgroup size only the app knows.
    pub open_workgroups: Vec<String>,
    pub overrides: Overrides,
    /// Where [`Declarations::constants`] has one of the same name, that stands for it.
    pub computed_constants: Vec<ComputedConstant>,
    /// Its value on each axis, if its source has permutations.
    pub permutation: Vec<AxisValue>,
    /// The first permutation holds the others.
    pub other_permutations: Vec<Shader>,
    /// The constants that it has lost, because those others have other values.
    pub varying_constants: Vec<String>,
    /// The binding that each register has been moved to, so that it collides with no other.
    pub moved_registers: BTreeMap<Register, u32>,
    /// The variant of a named pipeline for which alone it was compiled.
    pub only_in: Option<String>,
}

/// The types that a source declares and its SPIR-V forgets.
#[derive(Clone, Default)]
pub(crate) struct SourceTypes {
    /// The shader stands for a file that `types` names, and is part of no pipeline.
    pub is_header: bool,
    /// Its generic entry function with the arguments, such as `run<Square>`.
    pub entry_instance: Option<String>,
    pub enums: Vec<Enum>,
    pub structs: HashMap<TypeId, StructInSource>,
    /// The variables and members that are byte-address buffers.
    pub byte_buffers: HashSet<String>,
    /// The variables and members that are buffers of descriptor handles, with what those stand for.
    pub handle_buffers: HashMap<String, DescriptorKind>,
    /// A module whose [`STRUCT_BUFFER`](super::source_types::STRUCT_BUFFER)s hold a header's structs, or else those that the shader
    /// moves through byte-address buffers.
    pub layouts: Option<Box<Shader>>,
}

impl Shader {
    /// Whether an app binds its resources by name, so that they need no bindings.
    pub fn is_for_opengl(&self) -> bool {
        let mut modes = self.module.entry_points().iter().flat_map(|entry| &entry.execution_modes);
        self.opengl.is_some()
            || !self.module.loose_uniforms().is_empty()
            || modes.any(|mode| mode.kind == ExecutionModeKind::ORIGIN_LOWER_LEFT)
    }

    /// Whether a variable's location in the module holds on a device.
    pub fn states_location(&self, name: &str) -> bool {
        self.opengl.as_ref().is_none_or(|source| source.located.contains(name))
    }

    pub fn parameters_of<'s>(
        &'s self,
        entry: &'s EntryPoint<'_>,
    ) -> impl Iterator<Item = &'s VertexParameter> {
        self.vertex_parameters.iter().filter(|parameter| parameter.entry == *entry.name)
    }

    /// Whether the app chooses the length of an array in this type, by a specialization constant.
    pub fn has_runtime_length(&self, ty: TypeId) -> bool {
        let is_chosen = |id: &u32| self.runtime_lengths.contains(id);
        !self.runtime_lengths.is_empty()
            && self.module.spec_ids_of_types([ty]).iter().any(is_chosen)
    }

    /// The source's name for a struct; empty for another type, or one that the compiler made up.
    pub fn struct_name(&self, ty: TypeId) -> &str {
        const BLOCK_KINDS: [&str; 6] = [
            "ConstantBuffer.",
            "PushConstant.",
            "TextureBuffer.",
            "ShaderRecordBufferEXT.",
            "ShaderRecordBufferKHR.",
            "ShaderRecordBufferNV.",
        ];
        let compiled = self.module.as_struct(ty).map_or("", |found| &found.name);
        match compiled.strip_prefix("type.") {
            Some("ACSBuffer.counter") => "Counter",
            Some(rest) => {
                BLOCK_KINDS.iter().find_map(|kind| rest.strip_prefix(kind)).unwrap_or(rest)
            }
            None => self.dialect.struct_name(compiled),
        }
    }

    /// The name under which the source declares a struct's members; empty for loose uniforms.
    pub fn owner_in_source<'a>(&'a self, struct_name: &'a str) -> &'a str {
        if matches!(struct_name, "$Global" | "$Globals" | "GlobalParams" | "gl_DefaultUniformBlock")
        {
            return "";
        }
        let variable = self.declarations.variable(struct_name);
        variable.and_then(|variable| self.dialect.block_type(variable)).unwrap_or(struct_name)
    }

    /// Whether it is the block in which a compiler gathers the uniforms that are in no other.
    pub fn holds_loose_uniforms(&self, ty: TypeId) -> bool {
        let compiled = self.struct_name(ty);
        !compiled.is_empty() && self.owner_in_source(compiled).is_empty()
    }

    /// The source's name for a resource; a counter's is its buffer's and `counter`.
    pub fn resource_name(&self, compiled: &str) -> String {
        match compiled.strip_prefix("counter.var.").or(compiled.strip_suffix("@count")) {
            Some(buffer) => format!("{buffer}.counter"),
            None => self.dialect.resource_name(compiled).into(),
        }
    }

    /// The comment on a top-level variable or constant.
    pub fn variable_comment(&self, name: &str) -> Vec<String> {
        self.declarations.variable(name).map(|found| found.comment.clone()).unwrap_or_default()
    }

    /// Whether a descriptor's binding comes from its register, or else from the compiler.
    pub fn may_move(&self, descriptor: &Descriptor<'_>) -> bool {
        let FixedBindings::Of(fixed) = &self.declarations.fixed_bindings else { return false };
        let name = self.descriptor_name(descriptor);
        // A member of a struct or a block goes by its variable's attribute, or else by its own.
        !is_descriptor_heap(&name) && !name.split('.').any(|part| fixed.contains(part))
    }

    /// As much of [`FixedBindings::Of`] as is about its own descriptors.
    pub fn fixed_descriptors(&self) -> Option<BTreeSet<String>> {
        let FixedBindings::Of(fixed) = &self.declarations.fixed_bindings else { return None };
        let mut found = BTreeSet::new();
        let whole = self.with_unused.as_deref().unwrap_or(self);
        for descriptor in whole.module.descriptors() {
            let name = whole.descriptor_name(descriptor);
            found.extend(name.split('.').filter(|part| fixed.contains(*part)).map(Into::into));
        }
        Some(found)
    }

    fn descriptor_name(&self, descriptor: &Descriptor<'_>) -> String {
        match &*descriptor.name {
            "" => self.struct_name(descriptor.ty).into(),
            name => self.resource_name(name),
        }
    }

    /// Whether a resource is a byte-address buffer. Its name may be that of a block's member.
    pub fn is_byte_buffer(&self, resource: &str) -> bool {
        self.types.byte_buffers.contains(resource.rsplit('.').next().unwrap_or(resource))
    }
}
