//! A journal with bad pages, a full disk and a read-only folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::journal::journal_file;
use crate::support::expect::{omits, says};
use crate::support::fake::Fake;
use crate::support::mcp::saved_id;
#[cfg(target_os = "linux")]
use crate::support::mcp::{Handshake, Mcp};
#[cfg(unix)]
use crate::support::sandbox::BINARY;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

const NOTES: usize = 150;
const PAGE: usize = 4096;

fn text(n: usize) -> String {
    let repeats = if n.is_multiple_of(50) { 400 } else { 12 };
    format!("Note marker{n}. ")
        + format!("The service {n} has a cache. ")
            .repeat(repeats)
            .trim()
}

fn filled() -> Sandbox {
    let machine = Sandbox::offline();
    let line = |n| json!({"text": text(n), "source": format!("s{n}")}).to_string() + "\n";
    let lines: String = (0..NOTES).map(line).collect();
    machine.run_with_input(&["import", "-"], lines).ok();
    machine
}

/// The numbers of a table's pages of rows, with the log written into the file.
fn leaves(file: &Path, table: &str) -> Vec<usize> {
    let connection = Connection::open(file).unwrap();
    connection
        .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        .unwrap();
    let sql = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf'";
    let mut pages = connection.prepare(sql).unwrap();
    let pages = pages.query_map([table], |row| row.get(0)).unwrap();
    pages.map(Result::unwrap).collect()
}

fn overwrite(file: &Path, page: usize, byte: impl FnMut() -> u8) {
    let mut bytes = fs::read(file).unwrap();
    bytes[(page - 1) * PAGE..page * PAGE].fill_with(byte);
    fs::write(file, bytes).unwrap();
}

pub fn spoil(machine: &Sandbox, table: &str) {
    let file = journal_file(machine);
    overwrite(&file, leaves(&file, table)[0], || 0);
}

fn exported_texts(machine: &Sandbox) -> BTreeSet<String> {
    let note = |line| serde_json::from_str::<Value>(line).unwrap();
    let lines = machine.run(&["export"]).ok();
    let text = |line| note(line)["text"].as_str().unwrap().to_owned();
    lines.lines().map(text).collect()
}

fn all_texts() -> BTreeSet<String> {
    (0..NOTES).map(text).collect()
}

#[track_caller]
fn doctor_finds_damage(machine: &Sandbox) {
    let outcome = machine.run(&["doctor"]);
    assert_eq!(outcome.code, Some(1));
    says(&outcome.stdout, &["damaged", "lightrag-memory repair"]);
}

#[test]
fn doctor_sees_a_bad_page_of_the_index_and_export_rebuilds_it() {
    for table in ["blocks", "block_terms_data", "notes_by_date", "marks"] {
        let machine = filled();
        spoil(&machine, table);
        doctor_finds_damage(&machine);
        assert!(exported_texts(&machine) == all_texts(), "{table}");
        machine.run(&["doctor"]).ok();
        says(&machine.run(&["repair"]).ok(), &["sound"]);
    }
}

#[test]
fn a_search_that_meets_a_damaged_index_has_it_rebuilt() {
    let machine = filled();
    spoil(&machine, "block_terms_idx");
    machine.run(&["search", "marker7"]);
    says(
        &machine.run(&["search", "marker7"]).ok(),
        &["Note marker7."],
    );

    spoil(&machine, "block_terms_idx");
    let mut agent = machine.mcp();
    eventually("the gateway has rebuilt the index", || {
        let reply = agent.call("memory_search", json!({"query": "marker7"}));
        reply.text.contains("Note marker7.")
    });
}

