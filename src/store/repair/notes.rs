//! Making whole notes of the salvaged rows. A note's text is in both the journal and the index,
//! and its row has a spare copy, so one bad page loses nothing of it.

use std::collections::{BTreeMap, HashMap};

use chrono::DateTime;
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use serde::Serialize;

use super::rows::{self, readable};
use crate::note::{DEFAULT_SOURCE, Note, NoteId};
use crate::store::index::{POSITION_BITS, join_blocks};
use crate::store::outbox::Task;
use crate::store::records::select_records;
use crate::store::upkeep::Upkeep;
use crate::store::{Error, Priority, Reader, Record, Writer};

/// The tables that hold what nothing else can give back.
const ORIGINALS: [&str; 5] = ["notes", "journal", "outbox", "followed", "erase_elsewhere"];

const IS_SHARED: &str =
    "SELECT ?1 IN (SELECT note FROM outbox) OR EXISTS (SELECT 1 FROM documents WHERE note = ?1)";

/// No caller has this name, so a gateway shows such a private note to none of them.
const UNKNOWN_PERSON: &str = "\u{fffd}";

#[derive(Debug, Default, Serialize)]
pub struct Salvage {
    /// Notes saved on this machine that the new journal holds whole.
    pub notes: u64,
    /// Those of them that lost their kind, project, author and evidence.
    pub without_details: Vec<NoteId>,
    /// Notes whose text could not be read. The server gives back those that it has.
    pub lost: Vec<LostNote>,
    /// Whole pages of the list of notes were unreadable, so `lost` may not name them all.
    pub may_have_lost_more: bool,
}

#[derive(Debug, Serialize)]
pub struct LostNote {
    pub id: NoteId,
    pub source: String,
}

/// SQLite's own check does not see inside a text.
pub fn agree_with_index(connection: &Connection) -> Result<bool, Error> {
    let sql = "SELECT count(*) = 1 AND NOT EXISTS (SELECT 1 FROM journal WHERE text IS NOT (
                   SELECT coalesce(group_concat(text, '' ORDER BY key), '') FROM blocks
                   WHERE key >= journal.key << ?1 AND key < (journal.key + 1) << ?1))
               FROM state";
    Ok(connection.query_row(sql, [POSITION_BITS], |row| row.get(0))?)
}

pub fn salvage(old: &Connection, new: &Connection, may_lose: bool) -> Result<Salvage, Error> {
    new.execute_batch("PRAGMA foreign_keys = OFF")?;
    let transaction = new.unchecked_transaction()?;
    let writer = Writer(Reader {
        connection: new,
        upkeep: &Upkeep::new(),
    });
    new.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    let incomplete = rows::copy_tables(old, &writer)?;
    new.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, true)?;
    if !may_lose && ORIGINALS.iter().any(|table| incomplete.contains(*table)) {
        return Err(Error::Damaged);
    }
    let mut salvage = Salvage {
        may_have_lost_more: incomplete.contains("notes")
            || !writer.one::<bool>("SELECT count(*) > 0 FROM notes", [])?,
        ..Salvage::default()
    };
    rows::copy_spare_rows(old, &writer)?;
    drop_garbled_rows(&writer)?;
    rebuild_lost_rows(old, &writer, incomplete.contains("journal"), &mut salvage)?;
    rows::drop_orphans(&writer)?;
    writer.index_mut().in_bulk(|| {
        for record in writer.all(select_records!("FROM notes"), [], Record::from_row)? {
            if let Some(key) = record.key {
                writer
                    .anchors_mut()
                    .set_anchored_files(key, &record.note.anchors.files)?;
            }
            reindex(
                &writer,
                &record,
                incomplete.contains("outbox"),
                &mut salvage,
            )?;
        }
        Ok(())
    })?;
    if !may_lose && salvage.lost.len() + salvage.without_details.len() > 0 {
        return Err(Error::Damaged);
    }
    // The next listing is a full one, and the next scrub clears the log of the old pages.
    writer.run(
        "UPDATE state SET listed_at = NULL, latest_change = NULL,
             erasures = erasures + 1,
             indexed_notes = (SELECT count(*) FROM notes WHERE blocks > 0),
             indexed_blocks = (SELECT count(*) FROM blocks),
             mirror_bytes = (SELECT coalesce(sum(bytes), 0) FROM notes WHERE NOT in_journal)",
        [],
    )?;
    transaction.commit()?;
    Ok(salvage)
}

/// Rows of the right types that still make no note.
fn drop_garbled_rows(writer: &Writer<'_>) -> Result<(), Error> {
    let verdicts = writer.all(select_records!("FROM notes"), [], |row| {
        Ok((row.get::<_, i64>(0)?, Record::from_row(row).is_ok()))
    })?;
    for (key, _) in verdicts.into_iter().filter(|(_, is_sound)| !is_sound) {
        writer.run("DELETE FROM notes WHERE key = ?", [key])?;
    }
    Ok(())
}

