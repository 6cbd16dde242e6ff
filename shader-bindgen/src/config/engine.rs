//! Options for engines that own their pipelines, and for the crates that generated code names.

use super::options;

options! {
    /// How generated code fits into an engine.
    struct EngineSettings in engine, under "Engines";

    /// Sets all that a Bevy app needs.
    pub fn bevy(bevy: bool) {
        field: bevy: bool,
        set: |is_on| *is_on = bevy,
        flag: Flag::switch("Set all that a Bevy app needs", Builder::bevy),
    }
}
