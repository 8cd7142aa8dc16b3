//! The outbox's deletions: of forgotten notes, and of failed ones before they are sent again.
//!
//! LightRAG answers `deletion_started` even for what it will not delete, so only a later listing
//! confirms one. `reprocess_failed` would save the round trip, but can deadlock 1.5.7.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::job::{LONGEST_UNLISTED, SETTLING, age, failed, moved, postponed};
use super::{Error, LONGEST_LISTING, REQUEST_TIMEOUT, Syncer};
use crate::lightrag::Deletion;
use crate::store::{self, Cause, Job, Reader, Stage, Trouble};

/// The deletion starts in the background, so the pipeline may look idle just after it.
const DELETION_STARTS_WITHIN: Duration = Duration::from_millis(300);

impl Syncer {
    /// Starts one deletion for all of these jobs. False if none is under way.
    pub(super) async fn delete_for(&self, jobs: &[Job]) -> Result<bool, Error> {
        if self.client.pipeline(REQUEST_TIMEOUT).await?.busy {
            self.wait_for_idle(jobs).await?;
            return Ok(false);
        }
        self.list_changes().await?;
        let (mut documents, mut deleting) = (Vec::new(), Vec::new());
        for job in jobs {
            let asked = job.clone();
            let (doomed, indexed) = (self.store.read(move |reader| {
                Ok::<_, store::Error>((doomed(reader, &asked)?, reader.is_indexed(asked.note)?))
            }))
            .await?;
            if job.is_send() && indexed && !self.is_hollow(job).await? {
                // Older versions retry failed documents by themselves.
                self.confirm(job.clone()).await?;
            } else if !doomed.is_empty() {
                documents.extend(doomed);
                deleting.push(job.clone());
            } else if job.is_send() {
                self.update(vec![moved(job, Stage::Queued, Duration::ZERO)])
                    .await?;
            } else if age(job) < SETTLING {
                // The note itself may still be on its way into the listing.
                self.update(vec![Job {
                    due: job.staged + SETTLING,
                    ..job.clone()
                }])
                .await?;
            } else {
                self.finish(job.clone()).await?;
            }
        }
        if documents.is_empty() {
            return Ok(false);
        }
        if self.client.delete(&documents, REQUEST_TIMEOUT).await? == Deletion::Busy {
            self.wait_for_idle(&deleting).await?;
            return Ok(false);
        }
        let clearing = deleting
            .iter()
            .map(|job| moved(job, Stage::Clearing, DELETION_STARTS_WITHIN));
        self.update(clearing.collect()).await?;
        Ok(true)
    }

    pub(super) async fn finish_clearing(self: &Arc<Self>, jobs: &[Job]) -> Result<(), Error> {
        let overdue = jobs.iter().all(|job| age(job) > LONGEST_UNLISTED);
        if self.client.pipeline(REQUEST_TIMEOUT).await?.busy && !overdue {
            return Ok(self.update(jobs.iter().map(postponed).collect()).await?);
        }
        // Taking the rows out first saves listing the whole base: if the totals then agree, the
        // documents are gone, and if not, the listing brings them back.
        let asked = jobs.to_vec();
        let assume_deleted = move |writer: &store::Writer<'_>| {
            asked
                .iter()
                .try_for_each(|job| writer.remove_documents(&doomed(writer, job)?))
        };
        if !overdue {
            self.store.write(assume_deleted).await?;
        }
        match timeout(LONGEST_LISTING, self.refresh_detached(Duration::ZERO)).await {
            Ok(listed) => listed?,
            Err(_) => return Ok(self.update(jobs.iter().map(postponed).collect()).await?),
        }
        for job in jobs {
            let asked = job.clone();
            let gone = self
                .store
                .read(move |reader| doomed(reader, &asked))
                .await?
                .is_empty();
            let retry_stage = if job.is_send() {
                Stage::Failed
            } else {
                Stage::Queued
            };
            match (gone, job.is_send()) {
                (true, true) => {
                    self.update(vec![moved(job, Stage::Queued, Duration::ZERO)])
                        .await?
                }
                (true, false) => self.finish(job.clone()).await?,
                (false, _) => {
                    self.update(vec![failed(
                        job,
                        retry_stage,
                        Cause::NotDeleted,
                        String::new(),
                    )])
                    .await?;
                }
            }
        }
        Ok(())
    }

    /// The jobs stay due, so that every round holds back new notes for them.
    async fn wait_for_idle(&self, jobs: &[Job]) -> Result<(), store::Error> {
        let busy = Some(Trouble {
            cause: Cause::Busy,
            detail: String::new(),
        });
        let news = jobs
            .iter()
            .filter(|job| job.failures == 0 && job.trouble != busy);
        let news: Vec<Job> = news
            .map(|job| Job {
                trouble: busy.clone(),
                ..job.clone()
            })
            .collect();
        if news.is_empty() {
            return Ok(());
        }
        self.update(news).await
    }

    async fn finish(&self, job: Job) -> Result<(), store::Error> {
        self.store
            .write(move |writer| writer.finish_job(&job))
            .await
    }
}

/// The ids of the documents that the job has to delete.
fn doomed(reader: &Reader<'_>, job: &Job) -> Result<Vec<String>, store::Error> {
    if !job.is_send() {
        return reader.unwanted_documents(job.note);
    }
    let copies = reader.wanted_documents(job.note)?;
    Ok(copies.into_iter().map(|copy| copy.id).collect())
}
