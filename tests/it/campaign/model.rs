//! What was acknowledged, on which machine and when, and what a reply may therefore show.
//!
//! Every sentence of a note holds the note's own marker, a word that no other text has, so any
//! trace of the note in a reply, a file or the server is plain to see.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::MACHINES;
use super::marks::Closed;

/// No id holds a `u`.
const MARKER_START: &str = "uq";
/// With no vowels, so that no stemmer changes a marker.
const MARKER_LETTERS: &[u8; 16] = b"bcdfghjklmnprtvw";
const MARKER_PLACES: usize = 5;
const TEAMS: [&str; 6] = ["Orion", "Vega", "Lyra", "Draco", "Altair", "Sirius"];
const SERVICES: [&str; 6] = [
    "Billing", "Ledger", "Gateway", "Mailer", "Archive", "Planner",
];
/// Half of all choices fall on the latest notes, which are still on their way.
const LATEST: usize = 12;
const MOST_BREACHES_SHOWN: usize = 20;
/// On a graph line in which the old fact cannot be told from the new.
const IN_DOUBT: &str = "[may be outdated]";

pub struct Model {
    notes: Mutex<Vec<Note>>,
    /// The id of each acknowledged mark, and whether it is said of a private note.
    pub marks: Mutex<Vec<(String, bool)>>,
    tally: Mutex<Tally>,
    search_limit: Option<Duration>,
    pub server_finds_every_word: bool,
    /// It has been wiped or restored since the last audit.
    pub server_has_lost: AtomicBool,
}

#[derive(Clone)]
pub struct Note {
    pub number: usize,
    pub text: String,
    pub machine: usize,
    pub is_private: bool,
    /// It was saved with a file of the repository.
    pub is_anchored: bool,
    pub is_task: bool,
    pub closed: Closed,
    /// The gateways that have closed or reopened it since the last audit.
    pub speakers: BTreeSet<usize>,
    /// A mark on it was refused, and may have got through before. The audit settles it.
    pub may_be_superseded: bool,
    /// `None` until the save is acknowledged.
    pub id: Option<String>,
    pub saved: Known,
    /// Or put in the trash, which hides it just the same.
    pub superseded: Known,
    pub forgotten: Known,
    /// Calls that may have superseded or forgotten it, on any machine.
    pub threats: usize,
    /// One of them was for the trash, where agents can no longer change it.
    pub may_be_trashed: bool,
    /// Nothing has happened to it since the last audit.
    pub is_audited: bool,
}

/// Since when each machine must know a fact: from its own acknowledgement, or from a sync.
#[derive(Clone, Copy, Default)]
pub struct Known([Option<Instant>; MACHINES]);

#[derive(Default)]
struct Tally {
    counts: BTreeMap<&'static str, usize>,
    search_times: Vec<Duration>,
    breaches: Vec<String>,
}

impl Model {
    pub fn new(search_limit: Option<Duration>, server_finds_every_word: bool) -> Self {
        Self {
            notes: Mutex::default(),
            marks: Mutex::default(),
            tally: Mutex::default(),
            search_limit,
            server_finds_every_word,
            server_has_lost: AtomicBool::new(false),
        }
    }

