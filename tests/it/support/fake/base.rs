//! The documents of the fake, and the pipeline that takes them from accepted to processed.

use std::collections::BTreeMap;
use std::mem::take;

use chrono::{DateTime, TimeDelta, Utc};

use super::Version;
use super::index::Index;

/// A stage at which work can be held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// An insert has its 200 but no row yet, so a kill loses it.
    Arrival,
    /// Documents stay `processing`; the pipeline is busy, so deletions are refused.
    Indexing,
    /// A deletion has started and does not end; on 1.5, inserts get 409 meanwhile.
    Deletion,
}

#[derive(Clone)]
pub struct Stored {
    pub id: String,
    pub name: String,
    pub text: String,
    pub track_id: String,
    pub status: &'static str,
    pub created: DateTime<Utc>,
    pub updated: DateTime<Utc>,
    pub chunk_count: usize,
    /// Positions in the index.
    pub chunks: Vec<usize>,
    /// For a `dup-` row, the id and the track id of what it repeats.
    pub original: Option<(String, String)>,
}

pub struct Base {
    pub version: Version,
    /// By id.
    pub documents: BTreeMap<String, Stored>,
    pub index: Index,
    pub held: Vec<Stage>,
    /// The ids in the deletion that is running.
    pub deletion: Option<Vec<String>>,
    pub llm_down: bool,
    pub embedder_down: bool,
    pub llm_calls: u64,
    /// Documents that hold one of these never get indexed.
    pub poisons: Vec<String>,
    arrivals: Vec<Stored>,
    indexing: Vec<String>,
    clock: DateTime<Utc>,
}

