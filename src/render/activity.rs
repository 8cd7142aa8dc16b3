//! The activity log, two lines for each entry.

use chrono::Local;
use serde_json::json;

use super::Reply;
use super::escape::{inline, one_line};
use super::label::id_list;
use crate::i18n::{Texts, tr};
use crate::memory::Activity;

const NAME_CHARS: usize = 64;
const QUERY_CHARS: usize = 200;
const NAMED_NOTES: usize = 10;

pub fn activity(texts: &Texts, entries: &[Activity], is_on: bool) -> Reply {
    let mut lines: Vec<String> = entries.iter().map(|each| entry(texts, each)).collect();
    if !is_on {
        lines.push(tr!(texts, "activity-off"));
    } else if entries.is_empty() {
        lines.push(tr!(texts, "activity-none"));
    }
    Reply {
        text: lines.join("\n"),
        json: json!({ "recording": is_on, "entries": entries }),
    }
}

fn entry(texts: &Texts, entry: &Activity) -> String {
    let mut parts = vec![entry.at.with_timezone(&Local).format("%F %T").to_string()];
    let names = [
        Some(&entry.event),
        entry.agent.as_ref(),
        entry.user.as_ref(),
    ];
    parts.extend(
        names
            .into_iter()
            .flatten()
            .map(|name| inline(name, NAME_CHARS)),
    );
    parts.push(tr!(
        texts,
        "activity-took",
        milliseconds = entry.milliseconds.round()
    ));
    parts.extend(entry.caveats.iter().map(|code| inline(code, NAME_CHARS)));
    let given = match entry.notes.as_slice() {
        [] => tr!(texts, "activity-gave-nothing"),
        ids => tr!(texts, "activity-gave", ids = id_list(ids, NAMED_NOTES)),
    };
    let query = one_line(&entry.query, QUERY_CHARS);
    format!("[{}] {query}\n  {given}", parts.join(" | "))
}
