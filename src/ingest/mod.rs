//! Other programs' files as notes, and notes as files. `docs/import-export.md` has the rules.
//!
//! ```text
//! walk ─► read ─► document, jsonl, entry ─► pass ─► plan, versions ─► journal
//! ```

mod dates;
mod decode;
mod document;
mod entry;
mod front_matter;
mod jsonl;
mod output;
mod pass;
mod plan;
mod problem;
mod read;
mod report;
mod versions;
mod walk;

pub use dates::DateOrder;
pub use jsonl::read_jsonl;
pub use output::{write_line, write_markdown};
pub use pass::{Pass, catch_up};
pub use plan::{Imported, Incoming, Outcome};
pub use problem::{Failure, Place, Problem};
pub use read::{Item, Items, Options, read};
pub use report::{Counts, Report};
pub use walk::{File, find};
