//! The fault campaign: real gateways on three machines work at random while things break, and a
//! model checks what they say. `docs/testing.md` describes it.
//!
//! A seed fixes the operations and the faults. How the processes interleave is up to the system,
//! so a failure may take a few runs to come back.

mod agent;
mod audit;
mod clock;
mod disk;
mod faults;
mod folder;
mod machine;
mod marks;
mod model;
mod regressions;
mod wire;

use std::collections::BTreeMap;
use std::sync::mpsc::sync_channel;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::agent::Forget::{self, Erases, Trashes};
use self::agent::{Agent, Order};
use self::faults::{Fault, Ongoing};
use self::machine::Machine;
use self::model::Model;
use crate::support::fake::{Fake, Version};

pub use self::faults::Breakable;
pub use self::machine::DEFAULT_DEADLINE;

/// The machine of each gateway, and what its forgetting does.
const GATEWAYS: [(usize, Forget); 6] = [
    (0, Erases),
    (0, Erases),
    (0, Trashes),
    (1, Erases),
    (1, Trashes),
    (2, Erases),
];
const MACHINES: usize = 3;
/// How many orders a slow gateway may fall behind before it holds up the others.
const BACKLOG: usize = 4;

pub struct Plan {
    pub seed: u64,
    /// After each round the faults end, every machine syncs, and everything is audited.
    pub rounds: usize,
    pub operations: usize,
    pub faults: usize,
    /// Only in each round of so many may the server lose its documents. All notes are sent again after
    /// that, which would hide a note or an erasure that the outbox had dropped.
    pub losses_every: usize,
    /// Between operations, so that the background work meets the faults too.
    pub pace: Duration,
    pub deadline: Duration,
    /// How far past the deadline a search may be. `None` holds it to no time.
    pub margin: Option<Duration>,
}

impl Plan {
    /// With what `tests/lab/campaign/run` was given in place of its own figures.
    pub fn or_as_asked(self) -> Self {
        let asked = |name: &str| {
            let value = std::env::var(format!("CAMPAIGN_{name}")).ok()?;
            Some((value.parse::<u64>()).unwrap_or_else(|_| panic!("{name} is no number: {value}")))
        };
        let count = |name, own| asked(name).map_or(own, |count| count as usize);
        Self {
            seed: asked("SEED").unwrap_or(self.seed),
            losses_every: count("LOSSES_EVERY", self.losses_every),
            rounds: count("ROUNDS", self.rounds),
            operations: count("OPERATIONS", self.operations),
            faults: count("FAULTS", self.faults),
            pace: asked("PACE_MS").map_or(self.pace, Duration::from_millis),
            deadline: asked("DEADLINE_MS").map_or(self.deadline, Duration::from_millis),
            margin: (asked("MARGIN_MS").map(Duration::from_millis)).or(self.margin),
        }
    }
}

pub fn run(server: &dyn Breakable, plan: &Plan) {
    let started = Instant::now();
    let machines: Vec<_> = (0..MACHINES)
        .map(|number| Machine::new(number, &server.url(), plan.deadline))
        .collect();
    println!(
        "{}, seed {}; {}; disks can fill: {}",
        server.title(),
        plan.seed,
        clock::describe(),
        disk::can_fill()
    );
    let model = Model::new(
        plan.margin.map(|margin| plan.deadline + margin),
        server.finds_every_word(),
    );
    let hire = |(number, (machine, forget)): (usize, (usize, Forget))| {
        Agent::new(number, &machines[machine], forget, &model)
    };
    let mut agents = Vec::from_iter(GATEWAYS.into_iter().enumerate().map(hire));
    let mut director = Director {
        server,
        machines: &machines,
        model: &model,
        deck: Vec::new(),
        may_lose: false,
        plan,
        random: Rng::with_seed(plan.seed),
        injected: BTreeMap::new(),
    };
    for round in 1..=plan.rounds {
        let share = |all: usize| all * round / plan.rounds - all * (round - 1) / plan.rounds;
        server.back_up();
        director.may_lose = round % plan.losses_every == 0;
        director.play(&mut agents, share(plan.operations), share(plan.faults));
        agents.iter_mut().for_each(Agent::catch_up);
        let played = started.elapsed();
        audit::audit(server, &machines, &model, round == plan.rounds);
        println!(
            "round {round}: {} operations so far; played at {played:.0?}, audited at {:.0?}",
            model.operations(),
            started.elapsed()
        );
        model.assert_promises_kept(plan.seed);
    }
    let faults: usize = director.injected.values().sum();
    println!("{faults} faults: {:?}", director.injected);
    println!("{}", model.summary());
}

