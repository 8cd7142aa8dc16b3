//! Keeps the pairs of notes on one subject, so that a search, a hook or a brief has only to look
//! them up.

use std::ops::ControlFlow;
use std::time::Duration;

use super::neighbours::{Neighbour, SHORT_BLOCKS, neighbours, question_of};
use crate::error::Error;
use crate::find::{Pool, Question, Wanted};
use crate::store::{Compared, Overlap, Record, Writer};
use crate::truth::{Journal, Snapshot, open_pair};

/// Each comparison looks through the whole memory, so of a bulk import only so many are made.
const LATEST_ARRIVALS: usize = 500;
const ARRIVALS_AT_ONCE: usize = 20;
const IDLE_POLL: Duration = Duration::from_secs(2);

pub(super) struct Comparison {
    record: Record,
    way: Compared,
    pub neighbours: Vec<Neighbour>,
}

impl Comparison {
    /// `None` for a note that is compared with no other.
    pub fn question(snapshot: &Snapshot<'_>, record: &Record) -> Result<Option<Question>, Error> {
        // The files of one collection resemble each other by design, and have versions of their own.
        let is_compared = !(record.note.is_retraction() || record.note.anchors.imported);
        is_compared
            .then(|| question_of(snapshot, record))
            .transpose()
    }

    /// `pool` is gathered for that question.
    pub fn new(snapshot: &Snapshot<'_>, record: Record, pool: Option<Pool>) -> Result<Self, Error> {
        let neighbours = pool.map_or(Ok(Vec::new()), |it| neighbours(snapshot, &record, it))?;
        Ok(Self {
            record,
            way: way(snapshot),
            neighbours,
        })
    }

    pub fn is_older_than(&self, other: &Record) -> bool {
        (self.record.note.date, self.record.key) < (other.note.date, other.key)
    }

    pub fn store(&self, writer: &Writer<'_>) -> Result<(), crate::store::Error> {
        let pair = |other: &Neighbour| {
            let (mut older, mut newer) = (other.record.note.id, self.record.note.id);
            if self.is_older_than(&other.record) {
                // A newer document does not follow a note for one passage.
                other.block.is_none().then_some(())?;
                (older, newer) = (newer, older);
            }
            Some(Overlap {
                older,
                newer,
                block: other.block,
                chance: other.chance,
            })
        };
        let wanted = Wanted::with(self.way == Compared::ByMeaning);
        let wanted = wanted.unasked.min(wanted.worth_review);
        let likely = self.neighbours.iter().filter(|it| it.chance >= wanted);
        let pairs = Vec::from_iter(likely.filter_map(pair));
        writer
            .overlaps_mut()
            .put_overlaps(self.record.note.id, self.way, &pairs)
    }
}

/// Compares the short notes that came by an import, from other machines or before there was a model.
pub async fn compare_arrivals(journal: &Journal) -> Result<(), Error> {
    loop {
        let comparisons = journal.read(|snapshot| {
            let reader = snapshot.reader();
            let arrivals = reader.overlaps().uncompared(
                way(snapshot),
                LATEST_ARRIVALS,
                SHORT_BLOCKS,
                ARRIVALS_AT_ONCE,
            )?;
            let compare = |record| {
                let question = Comparison::question(snapshot, &record)?;
                let pool = question.map(|it| Pool::gather(snapshot, it)).transpose()?;
                Comparison::new(snapshot, record, pool)
            };
            arrivals
                .into_iter()
                .map(compare)
                .collect::<Result<Vec<_>, _>>()
        });
        let comparisons = comparisons.await?;
        if comparisons.is_empty() {
            return Ok(());
        }
        let store =
            move |writer: &Writer<'_>| comparisons.iter().try_for_each(|it| it.store(writer));
        journal.store().write(store).await?;
    }
}

pub async fn keep_comparing(journal: Journal) {
    loop {
        tokio::time::sleep(IDLE_POLL).await;
        if let Err(error) = compare_arrivals(&journal).await {
            tracing::debug!(%error, "notes were not compared");
        }
    }
}

/// Visits the pairs that are worth a person's review, likeliest first: the older note, the newer one,
/// and the one block of the older that is concerned.
pub fn each_pair(
    snapshot: &Snapshot<'_>,
    mut visit: impl FnMut(Record, Record, Option<u32>) -> Result<ControlFlow<()>, Error>,
) -> Result<(), Error> {
    let wanted = Wanted::with(way(snapshot) == Compared::ByMeaning).worth_review;
    for overlap in snapshot.reader().overlaps().overlaps_to_review(wanted)? {
        if let Some([older, newer]) = open_pair(snapshot, &overlap)?
            && [older.note.id, newer.note.id].contains(&overlap.newer)
            && visit(older, newer, overlap.block)?.is_break()
        {
            break;
        }
    }
    Ok(())
}

fn way(snapshot: &Snapshot<'_>) -> Compared {
    match snapshot.vectors().embedder().model_id() {
        Ok(_) => Compared::ByMeaning,
        Err(_) => Compared::ByWords,
    }
}
