## What the page says in place of the message with the same id, which is worded for an agent.

search-no-match-to-owner = The agent is told that the memory has nothing on this.
search-no-match-by-words-to-owner = The agent is told that no note has these words, and that it should try others.
search-nothing-fits-to-owner = The agent is told that nothing clearly fits, and is shown only the nearest notes.
search-filtered-to-owner = The agent is told that nothing matches within this filter.
search-incomplete-journal-to-owner = The search was incomplete, so finding nothing proves nothing: the local journal could not be read.
search-incomplete-late-to-owner = The search was incomplete, so finding nothing proves nothing: the local index missed the deadline. Try again.
search-incomplete-mirror-to-owner = The search was incomplete, so finding nothing proves nothing: this machine holds only some of LightRAG's documents.
caveat-fell-back-to-owner = LightRAG's graph was not used: { $cause }
miss-with-cure-to-owner = LightRAG did not finish: { $cause }. Try again shortly.
notice-stuck-to-owner = Some changes have not reached LightRAG yet. They are safe on this machine.
server-failed-to-owner = LightRAG cannot be used: { $cause }.
read-gaps-to-owner = This machine has only a part of this text from LightRAG. There is more than is shown.
read-history-cut-to-owner = The history goes on. Open its farthest version to see more.
forgotten-versions-to-owner = Their other versions stay, and may hold the same text: { $ids }.
forgotten-versions-of-to-owner = Its other versions stay, and may hold the same text: { $ids }.
error-unknown-note-to-owner = There is no note "{ $name }". It may have been erased.
error-no-server-to-owner = This needs a LightRAG server, and this memory has none.
error-blank-to-owner =
    { $argument ->
        [text] The text is empty, so nothing was saved.
       *[other] Nothing was chosen, so nothing was done.
    }
error-too-long-to-owner = What you typed is too long. The limit in characters is { $limit }.
argument-bad-to-owner =
    "{ $value }" does not fit the field "{ $name ->
        [as_of] { page-as-of }
        [since] { page-since }
        [until] { page-until }
        [project] { page-project }
        [kind] { page-kind }
       *[other] { $name }
    }".
error-backward-period-to-owner = The first day is later than the last, so no note could fit.
