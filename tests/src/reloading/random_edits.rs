//! Random edits, after each of which the reloader's verdict is compared with the generated Rust.

use super::{Live, News};
use crate::{files_in, project::Project, repository};
use shader_bindgen::{
    Builder,
    reload::{Outcome, Update},
};
use std::{collections::BTreeMap, fs, mem};

/// Each pipeline with its module and the stem of its files.
const PIPELINES: [(&str, &str); 4] =
    [("lit", "lit"), ("skin::comp", "skin"), ("blur::comp", "blur"), ("modes::comp", "modes")];

#[derive(Debug, Default)]
pub struct Tally {
    pub edits: usize,
    pub fits: usize,
    pub rebuilds: usize,
    pub failures: usize,
}

/// A file whose text alternates between fixed pieces and places with several spellings.
struct Template {
    name: String,
    places: Vec<Vec<String>>,
    chosen: Vec<usize>,
}

impl Template {
    fn all() -> Vec<Self> {
        let folder = repository("tests/reload");
        let files = files_in(&folder, "").into_iter().filter(|path| !path.ends_with("README.md"));
        let template = |path: std::path::PathBuf| {
            let text =
                fs::read_to_string(&path).unwrap().replace("}}}", "} }}").replace("{{", "}}");
            let pieces = text.split("}}").map(|piece| piece.split('|').map(Into::into).collect());
            let places: Vec<_> = pieces.collect();
            let name = format!("shaders/{}", path.strip_prefix(&folder).unwrap().display());
            Self { name, chosen: vec![0; places.len()], places }
        };
        files.map(template).collect()
    }

    fn text(&self) -> String {
        self.places.iter().zip(&self.chosen).map(|(spellings, &at)| &*spellings[at]).collect()
    }

    /// In one of the ways of editors.
    fn save(&self, project: &Project, random: &mut fastrand::Rng) {
        let (text, path) = (self.text(), project.path(&self.name));
        match random.u8(..6) {
            0 => {
                return fs::rename(project.write(&format!("{}.x7", self.name), text), path)
                    .unwrap();
            }
            1 => fs::rename(&path, format!("{}~", path.display())).unwrap(),
            2 => drop(project.write(&self.name, &text[..text.len() / 2])),
            _ => {}
        }
        project.write(&self.name, text);
    }
}

/// What a seed's project is built with.
#[derive(Clone, Copy)]
struct Setup {
    has_slang: bool,
    shares_a_set: bool,
    is_optimized: bool,
}

impl Setup {
    fn configure(self, builder: Builder) -> Builder {
        let builder = builder.ash(true).wgpu(true).optimize(self.is_optimized);
        let builder = if self.has_slang { builder } else { builder.exclude("modes.slang") };
        if self.shares_a_set { builder.share_set("frame", 0) } else { builder }
    }

    /// The groups of pipelines whose Rust depends on no other's.
    fn groups(self) -> Vec<&'static [(&'static str, &'static str)]> {
        let (glsl, others) = PIPELINES[..3 + usize::from(self.has_slang)].split_at(2);
        glsl.chunks(1 + usize::from(self.shares_a_set)).chain(others.chunks(1)).collect()
    }
}

/// What the generator makes of one group of pipelines.
struct Generated {
    rust: String,
    code: Vec<Vec<u8>>,
}

fn generate(project: &Project, setup: Setup, group: &[(&str, &str)]) -> Option<Generated> {
    let (stem, is_shared) = (group[0].1, group.len() > 1);
    let builder = project.builder().cache_dir(project.path("cache"));
    let builder = builder.reload(true).output(project.path(&format!("{stem}/out.rs")));
    let others = PIPELINES.iter().filter(|own| !group.contains(own));
    let builder = others.fold(builder, |builder, (_, stem)| builder.exclude(format!("{stem}.*")));
    Setup { shares_a_set: is_shared, ..setup }.configure(builder).generate().ok()?;
    let code = files_in(&project.path(&format!("{stem}/out.embedded")), "");
    Some(Generated {
        rust: without_comments_and_code(&project.read(&format!("{stem}/out.rs"))),
        code: code.iter().map(|path| fs::read(path).unwrap()).collect(),
    })
}

fn without_comments_and_code(rust: &str) -> String {
    let lines = rust.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let text: String = lines.flat_map(str::split_whitespace).collect();
    text.split('"').filter(|piece| !piece.starts_with("out.embedded/")).collect()
}

