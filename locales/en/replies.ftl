## Units

unit-decimal-separator = .
unit-seconds = { $number } s
unit-minutes = { $number } min
unit-hours = { $number } h
unit-days = { $number } days
days-between = { $first } to { $last }
days-since = since { $first }
days-until = until { $last }
unit-mebibytes = { $number } MiB

## Marks in a note's label

label-project = project { $name }
label-by = by { $name }
label-takes-effect = takes effect { $date }
label-replaces = replaces { $ids }
label-retracts = retracts { $ids }
label-retraction = retraction
label-superseded = superseded
label-superseded-by = superseded by { $ids }
label-forgotten = forgotten
label-missing = gone from the server
label-needs-review = needs review
label-reaffirmed = reaffirmed { $date }
label-in-conflict = in conflict
label-conflicts-with = conflicts with { $ids }
label-newer-than = newer than { $id } of { $date }
label-newer-than-undated = newer than { $id }
label-corrects = corrects { $ids }
label-corrected-by = corrected in part by { $ids }
label-corrected-part-changed = corrected a part of { $ids } that has changed since
state-current = current
state-scheduled = not yet in effect

## Parts of several replies

reply-fragments = Note fragments
reply-nearest = Nearest notes
reply-entities = Entities
reply-relations = Relations
reply-may-be-outdated = may be outdated
reply-text-not-held = text not on this machine

## Search

search-header = memory: mode { $mode }, { $time }
search-undated =
    { $count ->
        [one] 1 graph line that cannot be dated is left out
       *[other] { $count } graph lines that cannot be dated are left out
    }
search-undated-brief = undated graph left out
search-no-match = No match in memory. Tell the user that memory has nothing on this; do not invent it.
search-no-match-by-words = No match in memory for these words. Only words were compared, so try others, or another language, before you report a gap; do not invent.
search-nothing-fits = Nothing in memory clearly fits. Unless a line below answers, tell the user so; do not invent.
search-filtered = Nothing matches within this filter. Search again without it before you report a gap.
search-incomplete = The search was incomplete, so finding nothing proves nothing. { $cause }
search-incomplete-journal = The search was incomplete, so finding nothing proves nothing: the local journal could not be read. memory_status says how to fix it.
search-incomplete-late = The search was incomplete, so finding nothing proves nothing: the local index missed the deadline. Search again with wait.
search-incomplete-mirror = The search was incomplete, so finding nothing proves nothing: this machine holds only some of LightRAG's documents. Search again in mode mix.
search-passages =
    { $passages ->
        [one] 1 passage
       *[other] { $passages } passages
    }
search-graph-lines =
    { $lines ->
        [one] 1 graph line
       *[other] { $lines } graph lines
    }
search-left-out-passages = left out: { search-passages }
search-left-out-lines = left out: { search-graph-lines }
search-left-out-both = left out: { search-passages }, { search-graph-lines }
search-left-out-notes = notes of the period left out: { $count }; memory_list with since and until gives all

## What a search did not cover. The brief forms share one line in the smallest replies.

caveat-fell-back = fell back to naive: { $cause }
caveat-fell-back-brief = fell back to naive
caveat-no-server = local journal only, nothing from LightRAG: { $cause }
caveat-no-server-brief = nothing from LightRAG
caveat-partial-mirror = the mirror holds { $whole } of { $documents } documents in full
caveat-partial-mirror-brief = partial mirror
caveat-catalogue = changes made elsewhere may be missing
caveat-catalogue-brief = may be behind
caveat-weak = weak match: these may not answer the question
caveat-weak-brief = weak match
caveat-as-of = as of { $date }
caveat-one-author = only by { $name }
caveat-one-period = only { $period }
caveat-period-read = period understood: { $period }
caveat-one-project = project { $name } only
caveat-local-late = the local index missed the deadline, so recent notes may be missing
caveat-local-late-brief = local index late
caveat-journal = local journal not searched: { $cause }
caveat-journal-brief = journal unreadable
miss-late = no reply by the { $time } deadline
miss-slower-than-usual = no reply in the usual { $time }
miss-stalled = stalled on earlier requests
miss-busy = too many searches at once
miss-no-match = no match in the graph
miss-empty-graph = its graph is empty though notes were indexed, so its store may be down or wiped
miss-with-cure = LightRAG did not finish the search: { $cause }. Search again with wait: true, or check memory_status.

## Notices

notice-stuck = Stuck on the way to LightRAG, safe on this machine: { $backlog }. See memory_status.
notice-missing =
    { $count ->
        [one] 1 note has disappeared from LightRAG and is left out of search. To send it again: lightrag-memory sync --restore
       *[other] { $count } notes have disappeared from LightRAG and are left out of search. To send them again: lightrag-memory sync --restore
    }
