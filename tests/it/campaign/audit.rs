//! With the faults over: every machine syncs, and then the server, the machines' answers and their
//! files are held to the model.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{fs, io};

use rusqlite::Connection;

use super::Breakable;
use super::folder::{DRAFT, PAGES};
use super::machine::Machine;
use super::marks::Closed;
use super::model::{Model, Note, markers_in};
use crate::support::sandbox::Process;
use crate::support::server::Document;
use crate::support::wait::{PATIENCE, wait_for};

const IDS_IN_ONE_READ: usize = 20;
const SYNC_TRIES: usize = 5;
/// A real server may have a whole round's notes to index.
const LONGEST_SYNC: Duration = Duration::from_secs(900);

/// Each must give `ok`.
const DATABASE_CHECKS: [&str; 8] = [
    "PRAGMA integrity_check",
    "SELECT iif(count(*) = 0, 'ok', 'dangling keys') FROM pragma_foreign_key_check",
    "SELECT iif(indexed_blocks = (SELECT count(*) FROM blocks), 'ok', indexed_blocks || '') FROM state",
    "SELECT iif(indexed_notes = (SELECT count(DISTINCT key >> 20) FROM blocks), 'ok', indexed_notes || '') FROM state",
    "SELECT iif(mirror_bytes = (SELECT coalesce(sum(octet_length(text)), 0) FROM blocks
         JOIN notes ON notes.key = blocks.key >> 20 WHERE NOT in_journal), 'ok', mirror_bytes || '') FROM state",
    "SELECT coalesce(max(key) || '', 'ok') FROM blocks WHERE key NOT IN (SELECT rowid FROM block_terms)",
    "SELECT coalesce(max(rowid) || '', 'ok') FROM block_terms WHERE rowid NOT IN (SELECT key FROM blocks)",
    "SELECT coalesce(max(id), 'ok') FROM notes WHERE in_journal <> (key IN (SELECT key FROM journal))",
];

/// The checks that cost a request each cover what has changed, or with `everything` all notes.
pub fn audit(server: &dyn Breakable, machines: &[Machine], model: &Model, everything: bool) {
    let pages = BTreeMap::from_iter(machines.iter().flat_map(|it| it.folder.settle()));
    // The first pass delivers, and the second brings each machine the others' news.
    // A loss takes one more, to send back what is missing. Nothing else may need it.
    let lost = model.server_has_lost.swap(false, SeqCst);
    let restoring = lost.then_some(["--restore"].as_slice());
    for options in restoring.into_iter().chain([[].as_slice(); 2]) {
        (machines.iter()).for_each(|machine| sync(machine, options, model));
    }
    let notes = model.notes().clone();
    let is_due = |note: &&Note| note.id.is_some() && (everything || lost || !note.is_audited);
    let due: Vec<&Note> = notes.iter().filter(is_due).collect();
    let documents = server.documents();
    check_listing(&documents, &notes, model);
    check_marks(&documents, &notes, model);
    check_pages(server, machines, &pages, model);
    let mut verdicts = HashMap::new();
    due.iter()
        .for_each(|note| check_chunks(server, note, model));
    for machine in machines {
        let mut due = due.clone();
        due.retain(|note| note.may_be_on(machine.number));
        (due.chunks(IDS_IN_ONE_READ))
            .for_each(|some| check_readings(machine, some, &mut verdicts, model));
        check_files(machine, &notes, model);
        machine.is_impaired.store(false, SeqCst);
    }
    for note in model.notes().iter_mut() {
        if let Some(verdict) = verdicts.get(&note.number) {
            note.closed = verdict.closed;
            if std::mem::take(&mut note.may_be_superseded) && verdict.is_hidden {
                note.superseded.learn(note.machine);
            }
        }
        note.speakers.clear();
        note.is_audited = true;
        for fact in [&mut note.saved, &mut note.superseded, &mut note.forgotten] {
            fact.spread();
        }
    }
}

/// `sync` does not wait for a retry that is far off, so it may take more than one.
fn sync(machine: &Machine, options: &[&str], model: &Model) {
    let mut command = machine.sandbox.command(&["sync", "--timeout", "60s"]);
    command.args(options);
    let mut said = String::new();
    for _ in 0..SYNC_TRIES {
        let mut process = Process::spawn(command.stdout(Stdio::piped()));
        let has_ended = || process.0.try_wait().unwrap();
        if wait_for("sync ends", LONGEST_SYNC, has_ended).success() {
            return;
        }
        said = io::read_to_string(process.0.stdout.take().unwrap()).unwrap();
    }
    model.breach(format!("machine {} cannot sync: {said}", machine.number));
}

