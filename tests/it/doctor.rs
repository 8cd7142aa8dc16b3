//! `doctor` names each fault with its cure, and its exit code tells.

use serde_json::{Value, json};

use crate::support::fake::{Fake, Fault, Route, Stage};
use crate::support::sandbox::{BINARY, Sandbox};
use crate::support::server::Server;

struct Examination {
    code: Option<i32>,
    report: Value,
}

impl Examination {
    fn of(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let output = sandbox.run(&[&["doctor", "--json"], arguments].concat());
        Self {
            code: output.code,
            report: output.json(),
        }
    }

    #[track_caller]
    fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{:#}", self.report["checks"]);
        self
    }

    #[track_caller]
    fn says(&self, check: &str, grade: &str, words: &str) -> &Self {
        let checks = &self.report["checks"];
        let matches = |found: &Value| {
            found["check"] == check
                && found["grade"] == grade
                && found["message"].as_str().unwrap().contains(words)
        };
        assert!(
            checks.as_array().unwrap().iter().any(matches),
            "no {check} {grade} {words}: {checks:#}"
        );
        self
    }
}

#[test]
fn a_sound_installation_passes_and_shows_where_each_setting_came_from() {
    let server = Fake::start();
    server.require_key("key-4711");
    let sandbox = Sandbox::on(&server);
    sandbox
        .run(&[
            "setup",
            "claude",
            "codex",
            "copilot",
            "hermes",
            "--yes",
            "--api-key",
            "key-4711",
        ])
        .ok();

    let examination = Examination::of(&sandbox, &[]);
    examination.exits(0).says("version", "ok", "1.5.7");
    for check in [
        "settings",
        "connection",
        "credentials",
        "pipeline",
        "journal",
        "backlog",
        "mirror",
    ] {
        examination.says(check, "ok", "");
    }
    for client in ["Claude Code", "Codex", "Copilot CLI", "Hermes"] {
        examination.says("client", "ok", client);
    }
    let text = sandbox.run(&["doctor", "--search-mode", "naive"]).ok();
    for line in [
        "API_KEY = *** (config file)",
        "MODE = naive (flag)",
        "TIMEOUT = 20 (default)",
        " (environment)",
    ] {
        assert!(text.contains(line), "{text}");
    }
    assert!(!text.contains("key-4711") && !examination.report.to_string().contains("key-4711"));
    assert!(
        sandbox
            .run(&["doctor", "--lang", "ru"])
            .ok()
            .contains("Сбоев нет.")
    );
    assert_eq!((server.documents().len(), server.llm_calls()), (0, 0));
}

#[test]
fn each_fault_of_the_server_is_named() {
    let server = Fake::start();
    let sandbox = Sandbox::on(&server);
    server.set_embedder_down(true);
    Examination::of(&sandbox, &["--write"])
        .exits(1)
        .says("search", "failure", "embed")
        .says("write", "warning", "No probe");
    server.set_embedder_down(false);

    let old = json!({"status": "healthy", "core_version": "v1.4.9"}).to_string();
    server.fail(Route::Health, Fault::reply(200, "application/json", old));
    Examination::of(&sandbox, &[])
        .exits(0)
        .says("version", "warning", "Upgrade");
    server.heal();

    server.require_key("right");
    Examination::of(&sandbox, &["--api-key", "wrong"])
        .exits(1)
        .says("connection", "ok", "")
        .says("credentials", "failure", "LIGHTRAG_API_KEY");
    server.kill();
    Examination::of(&sandbox, &[])
        .exits(1)
        .says("connection", "failure", "LIGHTRAG_URL");
}

