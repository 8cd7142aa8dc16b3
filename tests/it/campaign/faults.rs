//! What breaks, and how each kind of server is made to do it.

use std::process::Stdio;
use std::sync::atomic::Ordering::SeqCst;

use fastrand::Rng;
use serde_json::json;

use super::machine::{Machine, kill};
use super::model::{Model, Note};
use super::{clock, disk};
use crate::support::fake::{self, Fake, Route, Stage};
use crate::support::lab::Lab;
use crate::support::sandbox::Process;
use crate::support::server::Server;

/// Longer than most faults last. A call that has begun to hang is not let go early.
const REAL_HANG_SECONDS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    GatewayKilled,
    GatewayKilledInCall,
    /// `sync` runs beside the gateways, and is killed if it has not ended in time.
    SyncKilled,
    ClockJumps,
    RequestsHeld,
    /// It takes every machine's connections, and answers nothing until it thaws.
    ServerFrozen,
    RepliesHeld,
    RepliesCut,
    ServerKilled,
    LlmFails,
    LlmHangs,
    EmbedderFails,
    EmbedderHangs,
    /// Documents get their 200 and are not listed yet, so a kill loses them.
    ArrivalsWait,
    DeletionHangs,
    ServerWiped,
    /// From a backup made at the start of the round.
    ServerRestored,
    /// The listing's store is down, so it lists nothing with HTTP 200.
    ListingEmpty,
    /// It ends with `repair`.
    JournalDamaged,
    DiskFull,
}

pub trait Breakable: Server {
    fn title(&self) -> String;

    /// Those that it can suffer beside its models' failing and hanging.
    fn own_faults(&self) -> &'static [Fault];

    /// Whether its search is sure to find a word that only one note has.
    fn finds_every_word(&self) -> bool;

    /// Starts or ends a fault for which `Server` has no switch.
    fn stall(&self, fault: Fault, on: bool);
}

/// The fault ends when this is dropped.
pub struct Ongoing<'a> {
    pub fault: Fault,
    end: Box<dyn FnMut() + 'a>,
}

impl Fault {
    /// A kind that is listed twice is drawn twice as often.
    pub fn possible(server: &dyn Breakable) -> Vec<Self> {
        use Fault::*;
        let mut kinds = vec![
            GatewayKilled,
            GatewayKilledInCall,
            GatewayKilledInCall,
            SyncKilled,
        ];
        kinds.extend([RequestsHeld, ServerFrozen, RepliesHeld, RepliesCut]);
        kinds.extend([LlmFails, LlmHangs, EmbedderFails, EmbedderHangs]);
        kinds.extend([ServerWiped, ServerRestored, JournalDamaged]);
        kinds.extend([DiskFull].iter().filter(|_| disk::can_fill()));
        kinds.extend(server.own_faults());
        kinds.extend([ClockJumps; 2].iter().filter(|_| clock::can_jump()));
        kinds
    }

    pub fn is_a_loss(self) -> bool {
        matches!(self, Self::ServerWiped | Self::ServerRestored)
    }

    /// The owner frees the disk before repairing, and the clock's file is on that disk.
    pub fn excludes(self, other: Self) -> bool {
        use Fault::*;
        let pair = (self.min(other), self.max(other));
        self == other
            || matches!(
                pair,
                (ClockJumps | JournalDamaged, DiskFull) | (RequestsHeld, ServerFrozen)
            )
    }

