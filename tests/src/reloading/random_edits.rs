//! Edits to the shaders of a running app. After each that fits, the app must draw or compute with
//! its old sets and buffers what an app of a fresh build does.

use super::{
    Live, News,
    app::{App, stages_of},
    templates::{Templates, Verdict},
};
use crate::{files_in, project::Project};
use headless_vulkan::Gpu;
use shader_bindgen::{
    Builder,
    reload::{Outcome, PipelineCode},
};
use spirv_reflect_core::{diff, raw, reflect};
use std::{collections::BTreeMap, fs};

const PIPELINES: [&str; 2] = ["lit", "sum::comp"];

#[derive(Debug, Default)]
pub struct Tally {
    pub edits: usize,
    pub fits: usize,
    pub rebuilds: usize,
    pub failures: usize,
}

/// What a project is built with.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub language: &'static str,
    pub shares_a_set: bool,
    pub is_optimized: bool,
}

impl Setup {
    pub fn plain(language: &'static str) -> Self {
        Self { language, shares_a_set: false, is_optimized: false }
    }

    /// The quicker a language's compiler is, the more seeds it gets.
    pub fn of_seed(seed: u64) -> Self {
        let languages = ["wgsl", "hlsl", "glsl", "wgsl", "hlsl", "glsl", "slang"];
        Self {
            language: languages[(seed % 7) as usize],
            shares_a_set: seed % 2 == 1,
            is_optimized: seed % 3 == 2,
        }
    }

    fn configure(self, builder: Builder) -> Builder {
        let builder = builder.optimize(self.is_optimized);
        if self.shares_a_set { builder.share_set_among("frame", 0, PIPELINES) } else { builder }
    }
}

/// The modules that a build embeds.
fn built_modules(project: &Project, configure: impl FnOnce(Builder) -> Builder) -> Vec<Vec<u8>> {
    let builder = project.builder().cache_dir(project.path("cache"));
    configure(builder).output(project.path("fresh/out.rs")).generate().unwrap();
    let paths = files_in(&project.path("fresh/out.embedded"), ".spv");
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// A project with its reloader, and an app for each pipeline that was made before any edit.
pub struct Running<'gpu> {
    gpu: &'gpu Gpu,
    setup: Setup,
    live: Live,
    templates: Templates,
    built: Vec<Vec<u8>>,
    apps: BTreeMap<&'static str, App<'gpu>>,
    random: fastrand::Rng,
    pub tally: Tally,
}

