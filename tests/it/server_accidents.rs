//! A server that is wiped, restored, busy or without its store is never taken for an empty memory.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::scenarios::holds_exactly;
use crate::support::expect::{omits, says};
use crate::support::fake::{Fake, Fault, Route, Stage, Version};
use crate::support::mcp::saved_id;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

const LOSS: &str = "no longer lists";

fn save(machine: &Sandbox, text: &str) -> String {
    saved_id(&machine.run(&["save", text]).ok())
}

fn plant_reports(fake: &Fake, count: usize) {
    (0..count)
        .for_each(|n| fake.plant(&format!("report-{n}.md"), &format!("Ibis{n} needs a VPN.")));
}

fn sorted_texts(fake: &Fake) -> Vec<(String, String)> {
    let mut texts = fake.texts();
    texts.sort();
    texts
}

#[test]
fn a_store_that_is_down_hides_and_erases_nothing() {
    let fake = Fake::start();
    fake.plant(
        "long.md",
        &format!("{}Zanzibar ends it.", "Filler goes on. ".repeat(40)),
    );
    let machine = Sandbox::on(&fake);
    save(&machine, "The cache is Redis.");
    machine.run(&["sync"]).ok();

    fake.set_store_down(true);
    says(&machine.run(&["sync"]).ok(), &[LOSS, "2 notes"]);
    says(
        &machine.run(&["search", "cache Zanzibar"]).ok(),
        &[LOSS, "Redis", "ends it"],
    );
    says(&machine.run(&["status"]).stdout, &[LOSS]);
    says(&machine.run(&["doctor"]).stdout, &[LOSS]);

    fake.set_store_down(false);
    let searches = fake.requests(Route::Retrieve).len();
    let report = machine.run(&["sync", "--json"]).json();
    assert_eq!(
        (&report["missing"], &report["mirror"]["whole"]),
        (&json!(0), &json!(1))
    );
    assert_eq!(
        fake.requests(Route::Retrieve).len(),
        searches,
        "nothing is mirrored again"
    );
    assert_eq!(fake.requests(Route::Insert).len(), 1);
}

#[test]
fn a_mirror_refills_a_wiped_server_when_the_author_is_gone() {
    for version in Version::ALL {
        let fake = Fake::start_version(version);
        let (author, reader) = (Sandbox::on(&fake), Sandbox::on(&fake));
        let old = save(&author, "The cache is Memcached.");
        let long: String = (0..400)
            .map(|n| format!("Step {n} of R&D is done.\n"))
            .collect();
        author
            .run(&["save", long.trim(), "--supersedes", &old])
            .ok();
        fake.plant("guide.md", "Another tool's guide.");
        author.run(&["sync"]).ok();
        reader.run(&["sync"]).ok();
        let before = sorted_texts(&fake);

        fake.wipe();
        assert_eq!(reader.run(&["sync", "--json"]).json()["lost"], 3);
        says(&reader.run(&["export"]).ok(), &["Step 399"]);
        omits(&reader.run(&["sync", "--restore"]).ok(), &[LOSS]);
        assert_eq!(sorted_texts(&fake), before, "{version:?}");
    }
}

#[test]
fn a_few_deletions_are_followed_and_many_are_doubted_until_the_owner_agrees() {
    let fake = Fake::start();
    plant_reports(&fake, 30);
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    let search = |word| machine.run(&["search", word, "--mode", "instant"]).ok();

    fake.remove("report-29.md");
    omits(&machine.run(&["sync"]).ok(), &[LOSS]);
    omits(&search("ibis29"), &["VPN"]);

    (0..12).for_each(|n| fake.remove(&format!("report-{n}.md")));
    says(&machine.run(&["sync"]).ok(), &[LOSS, "12 notes"]);
    says(&search("ibis7"), &["Ibis7 needs"]);

    machine.run(&["mirror", "clear"]).ok();
    omits(&machine.run(&["sync"]).ok(), &[LOSS]);
    assert!(machine.files_holding("Ibis7 needs").is_empty());
    says(&search("ibis20"), &["Ibis20 needs"]);
}

