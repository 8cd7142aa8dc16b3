//! Runs `git`, and never waits for it without a limit: it may hang on a dead network mount.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// What git prints, if it succeeds before the deadline.
pub fn output(git_folder: &Path, arguments: &[&str], deadline: Instant) -> Option<String> {
    let time_left = || deadline.checked_duration_since(Instant::now());
    time_left()?;
    let mut child = Command::new("git")
        .args(arguments)
        .env("GIT_DIR", git_folder)
        // Inside a git hook these describe some other repository.
        .env_remove("GIT_COMMON_DIR")
        .env_remove("GIT_OBJECT_DIRECTORY")
        // Our own stdin carries the protocol.
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let (mut stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    thread::spawn(move || {
        let mut printed = Vec::new();
        sender.send(stdout.read_to_end(&mut printed).map(|_| printed))
    });
    let printed = time_left().and_then(|left| receiver.recv_timeout(left).ok()?.ok());
    while let (Some(printed), Some(_)) = (&printed, time_left()) {
        if let Some(status) = child.try_wait().ok()? {
            return (status.success()).then(|| String::from_utf8_lossy(printed).into_owned());
        }
        thread::sleep(Duration::from_micros(100));
    }
    tracing::warn!("git {} did not finish in time", arguments.first()?);
    child.kill().ok()?;
    // Even a killed process may linger on a dead mount.
    thread::spawn(move || child.wait());
    None
}