notice-lost =
    { $count ->
        [one] LightRAG no longer lists 1 note: its store is down, or it was wiped or restored. The text held here is still searched. To send it again: lightrag-memory sync --restore
       *[other] LightRAG no longer lists { $count } notes: its store is down, or it was wiped or restored. The text held here is still searched. To send them again: lightrag-memory sync --restore
    }
notice-other-journal =
    { $count ->
        [one] Another journal holds 1 note. To bring it here: { $command }
       *[other] Another journal holds { $count } notes. To bring them here: { $command }
    }
notice-brief = { $troubles }: see memory_status
notice-stuck-brief = notes stuck
notice-missing-brief = notes missing
notice-other-journals-brief = other journals

## Delivery

delivery = Delivery: { $stage }.
delivery-local = kept in this machine's journal only
delivery-queued = queued for LightRAG
delivery-accepted = accepted by LightRAG, not yet indexed
delivery-repairing = failed, next try in { $time }
delivery-indexed = indexed by LightRAG
delivery-deleting = deletion from LightRAG is pending, and is finished by a running MCP server or by lightrag-memory sync
delivery-deleted = deleted from LightRAG
delivery-missing = disappeared from LightRAG; lightrag-memory sync --restore sends it again
delivery-not-indexed = in LightRAG, not indexed
backlog-notes =
    { $count ->
        [one] 1 note
       *[other] { $count } notes
    }
backlog-deletions =
    { $count ->
        [one] 1 deletion
       *[other] { $count } deletions
    }
backlog-age = waiting up to { $time }
trouble-unreachable = LightRAG is unreachable
trouble-timeout = LightRAG did not reply in time
trouble-unauthorized = LightRAG refused access: check LIGHTRAG_API_KEY or the login
trouble-server-error = LightRAG returned an error
trouble-wrong-address = the address is not LightRAG's API: check LIGHTRAG_URL
trouble-busy = LightRAG is busy
trouble-refused = LightRAG refused it
trouble-indexing-failed = indexing failed
trouble-stranded = LightRAG accepted it and never indexed it
trouble-vanished = LightRAG accepted it and lost it
trouble-not-deleted = LightRAG has not deleted it yet

## Saving, tracking and forgetting. Scripts look for "id: " in the first line of a save.

saved = Saved, id: { $id }
saved-already = Already saved, id: { $id }
saved-supersedes = It supersedes { $ids }.
saved-retracts = It retracts { $ids }.
saved-only-in-project = That holds in this project only. Elsewhere { $ids } still holds; a note saved with everywhere replaces it in all.
saved-scheduled = It takes effect on { $date }.
saved-masked = Credentials were masked before saving: { $kinds }.
saved-same-subject = Current notes that may be on the same subject:
saved-how-to-supersede = Only if the new note makes one untrue, link them: { $call }
saved-how-to-correct = Only if it makes that part of a long note untrue: { $call }
saved-not-compared = The journal could not be read afterwards, so notes on the same subject and warnings may be missing here. See memory_status.
saved-closes-task = That closes this task:
saved-closes-nothing = No task was closed. If this finishes one of these in full, make the call under it:
saved-corrects-passages = The document stays current, and this note is shown ahead of:
saved-corrects-whole = The document stays current. No one passage of it is meant, so this note is shown ahead of them all until the document changes.
saved-hides-document = That hides all { $chars } characters of { $source }. If only a part was wrong, use corrects instead; lightrag-memory restore { $id } brings it back.
saved-conflict = It conflicts with { $ids }: they supersede the same note. To settle it, let one supersede the others.
tracked-waiting = Document { $name } is waiting to be indexed.
tracked-indexing = Document { $name } is being indexed.
tracked-processed = Document { $name } is indexed.
tracked-failed = Document { $name } failed indexing.
tracked-failed-because = Document { $name } failed indexing: { $reason }
tracked-duplicate = Document { $name } was turned away as a duplicate.
tracked-more = Documents not listed: { $count }.
forgotten = Forgotten, id: { $id }
forgotten-already = Already forgotten, id: { $id }

## Answers

answer-sources = Sources
answer-more-sources = sources left out: { $count }
answer-cut = the rest of the answer is left out
answer-superseded = may be outdated: its sources include superseded notes ({ $ids }); check with memory_search
answer-unchecked = sources not checked: the local journal is unreadable
answer-undelivered =
    { $count ->
        [one] 1 note is not indexed yet and was not used; memory_search finds it
       *[other] { $count } notes are not indexed yet and were not used; memory_search finds them
    }
answer-no-match = LightRAG found nothing to answer from. Try memory_search; if that finds nothing, tell the user so and do not invent an answer.
answer-withheld = The answer is withheld: it cites forgotten notes that LightRAG still has ({ $ids }). Use memory_search. An erased note goes soon, and one in the trash when the user erases it.

