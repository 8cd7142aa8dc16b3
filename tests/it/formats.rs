//! What a release has stored must open in every later one. These samples are never regenerated:
//! a new version of a format adds a sample beside them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::expect::{omits, says};
use crate::support::fake::Fake;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/formats")
        .join(name)
}

/// The names and texts that the sample journal's notes have on a server.
fn documents() -> Vec<(String, String)> {
    let rows: Vec<Value> =
        serde_json::from_slice(&fs::read(sample("documents-v1.json")).unwrap()).unwrap();
    let field = |row: &Value, name| row[name].as_str().unwrap().to_owned();
    rows.iter()
        .map(|row| (field(row, "name"), field(row, "text")))
        .collect()
}

#[track_caller]
fn knows_the_sample(machine: &Sandbox) {
    let search = |extra: &[&str]| {
        machine
            .run(&[&["search", "billing stores"], extra].concat())
            .ok()
    };
    says(
        &search(&[]),
        &[
            "Billing stores orders in PostgreSQL.",
            "| decision | project shop | replaces",
        ],
    );
    omits(&search(&[]), &["MongoDB"]);
    says(&search(&["--as-of", "2025"]), &["MongoDB"]);
    says(
        &machine.run(&["list", "--state", "open"]).ok(),
        &["Обновить ключи"],
    );
    let read = machine.run(&["read", "docs/adr/2 storage.md"]).ok();
    says(
        &read,
        &[
            "Author: claude code",
            "2026-03-14",
            "Based on:",
            "?a=1&copy=2 <|end|>",
        ],
    );
    let listed = machine.run(&["list"]).ok();
    says(&listed, &["takes effect 2999-01-01"]);
    // One was retracted, and the other superseded by a note that is forgotten.
    omits(&listed, &["sauna", "old password"]);
}

#[test]
fn a_version_1_journal_opens_and_sends_version_1_documents() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake).env("LIGHTRAG_MCP_JOURNAL", "sample");
    let data = machine.home().join("data");
    machine.write(
        "data/journals/sample-af2bdbe1.db",
        fs::read(sample("journal-v1.db")).unwrap(),
    );
    let machine = machine.env("LIGHTRAG_MCP_DATA_DIR", data);
    knows_the_sample(&machine);
    machine.run(&["sync"]).ok();
    let mut sent = fake.texts();
    sent.sort();
    assert_eq!(sent, documents());
}

#[test]
fn version_1_documents_on_a_server_are_read_whole() {
    let fake = Fake::start();
    documents()
        .iter()
        .for_each(|(name, text)| fake.plant(name, text));
    let machine = Sandbox::on(&fake);
    machine.run(&["sync"]).ok();
    knows_the_sample(&machine);
}
