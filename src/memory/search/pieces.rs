//! One note's text for ranking: blocks from the index, and LightRAG's chunks where it has none.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::lightrag::Chunk;
use crate::memory::Error;
use crate::memory::view::View;
use crate::store::Record;
use crate::text;
use crate::text::rank::{Candidate, Piece};

/// A note of up to this many blocks is ranked whole; a longer one, around its hits.
pub const WHOLE_NOTE_BLOCKS: u32 = 12;
const CURRENT_PROJECT_BOOST: f32 = 1.15;
const PROBE_CHARS: usize = 40;

/// A note and the parts of its text that are worth ranking.
#[derive(Clone)]
pub struct Gathered {
    pub record: Record,
    pieces: BTreeMap<u32, Piece>,
    /// Chunks that the index does not hold, with their ranks.
    loose: Vec<(usize, Option<u32>, String)>,
}

impl Gathered {
    pub fn new(record: Record) -> Self {
        Self {
            record,
            pieces: BTreeMap::new(),
            loose: Vec::new(),
        }
    }
}

impl View<'_> {
    /// Marks the chunk's place in the local text, or keeps the chunk itself if it has none.
    pub(super) fn add_chunk(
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

    pub(super) fn load(&self, note: &mut Gathered, positions: Range<u32>) -> Result<(), Error> {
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

    /// Also whether its pieces reach the start and the end of the note.
    pub(super) fn candidate(&self, note: Gathered) -> (Candidate, bool, bool) {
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
