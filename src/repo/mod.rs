//! The one place that knows git.

mod git;
mod project;
mod remote;
mod repository;
#[cfg(test)]
mod tests;

pub use project::project_around;
pub use repository::root_of;
