//! Reads and replaces a file that somebody else owns.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Error;

const MAX_MEBIBYTES: u64 = 64;
const MAX_LINKS: usize = 40;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file as it was read.
#[derive(Default)]
pub struct Original {
    /// `None` if there is no such file.
    pub exact: Option<String>,
    /// Without a byte order mark, and with `\n` if every line ended in `\r\n`.
    pub text: String,
    crlf: bool,
}

impl Original {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let exact = read(path)?;
        let text = exact.as_deref().unwrap_or_default();
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let crlf =
            text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        let text = if crlf {
            text.replace("\r\n", "\n")
        } else {
            text.to_owned()
        };
        Ok(Self { exact, text, crlf })
    }

    /// `text` with this file's byte order mark and line ends.
    pub fn styled(&self, text: &str) -> String {
        let marked = self
            .exact
            .as_ref()
            .is_some_and(|exact| exact.starts_with(BYTE_ORDER_MARK));
        let text = if self.crlf {
            text.replace('\n', "\r\n")
        } else {
            text.to_owned()
        };
        if marked {
            [BYTE_ORDER_MARK, &text].concat()
        } else {
            text
        }
    }
}

/// Backups go to a private folder: they may hold keys, and in a repository they would get committed.
pub fn back_up(path: &Path, contents: &str, folder: &Path) -> Result<PathBuf, Error> {
    let write = || {
        crate::private_files::folder_for(&folder.join("backup"))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut backup = tempfile::Builder::new()
            .prefix(&chrono::Local::now().format("%Y%m%d-%H%M%S-").to_string())
            .suffix(&format!("-{}", name.trim_start_matches('.')))
            .tempfile_in(folder)?;
        backup.write_all(contents.as_bytes())?;
        backup.as_file().sync_all()?;
        Ok(backup.keep()?.1)
    };
    write().map_err(|error: io::Error| Error::Unwritable {
        cause: format!("{}: {error}", folder.display()),
    })
}

/// Replaces the file in one step, if it still holds `expected`. Links and permissions stay.
pub fn replace(path: &Path, expected: Option<&str>, contents: &str) -> Result<(), Error> {
    let path = target(path);
    let prepare = || {
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let existing = fs::metadata(&path).ok();
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if existing.is_none() {
            // As for any new file, the umask narrows this.
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut file = builder.tempfile_in(folder)?;
        if let Some(existing) = existing {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and only root needs to.
                fchown(file.as_file(), Some(existing.uid()), Some(existing.gid())).ok();
            }
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.write_all(contents.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file)
    };
    let file = prepare().map_err(unwritable)?;
    if read(&path)?.as_deref() != expected {
        return Err(Error::ChangedMeanwhile);
    }
    file.persist(&path)
        .map(drop)
        .map_err(|error| unwritable(error.error))
}

pub fn delete(path: &Path) -> Result<(), Error> {
    fs::remove_file(path).map_err(unwritable)
}

/// A rename would succeed whatever the file's own permissions say.
pub fn ensure_writable(path: &Path) -> Result<(), Error> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.permissions().readonly() => Err(Error::ReadOnly),
        _ => Ok(()),
    }
}

/// Where a chain of links ends, even if nothing is there yet.
pub fn target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS);
    chain.last().unwrap_or_else(|| path.to_owned())
}

fn read(path: &Path) -> Result<Option<String>, Error> {
    let unreadable = |error: io::Error| Error::Unreadable {
        cause: error.to_string(),
    };
    match fs::metadata(path) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(None);
        }
        // Opening a pipe would wait for ever.
        Ok(metadata) if !metadata.is_file() => return Err(Error::Layout),
        _ => {}
    }
    let (mut bytes, limit) = (Vec::new(), MAX_MEBIBYTES << 20);
    let file = fs::File::open(path).map_err(unreadable)?;
    if file
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)? as u64
        > limit
    {
        return Err(Error::TooLarge {
            mebibytes: MAX_MEBIBYTES,
        });
    }
    // UTF-16 without a byte order mark is valid UTF-8, but for its zeros.
    let text = String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'));
    text.map(Some).ok_or(Error::NotUtf8)
}

fn unwritable(error: io::Error) -> Error {
    Error::Unwritable {
        cause: error.to_string(),
    }
}
