//! An edit: a new version of a note, which keeps all but the text.

use super::anchoring::anchored;
use super::draft::Draft;
use super::mark::markable;
use crate::error::Error;
use crate::note::{Anchors, Note};
use crate::repo::MAX_FILES;
use crate::text::mentions::{has_identifier, mentioned_paths, path_ends_with};
use crate::truth::{CodeChange, Journal, Snapshot, code_changes};

/// The draft of the note's successor. What `edit` names itself wins over what the note has.
pub async fn next_version(journal: &Journal, edit: Draft) -> Result<Draft, Error> {
    let reference = edit.id.clone().unwrap_or_default();
    let look = move |snapshot: &mut Snapshot<'_>| {
        let old = markable(snapshot, &reference)?;
        let text = format!("{}\n{}", old.note.source, snapshot.runs(&old)?.concat());
        let files = listed_files(&old.note, &text, &code_changes(snapshot, &old));

        Ok((snapshot.as_marked(&old.note)?, files))
    };
    let (old, files) = journal.read(look).await?;
    let spelled = |note: &Note| note.based_on.iter().map(ToString::to_string).collect();
    let mut draft = Draft {
        source: edit.source.or(Some(old.source.clone())),
        status: edit.status.or(old
            .status
            .filter(|_| edit.kind.is_none_or(|kind| kind == old.kind))),
        supersedes: [old.id.to_string()]
            .into_iter()
            .chain(edit.supersedes)
            .collect(),
        based_on: if edit.based_on.is_empty() {
            spelled(&old)
        } else {
            edit.based_on
        },

        ..edit
    };
    let access = journal.access();
    let is_here = match (old.repository(), access.workplace.checkout()) {
        (Some(its), Some(here)) => access.workplace.projects().covers(its, &here.project),
        (its, _) => its.is_none(),
    };
    if is_here || !draft.files.is_empty() {
        draft.files.extend(files);
        draft.files.truncate(MAX_FILES);
        return anchored(access, draft).await;
    }
    // Its repository cannot be seen from here, so only what the text no longer names is dropped.
    let (text, mut anchors) = (&draft.text, old.anchors);
    let named = mentioned_paths(text);
    (anchors.files)
        .retain(|file| files.contains(file) || named.iter().any(|it| path_ends_with(file, it)));
    anchors
        .identifiers
        .retain(|word| has_identifier(text, word));
    draft.anchors = Anchors {
        imported: false,
        is_commit: false,
        ..anchors
    };
    Ok(draft)
}

/// The files that the note was given besides those that its `text` names, where they are now.
fn listed_files(note: &Note, text: &str, changes: &[CodeChange]) -> Vec<String> {
    let named = mentioned_paths(text);
    let listed =
        (note.anchors.files.iter()).filter(|file| !named.iter().any(|it| path_ends_with(file, it)));
    let place = |file: &String| {
        let change = changes.iter().find_map(|change| match change {
            CodeChange::Gone { file: its, .. } if its == file => Some(None),
            CodeChange::Moved { file: its, to } if its == file => Some(Some(to.clone())),
            _ => None,
        });
        change.unwrap_or(Some(file.clone()))
    };
    listed.filter_map(place).collect()
}
