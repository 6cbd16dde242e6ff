//! What a build tells the program that it builds, so that the program can repeat the build's steps.

use super::Interface;
use crate::{
    config::Settings,
    diagnostics::{Problem, Warning, code},
    emit::AnyModule,
    frontend::{
        Profile,
        compilers::{Variables, current_variables},
    },
    hash::Hash,
    model::plan::{EmbeddedFile, Plan},
};
use serde::{Deserialize, Serialize};

/// The text starts with this. Any release may generate other Rust, so each reads only its own.
const FORMAT: &str = concat!("shader-bindgen ", env!("CARGO_PKG_VERSION"), ", snapshot 2: ");

/// The features on which the generated Rust depends.
const FEATURES: [(&str, bool); 4] = [
    ("wgsl", cfg!(feature = "wgsl")),
    ("wesl", cfg!(feature = "wesl")),
    ("naga-oil", cfg!(feature = "naga-oil")),
    ("wgpu-check", cfg!(feature = "wgpu-check")),
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    features: Vec<String>,
    pub settings: Settings,
    pub variables: Variables,
    pub profile: Profile,
    pub interface: Interface,
}

/// The settings of a build that will end in a snapshot, as they were before it changed them.
pub(crate) struct Recorder(Settings);

impl Recorder {
    pub fn start(settings: &mut Settings) -> Result<Self, Problem> {
        settings.make_paths_absolute();
        Ok(Self(settings.clone()))
    }

    pub fn finish(
        self,
        profile: Profile,
        draft: &Plan<'_>,
        api_modules: &[AnyModule],
        warnings: &[Warning],
    ) -> Result<EmbeddedFile, Problem> {
        let reloading = &self.0.reloading;
        let interface = Interface::of(draft, api_modules, warnings, reloading);
        let help = "give a constant's or an enum's name, such as \"STEPS\" or \"lit::STEPS\"";
        if let Some(problem) = reloading.tunable.unmatched("tunable", help).pop() {
            return Err(problem);
        }
        // An edit to a shader's code alone must leave the name, and so the Rust file, as it is.
        let names = interface.pipelines.keys().map(String::as_bytes);
        let name = format!("reload-{:016x}.txt", names.fold(Hash::NEW, Hash::add).0);
        let features =
            FEATURES.iter().filter(|(_, is_on)| *is_on).map(|feature| feature.0.into()).collect();
        let snapshot = Snapshot {
            features,
            settings: self.0,
            variables: current_variables(),
            profile,
            interface,
        };
        let json = serde_json::to_string(&snapshot).map_err(|error| {
            let help = "give the shaders and their folders names in UTF-8, or turn `reload` off";
            Problem::in_settings(format!("cannot prepare for reloading: {error}"), help)
        })?;
        Ok(EmbeddedFile { name, bytes: [FORMAT, &json].concat().into() })
    }
}

impl Snapshot {
    pub fn read(text: &str) -> Result<Self, Problem> {
        let snapshot = text.strip_prefix(FORMAT).and_then(|json| serde_json::from_str(json).ok());
        let snapshot: Self = snapshot.ok_or_else(|| {
            Problem::in_settings(
                "the reloader was not given a `RELOAD` that this version of shader-bindgen made",
                "pass `shaders::RELOAD`, and use one version in `[dependencies]` and in \
                 `[build-dependencies]`",
            )
        })?;
        match snapshot.features.iter().find(|name| !FEATURES.contains(&(name, true))) {
            None => Ok(snapshot),
            Some(name) => Err(Problem::in_settings(
                format!("the build has the feature {}, and the reloader lacks it", code(name)),
                format!("add {name:?} to the features of shader-bindgen in `[dependencies]`"),
            )),
        }
    }
}
