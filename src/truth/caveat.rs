//! What a reply may lack, so that a gap is never taken for an empty memory.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;

use super::Snapshot;
use crate::error::Error;
use crate::note::Project;
use crate::server::remote::ServerFailure;
use crate::store;
use crate::text::calendar::Period;

/// After this long without a listing, what other machines superseded may be shown as current.
const CATALOGUE_OVERDUE: TimeDelta = TimeDelta::minutes(10);
/// So many blocks without vectors are worth a word, and so is a twentieth of all.
const MANY_BLOCKS: u64 = 200;

/// What a search did not cover.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Caveat {
    /// LightRAG answered in naive mode, so there is no graph.
    FellBack {
        #[serde(skip)]
        cause: ServerFailure,
    },
    /// Nothing came from LightRAG. An empty result is then no proof that nothing matches.
    NoServerResults {
        #[serde(skip)]
        cause: ServerFailure,
    },
    /// Only the local index was searched, and it does not hold all of the server's documents.
    PartialMirror {
        whole: u64,
        documents: u64,
    },
    /// The server's documents have not been listed lately, so news from elsewhere may be missing.
    CatalogueBehind,
    /// A good part of the notes has no vectors yet.
    NotEmbedded,
    /// The judge doubts that any of the passages answers.
    WeakMatch,
    /// What was read from the question.
    PeriodRead {
        period: Period,
    },
    /// The caller's own filters, without which an empty result would look like an empty memory.
    AsOf {
        moment: DateTime<Utc>,
    },
    OnePeriod {
        period: Period,
    },
    OneAuthor {
        author: String,
    },
    OneProject {
        project: Project,
    },
    /// The local index missed the deadline, so only LightRAG's results are there.
    LocalSearchLate,
    JournalUnreadable {
        #[serde(skip)]
        error: store::Error,
    },
}

impl Caveat {
    /// Its tag in JSON, which logs and metrics use too.
    pub fn code(&self) -> &'static str {
        match self {
            Self::FellBack { .. } => "fell_back",
            Self::NoServerResults { .. } => "no_server_results",
            Self::PartialMirror { .. } => "partial_mirror",
            Self::CatalogueBehind => "catalogue_behind",
            Self::NotEmbedded => "not_embedded",
            Self::WeakMatch => "weak_match",
            Self::PeriodRead { .. } => "period_read",
            Self::AsOf { .. } => "as_of",
            Self::OnePeriod { .. } => "one_period",
            Self::OneAuthor { .. } => "one_author",
            Self::OneProject { .. } => "one_project",
            Self::LocalSearchLate => "local_search_late",
            Self::JournalUnreadable { .. } => "journal_unreadable",
        }
    }
}

/// What a reply from the local index alone may lack.
pub fn index_caveats(snapshot: &Snapshot<'_>) -> Result<Vec<Caveat>, Error> {
    let not_embedded = embedding_caveat(snapshot)?;
    if !snapshot.has_server() {
        return Ok(Vec::from_iter(not_embedded));
    }
    // Counting reads the whole mirror, which is needed only when something is lacking.
    let (whole, documents) = match snapshot.mirror_limit() {
        Some(_) if snapshot.reader().counts().unmirrored()?.0 == 0 => (0, 0),
        _ => snapshot.reader().counts().mirrored_share()?,
    };
    let whole = snapshot.mirror_limit().map_or(0, |_| whole);
    let partial = (whole < documents).then_some(Caveat::PartialMirror { whole, documents });
    Ok(partial
        .into_iter()
        .chain(catalogue_caveat(snapshot)?)
        .chain(not_embedded)
        .collect())
}

fn embedding_caveat(snapshot: &Snapshot<'_>) -> Result<Option<Caveat>, Error> {
    let Ok(model) = snapshot.vectors().embedder().model_id() else {
        return Ok(None);
    };
    let many = (snapshot.reader().index().index_totals()?.blocks / 20).clamp(1, MANY_BLOCKS);
    Ok(
        (snapshot.reader().units().unembedded_blocks(model, many)? == many)
            .then_some(Caveat::NotEmbedded),
    )
}

/// Whether this machine can search by meaning, and with this query, all that LightRAG could find.
pub fn is_held_here(snapshot: &Snapshot<'_>, query: &str) -> Result<bool, Error> {
    Ok(copy_is_complete(snapshot)?
        && catalogue_caveat(snapshot)?.is_none()
        && snapshot.vectors().embedder().can_read(query)
        && embedding_caveat(snapshot)?.is_none())
}

/// Whether the index holds all but a hundredth of what the server had when it was last listed. The
/// latest notes of a busy team are always still on their way.
pub fn copy_is_complete(snapshot: &Snapshot<'_>) -> Result<bool, Error> {
    let reader = snapshot.reader();
    Ok(snapshot.mirror_limit().is_some()
        && reader.catalogue().listed_at()?.is_some()
        && reader.counts().unmirrored()?.1 * 100 <= reader.index().index_totals()?.notes)
}

pub fn catalogue_caveat(snapshot: &Snapshot<'_>) -> Result<Option<Caveat>, Error> {
    let overdue = |at| Utc::now() - at > CATALOGUE_OVERDUE;
    let behind = snapshot.has_server()
        && snapshot
            .reader()
            .catalogue()
            .listed_at()?
            .is_none_or(overdue);
    Ok(behind.then_some(Caveat::CatalogueBehind))
}
