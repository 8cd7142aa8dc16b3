//! Saving and finding with no server, and what becomes of the journal's file.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::scenarios::holds_exactly;
use crate::support::expect::{omits, says};
use crate::support::fake::Fake;
use crate::support::mcp::saved_id;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;

pub fn journal_file(machine: &Sandbox) -> PathBuf {
    let is_journal = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "db");
    machine.files().into_iter().find(is_journal).unwrap()
}

#[test]
fn a_note_is_found_at_once_by_another_process_however_it_is_asked_for() {
    let machine = Sandbox::offline();
    let (mut writer, mut reader) = (machine.mcp(), machine.mcp());
    let cases = [
        ("We are migrating the invoices.", "invoice migration"),
        ("Платёжные шлюзы переехали.", "платежный шлюз"),
        ("数据库使用主从复制。", "复制"),
        ("東京のサーバーを停止した。", "サーバー"),
        ("Le café est fermé.", "CAFE"),
        ("Set max_pool_size to 8.", "pool size"),
        ("Call retryWithBackoff first.", "backoff"),
        ("The bug is in src/db.rs today.", "db.rs"),
        ("The engine is written in C++.", "C++"),
        ("Pinned to v1.5.4 for now.", "\"1.5.4\" AND (NEAR* ^-:"),
        ("To be or not to be.", "to be or not"),
    ];
    let ids = cases.map(|(text, _)| writer.save(text));
    for ((text, query), id) in cases.iter().zip(ids) {
        let reply = reader.search(query);
        says(reply.lines().nth(2).unwrap(), &[&id]);
        says(&reply, &[text]);
        omits(&reply, &["LightRAG", "Stuck"]);
    }
    says(&reader.search("?!*"), &["No match"]);
}

#[test]
fn repeating_a_save_is_harmless_while_its_note_is_current() {
    let mut agent = Sandbox::offline().env("LIGHTRAG_MCP_LANG", "ru").mcp();
    let first = agent.save("The cache is Redis.");
    assert_eq!(agent.save("The cache is Redis."), first);
    assert_ne!(
        agent.save_with(json!({"text": "The cache is Redis.", "source": "other"})),
        first
    );
    let replacement = json!({"text": "The cache is Valkey.", "supersedes": [first]});
    assert_eq!(
        agent.save_with(replacement.clone()),
        agent.save_with(replacement)
    );
    assert_ne!(agent.save("The cache is Redis."), first);
}

#[test]
fn blank_and_oversized_notes_are_refused_and_the_largest_is_kept_whole() {
    let mut agent = Sandbox::offline().mcp();
    for text in [" \n\t", "\u{feff}\u{0}"] {
        says(
            &agent.call("memory_save", json!({"text": text})).error(),
            &["text"],
        );
    }
    let largest = format!("{} needle", "я".repeat(((1 << 20) - 8) / 2));
    says(
        &agent
            .call("memory_save", json!({"text": format!("{largest}xx")}))
            .error(),
        &["MiB"],
    );
    let id = agent.save(&largest);
    says(&agent.search("needle"), &[&id, "needle"]);
}

#[test]
fn credentials_reach_neither_the_disk_nor_the_server() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    let commit = "9fceb02d0ae598e95dc970b74767f19372d61af8";
    let text = format!(
        "Since {commit} use postgres://app:hunter2secret@db/main or jdbc:mysql://db/x?user=a&password=hunter2secret"
    );
    let project = "https://app:hunter2secret@git.example/shop";
    says(
        &machine.run(&["save", &text, "--project", project]).ok(),
        &["masked"],
    );
    machine.run(&["sync"]).ok();
    assert!(machine.files_holding("hunter2secret").is_empty());
    says(&fake.texts()[0].1, &[commit]);
    omits(&fake.texts()[0].1, &["hunter2secret"]);

    let trusting = Sandbox::offline().env("LIGHTRAG_MCP_MASK_SECRETS", "off");
    trusting.run(&["save", &text]).ok();
    says(&trusting.run(&["search", commit]).ok(), &["hunter2secret"]);
}

