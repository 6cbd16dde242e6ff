//! Whether the app that was built for one version of a pipeline serves the code of another.

use super::{
    PipelineInterface,
    part::{Part, Place},
    stages::StageInterface,
};
use crate::{
    diagnostics::code,
    model::{RegisterClass, vertex_format::Format},
};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    mem,
    path::PathBuf,
};

/// The place that the app has for what new code has at another.
pub(crate) type Moves = BTreeMap<(Place, Option<RegisterClass>), Place>;

#[derive(Default)]
pub(crate) struct Comparison {
    /// Why the code does not fit, in lines such as `Light.radius: offset 12 -> 16`.
    pub misfits: Vec<String>,
    /// One of the misfits is that the new stages do not go together.
    pub stages_disagree: bool,
    /// The constants that have changed and may, in lines such as `AMBIENT: value 0.1 -> 0.2`.
    pub tuned: Vec<String>,
    /// What became of each stage of the build.
    pub stages: Vec<StageMatch>,
    pub bindings: Moves,
}

pub(crate) struct StageMatch {
    /// Its index in the new pipeline.
    pub index: usize,
    pub kind: String,
    pub file: String,
    pub entry_name: String,
    /// The name by which the app asks for it.
    pub built_entry_name: String,
    pub inputs: Moves,
    /// All that the app feeds, by location.
    pub attributes: Vec<(u32, &'static Format)>,
}

/// `None` stands for a pipeline that is not there.
pub(crate) fn compare(
    built: Option<&PipelineInterface>,
    new: Option<&PipelineInterface>,
) -> Comparison {
    let mut comparison = Comparison::default();
    let (Some(built), Some(new)) = (built, new) else {
        comparison
            .misfits
            .push(if new.is_some() { "it is new" } else { "its shaders are gone" }.into());
        return comparison;
    };
    if new.disagreements > built.disagreements {
        comparison.stages_disagree = true;
        comparison.misfits.push("its stages no longer agree".into());
    }
    comparison.stages(built, new);
    let offered: Vec<_> = built.parts.iter().chain(&built.shared_parts).collect();
    comparison.bindings = comparison.parts(&offered, &new.parts, &new.shared_parts);
    if !comparison.misfits.is_empty() {
        comparison.misfits.splice(0..0, changed_sources(built, new));
    }
    for lines in [&mut comparison.misfits, &mut comparison.tuned] {
        let mut said = HashSet::new();
        lines.retain(|line| said.insert(line.clone()));
    }
    comparison
}

fn changed_sources(built: &PipelineInterface, new: &PipelineInterface) -> Vec<String> {
    let gone = built.sources.difference(&new.sources).map(|path| (path, "gone"));
    let added = new.sources.difference(&built.sources).map(|path| (path, "new"));
    let name = |path: &PathBuf| code(&path.file_name().unwrap_or_default().to_string_lossy());
    gone.chain(added).map(|(path, state)| format!("the file {} is {state}", name(path))).collect()
}

impl Comparison {
    fn stages(&mut self, built: &PipelineInterface, new: &PipelineInterface) {
        let likenesses: [fn(&StageInterface, &StageInterface) -> bool; 3] = [
            |a, b| a.file == b.file && a.entry_name == b.entry_name,
            |a, b| a.file == b.file,
            |_, _| true,
        ];
        let mut partners = vec![None; built.stages.len()];
        let mut left: Vec<_> = (0..new.stages.len()).collect();
        for is_like in likenesses {
            for (old, partner) in built.stages.iter().zip(&mut partners) {
                let is_it = |&index: &usize| {
                    old.kind == new.stages[index].kind && is_like(old, &new.stages[index])
                };
                if partner.is_none() {
                    *partner = left.iter().position(is_it).map(|at| left.remove(at));
                }
            }
        }
        for (old, partner) in built.stages.iter().zip(partners) {
            let Some(index) = partner else {
                self.misfits.push(format!("{}: removed", old.part.label));
                continue;
            };
            let stage = &new.stages[index];
            let inputs = self.part(&old.part, &stage.part);
            self.stages.push(StageMatch {
                index,
                kind: stage.kind.clone(),
                file: stage.file.clone(),
                entry_name: stage.entry_name.clone(),
                built_entry_name: old.entry_name.clone(),
                inputs,
                attributes: old.attributes(),
            });
        }
        let added = left.iter().map(|&index| format!("{}: added", new.stages[index].part.label));
        self.misfits.extend(added);
    }

