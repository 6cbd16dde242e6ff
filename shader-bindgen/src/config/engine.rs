//! Options for engines that own their pipelines.

use super::{Math, Settings, options, rust_syntax::from_root};

options! {
    /// How generated code fits into an engine.
    struct EngineSettings in engine, under "Engines";

    /// Sets all that an app on Bevy 0.19 or 0.20 needs: declarations only, glam,
    /// [`encase`](Self::encase), and each crate by its path in `bevy`.
    pub fn bevy(bevy: bool) {
        field: bevy: bool,
        set: |is_on| *is_on = bevy,
        flag: Flag::switch("Set all that a Bevy app needs", Builder::bevy),
    }

    /// Uses another output's `support` module, such as `engine::shaders::support`, so that the two
    /// have the same `Buffer<T>` and other types. rustc stops if that module comes from another
    /// version, or lacks a part that this output needs.
    pub fn support(path: impl Into<String>) {
        field: support: Option<String>,
        set: |module| *module = Some(from_root(&path.into())),
        flag: Flag::text("PATH", "Use another crate's generated `support`", |builder, path| {
            Ok(builder.support(path))
        }),
    }

    /// Gives `support` also the parts that these shaders do not need, for other crates that name
    /// it in [`support`](Self::support).
    pub fn full_support(full_support: bool) {
        field: full_support: bool,
        set: |is_on| *is_on = full_support,
        flag: Flag::switch("Give `support` all that other crates may need", Builder::full_support),
    }
}

impl Settings {
    /// Fills in what `bevy` stands for, where the user has not chosen otherwise.
    pub fn apply_bevy(&mut self) {
        if !self.engine.bevy {
            return;
        }
        self.code.math.get_or_insert(Math::Glam);
        self.code.encase = true;
        let paths = &mut self.code.crate_paths;
        let bevy = paths.get("bevy").map_or("::bevy", String::as_str).to_owned();
        for (name, module) in [("glam", "math"), ("encase", "render::render_resource::encase")] {
            paths.entry(name.into()).or_insert(format!("{bevy}::{module}"));
        }
    }
}
