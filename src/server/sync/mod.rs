//! Work with the server that no agent waits for: delivering the outbox, keeping the catalogue
//! current, and filling the mirror.
//!
//! There is no daemon. Every process that is alive runs these loops, and they take turns through
//! leases in the store. Each step can be repeated, so a process may be killed at any point.

mod catalogue;
mod decision;
mod deletions;
mod delivery;
mod error;
mod leases;
mod mirror;
mod missing_chunks;
mod outbox;
mod schedule;
mod syncer;

pub use catalogue::Freshening;
pub use error::Error;
pub use syncer::Syncer;
