//! A diagnosis as graded findings, each with its cure.

mod findings;
mod journal;

pub use findings::{findings, has_failure, reply};
