//! Holds the fake LightRAG to the real ones: the recorded scenario must play out the same on it,
//! and its faults must do what tests rely on.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::fake::{Fake, Fault, Route, Stage, Version};
use crate::support::http::{self, Response};
use crate::support::server::Server;
use crate::support::wait::eventually;

/// Fields that differ from run to run; only their type is compared.
const VOLATILE: &str = "track_id original_track_id access_token reference_id created_at updated_at response_time \
    parse_start_time analyzing_start_time process_start_time process_end_time processing_start_time processing_end_time";
/// Lists that embeddings put in order.
const RANKED: [&str; 6] = [
    "chunks",
    "entities",
    "relationships",
    "references",
    "nodes",
    "edges",
];

#[test]
fn the_fake_replays_1_5_7() {
    replay(Version::V1_5_7);
}

#[test]
fn the_fake_replays_1_5_4() {
    replay(Version::V1_5_4);
}

#[test]
fn the_fake_replays_1_4_16() {
    replay(Version::V1_4_16);
}

#[test]
fn a_kill_loses_the_just_accepted_and_strands_the_processing() {
    let fake = Fake::start();
    fake.hold(Stage::Indexing);
    insert(&fake, "stranded").unwrap();
    fake.hold(Stage::Arrival);
    assert_eq!(insert(&fake, "lost").unwrap().status, 200);
    fake.kill();
    assert!(insert(&fake, "refused").is_err());
    fake.release(Stage::Arrival);
    fake.release(Stage::Indexing);
    fake.revive();
    assert_eq!(states(&fake), ["stranded processing"]);
    insert(&fake, "next").unwrap();
    assert_eq!(states(&fake), ["stranded processed", "next processed"]);
}

#[test]
fn a_broken_reply_comes_after_the_effect_and_a_reset_before_it() {
    let fake = Fake::start();
    for (name, fault) in [
        ("cut", Fault::CutReply),
        ("lost", Fault::LoseReply),
        ("reset", Fault::Reset),
    ] {
        fake.fail_times(Route::Insert, 1, fault);
        assert!(insert(&fake, name).is_err(), "{name}");
    }
    insert(&fake, "fine").unwrap();
    assert_eq!(
        states(&fake),
        ["cut processed", "lost processed", "fine processed"]
    );
}

#[test]
fn a_hang_holds_one_mode_until_it_is_healed() {
    let fake = Fake::start();
    fake.plant("cars.md", "The sedan is blue.");
    fake.pin("automobile", &["cars"]);
    fake.fail(Route::RetrieveIn("mix"), Fault::Hang);
    let retrieve = |mode: &str| {
        post(
            &fake,
            "/query/data",
            json!({"query": "automobile", "mode": mode}),
        )
        .unwrap()
        .text
    };
    std::thread::scope(|scope| {
        let hanging = scope.spawn(|| retrieve("mix"));
        eventually("the request arrives", || {
            fake.requests(Route::Retrieve).len() == 1
        });
        let (naive, finished_early) = (retrieve("naive"), hanging.is_finished());
        fake.heal();
        assert!(naive.contains("sedan") && !finished_early);
        assert!(hanging.join().unwrap().contains("sedan"));
    });
}

#[test]
fn a_hub_among_thousands_of_documents_has_a_capped_list_of_sources() {
    let fake = Fake::start();
    (0..3000).for_each(|number| {
        fake.plant(
            &format!("{number}.md"),
            &format!("Kafka carries topic{number}."),
        )
    });
    let body = post(
        &fake,
        "/query/data",
        json!({"query": "topic2999", "ll_keywords": ["Kafka"]}),
    )
    .unwrap()
    .json();
    assert_eq!(body["data"]["chunks"][0]["file_path"], "2999.md");
    assert!(
        body["data"]["entities"][0]["file_path"]
            .as_str()
            .unwrap()
            .contains("<SEP>74.md<SEP>...truncated...")
    );
    let body = post(
        &fake,
        "/documents/paginated",
        json!({"page": 15, "page_size": 200}),
    )
    .unwrap()
    .json();
    assert_eq!(body["documents"][199]["file_path"], "0.md");
    assert_eq!(body["pagination"]["has_next"], false);
}

#[test]
fn the_fake_keeps_and_removes_documents_across_a_kill() {
    for version in Version::ALL {
        keeps_and_removes_documents_across_a_kill(&Fake::start_version(version));
    }
}

mod live {
    use crate::support::lab::Lab;

    #[test]
    #[ignore = "needs a real LightRAG: tests/lab/server/live"]
    fn a_real_server_keeps_and_removes_documents_across_a_kill() {
        super::keeps_and_removes_documents_across_a_kill(&Lab::start());
    }

    #[test]
    #[ignore = "needs a real LightRAG: tests/lab/server/live postgres"]
    fn postgres_keeps_and_removes_documents_across_a_kill() {
        super::keeps_and_removes_documents_across_a_kill(&Lab::start_version("postgres", &[]));
    }
}

