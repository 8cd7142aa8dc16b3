//! The embedding model, and the vectors that it gives the notes.

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::support::expect::{header, omits, says};
use crate::support::fake::Fake;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

const SYNONYMS: &[&str] = &["car automobile", "doctor physician"];

fn state(machine: &Sandbox) -> Value {
    machine.run(&["model", "--json"]).json()["model"].clone()
}

fn journal(machine: &Sandbox) -> Connection {
    let path = machine.run(&["status", "--json"]).json()["journal"]["path"].clone();
    Connection::open(path.as_str().unwrap()).unwrap()
}

/// In the order in which they were made.
fn stored_vectors(machine: &Sandbox) -> Vec<Vec<u8>> {
    let journal = journal(machine);
    let mut rows = journal
        .prepare("SELECT vector FROM units ORDER BY id")
        .unwrap();
    rows.query_map([], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn import_notes(machine: &Sandbox, count: usize) {
    for n in 0..count {
        machine.write(
            format!("notes/{n}.md"),
            format!("Car number {n} is parked."),
        );
    }
    machine
        .clone()
        .env("LIGHTRAG_MCP_MODEL", "off")
        .run(&["import", "notes"])
        .ok();
}

/// Makes the tiny model pass for a pulled one, and gives its file.
fn as_if_pulled(machine: &Sandbox, name: &str, synonyms: &[&str]) -> PathBuf {
    let shown = machine
        .clone()
        .with_model(synonyms)
        .run(&["model", "--json"])
        .json();
    let folder = PathBuf::from(shown["folder"].as_str().unwrap());
    let is_converted = |path: &PathBuf| {
        path.file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .starts_with("folder-")
    };
    let file = folder.join(format!("{name}.model"));
    fs::rename(
        machine.files().into_iter().find(is_converted).unwrap(),
        &file,
    )
    .unwrap();
    file
}

#[test]
fn a_save_is_embedded_at_once_and_a_forget_erases_its_vectors() {
    let machine = Sandbox::offline().with_model(SYNONYMS);
    let ids = ["The car is red.", "One automobile.", "Ask a doctor."]
        .map(|text| machine.run(&["save", text, "--json"]).json()["id"].clone());
    let vectors = stored_vectors(&machine);
    assert!(
        vectors[0] == vectors[1] && vectors[1] != vectors[2],
        "{vectors:?}"
    );
    let sketch_bytes = || -> i64 {
        let sql = "SELECT sum(length(entries)) FROM sketches";
        journal(&machine)
            .query_row(sql, [], |row| row.get(0))
            .unwrap()
    };
    let before = sketch_bytes();
    machine.run(&["forget", ids[2].as_str().unwrap()]).ok();
    assert_eq!(stored_vectors(&machine), vectors[..2]);
    assert_eq!(sketch_bytes(), before / 3 * 2);
}

#[test]
fn a_search_embeds_a_small_backlog_and_owns_up_to_a_large_one_until_sync() {
    let machine = Sandbox::offline().with_model(SYNONYMS);
    import_notes(&machine, 5);
    omits(&machine.run(&["search", "car"]).ok(), &["not embedded"]);
    assert_eq!(state(&machine)["unembedded_notes"], 0);

    import_notes(&machine, 100);
    says(
        header(&machine.run(&["search", "car"]).ok()),
        &["not embedded"],
    );
    says(&machine.run(&["status"]).ok(), &["not embedded yet: 95"]);
    machine.run(&["sync"]).ok();
    omits(&machine.run(&["search", "car"]).ok(), &["not embedded"]);
    assert_eq!(stored_vectors(&machine).len(), 100);
}

#[test]
fn gateways_share_the_queue_of_the_journal_and_the_mirror() {
    let fake = Fake::start();
    fake.plant("theirs.md", "The physician is in.");
    let machine = Sandbox::on(&fake).with_model(SYNONYMS);
    let mut agents = [machine.mcp(), machine.mcp()];
    let paragraph = format!("# Part\n\n{}\n\n", "The car goes on. ".repeat(25));
    agents[0].save(&paragraph.repeat(80));
    eventually("every paragraph has a vector", || {
        stored_vectors(&machine).len() == 81
    });
    assert_eq!(state(&machine)["unembedded_notes"], 0);
    assert!(agents.iter_mut().all(|agent| agent.close().success()));
    machine.run(&["mirror", "clear"]).ok();
    assert_eq!(stored_vectors(&machine).len(), 80);
}

#[test]
fn another_model_rebuilds_the_vectors_but_not_for_a_passing_search() {
    let machine = Sandbox::offline().with_model(SYNONYMS);
    import_notes(&machine, 20);
    machine.run(&["sync"]).ok();
    let old = stored_vectors(&machine);
    let changed = machine.clone().with_model(&["doctor", "car"]);
    says(
        header(&changed.run(&["search", "car"]).ok()),
        &["not embedded"],
    );
    assert_eq!(stored_vectors(&machine), old);
    changed.run(&["sync"]).ok();
    let new = stored_vectors(&machine);
    assert!(new.len() == 20 && new[0] != old[0]);
}

#[test]
fn a_running_gateway_takes_up_a_model_that_is_pulled() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    agent.save("The car is red.");
    says(
        &agent.call("memory_status", json!({})).ok(),
        &["Search by meaning: off", "model pull"],
    );
    as_if_pulled(&machine, "english", SYNONYMS);
    eventually("the note is embedded", || {
        stored_vectors(&machine).len() == 1
    });
    says(&machine.run(&["model", "remove"]).ok(), &["Deleted"]);
    says(
        &agent.call("memory_status", json!({})).ok(),
        &["Search by meaning: off"],
    );
    says(&agent.search("car"), &["The car is red."]);
}

#[test]
fn with_a_damaged_or_unsuitable_model_words_still_work_and_status_says_why() {
    let machine = Sandbox::offline();
    let file = as_if_pulled(&machine, "english", SYNONYMS);
    let mut bytes = fs::read(&file).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&file, bytes).unwrap();
    let other = machine.write("other/config.json", r#"{"model_type": "mpnet"}"#);
    for (choice, reason) in [
        ("auto", "english.model is damaged"),
        ("multilingual", "model pull multilingual"),
        ("off", "LIGHTRAG_MCP_MODEL turns it off"),
        (
            other.parent().unwrap().to_str().unwrap(),
            "model_type: mpnet",
        ),
        ("./nowhere", "config.json"),
    ] {
        let machine = machine.clone().env("LIGHTRAG_MCP_MODEL", choice);
        machine.run(&["save", "The car is red."]).ok();
        machine.run(&["sync"]).ok();
        let found = machine.run(&["search", "car"]).ok();
        says(&found, &["The car is red."]);
        omits(&found, &["not embedded"]);
        says(
            &machine.run(&["status"]).ok(),
            &["Search by meaning: off", reason],
        );
    }
    let misspelt = machine.env("LIGHTRAG_MCP_MODEL", "englsh").run(&["status"]);
    says(&misspelt.stderr, &["Expected auto, english"]);
}

#[test]
fn doctor_says_when_the_notes_do_not_suit_the_english_model() {
    let machine = Sandbox::offline();
    as_if_pulled(&machine, "english", SYNONYMS);
    machine.run(&["save", "The car is red."]).ok();
    omits(&machine.run(&["doctor"]).ok(), &["pull multilingual"]);
    machine
        .run(&["save", "Резервные копии делаются ночью."])
        .ok();
    says(&machine.run(&["doctor"]).ok(), &["pull multilingual"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pull_refuses_wrong_files_and_the_demo_goes_on_without_them() {
    let hub = MockServer::start().await;
    let page = ResponseTemplate::new(200).set_body_string("<html>Sign in to the Wi-Fi</html>");
    Mock::given(any()).respond_with(page).mount(&hub).await;
    let machine = Sandbox::offline().env("HF_ENDPOINT", hub.uri() + "/mirror/");
    let pulled = machine.run(&["model", "pull"]);
    assert_eq!(pulled.code, Some(1));
    says(
        &pulled.stderr,
        &[
            "87.1 MiB",
            "/mirror/sentence-transformers/all-MiniLM-L6-v2/",
            "wrong checksum",
        ],
    );
    assert_eq!(state(&machine)["error"]["code"], "model_not_pulled");
    let demo = machine.run(&["demo", "--lang", "ru"]);
    says(
        &demo.stderr,
        &["multilingual", "Продолжаем без поиска по смыслу"],
    );
    demo.ok();
}

/// `MODEL_DIR` is a folder into which the English model has been pulled. The other is checked if it is there.
#[test]
#[ignore = "needs a real model"]
fn real_models_give_the_reference_vectors() {
    let reference: Value =
        serde_json::from_str(include_str!("../fixtures/reference-vectors.json")).unwrap();
    let folder = PathBuf::from(std::env::var_os("MODEL_DIR").expect("MODEL_DIR"));
    let is_checked =
        |name: &&str| *name == "english" || folder.join(format!("{name}.model")).exists();
    for name in ["english", "multilingual"].into_iter().filter(is_checked) {
        let machine = (Sandbox::offline().env("LIGHTRAG_MCP_MODEL_DIR", &folder))
            .env("LIGHTRAG_MCP_MODEL", name);
        let texts = reference["texts"].as_array().unwrap();
        for text in texts {
            machine.run(&["save", text.as_str().unwrap()]).ok();
        }
        let ours = stored_vectors(&machine);
        assert_eq!(ours.len(), texts.len());
        for ((text, ours), theirs) in texts
            .iter()
            .zip(ours)
            .zip(reference[name].as_array().unwrap())
        {
            let ours: Vec<f64> = ours.iter().map(|byte| f64::from(*byte as i8)).collect();
            let theirs: Vec<f64> = serde_json::from_value(theirs.clone()).unwrap();
            let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
            let cosine = dot(&ours, &theirs) / (dot(&ours, &ours) * dot(&theirs, &theirs)).sqrt();
            assert!(cosine > 0.99, "{name}: {cosine} for {text}");
        }
    }
}
