//! Takes each note from queued to accepted to confirmed as indexed.
//!
//! ```text
//! queued ─► accepted ─► confirmed (the job is gone)
//!   ▲  ▲───────┤ vanished
//!   │          ▼ failed, or stranded by a restart
//! clearing ◄─ failed
//! ```
//!
//! A note's name is fixed when it is saved and LightRAG refuses a name twice, so sending again is
//! always safe. Nothing counts as delivered until the server lists it as processed.

use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use tokio::time::timeout;

use super::job::{
    LONGEST_UNLISTED, SETTLING, age, failed, is_due, is_old, moved, postponed, since,
};
use super::{Error, IDLE_POLL, LISTING_PERIOD, LONGEST_LISTING, REQUEST_TIMEOUT, Syncer, schedule};
use crate::lightrag::{self, Inserted};
use crate::note::NoteId;
use crate::store::{self, Cause, Job, Listed, Pause, Progress, Reader, Stage, Trouble};

pub const ROLE: &str = "outbox";
/// LightRAG indexes in order of arrival, so more would bury other people's saves.
const MAX_IN_FLIGHT: usize = 4;
const MAX_DELETED_AT_ONCE: usize = 20;
/// A note that is indexed shows that the server has recovered. That does not excuse the note that
/// always fails for ever.
const FAILURES_EXCUSED: u32 = 3;

/// What one round has to do.
struct Agenda {
    in_flight: Vec<Job>,
    clearing: Vec<Job>,
    to_delete_for: Vec<Job>,
    to_send: Vec<Job>,
}

/// Why a round ended early.
pub enum Stop {
    /// The server cannot take requests now; `job` is the one that found out.
    Server {
        job: Box<Job>,
        trouble: Trouble,
        retry_after: Option<Duration>,
    },
    Store(store::Error),
}

impl Syncer {
    /// One round, if anything is due. True if more is likely to be due soon.
    pub(super) async fn deliver(
        self: &Arc<Self>,
        first: Option<NoteId>,
    ) -> Result<bool, store::Error> {
        let _alone = self.delivering.lock().await;
        let (pause, agenda) = self
            .store
            .read(move |r| Ok::<_, store::Error>((r.pause()?, Agenda::read(r, first)?)))
            .await?;
        // A user's own command may cut short a pause, unless the server asked for it.
        if !pause.left.is_zero() && (pause.firm || first.is_none()) {
            return Ok(false);
        }
        if !agenda.has_work() {
            return Ok(!agenda.in_flight.is_empty() || !agenda.clearing.is_empty());
        }
        let round = async {
            match self.round(first).await {
                Ok(()) if pause.count == 0 => Ok(()),
                Ok(()) => {
                    self.store
                        .write(|writer| writer.set_pause(Pause::default()))
                        .await
                }
                Err(Stop::Store(error)) => Err(error),
                Err(Stop::Server {
                    job,
                    trouble,
                    retry_after,
                }) => {
                    self.back_off(*job, trouble, pause.count + 1, retry_after)
                        .await
                }
            }
        };
        Ok(self.with_lease(ROLE, round).await?.transpose()?.is_some())
    }

    async fn round(self: &Arc<Self>, first: Option<NoteId>) -> Result<(), Stop> {
        let agenda = || self.store.read(move |reader| Agenda::read(reader, first));
        let before = agenda().await?;
        for job in before.in_flight.iter().filter(|job| is_due(job)) {
            self.follow(job.clone())
                .await
                .map_err(|error| Stop::new(job, error))?;
        }
        if let Some(job) = before.clearing.iter().find(|job| is_due(job)) {
            self.finish_clearing(&before.clearing)
                .await
                .map_err(|error| Stop::new(job, error))?;
        }
        let now = agenda().await?;
        if now.clearing.iter().any(|job| !is_old(job)) {
            // Inserts are refused while a deletion runs.
            return Ok(());
        }
        if let Some(job) = now.to_delete_for.first() {
            let started = self.delete_for(&now.to_delete_for).await;
            // A deletion needs an idle pipeline, so our own notes must stop feeding it.
            if started.map_err(|error| Stop::new(job, error))? || !before.in_flight.is_empty() {
                return Ok(());
            }
        }
        if now.to_send.iter().any(is_old) && !self.is_fresh(LISTING_PERIOD).await {
            // It may have been forgotten on another machine while this one was away. If the
            // listing fails, a later one brings the tombstone and the note is deleted again.
            let _ = timeout(LONGEST_LISTING, self.list_changes()).await;
        }
        for job in now.to_send {
            self.send(job).await?;
        }
        Ok(())
    }

