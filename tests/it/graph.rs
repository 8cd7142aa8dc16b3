//! `memory_graph` and the `graph` command. `live::graph` runs the public scenarios on real servers.

use serde_json::{Value, json};

use crate::support::expect::{header, omits, says};
use crate::support::fake::{Fake, Fault, Route};
use crate::support::mcp::Mcp;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

/// A busy test machine must not make the graph miss its deadline.
pub fn patient(server: &impl Server) -> Sandbox {
    Sandbox::on(server)
        .erasing()
        .env("LIGHTRAG_SEARCH_DEADLINE", "20s")
}

fn graph(agent: &mut Mcp, arguments: Value) -> String {
    agent.call("memory_graph", arguments).ok()
}

fn about(agent: &mut Mcp, name: &str) -> String {
    graph(agent, json!({"entities": [name]}))
}

fn relations(reply: &str) -> Vec<&str> {
    let is_relation = |line: &&str| line.starts_with("- ") && line.contains(" — ");
    reply.lines().filter(is_relation).collect()
}

/// One sentence for each of `count` neighbours.
fn hub(name: &str, count: usize) -> String {
    (0..count)
        .map(|n| format!("{name} sends its nightly report on stock levels to Spoke{n}.\n"))
        .collect()
}

pub fn loose_names_find_entities(server: &impl Server) {
    let mut agent = patient(server).mcp();
    let id = agent
        .save("The Billing Service stores orders in Postgres. The Billing Worker reads Kafka.");
    agent.save("Postgres Replica lags behind Kafka. Семён переехал в город Москва.");
    server.wait_until_processed(2);

    for name in ["Postgres", "POSTGRES", "billing serv", "billing_services"] {
        let reply = about(&mut agent, name);
        says(
            relations(&reply)[0],
            &["Billing Service", "Postgres", &id, "stores orders"],
        );
        says(&reply, &["## Entities", "## Note fragments"]);
        omits(&reply, &["Several"]);
    }
    for name in ["москве", "семена"] {
        says(relations(&about(&mut agent, name))[0], &["Семён", "Москва"]);
    }
    let several = about(&mut agent, "billing");
    says(
        &several.to_lowercase(),
        &[
            "several",
            "billing service (concept)",
            "billing worker (concept)",
        ],
    );
    let typo = about(&mut agent, "Postrges");
    says(&typo, &["Do not invent", "Near matches: Postgres"]);
    let everything = about(&mut agent, "*");
    omits(&everything, &["Kafka"]);
    for reply in [several, typo, everything] {
        assert!(relations(&reply).is_empty(), "{reply}");
    }
}

pub fn a_hub_is_cut_to_the_limits(server: &impl Server) {
    server.plant("hub.md", &hub("Warehouse", 100));
    server.plant("other.md", "Courier uses Bicycle. Warehouse audits Spoke7.");
    let mut agent = patient(server)
        .env("LIGHTRAG_MAX_RESULT_CHARS", "4000")
        .mcp();
    let reply = graph(
        &mut agent,
        json!({"entities": ["Warehouse"], "hops": 99, "max_edges": 10_000}),
    );
    assert_eq!(relations(&reply).len(), 60, "{reply}");
    assert!(reply.chars().count() <= 4000, "{reply}");
    says(header(&reply), &["hops cut to 2", "max_edges cut to 60"]);
    says(
        &reply,
        &[
            "cut by the limit of 60",
            "there may be more",
            "descriptions with no room",
        ],
    );

    let both = graph(
        &mut agent,
        json!({"entities": ["Warehouse", "Courier"], "max_edges": 2}),
    );
    assert_eq!(relations(&both).len(), 2, "{both}");
    says(&both, &["- Courier — Bicycle"]);
}

pub fn only_what_is_true_is_named(server: &impl Server) {
    let mut agent = patient(server).mcp();
    agent.save_with(json!({"text": "Contoso builds Widgets.", "date": "2023"}));
    let old = agent.save_with(json!({"text": "Alice works at Northwind.", "date": "2024"}));
    agent.save_with(json!({"text": "Northwind sells Tea.", "date": "2024", "project": "tea"}));
    let secret = agent.save_with(json!({"text": "Alice hides Treasure.", "date": "2024"}));
    let lost = agent.save_with(json!({"text": "Alice owns Contraption.", "date": "2024"}));
    agent.save_with(
        json!({"text": "Alice joined Contoso.", "date": "2026-01", "supersedes": [old, lost]}),
    );
    server.wait_until_processed(6);
    agent.call("memory_forget", json!({"id": secret})).ok();
    eventually("the server has settled", || {
        let documents = server.documents();
        documents.len() == 6
            && documents
                .iter()
                .any(|d| d.name.contains("~forgotten") && d.status == "processed")
    });

    let now = graph(&mut agent, json!({"entities": ["alice"], "hops": 2}));
    let lines = relations(&now);
    says(lines[0], &["Alice — Contoso"]);
    says(lines[1], &["Contoso — Widgets"]);
    omits(&now, &["Northwind", "Tea", "Treasure", "Contraption"]);
    // Neither as a candidate, nor as a near match, nor in the profile.
    for arguments in [
        json!({"entities": ["cont"]}),
        json!({"entities": ["Contrapton", "Treasur"]}),
        json!({}),
    ] {
        omits(
            &graph(&mut agent, arguments),
            &["Contraption", "Treasure", "Several"],
        );
    }

    let then = graph(
        &mut agent,
        json!({"entities": ["Alice"], "hops": 2, "as_of": "2025"}),
    );
    says(
        &then,
        &[
            "Alice — Northwind",
            "Northwind — Tea",
            "Alice — Contraption",
        ],
    );
    omits(&then, &["Contoso", "Treasure"]);
    says(
        &graph(&mut agent, json!({})),
        &[
            "3 current, 2 superseded",
            "from 2023-01-01 to 2026-01-01",
            "tea (1)",
            "whole graph",
            "- Contoso",
            "concept (",
        ],
    );
    says(
        &graph(&mut agent, json!({"as_of": "2025"})),
        &["4 current, 0 superseded", "Contraption"],
    );
}

