//! The notes about one file, for an agent that is about to work on it.

use std::path::Path;

use super::brief::with_companions;
use crate::error::Error;
use crate::truth::{MOST_NEWER, Quotation, Snapshot, notes_about};

/// Each with its opening. The path is absolute. The commit that explains the file comes only where no
/// note does.
pub fn about_file(snapshot: &Snapshot<'_>, path: &Path) -> Result<Vec<Quotation>, Error> {
    let mut recalled = Vec::new();
    let (commits, mut records): (Vec<_>, Vec<_>) =
        (notes_about(snapshot, &path.to_string_lossy())?)
            .into_iter()
            .partition(|record| record.note.anchors.is_commit);
    // Two commits have added a file of that name, and only one of them means this file.
    if records.is_empty() && commits.len() == 1 {
        records = commits;
    }
    for record in records {
        let note = Quotation::new(snapshot, &record, None)?;
        recalled.extend(with_companions(snapshot, note, 0, MOST_NEWER)?);
    }
    Ok(recalled)
}
