//! What every source gives, and the filter that it looks through.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::error::Error;
use crate::find::filter::Filter;
use crate::note::NoteId;
use crate::store::Record;
use crate::truth::Snapshot;

/// A long chain may match in every link; its best few say enough.
const PREDECESSORS_PER_NOTE: usize = 2;

/// A stretch of a note that a source holds worth reading.
pub struct Span {
    pub record: Record,
    pub extent: Extent,
    /// 1 for LightRAG's first place, less for its later ones, and 0 from any other source.
    pub server: f32,
    /// The note is about a file that the question names.
    pub is_about_file: bool,
}

pub enum Extent {
    /// Positions in the index.
    Blocks(Range<u32>),
    /// Text that the index does not hold.
    Chunk { position: Option<u32>, text: String },
}

impl Span {
    pub fn of(record: Record, blocks: Range<u32>) -> Self {
        Self {
            record,
            extent: Extent::Blocks(blocks),
            server: 0.0,
            is_about_file: false,
        }
    }

    /// A block with those around it.
    pub fn around(record: Record, block: u32) -> Self {
        Self::of(record, block.saturating_sub(1)..block + 2)
    }
}

/// Holds the index's keys to a filter, and remembers its answers.
pub struct Sieve<'a> {
    pub snapshot: &'a Snapshot<'a>,
    filter: &'a Filter,
    known: HashMap<i64, Option<Record>>,
    /// How many superseded notes have been taken for each successor.
    stood_for: HashMap<NoteId, usize>,
    passing: Option<HashSet<i64>>,
    /// How many notes the filter's fields, or the scope, have kept out.
    pub kept_out: usize,
}

impl<'a> Sieve<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>, filter: &'a Filter) -> Self {
        Self {
            snapshot,
            filter,
            known: HashMap::new(),
            stood_for: HashMap::new(),
            passing: None,
            kept_out: 0,
        }
    }

    /// The note, if it may be shown or lead to its successor. Better notes are asked for first.
    pub fn take(&mut self, key: i64) -> Result<Option<&Record>, Error> {
        if self
            .passing
            .as_ref()
            .is_some_and(|keys| !keys.contains(&key))
        {
            return Ok(None);
        }
        if !self.known.contains_key(&key) {
            let record = self.look_up(key)?;
            self.known.insert(key, record);
        }
        Ok(self.known.get(&key).and_then(Option::as_ref))
    }

    /// The keys of all the notes that pass the filter's fields. It reads a little of every note, so it
    /// is for when the best of all have been kept out.
    pub fn passing(&mut self) -> Result<&HashSet<i64>, Error> {
        let keys = match self.passing.take() {
            Some(keys) => keys,
            None => (self.snapshot.reader())
                .records()
                .keys_passing(!self.filter.without_commits, |note| {
                    self.filter.passes(self.snapshot, note)
                })?,
        };
        Ok(self.passing.insert(keys))
    }

    fn look_up(&mut self, key: i64) -> Result<Option<Record>, Error> {
        let snapshot = self.snapshot;
        let record = snapshot.reader().records().record_by_key(key)?;
        let Some(record) = record.filter(|it| self.filter.passes(snapshot, &it.note)) else {
            self.kept_out += 1;
            return Ok(None);
        };
        if !snapshot.uses_text(&record) || !self.filter.admits(snapshot, &record)? {
            return Ok(None);
        }
        let validity = snapshot.validity_of(record.note.id)?;
        let has_room = match validity.successors(record.note.id) {
            None => true,
            Some(successors) => successors.first().is_some_and(|successor| {
                let count = self.stood_for.entry(*successor).or_default();
                *count += 1;
                *count <= PREDECESSORS_PER_NOTE
            }),
        };
        Ok(has_room.then_some(record))
    }
}
