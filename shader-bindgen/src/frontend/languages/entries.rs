//! Which stages a source has, and which function each starts in.

use crate::{
    config::{CompileSettings, Language, glob},
    diagnostics::{Problem, code},
    frontend::{
        generics::without_arguments,
        job::Entry,
        scan::{Function, ModuleId, Scan},
    },
    model::{File, stages::StageNames},
};
use spirv_reflect_core::Stage;

/// What a source's name, its text and the settings say of its entry points.
pub(crate) struct EntryClues<'a> {
    file: &'a File,
    pub(super) scan: &'a Scan,
    /// From `declarations_only`, which needs no entry point.
    pub(super) is_any_file_wanted: bool,
    /// From a pragma, the file's name or its profile.
    pub(super) stage: Option<&'static StageNames>,
    /// From `entry_point`.
    pub(super) chosen_function: Option<&'a String>,
    /// From `stage_entry_point`.
    pub(super) listed: Vec<Entry>,
}

impl<'a> EntryClues<'a> {
    pub fn gather(
        file: &'a File,
        scan: &'a Scan,
        settings: &'a CompileSettings,
    ) -> Result<Self, Problem> {
        let chosen_function = file.rules(&settings.entry_points).pop();
        let is_any_file_wanted = settings.declarations_only;
        let mut clues = Self {
            file,
            scan,
            is_any_file_wanted,
            stage: None,
            chosen_function,
            listed: Vec::new(),
        };
        let has_function = |name: &str| {
            let name = without_arguments(name);
            scan.mentions(name) || scan.functions().any(|function| function.name == name)
        };
        for rule in settings.stage_entry_points.iter() {
            let (stage, function) = &rule.value;
            // A rule for many files is not for those without the function, such as their includes.
            if glob::matches(&rule.key, &file.label)
                && (has_function(function) || !is_for_many(&rule.key, file))
            {
                clues.listed.push(clues.entry(clues.stage_named(stage)?, Some(function))?);
            }
        }
        let profile = file.rules(&settings.profiles).pop();
        let profile = profile.filter(|_| chosen_function.is_none_or(|name| has_function(name)));
        let in_profile = || StageNames::parse(profile?.split('_').next()?);
        clues.stage = match &scan.pragma_stage {
            Some(word) => Some(clues.stage_named(word)?),
            None => file.name.stage.or_else(in_profile).or_else(|| clues.stage_in_stem()),
        };
        Ok(clues)
    }

