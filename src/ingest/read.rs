//! Reads one file as what it holds: a document, an exported note, or lines of JSONL.

use std::fs;
use std::io::{Read, Seek};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Utc};

use super::jsonl::read_jsonl;
use super::plan::Incoming;
use super::versions::Version;
use super::walk::{File, has_extension};
use super::{Options, Place, Problem, decode, document, entry, front_matter, markup};
use crate::memory::{Draft, MAX_TEXT_BYTES};
use crate::note::Anchors;

/// Nearly all of a file this large must be pictures, or its note is over the limit.
const MAX_DOCUMENT_BYTES: u64 = 64 << 20;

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
        let is_jsonl = has_extension(&file.path, &["jsonl", "ndjson", "json"]);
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
    let too_large = Problem::TooLarge {
        mebibytes: MAX_TEXT_BYTES >> 20,
    };
    let found = opened.metadata()?;
    let written = document::normalise(&match &file.entry {
        Some(entry) => entry.clone(),
        None if found.len() > MAX_DOCUMENT_BYTES => return Err(too_large),
        None => {
            let mut bytes = Vec::new();
            opened.take(MAX_DOCUMENT_BYTES).read_to_end(&mut bytes)?;
            decode::decode(&bytes, options.encoding())?
        }
    });
    if let (Some(matter), body) = front_matter::split(&written)
        && matter
            .fields
            .iter()
            .any(|field| field.written.starts_with(entry::MARK))
    {
        let note = entry::from_markdown(matter.block, &document::normalise(body))?;
        return Ok(note.map_or(Item::History, |note| Item::Note(Box::new(note))));
    }
    let text = markup::without_pictures(&written);
    // There is room for front matter that does not go into the note.
    if text.len() > 2 * MAX_TEXT_BYTES {
        return Err(too_large);
    }
    // Only now, since an exported note may hold any character.
    if decode::is_binary(&text) {
        return Err(Problem::Binary);
    }
    let document = document::parse(
        &text,
        &file.source,
        options.date_order,
        options.ignore_bad_dates,
    )?;
    if document.text.is_empty() {
        return Ok(Item::Empty);
    }
    let draft = Draft {
        text: document.text,
        date: document.date,
        kind: Some(document.standing.kind),
        status: document.standing.status,
        source: Some(file.source.clone()),
        project: options.project.clone().or(file.project.clone()),
        anchors: Anchors {
            repository: file.repository.clone(),
            imported: true,
            ..Anchors::default()
        },
        ..Draft::default()
    };
    let was_importable = written.len() <= 2 * MAX_TEXT_BYTES;
    Ok(Item::Note(Box::new(Incoming::File(Version {
        draft,
        content: document::content(if was_importable { &written } else { &text }),
        superseded_by: document.standing.superseded_by,
        history: file.history.clone(),
        modified: found.modified().ok().and_then(moment),
        may_go_back: true,
    }))))
}

/// `None` before 1970 and beyond chrono's range, where the plain conversion panics.
fn moment(time: SystemTime) -> Option<DateTime<Utc>> {
    let seconds = time.duration_since(UNIX_EPOCH).ok()?.as_secs();
    DateTime::from_timestamp(seconds.try_into().ok()?, 0)
}
