//! Runs `git`, and never waits for it without a limit: it may hang on a dead network mount.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Inside a git hook these describe some other repository.
const INHERITED: [&str; 5] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
];

/// What git prints in this folder, if it succeeds before the deadline.
pub fn output(folder: &Path, arguments: &[&str], deadline: Instant) -> Option<String> {
    let (printed, succeeded) = output_so_far(folder, arguments, deadline);
    succeeded.then_some(printed)
}

/// What git has printed by the deadline, and whether it has succeeded.
pub fn output_so_far(folder: &Path, arguments: &[&str], deadline: Instant) -> (String, bool) {
    let mut printed = Vec::new();
    let succeeded = run(folder, arguments, deadline, &mut printed) == Some(true);
    (String::from_utf8_lossy(&printed).into_owned(), succeeded)
}

fn run(
    folder: &Path,
    arguments: &[&str],
    deadline: Instant,
    printed: &mut Vec<u8>,
) -> Option<bool> {
    let time_left = || deadline.checked_duration_since(Instant::now());
    time_left()?;
    let mut command = Command::new("git");
    for name in INHERITED {
        command.env_remove(name);
    }
    let mut child = command
        // Looking must start no helper, take no lock and fetch nothing.
        .args([
            "-c",
            "core.fsmonitor=false",
            "-c",
            "log.showSignature=false",
        ])
        .args(["-c", "core.quotePath=false"])
        .envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")])
        .arg("-C")
        .arg(folder)
        .args(arguments)
        // Our own stdin carries the protocol.
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let (mut stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    thread::spawn(move || {
        let mut buffer = [0; 1 << 14];
        while let Ok(length @ 1..) = stdout.read(&mut buffer) {
            sender.send(buffer.get(..length)?.to_vec()).ok()?;
        }
        Some(())
    });
    while let Some(part) = time_left().and_then(|left| receiver.recv_timeout(left).ok()) {
        printed.extend(part);
    }
    while time_left().is_some() {
        if let Some(status) = child.try_wait().ok()? {
            return Some(status.success());
        }
        thread::sleep(Duration::from_micros(100));
    }
    tracing::warn!("git {} did not finish in time", arguments.join(" "));
    child.kill().ok()?;
    // Even a killed process may linger on a dead mount.
    thread::spawn(move || child.wait());
    None
}
