//! What a Markdown or text file says about itself: its date, its kind and its text.

use chrono::{DateTime, Utc};
use unicode_normalization::UnicodeNormalization;

use super::front_matter::{Field, FrontMatter};
use super::{Options, Problem, dates};
use crate::memory::Draft;
use crate::note::{Kind, Status};
use crate::text::markdown;

/// Best first.
const DATE_KEYS: [&str; 12] = [
    "date",
    "дата",
    "decision date",
    "дата решения",
    "created",
    "created at",
    "createdat",
    "date created",
    "creation date",
    "создано",
    "дата создания",
    "published",
];
const KIND_KEYS: [&str; 3] = ["kind", "type", "тип"];
const STATUS_KEYS: [&str; 2] = ["status", "статус"];
/// A later status, such as a link to the successor, is added under the first.
const STATUS_LINES: usize = 4;
/// A `Date:` further down is more likely the date of something that the text tells of.
const HEAD_LINES: usize = 20;

/// Line endings and blank lines around the text are no part of a note.
pub fn normalise(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    trim_blank_lines(text.trim_start_matches('\u{feff}').trim_end_matches('\x1a')).to_owned()
}

/// Equal for two savings of a file that a reader could not tell apart. Ids are derived from it, so
/// a change here makes every file look changed.
pub fn content(normalised: &str) -> String {
    normalised
        .lines()
        .map(str::trim_end)
        .collect::<Vec<_>>()
        .join("\n")
        .nfc()
        .collect()
}

/// `stem` is the file's name without its extension.
pub fn draft(
    front_matter: Option<FrontMatter<'_>>,
    body: &str,
    stem: &str,
    options: &Options,
) -> Result<Draft, Problem> {
    let mut fields = front_matter.map(|matter| matter.fields).unwrap_or_default();
    let lines = prose_lines(body);
    let labelled = labelled(&lines);
    let date = date(&mut fields, &labelled, stem, options)?;
    let field = |keys: &[&str]| {
        fields
            .iter()
            .find(|f| keys.contains(&&*f.key))
            .map(Field::value)
    };
    let in_head = labelled
        .iter()
        .find(|(label, _)| STATUS_KEYS.contains(&&**label));
    let status = field(&STATUS_KEYS).or(in_head.map(|(_, value)| (*value).to_owned()));
    let (kind, status) = kind_and_status(field(&KIND_KEYS), status, &lines);
    Ok(Draft {
        text: text(fields, body),
        date,
        kind: Some(kind),
        status,
        ..Draft::default()
    })
}

/// Takes the field that gave the date out of `fields`.
fn date(
    fields: &mut Vec<Field>,
    labelled: &[(String, &str)],
    stem: &str,
    options: &Options,
) -> Result<Option<DateTime<Utc>>, Problem> {
    let read = |value: &str| options.excuse(dates::parse(value, options.date_order));
    for key in DATE_KEYS {
        if let Some((place, field)) = fields
            .iter()
            .enumerate()
            .find(|(_, field)| field.key == key)
            && let Some(date) = read(&field.value())?
        {
            fields.remove(place);
            return Ok(Some(date));
        }
    }
    for key in DATE_KEYS {
        for (_, value) in labelled.iter().filter(|(label, _)| label == key) {
            match read(value) {
                Ok(None) => {}
                // "Created: 3 indexes" is a sentence, and "Date: 3 March" a mistake.
                Err(Problem::BadDate { .. }) if !key.contains("date") && !key.contains("дата") =>
                    {}
                outcome => return outcome,
            }
        }
    }
    options.excuse(dates::in_name(stem, options.date_order))
}