struct Director<'a> {
    server: &'a dyn Breakable,
    machines: &'a [Machine],
    model: &'a Model,
    plan: &'a Plan,
    random: Rng,
    /// Faults are dealt from it, so that every kind comes before any comes again.
    deck: Vec<Fault>,
    may_lose: bool,
    injected: BTreeMap<Fault, usize>,
}

impl Director<'_> {
    fn deal(&mut self, ongoing: &[(usize, Ongoing<'_>)]) -> Fault {
        let may_lose = self.may_lose;
        let is_free = |kind: &Fault| {
            (may_lose || !kind.is_a_loss())
                && ongoing.iter().all(|(_, other)| !kind.excludes(other.fault))
        };
        if !self.deck.iter().any(is_free) {
            let mut kinds = Fault::possible(self.server);
            kinds.retain(|kind| !self.deck.contains(kind));
            self.random.shuffle(&mut kinds);
            self.deck.extend(kinds);
        }
        self.deck
            .remove(self.deck.iter().position(is_free).unwrap())
    }

    /// One round. Every fault has ended by the time it returns.
    fn play(&mut self, agents: &mut [Agent<'_>], operations: usize, faults: usize) {
        let mut starts: Vec<_> = (0..faults)
            .map(|_| self.random.usize(..operations))
            .collect();
        starts.sort_unstable();
        // Faults often overlap, and still leave the server in good health about half of the time.
        let longest = 2 * operations / faults.max(1);
        thread::scope(|scope| {
            let hire = |agent| {
                let (orders, inbox) = sync_channel(BACKLOG);
                scope.spawn(move || Agent::serve(agent, inbox));
                orders
            };
            let gateways: Vec<_> = agents.iter_mut().map(hire).collect();
            let mut ongoing: Vec<(usize, Ongoing<'_>)> = Vec::new();
            for now in 0..operations {
                ongoing.retain(|(end, _)| *end > now);
                let gateway = self.random.usize(..gateways.len());
                let send = |order| gateways[gateway].send(order).expect("the agent is alive");
                for _ in starts.iter().filter(|start| **start == now) {
                    let fault = self.deal(&ongoing);
                    *self.injected.entry(fault).or_default() += 1;
                    match fault {
                        Fault::GatewayKilled => send(Order::Die),
                        Fault::GatewayKilledInCall => send(Order::DieInNextCall),
                        _ => {
                            let machine = &self.machines[GATEWAYS[gateway].0];
                            let begun = fault.begin(
                                self.server,
                                self.machines,
                                machine,
                                self.model,
                                &mut self.random,
                            );
                            ongoing.push((now + self.random.usize(1..=longest), begun));
                        }
                    }
                }
                send(Order::Work(self.random.fork()));
                thread::sleep(self.plan.pace);
            }
        });
    }
}

#[test]
fn a_quick_seed_keeps_every_promise() {
    let plan = Plan {
        seed: 1,
        rounds: 1,
        operations: 200,
        faults: 20,
        losses_every: 1,
        pace: Duration::from_millis(10),
        deadline: Duration::from_millis(200),
        margin: None,
    };
    run(&Fake::start(), &plan);
}

#[test]
fn a_quick_seed_with_no_losses_keeps_every_promise() {
    let plan = Plan {
        seed: 2,
        rounds: 1,
        operations: 200,
        faults: 18,
        losses_every: 2,
        pace: Duration::from_millis(10),
        deadline: Duration::from_millis(200),
        margin: None,
    };
    run(&Fake::start(), &plan);
}

#[test]
#[ignore = "takes minutes; run it with tests/lab/campaign/run"]
fn the_long_run_keeps_every_promise() {
    let asked = std::env::var("LAB_VERSION").unwrap_or_else(|_| "1.5.7".to_owned());
    let version = Version::ALL.into_iter().find(|v| v.as_str() == asked);
    let plan = Plan {
        seed: 1,
        rounds: 10,
        operations: 10_000,
        faults: 250,
        losses_every: 5,
        pace: Duration::from_millis(20),
        deadline: DEFAULT_DEADLINE,
        margin: None,
    };
    let fake = Fake::start_version(version.expect("a recorded version"));
    run(&fake, &plan.or_as_asked());
}
