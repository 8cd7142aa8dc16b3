//! Search: the local index and LightRAG together, under one deadline.

mod compose;
mod gather;
mod hits;
mod lanes;
mod pieces;
mod race;

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::Serialize;
use tokio::time::Instant;

pub use lanes::Lanes;
pub use race::ServerFailure;

use super::error::{ensure_count, ensure_length, ensure_not_blank};
use super::view::View;
use super::{Error, GraphLines, Memory, NoteSummary, Notice, Server};
use crate::lightrag::{Keywords, Mode, Retrieval, Retrieved};
use crate::note::{NoteId, Project};
use crate::store::{self, ReadPriority};
use crate::text::rank::{Excerpt, Passage};
use crate::text::{self, Query};
use hits::Hits;
use race::{Plan, Raced};

pub const MAX_QUERY_CHARS: usize = 200_000;
const MAX_KEYWORDS: usize = 64;
const MAX_KEYWORD_CHARS: usize = 512;

#[derive(Clone, Debug, Default)]
pub struct SearchRequest {
    pub query: String,
    /// `None` is the configured mode.
    pub mode: Option<SearchMode>,
    pub keywords: Vec<String>,
    /// The reply's budget, which decides how much LightRAG is asked for.
    pub max_chars: usize,
    /// Wait for LightRAG past the deadline.
    pub wait: bool,
    pub as_of: Option<DateTime<Utc>>,
    pub project: Option<Project>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMode {
    /// The local index alone.
    Instant,
    Server(Mode),
}

#[derive(Debug)]
pub struct Search {
    /// The mode in which LightRAG answered; `None` if only the local index did.
    pub mode: Option<Mode>,
    pub elapsed: Duration,
    pub caveats: Vec<Caveat>,
    pub findings: Findings,
}

/// More than fits: the budgeter takes the excerpts in order.
#[derive(Debug, Default)]
pub struct Findings {
    pub notes: Vec<FoundNote>,
    /// Best first; `candidate` indexes `notes`.
    pub excerpts: Vec<Excerpt>,
    pub graph: GraphLines,
    pub notices: Vec<Notice>,
}

#[derive(Debug)]
pub struct FoundNote {
    pub summary: NoteSummary,
    /// Superseded notes that it stands in for, or else those that it supersedes.
    pub replaces: Vec<NoteId>,
    /// In reading order. One empty passage means that this machine does not hold the text.
    pub passages: Vec<Passage>,
    /// The first passage opens the note.
    pub from_start: bool,
    /// The last passage closes the note.
    pub to_end: bool,
}

/// What a search did not cover.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "caveat", rename_all = "snake_case")]
pub enum Caveat {
    /// LightRAG answered in naive mode, so there is no graph.
    FellBack {
        cause: ServerFailure,
    },
    /// Nothing came from LightRAG. An empty result is then no proof that nothing matches.
    NoServerResults {
        cause: ServerFailure,
    },
    /// Only the local index was searched, and it does not hold all of the server's documents.
    PartialMirror {
        whole: u64,
        documents: u64,
    },
    /// The server's documents have not been listed lately, so news from elsewhere may be missing.
    CatalogueBehind,
    /// No note has the words that matter most in the query.
    WeakMatch,
    /// The caller's own filters, without which an empty result would look like an empty memory.
    AsOf {
        moment: DateTime<Utc>,
    },
    OneProject {
        project: Project,
    },
    JournalUnreadable {
        error: store::Error,
    },
}

impl Memory {
    pub async fn search(self: &Arc<Self>, request: SearchRequest) -> Result<Search, Error> {
        let started = Instant::now();
        ensure_not_blank("query", &request.query)?;
        ensure_length("query", &request.query, MAX_QUERY_CHARS)?;
        ensure_count("keywords", &request.keywords, MAX_KEYWORDS)?;
        for keyword in &request.keywords {
            ensure_length("keywords", keyword, MAX_KEYWORD_CHARS)?;
        }
        let request = Arc::new(request);
        let mode = request
            .mode
            .unwrap_or(SearchMode::Server(self.settings.search_mode));
        let (turn, hits, Raced { reply, miss }) = match (&self.server, mode) {
            (Some(server), SearchMode::Server(mode)) => {
                let (hits, raced) = self.race(server, &request, mode, started).await;
                // One that is near its deadline must not queue behind newer searches.
                let is_late = started.elapsed() >= self.settings.search_deadline / 2;
                let turn = if is_late {
                    ReadPriority::Next
                } else {
                    ReadPriority::InOrder
                };
                (turn, Some(Arc::new(hits)), raced)
            }
            _ => (ReadPriority::InOrder, None, Raced::default()),
        };
        let (answered, reply) = reply.unzip();
        let (reply, as_of) = (reply.map(Arc::new), request.as_of);
        let filters = [
            as_of.map(|moment| Caveat::AsOf { moment }),
            request
                .project
                .clone()
                .map(|project| Caveat::OneProject { project }),
        ];
        let look =
            move |view: &mut View<'_>| view.compose(&request, hits.as_deref(), reply.as_deref());
        let (composed, journal) = self.view_or_blank_in(turn, as_of, look).await?;
        if answered.is_none() && (journal.is_some() || (composed.index_is_empty && miss.is_some()))
        {
            return Err(Error::NothingSearched {
                server: miss,
                journal,
            });
        }
        let from_server = miss.map(|cause| match answered {
            Some(_) => Caveat::FellBack { cause },
            None => Caveat::NoServerResults { cause },
        });
        let local = journal.map_or(composed.caveats, |error| {
            vec![Caveat::JournalUnreadable { error }]
        });
        Ok(Search {
            mode: answered,
            elapsed: started.elapsed(),
            caveats: from_server
                .into_iter()
                .chain(local)
                .chain(filters.into_iter().flatten())
                .collect(),
            findings: composed.findings,
        })
    }

