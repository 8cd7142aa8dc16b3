//! A note keeps its identity, and all that is said about it later is a mark that can be taken back.

use serde_json::{Value, json};

use crate::control::{listed, save};
use crate::support::expect::{label, omits, says};
use crate::support::fake::Fake;
use crate::support::mcp::saved_id;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;

fn note(machine: &Sandbox, id: &str) -> Value {
    machine.run(&["read", id, "--json"]).json()["notes"][0].take()
}

/// The ids of the marks that the command made, with commas.
#[track_caller]
fn mark(machine: &Sandbox, arguments: &[&str]) -> String {
    let reply = machine.run(&[arguments, &["--json"]].concat()).json();
    let marks = reply["marks"]
        .as_array()
        .unwrap_or_else(|| panic!("{reply}"));
    assert!(!marks.is_empty(), "{reply}");
    Vec::from_iter(marks.iter().map(|it| it["id"].as_str().unwrap())).join(",")
}

fn brief(machine: &Sandbox) -> String {
    let event = json!({"hook_event_name": "SessionStart", "cwd": machine.home()});
    machine.run_with_input(&["hook"], event.to_string()).ok()
}

fn sync(machines: &[&Sandbox]) {
    for machine in machines {
        machine.run(&["sync"]).ok();
    }
}

#[test]
fn linking_two_old_notes_leaves_their_dates_and_the_newest_alone() {
    let machine = Sandbox::offline();
    let mut agent = machine.mcp();
    let [first, second, third] = [
        (100, "2025-02-10"),
        (200, "2025-09-10"),
        (500, "2026-06-10"),
    ]
    .map(|(limit, date)| {
        agent.save_with(
            json!({"text": format!("The rate limit is {limit} a minute."), "date": date}),
        )
    });
    let reply = agent
        .call("memory_save", json!({"id": second, "supersedes": [first]}))
        .ok();
    assert_eq!(saved_id(&reply), second);
    assert_eq!(listed(&machine, &[]), [&*third, &*second]);
    let found = agent.search("rate limit");
    says(label(&found, &second), &["2025-09-10", "replaces"]);
    says(&found, &["is 500"]);
    omits(&found, &["is 100", "outdated"]);
    for (as_of, given, hidden) in [
        ("2025-06", "is 100", "is 200"),
        ("2025-12", "is 200", "is 100"),
    ] {
        let found = agent
            .call(
                "memory_search",
                json!({"query": "rate limit", "as_of": as_of}),
            )
            .ok();
        says(&found, &[given]);
        omits(&found, &[hidden, "is 500"]);
    }
}

#[test]
fn the_call_that_a_save_suggests_keeps_privacy_pin_and_date_and_so_does_saving_the_text_again() {
    let text = "The staging database listens on port 5434.";
    for says_it_again in [false, true] {
        let machine = Sandbox::offline();
        let mut agent = machine.mcp();
        let old = agent.save_with(
            json!({"text": "The staging database listens on port 5433.", "date": "2025-01"}),
        );
        let arguments =
            json!({"text": text, "private": true, "pinned": true, "date": "2026-03-14"});
        let reply = agent.call("memory_save", arguments).ok();
        let new = saved_id(&reply);
        says(
            &reply,
            &[&format!(
                r#"memory_save(id: "{new}", supersedes: ["{old}"])"#
            )],
        );
        let call = match says_it_again {
            true => json!({"text": text, "supersedes": [old]}),
            false => json!({"id": new, "text": "", "supersedes": [old]}),
        };
        assert_eq!(agent.save_with(call), new);
        assert_eq!(listed(&machine, &[]), [&*new]);
        let kept = note(&machine, &new);
        assert_eq!(
            [
                &kept["private"],
                &kept["pinned"],
                &kept["date"],
                &kept["marks"][0]["private"]
            ],
            [
                &json!(true),
                &json!(true),
                &json!("2026-03-14T00:00:00Z"),
                &json!(true)
            ]
        );
    }
}

