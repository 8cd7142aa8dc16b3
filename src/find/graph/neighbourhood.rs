//! A bounded window on LightRAG's graph, around entities that are named loosely.

use std::collections::HashSet;
use std::time::Duration;

use chrono::{DateTime, Utc};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::call::{GraphCall, GraphGap};
use super::links::{self, Link};
use super::lookup::{Looked, Resolution};
use super::names;
use crate::error::{Error, ensure_count, ensure_length, ensure_not_blank};
use crate::find::filter::Filter;
use crate::find::findings::Findings;
use crate::find::pool::Pool;
use crate::find::question::Question;
use crate::server::remote::Remote;
use crate::text;
use crate::truth::{Caveat, Journal, Snapshot, index_caveats, notices};

const MAX_ENTITIES: usize = 5;
const MAX_HOPS: usize = 2;
const MAX_NAME_CHARS: usize = 500;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct GraphRequest {
    pub entities: Vec<String>,
    /// Clamped to `1..=MAX_HOPS`.
    pub hops: usize,
    /// Clamped to the setting, which is also the default.
    pub max_edges: Option<usize>,
    pub as_of: Option<DateTime<Utc>>,
}

#[derive(Debug)]
pub struct Neighbourhood {
    pub lookups: Vec<Lookup>,
    pub as_of: Option<DateTime<Utc>>,
    /// Nearest first, then strongest.
    pub links: Vec<Link>,
    pub hops: Limit,
    pub max_edges: Limit,
    /// Relations that were read and lie past `max_edges`.
    pub over_limit: usize,
    /// LightRAG has more neighbours than it was asked for.
    pub partly_read: bool,
    /// Lines left out because they cannot be placed before the moment asked for.
    pub undated: usize,
    /// Why some or all of the names were not looked up.
    pub gap: Option<GraphGap>,
    pub caveats: Vec<Caveat>,
    /// Passages of the local index that mention the entities.
    pub mentions: Findings,
    pub elapsed: Duration,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limit {
    pub used: usize,
    /// More was asked for.
    pub clamped: bool,
}

#[derive(Debug)]
pub struct Lookup {
    pub asked: String,
    pub outcome: Resolution,
}

/// `most_edges` is the setting.
pub async fn neighbourhood(
    journal: &Journal,
    remote: Option<&Remote>,
    most_edges: usize,
    request: GraphRequest,
) -> Result<Neighbourhood, Error> {
    let started = Instant::now();
    let names = distinct_names(&request.entities)?;

    let mut around = Neighbourhood {
        lookups: Vec::new(),
        as_of: request.as_of,
        links: Vec::new(),
        hops: Limit::new(request.hops, MAX_HOPS),
        max_edges: Limit::new(request.max_edges.unwrap_or(most_edges), most_edges),
        over_limit: 0,
        partly_read: false,
        undated: 0,
        gap: None,
        caveats: Vec::new(),
        mentions: Findings::default(),
        elapsed: Duration::ZERO,
    };
    let call = GraphCall::new(journal, remote, request.as_of, started);
    if let Ok(remote) = call.remote() {
        remote.freshen().await;
    }
    let (hops, max_edges) = (around.hops.used, around.max_edges.used);
    let lookups = names
        .iter()
        .map(|name| call.in_time(call.look_up(name, hops, max_edges)));
    let lookups = join_all(lookups).await;
    let mut links = Vec::new();
    for (asked, looked) in names.into_iter().zip(lookups) {
        let looked = looked?.unwrap_or_else(|gap| {
            around.gap.get_or_insert(gap);
            Looked::from(Resolution::NotLookedUp)
        });
        // Two spellings may lead to one entity.
        let name = looked.outcome.found_name();
        if name.is_none()
            || around
                .lookups
                .iter()
                .all(|seen| seen.outcome.found_name() != name)
        {
            around.partly_read |= looked.partly_read;
            around.undated += looked.undated;
            around.lookups.push(Lookup {
                asked,
                outcome: looked.outcome,
            });
            links.push(looked.links);
        }
    }
    (around.links, around.over_limit) = links::share_out(links, max_edges);

    let names = around
        .lookups
        .iter()
        .map(|l| l.outcome.found_name().unwrap_or(&l.asked));
    let names: Vec<String> = names.map(str::to_owned).collect();
    let look =
        move |snapshot: &Snapshot<'_>| Ok((mentions(snapshot, &names)?, index_caveats(snapshot)?));
    let ((mentions, caveats), trouble) = call.read(look).await?;
    around.caveats = trouble.map_or(caveats, |error| vec![Caveat::JournalUnreadable { error }]);
    Ok(Neighbourhood {
        mentions,
        elapsed: started.elapsed(),
        ..around
    })
}

impl Limit {
    fn new(asked: usize, most: usize) -> Self {
        Self {
            used: asked.min(most).max(1),
            clamped: asked > most,
        }
    }
}

/// More than a reply has room for.
const MOST_MENTIONS: usize = 60;

/// A search settles for some of a name's words; a mention has them all.
fn mentions(snapshot: &Snapshot<'_>, names: &[String]) -> Result<Findings, Error> {
    let mut pool = Pool::gather(
        snapshot,
        Question::about(&names.join("\n"), Filter::default()),
    )?;
    let (verdict, mut findings) = (pool.judge(snapshot)?, Findings::default());
    let worded = verdict
        .candidates
        .iter()
        .filter(|it| it.features.own_words > 0.0);
    worded.take(MOST_MENTIONS).try_for_each(|it| {
        let ways = findings.ways_to(snapshot, &pool, it)?;
        findings.excerpts.extend(ways);
        Ok::<_, Error>(())
    })?;
    let names: Vec<Vec<String>> = names.iter().map(|name| names::word_stems(name)).collect();
    let has_a_name = |text: &str| {
        let terms = HashSet::<String>::from_iter(text::terms(text));
        (names.iter()).any(|name| name.iter().all(|term| terms.contains(term)))
    };
    // A successor stands in for a note that mentioned it, as in search.
    let mut stand_ins = HashSet::new();
    for (place, note) in findings.notes.iter().enumerate() {
        for old in snapshot.records(note.replaces.iter().copied(), usize::MAX)? {
            stand_ins.extend(has_a_name(&snapshot.runs(&old)?.concat()).then_some(place));
        }
    }
    let all = std::mem::take(&mut findings.excerpts).into_iter();
    findings.excerpts = Vec::from_iter(
        all.filter(|it| stand_ins.contains(&it.note) || has_a_name(&findings.text_of(it))),
    );
    findings.notices = notices(snapshot)?;
    Ok(findings)
}

fn distinct_names(entities: &[String]) -> Result<Vec<String>, Error> {
    ensure_count("entities", entities, MAX_ENTITIES)?;
    let mut names = Vec::new();
    for entity in entities {
        ensure_length("entities", entity, MAX_NAME_CHARS)?;
        ensure_not_blank("entities", entity)?;
        let name = entity.trim().to_owned();
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}
