//! The tools, apart from any front end. Each has a file with one typed input and one typed result;
//! its declaration there gives it a schema, the reading of its arguments and a command.

mod answer;
mod arguments;
mod caller;
mod client_limits;
mod forget;
mod gateway;
mod graph;
mod list;
mod mistake;
mod read;
mod save;
mod search;
mod status;
mod tool;

pub use arguments::{Parameter, Shape};
pub use caller::Caller;
pub use forget::TOOL as FORGET;
pub use gateway::Gateway;
pub use list::TOOL as LIST;
pub use read::note;
pub use save::{TOOL as SAVE, try_delivering};
pub use search::{TOOL as SEARCH, fitted_search};
pub use tool::{Call, Effect, Ending, Failure, Outcome, Tool, read_input};

pub static TOOLS: &[&Tool] = &[
    &search::TOOL,
    &save::TOOL,
    &read::TOOL,
    &list::TOOL,
    &graph::TOOL,
    &forget::TOOL,
    &answer::TOOL,
    &status::TOOL,
];
