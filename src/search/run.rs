//! One search from its request to its result.

use std::sync::Arc;

use tokio::time::Instant;

use super::compose::compose;
use super::race::{self, Plan, Raced};
use super::sources::{server, words};
use super::{Search, SearchMode, SearchRequest, SearchSettings};
use crate::error::Error;
use crate::lightrag::{Mode, Retrieved};
use crate::remote::Remote;
use crate::snapshot::{Caveat, Journal, Snapshot};
use crate::store::ReadPriority;

pub async fn search(
    journal: &Journal,
    remote: Option<&Remote>,
    settings: SearchSettings,
    request: SearchRequest,
) -> Result<Search, Error> {
    let started = Instant::now();
    request.check()?;
    journal.vectors().catch_up().await;
    let request = Arc::new(request);
    let (mut priority, mut local_failure) = (ReadPriority::InOrder, None);
    let mode = request.mode.unwrap_or(SearchMode::Server(settings.mode));
    let (hits, Raced { reply, miss }) = match (remote, mode) {
        (Some(remote), SearchMode::Server(mode)) => {
            let (hits, raced) = ask_both(journal, remote, settings, &request, mode, started).await;
            if started.elapsed() >= remote.deadline / 2 {
                // One that is near its deadline must not queue behind newer searches.
                priority = ReadPriority::Next;
            }
            // The index is not asked again, and LightRAG's notes are still held to the journal.
            local_failure = match &hits {
                None => Some(Caveat::LocalSearchLate),
                Some(Ok(_)) => None,
                Some(Err(Error::Store(error))) => Some(Caveat::JournalUnreadable {
                    error: error.clone(),
                }),
                Some(Err(_)) => Some(Caveat::LocalSearchLate),
            };
            (
                Some(Arc::new(hits.and_then(Result::ok).unwrap_or_default())),
                raced,
            )
        }
        _ => (None, Raced::default()),
    };
    let (answered, reply) = reply.unzip();
    let (asked, reply) = (request.clone(), reply.map(Arc::new));
    let look = move |snapshot: &mut Snapshot<'_>| {
        compose(snapshot, &asked, hits.as_deref(), reply.as_deref())
    };
    let (composed, trouble) = journal.read_or_blank(priority, request.as_of, look).await?;
    let local_failure =
        (trouble.map(|error| Caveat::JournalUnreadable { error })).or(local_failure);
    if answered.is_none() {
        let journal = match &local_failure {
            Some(Caveat::JournalUnreadable { error }) => Some(error.clone()),
            _ => None,
        };
        if journal.is_some() || (composed.index_is_empty && miss.is_some()) {
            return Err(Error::NothingSearched {
                server: miss,
                journal,
            });
        }
    }
    let mut caveats = Vec::from_iter(miss.map(|cause| match answered {
        Some(_) => Caveat::FellBack { cause },
        None => Caveat::NoServerResults { cause },
    }));
    caveats.extend(local_failure.map_or(composed.caveats, |failure| vec![failure]));
    caveats.extend(request.as_of.map(|moment| Caveat::AsOf { moment }));
    caveats.extend((request.project.clone()).map(|project| Caveat::OneProject { project }));
    Ok(Search {
        mode: answered,
        elapsed: started.elapsed(),
        caveats,
        findings: composed.findings,
    })
}

/// The local result is `None` if it missed the deadline.
async fn ask_both(
    journal: &Journal,
    remote: &Remote,
    settings: SearchSettings,
    request: &Arc<SearchRequest>,
    mode: Mode,
    started: Instant,
) -> (Option<Result<words::Hits, Error>>, Raced<Retrieved>) {
    let _searching = remote.syncer.search_in_progress();
    let (seat, known) = remote.health.admit();
    if seat.is_some() {
        remote.freshen().await;
    }
    let plan = Plan {
        mode,
        started,
        deadline: remote.deadline,
        wait: request.wait,
        known,
    };
    let asked = request.clone();
    let local = journal.read_as_of(ReadPriority::InOrder, request.as_of, move |snapshot| {
        words::hits(snapshot, &asked.terms(), asked.project.as_ref())
    });
    let ask = |mode| {
        let mut retrieval = server::retrieval(request, mode, settings, journal.access());
        // The fallback must not hang on the same reranker.
        retrieval.rerank &= mode == plan.mode;
        remote.health.ask(retrieval, started, request.wait)
    };
    let has_hits =
        |hits: &Result<words::Hits, Error>| hits.as_ref().is_ok_and(|hits| !hits.is_empty());
    race::race(&plan, local, has_hits, ask, |reply| !reply.is_empty()).await
}
