//! Options for the generated code.

use super::{Math, Rules, options, rust_syntax::from_root};
use crate::names::Case;
use std::collections::BTreeMap;

const STRUCT: &str = "give a struct's name, such as \"Light\" or \"lit::Light\"";

options! {
    /// The names that the user gives.
    struct NameSettings in names, under "Names";

    /// Renames a module, struct, resource, constant, vertex input or `"Struct.member"`.
    /// The new name is converted to the case that Rust wants there.
    ///
    /// `"Blend.Add"` names one value of an enum.
    pub fn rename(name: impl Into<String>, new_name: impl Into<String>) {
        field: renames: Rules<String>,
        set: |rules| rules.add(name, new_name.into()),
        must_match: "give a name from a shader, or \"Struct.member\"",
        flag: Flag::text("NAME=NEW", "Rename an item", |builder, text| {
            pair(text).map(|(name, new_name)| builder.rename(name, new_name))
        }),
    }
}

impl NameSettings {
    /// The name that the user gives to an item, or else the item's own.
    pub fn renamed<'a>(&'a self, module: &[String], name: &'a str, case: Case) -> &'a str {
        if self.renames.is_empty() {
            return name;
        }
        self.renames.select(module, &[name, &case.convert(name)]).map_or(name, String::as_str)
    }
}

