//! The MCP clients that we know. Each is one file, which says where the client keeps what and how
//! it talks to a hook. `setup` and `hook` work from that alone.

mod claude;
mod client;
mod codex;
mod copilot;
mod cursor;
mod failures;
mod gemini;
mod hermes;
mod hooks;
mod opencode;
mod vscode;

pub use client::{Client, Files, Level, ServerList, ToolTimeout, path_variable, project_folder};
pub use hooks::{Dialect, Hooks, Moment, Quoting};
pub use opencode::PLUGIN;

/// Where two dialects fit an event, the earlier one answers.
pub static ALL: &[&Client] = &[
    &claude::CLIENT,
    &codex::CLIENT,
    &copilot::CLIENT,
    &hermes::CLIENT,
    &cursor::CLIENT,
    &gemini::CLIENT,
    &opencode::CLIENT,
    &vscode::CLIENT,
];

/// An event with no mark of another client is in this one's dialect.
pub static USUAL: &Client = &claude::CLIENT;

pub fn named(name: &str) -> Option<&'static Client> {
    ALL.iter().copied().find(|client| client.name == name)
}
