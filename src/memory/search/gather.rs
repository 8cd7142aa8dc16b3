//! Turns hits in the index and LightRAG's chunks into ranked notes, each once, with successors in
//! place of what they supersede.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::{Findings, FoundNote};
use crate::lightrag::Chunk;
use crate::memory::standings::Moment;
use crate::memory::view::View;
use crate::memory::{Error, State};
use crate::note::{NoteId, Project};
use crate::store::Record;
use crate::text::rank::{self, Candidate, Passage, Pick, Piece};
use crate::text::{self, Query};

/// A note of up to this many blocks is ranked whole; a longer one, around its hits.
const WHOLE_NOTE_BLOCKS: u32 = 12;
const CURRENT_PROJECT_BOOST: f32 = 1.15;
/// A long chain may match in every link; its best few say enough.
const PREDECESSORS_PER_NOTE: usize = 2;
/// Successors whose text is not held here are still named, up to this many.
const TEXTLESS_NOTES: usize = 3;
const PROBE_CHARS: usize = 40;

/// Where the query's terms stand in the index, among the notes that may be shown.
#[derive(Default)]
pub struct Hits {
    /// Best note first, each with the positions of its best blocks.
    notes: Vec<(NoteId, Vec<u32>)>,
    weights: Option<Vec<f32>>,
    /// The share of the query's weight in terms that no note has.
    pub unknown_share: f32,
}

/// A note and the parts of its text that are worth ranking.
struct Gathered {
    record: Record,
    pieces: BTreeMap<u32, Piece>,
    /// Chunks that the index does not hold, with their ranks.
    loose: Vec<(usize, Option<u32>, String)>,
}

impl Hits {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }
}