#[test]
fn repair_takes_a_text_from_the_index_and_keeps_the_old_file_under_a_running_gateway() {
    let machine = filled().erasing();
    spoil(&machine, "journal");
    let damaged = fs::read(journal_file(&machine)).unwrap();
    let mut agent = machine.mcp();
    agent.search("marker7");
    let report = machine.run(&["repair", "--json"]).json();
    assert_eq!(
        (&report["notes"], &report["lost"]),
        (&json!(NOTES), &json!([]))
    );
    let kept = fs::read(report["kept"].as_str().unwrap()).unwrap();
    assert!(kept[PAGE..] == damaged[PAGE..]);
    assert!(exported_texts(&machine) == all_texts());

    let id = agent.save("The queue is Kafka.");
    says(&machine.run(&["read", &id]).ok(), &["Kafka"]);
    let forgotten = agent.call("memory_forget", json!({"id": id})).ok();
    says(&forgotten, &["may still be", ".damaged-"]);
}

#[test]
fn repair_names_the_notes_that_it_could_not_read() {
    let machine = filled();
    let file = journal_file(&machine);
    let pages = [leaves(&file, "journal")[1]];
    let blocks = leaves(&file, "blocks");
    for page in pages.iter().chain(&blocks[..10]) {
        overwrite(&file, *page, || 0);
    }
    says(
        &machine.run(&["export"]).stderr,
        &["lightrag-memory repair"],
    );
    let report = machine.run(&["repair", "--json"]).json();
    let source = |note: &Value| text(note["source"].as_str().unwrap()[1..].parse().unwrap());
    let lost: BTreeSet<_> = report["lost"]
        .as_array()
        .unwrap()
        .iter()
        .map(source)
        .collect();
    assert!(!lost.is_empty());
    assert!(&all_texts() - &exported_texts(&machine) == lost);
}

#[test]
fn repair_finds_the_notes_in_a_file_that_has_lost_its_first_page() {
    let machine = filled();
    let old = saved_id(&machine.run(&["save", "The cache is Redis."]).ok());
    machine
        .run(&["save", "The cache is Valkey.", "--supersedes", &old])
        .ok();
    let file = journal_file(&machine);
    leaves(&file, "notes");
    overwrite(&file, 1, || b'x');
    doctor_finds_damage(&machine);
    says(
        &machine.run(&["repair"]).ok(),
        &["salvaged: 152.", "read: 0."],
    );
    assert!(exported_texts(&machine).is_superset(&all_texts()));
    omits(&machine.run(&["search", "Redis"]).ok(), &["is Redis"]);
}

#[test]
fn one_bad_page_of_rows_loses_no_detail_of_a_note() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    let old =
        agent.save_with(json!({"text": "The port is 80.", "project": "shop", "pinned": true}));
    agent.save_with(json!({"text": "No port now.", "status": "retracted", "supersedes": [old]}));
    agent.save_with(json!({"text": "Renew the lease.", "kind": "task", "private": true}));
    drop(agent);
    let export = || machine.run(&["export", "--private"]).ok();
    let before = export();
    spoil(&machine, "notes");
    let report = machine.run(&["repair", "--json"]).json();
    assert_eq!(report["without_details"], json!([]));
    assert_eq!(before.lines().count(), 3);
    assert_eq!(export(), before);
}

#[test]
fn a_folder_is_still_followed_after_the_page_that_says_so_is_lost() {
    let machine = Sandbox::offline();
    machine.write("docs/port.md", "The port is 80.");
    machine.run(&["import", "docs", "--follow"]).ok();
    spoil(&machine, "followed");
    machine.run(&["repair"]).ok();
    machine.write("docs/port.md", "The port is 9090.");
    machine.run(&["sync"]).ok();
    says(&machine.run(&["search", "port"]).ok(), &["9090"]);
}

#[test]
fn a_mark_whose_row_is_lost_still_holds_after_repair() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    let id = agent.save("The cache is Redis.");
    agent.call("memory_forget", json!({"id": id})).ok();
    drop(agent);
    spoil(&machine, "notes_spare");
    spoil(&machine, "notes");
    says(&machine.run(&["repair"]).ok(), &["salvaged: 1."]);
    omits(&machine.run(&["search", "cache"]).ok(), &["Redis"]);
    says(&machine.run(&["list", "--state", "trashed"]).ok(), &[&id]);
}

