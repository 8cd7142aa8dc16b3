//! The conventions that scripts and people rely on: exit codes, streams, `--json`, help.

use std::process::Stdio;

use serde_json::json;

use crate::support::fake::{Fake, Route};
use crate::support::mcp::saved_id;
use crate::support::sandbox::{Process, Sandbox};
use crate::support::server::Server;

fn save(sandbox: &Sandbox, arguments: &[&str]) -> String {
    saved_id(&sandbox.run(&[&["save"], arguments].concat()).ok())
}

#[test]
fn every_tool_has_a_command_with_the_same_arguments() {
    let sandbox = Sandbox::offline();
    let listed = sandbox.mcp().request("tools/list", json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        let command = tool["name"].as_str().unwrap().trim_start_matches("memory_");
        let help = sandbox.run(&[command, "--help"]).ok();
        for name in tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .keys()
        {
            let flag = format!("--{}", name.replace('_', "-"));
            assert!(
                help.contains(&flag) || help.contains(&name.to_uppercase()),
                "{name}: {help}"
            );
        }
        assert!(
            help.contains(&format!("Examples:\n  lightrag-memory {command}")),
            "{help}"
        );
    }
}

#[test]
fn a_command_replies_as_its_tool_does() {
    let sandbox = Sandbox::offline();
    let old = save(
        &sandbox,
        &[
            "Billing", "uses", "MySQL.", "--date", "2024", "--kind", "Decision",
        ],
    );
    let new = save(
        &sandbox,
        &["--supersedes", &old, "Billing uses PostgreSQL."],
    );
    let by_tool = sandbox
        .mcp()
        .call("memory_read", json!({"ids": [old, new]}))
        .ok();
    assert_eq!(
        sandbox.run(&["read", &old, &new]).ok().trim_end(),
        by_tool.trim_end()
    );
    assert!(
        by_tool.contains("Billing uses MySQL.") && by_tool.contains("cli"),
        "{by_tool}"
    );
    assert!(
        sandbox
            .run(&["search", "billing", "--as-of", "2024"])
            .ok()
            .contains("MySQL")
    );
}

#[test]
fn since_takes_a_date_or_an_age() {
    let sandbox = Sandbox::offline();
    let old = save(&sandbox, &["Old.", "--date", "2020-05-01"]);
    let new = save(&sandbox, &["New."]);
    for (since, lists_old) in [
        ("7d", false),
        ("2020-06", false),
        ("2020-05", true),
        ("1000years", true),
    ] {
        let listed = sandbox.run(&["list", "--since", since]).ok();
        assert!(
            listed.contains(&new) && listed.contains(&old) == lists_old,
            "{since}: {listed}"
        );
    }
}

#[test]
fn json_is_one_object_on_stdout_for_results_and_errors() {
    let sandbox = Sandbox::offline();
    let saved = sandbox.run(&["--json", "save", "A note."]).json();
    let id = saved["id"].as_str().unwrap();
    for (arguments, code, is_error) in [
        (&["search", "note"][..], 0, false),
        (&["search", "unheard"], 0, false),
        (&["read", id], 0, false),
        (&["list"], 0, false),
        (&["status"], 0, false),
        (&["status", id], 0, false),
        (&["sync"], 0, false),
        (&["mirror", "clear"], 0, false),
        (&["forget", id], 0, false),
        (&["answer", "why?"], 1, true),
        (&["move", "--from", "nowhere"], 1, true),
        (&["search"], 2, true),
        (&["search", "x", "--mode", "psychic"], 2, true),
        (&["search", "x", "--search-timeout", "soon"], 2, true),
        (&["sync", "--timeout", "soon"], 2, true),
    ] {
        let output = sandbox.run(&[arguments, &["--json"]].concat());
        assert_eq!(output.code, Some(code), "{arguments:?}: {output:?}");
        assert_eq!(
            output.json()["error"]["message"].is_string(),
            is_error,
            "{output:?}"
        );
        assert_eq!(output.stderr.is_empty(), !is_error, "{output:?}");
    }
}

