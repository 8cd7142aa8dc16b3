//! The clients that we know, and where each keeps what.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::file::Original;
use super::format::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Client {
    Claude,
    Codex,
    Copilot,
    Hermes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    User,
    Project,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Server,
    Instructions,
    Hooks,
}

impl Client {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Copilot, Self::Hermes];

    /// Also its name on our command line.
    pub fn program(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
            Self::Hermes => "hermes",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Copilot => "Copilot CLI",
            Self::Hermes => "Hermes",
        }
    }

    pub(super) fn servers_key(self) -> &'static str {
        match self {
            Self::Claude | Self::Copilot => "mcpServers",
            Self::Codex | Self::Hermes => "mcp_servers",
        }
    }

    fn folder_variable(self) -> Option<PathBuf> {
        path_variable(match self {
            Self::Claude => "CLAUDE_CONFIG_DIR",
            Self::Codex => "CODEX_HOME",
            Self::Copilot => "COPILOT_HOME",
            Self::Hermes => "HERMES_HOME",
        })
    }
}

pub struct Places {
    home: PathBuf,
    /// The root of the repository, or the working directory outside one.
    project: PathBuf,
}

impl Places {
    pub fn of_process() -> io::Result<Self> {
        let here = std::env::current_dir()?;
        let root = crate::repo::root_of(&here);
        Ok(Self {
            home: etcetera::home_dir().map_err(io::Error::other)?,
            project: root.unwrap_or(&here).to_owned(),
        })
    }

    /// An editor's extension has the client's folder but puts no program on the path.
    pub fn is_installed(&self, client: Client) -> bool {
        let servers = self.file(client, Level::User, Part::Server);
        self.folder(client).is_dir()
            || servers.is_some_and(|file| file.exists())
            || which::which(client.program()).is_ok()
    }

    /// `None` if the client has no such file.
    pub fn file(&self, client: Client, level: Level, part: Part) -> Option<PathBuf> {
        use Client::{Claude, Codex, Copilot, Hermes};
        Some(match level {
            Level::User => self.folder(client).join(match (client, part) {
                (Claude, Part::Server) if client.folder_variable().is_none() => {
                    return Some(self.home.join(".claude.json"));
                }
                (Claude, Part::Server) => ".claude.json",
                (Claude, Part::Hooks) => "settings.json",
                (Codex, Part::Server) => "config.toml",
                (Codex, Part::Hooks) => "hooks.json",
                (Copilot, Part::Server) => "mcp-config.json",
                (Hermes, Part::Server) => "config.yaml",
                _ => return None,
            }),
            Level::Project => self.project.join(match (client, part) {
                (Claude | Copilot, Part::Server) => ".mcp.json",
                (Claude, Part::Hooks) => ".claude/settings.json",
                (Codex, Part::Server) => ".codex/config.toml",
                (Codex, Part::Hooks) => ".codex/hooks.json",
                _ => return None,
            }),
        })
    }

    /// The client loads the files of the first group that has any, and no others.
    pub(super) fn instruction_files(&self, client: Client, level: Level) -> Vec<Vec<PathBuf>> {
        let groups: &[&[&str]] = match (client, level) {
            (Client::Claude, Level::User) => &[&["CLAUDE.md"]],
            (Client::Claude, Level::Project) => &[
                &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
                &["AGENTS.md"],
            ],
            (Client::Codex, _) => &[&["AGENTS.override.md"], &["AGENTS.md"]],
            (Client::Copilot, Level::User) => &[&["copilot-instructions.md"]],
            (Client::Copilot, Level::Project) => {
                &[&["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"]]
            }
            (Client::Hermes, Level::User) => &[],
            (Client::Hermes, Level::Project) => &[
                &[".hermes.md"],
                &["HERMES.md"],
                &["AGENTS.md"],
                &["agents.md"],
                &["CLAUDE.md"],
                &["claude.md"],
                &[".cursorrules"],
            ],
        };
        let folder = match level {
            Level::User => self.folder(client),
            Level::Project => self.project.clone(),
        };
        let paths = |group: &&[&str]| group.iter().map(|name| folder.join(name)).collect();
        let mut groups: Vec<_> = groups.iter().map(paths).collect();
        if (client, level) == (Client::Codex, Level::Project) {
            let fallbacks = self.codex_fallback_names().into_iter().flatten();
            groups.extend(fallbacks.map(|name| vec![folder.join(name)]));
        }
        groups
    }

    fn codex_fallback_names(&self) -> Option<Vec<String>> {
        [Level::Project, Level::User].into_iter().find_map(|level| {
            let config = Original::read(&self.file(Client::Codex, level, Part::Server)?).ok()?;
            let mut root = Format::Toml.parse(&config.text).ok()?;
            serde_json::from_value(root.get_mut("project_doc_fallback_filenames")?.take()).ok()
        })
    }

    pub(super) fn project(&self) -> &Path {
        &self.project
    }

    fn folder(&self, client: Client) -> PathBuf {
        client.folder_variable().unwrap_or_else(|| match client {
            Client::Hermes => self.active_hermes_profile(),
            _ => self.home.join(format!(".{}", client.program())),
        })
    }

    fn active_hermes_profile(&self) -> PathBuf {
        let root = if cfg!(windows) {
            let local = path_variable("LOCALAPPDATA");
            local
                .unwrap_or_else(|| self.home.join(r"AppData\Local"))
                .join("hermes")
        } else {
            self.home.join(".hermes")
        };
        let active = std::fs::read_to_string(root.join("active_profile")).unwrap_or_default();
        match active.trim() {
            "" | "default" => root,
            name => root.join("profiles").join(name),
        }
    }
}

fn path_variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(name)?).ok()
}