impl Base {
    pub fn new(version: Version) -> Self {
        Self {
            version,
            documents: BTreeMap::new(),
            index: Index::default(),
            held: Vec::new(),
            deletion: None,
            llm_down: false,
            embedder_down: false,
            llm_calls: 0,
            poisons: Vec::new(),
            arrivals: Vec::new(),
            indexing: Vec::new(),
            clock: Utc::now(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.deletion.is_some() || !self.indexing.is_empty()
    }

    pub fn named(&self, name: &str) -> Option<&Stored> {
        let takes_its_name =
            |row: &Stored| row.original.is_none() || self.version != Version::V1_5_7;
        self.documents
            .values()
            .find(|row| row.name == name && takes_its_name(row))
    }

    pub fn holding(&self, text: &str) -> Option<&Stored> {
        self.documents
            .values()
            .find(|row| row.text == text && row.original.is_none())
    }

    /// Takes an insert in, and gives its track id.
    pub fn accept(&mut self, name: &str, text: &str) -> String {
        let document = self.draft(name, text);
        let track_id = document.track_id.clone();
        self.arrivals.push(document);
        self.advance();
        track_id
    }

    /// Puts a processed document in place, past every fault and hold.
    pub fn plant(&mut self, name: &str, text: &str) {
        let document = self.draft(name, text);
        let id = document.id.clone();
        self.llm_calls += 2 * document.chunk_count as u64;
        self.remove(&id);
        self.documents.insert(id.clone(), document);
        self.embed(&id);
        self.finish(&id, true);
    }

    pub fn start_deletion(&mut self, ids: Vec<String>) {
        // There the rows vanish while the deletion is still running.
        if self.version == Version::V1_5_4 {
            ids.iter().for_each(|id| self.remove(id));
        }
        self.deletion = Some(ids);
        self.advance();
    }

    pub fn remove(&mut self, id: &str) {
        self.indexing.retain(|other| other != id);
        for position in self
            .documents
            .remove(id)
            .into_iter()
            .flat_map(|row| row.chunks)
        {
            self.index.remove(position);
        }
    }

    /// Forgets the work in progress, as a killed process does.
    pub fn crash(&mut self) {
        self.arrivals.clear();
        self.indexing.clear();
        self.deletion = None;
    }

    /// Marks what is being indexed as processed, with none of its chunks stored.
    pub fn finish_without_chunks(&mut self) {
        for id in take(&mut self.indexing) {
            let mut row = self.documents[&id].clone();
            self.remove(&id);
            row.chunks.clear();
            self.documents.insert(id.clone(), row);
            self.finish(&id, true);
        }
    }

    /// Does all the work that is not held.
    pub fn advance(&mut self) {
        if self.deletion.is_some() && self.held.contains(&Stage::Deletion) {
            return;
        }
        self.deletion
            .take()
            .iter()
            .flatten()
            .for_each(|id| self.remove(id));
        if !self.held.contains(&Stage::Arrival) && !self.arrivals.is_empty() {
            take(&mut self.arrivals)
                .into_iter()
                .for_each(|document| self.admit(document));
            self.start_indexing();
        }
        if !self.held.contains(&Stage::Indexing) {
            take(&mut self.indexing)
                .iter()
                .for_each(|id| self.run_models(id));
        }
    }

    fn draft(&mut self, name: &str, text: &str) -> Stored {
        let now = self.tick();
        let identity = if self.version == Version::V1_4_16 {
            text
        } else {
            name
        };
        Stored {
            id: format!("doc-{:x}", md5::compute(identity)),
            name: name.to_owned(),
            text: text.to_owned(),
            track_id: format!(
                "insert_{}_{:08x}",
                now.format("%Y%m%d_%H%M%S"),
                now.timestamp_subsec_micros()
            ),
            status: "processing",
            created: now,
            updated: now,
            chunk_count: self.index.split(text).len(),
            chunks: Vec::new(),
            original: None,
        }
    }

    fn admit(&mut self, mut document: Stored) {
        if let Some(original) = self
            .documents
            .get(&document.id)
            .or_else(|| self.holding(&document.text))
        {
            if self.version == Version::V1_4_16 {
                return;
            }
            document.original = Some((original.id.clone(), original.track_id.clone()));
            document.id = format!("dup-{:x}", md5::compute(&document.track_id));
            (document.status, document.chunk_count) = ("failed", 0);
        }
        document.updated = self.tick();
        self.documents.insert(document.id.clone(), document);
    }

    /// An insert also resumes what a kill stranded and, before 1.5.7, retries what failed.
    fn start_indexing(&mut self) {
        let retries = self.version != Version::V1_5_7;
        let is_due = |row: &&Stored| {
            row.status == "processing"
                || (retries && row.status == "failed" && row.original.is_none())
        };
        let mut due: Vec<_> = self.documents.values().filter(is_due).collect();
        due.sort_by_key(|row| row.created);
        self.indexing = due.into_iter().map(|row| row.id.clone()).collect();
        for id in self.indexing.clone() {
            self.documents.get_mut(&id).unwrap().status = "processing";
            // 1.4.16 embeds first, so its chunks are found even if extraction then fails.
            if self.version == Version::V1_4_16 && !self.embedder_down {
                self.embed(&id);
            }
        }
    }

    fn run_models(&mut self, id: &str) {
        let row = &self.documents[id];
        self.llm_calls += 2 * row.chunk_count as u64;
        let is_unreadable = match self.version {
            Version::V1_4_16 => row.text.contains("<|endoftext|>"),
            _ => row.name.contains(".[") && row.name.contains("]."),
        };
        let is_poisoned =
            row.text.is_empty() || self.poisons.iter().any(|poison| row.text.contains(poison));
        let succeeds = !(self.llm_down || self.embedder_down || is_unreadable || is_poisoned);
        if succeeds {
            self.embed(id);
        }
        self.finish(id, succeeds);
    }

    fn embed(&mut self, id: &str) {
        let row = self.documents.get_mut(id).unwrap();
        if row.chunks.is_empty() {
            row.chunks = self.index.add(self.version, id, &row.name, &row.text);
        }
    }

    fn finish(&mut self, id: &str, succeeded: bool) {
        let now = self.tick();
        let row = self.documents.get_mut(id).unwrap();
        (row.status, row.updated) = (if succeeded { "processed" } else { "failed" }, now);
        if succeeded {
            row.chunks
                .iter()
                .for_each(|&position| self.index.extract_graph(position));
        }
    }

    /// Never the same twice, so that sorting by time is decided.
    fn tick(&mut self) -> DateTime<Utc> {
        self.clock = Utc::now().max(self.clock + TimeDelta::microseconds(1));
        self.clock
    }
}
