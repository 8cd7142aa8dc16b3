//! What an import will do or has done, and what an export holds.

use std::path::Path;

use super::escape::{inline, one_line};
use super::label::day;
use super::{Reply, json};
use crate::i18n::{Texts, tr};
use crate::ingest::{Counts, Imported, Outcome, Place, Problem, Report};
use crate::memory::{Error, LeftOut, Settings};
use crate::note::Project;

pub(super) const PATH_CHARS: usize = 500;
const MOST_NAMED: usize = 200;
const VALUE_CHARS: usize = 80;

/// The cost, to be said before it is incurred.
pub fn forecast(texts: &Texts, counts: &Counts, settings: &Settings) -> String {
    match settings.server {
        Some(_) => tr!(texts, "import-forecast", count = counts.shared()),
        None => tr!(texts, "import-forecast-offline", count = counts.documents()),
    }
}

/// One note of a dry run.
pub fn planned(texts: &Texts, place: &Place, imported: &Imported) -> String {
    let note = &imported.note;
    let action = match imported.outcome {
        Outcome::Changed | Outcome::Returned => tr!(texts, "import-action-changed"),
        Outcome::Renamed => tr!(texts, "import-action-renamed"),
        Outcome::Pruned => tr!(texts, "import-action-pruned"),
        Outcome::Tombstone => tr!(texts, "import-action-tombstone", id = note.id.as_str()),
        _ => tr!(texts, "import-action-new"),
    };
    let project = note.project.as_ref().map(ToString::to_string);
    let facts = [
        Some(action),
        day(note),
        Some(note.kind.as_str().to_owned()),
        project,
        note.private.then(|| tr!(texts, "label-private")),
    ];
    format!(
        "{}: {}",
        spelled(place),
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}

pub fn imported(texts: &Texts, report: &Report, is_dry_run: bool, settings: &Settings) -> Reply {
    let (text, json) = told(
        texts,
        report,
        is_dry_run,
        settings.server.is_some(),
        settings,
    );
    Reply::new(text, json)
}

/// `has_server` is false too where the same run delivers the notes, so that it gives no advice to.
pub(super) fn told<'a>(
    texts: &Texts,
    report: &'a Report,
    is_dry_run: bool,
    has_server: bool,
    settings: &Settings,
) -> (String, json::Import<'a>) {
    let counts = &report.counts;
    let (mut lines, mut failures) = (Vec::new(), Vec::new());
    for failure in &report.failures {
        let (place, message) = (&failure.place, problem(texts, &failure.problem, settings));
        lines.push(format!("{}: {message}", spelled(place)));
        failures.push(json::ImportFailure {
            file: place.file.to_string_lossy().into_owned(),
            line: place.line,
            message,
        });
    }
    let named = report.gone.iter().take(MOST_NAMED);
    lines.extend(named.map(|source| {
        tr!(
            texts,
            "import-file-gone",
            file = one_line(source, PATH_CHARS)
        )
    }));
    let (new, changed, unchanged, failed) =
        (counts.new, counts.changed, counts.unchanged, counts.failed);
    lines.push(tr!(texts, "import-totals", new, changed, unchanged, failed));
    let remarks = [
        ("import-unnamed-failures", failed - failures.len() as u64),
        ("import-renamed", counts.renamed),
        ("import-pruned", counts.pruned),
        (
            "import-gone",
            (report.gone.len() as u64).saturating_sub(counts.pruned),
        ),
        ("import-private", counts.private - counts.drafts),
        ("import-drafts", counts.drafts),
        ("import-uncommitted", counts.uncommitted),
        ("import-no-default-branch", counts.no_default_branch),
        ("import-need-server", counts.need_server),
        ("import-already-shared", counts.already_shared),
        ("import-excluded", counts.excluded),
        ("import-tombstones", counts.tombstones),
        ("import-superseded", counts.superseded),
        ("import-forgotten", counts.forgotten),
        ("import-empty", counts.empty),
        ("import-passed-over", counts.passed_over),
        ("import-masked", counts.masked_secrets),
    ];
    lines.extend(counted(texts, &remarks));
    lines.extend(projects(texts, report));
    let to_index = if has_server { counts.shared() } else { 0 };
    if is_dry_run {
        lines.push(tr!(texts, "import-dry-run"));
    } else if to_index > 0 {
        lines.push(tr!(texts, "import-now-sync"));
    }
    let json = json::Import {
        counts,
        dry_run: is_dry_run,
        to_index,
        failures,
        gone: &report.gone,
        projects: &report.projects,
        path: None,
    };
    (lines.join("\n"), json)
}

fn projects(texts: &Texts, report: &Report) -> Option<String> {
    let name = |project: &Option<Project>| {
        (project.as_ref()).map_or_else(|| tr!(texts, "import-no-project"), ToString::to_string)
    };
    let names: Vec<String> = report.projects.iter().take(MOST_NAMED).map(name).collect();
    (!names.is_empty()).then(|| {
        tr!(
            texts,
            "import-projects",
            count = names.len(),
            names = names.join(", ")
        )
    })
}

