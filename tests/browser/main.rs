//! `bind-for-web WASM FOLDER` does what `wasm-bindgen --target web WASM --out-dir FOLDER` does.

use std::{env, error::Error};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bind-for-web WASM FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    Ok(bindgen.input_path(module).web(true)?.omit_default_module_path(false).generate(folder)?)
}
