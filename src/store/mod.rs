//! One SQLite file per server: the journal, the outbox, the catalogue, the mirror and the index.
//!
//! Any number of processes share the file. `tables` leads from a transaction to each file's
//! queries. Queries for front ends read the `visible` view, which hides what is out of scope.

mod activity;
mod anchors;
mod catalogue;
mod connection;
mod counts;
mod disappearances;
mod embedding_queue;
mod error;
mod files;
mod followed;
mod handle;
mod history;
mod imported_texts;
mod index;
mod journal;
mod lease;
mod location;
mod marks;
mod migrations;
mod mirror;
mod nearest;
mod other_journals;
mod outbox;
mod overlaps;
mod query;
mod records;
mod repair;
mod scrub;
mod tables;
mod turns;
mod units;
mod upkeep;

pub use activity::{Activity, ActivityLog, ActivityRequest, Narrowing, NoteUse, Occasion};
pub use catalogue::{Listed, Progress, Role, ServerDocument};
pub use counts::{Backlog, Coverage};
pub use disappearances::{Disappearance, KnownDocument, Missing};
pub use embedding_queue::Vectors;
pub use error::Error;
pub use followed::FollowedPath;
pub use handle::{ReadPriority, Store};
pub use history::History;
pub use index::{Block, join_blocks};
pub use lease::LEASE;
pub use location::Location;
pub use mirror::{FoundChunk, Wanted};
pub use nearest::{Distances, Sample};
pub use other_journals::OtherJournal;
pub use outbox::{Cause, Job, Pause, Priority, Stage, Task, Trouble};
pub use overlaps::{Compared, Overlap};
pub use query::{Reader, Writer};
pub use records::{Record, RecordFilter};
pub use repair::{Repair, check_integrity, keep_up, mend, rebuild_if_damaged, repair};
pub use scrub::{Effort, Remnant};
pub use units::{EmbeddedBlock, Unit};

use query::stored_as_words;
