//! Marks by the notes that they are said of. What is true does not depend on the scope, so these
//! queries see past it unless they say otherwise.

use std::collections::BTreeSet;

use rusqlite::{Row, params};

use super::records::select_records;
use super::tables::{Marks, MarksMut};
use super::{Error, Record};
use crate::note::{Claim, Mark, Note, NoteId, Verb};

impl Marks<'_> {
    /// The note, and all that says something of it.
    pub fn said_of(&self, id: NoteId) -> Result<Vec<Note>, Error> {
        // A search asks this of every note that it meets, and one query would build a temporary table.
        let sql = "SELECT said_by FROM marks WHERE note = ?1 UNION ALL SELECT said_by FROM marks WHERE other = ?1";
        let ids = BTreeSet::from_iter(self.column(sql, [id])?.into_iter().chain([id]));
        let sql = select_records!("FROM notes WHERE id = ?");
        let notes = ids.into_iter().map(|id| self.first(sql, [id], note_of));
        notes.filter_map(Result::transpose).collect()
    }

    /// All that has a bearing on any note's state.
    pub fn all_that_is_said(&self) -> Result<Vec<Note>, Error> {
        let sql = select_records!(
            "FROM notes WHERE key IN (
                 SELECT key FROM notes WHERE supersedes <> '' OR based_on <> '' OR forgotten
                 UNION SELECT key FROM marks JOIN notes ON id IN (said_by, note, other))"
        );
        self.all(sql, [], note_of)
    }

    pub fn has_marks(&self, verb: Verb) -> Result<bool, Error> {
        let sql = "SELECT EXISTS (SELECT 1 FROM marks WHERE verb = ?)";
        self.one(sql, [verb.as_str()])
    }

    pub fn was_unpinned(&self, id: NoteId) -> Result<bool, Error> {
        let sql = "SELECT EXISTS (SELECT 1 FROM marks INDEXED BY marks_by_note WHERE note = ? AND verb = 'pinned' AND NOT holds)";
        self.one(sql, [id])
    }

    /// Every mark with this verb, and the id of what carries it.
    pub fn marks_that(&self, verb: Verb) -> Result<Vec<(Mark, NoteId)>, Error> {
        let sql = "SELECT note, other, holds, turn, said_by FROM marks WHERE verb = ?";
        self.all(sql, [verb.as_str()], |row| {
            Ok((mark_of(verb, row)?, row.get(4)?))
        })
    }

    pub(super) fn mark_carried_by(&self, carrier: NoteId) -> Result<Option<Mark>, Error> {
        let sql = "SELECT note, other, holds, turn, verb FROM marks WHERE said_by = ? AND turn > 0";
        let found = self.first(sql, [carrier], |row| {
            let verb = Verb::parse(row.get_ref(4)?.as_str()?);
            verb.map(|verb| mark_of(verb, row)).transpose()
        })?;
        Ok(found.flatten())
    }

    /// What carries a mark and is in scope, oldest first.
    pub fn mark_records(&self) -> Result<Vec<Record>, Error> {
        let sql = select_records!(
            "FROM held WHERE is_mark AND id IN (SELECT said_by FROM marks) ORDER BY date, key"
        );
        self.all(sql, [], Record::from_row)
    }
}

impl MarksMut<'_> {
    pub(super) fn set_marks(&self, note: &Note) -> Result<(), Error> {
        self.run("DELETE FROM marks WHERE said_by = ?", [note.id])?;
        for Mark { claim, holds, turn } in note.marks() {
            let verb = claim.verb.as_str();
            self.run(
                "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)",
                params![note.id, verb, claim.note, claim.other, holds, turn],
            )?;
        }
        Ok(())
    }
}

fn note_of(row: &Row<'_>) -> rusqlite::Result<Note> {
    Ok(Record::from_row(row)?.note)
}

fn mark_of(verb: Verb, row: &Row<'_>) -> rusqlite::Result<Mark> {
    let (note, other) = (row.get(0)?, row.get(1)?);
    Ok(Mark {
        claim: Claim { verb, note, other },
        holds: row.get(2)?,
        turn: row.get(3)?,
    })
}
