//! What there is to know about a client.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Hooks;

#[derive(Debug)]
pub struct Client {
    /// On our command line. It is also the name of its program.
    pub name: &'static str,
    pub title: &'static str,
    /// The user's folder, unless `folder_variable` moves it.
    pub folder: fn(home: &Path) -> PathBuf,
    pub folder_variable: Option<&'static str>,
    /// Paths start from `folder`, or after `~/` from the home folder.
    pub user: Files,
    /// Paths start from the repository's root.
    pub project: Files,
    pub servers_key: &'static str,
    /// It rejects a file without `servers_key`.
    pub needs_servers_key: bool,
    pub hooks: Hooks,
}

#[derive(Debug)]
pub struct Files {
    pub servers: Option<&'static str>,
    /// What a new entry holds besides its command.
    pub entry: fn() -> Value,
    pub tool_timeout: Option<ToolTimeout>,
    /// The running client rewrites `servers` under a lock, which only its `mcp` command takes.
    pub is_locked_by_client: bool,
    /// The client loads the files of the first group that has any, and no others.
    pub instructions: &'static [&'static [&'static str]],
    /// Points to a list of further groups, of one file each, in `servers`.
    pub more_instructions: Option<&'static str>,
    pub hooks: Option<&'static str>,
}

/// The key of an entry that limits a tool call.
#[derive(Clone, Copy, Debug)]
pub struct ToolTimeout {
    pub key: &'static str,
    pub units_per_second: u32,
    /// `None` if the client waits long enough by itself.
    pub default: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    User,
    Project,
}

impl Client {
    pub fn files(&self, level: Level) -> &Files {
        match level {
            Level::User => &self.user,
            Level::Project => &self.project,
        }
    }
}

impl Files {
    pub const NONE: Self = Self {
        servers: None,
        entry: || Value::Null,
        tool_timeout: None,
        is_locked_by_client: false,
        instructions: &[],
        more_instructions: None,
        hooks: None,
    };
}

impl ToolTimeout {
    pub const MILLISECONDS: Self = Self {
        key: "timeout",
        units_per_second: 1000,
        default: None,
    };
}

pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(name)?).ok()
}