#[cfg(unix)]
#[test]
fn every_copy_that_a_repair_makes_is_named_so_that_forget_would_report_it() {
    for has_lost_its_header in [false, true] {
        let machine = filled();
        let file = journal_file(&machine);
        spoil(&machine, "journal");
        if has_lost_its_header {
            overwrite(&file, 1, || b'x');
        }
        let names = || {
            let entries = fs::read_dir(file.parent().unwrap()).unwrap().flatten();
            BTreeSet::from_iter(entries.map(|it| it.file_name().into_string().unwrap()))
        };
        let mut seen = BTreeSet::new();
        std::thread::scope(|scope| {
            let repair = scope.spawn(|| machine.run(&["repair"]).ok());
            while !repair.is_finished() {
                seen.extend(names());
            }
        });
        let stem = file.file_stem().unwrap().to_str().unwrap();
        for name in seen {
            assert!(name.starts_with(stem), "{name}");
            assert!(
                !name.contains("draft") || name.contains(".damaged-"),
                "{name}"
            );
        }
    }
}

#[test]
fn whichever_pages_are_bad_repair_leaves_a_sound_journal_and_hides_no_loss() {
    let machine = filled();
    let file = journal_file(&machine);
    leaves(&file, "notes");
    let sound = fs::read(&file).unwrap();
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let length = if seed % 4 == 3 {
            sound.len() * 3 / 4
        } else {
            sound.len()
        };
        fs::write(&file, &sound[..length]).unwrap();
        for _ in 0..3 {
            let page = random.usize(1..=length / PAGE);
            overwrite(&file, page, || random.u8(..) * (seed % 2) as u8);
        }
        let report = machine.run(&["repair", "--json"]).json();
        assert!(report["error"].is_null(), "seed {seed}: {report}");
        machine.run(&["doctor"]).ok();
        let missing = (&all_texts() - &exported_texts(&machine)).len();
        let counted = report["lost"].as_array().map_or(0, Vec::len);
        assert!(
            missing == counted || report["may_have_lost_more"] == true,
            "seed {seed}: {missing} are missing: {report}"
        );
    }
}

#[test]
fn a_journal_cut_to_nothing_is_reported_and_its_notes_come_back_from_the_server() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    let id = saved_id(&machine.run(&["save", "The cache is Redis."]).ok());
    machine.run(&["sync"]).ok();
    let file = journal_file(&machine);
    leaves(&file, "notes");
    fs::write(&file, "").unwrap();
    says(
        &machine.run(&["save", "Lost?"]).stderr,
        &["not saved", "cut to nothing"],
    );
    doctor_finds_damage(&machine);
    says(
        &machine.run(&["repair"]).ok(),
        &["salvaged: 0.", "may be lost", "sync"],
    );
    machine.run(&["sync"]).ok();
    says(&machine.run(&["read", &id]).ok(), &["Redis"]);
}

#[test]
fn repair_finds_the_latest_saves_in_the_log_of_a_journal_cut_to_nothing() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    agent.save("The cache is Redis.");
    let file = journal_file(&machine);
    let log = file.with_extension("db-wal");
    let as_after_a_kill = fs::read(&log).unwrap();
    drop(agent);
    fs::write(&file, "").unwrap();
    fs::write(&log, as_after_a_kill).unwrap();
    says(&machine.run(&["repair"]).ok(), &["salvaged: 1."]);
    says(&machine.run(&["search", "cache"]).ok(), &["Redis"]);
}

#[test]
fn a_note_that_repair_took_for_private_is_forgotten_on_the_server_that_gets_it_back() {
    let fake = Fake::start();
    let (machine, teammate) = (Sandbox::on(&fake), Sandbox::on(&fake));
    let saved = machine.run(&["save", "The gate word is wombat.", "--json"]);
    let id = saved.json()["id"].as_str().unwrap().to_owned();
    machine.run(&["sync"]).ok();
    teammate.run(&["sync"]).ok();
    fake.wipe();
    machine.run(&["sync"]);
    spoil(&machine, "notes_spare");
    spoil(&machine, "notes");
    machine.run(&["repair"]);
    machine.run(&["forget", &id]);

    teammate.run(&["sync", "--restore"]).ok();
    assert!(fake.documents()[0].summary.contains("wombat"));
    machine.run(&["sync"]).ok();
    let documents = fake.documents();
    assert!(
        matches!(&documents[..], [only] if only.name.contains("~forgotten")),
        "{documents:?}"
    );
}