/// One processed document for each note: the note itself, or else its tombstone.
fn check_listing(documents: &[Document], notes: &[Note], model: &Model) {
    let mut by_id: HashMap<&str, Vec<&Document>> = HashMap::new();
    for document in documents {
        by_id.entry(id_in(document)).or_default().push(document);
    }
    by_id.retain(|_, found| {
        let is_note = !["mark--", "pages-"]
            .iter()
            .any(|it| found[0].name.starts_with(it));
        if !is_note && !matches!(found[..], [only] if only.status == "processed") {
            model.breach(format!("the server has doubled or not indexed {found:?}"));
        }
        is_note
    });
    for note in notes.iter().filter(|note| note.id.is_some()) {
        let (found, forgotten) = (by_id.remove(note.id()), note.forgotten.is_true());
        let is_right = |document: &Document| {
            document.status == "processed"
                && document.name.contains("~forgotten") == forgotten
                && (document.summary.contains(&note.marker()) != forgotten
                    || (note.is_anchored && !forgotten))
        };
        let fault = match found.as_deref() {
            None if note.is_private => continue,
            Some(_) if note.is_private => "has private",
            Some([only]) if is_right(only) => continue,
            None => "lacks",
            Some(_) if forgotten => "has more or less than the tombstone of",
            Some([_]) => "has not indexed",
            Some(_) => "has doubled",
        };
        model.breach(format!("the server {fault} {note}: {found:?}"));
    }
    for stray in by_id.values() {
        model.breach(format!(
            "the server has a note that nobody was told of: {stray:?}"
        ));
    }
}

fn id_in(document: &Document) -> &str {
    let stem = document.name.split('~').next().unwrap();
    stem.trim_end_matches(".md").rsplit('-').next().unwrap()
}

fn check_marks(documents: &[Document], notes: &[Note], model: &Model) {
    // A call that was killed may have made a mark whose id nobody knows.
    let names = String::from_iter(documents.iter().map(|it| it.name.as_str()));
    for note in (notes.iter()).filter(|note| note.is_private && names.contains(note.id())) {
        model.breach(format!("a name on the server speaks of private {note}"));
    }
    let held = HashSet::<&str>::from_iter(documents.iter().map(id_in));
    for (id, is_private) in model.marks.lock().unwrap().iter() {
        match (held.contains(id.as_str()), is_private) {
            (true, true) => model.breach(format!("the server has the private mark {id}")),
            (false, false) => model.breach(format!("the server lacks the mark {id}")),
            _ => {}
        }
    }
}

/// Every machine has one current version of each committed file, and the same one.
fn check_pages(
    server: &dyn Breakable,
    machines: &[Machine],
    pages: &BTreeMap<String, String>,
    model: &Model,
) {
    let (pattern, mut first) = (format!("{PAGES}*"), None);
    for machine in machines {
        let arguments = [
            "list",
            "--json",
            "--limit",
            "200",
            "--max-result-chars",
            "200000",
            "--source",
            &pattern,
        ];
        let listed = machine.sandbox.run(&arguments).json();
        let mut listed = listed["notes"].as_array().unwrap().clone();
        listed.sort_by_key(|note| note["id"].to_string());
        let ids = Vec::from_iter(listed.iter().map(|note| note["id"].clone()));
        let is_listed = |(file, text): (&String, &String)| {
            let is_held = machine.has_mirror || file.contains(&format!("/m{}", machine.number));
            !is_held || listed.iter().any(|note| note["opening"] == **text)
        };
        if listed.len() != pages.len()
            || !pages.iter().all(is_listed)
            || *first.get_or_insert(ids.clone()) != ids
        {
            let shown = listed
                .iter()
                .map(|it| format!("{} {}", it["id"], it["opening"]));
            let (number, shown) = (machine.number, Vec::from_iter(shown).join(", "));
            model.breach(format!("machine {number} has {shown} for {pages:?}"));
        }
    }
    let chunks = server.search(&format!("{DRAFT} Edition"));
    if let Some((name, _)) = chunks.iter().find(|(_, text)| text.contains(DRAFT)) {
        model.breach(format!("the server has the draft {name}"));
    }
}

