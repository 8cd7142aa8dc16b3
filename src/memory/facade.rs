//! The memory as one caller has it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use tokio::sync::mpsc::Sender;

use super::*;
use crate::find;
use crate::find::graph;
use crate::note::NoteId;
use crate::server::lightrag::{Client, Mode};
use crate::server::remote::{Remote, ReplyHistory};
use crate::server::sync::Syncer;
use crate::store;
use crate::truth::{self, Journal, Snapshot};

pub struct Memory {
    settings: Settings,
    pub(super) journal: Journal,
    pub(super) activity: store::ActivityLog,
    /// `None` is a complete memory without a server.
    remote: Option<Arc<Remote>>,
}

impl Memory {
    /// Touches neither the disk nor the network.
    pub fn new(settings: Settings) -> Arc<Self> {
        let url = settings.server.as_ref().map(|server| &server.url);
        let location = store::Location::new(&settings.data_dir, settings.journal.as_deref(), url);
        let journal = Journal::new(
            location,
            settings.access.clone(),
            url.is_some(),
            settings.mirror_limit,
            settings.model.clone(),
        );
        let remote = settings.server.clone().map(|server| {
            let refusals = settings.data_dir.join("refused-logins.json");
            let client = Arc::new(Client::new(server).sharing_refusals_in(refusals));
            let syncer = Syncer::new(
                journal.store().clone(),
                client.clone(),
                settings.mirror_limit,
            );
            Arc::new(Remote::new(
                client,
                syncer,
                ReplyHistory(journal.store().location().path().with_extension("replies")),
                settings.search_deadline,
                settings.search_timeout,
            ))
        });
        Arc::new(Self {
            settings,
            activity: store::ActivityLog::beside(journal.store().location()),
            journal,
            remote,
        })
    }