#[test]
fn loose_names() {
    loose_names_find_entities(&Fake::start());
}

#[test]
fn hubs() {
    a_hub_is_cut_to_the_limits(&Fake::start());
}

#[test]
fn truth() {
    only_what_is_true_is_named(&Fake::start());
}

#[test]
fn relations_come_nearest_then_strongest_and_requests_are_bounded() {
    let fake = Fake::start();
    fake.plant(
        "a.md",
        "Root uses Alpha. Root uses Beta. Alpha calls Beta. Beta calls Gamma. Gamma calls Delta.",
    );
    fake.plant("b.md", "Root trusts Beta. Beta trusts Gamma.");
    fake.plant("c.md", "Beta needs Gamma.");
    let machine = patient(&fake);
    let ends = |hops: &str| -> Vec<String> {
        let reply = machine.run(&["graph", "Root", "--hops", hops]).ok();
        relations(&reply)
            .iter()
            .map(|line| line.split(" [").next().unwrap().to_owned())
            .collect()
    };
    assert_eq!(ends("1"), ["- Root — Beta", "- Root — Alpha"]);
    assert_eq!(
        ends("9"),
        [
            "- Root — Beta",
            "- Root — Alpha",
            "- Beta — Gamma",
            "- Alpha — Beta"
        ]
    );
    let requests = fake.requests(Route::Graph);
    assert_eq!(requests.len(), 2, "an exact name needs no label search");
    for request in requests {
        assert!(request.number("max_nodes", 1000) <= 100 && request.number("max_depth", 3) <= 2);
    }
    let limited = machine.env("LIGHTRAG_MCP_MAX_EDGES", "1");
    let json = limited
        .run(&["graph", "Root", "--max-edges", "5", "--json"])
        .json();
    assert_eq!(json["relations"].as_array().unwrap().len(), 1);
    assert_eq!(json["left_out"]["relations"], 1);
}

#[test]
fn a_scope_names_a_shared_entity_and_nothing_beyond_it() {
    let fake = Fake::start();
    let machine = patient(&fake);
    let mut agent = machine.mcp();
    agent.save_with(json!({"text": "Redis backs Checkout.", "project": "shop"}));
    agent.save_with(
        json!({"text": "Redis backs Checkmate. Checkmate pays Spies.", "project": "secret"}),
    );
    fake.wait_until_processed(2);
    let mut scoped = machine.env("LIGHTRAG_MCP_SCOPE", "shop").mcp();
    for arguments in [
        json!({"entities": ["redis"], "hops": 2}),
        json!({"entities": ["check"]}),
        json!({"entities": ["Checkmat"]}),
        json!({}),
    ] {
        let reply = graph(&mut scoped, arguments);
        says(&reply, &["Checkout"]);
        omits(&reply, &["Checkmate", "Spies", "secret"]);
    }
    let verdict = |reply: String, name: &str| reply.lines().nth(1).unwrap().replace(name, "");
    assert_eq!(
        verdict(about(&mut scoped, "Spies"), "Spies"),
        verdict(about(&mut scoped, "Elves"), "Elves")
    );
}

#[test]
fn a_stalled_server_gives_passages_and_is_not_asked_again_until_it_answers() {
    let fake = Fake::start();
    let mut agent = Sandbox::on(&fake)
        .env("LIGHTRAG_SEARCH_DEADLINE", "1s")
        .mcp();
    agent.save("Alice joined Contoso.");
    fake.wait_until_processed(1);
    fake.fail(Route::Graph, Fault::Hang);
    for _ in 0..10 {
        let reply = graph(
            &mut agent,
            json!({"entities": ["Alice", "b", "c", "d", "e"]}),
        );
        says(header(&reply), &["the graph is missing"]);
        says(&reply, &["Alice joined Contoso."]);
        omits(&reply, &["No entity"]);
    }
    says(
        &graph(&mut agent, json!({})),
        &["the graph is missing", "1 current"],
    );
    assert!(fake.requests(Route::Graph).len() <= 4);
    fake.heal();
    eventually("the graph is back", || {
        about(&mut agent, "Alice").contains("Alice — Contoso")
    });
    fake.kill();
    says(
        &about(&mut agent, "Alice"),
        &["the graph is missing", "Alice joined Contoso."],
    );
}

