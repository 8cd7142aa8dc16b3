//! One note's text for the judge: blocks from the index, and LightRAG's chunks where it has none.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::sources::meaning::{Closeness, Sense};
use super::sources::{Extent, Span};
use crate::embed::Vector;
use crate::error::Error;
use crate::note::NoteId;
use crate::store::Record;
use crate::text::rank::{Matcher, Outline, Paragraph, Piece, Weights, Words};
use crate::text::{self, Query};
use crate::truth::Snapshot;

/// A note of at most this many characters is judged and shown whole: the reason for a decision is
/// rarely in the sentence that matched.
const SHORT_NOTE: usize = 1300;
const PROBE_CHARS: usize = 40;
const USUAL_BLOCK_CHARS: usize = 550;
/// How many blocks back a passage's heading, or the head of its table, is looked for.
const TITLE_REACH: u32 = 60;

pub struct Gathered {
    pub record: Record,
    pieces: BTreeMap<u32, String>,
    /// Chunks that the index does not hold, each after what LightRAG's place for it is worth.
    loose: Vec<(f32, Option<u32>, String)>,
    /// The same worth for blocks.
    pub server: BTreeMap<u32, f32>,
    pub is_about_file: bool,
    /// The superseded notes that led to it.
    pub stands_for: BTreeSet<NoteId>,
    /// `None` until it is read, and again when more of its text comes.
    pub reading: Option<Reading>,
}

/// What is in hand of a note, held against one question.
pub struct Reading {
    pub outline: Outline,
    /// For each paragraph.
    pub words: Vec<Words>,
    /// For each paragraph too, once it has been measured.
    pub closeness: Vec<Option<Closeness>>,
    /// Of a short note's parts together.
    pub whole: Option<Closeness>,
    /// About how many characters the entire note has.
    pub length: usize,
    pub from_start: bool,
    pub to_end: bool,
    pub is_short: bool,
    pub is_latin: bool,
}

impl Gathered {
    /// A note of up to this many blocks is read whole; a longer one, around its hits.
    pub const WHOLE_BLOCKS: u32 = 12;

    pub fn new(record: Record) -> Self {
        Self {
            record,
            pieces: BTreeMap::new(),
            loose: Vec::new(),
            server: BTreeMap::new(),
            is_about_file: false,
            stands_for: BTreeSet::new(),
            reading: None,
        }
    }

    pub fn add(&mut self, snapshot: &Snapshot<'_>, span: Span) -> Result<(), Error> {
        self.is_about_file |= span.is_about_file;
        match span.extent {
            Extent::Blocks(positions) => {
                self.load(snapshot, positions.clone())?;
                for position in positions.filter(|_| span.server > 0.0) {
                    self.server.entry(position).or_insert(span.server);
                }
            }
            Extent::Chunk { position, text } => {
                if snapshot.has_whole_text(&self.record) {
                    // The document has changed since it was mirrored.
                    self.pieces.clear();
                    self.record.whole = false;
                }
                self.loose.push((span.server, position, text));
                self.reading = None;
            }
        }
        Ok(())
    }

    pub fn read(
        &mut self,
        snapshot: &Snapshot<'_>,
        query: &Query,
        weights: &Weights,
        matcher: &mut Matcher<'_>,
    ) -> Result<(), Error> {
        if self.reading.is_some() {
            return Ok(());
        }
        self.load_titles(snapshot)?;
        let (record, is_loose) = (&self.record, !self.loose.is_empty());
        let is_held = snapshot.has_whole_text(record) && !is_loose;
        let mut pieces = Vec::from_iter(self.pieces.iter().map(|(position, text)| Piece {
            position: *position,
            text: text.clone(),
        }));
        let mut from_start = self.pieces.contains_key(&0);
        let mut to_end = is_held && self.pieces.contains_key(&record.blocks.saturating_sub(1));
        if is_loose {
            to_end = record
                .chunks
                .is_some_and(|count| self.loose.len() >= count as usize);
            from_start = to_end
                || self
                    .loose
                    .iter()
                    .any(|(_, position, _)| *position == Some(0));
            (pieces, self.server) = with_loose_chunks(pieces, &self.loose);
        }
        let is_whole =
            from_start && to_end && pieces.is_sorted_by(|a, b| a.position + 1 == b.position);
        let in_hand: usize = pieces.iter().map(|piece| piece.text.chars().count()).sum();
        let length = in_hand.max(if is_whole {
            0
        } else {
            record.blocks as usize * USUAL_BLOCK_CHARS
        });
        let outline = Outline::new(&pieces, is_held, record.note.title(), matcher);
        // Sections make a document, however short. A title alone does not.
        let has_sections = (outline.paragraphs.iter().skip(1)).any(|it| outline.is_heading(it));
        self.reading = Some(Reading {
            words: weights.words(query, &outline, length),
            closeness: Vec::new(),
            whole: None,
            outline,
            length,
            from_start,
            to_end,
            is_latin: pieces
                .first()
                .is_none_or(|piece| text::is_latin(&piece.text)),
            is_short: is_whole && length <= SHORT_NOTE && !has_sections,
        });
        Ok(())
    }

