//! The one place that knows git. It reads git's files where it can, and runs git under a deadline.

mod aliases;
mod anchoring;
mod changes;
mod commit_dates;
mod git;
mod identity;
mod projects;
mod remote;
mod renames;
mod repository;
#[cfg(test)]
mod tests;
mod work_tree;
mod workplace;

pub use anchoring::MAX_FILES;
pub use projects::ProjectEvent;
pub use renames::Renames;
pub use repository::root_of;
pub use work_tree::WorkTree;
pub use workplace::Workplace;