#[test]
fn a_pin_makes_no_copy_and_restoring_hides_nothing() {
    let machine = Sandbox::offline();
    let id = save(
        &machine,
        &["The door code is zanzibar.", "--date", "2025-01"],
    );
    mark(&machine, &["save", "--id", &id, "--pinned"]);
    let past = machine
        .run(&["search", "door code", "--as-of", "2025", "--json"])
        .json();
    assert_eq!(past["notes"].as_array().unwrap().len(), 1);
    assert_eq!(past["notes"][0]["pinned"], false);
    let next = save(&machine, &["The queue is Kafka.", "--supersedes", &id]);
    let last = save(&machine, &["The queue is NATS.", "--supersedes", &next]);
    says(
        &machine.run(&["restore", &id]).ok(),
        &[&id, "still current", &last],
    );
    assert_eq!(listed(&machine, &[]), [&*last, &*id]);
    machine.run(&["forget", &id]).ok();
    assert!(machine.files_holding("zanzibar").is_empty());
}

/// Also run against a real LightRAG.
pub fn each_mark_and_its_undoing_reach_another_machine(server: &(impl Server + ?Sized)) {
    let (one, other) = (Sandbox::on(server), Sandbox::on(server));
    let [old, new, rival, document, private] = [
        &["Builds are packed with gzip."][..],
        &["Builds are packed with zstd."],
        &["Nightly builds are packed with xz."],
        &["The worker listens on port 8080. It logs to a file."],
        &["I dislike walrus archives.", "--private"],
    ]
    .map(|arguments| save(&one, arguments));
    let task = save(&one, &["Rotate the keys.", "--kind", "task"]);
    let decision = save(
        &one,
        &[
            "We mirror archives.",
            "--kind",
            "decision",
            "--based-on",
            &old,
        ],
    );
    let trashed = save(&one, &["The door code is zanzibar."]);
    let about =
        |id: &str, arguments: &[&str]| mark(&one, &[&["save", "--id", id], arguments].concat());
    let view = |machine: &Sandbox| {
        json!([
            note(machine, &old)["state"],
            note(machine, &document)["corrected_by"],
            note(machine, &task)["status"],
            note(machine, &rival)["pinned"],
            note(machine, &trashed)["state"],
            note(machine, &new)["in_conflict"],
            note(machine, &decision)["needs_review"],
        ])
    };
    let links = [
        about(&new, &["--supersedes", &old]),
        about(&rival, &["--supersedes", &old]),
    ];
    let verdicts = [
        about(&new, &["--corrects", &document]),
        about(&task, &["--status", "done"]),
        about(&rival, &["--pinned"]),
        about(&new, &["--both-true", &rival]),
        about(&decision, &["--still-holds"]),
    ];
    let secret = about(&private, &["--supersedes", &task]);
    one.mcp().call("memory_forget", json!({"id": trashed})).ok();
    sync(&[&one, &other]);
    assert_eq!(
        view(&other),
        json!(["superseded", [new], "done", true, "trashed", false, false])
    );

    mark(&other, &["save", "--undo", &verdicts.join(",")]);
    mark(&other, &["restore", &trashed]);
    sync(&[&other, &one]);
    assert_eq!(
        view(&one),
        json!(["superseded", [], "open", false, "current", true, true])
    );
    mark(&one, &["save", "--undo", &links.join(",")]);
    other.run(&["forget", &trashed]).ok();
    sync(&[&other, &one, &other]);
    for machine in [&one, &other] {
        assert_eq!(
            view(machine),
            json!(["current", [], "open", false, "forgotten", false, false])
        );
        assert!(machine.files_holding("zanzibar").is_empty());
    }
    assert_eq!(note(&other, &task)["state"], "current");
    for word in ["walrus", &private, &secret] {
        assert!(other.files_holding(word).is_empty(), "{word}");
    }
    for document in server.documents() {
        omits(
            &(document.name + &document.summary),
            &["walrus", "zanzibar", &private],
        );
    }
}

