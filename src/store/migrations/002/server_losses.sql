-- When the note left the server's listing with no tombstone, and the version that it had there.
-- If it is not `missing` as well, the server is taken to have lost it, and its text is kept.
ALTER TABLE notes ADD COLUMN gone_at INTEGER;
ALTER TABLE notes ADD COLUMN gone_version TEXT;
CREATE INDEX notes_gone ON notes (gone_at) WHERE gone_at IS NOT NULL;

CREATE INDEX documents_by_version ON documents (version);

-- When the note was first seen as processed, on a server that may not have stored it yet.
ALTER TABLE outbox ADD COLUMN processed_at INTEGER;
