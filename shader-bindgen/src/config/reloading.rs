//! Options for reloading shaders in a running app.

use super::{Rules, Settings, options};
use std::env;

options! {
    /// Which builds can reload their shaders.
    struct ReloadSettings in reloading, under "Reloading";

    /// Lets a dev build take up edited shaders while it runs. It needs the `reload` feature.
    ///
    /// The output gets a constant `RELOAD` for `reload::Reloader::new`, each pipeline a
    /// `PIPELINE_NAME`, and each wgpu `Pipeline` a function `with_code`. In a release build and in
    /// checked-in output `RELOAD` is empty, so the same app compiles and holds no path.
    ///
    /// A release is a build whose profile is `release` or inherits from it. rustc itself still
    /// records the path of any file that can panic, unless you pass `--remap-path-prefix`.
    pub fn reload(reload: bool) {
        field: in_dev: bool,
        set: |is_on| *is_on = reload,
        // The command has `--watch`.
        flag: None,
    }

    /// As [`reload`](Self::reload), but also in a release build and in checked-in output. They then
    /// hold the paths of this machine.
    pub fn reload_always(reload_always: bool) {
        field: always: bool,
        set: |is_on| *is_on = reload_always,
        flag: None,
    }

    /// Lets the named integer constant, enum or enum value change while the app runs, as a float
    /// may. Rust keeps the old value until it is rebuilt, so it must not count or index with it.
    pub fn tunable(name: impl Into<String>) {
        field: tunable: Rules<()>,
        set: |rules| rules.add(name, ()),
        flag: Flag::text("NAME", "Let an integer or enum constant change without a rebuild", |builder, name| {
            Ok(builder.tunable(name))
        }),
    }
}

impl ReloadSettings {
    /// Whether the output has the items that an app with a reloader names.
    pub fn is_wanted(&self) -> bool {
        self.in_dev || self.always
    }
}

impl Settings {
    /// Whether the program that is being built will reload.
    pub fn reloads(&self) -> bool {
        let is_dev = || env::var("PROFILE").is_ok_and(|profile| profile == "debug");
        self.reloading.always || self.reloading.in_dev && self.output.path.is_none() && is_dev()
    }
}
