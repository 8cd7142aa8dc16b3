-- Notes that were forgotten here, until no other journal on this machine holds their text.
CREATE TABLE erase_elsewhere (id TEXT PRIMARY KEY) STRICT;

-- Erased text may linger inside pages until the file is rewritten. Version 1 never rewrote a file
-- of over 64 MiB.
ALTER TABLE state ADD COLUMN needs_rewrite INTEGER NOT NULL DEFAULT 0;
UPDATE state SET needs_rewrite = EXISTS (SELECT 1 FROM notes WHERE forgotten)
    AND (SELECT page_count * page_size > 67108864 FROM pragma_page_count, pragma_page_size);
