## Restoring and editing

restore-about = Make a superseded, retracted or trashed note's text current again
restore-keep-both = Leave the note that superseded it current too. By default that note is superseded in turn.
edit-about = Open a note in $EDITOR, and save the result as its successor
edit-failed = Nothing was saved, because the editor failed ({ $editor }): { $cause }. EDITOR names the editor.
edit-not-text = Nothing was saved, because the editor left a file that is not text.
edit-kept = Your text is kept in { $path }
error-text-not-held = This machine does not have the whole text of { $id }. If it was not erased, lightrag-memory sync fetches it.

## The trash, and erasing many notes

label-trashed = in the trash
read-trashed = It is in the trash. Only the owner can read it, restore it or erase it.
trashed = Moved to the trash, id: { $id }
trashed-already = Already in the trash, id: { $id }
trashed-not-erased = It is hidden from every reply, and not erased. Tell the user: `lightrag-memory forget { $id }` erases it, and `lightrag-memory restore { $id }` brings it back.
error-forget-is-off = The owner does not let agents forget. The user can run: lightrag-memory forget ID
forget-ids = The notes' ids. Without them, the filters choose the notes, as they do for list.
forget-yes = Do not ask.
forget-overlap = Nothing was erased, because both notes of a pair would go. Take the ids from `list --state overlap`.
forget-blank-filter = Nothing was erased, because a filter is empty.
forget-ask = Notes to erase for good: { $count }. Erase them? [y/N]
forget-declined = Nothing was erased. To erase without being asked, add --yes.
erased = Notes erased: { $count }.
erased-pending = A running client deletes them from LightRAG, and so does: lightrag-memory sync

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
activity-empty = Only the replies that held no note.
activity-limit = How many, newest first: 50 by default.
activity-took = { $milliseconds } ms
activity-gave = gave { $ids }
activity-gave-nothing = gave no note
activity-none = Nothing is recorded. Searches and hooks are kept for 30 days.
activity-off = Nothing new is recorded, because LIGHTRAG_MCP_ACTIVITY is off.

## Their settings

setting-user = The person named in saved notes and tombstones, or off. By default it is git's user name
setting-forget = What an agent's memory_forget does: erase, trash or off
setting-activity = Keep 30 days of searches and hooks in a local log
config-expected-forget = Expected erase, trash or off.
