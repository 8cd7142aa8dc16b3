//! Notes on one subject that nobody linked, and corrections of documents.

use serde_json::{Value, json};

use crate::hook::{self, START, hook, prompt};
use crate::import::in_repository;
use crate::support::expect::{label, omits, says};
use crate::support::fake::Fake;
use crate::support::mcp::{Mcp, saved_id};
use crate::support::sandbox::Sandbox;

const OLD: &str = "Builds run on Travis and AppVeyor.";
const NEW: &str = "Builds run on GitHub Actions now.";

#[track_caller]
fn comes_before(reply: &str, first: &str, second: &str) {
    says(reply, &[first, second]);
    assert!(reply.find(first) < reply.find(second), "{reply}");
}

fn save(agent: &mut Mcp, arguments: Value) -> String {
    agent.call("memory_save", arguments).ok()
}

fn list(agent: &mut Mcp, state: &str) -> String {
    agent.call("memory_list", json!({"state": state})).ok()
}

#[test]
fn a_newer_note_on_the_subject_follows_a_hit_though_the_query_has_none_of_its_words() {
    let mut agent = Sandbox::offline().mcp();
    let old = agent.save_with(json!({"text": OLD, "source": "ci", "date": "2026-01-15"}));
    let reply = save(&mut agent, json!({"text": NEW, "source": "ci"}));
    says(&reply, &[&old, OLD, "supersedes"]);
    let new = saved_id(&reply);

    let found = agent.search("Travis");
    comes_before(&found, OLD, NEW);
    says(
        label(&found, &new),
        &[&format!("newer than {old} of 2026-01-15")],
    );
    omits(&found, &["outdated"]);
    comes_before(&list(&mut agent, "overlap"), NEW, OLD);
    let past = agent
        .call(
            "memory_search",
            json!({"query": "Travis", "as_of": "2026-02"}),
        )
        .ok();
    says(&past, &[OLD]);
    omits(&past, &[NEW, "outdated"]);
}

#[test]
fn the_hook_gives_the_newer_note_too_in_a_brief_for_a_prompt_and_for_a_file() {
    let app = in_repository(Sandbox::offline(), "app", "app");
    app.write("app/.travis.yml", "");
    let old = [OLD, "--source", "ci", "--kind", "decision", "--pinned"];
    let old = hook::save(
        &app,
        &[
            &old[..],
            &["--date", "2026-01-15", "--files", ".travis.yml"],
        ]
        .concat(),
    );
    let new = hook::save(&app, &[NEW, "--source", "ci"]);
    let read = json!({
        "hook_event_name": "PostToolUse", "session_id": "one",
        "tool_name": "Read", "tool_input": {"file_path": ".travis.yml"},
    });
    says(&hook(&app, START), &[&format!("{NEW} [no rule itself")]);
    let asked = prompt("Do builds run on Travis or AppVeyor?");
    for event in [START.to_owned(), asked.to_string(), read.to_string()] {
        let given = hook(&app, event);
        comes_before(&given, OLD, NEW);
        says(&given, &[&new, &format!("newer than {old}")]);
    }
}

/// What a search and the hook give, after notes of successive months.
fn recalled(notes: &[&str], query: &str) -> [String; 2] {
    let machine = Sandbox::offline();
    for (month, text) in (1..).zip(notes) {
        hook::save(&machine, &[text, "--date", &format!("2026-{month:02}")]);
    }
    let found = machine.run(&["search", query]).ok();
    [found, hook(&machine, prompt(query).to_string())]
}

#[test]
fn a_sibling_that_is_nearer_does_not_hide_the_successor() {
    let notes = [
        "The staging database runs on Marlin, port 5432.",
        "The production database runs on Orca, port 5432.",
        "The staging database has moved to Aurora.",
    ];
    for reply in recalled(&notes, "Is the Marlin port 5432?") {
        comes_before(&reply, notes[0], notes[2]);
    }
}

#[test]
fn a_fact_that_has_changed_often_comes_with_its_latest_note() {
    let notes = [
        "Kestrel limits requests to 100 a minute.",
        "Requests are limited to 300 a minute, by the gateway's quota.",
        "The gateway's quota is 500 for each tenant.",
        "Each tenant has a quota of 200.",
    ];
    for reply in recalled(&notes, "How does Kestrel limit to 100?") {
        comes_before(&reply, notes[0], notes[1]);
        comes_before(&reply, notes[1], notes[3]);
    }
}

