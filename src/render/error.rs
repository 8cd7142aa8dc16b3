//! The reply to an operation that did nothing: the cause, then the cure.

use super::Reply;
use super::caveats::miss_with_cure;
use super::escape::inline;
use super::failures::{server_code, server_error, store_code, store_error};
use super::label::id_list;
use super::units::mebibytes;
use crate::i18n::{Texts, tr};
use crate::memory::{Error, ServerError, ServerFailure, Settings};
use crate::note::NoteId;

const NAME_CHARS: usize = 100;
const LIST_CHARS: usize = 200;

pub fn error(texts: &Texts, error: &Error, settings: &Settings) -> Reply {
    let mut text = message(texts, error);
    if let Some((server, _)) = settings.server.as_ref().zip(wrong_address(error)) {
        // The user name, the password and the query of an address may be secret.
        let url = format!(
            "{}{}",
            server.url.origin().ascii_serialization(),
            server.url.path()
        );
        let url = inline(url.trim_end_matches('/'), NAME_CHARS);
        text = format!("{text} {}", tr!(texts, "error-address", url));
    }
    Reply::error(code(error), text)
}

fn message(texts: &Texts, error: &Error) -> String {
    let list = |names: &[String]| inline(&names.join(", "), LIST_CHARS);
    let named = |message, name: &str| tr!(texts, message, name = inline(name, NAME_CHARS));
    let about = |message, id: &NoteId| tr!(texts, message, id = id.as_str());
    match error {
        Error::Store(trouble) => store_error(texts, trouble),
        Error::NotSaved(trouble) => tr!(
            texts,
            "error-not-saved",
            cause = store_error(texts, trouble)
        ),
        Error::Server(failure) => server_error(texts, failure),
        Error::NoServer => tr!(texts, "error-no-server"),
        Error::NothingSearched { server, journal } => {
            let server = server.as_ref().map(|miss| miss_with_cure(texts, miss));
            let journal = journal.as_ref().map(|trouble| store_error(texts, trouble));
            let causes: Vec<String> = server.into_iter().chain(journal).collect();
            tr!(texts, "error-nothing-searched", causes = causes.join(" "))
        }
        Error::Blank { argument } => tr!(texts, "error-blank", argument),
        Error::TooLong { argument, limit } => {
            tr!(texts, "error-too-long", argument, limit)
        }
        Error::TooMany { argument, limit } => {
            tr!(texts, "error-too-many", argument, limit)
        }
        Error::TextTooLarge { limit } => {
            tr!(
                texts,
                "error-text-too-large",
                limit = mebibytes(texts, *limit as u64)
            )
        }
        Error::UnknownNote { reference } => named("error-unknown-note", reference),
        Error::AmbiguousSource { source_name, ids } => {
            let name = inline(source_name, NAME_CHARS);
            tr!(
                texts,
                "error-ambiguous-source",
                name,
                ids = id_list(ids, 10)
            )
        }
        Error::NotCurrent { id } => about("error-not-current", id),
        Error::NeedsText { argument } => tr!(texts, "error-needs-text", argument),
        Error::TakesNoText { argument } => tr!(texts, "error-takes-no-text", argument),
        Error::NothingToMark => tr!(texts, "error-nothing-to-mark"),
        Error::BackwardPeriod => tr!(texts, "error-backward-period"),
        Error::NothingToUndo { id } => about("error-nothing-to-undo", id),
        Error::LinkToItself { id } => about("error-link-to-itself", id),
        Error::TrashIsOwners => tr!(texts, "error-trash-is-owners"),
        Error::StatusNeedsTask => tr!(texts, "error-status-needs-task"),
        Error::EverywhereWithProject => tr!(texts, "error-everywhere-with-project"),
        Error::RetractionNeedsTarget => tr!(texts, "error-retraction-needs-target"),
        Error::OutsideScope { scope } => tr!(texts, "error-outside-scope", scope = list(scope)),
        Error::FileOutsideRepository { path } => tr!(
            texts,
            "error-file-outside-repository",
            path = inline(path, NAME_CHARS)
        ),
        Error::UnknownProject { name, fitting } if fitting.is_empty() => {
            named("error-unknown-project", name)
        }
        Error::UnknownProject { name, fitting } => tr!(
            texts,
            "error-ambiguous-project",
            name = inline(name, NAME_CHARS),
            names = list(fitting)
        ),
        Error::ProjectsNotChanged { cause } => {
            tr!(texts, "error-projects-not-changed", cause)
        }
        Error::NoRepository { path } => {
            tr!(
                texts,
                "error-no-repository",
                path = inline(path, LIST_CHARS)
            )
        }
        Error::HistoryUnread { cause } => {
            tr!(
                texts,
                "error-history-unread",
                cause = inline(cause, LIST_CHARS)
            )
        }
        Error::ForgetIsOff => tr!(texts, "error-forget-is-off"),
        Error::TextNotHeld { id } => about("error-text-not-held", id),
        Error::PrivateChangesShared { id } => about("error-private-changes-shared", id),
        Error::ReadOnly => tr!(texts, "error-read-only"),
        Error::NotInScopedMemory => tr!(texts, "error-not-in-scoped-memory"),
        Error::ForeignNeedsForce { id } => about("error-foreign-needs-force", id),
        Error::UnknownJournal { name, known } if known.is_empty() => {
            named("error-no-other-journal", name)
        }
        Error::UnknownJournal { name, known } => {
            tr!(
                texts,
                "error-unknown-journal",
                name = inline(name, NAME_CHARS),
                known = list(known)
            )
        }
    }
}

