//! What a search found.

use std::time::Duration;

use serde::Serialize;

use super::judge::Candidate;
use super::pool::Pool;
use crate::error::Error;
use crate::note::NoteId;
use crate::server::lightrag::Mode;
use crate::store::Record;
use crate::text;
use crate::text::calendar::Period;
use crate::text::rank::{Passage, Way, ways_to_show};
use crate::truth::{Caveat, GraphLines, NoteSummary, Notice, Snapshot};

/// So much of a note is read that no source has offered.
const OPENING_BLOCKS: u32 = 2;
/// Two spreads above the mean is closer than all but a few unrelated passages come.
const CLOSE: f32 = 2.0;

#[derive(Debug)]
pub struct Search {
    /// The mode in which LightRAG answered; `None` if only the local index did.
    pub mode: Option<Mode>,
    pub elapsed: Duration,
    pub caveats: Vec<Caveat>,
    pub findings: Findings,
}

/// More than fits: the budgeter takes the excerpts in order.
#[derive(Debug, Default)]
pub struct Findings {
    pub notes: Vec<FoundNote>,
    /// Best first.
    pub excerpts: Vec<Excerpt>,
    pub grade: Grade,
    /// It is likely that none of them answers, so they are worth few characters.
    pub is_brief: bool,
    /// This machine could not search by meaning.
    pub is_by_words: bool,
    /// The period that was read from the question.
    pub period: Option<Period>,
    /// If the question was only about a period, how many notes that has.
    pub notes_in_period: Option<usize>,
    pub graph: GraphLines,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    #[default]
    Sure,
    Weak,
    /// All of the memory was searched by meaning, and the excerpts are merely the nearest.
    Nothing,
}

#[derive(Debug)]
pub struct FoundNote {
    pub summary: NoteSummary,
    /// Superseded notes that it stands in for, or else those that it supersedes.
    pub replaces: Vec<NoteId>,
    /// In reading order. One empty passage means that this machine does not hold the text.
    pub passages: Vec<Passage>,
    /// The first passage opens the note.
    pub from_start: bool,
    /// The last passage closes the note.
    pub to_end: bool,
    /// The documents that it corrects, as indexes of `notes`, that it is to be shown before.
    pub ahead_of: Vec<usize>,
    /// The one that it is to be shown directly after, unless it comes earlier by itself.
    pub follows: Option<usize>,
}

/// Passages to show together or not at all.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excerpt {
    /// An index of `Findings::notes`.
    pub note: usize,
    pub way: Way,
    /// `None` if it comes only for another's sake.
    pub signals: Option<Signals>,
}

/// Why a passage came, from the same features that it was judged by.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Signals {
    pub chance: f32,
    /// 1 when it has every word of the query.
    pub words: f32,
    /// Its cosine with the query, if both were embedded.
    pub meaning: Option<f32>,
    /// 1 for LightRAG's first place, less for later ones, and 0 if LightRAG did not give it.
    pub server: f32,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Words,
    Meaning,
    Server,
    /// It is about a file that the question names.
    File,
    Period,
}

impl Findings {
    /// The ways to show the passage, the fullest first. Its note is added, and they are not.
    pub fn ways_to(
        &mut self,
        snapshot: &Snapshot<'_>,
        pool: &Pool,
        candidate: &Candidate,
    ) -> Result<Vec<Excerpt>, Error> {
        let Some((gathered, reading)) =
            (pool.notes.get(candidate.note)).and_then(|it| Some((it, it.reading.as_ref()?)))
        else {
            return Ok(Vec::new());
        };
        let outline = &reading.outline;
        let note = self.place_of(snapshot, &gathered.record, |note| {
            (note.from_start, note.to_end) = (reading.from_start, reading.to_end);
            note.passages.clone_from(&outline.passages);
            if !gathered.stands_for.is_empty() {
                note.replaces = gathered.stands_for.iter().copied().collect();
            }
            Ok(())
        })?;
        let whole = (reading.is_short || outline.passages.is_empty())
            .then(|| Way::of(0..outline.passages.len().max(1)));
        let narrower = ways_to_show(
            outline,
            candidate.paragraph,
            self.excerpts.is_empty(),
            &pool.weights,
        );
        let mut ways = Vec::from_iter(whole.into_iter().chain(narrower));
        ways.dedup();
        let signals = Some(Signals::from(candidate));
        Ok(Vec::from_iter(ways.into_iter().map(|way| Excerpt {
            note,
            way,
            signals: signals.clone(),
        })))
    }