    async fn send(&self, job: Job) -> Result<(), Stop> {
        let asked = job.clone();
        let Some((note, text)) = self
            .store
            .read(move |reader| reader.payload(&asked))
            .await?
        else {
            return Ok(self.store.write(move |w| w.finish_job(&job)).await?);
        };
        let inserted = self
            .client
            .insert(&note.name, &note.body(&text), REQUEST_TIMEOUT)
            .await;
        let accepted = |track_id| Job {
            track_id,
            // What failed before is still the news, until this try ends.
            trouble: job.trouble.clone().filter(|_| job.failures > 0),
            ..moved(
                &job,
                Stage::Accepted,
                schedule::between_polls(Duration::ZERO),
            )
        };
        let next = match inserted.map_err(|error| Stop::new(&job, error.into()))? {
            Inserted::Accepted { track_id } => accepted(Some(track_id)),
            // An earlier try got through.
            Inserted::NameTaken => accepted(None),
            Inserted::Refused { reason } => failed(&job, Stage::Queued, Cause::Refused, reason),
            Inserted::Busy {
                reason,
                retry_after,
            } => {
                let trouble = Trouble {
                    cause: Cause::Busy,
                    detail: reason,
                };
                return Err(Stop::Server {
                    job: Box::new(job),
                    trouble,
                    retry_after,
                });
            }
        };
        Ok(self.update(vec![next]).await?)
    }

    /// Looks at what has become of an accepted note.
    async fn follow(&self, job: Job) -> Result<(), Error> {
        let age = age(&job);
        // Asked first: a note that is unfinished after the pipeline was idle is not being worked on.
        let idle = (age > SETTLING || job.processed.is_some())
            && !self.client.pipeline(REQUEST_TIMEOUT).await?.busy;
        let copy = self.look_up(&job).await?;
        let next = match copy {
            Some(Listed {
                progress: Progress::Processed,
                ..
            }) => match job.processed {
                None if !self.confirms_early().await? => return self.confirm(job).await,
                None => postponed(&Job {
                    processed: Some(Utc::now()),
                    ..job
                }),
                // Its chunks reach the disk before the pipeline goes idle.
                Some(seen) if !idle && since(seen) < LONGEST_UNLISTED => postponed(&job),
                Some(_) if !self.is_hollow(&job).await? => return self.confirm(job).await,
                Some(_) => failed(&job, Stage::Failed, Cause::Stranded, String::new()),
            },
            Some(Listed {
                progress: Progress::Failed,
                error,
                ..
            }) => failed(
                &job,
                Stage::Failed,
                Cause::IndexingFailed,
                error.unwrap_or_default(),
            ),
            Some(_) if idle => failed(&job, Stage::Failed, Cause::Stranded, String::new()),
            None if idle || age > LONGEST_UNLISTED => {
                let again = failed(&job, Stage::Queued, Cause::Vanished, String::new());
                // The first loss is a crash, not a fault of the note.
                Job {
                    due: if job.failures == 0 {
                        Utc::now()
                    } else {
                        again.due
                    },
                    ..again
                }
            }
            _ => postponed(&job),
        };
        Ok(self.update(vec![next]).await?)
    }

    /// The note's document as the server has it now; the furthest on, if there are several.
    pub(super) async fn look_up(&self, job: &Job) -> Result<Option<Listed>, Error> {
        let tracked = match &job.track_id {
            Some(track_id) => self.client.track(track_id, REQUEST_TIMEOUT).await?,
            None => Vec::new(),
        };
        if job.track_id.is_some() && tracked.is_empty() {
            return Ok(None);
        }
        let is_there = tracked.iter().any(|document| !document.duplicate);
        self.record(tracked).await?;
        if !is_there {
            // Another try got through, and its track id is not known.
            self.list_changes().await?;
        }
        let note = job.note;
        let copies = self
            .store
            .read(move |reader| reader.wanted_documents(note))
            .await?;
        Ok(copies
            .into_iter()
            .max_by_key(|copy| copy.progress == Progress::Processed))
    }

