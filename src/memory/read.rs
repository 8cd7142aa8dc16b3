//! Reading notes whole, and checking a citation against them.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;

use crate::error::{Error, ensure_count, ensure_length};
use crate::note::NoteId;
use crate::snapshot::{NoteSummary, Snapshot, State};
use crate::store::Record;
use crate::text;

const MAX_REFERENCES: usize = 20;
const MAX_QUOTE_CHARS: usize = 20_000;
/// How many notes of the history are given in each direction.
const MAX_HISTORY: usize = 5;

/// What one id or source name led to.
#[derive(Debug, Serialize)]
pub struct Reading {
    pub reference: String,
    #[serde(flatten)]
    pub found: Option<NoteText>,
}

#[derive(Debug, Serialize)]
pub struct NoteText {
    #[serde(flatten)]
    pub summary: NoteSummary,
    /// The exact text. Between two runs lies a gap in the mirror. None for a forgotten note.
    #[serde(skip)]
    pub runs: Vec<String>,
    /// The runs are all of the text.
    pub whole: bool,
    /// What it supersedes, nearest first.
    pub earlier: Vec<NoteSummary>,
    /// What supersedes it, nearest first.
    pub later: Vec<NoteSummary>,
    pub history_is_cut: bool,
    pub evidence: Vec<NoteSummary>,
    /// Other notes with the source that was asked for.
    pub namesakes: Vec<NoteId>,
    pub quote: Option<Quote>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Quote {
    /// The note says it word for word, white space aside.
    Found,
    NotFound,
    /// It is not in the part of the note that this machine holds.
    CannotTell,
}

pub fn read(
    snapshot: &Snapshot<'_>,
    references: Vec<String>,
    quote: Option<String>,
) -> Result<Vec<Reading>, Error> {
    if references.is_empty() {
        return Err(Error::Blank { argument: "ids" });
    }
    ensure_count("ids", &references, MAX_REFERENCES)?;
    ensure_length(
        "quote",
        quote.as_deref().unwrap_or_default(),
        MAX_QUOTE_CHARS,
    )?;
    let quote = quote
        .map(|quote| text::squeeze(&quote))
        .filter(|quote| !quote.is_empty());
    let read = |reference: String| {
        let found = note_text(snapshot, &reference, quote.as_deref())?;
        Ok(Reading { reference, found })
    };
    references.into_iter().map(read).collect()
}

fn note_text(
    snapshot: &Snapshot<'_>,
    reference: &str,
    quote: Option<&str>,
) -> Result<Option<NoteText>, Error> {
    let records = snapshot.resolve(reference)?;
    let is_current = |record: &&Record| matches!(snapshot.state(record), Ok(State::Current));
    let Some(record) = records.iter().find(is_current).or(records.first()) else {
        return Ok(None);
    };
    let (runs, whole) = match snapshot.withholds(record)? {
        true => (Vec::new(), false),
        false => (snapshot.runs(record)?, snapshot.has_whole_text(record)),
    };
    let (earlier, cut_before) = history(snapshot, record, |r| Ok(r.note.supersedes.clone()))?;
    let (later, cut_after) = history(snapshot, record, |r| {
        Ok(snapshot.reader().direct_successors(r.note.id)?)
    })?;
    let evidence = snapshot.records(record.note.based_on.iter().copied(), usize::MAX)?;
    let others = records.iter().map(|other| other.note.id);
    Ok(Some(NoteText {
        summary: snapshot.summary(record)?,
        quote: quote.map(|quote| check_quote(quote, &runs, whole)),
        runs,
        whole,
        earlier,
        later,
        history_is_cut: cut_before || cut_after,
        evidence: evidence
            .iter()
            .map(|r| snapshot.summary(r))
            .collect::<Result<_, _>>()?,
        namesakes: others.filter(|id| *id != record.note.id).collect(),
    }))
}

/// The nearest notes along `step`, and whether there are more.
fn history(
    snapshot: &Snapshot<'_>,
    start: &Record,
    step: impl Fn(&Record) -> Result<Vec<NoteId>, Error>,
) -> Result<(Vec<NoteSummary>, bool), Error> {
    let mut seen = HashSet::from([start.note.id]);
    let mut queue = VecDeque::from(step(start)?);
    let mut summaries = Vec::new();
    while let Some(id) = queue.pop_front() {
        let Some(record) = snapshot.get(id)?.filter(|_| seen.insert(id)) else {
            continue;
        };
        if summaries.len() == MAX_HISTORY {
            return Ok((summaries, true));
        }
        summaries.push(snapshot.summary(&record)?);
        queue.extend(step(&record)?);
    }
    Ok((summaries, false))
}

fn check_quote(quote: &str, runs: &[String], whole: bool) -> Quote {
    if runs.iter().any(|run| text::squeeze(run).contains(quote)) {
        Quote::Found
    } else if whole && runs.len() <= 1 {
        Quote::NotFound
    } else {
        Quote::CannotTell
    }
}
