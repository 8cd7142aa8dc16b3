//! Trouble that the user should hear of without asking.

use chrono::{TimeDelta, Utc};
use serde::Serialize;

use super::Error;
use super::view::View;
use crate::store::{Backlog, OtherJournal};

/// A note that has waited this long is stuck even if nothing has failed.
const OVERDUE: TimeDelta = TimeDelta::minutes(10);

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "notice", rename_all = "snake_case")]
pub enum Notice {
    /// Notes or deletions are not reaching the server.
    Stuck(Backlog),
    /// Notes of the journal disappeared from the server; `sync --restore` sends them again.
    Missing { notes: u64 },
    /// This journal is empty, and others are not; `move` brings their notes over.
    OtherJournals { journals: Vec<OtherJournal> },
}

impl View<'_> {
    pub fn notices(&self) -> Result<Vec<Notice>, Error> {
        if self.memory.server.is_none() {
            return Ok(Vec::new());
        }
        let mut notices = Vec::new();
        if self.reader.may_be_stuck(Utc::now() - OVERDUE)? {
            let backlog = self.reader.backlog()?;
            if backlog.notes + backlog.deletions > 0 {
                notices.push(Notice::Stuck(backlog));
            }
        }
        match self.reader.missing_count()? {
            0 => {}
            notes => notices.push(Notice::Missing { notes }),
        }
        Ok(notices)
    }

    /// Other journals that hold notes. A scoped process is told nothing of them.
    pub fn other_journals(&self) -> Vec<OtherJournal> {
        if self.memory.settings.scope.is_limited() {
            return Vec::new();
        }
        self.memory.store.location().others()
    }
}