#[test]
fn a_machine_without_a_mirror_is_told_of_a_wipe_too() {
    let fake = Fake::start();
    plant_reports(&fake, 3);
    let machine = Sandbox::on(&fake).env("LIGHTRAG_MCP_MIRROR", "off");
    machine.run(&["sync"]).ok();
    let mut agent = machine.env("LIGHTRAG_SEARCH_DEADLINE", "15").mcp();
    says(&agent.search("giraffes"), &["No match"]);
    fake.wipe();
    let reply = agent.search("ibis1");
    says(&reply, &[LOSS, "proves nothing"]);
    omits(&reply, &["No match"]);
}

#[test]
fn an_empty_graph_is_doubted_once_notes_are_indexed() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    let gap = |arguments: &[&str]| machine.run(arguments).json()["graph_missing"]["code"].clone();
    assert!(gap(&["graph", "Billing", "--json"]).is_null());
    save(&machine, "Billing uses Redis.");
    machine.run(&["sync"]).ok();
    assert!(gap(&["graph", "Zanzibar", "--json"]).is_null());

    fake.wipe();
    assert_eq!(gap(&["graph", "Billing", "--json"]), "empty_graph");
    assert_eq!(gap(&["graph", "--json"]), "empty_graph");
    omits(&machine.run(&["graph", "Billing"]).stdout, &["No entity"]);
}

#[test]
fn a_running_gateway_deletes_again_what_a_backup_brings_back() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    let secret = save(&machine, "The walrus account is at 12 Elm Street.");
    // More than the page of latest changes holds.
    plant_reports(&fake, 12);
    machine.run(&["sync"]).ok();
    fake.back_up();
    machine.run(&["forget", &secret]).ok();
    machine.run(&["sync"]).ok();
    fake.restore();

    let mut agent = machine.mcp();
    eventually("only its tombstone is there", || {
        omits(&agent.search("walrus account"), &["Elm Street"]);
        let texts = format!("{:?}", fake.texts());
        texts.contains("~forgotten") && !texts.contains("Elm Street")
    });
}

#[test]
fn a_note_that_a_backup_holds_unfinished_is_indexed_again() {
    let fake = Fake::start();
    fake.hold(Stage::Indexing);
    let machine = Sandbox::on(&fake);
    let id = save(&machine, "The cache is Redis.");
    eventually("it has arrived", || !fake.documents().is_empty());
    fake.back_up();
    fake.release(Stage::Indexing);
    machine.run(&["sync"]).ok();
    fake.restore();
    machine.run(&["sync"]).ok();
    holds_exactly(&fake, &[id]);
}

#[test]
fn a_listing_converges_while_teammates_write_between_its_pages() {
    let fake = Fake::start();
    plant_reports(&fake, 900);
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    fake.remove("report-7.md");
    fake.fail(Route::List, Fault::Delay(Duration::from_millis(50)));
    let is_over = AtomicBool::new(false);
    let sync = thread::scope(|threads| {
        threads.spawn(|| {
            for n in (0..2000).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                fake.plant(&format!("new-{n}.md"), &format!("News {n}."));
                thread::sleep(Duration::from_millis(25));
            }
        });
        let sync = machine.run(&["sync"]);
        is_over.store(true, Ordering::Relaxed);
        sync
    });
    omits(&sync.ok(), &[LOSS]);
    let found = machine
        .run(&["search", "ibis7 ibis8", "--mode", "instant"])
        .ok();
    says(&found, &["Ibis8 needs"]);
    omits(&found, &["Ibis7 needs"]);
}

#[test]
fn notes_are_delivered_while_the_listing_fails() {
    let fake = Fake::start();
    fake.fail(Route::List, Fault::Status(500));
    let machine = Sandbox::on(&fake);
    machine.write("late.md", "The cache is Redis.");
    machine.run(&["import", "late.md"]).ok();
    let sync = machine.run(&["sync", "--json"]);
    assert_eq!((sync.code, &sync.json()["delivered"]), (Some(1), &json!(1)));
}

#[test]
fn an_older_server_is_believed_only_once_it_has_stored_the_chunks() {
    for version in [Version::V1_4_16, Version::V1_5_4] {
        let fake = Fake::start_version(version);
        fake.hold(Stage::Indexing);
        let machine = Sandbox::on(&fake);
        let id = save(&machine, "The cache is Redis.");
        // With no outage for the outbox to notice.
        fake.kill_before_flush();
        fake.release(Stage::Indexing);
        fake.revive();
        assert_eq!(fake.search("Redis"), []);
        machine.run(&["sync"]).ok();
        holds_exactly(&fake, &[id]);
        assert_eq!(fake.search("Redis").len(), 1, "{version:?}");
    }
}