    /// Returns where the build has each of the new parts that has shifted. The parts in `others`
    /// are still there, but are not this code's.
    fn parts(&mut self, built: &[&Part], new: &[Part], others: &[Part]) -> Moves {
        let mut by_name = HashMap::<_, Vec<&Part>>::new();
        for &part in built {
            part.names.iter().for_each(|name| by_name.entry(name).or_default().push(part));
        }
        let names: HashSet<_> = new.iter().flat_map(|part| &part.names).collect();
        let is_gone = |part: &Part| !part.names.iter().any(|name| names.contains(name));
        // A compiler that numbers places itself closes the gap that a part leaves.
        let has_gap = built.iter().any(|old| {
            let is_there = |part: &Part| {
                part.shares_a_name_with(old) && part.rules.is_used >= old.rules.is_used
            };
            old.place.is_some() && !new.iter().chain(others).any(is_there)
        });

        let mut pairs = Vec::new();
        for part in new {
            let namesakes = part.names.iter().filter_map(|name| by_name.get(name)).flatten();
            let is_replaced =
                |old: &&Part| part.place.is_some() && old.place == part.place && is_gone(old);
            let partner = closest(namesakes.copied().collect(), part)
                .or_else(|| built.iter().copied().find(is_replaced));
            match partner {
                Some(old) => pairs.push((old, part)),
                None if part.rules.is_used => {
                    let place = part.place.map(|place| format!(" at {place}")).unwrap_or_default();
                    self.misfits.push(format!("{}: added{place}", part.label));
                }
                None => {}
            }
        }
        for old in built.iter().filter(|old| old.rules.must_stay) {
            let is_kept = |(paired, _): &(&Part, &Part)| {
                paired.place == old.place && (old.place.is_some() || paired.names == old.names)
            };
            if !pairs.iter().any(is_kept) {
                self.misfits.push(format!("{}: removed", old.label));
            }
        }
        self.input_order(built, &pairs);
        // What is used has the first say in where its place goes.
        pairs.sort_by_key(|(_, new)| !new.rules.is_used);
        self.pairs(&pairs, has_gap)
    }

    fn pairs(&mut self, pairs: &[(&Part, &Part)], has_gap: bool) -> Moves {
        let mut homes = BTreeMap::new();
        for &(old, new) in pairs {
            if !old.shares_a_name_with(new) && !matches!(new.place, Some(Place::Output { .. })) {
                self.misfits.push(format!("{}: renamed to {}", old.label, new.names[0]));
            }
            if let (Some(home), Some(place)) = (old.place, new.place) {
                let compiled = old.compiled_place.zip(new.compiled_place);
                let has_shifted =
                    compiled.is_some_and(|(before, now)| now == before || has_gap && now < before);
                // Code is moved by its places, so all that is used on one must go the same way.
                let goes_home = *homes.entry((place, new.class)).or_insert(home) == home;
                let is_alone = goes_home || !new.rules.is_used;
                if !has_shifted || !is_alone {
                    self.places(&old.label, home, place);
                }
                if !is_alone && home == place {
                    self.misfits.push(format!("{}: now shares {place}", old.label));
                }
            }
            self.part(old, new);
        }
        homes.retain(|(place, _), home| place != home);
        homes
    }

    fn places(&mut self, label: &str, old: Place, new: Place) {
        for ((what, old), (_, new)) in old.numbers().into_iter().zip(new.numbers()) {
            if old != new {
                self.misfits.push(format!("{label}: {what} {old} -> {new}"));
            }
        }
    }

    /// The members of a vertex struct may trade places and keep their locations.
    fn input_order(&mut self, built: &[&Part], pairs: &[(&Part, &Part)]) {
        let inputs = pairs.iter().filter(|(old, _)| matches!(old.place, Some(Place::Input { .. })));
        let mut last = None;
        for (old, _) in inputs {
            let position = built.iter().position(|part| part.place == old.place);
            if mem::replace(&mut last, position) > position {
                self.misfits.push(format!("{}: reordered", old.label));
            }
        }
    }

    /// Returns what [`Self::parts`] does of its members.
    fn part(&mut self, old: &Part, new: &Part) -> Moves {
        let label = &old.label;
        let lines = if old.rules.is_tunable { &mut self.tuned } else { &mut self.misfits };
        let known = lines.len();
        for (what, before) in &old.properties {
            let mut now = new.properties.iter().filter(|(property, _)| property == what);
            if let Some((_, after)) = now.find(|(_, after)| after != before) {
                lines.push(format!("{label}: {what} {before} -> {after}"));
            }
        }
        // A part of another type has other needs, which would only say so again.
        if lines.len() == known {
            for (what, amount) in &new.needs {
                match old.offers.get(what) {
                    Some(offered) if offered >= amount => {}
                    Some(offered) => {
                        self.misfits.push(format!("{label}: {what} {offered} -> {amount}"))
                    }
                    None => self.misfits.push(format!("{label}: now needs {what}")),
                }
            }
        }
        if old.members == new.members {
            return BTreeMap::new();
        }
        self.parts(&old.members.iter().collect::<Vec<_>>(), &new.members, &[])
    }
}

/// Of several parts of one name, the one from which a new part differs least.
fn closest<'p>(namesakes: Vec<&'p Part>, new: &Part) -> Option<&'p Part> {
    if let [only] = namesakes[..] {
        return Some(only);
    }
    namesakes.into_iter().min_by_key(|old| {
        let mut trial = Comparison::default();
        trial.part(old, new);
        (old.place != new.place, trial.misfits.len(), trial.tuned.len())
    })
}