#[test]
fn saving_the_text_again_with_supersedes_leaves_one_note() {
    for by_source in [false, true] {
        let mut agent = Sandbox::offline().mcp();
        let old = agent.save_with(json!({"text": OLD, "source": "ci"}));
        agent.save_with(json!({"text": NEW, "source": "ci"}));
        let again = json!({"text": NEW, "source": "ci", "supersedes": [if by_source { "ci" } else { &old }]});
        let id = agent.save_with(again.clone());
        let current = list(&mut agent, "current");
        assert_eq!(current.matches(NEW).count(), 1, "{current}");
        omits(&current, &[OLD]);
        says(&list(&mut agent, "overlap"), &["None"]);
        assert_eq!(agent.save_with(again), id);
    }
}

#[test]
fn a_shared_source_and_another_project_make_no_pair() {
    let mut agent = Sandbox::offline().mcp();
    for topic in [
        "Tabs are wide.",
        "Logs rotate daily.",
        "Kafka holds orders.",
        "Tests need Docker.",
    ] {
        agent.save_with(json!({"text": topic, "source": "standup"}));
    }
    omits(
        &save(&mut agent, json!({"text": OLD, "source": "standup"})),
        &["same subject"],
    );
    agent.save_with(json!({"text": "The cache is Redis 6.", "project": "shop"}));
    omits(
        &save(
            &mut agent,
            json!({"text": "The cache is Redis 7.", "project": "blog"}),
        ),
        &["same subject"],
    );
    says(
        &save(
            &mut agent,
            json!({"text": "The cache is Redis 8.", "project": "shop"}),
        ),
        &["Redis 6"],
    );
}

#[test]
fn a_teammates_newer_note_follows_once_it_has_arrived() {
    let fake = Fake::start();
    let (mine, theirs) = (Sandbox::on(&fake), Sandbox::on(&fake));
    mine.run(&["save", OLD, "--source", "ci", "--date", "2026-01-15"])
        .ok();
    theirs.run(&["save", NEW, "--source", "ci"]).ok();
    theirs.run(&["sync"]).ok();
    mine.run(&["sync"]).ok();
    comes_before(
        &mine.run(&["search", "Travis", "--mode", "instant"]).ok(),
        OLD,
        NEW,
    );
}

#[test]
fn a_report_closes_no_task_by_a_guess_and_gives_the_call_that_does() {
    let mut agent = Sandbox::offline().mcp();
    let mut open = |text| agent.save_with(json!({"text": text, "status": "open"}));
    let [pool, login] = [
        "Increase the worker pool size.",
        "Fix the flaky login test.",
    ]
    .map(&mut open);
    let [staging, production] =
        ["Rotate the staging keys.", "Rotate the production keys."].map(open);
    let mut done = |text| save(&mut agent, json!({"text": text, "status": "done"}));

    says(
        &done("Decreased the worker pool size."),
        &["No task was closed", &pool],
    );
    says(
        &done("Rotated the keys."),
        &["No task was closed", &staging, &production],
    );
    omits(&done("Painted the office."), &["task"]);
    let reply = done("Fixed the flaky login test.");
    let report = saved_id(&reply);
    says(
        &reply,
        &[&format!(
            r#"memory_save(id: "{report}", supersedes: ["{login}"])"#
        )],
    );
    says(
        &list(&mut agent, "open"),
        &[&pool, &login, &staging, &production],
    );

    let closing = save(&mut agent, json!({"id": report, "supersedes": [login]}));
    says(&closing, &["closes this task", &login]);
    omits(&list(&mut agent, "open"), &[&login]);
}

#[test]
fn a_fact_that_is_said_again_keeps_its_id_and_counts_as_the_newer() {
    let mut agent = Sandbox::offline().mcp();
    let [on, off] = ["on", "off"].map(|it| format!("Colour output is {it} by default."));
    let [first, second, again] = [&on, &off, &on].map(|text| agent.save(text));
    assert_eq!(first, again);
    says(
        label(&agent.search("colour output"), &first),
        &["reaffirmed", &format!("newer than {second}")],
    );
    assert_eq!(list(&mut agent, "current").matches(&on).count(), 1);
}

