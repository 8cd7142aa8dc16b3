//! Reads one file as what it holds: a document, an exported note, or lines of JSONL.

use std::fs;
use std::io::{Read, Seek};
use std::path::Path;

use chrono::{DateTime, Utc};
use encoding_rs::Encoding;

use super::{DateOrder, File, Incoming, Place, Problem, read_jsonl};
use super::{decode, document, entry, front_matter, walk};
use crate::memory::{Draft, MAX_TEXT_BYTES};
use crate::note::Project;

/// The largest note may take twice its size in UTF-16, and more with CRLF.
const MAX_DOCUMENT_BYTES: u64 = 4 * MAX_TEXT_BYTES as u64;

#[derive(Default)]
pub struct Options {
    /// For notes that do not name their own.
    pub project: Option<Project>,
    pub date_order: Option<DateOrder>,
    pub ignore_bad_dates: bool,
    pub encoding: Option<&'static Encoding>,
}

/// What a file or a line held.
pub enum Item {
    Note(Box<Incoming>),
    Empty,
    /// A superseded note in a Markdown export.
    History,
}

pub type Items<'a> = Box<dyn Iterator<Item = (Place, Result<Item, Problem>)> + 'a>;

/// One item for a document, and one for each line of JSONL.
pub fn read<'a>(file: &'a File, options: &'a Options) -> Items<'a> {
    let open = || {
        let mut opened = fs::File::open(&file.path)?;
        let is_jsonl = walk::has_extension(&file.path, &["jsonl", "ndjson", "json"]);
        Ok((is_jsonl || opens_like_an_export(&mut opened)?, opened))
    };
    match open() {
        Ok((true, opened)) => read_jsonl(&opened, &file.shown, options),
        Ok((false, opened)) => single(&file.shown, read_document(opened, file, options)),
        Err(problem) => single(&file.shown, Err(problem)),
    }
}

pub fn single<'a>(shown: &Path, item: Result<Item, Problem>) -> Items<'a> {
    Box::new(std::iter::once((Place::of(shown), item)))
}

/// An export under any name is never to become one long note.
fn opens_like_an_export(opened: &mut fs::File) -> Result<bool, Problem> {
    let mut start = Vec::new();
    opened.take(64).read_to_end(&mut start)?;
    opened.rewind()?;
    start.retain(u8::is_ascii_graphic);
    Ok(start.starts_with(format!("{{\"{}\"", entry::MARK).as_bytes()))
}

fn read_document(opened: fs::File, file: &File, options: &Options) -> Result<Item, Problem> {
    let mut bytes = Vec::new();
    if (&opened)
        .take(MAX_DOCUMENT_BYTES + 1)
        .read_to_end(&mut bytes)? as u64
        > MAX_DOCUMENT_BYTES
    {
        return Err(Problem::TooLarge {
            mebibytes: MAX_TEXT_BYTES >> 20,
        });
    }
    let text = document::normalise(&decode::decode(&bytes, options.encoding)?);
    let (matter, body) = front_matter::split(&text);
    let is_mark = |field: &front_matter::Field| field.written.starts_with(entry::MARK);
    if let Some(matter) = matter
        .as_ref()
        .filter(|matter| matter.fields.iter().any(is_mark))
    {
        let note = entry::from_markdown(matter.block, &document::normalise(body))?;
        return Ok(note.map_or(Item::History, |note| Item::Note(Box::new(note))));
    }
    // Only now, since an exported note may hold any character.
    if decode::is_binary(&text) {
        return Err(Problem::Binary);
    }
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let draft = document::draft(matter, body, &stem, options)?;
    if draft.text.is_empty() {
        return Ok(Item::Empty);
    }
    Ok(Item::Note(Box::new(Incoming::File {
        draft: Draft {
            source: Some(file.source.clone()),
            project: options.project.clone(),
            ..draft
        },
        content: document::content(&text),
        repository: file.project.clone(),
        modified: opened.metadata()?.modified().ok().and_then(moment),
    })))
}

/// `None` before 1970 and beyond chrono's range, where the plain conversion panics.
fn moment(time: std::time::SystemTime) -> Option<DateTime<Utc>> {
    let seconds = time.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs();
    DateTime::from_timestamp(seconds.try_into().ok()?, 0)
}

impl Options {
    /// Lets a date that cannot be read count as none, if the user asked for that.
    pub(super) fn excuse<T>(&self, date: Result<Option<T>, Problem>) -> Result<Option<T>, Problem> {
        if self.ignore_bad_dates {
            date.or(Ok(None))
        } else {
            date
        }
    }
}
