-- Times are Unix milliseconds, except a note's date, which is Unix seconds.

-- Every note known here: saved on this machine, listed by the server, or a tombstone.
CREATE TABLE notes (
    key        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    source     TEXT NOT NULL,
    date       INTEGER,
    project    TEXT,
    kind       TEXT NOT NULL,
    status     TEXT,
    author     TEXT,
    supersedes TEXT NOT NULL,              -- ids, separated by spaces
    based_on   TEXT NOT NULL,
    scheduled  INTEGER NOT NULL,
    forgotten  INTEGER NOT NULL,
    in_journal INTEGER NOT NULL DEFAULT 0,
    missing    INTEGER NOT NULL DEFAULT 0, -- gone from the server with no tombstone
    chunks     INTEGER,                    -- how many the server made of it
    whole      INTEGER NOT NULL DEFAULT 0, -- `blocks` holds all of its text
    blocks     INTEGER NOT NULL DEFAULT 0, -- one past its last block's position
    bytes      INTEGER NOT NULL DEFAULT 0  -- of its blocks
) STRICT;
CREATE INDEX notes_by_date ON notes (date);
CREATE INDEX notes_by_source ON notes (source, date);
CREATE INDEX notes_linked ON notes (key) WHERE supersedes <> '' OR based_on <> '' OR forgotten;
CREATE INDEX notes_missing ON notes (key) WHERE missing AND in_journal;
CREATE INDEX notes_from_elsewhere ON notes (whole, blocks)
    WHERE NOT in_journal AND NOT missing AND NOT forgotten;

-- `notes.supersedes`, to be read from the other end.
CREATE TABLE successions (
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    PRIMARY KEY (old, new)
) STRICT, WITHOUT ROWID;

-- The exact text of what was saved here. It goes only when its note is forgotten or moved.
CREATE TABLE journal (
    key         INTEGER PRIMARY KEY REFERENCES notes,
    saved_at    INTEGER NOT NULL,
    fingerprint BLOB,                      -- of the save's arguments
    text        TEXT NOT NULL
) STRICT;
CREATE INDEX journal_by_fingerprint ON journal (fingerprint) WHERE fingerprint IS NOT NULL;

-- What is still to be done on the server. A row goes when its work is confirmed.
CREATE TABLE outbox (
    job       INTEGER PRIMARY KEY AUTOINCREMENT,
    note      INTEGER NOT NULL REFERENCES notes,
    task      TEXT NOT NULL,               -- send, erase
    stage     TEXT NOT NULL,               -- queued, accepted, failed, clearing
    priority  INTEGER NOT NULL,
    queued_at INTEGER NOT NULL,
    staged_at INTEGER NOT NULL,            -- when it reached its stage
    touched_at INTEGER NOT NULL,           -- when `due_at` was set
    due_at    INTEGER NOT NULL,
    failures  INTEGER NOT NULL DEFAULT 0,
    track_id  TEXT,
    cause     TEXT,
    detail    TEXT,
    UNIQUE (note, task)
) STRICT;
CREATE INDEX outbox_in_order ON outbox (task, stage, priority, due_at);
CREATE INDEX outbox_in_trouble ON outbox (touched_at) WHERE cause IS NOT NULL;

-- The catalogue: the server's listing.
CREATE TABLE documents (
    id        TEXT PRIMARY KEY,
    note      INTEGER REFERENCES notes,
    role      TEXT NOT NULL,               -- copy, tombstone, duplicate
    state     TEXT NOT NULL,               -- waiting, indexing, processed, failed
    version   TEXT NOT NULL,               -- changes whenever the document does
    error     TEXT,
    mirror    TEXT NOT NULL,               -- unseen, wanted, gap, skipped, done
    summary   TEXT                         -- kept until the mirror has the rest
) STRICT;
CREATE INDEX documents_by_note ON documents (note);
CREATE INDEX documents_to_mirror ON documents (mirror) WHERE mirror <> 'done';

-- Chunks of the documents that the mirror does not hold whole yet.
CREATE TABLE chunks (
    note     INTEGER NOT NULL REFERENCES notes,
    id       TEXT NOT NULL,
    position INTEGER,
    text     TEXT NOT NULL,
    PRIMARY KEY (note, id)
) STRICT;

-- The index, for the journal and the mirror alike. A key is the note's key times 2^20 plus the
-- block's position; a skipped position is a gap.
CREATE TABLE blocks (
    key  INTEGER PRIMARY KEY,
    text TEXT NOT NULL
) STRICT;
-- The table keeps its own copy of the terms, so erasing them never depends on the analyser.
CREATE VIRTUAL TABLE block_terms USING fts5 (terms, tokenize = 'ascii', detail = none, columnsize = 0);
INSERT INTO block_terms (block_terms, rank) VALUES ('secure-delete', 1);

CREATE TABLE leases (
    role       TEXT PRIMARY KEY,
    holder     TEXT NOT NULL,
    renewed_at INTEGER NOT NULL
) STRICT;

-- One row.
CREATE TABLE state (
    name           TEXT NOT NULL,              -- the server's address, or the journal's given name
    links_revision INTEGER NOT NULL DEFAULT 0,
    indexed_notes  INTEGER NOT NULL DEFAULT 0,
    indexed_blocks INTEGER NOT NULL DEFAULT 0,
    mirror_bytes   INTEGER NOT NULL DEFAULT 0,
    erasures       INTEGER NOT NULL DEFAULT 0, -- not yet scrubbed from the files
    listed_at      INTEGER,
    latest_change  TEXT,                       -- in the server's own spelling
    paused_at      INTEGER NOT NULL DEFAULT 0, -- the outbox leaves a troubled server alone
    paused_until   INTEGER NOT NULL DEFAULT 0,
    pause_is_firm  INTEGER NOT NULL DEFAULT 0, -- the server asked for it
    pauses         INTEGER NOT NULL DEFAULT 0
) STRICT;
