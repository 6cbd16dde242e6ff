//! Running a program under a limit on time.

use std::{
    io::{self, Read},
    path::Path,
    process::{Command, ExitStatus, Output, Stdio},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// How long a program runs before it is first called slow, and how long between two reminders.
const FIRST_NOTICE: Duration = Duration::from_secs(10);
const LATER_NOTICES: Duration = Duration::from_secs(30);

/// A command that reads nothing and opens no window.
pub(super) fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(windows)]
    {
        // An app without a console, which reloads shaders, would flash one for each compiler.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Runs a [`command`] to its end. At the limit it is stopped, with [`io::ErrorKind::TimedOut`].
pub(super) fn run(
    command: &mut Command,
    limit: Duration,
    on_slow: impl Fn(Duration),
) -> io::Result<Output> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    let (is_reading, readers) = mpsc::channel();
    let stdout = read_in_background(child.stdout.take(), is_reading.clone())?;
    let stderr = read_in_background(child.stderr.take(), is_reading)?;
    let mut next_notice = FIRST_NOTICE;
    loop {
        // The standard library cannot wait for a process with a limit, but its pipes close with it.
        let patience = next_notice.min(limit).saturating_sub(start.elapsed());
        if readers.recv_timeout(patience) == Err(RecvTimeoutError::Disconnected) {
            if let Some(status) = child.try_wait()? {
                let stdout = stdout.join().unwrap_or_default();
                let stderr = stderr.join().unwrap_or_default();
                return Ok(Output { status, stdout, stderr });
            }
            thread::sleep(Duration::from_micros(200));
        }
        if start.elapsed() >= limit {
            child.kill()?;
            child.wait()?;
            return Err(io::ErrorKind::TimedOut.into());
        }
        if start.elapsed() >= next_notice {
            on_slow(start.elapsed());
            next_notice += LATER_NOTICES;
        }
    }
}

/// The sender is dropped at the end of the pipe.
fn read_in_background(
    pipe: Option<impl Read + Send + 'static>,
    is_reading: Sender<()>,
) -> io::Result<JoinHandle<Vec<u8>>> {
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            let _ = pipe.read_to_end(&mut bytes);
        }
        drop(is_reading);
        bytes
    })
}

/// How a program that failed came to its end.
#[derive(PartialEq)]
pub(super) enum Ending {
    /// It chose to.
    Exited,
    Crashed,
    /// Something else ended it, or it never started.
    Killed,
}

pub(super) fn ending(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    // A shell adds 128 to the signal that ended its program, and has 126 and 127 for one that
    // could not start.
    let through_shell = status.code().filter(|code| (126..=192).contains(code));
    match signal.or(through_shell.map(|code| code - 128)) {
        // These are SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
        Some(4..=8 | 11) => Ending::Crashed,
        Some(_) => Ending::Killed,
        // Windows reports an exception as a code that starts with 0xC.
        None if status.code().is_some_and(|code| (code >> 28) & 0xF == 0xC) => Ending::Crashed,
        None => Ending::Exited,
    }
}

/// All that a program printed.
pub(super) fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}
