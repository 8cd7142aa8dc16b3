//! Listing notes by kind and state, newest first.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::subject;
use crate::error::{Error, ensure_forward};
use crate::note::{Kind, Note, Project, Status, Verb};
use crate::store::{Record, RecordFilter};
use crate::text::{self, calendar::Period};
use crate::truth::{Access, Delivery, Notice, Quotation, Snapshot, State, delivery, notices};

pub const MAX_LISTED: usize = 200;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ListRequest {
    pub kind: Option<Kind>,
    pub state: ListState,
    pub project: Option<Project>,
    pub since: Option<DateTime<Utc>>,
    pub until: Option<DateTime<Utc>>,
    /// The agent or the person.
    pub author: Option<String>,
    /// A pattern.
    pub source: Option<String>,
    /// The text has every one of them, in some form.
    pub words: Option<String>,
    /// Clamped to `MAX_LISTED`.
    pub limit: usize,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ListState {
    #[default]
    Current,
    Open,
    Review,
    Conflict,
    /// Unlinked notes on one subject, in pairs: the newer, then the older.
    Overlap,
    Undelivered,
    Superseded,
    Trashed,
    /// Whatever has not been erased.
    All,
}

#[derive(Debug)]
pub struct Listing {
    pub notes: Vec<Quotation>,
    /// Of each note, if the undelivered ones were asked for.
    pub deliveries: Vec<Delivery>,
    /// Older notes fit the request too.
    pub more: bool,
    /// The server's documents have never all been listed here; `sync` does that.
    pub catalogue_is_behind: bool,
    pub notices: Vec<Notice>,
}

impl ListRequest {
    pub fn period(&self) -> Option<Period> {
        Period::between(self.since, self.until)
    }
}

pub fn list(snapshot: &mut Snapshot<'_>, request: &ListRequest) -> Result<Listing, Error> {
    snapshot.look_from(request.project.as_ref());
    let limit = request.limit.clamp(1, MAX_LISTED);
    let (mut notes, limit) = match request.state {
        ListState::Overlap => (first_pairs(snapshot, request, limit + 1)?, 2 * limit),
        _ => (first_fitting(snapshot, request, limit + 1)?, limit),
    };
    let more = notes.len() > limit;
    notes.truncate(limit);
    let undelivered = notes
        .iter()
        .filter(|_| request.state == ListState::Undelivered);
    let undelivered = snapshot.records(undelivered.map(Quotation::id), usize::MAX)?;
    Ok(Listing {
        deliveries: (undelivered.iter().map(|record| delivery(snapshot, record)))
            .collect::<Result<_, _>>()?,
        notes,
        more,
        catalogue_is_behind: snapshot.lacks_catalogue()?,
        notices: notices(snapshot)?,
    })
}

pub fn first_fitting(
    snapshot: &Snapshot<'_>,
    request: &ListRequest,
    count: usize,
) -> Result<Vec<Quotation>, Error> {
    ensure_forward(request.period())?;
    // Past one page of notes, it is cheaper than asking for each one's links.
    if request.offset > MAX_LISTED
        || matches!(
            request.state,
            ListState::Superseded | ListState::Trashed | ListState::Conflict | ListState::Review
        )
    {
        snapshot.read_all_links()?;
    }
    let (mut notes, mut passed) = (Vec::new(), 0);
    each_fitting(snapshot, request, |record| {
        passed += 1;
        if passed > request.offset {
            notes.push(Quotation::new(snapshot, record, None)?);
        }
        Ok(match notes.len() < count {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        })
    })?;
    Ok(notes)
}

pub fn count(snapshot: &mut Snapshot<'_>, request: &ListRequest) -> Result<usize, Error> {
    snapshot.look_from(request.project.as_ref());
    snapshot.read_all_links()?;
    let mut count = 0;
    each_fitting(snapshot, request, |_| {
        count += 1;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(count)
}

fn each_fitting(
    snapshot: &Snapshot<'_>,
    request: &ListRequest,
    mut visit: impl FnMut(&Record) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let only_decisions = (request.state == ListState::Review).then_some(Kind::Decision);
    let filter = RecordFilter {
        kind: request.kind.or(only_decisions),
        period: request.period(),
        undelivered: request.state == ListState::Undelivered,
        with_commits: matches!(request.state, ListState::All | ListState::Trashed)
            || request.source.is_some(),
    };
    let passes = field_filter(snapshot.access(), request);
    let terms = text::terms(request.words.as_deref().unwrap_or_default());
    let holders = (terms
        .chunks(1)
        .map(|term| snapshot.reader().index().notes_with_all(term)))
    .collect::<Result<Vec<_>, _>>()?;
    snapshot.reader().records().each_record(&filter, |record| {
        let has_words =
            (holders.iter()).all(|keys| record.key.is_some_and(|it| keys.contains(&it)));
        match has_words && passes(&record.note) && is_in_state(snapshot, &record, request.state)? {
            true => visit(&record),
            false => Ok(ControlFlow::Continue(())),
        }
    })
}

/// A filter takes the pairs whose newer note passes it. `count` is of pairs, and the offset of notes.
fn first_pairs(
    snapshot: &Snapshot<'_>,
    request: &ListRequest,
    count: usize,
) -> Result<Vec<Quotation>, Error> {
    let passes = field_filter(snapshot.access(), request);
    let (mut notes, mut passed) = (Vec::new(), 0);
    subject::each_pair(snapshot, |older, newer, block| {
        let note = &newer.note;
        if passes(note) && request.kind.is_none_or(|kind| kind == note.kind) {
            passed += 2;
            if passed > request.offset {
                let mut older = Quotation::new(snapshot, &older, block)?;
                older.summary.newer = vec![note.id];
                notes.extend([Quotation::new(snapshot, &newer, None)?, older]);
            }
        }
        Ok(match notes.len() < 2 * count {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        })
    })?;
    Ok(notes)
}

/// The notes with these ids, each once.
pub fn named(snapshot: &Snapshot<'_>, references: Vec<String>) -> Result<Vec<Quotation>, Error> {
    let mut notes: Vec<Quotation> = Vec::new();
    for reference in references {
        let record = (snapshot.exactly(&reference)?).ok_or(Error::UnknownNote { reference })?;
        if notes
            .iter()
            .all(|known| known.summary.note.id != record.note.id)
        {
            notes.push(Quotation::new(snapshot, &record, None)?);
        }
    }
    Ok(notes)
}

fn field_filter(access: &Access, request: &ListRequest) -> impl Fn(&Note) -> bool {
    let source = request
        .source
        .as_deref()
        .map(WildMatch::new_case_insensitive);
    let author = request.author.as_deref().map(str::to_lowercase);
    move |note| {
        let mut names = note.author.iter().chain(&note.user);
        access.is_in(note, request.project.as_ref())
            && request
                .period()
                .is_none_or(|period| period.holds(note.date))
            && source
                .as_ref()
                .is_none_or(|pattern| pattern.matches(&note.source))
            && author
                .as_ref()
                .is_none_or(|wanted| names.any(|name| name.to_lowercase() == *wanted))
    }
}

fn is_in_state(snapshot: &Snapshot<'_>, record: &Record, wanted: ListState) -> Result<bool, Error> {
    // Most notes can be passed over without a look at their marks.
    if wanted == ListState::Open && record.note.status != Some(Status::Open) {
        return Ok(false);
    }
    let (note, validity, state) = (
        &record.note,
        snapshot.validity_of(record.note.id)?,
        snapshot.state(record)?,
    );
    let stands = matches!(state, State::Current | State::Scheduled) && !note.is_retraction();
    Ok(match wanted {
        ListState::Current => stands,
        ListState::Open => stands && !validity.holds(Verb::Closed.of(note.id)),
        // A pair overlaps, and no note by itself.
        ListState::Overlap => false,
        ListState::Review => stands && snapshot.needs_review(record)?,
        ListState::Conflict => state == State::Current && validity.rivals(note.id).next().is_some(),
        ListState::Undelivered => snapshot.has_server(),
        ListState::Superseded => state == State::Superseded,
        ListState::Trashed => state == State::Trashed,
        ListState::All => state != State::Forgotten,
    })
}
