//! What a text file says about itself: its date, its kind and its text.

use chrono::{DateTime, Utc};

use super::dates::{self, in_path};
use super::front_matter::{self, Field};
use super::kind::{self, STATUS_KEYS, Standing};
use super::markup::{self, Line, bare};
use super::{Options, Problem};
use crate::text::file::trim_blank_lines;

/// Best first.
#[rustfmt::skip]
const DATE_KEYS: &[&str] = &[
    "date", "дата", "decision date", "дата решения", "created", "created at", "createdat",
    "created date", "createddate", "created on", "date created", "creation date", "создано",
    "дата создания", "published", "pubdate", "revdate",
];
/// These come after a date in the path.
#[rustfmt::skip]
const EDIT_DATE_KEYS: &[&str] = &[
    "modified", "last modified", "lastmod", "date modified", "modified date", "modified at",
    "updated", "last updated", "updated at", "updatedat", "updated date", "изменено", "обновлено",
];
#[rustfmt::skip]
const KIND_KEYS: &[&str] = &["kind", "type", "role", "category", "doc type", "тип", "роль", "категория"];
const PRIVATE_KEYS: [&str; 4] = ["private", "confidential", "личное", "приватно"];
const NOT_SO: [&str; 7] = ["", "false", "no", "off", "0", "null", "нет"];
const SUCCESSOR_KEYS: [&str; 3] = ["superseded by", "supersededby", "replaced by"];
/// Logseq's notes to itself on a block.
const BOOKKEEPING: [&str; 2] = ["id:: ", "collapsed:: "];
/// A `Date:` further down is more likely the date of something that the text tells of.
const HEAD_LINES: usize = 20;

pub struct Document {
    pub text: String,
    pub date: Option<DateTime<Utc>>,
    pub standing: Standing,
    /// Its front matter says so.
    pub is_private: bool,
}

type Labelled<'a> = [(String, &'a str)];
type Dated = Result<Option<DateTime<Utc>>, Problem>;

pub fn parse(normalised: &str, source: &str, options: &Options) -> Result<Document, Problem> {
    let (mut fields, body) = front_matter::all_fields(normalised);
    let lines = markup::prose_lines(body, source);
    let labelled = labelled(&lines);
    let order = options.date_order;
    let read = |value: &str| options.excuse(dates::parse(value, order));
    let mut date = stated_date(DATE_KEYS, &mut fields, &labelled, read)?;
    if date.is_none() && !source.contains(".md#") {
        date = options.excuse(in_path(source, order))?;
    }
    if date.is_none() {
        // If this one cannot be read, git and the file system still know when the file changed.
        let read = |value: &str| dates::parse(value, order).or(Ok(None));
        date = stated_date(EDIT_DATE_KEYS, &mut fields, &labelled, read)?;
    }
    let field = |keys: &[&str]| {
        fields
            .iter()
            .find(|f| keys.contains(&&*f.key))
            .map(Field::value)
    };
    let anywhere = |keys: &[&str]| {
        let in_head = labelled.iter().find(|(label, _)| keys.contains(&&**label));
        field(keys).or(in_head.map(|(_, value)| (*value).to_owned()))
    };
    let mut status = anywhere(&STATUS_KEYS).unwrap_or_default();
    if let Some(successor) = anywhere(&SUCCESSOR_KEYS).filter(|_| !status.is_empty()) {
        status = format!("{status}\nsuperseded by {successor}");
    }
    let kinds = KIND_KEYS.iter().filter_map(|key| field(&[key]));
    let stated = kinds.filter_map(|word| kind::named(&word)).next();
    let standing = kind::standing(stated, &status, &lines, source);
    let is_private = fields.iter().any(says_private);
    Ok(Document {
        text: text(fields, body),
        date,
        standing,
        is_private,
    })
}

