//! `ui`, as HTTP shows it: who is let in, and what holds. `tests/lab/page` drives it in a browser.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use reqwest::RequestBuilder;

use crate::support::expect::{omits, says};
use crate::support::fake::{Fake, Fault, Route};
use crate::support::http::{Response, request, send};
use crate::support::mcp::saved_id;
#[cfg(unix)]
use crate::support::port::Port;
use crate::support::sandbox::{Process, Sandbox};
use crate::support::server::Server;

const VIEWS: [&str; 8] = [
    "", "write", "search", "review", "graph", "activity", "health", "pulse",
];

pub struct Page {
    url: String,
    #[cfg_attr(windows, expect(dead_code, reason = "held until it is dropped"))]
    process: Process,
}

impl Page {
    pub fn start(sandbox: &Sandbox, command: &[&str]) -> Self {
        let mut command = sandbox.command(&[command, &["--no-open"]].concat());
        let mut process = Process::spawn(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        Self { url, process }
    }

    fn request(&self, method: &str, address: &str) -> RequestBuilder {
        request(method, &format!("{}{address}", self.url))
    }

    pub fn get(&self, address: &str) -> Response {
        send(self.request("GET", address)).unwrap()
    }

    fn post(&self, action: &str, form: &[(&str, &str)]) -> Response {
        send(self.request("POST", action).form(form)).unwrap()
    }
}

fn save(sandbox: &Sandbox, arguments: &[&str]) -> String {
    saved_id(&sandbox.run(&[&["save"], arguments].concat()).ok())
}

#[cfg(target_os = "linux")]
#[test]
fn the_address_that_the_browser_is_started_with_works_once() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::offline();
    save(&sandbox, &["My appraisal went badly.", "--private"]);
    let browser = sandbox.write(
        "bin/xdg-open",
        "#!/bin/sh\necho \"$@\" > \"$HOME/opened\"\n",
    );
    std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox
        .clone()
        .env("PATH", browser.parent().unwrap())
        .command(&["ui"]);
    let _page = Process::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
    let url = crate::support::wait::wait_for(
        "the browser starts",
        crate::support::wait::PATIENCE,
        || {
            let opened = std::fs::read_to_string(sandbox.home().join("opened")).ok()?;
            Some(opened.strip_suffix('\n')?.to_owned())
        },
    );
    let [first, second] = [(); 2].map(|()| send(request("GET", &url)).unwrap());
    says(&first.text, &["badly"]);
    assert!(!first.headers.contains_key("set-cookie"));
    assert_eq!(second.status, 403);
}

#[test]
fn without_the_token_nothing_is_served() {
    let sandbox = Sandbox::offline();
    save(&sandbox, &["The vault code is kept by finance."]);
    let (page, other) = (
        Page::start(&sandbox, &["ui"]),
        Page::start(&sandbox, &["ui"]),
    );
    let [(root, token), (_, other_token)] =
        [&page, &other].map(|page| page.url.trim_end_matches('/').rsplit_once('/').unwrap());
    assert!(
        root.starts_with("http://127.0.0.1:") && token.len() >= 32,
        "{}",
        page.url
    );
    says(&page.get("").text, &["vault code"]);
    says(
        &send(request("GET", &format!("{root}/{token}")))
            .unwrap()
            .text,
        &["vault code"],
    );
    for prefix in ["", other_token, &token[1..], &format!("{token}0")] {
        for address in VIEWS.iter().chain(&["page.css", "erase"]) {
            for method in ["GET", "POST"] {
                let refused = send(request(method, &format!("{root}/{prefix}/{address}"))).unwrap();
                assert_eq!(refused.status, 403, "{method} {prefix}/{address}");
                omits(&refused.text, &["vault", token]);
            }
        }
    }
}

