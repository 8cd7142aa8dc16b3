//! The local copy of other tools' documents.

use serde_json::json;

use crate::support::expect::{omits, says};
use crate::support::fake::{Fake, Fault, Route, Version};
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

/// On one of a few topics, and longer than a summary, with the word `ending<n>x` past it.
fn document(n: usize) -> String {
    let middle = format!("the middle is about topic{}. ", n % 5).repeat(15);
    format!("report {n} opens. {middle} it closes with ending{n}x.")
}

fn base(documents: usize) -> Fake {
    let fake = Fake::start();
    (0..documents).for_each(|n| fake.plant(&format!("report-{n}.md"), &document(n)));
    fake
}

#[test]
fn it_fills_in_the_background_and_answers_during_an_outage() {
    let fake = base(3);
    let mut agent = Sandbox::on(&fake).mcp();
    eventually("the mirror is full", || {
        let reply = agent.call("memory_read", json!({"ids": ["report-2.md"]}));
        reply.text.contains("ending2x")
    });
    fake.kill();
    says(
        &agent.search("ending2x"),
        &["report-2.md", "closes with ending2x."],
    );
}

#[test]
fn a_base_of_many_pages_takes_few_requests_and_staying_current_takes_one_small_page() {
    let fake = base(450);
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    assert!(fake.requests(Route::Retrieve).len() < 45);
    says(&machine.run(&["status"]).ok(), &["450 of 450"]);
    fake.plant("late.md", "a latecomer");
    let listings = fake.requests(Route::List).len();
    eventually("it is listed", || {
        machine
            .run(&["list", "--limit", "1"])
            .ok()
            .contains("latecomer")
    });
    // A command that is slow to get its listing goes on without, and the next one asks again.
    for request in &fake.requests(Route::List)[listings..] {
        assert_eq!(
            [request.number("page", 0), request.number("page_size", 0)],
            [1, 10]
        );
    }
}

#[test]
fn a_gap_is_marked_and_does_not_fail_a_sync() {
    let fake = base(1);
    fake.pin("report", &[]);
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    says(&machine.run(&["status"]).ok(), &["0 of 1"]);
    let check = |quote| machine.run(&["read", "report-0.md", "--quote", quote]);
    check("report 0 opens").ok();
    says(&check("ending0x").stdout, &["annot tell"]);

    fake.fail(Route::Retrieve, Fault::Status(500));
    machine.run(&["sync"]).ok();
}

#[test]
fn it_keeps_to_its_limit_and_can_be_cleared_or_off() {
    let fake = base(20);
    let small = Sandbox::on(&fake).env("LIGHTRAG_MCP_MIRROR_LIMIT", "8kB");
    let mirror = &small.run(&["sync", "--json"]).json()["mirror"];
    assert!(
        mirror["bytes"].as_u64().unwrap() <= 8000 && mirror["limit_reached"] == true,
        "{mirror}"
    );

    let roomy = small.without_env("LIGHTRAG_MCP_MIRROR_LIMIT");
    roomy.run(&["save", "my own ending"]).ok();
    roomy.run(&["sync"]).ok();
    says(&roomy.run(&["status"]).ok(), &["20 of 20"]);
    roomy.run(&["mirror", "clear"]).ok();
    assert!(roomy.files_holding("ending7x").is_empty());
    says(
        &roomy.run(&["search", "ending", "--mode", "instant"]).ok(),
        &["my own ending"],
    );
    roomy.run(&["sync"]).ok();
    says(
        &roomy.run(&["search", "ending7x", "--mode", "instant"]).ok(),
        &["report-7.md"],
    );

    let off = Sandbox::on(&fake).env("LIGHTRAG_MCP_MIRROR", "off");
    off.run(&["sync"]).ok();
    assert!(off.files_holding("the middle").is_empty());
    says(&off.run(&["list", "--limit", "30"]).ok(), &["report-7.md"]);
}

#[test]
fn documents_without_names_stay_apart() {
    let fake = Fake::start_version(Version::V1_4_16);
    (0..3).for_each(|n| fake.plant("unknown_source", &document(n)));
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    says(&machine.run(&["status"]).ok(), &["3 of 3"]);
    let reply = machine.run(&["search", "ending1x"]).ok();
    assert_eq!(reply.matches("closes with ending1x").count(), 1, "{reply}");
    omits(&reply, &["ending2x"]);
}

#[test]
fn chunks_with_no_overlap_are_mirrored_as_they_were_written() {
    let fake = Fake::start();
    fake.cut_chunks_without_overlap();
    let text = "the reconciliation of accounts runs nightly, ".repeat(500) + "and ends.";
    fake.plant("ledger.md", &text);
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    let read = machine.run(&["read", "ledger.md", "--json", "--max-result-chars", "90000"]);
    assert_eq!(read.json()["notes"][0]["fragments"], json!([text]));
}

#[test]
fn a_document_that_changes_subject_is_mirrored_whole() {
    let fake = Fake::start();
    fake.cut_chunks_without_overlap();
    // The first chunk ends with the first subject, so no word leads on.
    let text = "bake bread. ".repeat(400) + &"Saturn has icy rings. ".repeat(20);
    fake.plant("almanac.md", &text);
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    says(&machine.run(&["status"]).ok(), &["1 of 1"]);
}
