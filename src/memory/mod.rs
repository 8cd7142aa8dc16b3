//! The one API that front ends call. Each operation has a file; all of them read through `view`.

mod answer;
mod brief;
mod error;
mod export;
mod forget;
mod graph;
mod graph_lines;
mod import;
mod journals;
mod list;
mod notice;
mod probe;
mod profile;
mod read;
mod save;
mod search;
mod settings;
mod similar;
mod status;
mod synchronise;
mod validity;
mod view;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::{DateTime, Utc};

pub use answer::Answer;
pub use brief::{Brief, Recalled, Section};
pub use error::Error;
pub use export::{Exported, LeftOut};
pub use forget::Forgotten;
pub use graph::{GraphGap, GraphRequest, Link, Lookup, Neighbourhood, Resolution};
pub use graph_lines::{EntityLine, GraphLines, RelationLine, Said};
pub use import::{Imported, Incoming, Outcome};
pub use journals::Moved;
pub use list::{ListRequest, ListState, ListedNote, Listing, MAX_LISTED};
pub use notice::Notice;
pub use probe::ProbeSearch;
pub use profile::{Census, GraphSample, Profile, Summary, Tally};
pub use read::{NoteText, Quote, Reading};
pub use save::{Draft, MAX_TEXT_BYTES, Saved};
pub use search::{Caveat, Findings, FoundNote, Search, SearchMode, SearchRequest, ServerFailure};
pub use settings::{ProjectSource, Settings};
pub use status::{JournalReport, Report, ServerReport, Tracked};
pub use synchronise::{SyncProgress, SyncReport};
pub use view::{Delivery, NoteSummary, State};

use crate::lightrag::Client;
use crate::note::Project;
use crate::store::{self, ReadPriority, Store};
use crate::sync::Syncer;
use graph::GraphLane;
use search::Lanes;
use validity::ValidityCache;
use view::View;

/// How long a read waits for news from other machines before it goes on without.
const FRESHEN_WAIT: Duration = Duration::from_millis(300);

pub struct Memory {
    settings: Settings,
    store: Arc<Store>,
    server: Option<Server>,
    validity: ValidityCache,
    project: OnceLock<Option<Project>>,
    working_in_background: AtomicBool,
}

struct Server {
    client: Arc<Client>,
    lanes: Arc<Lanes>,
    graph_lane: GraphLane,
    syncer: Arc<Syncer>,
}

impl Memory {
    /// Touches neither the disk nor the network.
    pub fn new(settings: Settings) -> Arc<Self> {
        let url = settings.server.as_ref().map(|server| &server.url);
        let location = store::Location::new(&settings.data_dir, settings.journal.as_deref(), url);
        let store = Store::new(location, settings.scope.clone());
        let server = settings.server.clone().map(|server| {
            let client = Arc::new(Client::new(server));
            let (deadline, timeout) = (settings.search_deadline, settings.search_timeout);
            Server {
                lanes: Lanes::new(client.clone(), deadline, timeout),
                graph_lane: GraphLane::default(),
                syncer: Syncer::new(store.clone(), client.clone(), settings.mirror_limit),
                client,
            }
        });
        Arc::new(Self {
            settings,
            store,
            server,
            validity: ValidityCache::default(),
            project: OnceLock::new(),
            working_in_background: AtomicBool::new(false),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Delivers notes and follows the server for as long as the runtime lives.
    pub fn work_in_background(self: &Arc<Self>) {
        let started = self.working_in_background.swap(true, Ordering::Relaxed);
        if !started {
            tokio::spawn(self.clone().keep_summary_fresh());
        }
        if let (Some(server), false) = (&self.server, started) {
            tokio::spawn(server.syncer.clone().follow_server());
            if !self.settings.read_only {
                tokio::spawn(server.syncer.clone().keep_delivering());
            }
        }
    }

    /// The current project. The first call may read the repository.
    pub fn project(&self) -> Option<&Project> {
        let find = || match &self.settings.project {
            ProjectSource::None => None,
            ProjectSource::Named(project) => Some(project.clone()),
            ProjectSource::Repository(folder) => Project::around(folder),
        };
        let found = self.project.get_or_init(find).as_ref();
        found.or(self.settings.scope.sole_project())
    }

    /// Runs `look` on one snapshot of the memory, as of a moment or as it is now.
    async fn view<T: Send + 'static>(
        self: &Arc<Self>,
        as_of: Option<DateTime<Utc>>,
        look: impl FnOnce(&mut View<'_>) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.view_of(&self.store, ReadPriority::InOrder, as_of, look)
            .await
    }

    /// Like `view`, for what can still be served from LightRAG alone: if the journal cannot be
    /// read, `look` gets an empty one, and the caller gets the reason.
    async fn view_or_blank<T: Send + 'static>(
        self: &Arc<Self>,
        as_of: Option<DateTime<Utc>>,
        look: impl FnOnce(&mut View<'_>) -> Result<T, Error> + Clone + Send + 'static,
    ) -> Result<(T, Option<store::Error>), Error> {
        self.view_or_blank_in(ReadPriority::InOrder, as_of, look)
            .await
    }

    async fn view_or_blank_in<T: Send + 'static>(
        self: &Arc<Self>,
        turn: ReadPriority,
        as_of: Option<DateTime<Utc>>,
        look: impl FnOnce(&mut View<'_>) -> Result<T, Error> + Clone + Send + 'static,
    ) -> Result<(T, Option<store::Error>), Error> {
        match self.view_of(&self.store, turn, as_of, look.clone()).await {
            Err(Error::Store(trouble)) => {
                let blank = Store::blank(self.settings.scope.clone());
                Ok((
                    self.view_of(&blank, turn, as_of, look).await?,
                    Some(trouble),
                ))
            }
            seen => Ok((seen?, None)),
        }
    }

    async fn view_of<T: Send + 'static>(
        self: &Arc<Self>,
        store: &Arc<Store>,
        turn: ReadPriority,
        as_of: Option<DateTime<Utc>>,
        look: impl FnOnce(&mut View<'_>) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let memory = self.clone();
        (store.read_in(turn, move |reader| {
            look(&mut View::new(&memory, reader, as_of))
        }))
        .await
    }

    /// Gives a stale catalogue a moment to catch up, unless the server is known to be in trouble.
    async fn freshen(&self) {
        let Some(server) = self.server.as_ref().filter(|s| !s.lanes.in_trouble()) else {
            return;
        };
        // While agents search, the background worker lists more often than this.
        let in_background = self.is_working_in_background();
        let max_age = Duration::from_secs(if in_background { 10 } else { 1 });
        let wait = FRESHEN_WAIT.min(self.settings.search_deadline / 4);
        server.syncer.freshen_catalogue(max_age, wait).await;
    }

    fn is_working_in_background(&self) -> bool {
        self.working_in_background.load(Ordering::Relaxed)
    }

    /// Runs `attempt` again on a fresh catalogue if it meets a note that is not known here yet.
    async fn retry_on_unknown<T, F>(&self, attempt: impl Fn() -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        match (attempt().await, &self.server) {
            (Err(Error::UnknownNote { .. }), Some(server)) if !server.lanes.in_trouble() => {
                let wait = self.settings.search_deadline;
                server.syncer.freshen_catalogue(Duration::ZERO, wait).await;
                attempt().await
            }
            (outcome, _) => outcome,
        }
    }

    fn ensure_writable(&self) -> Result<(), Error> {
        if self.settings.read_only {
            return Err(Error::ReadOnly);
        }
        Ok(())
    }

    fn wake_outbox(&self) {
        if let Some(server) = &self.server {
            server.syncer.wake_outbox();
        }
    }
}