    /// Includes have such names too, so the source must also have an entry function.
    fn stage_in_stem(&self) -> Option<&'static StageNames> {
        let name = &self.file.name;
        let (_, names) = name.stage_in_stem()?;
        let functions = || self.scan.functions();
        let has_main = functions().any(|function| function.name == "main");
        if has_main && name.stage_set_apart().is_some() {
            return Some(names);
        }
        let has_other_clue = !self.listed.is_empty()
            || functions().any(|function| function.stage.is_some() || function.has_threads);
        let has_entry = match (name.language, names.stage, self.chosen_function) {
            (Some(Language::Glsl), ..) => has_main,
            // These would have `[numthreads]`.
            (_, Stage::Compute | Stage::Mesh | Stage::Task, _) => false,
            (.., Some(chosen)) => functions().any(|function| function.name == *chosen),
            _ => self.likeliest_function(names).is_some(),
        };
        (has_entry && !has_other_clue).then_some(names)
    }

    /// Whether an attribute gives some function a stage.
    pub(super) fn has_marked_functions(&self) -> bool {
        self.scan.functions().any(|function| function.stage.is_some())
    }

    /// The entries of GLSL, whose every stage starts in `main`. A source's own stage comes first.
    pub(super) fn by_stage(&self) -> Result<Vec<Entry>, Problem> {
        if self.stage.is_some() {
            return Ok(vec![Entry { stage: self.stage, ..Entry::default() }]);
        }
        let in_main = self.listed.iter().filter(|entry| entry.function_or_main() == "main");
        Ok(in_main.map(|entry| Entry { stage: entry.stage, ..Entry::default() }).collect())
    }

    /// The entries of a language that compiles one named function at a time.
    pub(super) fn by_function(&self) -> Result<Vec<Entry>, Problem> {
        match self.stage {
            _ if !self.listed.is_empty() => Ok(self.listed.clone()),
            Some(stage) => Ok(vec![self.entry(stage, self.chosen_function)?]),
            None if self.has_marked_functions() => self.marked_entries(),
            None => Ok(self.entries_with_threads()),
        }
    }

    /// The entries of a source with a generic one, which the compiler cannot find by itself.
    pub(super) fn beside_generics(&self) -> Option<Result<Vec<Entry>, Problem>> {
        let all = self.scan.types.all(|outline| &outline.generic_entries);
        let in_source = all.filter(|(found, places)| places[found.run].module == ModuleId::SOURCE);
        let generics: Vec<_> = in_source.map(|(found, _)| found).collect();
        if generics.is_empty() || !self.listed.is_empty() {
            return None;
        }
        let Some(chosen) = self.chosen_function else { return Some(self.marked_entries()) };
        let generic = generics.iter().find(|found| found.name == without_arguments(chosen))?;
        let stage = self.stage_named(&generic.stage);
        Some(stage.and_then(|stage| Ok(vec![self.entry(stage, Some(chosen))?])))
    }

    /// `[numthreads]` makes a compute shader, unless the source shows it to be a mesh or task shader.
    fn entries_with_threads(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        for function in self.scan.functions().filter(|function| function.has_threads) {
            let is_wanted = self.chosen_function.is_none_or(|chosen| *chosen == function.name);
            let stage = match (function.has_topology, self.scan.mentions("DispatchMesh")) {
                (true, _) => Stage::Mesh,
                (_, true) => Stage::Task,
                _ => Stage::Compute,
            };
            if is_wanted && entries.iter().all(|entry| entry.function_or_main() != function.name) {
                entries.push(Entry {
                    stage: StageNames::of(stage),
                    function: Some(function.name.clone()),
                    is_chosen: self.chosen_function.is_some(),
                    is_inferred: true,
                });
            }
        }
        entries
    }

    fn marked_entries(&self) -> Result<Vec<Entry>, Problem> {
        let mut entries: Vec<Entry> = Vec::new();
        for function in self.scan.functions() {
            let is_wanted = self.chosen_function.is_none_or(|chosen| *chosen == function.name);
            let Some(stage) = function.stage.as_ref().filter(|_| is_wanted) else { continue };
            let entry = Entry {
                stage: Some(self.stage_named(stage)?),
                function: Some(function.name.clone()),
                is_chosen: self.chosen_function.is_some(),
                is_inferred: false,
            };
            // DXC puts all of a file's ray-tracing stages into one module.
            if !(entry.is_ray_tracing() && entries.iter().any(Entry::is_ray_tracing)) {
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    fn stage_named(&self, word: &str) -> Result<&'static StageNames, Problem> {
        StageNames::parse(word).ok_or_else(|| {
            let help = "use a stage such as `vertex`, `fragment` or `compute`";
            Problem::new(&self.file.path, format!("{} is not a shader stage", code(word)), help)
        })
    }

    /// glslang only warns of a missing entry function and writes an empty shader, so we check.
    fn entry(&self, stage: &'static StageNames, chosen: Option<&String>) -> Result<Entry, Problem> {
        // A compiler's own macro may declare it, out of our sight.
        let may_exist = |name: &&String| {
            let name = without_arguments(name);
            self.scan.functions().any(|function| function.name == name)
                || self.scan.files.iter().any(|file| file.text.contains(name))
        };
        let function = match chosen {
            Some(_) => chosen.filter(may_exist),
            None => self.likeliest_function(stage).or_else(|| self.only_function(&|_| true)),
        };
        if function.is_some() {
            return Ok(Entry {
                stage: Some(stage),
                function: function.cloned(),
                is_chosen: chosen.is_some(),
                is_inferred: false,
            });
        }
        let name = code(chosen.map_or("main", |name| name));
        let help = format!(
            "name it with `.entry_point({:?}, \"...\")` or `--entry-point`",
            self.file.label
        );
        Err(Problem::new(&self.file.path, format!("cannot find the entry function {name}"), help))
    }

    fn likeliest_function(&self, stage: &StageNames) -> Option<&'a String> {
        let is_stage = |named: Option<&StageNames>| named.is_some_and(|n| n.stage == stage.stage);
        let tests: [&dyn Fn(&Function) -> bool; 5] = [
            &|function| is_stage(function.stage.as_deref().and_then(StageNames::parse)),
            &|function| function.name == "main",
            &|function| is_stage(StageNames::in_function_name(&function.name)),
            &|function| function.looks_like_entry,
            &|function| function.name == self.file.name.stem,
        ];
        tests.into_iter().find_map(|test| self.only_function(test))
    }

    fn only_function(&self, test: &dyn Fn(&Function) -> bool) -> Option<&'a String> {
        let mut names = self.scan.functions().filter(|f| test(f)).map(|f| &f.name);
        names.next().filter(|first| names.all(|other| other == *first))
    }
}

/// Whether a glob that matches a file is a pattern or a folder, rather than that file's name.
fn is_for_many(glob: &str, file: &File) -> bool {
    glob.rsplit('/').next() != file.label.rsplit('/').next()
}