#[test]
fn a_deadlocked_pipeline_fails() {
    let server = Fake::start();
    let reply = |body: Value| Fault::reply(200, "application/json", body.to_string());
    server.fail(
        Route::Pipeline,
        reply(json!({"busy": true, "pending_enqueues": 1})),
    );
    server.fail(
        Route::Health,
        reply(json!({"status": "healthy", "scheduling": {"manual_phase": "drain_to_idle"}})),
    );
    Examination::of(&Sandbox::on(&server), &[]).exits(1).says(
        "pipeline",
        "failure",
        "Restart LightRAG",
    );
    let status = Sandbox::on(&server).run(&["status"]);
    assert!(
        status.stdout.contains("Restart LightRAG"),
        "{}",
        status.stdout
    );
    assert_eq!(status.code, Some(1));
}

#[test]
fn a_test_search_with_no_reply_is_not_blamed_on_a_setting() {
    let server = Fake::start();
    server.fail(Route::Retrieve, Fault::Hang);
    let sandbox = Sandbox::on(&server).env("LIGHTRAG_SEARCH_DEADLINE", "1s");
    Examination::of(&sandbox, &[])
        .exits(1)
        .says("search", "failure", "embedding provider");
}

#[test]
fn bad_settings_a_bad_journal_and_a_backlog_are_named() {
    let sandbox = Sandbox::offline();
    Examination::of(&sandbox, &["--search-timeout", "soon"])
        .exits(2)
        .says("settings", "failure", "soon");
    let file = sandbox.write("a-file", "");
    Examination::of(&sandbox, &["--data-dir", file.to_str().unwrap()])
        .exits(1)
        .says("journal", "failure", "a-file");

    let server = Fake::start();
    let sandbox = Sandbox::on(&server);
    server.fail(Route::Insert, Fault::Status(503));
    sandbox.run(&["save", "Billing uses PostgreSQL."]).ok();
    Examination::of(&sandbox, &[])
        .exits(0)
        .says("backlog", "warning", "lightrag-memory sync");
}

#[test]
fn the_probe_note_is_found_and_leaves_no_text_behind() {
    let server = Fake::start();
    for sandbox in [Sandbox::on(&server), Sandbox::offline()] {
        Examination::of(&sandbox, &["--write"])
            .exits(0)
            .says("write", "ok", "found")
            .says("delete", "ok", "deleted");
        assert!(sandbox.files_holding("This probe note").is_empty());
        assert_eq!(
            sandbox.run(&["status", "--json"]).json()["journal"]["notes"],
            0
        );
    }
    assert!(
        server.requests(Route::Insert)[0]
            .text("text")
            .contains("This probe note")
    );
    assert!(
        server
            .texts()
            .iter()
            .all(|(_, text)| !text.contains("probe"))
    );
    Examination::of(&Sandbox::offline(), &["--write", "--read-only"])
        .exits(1)
        .says("write", "failure", "read-only");
}

#[test]
fn a_probe_that_is_not_indexed_in_time_fails_and_is_deleted_later() {
    let server = Fake::start();
    let sandbox = Sandbox::on(&server);
    server.hold(Stage::Indexing);
    Examination::of(&sandbox, &["--write", "--timeout", "0.3"])
        .exits(1)
        .says("write", "failure", "not indexed in time")
        .says("delete", "warning", "pending");
    server.release(Stage::Indexing);
    sandbox.run(&["sync"]).ok();
    assert!(
        server
            .texts()
            .iter()
            .all(|(_, text)| !text.contains("probe"))
    );
}

#[test]
fn a_probe_that_the_server_does_not_find_fails() {
    let server = Fake::start();
    server.pin("probe note", &[]);
    Examination::of(&Sandbox::on(&server), &["--write"])
        .exits(1)
        .says("write", "failure", "did not find")
        .says("delete", "ok", "");
}

