//! Reading notes whole, and checking a citation against them.

use serde::Serialize;

use super::mark::{MadeMark, marks_on};
use crate::error::{Error, ensure_count, ensure_length};
use crate::note::{NoteId, Verb};
use crate::store::Record;
use crate::text::{self, Section};
use crate::truth::{
    MOST_NEWER, NoteSummary, Quotation, Snapshot, State, along, direct_successors, newer_notes,
};

const MAX_REFERENCES: usize = 20;
const MAX_QUOTE_CHARS: usize = 20_000;
/// How many notes of the history are given in each direction.
const MAX_HISTORY: usize = 5;
const MAX_SECTION_CHARS: usize = 500;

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
    /// All that has been said of it since it was saved, oldest first.
    pub marks: Vec<MadeMark>,
    pub evidence: Vec<NoteSummary>,
    /// Other notes with the source that was asked for.
    pub namesakes: Vec<NoteId>,
    pub quote: Option<Quote>,
    /// Its corrections, and the newer notes on its subject.
    pub read_first: Vec<Quotation>,
    #[serde(skip)]
    pub outline: Vec<Section>,
    /// If a section was asked for and is there, `runs` are only that.
    pub section: Option<SectionRead>,
}

#[derive(Debug, Serialize)]
pub struct SectionRead {
    pub asked: String,
    /// `None` if the note has no such section.
    pub title: Option<String>,
    /// The titles of the parts around it.
    pub within: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Quote {
    /// The note says it word for word, white space aside.
    Found,
    /// It says so, in a passage that another note corrects.
    Corrected,
    /// It says so, and the file that it was imported from has changed or gone since.
    FileChanged,
    NotFound,
    /// It is not in the part of the note that this machine holds.
    CannotTell,
}

pub fn read(
    snapshot: &Snapshot<'_>,
    references: Vec<String>,
    quote: Option<String>,
    section: Option<String>,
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
    let section = section.filter(|name| !name.trim().is_empty());
    ensure_length(
        "section",
        section.as_deref().unwrap_or_default(),
        MAX_SECTION_CHARS,
    )?;
    let quote = quote
        .map(|quote| text::squeeze(&quote))
        .filter(|quote| !quote.is_empty());
    let read = |reference: String| {
        let mut found = note_text(snapshot, &reference, quote.as_deref())?;
        if let Some((note, name)) = found.as_mut().zip(section.as_deref()) {
            note.keep_section(name);
        }
        Ok(Reading { reference, found })
    };
    references.into_iter().map(read).collect()
}

pub(super) fn note_text(
    snapshot: &Snapshot<'_>,
    reference: &str,
    quote: Option<&str>,
) -> Result<Option<NoteText>, Error> {
    let mut records = snapshot.resolve(reference)?;
    if records.is_empty() {
        // A mark stands for the note that it is said of.
        let marks = snapshot.note_or_mark(reference)?.map(|it| it.note.marks());
        records = snapshot.records(marks.iter().flatten().map(|it| it.claim.note), 1)?;
    }
    let is_current = |record: &&Record| matches!(snapshot.state(record), Ok(State::Current));
    // A correction often cites its document as its source.
    let mut current = records.iter().filter(is_current);
    let document = current
        .clone()
        .find(|record| record.note.corrects.is_empty());
    let Some(record) = document.or(current.next()).or(records.first()) else {
        return Ok(None);
    };
    let (runs, whole) = match snapshot.withholds(record)? {
        true => (Vec::new(), false),
        false => (snapshot.runs(record)?, snapshot.has_whole_text(record)),
    };
    let replaced = |id| Ok(snapshot.validity_of(id)?.others(Verb::Replaces, id));
    let (earlier, cut_before) = history(snapshot, record, replaced)?;
    let (later, cut_after) = history(snapshot, record, |id| direct_successors(snapshot, id))?;
    let evidence = snapshot.records(record.note.based_on.iter().copied(), usize::MAX)?;
    let others = records.iter().map(|other| other.note.id);
    let (mut read_first, mut corrected) = (Vec::new(), Vec::new());
    let mut summary = snapshot.summary(record)?;
    for correction in (snapshot.corrections()?.iter()).filter(|it| it.document == record.note.id) {
        read_first.push(Quotation::new(snapshot, &correction.record, None)?);
        let passages = runs.iter().flat_map(|run| text::passages(run));
        let concerned =
            passages.filter(|it| !correction.parts.is_empty() && correction.concerns(it));
        corrected.extend(concerned.map(text::squeeze));
    }
    for (older, newer) in newer_notes(snapshot, &record.note, None, MOST_NEWER, |_| true)? {
        let mut newer = Quotation::new(snapshot, &newer, None)?;
        summary.newer.push(newer.id());
        newer.summary.newer_than = Some(older);
        read_first.push(newer);
    }
    let outline = match runs.as_slice() {
        [text] => text::sections(&text::markdown::with_markdown_headings(
            text,
            &record.note.source,
        )),
        _ => Vec::new(),
    };
    let is_stale = record.note.anchors.imported && !summary.code_changes.is_empty();
    let quote = quote.map(|quote| match check_quote(quote, &runs, whole, &corrected) {
        Quote::Found if is_stale => Quote::FileChanged,
        verdict => verdict,
    });
    Ok(Some(NoteText {
        read_first,
        outline,
        section: None,
        marks: marks_on(snapshot, record)?,
        summary,
        quote,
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

impl NoteText {
    fn keep_section(&mut self, name: &str) {
        let found = text::section_named(&self.outline, name)
            .and_then(|at| self.outline.split_at_checked(at));
        let (earlier, from_it) = found.unwrap_or_default();
        let (section, level) = (from_it.first(), from_it.first().map_or(0, |it| it.level));
        let title = |section: Option<&Section>| section.map(|section| section.title.clone());
        self.section = Some(SectionRead {
            asked: name.to_owned(),
            title: title(section),
            within: title(earlier.iter().rfind(|it| it.level < level)),
            before: title(
                earlier
                    .iter()
                    .rfind(|it| it.level <= level)
                    .filter(|it| it.level == level),
            ),
            after: title(from_it.iter().skip(1).find(|it| it.level <= level)),
        });
        if let Some((section, text)) = section.zip(self.runs.first_mut()) {
            *text = text
                .get(section.bytes.clone())
                .unwrap_or_default()
                .to_owned();
        }
    }
}

/// The nearest notes along `step`, and whether there are more.
fn history(
    snapshot: &Snapshot<'_>,
    start: &Record,
    step: impl Fn(NoteId) -> Result<Vec<NoteId>, Error>,
) -> Result<(Vec<NoteSummary>, bool), Error> {
    let seen_from = |id| {
        let records = snapshot.records(step(id)?, usize::MAX)?;
        Ok(records.iter().map(|it| it.note.id).collect())
    };
    let ids = along(start.note.id, seen_from).take(MAX_HISTORY + 1);
    let ids = ids.collect::<Result<Vec<_>, _>>()?;
    let (is_cut, records) = (ids.len() > MAX_HISTORY, snapshot.records(ids, MAX_HISTORY)?);
    let summaries = records.iter().map(|it| snapshot.summary(it));
    Ok((summaries.collect::<Result<_, _>>()?, is_cut))
}

fn check_quote(quote: &str, runs: &[String], whole: bool, corrected: &[String]) -> Quote {
    if runs.iter().any(|run| text::squeeze(run).contains(quote)) {
        match corrected
            .iter()
            .any(|passage| passage.contains(quote) || quote.contains(passage))
        {
            true => Quote::Corrected,
            false => Quote::Found,
        }
    } else if whole && runs.len() <= 1 {
        Quote::NotFound
    } else {
        Quote::CannotTell
    }
}
