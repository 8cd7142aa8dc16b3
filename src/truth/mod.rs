//! What exists, what is current, and what this caller may see. Every operation reaches the
//! journal's file through a [`Journal`], which holds it to its [`Access`].

mod access;
mod branches;
mod caveat;
mod code;
mod corrected_parts;
mod corrections;
mod delivery;
mod graph_lines;
mod imported_file;
mod journal;
mod links;
mod newer;
mod notice;
mod rules;
mod summary;
mod transactions;
mod validity;
mod versions;
mod view;

pub use access::{Access, Forgetting, MAX_AUTHOR_CHARS, ProjectSource, UserSource};
pub use caveat::{Caveat, catalogue_caveat, copy_is_complete, index_caveats, is_held_here};
pub use code::{CodeChange, code_changes, notes_about, unseen_repository};
pub use corrected_parts::part_digest;
pub use delivery::{Delivery, delivery};
pub use graph_lines::{EntityLine, GraphLines, RelationLine, Said, graph_lines, source_names};
pub use imported_file::{FileIdentity, earlier_maskings, path_outside_repository};
pub use journal::Journal;
pub use newer::{MOST_NEWER, Older, are_related, newer_notes, open_pair};
pub use notice::{Notice, left_behind, notices, other_journals};
pub use rules::{EndedRule, ended_by_others, is_callers_rule};
pub use summary::{NoteSummary, Quotation};
pub use validity::{Moment, State};
pub use versions::{along, direct_successors, is_trashed, relatives};
pub use view::Snapshot;
