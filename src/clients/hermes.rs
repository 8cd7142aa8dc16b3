//! Hermes Agent.

use std::path::{Path, PathBuf};

use super::{Client, Files, Hooks, ToolTimeout, path_variable};

pub static CLIENT: Client = Client {
    name: "hermes",
    title: "Hermes",
    folder: active_profile,
    folder_variable: Some("HERMES_HOME"),
    user: Files {
        servers: Some("config.yaml"),
        tool_timeout: Some(ToolTimeout {
            key: "timeout",
            units_per_second: 1,
            default: None,
        }),
        ..Files::NONE
    },
    project: Files {
        instructions: &[
            &[".hermes.md"],
            &["HERMES.md"],
            &["AGENTS.md"],
            &["agents.md"],
            &["CLAUDE.md"],
            &["claude.md"],
            &[".cursorrules"],
        ],
        ..Files::NONE
    },
    servers_key: "mcp_servers",
    needs_servers_key: false,
    hooks: Hooks::NONE,
};

fn active_profile(home: &Path) -> PathBuf {
    let local = path_variable("LOCALAPPDATA").unwrap_or_else(|| home.join(r"AppData\Local"));
    let root = match cfg!(windows) {
        true => local.join("hermes"),
        false => home.join(".hermes"),
    };
    let active = std::fs::read_to_string(root.join("active_profile")).unwrap_or_default();
    match active.trim() {
        "" | "default" => root,
        name => root.join("profiles").join(name),
    }
}
