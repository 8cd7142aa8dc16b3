## The commands

import-about = Bring in Markdown, text, PDF and Office files, folders of them, or JSONL
import-help-paths = Files and folders; - reads JSONL from standard input.
import-help-dry-run = List what would be imported, and write nothing.
import-help-date-order = How to read dates such as 01/02/2024.
import-help-ignore-bad-dates = Treat a date that cannot be read as no date.
import-help-encoding = The encoding of the files that are not UTF-8 and have no byte order mark, such as windows-1251.
import-help-project = The project of the notes, in place of that of their repository.
import-help-from = Bring in that client's own memory files as private notes, each under its project.
import-help-exclude = Leave out what this matches, as a line of .gitignore would. It may be repeated.
import-help-private = Keep these notes on this machine.
import-help-shared = Share the files as they are on the disk, even a client's memories, files that were private, and uncommitted ones in a followed folder.
import-help-prune = Retract the notes of files that were deleted or emptied.
import-help-follow = Import these paths again whenever they change. With no path, list the followed ones.
import-help-unfollow = Stop following these paths. Their notes stay.
import-bad-pattern = A pattern of --exclude cannot be read: { $cause }.
import-cannot-follow-stdin = Standard input cannot be followed.
import-not-followed = { $path } is not followed. `lightrag-memory import --follow` lists the paths that are.
import-now-followed = A running MCP server and `lightrag-memory sync` will keep these notes up to date.
import-followed = Followed paths: { $count }.
import-no-such-encoding = No encoding is called "{ $value }". Try windows-1251, windows-1252, koi8-r or ibm866.
import-bad-project = A project's name needs a letter or a digit.
export-about = Write all notes as JSONL, or as a folder of Markdown
export-help-path = A file for JSONL (standard output if left out), or a folder for Markdown.
export-help-format = jsonl imports back exactly; markdown is for reading.
export-help-force = Replace the JSONL file if it exists.
export-help-private = Include private notes.

## Importing

import-reading = Reading
import-writing = Importing
import-forecast = LightRAG's LLM will have to index { $count ->
        [one] { $count } document
       *[other] { $count } documents
    }.
import-forecast-offline = { $count ->
        [one] { $count } note goes
       *[other] { $count } notes go
    } into the journal. There is no LightRAG, so no LLM is called.
import-behind = LightRAG's documents could not all be listed, so what other machines have imported or forgotten may not be known here.
import-action-new = new
import-action-changed = changed
import-action-renamed = renamed
import-action-pruned = retracted
import-action-tombstone = forgets { $id }
import-totals = New: { $new }. Changed: { $changed }. Unchanged: { $unchanged }. Failed: { $failed }.
import-unnamed-failures = Failures not named above: { $count }.
import-file-gone = { $file }: it was deleted or emptied since it was imported.
import-renamed = Renamed or moved: { $count }.
import-pruned = Retracted, because their files are gone: { $count }.
import-gone = Notes whose files are gone: { $count }. Add --prune to retract them.
import-pruned-text = This file was deleted or emptied.
import-excluded = Left out by --exclude: { $count }.
import-private = Private, so they stay on this machine: { $count }.
import-drafts = Kept on this machine until they are committed on the default branch, and pushed if it has a remote: { $count }.
import-uncommitted = Not imported until they are committed on the default branch, and pushed if it has a remote: { $count }.
import-no-default-branch = Not shared, because no default branch was found (origin/HEAD, main, master, trunk or develop): { $count }. Name one with `git remote set-head origin BRANCH`, or import with --shared.
import-need-server = PDF, DOCX, PPTX and XLSX files left out: { $count }. They need LIGHTRAG_URL and cannot be private, since only a LightRAG server can read them.
import-already-shared = Not made private, because an earlier import shared the same text: { $count }. `lightrag-memory forget` takes a note off the server.
import-projects = { $count ->
        [one] Project
       *[other] Projects
    }: { $names }.