pub fn followed(texts: &Texts, paths: &[String]) -> Reply {
    let mut lines = vec![tr!(texts, "import-followed", count = paths.len())];
    lines.extend(paths.iter().map(|path| one_line(path, PATH_CHARS)));
    Reply::new(lines.join("\n"), json::Followed { followed: paths })
}

/// `in_the_way` are files of a Markdown export that were not overwritten.
pub fn exported(
    texts: &Texts,
    notes: u64,
    left_out: &LeftOut,
    in_the_way: &[impl AsRef<Path>],
) -> Reply {
    let paths: Vec<_> = in_the_way
        .iter()
        .map(|path| path.as_ref().to_string_lossy())
        .collect();
    let kept = |path| {
        tr!(
            texts,
            "export-in-the-way",
            path = one_line(path, PATH_CHARS)
        )
    };
    let mut lines: Vec<String> = paths.iter().map(|path| kept(path)).collect();
    lines.push(tr!(texts, "export-total", count = notes));
    let remarks = [
        ("export-foreign", left_out.foreign),
        ("export-private", left_out.private),
        ("export-without-text", left_out.without_text),
        ("export-without-successor", left_out.without_successor),
    ];
    lines.extend(counted(texts, &remarks));
    lines.extend(
        left_out
            .catalogue_is_behind
            .then(|| tr!(texts, "export-behind")),
    );
    let json = json::Export {
        exported: notes,
        left_out,
        in_the_way: &paths,
    };
    Reply::new(lines.join("\n"), json)
}

fn counted(texts: &Texts, remarks: &[(&str, u64)]) -> Vec<String> {
    let said = remarks.iter().filter(|(_, count)| *count > 0);
    said.map(|(message, count)| tr!(texts, message, count))
        .collect()
}

fn spelled(place: &Place) -> String {
    let file = one_line(&place.file.to_string_lossy(), PATH_CHARS);
    match place.line {
        Some(line) => format!("{file}:{line}"),
        None => file,
    }
}

fn problem(texts: &Texts, problem: &Problem, settings: &Settings) -> String {
    let shown = |value: &str| inline(value, VALUE_CHARS);
    // The words of the system, of Git or of LightRAG.
    let because = |message, cause: &str| tr!(texts, message, cause = one_line(cause, PATH_CHARS));
    match problem {
        Problem::NotFound => tr!(texts, "import-not-found"),
        Problem::Unreadable { cause } => because("import-unreadable", cause),
        Problem::NotAFile => tr!(texts, "import-not-a-file"),
        Problem::NoDocuments => tr!(texts, "import-no-documents"),
        Problem::NoMemories => tr!(texts, "import-no-memories"),
        Problem::TooLarge { mebibytes } => tr!(texts, "import-too-large", limit = *mebibytes),
        Problem::Binary => tr!(texts, "import-binary"),
        Problem::WrongEncoding { encoding } => tr!(texts, "import-wrong-encoding", encoding),
        Problem::AmbiguousDate { value } => {
            tr!(texts, "import-ambiguous-date", value = shown(value))
        }
        Problem::BadDate { value } => tr!(texts, "import-bad-date", value = shown(value)),
        Problem::BadFrontMatter => tr!(texts, "import-bad-front-matter"),
        Problem::TooMuchYaml {
            kibibytes,
            brackets,
        } => tr!(texts, "import-too-much-yaml", kibibytes, brackets),
        Problem::ChangesRule => tr!(texts, "import-changes-rule"),
        Problem::NoAnswerFromGit { cause } => because("import-no-git", cause),
        Problem::NeedsServer => tr!(texts, "import-needs-server"),
        Problem::NotIndexed { reason } => because("import-not-indexed", reason),
        Problem::ServerBusy { reason } => because("import-server-busy", reason),
        Problem::SameTextAs { name } => {
            tr!(texts, "import-same-text", name = one_line(name, PATH_CHARS))
        }
        Problem::ChangedMeanwhile => tr!(texts, "import-changed-meanwhile"),
        Problem::BadRecipe => tr!(texts, "import-bad-recipe"),
        Problem::NotJson { column } => tr!(texts, "import-not-json", column),
        Problem::TooManyValues { values, depth } => {
            tr!(texts, "import-too-many-values", values, depth)
        }
        Problem::NotJsonLines => tr!(texts, "import-not-json-lines"),
        Problem::NewerFormat { version } => tr!(texts, "import-newer-format", version),
        Problem::MissingField { field } => tr!(texts, "import-missing-field", field),
        Problem::BadField { field } => tr!(texts, "import-bad-field", field),
        Problem::NameDisagrees => tr!(texts, "import-name-disagrees"),
        Problem::MadePrivate => tr!(texts, "import-made-private"),
        Problem::TextDiffers => tr!(texts, "import-text-differs"),
        Problem::Refused(Error::Blank { .. }) => tr!(texts, "import-blank"),
        Problem::Refused(error) => super::error(texts, error, settings).text,
    }
}
