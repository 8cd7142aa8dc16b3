//! The queue of what only a person can settle: conflicts, decisions in doubt, and overlaps.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use super::read::{NoteText, note_text};
use super::subject;
use crate::error::Error;
use crate::note::{Kind, NoteId, Project};
use crate::truth::{Quotation, Snapshot, State, unseen_repository};

/// Replacing a document this long with a much shorter note would hide all that the note leaves out.
const DOCUMENT_CHARS: usize = 1500;

/// One page of the queue.
#[derive(Debug)]
pub struct Queue {
    pub total: usize,
    /// The place of the first of `cases`.
    pub offset: usize,
    pub cases: Vec<Case>,
    /// How many decisions name files in each repository that the caller has no checkout of.
    pub unchecked: BTreeMap<Project, usize>,
}

#[derive(Debug)]
pub enum Case {
    Pair(Box<Pair>),
    /// A decision, with the evidence that it has lost and what has replaced that.
    Doubt(Box<NoteText>, Vec<NoteText>),
}

#[derive(Debug)]
pub struct Pair {
    pub older: NoteText,
    pub newer: NoteText,
    pub in_conflict: bool,
    /// The nearest note that both of a conflict replace.
    pub replaced: Option<NoteText>,
    /// All that the newer note speaks of in an older document.
    pub part: Option<String>,
}

#[derive(Clone, Copy)]
enum Entry {
    Conflict([NoteId; 2]),
    Doubt(NoteId),
    Overlap([NoteId; 2], Option<u32>),
}

/// The page that holds the case at `place`, or else the last page.
pub fn queue(snapshot: &Snapshot<'_>, place: usize, page_size: usize) -> Result<Queue, Error> {
    snapshot.read_all_links()?;
    let (mut entries, mut doubts, mut unchecked) = (Vec::new(), Vec::new(), BTreeMap::new());
    let mut newer_sides = HashMap::new();
    snapshot.each_record(|record| {
        let (id, validity) = (record.note.id, snapshot.validity_of(record.note.id)?);
        if validity.rivals(id).next().is_some() && snapshot.state(&record)? == State::Current {
            // One pair for each side is enough: its verdict brings up the next rival.
            let newer = (validity.rivals(id)).filter_map(|it| Some((newer_sides.get(&it)?, it)));
            entries.extend(newer.min().map(|(_, newest)| Entry::Conflict([id, newest])));
            newer_sides.insert(id, newer_sides.len());
        }
        if record.note.kind == Kind::Decision && snapshot.stands(&record)? {
            doubts.extend(snapshot.needs_review(&record)?.then_some(Entry::Doubt(id)));
            if let Some(repository) = unseen_repository(snapshot, &record.note) {
                *unchecked.entry(repository.clone()).or_default() += 1;
            }
        }
        Ok(())
    })?;
    entries.extend(doubts);
    subject::each_pair(snapshot, |older, newer, block| {
        let ids @ [older, newer] = [older.note.id, newer.note.id];
        let is_conflict = snapshot
            .validity_of(older)?
            .rivals(older)
            .any(|it| it == newer);
        entries.extend((!is_conflict).then_some(Entry::Overlap(ids, block)));
        Ok(ControlFlow::Continue(()))
    })?;
    let offset = place.min(entries.len().saturating_sub(1)) / page_size * page_size;
    let page = entries.iter().skip(offset).take(page_size);
    Ok(Queue {
        total: entries.len(),
        offset,
        cases: (page.map(|entry| case(snapshot, *entry))).collect::<Result<_, _>>()?,
        unchecked,
    })
}

fn case(snapshot: &Snapshot<'_>, entry: Entry) -> Result<Case, Error> {
    let held = |id: NoteId| note_text(snapshot, id.as_str(), None);
    let read = |id: NoteId| {
        let reference = id.to_string();
        held(id)?.ok_or(Error::UnknownNote { reference })
    };
    let ([older, newer], block) = match entry {
        Entry::Conflict(ids) => (ids, None),
        Entry::Overlap(ids, block) => (ids, block),
        Entry::Doubt(id) => {
            let note = read(id)?;
            let lost =
                (note.evidence.iter()).filter(|it| it.state != State::Current || it.under_review);
            let ids = lost.flat_map(|old| std::iter::once(&old.note.id).chain(&old.superseded_by));
            let changes = ids.filter_map(|id| held(*id).transpose());
            let changes = changes.collect::<Result<_, _>>()?;
            return Ok(Case::Doubt(Box::new(note), changes));
        }
    };
    let (older, newer) = (read(older)?, read(newer)?);
    let in_conflict = matches!(entry, Entry::Conflict(_));
    let is_newers_too = |id: &NoteId| newer.earlier.iter().any(|it| it.note.id == *id);
    let replaced = (older.earlier.iter().map(|it| it.note.id)).find(is_newers_too);
    let length = |note: &NoteText| note.runs.iter().flat_map(|run| run.chars()).count();
    let is_document = length(&older) > DOCUMENT_CHARS.max(2 * length(&newer));
    let part = match snapshot.get(older.summary.note.id)? {
        Some(record) if is_document && !in_conflict => {
            Some(Quotation::new(snapshot, &record, block)?.text)
        }
        _ => None,
    };
    Ok(Case::Pair(Box::new(Pair {
        replaced: (replaced.filter(|_| in_conflict).map(read)).transpose()?,
        older,
        newer,
        in_conflict,
        part,
    })))
}
