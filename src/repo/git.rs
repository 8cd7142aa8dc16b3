//! Runs `git`, and never waits for it without a limit: it may hang on a dead network mount.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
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
/// Looking must start no helper, rewrite no index and fetch nothing, whatever the user has set.
const SETTINGS: [&str; 7] = [
    "core.fsmonitor=false",
    "core.quotePath=false",
    "diff.autoRefreshIndex=false",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "protocol.allow=never",
];
const MAX_MESSAGE_BYTES: u64 = 4096;
/// How far back a deleted branch is looked for.
const MAX_REFLOG: &str = "-n2000";
/// More would not fit on a command line.
const COMMITS_AT_ONCE: usize = 400;

#[derive(Clone, Debug, thiserror::Error)]
pub enum GitError {
    #[error("git cannot be started: {cause}")]
    NotStarted { cause: String },
    #[error("git did not answer in time")]
    TimedOut,
    /// `message` is git's own.
    #[error("{message}")]
    Failed { code: Option<i32>, message: String },
}

/// Git in one folder. All its commands share one deadline.
#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    options: Vec<String>,
    pub(super) deadline: Instant,
}

impl Git {
    pub fn new(folder: &Path, wait: Duration) -> Self {
        Self {
            folder: folder.to_owned(),
            options: Vec::new(),
            deadline: Instant::now() + wait,
        }
    }

    /// Names the repository outright, so git answers whoever owns it. Only for commands that read
    /// names and references, which no setting of a stranger's can turn into a program.
    pub fn with_git_folder(&self, git_folder: &Path) -> Self {
        Self {
            options: vec![format!("--git-dir={}", git_folder.display())],
            ..self.clone()
        }
    }

    /// For a command that reads the work tree, where git would run the repository's filters.
    pub fn without_filters(&self) -> Result<Self, GitError> {
        let keys = self.answer(&["config", "--name-only", "--get-regexp", r"^filter\."])?;
        let mut git = self.clone();
        for key in keys.unwrap_or_default().lines() {
            // Unlike `-c`, this takes a name with `=` in it. An empty value is none, or false.
            git.options
                .push(format!("--config-env={key}=EMPTY_SETTING"));
        }
        Ok(git)
    }

    pub fn output(&self, arguments: &[&str]) -> Result<String, GitError> {
        let (printed, outcome) = self.output_so_far(arguments);
        outcome.map(|()| printed)
    }

    /// For a command that exits with 1 to say "no" or "none".
    pub fn answer(&self, arguments: &[&str]) -> Result<Option<String>, GitError> {
        match self.output(arguments) {
            Err(GitError::Failed { code: Some(1), .. }) => Ok(None),
            printed => Ok(Some(printed?.trim_end_matches('\n').to_owned())),
        }
    }

    /// The whole hash that a name or a short one stands for.
    pub fn resolve(&self, name: &str) -> Result<Option<String>, GitError> {
        self.answer(&["rev-parse", "-q", "--verify", name])
    }

    /// What `rev-list` prints for any number of commits with one more argument, such as `^HEAD`.
    /// Commits that this clone lacks are passed over.
    pub fn walk_from(&self, commits: &[&str], how: &str) -> Result<HashSet<String>, GitError> {
        let mut listed = HashSet::new();
        for some in commits.chunks(COMMITS_AT_ONCE) {
            let arguments = [&["rev-list", "--ignore-missing", how], some, &["--"]].concat();
            listed.extend(self.output(&arguments)?.lines().map(str::to_owned));
        }
        Ok(listed)
    }

    /// A line in `format` for each of the reference's latest moves, newest first.
    pub fn reflog(&self, reference: &str, format: &str) -> Result<String, GitError> {
        self.output(&[
            "log",
            "-g",
            MAX_REFLOG,
            format,
            "--ignore-missing",
            reference,
            "--",
        ])
    }

    pub fn output_so_far(&self, arguments: &[&str]) -> (String, Result<(), GitError>) {
        let mut printed = Vec::new();
        let outcome = self.run(arguments, |part| {
            printed.extend(part);
            ControlFlow::Continue(())
        });
        (String::from_utf8_lossy(&printed).into_owned(), outcome)
    }

    /// For output that is not text.
    pub fn copy(&self, arguments: &[&str], to: &mut impl Write) -> io::Result<()> {
        let mut written = Ok(());
        let ran = self.run(arguments, |part| {
            written = to.write_all(part);
            match written {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        written.and(ran.map_err(io::Error::other))
    }

    /// Gives `each` the records that end with the byte `end`, as git prints them. Git waits for a
    /// slow reader, and is stopped by one that has seen enough.
    pub fn records(
        &self,
        arguments: &[&str],
        end: u8,
        mut each: impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), GitError> {
        let mut record = Vec::new();
        self.run(arguments, |part| {
            for piece in part.split_inclusive(|byte| *byte == end) {
                record.extend(piece);
                if record.pop_if(|last| *last == end).is_some() {
                    each(&String::from_utf8_lossy(&record))?;
                    record.clear();
                }
            }
            ControlFlow::Continue(())
        })
    }

    fn run(
        &self,
        arguments: &[&str],
        take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), GitError> {
        let mut command = Command::new("git");
        for name in INHERITED {
            command.env_remove(name);
        }
        command
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")])
            .env("EMPTY_SETTING", "")
            .arg("-C")
            .arg(&self.folder)
            .args(&self.options)
            .args(arguments);
        run_until(self.deadline, &mut command, take)
    }
}

/// Gives `take` what the program prints, in parts of any length.
pub(super) fn run_until(
    deadline: Instant,
    command: &mut Command,
    mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<(), GitError> {
    let time_left = || deadline.checked_duration_since(Instant::now());
    time_left().ok_or(GitError::TimedOut)?;
    // Our own stdin carries the protocol.
    command.stdin(Stdio::null());
    let started = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = started.map_err(|error| GitError::NotStarted {
        cause: error.to_string(),
    })?;
    let (stdout, (sender, printed)) = (child.stdout.take(), mpsc::sync_channel(4));
    thread::spawn(move || {
        let (mut stdout, mut buffer) = (stdout?, [0; 1 << 14]);
        while let Ok(length @ 1..) = stdout.read(&mut buffer) {
            sender.send(buffer.get(..length)?.to_vec()).ok()?;
        }
        Some(())
    });
    let (stderr, (sender, said)) = (child.stderr.take(), mpsc::channel());
    thread::spawn(move || {
        let (mut stderr, mut start) = (stderr?.take(MAX_MESSAGE_BYTES), Vec::new());
        stderr.read_to_end(&mut start).ok()?;
        io::copy(stderr.get_mut(), &mut io::sink()).ok()?;
        sender.send(start).ok()
    });
    while let Some(part) = time_left().and_then(|left| printed.recv_timeout(left).ok()) {
        if take(&part).is_break() {
            stop(child);
            return Ok(());
        }
    }
    while let Some(left) = time_left() {
        match child.try_wait() {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(Some(status)) => {
                let said = said.recv_timeout(left).unwrap_or_default();
                return Err(GitError::Failed {
                    code: status.code(),
                    message: String::from_utf8_lossy(&said).trim().to_owned(),
                });
            }
            _ => thread::sleep(Duration::from_micros(100)),
        }
    }
    tracing::warn!("{} did not finish in time", command.get_program().display());
    stop(child);
    Err(GitError::TimedOut)
}

fn stop(mut child: Child) {
    child.kill().ok();
    // Even a killed process may linger on a dead mount.
    thread::spawn(move || child.wait());
}
