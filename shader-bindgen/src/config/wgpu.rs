//! Options for wgpu.

use super::options;

options! {
    /// Which wgpu the code is for.
    struct WgpuSettings in wgpu, under "wgpu";

    /// As [`wgpu`](Self::wgpu), for this major version of wgpu: 27 to 31.
    pub fn wgpu_version(major: u32) {
        field: version: Option<u32>,
        set: |version| *version = Some(major),
        flag: Flag::text("N", "Add code for this version of wgpu, 27 to 31", |builder, text| {
            Ok(builder.wgpu_version(number(text)?))
        }),
    }
}
