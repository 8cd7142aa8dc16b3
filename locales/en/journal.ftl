## Repair

repair-about = Salvage a damaged journal, and keep the old file
repair-sound = The journal is sound. Nothing was changed.
repair-salvaged = The journal is repaired. Notes salvaged: { $count }. Notes that could not be read: { $lost }.
repair-lost-more = Part of the list of notes was unreadable, so others may be lost too.
repair-without-details = These kept their text, and lost their kind, project, author and evidence: { $ids }
repair-sync = Notes that had reached LightRAG come back with: lightrag-memory sync
repair-kept = The old file is kept as { $path }

## Where forgotten text may still be

remnant-log = Another process is reading the journal, so forgotten text may still be on this disk. When it has finished, a running client erases the text, and so does: lightrag-memory sync
remnant-unused-space = The journal is too large to rewrite while agents use it, or had no room to be, so forgotten text may still be in its unused space. To erase it: lightrag-memory sync
remnant-failed = Forgotten text may still be on this disk: { $cause }. To try again: lightrag-memory sync
remnant-other-journal = Forgotten text may still be in another journal, { $path }. To try again: lightrag-memory sync
remnant-kept-file = Forgotten text may still be in the old file { $path }. Delete it once you no longer need it.

## The journal's file

journal-emptied = its file is damaged: it has been cut to nothing
doctor-journal-on-network = The journal is on a network file system ({ $kind }), where two machines can damage it. Set LIGHTRAG_MCP_DATA_DIR to a folder on a local disk.
notice-other-journal-undelivered = Notes in another journal that no server has: { $count }. To bring them here: { $command }