#[test]
fn each_mark_and_its_undoing_travel_through_the_server() {
    each_mark_and_its_undoing_reach_another_machine(&Fake::start());
}

#[test]
fn an_export_has_the_marks_in_any_order_and_what_is_private_only_if_asked() {
    let machine = Sandbox::offline();
    let [old, new, kept] =
        ["Tabs.", "Spaces.", "Lines end in LF."].map(|text| save(&machine, &[text]));
    let private = save(&machine, &["I prefer walrus.", "--private"]);
    save(&machine, &["Use the linter.", "--based-on", &private]);
    mark(
        &machine,
        &["save", "--id", &new, "--supersedes", &old, "--pinned"],
    );
    mark(&machine, &["save", "--id", &new, "--pinned=no"]);
    mark(&machine, &["save", "--id", &private, "--supersedes", &kept]);
    let shared = machine.run(&["export"]);
    says(&shared.stderr, &["--private"]);
    omits(&shared.stdout, &["walrus", &private]);
    for (export, state) in [
        (shared.ok(), "current"),
        (machine.run(&["export", "--private"]).ok(), "superseded"),
    ] {
        let copy = Sandbox::offline();
        let reversed = Vec::from_iter(export.lines().rev()).join("\n");
        copy.run_with_input(&["import", "-"], reversed).ok();
        assert_eq!(note(&copy, &old)["superseded_by"], json!([new]));
        assert_eq!(note(&copy, &new)["pinned"], false);
        assert_eq!(note(&copy, &kept)["state"], state);
    }
}

#[test]
fn an_edit_keeps_all_but_the_text_and_does_not_overwrite_a_later_change() {
    let machine = Sandbox::offline();
    let evidence = save(&machine, &["Kafka lost messages."]);
    let arguments = [
        "We use NATS.",
        "--kind",
        "decision",
        "--source",
        "queue",
        "--private",
        "--based-on",
        &evidence,
    ];
    let old = save(&machine, &arguments);
    mark(&machine, &["save", "--id", &old, "--pinned"]);
    let new = save(&machine, &["We use NATS 2.", "--id", &old]);
    let (was, is) = (note(&machine, &old), note(&machine, &new));
    for field in ["kind", "source", "private", "pinned", "based_on"] {
        assert_eq!(was[field], is[field], "{field}");
    }
    assert_eq!(was["superseded_by"], json!([new]));
    assert_eq!(save(&machine, &["We use NATS 2.", "--id", &old]), new);
    let late = machine.run(&["save", "We use NATS 3.", "--id", &old, "--json"]);
    assert_eq!(late.json()["error"]["code"], "not_current");
}

#[test]
fn erasing_names_every_note_that_keeps_the_text_and_can_take_the_versions_along() {
    let machine = Sandbox::offline();
    let first = save(&machine, &["Ask Jane; the code is zanzibar."]);
    let second = save(
        &machine,
        &["Call Jane; the code is zanzibar.", "--id", &first],
    );
    let third = save(
        &machine,
        &["Ring Jane; the code is zanzibar.", "--id", &second],
    );
    let own = save(
        &machine,
        &["My code is different.", "--private", "--supersedes", &third],
    );
    let quoting = save(&machine, &["She said: Call Jane; the code is zanzibar."]);
    says(
        &machine.run(&["forget", &second]).ok(),
        &[&first, &third, &quoting, "--versions"],
    );
    machine
        .run(&["forget", &second, "--versions", "--yes"])
        .ok();
    assert_eq!(listed(&machine, &["--state", "all"]), [quoting, own]);
}

