-- `notes.anchors`, to be read from the other end. `name` is the last part of `path`.
CREATE TABLE anchored_files (
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    note INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    PRIMARY KEY (note, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX anchored_files_by_name ON anchored_files (name);

-- Version 1 told a file's versions by their author alone.
UPDATE notes SET anchors = '{"imported":true}' WHERE author = 'import';
