//! The MCP clients that we know. Each is one file, which says where the client keeps what and how
//! it talks to a hook. `setup` and `hook` work from that alone.

mod claude;
mod client;
mod codex;
mod copilot;
mod hermes;
mod hooks;

pub use client::{Client, Files, Level, ToolTimeout, path_variable};
pub use hooks::{Hooks, Moment, Quoting};

pub static ALL: &[&Client] = &[
    &claude::CLIENT,
    &codex::CLIENT,
    &copilot::CLIENT,
    &hermes::CLIENT,
];
