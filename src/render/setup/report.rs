//! What `setup` did, in words and as JSON.

use super::file_error::{file_error, shown_path};
use crate::admin::clients::Level;
use crate::admin::config::Setting;
use crate::admin::setup::{Error, Outcome, Part, Remark, SetupReport, Step};
use crate::i18n::{Texts, tr};
use crate::render::Reply;
use crate::render::json::{ClientFile, Setup, SetupFile};

pub fn report(texts: &Texts, report: &SetupReport) -> Reply {
    let when = if report.dry_run { "planned" } else { "done" };
    let (mut lines, mut files, mut stored_keys) = (Vec::new(), Vec::new(), Vec::new());
    if let Some(server) = &report.local_server {
        let url = server.url.trim_end_matches('/');
        lines.push(match server.answers {
            true => tr!(texts, "setup-server-found", url),
            false => tr!(texts, "setup-no-server", url),
        });
    }
    if let Some((file, stored)) = &report.stored
        && !stored.changed.is_empty()
    {
        stored_keys = keys(&stored.changed);
        let (keys, file) = (stored_keys.join(", "), shown_path(file));
        lines.push(tr!(texts, "setup-stored", keys, file, when));
    }
    if let Some(snippet) = &report.common_snippet {
        lines.push(snippet.clone());
        files.push(SetupFile::OfAnyClient {
            part: "server",
            snippet,
        });
    }
    let all = report.files.iter();
    for file in all.filter_map(|(step, outcome)| file_report(texts, step, outcome, when)) {
        lines.push(match file.snippet {
            Some(snippet) => format!("# {}\n{}\n", file.message, snippet.trim_end()),
            None => file.message.clone(),
        });
        if let Some(backup) = &file.backup {
            lines.push(format!("  {}", tr!(texts, "setup-backup", file = backup)));
        }
        files.push(SetupFile::OfClient(file));
    }
    lines.extend(report.trial.map(|is_found| match is_found {
        true => tr!(texts, "setup-trial-passed"),
        false => tr!(texts, "setup-trial-failed"),
    }));
    if !report.only_prints {
        lines.push(tr!(texts, conclusion(report)));
    }
    let summary = Setup {
        ok: report.is_ok(),
        dry_run: report.dry_run,
        stored: stored_keys,
        files,
        trial: report.trial,
        notes: remarks(texts, report),
    };
    Reply::new(lines.join("\n"), summary)
}

/// What is worth knowing besides. It goes to stderr, so that a snippet can be piped.
pub fn remarks(texts: &Texts, report: &SetupReport) -> Vec<String> {
    let remarks = report.remarks.iter().map(|remark| match remark {
        Remark::NoClients => tr!(texts, "setup-no-clients"),
        Remark::NoProjectServers { client, .. } => {
            tr!(
                texts,
                "setup-no-projects",
                client = client.title,
                name = client.name
            )
        }
        Remark::ProgramCopied(copy) => tr!(texts, "setup-program-copied", file = shown_path(copy)),
        Remark::CouldImport { command, count } => tr!(texts, "setup-could-import", command, count),
        Remark::NotesLeftBehind { journal, count } => {
            let command = crate::render::notices::move_command(journal);
            tr!(texts, "setup-notes-left-behind", command, count)
        }
        Remark::CouldImportHistory => tr!(texts, "setup-could-import-history"),
        Remark::PrivatePath => tr!(texts, "setup-private-path"),
        Remark::OffersSkipped => tr!(texts, "setup-offers-skipped"),
        Remark::PrintStoresNothing => tr!(texts, "setup-print-stores-nothing"),
    });
    let dropped = report
        .stored
        .iter()
        .map(|(_, stored)| keys(&stored.dropped));
    let dropped = dropped
        .filter(|keys| !keys.is_empty())
        .map(|keys| tr!(texts, "setup-dropped", keys = keys.join(", ")));
    let approvals = report.files.iter().filter_map(|(step, outcome)| {
        let is_written = !step.removes && matches!(outcome, Ok(Outcome::Changed { .. }));
        let message = approval(step).filter(|_| is_written)?;
        Some(tr!(texts, message, client = step.client.title))
    });
    remarks.chain(dropped).chain(approvals).collect()
}

fn file_report<'a>(
    texts: &Texts,
    step: &Step,
    outcome: &'a Result<Outcome, Error>,
    when: &str,
) -> Option<ClientFile<'a>> {
    let part = match step.part {
        Part::Server => "server",
        Part::Instructions => "instructions",
        Part::Hooks => "hooks",
    };
    let (client, file) = (step.client.title, shown_path(&step.file));
    let say = |id| tr!(texts, id, client, part, file, when);
    let (word, message) = match outcome {
        Ok(Outcome::Absent) => return None,
        Ok(Outcome::Unchanged) => ("unchanged", say("setup-unchanged")),
        Ok(Outcome::Changed { .. }) if step.removes => ("removed", say("setup-removed")),
        Ok(Outcome::Changed { .. }) => ("written", say("setup-written")),
        Ok(Outcome::Snippet(_)) => ("printed", say("setup-snippet")),
        Err(error) => (
            "failed",
            format!("{client}: {}", file_error(texts, &step.file, error)),
        ),
    };
    let (backup, snippet) = match outcome {
        Ok(Outcome::Changed { backup }) => (backup.as_deref().map(shown_path), None),
        Ok(Outcome::Snippet(snippet)) => (None, Some(snippet.as_str())),
        _ => (None, None),
    };
    Some(ClientFile {
        client: step.client.name,
        part,
        file: step.file.to_string_lossy().into_owned(),
        outcome: word,
        backup,
        message,
        snippet,
    })
}

fn conclusion(report: &SetupReport) -> &'static str {
    match (report.is_ok(), report.has_changes()) {
        (false, _) => "setup-incomplete",
        (_, false) => "setup-nothing-to-do",
        _ if report.dry_run => "setup-dry-run",
        _ if report.removing => "setup-notes-stay",
        _ => "setup-done",
    }
}

/// What the client will want confirmed before it uses the change.
fn approval(step: &Step) -> Option<&'static str> {
    match (step.part, step.level) {
        (Part::Hooks, _) => step.client.hooks.approval,
        (Part::Server, Level::Project) => Some("setup-trust-project"),
        _ => None,
    }
}

fn keys(settings: &[&'static Setting]) -> Vec<&'static str> {
    settings.iter().map(|setting| setting.key).collect()
}
