//! The reply with the state of the whole memory, in a few lines.

use super::delivery::{backlog_line, off_server};
use super::escape::{inline, one_line};
use super::failures::{server_error_json, store_code, store_error};
use super::json;
use super::notices::{missing_lines, other_journal};
use super::units::mebibytes;
use super::{Reply, model, server_checks};
use crate::i18n::{Texts, tr};
use crate::memory::{Coverage, JournalReport, Report, ServerReport};

const NAMED_JOURNALS: usize = 5;
const NAME_CHARS: usize = 400;

pub fn report(texts: &Texts, report: &Report) -> Reply {
    let file = report.journal_path.display().to_string();
    let path = one_line(&file, NAME_CHARS);
    let checks = server_checks::main_ones(texts, report.server.as_ref());
    let mut lines = Vec::from_iter(checks.into_iter().map(|it| it.message));
    match &report.journal {
        Ok(journal) => {
            lines.push(tr!(texts, "status-journal", count = journal.notes, path));
            lines.extend(
                report
                    .server
                    .iter()
                    .flat_map(|_| delivery_lines(texts, journal)),
            );
            let others = journal.other_journals.iter().take(NAMED_JOURNALS);
            lines.extend(others.map(|other| other_journal(texts, other)));
        }
        Err(error) => {
            let cause = store_error(texts, error);
            lines.push(tr!(texts, "status-journal-failed", path, cause));
        }
    }
    lines.push(model::state(texts, &report.model));
    lines.extend(
        report
            .project
            .as_ref()
            .map(|p| tr!(texts, "read-project", name = p.as_str())),
    );
    if !report.scope.is_empty() {
        lines.push(tr!(
            texts,
            "status-scope",
            scope = inline(&report.scope.join(", "), NAME_CHARS)
        ));
    }
    lines.extend(report.read_only.then(|| tr!(texts, "status-read-only")));
    let journal = report.journal.as_ref().ok();
    let json = json::Status {
        server: report
            .server
            .as_ref()
            .map(|server| server_json(texts, server)),
        journal: json::Journal {
            path: file,
            counts: journal.map(|it| json::JournalCounts {
                notes: it.notes,
                off_server: off_server(texts, &it.backlog, it.missing),
            }),
            error: report.journal.as_ref().err().map(|error| json::Coded {
                code: store_code(error),
                message: store_error(texts, error),
            }),
        },
        mirror: journal
            .filter(|it| report.server.is_some() && it.mirror_limit.is_some())
            .map(|it| &it.mirror),
        model: model::state_json(texts, &report.model),
        other_journals: journal.map(|it| &it.other_journals),
        project: report.project.as_ref(),
        scope: &report.scope,
        read_only: report.read_only,
    };
    Reply::new(lines.join("\n"), json)
}

/// What the mirror truly holds.
pub fn coverage(texts: &Texts, mirror: &Coverage) -> String {
    let mut sentences = vec![tr!(
        texts,
        "status-mirror",
        whole = mirror.whole,
        documents = mirror.documents,
        size = mebibytes(texts, mirror.bytes),
    )];
    let partial = mirror.partial;
    sentences.extend((partial > 0).then(|| tr!(texts, "status-mirror-partial", count = partial)));
    sentences.extend(
        mirror
            .limit_reached
            .then(|| tr!(texts, "status-mirror-limit")),
    );
    sentences.extend(
        mirror
            .listed_at
            .is_none()
            .then(|| tr!(texts, "status-mirror-unlisted")),
    );
    let hidden = mirror.hidden;
    sentences.extend((hidden > 0).then(|| tr!(texts, "status-mirror-hidden", count = hidden)));
    sentences.join(" ")
}

fn delivery_lines(texts: &Texts, journal: &JournalReport) -> Vec<String> {
    let mut lines = vec![backlog_line(texts, &journal.backlog)];
    lines.extend(missing_lines(texts, journal.missing));
    lines.push(match journal.mirror_limit {
        Some(_) => coverage(texts, &journal.mirror),
        None => tr!(texts, "status-mirror-off"),
    });
    lines
}

fn server_json<'a>(texts: &Texts, server: &'a ServerReport) -> json::Server<'a> {
    let (health, counts, search) = (&server.health, &server.counts, &server.search);
    let failure = [
        health.as_ref().err(),
        counts.as_ref().err(),
        search.as_ref().err(),
    ];
    json::Server {
        url: &server.url,
        healthy: health.is_ok(),
        version: health
            .as_ref()
            .ok()
            .and_then(|health| health.version.as_ref()),
        accessible: counts.is_ok(),
        documents: counts.as_ref().ok(),
        pipeline: server.pipeline.as_ref(),
        search_seconds: search.as_ref().ok().map(|took| took.as_secs_f64()),
        slow_seconds: server.slow.map(|delay| delay.as_secs_f64()),
        deadline_seconds: server.deadline.as_secs_f64(),
        error: failure
            .into_iter()
            .flatten()
            .next()
            .map(|error| server_error_json(texts, error)),
    }
}
