//! The shaders in `tests/reload`, whose README explains their places.

use crate::{files_in, repository};
use std::{collections::BTreeMap, fs};

/// What the manual says of a spelling. Of several, the last in this order decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fits,
    NeedsRebuild,
    DoesNotCompile,
}

pub struct Place {
    /// The pipeline whose files have it.
    pub pipeline: &'static str,
    /// One for each spelling.
    pub verdicts: Vec<Verdict>,
    pub chosen: usize,
}

pub struct Templates {
    /// By their names. The pieces alternate between fixed text and places.
    files: BTreeMap<String, Vec<String>>,
    pub places: BTreeMap<String, Place>,
}

impl Templates {
    pub fn of(language: &str) -> Self {
        let mut all = Self { files: BTreeMap::new(), places: BTreeMap::new() };
        for path in files_in(&repository("tests/reload").join(language), "") {
            let file = path.file_name().unwrap().to_str().unwrap();
            let text = fs::read_to_string(&path).unwrap().replace("{{", "}}");
            let pieces: Vec<String> = text.split("}}").map(Into::into).collect();
            for (name, spellings) in pieces.iter().skip(1).step_by(2).map(|piece| parse(piece)) {
                let place = all.places.entry(name.into()).or_insert_with(|| Place {
                    pipeline: if file.starts_with("sum") { "sum::comp" } else { "lit" },
                    verdicts: vec![Verdict::Fits; spellings.len()],
                    chosen: 0,
                });
                assert_eq!(place.verdicts.len(), spellings.len(), "{name} in {file}");
                for (verdict, (marked, _)) in place.verdicts.iter_mut().zip(spellings) {
                    *verdict = marked.max(*verdict);
                }
            }
            all.files.insert(file.into(), pieces);
        }
        all
    }

    /// Each file's name and its text as the places are now.
    pub fn texts(&self) -> BTreeMap<String, String> {
        let spelled = |(index, piece): (usize, &String)| match index % 2 {
            0 => piece.clone(),
            _ => {
                let (name, spellings) = parse(piece);
                spellings[self.places[name].chosen].1.into()
            }
        };
        let text = |pieces: &Vec<String>| pieces.iter().enumerate().map(spelled).collect();
        self.files.iter().map(|(name, pieces)| (name.clone(), text(pieces))).collect()
    }

    pub fn verdict(&self, pipeline: &str) -> Verdict {
        let places = self.places.values().filter(|place| place.pipeline == pipeline);
        places.map(|place| place.verdicts[place.chosen]).max().unwrap()
    }
}

fn parse(place: &str) -> (&str, Vec<(Verdict, &str)>) {
    let (name, spellings) = place.split_once(':').unwrap();
    let spellings = spellings.split('|').map(|text| match text.split_at_checked(1) {
        Some(("!", rest)) => (Verdict::NeedsRebuild, rest),
        Some(("?", rest)) => (Verdict::DoesNotCompile, rest),
        _ => (Verdict::Fits, text),
    });
    (name, spellings.collect())
}
