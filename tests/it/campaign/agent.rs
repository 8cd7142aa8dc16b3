//! An agent with a gateway of its own. When the gateway dies in a call, it starts another and
//! makes the same call again, as a client would.

use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::machine::{Machine, kill};
use super::model::{Model, Note, markers_in, subject};
use crate::support::mcp::{Mcp, Reply, saved_id};

pub enum Order {
    /// One operation, chosen with these dice.
    Work(Rng),
    Die,
    DieInNextCall,
}

pub struct Agent<'a> {
    machine: &'a Machine,
    model: &'a Model,
    gateway: Mcp,
    random: Rng,
    is_doomed: bool,
}

impl<'a> Agent<'a> {
    pub fn new(machine: &'a Machine, model: &'a Model) -> Self {
        Self {
            machine,
            model,
            gateway: machine.sandbox.mcp(),
            random: Rng::with_seed(0),
            is_doomed: false,
        }
    }

    pub fn serve(&mut self, orders: Receiver<Order>) {
        for order in orders {
            match order {
                Order::Work(random) => {
                    self.random = random;
                    self.work();
                }
                Order::Die => self.restart(),
                Order::DieInNextCall if self.is_doomed => self.restart(),
                Order::DieInNextCall => self.is_doomed = true,
            }
        }
    }

    fn work(&mut self) {
        // A kill matters most in a call that writes.
        let roll = self.random.usize(..if self.is_doomed { 36 } else { 100 });
        let done = match (roll, self.model.choose(&mut self.random)) {
            (0..20, _) | (_, None) => self.save(),
            (20..28, Some(old)) => self.supersede(&old),
            (28..32, Some(note)) => self.forget(&note),
            (32..75, Some(note)) => self.search_for(&note),
            (75..95, _) => self.search_by_subject(),
            _ => self.list(),
        };
        self.model.count(done);
    }

    fn save(&mut self) -> &'static str {
        let note = self.model.draft(self.machine.number, &mut self.random);
        let reply = if !self.is_doomed && self.random.usize(..20) == 0 {
            self.machine.sandbox.run(&["save", &note.text]).ok()
        } else {
            self.call("memory_save", json!({"text": note.text})).ok()
        };
        self.acknowledge(&note, &reply);
        "save"
    }

    fn supersede(&mut self, old: &Note) -> &'static str {
        let here = self.machine.number;
        let note = self.model.draft(here, &mut self.random);
        let arguments = json!({"text": note.text, "supersedes": [old.id()]});
        let Some(reply) = self.call_about(old, "memory_save", arguments) else {
            return "refused as not known here yet";
        };
        self.acknowledge(&note, &reply);
        self.model
            .update(old.number, |old| old.superseded.learn(here));
        "supersede"
    }

    fn forget(&mut self, note: &Note) -> &'static str {
        let here = self.machine.number;
        if (self.call_about(note, "memory_forget", json!({"id": note.id()}))).is_none() {
            return "refused as not known here yet";
        }
        self.model
            .update(note.number, |note| note.forgotten.learn(here));
        "forget"
    }

    fn search_for(&mut self, note: &Note) -> &'static str {
        let (here, was_doomed, asked) = (self.machine.number, self.is_doomed, Instant::now());
        let reply = self.show("memory_search", json!({"query": note.marker()}));
        let took = asked.elapsed();
        let is_held =
            note.saved.by(here, asked) && (self.machine.has_mirror || note.machine == here);
        if is_held && self.model.notes()[note.number].threats == 0 {
            if !markers_in(&reply).contains(&note.number) {
                self.model
                    .breach(format!("machine {here} does not find {note}: {reply}"));
            }
            if reply.matches(&format!("| id {} ", note.id())).count() > 1 {
                self.model
                    .breach(format!("machine {here} shows {note} twice: {reply}"));
            }
            if !was_doomed {
                self.model.check_time(here, took);
            }
        }
        "search"
    }

    fn search_by_subject(&mut self) -> &'static str {
        let (team, service) = subject(&mut self.random);
        let mode = self.random.choice(["mix", "hybrid", "naive", "instant"]);
        let query = format!("Where did {team} move {service}?");
        self.show("memory_search", json!({"query": query, "mode": mode}));
        "search"
    }

    fn list(&mut self) -> &'static str {
        self.show("memory_list", json!({"limit": 50}));
        "list"
    }

    fn acknowledge(&self, note: &Note, reply: &str) {
        self.model.update(note.number, |note| {
            note.id = Some(saved_id(reply));
            note.saved.learn(note.machine);
        });
    }

    fn show(&mut self, tool: &str, arguments: Value) -> String {
        let asked = Instant::now();
        let reply = self.call(tool, arguments).text;
        self.model.check_shown(self.machine.number, asked, &reply);
        reply
    }

    /// A call that ends the note. `None` if it was refused, as it may be before a sync.
    fn call_about(&mut self, note: &Note, tool: &str, arguments: Value) -> Option<String> {
        let here = self.machine.number;
        let must_be_known = note.saved.by(here, Instant::now());
        self.model.update(note.number, |note| note.threats += 1);
        let reply = self.call(tool, arguments);
        if !reply.is_error {
            return Some(reply.text);
        }
        if must_be_known || !reply.text.contains(note.id()) {
            self.model.breach(format!(
                "machine {here} refuses {tool} on {note}: {}",
                reply.text
            ));
        }
        self.model.update(note.number, |note| note.threats -= 1);
        None
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        if std::mem::take(&mut self.is_doomed) {
            (self.gateway).begin("tools/call", json!({"name": tool, "arguments": arguments}));
            // A save takes a few milliseconds, and a forgetting some tens.
            thread::sleep(Duration::from_micros(2u64.pow(self.random.u32(8..16))));
            self.restart();
        }
        self.gateway.call(tool, arguments)
    }

    fn restart(&mut self) {
        if let Some(status) = self.gateway.process.0.try_wait().unwrap() {
            panic!(
                "a gateway ended by itself, {status}: {}",
                self.gateway.stderr()
            );
        }
        kill(&mut self.gateway.process);
        self.gateway = self.machine.sandbox.mcp();
    }
}

impl Drop for Agent<'_> {
    fn drop(&mut self) {
        kill(&mut self.gateway.process);
    }
}
