//! One machine: a home with a journal, a clock, and a connection to the server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock;
use super::disk::Disk;
use super::wire::Wire;
use crate::support::sandbox::{Process, Sandbox};

pub struct Machine {
    pub number: usize,
    /// Dropped before the home that it covers.
    pub disk: Option<Disk>,
    pub sandbox: Sandbox,
    pub wire: Wire,
    pub has_mirror: bool,
    /// Its disk has been full or its journal damaged since the last audit.
    pub is_impaired: AtomicBool,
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
            disk: Disk::mount(sandbox.home()),
            is_impaired: AtomicBool::new(false),
            sandbox: clock::install(sandbox),
            wire,
            has_mirror,
        }
    }

    pub fn is_impaired(&self) -> bool {
        self.is_impaired.load(Ordering::SeqCst)
    }
}

/// SIGKILL.
pub fn kill(process: &mut Process) {
    process.kill();
    clock::tidy_after(process.0.id());
}
