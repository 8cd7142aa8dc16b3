-- The model that made the vectors, and for each note the position of its first block without any.
ALTER TABLE state ADD COLUMN model INTEGER;
ALTER TABLE notes ADD COLUMN embedded INTEGER NOT NULL DEFAULT 0;
-- The embedding queue: every note's opening before any note's rest, and the newest first.
CREATE INDEX notes_to_embed ON notes (embedded > 0, date DESC) WHERE embedded < blocks;

-- Pieces of blocks, each with its vector: one signed byte for each dimension.
CREATE TABLE units (
    id     INTEGER PRIMARY KEY,
    note   INTEGER NOT NULL REFERENCES notes,
    block  INTEGER NOT NULL,
    start  INTEGER NOT NULL,               -- bytes into the block
    stop   INTEGER NOT NULL,
    vector BLOB NOT NULL
) STRICT;
CREATE INDEX units_by_note ON units (note, block);

-- The signs of the vectors, packed by `units.id / 64` so that a search reads few rows.
CREATE TABLE sketches (
    page    INTEGER PRIMARY KEY,
    entries BLOB NOT NULL                  -- each an 8-byte `units.id`, and a bit for each dimension
) STRICT;
