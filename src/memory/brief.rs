//! What an agent is told without asking. It comes from local data alone, and only from the current
//! project and from notes that have none.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use crate::error::Error;
use crate::note::{Kind, Status};
use crate::snapshot::{NoteSummary, Snapshot, State, needs_review};
use crate::store::Record;
use crate::text;

/// More than the budget of a brief takes.
const NOTES_PER_SECTION: usize = 24;
/// Checking a decision may read its files. `memory_list` finds older ones that need a review.
const MOST_CHECKED: usize = 500;
/// Enough to reach the decision in a usual decision record.
const OPENING_BLOCKS: u32 = 8;
/// Most conversations start before their server has listed anything, so a night is not worth a word.
const OLD_CATALOGUE: TimeDelta = TimeDelta::days(1);

#[derive(Default)]
pub struct Brief {
    pub pinned: Section,
    pub review: Section,
    pub tasks: Section,
    pub decisions: Section,
    pub old_catalogue: Option<OldCatalogue>,
}

/// What other machines have saved or superseded since then is not known here.
pub struct OldCatalogue {
    pub listed_at: Option<DateTime<Utc>>,
}

/// The project's own notes first, and the newest first among equals.
#[derive(Default)]
pub struct Section {
    pub notes: Vec<Recalled>,
    pub more: bool,
}

pub struct Recalled {
    pub summary: NoteSummary,
    /// Its gist in a brief; for a prompt, the passage that matches.
    pub text: String,
}

impl Recalled {
    pub(super) fn with_gist(snapshot: &Snapshot<'_>, record: &Record) -> Result<Self, Error> {
        let blocks = snapshot.blocks(record, 0..OPENING_BLOCKS)?.into_iter();
        Ok(Self {
            summary: snapshot.summary(record)?,
            text: gist(&blocks.map(|block| block.text).collect::<String>()),
        })
    }

    /// The same for copies of a text.
    pub fn key(&self) -> String {
        match text::squeeze(&self.text) {
            words if words.is_empty() => self.summary.note.id.to_string(),
            words => text::hex_digest(&words, 8),
        }
    }
}

pub fn brief(snapshot: &Snapshot<'_>) -> Result<Brief, Error> {
    let mut records = snapshot.reader().standing_records()?;
    records.retain(|Record { note, .. }| {
        !note.is_retraction()
            && (note.project.is_none() || snapshot.access().in_current_project(note))
    });
    records.sort_by_key(|record| (!record.note.pinned, record.note.project.is_none()));
    let (mut brief, mut shown) = (Brief::default(), HashSet::new());
    for (place, record) in records.iter().enumerate() {
        let note = &record.note;
        let section = match note.kind {
            Kind::Task if note.status != Some(Status::Open) => continue,
            _ if note.pinned => &mut brief.pinned,
            Kind::Task => &mut brief.tasks,
            _ if place < MOST_CHECKED && needs_review(snapshot, record)? => &mut brief.review,
            _ => &mut brief.decisions,
        };
        if section.more || snapshot.state(record)? != State::Current {
            continue;
        }
        let recalled = Recalled::with_gist(snapshot, record)?;
        if shown.insert(recalled.key()) {
            section.more = section.notes.len() == NOTES_PER_SECTION;
            section.notes.extend((!section.more).then_some(recalled));
        }
    }
    let listed_at = snapshot.reader().listed_at()?;
    let is_old =
        snapshot.has_server() && listed_at.is_none_or(|at| Utc::now() - at > OLD_CATALOGUE);
    brief.old_catalogue = is_old.then_some(OldCatalogue { listed_at });
    Ok(brief)
}

/// A decision record opens with the state of things that it ended, so its gist is its title and
/// its section on the decision. Any other note's is its opening.
fn gist(text: &str) -> String {
    let is_decision_heading = |line: &&str| {
        let title = line.trim_start_matches('#').trim().to_lowercase();
        line.starts_with("##") && ["decision", "decision outcome", "решение"].contains(&&*title)
    };
    let mut lines = text.lines();
    let title = text.lines().find(|line| line.starts_with("# "));
    match lines.find(is_decision_heading) {
        Some(_) => {
            let section = lines.take_while(|line| !line.starts_with("## "));
            title
                .into_iter()
                .chain(section)
                .collect::<Vec<_>>()
                .join("\n")
        }
        None => text.to_owned(),
    }
}
