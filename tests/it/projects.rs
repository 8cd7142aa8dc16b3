//! A checkout keeps its notes when its remote changes, and the owner can join projects.

use std::fs;

use serde_json::Value;

use crate::support::git::Checkout;
use crate::support::sandbox::Sandbox;

fn decide(checkout: &Checkout, text: &str) {
    checkout.run(&["save", text, "--kind", "decision"]).ok();
}

fn brief(checkout: &Checkout) -> String {
    let event = r#"{"hook_event_name": "SessionStart", "source": "startup"}"#;
    checkout.run_with_input(&["hook"], event).ok()
}

fn project(checkout: &Checkout) -> Value {
    checkout.run(&["status", "--json"]).json()["project"].clone()
}

fn clone_of(sandbox: &Sandbox, folder: &str, url: &str) -> Checkout {
    let checkout = Checkout::new(sandbox.clone(), folder);
    checkout.git(&format!("remote add origin {url}"));
    checkout
}

#[test]
fn a_checkout_keeps_its_notes_and_imports_when_its_remote_changes() {
    let app = Checkout::new(Sandbox::offline(), "app");
    app.write("a.md", "Ports start at 8000.");
    app.run(&["import", "a.md"]).ok();
    decide(&app, "Use pnpm.");
    for change in [
        "add origin git@example.com:sam/app",
        "set-url origin https://example.com/team/shop",
    ] {
        app.git(&format!("remote {change}"));
        assert!(brief(&app).contains("Use pnpm."), "{change}");
        assert_eq!(
            app.run(&["import", "a.md", "--json"]).json()["unchanged"],
            1
        );
    }
    assert!(
        app.run(&["list", "--project", "shop"])
            .ok()
            .contains("Use pnpm.")
    );
    // New notes go where a teammate's clone looks for them.
    let teammate = clone_of(&Sandbox::offline(), "shop", "git@example.com:team/shop.git");
    assert_eq!(project(&app), project(&teammate));
}

#[test]
fn another_repository_in_the_same_folder_inherits_nothing() {
    let app = clone_of(&Sandbox::offline(), "work", "https://example.com/team/app");
    decide(&app, "Use pnpm.");
    let born = fs::metadata(app.root()).unwrap().created();
    born.expect("this test needs a file system that keeps when a folder was made");
    fs::remove_dir_all(app.root()).unwrap();
    let blog = clone_of(&app, "work", "https://example.com/team/blog");
    assert!(!brief(&blog).contains("pnpm"));
}

#[test]
fn a_short_name_for_the_host_gives_the_same_project() {
    let sandbox = Sandbox::offline();
    sandbox.write(
        ".gitconfig",
        "[url \"https://example.com/\"]\n\tinsteadOf = ex:\n",
    );
    sandbox.write(
        ".ssh/config",
        "Host other\n  HostName a.b\nHost job work.example\n  HostName = example.com\n",
    );
    let plain = clone_of(&sandbox, "plain", "https://example.com/team/app.git");
    decide(&plain, "Use pnpm.");
    for (folder, url) in [("a", "ex:team/app"), ("b", "git@job:team/app.git")] {
        assert_eq!(
            project(&clone_of(&sandbox, folder, url)),
            project(&plain),
            "{url}"
        );
    }
    assert!(brief(&clone_of(&sandbox, "c", "git@work.example:team/app")).contains("pnpm"));
}

#[test]
fn merge_joins_two_projects_and_split_parts_them() {
    let sandbox = Sandbox::offline();
    let old = clone_of(&sandbox, "old", "https://example.com/sam/shop");
    let new = clone_of(&sandbox, "new", "https://example.com/team/store");
    decide(&old, "Use pnpm.");
    decide(&new, "Use Redis.");
    assert!(!brief(&new).contains("pnpm"));
    assert!(
        new.run(&["project", "merge", "shpo", "store"])
            .stderr
            .contains("No project")
    );
    for (name, value) in [
        ("LIGHTRAG_MCP_READ_ONLY", "on"),
        ("LIGHTRAG_MCP_SCOPE", "shop,store"),
    ] {
        let limited = Sandbox::clone(&new).env(name, value);
        assert_eq!(
            limited.run(&["project", "merge", "shop", "store"]).code,
            Some(1)
        );
    }

    let listed = new
        .run(&["project", "merge", "shop", "store", "--json"])
        .json();
    let [joined] = listed["projects"].as_array().unwrap().as_slice() else {
        panic!("{listed}");
    };
    assert_eq!(
        [&joined["name"], &joined["other_names"][0]],
        [&project(&new), &project(&old)]
    );
    assert_eq!(joined["notes"], 2);
    assert!(brief(&new).contains("pnpm") && brief(&old).contains("Redis"));
    let scoped = Sandbox::clone(&new).env("LIGHTRAG_MCP_SCOPE", "store");
    assert!(!scoped.run(&["list"]).ok().contains("pnpm"));

    new.run(&["project", "split", "shop"]).ok();
    assert!(!brief(&new).contains("pnpm"));
}

#[test]
fn the_successor_of_an_erased_note_stays_in_its_project() {
    let shop = clone_of(&Sandbox::offline(), "shop", "https://example.com/acme/shop");
    let save = |arguments: &[&str]| shop.run(&[&["save", "--json"], arguments].concat()).json();
    let old = save(&["The port is 80."]);
    let id = old["id"].as_str().unwrap();
    shop.run(&["forget", id]).ok();
    let new = save(&["The port is 90.", "--supersedes", id]);
    assert!(new["project"].is_string(), "{new}");
    assert_eq!(new["project"], old["project"]);
}
