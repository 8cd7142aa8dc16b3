//! The journal, the backlog and the mirror.

use super::{Finding, Grade};
use crate::cli::Context;
use crate::i18n::{Texts, tr};
use crate::memory::{JournalReport, Report};
use crate::render::notices::{missing_lines, other_journal};
use crate::render::setup::shown_path;
use crate::render::{backlog, coverage, store_error};
use crate::store::{self, Cause};

pub async fn findings(context: &Context, report: &Report) -> Vec<Finding> {
    let (texts, path) = (context.texts(), shown_path(&report.journal_path));
    let failure = |error: &store::Error| {
        let message = tr!(
            texts,
            "status-journal-failed",
            path = &path,
            cause = store_error(texts, error)
        );
        Grade::Failure.of("journal", message)
    };
    let journal = match &report.journal {
        Ok(journal) => journal,
        Err(error) => return vec![failure(error)],
    };
    if let Err(error) = context.memory().check_journal_is_sound().await {
        return vec![failure(&error)];
    }
    let writable = context.memory().check_journal_is_writable().await;
    let mut findings = vec![match &writable {
        Err(error) if !report.read_only => failure(error),
        _ => Grade::Ok.of(
            "journal",
            tr!(texts, "status-journal", count = journal.notes, path = &path),
        ),
    }];
    findings.extend(store::network_kind(&report.journal_path).map(|kind| {
        Grade::Warning.of(
            "journal",
            tr!(texts, "doctor-journal-on-network", kind = kind),
        )
    }));
    // An empty journal beside a full one is what a changed address looks like.
    let others = journal
        .other_journals
        .iter()
        .filter(|other| journal.notes == 0 || other.undelivered > 0);
    findings.extend(others.map(|other| Grade::Warning.of("journal", other_journal(texts, other))));
    if report.server.is_some() {
        findings.push(undelivered(texts, journal));
        let missing = missing_lines(texts, journal.missing);
        findings.extend(missing.map(|line| Grade::Warning.of("backlog", line)));
        findings.push(mirror(texts, journal));
    }
    findings
}

fn undelivered(texts: &Texts, journal: &JournalReport) -> Finding {
    let Some(waiting) = backlog(texts, &journal.backlog) else {
        return Grade::Ok.of("backlog", tr!(texts, "status-delivered"));
    };
    match journal
        .backlog
        .trouble
        .as_ref()
        .map(|trouble| trouble.cause)
    {
        // Waiting does not cure these, and no other check shows them.
        Some(Cause::Refused | Cause::IndexingFailed) => Grade::Failure.of(
            "backlog",
            tr!(texts, "doctor-backlog-failing", backlog = waiting),
        ),
        _ => Grade::Warning.of("backlog", tr!(texts, "doctor-backlog", backlog = waiting)),
    }
}

fn mirror(texts: &Texts, journal: &JournalReport) -> Finding {
    let mirror = &journal.mirror;
    let held = coverage(texts, mirror);
    if journal.mirror_limit.is_none() {
        Grade::Ok.of("mirror", tr!(texts, "status-mirror-off"))
    } else if mirror.limit_reached {
        Grade::Warning.of(
            "mirror",
            format!("{held} {}", tr!(texts, "doctor-mirror-full")),
        )
    } else if mirror.whole + mirror.partial < mirror.documents {
        Grade::Warning.of(
            "mirror",
            format!("{held} {}", tr!(texts, "doctor-mirror-behind")),
        )
    } else {
        Grade::Ok.of("mirror", held)
    }
}
