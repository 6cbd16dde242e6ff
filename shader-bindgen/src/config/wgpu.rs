//! Options for wgpu.

use super::{Limits, options};

options! {
    /// Which wgpu the code is for.
    struct WgpuSettings in wgpu, under "wgpu";

    /// As [`wgpu`](Self::wgpu), for this major version of wgpu: 27 to 31.
    ///
    /// - Before 31, there is no vertex format `snorm10_10_10_2`.
    /// - Before 30, `VERTEX_BUFFERS` holds layouts, and not `Option`s of layouts.
    /// - Before 29, an unused group number gets an empty layout, and `Pipeline::set` an empty
    ///   group.
    /// - In 27, immediates are push constants, and `RenderState::multiview` is a count, not a mask.
    ///
    /// `create_shader_module` respells the WGSL for that version, and leaves out the `enable`
    /// directives that it does not know.
    pub fn wgpu_version(major: u32) {
        field: version: Option<u32>,
        set: |version| *version = Some(major),
        flag: Flag::text("N", "Add code for this version of wgpu, 27 to 31", |builder, text| {
            Ok(builder.wgpu_version(number(text)?))
        }),
    }

    /// Stops the build at a shader that this target's default limits or features refuse. It adds no
    /// code. With the cargo feature `wgpu-check`, each shader is also translated as wgpu will there.
    pub fn limits(target: Limits) {
        field: limits: Option<Limits>,
        set: |limits| *limits = Some(target),
        flag: Flag::text(
            "TARGET",
            "Refuse what the default limits of webgpu or webgl2 refuse",
            |builder, name| Ok(builder.limits(one_of(name, Limits::ALL, Limits::keyword)?)),
        ),
    }
}
