//! Exporting: every note whose whole text is here, oldest first, from one snapshot.

use std::collections::HashSet;
use std::ops::ControlFlow;

use serde::Serialize;
use tokio::sync::mpsc::Sender;

use crate::error::Error;
use crate::note::{Note, NoteId};
use crate::snapshot::{Snapshot, State};
use crate::store::{Record, RecordFilter};

pub struct Exported {
    pub note: Note,
    pub state: State,
    /// Empty for a tombstone.
    pub text: String,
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
    /// The server's documents have never all been listed here.
    pub catalogue_is_behind: bool,
}

pub fn export(snapshot: &Snapshot<'_>, notes: &Sender<Exported>) -> Result<LeftOut, Error> {
    let mut left_out = LeftOut {
        catalogue_is_behind: snapshot.has_server() && snapshot.reader().listed_at()?.is_none(),
        ..LeftOut::default()
    };
    let mut ids = Vec::new();
    snapshot
        .reader()
        .each_record(&RecordFilter::default(), |record| {
            match record.note.id {
                id if is_exportable(snapshot, &record) => ids.push(id),
                id if id.is_foreign() => left_out.foreign += 1,
                _ => left_out.without_text += 1,
            }
            Ok::<_, Error>(ControlFlow::Continue(()))
        })?;
    let history = exportable_history(snapshot)?;
    for id in ids.into_iter().rev() {
        let Some(record) = snapshot.get(id)? else {
            continue;
        };
        let summary = snapshot.summary(&record)?;
        if summary.state == State::Superseded && !history.contains(&id) {
            left_out.without_successor += 1;
            continue;
        }
        // The summary has no links that lead outside the scope, and neither may the name.
        let note = summary.note.named();
        let exported = Exported {
            note,
            state: summary.state,
            text: snapshot.runs(&record)?.concat(),
        };
        if notes.blocking_send(exported).is_err() {
            break;
        }
    }
    Ok(left_out)
}

/// The notes that are superseded by an unbroken chain of exportable ones.
fn exportable_history(snapshot: &Snapshot<'_>) -> Result<HashSet<NoteId>, Error> {
    let mut ahead = Vec::new();
    for note in &snapshot.reader().linked_notes()? {
        if snapshot.state_by_links(note)? != State::Superseded {
            ahead.push(note.id);
        }
    }
    let mut history = HashSet::new();
    while let Some(id) = ahead.pop() {
        let takes_effect = |record: &Record| snapshot.moment().has_reached(&record.note);
        let record = snapshot
            .get(id)?
            .filter(|r| is_exportable(snapshot, r) && takes_effect(r));
        let superseded = record.into_iter().flat_map(|record| record.note.supersedes);
        ahead.extend(superseded.filter(|old| history.insert(*old)));
    }
    Ok(history)
}

fn is_exportable(snapshot: &Snapshot<'_>, record: &Record) -> bool {
    record.note.forgotten || (!record.note.id.is_foreign() && snapshot.has_whole_text(record))
}