/// The body goes first, so that a listing shows it, and the other fields stay searchable after it.
fn text(mut fields: Vec<Field>, body: &str) -> String {
    let body = trim_blank_lines(body);
    let title = fields
        .iter()
        .position(|field| field.key == "title" && !body.starts_with("# "));
    let title = title
        .map(|place| fields.remove(place).value())
        .filter(|title| !title.is_empty());
    let heading = title
        .map(|title| format!("# {}", title.trim()))
        .unwrap_or_default();
    let rest: String = fields.into_iter().map(|field| field.written).collect();
    let parts = [&heading, body, rest.trim_end()];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn kind_and_status(
    stated: Option<String>,
    status: Option<String>,
    lines: &[&str],
) -> (Kind, Option<Status>) {
    let status = bare(&status.unwrap_or_default());
    let status_is = |words: &str| words.split('|').any(|word| status.starts_with(word));
    let headings: Vec<String> = lines.iter().filter_map(|line| heading(line)).collect();
    let has = |words: [&str; 2]| {
        headings
            .iter()
            .any(|h| words.iter().any(|w| h.starts_with(w)))
    };
    let is_decision = match bare(&stated.unwrap_or_default()).as_str() {
        "fact" | "факт" => false,
        "decision" | "adr" | "решение" => true,
        "task" | "todo" | "задача" => {
            let done = status_is(
                "done|complete|closed|finished|cancel|готов|выполнен|сделан|закрыт|заверш|отмен",
            );
            return (
                Kind::Task,
                Some(if done { Status::Done } else { Status::Open }),
            );
        }
        _ => has(["decision", "решение"]) && (has(["context", "контекст"]) || has(STATUS_KEYS)),
    };
    // A record that is not in force is history, and must not be briefed as a current decision.
    let remarks = format!("{status} {}", status_section(lines));
    let is_replaced = [
        "superseded by",
        "superceded by",
        "replaced by",
        "заменен",
        "заменён",
    ]
    .iter()
    .any(|words| remarks.contains(words));
    let in_force = !is_replaced
        && !status_is(
            "superseded|superceded|deprecated|obsolete|rejected|declined|withdrawn|proposed|draft\
         |устарел|отклон|отмен|не принят|предлож|черновик",
        );
    (
        if is_decision && in_force {
            Kind::Decision
        } else {
            Kind::Fact
        },
        None,
    )
}

/// Labels with their values near the top: `Date: …` in any emphasis, as a list item or a table
/// row, or a heading with the line under it.
fn labelled<'a>(lines: &[&'a str]) -> Vec<(String, &'a str)> {
    let mut found = Vec::new();
    for (place, line) in lines.iter().enumerate().take(HEAD_LINES) {
        let cells: Vec<&str> = line.trim().trim_matches('|').split(['|', '·']).collect();
        for (label, value) in cells.iter().filter_map(|cell| cell.split_once([':', '：'])) {
            found.push((bare(label), value));
        }
        if let [label, value] = cells.as_slice() {
            found.push((bare(label), value));
        }
        let next = lines.get(place + 1).filter(|next| heading(next).is_none());
        found.extend(heading(line).zip(next.copied()));
    }
    found
}

/// The lines that are neither blank nor inside a code fence.
fn prose_lines(body: &str) -> Vec<&str> {
    let (mut lines, mut done) = (Vec::new(), 0);
    for fence in markdown::structure(body)
        .iter()
        .filter(|part| part.level.is_none())
    {
        lines.extend(body.get(done..fence.span.start).unwrap_or_default().lines());
        done = fence.span.end;
    }
    lines.extend(body.get(done..).unwrap_or_default().lines());
    lines.retain(|line| !line.trim().is_empty());
    lines
}

fn status_section(lines: &[&str]) -> String {
    let from_title = lines
        .iter()
        .skip_while(|line| !STATUS_KEYS.contains(&&*bare(line)));
    let section = from_title
        .skip(1)
        .take(STATUS_LINES)
        .take_while(|line| heading(line).is_none());
    section
        .map(|line| line.to_lowercase())
        .collect::<Vec<_>>()
        .join(" ")
}

fn heading(line: &str) -> Option<String> {
    line.starts_with('#').then(|| bare(line))
}

/// In lower case, without the markup and numbering around it.
fn bare(label: &str) -> String {
    crate::text::squeeze(label.trim_matches(|c: char| !c.is_alphabetic())).to_lowercase()
}

fn trim_blank_lines(text: &str) -> &str {
    let blank = text
        .split_inclusive('\n')
        .take_while(|line| line.trim().is_empty());
    text.get(blank.map(str::len).sum()..)
        .unwrap_or_default()
        .trim_end()
}