#[test]
fn another_site_can_neither_read_nor_change_even_with_the_token() {
    let sandbox = Sandbox::offline()
        .env("LIGHTRAG_MCP_ALLOWED_HOSTS", "site.example")
        .env("LIGHTRAG_MCP_ALLOWED_ORIGINS", "https://site.example");
    let page = Page::start(&sandbox, &["ui"]);
    for (header, value) in [
        ("host", "site.example"),
        ("origin", "https://site.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
    ] {
        let write = page.request("POST", "write").form(&[("text", "Planted.")]);
        for request in [page.request("GET", ""), write] {
            let refused = send(request.header(header, value)).unwrap();
            assert_eq!(refused.status, 403, "{header}: {value}");
            assert!(!refused.headers.contains_key("access-control-allow-origin"));
        }
    }
    page.get("write?text=Planted.");
    omits(&sandbox.run(&["list"]).ok(), &["Planted"]);
}

#[test]
fn every_view_of_the_demo_comes_in_both_languages_under_the_policy() {
    for (language, word) in [("en", "Review"), ("ru", "Проверка")] {
        let sandbox = Sandbox::offline().env("LIGHTRAG_MCP_MODEL", "off");
        let page = Page::start(&sandbox, &["demo", "--ui", "--lang", language]);
        says(&page.get("").text, &[word, "payment-retries"]);
        for view in VIEWS {
            let response = page.get(view);
            assert_eq!(response.status, 200, "{view}: {}", response.text);
            let policy = response.headers["content-security-policy"]
                .to_str()
                .unwrap();
            assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
            assert_eq!(response.headers["cache-control"], "no-store");
        }
        assert!(sandbox.files().is_empty(), "{:?}", sandbox.files());
    }
}

#[test]
fn read_only_and_scope_hold() {
    let owner = Sandbox::offline();
    let inside = save(&owner, &["The shop sells tea.", "--project", "shop"]);
    let outside = save(&owner, &["The wiki sells nothing.", "--project", "wiki"]);
    let before = owner.run(&["list"]).ok();
    let act = |page: &Page, id: &str, status| {
        let pair = format!("{id} {inside}");
        let form = [
            ("id", id),
            ("mark", id),
            ("pair", &pair),
            ("text", "Changed."),
        ];
        for action in [
            "write",
            "trash",
            "restore",
            "erase",
            "pin",
            "newer-wins",
            "older-wins",
            "both-true",
            "still-holds",
            "undo",
        ] {
            assert_eq!(page.post(action, &form).status, status, "{action}");
        }
    };
    let page = Page::start(&owner, &["ui", "--read-only"]);
    omits(
        &page.get(&format!("note?id={inside}")).text,
        &["<button", "Erase"],
    );
    act(&page, &inside, 403);
    let page = Page::start(&owner.clone().env("LIGHTRAG_MCP_SCOPE", "shop"), &["ui"]);
    for address in [
        "?state=all",
        "search?query=sells",
        &format!("note?id={inside}"),
        &format!("erase?id={inside}&id={outside}"),
    ] {
        let shown = page.get(address).text;
        says(&shown, &["sells tea"]);
        omits(&shown, &["sells nothing", &outside]);
    }
    assert_eq!(page.get(&format!("note?id={outside}")).status, 404);
    assert_eq!(page.get("activity").status, 200);
    act(&page, &outside, 404);
    assert_eq!(owner.run(&["list"]).ok(), before);
}

#[test]
fn a_refused_note_stays_in_the_editor_and_bad_input_is_named() {
    let sandbox = Sandbox::offline();
    let page = Page::start(&sandbox, &["ui"]);
    let refused = page.post("write", &[("text", "Typed with care."), ("project", "!!!")]);
    assert_eq!(refused.status, 422);
    says(
        &refused.text,
        &["Typed with care.</textarea>", "at least one letter"],
    );
    says(&page.get("?since=soon").text, &["soon", "field &quot;From"]);
    assert_eq!(page.post("erase", &[]).status, 422);
    assert_eq!(page.get("no-such-view").status, 404);
    page.post("write", &[("text", "One\r\nTwo"), ("source", "typed")]);
    let read = sandbox.run(&["read", "typed", "--json"]).json();
    assert_eq!(read["notes"][0]["fragments"][0], "One\nTwo");
}

#[cfg(unix)]
#[test]
fn it_takes_the_port_that_it_is_given_and_stops_on_a_signal() {
    let (sandbox, port) = (Sandbox::offline(), Port::reserve());
    let command = ["ui", "--no-open", "--port", &port.number.to_string()];
    let mut page = Page::start(&sandbox, &[command[0], command[2], command[3]]);
    assert!(page.url.starts_with(&port.url()), "{}", page.url);
    let second = sandbox.run(&command);
    assert_eq!(second.code, Some(1));
    says(&second.stderr, &[command[3]]);
    page.process.signal("INT");
    assert!(page.process.wait().success());
}

#[test]
fn a_shared_note_is_not_made_private_by_replacing_a_private_one() {
    let owner = Sandbox::offline();
    let private = save(&owner, &["The staging port is 5433.", "--private"]);
    let shared = save(&owner, &["The staging port is 6543."]);
    let page = Page::start(&owner, &["ui"]);
    page.post("newer-wins", &[("pair", &format!("{private} {shared}"))]);
    let current = owner.run(&["list"]).ok();
    says(&current, &[&shared]);
    omits(&current, &["5433", "private"]);
}

#[test]
fn a_verdict_that_is_sent_twice_is_given_once_and_a_stale_one_not_at_all() {
    let owner = Sandbox::offline();
    let [first, second, third] = ["5433", "6543", "7654"].map(|port| save(&owner, &[port]));
    let page = Page::start(&owner, &["ui"]);
    for _ in 0..2 {
        let shown = page.post("newer-wins", &[("pair", &format!("{first} {second}"))]);
        says(&shown.text, &["Replaced.", r#"id="undo""#]);
    }
    let stale = page.post("newer-wins", &[("pair", &format!("{first} {third}"))]);
    says(&stale.text, &["Passed over"]);
    let read = owner.run(&["read", &first, "--json"]).json();
    assert_eq!(read["notes"][0]["marks"].as_array().unwrap().len(), 1);
}

#[test]
fn a_form_leads_only_to_the_pages_own_views() {
    let owner = Sandbox::offline();
    let id = save(&owner, &["The shop sells tea."]);
    let page = Page::start(&owner, &["ui"]);
    for next in [
        "//127.0.0.1:1/?",
        "./../other/?",
        "./review?at=\r\nx",
        "javascript:x?",
    ] {
        let shown = page.post("pin", &[("id", &id), ("next", next), ("back", next)]);
        says(&shown.text, &["Pinned."]);
    }
    omits(
        &page.get(&format!("note?id={id}&back=javascript:x?")).text,
        &["javascript"],
    );
}

#[test]
fn a_server_that_is_back_is_not_called_unreachable() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    fake.kill();
    save(&machine, &["The shop sells tea."]);
    // It delivers nothing, so the outage stays the last that the note has met.
    let page = Page::start(&machine, &["ui", "--read-only"]);
    says(&page.get("pulse").text, &["cannot be used", "1 note"]);
    fake.revive();
    for part in ["pulse", "health"] {
        let shown = page.get(part).text;
        says(&shown, &["Not delivered yet", "1 note"]);
        omits(&shown, &["unreachable", "`"]);
    }
    fake.fail(Route::Any, Fault::Status(401));
    says(&page.get("pulse").text, &["credentials"]);
}

#[test]
fn an_empty_graph_is_called_empty_whether_or_not_notes_were_indexed() {
    let fake = Fake::start();
    let machine = Sandbox::on(&fake);
    for text in [None, Some("no name is in this note.")] {
        text.map(|text| save(&machine, &[text]));
        machine.run(&["sync"]).ok();
        let shown = Page::start(&machine, &["ui"]).get("graph").text;
        says(&shown, &["The graph is empty"]);
        assert_eq!(shown.contains("has indexed notes, and"), text.is_some());
    }
}

#[test]
fn two_drafts_of_a_long_text_are_a_pair_with_their_difference_marked() {
    let (machine, licence) = (Sandbox::offline(), include_str!("../../LICENSE"));
    for month in ["May", "June"] {
        let text = format!("{licence}\n{}\nSigned in {month}.", licence.to_uppercase());
        save(&machine, &[&text]);
    }
    let shown = Page::start(&machine, &["ui"]).get("review").text;
    says(&shown, &["<del>May.", "<ins>June.", "Newer replaces older"]);
}

#[test]
fn an_undo_or_a_verdict_that_would_make_an_untruth_current_is_not_carried_out() {
    let sandbox = Sandbox::offline();
    let first = save(&sandbox, &["The pool has 1 worker."]);
    let second = save(&sandbox, &["The pool has 2 workers.", "--id", &first]);
    let third = save(&sandbox, &["The pool has 3 workers.", "--id", &second]);
    let retraction = save(
        &sandbox,
        &["No pool.", "--status", "retracted", "--supersedes", &second],
    );
    let page = Page::start(&sandbox, &["ui"]);
    page.post("undo", &[("mark", &second), ("added", &second)]);
    page.post("both-true", &[("pair", &format!("{third} {retraction}"))]);
    omits(&sandbox.run(&["list"]).ok(), &["1 worker"]);
    says(
        &sandbox.run(&["list", "--state", "conflict"]).ok(),
        &[&third],
    );
}

#[test]
fn a_successor_is_not_said_to_mention_what_only_the_old_note_did() {
    let fake = Fake::start();
    let machine = crate::graph::patient(&fake);
    let old = save(&machine, &["Alice works at Northwind."]);
    save(&machine, &["Northwind sells Tea."]);
    save(&machine, &["Alice joined Contoso.", "--supersedes", &old]);
    machine.run(&["sync"]).ok();
    let shown = Page::start(&machine, &["ui"]).get("graph?entity=Northwind");
    let (_, mentions) = shown.text.split_once("Notes that mention it").unwrap();
    assert!(
        mentions.starts_with(", or replace one that did"),
        "{mentions}"
    );
    says(mentions, &["sells Tea", "joined Contoso"]);
}