/// `tamper` may change what the reloader has said, to show that the check can fail.
pub fn check(seed: u64, edits: usize, tamper: fn(&mut News)) -> Result<Tally, String> {
    let setup = Setup {
        has_slang: seed % 8 == 7,
        shares_a_set: seed % 2 == 1,
        is_optimized: seed % 3 == 2,
    };
    let (mut random, mut templates) = (fastrand::Rng::with_seed(seed), Template::all());
    templates.retain(|own| setup.has_slang || !own.name.ends_with(".slang"));
    let project = Project::default();
    templates.iter().for_each(|own| drop(project.write(&own.name, own.text())));
    let (live, groups) = (Live::start(project, |builder| setup.configure(builder)), setup.groups());
    let built: Vec<_> =
        groups.iter().map(|own| generate(&live.project, setup, own).unwrap()).collect();
    let (mut verdicts, mut tally) = (BTreeMap::new(), Tally::default());
    while tally.edits < edits {
        let saved = change(&mut templates, &mut random);
        saved.iter().for_each(|&at| templates[at].save(&live.project, &mut random));
        let mut news = live.news();
        tamper(&mut news);
        tally.count(&news);
        verdicts.extend(news);
        for (group, built) in groups.iter().zip(&built) {
            let updates: Vec<_> = group.iter().map(|(name, _)| verdicts.get(*name)).collect();
            compare(built, generate(&live.project, setup, group), &updates).map_err(|fault| {
                let texts: Vec<_> = templates.iter().map(Template::text).collect();
                format!(
                    "seed {seed}, edit {}: {group:?} {fault}\n{updates:#?}\n{}",
                    tally.edits,
                    texts.join("\n")
                )
            })?;
        }
    }
    Ok(tally)
}

/// Respells one place, or goes back to the start. Returns which files differ now.
fn change(templates: &mut [Template], random: &mut fastrand::Rng) -> Vec<usize> {
    let is_changed = |own: &Template| own.chosen.iter().any(|&at| at != 0);
    let changed: Vec<_> = (0..templates.len()).filter(|&at| is_changed(&templates[at])).collect();
    if !changed.is_empty() && random.u8(..4) == 0 {
        changed.iter().for_each(|&at| templates[at].chosen.fill(0));
        return changed;
    }
    loop {
        let file = random.usize(..templates.len());
        let place = random.usize(..templates[file].places.len());
        let spelling = random.usize(..templates[file].places[place].len());
        if mem::replace(&mut templates[file].chosen[place], spelling) != spelling {
            return vec![file];
        }
    }
}

/// A pipeline without an update still has the code that it was built with.
fn compare(
    built: &Generated,
    now: Option<Generated>,
    updates: &[Option<&Update>],
) -> Result<(), &'static str> {
    let outcomes = || updates.iter().flatten().map(|update| update.outcome());
    let fails = outcomes().any(|own| matches!(own, Outcome::DoesNotCompile(_)));
    let fits = outcomes().all(|own| matches!(own, Outcome::Fits(_)));
    let Some(now) = now else {
        return if fails { Ok(()) } else { Err("does not compile, and that was not said") };
    };
    match (fits, now.rust == built.rust) {
        _ if fails => return Err("is said not to compile, but does"),
        (true, false) => return Err("is accepted, though its Rust differs"),
        (false, true) => return Err("is refused, though its Rust is the same"),
        (false, false) => return Ok(()),
        (true, true) => {}
    }
    let mut known = built.code.clone();
    for outcome in outcomes() {
        let Outcome::Fits(code) = outcome else { continue };
        let spirv = code.spirv().into_iter().map(|words| bytemuck::cast_slice(words).to_vec());
        let given: Vec<_> = spirv.chain(code.wgsl().into_iter().map(Into::into)).collect();
        if !given.iter().all(|own: &Vec<u8>| own.is_empty() || now.code.contains(own)) {
            return Err("has code that a build would not embed");
        }
        known.extend(given);
    }
    if now.code.iter().all(|own| known.contains(own)) {
        Ok(())
    } else {
        Err("has code that was not sent")
    }
}

impl Tally {
    fn count(&mut self, news: &News) {
        self.edits += 1;
        for update in news.values() {
            *match update.outcome() {
                Outcome::Fits(_) => &mut self.fits,
                Outcome::NeedsRebuild(_) => &mut self.rebuilds,
                _ => &mut self.failures,
            } += 1;
        }
    }
}
