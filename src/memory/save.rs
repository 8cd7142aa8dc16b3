//! Saving a note or marks on one: one transaction in the journal, and no wait for the network.

use sha2::{Digest, Sha256};

use super::anchoring::anchored;
use super::draft::{Draft, checked, complete, linked};
use super::mark::{Marker, inherited_pin, markable, with_privacy};
use super::marking::{Corrected, mark};
use super::saved::{Saved, outcome};
use super::subject;
use super::version::next_version;
use crate::error::Error;
use crate::note::{Note, NoteId, Verb};
use crate::store::{Priority, Record, Writer};
use crate::truth::{Journal, Snapshot, State, notices, part_digest};

pub async fn save(journal: &Journal, draft: Draft, mask_secrets: bool) -> Result<Saved, Error> {
    journal.access().ensure_writable()?;
    let (draft, masked) = checked(draft, mask_secrets)?;
    let is_marking = draft.only_marks();
    let write = async {
        // All that is slow comes before the write lock.
        let draft = match (is_marking, &draft.id) {
            (true, _) => draft,
            (false, None) => anchored(journal.access(), draft).await?,
            (false, Some(_)) => next_version(journal, draft).await?,
        };
        let corrected = corrected_passages(journal, &draft).await?;
        let commit = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
            let mut saved = match is_marking {
                true => mark(snapshot, writer, &draft, &corrected)?,
                false => add(snapshot, writer, &draft, &corrected)?,
            };
            saved.corrected_passages = corrected.into_iter().flat_map(|it| it.1).collect();
            Ok(saved)
        };
        journal.write(commit).await
    };
    let mut saved = write.await.map_err(|error| match error {
        Error::Store(trouble) => Error::NotSaved(trouble),
        other => other,
    })?;
    // The note is saved, whatever becomes of these.
    let (related, notices) = tokio::join!(
        subject::related_to_saved(journal, &saved.note, !is_marking),
        journal.read(|snapshot| notices(snapshot)),
    );
    saved.related = related.ok().filter(|_| notices.is_ok()).unwrap_or_default();
    saved.related.earlier_copies =
        Vec::from_iter((saved.only_marked && !is_marking).then_some(saved.note.id));
    (saved.masked, saved.notices) = (masked, notices.unwrap_or_default());
    if saved.repeated && !is_marking && saved.related.has_newer_than(&saved.note) {
        // Said again after a newer note on its subject, it is news: the fact may have changed back.
        let claim = Verb::StillHolds.of(saved.note.id);
        let say_again = move |snapshot: &Snapshot<'_>, writer: &Writer<'_>| {
            let mut marker = Marker::new(snapshot, writer);
            marker.write(claim, true, Vec::new()).map(|()| marker.made)
        };
        saved.marks = journal.write(say_again).await.unwrap_or_default();
    }
    Ok(saved)
}