    pub(super) async fn confirm(&self, job: Job) -> Result<(), Error> {
        let finish = move |writer: &store::Writer<'_>| {
            writer.finish_job(&job)?;
            writer.hurry_repairs(FAILURES_EXCUSED)
        };
        Ok(self.store.write(finish).await?)
    }

    pub(super) async fn update(&self, jobs: Vec<Job>) -> Result<(), store::Error> {
        self.store
            .write(move |writer| jobs.iter().try_for_each(|job| writer.update_job(job)))
            .await
    }

    async fn back_off(
        &self,
        job: Job,
        trouble: Trouble,
        count: u32,
        retry_after: Option<Duration>,
    ) -> Result<(), store::Error> {
        let pause = Pause {
            left: schedule::pause(count, retry_after),
            firm: retry_after.is_some(),
            count,
        };
        // The others get a round first, in case it is this very job that the server chokes on.
        let job = Job {
            due: Utc::now() + pause.left + IDLE_POLL * 2,
            trouble: Some(trouble),
            ..job
        };
        let write = move |writer: &store::Writer<'_>| {
            writer.update_job(&job)?;
            writer.set_pause(pause)
        };
        self.store.write(write).await
    }
}

impl Agenda {
    fn read(reader: &Reader<'_>, first: Option<NoteId>) -> Result<Self, store::Error> {
        let in_flight = reader.jobs_in_flight()?;
        let unfinished = in_flight.iter().filter(|job| job.processed.is_none());
        let mut to_send = reader.jobs_to_send(MAX_IN_FLIGHT.saturating_sub(unfinished.count()))?;
        if let Some(job) = first
            .map(|id| reader.queued_job_of(id))
            .transpose()?
            .flatten()
        {
            to_send.retain(|other| other.note != job.note);
            to_send.insert(0, job);
        }
        Ok(Self {
            in_flight,
            clearing: reader.jobs_clearing()?,
            to_delete_for: reader.jobs_to_delete_for(MAX_DELETED_AT_ONCE)?,
            to_send,
        })
    }

    fn has_work(&self) -> bool {
        self.in_flight.iter().chain(&self.clearing).any(is_due)
            || !self.to_delete_for.is_empty()
            || !self.to_send.is_empty()
    }
}

impl Stop {
    fn new(job: &Job, error: Error) -> Self {
        use lightrag::Error::{
            BadReply, LlmOutage, LoginRefused, Redirected, Reported, Status, Timeout, Tls,
            Unauthorized, Unreachable,
        };
        let error = match error {
            Error::Store(error) => return Self::Store(error),
            Error::Server(error) => error,
        };
        let retry_after = if let Status { retry_after, .. } = &error {
            *retry_after
        } else {
            None
        };
        let (cause, detail) = match error {
            Unreachable { cause } | Tls { cause } => (Cause::Unreachable, cause),
            Timeout { .. } => (Cause::Timeout, String::new()),
            Unauthorized { .. } | LoginRefused => (Cause::Unauthorized, String::new()),
            Redirected { .. }
            | BadReply {
                problem: lightrag::BadReply::Html,
                ..
            } => (Cause::WrongAddress, String::new()),
            Status { status, detail, .. } => (
                Cause::ServerError,
                format!("HTTP {status} {detail}").trim_end().to_owned(),
            ),
            Reported { detail } => (Cause::ServerError, detail),
            BadReply { .. } | LlmOutage => (Cause::ServerError, String::new()),
        };
        Self::Server {
            job: Box::new(job.clone()),
            trouble: Trouble { cause, detail },
            retry_after,
        }
    }
}

impl From<store::Error> for Stop {
    fn from(error: store::Error) -> Self {
        Self::Store(error)
    }
}