/// For notes whose row and its spare are lost while their text or their links are not. Others' notes
/// come back with the next listing.
fn rebuild_lost_rows(
    old: &Connection,
    writer: &Writer<'_>,
    texts_were_lost: bool,
    salvage: &mut Salvage,
) -> Result<(), Error> {
    let (mut ids, mut sources) = (BTreeMap::<i64, NoteId>::new(), HashMap::new());
    // From both ends, to get round a bad page.
    for order in ["ASC", "DESC"] {
        let sql = format!("SELECT key, id FROM notes ORDER BY id {order}");
        ids.extend(readable(old, &sql, |row| {
            Ok((row.get::<_, i64>(0)?, row.get::<_, NoteId>(1)?))
        }));
        let sql =
            format!("SELECT key, source, date FROM notes ORDER BY source {order}, date {order}");
        sources.extend(readable(old, &sql, |row| {
            Ok((
                row.get::<_, i64>(0)?,
                (row.get::<_, String>(1)?, row.get::<_, Option<i64>>(2)?),
            ))
        }));
    }
    for key in writer.column(
        "SELECT key FROM journal WHERE key NOT IN (SELECT key FROM notes)",
        [],
    )? {
        ids.entry(key).or_insert_with(NoteId::random);
    }
    for (key, id) in ids {
        let sql = "SELECT EXISTS (SELECT 1 FROM notes WHERE key = ? OR id = ?)";
        if writer.one(sql, (key, id))? {
            continue;
        }
        let saved_at: Option<i64> = writer.one(
            "SELECT max(saved_at) / 1000 FROM journal WHERE key = ?",
            [key],
        )?;
        let (source, date) = sources
            .remove(&key)
            .unwrap_or((DEFAULT_SOURCE.to_owned(), saved_at));
        // What the server was never meant to have must not reach it now.
        let private = saved_at.is_some() && !writer.one::<bool>(IS_SHARED, [key])?;
        let note = Note {
            date: date.and_then(DateTime::from_timestamp_secs),
            supersedes: writer.column(
                "SELECT other FROM marks WHERE said_by = ?1 AND note = ?1 AND verb = 'replaces'",
                [id],
            )?,
            mark: writer.marks().mark_carried_by(id)?,
            private,
            user: private.then(|| UNKNOWN_PERSON.to_owned()),
            ..Note::bare(id, &source)
        };
        let tombstone = note.tombstone();
        let note = match saved_at {
            Some(_) => {
                salvage
                    .without_details
                    .extend((!note.is_mark()).then_some(id));
                note.named()
            }
            None if source == tombstone.source => tombstone,
            None => {
                if texts_were_lost && !id.is_foreign() {
                    salvage.lost.push(LostNote { id, source });
                }
                // Its links must hold, or what it replaced would pass for true.
                if note.marks().is_empty() {
                    continue;
                }
                note.named()
            }
        };
        // Other tables know the note by its key. `put_note` fills in the rest.
        writer.run(
            "INSERT INTO notes (key, id, in_journal, name, source, kind, supersedes, based_on, scheduled, forgotten)
             VALUES (?, ?, ?, '', '', '', '', '', 0, 0)",
            (key, id, saved_at.is_some()),
        )?;
        writer.records_mut().put_note(&note)?;
    }
    let sql = "DELETE FROM blocks WHERE key >> ? NOT IN (SELECT key FROM notes)";
    writer.run(sql, [POSITION_BITS]).map(drop)
}

fn reindex(
    writer: &Writer<'_>,
    record: &Record,
    jobs_were_lost: bool,
    salvage: &mut Salvage,
) -> Result<(), Error> {
    let (note, key) = (&record.note, writer.records_mut().put_note(&record.note)?);
    let runs = join_blocks(writer.index().blocks(key, 0..u32::MAX)?);
    let bytes: usize = writer.one("SELECT bytes FROM notes WHERE key = ?", [key])?;
    let index_is_intact = runs.iter().map(String::len).sum::<usize>() == bytes;
    let saved = writer
        .column::<String>("SELECT text FROM journal WHERE key = ?", [key])?
        .pop();
    let indexed = (record.in_journal && record.whole && index_is_intact).then(|| runs.concat());
    // A wiped page leaves zeros inside a long text.
    let text = saved
        .into_iter()
        .chain(indexed)
        .min_by_key(|text| text.matches('\0').count());
    if let Some(text) = &text {
        let sql = "INSERT INTO journal (key, saved_at, text) VALUES (?1, ?2, ?3)
                   ON CONFLICT DO UPDATE SET text = ?3";
        writer.run(
            sql,
            (key, note.date.unwrap_or_default().timestamp_millis(), text),
        )?;
        writer
            .index_mut()
            .set_text(key, note.title(), &[text], true)?;
        salvage.notes += u64::from(!note.is_mark());
    } else {
        if record.in_journal {
            writer.run("UPDATE notes SET in_journal = 0 WHERE key = ?", [key])?;
            writer.run("DELETE FROM outbox WHERE note = ?", [key])?;
        }
        // The mirror may have held the last copy.
        if record.in_journal || (!index_is_intact && writer.disappearances().is_lost(key)?) {
            salvage.lost.push(LostNote {
                id: note.id,
                source: note.source.clone(),
            });
        }
        if record.in_journal || !index_is_intact {
            writer.mirror_mut().drop_mirrored(key, "unseen")?;
        }
        let runs: Vec<&str> = runs.iter().map(String::as_str).collect();
        writer
            .index_mut()
            .set_text(key, note.title(), &runs, record.whole && index_is_intact)?;
    }
    if jobs_were_lost && (note.forgotten || (text.is_some() && !record.missing)) {
        if !writer.catalogue().is_indexed(key)? {
            writer.outbox_mut().queue(key, Task::Send, Priority::Bulk)?;
        }
        if note.forgotten && !note.id.is_foreign() {
            writer
                .outbox_mut()
                .queue(key, Task::Erase, Priority::Usual)?;
        }
    }
    Ok(())
}
