//! Reads one file as what it holds: a document, an exported note, or lines of JSONL.

use std::fs;
use std::io::{Read, Seek};
use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Utc};

use super::built_in::is_clients_memory;
use super::file::{File, has_extension, state_of};
use super::item::{Form, Incoming, Item, Items, Version, single};
use super::jsonl::read_jsonl;
use super::uploads::Upload;
use super::{Options, Problem, decode, document, entry, front_matter};
use crate::memory::{Draft, MAX_TEXT_BYTES};
use crate::note::{Anchors, upload_extension, upload_source};
use crate::text::file::{content, normalise, without_pictures};

/// Nearly all of a file this large must be pictures, or its note is over the limit.
const MAX_DOCUMENT_BYTES: u64 = 64 << 20;

/// One item for a document, and one for each line of JSONL.
pub fn read<'a>(file: &'a File, options: &'a Options) -> Items<'a> {
    let look = || {
        let mut opened = file.open()?;
        let is_jsonl = has_extension(&file.path, &["jsonl", "ndjson", "json"]);
        Ok((is_jsonl || opens_like_an_export(&mut opened)?, opened))
    };
    let items = match look() {
        Ok(_) if upload_extension(&file.source).is_some() => {
            single(&file.shown, read_upload(file, options))
        }
        Ok((true, _)) if !file.is_named => single(&file.shown, Ok(Item::PassedOver)),
        Ok((true, _)) if file.draft.is_some() => single(&file.shown, Ok(Item::Uncommitted)),
        Ok((true, opened)) => read_jsonl(&opened, &file.shown, options),
        Ok((false, opened)) => single(&file.shown, read_document(opened, file, options)),
        Err(problem) => single(&file.shown, Err(problem)),
    };
    // It may have been saved again since git called it committed.
    let is_as_committed = file.history.revision.is_some() && file.blob.is_none();
    match options.shares_only_committed(&file.path)
        && is_as_committed
        && state_of(&file.path) != file.state
    {
        true => single(&file.shown, Ok(Item::Uncommitted)),
        false => items,
    }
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
    let written = normalise(&match &file.entry {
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
        let form = match file.repository {
            _ if file.draft.is_some() => return Ok(Item::Uncommitted),
            Some(_) if !file.is_named => Form::MetInRepository,
            _ => Form::Markdown,
        };
        let note = entry::from_markdown(matter.block, &normalise(body), form)?;
        return Ok(note.map_or(Item::History, |note| Item::Note(Box::new(note))));
    }
    let text = without_pictures(&written);
    // There is room for front matter that does not go into the note.
    if text.len() > 2 * MAX_TEXT_BYTES {
        return Err(too_large);
    }
    // Only now, since an exported note may hold any character.
    if decode::is_binary(&text) {
        return Err(Problem::Binary);
    }
    let document = document::parse(&text, &file.source, options)?;
    if document.text.is_empty() {
        return Ok(Item::Empty);
    }
    let was_importable = written.len() <= 2 * MAX_TEXT_BYTES;
    let content = content(if was_importable { &written } else { &text });
    let mut version = version_of(file, options, document.text, content);
    let (draft, standing) = (&mut version.draft, document.standing);
    (draft.date, draft.kind, draft.status) = (document.date, Some(standing.kind), standing.status);
    version.superseded_by = standing.superseded_by;
    version.private = document.is_private.then_some(true).or(version.private);
    Ok(Item::Note(Box::new(Incoming::File(version))))
}

fn read_upload(file: &File, options: &Options) -> Result<Item, Problem> {
    if !options.has_server || privacy_of(file, options) == Some(true) {
        return (!file.is_named)
            .then_some(Item::NeedsServer)
            .ok_or(Problem::NeedsServer);
    } else if file.draft.is_some() {
        return Ok(Item::Uncommitted);
    }
    let Some(upload) = Upload::of(file)? else {
        return Ok(Item::Empty);
    };
    let content = upload.content.clone();
    let mut version = version_of(file, options, content.clone(), content);
    version.draft.source = Some(upload_source(&file.source));
    (version.draft.anchors.uploaded, version.private) = (true, Some(false));
    version.upload = Some(upload);
    Ok(Item::Note(Box::new(Incoming::File(version))))
}

fn version_of(file: &File, options: &Options, text: String, content: String) -> Box<Version> {
    let on_disk = file.state.filter(|_| file.blob.is_none());
    Box::new(Version {
        draft: Draft {
            text,
            source: Some(file.source.clone()),
            project: options.project.clone().or(file.project.clone()),
            anchors: anchors_of(file),
            ..Draft::default()
        },
        content,
        superseded_by: None,
        history: file.history.clone(),
        modified: on_disk.and_then(|(_, time)| moment(time)),
        may_go_back: true,
        private: privacy_of(file, options),
        upload: None,
    })
}

fn anchors_of(file: &File) -> Anchors {
    let anchors = Anchors {
        repository: file.repository.clone(),
        imported: true,
        ..file.draft.clone().unwrap_or_default()
    };
    match &file.history.revision {
        Some(revision) => revision.recorded_in(anchors),
        None => anchors,
    }
}

fn privacy_of(file: &File, options: &Options) -> Option<bool> {
    (options.privacy()).or(is_clients_memory(&file.path).then_some(true))
}

/// `None` before 1970 and beyond chrono's range, where the plain conversion panics.
fn moment(time: SystemTime) -> Option<DateTime<Utc>> {
    let seconds = time.duration_since(UNIX_EPOCH).ok()?.as_secs();
    DateTime::from_timestamp(seconds.try_into().ok()?, 0)
}