    /// The same memory for another caller.
    pub fn with_access(&self, access: Access) -> Arc<Self> {
        Arc::new(Self {
            journal: self.journal.with_access(access.clone()),
            settings: Settings {
                access,
                ..self.settings.clone()
            },
            activity: self.activity.clone(),
            remote: self.remote.clone(),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn access(&self) -> &Access {
        self.journal.access()
    }

    pub fn has_server(&self) -> bool {
        self.remote().is_some()
    }

    pub fn importer(&self) -> Importer<'_> {
        Importer {
            journal: &self.journal,
            remote: self.remote(),
        }
    }

    pub fn historian(&self) -> history::Historian {
        history::Historian {
            journal: self.journal.clone(),
            mask_secrets: self.settings.mask_secrets,
        }
    }

    pub fn journal_path(&self) -> PathBuf {
        self.journal.store().location().path().to_owned()
    }

    /// Delivers and embeds notes, and follows the server for as long as the runtime lives.
    pub fn work_in_background(&self) {
        tokio::spawn(store::keep_up(self.journal.store().clone()));
        tokio::spawn(overview::keep_fresh(self.journal.clone()));
        tokio::spawn(self.journal.vectors().clone().keep_embedding());
        tokio::spawn(subject::keep_comparing(self.journal.clone()));
        tokio::spawn(self.historian().keep_up());
        if let Some(remote) = self.remote() {
            remote.follow(!self.access().read_only);
        }
    }

    pub async fn search(&self, request: SearchRequest) -> Result<Search, Error> {
        let request = if self.settings.mask_secrets {
            request.masked()
        } else {
            request
        };
        find::search(
            &self.journal,
            self.remote(),
            self.settings.for_search(),
            request,
        )
        .await
    }

    pub async fn try_out(&self, trial: Trial) -> Result<Vec<trial::Tried>, Error> {
        trial::try_out(
            &self.journal,
            self.remote(),
            self.settings.for_search(),
            trial,
        )
        .await
    }

    pub async fn graph(&self, mut request: GraphRequest) -> Result<Neighbourhood, Error> {
        for name in &mut request.entities {
            *name = self.masked(name);
        }
        graph::neighbourhood(
            &self.journal,
            self.remote(),
            self.settings.max_edges,
            request,
        )
        .await
    }

    pub async fn profile(&self, as_of: Option<DateTime<Utc>>) -> Result<Profile, Error> {
        let profile = graph::profile(&self.journal, self.remote(), as_of).await?;
        if as_of.is_none() {
            overview::count_now(&self.journal).await;
        }
        Ok(profile)
    }

    pub fn stored_overview(&self) -> Option<Overview> {
        overview::stored(&self.journal)
    }

    pub async fn answer(&self, query: &str, mode: Option<Mode>) -> Result<Answer, Error> {
        let mode = mode.unwrap_or(self.settings.search_mode);
        answer::answer(
            &self.journal,
            self.remote(),
            &self.masked(query),
            mode,
            self.settings.answer_timeout,
        )
        .await
    }

    pub async fn read(
        &self,
        references: Vec<String>,
        quote: Option<String>,
        section: Option<String>,
    ) -> Result<Vec<Reading>, Error> {
        self.read_fresh(move |snapshot| read::read(snapshot, references, quote, section))
            .await
    }

    pub async fn list(&self, request: ListRequest) -> Result<Listing, Error> {
        self.read_fresh(move |snapshot| list::list(snapshot, &request))
            .await
    }

    /// Stops early if the receiver is dropped.
    pub async fn export(
        &self,
        request: ExportRequest,
        notes: Sender<Quotation>,
    ) -> Result<LeftOut, Error> {
        // If it cannot be rebuilt, the export may still get round the damage.
        store::rebuild_if_damaged(self.journal.store()).await.ok();
        self.freshen().await;
        export::export(&self.journal, request, &notes).await
    }

    pub async fn brief(&self) -> Result<Brief, Error> {
        self.journal.read(|snapshot| brief::brief(snapshot)).await
    }

    pub async fn recall(
        &self,
        parts: Vec<String>,
        skip: HashSet<String>,
        trigger: recall::Trigger,
    ) -> Result<Vec<Quotation>, Error> {
        self.journal.vectors().catch_up().await;
        self.journal
            .read(move |snapshot| recall::recall(snapshot, &parts, &skip, trigger))
            .await
    }

    pub async fn notes_about(&self, path: PathBuf) -> Result<Vec<Quotation>, Error> {
        self.journal
            .read(move |snapshot| about_file::about_file(snapshot, &path))
            .await
    }

    pub async fn projects(&self, change: Option<ProjectChange>) -> Result<ProjectList, Error> {
        projects::projects(&self.journal, change).await
    }

    pub async fn notices(&self) -> Result<Vec<Notice>, Error> {
        self.journal.read(|snapshot| truth::notices(snapshot)).await
    }

    pub async fn notes_with_secrets(&self) -> Result<Vec<NoteId>, Error> {
        (self
            .journal
            .read(|snapshot| unmasked::notes_with_secrets(snapshot)))
        .await
    }

    pub async fn status(&self) -> Report {
        status::status(&self.journal, self.remote()).await
    }

    pub async fn model(&self) -> Result<ModelReport, crate::embed::Error> {
        model::report(&self.journal).await
    }

    pub async fn has_foreign_notes(&self) -> Result<bool, Error> {
        self.journal
            .read(|snapshot| Ok(model::has_foreign_notes(snapshot)?))
            .await
    }

    /// The part of the status that asks nothing of the server.
    pub async fn journal_report(&self) -> Result<JournalReport, Error> {
        self.journal
            .read(|snapshot| Ok(status::journal_report(snapshot)?))
            .await
    }

    pub async fn track(&self, reference: &str) -> Result<Tracked, Error> {
        status::track(&self.journal, self.remote(), reference).await
    }

    pub async fn save(&self, draft: Draft) -> Result<Saved, Error> {
        self.change(|| save::save(&self.journal, draft.clone(), self.settings.mask_secrets))
            .await
    }

    pub async fn move_from(&self, from: &str) -> Result<Moved, Error> {
        journals::move_from(&self.journal, from).await
    }

    pub async fn deliver_once(&self, id: NoteId) -> Result<Delivery, Error> {
        synchronise::deliver_once(&self.journal, self.remote(), id).await
    }

    pub async fn sync(
        &self,
        restore: bool,
        patience: Duration,
        progress: impl Fn(SyncProgress) + Sync,
    ) -> Result<SyncReport, Error> {
        let report =
            synchronise::sync(&self.journal, self.remote(), restore, patience, progress).await?;
        subject::compare_arrivals(&self.journal).await?;
        Ok(report)
    }

    pub async fn clear_mirror(&self) -> Result<u64, Error> {
        synchronise::clear_mirror(self.journal.store()).await
    }

    /// Reads the whole file, and tries a write if the caller may write.
    pub async fn check_journal(&self) -> Result<(), store::Error> {
        store::check_integrity(self.journal.store()).await?;
        match self.access().read_only {
            true => Ok(()),
            false => self.journal.store().write(|_| Ok(())).await,
        }
    }

    /// `None` if the journal is sound.
    pub async fn repair(&self) -> Result<Option<store::Repair>, Error> {
        self.access().ensure_unscoped()?;
        Ok(store::repair(self.journal.store()).await?)
    }

    /// For a process about to exit: rebuilds the derived tables if a call found them damaged.
    pub async fn mend(&self) {
        store::mend(self.journal.store()).await;
    }

    pub(super) fn remote(&self) -> Option<&Remote> {
        self.remote.as_deref()
    }

    pub(super) async fn read_fresh<T: Send + 'static>(
        &self,
        look: impl FnOnce(&mut Snapshot<'_>) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.freshen().await;
        self.journal.read(look).await
    }

    /// What LightRAG is asked holds no more than a note would.
    fn masked(&self, asked: &str) -> String {
        match self.settings.mask_secrets {
            true => crate::secrets::mask(asked).text.into_owned(),
            false => asked.to_owned(),
        }
    }

    async fn freshen(&self) {
        if let Some(remote) = self.remote() {
            remote.freshen().await;
        }
    }

    /// Runs `attempt` again on a fresh catalogue if it meets a note that is not known here yet.
    pub(super) async fn change<T, F: Future<Output = Result<T, Error>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, Error> {
        let changed = match (attempt().await, self.remote()) {
            (Err(Error::UnknownNote { .. }), Some(remote)) if !remote.health.in_trouble() => {
                remote.list_now(remote.deadline).await;
                attempt().await?
            }
            (outcome, _) => outcome?,
        };
        if let Some(remote) = self.remote() {
            remote.syncer.outbox.wake();
        }
        Ok(changed)
    }
}
