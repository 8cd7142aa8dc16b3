//! Search: the local index and LightRAG together, under one deadline.

mod gather;
mod lanes;
mod race;

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use tokio::time::Instant;

pub use lanes::Lanes;
pub use race::Miss;

use super::error::{ensure_count, ensure_length, ensure_not_blank};
use super::graph_lines::source_names;
use super::view::View;
use super::{Card, Error, GraphLines, Memory, Notice, Server};
use crate::lightrag::{Keywords, Mode, Retrieval, Retrieved};
use crate::note::{NoteId, Project};
use crate::store;
use crate::text::rank::{Passage, Pick};
use crate::text::{self, Query};
use gather::Hits;
use race::{Plan, Raced};

pub const MAX_QUERY_CHARS: usize = 200_000;
const MAX_KEYWORDS: usize = 64;
const MAX_KEYWORD_CHARS: usize = 512;
/// After this long without a listing, what other machines superseded may be shown as current.
pub(super) const CATALOGUE_OVERDUE: TimeDelta = TimeDelta::minutes(10);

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

/// More than fits: the budgeter takes the picks in order.
#[derive(Debug, Default)]
pub struct Findings {
    pub notes: Vec<FoundNote>,
    /// Best first; `candidate` indexes `notes`.
    pub picks: Vec<Pick>,
    pub graph: GraphLines,
    pub notices: Vec<Notice>,
}

#[derive(Debug)]
pub struct FoundNote {
    pub card: Card,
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
        cause: Miss,
    },
    /// Nothing came from LightRAG. An empty result is then no proof that nothing matches.
    NoServerResults {
        cause: Miss,
    },
    /// Only the local index was searched, and it does not hold all of the server's documents.
    PartialMirror {
        whole: u64,
        documents: u64,
    },
    /// The server's documents have not been listed lately, so news from elsewhere may be missing.
    CatalogueBehind,
    JournalUnreadable {
        error: store::Error,
    },
}

/// One pass over the local index, with or without LightRAG's reply.
struct Pass {
    hits: Arc<Hits>,
    findings: Findings,
    index_is_empty: bool,
    listed_at: Option<DateTime<Utc>>,
    trouble: Option<store::Error>,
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
        let (local, raced) = match (&self.server, mode) {
            (Some(server), SearchMode::Server(mode)) => {
                self.race(server, &request, mode, started).await
            }
            _ => (
                Some(self.pass(&request, None, None).await),
                Raced::default(),
            ),
        };
        let (local, answered) = (
            local.transpose()?,
            raced.reply.as_ref().map(|reply| reply.0),
        );
        let mut caveats = Vec::new();
        let pass = match (local, raced.reply.filter(|(_, reply)| !reply.is_empty())) {
            (Some(local), None) => local,
            (local, reply) => {
                // A local pass that missed the deadline is not waited for a second time.
                let hits = local.map(|local| local.hits).unwrap_or_default();
                self.pass(
                    &request,
                    Some(hits),
                    reply.map(|(_, reply)| Arc::new(reply)),
                )
                .await?
            }
        };
        if answered.is_none()
            && (pass.trouble.is_some() || (pass.index_is_empty && raced.miss.is_some()))
        {
            return Err(Error::NothingSearched {
                server: raced.miss,
                journal: pass.trouble,
            });
        }
        caveats.extend(raced.miss.map(|cause| match answered {
            Some(_) => Caveat::FellBack { cause },
            None => Caveat::NoServerResults { cause },
        }));
        caveats.extend(self.local_caveat(&pass, answered.is_some()).await);
        Ok(Search {
            mode: answered,
            elapsed: started.elapsed(),
            caveats,
            findings: pass.findings,
        })
    }

    async fn race(
        self: &Arc<Self>,
        server: &Server,
        request: &Arc<SearchRequest>,
        mode: Mode,
        started: Instant,
    ) -> (Option<Result<Pass, Error>>, Raced<Retrieved>) {
        let _searching = server.syncer.search_in_progress();
        self.freshen().await;
        let plan = Plan {
            mode,
            started,
            deadline: self.settings.search_deadline,
            wait: request.wait,
            known: server.lanes.known_trouble(),
        };
        race::race(
            &plan,
            self.pass(request, None, None),
            |pass| {
                pass.as_ref()
                    .is_ok_and(|pass| !pass.findings.picks.is_empty())
            },
            |mode| {
                server
                    .lanes
                    .ask(self.retrieval(request, mode), started, request.wait)
            },
            |reply: &Retrieved| !reply.is_empty(),
        )
        .await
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
            // entities through their relations as well; the other modes have no way around.
            let by_name = matches!(mode, Mode::Local | Mode::Hybrid);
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

    async fn pass(
        self: &Arc<Self>,
        request: &Arc<SearchRequest>,
        hits: Option<Arc<Hits>>,
        reply: Option<Arc<Retrieved>>,
    ) -> Result<Pass, Error> {
        let asked = request.clone();
        let look = move |view: &mut View<'_>| view.pass(&asked, hits, reply.as_deref());
        let (pass, trouble) = self.view_or_blank(request.as_of, look).await?;
        Ok(Pass { trouble, ..pass })
    }

    async fn local_caveat(self: &Arc<Self>, pass: &Pass, answered: bool) -> Option<Caveat> {
        if let Some(error) = pass.trouble.clone() {
            return Some(Caveat::JournalUnreadable { error });
        }
        self.server.as_ref()?;
        if !answered && let Ok((whole, documents)) = self.store.read(|r| r.mirrored_share()).await {
            let whole = if self.settings.mirror_limit.is_some() {
                whole
            } else {
                0
            };
            if whole < documents {
                return Some(Caveat::PartialMirror { whole, documents });
            }
        }
        let overdue = pass
            .listed_at
            .is_none_or(|at| Utc::now() - at > CATALOGUE_OVERDUE);
        overdue.then_some(Caveat::CatalogueBehind)
    }
}

impl View<'_> {
    fn pass(
        &mut self,
        request: &SearchRequest,
        hits: Option<Arc<Hits>>,
        reply: Option<&Retrieved>,
    ) -> Result<Pass, Error> {
        let nothing = Retrieved::default();
        let Retrieved {
            chunks,
            entities,
            relations,
        } = reply.unwrap_or(&nothing);
        self.learn(
            chunks
                .iter()
                .map(|c| c.name.as_str())
                .chain(source_names(entities, relations)),
        )?;
        let query = Query::new(&request.query, &request.keywords);
        let project = request.project.as_ref();
        let hits = match hits {
            Some(hits) => hits,
            None => Arc::new(self.hits(&query, project)?),
        };
        let mut findings = self.find(&query, &hits, chunks, project)?;
        findings.graph = self.graph_lines(entities, relations, chunks, project)?;
        findings.notices = self.notices()?;
        if self.reader.journal_is_empty()? {
            let journals = self.other_journals();
            findings
                .notices
                .extend((!journals.is_empty()).then_some(Notice::OtherJournals { journals }));
        }
        Ok(Pass {
            hits,
            findings,
            index_is_empty: self.reader.index_is_empty()?,
            listed_at: self.reader.listed_at()?,
            trouble: None,
        })
    }

    /// The local index alone, for callers that add their own part from LightRAG.
    pub(super) fn find_locally(
        &self,
        query: &str,
        project: Option<&Project>,
    ) -> Result<Findings, Error> {
        let query = Query::new(query, &[]);
        self.find(&query, &self.hits(&query, project)?, &[], project)
    }
}
