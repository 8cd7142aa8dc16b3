//! Finding: the local index and LightRAG together, under one deadline.
//!
//! ```text
//! question ─► sources ─► pool of notes ─► features ─► judge ─► findings, with their companions
//! ```
//!
//! `race` decides how long LightRAG is waited for. Search, the hook and a save's neighbours all ask a
//! [`Question`] of a [`Pool`], and differ only in the chance that they want.

mod companions;
mod compose;
mod features;
mod filter;
mod findings;
mod gathered;
mod gathering;
pub mod graph;
mod judge;
mod last_work;
mod period;
mod pool;
mod question;
mod race;
mod request;
mod run;
mod selection;
mod sources;

pub use features::NAMES as FEATURE_NAMES;
pub use filter::{Filter, Projects};
pub use findings::{Excerpt, Findings, FoundNote, Grade, Reason, Search, Signals};
pub use gathering::gather_side_by_side;
pub use judge::Wanted;
pub use last_work::LastWork;
pub use pool::Pool;
pub use question::Question;
pub use request::{MAX_QUERY_CHARS, SearchMode, SearchRequest, SearchSettings};
pub use run::search;
pub use sources::server::retrieval;