#[test]
fn of_a_series_the_one_that_is_asked_for_comes_first() {
    let machine = Sandbox::offline();
    let release = |n| format!("Release 1.{n}.0 of the mobile app was published to the store.");
    for n in 1..=6 {
        hook::save(&machine, &[&release(n)]);
    }
    let first = &machine.run(&["search", "release 1.1.0", "--json"]).json()["notes"][0];
    assert_eq!(first["fragments"][0], release(1));
    let given = hook(&machine, prompt("When was release 1.1.0 published?"));
    says(&given, &[&release(1)]);
}

#[test]
fn a_reworded_correction_still_corrects() {
    let mut agent = Sandbox::offline().mcp();
    let document = agent.save(&readme(WRONG, ""));
    let first = "The worker listens on port 9000.";
    let first = agent.save_with(json!({"text": first, "corrects": [document]}));
    agent.save_with(json!({"text": RIGHT, "supersedes": [first]}));
    comes_before(&agent.search("8080"), RIGHT, WRONG);
}

const WRONG: &str = "The worker listens on port 8080.";
const RIGHT: &str = "The worker listens on port 9090 since the proxy took the old one.";

fn readme(port_line: &str, extra: &str) -> String {
    let prose = |topic: &str| {
        (0..25)
            .map(|n| format!("Remark {n} is about {topic} and goes on for a while.\n"))
            .collect::<String>()
    };
    format!(
        "# Shop\n\n## Gardens\n\n{}\n## Network\n\n{port_line}\n\n## Boats\n\n{}{extra}",
        prose("gardens"),
        prose("boats")
    )
}

#[test]
fn a_correction_leads_its_passage_and_lasts_until_that_part_changes() {
    let machine = Sandbox::offline().in_folder("shop");
    let import = |text: String| {
        machine.write("shop/README.md", text);
        machine.run(&["import", "README.md"]).ok()
    };
    import(readme(WRONG, ""));
    let mut agent = machine.mcp();
    let reply = save(
        &mut agent,
        json!({"text": RIGHT, "corrects": "~/shop/README.md"}),
    );
    says(&reply, &["stays current", WRONG]);
    let correction = saved_id(&reply);

    for extra in ["", "Anchors are heavy.\n"] {
        import(readme(WRONG, extra));
        let found = agent.search("8080");
        comes_before(&found, RIGHT, WRONG);
        says(
            &found,
            &[
                "README.md § Network",
                &format!("corrected in part by {correction}"),
            ],
        );
        let read = agent
            .call(
                "memory_read",
                json!({"ids": "~/shop/README.md", "quote": "port 8080"}),
            )
            .ok();
        says(&read, &["Quote not current"]);
        comes_before(&read, RIGHT, WRONG);
        let elsewhere = agent.search("gardens");
        says(&elsewhere, &["about gardens"]);
        omits(&elsewhere, &[RIGHT]);
    }
    import(readme("The worker listens on port 7070.", ""));
    omits(&agent.search("7070"), &[RIGHT, "corrected"]);
    says(
        label(&agent.search("9090"), &correction),
        &["has changed since"],
    );
}

#[test]
fn superseding_a_document_says_what_is_hidden() {
    let mut agent = Sandbox::offline().mcp();
    let document = agent.save_with(json!({"text": readme(WRONG, ""), "source": "manual"}));
    let reply = save(&mut agent, json!({"text": RIGHT, "supersedes": document}));
    says(&reply, &["hides all", "manual", "corrects"]);
}

#[test]
fn a_long_note_opens_with_its_outline_and_is_read_by_section() {
    let mut agent = Sandbox::offline().mcp();
    let id = agent.save(&readme(
        WRONG,
        "\n```sh\n# no heading\n```\n\nC# notes\n--------\n\nUse records.\n",
    ));
    let mut read = |section: Option<&str>| {
        agent
            .call("memory_read", json!({"ids": id, "section": section}))
            .ok()
    };
    let whole = read(None);
    comes_before(
        &whole,
        "- Shop (0)\n  - Gardens (8)\n  - Network (",
        "# Shop",
    );
    omits(&whole, &["- no heading"]);
    let part = read(Some("network"));
    says(
        &part,
        &[WRONG, "within: Shop", "previous: Gardens", "next: Boats"],
    );
    omits(&part, &["Remark"]);
    says(&read(Some("C# notes")), &["Use records."]);
    says(&read(Some("Planes")), &["no section \"Planes\"", "- Boats"]);
}
