//! One search from its request to its result.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::compose::compose;
use super::findings::{Grade, Search};
use super::gathering::gather_side_by_side;
use super::pool::Pool;
use super::race::{self, Plan, Raced, Worth};
use super::request::{SearchMode, SearchRequest, SearchSettings};
use super::sources::server;
use crate::error::Error;
use crate::server::lightrag::{Mode, Retrieved};
use crate::server::remote::{Remote, ServerFailure};
use crate::server::sync::Freshening;
use crate::store::ReadPriority;
use crate::truth::{Caveat, Journal, Snapshot, copy_is_complete, index_caveats, is_held_here};

pub async fn search(
    journal: &Journal,
    remote: Option<&Remote>,
    settings: SearchSettings,
    request: SearchRequest,
) -> Result<Search, Error> {
    let started = Instant::now();
    request.check()?;
    let request = Arc::new(request);
    let (mut priority, mut local_failure) = (ReadPriority::InOrder, None);
    let mode = request.mode.unwrap_or(SearchMode::Server(settings.mode));
    let (pool, Raced { reply, miss }) = match (remote, mode) {
        (Some(remote), SearchMode::Server(mode)) => {
            let (pool, raced) = ask_both(journal, remote, settings, &request, mode, started).await;
            if started.elapsed() >= remote.deadline / 2 {
                // One that is near its deadline must not queue behind newer searches.
                priority = ReadPriority::Next;
            }
            // The index is not asked again, and LightRAG's notes are still held to the journal.
            local_failure = match &pool {
                None => Some(Caveat::LocalSearchLate),
                Some(Ok(_)) => None,
                Some(Err(Error::Store(error))) => Some(Caveat::JournalUnreadable {
                    error: error.clone(),
                }),
                Some(Err(_)) => Some(Caveat::LocalSearchLate),
            };
            (pool.and_then(Result::ok), raced)
        }
        // What fails here fails again below, where it is reported.
        _ => (gather(journal, &request).await.ok(), Raced::default()),
    };
    let (answered, reply) = reply.unzip();
    let (asked, reply) = (request.clone(), reply.map(Arc::new));
    let (pool, asks_index) = (Arc::new(Mutex::new(pool)), local_failure.is_none());
    let look = move |snapshot: &mut Snapshot<'_>| {
        snapshot.look_from(asked.project.as_ref());
        let gathered = pool.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut pool = match gathered {
            Some(pool) => pool,
            None => {
                let question = asked.question(snapshot)?;
                match asks_index {
                    true => Pool::gather(snapshot, question)?,
                    false => Pool::empty(question),
                }
            }
        };
        compose(
            snapshot,
            &mut pool,
            asked.project.as_ref(),
            reply.as_deref(),
        )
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
    let findings = composed.findings;
    caveats.extend(
        (findings.grade == Grade::Weak && !findings.excerpts.is_empty())
            .then_some(Caveat::WeakMatch),
    );
    caveats.extend(findings.period.map(|period| Caveat::PeriodRead { period }));
    caveats.extend(request.period().map(|period| Caveat::OnePeriod { period }));
    caveats.extend((request.author.clone()).map(|author| Caveat::OneAuthor { author }));
    caveats.extend(request.as_of.map(|moment| Caveat::AsOf { moment }));
    caveats.extend((request.project.clone()).map(|project| Caveat::OneProject { project }));
    Ok(Search {
        mode: answered,
        elapsed: started.elapsed(),
        caveats,
        findings,
    })
}

/// What this machine has for the request.
async fn gather(journal: &Journal, request: &Arc<SearchRequest>) -> Result<Pool, Error> {
    let (as_of, asked) = (request.as_of, request.clone());
    let question = journal.read_as_of(ReadPriority::InOrder, as_of, move |it| asked.question(it));
    let embedding = async { journal.vectors().catch_up().await.and(None) };
    gather_side_by_side(journal, as_of, question.await?, embedding).await
}

/// The local result is `None` if it missed the deadline.
async fn ask_both(
    journal: &Journal,
    remote: &Remote,
    settings: SearchSettings,
    request: &Arc<SearchRequest>,
    mode: Mode,
    started: Instant,
) -> (Option<Result<Pool, Error>>, Raced<Retrieved>) {
    let _searching = remote.syncer.mirror.search_in_progress();
    let asked = request.clone();
    let held = journal.read(move |it| is_held_here(it, &asked.query));
    let is_held_here = held.await.unwrap_or(false);
    let retrieval = |asked| {
        let mut retrieval =
            server::retrieval(request, asked, settings, journal.access(), is_held_here);
        // The fallback must not hang on the same reranker.
        retrieval.rerank &= asked == mode;
        retrieval
    };
    let (history, primary) = (&remote.health.history, retrieval(mode));
    let may_hurry = !settings.deadline_is_set && !request.wait;
    let is_stalled = history.is_stalled(mode);
    let is_probing = !remote.is_followed() && !is_stalled;
    let patience = history.commands_patience(&primary).filter(|_| is_probing);
    let usual_wait = history.usual_wait(&primary).filter(|_| may_hurry);
    let usual_wait = usual_wait.map(|wait| wait.max(patience.unwrap_or_default()));
    let (seat, known) = remote.health.admit();
    let plan = Plan {
        mode,
        started,
        deadline: remote.deadline,
        wait: request.wait,
        is_stalled: known.is_stalled() || is_stalled,
        known,
        usual_wait,
    };
    let mut listing = Freshening::NotDue;
    let local = async {
        if seat.is_some() {
            // The rest of the usual wait is left for this machine's own search.
            let limit = usual_wait.map_or(Duration::MAX, |wait| wait * 2 / 3);
            listing = remote.freshen_within(limit).await;
        }
        let pool = gather(journal, request).await?;
        // However weak it is, LightRAG has little to add to an answer from a complete copy.
        let worth = match pool.is_empty() {
            true => Worth::Nothing,
            false if journal.read(|it| copy_is_complete(it)).await? => Worth::Enough,
            false => Worth::Something,
        };
        Ok((pool, worth))
    };
    let ask = |mode| remote.health.ask(retrieval(mode), started, request.wait);
    let worth =
        |local: &Result<(Pool, Worth), Error>| local.as_ref().map_or(Worth::Nothing, |it| it.1);
    let (local, mut raced) = race::race(&plan, local, worth, ask, |reply| !reply.is_empty()).await;
    let found_nothing = matches!(&raced.reply, Some((_, reply)) if reply.is_empty())
        && local.as_ref().map(worth) == Some(Worth::Nothing);
    if found_nothing
        && copy_has_gaps(journal).await
        && let Err(miss) = remote.confirm_no_match(started).await
    {
        (raced.reply, raced.miss) = (None, Some(miss));
    }
    if let (Some(ServerFailure::SlowerThanUsual { .. }), Some(wait)) = (&raced.miss, usual_wait)
        && is_probing
        && listing != Freshening::NotDue
    {
        history.note_giving_up(&primary, wait);
        // Only a listing tells a slow server from a frozen one. After a late one,
        // the next commands try no longer wait.
        if listing == Freshening::Late {
            history.set_stalled(mode, true);
        }
    }
    (local.map(|local| local.map(|(pool, _)| pool)), raced)
}

async fn copy_has_gaps(journal: &Journal) -> bool {
    let is_gap = |it: &Caveat| matches!(it, Caveat::PartialMirror { .. } | Caveat::CatalogueBehind);
    let caveats = journal.read(|snapshot| index_caveats(snapshot)).await;
    caveats.map_or(true, |caveats| caveats.iter().any(is_gap))
}
