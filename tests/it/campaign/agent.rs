//! An agent with a gateway of its own. When the gateway dies in a call, it starts another and
//! makes the same call again, as a client would.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::machine::{ANCHOR, Machine, kill};
use super::model::{Model, Note, markers_in, subject};
use crate::support::mcp::{Mcp, Reply, saved_id};

pub enum Order {
    /// One operation, chosen with these dice.
    Work(Rng),
    Die,
    DieInNextCall,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Forget {
    Erases,
    Trashes,
}

pub struct Agent<'a> {
    pub number: usize,
    pub machine: &'a Machine,
    pub model: &'a Model,
    gateway: Mcp,
    forget: Forget,
    pub random: Rng,
    is_doomed: bool,
    /// Refused for a full disk or a damaged journal. An earlier try may have got through.
    refused: Vec<Change>,
}

/// A new note, the end of an old one, or both.
struct Change {
    new: Option<Note>,
    old: Option<Note>,
}

impl<'a> Agent<'a> {
    pub fn new(number: usize, machine: &'a Machine, forget: Forget, model: &'a Model) -> Self {
        Self {
            number,
            machine,
            model,
            gateway: start(machine, forget),
            forget,
            random: Rng::with_seed(0),
            is_doomed: false,
            refused: Vec::new(),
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

    /// With the faults over, makes again the changes that they got refused.
    pub fn catch_up(&mut self) {
        for change in std::mem::take(&mut self.refused) {
            self.make(change);
        }
        for Change { new, old } in self.refused.drain(..) {
            let (here, note) = (self.machine.number, new.or(old).unwrap());
            self.model
                .breach(format!("machine {here} still refuses {note}"));
        }
    }

    fn work(&mut self) {
        // A kill matters most in a call that writes.
        let roll = self.random.usize(..if self.is_doomed { 42 } else { 100 });
        let chosen = self.model.choose(&mut self.random);
        let (here, in_private) = (self.machine.number, self.random.usize(..12) == 0);
        let mut draft = |is_private| Some(self.model.draft(here, is_private, &mut self.random));
        let (new, old) = match (roll, chosen) {
            (0..20, _) | (_, None) => (draft(in_private), None),
            (_, Some(note)) if !note.may_be_on(here) => {
                return self.model.count(self.search_for(&note));
            }
            // What supersedes a private note is private without asking.
            (20..28, Some(old)) => (draft(old.is_private), Some(old)),
            (28..32, old) => (None, old),
            (32..36, Some(old)) if !old.is_private => {
                let new = draft(false).unwrap();
                return self.save_and_link(new, &old);
            }
            (36..42, _) if let Some(task) = self.model.choose_task(here, &mut self.random) => {
                return self.model.count(self.switch_task(&task));
            }
            (42..45, _) => {
                return self
                    .model
                    .count(self.machine.folder.change(&mut self.random));
            }
            (32..75, Some(note)) => return self.model.count(self.search_for(&note)),
            (75..95, _) => return self.model.count(self.search_by_subject()),
            _ => return self.model.count(self.list()),
        };
        if let Some(old) = &old {
            self.model.update(old.number, |note| {
                note.threats += 1;
                note.may_be_trashed |= new.is_none() && self.forget == Forget::Trashes;
            });
        }
        self.model.count(self.make(Change { new, old }));
    }

    fn save_and_link(&mut self, new: Note, old: &Note) {
        // The save goes as any other, and a kill is kept for the mark.
        let (number, is_doomed) = (new.number, std::mem::take(&mut self.is_doomed));
        let saved = self.make(Change {
            new: Some(new),
            old: None,
        });
        self.is_doomed = is_doomed;
        let new = self.model.notes()[number].clone();
        self.model.count(if new.id.is_some() {
            self.link(&new, old)
        } else {
            saved
        });
    }

    fn make(&mut self, change: Change) -> &'static str {
        let (here, asked) = (self.machine.number, Instant::now());
        let (done, reply) = match (&change.new, &change.old) {
            (Some(new), None)
                if !(self.is_doomed || new.is_private || new.is_anchored || new.is_task)
                    && self.random.usize(..20) == 0 =>
            {
                // As the agents' person, or theirs on another machine could not erase it.
                let output = self
                    .machine
                    .sandbox
                    .clone()
                    .erasing()
                    .run(&["save", &new.text]);
                let (is_error, text) = (output.code != Some(0), output.stdout + &output.stderr);
                ("save", Reply { text, is_error })
            }
            (Some(new), old) => {
                let arguments = json!({
                    "text": new.text,
                    "kind": if new.is_task { "task" } else { "fact" },
                    "supersedes": Vec::from_iter(old.iter().map(Note::id)),
                    "files": Vec::from_iter(new.is_anchored.then_some(ANCHOR)),
                    "private": new.is_private && old.is_none(),
                });
                let done = match old {
                    Some(_) => "supersede",
                    None if new.is_private => "private save",
                    None => "save",
                };
                (done, self.call("memory_save", arguments))
            }
            (None, old) => {
                let id = old.as_ref().unwrap().id();
                (
                    if self.forget == Forget::Erases {
                        "forget"
                    } else {
                        "trash"
                    },
                    self.call("memory_forget", json!({"id": id})),
                )
            }
        };
        if reply.is_error {
            return self.take_refusal(change, asked, &reply.text);
        }
        if let Some(new) = &change.new {
            self.model.update(new.number, |note| {
                note.id = Some(saved_id(&reply.text));
                note.saved.learn(here);
            });
        }
        if let Some(old) = &change.old {
            self.model
                .update(old.number, |old| match (&change.new, self.forget) {
                    (None, Forget::Erases) => old.forgotten.learn(here),
                    _ => old.superseded.learn(here),
                });
        }
        done
    }

    /// A refusal must name its cause, and the cause must be true.
    fn take_refusal(&mut self, change: Change, asked: Instant, reply: &str) -> &'static str {
        let (here, is_impaired) = (self.machine.number, self.machine.is_impaired());
        if is_impaired
            && ["disk is full", "damaged"]
                .iter()
                .any(|it| reply.contains(it))
        {
            self.refused.push(change);
            return "refused for the journal's trouble";
        }
        // A repaired journal knows others' notes again only after a listing.
        let may_be_unknown = |old: &&Note| {
            reply.contains(old.id())
                && (!old.saved.by(here, asked)
                    || (is_impaired && old.machine != here)
                    || self.model.notes()[old.number].may_be_trashed)
        };
        match change.old.as_ref().filter(may_be_unknown) {
            Some(old) => self.model.update(old.number, |note| note.threats -= 1),
            None => self
                .model
                .breach(format!("machine {here} refuses a change: {reply}")),
        }
        "refused as not known here yet, or trashed"
    }