#[test]
fn a_mistake_is_named_on_stderr_in_the_users_language() {
    let sandbox = Sandbox::offline();
    for (arguments, named) in [
        (&["serch", "x"][..], "Did you mean search"),
        (
            &["save", "x", "--supersede", "a"],
            "Did you mean --supersedes?",
        ),
        (&["save", "x", "--date"], "needs a value"),
        (&["restore", "a", "b"], "one argument too many"),
        (&["list", "--limit", "many"], "--limit"),
        (&["completions", "dos"], "zsh"),
        (&["--lang", "ru", "serch"], "Команды «serch» нет"),
        (&["list", "--read-only=perhaps"], "perhaps"),
    ] {
        let output = sandbox.run(arguments);
        assert_eq!(
            (output.code, output.stdout.as_str()),
            (Some(2), ""),
            "{output:?}"
        );
        assert!(output.stderr.contains(named), "{output:?}");
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn a_setting_is_a_flag_before_or_after_the_command() {
    let sandbox = Sandbox::offline().env("LIGHTRAG_MCP_READ_ONLY", "true");
    assert_eq!(sandbox.run(&["save", "Refused."]).code, Some(1));
    sandbox.run(&["--read-only=off", "save", "First."]).ok();
    let id = save(&sandbox, &["Second.", "--read-only", "off"]);
    assert!(!sandbox.run(&["read", &id]).ok().contains("Second. off"));
    assert_eq!(
        Sandbox::offline()
            .run(&["--read-only", "save", "Refused."])
            .code,
        Some(1)
    );
}

#[test]
fn save_reads_stdin_within_the_limit() {
    let sandbox = Sandbox::offline();
    let id = saved_id(
        &sandbox
            .run_with_input(&["save", "-"], "\u{feff}- один\n- два\n")
            .ok(),
    );
    let read = sandbox.run(&["read", &id]).ok();
    assert!(
        read.contains("- один\n- два") && !read.contains('\u{feff}'),
        "{read}"
    );
    for (input, named) in [
        (b"caf\xe9".to_vec(), "UTF-8 at byte 4"),
        ("я".repeat(1 << 20).into_bytes(), "MiB"),
        (Vec::new(), "text"),
    ] {
        let output = sandbox.run_with_input(&["save", "-"], input);
        assert!(
            output.code == Some(1) && output.stderr.contains(named),
            "{output:?}"
        );
    }
}

#[test]
fn read_fails_when_the_note_or_the_quote_is_not_there() {
    let sandbox = Sandbox::offline();
    let id = save(&sandbox, &["Prices are in cents."]);
    let code = |arguments: &[&str]| sandbox.run(arguments).code;
    assert_eq!(code(&["read", &id, "--quote", "in cents"]), Some(0));
    assert_eq!(code(&["read", &id, "--quote", "in euros"]), Some(1));
    assert_eq!(code(&["read", "no-such-note"]), Some(1));
}

#[test]
fn status_fails_on_bad_credentials_or_a_dead_server() {
    let fake = Fake::start();
    let sandbox = Sandbox::on(&fake);
    sandbox.run(&["status"]).ok();
    fake.require_key("key");
    assert_eq!(sandbox.run(&["status"]).code, Some(1));
    sandbox.run(&["status", "--api-key", "key"]).ok();
    fake.kill();
    assert_eq!(sandbox.run(&["status", "--api-key", "key"]).code, Some(1));
}

#[test]
fn save_and_forget_try_to_deliver_before_they_exit() {
    let fake = Fake::start();
    let sandbox = Sandbox::on(&fake);
    let id = save(&sandbox, &["Delivered at once."]);
    assert!(fake.wait_until_processed(1)[0].name.contains(&id));
    sandbox.run(&["forget", &id]).ok();
    // The tombstone goes first; the deletion waits until LightRAG has indexed it.
    let names: Vec<_> = fake
        .documents()
        .into_iter()
        .map(|document| document.name)
        .collect();
    assert!(
        names
            .iter()
            .any(|name| name.contains(&format!("{id}~forgotten"))),
        "{names:?}"
    );
}

#[test]
fn sync_succeeds_only_when_nothing_is_left() {
    let fake = Fake::start();
    let sandbox = Sandbox::on(&fake);
    fake.kill();
    save(&sandbox, &["Waiting."]);
    assert_eq!(sandbox.run(&["sync", "--timeout", "100ms"]).code, Some(1));
    fake.revive();
    sandbox.run(&["sync"]).ok();
    assert_eq!(fake.documents().len(), 1);
}

#[test]
fn another_tools_document_is_forgotten_only_by_force() {
    let fake = Fake::start();
    fake.plant("handbook.md", "Holidays are booked in May.");
    let sandbox = Sandbox::on(&fake);
    sandbox.run(&["sync"]).ok();
    let listed = sandbox.run(&["list", "--json"]).json();
    let id = listed["notes"][0]["id"].as_str().unwrap();
    let refused = sandbox.run(&["forget", id]);
    assert!(
        refused.code == Some(1) && refused.stderr.contains("--force"),
        "{refused:?}"
    );
    sandbox.run(&["forget", id, "--force"]).ok();
    sandbox.run(&["sync"]).ok();
    assert!(
        fake.documents()
            .iter()
            .all(|document| document.name != "handbook.md")
    );
}

#[test]
fn the_demo_heeds_no_setting_but_the_language_and_keeps_nothing() {
    let fake = Fake::start();
    let sandbox = Sandbox::on(&fake);
    let sandbox = (sandbox.clone().env("TMPDIR", sandbox.home()))
        .env("LIGHTRAG_MCP_READ_ONLY", "true")
        .env("LIGHTRAG_MCP_SCOPE", "other")
        .env("LIGHTRAG_SEARCH_TIMEOUT", "soon");
    for language in ["en", "ru"] {
        assert_eq!(
            sandbox
                .run(&["demo", "--lang", language])
                .ok()
                .contains("Биллинг"),
            language == "ru"
        );
        let shown = sandbox.run(&["demo", "--json", "--lang", language]).json();
        let results = |tool| {
            let calls = shown["calls"].as_array().unwrap().iter();
            calls
                .filter(move |call| call["tool"] == tool)
                .map(|call| call["result"].to_string())
        };
        let databases =
            results("memory_search").map(|r| (r.contains("MySQL"), r.contains("PostgreSQL")));
        assert_eq!(
            databases.collect::<Vec<_>>(),
            [(true, false), (false, true), (true, false)]
        );
        assert!(results("memory_list").any(|listed| listed.contains("mysqldump")));
    }
    assert!(fake.requests(Route::Any).is_empty() && sandbox.files().is_empty());
}

#[test]
fn help_and_completions_work_whatever_the_settings() {
    let sandbox = Sandbox::offline().env("LIGHTRAG_SEARCH_TIMEOUT", "soon");
    assert!(
        sandbox
            .run(&["--version"])
            .ok()
            .contains(env!("CARGO_PKG_VERSION"))
    );
    assert!(sandbox.run(&["--help"]).ok().contains("LIGHTRAG_URL"));
    assert_eq!(
        sandbox.run(&["help", "save"]).ok(),
        sandbox.run(&["save", "-h"]).ok()
    );
    for arguments in [&["--help"][..], &["search", "--help"]] {
        let help = sandbox
            .clone()
            .env("LIGHTRAG_MCP_LANG", "ru")
            .run(arguments)
            .ok();
        assert!(help.contains("Примеры:") && !help.contains("Usage") && !help.contains("Options"));
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            sandbox
                .run(&["completions", shell])
                .ok()
                .contains("supersedes")
        );
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::offline();
    for arguments in [
        &["--help"][..],
        &["completions", "bash"],
        &["save", "A note."],
        &["demo"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(arguments);
        let status = Process::spawn(command.stdout(writer).stderr(Stdio::null())).wait();
        assert!(status.success(), "{arguments:?}: {status}");
    }
}
