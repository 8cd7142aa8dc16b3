//! Codex.

use super::{Client, Files, Hooks, Quoting, ToolTimeout, claude};

const USER: Files = Files {
    servers: Some("config.toml"),
    tool_timeout: Some(ToolTimeout {
        key: "tool_timeout_sec",
        units_per_second: 1,
        default: Some(60.0),
    }),
    instructions: &[&["AGENTS.override.md"], &["AGENTS.md"]],
    hooks: Some("hooks.json"),
    ..Files::NONE
};

pub static CLIENT: Client = Client {
    name: "codex",
    title: "Codex",
    folder: |home| home.join(".codex"),
    folder_variable: Some("CODEX_HOME"),
    user: USER,
    project: Files {
        servers: Some(".codex/config.toml"),
        more_instructions: Some("/project_doc_fallback_filenames"),
        hooks: Some(".codex/hooks.json"),
        ..USER
    },
    servers_key: "mcp_servers",
    needs_servers_key: false,
    hooks: Hooks {
        events: claude::CLIENT.hooks.events,
        quoting: Quoting::WindowsKey("commandWindows"),
        needs_approval: true,
    },
};