fn keeps_and_removes_documents_across_a_kill(server: &impl Server) {
    let text = "The Billing Service stores invoices at ?a=1&copy=2";
    server.plant("billing.md", text);
    server.plant("doomed.md", "Old invoices are printed.");
    assert_eq!(server.llm_calls(), 4);
    server.remove("doomed.md");
    server.kill();
    assert!(http::send(http::request("GET", &(server.url() + "/health"))).is_err());
    server.revive();
    assert_eq!(server.wait_until_processed(1).len(), 1);
    assert_eq!(
        server.search("invoices"),
        [("billing.md".to_owned(), text.to_owned())]
    );
}

fn replay(version: Version) {
    let fake = Fake::start_version(version);
    // Track ids and tokens: the recorded ones, and the fake's own for the same things.
    let mut issued = HashMap::new();
    let mut differences = Vec::new();
    for step in version.recording("scenario").as_array().unwrap() {
        let Some(name) = step["exchange"].as_str() else {
            set_scene(&fake, step);
            continue;
        };
        if name == "insert_over_capacity" {
            fake.fail_times(Route::Insert, 1, Fault::OverCapacity(30));
        }
        let recorded = version.recording(name);
        let reply = send(&fake, &recorded["request"], &issued);
        let body = serde_json::from_str(&reply.text).unwrap_or(Value::from(reply.text));
        for field in ["track_id", "access_token"] {
            if let (Some(theirs), Some(ours)) =
                (recorded["body"][field].as_str(), body[field].as_str())
            {
                issued.insert(theirs.to_owned(), ours.to_owned());
            }
        }
        let headers = ["content-type", "retry-after"].into_iter();
        let headers: Value = headers
            .filter_map(|name| Some((name, reply.headers.get(name)?.to_str().unwrap())))
            .collect();
        let real = json!([
            recorded["status"],
            recorded["headers"],
            comparable(name, "", &recorded["body"])
        ]);
        let faked = json!([reply.status, headers, comparable(name, "", &body)]);
        if real != faked {
            differences.push(format!("{name}\n real: {real}\n fake: {faked}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// The recorder slows a model down to catch the server at work; the fake holds that stage instead.
fn set_scene(fake: &Fake, step: &Value) {
    if let Some(faults) = step["models"].as_object() {
        fake.set_llm_down(faults.contains_key("llm_status"));
        fake.set_embedder_down(faults.contains_key("embed_status"));
        for (fault, stage) in [
            ("llm_delay", Stage::Indexing),
            ("embed_delay", Stage::Deletion),
        ] {
            if faults.contains_key(fault) {
                fake.hold(stage)
            } else {
                fake.release(stage)
            }
        }
    }
    if let Some(key) = step["restart"]["LIGHTRAG_API_KEY"].as_str() {
        fake.require_key(key);
    }
    if let Some((username, password)) = step["restart"]["AUTH_ACCOUNTS"]
        .as_str()
        .and_then(|account| account.split_once(':'))
    {
        fake.require_login(username, password);
    }
}

fn send(fake: &Fake, recorded: &Value, issued: &HashMap<String, String>) -> Response {
    let text = |value: &Value| {
        issued.iter().fold(
            value.as_str().unwrap().to_owned(),
            |text, (theirs, ours)| text.replace(theirs, ours),
        )
    };
    let mut request = http::request(
        &text(&recorded["method"]),
        &(fake.url() + &text(&recorded["path"])),
    );
    for (name, value) in recorded["headers"].as_object().unwrap() {
        request = request.header(name, text(value));
    }
    if let Some(body) = recorded.get("body") {
        request = request.json(body);
    }
    if let Some(form) = recorded.get("form") {
        request = request.form(form);
    }
    http::send(request).unwrap()
}

/// The value of `field` in the reply called `name`, without what the fake need not reproduce.
fn comparable(name: &str, field: &str, value: &Value) -> Value {
    // The fake cuts chunks by characters, not by tokens.
    let is_cut_elsewhere = name == "query_data_chunks" && ["content", "chunk_id"].contains(&field);
    let is_volatile = is_cut_elsewhere
        || VOLATILE
            .split_whitespace()
            .any(|volatile| volatile == field);
    match value {
        Value::String(id) if field == "id" && id.starts_with("dup-") => json!("dup-"),
        Value::String(_) if is_volatile => json!("a string"),
        Value::Number(_) if is_volatile => json!("a number"),
        Value::Object(fields) => fields
            .iter()
            .map(|(field, value)| (field, comparable(name, field, value)))
            .collect(),
        Value::Array(items) => {
            let mut items: Vec<_> = items
                .iter()
                .map(|item| comparable(name, "", item))
                .collect();
            if RANKED.contains(&field) {
                items.sort_by_key(Value::to_string);
            }
            items.into()
        }
        _ => value.clone(),
    }
}

fn post(fake: &Fake, path: &str, body: Value) -> reqwest::Result<Response> {
    http::send(http::request("POST", &(fake.url() + path)).json(&body))
}

fn insert(fake: &Fake, name: &str) -> reqwest::Result<Response> {
    post(
        fake,
        "/documents/text",
        json!({"text": format!("about {name}"), "file_source": name}),
    )
}

fn states(fake: &Fake) -> Vec<String> {
    fake.documents()
        .iter()
        .map(|row| format!("{} {}", row.name, row.status))
        .collect()
}
