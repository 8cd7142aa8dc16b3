//! The command line. Every tool in `tools::TOOLS` is a command by itself (see `tool_command`); any other
//! command has a file and a line in [`COMMANDS`].

mod activity;
mod completions;
mod context;
mod demo;
mod dispatch;
mod doctor;
mod edit;
mod export;
mod flags;
mod forget;
mod grammar;
mod hook;
mod import;
mod judge;
mod logging;
mod mirror;
mod model;
mod move_notes;
mod progress;
mod project;
mod repair;
mod restore;
mod samples;
mod serve;
mod setup;
mod sync;
mod token;
mod tool_command;
mod ui;
mod usage;

use clap::ArgMatches;
use futures_util::future::LocalBoxFuture;

use crate::i18n::Texts;
use context::{Context, Exit, Stop};
pub use dispatch::run;

const PROGRAM: &str = "lightrag-memory";

/// In the order of `--help`, after the tools.
static COMMANDS: &[&Command] = &[
    &forget::COMMAND,
    &restore::COMMAND,
    &edit::COMMAND,
    &activity::COMMAND,
    &ui::COMMAND,
    &setup::COMMAND,
    &doctor::COMMAND,
    &repair::COMMAND,
    &sync::COMMAND,
    &serve::COMMAND,
    &token::COMMAND,
    &hook::COMMAND,
    &import::COMMAND,
    &export::COMMAND,
    &project::COMMAND,
    &move_notes::COMMAND,
    &model::COMMAND,
    &mirror::COMMAND,
    &demo::COMMAND,
    &completions::COMMAND,
    &judge::COMMAND,
];

struct Command {
    name: &'static str,
    /// The id of the message that describes it in one line.
    about: &'static str,
    /// What follows the program's name in each example of `--help`.
    examples: &'static [&'static str],
    /// Adds its own arguments. `--json`, `--help` and the settings' flags are added for it.
    arguments: fn(&Texts, clap::Command) -> clap::Command,
    checks: Checks,
    run: for<'a> fn(&'a Context, &'a ArgMatches) -> LocalBoxFuture<'a, Exit>,
}

/// What is done about bad settings before a command runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checks {
    /// They are reported, and the program exits with 2.
    Settings,
    /// Nothing: the command looks at `config.problems` and `config.warnings` itself.
    LeftToCommand,
    /// The same, and the exit code is 0 whatever happens, even for a mistake in the arguments.
    NeverFails,
}
