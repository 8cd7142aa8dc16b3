//! GitHub Copilot CLI.

use serde_json::json;

use super::{Client, Files, Hooks, ToolTimeout};

pub static CLIENT: Client = Client {
    name: "copilot",
    title: "Copilot CLI",
    folder: |home| home.join(".copilot"),
    folder_variable: Some("COPILOT_HOME"),
    user: Files {
        servers: Some("mcp-config.json"),
        entry: || json!({"type": "local", "tools": ["*"]}),
        tool_timeout: Some(ToolTimeout::MILLISECONDS),
        instructions: &[&["copilot-instructions.md"]],
        ..Files::NONE
    },
    project: Files {
        servers: Some(".mcp.json"),
        entry: || json!({"type": "stdio"}),
        tool_timeout: Some(ToolTimeout::MILLISECONDS),
        instructions: &[&["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"]],
        ..Files::NONE
    },
    servers_key: "mcpServers",
    needs_servers_key: true,
    hooks: Hooks::NONE,
};
