//! `import --git`: a repository's commits can be found, and stay out of everything else.

use serde_json::{Value, json};

use crate::hook::{START, hook, save};
use crate::support::expect::{omits, says};
use crate::support::fake::Fake;
use crate::support::git::Checkout;
use crate::support::sandbox::Sandbox;
use crate::support::server::Server;
use crate::support::wait::eventually;

const WHY: &str = "Cap the pool at twelve connections\n\nThe bouncer in front of the database drops \
                   the thirteenth without an error, so more only look faster.";

fn app() -> Checkout {
    Checkout::hosted(Sandbox::offline(), "app")
}

/// Commits a change to the file, and gives the short hash.
fn commit(app: &Checkout, file: &str, message: &str) -> String {
    commit_by(app, "Ada<ada@example.com>", file, message)
}

fn commit_by(app: &Checkout, author: &str, file: &str, message: &str) -> String {
    app.write(file, message);
    app.write("../message", message);
    app.git("add -A");
    app.git(&format!(
        "commit -F ../message --author {author} --date 2026-01-15T12:00:00Z"
    ));
    app.git("rev-parse --short HEAD").trim().to_owned()
}

fn import(app: &Sandbox) -> Value {
    app.run(&["import", "--git", "--json"]).json()
}

fn search(app: &Sandbox, query: &str) -> String {
    app.run(&["search", query]).ok()
}

fn all(app: &Sandbox) -> String {
    app.run(&["list", "--state", "all"]).ok()
}

#[test]
fn any_length_of_a_hash_reads_its_commit_however_long_git_makes_the_short_one() {
    for abbreviation in [4, 7, 12] {
        let app = app();
        app.git(&format!("config core.abbrev {abbreviation}"));
        commit(&app, "pool.rs", WHY);
        import(&app);
        let hash = app.git("rev-parse HEAD").trim().to_owned();
        for typed in [&hash[..7], &hash[..10], &hash, &hash.to_uppercase()] {
            says(&app.run(&["read", typed]).ok(), &["thirteenth"]);
        }
        let another = format!("{}{}", &hash[..20], "0".repeat(20));
        omits(&app.run(&["read", &another]).stdout, &["thirteenth"]);
        let decision = [
            "save",
            "Stay small.",
            "--kind",
            "decision",
            "--based-on",
            &hash,
        ];
        app.run(&decision).ok();
    }
}

#[test]
fn a_commit_is_found_by_its_message_its_author_and_its_files() {
    let app = app();
    let trailers =
        "Signed-off-by: Grace <grace@example.com>\nChange-Id: I0a1b\nLink: https://example.com/1";
    let hash = commit(&app, "src/пул.rs", &format!("{WHY}\n\n{trailers}"));
    let dry = app.run(&["import", "--git", "--dry-run", "--json"]).json();
    assert_eq!(dry["added"], 2);
    omits(&all(&app), &["twelve"]);

    assert_eq!(import(&app)["added"], 2);
    for query in ["why is the pool capped?", "src/пул.rs", "Ada", &hash] {
        let reply = search(&app, query);
        says(&reply, &[&format!("[{hash} | id "), "2026-01-15 | commit"]);
        omits(&reply, &["Grace", "I0a1b", "example.com", "private"]);
    }
    says(
        &app.run(&["read", &hash]).ok(),
        &["drops the thirteenth", "— Ada: src/пул.rs"],
    );
    says(
        &app.run(&["search", "pool", "--author", "ada"]).ok(),
        &["twelve"],
    );
    assert_eq!(import(&app)["added"], 0);
}

#[test]
fn what_says_nothing_is_left_out_and_what_only_looks_so_is_kept() {
    let app = app();
    let idle = [
        "v1.2.3",
        "Release 2.0.0-rc1",
        "chore(release): 1.4.0",
        "Bump version to 0.9.1\n\nSigned-off-by: Ada <ada@example.com>",
        "Bump serde from 1.0.1 to 1.0.2 (#12)",
    ];
    let telling = [
        "Bump serde to 1.0.3\n\nThe old one panics on empty maps.",
        "Release the lock before sleeping",
        "Bump the timeout to 30 seconds",
        "Merge the two parsers",
        "Rename the flag\n\nNote: the old name still works.",
    ];
    for message in idle.iter().chain(&telling) {
        commit(&app, "file", message);
    }
    commit_by(&app, "renovate[bot]<r@example.com>", "file", "Pin zeppelin");
    commit_by(&app, "Talbot<talbot@example.com>", "file", "Drop the cache");
    app.git("switch -c side HEAD~1");
    commit(&app, "other", "Add a side door");
    app.git("switch main");
    app.git("merge --no-ff --log side");

    let report = import(&app);
    assert_eq!([&report["added"], &report["left_out"]], [8, 7]);
    let listed = all(&app);
    says(&listed, &telling.map(|it| it.lines().next().unwrap()));
    says(&listed, &["Drop the cache", "the old name still works"]);
    omits(&listed, &["1.2.3", "1.0.2", "zeppelin", "Merge branch"]);
}