/// In doubt it does, since what is shared cannot be taken back.
fn says_private(field: &Field) -> bool {
    let value = || field.value().trim().to_lowercase();
    match &*field.key {
        "visibility" => PRIVATE_KEYS.contains(&&*value()),
        key => PRIVATE_KEYS.contains(&key) && !NOT_SO.contains(&&*value()),
    }
}

/// Takes the field that gave the date out of `fields`.
fn stated_date(
    keys: &[&str],
    fields: &mut Vec<Field>,
    labelled: &Labelled<'_>,
    read: impl Fn(&str) -> Dated,
) -> Dated {
    for key in keys {
        if let Some((place, field)) = fields
            .iter()
            .enumerate()
            .find(|(_, field)| field.key == *key)
            && let Some(date) = read(&field.value())?
        {
            fields.remove(place);
            return Ok(Some(date));
        }
    }
    for key in keys {
        for (_, value) in labelled.iter().filter(|(label, _)| label == key) {
            // "Created: 3 indexes" is a sentence, and "Date: 3 March" a mistake.
            let may_be_prose =
                !key.ends_with("date") && !key.starts_with("date") && !key.contains("дата");
            match read(value) {
                Ok(None) => {}
                Err(Problem::BadDate { .. }) if may_be_prose => {}
                outcome => return outcome,
            }
        }
    }
    Ok(None)
}

/// The body goes first, so that a listing shows it, and the other fields stay searchable after it.
fn text(mut fields: Vec<Field>, body: &str) -> String {
    let is_bookkeeping = |line: &&str| {
        BOOKKEEPING
            .iter()
            .any(|key| line.trim_start().starts_with(key))
    };
    let body: String = body
        .split_inclusive('\n')
        .filter(|line| !is_bookkeeping(line))
        .collect();
    let body = trim_blank_lines(&body);
    let title = (fields.iter()).position(|field| field.key == "title" && !body.starts_with("# "));
    let title = title
        .map(|place| fields.remove(place).value())
        .filter(|title| !title.is_empty());
    let heading = title
        .map(|title| format!("# {}", title.trim()))
        .unwrap_or_default();
    let rest: String = fields.into_iter().map(|field| field.written).collect();
    let mut parts = vec![&heading, body, rest.trim_end()];
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// Labels with their values near the top: `Date: …` in any emphasis, as a list item, a table row
/// or a `:field:`, or a heading with the line under it.
fn labelled<'a>(lines: &[Line<'a>]) -> Vec<(String, &'a str)> {
    let label_of = |label: &str| bare(label).replace(['_', '-'], " ");
    let mut found = Vec::new();
    for (place, line) in lines.iter().enumerate().take(HEAD_LINES) {
        let cells: Vec<&str> = line
            .text
            .trim()
            .trim_matches('|')
            .split(['|', '·'])
            .collect();
        let pairs = cells
            .iter()
            .filter_map(|cell| cell.trim_start_matches(':').split_once([':', '：']));
        found.extend(pairs.map(|(label, value)| (label_of(label), value)));
        // The head of a table, whose one row holds the values.
        if let Some([rule, row]) = lines.get(place + 1..place + 3)
            && rule.text.starts_with('|')
            && rule.text.chars().all(|mark| "|-: ".contains(mark))
            && !lines
                .get(place + 3)
                .is_some_and(|next| next.text.starts_with('|'))
            && cells.iter().all(|cell| !cell.contains(char::is_numeric))
            && cells.iter().any(|cell| STATUS_KEYS.contains(&&*bare(cell)))
        {
            let values = row.text.trim().trim_matches('|').split('|');
            found.extend(cells.iter().map(|cell| label_of(cell)).zip(values));
        } else if let [label, value] = cells.as_slice() {
            found.push((label_of(label), value));
        }
        let next = lines
            .get(place + 1)
            .filter(|next| line.is_heading && !next.is_heading);
        found.extend(next.map(|next| (label_of(line.text), next.text)));
    }
    found
}
