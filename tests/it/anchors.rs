//! Notes that are held against the code in a real git repository.

use std::fs;

use serde_json::{Value, json};

use crate::support::fake::Fake;
use crate::support::git::Checkout;
use crate::support::sandbox::Sandbox;

const POOL: &str =
    "pub fn open_pool() {}\npub const MAX_IDLE: u32 = 4;\n// Connections are shared.\n";

fn shop(sandbox: Sandbox) -> Checkout {
    let shop = Checkout::new(sandbox, "shop");
    shop.git("remote add origin https://example.com/team/shop.git");
    shop.write("src/db/pool.rs", POOL);
    shop.write("src/cart.rs", "pub struct Cart;\n");
    shop.write("src/mod.rs", "mod cart;\n");
    shop.write("src/db/mod.rs", "mod pool;\n");
    shop.write("Makefile", "all:\n");
    shop.write(".gitignore", ".env\n");
    shop.write(".env", "PORT=80\n");
    shop.commit();
    shop
}

fn save(shop: &Checkout, text: &str, flags: &[&str]) -> Value {
    shop.run(&[&["save", "--json", text], flags].concat())
        .json()
}

fn changes(shop: &Checkout, note: &Value) -> Value {
    let listed = shop.run(&["list", "--json"]).json();
    let mut notes = listed["notes"].as_array().unwrap().iter();
    notes.find(|listed| listed["id"] == note["id"]).unwrap()["code_changes"].clone()
}

#[test]
fn a_save_records_the_commit_the_branch_and_the_files_that_it_names() {
    let shop = shop(Sandbox::offline());
    let whole = shop.root().join("src/cart.rs");
    for (text, files) in [
        (
            "See (src/db/pool.rs:12), then the Makefile.",
            json!(["src/db/pool.rs", "Makefile"]),
        ),
        (
            "`pool.rs` and [this](./src/cart.rs#L2)",
            json!(["src/db/pool.rs", "src/cart.rs"]),
        ),
        (&format!("In {}", whole.display()), json!(["src/cart.rs"])),
        (
            "Not mod.rs, .env, src/new.rs, ../x.rs, and/or https://a.b/src/cart.rs",
            json!(null),
        ),
    ] {
        let anchors = &save(&shop, text, &[])["anchors"];
        assert_eq!(anchors["files"], files, "{text}");
        assert_eq!(anchors["branch"], "main");
        assert_eq!(
            anchors["commit"],
            shop.git("rev-parse --short=12 HEAD").trim()
        );
    }
    shop.git("pack-refs --all");
    let listed = save(&shop, "Carts expire.", &["--files", "src/cart.rs"]);
    assert_eq!(listed["anchors"]["files"], json!(["src/cart.rs"]));
    assert!(listed["anchors"]["commit"].is_string());
    let outside = shop.run(&["save", "Keys.", "--files", "../keys.txt"]);
    assert!(
        outside.stderr.contains("outside this repository"),
        "{outside:#?}"
    );
}

#[test]
fn an_edit_marks_nothing_and_a_lost_identifier_or_file_is_named() {
    let shop = shop(Sandbox::offline());
    let text = "`open_pool` in src/db/pool.rs shares connections, unlike `one_off`.";
    let note = save(&shop, text, &["--kind", "decision"]);
    let review = || shop.run(&["list", "--state", "review"]).ok();
    shop.write("src/db/pool.rs", "pub async fn open_pool(size: u32) {}\n");
    assert_eq!(changes(&shop, &note), json!([]));
    assert!(!review().contains("shares connections"));

    shop.write("src/db/pool.rs", "pub fn open_pools() {}\n");
    assert!(
        review().contains("open_pool is no longer in src/db/pool.rs"),
        "{}",
        review()
    );
    fs::remove_file(shop.root().join("src/db/pool.rs")).unwrap();
    assert!(
        shop.run(&["search", "connections"])
            .ok()
            .contains("src/db/pool.rs is gone")
    );
    shop.git("checkout .");
    assert_eq!(changes(&shop, &note), json!([]));

    shop.git("mv src/db/pool.rs src/pool.rs");
    shop.write("src/pool.rs", "pub fn connect() {}\n");
    assert!(review().contains("open_pool is no longer in src/pool.rs"));
}

#[test]
fn a_running_server_follows_a_file_through_renames_and_finds_it_by_either_name() {
    let shop = shop(Sandbox::offline());
    let mut mcp = shop.mcp();
    let old = json!({"text": "Never hold one across an await.", "files": ["src/db/pool.rs"]});
    mcp.call("memory_save", old).ok();
    save(&shop, "Carts live in src/cart.rs.", &[]);
    let mut search = |query| mcp.call("memory_search", json!({ "query": query })).ok();
    let reply = search("pool.rs");
    assert!(
        reply.contains("across an await") && !reply.contains("weak match"),
        "{reply}"
    );

    shop.git("mv src/db/pool.rs src/db/shared.rs");
    assert!(search("await").contains("src/db/pool.rs moved to src/db/shared.rs"));
    shop.commit();
    shop.git("mv src/db/shared.rs src/connections.rs");
    shop.commit();
    save(&shop, "Four stay idle.", &["--files", "src/connections.rs"]);
    for name in ["src/connections.rs", "src/db/pool.rs", "shared.rs"] {
        let reply = search(name);
        assert!(
            reply.contains("src/db/pool.rs moved to src/connections.rs"),
            "{reply}"
        );
        assert!(reply.contains("Four stay idle"), "{reply}");
    }
}

#[test]
fn anchors_reach_another_machine_and_hold_only_in_their_own_repository() {
    let server = Fake::start();
    let (first, second) = (shop(Sandbox::on(&server)), shop(Sandbox::on(&server)));
    first.git("checkout -b coupons");
    first.write("src/coupon.rs", "fn apply_once() {}\n");
    let note = save(
        &first,
        "apply_once in src/coupon.rs is idempotent.",
        &["--project", "sales"],
    );
    first.run(&["sync"]).ok();
    second.run(&["sync"]).ok();
    let gone = json!([{"change": "gone", "file": "src/coupon.rs", "branch": "coupons"}]);
    assert_eq!(changes(&second, &note), gone);
    second.write("src/coupon.rs", "fn apply() {}\n");
    assert_eq!(changes(&second, &note)[0]["identifier"], "apply_once");

    let blog = Checkout::new(Sandbox::clone(&second), "blog");
    assert_eq!(changes(&blog, &note), json!([]));
}