#[test]
fn the_last_copy_of_a_lost_note_is_not_rebuilt_away() {
    let fake = Fake::start();
    for n in 0..12 {
        fake.plant(&format!("{n}.md"), &text(n + 1));
    }
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    fake.wipe();
    machine.run(&["sync"]);
    spoil(&machine, "blocks");
    machine.run(&["export"]);
    doctor_finds_damage(&machine);
    assert_eq!(machine.run(&["repair", "--json"]).json()["repaired"], true);
}

/// The disk is a small tmpfs that only the gateway sees, which takes user namespaces.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_refuses_saves_by_name_and_loses_nothing() {
    let machine = Sandbox::offline().in_folder("disk");
    let disk = machine.home().join("disk");
    let on_small_disk = |program: &str| {
        let script = r#"mount -t tmpfs -o size=4m none "$HOME" && exec "$0""#;
        let mut command = std::process::Command::new("unshare");
        command
            .args(["-rm", "sh", "-c", script, program])
            .env_clear();
        command.envs([("PATH", "/usr/bin:/bin"), ("LIGHTRAG_URL", "off")]);
        command.env("HOME", &disk);
        command
    };
    let mut agent = Mcp::spawn(on_small_disk(BINARY));
    agent.shake_hands(Handshake::Initialize);
    let first = agent.save("The cache is Redis.");
    let ballast = format!(
        "/proc/{}/root{}/ballast",
        agent.process.0.id(),
        disk.display()
    );
    fs::write(&ballast, vec![1; 8 << 20]).unwrap_err();

    let refusal = agent.call("memory_save", json!({"text": text(0)})).error();
    says(&refusal, &["not saved", "disk is full"]);
    says(&agent.search("cache"), &[&first]);
    omits(&agent.search("marker0"), &["marker0."]);
    fs::remove_file(ballast).unwrap();
    let second = agent.save(&text(0));
    says(&agent.search("cache"), &[&first, &second]);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_refuses_saves_by_name_and_works_again_once_it_is_mended() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;

    let machine = Sandbox::offline();
    // Permissions do not bind root.
    let is_root = machine.home().metadata().unwrap().uid() == 0;
    let nobody = is_root.then_some(65534);
    chown(machine.home(), nobody, None).unwrap();
    let program = machine.home().join("program");
    fs::copy(BINARY, &program).unwrap();
    let run = |arguments: &[&str]| {
        let mut command = std::process::Command::new(&program);
        command
            .args(arguments)
            .env_clear()
            .current_dir(machine.home());
        command
            .env("HOME", machine.home())
            .env("LIGHTRAG_URL", "off");
        nobody.map(|user| command.uid(user));
        let output = command.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let id = saved_id(&run(&["save", "The cache is Redis."]));
    let file = journal_file(&machine);
    for path in [file.parent().unwrap(), &file] {
        let usual = path.metadata().unwrap().permissions();
        let side_files = ["db-wal", "db-shm"].map(|kind| file.with_extension(kind));
        eventually("the log is gone", || {
            leaves(&file, "notes");
            !side_files.iter().any(|side| side.exists())
        });
        fs::set_permissions(path, fs::Permissions::from_mode(0o500)).unwrap();
        says(&run(&["save", "Lost?"]), &["not saved", "read-only"]);
        says(&run(&["doctor"]), &["FAILED", "read-only"]);
        fs::set_permissions(path, usual).unwrap();
        says(&run(&["read", &id]), &["Redis"]);
    }
    says(&run(&["save", "The queue is Kafka."]), &["id: "]);
}