impl View<'_> {
    pub(super) fn hits(&self, query: &Query, project: Option<&Project>) -> Result<Hits, Error> {
        let postings = query.terms().iter().map(|term| self.reader.postings(term));
        let postings = postings.collect::<Result<Vec<_>, _>>()?;
        let totals = self.reader.index_totals()?;
        let indexed = totals.notes > 0;
        let (blocks, weights) = rank::best_blocks(&postings, totals);
        let unknown = weights
            .iter()
            .zip(&postings)
            .filter(|(_, places)| places.is_empty());
        let unknown_share =
            unknown.map(|(weight, _)| weight).sum::<f32>() / weights.iter().sum::<f32>();
        let mut notes: Vec<(NoteId, Vec<u32>)> = Vec::new();
        let mut places: HashMap<i64, Option<usize>> = HashMap::new();
        let mut stood_for: HashMap<NoteId, usize> = HashMap::new();
        let mut taken = 0;
        for hit in blocks {
            let place = match places.entry(hit.note) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(_) if notes.len() >= rank::NOTES_WANTED => break,
                Entry::Vacant(new) => {
                    let id = self.worth_gathering(hit.note, project, &mut stood_for)?;
                    notes.extend(id.map(|id| (id, Vec::new())));
                    *new.insert(id.map(|_| notes.len() - 1))
                }
            };
            if let Some((_, positions)) = place.and_then(|place| notes.get_mut(place)) {
                positions.push(hit.block);
                taken += 1;
                if taken >= rank::BLOCKS_WANTED {
                    break;
                }
            }
        }
        Ok(Hits {
            notes,
            weights: indexed.then_some(weights),
            unknown_share,
        })
    }

    pub(super) fn find(
        &self,
        query: &Query,
        hits: &Hits,
        chunks: &[Chunk],
        project: Option<&Project>,
    ) -> Result<Findings, Error> {
        let mut shown: Vec<(Gathered, Vec<Gathered>)> = Vec::new();
        let mut superseded = Vec::new();
        for note in self.gather(hits, chunks, project)? {
            match self.state_by_links(&note.record.note)? {
                State::Superseded => superseded.push(note),
                _ => shown.push((note, Vec::new())),
            }
        }
        for old in superseded {
            for record in self
                .successors(old.record.note.id)?
                .into_iter()
                .filter(|r| !(r.missing && r.in_journal))
            {
                if !shown
                    .iter()
                    .any(|(note, _)| note.record.note.id == record.note.id)
                {
                    let mut successor = Gathered::new(record.clone());
                    self.load(&mut successor, 0..WHOLE_NOTE_BLOCKS)?;
                    shown.push((successor, Vec::new()));
                }
                let found = shown
                    .iter_mut()
                    .find(|(note, _)| note.record.note.id == record.note.id);
                if let Some((_, olds)) =
                    found.filter(|(_, olds)| olds.len() < PREDECESSORS_PER_NOTE)
                {
                    olds.push(old.copy());
                }
            }
        }
        self.rank(query, hits, shown)
    }

    fn worth_gathering(
        &self,
        key: i64,
        project: Option<&Project>,
        stood_for: &mut HashMap<NoteId, usize>,
    ) -> Result<Option<NoteId>, Error> {
        let Some(record) = self.reader.record_by_key(key)? else {
            return Ok(None);
        };
        if !self.uses_text(&record) || !self.may_match(&record, project)? {
            return Ok(None);
        }
        let id = record.note.id;
        let Some(successors) = self.standings()?.successors(id) else {
            return Ok(Some(id));
        };
        Ok(successors.first().and_then(|successor| {
            let count = stood_for.entry(*successor).or_default();
            *count += 1;
            (*count <= PREDECESSORS_PER_NOTE).then_some(id)
        }))
    }

    /// Whether the note may be shown, or lead to its successor.
    fn may_match(&self, record: &Record, project: Option<&Project>) -> Result<bool, Error> {
        let existed =
            matches!(self.moment, Moment::Now(_)) || self.moment.has_reached(&record.note);
        let gone = matches!(self.state(record)?, State::Forgotten | State::Missing);
        Ok(existed && !gone && record.note.is_in(project))
    }

    fn gather(
        &self,
        hits: &Hits,
        chunks: &[Chunk],
        project: Option<&Project>,
    ) -> Result<Vec<Gathered>, Error> {
        let mut notes: Vec<Gathered> = Vec::new();
        for (id, positions) in &hits.notes {
            // Checked again: it may have been forgotten while LightRAG was awaited.
            if let Some(record) = self.get(*id)?
                && self.may_match(&record, project)?
            {
                let mut note = Gathered::new(record);
                for position in positions {
                    self.load(&mut note, position.saturating_sub(1)..position + 2)?;
                }
                notes.push(note);
            }
        }
        let (mut seen, mut server_rank) = (HashSet::new(), 0);
        for chunk in chunks
            .iter()
            .filter(|chunk| seen.insert((&chunk.name, &chunk.text)))
        {
            let Some(mut record) = self.identify(&chunk.name, &chunk.id)? else {
                continue;
            };
            if !self.may_match(&record, project)? {
                continue;
            }
            if record.key.is_none() {
                record.note.read_header(&chunk.text);
            }
            let id = record.note.id;
            if !notes.iter().any(|note| note.record.note.id == id) {
                notes.push(Gathered::new(record));
            }
            if let Some(note) = notes.iter_mut().find(|note| note.record.note.id == id) {
                self.add_chunk(note, chunk, server_rank)?;
                server_rank += 1;
            }
        }
        Ok(notes)
    }

    /// Marks the chunk's place in the local text, or keeps the chunk itself if it has none.
    fn add_chunk(
        &self,
        note: &mut Gathered,
        chunk: &Chunk,
        server_rank: usize,
    ) -> Result<(), Error> {
        let text = note.record.note.text_of(&chunk.text);
        let held = self.has_whole_text(&note.record);
        let start = if held {
            self.locate(&note.record, &text)?
        } else {
            None
        };
        // The journal is the truth, even where LightRAG changed the text beyond recognition.
        let Some(start) = start.or(note.record.in_journal.then_some(0)) else {
            if held {
                // The document has changed since it was mirrored.
                note.pieces.clear();
                note.record.whole = false;
            }
            note.loose.push((server_rank, chunk.position, text));
            return Ok(());
        };
        let mut covered = 0;
        for position in start..note.record.blocks {
            self.load(note, position..position + 1)?;
            if let Some(piece) = note.pieces.get_mut(&position) {
                piece.server_rank.get_or_insert(server_rank);
                covered += piece.text.len();
            }
            if covered >= text.len() {
                break;
            }
        }
        Ok(())
    }

    /// The block in which a chunk starts. One probe may straddle two blocks, so there are two.
    fn locate(&self, record: &Record, chunk: &str) -> Result<Option<u32>, Error> {
        let Some(key) = record.key else {
            return Ok(None);
        };
        for skip in [0, PROBE_CHARS] {
            let probe: String = chunk.chars().skip(skip).take(PROBE_CHARS).collect();
            let probe = probe.trim();
            if !probe.is_empty()
                && let Some(position) = self.reader.block_containing(key, probe)?
            {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn load(&self, note: &mut Gathered, positions: Range<u32>) -> Result<(), Error> {
        let blocks = note.record.blocks;
        let mut wanted = if blocks <= WHOLE_NOTE_BLOCKS {
            0..blocks
        } else {
            positions.start..positions.end.min(blocks)
        };
        if let Some(first) = wanted.find(|position| !note.pieces.contains_key(position)) {
            for block in self.blocks(&note.record, first..wanted.end)? {
                let piece = Piece {
                    position: block.position,
                    text: block.text,
                    server_rank: None,
                };
                note.pieces.entry(block.position).or_insert(piece);
            }
        }
        Ok(())
    }

    fn rank(
        &self,
        query: &Query,
        hits: &Hits,
        shown: Vec<(Gathered, Vec<Gathered>)>,
    ) -> Result<Findings, Error> {
        let (mut candidates, mut notes) = (Vec::new(), Vec::new());
        for (note, olds) in shown {
            let card = self.card(&note.record)?;
            let mut replaces: Vec<NoteId> = olds.iter().map(|old| old.record.note.id).collect();
            if replaces.is_empty() {
                replaces.clone_from(&card.note.supersedes);
            }
            let (mut candidate, from_start, to_end) = self.candidate(note);
            candidate.stands_for = olds.into_iter().map(|old| self.candidate(old).0).collect();
            candidates.push(candidate);
            notes.push(FoundNote {
                card,
                replaces,
                passages: Vec::new(),
                from_start,
                to_end,
            });
        }
        let ranking = rank::rank(query, hits.weights.as_deref(), &candidates);
        let mut picks = Vec::new();
        for (candidate, (note, passages)) in notes.iter_mut().zip(ranking.passages).enumerate() {
            note.passages = passages;
            if note.passages.is_empty() && !note.replaces.is_empty() && picks.len() < TEXTLESS_NOTES
            {
                note.passages.push(Passage {
                    text: String::new(),
                    follows_previous: false,
                });
                let score = ranking.picks.first().map_or(1.0, |best| best.score);
                picks.push(Pick {
                    candidate,
                    passages: 0..1,
                    score,
                });
            }
        }
        picks.extend(ranking.picks);
        Ok(Findings {
            notes,
            picks,
            ..Findings::default()
        })
    }

    /// Also whether its pieces reach the start and the end of the note.
    fn candidate(&self, note: Gathered) -> (Candidate, bool, bool) {
        let Gathered {
            record,
            pieces,
            loose,
        } = note;
        let held = self.has_whole_text(&record);
        let (pieces, from_start, to_end) = if loose.is_empty() {
            let from_start = pieces.contains_key(&0);
            let to_end = held && pieces.contains_key(&record.blocks.saturating_sub(1));
            (pieces.into_values().collect(), from_start, to_end)
        } else {
            let all = record
                .chunks
                .is_some_and(|count| loose.len() >= count as usize);
            let from_start = all || loose.iter().any(|(_, position, _)| *position == Some(0));
            (with_loose_chunks(pieces, loose), from_start, all)
        };
        let contiguous = pieces.is_sorted_by(|a: &Piece, b: &Piece| a.position + 1 == b.position);
        let candidate = Candidate {
            pieces,
            whole: from_start && to_end && contiguous,
            boost: if self.in_current_project(&record.note) {
                CURRENT_PROJECT_BOOST
            } else {
                1.0
            },
            stands_for: Vec::new(),
            label: match record.note.date {
                Some(date) => format!("{} {}", record.note.title(), date.format("%F")),
                None => record.note.title().to_owned(),
            },
        };
        (candidate, from_start, to_end)
    }
}

impl Gathered {
    fn new(record: Record) -> Self {
        Self {
            record,
            pieces: BTreeMap::new(),
            loose: Vec::new(),
        }
    }

    fn copy(&self) -> Self {
        Self {
            record: self.record.clone(),
            pieces: self.pieces.clone(),
            loose: self.loose.clone(),
        }
    }
}

/// The chunks without their overlaps, then the local blocks that they do not repeat.
fn with_loose_chunks(
    local: BTreeMap<u32, Piece>,
    loose: Vec<(usize, Option<u32>, String)>,
) -> Vec<Piece> {
    let runs = text::stitch(
        loose
            .iter()
            .map(|(_, at, text)| (*at, text.clone()))
            .collect(),
    );
    let repeated = |piece: &Piece| runs.iter().any(|run| run.contains(piece.text.trim()));
    let extra: Vec<Piece> = local
        .into_values()
        .filter(|piece| !repeated(piece))
        .collect();
    let mut pieces = Vec::new();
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
            let server_rank = origin.map(|(rank, ..)| *rank);
            pieces.push(Piece {
                position,
                text: block.to_owned(),
                server_rank,
            });
            position += 1;
        }
        position += 1;
    }
    pieces.extend(extra.into_iter().map(|p| Piece {
        position: p.position + position,
        ..p
    }));
    pieces
}