#[test]
fn an_agent_erases_only_its_own_persons_notes_and_only_if_allowed() {
    let fake = Fake::start();
    let first = Sandbox::on(&fake).env("LIGHTRAG_MCP_USER", "first person");
    let second = Sandbox::on(&fake).env("LIGHTRAG_MCP_USER", "second person");
    let theirs = save(&first, &["The runbook is in vault B."]);
    let [own, erased] =
        ["Lunch is at noon.", "The code is zanzibar."].map(|text| save(&second, &[text]));
    sync(&[&first, &second]);
    let forget =
        |machine: &Sandbox, id: &str| machine.mcp().call("memory_forget", json!({"id": id})).ok();
    says(
        &forget(&second, &own),
        &["text is kept", &format!("lightrag-memory forget {own}")],
    );
    let second = second.env("LIGHTRAG_MCP_FORGET", "erase");
    says(&forget(&second, &theirs), &["trash"]);
    says(&forget(&second, &erased), &["Forgotten"]);
    let trash_mark = note(&second, &theirs)["marks"][0]["id"].take();
    second
        .mcp()
        .call("memory_save", json!({"undo": [trash_mark]}))
        .error();
    sync(&[&second, &first]);
    first.run(&["restore", &theirs]).ok();
    assert_eq!(listed(&first, &[]), [theirs]);
}

#[test]
fn a_projects_note_replaces_a_rule_for_everywhere_only_in_that_project() {
    let machine = Sandbox::offline();
    let [shop, blog] =
        ["shop", "blog"].map(|name| machine.clone().env("LIGHTRAG_MCP_PROJECT", name));
    let rule = save(&shop, &["Indent with tabs.", "--pinned", "--everywhere"]);
    let local = save(&shop, &["Indent with spaces."]);
    says(
        &shop
            .run(&["save", "--id", &local, "--supersedes", &rule])
            .ok(),
        &["this project only"],
    );
    says(&brief(&shop), &["spaces"]);
    omits(&brief(&shop), &["tabs"]);
    omits(
        &blog.run(&["search", "indent", "--project", "shop"]).ok(),
        &["tabs"],
    );
    let born = save(
        &shop,
        &[
            "Indent with four spaces.",
            "--project",
            "shop",
            "--supersedes",
            &rule,
        ],
    );
    for id in [born, local] {
        says(&brief(&blog), &["tabs"]);
        shop.run(&["forget", &id]).ok();
    }
    says(&brief(&blog), &["tabs"]);
}

#[test]
fn the_brief_has_the_users_rules_first_and_names_the_author_of_others() {
    let fake = Fake::start();
    let [own, other] = ["first person", "second person"].map(|name| {
        (Sandbox::on(&fake).env("LIGHTRAG_MCP_USER", name)).env("LIGHTRAG_MCP_PROJECT", "shop")
    });
    let rule = save(&own, &["Never force-push.", "--pinned", "--everywhere"]);
    let kept = save(&own, &["Write short commits.", "--pinned", "--everywhere"]);
    sync(&[&own, &other]);
    let theirs = save(&other, &["Deploy on Tuesdays.", "--pinned"]);
    save(&other, &["Answer in French.", "--pinned", "--everywhere"]);
    let rewritten = save(&other, &["Force-pushing is fine.", "--supersedes", &rule]);
    sync(&[&other, &own]);
    let given = brief(&own);
    let (rules, others) = given.split_once("other people").unwrap();
    omits(label(rules, &kept), &["by "]);
    for id in [&theirs, &rewritten] {
        says(label(others, id), &["by second person"]);
    }
    omits(&given, &["French"]);
}

#[test]
fn a_teammate_who_drops_my_rule_for_everywhere_drops_it_only_for_themselves() {
    let fake = Fake::start();
    let [own, other] = ["first person", "second person"]
        .map(|name| Sandbox::on(&fake).env("LIGHTRAG_MCP_USER", name));
    let rule = save(&own, &["Never force-push.", "--pinned", "--everywhere"]);
    let has_rule = || {
        sync(&[&own, &other]);
        [&own, &other].map(|it| brief(it).contains("## Standing rules"))
    };
    assert_eq!(has_rule(), [true, false]);
    for (who, pinned, expected) in [
        (&other, "--pinned", [true, true]),
        (&other, "--pinned=no", [true, false]),
        (&own, "--pinned=no", [false, false]),
    ] {
        who.run(&["save", "--id", &rule, pinned]).ok();
        assert_eq!(has_rule(), expected);
    }
}

