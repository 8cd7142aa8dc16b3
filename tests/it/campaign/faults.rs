//! What breaks, and how each kind of server is made to do it.

use std::process::Stdio;

use fastrand::Rng;
use serde_json::json;

use super::clock;
use super::machine::{Machine, kill};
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
}

pub trait Breakable: Server {
    fn title(&self) -> String;

    /// Those that it can suffer beside its models' failing and hanging.
    fn own_faults(&self) -> &'static [Fault];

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
        kinds.extend([RequestsHeld, RepliesHeld, RepliesCut]);
        kinds.extend([LlmFails, LlmHangs, EmbedderFails, EmbedderHangs]);
        kinds.extend(server.own_faults());
        kinds.extend([ClockJumps; 2].iter().filter(|_| clock::can_jump()));
        kinds
    }

    pub fn begin<'a>(
        self,
        server: &'a dyn Breakable,
        machine: &'a Machine,
        random: &mut Rng,
    ) -> Ongoing<'a> {
        let wire = &machine.wire;
        let (one_in, mut sync) = (random.usize(1..=4), None);
        // From seconds to three years, in either direction. It stays until the next jump.
        let offset = random.i64(-10..=10) * 10i64.pow(random.u32(..8));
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
            Self::RepliesHeld => wire.change(|wire| wire.holds_replies = on),
            Self::RepliesCut => wire.change(|wire| wire.cuts_one_reply_in = on.then_some(one_in)),
            Self::ServerKilled if on => server.kill(),
            Self::ServerKilled => server.revive(),
            Self::LlmFails => server.set_llm_down(on),
            Self::EmbedderFails => server.set_embedder_down(on),
            Self::LlmHangs | Self::EmbedderHangs | Self::ArrivalsWait | Self::DeletionHangs => {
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
        &[ServerKilled, ServerKilled, ArrivalsWait, DeletionHangs]
    }

    fn stall(&self, fault: Fault, on: bool) {
        let stage = match fault {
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
            _ => &[Fault::ServerKilled; 2],
        }
    }

    fn stall(&self, fault: Fault, on: bool) {
        let setting = if fault == Fault::LlmHangs {
            "llm_delay"
        } else {
            "embed_delay"
        };
        self.control(json!({setting: if on { REAL_HANG_SECONDS } else { 0 }}));
    }
}
