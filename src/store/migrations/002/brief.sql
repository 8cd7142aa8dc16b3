-- What a brief is made of, so that it reads none of the facts.
CREATE INDEX notes_standing ON notes (date) WHERE pinned OR kind = 'decision' OR status = 'open';
