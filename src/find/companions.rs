//! What comes with a passage whatever its words: its corrections ahead of it, and directly after it
//! newer notes on its subject, for the agent to judge. Nothing is taken away.

use std::collections::HashSet;

use super::filter::Filter;
use super::findings::{Excerpt, Findings, FoundNote};
use crate::error::Error;
use crate::store::Record;
use crate::truth::{MOST_NEWER, Snapshot, newer_notes};

/// Only so much of a companion is sure of its room, or it could crowd out the notes that were asked for.
const LEAD_CHARS: usize = 300;
/// So much is shown of the best hit's companions together, if there is room.
const OPENING_CHARS: usize = 1300;
/// The newer note of an aside needs only to be recognised.
const GLIMPSE_CHARS: usize = 100;
/// What a companion's label takes.
const LABEL_CHARS: usize = 100;

/// How much of a reply a hit deserves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Best,
    Likely,
    Aside,
}

pub struct Companions<'a> {
    snapshot: &'a Snapshot<'a>,
    filter: &'a Filter,
    /// Each note and block for which a newer note has been looked for.
    looked_at: HashSet<(usize, u32)>,
    added: HashSet<usize>,
    /// The notes that have come with the latest hit, and its standing.
    brought: Vec<usize>,
    standing: Standing,
}

impl<'a> Companions<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>, filter: &'a Filter) -> Self {
        Self {
            snapshot,
            filter,
            looked_at: HashSet::new(),
            added: HashSet::new(),
            brought: Vec::new(),
            standing: Standing::Best,
        }
    }

    /// Adds the ways to show one passage, among its companions. The result is about how many
    /// characters those take.
    pub fn add(
        &mut self,
        findings: &mut Findings,
        ways: &[Excerpt],
        standing: Standing,
    ) -> Result<usize, Error> {
        self.standing = standing;
        let most_newer = match standing {
            Standing::Best => MOST_NEWER,
            Standing::Likely | Standing::Aside => 1,
        };
        self.accompany(findings, ways, most_newer)?;
        let (brought, mut chars) = (std::mem::take(&mut self.brought), 0);
        for &place in &brought {
            if let Some(note) = findings.notes.get(place) {
                let way = note.opening(self.room_of(note) / brought.len());
                chars += note.text_of(&way).chars().count() + LABEL_CHARS;
                findings.excerpts.push(Excerpt {
                    note: place,
                    way,
                    signals: None,
                });
            }
        }
        Ok(chars)
    }

    fn room_of(&self, companion: &FoundNote) -> usize {
        match self.standing {
            Standing::Best => OPENING_CHARS,
            Standing::Aside if companion.ahead_of.is_empty() => GLIMPSE_CHARS,
            Standing::Likely | Standing::Aside => LEAD_CHARS,
        }
    }

    fn accompany(
        &mut self,
        findings: &mut Findings,
        ways: &[Excerpt],
        most_newer: usize,
    ) -> Result<(), Error> {
        let Some((excerpt, note)) = ways
            .first()
            .and_then(|it| Some((it, findings.notes.get(it.note)?)))
        else {
            return Ok(());
        };
        let (older, snapshot, passages) =
            (excerpt.note, self.snapshot, note.passages_of(&excerpt.way));
        let (this, block) = (
            note.summary.note.clone(),
            passages.last().map_or(0, |it| it.piece),
        );
        let mut corrections = snapshot.corrections()?.to_vec();
        let titles = excerpt.way.titles.iter().cloned();
        let shown = (titles.filter_map(|it| note.passages.get(it)).flatten()).chain(passages);
        corrections
            .retain(|it| it.document == this.id && shown.clone().any(|p| it.concerns(&p.text)));
        for correction in corrections {
            self.bring(findings, &correction.record, |note| {
                note.ahead_of.push(older)
            })?;
        }
        findings.excerpts.extend_from_slice(ways);
        let is_wanted = |note: &_| self.filter.passes(snapshot, note);
        if most_newer == 0 || !self.looked_at.insert((older, block)) {
            return Ok(());
        }
        for (than, newer) in newer_notes(snapshot, &this, Some(block), most_newer, is_wanted)? {
            if let Some(note) = findings.notes.get_mut(older)
                && !note.summary.newer.contains(&newer.note.id)
            {
                note.summary.newer.push(newer.note.id);
            }
            self.bring(findings, &newer, |note| {
                note.follows.get_or_insert(older);
                note.summary.newer_than.get_or_insert(than);
            })?;
        }
        Ok(())
    }

    fn bring(
        &mut self,
        findings: &mut Findings,
        record: &Record,
        relate: impl FnOnce(&mut FoundNote),
    ) -> Result<(), Error> {
        let place = findings.place_of_opening(self.snapshot, record)?;
        let is_shown = findings.excerpts.iter().any(|it| it.note == place);
        let Some(note) = findings.notes.get_mut(place) else {
            return Ok(());
        };
        relate(note);
        let lead = Excerpt {
            note: place,
            way: note.opening(self.room_of(note).min(LEAD_CHARS)),
            signals: None,
        };
        if is_shown || !self.added.insert(place) {
            return Ok(());
        }
        self.brought.push(place);
        self.accompany(findings, &[lead], 0)
    }
}
