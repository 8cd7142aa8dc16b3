//! Claude Code.

use serde_json::json;

use super::{Client, Files, Hooks, Moment, ToolTimeout};

pub static CLIENT: Client = Client {
    name: "claude",
    title: "Claude Code",
    folder: |home| home.join(".claude"),
    folder_variable: Some("CLAUDE_CONFIG_DIR"),
    user: Files {
        servers: Some("~/.claude.json"),
        entry: || json!({"type": "stdio"}),
        is_locked_by_client: true,
        instructions: &[&["CLAUDE.md"]],
        hooks: Some("settings.json"),
        ..Files::NONE
    },
    project: Files {
        servers: Some(".mcp.json"),
        entry: || json!({"type": "stdio"}),
        // For Copilot CLI, which reads this file too.
        tool_timeout: Some(ToolTimeout::MILLISECONDS),
        instructions: &[
            &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
            &["AGENTS.md"],
        ],
        hooks: Some(".claude/settings.json"),
        ..Files::NONE
    },
    servers_key: "mcpServers",
    needs_servers_key: true,
    hooks: Hooks {
        events: &[
            (Moment::Start, "SessionStart"),
            (Moment::Prompt, "UserPromptSubmit"),
        ],
        ..Hooks::NONE
    },
};
