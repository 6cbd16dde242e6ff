//! What the builder records.

use crate::{Event, Language, Math, TargetEnv, Tool, VertexBuffer, WarningKind};
use std::{fmt, path::PathBuf, sync::Arc};

/// The uses of one builder method: what each names, and its value. Later ones win.
#[derive(Clone, Debug)]
pub(crate) struct Rules<V> {
    pub setting: &'static str,
    pub entries: Vec<(String, V)>,
}

impl<V> Rules<V> {
    fn new(setting: &'static str) -> Self {
        Self { setting, entries: Vec::new() }
    }

    pub fn add(&mut self, key: impl Into<String>, value: V) {
        self.entries.push((key.into(), value));
    }

    fn list_keys<'a>(
        &'a self,
        help: &'static str,
        into: &mut Vec<(&'static str, &'a str, &'static str)>,
    ) {
        for (key, _) in &self.entries {
            into.push((self.setting, key, help));
        }
    }
}

/// One source compiled again, under another stem and more defines.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub name: String,
    pub defines: Vec<(String, String)>,
}

#[derive(Clone)]
pub(crate) struct Listener(pub Arc<dyn Fn(Event<'_>) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// The fields are named after the builder's methods, which describe them.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub inputs: Vec<PathBuf>,
    pub excluded: Vec<String>,
    pub precompiled: bool,
    pub file_name: String,
    pub output: Option<PathBuf>,
    pub cache_dir: Option<PathBuf>,
    pub strict: bool,
    pub allowed: Vec<WarningKind>,
    pub listener: Option<Listener>,

    pub tools: Vec<(Tool, PathBuf)>,
    pub tool_flags: Vec<(Tool, String)>,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    pub target_env: Option<TargetEnv>,
    pub optimize: Option<bool>,
    pub debug_info: Option<bool>,
    pub languages: Rules<Language>,
    pub entry_points: Rules<String>,
    pub stage_entry_points: Rules<(String, String)>,
    pub profiles: Rules<String>,
    pub variants: Rules<Variant>,
    pub specializations: Rules<i64>,

    pub pipelines: Vec<(String, Vec<String>)>,
    pub shared_layouts: Vec<Vec<String>>,
    pub dynamic_buffers: Rules<()>,
    pub array_bounds: Rules<u32>,
    pub partially_bound: Rules<()>,
    pub non_filtering: Rules<()>,
    pub depth_comparisons: Rules<()>,
    pub vertex_buffers: Rules<VertexBuffer>,

    pub renames: Rules<String>,
    pub shared_types: Rules<()>,
    pub mapped_structs: Rules<String>,
    pub mapped_fields: Rules<String>,
    pub derives: Vec<String>,
    pub derive_pod: bool,
    pub bool32: bool,
    pub half: bool,
    pub math: Option<Math>,
    pub ash: bool,
    pub wgpu: bool,
}

impl Settings {
    pub fn new(input: PathBuf) -> Self {
        Self {
            inputs: vec![input],
            excluded: Vec::new(),
            precompiled: false,
            file_name: "shaders.rs".into(),
            output: None,
            cache_dir: None,
            strict: false,
            allowed: Vec::new(),
            listener: None,
            tools: Vec::new(),
            tool_flags: Vec::new(),
            include_dirs: Vec::new(),
            defines: Vec::new(),
            target_env: None,
            optimize: None,
            debug_info: None,
            languages: Rules::new("language"),
            entry_points: Rules::new("entry_point"),
            stage_entry_points: Rules::new("stage_entry_point"),
            profiles: Rules::new("profile"),
            variants: Rules::new("variant"),
            specializations: Rules::new("specialize"),
            pipelines: Vec::new(),
            shared_layouts: Vec::new(),
            dynamic_buffers: Rules::new("dynamic_buffer"),
            array_bounds: Rules::new("array_bound"),
            partially_bound: Rules::new("partially_bound"),
            non_filtering: Rules::new("non_filtering"),
            depth_comparisons: Rules::new("depth_comparison"),
            vertex_buffers: Rules::new("vertex_buffer"),
            renames: Rules::new("rename"),
            shared_types: Rules::new("share_type"),
            mapped_structs: Rules::new("map_struct"),
            mapped_fields: Rules::new("map_field"),
            derives: Vec::new(),
            derive_pod: false,
            bool32: false,
            half: false,
            math: None,
            ash: false,
            wgpu: false,
        }
    }

    pub fn tell(&self, event: Event<'_>) {
        match &self.listener {
            Some(listener) => listener.0(event),
            None => crate::write::tell_cargo(event),
        }
    }

    /// Each rule that must name something: its setting, its key, and what the key should be.
    pub fn keys_that_must_match(&self) -> Vec<(&'static str, &str, &'static str)> {
        const BUFFER: &str =
            "give a uniform or storage buffer's name, such as \"camera\" or \"lit::camera\"";
        const RESOURCE: &str = "give a resource's name, such as \"albedo\" or \"lit::albedo\"";
        const STRUCT: &str = "give a struct's name, such as \"Light\" or \"lit::Light\"";
        let mut keys = Vec::new();
        if !self.precompiled {
            self.variants.list_keys("give a glob of source files, such as \"lit.*\"", &mut keys);
        }
        self.specializations.list_keys("give a specialization constant's name or id", &mut keys);
        self.dynamic_buffers.list_keys(BUFFER, &mut keys);
        self.array_bounds
            .list_keys("give the name of a descriptor array without a length", &mut keys);
        self.partially_bound.list_keys(RESOURCE, &mut keys);
        self.non_filtering.list_keys(RESOURCE, &mut keys);
        self.depth_comparisons.list_keys(RESOURCE, &mut keys);
        self.vertex_buffers.list_keys(
            "give the module of a pipeline with a vertex stage, such as \"lit\"",
            &mut keys,
        );
        self.renames.list_keys("give a name from a shader, or \"Struct.member\"", &mut keys);
        self.shared_types.list_keys(STRUCT, &mut keys);
        self.mapped_structs.list_keys(STRUCT, &mut keys);
        self.mapped_fields
            .list_keys("give a struct and its member, such as \"Light.color\"", &mut keys);
        keys
    }
}
