//! The replies of `sync` and `move`.

use super::delivery::{backlog_line, off_server};
use super::escape::{inline, one_line};
use super::failures::{DETAIL_CHARS, server_error_json};
use super::import::{PATH_CHARS, told};
use super::json;
use super::notices::{missing_lines, other_journal};
use super::repair::remnant;
use super::status::coverage;
use super::{Reply, model};
use crate::i18n::{Texts, tr};
use crate::ingest;
use crate::memory::{Moved, Settings, SyncReport};

/// `imports` are what the same run did for each followed path.
pub fn synced(
    texts: &Texts,
    report: &SyncReport,
    imports: &[(String, ingest::Report)],
    settings: &Settings,
) -> Reply {
    let SyncReport {
        delivered,
        restored,
        missing,
        ..
    } = *report;
    let (mut lines, mut followed) = (Vec::new(), Vec::new());
    for (path, import) in imports {
        let (text, mut json) = told(texts, import, false, false, settings);
        lines.push(format!("{}:\n{text}\n", one_line(path, PATH_CHARS)));
        json.path = Some(path);
        followed.push(json);
    }
    let [server_error, mirror_error] = [&report.server_error, &report.mirror_error]
        .map(|error| Some(server_error_json(texts, error.as_ref()?)));
    lines.extend(server_error.iter().map(|it| it.message.clone()));
    lines.extend((restored > 0).then(|| tr!(texts, "synced-restored", count = restored)));
    lines.extend((delivered > 0).then(|| tr!(texts, "synced-delivered", count = delivered)));
    lines.push(backlog_line(texts, &report.left));
    lines.extend(missing_lines(texts, missing));
    lines.extend(report.mirror.as_ref().map(|mirror| coverage(texts, mirror)));
    let stopped = mirror_error.iter().map(|it| &it.message);
    lines.extend(stopped.map(|cause| tr!(texts, "synced-mirror-stopped", cause)));
    lines.extend(report.model.iter().map(|state| model::state(texts, state)));
    lines.extend((report.other_journals.iter()).map(|other| other_journal(texts, other)));
    lines.extend(report.remnants.iter().map(|place| remnant(texts, place)));
    let json = json::Synced {
        report,
        complete: report.is_complete(),
        off_server: off_server(texts, &report.left, report.missing),
        model: report
            .model
            .as_ref()
            .map(|state| model::state_json(texts, state)),
        mirror_error,
        server_error,
        followed,
    };
    Reply::new(lines.join("\n"), json)
}

pub fn moved(texts: &Texts, moved: &Moved) -> Reply {
    Reply::new(
        tr!(
            texts,
            "moved",
            count = moved.notes,
            name = inline(&moved.from, DETAIL_CHARS)
        ),
        moved,
    )
}
