//! A folder of shaders on a machine without compilers, so that only our own readers run.

use shader_bindgen::Builder;
use std::{env, fs, process};

pub fn hide_compilers() {
    for (name, _) in env::vars_os() {
        if name == "PATH"
            || name == "VULKAN_SDK"
            || name.to_string_lossy().starts_with("SHADER_BINDGEN")
        {
            // SAFETY: the fuzzer has not started an input yet, so no other thread reads variables.
            unsafe { env::remove_var(name) };
        }
    }
}

/// An error is a fine result. A panic, a hang or a stack overflow is not.
pub fn generate(files: &[(&str, &[u8])]) {
    let folder = env::temp_dir().join(format!("fuzz-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in files {
        fs::write(folder.join(name), bytes).unwrap();
    }
    let _ = Builder::new(&folder).on_event(|_| {}).ash(true).bool32(true).generate_string();
    fs::remove_dir_all(&folder).unwrap();
}
