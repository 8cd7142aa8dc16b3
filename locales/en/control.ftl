## Restoring and editing

restore-about = Take a note out of the trash, or take back what has replaced it
restore-keep-both = Also say that it and the note that had replaced it are both true.
edit-about = Open a note in $EDITOR, and save the result as its next version
edit-failed = Nothing was saved, because the editor failed ({ $editor }): { $cause }. EDITOR names the editor.
edit-not-text = Nothing was saved, because the editor left a file that is not text in UTF-8.
edit-kept = Your text is kept in { $path }
error-text-not-held = This machine does not have the whole text of { $id }. If it was not erased, lightrag-memory sync fetches it.

## The trash, and erasing many notes

label-trashed = in the trash
read-trashed = It is in the trash. Only the owner can read it, restore it or erase it.
trashed = Moved to the trash, id: { $id }
trashed-already = Already in the trash, id: { $id }
trashed-not-erased = It is hidden from every reply. Its text is kept, and not erased. Tell the user: `lightrag-memory forget { $id }` erases it, and `lightrag-memory restore { $id }` brings it back.
trashed-still-superseded = The note that it replaced stays hidden. If that is true again: lightrag-memory restore { $id }
error-forget-is-off = The owner does not let agents forget. The user can run: lightrag-memory forget ID
forget-ids = The notes' ids. Without them, the filters choose the notes, as they do for list.
forget-yes = Do not ask.
forget-versions = Erase the notes' earlier and later versions too.
forget-overlap = Nothing was erased, because both notes of a pair would go. Take the ids from `list --state overlap`.
forget-blank-filter = Nothing was erased, because a filter is empty.
forget-ask = Notes to erase for good: { $count }. Erase them? [y/N]
forget-declined = Nothing was erased. To erase without being asked, add --yes.
erased = Notes erased: { $count }.
erased-pending = A running client deletes them from LightRAG, and so does: lightrag-memory sync
forgotten-versions-of = Its other versions stay, and may hold the same text: { $ids }. To erase them: lightrag-memory forget { $id } --versions
forgotten-versions = Their other versions stay, and may hold the same text: { $ids }. forget --versions erases them too.
forgotten-copies = The same text stays in: { $ids }.
forgotten-once-linked = These notes were linked to it, and may hold a part of its text: { $ids }.

## People and private notes

label-private = private
saved-private = It is private: it stays on this machine, and teammates do not get it.
read-user = Person: { $name }
read-forgotten-by = Forgotten by: { $name }
tool-save-private = Keep it on this machine, away from the server and teammates: for the user's personal preferences.
error-private-changes-shared = Here a private note cannot supersede or correct the shared note { $id }. Save it without that link.

## Listing

list-superseded = memory: superseded and retracted notes, newest first
list-trashed = memory: notes in the trash, newest first
list-all = memory: all notes, newest first
list-next = more notes fit; continue with offset { $offset }
list-help-author = Only the notes of this agent or person.
list-help-source = Only the notes with this source; * stands for any text.
list-help-until = Only the notes up to the end of this date.
list-help-offset = How many to skip, for the next page.

## The activity log

activity-about = Show what agents searched for, and what they were given
activity-note = Only the replies that held this note.
activity-empty = Only the searches that found nothing that fits.
activity-limit = How many, newest first: 50 by default.
activity-took = { $milliseconds } ms
activity-gave = gave { $ids }
activity-gave-nothing = gave no note
activity-nothing-fitted = nothing fitted; the nearest were { $ids }
activity-search = search
activity-start = start of a conversation
activity-prompt = user's prompt
activity-tool = file opened
activity-failure = failed command
activity-stop = reminder to save
activity-hook = hook
activity-no-graph = without the graph
activity-failed = the search failed
activity-none = Nothing is recorded. Searches and hooks are kept for 30 days.
activity-off = Nothing new is recorded, because LIGHTRAG_MCP_ACTIVITY is off.

## Their settings

setting-user = The person named in saved notes and tombstones, or off. By default it is git's user name
setting-forget = What an agent's memory_forget does: trash, erase (only the caller's own notes) or off
setting-activity = Keep 30 days of searches and hooks in a local log
config-expected-forget = Expected erase, trash or off.

## Marks

marked = Marked, id: { $id }
marked-already = Already so, id: { $id }
marked-private = That is private: it stays on this machine, and teammates do not get it.
marked-not-current = The note itself is superseded.
marked-undo = To take it back: { $call }
mark-replaces = { $note } replaces { $other }.
mark-replaces-undone = { $note } does not replace { $other } after all.
mark-corrects = { $note } corrects a part of { $other }.
mark-corrects-undone = { $note } does not correct { $other } after all.
mark-closed = The task { $note } is done.
mark-closed-undone = The task { $note } is open again.
mark-pinned = { $note } is pinned.
mark-pinned-undone = { $note } is unpinned.
mark-trashed = { $note } is in the trash.
mark-trashed-undone = { $note } is restored from the trash.
mark-both-true = { $note } and { $other } are both true.
mark-both-true-undone = { $note } and { $other } are undecided again.
mark-still-holds = { $note } still holds.
mark-still-holds-undone = { $note } is no longer reaffirmed.
restored-beside = What had replaced it is still current too: { $ids }. If that is wrong: { $call }
tool-save-id = A saved note. With no text, supersedes, corrects, pinned and status are said of it. A text rewords it, and its date stays.
tool-save-undo = Ids of marks to take back.
cli-save-both-true = With --id: it and these notes do not contradict each other.
cli-save-still-holds = With --id: it is true although its evidence or its code has changed.
error-needs-text = Nothing was done: a saved note's { $argument } cannot be changed by itself. Give a text too, to save a new version.
error-takes-no-text = Nothing was done: { $argument } is said of a saved note, so leave the text out.
error-nothing-to-mark = Nothing was done: with id, give supersedes, corrects, pinned, status or a new text.
error-nothing-to-undo = Nothing was done: { $id } is a note with no link and no pin of its own. Reading it shows the ids of its marks.
error-link-to-itself = Nothing was done: { $id } cannot be linked to itself.
error-trash-is-owners = Nothing was done: only forgetting puts a note in the trash, and only the owner takes it out, with lightrag-memory restore.
