-- Files and folders that are imported again when they change.
CREATE TABLE followed (
    path         TEXT PRIMARY KEY,
    recipe       TEXT NOT NULL,            -- the import's options, as JSON
    files_digest TEXT NOT NULL,            -- of the files' names, sizes and times at the last run
    last_run     INTEGER NOT NULL
) STRICT;
