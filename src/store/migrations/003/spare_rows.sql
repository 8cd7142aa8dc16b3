-- Second copies, on other pages, of rows that nothing else can give back. `repair` reads every index
-- whose name ends so.
CREATE INDEX notes_spare ON notes (
    key, id, name, source, date, project, kind, status, author, supersedes, based_on, scheduled, forgotten,
    in_journal, missing, chunks, whole, blocks, bytes, user, private, pinned, corrects, corrected_parts,
    anchors, gone_at, gone_version, is_mark
);
CREATE INDEX followed_spare ON followed (path, recipe, files_digest, last_run);
CREATE INDEX histories_spare ON histories (repository, root, project, read_up_to);
CREATE INDEX imported_texts_spare ON imported_texts (digest, note);
CREATE INDEX erase_elsewhere_spare ON erase_elsewhere (id);
