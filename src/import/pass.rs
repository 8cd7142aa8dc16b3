//! One pass over the files, in batches. An import makes two: a preview, and the one that writes.

use std::sync::Arc;

use super::{Failure, Item, Items, Place, Problem, Tally};
use crate::memory::{Error, Imported, Incoming, Memory};

/// A batch is one transaction, which holds up agents' saves.
const BATCH_NOTES: usize = 200;
const BATCH_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Pass<'a> {
    Preview,
    Write { preview: &'a Tally },
}

impl Pass<'_> {
    /// `on_item` is called for every file or line, with the note if one is written for it.
    pub async fn run(
        self,
        memory: &Arc<Memory>,
        mut items: Items<'_>,
        tally: &mut Tally,
        mut on_item: impl FnMut(Option<(&Place, &Imported)>),
    ) -> Result<(), Error> {
        loop {
            let (places, notes) = self.next_batch(&mut items, tally, || on_item(None));
            let results = match self {
                _ if notes.is_empty() => break,
                Self::Preview => memory.preview_import(notes).await?,
                Self::Write { .. } => memory.import(notes).await?,
            };
            for (place, result) in places.into_iter().zip(results) {
                match result {
                    Ok(imported) => on_item(
                        tally
                            .count(&place, &imported)
                            .then_some((&place, &imported)),
                    ),
                    Err(error) => {
                        tally.fail(Failure {
                            place,
                            problem: Problem::Refused(error),
                        });
                        on_item(None);
                    }
                }
            }
        }
        tally.settle();
        Ok(())
    }

    fn next_batch(
        self,
        items: &mut Items<'_>,
        tally: &mut Tally,
        mut on_skipped: impl FnMut(),
    ) -> (Vec<Place>, Vec<Incoming>) {
        let (mut places, mut notes, mut bytes) = (Vec::new(), Vec::new(), 0);
        while notes.len() < BATCH_NOTES
            && bytes < BATCH_BYTES
            && let Some((place, item)) = items.next()
        {
            match item {
                Ok(Item::Note(note)) if self.is_doomed(&note) => tally.counts.forgotten += 1,
                Ok(Item::Note(note)) => {
                    bytes += note.text_bytes();
                    places.push(place);
                    notes.push(*note);
                    continue;
                }
                Ok(Item::Empty) => tally.counts.empty += 1,
                Ok(Item::History) => tally.counts.superseded += 1,
                Err(problem) => tally.fail(Failure { place, problem }),
            }
            on_skipped();
        }
        (places, notes)
    }

    /// A text whose tombstone comes later must not reach the disk, or the server, in between.
    fn is_doomed(self, incoming: &Incoming) -> bool {
        matches!((self, incoming), (Self::Write { preview }, Incoming::Exported { note, .. })
            if preview.buried.contains(&note.id))
    }
}
