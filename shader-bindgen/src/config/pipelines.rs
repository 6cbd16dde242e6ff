//! Options for forming pipelines, and for what SPIR-V cannot say of their resources.

use super::{Rules, VertexBuffer, options, strings};

const RESOURCE: &str = "give a resource's name, such as \"albedo\" or \"lit::albedo\"";

/// One descriptor set that pipelines have in common.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SharedSet {
    pub name: String,
    pub index: u32,
    /// Globs of their modules. Without any, all that declare the set.
    pub pipelines: Vec<String>,
}

impl super::Builder {
    /// As [`share_set`](Self::share_set), for the pipelines whose modules match these globs, such
    /// as `"lit"` or `"post::*"`. One that does not declare the set gets it too.
    pub fn share_set_among(
        mut self,
        name: impl Into<String>,
        set: u32,
        pipelines: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let shared = SharedSet { name: name.into(), index: set, pipelines: strings(pipelines) };
        self.0.pipelines.shared_sets.push(shared);
        self
    }
}

options! {
    /// How shaders become pipelines.
    struct PipelineSettings in pipelines, under "Pipelines";

    /// Makes the module `name` from the files that match these globs, whatever their stems.
    /// `file#entry` picks one entry point. A file may join several pipelines.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders")
    ///     .pipeline("blur", ["fullscreen.vert", "blur.frag"])
    ///     .generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn pipeline(name: impl Into<String>, files: impl IntoIterator<Item = impl Into<String>>) {
        field: named: Vec<(String, Vec<String>)>,
        set: |pipelines| pipelines.push((name.into(), strings(files))),
        flag: Flag::text(
            "NAME=FILE,...",
            "Make a pipeline from these files; FILE#ENTRY picks an entry point",
            |builder, text| pair(text).map(|(name, files)| builder.pipeline(name, files.split(','))),
        )
        .also_for_compile(),
    }

    /// Gives the vertex stage in `file` to each fragment shader that matches a glob and has none.
    /// `file#entry` picks one entry point.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders")
    ///     .vertex_for("post/*.frag", "fullscreen.vert")
    ///     .generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn vertex_for(glob: impl Into<String>, file: impl Into<String>) {
        field: vertex_stages: Rules<String>,
        set: |rules| rules.add(glob, file.into()),
        must_match: "give a glob of fragment shaders, such as \"post/*.frag\"",
        flag: Flag::text(
            "GLOB=FILE",
            "Give this vertex stage to the fragment shaders that have none",
            |builder, text| pair(text).map(|(glob, file)| builder.vertex_for(glob, file)),
        ),
    }

    /// Gives these pipelines, by module path, one layout: the union of their bindings, stages and
    /// push-constant ranges. A descriptor set then stays bound from one to the next.
    pub fn share_layout(pipelines: impl IntoIterator<Item = impl Into<String>>) {
        field: shared_layouts: Vec<Vec<String>>,
        set: |groups| groups.push(strings(pipelines)),
        flag: Flag::text("PIPELINE,...", "Give these pipelines one layout", |builder, names| {
            Ok(builder.share_layout(names.split(',')))
        }),
    }

    /// Gives one descriptor set, or bind group, one layout in all pipelines that declare it: the
    /// union of their bindings and stages. One such set then serves them all.
    ///
    /// Its structs and constants are in the module `sets::NAME`, and each pipeline re-exports them.
    ///
    /// ```no_run
    /// shader_bindgen::Builder::new("shaders").share_set("frame", 0).generate()?;
    /// # Ok::<(), shader_bindgen::Error>(())
    /// ```
    pub fn share_set(name: impl Into<String>, set: u32) {
        field: shared_sets: Vec<SharedSet>,
        set: |sets| sets.push(SharedSet { name: name.into(), index: set, pipelines: Vec::new() }),
        flag: Flag::text(
            "NAME=SET[,PIPELINE_GLOB...]",
            "Give a set one layout, in these pipelines or else in all that declare it",
            |builder, text| {
                let (name, rest) = pair(text)?;
                let mut parts = rest.split(',');
                Ok(builder.share_set_among(name, number(parts.next().unwrap_or_default())?, parts))
            },
        ),
    }

    /// Binds the named buffer with a dynamic offset.
    pub fn dynamic_buffer(name: impl Into<String>) {
        field: dynamic_buffers: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: "give a uniform or storage buffer's name, such as \"camera\" or \"lit::camera\"",
        flag: Flag::text("NAME", "Bind a buffer with a dynamic offset", |builder, name| {
            Ok(builder.dynamic_buffer(name))
        }),
    }

    /// Sets how many descriptors the named unbounded array gets.
    ///
    /// Without this, an array that every stage indexes only with constants is as long as those
    /// reach.
    pub fn array_bound(name: impl Into<String>, count: u32) {
        field: array_bounds: Rules<u32>,
        set: |rules| rules.add(name, count),
        must_match: "give the name of a descriptor array without a length",
        flag: Flag::text("NAME=COUNT", "Give an unbounded array a length", |builder, text| {
            numbered(text).map(|(name, count)| builder.array_bound(name, count))
        }),
    }

    /// Lets the named array have unwritten descriptors, in ash. The device needs the
    /// `descriptorBindingPartiallyBound` feature.
    pub fn partially_bound(name: impl Into<String>) {
        field: partially_bound: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: RESOURCE,
        flag: Flag::text("NAME", "Let an array have unwritten descriptors", |builder, name| {
            Ok(builder.partially_bound(name))
        }),
    }

    /// Declares the named texture or sampler as not filtering, in wgpu, as sampling `R32Float`
    /// needs. The samplers that meet such a texture follow it.
    ///
    /// A sampler in a shared set follows what any of the sharing pipelines samples with it.
    pub fn non_filtering(name: impl Into<String>) {
        field: non_filtering: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: RESOURCE,
        flag: Flag::text(
            "NAME",
            "Declare a texture or sampler as not filtering, for wgpu",
            |builder, name| Ok(builder.non_filtering(name)),
        ),
    }

    /// Declares the named texture or sampler as used for depth comparison, in wgpu.
    /// Only needed where no stage uses it, so that its use cannot show that.
    pub fn depth_comparison(name: impl Into<String>) {
        field: depth_comparisons: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: RESOURCE,
        flag: Flag::text(
            "NAME",
            "Declare a texture or sampler as comparing depth, for wgpu",
            |builder, name| Ok(builder.depth_comparison(name)),
        ),
    }

    /// Adds a vertex buffer to a pipeline, by module path. Each input goes to the first of these:
    ///
    /// 1. the buffer that lists it in [`inputs`](VertexBuffer::inputs);
    /// 2. the buffer that lists nothing and has the name of the input's struct or parameter;
    /// 3. another buffer that lists nothing;
    /// 4. a buffer `Vertex` if any buffer lists inputs, and otherwise that of the input's struct.
    ///
    /// If every buffer is one of the source's structs, their slots follow the parameters. Otherwise
    /// they follow the order in which you add them, after the `Vertex` of step 4. A buffer that is
    /// not such a struct has its inputs in the order of their locations.
    ///
    /// Where two structs have a member of one name, put the parameter before it, as in `i.color`.
    pub fn vertex_buffer(pipeline: impl Into<String>, buffer: VertexBuffer) {
        field: vertex_buffers: Rules<VertexBuffer>,
        set: |rules| rules.add(pipeline, buffer),
        must_match: "give the module of a pipeline with a vertex stage, such as \"lit\"",
        flag: Flag::text(
            "PIPELINE=NAME[,PART...]",
            "Add a vertex buffer. Each PART is per-instance, input=INPUT, format=INPUT:FORMAT, \
             type=PATH or field=INPUT:FIELD",
            |builder, text| {
                let (pipeline, buffer) = pair(text)?;
                Ok(builder.vertex_buffer(pipeline, VertexBuffer::from_flag(buffer)?))
            },
        ),
    }
}

impl PipelineSettings {
    /// Whether a setting would name nothing, or be silently weakened, if a shader were missing.
    pub fn needs_every_shader(&self) -> bool {
        !self.named.is_empty()
            || !self.vertex_stages.is_empty()
            || !self.shared_layouts.is_empty()
            || !self.shared_sets.is_empty()
    }
}