    /// Adds to the reading how close each paragraph is in meaning. Loose chunks have no vectors.
    pub fn measure(&mut self, snapshot: &Snapshot<'_>, sense: &Sense) -> Result<(), Error> {
        let is_due = |it: &&mut Reading| it.closeness.is_empty() && self.loose.is_empty();
        let Some((key, reading)) = self.record.key.zip(self.reading.as_mut().filter(is_due)) else {
            return Ok(());
        };
        let (reader, mut units) = (snapshot.reader(), Vec::new());
        for run in Vec::from_iter(self.pieces.keys().copied()).chunk_by(|a, b| a + 1 == *b) {
            let first = run.first().copied().unwrap_or_default();
            let blocks = first..first + run.len() as u32;
            units.extend((reader.units()).units_of(key, blocks, sense.embedding.model)?);
        }
        let measured = Vec::from_iter(
            (units.iter()).map(|(unit, vector)| (unit, sense.closeness(key, vector))),
        );
        let closeness = |paragraph: &Paragraph| {
            let mut its = measured
                .iter()
                .filter(|(unit, _)| unit.block == paragraph.piece);
            let last = its.clone().next_back();
            its.find(|(unit, _)| paragraph.offset < unit.bytes.end)
                .or(last)
                .map(|it| it.1)
        };
        reading.closeness = reading.outline.paragraphs.iter().map(closeness).collect();
        reading.whole = (reading.is_short && units.len() > 1)
            .then(|| sense.closeness(key, &Vector::sum(units.iter().map(|it| &it.1))));
        Ok(())
    }

    fn load(&mut self, snapshot: &Snapshot<'_>, positions: Range<u32>) -> Result<(), Error> {
        let mut wanted = match self.record.blocks {
            blocks @ ..=Self::WHOLE_BLOCKS => 0..blocks,
            blocks => positions.start..positions.end.min(blocks),
        };
        if let Some(first) = wanted.find(|position| !self.pieces.contains_key(position)) {
            for block in snapshot.blocks(&self.record, first..wanted.end)? {
                self.pieces.insert(block.position, block.text);
                self.reading = None;
            }
        }
        Ok(())
    }

    /// Adds the blocks with the heading, and with the table's head, that each run stands under.
    fn load_titles(&mut self, snapshot: &Snapshot<'_>) -> Result<(), Error> {
        let Some(key) = self
            .record
            .key
            .filter(|_| self.record.blocks > Self::WHOLE_BLOCKS)
        else {
            return Ok(());
        };
        let mut gap_start = 0;
        for start in self.pieces.keys().copied().collect::<Vec<_>>() {
            let gap = gap_start.max(start.saturating_sub(TITLE_REACH))..start;
            gap_start = start + 1;
            if gap.is_empty() {
                continue;
            }
            let heading = snapshot
                .reader()
                .index()
                .last_block_with_heading(key, gap.clone())?;
            for position in heading.into_iter().chain(self.table_start(snapshot, gap)?) {
                self.load(snapshot, position..position + 1)?;
            }
        }
        Ok(())
    }

    /// The block of `gap` in which the table starts that goes on after it.
    fn table_start(&self, snapshot: &Snapshot<'_>, gap: Range<u32>) -> Result<Option<u32>, Error> {
        if !self
            .pieces
            .get(&gap.end)
            .is_some_and(|piece| text::is_table_row(piece))
        {
            return Ok(None);
        }
        let mut start = None;
        for block in snapshot.blocks(&self.record, gap)?.into_iter().rev() {
            if !block.text.lines().last().is_some_and(text::is_table_row) {
                break;
            }
            start = Some(block.position);
            if !block.text.lines().all(text::is_table_row) {
                break;
            }
        }
        Ok(start)
    }
}

/// The chunks without their overlaps, then the local blocks that they do not repeat; and what LightRAG's
/// place is worth for each.
fn with_loose_chunks(
    local: Vec<Piece>,
    loose: &[(f32, Option<u32>, String)],
) -> (Vec<Piece>, BTreeMap<u32, f32>) {
    let runs = text::stitch(
        loose
            .iter()
            .map(|(_, at, text)| (*at, text.clone()))
            .collect(),
        None,
    );
    let repeated = |piece: &Piece| runs.iter().any(|run| run.contains(piece.text.trim()));
    let extra: Vec<Piece> = local.into_iter().filter(|piece| !repeated(piece)).collect();
    let (mut pieces, mut worth) = (Vec::new(), BTreeMap::new());
    let mut position = 0;
    for run in &runs {
        for block in text::blocks(run) {
            let middle: String = block
                .chars()
                .skip(block.chars().count() / 2)
                .take(PROBE_CHARS)
                .collect();
            let origin = loose
                .iter()
                .find(|(_, _, chunk)| chunk.contains(middle.trim()));
            worth.extend(origin.map(|(server, ..)| (position, *server)));
            pieces.push(Piece {
                position,
                text: block.to_owned(),
            });
            position += 1;
        }
        position += 1;
    }
    pieces.extend(extra.into_iter().map(|p| Piece {
        position: p.position + position,
        ..p
    }));
    (pieces, worth)
}
