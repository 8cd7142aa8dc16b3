//! Results and errors in words, within a budget.
//!
//! Each operation has a file whose public function returns a [`Reply`]. A reply's own lines are
//! bracketed or are headings; `escape` keeps stored text from looking like either.

pub mod activity;
mod answer;
pub mod brief;
mod budget;
pub mod caveats;
mod code;
mod delivery;
pub mod doctor;
mod error;
pub mod escape;
mod failures;
mod fragments;
mod graph;
mod graph_lines;
pub mod history;
pub mod import;
pub mod json;
pub mod label;
mod list;
mod mermaid;
pub mod model;
pub mod notices;
mod outline;
mod page;
mod profile;
mod read;
mod repair;
mod repeats;
mod reply;
mod save;
mod search;
mod server_checks;
pub mod settings;
pub mod setup;
mod shown_note;
mod status;
mod subject;
mod synchronise;
#[cfg(test)]
mod tests;
pub mod units;

pub use answer::answer;
pub use budget::Budget;
pub use code::{code_marks, projects};
pub use delivery::{backlog, delivery};
pub use error::{code as error_code, error};
pub use escape::inline;
pub use failures::{server_error, store_error};
pub use graph::neighbourhood;
pub use list::{list_lines, listing};
pub use mermaid::mermaid;
pub use profile::{entity_catalogue, keyword_catalogue, profile, summary};
pub use read::readings;
pub use repair::repaired;
pub use reply::Reply;
pub use save::{erased, forgotten, left, mark, saved, tracked};
pub use search::{FittedSearch, search};
pub use shown_note::ShownNote;
pub use status::{coverage, report};
pub use subject::Calls;
pub use synchronise::{moved, synced};
