//! The part of the facade by which notes are forgotten, corrected and looked into.

use std::collections::HashMap;

use super::{
    Activity, ActivityRequest, Erased, Error, Forgotten, ListRequest, Memory, NoteText, NoteUse,
    Pulse, Queue, Quotation, Saved, UserSource, forget, list, marking, pulse, read, review,
};
use crate::note::NoteId;
use crate::store::{self, ActivityLog};
use crate::truth::{Snapshot, State, relatives};

impl Memory {
    /// Erases the note or puts it in the trash, as the caller's access has it. `force` allows it
    /// for a document that another tool wrote.
    pub async fn forget(&self, reference: &str, force: bool) -> Result<Forgotten, Error> {
        self.activity.flush().await;
        self.change(|| forget::forget(&self.journal, reference.to_owned(), force, true))
            .await
    }

    pub async fn trash(&self, reference: &str, force: bool) -> Result<Forgotten, Error> {
        self.change(|| forget::forget(&self.journal, reference.to_owned(), force, false))
            .await
    }

    pub async fn erase_all(&self, ids: Vec<NoteId>, force: bool) -> Result<Erased, Error> {
        self.activity.flush().await;
        self.change(|| forget::erase_all(&self.journal, ids.clone(), force))
            .await
    }

    pub async fn restore(&self, reference: &str, are_both_true: bool) -> Result<Saved, Error> {
        self.change(|| marking::restore(&self.journal, reference.to_owned(), are_both_true))
            .await
    }

    /// Those of the notes that may be seen, with no wait for the server.
    pub async fn read_held(&self, ids: Vec<NoteId>) -> Result<Vec<NoteText>, Error> {
        let read = move |snapshot: &mut Snapshot<'_>| {
            let text = |id: &NoteId| read::note_text(snapshot, id.as_str(), None).transpose();
            ids.iter().filter_map(text).collect()
        };
        self.journal.read(read).await
    }

    /// The same with only their openings.
    pub async fn list_held(&self, ids: Vec<NoteId>) -> Result<Vec<Quotation>, Error> {
        let read = move |snapshot: &mut Snapshot<'_>| {
            let records = snapshot.records(ids, usize::MAX)?;
            (records.iter().map(|it| Quotation::new(snapshot, it, None))).collect()
        };
        self.journal.read(read).await
    }

    /// How many notes fit, whatever the limit and the offset.
    pub async fn count(&self, request: ListRequest) -> Result<usize, Error> {
        self.read_fresh(move |snapshot| list::count(snapshot, &request))
            .await
    }

    pub async fn review(&self, place: usize, page_size: usize) -> Result<Queue, Error> {
        self.read_fresh(move |snapshot| review::queue(snapshot, place, page_size))
            .await
    }

    pub async fn pulse(&self, asks_server: bool) -> Result<Pulse, Error> {
        pulse::pulse(&self.journal, self.remote(), asks_server).await
    }

    /// All that a filter chooses for erasing. What other projects still go by is spared.
    pub async fn list_all(&self, request: ListRequest) -> Result<Vec<Quotation>, Error> {
        self.read_fresh(move |snapshot| {
            let (mut chosen, elsewhere) = (Vec::new(), snapshot.outside_projects());
            for note in list::first_fitting(snapshot, &request, usize::MAX)? {
                let is_spared = request.state == list::ListState::Superseded
                    && elsewhere.state_by_links(&note.summary.note)? == State::Current;
                chosen.extend((!is_spared).then_some(note));
            }
            Ok(chosen)
        })
        .await
    }

    pub async fn list_named(&self, references: Vec<String>) -> Result<Vec<Quotation>, Error> {
        self.read_fresh(move |snapshot| list::named(snapshot, references))
            .await
    }

    /// The other versions of these notes.
    pub async fn versions(&self, ids: Vec<NoteId>) -> Result<Vec<Quotation>, Error> {
        self.read_fresh(move |snapshot| {
            let versions = relatives(snapshot, &ids)?.versions;
            list::named(snapshot, versions.iter().map(ToString::to_string).collect())
        })
        .await
    }

    /// Returns at once. The time and the caller are filled in.
    pub fn record_activity(&self, activity: Activity) {
        let access = self.access();
        if self.settings().records_activity {
            self.activity.record(Activity {
                at: chrono::Utc::now(),
                agent: access.agent.clone().or(activity.agent),
                user: match &access.user {
                    UserSource::Named(name) => Some(name.clone()),
                    _ => None,
                },
                working_in: access.current_project().map(ToString::to_string),
                ..activity
            });
        }
    }

    /// For a process about to exit.
    pub async fn flush_activity(&self) {
        self.activity.flush().await;
    }

    /// Newest first.
    pub async fn activity(&self, request: ActivityRequest) -> Result<Vec<Activity>, Error> {
        self.read_activity(move |log| log.entries(&request)).await
    }

    /// The notes that agents were given, for as far back as the log goes.
    pub async fn note_use(&self) -> Result<HashMap<NoteId, NoteUse>, Error> {
        self.read_activity(ActivityLog::note_use).await
    }

    async fn read_activity<T: Send + 'static>(
        &self,
        read: impl FnOnce(&ActivityLog) -> Result<T, store::Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.access().ensure_unscoped()?;
        let log = self.activity.clone();
        let read = tokio::task::spawn_blocking(move || read(&log));
        Ok(read
            .await
            .map_err(|error| store::Error::from(std::io::Error::from(error)))??)
    }
}
