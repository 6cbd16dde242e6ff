//! HLSL, by DXC, or else by glslc or glslang.

use super::{
    EntryClues, Frontend, TypePhrases, flags_where, semantics, type_phrases,
};
use crate::{
    config::{TargetEnv, Tool},
    diagnostics::{Problem, Warning, WarningKind},
    frontend::{
        ask::unused::{Keeping, KeepingInputs},
        binary::{retain_entry_points, without_foreign_payloads},
        job::{Edit, Entry, Job, PROBE_ENTRY, ProbeSetup, Profile, Target},
        scan::{SourceFile, Syntax},
    },
    model::{Declared, Dialect, MatrixTerms, ResourceHints, Shader, stages::StageNames},
};
use spirv_reflect_core::{EntryPoint, Module, Scalar, ScalarKind, Stage};

/// The last shader model that is tried unasked, as 6.x.
const NEWEST_MODEL: u8 = 9;

pub(super) struct Hlsl;

impl Frontend for Hlsl {
    fn name(&self) -> &'static str {
        "HLSL"
    }

    fn extension(&self) -> &'static str {
        "hlsl"
    }

    fn syntax(&self) -> &'static Syntax {
        &Syntax { constants_are_static: true, has_registers: true, ..Syntax::C_LIKE }
    }

    fn entries(&self, clues: &EntryClues<'_>) -> Result<Vec<Entry>, Problem> {
        clues.by_function()
    }

    fn tools(&self) -> &'static [&'static [Tool]] {
        &[&[Tool::Dxc], &[Tool::Glslc, Tool::Glslang]]
    }

    /// glslang's HLSL has no ray-tracing, task or mesh shaders.
    fn can_compile(&self, tool: Tool, job: &Job) -> bool {
        tool == Tool::Dxc || !job.entry.needs_spirv_1_4()
    }

    /// glslang would give other names and layouts than DXC did.
    fn prefers_stored(&self, tool: Tool, stored: &Module<'_>) -> bool {
        tool != Tool::Dxc && stored.generator().name() == Some("DXC")
    }

    /// A library has every marked function of its source, whichever was asked for.
    fn mend(&self, job: &Job, module: &Module<'_>, spirv: &[u8]) -> Option<Vec<u8>> {
        let is_wanted = |entry: &&EntryPoint<'_>| match job.entry.is_chosen {
            true => entry.name == job.entry.function_or_main(),
            false => StageNames::of(entry.stage).is_some_and(StageNames::is_ray_tracing),
        };
        let wanted: Vec<_> = module.entry_points().iter().filter(is_wanted).collect();
        let has_others = (1..module.entry_points().len()).contains(&wanted.len());
        let is_kept = |name: &str| !has_others || wanted.iter().any(|entry| entry.name == name);
        let mended = || without_foreign_payloads(&retain_entry_points(spirv, is_kept));
        job.entry.is_ray_tracing().then(mended)
    }

    fn finish(&self, job: &Job, shader: &mut Shader) {
        shader.declarations.semantics = semantics::find(&job.scan, &shader.module);
    }

    fn keeping(&self, tool: Tool) -> Option<Keeping> {
        // Older releases lack `-fspv-preserve-bindings`, which would not give members' names either.
        const DXC: &[&str] = &["-fcgl", "-Vd"];
        const GLSLANG: (Tool, &[&str]) = (Tool::Glslang, &["-Od"]);
        let (resources, inputs): (&[_], _) = match tool {
            Tool::Dxc => (&[(Tool::Dxc, DXC)], KeepingInputs::Unoptimized(DXC)),
            // Older releases of glslc lack this flag.
            Tool::Glslc => {
                (&[GLSLANG, (Tool::Glslc, &["-fpreserve-bindings"])], KeepingInputs::Echo)
            }
            _ => (&[GLSLANG], KeepingInputs::Echo),
        };
        Some(Keeping { resources, drops_push_constants: Some(Tool::Glslc), inputs })
    }

    fn caveat(&self, tool: Tool) -> Option<Warning> {
        let program = tool.keyword();
        let message = format!(
            "dxc was not found, so {program} compiles HLSL; the two pack some blocks differently"
        );
        let problem = Problem::in_settings(message, self.install_advice());
        (tool != Tool::Dxc).then(|| Warning::new(WarningKind::HlslWithoutDxc, problem))
    }

    fn type_phrases(&self) -> Option<&'static TypePhrases> {
        Some(&type_phrases::HLSL)
    }

    fn probe(&self, tool: Tool, job: &Job, target: Target) -> Option<ProbeSetup> {
        let mut setup = ProbeSetup::new(job, target);
        setup.entry_head = format!("[numthreads(1, 1, 1)] void {PROBE_ENTRY}()");
        let stage = match (tool, job.entry.stage?.stage) {
            (Tool::Dxc, _) => return Some(for_dxc(setup, job)),
            // These stages would need the attributes of the real entry function.
            (_, Stage::Geometry | Stage::TessellationControl | Stage::TessellationEvaluation) => {
                Stage::Vertex
            }
            (_, stage) => stage,
        };
        setup.job.entry = Entry::probe(stage);
        setup.flags = flags_where(&[(tool == Tool::Glslang, &["-C"])]);
        Some(setup)
    }
}

