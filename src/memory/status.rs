//! The state of the whole memory, or of one save.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::view::View;
use super::{Delivery, Error, Memory, NoteSummary, Server};
use crate::lightrag::{self, Counts, Document, Health, Pipeline};
use crate::note::{NoteId, Project};
use crate::store::{self, Backlog, Coverage, OtherJournal};

const CHECK_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub struct Report {
    /// `None` when the memory has no server.
    pub server: Option<ServerReport>,
    pub journal: Result<JournalReport, store::Error>,
    pub journal_path: PathBuf,
    pub project: Option<Project>,
    /// Empty when nothing is hidden.
    pub scope: Vec<String>,
    pub read_only: bool,
}

#[derive(Debug)]
pub struct ServerReport {
    pub url: String,
    /// Says nothing about the credentials.
    pub health: Result<Health, lightrag::Error>,
    /// Proves the credentials. Within a scope, only its documents are counted.
    pub counts: Result<Counts, lightrag::Error>,
    pub pipeline: Option<Pipeline>,
    /// How long a real search took, which proves the embedder.
    pub search: Result<Duration, lightrag::Error>,
    /// Searches steadily take this long, which is more than `deadline`.
    pub slow: Option<Duration>,
    pub deadline: Duration,
}

#[derive(Debug)]
pub struct JournalReport {
    pub notes: u64,
    pub backlog: Backlog,
    /// Notes that disappeared from the server.
    pub missing: u64,
    pub mirror: Coverage,
    /// `None` when the mirror is off.
    pub mirror_limit: Option<u64>,
    pub other_journals: Vec<OtherJournal>,
}

#[derive(Debug)]
pub enum Tracked {
    Note(Box<NoteSummary>, Delivery),
    /// What one of LightRAG's own track ids stands for.
    Documents(Vec<Document>),
}

impl Memory {
    pub async fn status(self: &Arc<Self>) -> Report {
        let server = async { Some(self.server_report(self.server.as_ref()?).await) };
        let (mut server, ()) = tokio::join!(server, self.freshen());
        let memory = self.clone();
        let local = self.store.read(move |reader| {
            let journal = JournalReport {
                notes: reader.journal_count()?,
                backlog: if memory.server.is_some() {
                    reader.backlog()?
                } else {
                    Backlog::default()
                },
                missing: reader.missing_count()?,
                mirror: reader.coverage()?,
                mirror_limit: memory.settings.mirror_limit,
                other_journals: View::new(&memory, reader, None).other_journals(),
            };
            Ok::<_, store::Error>((journal, reader.document_counts()?))
        });
        let local = local.await;
        if let Some(server) = server.as_mut().filter(|_| self.settings.scope.is_limited()) {
            // The server's own counts and its latest message cover every document.
            let [waiting, indexing, processed, failed] = local.as_ref().map_or([0; 4], |l| l.1);
            let inside = Counts {
                waiting,
                indexing,
                processed,
                failed,
            };
            server.counts = server.counts.clone().map(|_| inside);
            server
                .pipeline
                .iter_mut()
                .for_each(|pipeline| pipeline.message = None);
        }
        Report {
            server,
            journal: local.map(|(journal, _)| journal),
            journal_path: self.store.location().path().to_owned(),
            project: self.project().cloned(),
            scope: self.settings.scope.entries(),
            read_only: self.settings.read_only,
        }
    }

    /// The state of one save, by its id or by LightRAG's track id.
    pub async fn track(self: &Arc<Self>, reference: &str) -> Result<Tracked, Error> {
        let reference = reference.trim().to_owned();
        let unknown = Error::UnknownNote {
            reference: reference.clone(),
        };
        let wanted = reference.clone();
        if let Some(record) = self.view(None, move |view| view.exactly(&wanted)).await? {
            if !self.settings.read_only && !self.is_working_in_background() {
                // With no worker alive, nobody else would notice that it has been indexed.
                self.deliver_once(record.note.id).await?;
            }
            return (self.view(None, move |view| {
                let record = view.get(record.note.id)?.ok_or(unknown)?;
                Ok(Tracked::Note(
                    Box::new(view.summary(&record)?),
                    view.delivery(&record)?,
                ))
            }))
            .await;
        }
        let Some(server) = self
            .server
            .as_ref()
            .filter(|_| NoteId::parse(&reference).is_none())
        else {
            return Err(unknown);
        };
        let documents = server.client.track(&reference, CHECK_TIMEOUT).await?;
        self.view(None, move |view| {
            let mut seen = Vec::new();
            for document in documents {
                let record = view.identify(&document.name, &document.id)?;
                seen.extend(
                    record
                        .filter(|record| !record.note.forgotten)
                        .map(|_| document),
                );
            }
            (!seen.is_empty())
                .then_some(Tracked::Documents(seen))
                .ok_or(unknown)
        })
        .await
    }

    async fn server_report(&self, server: &Server) -> ServerReport {
        let deadline = self.settings.search_deadline;
        // Long enough to tell a slow server from a stalled one.
        let patience = (deadline * 2)
            .max(CHECK_TIMEOUT)
            .min(self.settings.search_timeout);
        let (health, counts, pipeline, search) = tokio::join!(
            server.client.health(CHECK_TIMEOUT),
            server.client.counts(CHECK_TIMEOUT),
            server.client.pipeline(CHECK_TIMEOUT),
            server.lanes.probe(lightrag::Mode::Mix, patience),
        );
        let idle = pipeline.as_ref().is_ok_and(|pipeline| !pipeline.busy);
        let slow_now = search
            .as_ref()
            .ok()
            .copied()
            .filter(|took| idle && *took > deadline);
        ServerReport {
            url: server.client.url().to_string(),
            health,
            counts,
            pipeline: pipeline.ok(),
            search,
            slow: server.lanes.steady_delay().or(slow_now),
            deadline,
        }
    }
}