/// Fails as `edit` does, or if the validation layer has said anything.
pub fn with_running(
    setup: Setup,
    seed: u64,
    edit: impl FnOnce(&mut Running<'_>) -> Result<(), String>,
) -> Result<Tally, String> {
    let gpu = Gpu::new(true)?;
    let (project, templates) = (Project::default(), Templates::of(setup.language));
    for (name, text) in templates.texts() {
        project.write(&format!("shaders/{name}"), text);
    }
    let built = built_modules(&project, |builder| setup.configure(builder).optimize(false));
    let live = Live::start(project, |builder| {
        setup.configure(builder).ash(true).wgpu(setup.language == "wgsl").tunable("STEPS")
    });
    let app = |name| (name, App::new(&gpu, &stages_of(&built, name != "lit")));
    let apps = PIPELINES.map(app).into();
    let (random, tally) = (fastrand::Rng::with_seed(seed), Tally::default());
    let mut running = Running { gpu: &gpu, setup, live, templates, built, apps, random, tally };
    let result = edit(&mut running).map(|()| std::mem::take(&mut running.tally));
    drop(running);
    match gpu.finish().first() {
        Some(message) => {
            Err(format!("seed {seed}, {setup:?}: the validation layer says {message}"))
        }
        None => result.map_err(|fault| format!("seed {seed}, {setup:?}: {fault}")),
    }
}

pub fn check(seed: u64, edits: usize) -> Result<Tally, String> {
    with_running(Setup::of_seed(seed), seed, |running| {
        for _ in 0..edits {
            let (place, spelling) = running.random_edit();
            let news = running.save(&place, spelling);
            running.judge(&place, &news)?;
        }
        Ok(())
    })
}

impl Running<'_> {
    /// What is refused is mostly taken back at once, so that most edits reach the device.
    fn random_edit(&mut self) -> (String, usize) {
        let places = &self.templates.places;
        let refused =
            places.iter().find(|(_, place)| place.verdicts[place.chosen] != Verdict::Fits);
        if let Some((name, _)) = refused.filter(|_| self.random.u8(..8) > 0) {
            return (name.clone(), 0);
        }
        // Red hides all else, so it does not stay for long either.
        if places["red"].chosen != 0 && self.random.u8(..3) == 0 {
            return ("red".into(), 0);
        }
        let (name, place) = self.random.choice(places).unwrap();
        let count = place.verdicts.len();
        (name.clone(), (place.chosen + self.random.usize(1..count)) % count)
    }

    /// Respells a place, and saves its files in one of the ways of editors.
    pub fn save(&mut self, place: &str, spelling: usize) -> News {
        let project = &self.live.project;
        let before = self.templates.texts();
        self.templates.places.get_mut(place).unwrap().chosen = spelling;
        for (name, text) in
            self.templates.texts().iter().filter(|(name, text)| before[*name] != **text)
        {
            let name = format!("shaders/{name}");
            let path = project.path(&name);
            match self.random.u8(..6) {
                0 => {
                    fs::rename(project.write(&format!("{name}.x7"), text), path).unwrap();
                    continue;
                }
                1 => fs::rename(&path, format!("{}~", path.display())).unwrap(),
                2 => drop(project.write(&name, &text[..text.len() / 2])),
                _ => {}
            }
            project.write(&name, text);
        }
        self.live.news()
    }

    /// Checks what was said after a place was respelled.
    pub fn judge(&mut self, place: &str, news: &News) -> Result<(), String> {
        self.tally.edits += 1;
        let pipeline = self.templates.places[place].pipeline;
        let expected = self.templates.verdict(pipeline);
        // A compiler may drop all that an early return skips, and then no change to that counts.
        let may_be_dropped = pipeline == "lit" && self.templates.places["red"].chosen == 2;
        let result = match (news.get(pipeline).map(|update| update.outcome()), expected) {
            (Some(Outcome::Fits(code)), Verdict::Fits) => self.run(pipeline, code),
            (Some(Outcome::Fits(code)), _) if may_be_dropped => self.run(pipeline, code),
            (Some(Outcome::NeedsRebuild(_)), Verdict::NeedsRebuild) => {
                self.tally.rebuilds += 1;
                Ok(())
            }
            (Some(Outcome::DoesNotCompile(_)), Verdict::DoesNotCompile) => {
                self.tally.failures += 1;
                Ok(())
            }
            (Some(Outcome::NeedsRebuild(_)), Verdict::DoesNotCompile) if may_be_dropped => Ok(()),
            _ => Err(format!("should be told as {expected:?}")),
        };
        result.map_err(|fault| {
            let said: String = news.values().map(|update| format!("{update}\n")).collect();
            let texts: String = self.templates.texts().into_values().collect();
            format!(
                "edit {}, of `{place}`: `{pipeline}` {fault}\n{said}\n{texts}",
                self.tally.edits
            )
        })
    }

    fn run(&mut self, pipeline: &'static str, code: &PipelineCode) -> Result<(), String> {
        self.tally.fits += 1;
        let is_compute = pipeline != "lit";
        for ((_, old), new) in stages_of(&self.built, is_compute).into_iter().zip(code.spirv()) {
            let changes =
                diff(&reflect(old).unwrap(), &reflect(bytemuck::cast_slice(new)).unwrap());
            if let Some(change) = changes.iter().find(|change| change.breaking) {
                return Err(format!("is accepted, but `diff` calls this breaking: {change}"));
            }
        }
        let result = self.apps.get_mut(pipeline).unwrap().run(&code.spirv());

        // The other pipeline may not compile at the moment.
        let other = if is_compute { "lit.*" } else { "sum.*" };
        let fresh = |is_optimized| {
            built_modules(&self.live.project, |builder| {
                builder.exclude(other).optimize(is_optimized)
            })
        };
        let named = fresh(false);
        let embedded = if self.setup.is_optimized { fresh(true) } else { named.clone() };
        let stages = stages_of(&embedded, is_compute);
        let words: Vec<Vec<_>> =
            stages.iter().map(|(_, bytes)| raw::words(bytes).collect()).collect();
        let mut app = App::new(self.gpu, &stages_of(&named, is_compute));
        app.feed_only_the_inputs_of(stages[0].1);
        let expected = app.run(&words.iter().map(Vec::as_slice).collect::<Vec<_>>());
        if result != expected || expected.iter().all(|&byte| byte == 0) {
            return Err(format!("gives {result:?}, and a fresh build {expected:?}"));
        }
        Ok(())
    }
}
