//! Turns hits in the index and LightRAG's chunks into ranked notes, each once, with successors in
//! place of what they supersede.

use std::collections::HashSet;

use super::hits::{Hits, PREDECESSORS_PER_NOTE};
use super::pieces::{Gathered, WHOLE_NOTE_BLOCKS};
use super::{Findings, FoundNote};
use crate::lightrag::Chunk;
use crate::memory::view::View;
use crate::memory::{Error, State};
use crate::note::{NoteId, Project};
use crate::text::Query;
use crate::text::rank::{self, Excerpt, Passage};

/// Successors whose text is not held here are still named, up to this many.
const TEXTLESS_NOTES: usize = 3;

impl View<'_> {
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
                    olds.push(old.clone());
                }
            }
        }
        self.rank(query, hits, shown)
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

    fn rank(
        &self,
        query: &Query,
        hits: &Hits,
        shown: Vec<(Gathered, Vec<Gathered>)>,
    ) -> Result<Findings, Error> {
        let (mut candidates, mut notes) = (Vec::new(), Vec::new());
        for (note, olds) in shown {
            let summary = self.summary(&note.record)?;
            let mut replaces: Vec<NoteId> = olds.iter().map(|old| old.record.note.id).collect();
            if replaces.is_empty() {
                replaces.clone_from(&summary.note.supersedes);
            }
            let (mut candidate, from_start, to_end) = self.candidate(note);
            candidate.stands_for = olds.into_iter().map(|old| self.candidate(old).0).collect();
            candidates.push(candidate);
            notes.push(FoundNote {
                summary,
                replaces,
                passages: Vec::new(),
                from_start,
                to_end,
            });
        }
        let ranking = rank::rank(query, hits.weights.as_deref(), &candidates);
        let mut excerpts = Vec::new();
        for (candidate, (note, passages)) in notes.iter_mut().zip(ranking.passages).enumerate() {
            note.passages = passages;
            if note.passages.is_empty()
                && !note.replaces.is_empty()
                && excerpts.len() < TEXTLESS_NOTES
            {
                note.passages.push(Passage {
                    text: String::new(),
                    follows_previous: false,
                });
                let score = ranking.excerpts.first().map_or(1.0, |best| best.score);
                excerpts.push(Excerpt {
                    candidate,
                    passages: 0..1,
                    score,
                });
            }
        }
        excerpts.extend(ranking.excerpts);
        Ok(Findings {
            notes,
            excerpts,
            ..Findings::default()
        })
    }
}
