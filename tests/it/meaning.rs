//! Search by meaning, with a tiny model that knows only the synonyms which it is given.

use serde_json::json;

use crate::hook::{hook, prompt};
use crate::support::expect::{header, label, omits, says};
use crate::support::mcp::saved_id;
use crate::support::sandbox::Sandbox;

const SYNONYMS: &[&str] = &[
    "car automobile vehicle",
    "doctor physician",
    "build compilation",
    "garden orchard",
    "boat vessel",
    "river stream",
];
const CAR: &str = "The automobile is parked on level two.";
const DOCTOR: &str = "Our physician comes on Mondays.";

fn machine() -> Sandbox {
    let machine = Sandbox::offline().with_model(SYNONYMS);
    for text in [CAR, DOCTOR, "The orchard needs water."] {
        machine.run(&["save", text]).ok();
    }
    machine
}

#[test]
fn a_note_is_found_in_other_words_and_the_reply_ends_there() {
    let machine = machine();
    let reply = machine.run(&["search", "where is the car"]).ok();
    says(&reply, &["## Note fragments", CAR]);
    omits(&reply, &[DOCTOR, "weak match"]);
    let without = machine.env("LIGHTRAG_MCP_MODEL", "off");
    says(
        &without.run(&["search", "where is the car"]).ok(),
        &["No match", "Only words were compared"],
    );
}

#[test]
fn an_identifier_beats_a_note_that_only_means_the_same() {
    let machine = machine();
    machine
        .run(&[
            "save",
            "Fault P0_420 means a worn catalyst.",
            "--source",
            "code",
        ])
        .ok();
    let reply = machine.run(&["search", "car P0_420", "--json"]).json();
    assert_eq!(reply["notes"][0]["source"], "code", "{reply}");
}

#[test]
fn when_nothing_fits_the_reply_says_so_and_gives_the_nearest_briefly() {
    let machine = machine();
    let mut agent = machine.mcp();
    for n in 0..12 {
        agent.save(&format!(
            "Level {n} of the orchard. {}",
            format!("It has terrace {n}. ").repeat(25)
        ));
    }
    machine.run(&["sync"]).ok();
    let reply = agent.search("what level does the river reach during spring floods");
    says(
        &reply,
        &[
            "Nothing in memory clearly fits",
            "## Nearest notes",
            "]\nLevel ",
        ],
    );
    assert!(reply.chars().count() < 1500, "{reply}");
    omits(header(&reply), &["weak"]);
}

#[test]
fn scope_project_and_as_of_bind_meaning_as_they_bind_words() {
    let machine = Sandbox::offline().with_model(SYNONYMS);
    machine
        .run(&["save", CAR, "--project", "fleet", "--date", "2026-03-01"])
        .ok();
    machine
        .run(&[
            "save",
            DOCTOR,
            "--project",
            "clinic",
            "--date",
            "2025-01-01",
        ])
        .ok();
    says(&machine.run(&["search", "car"]).ok(), &[CAR]);
    omits(
        &machine.run(&["search", "car", "--project", "clinic"]).ok(),
        &[CAR],
    );
    omits(
        &machine.run(&["search", "car", "--as-of", "2025"]).ok(),
        &[CAR],
    );
    let scoped = machine.env("LIGHTRAG_MCP_SCOPE", "clinic");
    omits(&scoped.run(&["search", "car"]).ok(), &[CAR]);
    omits(&scoped.run(&["save", "The vehicle was sold."]).ok(), &[CAR]);
}

#[test]
fn a_newer_note_is_paired_by_meaning_alone() {
    let machine = machine();
    let mut agent = machine.mcp();
    let reply = agent
        .call("memory_save", json!({"text": "We sold that vehicle."}))
        .ok();
    says(&reply, &[CAR]);
    omits(&reply, &[DOCTOR]);
    let found = agent.search("parked level");
    says(label(&found, &saved_id(&reply)), &["newer than"]);
    assert!(found.find(CAR) < found.find("We sold"), "{found}");
}

#[test]
fn the_hook_recalls_by_meaning_and_keeps_quiet_about_what_is_far() {
    let machine = machine();
    let given = hook(&machine, prompt("Does anyone know where I left the car?"));
    says(&given, &[CAR]);
    omits(&given, &[DOCTOR]);
    assert_eq!(hook(&machine, prompt("How deep is the river here?")), "");
}

#[test]
fn a_large_project_changes_nothing_in_what_a_small_one_finds() {
    let machine = Sandbox::offline().with_model(SYNONYMS);
    machine.run(&["save", CAR, "--project", "small"]).ok();
    let crowd = (0..150).map(|n| json!({"text": format!("Car {n}."), "project": "large"}));
    let lines = String::from_iter(crowd.map(|note| note.to_string() + "\n"));
    machine.run_with_input(&["import", "-"], lines).ok();
    machine.run(&["sync"]).ok();
    let reply = machine
        .run(&["search", "vehicle", "--project", "small"])
        .ok();
    says(&reply, &["## Note fragments", CAR]);
    omits(&reply, &["nothing"]);
}

#[test]
#[ignore = "needs the real model in MODEL_DIR"]
fn real_model_does_not_hide_the_one_note_with_a_word_among_many_alike() {
    let machine = Sandbox::offline()
        .env("LIGHTRAG_MCP_MODEL", "multilingual")
        .env(
            "LIGHTRAG_MCP_MODEL_DIR",
            std::env::var("MODEL_DIR").unwrap(),
        );
    let letters = || "bcdfghjk".chars();
    let builds = letters().flat_map(|one| letters().map(move |other| format!("uqbb{one}{other}")));
    let line = |build| json!({"text": format!("Lyra moved Archive to build {build}.")});
    let lines = String::from_iter(builds.map(|build| format!("{}\n", line(build))));
    machine.run_with_input(&["import", "-"], lines).ok();
    machine.run(&["sync"]).ok();
    let reply = machine.run(&["search", "uqbbdg"]).ok();
    says(&reply, &["build uqbbdg."]);
    omits(&reply, &["clearly fits"]);
}
