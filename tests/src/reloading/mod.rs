//! A reloader over a throwaway project, and a way to know that it has said all that it will.

mod app;
pub mod random_edits;
mod templates;

use crate::{files_in, project::Project};
use shader_bindgen::{
    Builder,
    reload::{Outcome, Reloader, Update},
};
use std::{cell::Cell, collections::BTreeMap, fs, time::Duration};

/// Bad news is sent in the order of its pipelines' names, and after all good news.
const LAST: &str = "zzz";
const LAST_TEXT: &str = "@compute @workgroup_size(1) fn main() {}";

pub struct Live {
    pub project: Project,
    reloader: Reloader,
    rounds: Cell<u32>,
}

/// The last update of each pipeline.
pub type News = BTreeMap<String, Update>;

/// Builds, and returns what the constant `RELOAD` holds.
pub fn build(project: &Project, configure: impl FnOnce(Builder) -> Builder) -> String {
    project.write(&format!("last/{LAST}.wgsl"), LAST_TEXT);
    let builder = project.builder().cache_dir(project.path("cache")).input(project.path("last"));
    configure(builder.reload_always(true)).generate().unwrap();
    fs::read_to_string(&files_in(&project.path("shaders.embedded"), ".txt")[0]).unwrap()
}

impl Live {
    pub fn start(project: Project, configure: impl FnOnce(Builder) -> Builder) -> Self {
        let reload = build(&project, configure);
        let live = Self::resume(project, &reload);
        assert_eq!(summary(&live.news()), "", "nothing has been edited");
        live
    }

    pub fn resume(project: Project, reload: &str) -> Self {
        Self { project, reloader: Reloader::new(reload).unwrap(), rounds: Cell::new(0) }
    }

    /// All that the edits so far lead to. It breaks one more shader, and waits to hear of that.
    pub fn news(&self) -> News {
        self.rounds.set(self.rounds.get() + 1);
        let unknown = format!("round_{}_", self.rounds.get());
        let text = LAST_TEXT.replace("{}", &format!("{{ {unknown}(); }}"));
        fs::rename(
            self.project.write("draft", text),
            self.project.path(&format!("last/{LAST}.wgsl")),
        )
        .unwrap();
        let mut news = News::new();
        loop {
            let update =
                self.reloader.wait(Duration::from_secs(300)).expect("the reloader is silent");
            if !update.pipeline().starts_with(LAST) {
                news.insert(update.pipeline().into(), update);
            } else if update.to_string().contains(&unknown) {
                return news;
            }
        }
    }

    /// Replaces a piece of a file in `shaders/`, and returns the news.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> News {
        let (path, text) =
            (format!("shaders/{name}"), self.project.read(&format!("shaders/{name}")));
        assert!(text.contains(old), "{name} lacks {old:?}");
        self.project.write(&path, text.replace(old, new));
        self.news()
    }
}

/// Such as `lit fits, sky needs a rebuild`.
pub fn summary(news: &News) -> String {
    let said = news.iter().map(|(name, update)| match update.outcome() {
        Outcome::Fits(_) => format!("{name} fits"),
        Outcome::NeedsRebuild(_) => format!("{name} needs a rebuild"),
        _ => format!("{name} fails"),
    });
    said.collect::<Vec<_>>().join(", ")
}
