//! How each compiler is made to take a probe.

use crate::{
    config::{BlockLayout, Language, Tool},
    diagnostics::Problem,
    frontend::{
        compilers::{compile::Compilation, dxc},
        job::{Entry, Job, Profile, Target},
    },
    model::stages::StageNames,
};
use spirv_reflect_core::Stage;

const ENTRY: &str = "shader_bindgen_probe";

pub(super) struct Setup {
    /// The real job, with the probe's entry.
    pub job: Job,
    pub target: Target,
    /// These follow the user's flags.
    pub flags: Vec<String>,
    /// What precedes the source.
    pub before_source: String,
    /// What precedes the function that prints.
    pub before_prints: &'static str,
    /// The entry function, up to its body.
    pub entry_head: String,
    /// The name of the language's `printf`.
    pub print: &'static str,
    /// A literal takes its type from where it is used.
    pub has_untyped_literals: bool,
}

/// The entry of a function that a probe adds.
pub(super) fn added_entry(stage: Stage, function: &str) -> Entry {
    let function = Some(function.into());
    Entry { stage: StageNames::of(stage), function, is_chosen: true, is_inferred: false }
}

impl Setup {
    /// `None` for a language that has nothing to ask about. `target` is the one that the shader
    /// compiled for.
    pub fn new(compilation: Compilation<'_>, target: Target) -> Result<Option<Self>, Problem> {
        let job = compilation.job;
        let tool = compilation.compiler.tool;
        let mut setup = Self {
            job: job.clone(),
            target: Target { profile: Profile::default(), ..target },
            flags: Vec::new(),
            before_source: String::new(),
            before_prints: "",
            entry_head: format!("[numthreads(1, 1, 1)] void {ENTRY}()"),
            print: "printf",
            has_untyped_literals: false,
        };
        match (job.language, tool) {
            (Language::Glsl, _) => setup.for_glsl(),
            (Language::Hlsl, Tool::Dxc) => setup.for_dxc(),
            (Language::Hlsl, _) => setup.for_glslang_hlsl()?,
            (Language::Slang, _) => setup.for_slang(),
            _ => return Ok(None),
        }
        if tool == Tool::Glslang {
            // It then reports every error, as glslc does.
            setup.flags.push("-C".into());
        }
        Ok(Some(setup))
    }

    /// The layout that the user has chosen for a header's structs.
    pub fn layout(&self) -> Option<BlockLayout> {
        self.job.header.as_ref()?.layout
    }

    fn for_glsl(&mut self) {
        self.flags.push("-Dmain=shader_bindgen_main".into());
        self.before_prints = "#undef main\n#extension GL_EXT_debug_printf : enable\n";
        self.entry_head = "void main()".into();
        self.print = "debugPrintfEXT";
    }

    fn for_slang(&mut self) {
        self.job.entry = added_entry(Stage::Compute, ENTRY);
        self.job.shader_model = None;
        self.entry_head.insert_str(0, "[shader(\"compute\")] ");
    }

    fn for_glslang_hlsl(&mut self) -> Result<(), Problem> {
        if self.layout().is_some() {
            let message = "only DXC can be asked for that layout of HLSL's structs";
            let help = "install DXC, or leave the layout out";
            return Err(Problem::new(&self.job.file.path, message, help));
        }
        let stage = match self.job.entry.stage.map_or(Stage::Compute, |names| names.stage) {
            // These stages would need the attributes of the real entry function.
            Stage::Geometry | Stage::TessellationControl | Stage::TessellationEvaluation => {
                Stage::Vertex
            }
            stage => stage,
        };
        self.job.entry = added_entry(stage, ENTRY);
        Ok(())
    }

    /// The probe has the simplest stage that will do, and the source takes it for its own.
    fn for_dxc(&mut self) {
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
        let profile = profile_in_flags(&self.job.options.unread_flags)
            .unwrap_or_else(|| dxc::profile(&self.job, self.target));
        let (kind, model) = profile.split_once('_').unwrap_or_default();
        if let Some((_, stage)) = STAGES.iter().find(|(known, _)| *known == kind) {
            let name = "__SHADER_TARGET_STAGE";
            self.before_source =
                format!("#undef {name}\n#define {name} __SHADER_STAGE_{stage}\n#line 1\n");
        }
        // Only a pixel shader may declare a `SubpassInput`.
        let (stage, kind) =
            if kind == "ps" { (Stage::Fragment, "ps") } else { (Stage::Compute, "cs") };
        if stage == Stage::Fragment {
            self.entry_head = format!("void {ENTRY}()");
        }
        self.job.entry = added_entry(stage, ENTRY);
        self.job.shader_model = Some(model.into());
        // Only DXC's optimiser folds constants.
        self.target.profile.optimize = true;
        // `-Vd` skips validation, which refuses the types of another stage, such as shader records.
        let profile = format!("{kind}_{model}");
        self.flags = ["-T", &profile, "-E", ENTRY, "-O3", "-Vd"].map(String::from).into();
        match self.layout() {
            None => {}
            Some(BlockLayout::Scalar) => self.flags.push("-fvk-use-scalar-layout".into()),
            Some(_) => self.flags.push("-fvk-use-gl-layout".into()),
        }
        self.has_untyped_literals = true;
    }
}

/// The profile that the user's last `-T` gives DXC.
fn profile_in_flags(flags: &[String]) -> Option<String> {
    let at = flags.iter().rposition(|flag| flag.starts_with("-T"))?;
    match &flags[at]["-T".len()..] {
        "" => flags.get(at + 1).cloned(),
        profile => Some(profile.trim().into()),
    }
}
