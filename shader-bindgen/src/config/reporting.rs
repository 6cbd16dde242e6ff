//! Options for warnings and events.

use super::options;
use crate::diagnostics::{Event, Listener, WarningKind};

options! {
    /// Who hears of what.
    struct ReportSettings in reporting, under "Warnings";

    /// Turns every warning into an error, except [`WarningKind::LeftOut`].
    pub fn strict(strict: bool) {
        field: strict: bool,
        set: |is_on| *is_on = strict,
        flag: Flag::switch("Turn warnings into errors", Builder::strict).also_for_compile(),
    }

    /// Switches one kind of warning off, also under [`strict`](Self::strict).
    pub fn allow(kind: WarningKind) {
        field: allowed: Vec<WarningKind>,
        set: |kinds| kinds.push(kind),
        flag: Flag::text("WARNING", "Switch a kind of warning off", |builder, name| {
            Ok(builder.allow(one_of(name, WarningKind::ALL, WarningKind::name)?))
        })
        .also_for_compile(),
    }

    /// Sends warnings, dependencies and progress to `listener`, instead of printing them for cargo.
    pub fn on_event(listener: impl Fn(Event<'_>) + Send + Sync + 'static) {
        field: #[cfg_attr(feature = "reload", serde(skip))] listener: Option<Listener>,
        set: |field| *field = Some(Listener::new(listener)),
        // The command listens itself.
        flag: None,
    }
}