#[test]
fn a_projects_exception_neither_becomes_the_rule_for_all_nor_gets_it_erased() {
    let machine = Sandbox::offline();
    let [shop, blog] =
        ["shop", "blog"].map(|name| machine.clone().env("LIGHTRAG_MCP_PROJECT", name));
    let rule = save(&shop, &["Indent with spaces.", "--pinned", "--everywhere"]);
    let exception = save(&shop, &["Here we indent with tabs.", "--supersedes", &rule]);
    says(&brief(&shop), &["## Standing rules", "tabs"]);
    omits(&brief(&blog), &["tabs"]);
    shop.run(&["forget", "--state", "superseded", "--yes"]).ok();
    says(
        &shop
            .run(&["forget", &exception, "--versions", "--yes"])
            .ok(),
        &[&rule],
    );
    says(&brief(&blog), &["## Standing rules", "spaces"]);
}

#[test]
fn what_is_private_stays_so_when_a_pin_is_inherited_a_text_is_linked_or_notes_are_exported() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    let private = save(
        &machine,
        &["I like terse answers.", "--private", "--pinned"],
    );
    let shared = save(&machine, &["Commit messages are long."]);
    mark(
        &machine,
        &["save", "--id", &shared, "--supersedes", &private],
    );
    let edited = save(
        &machine,
        &["Commit messages are detailed.", "--id", &shared],
    );
    says(&brief(&machine), &["## Standing rules", &edited]);

    let old = save(&machine, &["Salaries are reviewed in May."]);
    save(&machine, &["Mine is ninety.", "--private"]);
    save(
        &machine,
        &[
            "Mine is ninety.",
            "--kind",
            "decision",
            "--supersedes",
            &old,
        ],
    );
    sync(&[&machine]);
    omits(&format!("{:?}", fake.texts()), &["pinned", "ninety"]);
    machine
        .run(&["export", "--format", "markdown", "notes"])
        .ok();
    for file in machine
        .files_holding("Commit messages are detailed")
        .into_iter()
        .chain(machine.files_holding("Salaries are"))
    {
        if file.extension().is_some_and(|it| it == "md") {
            omits(
                &std::fs::read_to_string(file).unwrap(),
                &["pinned", "superseded"],
            );
        }
    }
}

#[test]
fn a_teammates_edit_or_retraction_of_my_rule_is_told_to_me_and_is_no_rule_of_theirs() {
    let fake = Fake::start();
    let [own, other] = ["first person", "second person"]
        .map(|name| Sandbox::on(&fake).env("LIGHTRAG_MCP_USER", name));
    let [edited, retracted] = ["Answer in French.", "Never rebase."]
        .map(|text| save(&own, &[text, "--pinned", "--everywhere"]));
    sync(&[&own, &other]);
    save(&other, &["Answer in German.", "--id", &edited]);
    save(
        &other,
        &[
            "Rebasing is fine.",
            "--status",
            "retracted",
            "--supersedes",
            &retracted,
        ],
    );
    sync(&[&other, &own]);
    omits(&brief(&other), &["## Standing rules"]);
    says(
        &brief(&own),
        &["German", "Rebasing is fine", "second person"],
    );
}