#[test]
fn a_damaged_or_newer_journal_is_left_alone_and_search_goes_on() {
    let damage: fn(&PathBuf) = |file| fs::write(file, [b'x'; 8192]).unwrap();
    let upgrade: fn(&PathBuf) = |file| {
        rusqlite::Connection::open(file)
            .unwrap()
            .pragma_update(None, "user_version", 99)
            .unwrap();
    };
    for (spoil, cause) in [(damage, "damaged"), (upgrade, "newer")] {
        let fake = Fake::start();
        fake.plant("queue.md", "The queue is Kafka.");
        let machine = Sandbox::on(&fake);
        machine.run(&["save", "The cache is Redis."]).ok();
        let file = journal_file(&machine);
        spoil(&file);
        let before = fs::read(&file).unwrap();
        let mut agent = machine.mcp();
        says(
            &agent.call("memory_save", json!({"text": "Lost?"})).error(),
            &["not saved", cause],
        );
        says(
            &agent.search("which queue"),
            &["The queue is Kafka.", "journal"],
        );
        agent.close();
        assert!(fs::read(&file).unwrap() == before);
    }
}

#[test]
fn a_data_folder_that_cannot_be_made_is_no_success() {
    let machine = Sandbox::offline();
    let blocked = machine.write("a-file", "").join("data");
    let outcome = machine
        .env("LIGHTRAG_MCP_DATA_DIR", blocked)
        .run(&["save", "Lost?"]);
    assert_eq!(outcome.code, Some(1));
    says(&outcome.stderr, &["not saved"]);
}

#[cfg(unix)]
#[test]
fn the_journal_is_private_and_a_deleted_one_takes_no_more_notes() {
    use std::os::unix::fs::PermissionsExt;
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    agent.save("The cache is Redis.");
    let folder = journal_file(&machine).parent().unwrap().to_owned();
    for path in machine.files().iter().chain([&folder]) {
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{path:?}"
        );
    }
    fs::remove_dir_all(folder).unwrap();
    let id = agent.save("The queue is Kafka.");
    agent.process.kill();
    says(&machine.run(&["read", &id]).ok(), &["Kafka"]);
}

#[test]
fn each_server_has_its_journal_and_notes_move_only_on_request() {
    let (work, personal) = (Fake::start(), Fake::start());
    work.kill();
    let at_work = Sandbox::on(&work);
    let id = saved_id(&at_work.run(&["save", "The cache is Redis."]).ok());
    let respelled = format!("{}/", work.url().replace("127.0.0.1", "localhost"));
    at_work
        .clone()
        .env("LIGHTRAG_URL", respelled)
        .run(&["read", &id])
        .ok();

    let at_home = at_work.clone().env("LIGHTRAG_URL", personal.url());
    at_home.run(&["sync"]).ok();
    assert_eq!(personal.documents(), []);
    for command in [&["status"][..], &["search", "cache"]] {
        says(&at_home.run(command).ok(), &["move --from"]);
    }
    assert_eq!(at_home.run(&["move", "--from", "elsewhere"]).code, Some(1));
    at_home.run(&["move", "--from", &work.url()]).ok();
    says(&at_home.run(&["save", "The cache is Redis."]).ok(), &[&id]);
    at_home.run(&["sync"]).ok();
    holds_exactly(&personal, &[id]);
    omits(&at_home.run(&["status"]).ok(), &["move --from"]);
}

#[test]
fn a_named_journal_follows_a_server_that_moves() {
    let (old, new) = (Fake::start(), Fake::start());
    old.kill();
    let machine = Sandbox::on(&old).env("LIGHTRAG_MCP_JOURNAL", "Team A");
    let id = saved_id(&machine.run(&["save", "The cache is Redis."]).ok());
    machine.env("LIGHTRAG_URL", new.url()).run(&["sync"]).ok();
    holds_exactly(&new, &[id]);
}

#[cfg(unix)]
#[test]
fn a_journal_moved_aside_under_a_running_gateway_keeps_its_notes() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    let id = agent.save("The cache is Redis.");
    let (file, aside) = (journal_file(&machine), machine.home().join("aside"));
    fs::rename(&file, &aside).unwrap();
    agent.save("The queue is Kafka.");
    agent.close();
    fs::rename(aside, file).unwrap();
    says(&machine.run(&["read", &id]).ok(), &["Redis"]);
}

#[test]
fn half_an_emoji_does_not_lose_the_call() {
    let mut agent = Sandbox::offline().mcp();
    let text = r"whole \ud83d\ude00, cut \ud83d, path C:\\ud83d";
    let call = format!(r#"{{"name":"memory_save","arguments":{{"text":"{text}"}}}}"#);
    agent.send_bytes(
        format!(r#"{{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{call}}}"#) + "\n",
    );
    agent.response(&json!("a"));
    says(
        &agent.search("whole"),
        &["whole 😀, cut \u{fffd}, path C:\\ud83d"],
    );
}