/// Scripts rely on these.
pub fn code(error: &Error) -> &'static str {
    match error {
        Error::Store(trouble) => store_code(trouble),
        Error::NotSaved(_) => "not_saved",
        Error::Server(failure) => server_code(failure),
        Error::NoServer => "no_server",
        Error::NothingSearched { .. } => "nothing_searched",
        Error::Blank { .. } => "blank_argument",
        Error::TooLong { .. } => "argument_too_long",
        Error::TooMany { .. } => "too_many_items",
        Error::TextTooLarge { .. } => "text_too_large",
        Error::UnknownNote { .. } => "unknown_note",
        Error::AmbiguousSource { .. } => "ambiguous_source",
        Error::NotCurrent { .. } => "not_current",
        Error::NeedsText { .. } => "needs_text",
        Error::TakesNoText { .. } => "takes_no_text",
        Error::NothingToMark => "nothing_to_mark",
        Error::BackwardPeriod => "backward_period",
        Error::NothingToUndo { .. } => "nothing_to_undo",
        Error::LinkToItself { .. } => "link_to_itself",
        Error::TrashIsOwners => "trash_is_owners",
        Error::StatusNeedsTask => "status_needs_task",
        Error::EverywhereWithProject => "everywhere_with_project",
        Error::RetractionNeedsTarget => "retraction_needs_target",
        Error::OutsideScope { .. } => "outside_scope",
        Error::FileOutsideRepository { .. } => "file_outside_repository",
        Error::UnknownProject { .. } => "unknown_project",
        Error::ProjectsNotChanged { .. } => "projects_not_changed",
        Error::NoRepository { .. } => "no_repository",
        Error::HistoryUnread { .. } => "history_unread",
        Error::ForgetIsOff => "forget_is_off",
        Error::TextNotHeld { .. } => "text_not_held",
        Error::PrivateChangesShared { .. } => "private_changes_shared",
        Error::ReadOnly => "read_only",
        Error::NotInScopedMemory => "not_in_scoped_memory",
        Error::ForeignNeedsForce { .. } => "foreign_needs_force",
        Error::UnknownJournal { .. } => "unknown_journal",
    }
}

/// The server's failure, if a wrong address could explain it.
fn wrong_address(error: &Error) -> Option<&ServerError> {
    use ServerError::{BadReply, Redirected, Status, Tls, Unreachable};
    let (Error::Server(error)
    | Error::NothingSearched {
        server: Some(ServerFailure::Failed { error }),
        ..
    }) = error
    else {
        return None;
    };
    let suspect = matches!(
        error,
        Unreachable { .. }
            | Tls { .. }
            | Redirected { .. }
            | BadReply { .. }
            | Status {
                status: 404 | 405,
                ..
            }
    );
    suspect.then_some(error)
}
