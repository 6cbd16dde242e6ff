//! `generate --watch`.

use super::style::Style;
use crate::{
    Builder, Error, Event, Warning,
    config::Settings,
    diagnostics::{Listener, Report, code, printable},
    frontend::compilers::Scratch,
    hash::Hash,
    interface::{Interface, compare},
    output::Destination,
    reload::watch::Watch,
    run,
};
use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::Path,
    time::SystemTime,
};

/// What a run has written.
struct Written {
    interface: Interface,
    rust_hash: u64,
}

/// Generates after each save, until the process is ended. A failure leaves the output as it was.
pub(super) fn generate_on_each_save(builder: Builder) -> Result<(), Error> {
    let mut settings = builder.settings();
    // An interrupt leaves the cache behind, for the next run to clear away.
    Scratch::clear_abandoned(None);
    let scratch = Scratch::new(None)?;
    settings.compiling.cache_dir.get_or_insert_with(|| scratch.folder().into());
    let destination = Destination::of(&settings.output)?;
    let embedded = destination.folder();
    let (mut watch, _stopper) = Watch::new(&settings, &[destination.path(), &embedded]);
    watch.start(&settings);
    let mut written = None;
    let mut failure = None;
    let mut warnings = Vec::new();
    loop {
        let start = SystemTime::now();
        let mut report = run::report_to(&settings.reporting);
        report.listener = without_repeats(report.listener, warnings);
        let result = generate(&settings, &destination, &mut report);
        warnings = report.warnings;
        watch.follow(report.inputs, start);
        match result.map_err(|error| error.to_string()) {
            Ok(now) => {
                tell_of_output(
                    written.as_ref(),
                    &now,
                    failure.take().is_some(),
                    destination.path(),
                );
                written = Some(now);
            }
            Err(message) if failure.as_ref() == Some(&message) => {}
            Err(message) => {
                say(&format!("{}: {message}", Style::of(&io::stderr()).red("error")));
                failure = Some(message);
            }
        }
        watch.wait(None);
    }
}

fn generate(
    settings: &Settings,
    destination: &Destination,
    report: &mut Report,
) -> Result<Written, Error> {
    let mut interface = Interface::default();
    let observe: run::Observer<'_> = &mut |plan, api_modules, warnings| {
        interface = Interface::of(plan, api_modules, warnings, &settings.reloading);
    };
    let output = run::build_observed(settings.clone(), Some(destination), report, observe)?;
    destination.write(&output)?;
    Ok(Written { interface, rust_hash: Hash::NEW.add(output.rust.as_bytes()).0 })
}

/// Passes on all but the warnings of the run before.
fn without_repeats(listener: Listener, said: Vec<Warning>) -> Listener {
    Listener::new(move |event| {
        if !matches!(event, Event::Warning(warning) if said.contains(warning)) {
            listener.tell(event);
        }
    })
}

fn tell_of_output(old: Option<&Written>, new: &Written, had_failed: bool, path: &Path) {
    let path = printable(&path.to_string_lossy());
    let Some(old) = old else { return say(&format!("{path} is up to date; waiting for saves")) };
    let versions = [old, new].map(|written| &written.interface.pipelines);
    let mut lines = Vec::new();
    for name in versions.iter().flat_map(|all| all.keys()).collect::<BTreeSet<_>>() {
        let [before, after] = versions.map(|all| all.get(name));
        let comparison = compare(before, after);
        let has_new_code = before.map(|it| it.code_hash) != after.map(|it| it.code_hash);
        let (news, details) = match comparison.misfits.is_empty() {
            false => ("new Rust", comparison.misfits),
            true if has_new_code || !comparison.tuned.is_empty() => ("new code", comparison.tuned),
            true => continue,
        };
        lines.push(format!("{} has {news}", code(name)));
        lines.extend(details.iter().map(|line| format!("    {}", printable(line))));
    }
    if had_failed || !lines.is_empty() || old.rust_hash != new.rust_hash {
        lines.push(format!("wrote {path}"));
        say(&lines.join("\n"));
    }
}

fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}
