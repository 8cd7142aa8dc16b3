//! Listening, and who is let in: tokens, and checks of Host and Origin. TLS is a proxy's job.

mod guard;
mod listener;

pub use guard::{Guard, Refusal};
pub use listener::{Error, Listener};