## Reading

read-unknown = no such note: { $name }
read-left-out = notes left out at the end: { $count }; read them separately
read-more = { $total } characters in all; continue with offset { $next }
read-past-end = the offset is past the end: { $total } characters in all
read-forgotten = Its text has been erased.
read-not-held = Its text is not on this machine. With the mirror on, lightrag-memory sync fetches it.
read-gaps = This machine holds only a part of the text: the mirror has gaps.
read-quote-holds = Quote confirmed: the note exists, is current and says this.
read-quote-corrected = Quote not current: the note says this, but another note corrects that passage.
read-quote-file-changed = Quote not confirmed: the note says this, but its file has changed, moved or gone here since it was imported. Check the file.
read-first = Newer, read it first: { $note }
read-newer = A newer note may be on the same subject: { $note }
read-mark = Mark ({ $facts }): { $said }
read-outline = Outline, with offsets; read one part with section:
read-outline-more = more headings: { $count }
read-section = Section: { $name }
read-section-within = within: { $name }
read-section-before = previous: { $name }
read-section-after = next: { $name }
read-no-section = It has no section "{ $name }", so it is given from the start.
read-quote-not-current = Quote not current: the note exists and says this, but it is { $state }.
read-quote-not-found = Quote not found: the note exists ({ $state }) and does not say this.
read-quote-cannot-tell = Quote not checked: the note exists ({ $state }); cannot tell whether it says this.
read-quote-forgotten = Quote not confirmed: the note has been forgotten.
read-state = State: { $state }
read-citation = Cite as: { $citation }
read-author = Author: { $name }
read-project = Project: { $name }
read-later = Later versions: { $notes }
read-earlier = Earlier versions: { $notes }
read-history-cut = The history goes on: read its farthest note.
read-evidence = Based on: { $notes }
read-namesakes = Other notes with this source: { $ids }
citation = { $source }, { $date } (memory id { $id })
citation-undated = { $source } (memory id { $id })

## Listing

list-current = memory: current notes, newest first
list-open = memory: open tasks, newest first
list-review = memory: decisions whose evidence or code has changed, newest first
list-conflict = memory: notes in conflict, newest first
list-overlap = memory: unlinked pairs on one subject, likeliest first; in each, the newer note and then the older
list-undelivered = memory: notes not yet delivered to LightRAG, newest first
list-catalogue-behind = LightRAG's documents are not all listed yet: run lightrag-memory sync
list-empty = None.

## Status

status-no-server = Local memory, without a server (LIGHTRAG_URL=off).
status-up = LightRAG { $version } at { $url } is healthy.
status-up-no-version = LightRAG at { $url } is healthy.
status-down = LightRAG at { $url } is not available. { $cause }
status-counts = Access works. Documents: { $processed } processed, { $indexing } indexing, { $waiting } waiting, { $failed } failed.
status-pipeline-idle = Pipeline: idle.
status-pipeline-busy = Pipeline: busy.
status-pipeline-busy-with = Pipeline: busy ({ $words }).
status-pipeline-wedged = Pipeline: it looks deadlocked and refuses writes. Restart LightRAG.
status-search = A test search took { $time }.
status-search-failed = A test search failed. { $cause }
status-search-silent = A test search got no reply in { $time }. If the pipeline is idle, check LightRAG's embedding provider.
status-slow = LightRAG is slow: a search takes about { $time }, past the { $deadline } deadline, so its results are missed. Raise LIGHTRAG_SEARCH_DEADLINE.
status-journal =
    { $count ->
        [one] Journal: 1 note in { $path }
       *[other] Journal: { $count } notes in { $path }
    }
status-journal-failed = Journal: { $path }. { $cause }
status-delivered = Nothing is waiting for delivery.
status-undelivered = Not delivered yet: { $backlog }.
status-mirror = Mirror: { $whole } of { $documents } documents from elsewhere held in full, { $size }.
status-mirror-partial = Held in part: { $count }.
status-mirror-limit = It has reached LIGHTRAG_MCP_MIRROR_LIMIT.
status-mirror-hidden = Documents hidden because their names were forgotten: { $count }. To see one, upload it under another name.
status-mirror-unlisted = There may be more: LightRAG's documents are not all listed yet.
status-mirror-off = Mirror: off.
status-scope = Scope: { $scope }
status-read-only = This memory is read-only.

## Sync and move

synced-delivered = Delivered and confirmed: { $count }.
synced-restored = Queued again: { $count }.
synced-mirror-stopped = Mirroring stopped early. { $cause }
moved =
    { $count ->
        [one] Moved 1 note here from the journal { $name }.
       *[other] Moved { $count } notes here from the journal { $name }.
    }