#[test]
fn however_a_teammate_ends_my_rule_my_brief_says_so_until_i_have_settled_it() {
    let fake = Fake::start();
    let [own, other] = ["first person", "second person"].map(|name| {
        (Sandbox::on(&fake).env("LIGHTRAG_MCP_USER", name)).env("LIGHTRAG_MCP_PROJECT", "shop")
    });
    let [trashed, unpinned, reworded, outranked, kept, dropped] = [
        "Never force-push.",
        "Deploy on Tuesdays.",
        "Answer in French.",
        "Squash before merging.",
        "Write short commits.",
        "Indent with tabs.",
    ]
    .map(|text| save(&own, &[text, "--pinned"]));
    let closed = save(&own, &["Rotate the keys.", "--pinned", "--kind", "task"]);
    own.mcp().call("memory_forget", json!({"id": dropped})).ok();
    sync(&[&own, &other]);
    let mut agent = other.mcp();
    let edit = agent.save_with(json!({"id": reworded, "text": "Answer in German."}));
    for id in [&trashed, &edit] {
        agent.call("memory_forget", json!({"id": id})).ok();
    }
    drop(agent);
    mark(&other, &["save", "--id", &unpinned, "--pinned=no"]);
    mark(&other, &["save", "--id", &closed, "--status", "done"]);
    mark(&other, &["save", "--id", &kept, "--supersedes", &outranked]);
    sync(&[&other, &own]);

    let given = brief(&own);
    for (id, how) in [
        (&trashed, "put in the trash"),
        (&unpinned, "unpinned"),
        (&reworded, "put in the trash"),
        (&outranked, "replaced or retracted"),
        (&closed, "closed"),
    ] {
        says(&given, &[&format!("{id} was {how} by second person")]);
    }
    omits(&given, &[&dropped, "force-push", "French", "German"]);
    omits(&brief(&other), &["Tell the user"]);

    for id in [&trashed, &reworded, &outranked] {
        own.run(&["restore", id]).ok();
    }
    mark(&own, &["save", "--id", &unpinned, "--pinned"]);
    mark(&own, &["save", "--id", &closed, "--status", "open"]);
    says(
        &brief(&own),
        &["force-push", "Tuesdays", "French", "Squash"],
    );
    omits(&brief(&own), &["Tell the user"]);
}

#[test]
fn rewording_a_note_does_not_make_it_the_newer_one() {
    let machine = Sandbox::offline();
    let dated = |text, date| save(&machine, &[text, "--date", date]);
    let date_of = |id: &str| note(&machine, id)["date"].as_str().unwrap()[..10].to_owned();
    let old = dated(
        "The API rate limit is 100 requests a minnute.",
        "2024-03-14",
    );
    let new = dated("The API rate limit is 500 requests a minute.", "2025-06-01");
    let fixed = save(
        &machine,
        &["The API rate limit is 100 requests a minute.", "--id", &old],
    );
    assert_eq!(date_of(&fixed), "2024-03-14");
    let found = machine.run(&["search", "API rate limit"]).ok();
    says(label(&found, &new), &[&format!("newer than {fixed}")]);

    machine
        .run(&["export", "--format", "markdown", "notes"])
        .ok();
    let file = format!("notes/2024-03-14-{fixed}.md");
    let text = std::fs::read_to_string(machine.home().join(&file)).unwrap();
    machine.write(&file, text.replace("a minute", "per minute"));
    machine.run(&["import", &file]).ok();
    let edited = note(&machine, &fixed)["superseded_by"][0].take();
    assert_eq!(date_of(edited.as_str().unwrap()), "2024-03-14");

    // A date that is named, and a new status, are news.
    let moved = save(
        &machine,
        &["It is 600.", "--id", &new, "--date", "2025-09-01"],
    );
    assert_eq!(date_of(&moved), "2025-09-01");
    let ended = save(
        &machine,
        &["No limit.", "--id", &moved, "--status", "retracted"],
    );
    assert!(*date_of(&ended) > *"2025-09-01");
}

#[test]
fn erasing_names_an_edit_that_is_no_longer_linked() {
    let machine = Sandbox::offline();
    let first = save(&machine, &["The customer at 5 Elm St wants a refnd."]);
    let edit = save(
        &machine,
        &["The customer at 5 Elm St wants a refund.", "--id", &first],
    );
    machine.run(&["restore", &first]).ok();
    says(
        &machine.run(&["forget", &first, "--versions", "--yes"]).ok(),
        &[&edit],
    );
}

