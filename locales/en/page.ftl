## The command

cli-ui = Open a page to read, correct and review the memory
cli-ui-port = The page's port on this machine; by default, any free one
cli-ui-no-open = Only print the page's address
cli-ui-serving = Whoever has this address on this machine can read and change the memory. Press Ctrl+C to stop.
cli-ui-no-browser = No browser could be started. Open the address yourself.
cli-demo-ui = Show the page on sample notes

## Around every view

page-language = en
page-skip = Skip to the content
page-notes = Notes
page-search = Search
page-review = Review
page-graph = Graph
page-activity = Activity
page-no-server = On this machine only
page-scope = Scope: { $scope }
page-read-only = Read-only
page-refused = Open the address that `lightrag-memory ui` printed. It changes at every start.
page-failed = That did not work
page-not-found = There is nothing at this address.
page-too-large = The form is larger than { $limit } MiB, so nothing was changed.
page-back = Back
page-undo = Undo
page-did-undo = Undone.
page-did-discard = The text that you had saved is in the trash.
page-range = { $first }–{ $last } of { $total }
page-previous = ← Previous
page-next = Next →
page-more-filters = More filters
page-date-form = YYYY-MM-DD
page-no-such-project = No note belongs to a project called "{ $name }".
page-nearest-project = The nearest name is
page-cut = … characters left out: { $count } …
page-cut-same = … characters that are the same in both: { $count } …
page-pulse-local = The memory works, on this machine and with no server.
page-pulse-asking = Asking LightRAG…
page-pulse-well = LightRAG answers, and everything is delivered.
page-pulse-answers = LightRAG answers.
page-pulse-waiting = Not delivered yet, and safe on this machine: { $backlog }.
page-details = Details
page-stopped = The page has stopped. Start it again, and open its new address.
page-cancel = Cancel
page-newer = ← Newer
page-older = Older →

## What a note has

page-untitled = Note { $id }
page-kind = Kind
page-kind-fact = fact
page-kind-decision = decision
page-kind-task = task
page-open = open
page-done = done
page-pinned = pinned
page-private = private
page-in-trash = in the trash
page-corrected = corrected in part
page-replaces = replaces
page-replaced-by = superseded by
page-corrects = corrects a part of
page-corrected-by = corrected by
page-conflicts-with = conflicts with
page-newer-than = newer than
page-id = Id
page-date = Date
page-source = Source
page-author = Author
page-project = Project
page-commit = Written at commit
page-files = Files
page-delivery = Delivery
page-use = Use in the last 30 days
page-used =
    { $count ->
        [one] { $count } time
       *[other] { $count } times
    }, last on { $last }
page-not-used = None recorded
page-not-recording = Recording is off
page-outline = Outline
page-as-typed = The text exactly as it was typed
page-evidence = Based on
page-history = History
page-superseded-by = This is no longer current. In its place:
page-has-newer = Newer notes on its subject, or corrections:
page-in-doubt = This may no longer be true.

## Notes

page-notes-purpose = What your agents have written down, newest first.
page-add = Add a note
page-tab-current = Current
page-tab-open = Open tasks
page-tab-superseded = Superseded
page-tab-trashed = Trash
page-tab-all = All
page-words = Words in the text
page-any = any
page-since = From
page-until = To
page-apply = Apply
page-clear = Clear
page-select-all = Select all on this page
page-no-notes = No notes yet
page-no-notes-advice = Agents save notes as they work, once `lightrag-memory setup` has connected them. You can also add a note here, or bring files in with `lightrag-memory import`.
page-none-match = No such notes
page-none-match-advice = Try another tab or fewer filters. To look for a subject, use Search.

## Changing notes

page-correct = Correct
page-pin = Pin
page-unpin = Unpin
page-retract = Retract
page-trash = Move to trash
page-restore = Restore
page-erase = Erase…
page-erase-question =
    Erase { $count ->
        [one] this note
       *[other] these { $count } notes
    } for good?
