//! SPIR-V modules for other tests, made by the compilers alone.

use end_to_end::{files_in, project::Project, repository, tools};
use std::{fs, path::Path, process::Command};

pub type Named = (String, Vec<u8>);

pub fn corpus() -> Result<Vec<Named>, String> {
    let folder = tools::corpus()?;
    let named = |path: std::path::PathBuf| {
        (path.strip_prefix(&folder).unwrap().display().to_string(), fs::read(&path).unwrap())
    };
    let all: Vec<Named> = files_in(&folder, ".spv").into_iter().map(named).collect();
    assert!(all.len() > 100, "the corpus is incomplete");
    Ok(all)
}

fn output(command: &mut Command, project: &Project) -> Vec<u8> {
    tools::succeed(command.arg("-o").arg(project.path("out.spv")));
    fs::read(project.path("out.spv")).unwrap()
}

/// Compiles one of our own shaders as its head says. `None` for includes.
pub fn compile_file(path: &Path, flags: &[&str]) -> Option<Vec<u8>> {
    let (project, name) = (Project::default(), path.file_name()?.to_str()?);
    let env = if String::from_utf8_lossy(&fs::read(path).unwrap()).contains("vulkan1.2") {
        "vulkan1.2"
    } else {
        "vulkan1.0"
    };
    // Older releases write invalid debug information for buffer references.
    let current = flags.contains(&"-gVS").then(|| tools::current("glslang").ok()).flatten();
    let mut command = Command::new(current.unwrap_or("glslangValidator".into()));
    command.args(["-V", "--target-env", env]).args(flags);
    match path.extension()?.to_str()? {
        "vert" | "geom" | "frag" | "comp" => {}
        "hlsl" => drop(command.args(["-D", "-e", hlsl_entry(name)])),
        "spvasm" => {
            command = Command::new("spirv-as");
            command.args(["--target-env", "spv1.0"]);
        }
        "slang" => {
            command = Command::new(tools::slangc().ok()?);
            command
                .args(["-target", "spirv", "-O0", "-fvk-use-entrypoint-name"])
                .args(flags.first().map(|_| "-g"));
        }
        "wgsl" => {
            project.write("shaders/x.wgsl", fs::read(path).unwrap());
            project.builder().refresh_spirv().unwrap();
            return fs::read(project.path("shaders/x.wgsl.spv")).ok();
        }
        _ => return None,
    }
    Some(output(command.arg(path), &project))
}

fn hlsl_entry(name: &str) -> &'static str {
    if name.starts_with("globals") { "place" } else { "main" }
}

/// Compiles one of our own HLSL shaders with DXC, in place of glslang.
pub fn by_dxc(path: &Path, flags: &[&str]) -> Result<Vec<u8>, String> {
    let (project, name) = (Project::default(), path.file_name().unwrap().to_str().unwrap());
    let profiles = [(".vert.", "vs_6_0"), (".frag.", "ps_6_0"), (".comp.", "cs_6_0")];
    let (_, profile) = profiles.into_iter().find(|(stage, _)| name.contains(stage)).unwrap();
    let mut command = Command::new(tools::dxc()?);
    command.args(["-spirv", "-T", profile, "-E", hlsl_entry(name)]).args(flags);
    tools::succeed(command.arg("-Fo").arg(project.path("out.spv")).arg(path));
    Ok(fs::read(project.path("out.spv")).unwrap())
}

pub fn case(name: &str) -> Vec<u8> {
    compile_file(&repository("tests").join(name), &[]).unwrap()
}

pub fn from_source(name: &str, source: &str) -> Vec<u8> {
    compile_file(&Project::default().write(name, source), &[]).unwrap()
}

/// Our cases, and our shaders in the manner of each compiler.
pub fn own(flags: &[&str]) -> Result<Vec<Named>, String> {
    tools::compilers()?;
    let folders = ["tests/cases", "tests/dialects", "shaders"];
    let mut all = Vec::new();
    for path in folders.into_iter().flat_map(|folder| files_in(&repository(folder), "")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        all.extend(compile_file(&path, flags).map(|spirv| (name.into(), spirv)));
        if name.ends_with(".hlsl") {
            let flags: &[_] = if flags.is_empty() { &["-O0"] } else { &["-O0", "-Zi"] };
            all.push((format!("{name} by DXC"), by_dxc(&path, flags)?));
        }
    }
    Ok(all)
}

/// `None` if `spirv-opt` cannot process the module.
pub fn optimized(program: &Path, spirv: &[u8], flag: &str) -> Option<Vec<u8>> {
    let project = Project::default();
    let mut command = Command::new(program);
    command
        .args(["--skip-validation", flag])
        .arg(project.write("in.spv", spirv))
        .arg("-o")
        .arg(project.path("out.spv"));
    command.output().unwrap().status.success().then(|| fs::read(project.path("out.spv")).unwrap())
}

/// Assembles a compute shader from its annotations, its types and variables, and its body.
pub fn assembled(annotations: &str, definitions: &str, body: &str) -> Vec<u8> {
    let text = format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n\
         {annotations}\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n%uint = OpTypeInt 32 0\n{definitions}\n\
         %main = OpFunction %void None %fn\n%top = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
    );
    from_source("x.spvasm", &text)
}

/// The same, with `%Block` bound as a uniform buffer.
pub fn with_block(annotations: &str, types: &str) -> Vec<u8> {
    let annotations = format!(
        "{annotations}\nOpDecorate %Block Block\nOpDecorate %block DescriptorSet 0\nOpDecorate %block Binding 0"
    );
    assembled(
        &annotations,
        &format!(
            "{types}\n%pBlock = OpTypePointer Uniform %Block\n%block = OpVariable %pBlock Uniform"
        ),
        "",
    )
}

/// Compiles or assembles for Vulkan 1.3 with the current tools, which know recent extensions.
pub fn with_current_tools(name: &str, source: &str) -> Result<Vec<u8>, String> {
    let project = Project::default();
    let is_assembly = name.ends_with(".spvasm");
    let mut command =
        Command::new(tools::current(if is_assembly { "spirv-as" } else { "glslang" })?);
    command.args([
        "--target-env",
        "vulkan1.3",
        if is_assembly { "--preserve-numeric-ids" } else { "-V" },
    ]);
    Ok(output(command.arg(project.write(name, source)), &project))
}

/// Compiles Slang without optimising it, so that its functions stay.
pub fn from_slang(source: &str) -> Result<Vec<u8>, String> {
    let project = Project::default();
    let mut command = Command::new(tools::slangc()?);
    command.args(["-target", "spirv", "-O0"]).arg(project.write("x.slang", source));
    Ok(output(&mut command, &project))
}