/// A listing can be right and the chunks behind it wrong.
fn check_chunks(server: &dyn Breakable, note: &Note, model: &Model) {
    let opening: String = note.text.chars().take(1000).collect();
    let chunks = server.search(&format!("memory: id={}\n{opening}", note.id()));
    let is_found = chunks.iter().any(|(_, text)| text.contains(&note.marker()));
    match (is_found, note.forgotten.is_true() || note.is_private) {
        (true, true) => model.breach(format!(
            "the server's search finds forgotten or private {note}"
        )),
        (false, false) => model.breach(format!("the server's search does not find {note}")),
        _ => {}
    }
}

/// The mirror leaves chunks apart where a text repeats itself, and then they overlap.
fn are_all_of(text: &str, fragments: &serde_json::Value) -> bool {
    let mut fragments = fragments.as_array().unwrap().iter();
    let covered = fragments.try_fold(0, |covered, fragment| {
        let fragment = fragment.as_str().unwrap();
        let start = text.find(fragment).filter(|start| *start <= covered)?;
        Some(covered.max(start + fragment.len()))
    });
    covered == Some(text.len())
}

/// What the first machine to be asked has made of a note's marks.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Verdict {
    is_hidden: bool,
    closed: Closed,
}

fn check_readings(
    machine: &Machine,
    notes: &[&Note],
    verdicts: &mut HashMap<usize, Verdict>,
    model: &Model,
) {
    let mut arguments = vec!["read", "--json", "--max-result-chars", "200000"];
    arguments.extend(notes.iter().map(|note| note.id()));
    let readings = machine.sandbox.run(&arguments).json();
    for (place, note) in notes.iter().enumerate() {
        let reading = &readings["notes"][place];
        let verdict = Verdict {
            is_hidden: reading["state"] != "current",
            closed: if reading["status"] == "done" {
                Closed::Yes
            } else {
                Closed::No
            },
        };
        let agrees = *verdicts.entry(note.number).or_insert(verdict) == verdict;
        let is_as_marked = [Closed::Contested, verdict.closed].contains(&note.closed);
        if !(note.forgotten.is_true() || (agrees && is_as_marked)) {
            let (number, first) = (machine.number, verdicts[&note.number]);
            model.breach(format!(
                "machine {number} has {verdict:?} for {note}; the first has {first:?}, and the model {:?}",
                note.closed
            ));
        }
        let is_superseded =
            note.superseded.is_true() || (note.may_be_superseded && verdict.is_hidden);
        let state = match (note.forgotten.is_true(), is_superseded) {
            (true, _) => "forgotten",
            (_, true) => "superseded",
            _ => "current",
        };
        let fragments = &reading["fragments"];
        let has_right_text = if note.forgotten.is_true() {
            markers_in(&reading.to_string()).is_empty()
        } else if note.machine == machine.number {
            fragments[0] == note.text
        } else if reading["whole"] == true {
            are_all_of(&note.text, fragments)
        } else {
            // The mirror may have gaps, but the listing gives every note's opening.
            !machine.has_mirror || fragments.to_string().contains(&note.marker())
        };
        let is_trashed = reading["state"] == "trashed" && state == "superseded";
        if (reading["state"] != state && !is_trashed) || !has_right_text {
            let number = machine.number;
            model.breach(format!(
                "machine {number} misreads {state} {note}: {reading}"
            ));
        }
    }
}

fn check_files(machine: &Machine, notes: &[Note], model: &Model) {
    let mut databases = 0;
    for path in machine.sandbox.files() {
        // A side file goes when its last user does.
        let bytes = fs::read(&path).unwrap_or_default();
        // The activity log has the agents' own queries, which are bare markers.
        let held = markers_in(&String::from_utf8_lossy(&bytes).replace("\"query\":\"uq", ""));
        let held = held.iter().filter_map(|number| notes.get(*number));
        for note in held.filter(|note| note.forgotten.is_true() || !note.may_be_on(machine.number))
        {
            model.breach(format!(
                "{} holds forgotten or private {note}",
                path.display()
            ));
        }
        if path.extension().is_some_and(|extension| extension == "db") {
            databases += 1;
            if let Err(fault) = check_database(&path) {
                model.breach(format!(
                    "the journal of machine {} is damaged: {fault}",
                    machine.number
                ));
            }
        }
    }
    assert!(databases > 0, "machine {} has no journal", machine.number);
}

fn check_database(path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("INSERT INTO block_terms (block_terms) VALUES ('integrity-check')")?;
    for check in DATABASE_CHECKS {
        let verdict: String = connection.query_row(check, [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(format!("{verdict} from {check}").into());
        }
    }
    Ok(())
}