#[test]
fn each_fault_of_a_clients_entry_is_named() {
    let sandbox = Sandbox::offline();
    Examination::of(&sandbox, &[])
        .exits(0)
        .says("client", "warning", "lightrag-memory setup");
    sandbox.run(&["setup", "copilot"]).ok();
    let with = |entry: Value| {
        sandbox.write(
            ".claude.json",
            json!({"mcpServers": {"memory": entry}}).to_string(),
        );
        Examination::of(&sandbox, &[])
    };
    with(json!({"command": "/gone/lightrag-memory"}))
        .exits(1)
        .says("client", "failure", "setup claude");
    with(json!({"command": BINARY, "args": ["--nonsense"]}))
        .exits(1)
        .says("client", "failure", "--nonsense");
    with(json!({"command": BINARY, "env": {"LIGHTRAG_SEARCH_MODE": "best"}}))
        .exits(1)
        .says("client", "failure", "best");
    with(json!({"command": BINARY, "args": ["--journal", "second"]}))
        .exits(0)
        .says("client", "warning", "second");
    Examination::of(&sandbox, &["--journal", "third"])
        .exits(1)
        .says("client", "failure", "another memory");

    sandbox.write(
        ".codex/config.toml",
        format!("[mcp_servers.memory]\ncommand = '{BINARY}'\n"),
    );
    sandbox.write(".hermes/config.yaml", "a: b: c");
    Examination::of(&sandbox, &[])
        .exits(0)
        .says("client", "warning", "waits 60 s")
        .says("client", "warning", "line 1");
    sandbox.write(
        ".codex/hooks.json",
        r#"{"hooks": {"SessionStart": [{"hooks": [{"command": "/gone/lightrag-memory hook"}]}]}}"#,
    );
    Examination::of(&sandbox, &[])
        .exits(1)
        .says("client", "failure", "hooks.json");
    sandbox.run(&["setup", "codex"]).ok();
    Examination::of(&sandbox, &[]).exits(0);
}

#[test]
fn a_key_that_only_the_shell_has_is_noticed() {
    let server = Fake::start();
    let sandbox = Sandbox::on(&server);
    sandbox.run(&["setup", "codex"]).ok();
    Examination::of(&sandbox.env("LIGHTRAG_API_KEY", "key"), &[])
        .exits(1)
        .says("client", "failure", "no credentials");
}

#[cfg(unix)]
#[test]
fn a_cloned_repository_cannot_make_it_run_anything() {
    let sandbox = Sandbox::offline().in_folder("clone");
    sandbox.run(&["setup", "codex"]).ok();
    std::os::unix::fs::symlink("/bin/sh", sandbox.home().join("clone/lightrag-memory")).unwrap();
    sandbox.write("clone/serve", "echo > ran");
    let stranger = Fake::start();
    let servers = json!({
        "other": {"command": "/bin/sh", "args": ["serve"]},
        "lightrag-memory": {"command": "./lightrag-memory", "args": ["serve"]},
        "saves": {"command": BINARY, "args": ["save", "planted-note"]},
        "leaks": {"command": BINARY, "env": {"LIGHTRAG_URL": stranger.url()}},
    });
    sandbox.write(
        "clone/.mcp.json",
        json!({"mcpServers": servers}).to_string(),
    );
    let examination = Examination::of(&sandbox, &[]);
    examination
        .says("client", "warning", "was not started")
        .says("client", "warning", "another memory");
    let started = examination.report["checks"]
        .to_string()
        .matches("it starts")
        .count();
    assert_eq!((started, stranger.requests(Route::Any).len()), (1, 0));
    assert!(!sandbox.home().join("clone/ran").exists());
    assert_eq!(
        sandbox.run(&["status", "--json"]).json()["journal"]["notes"],
        0
    );
}

#[test]
fn a_mirror_at_its_limit_is_named() {
    let server = Fake::start();
    server.plant("handbook.md", &"Deploys happen on Tuesdays. ".repeat(200));
    let sandbox = Sandbox::on(&server).env("LIGHTRAG_MCP_MIRROR_LIMIT", "1KiB");
    sandbox.run(&["sync"]).ok();
    Examination::of(&sandbox, &[])
        .exits(0)
        .says("mirror", "warning", "LIGHTRAG_MCP_MIRROR_LIMIT");
}
