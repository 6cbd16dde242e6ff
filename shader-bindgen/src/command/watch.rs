//! `generate --watch`.

use super::style::Style;
use crate::{
    Builder, Error, Event,
    diagnostics::{Listener, Report, code, printable},
    frontend::{compilers::Scratch, discover},
    interface::Interface,
    output::Destination,
    reload::watch::{Watch, is_editors_file},
    run,
};
use std::{
    collections::{BTreeSet, HashSet},
    io::{self, Write},
    mem,
    path::{self, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

/// What the listener has heard in a run.
#[derive(Default)]
struct Heard {
    paths: BTreeSet<PathBuf>,
    warnings: HashSet<String>,
    /// Those of the run before, which are not repeated.
    old_warnings: HashSet<String>,
}

/// Generates after each save, until the process is ended. A failure leaves the output as it was.
pub(super) fn generate_on_each_save(builder: Builder) -> Result<(), Error> {
    let mut settings = builder.settings();
    let heard = Arc::new(Mutex::new(Heard::default()));
    settings.reporting.listener = Some(listener(settings.reporting.listener.take(), heard.clone()));
    // An interrupt leaves the cache behind, for the next run to clear away.
    Scratch::clear_abandoned(None);
    let scratch = Scratch::new(None)?;
    settings.compiling.cache_dir.get_or_insert_with(|| scratch.folder().into());
    let destination = Destination::of(&settings.output)?;
    let (mut watch, _stopper) = Watch::new()?;
    let mut written = None;
    let mut failure = None;
    loop {
        let start = SystemTime::now();
        let mut interface = Interface::default();
        let output = run::build(settings.clone(), Some(&destination), &mut |plan, api_modules| {
            interface = Interface::of(plan, api_modules);
        });
        let result = output.and_then(|output| Ok(destination.write(&output)?));
        let paths = {
            let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
            heard.old_warnings = mem::take(&mut heard.warnings);
            mem::take(&mut heard.paths)
        };
        let silent = &mut Report::silent();
        let searched = discover::search(&settings.input, Some(&destination.folder()), silent).1;
        let known = searched.into_iter().chain(settings.compiling.include_dirs.iter().cloned());
        let targets = paths.iter().filter_map(|path| path.canonicalize().ok());
        let paths: BTreeSet<_> = known.chain(targets).chain(paths.iter().cloned()).collect();
        if let Some(problem) = watch.follow(paths.clone(), start).pop() {
            return Err(problem.into());
        }
        match result.map_err(|error| error.to_string()) {
            Ok(()) => {
                tell_of_output(
                    written.as_ref(),
                    &interface,
                    failure.take().is_some(),
                    destination.path(),
                );
                written = Some(interface);
            }
            Err(message) if failure.as_ref() == Some(&message) => {}
            Err(message) => {
                say(&format!("{}: {message}", Style::of(&io::stderr()).red("error")));
                failure = Some(message);
            }
        }
        wait_for_a_save(&mut watch, &paths, &destination);
    }
}

fn listener(inner: Option<Listener>, heard: Arc<Mutex<Heard>>) -> Listener {
    Listener::new(move |event| {
        let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::ReadsPath(path) => drop(heard.paths.insert(path.into())),
            Event::Warning(warning) => {
                heard.warnings.insert(warning.to_string());
                if heard.old_warnings.contains(&warning.to_string()) {
                    return;
                }
            }
            _ => {}
        }
        inner.iter().for_each(|inner| inner.tell(event));
    })
}

fn wait_for_a_save(watch: &mut Watch, read: &BTreeSet<PathBuf>, destination: &Destination) {
    let real = |path: &Path| path.canonicalize().or_else(|_| path::absolute(path)).ok();
    let outputs = [real(destination.path()), real(&destination.folder())];
    let matters = |path: &PathBuf| {
        read.contains(path)
            || !is_editors_file(path) && !outputs.iter().flatten().any(|output| output == path)
    };
    while watch
        .wait(None)
        .is_some_and(|changes| changes.is_known && !changes.paths.iter().any(matters))
    {}
}

fn tell_of_output(old: Option<&Interface>, new: &Interface, had_failed: bool, path: &Path) {
    let path = printable(&path.to_string_lossy());
    let Some(old) = old else { return say(&format!("{path} is up to date; waiting for saves")) };
    let mut lines = Vec::new();
    let all = old.pipelines.iter().chain(&new.pipelines);
    for name in all.map(|(name, _)| name).collect::<BTreeSet<_>>() {
        let forms = [old, new].map(|interface| interface.pipelines.get(name));
        let modules = forms.iter().flatten().flat_map(|form| &form.modules).collect();
        let changes = old.changes(new, name, &modules);
        let [old_code, new_code] = forms.map(|form| form.map(|form| form.code_hash));
        if !changes.is_empty() {
            lines.push(format!("{} has new Rust\n    {}", code(name), changes.join("\n    ")));
        } else if old_code != new_code {
            lines.push(format!("{} has new code", code(name)));
        }
    }
    if had_failed || !lines.is_empty() {
        lines.push(format!("wrote {path}"));
        say(&lines.join("\n"));
    }
}

fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}
