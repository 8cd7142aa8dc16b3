//! A transaction, and the few ways in which the other files put SQL to it.

use std::ops::Deref;

use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row, Statement};

use super::Error;
use super::upkeep::Upkeep;

/// One snapshot of the file.
pub struct Reader<'a> {
    pub(super) connection: &'a Connection,
    pub(super) upkeep: &'a Upkeep,
}

/// A transaction that is on the disk when `Store::write` returns.
pub struct Writer<'a>(pub(super) Reader<'a>);

impl Reader<'_> {
    /// Every query passes through here, so that damage is noticed wherever it is met.
    pub(super) fn with_statement<T>(
        &self,
        sql: &str,
        work: impl FnOnce(&mut Statement<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        (self.connection.prepare_cached(sql))
            .and_then(|mut statement| work(&mut statement))
            .map_err(|error| self.upkeep.observe(error))
    }

    pub(super) fn one<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T, Error> {
        self.with_statement(sql, |query| query.query_row(params, |row| row.get(0)))
    }

    pub(super) fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, Error> {
        self.with_statement(sql, |query| {
            query.query_map(params, read)?.next().transpose()
        })
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        self.with_statement(sql, |query| query.query_map(params, read)?.collect())
    }

    pub(super) fn column<T: FromSql>(
        &self,
        sql: &str,
        params: impl Params,
    ) -> Result<Vec<T>, Error> {
        self.all(sql, params, |row| row.get(0))
    }
}

impl Writer<'_> {
    /// How many rows it changed.
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<usize, Error> {
        self.with_statement(sql, |statement| statement.execute(params))
    }
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.0
    }
}

/// Stores an enum as a word.
macro_rules! stored_as_words {
    ($type:ty { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl rusqlite::ToSql for $type {
            fn to_sql(&self, to: rusqlite::types::Assign) -> rusqlite::Result<()> {
                match self { $(Self::$variant => $word.to_sql(to)),+ }
            }
        }

        impl rusqlite::types::FromSql for $type {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                match value.as_str()? {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(rusqlite::types::FromSqlError::InvalidType),
                }
            }
        }
    };
}
pub(super) use stored_as_words;