#[test]
fn without_a_server_there_are_the_passages_that_hold_the_whole_name() {
    let machine = Sandbox::offline();
    machine
        .run(&["save", "The billing service retries twice."])
        .ok();
    machine.run(&["save", "The mail service is slow."]).ok();
    let output = machine.run(&["graph", "Billing Service"]);
    assert_eq!(output.code, Some(1));
    says(&output.stdout, &["runs without LightRAG", "retries twice"]);
    omits(&output.stdout, &["mail"]);
    says(
        &machine.run(&["graph", "--lang", "ru"]).ok(),
        &["обзор памяти", "действующих — 2"],
    );
}

#[test]
fn a_successor_stands_in_only_for_a_note_that_held_the_whole_name() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    for (source, old, new) in [
        ("retries", "The billing service retries.", "No retries now."),
        (
            "mail",
            "The mail service is slow.",
            "That service is quick.",
        ),
    ] {
        agent.save_with(json!({"source": source, "text": old}));
        agent.save_with(json!({"source": source, "text": new, "supersedes": [source]}));
    }
    let output = machine.run(&["graph", "Billing Service"]);
    says(&output.stdout, &["No retries now."]);
    omits(&output.stdout, &["quick"]);
}

#[test]
fn every_budget_holds_whole_lines_and_a_sample_says_so() {
    let fake = Fake::start();
    fake.plant("hub.md", &hub("Склад", 320));
    let machine = patient(&fake);
    machine.run(&["sync"]).ok();
    says(
        &machine.run(&["graph"]).ok(),
        &["from a sample", "- Склад", "1 indexed"],
    );
    for (language, budget) in [("en", 1000), ("ru", 1000), ("ru", 2500), ("en", 9000)] {
        let machine = machine
            .clone()
            .env("LIGHTRAG_MAX_RESULT_CHARS", budget.to_string());
        for command in [
            &["graph", "склад", "--lang", language][..],
            &["graph", "--lang", language],
        ] {
            let reply = machine.run(command).ok();
            assert!(reply.trim_end().chars().count() <= budget, "{reply}");
            assert!(reply.trim_end().ends_with(']'), "{reply}");
        }
    }
}

#[test]
fn bad_names_are_refused_with_the_cause() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    for (entities, cause) in [
        (json!(["a", "b", "c", "d", "e", "f"]), "5"),
        (json!(["x".repeat(501)]), "500"),
    ] {
        says(
            &agent
                .call("memory_graph", json!({"entities": entities}))
                .error(),
            &["entities", cause],
        );
    }
    assert_eq!(machine.run(&["graph", "--format", "mermaid"]).code, Some(2));
}

#[test]
fn no_name_breaks_out_of_a_line_or_a_mermaid_label() {
    let names = [
        "a\"] --> x[\"b",
        "<img src=x>",
        "`*m*`",
        "%%{init: {}}%%",
        "direction TB",
        "l1\n## Relations",
        "$$x$$ #35;",
        "end",
        "\u{1b}[2J",
        "Ёж",
    ];
    let properties = |keywords: &str| json!({"file_path": "n.md", "keywords": keywords, "description": keywords});
    let nodes: Vec<_> = names
        .iter()
        .map(|name| json!({"id": name, "properties": properties(name)}))
        .collect();
    let edge =
        |name: &&str| json!({"source": "Ёж", "target": name, "properties": properties(name)});
    let body = json!({"nodes": nodes, "edges": names[..9].iter().map(edge).collect::<Vec<_>>()});
    let fake = Fake::start();
    fake.fail(
        Route::Graph,
        Fault::reply(200, "application/json", body.to_string()),
    );
    let machine = patient(&fake);

    let text = machine.run(&["graph", "Ёж"]).ok();
    assert_eq!(relations(&text).len(), 9, "{text}");
    assert_eq!(
        text.lines()
            .filter(|line| line.starts_with("## Relations"))
            .count(),
        1
    );
    omits(&text, &["\u{1b}"]);

    let chart = machine.run(&["graph", "Ёж", "--format", "mermaid"]).ok();
    let label = r#""([A-Za-z0-9Ёж ]|#\d+;)+""#;
    let statement =
        format!(r"^    (n\d+\[{label}\]|n0 ---\|{label}\| n\d+|style n0 stroke-width:3px)$");
    let statement = regex::Regex::new(&statement).unwrap();
    assert_eq!(header(&chart), "flowchart LR");
    assert_eq!(
        chart
            .lines()
            .skip(1)
            .filter(|line| statement.is_match(line))
            .count(),
        20,
        "{chart}"
    );
    assert_eq!(chart.lines().count(), 21, "{chart}");
    omits(&chart, &["direction TB"]);
}