page-erase-warning = The text is deleted here, on the server and on every other machine, and cannot be restored.
page-versions = Other versions
page-versions-meaning = They may hold the same text, and stay unless you erase them too
page-erase-with-versions = Erase with all versions
page-erase-without-versions = Erase, and keep the other versions
page-erase-foreign = Another tool put this document on the server, and will lose it too.
page-erase-for-good = Erase for good
page-add-purpose = Make it stand alone: what, why, and the exact names. Markdown works.
page-correct-title = Correct a note
page-correct-purpose = The new text takes the old one's place. The old one stays in the history, and can be restored.
page-retract-title = Retract a note
page-retract-purpose = Agents will be told that it is no longer true, and why. It can be restored.
page-text = Text
page-reason = Reason
page-keep-private = Private: never leaves this machine
page-keep-pinned = Pinned: opens every brief
page-everywhere = Everywhere: holds in every project
page-close-task = The task is done
page-save = Save
page-changed-meanwhile = This note was changed while you were writing, so nothing was saved yet. Choose a version, or join the two below.
page-withdrawn-meanwhile = This note was withdrawn while you were writing, so nothing was saved yet.
page-theirs = In the memory now
page-yours = Your version
page-save-over = Replace it with mine
page-retract-theirs = Retract this version
page-save-as-new = Save mine as a new note
page-keep-theirs = Leave it as it is now
page-did-save = Saved. Agents can find it now.
page-did-nothing = The memory already says exactly this.
page-did-mark = Saved. The text is the same.
page-did-mask = Credentials masked: { $count }.
page-did-correct = Corrected. The earlier text is in the history.
page-did-retract = Retracted. Agents are told that it is no longer true.
page-did-pin = Pinned. It now opens every brief.
page-did-unpin = Unpinned.
page-did-trash = Notes moved to the trash: { $count }. You can restore them from there.
page-did-restore = Notes restored: { $count }.
page-did-erase = Notes erased: { $count }.
page-did-replace = Replaced. The other note is now under Superseded.
page-did-settle = Pairs settled: { $count }.
page-did-pass-over = Passed over, because a note of theirs had been replaced by then, or the verdict does not fit them: { $count }.
page-did-keep-both = Both stay, and this pair will not be questioned again.
error-not-current = The note { $id } has been replaced or withdrawn meanwhile, so nothing was changed.
page-did-reaffirm = Confirmed. It is no longer in doubt.

## Search

page-search-purpose = Ask as an agent would, and see what it is given.
page-question = Question
page-as-of = As of
page-working-in = Asked from the project
page-find = Search
page-search-start = What does the memory know?
page-search-advice = Ask a question, or type a name or a path. Set a date to see what was true then. The / key brings you here from any view.
page-found =
    { $count ->
        [one] { $count } note
       *[other] { $count } notes
    }
page-found-weak = A weak match: { page-found }
page-nothing-found = Nothing fits
page-reply = The exact reply that an agent gets · characters: { $count } · { $milliseconds } ms
page-graph-lines = Lines of the graph in the reply below: { $count }.
page-left-out-notes = Notes of the period that the reply had no room for: { $count }.
page-left-out-passages = Passages that the reply had no room for: { $count }.
page-why = Why:
page-why-words = words
page-why-meaning = meaning
page-why-server = LightRAG
page-why-file = the file named
page-why-period = the period named
page-why-newer = a newer note on the subject

## Review

page-review-purpose = What may no longer be true. Agents are warned of each until you settle it.
page-review-count = To review: { $count }
page-review-keys = `1` `2` `3` verdict · `S` skip · `J` `K` down, up · `X` select · `A` select all · `U` undo
page-files-unchecked = The files of { $project } cannot be seen from here, so its decisions that name files were not checked: { $count }. To check them, start `lightrag-memory ui` inside that repository.
page-position = { $at } of { $total }
page-select-case = Select pair { $at }
page-pass = Skip
page-conflict = Conflict
page-conflict-meaning = Two notes replace the same one
page-overlap = Overlap
page-overlap-meaning = Two notes on one subject, and nothing links them
page-doubt = Decision in doubt
page-doubt-meaning = Its evidence or its files have changed
page-both-replace = Both replace this note
page-older-is-private = The older note is private, and the newer one is shared. Your verdict stays on this machine, so teammates still get the shared one.
page-newer-is-private = The newer note is private, and the older one is shared. Your verdict stays on this machine, so teammates still get the shared one.
page-nothing-to-review = Nothing to review
page-nothing-to-review-advice = Notes come here when they overlap or conflict, or when their evidence or their files change.
page-older-note = Older
page-older-part = A part of an older document
page-newer-corrects = Newer corrects this part
page-did-correct-part = The document stays, and agents get the correction ahead of that part.
page-newer-note = Newer
page-doubted-note = The decision
page-what-changed = What has changed
page-newer-replaces = Newer replaces older
page-older-replaces = Older replaces newer
page-both-true = Both true
page-still-holds = Still holds