/// A compute shader that the source takes for its own stage. Only DXC's optimiser folds constants.
fn for_dxc(mut setup: ProbeSetup, job: &Job) -> ProbeSetup {
    const STAGES: [(&str, &str); 9] = [
        ("vs", "VERTEX"),
        ("hs", "HULL"),
        ("ds", "DOMAIN"),
        ("gs", "GEOMETRY"),
        ("as", "AMPLIFICATION"),
        ("ms", "MESH"),
        ("ps", "PIXEL"),
        ("cs", "COMPUTE"),
        ("lib", "LIBRARY"),
    ];
    let profile = dxc_profile(job, setup.target);
    let (kind, model) = profile.split_once('_').unwrap_or_default();
    if let Some((_, stage)) = STAGES.iter().find(|(own, _)| *own == kind) {
        let name = "__SHADER_TARGET_STAGE";
        setup.prelude = format!("#undef {name}\n#define {name} __SHADER_STAGE_{stage}\n#line 1\n");
    }
    let limits_extensions =
        job.options.unread_flags.iter().any(|flag| flag.starts_with("-fspv-extension"));
    let is_strict = |flag: &String| flag.ends_with("WX") || flag.starts_with("-Werror");
    setup.flags = flags_where(&[
        (true, &["-T", &format!("cs_{model}"), "-E", PROBE_ENTRY, "-O3"]),
        // Only where warnings would be errors: DXC opens a shadowed header just to warn of it, and a
        // probe must list the shader's files. `-no-warnings` would hide that list in some releases.
        (job.options.unread_flags.iter().any(is_strict), &["-Wno-everything"]),
        (limits_extensions, &["-fspv-extension=SPV_KHR_non_semantic_info"]),
    ]);
    setup.target.profile = Profile { optimize: true, ..Profile::default() };
    (setup.job.entry, setup.job.shader_model) = (Entry::probe(Stage::Compute), Some(model.into()));
    ProbeSetup { has_untyped_literals: true, ..setup }
}

/// The shader model to use unless the user chose one, as 6.x.
fn model(job: &Job, target: Target) -> u8 {
    target.least_model.max(match job.entry.stage.map(|stage| stage.profile) {
        Some("as" | "ms") => 5,
        Some("lib") => 3,
        _ => 0,
    })
}

fn dxc_profile(job: &Job, target: Target) -> String {
    let kind = job.entry.stage.map_or("lib", |stage| stage.profile);
    match job.shader_model.as_deref() {
        Some(profile) if !profile.starts_with(char::is_numeric) => profile.into(),
        Some(model) => format!("{kind}_{model}"),
        None => format!("{kind}_6_{}", model(job, target)),
    }
}

impl Dialect for Hlsl {
    fn scalar(&self, scalar: Scalar) -> String {
        match (scalar.kind, scalar.bits) {
            (ScalarKind::Float, 16) => "half".into(),
            _ => scalar.to_string(),
        }
    }

    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        format!("{}{lanes}", self.scalar(scalar))
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        format!("{}{rows}x{columns}", self.scalar(scalar))
    }

    fn matrix_terms(&self) -> MatrixTerms {
        MatrixTerms::Swapped
    }

    fn always_feeds_rows(&self) -> bool {
        true
    }

    /// glslang names the block of `ConstantBuffer<T> x` after `x`.
    fn block_type<'d>(&self, variable: &'d Declared) -> Option<&'d str> {
        variable
            .type_words
            .last()
            .filter(|_| variable.has_word("ConstantBuffer"))
            .map(String::as_str)
    }

    fn resource_hints(&self, variable: &Declared) -> ResourceHints {
        let compares_depth = variable.has_word("SamplerComparisonState");
        ResourceHints { compares_depth, ..ResourceHints::default() }
    }

    fn has_registers(&self) -> bool {
        true
    }
}