    pub fn notes(&self) -> MutexGuard<'_, Vec<Note>> {
        self.notes.lock().unwrap()
    }

    /// A note that is about to be saved. Some outgrow the listing's summary, and a few a chunk.
    pub fn draft(&self, machine: usize, is_private: bool, random: &mut Rng) -> Note {
        let mut notes = self.notes();
        let sentences = match random.usize(..50) {
            0 => 130,
            1..6 => 8,
            _ => 1,
        };
        let marker = marker(notes.len());
        let (team, service) = subject(random);
        let sentence = |step| format!("{team} moved {service} to build {marker} in step {step}.");
        let note = Note {
            number: notes.len(),
            text: (1..=sentences).map(sentence).collect::<Vec<_>>().join(" "),
            machine,
            is_private,
            is_anchored: random.usize(..8) == 0,
            is_task: random.usize(..4) == 0,
            closed: Closed::No,
            speakers: BTreeSet::new(),
            may_be_superseded: false,
            id: None,
            saved: Known::default(),
            superseded: Known::default(),
            forgotten: Known::default(),
            threats: 0,
            may_be_trashed: false,
            is_audited: false,
        };
        notes.push(note.clone());
        note
    }

    /// Any acknowledged note, whatever has become of it.
    pub fn choose(&self, random: &mut Rng) -> Option<Note> {
        let notes = self.notes();
        let reach = if random.bool() { LATEST } else { notes.len() };
        let note = random.choice(&notes[notes.len().saturating_sub(reach)..])?;
        note.id.is_some().then(|| note.clone())
    }

    /// One of the latest tasks, so that gateways often speak of the same one.
    pub fn choose_task(&self, machine: usize, random: &mut Rng) -> Option<Note> {
        let notes = self.notes();
        let is_task = |note: &&Note| note.is_task && note.id.is_some() && note.may_be_on(machine);
        let reach = if random.bool() { LATEST } else { notes.len() };
        random
            .choice(Vec::from_iter(
                notes.iter().rev().filter(is_task).take(reach),
            ))
            .cloned()
    }

    pub fn update(&self, number: usize, change: impl FnOnce(&mut Note)) {
        let note = &mut self.notes()[number];
        note.is_audited = false;
        change(note);
    }

    /// For a reply that shows only what is current, to a call made at `asked`.
    pub fn check_shown(&self, machine: usize, asked: Instant, reply: &str) {
        for line in reply.lines() {
            for number in markers_in(line) {
                let note = self.notes()[number].clone();
                if !note.may_be_on(machine) {
                    self.breach(format!("machine {machine} shows private {note}: {line}"));
                } else if note.forgotten.by(machine, asked) {
                    self.breach(format!("machine {machine} shows forgotten {note}: {line}"));
                } else if note.superseded.by(machine, asked) && !line.contains(IN_DOUBT) {
                    self.breach(format!("machine {machine} shows superseded {note}: {line}"));
                }
            }
        }
    }

    /// For a search that local notes match.
    pub fn check_time(&self, machine: usize, took: Duration) {
        self.tally.lock().unwrap().search_times.push(took);
        if self.search_limit.is_some_and(|limit| took > limit) {
            self.breach(format!("a search on machine {machine} took {took:.2?}"));
        }
    }

    pub fn count(&self, what: &'static str) {
        *self.tally.lock().unwrap().counts.entry(what).or_default() += 1;
    }

    pub fn operations(&self) -> usize {
        self.tally.lock().unwrap().counts.values().sum()
    }

    pub fn breach(&self, what: String) {
        self.tally.lock().unwrap().breaches.push(what);
    }

    #[track_caller]
    pub fn assert_promises_kept(&self, seed: u64) {
        let breaches = &self.tally.lock().unwrap().breaches;
        let shown = &breaches[..breaches.len().min(MOST_BREACHES_SHOWN)];
        let count = breaches.len();
        assert!(
            count == 0,
            "seed {seed}: {count} broken promises:\n{}",
            shown.join("\n")
        );
    }

    pub fn summary(&self) -> String {
        let tally = &mut *self.tally.lock().unwrap();
        let times = &mut tally.search_times;
        times.sort_unstable();
        assert!(!times.is_empty(), "no search was for a local note");
        format!(
            "{} operations: {:?}\n{} searches for a local note: median {} ms, slowest {} ms, limit {:?}",
            tally.counts.values().sum::<usize>(),
            tally.counts,
            times.len(),
            times[times.len() / 2].as_millis(),
            times[times.len() - 1].as_millis(),
            self.search_limit,
        )
    }
}

impl Note {
    pub fn may_be_on(&self, machine: usize) -> bool {
        !self.is_private || self.machine == machine
    }

    pub fn marker(&self) -> String {
        marker(self.number)
    }

    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or("unacknowledged")
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (id, marker, machine) = (self.id(), self.marker(), self.machine);
        write!(
            formatter,
            "note {id} ({marker}, saved on machine {machine})"
        )
    }
}

impl Known {
    pub fn learn(&mut self, machine: usize) {
        self.0[machine].get_or_insert_with(Instant::now);
    }

    pub fn by(&self, machine: usize, moment: Instant) -> bool {
        self.0[machine].is_some_and(|since| since <= moment)
    }

    pub fn is_true(&self) -> bool {
        self.0.iter().any(Option::is_some)
    }

    /// Every machine has synced.
    pub fn spread(&mut self) {
        if self.is_true() {
            (0..MACHINES).for_each(|machine| self.learn(machine));
        }
    }
}

/// A team and a service, which the graph takes for entities that many notes share.
pub fn subject(random: &mut Rng) -> (&'static str, &'static str) {
    (
        random.choice(TEAMS).unwrap(),
        random.choice(SERVICES).unwrap(),
    )
}

/// The numbers of the notes whose markers stand in the text.
pub fn markers_in(text: &str) -> BTreeSet<usize> {
    let number = |rest: &str| {
        let mut letters = rest.as_bytes().get(..MARKER_PLACES)?.iter();
        letters.try_fold(0, |number, letter| {
            Some(16 * number + MARKER_LETTERS.iter().position(|known| known == letter)?)
        })
    };
    text.split(MARKER_START)
        .skip(1)
        .filter_map(number)
        .collect()
}

fn marker(number: usize) -> String {
    let letter = |place| char::from(MARKER_LETTERS[(number >> (4 * place)) & 15]);
    let letters: String = (0..MARKER_PLACES).rev().map(letter).collect();
    format!("{MARKER_START}{letters}")
}