fn add(
    snapshot: &Snapshot<'_>,
    writer: &Writer<'_>,
    draft: &Draft,
    corrected: &Corrected,
) -> Result<Saved, Error> {
    let mut note = complete(snapshot, draft, NoteId::random())?;
    let fingerprint = fingerprint(draft, &note);
    if let Some(same) = writer.journal().latest_with_fingerprint(&fingerprint)?
        && matches!(snapshot.state(&same)?, State::Current | State::Scheduled)
        && snapshot.as_marked(&same.note)? == same.note
    {
        return Ok(Saved {
            repeated: true,
            ..outcome(snapshot, &same)?
        });
    }
    if let Some(id) = &draft.id {
        // Only now, since a repeated edit has itself replaced the note.
        let old = markable(snapshot, id)?;
        if !matches!(
            snapshot.state(&old)?,
            State::Current | State::Scheduled | State::Missing
        ) {
            return Err(Error::NotCurrent { id: old.note.id });
        }
        if is_same_note(snapshot, &old, &note, draft)?
            && snapshot.runs(&old)?.concat() == draft.text
        {
            let supersedes = draft.supersedes.iter().skip(1).cloned().collect();
            return mark(
                snapshot,
                writer,
                &Draft {
                    supersedes,
                    ..draft.clone()
                },
                corrected,
            );
        }
    } else if !(draft.supersedes.is_empty() && draft.corrects.is_empty()) {
        // The text was saved before its author knew what it replaces.
        let (mut has_private_copy, mut has_shared_copy) = (false, false);
        for copy in writer.journal().saved_with_text(&draft.text)? {
            if !snapshot.stands(&copy)? {
                continue;
            }
            has_private_copy |= copy.note.private;
            has_shared_copy |= !copy.note.private;
            if note.linked_ids().all(|id| id != copy.note.id)
                && is_same_note(snapshot, &copy, &note, draft)?
            {
                let id = Some(copy.note.id.to_string());
                return mark(
                    snapshot,
                    writer,
                    &Draft {
                        id,
                        ..draft.clone()
                    },
                    corrected,
                );
            }
        }
        if has_private_copy && !has_shared_copy {
            note = with_privacy(
                snapshot,
                Note {
                    private: true,
                    ..note
                },
            )?;
        }
    }
    let pin = inherited_pin(snapshot, &linked(snapshot, &draft.supersedes, &draft.text)?)?;
    let passages = corrected.iter().flat_map(|it| &it.1);
    note.corrected_parts = passages.map(|passage| part_digest(passage)).collect();
    let record = writer.journal_mut().add_to_journal(
        &note,
        &draft.text,
        Some(&fingerprint),
        Priority::Usual,
    )?;
    // A private pin cannot be a part of a shared note.
    let mut marker = Marker::new(snapshot, writer);
    if draft.pinned.is_none() && !note.pinned {
        marker.inherit_pin(note.id, pin)?;
    }
    Ok(Saved {
        marks: marker.made,
        ..outcome(snapshot, &record)?
    })
}

/// Whether the draft asks for nothing that marks cannot give to the note that is there.
fn is_same_note(
    snapshot: &Snapshot<'_>,
    there: &Record,
    new: &Note,
    draft: &Draft,
) -> Result<bool, Error> {
    let there = snapshot.as_marked(&there.note)?;
    let has_named_project = draft.project.is_some() || draft.everywhere;
    let is_current_projects =
        there.project.is_none() || snapshot.access().in_current_project(&there);
    Ok((there.private || !draft.private)
        && (there.project == new.project || (!has_named_project && is_current_projects))
        && draft.kind.is_none_or(|kind| kind == there.kind)
        && draft
            .status
            .is_none_or(|status| Some(status) == there.status)
        && (draft.date.is_none() || new.date == there.date)
        && (draft.source.is_none() || new.source == there.source)
        && (draft.based_on.is_empty() || new.based_on == there.based_on))
}

async fn corrected_passages(journal: &Journal, draft: &Draft) -> Result<Corrected, Error> {
    if draft.corrects.is_empty() && draft.supersedes.is_empty() {
        return Ok(Vec::new());
    }
    let draft = draft.clone();
    let look = move |snapshot: &mut Snapshot<'_>| {
        let (text, documents) = match draft.id.as_ref().filter(|_| draft.only_marks()) {
            Some(id) => {
                let text = snapshot.runs(&markable(snapshot, id)?)?.concat();
                let documents = linked(snapshot, &draft.corrects, &text)?;
                (text, documents.iter().map(|note| note.id).collect())
            }
            None => (
                draft.text.clone(),
                complete(snapshot, &draft, NoteId::random())?.corrects,
            ),
        };
        let concerned = |it: &Record| {
            Ok((
                it.note.id,
                subject::passages_concerned(snapshot, it, &text)?,
            ))
        };
        snapshot
            .records(documents, usize::MAX)?
            .iter()
            .map(concerned)
            .collect()
    };
    journal.read(look).await
}

/// Equal for saves with the same arguments.
fn fingerprint(draft: &Draft, note: &Note) -> Vec<u8> {
    let arguments = (
        &note.source,
        note.kind,
        note.status,
        &note.supersedes,
        &note.based_on,
        draft.date,
        &note.project,
    );
    let mut arguments = serde_json::to_vec(&arguments).unwrap_or_default();
    arguments.extend(note.corrects.iter().flat_map(|id| id.as_str().bytes()));
    Sha256::new()
        .chain_update(if note.private { "private" } else { "" })
        .chain_update(arguments)
        .chain_update(if note.pinned { "pinned" } else { "" })
        .chain_update(&draft.text)
        .chain_update(draft.files.join("\0"))
        .finalize()
        .to_vec()
}
