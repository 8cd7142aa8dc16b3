//! Imported notes follow their files: renames, deletions, successors, edits and followed folders.

use std::fs;

use serde_json::{Value, json};

use crate::support::git::Checkout;
use crate::support::sandbox::Sandbox;
use crate::support::wait::{PATIENCE, wait_for};

pub fn import(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox
        .run(&[&["import", "--json"], arguments].concat())
        .json()
}

/// These fields of each current note, sorted.
pub fn current(sandbox: &Sandbox, fields: &[&str]) -> Vec<String> {
    let listed = sandbox.run(&["list", "--json", "--limit", "200"]).json();
    let spelled = |note: &Value| {
        assert_eq!(note["in_conflict"], false, "{note}");
        let values = fields
            .iter()
            .map(|field| note[field].as_str().unwrap_or("-"));
        values.collect::<Vec<_>>().join(" | ")
    };
    let mut notes: Vec<String> = listed["notes"]
        .as_array()
        .unwrap()
        .iter()
        .map(spelled)
        .collect();
    notes.sort();
    notes
}

fn record(status: &str, decision: &str) -> String {
    format!("# Sessions\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n")
}

#[test]
fn a_renamed_file_stays_one_note_there_and_back() {
    let sandbox = Sandbox::offline();
    let rename = |from, to| fs::rename(sandbox.home().join(from), sandbox.home().join(to)).unwrap();
    sandbox.write("v/a.md", "Redis.");
    import(&sandbox, &["v"]);
    for (from, to) in [
        ("v/a.md", "v/b.md"),
        ("v/b.md", "v/a.md"),
        ("v/a.md", "v/c.md"),
    ] {
        rename(from, to);
        let report = import(&sandbox, &["v"]);
        assert_eq!(
            [&report["renamed"], &report["gone"]],
            [&json!(1), &json!([])],
            "{to}"
        );
        assert_eq!(current(&sandbox, &["source"]), [format!("~/{to}")]);
    }
    sandbox.write("v/c.md", "Valkey.");
    sandbox.write("v/a.md", "Another matter.");
    import(&sandbox, &["v"]);
    assert_eq!(
        current(&sandbox, &["opening"]),
        ["Another matter.", "Valkey."]
    );
}

#[test]
fn git_tells_of_a_rename_with_an_edit_and_a_forgotten_file_stays_forgotten() {
    let app = Checkout::new(Sandbox::offline(), "app");
    let text = "Sessions are kept for an hour.\nThey are renewed on use.\nNobody shares one.\n";
    app.write("docs/a.md", text);
    app.write("docs/private.md", "The plan.");
    app.commit();
    import(&app, &["docs/private.md"]);
    app.run(&["forget", &current(&app, &["id"])[0]]).ok();
    import(&app, &["docs"]);
    app.git("mv docs notes");
    app.write("notes/a.md", format!("{text}See Redis.\n"));
    app.commit();
    assert!(
        app.run(&["list"])
            .ok()
            .contains("docs/a.md moved to notes/a.md")
    );
    let report = import(&app, &["notes"]);
    assert_eq!([&report["renamed"], &report["forgotten"]], [1, 1]);
    assert_eq!(current(&app, &["source"]), ["notes/a.md"]);
}

#[test]
fn a_deleted_or_emptied_file_is_reported_marked_and_pruned_until_it_returns() {
    let app = Checkout::new(Sandbox::offline(), "app");
    let deleted = app.write("docs/a.md", "First.");
    app.write("docs/b.md", "Second.");
    let elsewhere = app.write("other/c.md", "Third.");
    import(&app, &["docs", "other"]);
    for file in [deleted, elsewhere] {
        fs::remove_file(file).unwrap();
    }
    app.write("docs/b.md", "\n");
    assert_eq!(
        import(&app, &["docs"])["gone"],
        json!(["docs/a.md", "docs/b.md"])
    );
    let listed = app.run(&["list"]).ok();
    assert!(listed.contains("docs/a.md is gone") && listed.contains("docs/b.md is now empty"));

    assert_eq!(import(&app, &["docs", "--prune", "--dry-run"])["pruned"], 2);
    assert_eq!(current(&app, &["source"]).len(), 3);
    assert_eq!(import(&app, &["docs", "--prune"])["pruned"], 2);
    assert_eq!(import(&app, &["docs", "--prune"])["pruned"], 0);
    assert_eq!(current(&app, &["source"]), ["other/c.md"]);
    app.write("docs/a.md", "First.");
    import(&app, &["docs"]);
    assert_eq!(current(&app, &["opening"]), ["First.", "Third."]);
}