    pub fn begin<'a>(
        self,
        server: &'a dyn Breakable,
        machines: &'a [Machine],
        machine: &'a Machine,
        model: &'a Model,
        random: &mut Rng,
    ) -> Ongoing<'a> {
        let wire = &machine.wire;
        let (one_in, mut sync) = (random.usize(1..=4), None);
        // From seconds to three years, in either direction. It stays until the next jump.
        let offset = random.i64(-10..=10) * 10i64.pow(random.u32(..8));
        let mut dice = random.fork();
        match self {
            _ if self.is_a_loss() => model.server_has_lost.store(true, SeqCst),
            Self::JournalDamaged | Self::DiskFull => machine.is_impaired.store(true, SeqCst),
            _ => {}
        }
        let mut switch = move |on: bool| match self {
            Self::GatewayKilled | Self::GatewayKilledInCall => unreachable!("an agent's job"),
            Self::SyncKilled if on => {
                let mut command = machine.sandbox.command(&["sync"]);
                sync = Some(Process::spawn(
                    command.stdout(Stdio::null()).stderr(Stdio::null()),
                ));
            }
            Self::SyncKilled => sync.iter_mut().for_each(kill),
            Self::ClockJumps => clock::set(&machine.sandbox, offset),
            Self::RequestsHeld => wire.change(|wire| wire.holds_requests = on),
            Self::ServerFrozen => (machines.iter())
                .for_each(|machine| machine.wire.change(|wire| wire.holds_requests = on)),
            Self::RepliesHeld => wire.change(|wire| wire.holds_replies = on),
            Self::RepliesCut => wire.change(|wire| wire.cuts_one_reply_in = on.then_some(one_in)),
            Self::ServerKilled if on => server.kill(),
            Self::ServerKilled => server.revive(),
            Self::LlmFails => server.set_llm_down(on),
            Self::EmbedderFails => server.set_embedder_down(on),
            Self::ServerWiped if on => server.wipe(),
            Self::ServerRestored if on => server.restore(),
            Self::ServerWiped | Self::ServerRestored => {}
            Self::JournalDamaged if on => disk::damage(&machine.sandbox, &mut dice),
            Self::JournalDamaged => {
                let report = disk::repair(&machine.sandbox);
                // After a server's loss, a page may have held the last copy here of another machine's note.
                let may_be_lost = |lost: &serde_json::Value| {
                    let is_others =
                        |it: &Note| it.machine != machine.number && lost["id"] == it.id();
                    model.server_has_lost.load(SeqCst) && model.notes().iter().any(is_others)
                };
                let mut lost = report["lost"].as_array().into_iter().flatten();
                if !report["error"].is_null() || !lost.all(may_be_lost) {
                    model.breach(format!("one bad page defeats repair: {report}"));
                }
            }
            Self::DiskFull => machine.disk.as_ref().unwrap().set_full(on),
            Self::LlmHangs
            | Self::EmbedderHangs
            | Self::ArrivalsWait
            | Self::DeletionHangs
            | Self::ListingEmpty => {
                server.stall(self, on);
            }
        };
        switch(true);
        Ongoing {
            fault: self,
            end: Box::new(move || switch(false)),
        }
    }
}

impl Drop for Ongoing<'_> {
    fn drop(&mut self) {
        (self.end)();
    }
}

impl Breakable for Fake {
    fn title(&self) -> String {
        format!("a fake LightRAG {}", self.version().as_str())
    }

    fn own_faults(&self) -> &'static [Fault] {
        use Fault::*;
        &[
            ServerKilled,
            ServerKilled,
            ArrivalsWait,
            DeletionHangs,
            ListingEmpty,
        ]
    }

    fn finds_every_word(&self) -> bool {
        true
    }

    fn stall(&self, fault: Fault, on: bool) {
        let stage = match fault {
            Fault::ListingEmpty => return self.set_store_down(on),
            Fault::ArrivalsWait => Stage::Arrival,
            Fault::DeletionHangs => Stage::Deletion,
            _ => Stage::Indexing,
        };
        if on {
            self.hold(stage)
        } else {
            self.release(stage)
        }
        match (fault, on) {
            (Fault::EmbedderHangs, true) => self.fail(Route::Retrieve, fake::Fault::Hang),
            (Fault::EmbedderHangs, false) => self.heal(),
            _ => {}
        }
    }
}

impl Breakable for Lab {
    fn title(&self) -> String {
        format!("a real LightRAG {}", self.version)
    }

    /// A kill can damage the older versions' own files; see `docs/testing.md`.
    fn own_faults(&self) -> &'static [Fault] {
        match self.version.as_str() {
            "1.4.16" | "1.5.4" => &[],
            "redis" => &[Fault::ServerKilled, Fault::ListingEmpty],
            _ => &[Fault::ServerKilled; 2],
        }
    }

    fn finds_every_word(&self) -> bool {
        false
    }

    fn stall(&self, fault: Fault, on: bool) {
        let setting = match fault {
            Fault::ListingEmpty if on => return self.stop_redis(),
            Fault::ListingEmpty => return self.revive(),
            Fault::LlmHangs => "llm_delay",
            _ => "embed_delay",
        };
        self.control(json!({setting: if on { REAL_HANG_SECONDS } else { 0 }}));
    }
}
