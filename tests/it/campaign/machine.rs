//! One machine: a home with a journal, a clock, and a connection to the server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock;
use super::disk::Disk;
use super::folder::Folder;
use super::wire::Wire;
use crate::support::git::Checkout;
use crate::support::sandbox::{Process, Sandbox};

/// The one file of the repository in which the agents work.
pub const ANCHOR: &str = "src/service.rs";
pub const DEFAULT_DEADLINE: Duration = Duration::from_millis(1500);

pub struct Machine {
    pub number: usize,
    /// Dropped before the home that it covers.
    pub disk: Option<Disk>,
    pub sandbox: Sandbox,
    pub wire: Wire,
    pub folder: Folder,
    pub has_mirror: bool,
    /// Its disk has been full or its journal damaged since the last audit.
    pub is_impaired: AtomicBool,
}

impl Machine {
    pub fn new(number: usize, server_url: &str, deadline: Duration) -> Self {
        let (wire, has_mirror) = (Wire::to(server_url), number != 2);
        let seconds = |time: Duration| time.as_secs_f64().to_string();
        let mut sandbox = Sandbox::offline()
            .env("LIGHTRAG_URL", wire.url())
            .env("LIGHTRAG_MCP_MIRROR", if has_mirror { "on" } else { "off" })
            .env("LIGHTRAG_SEARCH_TIMEOUT", seconds(3 * deadline));
        // A deadline that is set turns off the usual wait.
        if deadline != DEFAULT_DEADLINE {
            sandbox = sandbox.env("LIGHTRAG_SEARCH_DEADLINE", seconds(deadline));
        }
        let disk = Disk::mount(sandbox.home());
        let sandbox = match std::env::var_os("CAMPAIGN_MODEL_DIR") {
            Some(folder) => sandbox.env("LIGHTRAG_MCP_MODEL_DIR", folder),
            None => sandbox,
        };
        let repository = Checkout::new(sandbox, "project");
        repository.write(ANCHOR, "fn serve() {}\n");
        repository.commit();
        let sandbox = clock::install(Sandbox::clone(&repository));
        Self {
            number,
            disk,
            folder: Folder::followed_by(number, &sandbox),
            sandbox,
            wire,
            has_mirror,
            is_impaired: AtomicBool::new(false),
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