    fn search_for(&mut self, note: &Note) -> &'static str {
        let (here, was_doomed, asked) = (self.machine.number, self.is_doomed, Instant::now());
        let reply = self.show("memory_search", json!({"query": note.marker()}));
        let took = asked.elapsed();
        if !note.may_be_on(here)
            || !note.saved.by(here, asked)
            || self.model.notes()[note.number].threats > 0
        {
            return "search";
        }
        let (is_impaired, has_lost) = (
            self.machine.is_impaired(),
            self.model.server_has_lost.load(SeqCst),
        );
        let is_held = note.machine == here || self.machine.has_mirror;
        let is_found = markers_in(&reply).contains(&note.number);
        // A backup that lacks only a few notes looks like their deletion, and the reply says so.
        let is_reported_missing = has_lost && reply.contains("left out of search");
        // What both the server and a damaged page have lost, this machine cannot know of.
        let is_beyond_knowing = note.machine != here && is_impaired && has_lost;
        let breach = if is_found {
            (reply.matches(&format!("| id {} ", note.id())).count() > 1).then_some("shows twice")
        } else if is_reported_missing || is_beyond_knowing {
            None
        } else if is_held && !is_impaired {
            Some("does not find")
        } else {
            let must_know = note.machine == here || self.model.server_finds_every_word;
            (must_know && reply.contains("No match")).then_some("says that nothing matches")
        };
        if let Some(breach) = breach {
            self.model
                .breach(format!("machine {here} {breach} {note}: {reply}"));
        }
        if is_held && is_found && !was_doomed && !is_impaired {
            self.model.check_time(here, took);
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

    fn show(&mut self, tool: &str, arguments: Value) -> String {
        let asked = Instant::now();
        let reply = self.call(tool, arguments).text;
        // Without its journal a gateway cannot know what is forgotten, and says that it has none.
        if !(self.machine.is_impaired() && reply.contains("local journal not searched")) {
            self.model.check_shown(self.machine.number, asked, &reply);
        }
        reply
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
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
        self.gateway = start(self.machine, self.forget);
    }
}

fn start(machine: &Machine, forget: Forget) -> Mcp {
    let setting = match forget {
        Forget::Erases => "erase",
        Forget::Trashes => "trash",
    };
    machine
        .sandbox
        .clone()
        .erasing()
        .env("LIGHTRAG_MCP_FORGET", setting)
        .mcp()
}

impl Drop for Agent<'_> {
    fn drop(&mut self) {
        kill(&mut self.gateway.process);
    }
}
