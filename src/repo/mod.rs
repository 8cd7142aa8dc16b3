//! The one place that knows git.

pub mod git;
