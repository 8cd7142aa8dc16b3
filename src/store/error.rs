//! Why the journal could not be used, in the terms in which a user can mend it.

use std::io;

use rusqlite::{ErrorCode, ffi};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Error {
    #[error("the disk is full")]
    DiskFull,
    #[error("the journal cannot be written")]
    ReadOnly,
    /// The file is left as it is.
    #[error("the journal is damaged")]
    Damaged,
    /// The file is left as it is.
    #[error("the journal has been cut to nothing")]
    Emptied,
    #[error("another process keeps the journal locked")]
    Locked,
    /// The file is left as it is.
    #[error("the journal has schema {found}; this program knows {known}")]
    NewerSchema { found: u32, known: u32 },
    #[error("the journal failed: {cause}")]
    Other { cause: String },
}

impl Error {
    /// Whether `repair` is the cure.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged | Self::Emptied)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error,
        };
        // How a full disk shows when the journal exists and its side files do not.
        if error
            .sqlite_error()
            .is_some_and(|e| e.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE)
        {
            return Self::DiskFull;
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => Self::ReadOnly,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            _ if matches!(
                error,
                FromSqlConversionFailure(..)
                    | IntegralValueOutOfRange(..)
                    | InvalidColumnType(..)
                    | Utf8Error(..)
            ) =>
            {
                Self::Damaged
            }
            _ => Self::Other {
                cause: error.to_string(),
            },
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            _ => Self::Other {
                cause: error.to_string(),
            },
        }
    }
}
