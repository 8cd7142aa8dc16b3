//! What every source gives.

use std::ops::Range;

use crate::error::Error;
use crate::note::Project;
use crate::snapshot::{Moment, Snapshot, State};
use crate::store::Record;

/// A stretch of a note that a source holds worth reading.
pub struct Span {
    pub record: Record,
    pub extent: Extent,
    /// How far the source vouches for it whatever its words, from 0 to 1.
    pub support: f32,
}

pub enum Extent {
    /// Positions in the index.
    Blocks(Range<u32>),
    /// Text that the index does not hold.
    Chunk { position: Option<u32>, text: String },
}

/// Whether the note may be shown, or lead to its successor.
pub fn may_match(
    snapshot: &Snapshot<'_>,
    record: &Record,
    project: Option<&Project>,
) -> Result<bool, Error> {
    let existed =
        matches!(snapshot.moment(), Moment::Now(_)) || snapshot.moment().has_reached(&record.note);
    let gone = matches!(
        snapshot.state(record)?,
        State::Forgotten | State::Trashed | State::Missing
    );
    Ok(existed && !gone && snapshot.access().is_in(&record.note, project))
}
