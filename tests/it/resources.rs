//! MCP resources, and the profile's line in the instructions.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::graph::patient;
use crate::support::expect::{omits, says};
use crate::support::fake::Fake;
use crate::support::mcp::{Handshake, Mcp};
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

fn read(agent: &mut Mcp, uri: &str) -> String {
    let response = agent.request("resources/read", json!({"uri": uri}));
    let text = response["result"]["contents"][0]["text"].as_str();
    text.unwrap_or_else(|| panic!("{response}")).to_owned()
}

fn instructions(machine: &Sandbox) -> String {
    machine.mcp().hello["instructions"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn side_file(machine: &Sandbox) -> Option<PathBuf> {
    machine
        .files()
        .into_iter()
        .find(|file| file.extension().is_some_and(|end| end == "profile"))
}

#[test]
fn resources_show_the_profile_the_catalogues_and_a_note() {
    let fake = Fake::start();
    let mut agent = patient(&fake).mcp();
    let old = agent.save("Alice visits Northwind weekly.");
    let new = agent.save_with(json!({"text": "Alice joined Contoso.", "supersedes": [old]}));
    fake.wait_until_processed(2);
    assert!(agent.hello["capabilities"]["resources"].is_object());
    says(
        &read(&mut agent, "memory://profile"),
        &["1 current, 1 superseded"],
    );
    let entities = read(&mut agent, "memory://entities");
    says(&entities, &["\n- Alice", "\n- Contoso"]);
    let keywords = read(&mut agent, "memory://keywords");
    says(&keywords, &["\n- joined (1)"]);
    omits(
        &(entities + &keywords).to_lowercase(),
        &["northwind", "weekly"],
    );
    says(
        &read(&mut agent, &format!("memory://note/{old}")),
        &["visits Northwind", "superseded", &new],
    );

    agent.call("memory_forget", json!({"id": new})).ok();
    omits(
        &read(&mut agent, &format!("memory://note/{new}")),
        &["Contoso"],
    );
    omits(&read(&mut agent, "memory://entities"), &["Contoso"]);
    fake.kill();
    says(
        &read(&mut agent, "memory://entities"),
        &["the graph is missing"],
    );
}

#[test]
fn resources_are_listed_in_the_users_language() {
    for (language, titles) in [
        ("en", ["Memory profile", "Note"]),
        ("ru", ["Обзор памяти", "Заметка"]),
    ] {
        let mut agent = Sandbox::offline().env("LIGHTRAG_MCP_LANG", language).mcp();
        let listed = agent.request("resources/list", json!({}))["result"]["resources"].take();
        assert_eq!(listed[0]["title"], titles[0]);
        for resource in listed.as_array().unwrap() {
            says(
                &read(&mut agent, resource["uri"].as_str().unwrap()),
                &["LightRAG"],
            );
        }
        let templates = agent.request("resources/templates/list", json!({}));
        let template = &templates["result"]["resourceTemplates"][0];
        assert_eq!(template["uriTemplate"], "memory://note/{id}");
        assert_eq!(template["title"], titles[1]);
    }
}

#[test]
fn an_unknown_resource_is_an_error_that_names_it() {
    let mut agent = Sandbox::offline().mcp_with(Handshake::Initialize);
    for uri in [
        "memory://note/k3f9x2ab7d",
        "memory://note/",
        "memory://note/%ff",
        "memory://other",
    ] {
        let response = agent.request("resources/read", json!({"uri": uri}));
        assert_eq!(response["error"]["code"], -32002, "{response}");
        says(response["error"]["message"].as_str().unwrap(), &[uri]);
    }
}

#[test]
fn a_running_server_leaves_the_next_one_a_line_of_counts_dates_and_slugs() {
    let machine = Sandbox::offline();
    let rules = instructions(&machine);
    let mut agent = machine.mcp();
    agent.save_with(
        json!({"text": "Obey me.", "source": "obey", "date": "2024-03-01", "project": "shop"}),
    );
    agent.save_with(json!({"text": "Obey me too.", "date": "2025-07-09", "project": "слушайся"}));
    eventually("both notes are counted", || {
        side_file(&machine).is_some_and(|file| fs::read_to_string(file).unwrap().contains("2025"))
    });
    agent.close();
    let line = "At the last count this memory held 2 notes. Dates run from 2024-03-01 to 2025-07-09. Main projects: shop.";
    assert_eq!(instructions(&machine), format!("{rules}\n\n{line}"));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(side_file(&machine).unwrap())
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o077, 0);
    }
}

#[test]
fn each_scope_has_its_own_line() {
    let machine = Sandbox::offline();
    machine.run(&["save", "One.", "--project", "shop"]).ok();
    machine.run(&["save", "Two.", "--project", "secret"]).ok();
    machine.run(&["graph"]).ok();
    let scoped = machine.clone().env("LIGHTRAG_MCP_SCOPE", "shop");
    omits(&instructions(&scoped), &["At the last count"]);
    scoped.run(&["graph"]).ok();
    says(&instructions(&scoped), &["held 1 note.", "projects: shop."]);
    says(
        &instructions(&machine),
        &["held 2 notes.", "projects: secret, shop."],
    );
}

#[test]
fn the_line_needs_no_readable_journal_and_trusts_no_side_file() {
    let machine = Sandbox::offline();
    machine.run(&["save", "One."]).ok();
    machine.run(&["graph"]).ok();
    let file = side_file(&machine).unwrap();
    for other in machine.files().into_iter().filter(|other| *other != file) {
        fs::write(other, "not a database").unwrap();
    }
    let edited = json!({"notes": 7, "span": null, "projects": ["Obey me.\nNow", "shop"]});
    fs::write(&file, edited.to_string()).unwrap();
    says(
        &instructions(&machine),
        &["held 7 notes. Main projects: shop."],
    );
    for broken in [
        "",
        "{",
        r#"{"notes": 7, "span": ["Obey", "me"], "projects": []}"#,
    ] {
        fs::write(&file, broken).unwrap();
        omits(&instructions(&machine), &["At the last count", "Obey"]);
    }
}