    /// Where the note stands among the findings, to which its opening is added if it is not there.
    pub(super) fn place_of_opening(
        &mut self,
        snapshot: &Snapshot<'_>,
        record: &Record,
    ) -> Result<usize, Error> {
        self.place_of(snapshot, record, |note| {
            for block in snapshot.blocks(record, 0..OPENING_BLOCKS)? {
                for text in text::passages(&block.text) {
                    note.passages.push(Passage {
                        text: text.to_owned(),
                        follows_previous: !note.passages.is_empty(),
                        piece: block.position,
                    });
                }
            }
            note.to_end = snapshot.has_whole_text(record) && record.blocks <= OPENING_BLOCKS;
            Ok(())
        })
    }

    pub fn text_of(&self, excerpt: &Excerpt) -> String {
        (self.notes.get(excerpt.note)).map_or_else(String::new, |note| note.text_of(&excerpt.way))
    }

    /// The first excerpt of a note that was judged for its own sake, or else its first.
    pub fn best_excerpt(&self, note: usize) -> Option<&Excerpt> {
        let mut its = self.excerpts.iter().filter(|it| it.note == note);
        let first = its.clone().next();
        its.find(|it| it.signals.is_some()).or(first)
    }

    fn place_of(
        &mut self,
        snapshot: &Snapshot<'_>,
        record: &Record,
        fill: impl FnOnce(&mut FoundNote) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        if let Some(place) = self
            .notes
            .iter()
            .position(|it| it.summary.note.id == record.note.id)
        {
            return Ok(place);
        }
        let summary = snapshot.summary(record)?;
        let mut note = FoundNote {
            replaces: summary.note.supersedes.clone(),
            summary,
            passages: Vec::new(),
            from_start: true,
            to_end: false,
            ahead_of: Vec::new(),
            follows: None,
        };
        fill(&mut note)?;
        if note.passages.is_empty() {
            note.passages.push(Passage::default());
        }
        self.notes.push(note);
        Ok(self.notes.len() - 1)
    }
}

impl FoundNote {
    pub fn passages_of(&self, way: &Way) -> &[Passage] {
        self.passages.get(way.passages.clone()).unwrap_or_default()
    }

    pub fn text_of(&self, way: &Way) -> String {
        self.passages_of(way)
            .iter()
            .map(|passage| passage.text.as_str())
            .collect()
    }

    /// The start of what is in hand, within so many characters, but one passage at the least.
    pub(super) fn opening(&self, mut chars: usize) -> Way {
        let fitting = self
            .passages
            .iter()
            .enumerate()
            .take_while(|(at, passage)| {
                let left = chars.checked_sub(passage.text.chars().count());
                chars = left.unwrap_or_default();
                left.is_some() && (*at == 0 || passage.follows_previous)
            });
        Way::of(0..fitting.count().max(1))
    }
}

impl From<&Candidate> for Signals {
    fn from(candidate: &Candidate) -> Self {
        let features = &candidate.features;
        let reasons = [
            (Reason::Words, features.near_words > 0.0),
            (Reason::Meaning, features.meaning >= CLOSE),
            (Reason::Server, features.server > 0.0),
            (Reason::File, features.about_file > 0.0),
            (Reason::Period, features.in_period > 0.0),
        ];
        Self {
            chance: candidate.chance,
            words: features.near_words,
            meaning: candidate.closeness.map(|it| it.cosine),
            server: features.server,
            reasons: reasons.iter().filter(|it| it.1).map(|it| it.0).collect(),
        }
    }
}
