//! Listing notes by kind and state, newest first.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::note::{Kind, Project, Status};
use crate::snapshot::{
    Delivery, NoteSummary, Notice, Snapshot, State, delivery, needs_review, notices,
};
use crate::store::{Record, RecordFilter};
use crate::text;

pub const MAX_LISTED: usize = 200;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ListRequest {
    pub kind: Option<Kind>,
    pub state: ListState,
    pub project: Option<Project>,
    pub since: Option<DateTime<Utc>>,
    /// Clamped to `MAX_LISTED`.
    pub limit: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ListState {
    #[default]
    Current,
    Open,
    Review,
    Conflict,
    Undelivered,
}

#[derive(Debug, Serialize)]
pub struct Listing {
    pub notes: Vec<ListedNote>,
    /// Older notes fit the request too.
    pub more: bool,
    /// The server's documents have never all been listed here; `sync` does that.
    pub catalogue_is_behind: bool,
    pub notices: Vec<Notice>,
}

#[derive(Debug, Serialize)]
pub struct ListedNote {
    #[serde(flatten)]
    pub summary: NoteSummary,
    /// The start of its text on one line; empty if this machine does not hold it.
    pub opening: String,
    /// Only when undelivered notes were asked for.
    pub delivery: Option<Delivery>,
}

pub fn list(snapshot: &Snapshot<'_>, request: &ListRequest) -> Result<Listing, Error> {
    let filter = RecordFilter {
        kind: request.kind,
        since: request.since,
        undelivered: request.state == ListState::Undelivered,
    };
    let (mut notes, mut more) = (Vec::new(), false);
    snapshot.reader().each_record(&filter, |record| {
        if is_listed(snapshot, &record, request)? {
            if notes.len() >= request.limit.clamp(1, MAX_LISTED) {
                more = true;
                return Ok::<_, Error>(ControlFlow::Break(()));
            }
            let first_block = snapshot.blocks(&record, 0..1)?.pop();
            notes.push(ListedNote {
                summary: snapshot.summary(&record)?,
                opening: first_block
                    .map(|b| text::squeeze(&b.text))
                    .unwrap_or_default(),
                delivery: filter
                    .undelivered
                    .then(|| delivery(snapshot, &record))
                    .transpose()?,
            });
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(Listing {
        notes,
        more,
        catalogue_is_behind: snapshot.has_server() && snapshot.reader().listed_at()?.is_none(),
        notices: notices(snapshot)?,
    })
}

fn is_listed(
    snapshot: &Snapshot<'_>,
    record: &Record,
    request: &ListRequest,
) -> Result<bool, Error> {
    let (note, validity) = (&record.note, snapshot.validity_of(record.note.id)?);
    let stands = matches!(snapshot.state(record)?, State::Current | State::Scheduled)
        && !note.is_retraction();
    let fits = match request.state {
        ListState::Current => stands,
        ListState::Open => stands && note.status == Some(Status::Open),
        ListState::Review => stands && needs_review(snapshot, record)?,
        ListState::Conflict => stands && validity.rivals(note.id).next().is_some(),
        ListState::Undelivered => snapshot.has_server(),
    };
    Ok(fits && snapshot.access().is_in(note, request.project.as_ref()))
}