options! {
    /// How shaders' types become Rust's.
    struct CodeSettings in code, under "Types";

    /// Uses a math library's types: as fields wherever they fit the layout, and in `new` elsewhere.
    pub fn math(math: Math) {
        field: math: Option<Math>,
        set: |library| *library = Some(math),
        flag: Flag::text(
            "LIBRARY",
            "Use the vectors and matrices of glam, mint or nalgebra",
            |builder, name| Ok(builder.math(one_of(name, Math::ALL, Math::keyword)?)),
        ),
    }

    /// Takes every matrix as the list of vectors that memory holds, whatever order the shader
    /// declares. `new` then stores a math library's columns as they are, and no type is
    /// `support::RowMajor`.
    ///
    /// This is for shaders that pair `row_major` with `mul(v, M)`, and for `.spv` files that have
    /// lost their language and that you know to store columns.
    pub fn matrices_as_stored(matrices_as_stored: bool) {
        field: matrices_as_stored: bool,
        set: |is_on| *is_on = matrices_as_stored,
        flag: Flag::switch(
            "Store a matrix's columns as they are, also for `row_major`",
            Builder::matrices_as_stored,
        ),
    }

    /// Uses `half::f16` for 16-bit floats. Your crate needs `half` with its `bytemuck` feature.
    pub fn half(half: bool) {
        field: half: bool,
        set: |is_on| *is_on = half,
        flag: Flag::switch("Use half::f16", Builder::half),
    }

    /// Uses `support::Bool32` for members that the source declares `bool`, not an integer.
    pub fn bool32(bool32: bool) {
        field: bool32: bool,
        set: |is_on| *is_on = bool32,
        flag: Flag::switch("Use Bool32 for the source's bools", Builder::bool32),
    }

    /// Gives a member that the source declares as an enum the generated enum, not an integer.
    pub fn typed_enums(typed_enums: bool) {
        field: typed_enums: bool,
        set: |is_on| *is_on = typed_enums,
        flag: Flag::switch("Give members their enums' types", Builder::typed_enums),
    }

    /// Declares that the named struct is the same in all pipelines. It then also appears in the
    /// module `types`, and a difference is an error.
    pub fn share_type(name: impl Into<String>) {
        field: shared_types: Rules<()>,
        set: |rules| rules.add(name, ()),
        must_match: STRUCT,
        flag: Flag::text(
            "NAME",
            "Require a struct to be the same everywhere, and put it in `types`",
            |builder, name| Ok(builder.share_type(name)),
        ),
    }

    /// Uses your own `Pod` type, such as `crate::Light`, for the named struct. Its size and its
    /// fields' names, offsets and sizes are checked when your crate compiles. It also needs
    /// `Debug` and `PartialEq`.
    pub fn map_struct(name: impl Into<String>, rust_type: impl Into<String>) {
        field: mapped_structs: Rules<String>,
        set: |rules| rules.add(name, rust_type.into()),
        must_match: STRUCT,
        flag: Flag::text("NAME=TYPE", "Use your own type for a struct", |builder, text| {
            pair(text).map(|(name, ty)| builder.map_struct(name, ty))
        }),
    }

    /// Uses your own `Pod` type for one `"Struct.member"`. Its size is checked when your crate
    /// compiles. It also needs `Debug` and `PartialEq`.
    pub fn map_field(name: impl Into<String>, rust_type: impl Into<String>) {
        field: mapped_fields: Rules<String>,
        set: |rules| rules.add(name, rust_type.into()),
        must_match: "give a struct and its member, such as \"Light.color\"",
        flag: Flag::text("STRUCT.MEMBER=TYPE", "Use your own type for a member", |builder, text| {
            pair(text).map(|(name, ty)| builder.map_field(name, ty))
        }),
    }

    /// Adds a derive, such as `serde::Serialize`, to every struct and to the types of its fields.
    ///
    /// The derive must suit every field. serde's do: they skip the gaps, and take an array of any
    /// length as a tuple. A derive counts as serde's if its path ends in `serde::Serialize` or
    /// `serde::Deserialize`, or is a re-export in your crate. Others see the gaps as bytes.
    pub fn derive(path: impl Into<String>) {
        field: derives: Vec<String>,
        set: |paths| paths.push(path.into()),
        flag: Flag::text("PATH", "Add a derive to every struct", |builder, path| {
            Ok(builder.derive(path))
        }),
    }

    /// Adds a derive, such as `bevy::prelude::Component`, to the named struct alone.
    /// The types of `support` also get serde's derives and `Reflect`, but other structs do not.
    pub fn derive_for(name: impl Into<String>, path: impl Into<String>) {
        field: struct_derives: Rules<String>,
        set: |rules| rules.add(name, path.into()),
        must_match: STRUCT,
        flag: Flag::text("STRUCT=PATH", "Add a derive to one struct", |builder, text| {
            pair(text).map(|(name, path)| builder.derive_for(name, path))
        }),
    }

    /// Pads the named block at its end, so that its size is a multiple of `bytes`.
    /// It is an error if the shader has the struct inside an array or another struct.
    pub fn pad_to(name: impl Into<String>, bytes: u32) {
        field: size_multiples: Rules<u32>,
        set: |rules| rules.add(name, bytes),
        must_match: "give the name of a block's struct, such as \"Camera\" or \"lit::Camera\"",
        flag: Flag::text("STRUCT=BYTES", "Round a block's size up", |builder, text| {
            numbered(text).map(|(name, bytes)| builder.pad_to(name, bytes))
        }),
    }

    /// Implements encase's traits for each struct that has WGSL's layout. Your crate needs
    /// `encase` 0.12 or 0.13.
    pub fn encase(encase: bool) {
        field: encase: bool,
        set: |is_on| *is_on = encase,
        flag: Flag::switch("Implement encase's traits", Builder::encase),
    }

    /// Says where generated code finds a crate that yours has under another path, such as
    /// `engine::glam`. `name` is `ash`, `bevy`, `bytemuck`, `encase`, `glam`, `half`, `mint`,
    /// `nalgebra`, `sdl3` or `wgpu`.
    pub fn crate_path(name: impl Into<String>, path: impl Into<String>) {
        field: crate_paths: BTreeMap<String, String>,
        set: |paths| paths.insert(name.into(), from_root(&path.into())),
        flag: Flag::text("NAME=PATH", "Say where generated code finds a crate", |builder, text| {
            pair(text).map(|(name, path)| builder.crate_path(name, path))
        }),
    }

    /// Derives `Pod` instead of implementing it, for crates under `forbid(unsafe_code)`.
    ///
    /// Needs bytemuck's `derive`, `min_const_generics` and `const_zeroed` features. Padded array
    /// elements are then reached with `get` and `set` rather than by reference, and a `DevicePtr`
    /// to a slice names the slice's element.
    pub fn derive_pod(derive_pod: bool) {
        field: derive_pod: bool,
        set: |is_on| *is_on = derive_pod,
        flag: Flag::switch("Derive Pod, for crates that forbid unsafe code", Builder::derive_pod),
    }
}

options! {
    /// Which graphics APIs get code.
    struct ApiSettings in apis, under "Graphics APIs";

    /// Adds a module `for_ash` to each pipeline. Your crate needs `ash` 0.38.
    pub fn ash(ash: bool) {
        field: ash: bool,
        set: |is_on| *is_on = ash,
        flag: Flag::switch("Add code for ash", Builder::ash),
    }

    /// Adds a module `for_wgpu` to each pipeline. Your crate needs `wgpu` 31; for another,
    /// see [`wgpu_version`](Self::wgpu_version).
    pub fn wgpu(wgpu: bool) {
        field: wgpu: bool,
        set: |is_on| *is_on = wgpu,
        flag: Flag::switch("Add code for wgpu", Builder::wgpu),
    }

    /// Adds a module `for_sdl3` to each stage, for SDL's GPU API. Your crate needs `sdl3` 0.22.
    /// SDL counts all that a shader declares, so this implies [`keep_unused`](Self::keep_unused).
    pub fn sdl3(sdl3: bool) {
        field: sdl3: bool,
        set: |is_on| *is_on = sdl3,
        flag: Flag::switch("Add code for SDL3's GPU API", Builder::sdl3).also_for_compile(),
    }
}