#[test]
fn pruning_leaves_another_repositorys_files_and_excluded_ones_alone() {
    let sandbox = Sandbox::offline().env("LIGHTRAG_MCP_PROJECT", "shop");
    let [api, site] = ["api", "site"].map(|name| Checkout::new(sandbox.clone(), name));
    api.write("docs/api.md", "Of the API.");
    import(&api, &["docs"]);
    for name in ["a.md", "drafts/b.md", "c.txt", "deep/d.md"] {
        site.write(&format!("docs/{name}"), name);
    }
    import(&site, &["docs/deep"]);
    let excluding = "./docs --prune --exclude drafts/ --exclude *.txt --exclude ./docs/deep";
    let report = import(&site, &excluding.split(' ').collect::<Vec<_>>());
    assert_eq!(
        [&report["new"], &report["excluded"], &report["pruned"]],
        [1, 3, 0]
    );
    assert_eq!(report["projects"], json!(["shop"]));
    assert!(!site.run(&["list"]).ok().contains("is gone"));
}

#[test]
fn superseded_by_becomes_a_link_whichever_record_came_first() {
    for reference in ["[9](0009-valkey.md)", "ADR-9", "[[0009-valkey]]"] {
        for were_imported in [false, true] {
            let sandbox = Sandbox::offline();
            sandbox.write("adr/0009-valkey.md", record("Accepted", "Valkey."));
            sandbox.write("adr/0010-redis.md", record("Accepted", "Redis."));
            if were_imported {
                import(&sandbox, &["adr"]);
            }
            sandbox.write(
                "adr/0010-redis.md",
                record(&format!("Superseded by {reference}"), "Redis."),
            );
            import(&sandbox, &["adr"]);
            assert_eq!(
                current(&sandbox, &["source"]),
                ["~/adr/0009-valkey.md"],
                "{reference}"
            );
            let again = import(&sandbox, &["adr"]);
            assert_eq!([&again["unchanged"], &again["superseded"]], [1, 1]);
        }
    }
    let sandbox = Sandbox::offline();
    sandbox.write("adr/1.md", record("Partly superseded by 2", "Redis."));
    sandbox.write("adr/2.md", record("Accepted", "Valkey."));
    import(&sandbox, &["adr"]);
    assert_eq!(current(&sandbox, &["kind"]), ["decision"; 2]);
}

#[test]
fn an_edit_does_not_bring_back_a_record_that_was_superseded_twice() {
    let sandbox = Sandbox::offline();
    sandbox.write("adr/2.md", record("Superseded by 3", "Redis."));
    sandbox.write("adr/3.md", record("Accepted", "Valkey."));
    for decision in ["Memcached.", "Memcached, at first."] {
        sandbox.write("adr/1.md", record("Superseded by 2", decision));
        import(&sandbox, &["adr"]);
        assert_eq!(current(&sandbox, &["source"]), ["~/adr/3.md"]);
    }
}

#[test]
fn a_record_is_a_decision_only_while_its_latest_status_is_in_force() {
    for (status, kind) in [
        ("~~Accepted~~ Deprecated", "fact"),
        ("Accepted 2020-01-01\n\nDeprecated 2022-01-01", "fact"),
        ("Proposed 2020-01-01\n\nAccepted 2020-02-01", "decision"),
        ("In progress", "fact"),
        ("<!-- one of four -->\nRejected", "fact"),
        ("{accepted | proposed}", "fact"),
        ("This decision has been superseded by a later one.", "fact"),
        (
            "Accepted. The old cron job is replaced by timers.",
            "decision",
        ),
    ] {
        let sandbox = Sandbox::offline();
        sandbox.write("adr/1.md", record(status, "Redis."));
        import(&sandbox, &["adr"]);
        assert_eq!(current(&sandbox, &["kind"]), [kind], "{status}");
    }
}

#[test]
fn a_file_is_dated_by_the_commit_that_last_changed_its_text() {
    let app = Checkout::new(Sandbox::offline(), "app");
    for name in ["kept", "moved", "edited", "uncommitted"] {
        app.write(&format!("docs/{name}.md"), name);
    }
    app.commit_on("2019-02-03");
    app.write("docs/edited.md", "Later.");
    app.git("mv docs/moved.md docs/there.md");
    app.commit_on("2021-05-06");
    app.write("docs/uncommitted.md", "Today.");
    import(&app, &["docs"]);
    let dates = current(&app, &["date", "source"]);
    let committed = [
        "2019-02-03T10:00:00Z | docs/kept.md",
        "2019-02-03T10:00:00Z | docs/there.md",
        "2021-05-06T10:00:00Z | docs/edited.md",
    ];
    assert_eq!(dates[..3], committed);
    assert!(dates[3].as_str() > "2025", "{dates:?}");
}

#[test]
#[cfg(unix)]
fn a_running_server_reads_a_change_once_however_many_replies_it_has_given() {
    use std::os::unix::fs::PermissionsExt;

    let app = Checkout::hosted(Sandbox::offline(), "app");
    app.write("docs/a.md", "First.");
    app.commit();
    import(&app, &["docs", "--follow"]);
    app.write("docs/a.md", "Changed.");
    app.commit();
    let git = which::which("git").unwrap();
    let script = format!(
        "#!/bin/sh\necho \"$@\" >> \"$HOME/asked\"\nexec '{}' \"$@\"\n",
        git.display()
    );
    let spy = app.write("../spy/git", script);
    fs::set_permissions(&spy, fs::Permissions::from_mode(0o755)).unwrap();
    let mut mcp = Sandbox::clone(&app)
        .env("PATH", spy.parent().unwrap())
        .mcp();
    for _ in 0..20 {
        mcp.call("memory_list", json!({}));
    }
    wait_for("the server imports the change", PATIENCE, || {
        (current(&app, &["opening"]) == ["Changed."]).then_some(())
    });
    let asked = fs::read_to_string(app.home().join("asked")).unwrap();
    assert_eq!(
        asked.matches("--is-shallow-repository").count(),
        1,
        "{asked}"
    );
}

