//! One machine: a home with a journal, a clock, and a connection to the server.

use std::time::Duration;

use super::clock;
use super::wire::Wire;
use crate::support::sandbox::{Process, Sandbox};

pub struct Machine {
    pub number: usize,
    pub sandbox: Sandbox,
    pub wire: Wire,
    pub has_mirror: bool,
}

impl Machine {
    pub fn new(number: usize, server_url: &str, deadline: Duration) -> Self {
        let (wire, has_mirror) = (Wire::to(server_url), number != 2);
        let seconds = |time: Duration| time.as_secs_f64().to_string();
        let sandbox = Sandbox::offline()
            .env("LIGHTRAG_URL", wire.url())
            .env("LIGHTRAG_MCP_MIRROR", if has_mirror { "on" } else { "off" })
            .env("LIGHTRAG_SEARCH_DEADLINE", seconds(deadline))
            .env("LIGHTRAG_SEARCH_TIMEOUT", seconds(3 * deadline));
        Self {
            number,
            sandbox: clock::install(sandbox),
            wire,
            has_mirror,
        }
    }
}

/// SIGKILL.
pub fn kill(process: &mut Process) {
    process.kill();
    clock::tidy_after(process.0.id());
}
