//! The journal, the backlog and the mirror.

use crate::admin::doctor::Checks;
use crate::i18n::{Texts, tr};
use crate::memory::{Backlog, Cause, JournalReport};
use crate::render::json::Finding;
use crate::render::json::Grade::{self, Failure, Warning};
use crate::render::notices::{missing_lines, other_journal};
use crate::render::setup::shown_path;
use crate::render::{backlog, coverage, store_error};

pub fn findings(texts: &Texts, checks: &Checks) -> Vec<Finding> {
    let path = shown_path(&checks.report.journal_path);
    let journal = match &checks.report.journal {
        Ok(journal) => journal,
        Err(error) => {
            let cause = store_error(texts, error);
            let message = tr!(texts, "status-journal-failed", path, cause);
            return vec![Failure.of("journal", message)];
        }
    };
    let sound = tr!(texts, "status-journal", count = journal.notes, path);
    let mut found = vec![Grade::Ok.of("journal", sound)];
    if let Some(kind) = &checks.network {
        let message = tr!(texts, "doctor-journal-on-network", kind);
        found.push(Warning.of("journal", message));
    }
    for other in &journal.other_journals {
        // An empty journal beside a full one is what a changed address looks like.
        if journal.notes == 0 || other.undelivered > 0 {
            found.push(Warning.of("journal", other_journal(texts, other)));
        }
    }
    if checks.report.server.is_some() {
        found.push(undelivered(texts, &journal.backlog));
        found.extend(missing_lines(texts, journal.missing).map(|it| Warning.of("backlog", it)));
        found.push(mirror(texts, journal));
    }
    found
}

fn undelivered(texts: &Texts, left: &Backlog) -> Finding {
    let Some(waiting) = backlog(texts, left) else {
        return Grade::Ok.of("backlog", tr!(texts, "status-delivered"));
    };
    let (grade, message) = match left.trouble.as_ref().map(|trouble| trouble.cause) {
        // Waiting does not cure these, and no other check shows them.
        Some(Cause::Refused | Cause::IndexingFailed) => (Failure, "doctor-backlog-failing"),
        _ => (Warning, "doctor-backlog"),
    };
    grade.of("backlog", tr!(texts, message, backlog = waiting))
}

fn mirror(texts: &Texts, journal: &JournalReport) -> Finding {
    let (mirror, held) = (&journal.mirror, coverage(texts, &journal.mirror));
    let warning = |cure| Warning.of("mirror", format!("{held} {cure}"));
    if journal.mirror_limit.is_none() {
        Grade::Ok.of("mirror", tr!(texts, "status-mirror-off"))
    } else if mirror.limit_reached {
        warning(tr!(texts, "doctor-mirror-full"))
    } else if mirror.whole + mirror.partial < mirror.documents {
        warning(tr!(texts, "doctor-mirror-behind"))
    } else {
        Grade::Ok.of("mirror", held)
    }
}
