-- Unlinked notes on one subject. A pair orders and warns; it never hides a note.
CREATE TABLE overlaps (
    older     TEXT NOT NULL,
    newer     TEXT NOT NULL,
    block     INTEGER,                    -- of a long older note, the one block that is concerned
    likeness  REAL NOT NULL,
    both_true INTEGER NOT NULL DEFAULT 0, -- the owner has said so
    PRIMARY KEY (older, newer)
) STRICT, WITHOUT ROWID;
CREATE INDEX overlaps_by_likeness ON overlaps (likeness) WHERE NOT both_true;
-- Its overlaps have been looked for: 1 by words and source, 2 by meaning as well.
ALTER TABLE notes ADD COLUMN compared INTEGER NOT NULL DEFAULT 0;
CREATE INDEX notes_open ON notes (date) WHERE status = 'open';
