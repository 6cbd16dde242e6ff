//! What an item of a graphics API's module settles for as long as an app runs.
#![cfg_attr(not(feature = "reload"), allow(dead_code, reason = "only reloading asks"))]

pub(crate) enum Commitment {
    /// What the device must have, with the amount of a limit or else 1, and what else such a device
    /// is sure to have.
    Device { needed: Vec<(String, u64)>, implied: Vec<String> },
    /// An entry of a layout, where the API says more of it than the plan does.
    Binding {
        set: u32,
        binding: u32,
        /// As `VkShaderStageFlags`.
        stages: u32,
        /// An entry serves any code whose own entry would have some of these.
        traits: Vec<String>,
        /// The least that a buffer on it holds.
        bytes: u64,
    },
    /// Something that the app provides, in words, and whether the code relies on it.
    Provided { what: String, is_needed: bool },
    /// A call that makes a whole pipeline.
    Pipeline,
}