#[test]
fn sync_and_a_running_server_keep_a_followed_folder_up_to_date() {
    let app = Checkout::new(Sandbox::offline(), "app");
    let elsewhere = Sandbox::clone(&app).in_folder("elsewhere");
    let first = elsewhere.write("vault/a.md", "First.");
    import(
        &app,
        &["../vault", "--follow", "--prune", "--exclude", "*.txt"],
    );
    let project = current(&app, &["project"]);
    fs::remove_file(first).unwrap();
    elsewhere.write("vault/b.md", "Second.");
    elsewhere.write("vault/c.txt", "Left out.");
    assert_eq!(
        elsewhere.run(&["sync", "--json"]).json()["followed"][0]["pruned"],
        1
    );
    assert_eq!(current(&app, &["project"]), project);

    elsewhere.write("vault/b.md", "Changed.");
    let mcp = elsewhere.mcp();
    wait_for("the server imports the change", PATIENCE, || {
        (current(&app, &["opening"]) == ["Changed."]).then_some(())
    });
    drop(mcp);
    assert_eq!(
        import(&app, &["../vault", "--unfollow"])["followed"],
        json!([])
    );
    elsewhere.write("vault/b.md", "Unseen.");
    elsewhere.run(&["sync"]).ok();
    assert_eq!(current(&app, &["opening"]), ["Changed."]);
}

#[test]
fn each_edit_of_a_markdown_export_supersedes_the_last() {
    let sandbox = Sandbox::offline();
    sandbox
        .run(&["save", "Rotate the keys in May.", "--kind", "task"])
        .ok();
    sandbox
        .run(&["export", "--format", "markdown", "notes"])
        .ok();
    let file = fs::read_dir(sandbox.home().join("notes"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let exported = fs::read_to_string(&file).unwrap();
    let june = exported.replace("May", "June");
    for (text, outcome, expected) in [
        (
            exported.replace('\n', "\r\n"),
            "unchanged",
            "Rotate the keys in May. | open",
        ),
        (june.clone(), "changed", "Rotate the keys in June. | open"),
        (june.clone(), "unchanged", "Rotate the keys in June. | open"),
        (
            june.replace("status: open", "status: done"),
            "changed",
            "Rotate the keys in June. | done",
        ),
        (june, "superseded", "Rotate the keys in June. | done"),
    ] {
        fs::write(&file, text).unwrap();
        assert_eq!(import(&sandbox, &["notes"])[outcome], 1, "{expected}");
        assert_eq!(current(&sandbox, &["opening", "status"]), [expected]);
    }
    fs::write(&file, exported.replace("kind:", "private: true\nkind:")).unwrap();
    let refused = sandbox.run(&["import", "notes"]);
    assert!((refused.stdout + &refused.stderr).contains("the note is shared"));
}

#[test]
fn a_forgotten_file_stays_forgotten_under_a_new_name_outside_git() {
    let sandbox = Sandbox::offline();
    let file = sandbox.write("v/pay.md", "Jane earns 4711.");
    import(&sandbox, &["v"]);
    sandbox
        .run(&["forget", &current(&sandbox, &["id"])[0]])
        .ok();
    fs::rename(&file, file.with_file_name("salaries.md")).unwrap();
    assert_eq!(import(&sandbox, &["v"])["forgotten"], 1);
    assert_eq!(import(&sandbox, &["v", "--project", "other"])["new"], 1);
}

#[test]
fn a_file_that_was_read_with_the_wrong_date_order_is_mended() {
    let sandbox = Sandbox::offline();
    sandbox.write("a.md", "Date: 01/02/2024");
    import(&sandbox, &["a.md", "--date-order", "mdy"]);
    for outcome in ["changed", "unchanged"] {
        assert_eq!(
            import(&sandbox, &["a.md", "--date-order", "dmy"])[outcome],
            1
        );
        assert_eq!(current(&sandbox, &["date"]), ["2024-02-01T00:00:00Z"]);
    }
}

#[test]
fn a_loose_file_keeps_its_project_wherever_it_is_imported_from() {
    let sandbox = Sandbox::offline();
    let [api, site] = ["api", "site"].map(|name| Checkout::new(sandbox.clone(), name));
    sandbox.write("loose.md", "First.");
    import(&api, &["../loose.md"]);
    let project = current(&sandbox, &["project"]);
    sandbox.write("loose.md", "Second.");
    assert_eq!(import(&site, &["../loose.md"])["changed"], 1);
    assert_eq!(current(&sandbox, &["project"]), project);
}
