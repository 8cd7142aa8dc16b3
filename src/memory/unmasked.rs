//! Finds credentials in stored notes: those saved before a pattern was known, or with masking off.

use crate::error::Error;
use crate::note::NoteId;
use crate::secrets;
use crate::truth::Snapshot;

/// Newest first. Superseded notes count too, since their text is kept.
pub fn notes_with_secrets(snapshot: &Snapshot<'_>) -> Result<Vec<NoteId>, Error> {
    let mut ids = Vec::new();
    snapshot.each_record(|record| {
        let runs = snapshot.runs(&record)?;
        let mut texts = runs.iter().chain([&record.note.source]);
        if texts.any(|text| !secrets::mask(text).found.is_empty()) {
            ids.push(record.note.id);
        }
        Ok(())
    })?;
    Ok(ids)
}
