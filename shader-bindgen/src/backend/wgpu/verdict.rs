//! What wgpu makes of a shader.

use super::features::Features;
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Verdict {
    pub features: Features,
    pub is_refused: bool,
    /// The workgroup memory of each entry point, by its name.
    pub workgroup_bytes: HashMap<String, u64>,
    /// Why it cannot be translated for the browser's API that `limits` names.
    pub browser_refusal: Option<String>,
}
