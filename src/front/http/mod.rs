//! Listening, and who is let in: tokens, and checks of Host and Origin. TLS is a proxy's job.

mod guard;
mod listener;
mod metrics;
mod tokens;

pub use guard::{Guard, Refusal, bearer};
pub use listener::{Listener, is_public};
pub use metrics::Metrics;
pub use tokens::{Token, TokenKey, Tokens};
