//! Options for what is read and what is written.

use super::{Language, Rules, TypesRule, options};
use std::path::PathBuf;

options! {
    /// Which files are shaders.
    struct InputSettings in input, under "Input";

    /// Adds another directory or file. All share one tree of modules.
    pub fn input(path: impl Into<PathBuf>) {
        field: paths: Vec<PathBuf>,
        set: |paths| paths.push(path.into()),
        // The command's arguments.
        flag: None,
    }

    /// Adds a WGSL or WESL shader that is a string. It stands for a file of this name, such as
    /// `"post/blur.wgsl"`, in the shader directory, and replaces one that is there.
    pub fn wgsl_source(name: impl Into<String>, text: impl Into<String>) {
        field: wgsl_sources: Vec<(String, String)>,
        set: |sources| sources.push((name.into(), text.into())),
        flag: None,
    }

    /// Leaves out the files and folders that match a glob.
    pub fn exclude(glob: impl Into<String>) {
        field: excluded: Vec<String>,
        set: |globs| globs.push(glob.into()),
        flag: Flag::text("GLOB", "Leave out matching files and folders", |builder, glob| {
            Ok(builder.exclude(glob))
        })
        .also_for_compile(),
    }

    /// Takes shaders from `.spv` files only. A source is read just to see that its `.spv` is not stale.
    ///
    /// The includes that are checked too are those in the input folder, those that `compile`
    /// reached by relative paths below its working directory, and those in an
    /// [`include_dir`](Self::include_dir). No constants are generated, and [`types`](Self::types)
    /// cannot be used.
    pub fn precompiled(precompiled: bool) {
        field: precompiled: bool,
        set: |is_on| *is_on = precompiled,
        flag: Flag::switch("Read .spv files only", Builder::precompiled),
    }

    /// Sets the language of the files that match a glob, such as HLSL kept in `.vert` files.
    pub fn language(glob: impl Into<String>, language: Language) {
        field: languages: Rules<Language>,
        set: |rules| rules.add(glob, language),
        flag: Flag::text(
            "GLOB=LANGUAGE",
            "Set the language of files: glsl, hlsl, slang, wgsl or assembly",
            |builder, text| {
                let (glob, name) = pair(text)?;
                Ok(builder.language(glob, one_of(name, Language::ALL, Language::keyword)?))
            },
        )
        .also_for_compile(),
    }

    /// Generates the structs, enums and constants of the files that match a glob, whether or not a
    /// shader uses them, in a module named after each file. Structs are laid out as the language
    /// does it in storage buffers.
    ///
    /// - A module has what its file declares, and the structs that those hold, but no blocks.
    /// - The file is compiled alone, without the defines of any permutation. In GLSL it needs no
    ///   `#version`, and gets the extensions of the first shader that includes it.
    /// - A file such as `lights.h` has the language of the shaders that include it, or else of all.
    /// - A file with a pipeline's name shares its module. If the pipeline has the struct `Light` in
    ///   another layout, the file's is `LightDeclared`.
    /// - A struct is as large as its stride in an array. Where another holds it in less room, that
    ///   member has a second type, such as `LightMember`.
    /// - `compile --types GLOB` stores a `.types` file and its record, for machines without a
    ///   compiler.
    pub fn types(glob: impl Into<String>) {
        field: types: Rules<TypesRule>,
        set: |rules| rules.add(glob, TypesRule { layout: None }),
        must_match: "give a source's path from the shader directory, such as \"common/lights.glsl\"",
        flag: Flag::text(
            "GLOB[=RULE]",
            "Generate the types and constants of these files; RULE is std140, std430 or scalar",
            |builder, text| {
                use super::BlockLayout as Rule;
                let Some((glob, rule)) = text.rsplit_once('=') else { return Ok(builder.types(text)) };
                Ok(builder.types_with_layout(glob, one_of(rule, Rule::ALL, Rule::keyword)?))
            },
        )
        .also_for_compile(),
    }
}

options! {
    /// Where the generated file goes.
    struct OutputSettings in output, under "Output";

    /// Names the output in `$OUT_DIR`. The default is `shaders.rs`, so a second builder needs this.
    pub fn file_name(name: impl Into<String>) {
        field: file_name: String = "shaders.rs".into(),
        set: |file_name| *file_name = name.into(),
        // The command has no `$OUT_DIR`.
        flag: None,
    }

    /// Writes to this path instead of `$OUT_DIR`, for output that is checked in.
    /// It then does not follow the cargo profile, so that every build gives the same files.
    pub fn output(path: impl Into<PathBuf>) {
        field: path: Option<PathBuf>,
        set: |output| *output = Some(path.into()),
        flag: Flag::path(
            "FILE",
            "Write here, and embed the shaders from a folder beside it [default: standard output]",
            Builder::output,
        )
        .short('o'),
    }
}
