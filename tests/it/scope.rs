//! Nothing outside the scope shows, and nothing outside it can be changed.

use serde_json::json;

use crate::support::expect::{omits, says};
use crate::support::fake::{Fake, Route};
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;

/// In the text, the source, the project and an entity's name of what is outside.
const MARKER: &str = "zanzibar";

#[test]
fn a_marker_outside_the_scope_shows_through_no_tool_resource_or_command() {
    let fake = Fake::start();
    fake.poison(&["unindexable"]);
    fake.plant(
        "zanzibar-plans.md",
        "The Billing Service talks to Zanzibar Vault.",
    );
    fake.plant("public-guide.md", "The Billing Service has a Status Page.");
    let owner = Sandbox::on(&fake);
    let mut agent = owner.mcp();
    let hidden =
        |text: &str| json!({"text": text, "source": MARKER, "project": MARKER, "kind": "decision"});
    let outside = agent.save_with(hidden(
        "The Billing Service keeps orders in Zanzibar Store.",
    ));
    agent.save_with(hidden("The unindexable Zanzibar note stays stuck."));
    let inside = agent.save_with(json!({
        "text": "The Billing Service sends mail through Postfix.", "project": "shop", "based_on": [outside],
    }));
    let replaced =
        agent.save_with(json!({"text": "The Billing Service runs on Oldhost.", "project": "shop"}));
    let mut successor = hidden("The Billing Service runs on Zanzibar Host.");
    successor["supersedes"] = json!([replaced]);
    let successor = agent.save_with(successor);
    fake.wait_until_processed(6);
    agent.call("memory_graph", json!({})).ok();
    agent.close();
    let foreign_track = fake
        .documents()
        .into_iter()
        .find(|row| row.name.contains(&outside))
        .unwrap()
        .track_id;

    // One shares the owner's journal, and one has its own.
    let newcomer = Sandbox::on(&fake);
    for machine in [&owner, &newcomer] {
        let machine = machine.clone().env("LIGHTRAG_MCP_SCOPE", "shop, public-*");
        let mut seen = machine.run(&["sync", "--timeout", "2"]).stdout;
        let mut agent = machine.mcp();
        let tools = agent.request("tools/list", json!({})).to_string();
        omits(&tools, &["\"memory_answer\""]);
        seen += &agent.hello.to_string();
        for (tool, arguments) in [
            (
                "memory_search",
                json!({"query": "Billing Service", "wait": true}),
            ),
            (
                "memory_search",
                json!({"query": "Billing Service orders Store Vault Host", "mode": "local"}),
            ),
            (
                "memory_search",
                json!({"query": "Billing Service", "as_of": "2999"}),
            ),
            ("memory_read", json!({"ids": [inside, replaced]})),
            ("memory_list", json!({})),
            ("memory_list", json!({"state": "undelivered"})),
            ("memory_graph", json!({})),
            (
                "memory_graph",
                json!({"entities": ["Billing Service"], "hops": 2}),
            ),
            (
                "memory_graph",
                json!({"entities": ["Store", "Vault", "Zanz"]}),
            ),
            ("memory_status", json!({})),
            ("memory_status", json!({"track_id": foreign_track})),
            (
                "memory_save",
                json!({"text": "The Billing Service keeps orders in Store.", "project": "shop"}),
            ),
        ] {
            seen += &agent.call(tool, arguments).text;
        }
        let resources = agent.request("resources/list", json!({}));
        for resource in resources["result"]["resources"].as_array().unwrap() {
            seen += &agent
                .request("resources/read", json!({"uri": resource["uri"]}))
                .to_string();
        }
        for event in ["SessionStart", "UserPromptSubmit"] {
            let input = json!({"hook_event_name": event, "prompt": "Billing Service keeps orders in Store"});
            seen += &machine.run_with_input(&["hook"], input.to_string()).ok();
        }
        for command in [
            &["export"][..],
            &["doctor"],
            &["read", &inside, &replaced, "--json"],
            &["status", "--json"],
        ] {
            seen += &machine.run(command).stdout;
        }
        says(&seen, &["Postfix", "Status Page"]);
        omits(&seen.to_lowercase(), &[MARKER, &outside, &successor]);
        omits(
            &agent.search("Billing Service runs on Oldhost"),
            &["Oldhost"],
        );

        let narrowed = json!({"query": "Billing Service", "project": MARKER});
        omits(&agent.call("memory_search", narrowed).ok(), &["Billing"]);

        // An id outside looks exactly like one that does not exist.
        let template = agent.request("resources/templates/list", json!({}));
        let template = template["result"]["resourceTemplates"][0]["uriTemplate"]
            .as_str()
            .unwrap();
        let mut attempts = |id: &str| {
            let uri = template.replace("{id}", id);
            let replies = [
                agent.call("memory_read", json!({"ids": [id]})).text,
                agent.call("memory_status", json!({"track_id": id})).error(),
                agent.call("memory_forget", json!({"id": id})).error(),
                agent
                    .call(
                        "memory_save",
                        json!({"text": "x", "project": "shop", "supersedes": [id]}),
                    )
                    .error(),
                agent.request("resources/read", json!({"uri": uri}))["error"].to_string(),
            ];
            replies.map(|reply| reply.replace(id, "ID"))
        };
        assert_eq!(attempts(&outside), attempts("k000000000"));
        agent
            .call("memory_save", json!({"text": "x", "project": "blog"}))
            .error();
    }
    assert!(newcomer.files_holding("Zanzibar").is_empty());
    assert!(fake.requests(Route::Answer).is_empty());
}

#[test]
fn a_read_only_gateway_writes_nothing_to_the_server() {
    let fake = Fake::start();
    fake.plant("queue.md", "The queue is Kafka.");
    fake.kill();
    let writer = Sandbox::on(&fake);
    writer.run(&["save", "The cache is Redis."]).ok();
    fake.revive();
    let reader = writer.env("LIGHTRAG_MCP_READ_ONLY", "true");
    assert_eq!(reader.run(&["sync"]).code, Some(1));
    assert_eq!(reader.run(&["save", "Another."]).code, Some(1));
    assert_eq!(reader.run(&["sync", "--restore"]).code, Some(1));
    says(
        &reader.run(&["search", "queue and cache"]).ok(),
        &["Kafka", "Redis"],
    );
    assert!(fake.requests(Route::Insert).is_empty());
}
