//! How long a call waits: for LightRAG, and behind other work. Where a wait would fail a test, it is
//! one that outlasts the test's patience.

use std::fs::File;
use std::time::Duration;

use serde_json::{Value, json};

use crate::journal::journal_file;
use crate::support::expect::{header, omits, says};
use crate::support::fake::{Fake, Fault, Route};
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

/// A machine with a complete copy, whose earlier processes have seen quick replies.
fn used_to_quick_replies(fake: &Fake) -> Sandbox {
    get_used(fake, Sandbox::on(fake))
}

fn get_used(fake: &Fake, machine: Sandbox) -> Sandbox {
    fake.plant("cache.md", "The cache is Redis.");
    let machine = machine.env("LIGHTRAG_SEARCH_TIMEOUT", "1h");
    machine.run(&["sync"]).ok();
    let mut agent = machine.mcp();
    for _ in 0..32 {
        agent
            .call("memory_search", json!({"query": "cache", "wait": true}))
            .ok();
    }
    machine
}

fn cause(machine: &Sandbox, query: &str) -> Value {
    machine.run(&["search", query, "--json"]).json()["caveats"][0]["cause"].clone()
}

#[test]
fn a_local_answer_does_not_wait_out_the_deadline_unless_the_user_set_it() {
    let fake = Fake::start();
    let machine = used_to_quick_replies(&fake);
    fake.fail(Route::Retrieve, Fault::Hang);
    assert_eq!(cause(&machine, "cache"), "slower_than_usual");
    assert_eq!(
        cause(&machine, "cache of giraffes and zebras"),
        "slower_than_usual"
    );
    let machine = machine.env("LIGHTRAG_SEARCH_DEADLINE", "1.5");
    assert_eq!(cause(&machine, "cache"), "deadline");
}

#[test]
fn after_an_idle_hour_a_freeze_holds_up_neither_the_first_command_nor_the_next() {
    let fake = Fake::start();
    let machine = used_to_quick_replies(&fake);
    let journal = rusqlite::Connection::open(journal_file(&machine)).unwrap();
    (journal.execute("UPDATE state SET listed_at = listed_at - 3600000", [])).unwrap();
    fake.fail(Route::Any, Fault::Hang);
    for _ in 0..6 {
        assert_eq!(cause(&machine, "cache"), "slower_than_usual");
    }
}

#[test]
fn the_server_is_asked_for_little_only_when_this_machine_can_find_as_much() {
    let fake = Fake::start();
    let machine = get_used(&fake, Sandbox::on(&fake).with_model(&["cache redis"]));
    let chunks_asked = |machine: &Sandbox, options: &[&str]| {
        machine.run(&[&["search", "cache", "--wait"], options].concat());
        let last = fake.requests(Route::RetrieveIn("mix")).pop().unwrap();
        last.number("chunk_top_k", 0)
    };
    let by_words = machine.clone().env("LIGHTRAG_MCP_MODEL", "off");
    assert_eq!(chunks_asked(&machine, &[]), 5);
    assert_eq!(chunks_asked(&machine, &["--since", "2020"]), 40);
    assert_eq!(chunks_asked(&by_words, &[]), 20);
    // The pace of small requests tells that of large ones.
    fake.fail(Route::Retrieve, Fault::Hang);
    assert_eq!(cause(&by_words, "cache"), "slower_than_usual");
}

#[test]
fn a_server_that_has_become_slow_is_soon_waited_for_again() {
    let fake = Fake::start();
    let machine = used_to_quick_replies(&fake);
    fake.fail(Route::Retrieve, Fault::Delay(Duration::from_millis(400)));
    eventually(
        "commands, which never see a late reply, wait for the graph",
        || machine.run(&["search", "cache"]).ok().contains("mode mix"),
    );
}

#[test]
fn commands_that_give_up_do_not_teach_a_gateway_to_wait() {
    let fake = Fake::start();
    let machine = used_to_quick_replies(&fake);
    fake.fail(Route::Retrieve, Fault::Hang);
    for _ in 0..12 {
        cause(&machine, "cache");
    }
    says(
        header(&machine.mcp().search("cache")),
        &["no reply in the usual"],
    );
}

#[test]
fn a_known_stall_holds_up_no_search_in_any_process() {
    let fake = Fake::start();
    let machine = used_to_quick_replies(&fake);
    fake.fail(Route::Retrieve, Fault::Hang);
    let mut agent = machine.mcp();
    eventually("the stall is known", || {
        agent.search("cache").contains("stalled")
    });
    for reply in [
        agent.search("giraffes"),
        machine.run(&["search", "giraffes"]).ok(),
    ] {
        says(header(&reply), &["nothing from LightRAG"]);
        omits(&reply, &["No match"]);
    }
}

#[test]
fn an_import_gets_on_while_a_save_seems_to_wait_for_ever() {
    let machine = Sandbox::offline();
    machine.run(&["save", "The cache is Redis."]).ok();
    machine.run(&["save", "The queue is Kafka."]).ok();
    let is_signal = |path: &std::path::PathBuf| path.extension().is_some_and(|end| end == "turn");
    let signal = File::open(machine.files().into_iter().find(is_signal).unwrap()).unwrap();
    signal.lock_shared().unwrap();
    let lines: String = (0..50)
        .map(|n| format!("{}\n", json!({"text": format!("Fact {n}.")})))
        .collect();
    machine.run_with_input(&["import", "-"], lines).ok();
    assert_eq!(
        machine.run(&["status", "--json"]).json()["journal"]["notes"],
        52
    );
}
