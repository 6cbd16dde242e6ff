//! Each benchmark prints ratios against a peer that is measured in the same run.

mod builds;
mod edits;
mod front_end;
mod measure;
mod reflection;
mod reload;
mod scaling;

use std::{env, path::Path};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["reflect"] => reflection::compare(),
        ["clean-build"] => builds::clean_build(),
        ["generate"] => builds::generate_and_check(),
        ["edit"] => edits::each_kind(),
        ["first-build"] => front_end::first_build(),
        ["shared-header"] => front_end::shared_header(),
        ["one-edit"] => front_end::one_edit(),
        ["reload"] => reload::after_a_save(),
        ["scaling"] => scaling::ten_times(),
        // These run in a child process, to be measured or to be allowed to abort.
        ["try-peer", peer, file] => reflection::try_peer(peer, file),
        ["build-script", folder] => {
            shader_bindgen::Builder::new(folder).on_event(|_| {}).generate().unwrap()
        }
        _ => panic!("no such benchmark: scripts/bench lists them"),
    }
}