#[test]
fn a_revert_takes_the_place_of_its_commit_until_it_is_itself_dropped() {
    for revert in ["revert --no-edit HEAD", "revert --no-edit --reference HEAD"] {
        let app = app();
        let hash = commit(&app, "pool.rs", WHY);
        import(&app);
        app.git(revert);
        import(&app);
        let reply = search(&app, "bouncer drops connections");
        says(&reply, &["This reverts commit", "replaces"]);
        omits(&reply, &["thirteenth"]);
        says(&app.run(&["read", &hash]).ok(), &["superseded"]);

        app.git("reset --hard HEAD~1");
        assert_eq!(import(&app)["dropped"], 1);
        says(&search(&app, "bouncer"), &["thirteenth"]);
    }
}

#[test]
fn rewritten_history_drops_the_commits_that_went_even_once_git_has_discarded_them() {
    let app = app();
    commit(&app, "pool.rs", WHY);
    import(&app);
    app.git("commit --amend -m Reworded");
    app.git("reflog expire --expire=now --all");
    app.git("gc --prune=now");
    app.run(&["sync"]).ok();
    says(&all(&app), &["Reworded"]);
    omits(&search(&app, "bouncer"), &["thirteenth"]);
}

#[test]
fn the_default_branch_stays_whatever_is_checked_out_and_an_abandoned_one_goes() {
    let app = app();
    commit(&app, "pool.rs", WHY);
    app.git("switch -c trial HEAD~1");
    commit(&app, "prices.js", "Compute prices in the browser");
    import(&app);
    says(&all(&app), &["twelve", "in the browser"]);
    app.git("switch main");
    says(&search(&app, "prices"), &["branch trial, not merged here"]);
    assert_eq!(import(&app)["dropped"], 1);
    omits(&all(&app), &["in the browser"]);
}

#[test]
fn a_running_server_keeps_up_by_itself() {
    let app = app();
    import(&app);
    commit(&app, "pool.rs", WHY);
    let mut agent = app.mcp();
    eventually("the new commit is found", || {
        agent.search("bouncer").contains("thirteenth")
    });
}

#[test]
fn a_shallow_clone_says_so_and_is_filled_in_later() {
    let app = app();
    commit(&app, "pool.rs", WHY);
    commit(&app, "prices.js", "Compute prices in the browser");
    let url = url::Url::from_directory_path(app.root()).unwrap();
    app.git(&format!("clone --depth 1 {url} ../clone"));
    let clone = Checkout::at(Sandbox::clone(&app), "clone");
    says(&clone.run(&["import", "--git"]).ok(), &["shallow clone"]);
    omits(&all(&clone), &["twelve", "pool.rs"]);
    clone.git("fetch --unshallow");
    assert_eq!(import(&clone)["is_shallow"], false);
    says(&all(&clone), &["twelve"]);
}

#[test]
fn commits_never_leave_the_machine_and_their_secrets_are_masked() {
    let server = Fake::start();
    let app = Checkout::hosted(Sandbox::on(&server), "app");
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    commit(&app, "ci.yml", &format!("Use {token} in the pipeline"));
    let hash = commit(&app, "pool.rs", WHY);
    import(&app);
    let decision = ["Stay small.", "--kind", "decision", "--based-on", &hash];
    save(&app, &decision);
    app.run(&["sync"]).ok();
    assert_eq!(server.documents().len(), 1);
    omits(&app.run(&["export"]).ok(), &["twelve", "based_on"]);
    omits(&all(&app), &[&token]);
}

