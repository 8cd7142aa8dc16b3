//! What `setup` did, in words and as JSON.

use std::path::Path;

use serde_json::{Value, json};

use crate::cli::{Context, Exit};
use crate::config::{Setting, Stored};
use crate::i18n::{Texts, tr};
use crate::render::Reply;
use crate::render::escape::{one_line, visible};
use crate::setup::{Client, Error, Level, Outcome, Part, Step, Wish};

pub struct Report<'a> {
    texts: &'a Texts,
    removing: bool,
    dry_run: bool,
    lines: Vec<String>,
    notes: Vec<String>,
    stored: Vec<&'static str>,
    files: Vec<Value>,
    changed: bool,
    failed: bool,
}

impl<'a> Report<'a> {
    pub fn new(texts: &'a Texts, wish: &Wish, dry_run: bool) -> Self {
        Self {
            texts,
            removing: wish.remove,
            dry_run,
            lines: Vec::new(),
            notes: Vec::new(),
            stored: Vec::new(),
            files: Vec::new(),
            changed: false,
            failed: false,
        }
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn stored(&mut self, stored: &Stored, file: &Path) {
        let keys = |settings: &[&'static Setting]| {
            settings
                .iter()
                .map(|setting| setting.key)
                .collect::<Vec<_>>()
        };
        self.stored = keys(&stored.changed);
        if !self.stored.is_empty() {
            self.changed = true;
            let (keys, file) = (self.stored.join(", "), shown(file));
            self.lines.push(tr!(
                self.texts,
                "setup-stored",
                keys = keys,
                file = file,
                when = self.when()
            ));
        }
        if !stored.dropped.is_empty() {
            self.note(tr!(
                self.texts,
                "setup-dropped",
                keys = keys(&stored.dropped).join(", ")
            ));
        }
    }

    /// Says what cannot be done as asked.
    pub fn limits(&mut self, clients: &[Client], level: Level, wish: &Wish, were_named: bool) {
        if clients.is_empty() {
            self.failed = true;
            self.note(tr!(self.texts, "setup-no-clients"));
        }
        if level == Level::Project && clients.contains(&Client::Hermes) {
            self.failed |= were_named;
            self.note(tr!(self.texts, "setup-hermes-has-no-projects"));
        }
        if level == Level::Project && wish.launch.holds_private_path() {
            self.note(tr!(self.texts, "setup-private-path"));
        }
    }

    pub fn step(&mut self, step: &Step, outcome: Result<Outcome, Error>) {
        let texts = self.texts;
        let (client, file, part) = (step.client.title(), shown(&step.file), part_name(step.part));
        let (word, line, backup) = match outcome {
            Ok(Outcome::Absent) => return,
            Ok(Outcome::Unchanged) => (
                "unchanged",
                tr!(
                    texts,
                    "setup-unchanged",
                    client = client,
                    part = part,
                    file = file
                ),
                None,
            ),
            Ok(Outcome::Changed { backup }) => {
                self.changed = true;
                let when = self.when();
                if step.removes {
                    (
                        "removed",
                        tr!(
                            texts,
                            "setup-removed",
                            client = client,
                            part = part,
                            file = file,
                            when = when
                        ),
                        backup,
                    )
                } else {
                    self.notes.extend(approval(texts, step));
                    (
                        "written",
                        tr!(
                            texts,
                            "setup-written",
                            client = client,
                            part = part,
                            file = file,
                            when = when
                        ),
                        backup,
                    )
                }
            }
            Err(error) => {
                self.failed = true;
                (
                    "failed",
                    format!("{client}: {}", file_error(texts, &step.file, &error)),
                    None,
                )
            }
        };
        let backup = backup.as_deref().map(shown);
        self.files.push(json!({
            "client": step.client,
            "part": step.part,
            "file": step.file.to_string_lossy(),
            "outcome": word,
            "backup": backup,
            "message": line,
        }));
        self.lines.push(line);
        self.lines
            .extend(backup.map(|file| format!("  {}", tr!(texts, "setup-backup", file = file))));
    }

    /// With no steps, the entry alone in the form that most clients read, so that it can be piped.
    pub fn snippets(&mut self, steps: &[Step], wish: &Wish) {
        if steps.is_empty() {
            let snippet = wish.launch.common_snippet();
            self.files
                .push(json!({"part": Part::Server, "snippet": snippet}));
            self.lines.push(snippet);
        }
        for step in steps {
            let snippet = match step.snippet(wish) {
                Ok(snippet) if snippet.is_empty() => continue,
                Ok(snippet) => snippet,
                Err(error) => return self.step(step, Err(error)),
            };
            let heading = tr!(
                self.texts,
                "setup-snippet",
                client = step.client.title(),
                file = shown(&step.file)
            );
            self.lines
                .push(format!("# {heading}\n{}\n", snippet.trim_end()));
            let file = step.file.to_string_lossy();
            self.files.push(
                json!({"client": step.client, "part": step.part, "file": file, "snippet": snippet}),
            );
        }
    }

    pub fn conclude(&mut self) {
        let texts = self.texts;
        self.lines.push(match (self.failed, self.changed) {
            (true, _) => tr!(texts, "setup-incomplete"),
            (_, false) => tr!(texts, "setup-nothing-to-do"),
            _ if self.dry_run => tr!(texts, "setup-dry-run"),
            _ if self.removing => tr!(texts, "setup-notes-stay"),
            _ => tr!(texts, "setup-done"),
        });
    }

    pub fn show(self, context: &Context) -> Exit {
        let json = json!({
            "ok": !self.failed,
            "dry_run": self.dry_run,
            "stored": self.stored,
            "files": self.files,
            "notes": self.notes,
        });
        let exit = context.show(
            &Reply {
                text: self.lines.join("\n"),
                json,
            },
            Exit::done_if(!self.failed),
        );
        if !context.json {
            self.notes
                .iter()
                .for_each(|note| crate::cli::context::print_aside(note));
        }
        exit
    }

    fn when(&self) -> &'static str {
        if self.dry_run { "planned" } else { "done" }
    }
}

