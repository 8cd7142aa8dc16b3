doctor-about = Check the settings, LightRAG, the journal and each client
doctor-flag-write = Also save, find and delete a probe note.
doctor-flag-timeout = How long to wait for the probe's indexing, and again for its deletion (by default { $seconds } s).

doctor-heading-settings = Settings
doctor-heading-checks = Checks
doctor-origin-flag = flag
doctor-origin-environment = environment
doctor-origin-file = config file
doctor-origin-default = default
doctor-grade-ok = ok
doctor-grade-warning = warning
doctor-grade-failure = FAILED
doctor-summary =
    { $count ->
        [0] No check failed.
        [one] { $count } check failed.
       *[other] { $count } checks failed.
    }
doctor-settings-valid = The settings are valid.

## LightRAG and the journal

doctor-version = Its version is { $version }.
doctor-version-old = Its version is { $version }, and the oldest tested one is { $oldest }. Upgrade LightRAG.
doctor-version-unknown = It does not tell its version. Make sure that it is { $oldest } or later.
doctor-pipeline-unknown = The state of the pipeline could not be read. See LightRAG's log.
doctor-pipeline-stalled = The pipeline is idle with unfinished documents: { $count }. If that lasts, retry them from LightRAG's web page.
doctor-failed-documents = Documents that failed indexing: { $count }. Check LightRAG's LLM and embedder, then run `lightrag-memory sync`.
doctor-backlog = Not delivered yet: { $backlog }. Run `lightrag-memory sync`, or leave it to a running client.
doctor-backlog-failing = Not delivered: { $backlog }. Check LightRAG's log and its LLM, then run `lightrag-memory sync`.
doctor-secrets = These notes hold credentials in the clear: { $ids }. Change the credentials. Then save each note's text again, or import its file again, and erase the old note with `lightrag-memory forget ID`.
doctor-secrets-unchecked = The notes could not be checked for credentials. { $cause }
doctor-mirror-behind = Run `lightrag-memory sync` to fill it.
doctor-mirror-full = Raise the limit, or accept that the rest is found only through LightRAG.

## The probe note

doctor-probing = Saving, finding and deleting a probe note…
doctor-probe-skipped = No probe note was saved, because LightRAG failed a check above.
doctor-probe-found = A probe note was saved and found.
doctor-probe-not-found = A probe note was saved, and a search did not find it. Check LightRAG's embedder.
doctor-probe-not-indexed = The probe note was not indexed in time: { $stage }. Check LightRAG's LLM, or allow longer with --timeout.
doctor-probe-interrupted = The probe was interrupted.
doctor-probe-failed = The probe failed. { $cause }
doctor-probe-deleted = The probe note was deleted.
doctor-probe-pending = The probe note { $id } is erased here, but not yet on the server: { $stage }. `lightrag-memory sync` or a running client finishes that.
doctor-probe-left = The probe note could not be deleted; run `lightrag-memory forget { $id }`. { $cause }

## Clients

doctor-no-clients = No client is set to start this server. Run `lightrag-memory setup`.
doctor-client-works =
    { $count ->
        [one] it starts and offers { $count } tool.
       *[other] it starts and offers { $count } tools.
    }
doctor-client-disabled = the entry is turned off. Remove its `enabled` key.
doctor-client-not-trusted = the entry was not started, because it does something other than run your installed lightrag-memory as a server. Read it before you trust this repository.
doctor-client-program-missing = there is no program { $detail }. Run `{ $setup }`.
doctor-client-bad-settings = the server would refuse every call. { $detail }
doctor-client-own-memory = the entry's own settings lead to another memory, with the journal { $detail }. If that is not meant, take them out of its `args` and `env`.
doctor-client-other-memory = it would use another memory, with the journal { $detail }, because it does not get this command's flags and variables. Run `{ $setup }` with them.
doctor-client-no-credentials = it would have no credentials, because it does not get this command's flags and variables. Run `{ $setup }` with them.
doctor-client-timeout = it waits { $set } for a tool, and memory_answer may take { $needed }. Run `{ $setup }`.
doctor-client-not-started = the server cannot be started: { $detail }. Run `{ $setup }`.
doctor-client-no-handshake = the server did not shake hands. Check the entry's `args`, or remove the entry and run `{ $setup }`.
doctor-client-said = { doctor-client-no-handshake } It said: { $detail }