## Graph

page-graph-purpose = The entities that LightRAG found in your notes, and how they are related.
page-entity = Entity
page-two-hops = Neighbours' neighbours too
page-show = Show
page-best-connected = Best connected
page-which-entity = Did you mean one of these?
page-mentions = Notes that mention it, or replace one that did
page-more-entities =
    { $bound ->
        [least] More entities, which you can find by name: at least { $count }.
       *[exact] More entities, which you can find by name: { $count }.
    }
page-more-relations =
    { $bound ->
        [least] Weaker relations that are not drawn: at least { $count }.
       *[exact] Weaker relations that are not drawn: { $count }.
    }
page-more-mentions =
    { $bound ->
        [least] More such notes: at least { $count }.
       *[exact] More such notes: { $count }.
    }
page-more-notes = more notes: { $count }
page-no-entity = No such entity
page-no-entity-advice = Try a shorter name. A new note's entities appear once LightRAG has indexed it.
page-graph-empty = The graph is empty
page-graph-empty-advice = Entities appear here once LightRAG has indexed some notes.
page-graph-empty-though-indexed = LightRAG has indexed notes, and has no entities. Either its model found none, or its graph store is down or was wiped.
page-graph-missed = LightRAG did not answer
page-graph-needs-server = The graph needs a LightRAG server
page-graph-needs-server-advice = LightRAG reads each note and links the people, services and ideas in it. This memory has no server, and everything else works without one. To get a graph, set LIGHTRAG_URL and run `lightrag-memory move --from off`.

## Activity and health

page-activity-title = Activity and health
page-activity-purpose = What agents asked on this machine in the last 30 days, and what they were given.
page-activity-scoped = The log tells of every project, so it is not shown under a scope.
page-no-activity = No activity recorded
page-no-activity-advice = Each search appears here, and each time that the hook gives an agent something.
page-recording-off = Recording is off, so nothing new appears here. To turn it on, set `LIGHTRAG_MCP_ACTIVITY=on`.
page-latest-calls = Latest calls
page-found-nothing = Found nothing
page-median = Median time
page-p95 = 95% within
page-milliseconds = { $count } ms
page-latency = Time to reply
page-slowest = slowest: { $time }
page-tab-asked = Everything asked
page-no-such-calls = There are no such calls.
page-unused = Never used
page-unused-meaning = Over a week old, and given to no agent
page-health = Health
page-checking = Checking…
page-grade-ok = ok
page-grade-warning = warning
page-grade-failure = fault

## The demo's notes

sample-checklist =
    ## Releasing the shop

    1. Freeze `main` and run the **full** test suite.
    2. Apply the migrations on staging first.
    3. Tag the release and watch the error rate for 15 minutes.

    To roll back:

    ```sh
    deploy rollback --to previous
    ```
sample-retries = A failed payment is retried three times, one hour apart, because most declines clear within the day.
sample-retries-5 = A failed payment is retried five times, with growing pauses, because most declines clear within the day.
sample-timeout = Calls to the shipping API time out after 30 seconds.
sample-timeout-60 = Calls to the shipping API time out after 60 seconds, since label printing is slow.
sample-timeout-20 = Calls to the shipping API time out after 20 seconds, so that checkout never hangs.
sample-staging = Staging is reset from an anonymised snapshot every night.
sample-staging-weekly = Staging is reset from an anonymised snapshot every Monday.
sample-money = Amounts of money are whole cents, never floats: rounding once put the monthly report 4 cents off.
sample-flaky = `checkout_total` fails around midnight UTC because it reads the real clock. Freeze time in that test.
sample-database = Invoices are stored in a PostgreSQL database, for its row-level security.
sample-webhooks = Verify the signatures of refund webhooks before the next audit.
sample-index = Add an index on `orders.created_at`: the weekly report scans the whole table and takes 40 s.
sample-errors = Handlers return typed errors and never panic. Customers see a request id, and the details go to the log.
sample-ask-retries = How often is a failed payment retried?
sample-ask-release = How do I roll back a release?
sample-ask-unknown = Who owns the Kubernetes cluster?
sample-ask-timeout = shipping API timeout
sample-ask-money = Can amounts of money be floats?