    async fn race(
        self: &Arc<Self>,
        server: &Server,
        request: &Arc<SearchRequest>,
        mode: Mode,
        started: Instant,
    ) -> (Hits, Raced<Retrieved>) {
        let _searching = server.syncer.search_in_progress();
        let (seat, known) = server.lanes.admit();
        if seat.is_some() {
            self.freshen().await;
        }
        let plan = Plan {
            mode,
            started,
            deadline: self.settings.search_deadline,
            wait: request.wait,
            known,
        };
        let asked = request.clone();
        let local = self.view(request.as_of, move |view| {
            view.hits(
                &Query::new(&asked.query, &asked.keywords),
                asked.project.as_ref(),
            )
        });
        let (hits, raced) = race::race(
            &plan,
            local,
            |hits| hits.as_ref().is_ok_and(|hits| !hits.is_empty()),
            |mode| {
                server
                    .lanes
                    .ask(self.retrieval(request, mode), started, request.wait)
            },
            |reply: &Retrieved| !reply.is_empty(),
        )
        .await;
        // An index that missed the deadline is not waited for again. A broken one fails again, and
        // is reported then.
        (hits.and_then(Result::ok).unwrap_or_default(), raced)
    }

    fn retrieval(&self, request: &SearchRequest, mode: Mode) -> Retrieval {
        let given: Vec<String> = request
            .keywords
            .iter()
            .filter(|word| !word.trim().is_empty())
            .cloned()
            .collect();
        let keywords = if !given.is_empty() {
            Some(Keywords {
                high: given.clone(),
                low: given,
            })
        } else if self.settings.server_keywords {
            None
        } else {
            let high = text::keywords(&request.query);
            // A low-level keyword that names a hub makes LightRAG load all its edges. Mix finds
            // entities through their relations as well, and the mirror finds exact names.
            let by_name =
                matches!(mode, Mode::Local | Mode::Hybrid) || self.settings.mirror_limit.is_none();
            Some(Keywords {
                low: if by_name { high.clone() } else { Vec::new() },
                high,
            })
        };
        let filtered = request.project.is_some()
            || request.as_of.is_some()
            || self.settings.scope.is_limited();
        // Without a mirror, or behind a filter, LightRAG's chunks are all there is to choose from.
        let breadth = if filtered || self.settings.mirror_limit.is_none() {
            2
        } else {
            1
        };
        Retrieval {
            query: request.query.clone(),
            mode,
            keywords,
            // Only passages of a chunk are shown, about 200 characters at the least.
            chunks: (request.max_chars / 200).clamp(5, 20) * breadth,
            graph_items: (request.max_chars / 1000).clamp(3, 10),
            graph_tokens: (request.max_chars / 16).clamp(300, 1000),
        }
    }
}
