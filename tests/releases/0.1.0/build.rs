//! Every public item of shader-bindgen 0.1.0, as a build script uses it. Run it in a copy of
//! this folder: `outputs` needs no compiler, and `settings GLSLC` needs glslc, DXC and `OUT_DIR`.

use shader_bindgen::{
    Builder, Error, Event, Language, Math, TargetEnv, Tool, VertexBuffer, Warning, WarningKind,
};
use std::{
    env,
    fmt::{Debug, Display},
    fs,
    hash::Hash,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments[0].as_str() {
        "outputs" => {
            names_and_traits();
            outputs()?;
        }
        "settings" => {
            settings(Path::new(&arguments[1]))?;
            running()?;
        }
        other => panic!("there is no step `{other}`"),
    }
    Ok(())
}

/// Writes `output/`, and prints the kind of each warning.
fn outputs() -> Result<(), Error> {
    let shaders = Builder::new("shaders").on_event(|event| {
        if let Event::Warning(warning) = event {
            println!("{}", warning.kind().name());
        }
    });
    shaders.clone().exclude("rays").share_type("Lamp").output("output/plain.rs").generate()?;
    let without = |globs: &[&str]| globs.iter().fold(shaders.clone(), |all, it| all.exclude(*it));
    without(&["legacy.*", "fade.*", "sum.*"])
        .ash(true)
        .wgpu(true)
        .math(Math::Glam)
        .dynamic_buffer("forward::view")
        .array_bound("layers", 16)
        .partially_bound("layers")
        .non_filtering("albedo")
        .non_filtering("forward::blend")
        .depth_comparison("shadow")
        .depth_comparison("compare")
        .output("output/apis.rs")
        .generate()?;
    without(&["legacy.*", "fade.*", "sum.*", "flock.*", "sprite.*", "rays"])
        .derive_pod(true)
        .half(true)
        .bool32(true)
        .output(PathBuf::from("output/derived.rs"))
        .generate()
}

/// Writes `$OUT_DIR/settings.rs`, in which `uses/settings.rs` finds each setting's effect.
fn settings(glslc: &Path) -> Result<(), Error> {
    let mesh = VertexBuffer::per_vertex("Mesh")
        .inputs(["position", "color"])
        .existing_type("crate::Mesh")
        .field("position", "at")
        .format("color", "unorm8x4");
    Builder::new("settings/shaders")
        .input("settings/more")
        .exclude("skipped")
        .file_name("settings.rs")
        .tool(Tool::Glslc, glslc)
        .tool_flag(Tool::Glslc, "-DFLAGGED=3")
        .include_dir("settings/include")
        .define("SIZE", 2.to_string())
        .target_env(TargetEnv::Vulkan1_1)
        .language("kept.comp", Language::Hlsl)
        .entry_point("kept.comp", "Mark")
        .stage_entry_point("both.hlsl", "vert", "Place")
        .stage_entry_point("both.hlsl", "frag", "Paint")
        .profile("both.hlsl", "6_1")
        .variant("ringed", "glow.frag", [("RINGS", "4")])
        .specialize("BINS", 5)
        .pipeline("halo", ["full.vert", "glow.frag#main"])
        .share_layout(vec![String::from("halo"), String::from("count")])
        .vertex_buffer("halo", mesh.clone())
        .vertex_buffer("halo", VertexBuffer::per_instance("Instance").inputs(["shift"]))
        .rename("halo::ubo", "params")
        .map_struct("Swatch", "crate::Swatch")
        .map_field("UBO.centre", "[u32; 2]")
        .derive("serde::Serialize")
        .generate()
}

#[derive(Clone, Default)]
struct Told {
    warnings: Vec<Warning>,
    paths: Vec<PathBuf>,
    variables: Vec<String>,
    done: usize,
}

