//! Exporting: every note whose whole text is here, oldest first, from one snapshot.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;
use tokio::sync::mpsc::Sender;

use super::view::View;
use super::{Error, Memory, State};
use crate::note::{Note, NoteId};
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

impl Memory {
    /// Stops early if the receiver is dropped.
    pub async fn export(self: &Arc<Self>, notes: Sender<Exported>) -> Result<LeftOut, Error> {
        self.freshen().await;
        self.view(None, move |view| view.export(&notes)).await
    }
}

impl View<'_> {
    fn export(&self, notes: &Sender<Exported>) -> Result<LeftOut, Error> {
        let mut left_out = LeftOut {
            catalogue_is_behind: self.memory.server.is_some() && self.reader.listed_at()?.is_none(),
            ..LeftOut::default()
        };
        let mut ids = Vec::new();
        self.reader
            .each_record(&RecordFilter::default(), |record| {
                match record.note.id {
                    id if self.is_exportable(&record) => ids.push(id),
                    id if id.is_foreign() => left_out.foreign += 1,
                    _ => left_out.without_text += 1,
                }
                Ok::<_, Error>(ControlFlow::Continue(()))
            })?;
        let history = self.exportable_history()?;
        for id in ids.into_iter().rev() {
            let Some(record) = self.get(id)? else {
                continue;
            };
            let summary = self.summary(&record)?;
            if summary.state == State::Superseded && !history.contains(&id) {
                left_out.without_successor += 1;
                continue;
            }
            // The summary has no links that lead outside the scope, and neither may the name.
            let note = summary.note.named();
            let exported = Exported {
                note,
                state: summary.state,
                text: self.runs(&record)?.concat(),
            };
            if notes.blocking_send(exported).is_err() {
                break;
            }
        }
        Ok(left_out)
    }

    /// The notes that are superseded by an unbroken chain of exportable ones.
    fn exportable_history(&self) -> Result<HashSet<NoteId>, Error> {
        let mut ahead = Vec::new();
        for note in &self.reader.linked_notes()? {
            if self.state_by_links(note)? != State::Superseded {
                ahead.push(note.id);
            }
        }
        let mut history = HashSet::new();
        while let Some(id) = ahead.pop() {
            let takes_effect = |record: &Record| self.moment.has_reached(&record.note);
            let record = self
                .get(id)?
                .filter(|r| self.is_exportable(r) && takes_effect(r));
            let superseded = record.into_iter().flat_map(|record| record.note.supersedes);
            ahead.extend(superseded.filter(|old| history.insert(*old)));
        }
        Ok(history)
    }

    fn is_exportable(&self, record: &Record) -> bool {
        record.note.forgotten || (!record.note.id.is_foreign() && self.has_whole_text(record))
    }
}
