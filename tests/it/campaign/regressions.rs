//! Single faults, each played out in a fixed order.

use std::thread;

use serde_json::{Value, json};

use crate::scenarios::holds_exactly;
use crate::support::fake::{Fake, Fault, Route, Stage, Version};
use crate::support::mcp::saved_id;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

/// Nothing but the deadline can end these searches within the test's patience.
#[test]
fn searches_answer_while_the_server_hangs_for_ever() {
    let fake = Fake::start();
    fake.fail(Route::Any, Fault::Hang);
    let machine = Sandbox::on(&fake)
        .env("LIGHTRAG_SEARCH_DEADLINE", "0.1")
        .env("LIGHTRAG_SEARCH_TIMEOUT", "600");
    let mut gateway = machine.mcp();
    gateway.save("Billing uses PostgreSQL.");
    for _ in 0..20 {
        assert!(gateway.search("billing").contains("PostgreSQL"));
    }
}

#[test]
fn a_note_left_processed_without_its_chunks_is_sent_again() {
    for version in [Version::V1_4_16, Version::V1_5_4] {
        let fake = Fake::start_version(version);
        fake.hold(Stage::Indexing);
        let machine = Sandbox::on(&fake);
        let mut gateway = machine.mcp();
        let id = gateway.save("The cache is Redis.");
        eventually("it is accepted", || {
            let status = gateway.call("memory_status", json!({"track_id": id}));
            status.ok().contains("accepted")
        });
        fake.kill_before_flush();
        eventually("the outage is noticed", || {
            let waiting = machine.run(&["list", "--state", "undelivered", "--json"]);
            !waiting.json()["notes"][0]["delivery"]["trouble"].is_null()
        });
        fake.release(Stage::Indexing);
        fake.revive();
        machine.run(&["sync"]).ok();
        holds_exactly(&fake, &[id]);
        assert_eq!(fake.search("Redis").len(), 1, "{version:?}");
    }
}

#[test]
fn a_late_listing_does_not_take_a_repaired_note_for_missing() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    fake.set_llm_down(true);
    let id = saved_id(&machine.run(&["save", "The cache is Redis."]).ok());
    machine.run(&["sync", "--timeout", "1s"]);
    fake.set_llm_down(false);
    // As in the middle of a repair.
    for document in fake.documents() {
        fake.remove(&document.name);
    }
    let report = sync_with_a_late_listing(&fake, &machine, || {});
    assert_eq!(report["missing"], 0, "{report}");
    holds_exactly(&fake, &[id]);
}

#[test]
fn a_late_listing_does_not_leave_a_document_unindexed_for_good() {
    let fake = Fake::start();
    fake.hold(Stage::Indexing);
    let (elsewhere, text) = (Sandbox::on(&fake), "The cache is Redis. ".repeat(30));
    let mut author = elsewhere.mcp();
    let id = author.save(&text);
    eventually("it is listed", || !fake.documents().is_empty());
    author.process.kill();
    let machine = Sandbox::on(&fake);
    sync_with_a_late_listing(&fake, &machine, || {
        fake.release(Stage::Indexing);
        // More than the page of latest changes holds.
        (0..12).for_each(|n| fake.plant(&format!("{n}.md"), &format!("Document {n}.")));
    });
    let _gateway = machine.mcp();
    eventually("the mirror has all of it", || {
        machine.run(&["read", &id, "--json"]).json()["notes"][0]["whole"] == true
    });
}

/// The report of a sync whose first listing arrives after `meanwhile` and a whole other sync.
fn sync_with_a_late_listing(fake: &Fake, machine: &Sandbox, meanwhile: impl Fn()) -> Value {
    let listings = fake.requests(Route::List).len();
    fake.fail_times(Route::List, 1, Fault::Hang);
    thread::scope(|scope| {
        let late = scope.spawn(|| machine.run(&["sync", "--json"]));
        eventually("it lists", || fake.requests(Route::List).len() > listings);
        meanwhile();
        machine.run(&["sync"]).ok();
        // An unknown id forces an ordinary refresh, which records how far the listing has got.
        machine.run(&["forget", "k3f9x2abcd"]);
        fake.heal();
        late.join().unwrap().json()
    })
}
