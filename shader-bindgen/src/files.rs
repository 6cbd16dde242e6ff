//! Replacing a file in one step, by way of a draft beside it.

use crate::diagnostics::Problem;
use std::{
    fs, io,
    path::Path,
    process,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

const DRAFT_PREFIX: &str = ".shader-bindgen-";

/// A file that already has these bytes keeps its date, so that cargo has nothing to rebuild.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    /// Each other run that starts meanwhile can take one draft for a killed run's.
    const ATTEMPTS: usize = 20;
    if let Ok(found) = fs::metadata(path) {
        if !found.is_file() {
            return Err(Problem::new(
                path,
                "cannot write it: it is not a regular file",
                "give the path of a file",
            ));
        }
        if found.len() == bytes.len() as u64 && fs::read(path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
    }
    // A link is written through, not replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut result = Ok(());
    for _ in 0..ATTEMPTS {
        result = write_by_draft(&target, bytes);
        if !result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            break;
        }
    }
    result.map_err(|error| Problem::io(path, "write it", &error))
}

pub(crate) fn remove(path: &Path) -> Result<(), Problem> {
    match retry_while(is_held_open, || fs::remove_file(path)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Problem::io(path, "remove it", &error))
        }
        _ => Ok(()),
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while(is_held_open, || fs::rename(from, to))
}

/// Windows refuses to move or remove a file while another program has it open, as a virus scanner
/// does for a moment with each new file.
fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Gives up after four seconds.
fn retry_while(
    may_pass: fn(&io::Error) -> bool,
    mut action: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for attempt in 0..12 {
        match action() {
            Err(error) if may_pass(&error) => thread::sleep(Duration::from_millis(1 << attempt)),
            result => return result,
        }
    }
    action()
}

fn write_by_draft(target: &Path, bytes: &[u8]) -> io::Result<()> {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    let draft = target.with_file_name(format!("{DRAFT_PREFIX}{}-{number}", process::id()));
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = fs::write(&draft, bytes).and_then(|()| rename(&draft, target));
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Removes the drafts that a killed run has left in a folder. A live run writes its own again.
pub(crate) fn clear_drafts(folder: &Path) {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    // The parent of a bare file name is empty.
    for entry in fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let numbers =
            name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX)?.split_once('-'));
        if numbers.is_some_and(|(process, number)| is_number(process) && is_number(number)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use io::ErrorKind::{NotFound, PermissionDenied};

    #[test]
    fn only_an_error_that_may_pass_is_retried() {
        let is_denied = |error: &io::Error| error.kind() == PermissionDenied;
        let outcome = |errors: &[io::ErrorKind]| {
            let mut errors = errors.iter();
            let action = || errors.next().map_or(Ok(()), |kind| Err((*kind).into()));
            retry_while(is_denied, action).map_err(|error| error.kind())
        };
        assert_eq!(outcome(&[PermissionDenied, PermissionDenied]), Ok(()));
        assert_eq!(outcome(&[PermissionDenied, NotFound]), Err(NotFound));
    }
}
