//! Which passages come first, and what comes with them.

use serde_json::json;

use crate::support::expect::{omits, says};
use crate::support::sandbox::Sandbox;

fn sources(machine: &Sandbox, query: &str) -> Vec<String> {
    let reply = machine.run(&["search", query, "--json"]).json();
    let notes = reply["notes"].as_array().unwrap().iter();
    // A newer note on a hit's subject comes for that hit's sake.
    notes
        .filter(|note| note["newer_than"].is_null() || note["signals"]["chance"] != 0.0)
        .map(|note| note["source"].as_str().unwrap().to_owned())
        .collect()
}

fn holding(notes: &[(&str, &str)]) -> Sandbox {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    for (source, text) in notes {
        agent.save_with(json!({"source": source, "text": text}));
    }
    machine
}

#[test]
fn a_number_is_found_in_its_longer_spellings() {
    let machine = holding(&[
        ("wheel", "Node 20.11.1 breaks the native build."),
        ("runners", "Node 20.1.0 is on the runners."),
        ("adr/0025-queues.md", "Orders go through a broker."),
        ("adr/0125-caches.md", "Pages are cached."),
    ]);
    assert_eq!(sources(&machine, "20.11"), ["wheel"]);
    assert_eq!(sources(&machine, "20.1"), ["runners"]);
    assert_eq!(sources(&machine, "ADR 25")[0], "adr/0025-queues.md");
}

#[test]
fn a_record_is_found_by_its_number_ahead_of_notes_that_mention_records() {
    let machine = holding(&[
        ("docs/0025-queues.md", "Orders go through a broker."),
        ("docs/0030-caches.md", "ADR: this ADR caches 25 pages."),
        ("runners", "The runners have Node 25."),
    ]);
    assert_eq!(sources(&machine, "ADR 25")[0], "docs/0025-queues.md");
    assert_eq!(
        sources(&machine, "what does ADR 25 say?")[0],
        "docs/0025-queues.md"
    );
    assert_eq!(sources(&machine, "Node 25")[0], "runners");
}

#[test]
fn a_long_log_buries_neither_the_page_nor_the_decision() {
    let entry = |n| {
        format!(
            "## Release {n}\n\n{}- Make backups faster by default ({n})\n\n",
            "- Tidied a module and its helpers.\n".repeat(14)
        )
    };
    let log: String = (0..90).map(entry).collect();
    let machine = holding(&[
        (
            "Backups.md",
            "- Press Save to make a copy.\n- Copies are kept for a week.\n",
        ),
        ("decision", "Backups are encrypted by default."),
        ("Changelog.md", &log),
    ]);
    assert_eq!(sources(&machine, "how to make backups")[0], "Backups.md");
    assert_eq!(
        sources(&machine, "what do backups do by default?")[0],
        "decision"
    );
}

#[test]
fn a_note_saved_several_times_is_shown_once() {
    let text = "The user prefers tabs in recipes.";
    let machine = holding(&["one", "two", "three"].map(|source| (source, text)));
    assert_eq!(sources(&machine, "tabs").len(), 1);
}

#[test]
fn a_row_comes_with_its_head_and_heading_however_far_above_they_stand() {
    let rows: String = (0..400)
        .map(|n| format!("| host{n} | rack {n} of the east hall |\n"))
        .collect();
    let text = format!(
        "# Estate\n\n## Servers\n\n| Name | Place |\n|---|---|\n{rows}\n## Empty\n\n## Printers\n\nNone.\n"
    );
    let machine = holding(&[("estate", &text)]);
    for budget in ["500", "4000"] {
        let reply = machine
            .run(&["search", "host377", "--max-chars", budget])
            .ok();
        says(
            &reply,
            &["| host377 |", "| Name | Place |", "estate § Servers"],
        );
    }
    omits(&machine.run(&["search", "empty"]).ok(), &["Empty\n…"]);
}

