//! The activity log in words, for the command and the page.

use chrono::{DateTime, Utc};

use super::escape::{inline, one_line};
use super::label::id_list;
use super::units::days;
use super::{Reply, json};
use crate::i18n::{Texts, tr};
use crate::memory::{Activity, Occasion};
use crate::text::calendar::{Period, local_time};

const NAME_CHARS: usize = 64;
const QUERY_CHARS: usize = 200;
const NAMED_NOTES: usize = 10;

/// Two lines for each entry.
pub fn log(texts: &Texts, entries: &[Activity], recording: bool) -> Reply {
    let mut lines: Vec<String> = entries.iter().map(|each| entry(texts, each)).collect();
    if !recording {
        lines.push(tr!(texts, "activity-off"));
    } else if entries.is_empty() {
        lines.push(tr!(texts, "activity-none"));
    }
    Reply::new(lines.join("\n"), json::ActivityLog { recording, entries })
}

pub fn occasion(texts: &Texts, entry: &Activity) -> String {
    let name = match entry.occasion {
        _ if entry.is_search() => "activity-search",
        Some(Occasion::Start) => "activity-start",
        Some(Occasion::Prompt) => "activity-prompt",
        Some(Occasion::Tool) => "activity-tool",
        Some(Occasion::Failure) => "activity-failure",
        Some(Occasion::Stop) => "activity-stop",
        None => "activity-hook",
    };
    tr!(texts, name)
}

/// What a search was narrowed to.
pub fn filters(texts: &Texts, Activity { narrowing: it, .. }: &Activity) -> Vec<String> {
    let (name, day) = (
        |name: &String| inline(name, NAME_CHARS),
        |moment: DateTime<Utc>| local_time(moment).date().to_string(),
    );
    let filters = [
        (it.project.as_ref()).map(|it| tr!(texts, "caveat-one-project", name = name(it))),
        (it.as_of).map(|it| tr!(texts, "caveat-as-of", date = day(it))),
        Period::between(it.since, it.until)
            .map(|it| tr!(texts, "caveat-one-period", period = days(texts, it))),
        (it.author.as_ref()).map(|it| tr!(texts, "caveat-one-author", name = name(it))),
    ];
    filters.into_iter().flatten().collect()
}

/// What the reply warned of, or that there was none.
pub fn warnings(texts: &Texts, entry: &Activity) -> Vec<String> {
    let message = |code: &String| match code.as_str() {
        "fell_back" => Some("activity-no-graph"),
        "no_server_results" => Some("caveat-no-server-brief"),
        "partial_mirror" => Some("caveat-partial-mirror-brief"),
        "catalogue_behind" => Some("caveat-catalogue-brief"),
        "not_embedded" => Some("caveat-not-embedded-brief"),
        "weak_match" => Some("caveat-weak-brief"),
        "local_search_late" => Some("caveat-local-late-brief"),
        "journal_unreadable" => Some("caveat-journal-brief"),
        "period_read" | "as_of" | "one_period" | "one_author" | "one_project" => None,
        _ => Some("activity-failed"),
    };
    let messages = entry.caveats.iter().filter_map(message);
    messages.map(|message| tr!(texts, message)).collect()
}

fn entry(texts: &Texts, entry: &Activity) -> String {
    let time = local_time(entry.at).format("%F %T").to_string();
    let mut parts = vec![time, occasion(texts, entry)];
    let names = entry.agent.iter().chain(&entry.user);
    parts.extend(names.map(|name| inline(name, NAME_CHARS)));
    let milliseconds = entry.milliseconds.round();
    parts.push(tr!(texts, "activity-took", milliseconds));
    parts.extend(filters(texts, entry));
    parts.extend(warnings(texts, entry));
    let ids = |ids| id_list(ids, NAMED_NOTES);
    let given = match (entry.notes.as_slice(), entry.nearest.as_slice()) {
        ([], []) => tr!(texts, "activity-gave-nothing"),
        ([], nearest) => tr!(texts, "activity-nothing-fitted", ids = ids(nearest)),
        (notes, _) => tr!(texts, "activity-gave", ids = ids(notes)),
    };
    let query = one_line(&entry.query, QUERY_CHARS);
    format!("[{}] {query}\n  {given}", parts.join(" | "))
}
