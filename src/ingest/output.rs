//! Writes exported notes: as lines of JSONL, or as a folder of Markdown files.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::entry::{Entry, MARK};
use super::front_matter;
use crate::memory::Quotation;
use crate::note::Note;
use crate::text::file::normalise;

/// At four bytes each, with the date and the id, within the 255 bytes that file systems allow.
const MAX_TITLE_CHARS: usize = 50;

pub fn write_line(output: &mut impl Write, exported: &Quotation) -> io::Result<()> {
    let mut entry = Entry::of(&exported.summary.note);
    entry.text = (!exported.text.is_empty()).then_some(&exported.text);
    serde_json::to_writer(&mut *output, &entry)?;
    output.write_all(b"\n")
}

/// Writes the note's file, or brings its state up to date. Any other file of that name, or one
/// whose text was edited, is left alone, and its path is returned.
pub fn write_markdown(folder: &Path, exported: &Quotation) -> io::Result<Option<PathBuf>> {
    let path = folder.join(file_name(&exported.summary.note));
    let mut entry = Entry::of(&exported.summary.note);
    entry.state = Some(exported.summary.state);
    let fields = yaml_serde::to_string(&entry).map_err(io::Error::other)?;
    let contents = format!("---\n{fields}---\n\n{}\n", exported.text.trim_end());
    match fs::File::create_new(&path) {
        Ok(mut file) => file.write_all(contents.as_bytes())?,
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
        Err(_) if is_earlier_export(&path, &contents) => fs::write(&path, contents)?,
        Err(_) => return Ok(Some(path)),
    }
    Ok(None)
}

fn is_earlier_export(path: &Path, contents: &str) -> bool {
    let but_for_state = |text: &str| {
        let text = normalise(text);
        let (matter, body) = front_matter::split(&text);
        let mut fields = matter
            .filter(|matter| matter.block.starts_with(MARK))?
            .fields;
        fields.retain(|field| !["state", "pinned", MARK].contains(&&*field.key));
        Some((
            fields
                .into_iter()
                .map(|field| field.written)
                .collect::<String>(),
            body.to_owned(),
        ))
    };
    let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
    is_file
        && fs::read_to_string(path).is_ok_and(|old| but_for_state(&old) == but_for_state(contents))
}

/// Only letters, digits and hyphens, after a date: safe on every file system.
fn file_name(note: &Note) -> String {
    let title = note.title().rsplit('/').next().unwrap_or_default();
    let title: String = title.chars().take(MAX_TITLE_CHARS).collect();
    let date = note.date.unwrap_or_default().format("%F").to_string();
    let words = title
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let parts: Vec<&str> = [&*date]
        .into_iter()
        .chain(words)
        .chain([note.id.as_str()])
        .collect();
    parts.join("-") + ".md"
}