/// Why a client's file was left alone, and the cure.
pub fn file_error(texts: &Texts, file: &Path, error: &Error) -> String {
    let file = shown(file);
    match error {
        Error::Unreadable { cause } => tr!(
            texts,
            "setup-unreadable",
            file = file,
            cause = one_line(cause, 300)
        ),
        Error::Unwritable { cause } => tr!(
            texts,
            "setup-unwritable",
            file = file,
            cause = one_line(cause, 300)
        ),
        Error::ReadOnly => tr!(texts, "setup-read-only", file = file),
        Error::TooLarge { mebibytes } => {
            tr!(texts, "setup-too-large", file = file, limit = *mebibytes)
        }
        Error::NotUtf8 => tr!(texts, "setup-not-utf8", file = file),
        Error::Syntax { line, column } => tr!(
            texts,
            "setup-syntax",
            file = file,
            line = *line,
            column = *column
        ),
        Error::Layout => tr!(texts, "setup-layout", file = file),
        Error::NameTaken => tr!(texts, "setup-name-taken", file = file),
        Error::ChangedMeanwhile => tr!(texts, "setup-changed-meanwhile", file = file),
        Error::CommandFailed { said } => tr!(
            texts,
            "setup-command-failed",
            file = file,
            said = one_line(said, 300)
        ),
    }
}

pub fn shown(path: &Path) -> String {
    path.to_string_lossy().chars().map(visible).collect()
}

/// What the client will want confirmed before it uses the change.
fn approval(texts: &Texts, step: &Step) -> Option<String> {
    match (step.client, step.level, step.part) {
        (Client::Codex, _, Part::Hooks) => Some(tr!(texts, "setup-codex-reviews-hooks")),
        (client, Level::Project, Part::Server) => {
            Some(tr!(texts, "setup-trust-project", client = client.title()))
        }
        _ => None,
    }
}

/// Selects a variant of a message.
fn part_name(part: Part) -> &'static str {
    match part {
        Part::Server => "server",
        Part::Instructions => "instructions",
        Part::Hooks => "hooks",
    }
}
