//! The trash. A note is in it while the latest of its direct successors is a trash mark.

use chrono::{DateTime, Utc};

use super::{Error, Reader};
use crate::note::{NoteId, TRASH_SOURCE};

impl Reader<'_> {
    /// What is true does not depend on the scope, so neither does this.
    pub fn is_trashed(&self, id: NoteId) -> Result<bool, Error> {
        let sql = "SELECT source = ?2 AND status IS 'retracted' AS is_mark
                   FROM successions JOIN notes ON id = new WHERE old = ?1 AND NOT scheduled
                   ORDER BY date DESC, is_mark LIMIT 1";
        Ok(self.column::<bool>(sql, (id, TRASH_SOURCE))? == [true])
    }

    /// The date of that latest successor.
    pub fn last_succession(&self, id: NoteId) -> Result<Option<DateTime<Utc>>, Error> {
        let sql = "SELECT max(date) FROM successions JOIN notes ON id = new
                   WHERE old = ? AND NOT scheduled";
        let seconds: Option<i64> = self.one(sql, [id])?;
        Ok(seconds.and_then(DateTime::from_timestamp_secs))
    }
}