/// The ways to run, and what a run tells.
fn running() -> Result<(), Error> {
    let told = Arc::new(Mutex::new(Told::default()));
    let listener = told.clone();
    let wide = Builder::new(Path::new("settings/wide.comp")).on_event(move |event: Event<'_>| {
        let mut told = listener.lock().unwrap();
        match event {
            Event::Warning(warning) => told.warnings.push(warning.clone()),
            Event::ReadsPath(path) => told.paths.push(path.to_path_buf()),
            Event::ReadsVariable(name) => told.variables.push(name.to_owned()),
            Event::Progress { file, done, total, .. } => {
                assert!(file.ends_with("wide.comp") && done <= total);
                told.done = done;
            }
            _ => {}
        }
    });
    let rust: String = wide.generate_string()?;
    assert!(rust.contains("FAR") && !rust.contains("include_bytes"));
    let Told { warnings, paths, variables, done } = told.lock().unwrap().clone();
    let warning = warnings.iter().find(|it| it.kind() == WarningKind::SetLimit).unwrap();
    assert!(warning.file().unwrap().ends_with("wide.comp"));
    assert!(warning.to_string().contains("set-limit"));
    assert!(paths.iter().any(|path| path.ends_with("wide.comp")));
    assert!(variables.iter().any(|name| name == "SHADER_BINDGEN_GLSLC"));
    assert_eq!(done, 1);

    let error = wide.clone().strict(true).generate_string().unwrap_err();
    assert!(error.files().any(|file: &Path| file.ends_with("wide.comp")));
    let allowed = WarningKind::ALL.iter().fold(wide.clone(), |all, kind| all.allow(*kind));
    allowed.strict(true).generate_string()?;
    assert!(wide.clone().tool(Tool::Glslc, "no/glslc").generate_string().is_err());

    let checked_in = wide.clone().output("wide.rs").cache_dir("cache");
    assert!(checked_in.check().is_err());
    checked_in.generate()?;
    checked_in.check()?;
    assert!(fs::read_dir("cache").unwrap().count() > 0);
    let embedded = |builder: Builder| {
        builder.generate().unwrap();
        let files = fs::read_dir("wide.embedded").unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>()
    };
    assert!(embedded(checked_in.clone().optimize(true)) < embedded(checked_in.clone()));
    assert!(embedded(checked_in.clone().debug_info(true)) > embedded(checked_in));

    wide.refresh_spirv()?;
    assert!(Path::new("settings/wide.comp.spv").is_file());
    fs::write("settings/wide.comp", "This is no longer a shader.").unwrap();
    let stored = Builder::new("settings").exclude("shaders").exclude("more").on_event(|_| {});
    assert!(stored.generate_string().is_err());
    assert!(stored.precompiled(true).generate_string()?.contains("FAR"));
    Ok(())
}

fn names_and_traits() {
    fn is_key<T: Copy + Debug + Eq + Hash + Send + Sync + Unpin>(_: &[T]) {}
    fn crosses_threads<T: Clone + Debug + Send + Sync + Unpin>() {}
    fn is_error<T: std::error::Error + 'static>() {}
    fn is_message<T: Display + Eq>() {}
    fn is_copy<T: Copy>() {}
    crosses_threads::<(Builder, VertexBuffer, Error, Warning, Event<'_>)>();
    is_error::<Error>();
    is_message::<Warning>();
    is_copy::<Event<'_>>();

    is_key(&[Language::Glsl, Language::Hlsl, Language::Slang, Language::Wgsl, Language::Assembly]);
    is_key(&[Tool::Glslc, Tool::Glslang, Tool::Dxc, Tool::Slangc, Tool::SpirvAs]);
    let libraries = [Math::Glam, Math::Mint, Math::Nalgebra];
    let versions = {
        use TargetEnv::*;
        [Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3, Vulkan1_4]
    };
    is_key(&libraries);
    is_key(&versions);
    assert_eq!(libraries.iter().min(), Some(&Math::Glam));
    assert!(versions.is_sorted() && versions[0].max(versions[4]) == TargetEnv::Vulkan1_4);

    const ALL: &[WarningKind] = WarningKind::ALL;
    const NAME: &str = WarningKind::Compiler.name();
    is_key(ALL);
    assert_eq!(NAME, "compiler");
    for (kind, name) in [
        (WarningKind::NoCompiler, "no-compiler"),
        (WarningKind::HlslWithoutDxc, "hlsl-without-dxc"),
        (WarningKind::StaleSpirv, "stale-spirv"),
        (WarningKind::NotOptimized, "not-optimized"),
        (WarningKind::BrokenLink, "broken-link"),
        (WarningKind::NoStage, "no-stage"),
        (WarningKind::MissingBinding, "missing-binding"),
        (WarningKind::SharedBinding, "shared-binding"),
        (WarningKind::BindingMismatch, "binding-mismatch"),
        (WarningKind::PushConstantMismatch, "push-constant-mismatch"),
        (WarningKind::StageInterface, "stage-interface"),
        (WarningKind::ArrayOverrun, "array-overrun"),
        (WarningKind::PushConstantLimit, "push-constant-limit"),
        (WarningKind::UniformBlockLimit, "uniform-block-limit"),
        (WarningKind::SetLimit, "set-limit"),
        (WarningKind::Unsupported, "unsupported"),
    ] {
        assert!(kind.name() == name && ALL.contains(&kind), "{name}");
    }
}
