-- A second copy, on other pages, of what only this machine may know of its notes. Only `repair` reads it.
CREATE INDEX notes_spare ON notes (
    key, id, name, source, date, project, kind, status, author, supersedes, based_on, scheduled, forgotten,
    in_journal, user, private, pinned, corrects, corrected_parts, anchors, is_mark
) WHERE in_journal;