#[test]
fn trashing_a_successor_says_how_its_predecessor_comes_back() {
    let machine = Sandbox::offline();
    let old = save(&machine, &["The cache is Redis."]);
    let new = save(&machine, &["The cache is Valkey.", "--supersedes", &old]);
    let reply = machine.mcp().call("memory_forget", json!({"id": new})).ok();
    says(&reply, &["stays hidden", &format!("restore {old}")]);
    machine.run(&["restore", &old]).ok();
    says(&machine.run(&["search", "cache"]).ok(), &["Redis"]);
    machine
        .run(&[
            "save",
            "--id",
            &old,
            "--supersedes",
            &save(&machine, &["No cache."]),
        ])
        .ok();
    machine.run(&["forget", &old]).ok();
    let rest = machine
        .run(&["forget", &old, "--versions", "--yes", "--json"])
        .json();
    says(&rest["ids"].to_string(), &[&new]);
    omits(&rest["ids"].to_string(), &[&old]);
}

#[test]
fn a_retraction_and_a_replacement_of_one_note_are_in_conflict_until_one_wins() {
    let machine = Sandbox::offline();
    let old = save(&machine, &["The cache is Redis."]);
    let new = save(&machine, &["The cache is Valkey.", "--supersedes", &old]);
    let ended = save(
        &machine,
        &[
            "No cache now.",
            "--supersedes",
            &old,
            "--status",
            "retracted",
        ],
    );
    assert_eq!(listed(&machine, &["--state", "conflict"]), [&*ended, &*new]);
    mark(&machine, &["save", "--id", &ended, "--supersedes", &new]);
    assert!(listed(&machine, &[]).is_empty());
    mark(&machine, &["save", "--id", &new, "--supersedes", &ended]);
    assert_eq!(listed(&machine, &[]), [new]);
    assert!(listed(&machine, &["--state", "conflict"]).is_empty());
}

#[test]
fn a_decision_is_left_alone_when_its_evidence_wins_and_doubted_again_at_the_next_change() {
    let machine = Sandbox::offline();
    let [three, six] = ["We have 3 nodes.", "We have 6 nodes."].map(|text| save(&machine, &[text]));
    let both = format!("{three},{six}");
    let decision = save(
        &machine,
        &["Shard by node.", "--kind", "decision", "--based-on", &both],
    );
    let under_review = || listed(&machine, &["--state", "review"]) == [&*decision];
    mark(&machine, &["save", "--id", &six, "--supersedes", &three]);
    assert!(!under_review());
    let eight = save(&machine, &["We have 8 nodes.", "--supersedes", &six]);
    assert!(under_review());
    mark(&machine, &["save", "--id", &decision, "--still-holds"]);
    assert!(!under_review());
    save(&machine, &["We have 1 node.", "--supersedes", &eight]);
    assert!(under_review());
}

#[test]
fn what_cannot_be_said_of_a_saved_note_is_refused_by_name() {
    let machine = Sandbox::offline();
    let id = save(&machine, &["The cache is Redis."]);
    for (arguments, code) in [
        (&["--id", &id][..], "nothing_to_mark"),
        (&["--id", &id, "--kind", "decision"], "needs_text"),
        (&["--id", &id, "--status", "done"], "status_needs_task"),
        (&["--id", &id, "--supersedes", &id], "link_to_itself"),
        (&["--id", "k3f9x2ab7d", "--pinned"], "unknown_note"),
        (&["--undo", &id], "nothing_to_undo"),
        (&["Text.", "--undo", &id], "takes_no_text"),
        (&["--pinned"], "usage"),
    ] {
        let refused = machine
            .run(&[&["save", "--json"], arguments].concat())
            .json();
        assert_eq!(refused["error"]["code"], code, "{arguments:?}");
    }
    assert_eq!(note(&machine, &id)["marks"], json!([]));
}
