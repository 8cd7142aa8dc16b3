//! The schema, as the steps that build it.

mod version_3;

use rusqlite::Connection;

use super::upkeep::Upkeep;
use super::{Error, Reader, Writer};

/// Append only: a journal's version is how many of these have run.
#[rustfmt::skip]
pub const MIGRATIONS: [&str; 3] = [
    include_str!("001-initial.sql"),
    concat!(
        include_str!("002/note_fields.sql"),
        include_str!("002/anchored_files.sql"),
        include_str!("002/overlaps.sql"),
        include_str!("002/followed.sql"),
        include_str!("002/brief.sql"),
        include_str!("002/erasing.sql"),
        include_str!("002/private_notes.sql"),
        include_str!("002/server_losses.sql"),
        include_str!("002/vectors.sql"),
    ),
    concat!(
        include_str!("003/marks.sql"),
        include_str!("003/imported_texts.sql"),
        include_str!("003/history.sql"),
        include_str!("003/spare_rows.sql"),
    ),
];

/// Brings a journal of this version up to date, inside the caller's transaction.
pub fn upgrade(connection: &Connection, version: usize) -> Result<(), Error> {
    for migration in MIGRATIONS.iter().skip(version) {
        connection.execute_batch(migration)?;
    }
    // These steps use today's queries, so they need today's schema.
    let upkeep = &Upkeep::new();
    if version < 3 {
        version_3::fill(&Writer(Reader { connection, upkeep }))?;
    }
    Ok(())
}