import-no-project = (none)
import-tombstones = Notes that these files mark as forgotten: { $count }.
import-superseded = Skipped, because the memory has a later version: { $count }.
import-forgotten = Skipped, because they were forgotten: { $count }.
import-empty = Skipped, because they are empty: { $count }.
import-passed-over = Links, exports and files of other types, passed over: { $count }.
import-masked = Credentials masked: { $count }.
import-dry-run = This was a dry run: nothing was imported.
import-now-sync = The notes can be searched already. Run `lightrag-memory sync` to deliver them to LightRAG now, or leave it to a running MCP server.
import-stopped = The import stopped. What it has saved stays, and running it again does the rest.

## Why a file or a line was not imported; each follows its name and a colon

import-not-found = there is no such file or folder.
import-unreadable = it cannot be read: { $cause }.
import-not-a-file = it is neither a file nor a folder. To import JSONL from a pipe, give - as the path.
import-no-documents = it holds no documents, other than hidden or ignored ones. A text file of any type can be named on its own.
import-no-memories = this client keeps no memory files there.
import-too-large = it is over the limit of { $limit } MiB. Split it.
import-binary = it is not text: it holds NUL or other control characters. If it is UTF-16 with no byte order mark, add --encoding utf-16le.
import-needs-server = only a LightRAG server can read PDF, DOCX, PPTX and XLSX, so it needs LIGHTRAG_URL and cannot be private. To keep it on this machine, save it as text.
import-not-indexed = LightRAG could not index it, and says: { $cause }
import-server-busy = LightRAG is busy, so import it again later. It says: { $cause }
import-same-text = LightRAG already has the same text as { $name }. Run `lightrag-memory sync` with the mirror on, and import it again.
import-changed-meanwhile = it changed during the import. Import it again.
import-wrong-encoding = it is not valid { $encoding }. Name its encoding, as in --encoding windows-1251, or save it again as UTF-8.
import-ambiguous-date = the date "{ $value }" can be read in more than one way. Add --date-order dmy, mdy or ymd.
import-bad-date = "{ $value }" cannot be read as a date. Write it like 2024-03-14, or add --ignore-bad-dates.
import-bad-front-matter = it is an exported note whose front matter is no longer valid YAML.
import-too-much-yaml = its front matter is that of an exported note, but it uses a YAML alias, is over { $kibibytes } KiB or opens over { $brackets } brackets.
import-too-many-values = the line has more than { $values } JSON values, or nests them more than { $depth } deep.
import-not-json = the line is not a JSON object; see byte { $column }.
import-blank = its text is empty.
import-not-json-lines = it is not JSONL, which has one JSON object on each line. `jq -c '.[]'` converts an array.
import-newer-format = it is in version { $version } of the export format. Upgrade lightrag-memory to read it.
import-missing-field = the field "{ $field }" is missing.
import-bad-field = the field "{ $field }" has a value that it cannot have.
import-name-disagrees = the field "name" does not agree with the id, source, date, project or links. If you changed those on purpose, remove it.
import-made-private = the note is shared, and an edit cannot take it back from the team. Forget it, and save it again as private.
import-changes-rule = it would change a pinned note, and anybody may have put it in the repository. If you trust it, name the file itself.
import-no-git = git did not say what is committed, so nothing was shared: { $cause }.
import-bad-recipe = its options cannot be read. Import it again with --follow.
import-text-differs = the memory has another text under this id, and notes are never rewritten. Save the new text as a note that supersedes it.

## Exporting

export-total = Exported { $count ->
        [one] { $count } note
       *[other] { $count } notes
    }.
export-foreign = Left out, because other tools put them in LightRAG: { $count }.
export-private = Private notes left out: { $count }. Add --private to include them, as a backup needs.
export-without-text = Left out, because this machine does not hold their whole text: { $count }. Run `lightrag-memory sync` with the mirror on.
export-without-successor = Left out, because they are superseded by notes that are not exported: { $count }.
export-behind = LightRAG's documents have not been listed here, so other machines' notes may be missing. Run `lightrag-memory sync` first.
export-in-the-way = { $path } exists with other contents, and was left as it is.
export-exists = { $path } exists. Choose another name, or add --force to replace it.
export-unwritable = Cannot write to { $path }: { $cause }.
export-needs-folder = Name the folder for the Markdown files.
