//! What a save's reply says of other notes.

use serde::Serialize;

use super::neighbours::{SHORT_BLOCKS, open_tasks};
use super::overlaps::Comparison;
use crate::error::Error;
use crate::find::{Pool, gather_side_by_side};
use crate::note::{Note, NoteId, Status};
use crate::store::Record;
use crate::truth::{Journal, Older, Quotation, Snapshot};

/// A note is a document beside a successor that is this many times shorter.
const MUCH_LONGER: usize = 5;

#[derive(Debug, Default, Serialize)]
pub struct Related {
    /// The first of `same_subject`.
    pub similar: Option<NoteId>,
    /// Current notes that it may be meant to supersede. `None` if they could not be looked for.
    pub same_subject: Option<Vec<Quotation>>,
    /// What a report of finished work may close.
    pub open_tasks: Vec<Quotation>,
    /// The open task that it supersedes.
    pub closed_task: Option<Quotation>,
    /// The note itself, if its text was saved again only to link it.
    pub earlier_copies: Vec<NoteId>,
    /// The much longer notes that it supersedes.
    pub hidden_documents: Vec<HiddenDocument>,
    /// Notes for everywhere, which it supersedes only in its own project.
    pub still_hold_elsewhere: Vec<NoteId>,
}

#[derive(Clone, Debug, Serialize)]
pub struct HiddenDocument {
    pub id: NoteId,
    pub source: String,
    pub chars: usize,
}

impl Related {
    pub fn has_newer_than(&self, note: &Note) -> bool {
        let mut others = self.same_subject.iter().flatten();
        others.any(|other| other.summary.newer_than.is_some_and(|it| it.id == note.id))
    }
}

/// Other notes on its subject are looked for only if its text `is_given` by this call.
pub async fn related_to_saved(
    journal: &Journal,
    note: &Note,
    is_given: bool,
) -> Result<Related, Error> {
    let pool = match is_given {
        true => pool_around(journal, note.id).await?,
        false => None,
    };
    let note = note.clone();
    let look = move |snapshot: &mut Snapshot<'_>| {
        let mut related = with_superseded(snapshot, &note, Related::default())?;
        let (same_subject, record) = (
            related.same_subject.insert(Vec::new()),
            snapshot.get(note.id)?,
        );
        let Some(record) = record.filter(|_| is_given) else {
            return Ok((related, None));
        };
        if note.status == Some(Status::Done) && note.supersedes.is_empty() {
            for task in open_tasks(snapshot, &record)? {
                related
                    .open_tasks
                    .push(Quotation::new(snapshot, &task.record, None)?);
            }
        }
        let comparison = Comparison::new(snapshot, record, pool)?;
        for other in &comparison.neighbours {
            let mut quoted = Quotation::new(snapshot, &other.record, other.block)?;
            quoted.summary.newer_than = comparison
                .is_older_than(&other.record)
                .then(|| Older::from(&note));
            if related
                .open_tasks
                .iter()
                .all(|task| task.id() != quoted.id())
            {
                same_subject.push(quoted);
            }
        }
        related.similar = same_subject.first().map(Quotation::id);
        Ok((related, Some(comparison)))
    };
    let (related, comparison) = journal.read(look).await?;
    if let Some(comparison) = comparison {
        journal
            .store()
            .write_first(move |writer| comparison.store(writer))
            .await?;
    }
    Ok(related)
}

/// The note's opening is embedded on the way.
async fn pool_around(journal: &Journal, id: NoteId) -> Result<Option<Pool>, Error> {
    let question = journal.read(move |snapshot| match snapshot.get(id)? {
        Some(record) => Comparison::question(snapshot, &record),
        None => Ok(None),
    });
    let embedding = journal.vectors().embed_opening(id);
    Ok(match question.await? {
        Some(question) => Some(gather_side_by_side(journal, None, question, embedding).await?),
        None => embedding.await.and(None),
    })
}

fn with_superseded(
    snapshot: &Snapshot<'_>,
    note: &Note,
    mut related: Related,
) -> Result<Related, Error> {
    let chars = |record: &Record| Ok::<_, Error>(snapshot.runs(record)?.concat().chars().count());
    let length = snapshot.get(note.id)?.as_ref().map_or(Ok(0), chars)?;
    for old in snapshot.records(note.supersedes.iter().copied(), usize::MAX)? {
        let id = old.note.id;
        if note.status == Some(Status::Done) && old.note.status == Some(Status::Open) {
            related.closed_task = Some(Quotation::new(snapshot, &old, None)?);
        }
        (related.still_hold_elsewhere)
            .extend(note.replaces_only_in_its_project(&old.note).then_some(id));
        if old.blocks > SHORT_BLOCKS && !note.is_retraction() {
            let (chars, source) = (chars(&old)?, old.note.source);
            let hidden = HiddenDocument { id, source, chars };
            (related.hidden_documents).extend((chars > MUCH_LONGER * length).then_some(hidden));
        }
    }
    Ok(related)
}
