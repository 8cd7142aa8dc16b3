//! One change to one file.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::file::{self, Original};
use super::format::Format;
use super::{Client, Error, Launch, Level, NAME, Part, Places, entry, hooks, instructions};

const COMMAND_TIMEOUT: Duration = Duration::from_secs(30);

/// What the files should say afterwards.
pub struct Wish {
    /// Take out all that is ours, in place of everything below.
    pub remove: bool,
    pub launch: Launch,
    pub answer_timeout: Duration,
    /// The lines for `CLAUDE.md` and `AGENTS.md`.
    pub instructions: Option<String>,
    pub start_hook: bool,
    pub prompt_hook: bool,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub client: Client,
    pub level: Level,
    pub part: Part,
    #[serde(skip)]
    pub file: PathBuf,
    /// What is ours goes out of the file.
    #[serde(skip)]
    pub removes: bool,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// Nothing of ours is there, and nothing was to be.
    Absent,
    Unchanged,
    Changed {
        backup: Option<PathBuf>,
    },
}

impl Step {
    /// A file that clients share gets one step.
    pub fn all(places: &Places, clients: &[Client], level: Level, removes: bool) -> Vec<Self> {
        let mut steps: Vec<Self> = Vec::new();
        let mut push = |client, part, file: PathBuf, removes| {
            let is_other = |step: &Self| file::target(&step.file) != file::target(&file);
            if steps.iter().all(is_other) {
                steps.push(Self {
                    client,
                    level,
                    part,
                    file,
                    removes,
                });
            }
        };
        let mut harmful = Vec::new();
        for &client in clients {
            for part in [Part::Server, Part::Instructions, Part::Hooks] {
                let groups = places.instruction_files(client, level);
                let files = match part {
                    Part::Instructions if removes => groups.concat(),
                    Part::Instructions => {
                        let loaded = instructions::loaded(&groups).into_iter();
                        let loaded =
                            loaded.filter(|file| instructions::is_harmful(places, level, file));
                        harmful.extend(loaded.map(|file| (client, file)));
                        Vec::from_iter(instructions::place(places, client, level))
                    }
                    _ => Vec::from_iter(places.file(client, level, part)),
                };
                files
                    .into_iter()
                    .for_each(|file| push(client, part, file, removes));
            }
        }
        // The last release made such files. Whoever read our lines there gets them elsewhere.
        for (client, file) in harmful {
            for reader in Client::ALL {
                if instructions::loaded(&places.instruction_files(reader, level)).contains(&file)
                    && let Some(place) = instructions::place(places, reader, level)
                {
                    push(reader, Part::Instructions, place, false);
                }
            }
            push(client, Part::Instructions, file, true);
        }
        steps
    }

    /// What the file would hold if it held nothing else.
    pub fn snippet(&self, wish: &Wish) -> Result<String, Error> {
        self.edit("", wish)
    }

    /// What [`Self::take`] would do.
    pub fn preview(&self, wish: &Wish) -> Result<Outcome, Error> {
        self.plan(wish).map(|(outcome, ..)| outcome)
    }

    pub async fn take(&self, wish: &Wish, backups: &Path) -> Result<Outcome, Error> {
        let (outcome, original, text) = self.plan(wish)?;
        if !matches!(outcome, Outcome::Changed { .. }) {
            return Ok(outcome);
        }
        let before = original.exact.as_deref();
        let backup = before
            .map(|contents| file::back_up(&self.file, contents, backups))
            .transpose()?;
        if let Some(command) = self.clients_own_command(before.unwrap_or("{}"), &text) {
            run(command).await?;
            if matches!(self.preview(wish)?, Outcome::Changed { .. }) {
                return Err(Error::ChangedMeanwhile);
            }
        } else if self.is_left_empty(&text) {
            file::delete(&self.file)?;
        } else {
            file::replace(&self.file, before, &original.styled(&text))?;
        }
        Ok(Outcome::Changed { backup })
    }