#[test]
fn commits_stay_out_of_the_brief_a_list_a_save_and_the_review_queue() {
    let app = app();
    let hash = commit(&app, "pool.rs", WHY);
    import(&app);
    assert_eq!(hook(&app, START), "");
    omits(&app.run(&["list"]).ok(), &[&hash]);
    let newer = WHY.replace("twelve", "twenty");
    omits(&app.run(&["save", &newer]).ok(), &[&hash]);
    app.run(&["sync"]).ok();
    omits(&app.run(&["list", "--state", "overlap"]).ok(), &[&hash]);
    omits(&hook(&app, START), &[&hash]);
}

#[test]
fn a_note_comes_before_as_good_a_commit_however_many_there_are() {
    let app = app();
    let text = "Retry uploads three times";
    let note = save(
        &app,
        &[&format!("{text}.\n\n— Test"), "--date", "2020-01-01"],
    );
    for number in 0..70 {
        app.write("../message", format!("{text} {number}"));
        app.git("commit --allow-empty -F ../message");
    }
    import(&app);
    let found = app.run(&["search", "--json", "retry uploads"]).json();
    assert_eq!(found["notes"][0]["id"], note);
}

#[test]
fn a_memory_of_commits_alone_is_as_sure_as_one_of_notes() {
    let (app, other) = (app(), app());
    let hash = commit(&app, "pool.rs", WHY);
    import(&app);
    for (text, source) in [
        (&*format!("{WHY}\n\n— Ada: pool.rs"), &*hash),
        ("app\n\n— Test", "1234567"),
    ] {
        save(&other, &[text, "--source", source]);
    }
    let chance = |sandbox: &Sandbox| {
        let found = sandbox.run(&["search", "--json", "bouncer limit"]).json();
        found["notes"][0]["signals"]["chance"].as_f64().unwrap()
    };
    let (of_commit, of_note) = (chance(&app), chance(&other));
    assert!((0.05..0.95).contains(&of_note), "{of_note}");
    assert!((of_commit - of_note).abs() < 0.01, "{of_commit} {of_note}");
}

#[test]
fn the_hook_gives_the_commit_that_added_a_file_and_said_why_unless_a_note_does() {
    let app = app();
    let hash = commit(&app, "pool.rs", WHY);
    commit(&app, "pool.rs", &WHY.replace("Cap", "Tidy"));
    commit(&app, "terse.rs", "Add a helper");
    import(&app);
    let on_reading = |file: &str| {
        let input = json!({"file_path": app.root().join(file)});
        let event =
            json!({"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": input});
        hook(&app, event)
    };
    says(&on_reading("pool.rs"), &[&hash, "thirteenth"]);
    omits(&on_reading("pool.rs"), &["Tidy"]);
    assert_eq!(on_reading("terse.rs"), "");
    save(&app, &["pool.rs is generated."]);
    omits(&on_reading("pool.rs"), &[&hash]);
}

#[test]
fn a_forgotten_commit_stays_forgotten_and_unfollowing_removes_them_all() {
    let app = app();
    commit(&app, "pool.rs", WHY);
    import(&app);
    let found = app.run(&["search", "--json", "bouncer"]).json();
    (app.run(&["forget", found["notes"][0]["id"].as_str().unwrap()])).ok();
    commit(&app, "prices.js", "Compute prices in the browser");
    import(&app);
    app.run(&["import", "--git", "--unfollow"]).ok();
    app.run(&["sync"]).ok();
    omits(&all(&app), &["browser"]);
    assert_eq!(import(&app)["added"], 2);
    omits(&all(&app), &["twelve"]);
}

#[test]
fn setup_offers_it_and_a_folder_outside_git_is_refused() {
    let app = app();
    commit(&app, "pool.rs", WHY);
    app.write("../.hermes/config.yaml", "");
    says(&app.run(&["setup", "--yes"]).stderr, &["import --git"]);
    omits(&all(&app), &["twelve"]);
    app.run(&["setup", "--import"]).ok();
    says(&all(&app), &["twelve"]);
    omits(&app.run(&["setup", "--yes"]).stderr, &["import --git"]);

    let outside = Sandbox::clone(&app).in_folder("elsewhere");
    let refusal = outside.run(&["import", "--git", "--json"]).json();
    assert_eq!(refusal["error"]["code"], "no_repository");
    assert_eq!(
        outside.run(&["import", "--git", "../app", "--json"]).json()["added"],
        0
    );
}
