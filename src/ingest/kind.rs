//! Whether a document is a fact, a decision in force or a task, by what it says of itself.

use super::markup::{Line, bare};
use crate::note::{Kind, Status};

pub const STATUS_KEYS: [&str; 2] = ["status", "статус"];
/// A later status, such as a link to the successor, is added under the first.
const STATUS_LINES: usize = 4;

// How statuses begin.
const ACCEPTED: &str = "accepted|approved|adopted|decided|принят|утвержд|одобрен";
const NOT_IN_FORCE: &str = "superseded|superceded|deprecated|obsolete|rejected|declined|withdrawn\
    |proposed|draft|pending|not accepted|under review|in review|under discussion|open|deferred\
    |устарел|отклон|отмен|не принят|предлож|черновик|на рассмотр|на обсужд|ожида|отложен";
const TO_DO: &str = "to do|to-do|todo|backlog|к выполнению";
const DONE: &str = "done|complete|closed|finished|cancel|won't|wontfix|resolved\
    |готов|выполнен|сделан|закрыт|заверш|отмен";

const SUPERSEDED_BY: [&str; 5] = [
    "superseded by",
    "superceded by",
    "replaced by",
    "заменен",
    "заменён",
];
const IN_PART: [&str; 4] = ["partly", "partially", "in part", "частично"];
const TASK_PLACES: [&str; 7] = [
    "task",
    "tasks",
    "todo",
    "backlog",
    "issues",
    "tickets",
    "задачи",
];

pub struct Standing {
    pub kind: Kind,
    pub status: Option<Status>,
    /// What follows "Superseded by", in lower case.
    pub superseded_by: Option<String>,
}

/// `stated` is the kind that its fields give, and `status` its own word for how it stands.
pub fn standing(stated: &str, status: &str, lines: &[Line<'_>], source: &str) -> Standing {
    let remarks = format!("{}\n{}", status.to_lowercase(), status_section(lines));
    let status = bare(status);
    let status_is = |words: &str| words.split('|').any(|word| status.starts_with(word));
    let headings: Vec<String> = lines
        .iter()
        .filter(|line| line.is_heading)
        .map(|line| bare(line.text))
        .collect();
    let has = |words: [&str; 2]| {
        headings
            .iter()
            .any(|h| words.iter().any(|w| h.starts_with(w)))
    };
    let is_record =
        has(["decision", "решение"]) && (has(["context", "контекст"]) || has(STATUS_KEYS));
    let is_among_tasks = (source.rsplit('/').take(3))
        .filter_map(|part| part.split(['-', '_', ' ']).next())
        .any(|word| TASK_PLACES.contains(&&*word.to_lowercase()));
    let kind = match bare(stated).as_str() {
        "fact" | "факт" => Kind::Fact,
        "decision" | "adr" | "решение" => Kind::Decision,
        "task" | "todo" | "задача" => Kind::Task,
        _ if is_record => Kind::Decision,
        _ if status_is(TO_DO) || (is_among_tasks && !status.is_empty()) => Kind::Task,
        _ if status_is(ACCEPTED) => Kind::Decision,
        _ => Kind::Fact,
    };
    let superseded_by = successor(&remarks);
    // A record that is not in force is history, and must not be briefed as a current decision.
    let is_history = kind == Kind::Decision && (superseded_by.is_some() || status_is(NOT_IN_FORCE));
    Standing {
        kind: if is_history { Kind::Fact } else { kind },
        status: (kind == Kind::Task).then(|| {
            if status_is(DONE) {
                Status::Done
            } else {
                Status::Open
            }
        }),
        superseded_by,
    }
}

/// A record that is superseded only in part stands.
fn successor(remarks: &str) -> Option<String> {
    remarks.lines().find_map(|line| {
        let (_, after) = SUPERSEDED_BY
            .iter()
            .find_map(|words| line.split_once(words))?;
        let is_blank = ["", "n/a", "na", "none", "null", "нет"].contains(&&*bare(after))
            && !after.contains(char::is_numeric);
        (!is_blank && !IN_PART.iter().any(|words| line.contains(words))).then(|| after.to_owned())
    })
}

fn status_section(lines: &[Line<'_>]) -> String {
    let from_title = lines
        .iter()
        .skip_while(|line| !STATUS_KEYS.contains(&&*bare(line.text)));
    let section = from_title
        .skip(1)
        .take(STATUS_LINES)
        .take_while(|line| !line.is_heading);
    section
        .map(|line| line.text.to_lowercase())
        .collect::<Vec<_>>()
        .join("\n")
}
