//! The clients that we know, and where each keeps what.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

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
        let root = here.ancestors().find(|folder| folder.join(".git").exists());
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
                (Claude, Part::Instructions) => "CLAUDE.md",
                (Claude, Part::Hooks) => "settings.json",
                (Codex, Part::Server) => "config.toml",
                (Codex, Part::Instructions) => "AGENTS.md",
                (Codex, Part::Hooks) => "hooks.json",
                (Copilot, Part::Server) => "mcp-config.json",
                (Copilot, Part::Instructions) => "copilot-instructions.md",
                (Hermes, Part::Server) => "config.yaml",
                (Copilot | Hermes, _) => return None,
            }),
            Level::Project => self.project.join(match (client, part) {
                (Claude | Copilot, Part::Server) => ".mcp.json",
                (Claude, Part::Instructions) => "CLAUDE.md",
                (Claude, Part::Hooks) => ".claude/settings.json",
                (Codex, Part::Server) => ".codex/config.toml",
                (Codex, Part::Hooks) => ".codex/hooks.json",
                (_, Part::Instructions) => "AGENTS.md",
                (Copilot | Hermes, _) => return None,
            }),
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
