//! The MCP server, and the tools that it shares with the command line.

mod arguments;
mod client_limits;
mod gateway;
mod handler;
pub mod http;
mod message;
mod mistake;
mod resources;
mod schema;
mod signals;
pub mod stdio;
mod tools;

pub use arguments::{Parameter, Shape};
pub use gateway::{Ending, Gateway, error_reply};
pub use tools::{Caller, TOOLS, Tool};

/// The longest message on either transport. The largest note fits even if JSON spells each of
/// its bytes with six.
const MAX_MESSAGE_BYTES: usize = 8 << 20;
/// How many requests are worked on at once.
const MAX_REQUESTS: usize = 128;
