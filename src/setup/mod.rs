//! Other programs' config files: registers the server with MCP clients, and reads that back.
//!
//! These files belong to the user. An edit changes only what is ours, is checked by parsing the
//! result, and replaces the file in one step after a backup. In doubt the file is left alone.

mod client;
mod entry;
mod file;
mod format;
mod handshake;
mod hooks;
mod inspect;
mod instructions;
mod launch;
mod settings;
mod shell;
mod step;

pub use client::{Client, Level, Part, Places};
pub use handshake::StartFailure;
pub use inspect::{Registration, Verdict, registrations};
pub use launch::Launch;
pub use settings::GivenSettings;
pub use step::{Outcome, Step, Wish};

/// The program's name, and that of its entry in a client's list of servers.
const NAME: &str = "lightrag-memory";

/// Why a file was left alone.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("unreadable: {cause}")]
    Unreadable { cause: String },
    #[error("unwritable: {cause}")]
    Unwritable { cause: String },
    #[error("read-only")]
    ReadOnly,
    #[error("over {mebibytes} MiB")]
    TooLarge { mebibytes: u64 },
    #[error("not UTF-8")]
    NotUtf8,
    /// The parser's own message is left out: it may quote another server's key.
    #[error("bad syntax at {line}:{column}")]
    Syntax { line: usize, column: usize },
    /// It parses, but cannot be edited without changing something else.
    #[error("an unexpected layout")]
    Layout,
    #[error("our name is taken by another program or a remote server")]
    NameTaken,
    #[error("changed by another program meanwhile")]
    ChangedMeanwhile,
    #[error("the client's own command failed: {said}")]
    CommandFailed { said: String },
}
