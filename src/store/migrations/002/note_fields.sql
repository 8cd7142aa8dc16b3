ALTER TABLE notes ADD COLUMN user TEXT;
ALTER TABLE notes ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD COLUMN corrects TEXT NOT NULL DEFAULT '';        -- ids, separated by spaces
ALTER TABLE notes ADD COLUMN corrected_parts TEXT NOT NULL DEFAULT ''; -- digests, likewise
ALTER TABLE notes ADD COLUMN anchors TEXT;                             -- JSON
CREATE INDEX notes_correcting ON notes (key) WHERE corrects <> '';