fn fragments(machine: &Sandbox, query: &str) -> Vec<String> {
    let reply = machine.run(&["search", query, "--json"]).json();
    serde_json::from_value(reply["notes"][0]["fragments"].clone()).unwrap()
}

fn filler() -> String {
    (0..60)
        .map(|line| format!("Unrelated remark number {line}.\n\n"))
        .collect()
}

#[test]
fn a_short_note_comes_whole() {
    let text = "MongoDB lost writes.\n\nBilling keeps PostgreSQL.";
    assert_eq!(fragments(&holding(&[("db", text)]), "billing"), [text]);
}

#[test]
fn a_passage_brings_its_question_and_heading_and_code_comes_intact() {
    let (filler, code) = (filler(), "```sh\ncd infra\n\nmake rollback\n```");
    for heading in ["# Limits\n", "Limits\n======\n", "======\nLimits\n======\n"] {
        let text =
            format!("{heading}\n{filler}Which port?\nIt is 9621.\n\n{filler}{code}\n\n{filler}");
        let machine = holding(&[("limits.rst", &text)]);
        let reply = machine.run(&["search", "9621"]).ok();
        says(&reply, &["§ Limits", "Which port?\nIt is 9621."]);
        omits(&reply, &["number 30."]);
        says(&fragments(&machine, "rollback").concat(), &[code]);
    }
}

#[test]
fn a_long_passage_in_two_notes_is_shown_once() {
    let text = "The billing service keeps PostgreSQL because MongoDB dropped acknowledged writes in a failover.";
    let [one, two] = ["One", "Two"].map(|title| format!("{title}\n\n{}{text}", filler()));
    let reply = holding(&[("one", &one), ("two", &two)])
        .run(&["search", "billing"])
        .ok();
    assert_eq!(reply.matches(text).count(), 1, "{reply}");
}

#[test]
fn every_note_that_has_the_word_is_given_while_there_is_room() {
    let machine = Sandbox::offline();
    let note = |n: usize| {
        let subject = if n < 40 { "LEDGER_BATCH" } else { "the cache" };
        json!({"text": format!("Run {n} changed {subject}. {}", "It went well. ".repeat(12))})
            .to_string()
            + "\n"
    };
    machine
        .run_with_input(&["import", "-"], String::from_iter((0..400).map(note)))
        .ok();
    assert_eq!(sources(&machine, "LEDGER_BATCH").len(), 40);
}

#[test]
fn a_passage_under_a_heading_that_others_share_comes_with_the_one_that_tells_it_apart() {
    let sections = [
        ("Kafka", "eleven"),
        ("Loki", "thirty"),
        ("Elasticsearch", "ninety"),
    ]
    .map(|(product, days)| {
        let filler = format!("{product} is run by the platform team. ").repeat(12);
        format!("## {product}\n\n{filler}\n\n### Retention\n\nData is kept for {days} days.\n\n")
    });
    let machine = holding(&[("ops.md", &format!("# Operations\n\n{}", sections.concat()))]);
    let reply = machine
        .run(&["search", "data retention days", "--max-chars", "600"])
        .ok();
    let (before, _) = reply.split_once("thirty days").expect(&reply);
    assert!(
        before.rfind("## Loki") > before.rfind("## Kafka"),
        "{reply}"
    );
}

#[test]
fn an_unlikely_note_is_cut_to_its_opening_and_its_best_passage() {
    let reasons = "The old ones had worn through at the folds. ".repeat(12);
    let aside = format!("Replace the sails\n\n{reasons}\n\nThe invoice went by post.");
    let machine = holding(&[
        ("boat", &aside),
        ("billing", "Billing retries a failed invoice twice."),
    ]);
    let reply = machine.run(&["search", "failed invoice"]);
    says(&reply.ok(), &["Replace the sails\n…\nThe invoice went"]);
    assert_eq!(fragments(&machine, "by post"), [aside]);
}
