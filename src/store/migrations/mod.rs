//! The schema, as the steps that build it.

/// Append only: a journal's version is how many of these have run. A change to the index terms
/// needs one too, with a reindexing step.
#[rustfmt::skip]
pub const MIGRATIONS: [&str; 2] = [
    include_str!("001-initial.sql"),
    concat!(
        include_str!("002/note_fields.sql"),
        include_str!("002/anchored_files.sql"),
        include_str!("002/overlaps.sql"),
        include_str!("002/followed.sql"),
        include_str!("002/brief.sql"),
        include_str!("002/erasing.sql"),
        include_str!("002/private_notes.sql"),
        include_str!("002/server_losses.sql"),
        include_str!("002/vectors.sql"),
    ),
];