    fn plan(&self, wish: &Wish) -> Result<(Outcome, Original, String), Error> {
        let is_wanted = !self.removes
            && match self.part {
                Part::Server => true,
                Part::Instructions => wish.instructions.is_some(),
                Part::Hooks => wish.start_hook || wish.prompt_hook,
            };
        let edited = Original::read(&self.file)
            .and_then(|original| Ok((self.edit(&original.text, wish)?, original)));
        let (text, original) = match edited {
            // A file that we were not asked to add to is no reason to fail.
            Err(_) if !is_wanted && !self.removes => (String::new(), Original::default()),
            edited => edited?,
        };
        let outcome = if text != original.text {
            file::ensure_writable(&self.file)?;
            Outcome::Changed { backup: None }
        } else if is_wanted {
            Outcome::Unchanged
        } else {
            Outcome::Absent
        };
        Ok((outcome, original, text))
    }

    fn edit(&self, text: &str, wish: &Wish) -> Result<String, Error> {
        let format = Format::of(&self.file);
        match (self.part, self.removes) {
            (Part::Server, false) => format.edit(text, |root| {
                entry::register(
                    root,
                    (self.client, self.level),
                    &wish.launch,
                    wish.answer_timeout,
                )
            }),
            (Part::Server, true) => format.edit(text, |root| {
                entry::remove(root, self.client);
                Ok(())
            }),
            (Part::Hooks, false) => {
                let events = [
                    (wish.start_hook, hooks::AT_START),
                    (wish.prompt_hook, hooks::ON_PROMPT),
                ];
                let events: Vec<_> = events
                    .iter()
                    .filter(|event| event.0)
                    .map(|event| event.1)
                    .collect();
                format.edit(text, |root| {
                    hooks::register(root, self.client, &events, &wish.launch)
                })
            }
            (Part::Hooks, true) => format.edit(text, |root| {
                hooks::remove(root);
                Ok(())
            }),
            (Part::Instructions, false) => Ok(match &wish.instructions {
                Some(lines) => instructions::add(text, lines),
                None => text.to_owned(),
            }),
            (Part::Instructions, true) => instructions::remove(text),
        }
    }

    /// Every running Claude Code rewrites `.claude.json`, under a lock that its own command takes.
    /// That command cannot update an entry, and would reset a file that is not plain JSON.
    fn clients_own_command(&self, before: &str, after: &str) -> Option<tokio::process::Command> {
        if (self.client, self.level, self.part) != (Client::Claude, Level::User, Part::Server) {
            return None;
        }
        let [before, after] = [before, after].map(|text| serde_json::from_str::<Value>(text).ok());
        let (before, after) = (before?, after?);
        let [before, after] =
            [&before, &after].map(|root| entry::ours(root, self.client).collect::<Vec<_>>());
        let mut command = tokio::process::Command::new(which::which(self.client.program()).ok()?);
        match (before.as_slice(), after.as_slice()) {
            ([], [(_, entry)]) => command.args(["mcp", "add-json", NAME, &entry.to_string()]),
            ([(name, _)], []) if *name == NAME => command.args(["mcp", "remove", NAME]),
            _ => return None,
        };
        command.args(["--scope", "user"]);
        Some(command)
    }

    fn is_left_empty(&self, text: &str) -> bool {
        let bare: String = text.split_whitespace().collect();
        matches!(&*bare, "" | "{}" | r#"{"mcpServers":{}}"#) && !self.file.is_symlink()
    }
}

async fn run(mut command: tokio::process::Command) -> Result<(), Error> {
    let finish = async {
        // A pipe could be held open by something that the client leaves running.
        let mut output = tempfile::tempfile()?;
        command
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?);
        let status =
            tokio::time::timeout(COMMAND_TIMEOUT, command.kill_on_drop(true).status()).await??;
        let mut said = Vec::new();
        output.rewind()?;
        output.take(500).read_to_end(&mut said)?;
        std::io::Result::Ok((status, said))
    };
    let said = match finish.await {
        Ok((status, _)) if status.success() => return Ok(()),
        Ok((status, said)) if said.is_empty() => status.to_string(),
        Ok((_, said)) => crate::text::squeeze(&String::from_utf8_lossy(&said)),
        Err(error) => error.to_string(),
    };
    Err(Error::CommandFailed { said })
}
