//! Copying every readable row of every table, whatever the tables are.

use std::collections::HashSet;

use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, ErrorCode, Row, Statement, params_from_iter};

use crate::store::{Error, Writer};

/// The names of the tables of which something could not be read.
pub fn copy_tables(old: &Connection, new: &Writer<'_>) -> Result<HashSet<String>, Error> {
    let sql = "SELECT name, wr FROM pragma_table_list
               WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'";
    let mut incomplete = HashSet::new();
    for (table, lacks_rowid) in
        new.all(sql, [], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?
    {
        if !copy_table(old, new, &table, lacks_rowid)? {
            incomplete.insert(table);
        }
    }
    Ok(incomplete)
}

/// Puts back lost rows from the indexes that hold a copy of them.
pub fn copy_spare_rows(old: &Connection, new: &Writer<'_>) -> Result<(), Error> {
    let sql = "SELECT name, tbl_name FROM sqlite_schema WHERE name GLOB '*_spare'";
    for (index, table) in new.all(sql, [], |row| {
        Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?))
    })? {
        let columns: Vec<String> = new.column("SELECT name FROM pragma_index_info(?)", [&index])?;
        let (names, marks) = (columns.join(", "), vec!["?"; columns.len()].join(", "));
        let select = format!("SELECT rowid, {names} FROM {table} INDEXED BY {index} ORDER BY 2");
        let insert = format!("INSERT INTO {table} ({names}) VALUES ({marks})");
        let mut insert = new.connection.prepare(&insert)?;
        for (_, values) in readable(old, &select, fields) {
            match insert.execute(params_from_iter(values)) {
                // Most of them are there already.
                Err(error) if is_bad_row(&error) => {}
                outcome => drop(outcome?),
            }
        }
    }
    Ok(())
}

pub fn drop_orphans(new: &Writer<'_>) -> Result<(), Error> {
    let sql = "SELECT format('DELETE FROM \"%w\" WHERE \"%w\" NOT IN (SELECT %s FROM \"%w\")',
                             child.name, link.\"from\", coalesce(link.\"to\", 'rowid'), link.\"table\")
               FROM sqlite_schema AS child, pragma_foreign_key_list(child.name) AS link
               WHERE child.type = 'table'";
    for delete in new.column::<String>(sql, [])? {
        new.run(&delete, [])?;
    }
    Ok(())
}

/// The rows that a query gives before it meets damage.
pub fn readable<T>(
    old: &Connection,
    sql: &str,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> Vec<T> {
    let rows = old.prepare(sql).and_then(|mut statement| {
        Ok(statement
            .query_map([], read)?
            .map_while(Result::ok)
            .collect())
    });
    rows.unwrap_or_default()
}

/// Whether all of it could be read.
fn copy_table(
    old: &Connection,
    new: &Writer<'_>,
    table: &str,
    lacks_rowid: bool,
) -> Result<bool, Error> {
    // The old file may have been damaged before it could be upgraded.
    let sql = format!("SELECT name FROM pragma_table_info('{table}')");
    let present: Vec<String> = readable(old, &sql, |row| row.get(0));
    let mut columns: Vec<String> = new.column(&sql, [])?;
    columns.retain(|column| present.contains(column));
    let (names, marks) = (columns.join("\", \""), vec!["?"; columns.len()].join(", "));
    let select = match lacks_rowid {
        true => format!("SELECT ?, \"{names}\" FROM \"{table}\""),
        false => {
            format!("SELECT rowid, \"{names}\" FROM \"{table}\" WHERE rowid >= ? ORDER BY rowid")
        }
    };
    let Some(mut select) = old.prepare(&select).ok().filter(|_| !columns.is_empty()) else {
        return Ok(false);
    };
    let insert = format!("INSERT INTO \"{table}\" (\"{names}\") VALUES ({marks})");
    let mut insert = new.connection.prepare(&insert)?;
    let (mut start, mut is_first, mut complete) = (0, true, true);
    loop {
        let mut met_damage = false;
        for row in select.query_map([start], fields)? {
            let Some((rowid, values)) = unless_damaged(row)?.filter(|(rowid, _)| *rowid >= start)
            else {
                met_damage = true;
                break;
            };
            start = if lacks_rowid {
                0
            } else {
                rowid.saturating_add(1)
            };
            if std::mem::take(&mut is_first) {
                // Rows that the schema starts with give way to the journal's own.
                new.run(&format!("DELETE FROM \"{table}\""), [])?;
            }
            match insert.execute(params_from_iter(values)) {
                Err(error) if is_bad_row(&error) => complete = false,
                outcome => drop(outcome?),
            }
        }
        if !met_damage {
            return Ok(complete);
        }
        complete = false;
        match next_readable(&mut select, start).filter(|_| !lacks_rowid) {
            Some(next) => start = next,
            None => return Ok(false),
        }
    }
}

fn fields(row: &Row<'_>) -> rusqlite::Result<(i64, Vec<Value>)> {
    let value = |column| match row.get_ref(column)? {
        text @ ValueRef::Text(_) => Ok(Value::Text(text.as_str()?.to_owned())),
        _ => row.get(column),
    };
    let values = (1..row.as_ref().column_count()).map(value);
    Ok((row.get(0)?, values.collect::<rusqlite::Result<_>>()?))
}

/// The first rowid past a bad one from which reading works again. Rowids may be far apart, so it
/// strides ahead, gently enough not to leap to the next bad page, and then narrows down.
fn next_readable(select: &mut Statement<'_>, mut bad: i64) -> Option<i64> {
    let mut reads_from = |start: i64| match select.query_row([start], fields) {
        Ok((rowid, _)) => rowid >= start,
        Err(error) => error == rusqlite::Error::QueryReturnedNoRows,
    };
    let (mut stride, mut good) = (1, bad.checked_add(1)?);
    while !reads_from(good) {
        stride += stride / 8 + 1;
        (bad, good) = (good, good.checked_add(stride)?);
    }
    while good - bad > 1 {
        match bad.midpoint(good) {
            middle if reads_from(middle) => good = middle,
            middle => bad = middle,
        }
    }
    Some(good)
}

/// A bad sector counts as damage. Anything else, such as a lack of memory, ends the repair.
fn unless_damaged<T>(outcome: rusqlite::Result<T>) -> Result<Option<T>, Error> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::SystemIoFailure) => Ok(None),
        Err(error) => match Error::from(error) {
            Error::Damaged => Ok(None),
            error => Err(error),
        },
    }
}

fn is_bad_row(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch)
    )
}
