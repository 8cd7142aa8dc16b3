//! Exporting: every note whose whole text is here, oldest first, and then the marks on them.
//!
//! One snapshot decides which notes go. Their texts are read a few at a time, so that a pipe that
//! nobody reads holds no snapshot open, which would keep the log growing and erased text on disk.

use std::collections::HashSet;

use serde::Serialize;
use tokio::sync::mpsc::Sender;

use crate::error::Error;
use crate::note::{NoteId, Verb};
use crate::store::Record;
use crate::truth::{Journal, Quotation, Snapshot, State};

/// Notes are up to 1 MiB each.
const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub struct ExportRequest {
    pub with_private: bool,
    /// For files that hold no marks. Each note has the status and the pin that its marks give it,
    /// and what is erased or in the trash is left out.
    pub without_marks: bool,
}

/// What an export does not hold.
#[derive(Debug, Default, Serialize)]
pub struct LeftOut {
    /// Documents that other tools put in LightRAG.
    pub foreign: u64,
    /// Other gateways' notes that are not mirrored whole.
    pub without_text: u64,
    /// Superseded notes whose successors are not exported. On import they would pass for current.
    pub without_successor: u64,
    /// Private notes, unless they were asked for.
    pub private: u64,
    /// The server's documents have never all been listed here.
    pub catalogue_is_behind: bool,
}

/// Each note comes as it was saved, with its whole text. Stops early if the receiver is dropped.
pub async fn export(
    journal: &Journal,
    request: ExportRequest,
    notes: &Sender<Quotation>,
) -> Result<LeftOut, Error> {
    let choose = move |snapshot: &mut Snapshot<'_>| choose(snapshot, request.with_private);
    let (ids, left_out) = journal.read(choose).await?;
    for batch in ids.chunks(BATCH).map(<[_]>::to_vec) {
        let batch = journal.read(move |snapshot| {
            let public = (!request.with_private).then(|| snapshot.public());
            let (snapshot, mut quoted) = (public.as_ref().unwrap_or(snapshot), Vec::new());
            for id in batch {
                let record = snapshot.reader().records().held_record(id)?;
                if let Some(record) = record.filter(|it| is_exportable(snapshot, it)) {
                    quoted.extend(exported(snapshot, &record, request)?);
                }
            }
            Ok(quoted)
        });
        for note in batch.await? {
            if notes.send(note).await.is_err() {
                return Ok(left_out);
            }
        }
    }
    Ok(left_out)
}

fn choose(snapshot: &Snapshot<'_>, with_private: bool) -> Result<(Vec<NoteId>, LeftOut), Error> {
    let mut left_out = LeftOut {
        catalogue_is_behind: snapshot.lacks_catalogue()?,
        ..LeftOut::default()
    };
    snapshot.read_all_links()?;
    let mut ids = Vec::new();
    snapshot.each_record(|record| {
        let note = &record.note;
        match is_exportable(snapshot, &record) {
            _ if note.private && !with_private => left_out.private += u64::from(!note.forgotten),
            true => ids.push(note.id),
            false if note.id.is_foreign() => left_out.foreign += 1,
            false => left_out.without_text += 1,
        }
        Ok(())
    })?;
    let mut chosen: HashSet<NoteId> = ids.iter().copied().collect();
    let mut ahead = ids.clone();
    while let Some(id) = ahead.pop() {
        if chosen.contains(&id) && lacks_its_successors(snapshot, id, &chosen, with_private)? {
            chosen.remove(&id);
            left_out.without_successor += 1;
            ahead.extend(snapshot.validity_of(id)?.others(Verb::Replaces, id));
        }
    }
    ids.retain(|id| chosen.contains(id));
    ids.reverse();
    for Record { note, .. } in snapshot.reader().marks().mark_records()? {
        ids.extend(
            ((with_private || !note.private) && snapshot.may_see_mark(&note)?).then_some(note.id),
        );
    }
    Ok((ids, left_out))
}

/// What a private note replaces is still current for everybody else.
fn lacks_its_successors(
    snapshot: &Snapshot<'_>,
    id: NoteId,
    chosen: &HashSet<NoteId>,
    with_private: bool,
) -> Result<bool, Error> {
    let (validity, mut lacks) = (snapshot.validity_of(id)?, false);
    if validity.successors(id).is_none() || snapshot.get(id)?.is_some_and(|it| it.note.forgotten) {
        return Ok(false);
    }
    for claim in validity
        .claims(Verb::Replaces, id)
        .iter()
        .filter(|it| it.note != id)
    {
        if chosen.contains(&claim.note) {
            return Ok(false);
        }
        lacks |= with_private || !snapshot.reader().journal().any_is_private([claim.note])?;
    }
    Ok(lacks)
}

fn exported(
    snapshot: &Snapshot<'_>,
    record: &Record,
    request: ExportRequest,
) -> Result<Option<Quotation>, Error> {
    let mut summary = snapshot.summary(record)?;
    let mut note = snapshot.as_seen(&record.note)?.named();
    if !request.with_private {
        note = snapshot.reader().journal().without_private_links(note)?;
    }
    if request.without_marks {
        if note.is_mark() || matches!(summary.state, State::Forgotten | State::Trashed) {
            return Ok(None);
        }
        (note.status, note.pinned) = (summary.note.status, summary.note.pinned);
    }
    summary.note = note;
    Ok(Some(Quotation {
        summary,
        text: snapshot.runs(record)?.concat(),
        is_part: false,
    }))
}

fn is_exportable(snapshot: &Snapshot<'_>, record: &Record) -> bool {
    let note = &record.note;
    note.forgotten || note.is_mark() || (!note.id.is_foreign() && snapshot.has_whole_text(record))
}
