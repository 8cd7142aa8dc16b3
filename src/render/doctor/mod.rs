//! A diagnosis as graded findings, each with its cure.

mod findings;
mod journal;
mod server;

pub use findings::{Finding, Grade, findings, has_failure, reply};
