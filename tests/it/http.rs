//! `serve --http`: the same tools, behind its guards.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::support::fake::{Fake, Fault, Route};
use crate::support::http::{Response, request, send};
use crate::support::mcp::{Mcp, Reply, saved_id};
use crate::support::port::Port;
use crate::support::sandbox::Sandbox;
use crate::support::wait::{PATIENCE, eventually};

const TOKEN: &str = "team-token";

pub struct Gateway {
    /// Only its process and its log are used.
    server: Mcp,
    pub port: Port,
}

impl Gateway {
    pub fn start(sandbox: &Sandbox) -> Self {
        let port = Port::reserve();
        let mut server =
            Mcp::spawn(sandbox.command(&["serve", "--http", &port.number.to_string()]));
        eventually("it listens", || server.stderr().contains(&port.url()));
        Self { server, port }
    }

    pub fn post(&self, method: &str, params: Value) -> RequestBuilder {
        request("POST", &format!("{}/mcp", self.port.url()))
            .header("accept", "application/json, text/event-stream")
            .json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }

    pub fn call(&self, tool: &str, arguments: Value) -> RequestBuilder {
        self.post("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn ping(&self, headers: &[(&str, &str)]) -> Response {
        let ping = self.post("ping", json!({}));
        send(
            headers
                .iter()
                .fold(ping, |ping, (name, value)| ping.header(*name, *value)),
        )
        .unwrap()
    }

    /// Sends the head of a request, and none of the body that it announces.
    fn announce(&self, length: usize) -> TcpStream {
        self.announce_with(length, "")
    }

    pub fn announce_with(&self, length: usize, header: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port.number)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!(
            "POST /mcp HTTP/1.1\r\nHost: localhost\r\n{header}Expect: 100-continue\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }
}

pub fn reply(request: RequestBuilder) -> Reply {
    Reply::from_response(&send(request).unwrap().json())
}

pub fn status_on(stream: &TcpStream) -> u16 {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line).unwrap();
    line.split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
fn each_client_is_the_author_of_its_notes_even_after_a_restart() {
    let sandbox = Sandbox::offline();
    let client = json!({"name": "Старый client", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let hello = send(Gateway::start(&sandbox).post("initialize", hello)).unwrap();
    assert!(hello.json()["result"]["instructions"].is_string());

    let gateway = Gateway::start(&sandbox);
    let save = gateway.call("memory_save", json!({"text": "After initialize."}));
    let older =
        saved_id(&reply(save.header("mcp-session-id", &hello.headers["mcp-session-id"])).ok());
    assert!(
        sandbox
            .run(&["read", &older])
            .ok()
            .contains("Старый client")
    );

    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "newer-client", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let save = gateway
        .post("tools/call", json!({"name": "memory_save", "arguments": {"text": "With no handshake."}, "_meta": meta}))
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "tools/call")
        .header("mcp-name", "memory_save");
    let newer = saved_id(&reply(save).ok());
    assert!(sandbox.run(&["read", &newer]).ok().contains("newer-client"));
}

#[test]
fn the_project_never_comes_from_the_servers_folder() {
    let sandbox = Sandbox::offline().in_folder("shop");
    sandbox.write("shop/.git/HEAD", "ref: refs/heads/main\n");
    let gateway = Gateway::start(&sandbox);
    let save = |arguments| saved_id(&reply(gateway.call("memory_save", arguments)).ok());
    let (unnamed, named) = (
        save(json!({"text": "One."})),
        save(json!({"text": "Two.", "project": "shop"})),
    );
    let listed = sandbox.run(&["list", "--project", "shop"]).ok();
    assert!(
        listed.contains(&named) && !listed.contains(&unnamed),
        "{listed}"
    );
}

#[test]
fn only_the_token_opens_the_tools() {
    let gateway = Gateway::start(&Sandbox::offline().env("LIGHTRAG_MCP_TOKEN", TOKEN));
    assert_eq!(gateway.ping(&[]).headers["www-authenticate"], "Bearer");
    for (credentials, status) in [
        ("Bearer team-token", 200),
        ("bearer  team-token", 200),
        ("Bearer team-toke", 401),
        ("Bearer team-token2", 401),
        ("Bearer ", 401),
        ("Basic team-token", 401),
        (TOKEN, 401),
    ] {
        assert_eq!(
            gateway.ping(&[("authorization", credentials)]).status,
            status,
            "{credentials}"
        );
    }
    let health = send(request("GET", &format!("{}/healthz", gateway.port.url()))).unwrap();
    assert_eq!(health.status, 200);
}

#[test]
fn it_does_not_start_unguarded_or_on_a_taken_port() {
    let sandbox = Sandbox::offline();
    let open = sandbox.run(&["serve", "--http", "0.0.0.0:0"]);
    assert!(
        open.code == Some(2) && open.stderr.contains("LIGHTRAG_MCP_TOKEN"),
        "{open:?}"
    );
    let unreadable = sandbox
        .clone()
        .env("LIGHTRAG_MCP_TOKEN", "${TOKEN}")
        .run(&["serve", "--http", "0"]);
    assert_eq!(unreadable.code, Some(2));
    let first = Gateway::start(&sandbox);
    let port = first.port.number.to_string();
    let second = sandbox.run(&["serve", "--http", &port]);
    assert!(
        second.code == Some(1) && second.stderr.contains(&port),
        "{second:?}"
    );
}

#[test]
fn host_and_origin_must_be_known() {
    let sandbox = Sandbox::offline()
        .env("LIGHTRAG_MCP_ALLOWED_HOSTS", "memory.example")
        .env("LIGHTRAG_MCP_ALLOWED_ORIGINS", "https://app.example");
    let gateway = Gateway::start(&sandbox);
    for (header, status) in [
        (("host", "localhost"), 200),
        (("host", "memory.example:443"), 200),
        (("host", "other.example"), 403),
        (("host", "localhost.other.example"), 403),
        (("origin", &gateway.port.url()), 200),
        (("origin", "https://app.example"), 200),
        (("origin", "https://app.example:8443"), 403),
        (("origin", "http://127.0.0.1:1"), 403),
        (("origin", "null"), 403),
    ] {
        let response = gateway.ping(&[header]);
        assert_eq!(response.status, status, "{header:?}");
        assert_eq!(
            response.text.contains("LIGHTRAG_MCP_ALLOWED_"),
            status == 403
        );
    }
}

#[test]
fn an_allowed_origin_passes_its_preflight_and_may_read_replies() {
    const APP: &str = "https://app.example";
    let sandbox = Sandbox::offline()
        .env("LIGHTRAG_MCP_TOKEN", TOKEN)
        .env("LIGHTRAG_MCP_ALLOWED_ORIGINS", APP);
    let gateway = Gateway::start(&sandbox);
    let preflight = |origin| {
        let options = request("OPTIONS", &format!("{}/mcp", gateway.port.url()))
            .header("origin", origin)
            .header("access-control-request-method", "POST")
            .header("access-control-request-headers", "authorization");
        send(options).unwrap()
    };
    let allowed = preflight(APP);
    assert_eq!(allowed.status, 204);
    assert_eq!(allowed.headers["access-control-allow-origin"], APP);
    assert_eq!(
        allowed.headers["access-control-allow-headers"],
        "authorization"
    );
    let refused = preflight("https://other.example");
    assert_eq!(refused.status, 403);
    assert!(!refused.headers.contains_key("access-control-allow-origin"));
    for (credentials, status) in [("Bearer team-token", 200), ("Bearer wrong", 401)] {
        let response = gateway.ping(&[("origin", APP), ("authorization", credentials)]);
        assert_eq!(response.status, status);
        assert_eq!(response.headers["access-control-allow-origin"], APP);
        let exposed = response.headers["access-control-expose-headers"].to_str();
        assert!(exposed.unwrap().contains("mcp-session-id"));
    }
}

#[test]
fn a_batch_gets_one_array_and_a_broken_body_its_cause() {
    let gateway = Gateway::start(&Sandbox::offline());
    let post = |body: String| {
        let request = gateway.post("", json!({})).body(body);
        send(request.header("mcp-protocol-version", "2025-03-26")).unwrap()
    };
    let list = json!({"name": "memory_list", "arguments": null, "_meta": {"progressToken": 1}});
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": list});
    let replies = post(json!([call, notification, {"id": 2}]).to_string()).json();
    assert_eq!(replies.as_array().unwrap().len(), 2);
    Reply::from_response(&replies[0]).ok();
    assert_eq!(replies[1]["error"]["code"], -32600);
    assert_eq!(post(json!([notification]).to_string()).status, 202);
    assert!(
        post(json!(vec![call; 129]).to_string())
            .text
            .contains("128")
    );
    let broken = post("{\"jsonrpc\"".to_owned());
    assert_eq!(broken.status, 400);
    assert_eq!(broken.json()["error"]["code"], -32700);
}

#[test]
fn the_largest_note_passes_and_a_larger_body_is_refused_unread() {
    let gateway = Gateway::start(&Sandbox::offline());
    let text = format!("x{}", "\u{1}".repeat((1 << 20) - 1));
    reply(gateway.call("memory_save", json!({"text": text}))).ok();
    assert_eq!(status_on(&gateway.announce((8 << 20) + 1)), 413);
}

#[test]
fn past_the_limit_a_request_is_refused_and_not_queued() {
    let gateway = Gateway::start(&Sandbox::offline());
    let admitted: Vec<_> = (0..128).map(|_| gateway.announce(10)).collect();
    assert!(admitted.iter().all(|stream| status_on(stream) == 100));
    let refused = gateway.ping(&[]);
    assert_eq!(
        (refused.status, refused.headers.contains_key("retry-after")),
        (503, true)
    );
    drop(admitted);
    eventually("there is room again", || gateway.ping(&[]).status == 200);
}

#[test]
fn sixty_four_clients_are_served_at_once() {
    let gateway = Gateway::start(&Sandbox::offline());
    std::thread::scope(|scope| {
        for client in 0..64 {
            let save = gateway.call(
                "memory_save",
                json!({"text": format!("Written by client{client}.")}),
            );
            let search = gateway.call("memory_search", json!({"query": format!("client{client}")}));
            scope.spawn(move || {
                let id = saved_id(&reply(save).ok());
                assert!(reply(search).ok().contains(&id));
            });
        }
    });
}

#[test]
fn each_call_is_one_log_line_without_its_text() {
    let mut gateway = Gateway::start(&Sandbox::offline().env("LIGHTRAG_MCP_LOG_FORMAT", "json"));
    reply(gateway.call("memory_save", json!({"text": "marker"}))).ok();
    reply(gateway.call(
        "memory_search",
        json!({"query": "marker", "mode": "marker"}),
    ))
    .error();
    gateway.server.process.kill();
    let log = gateway.server.stderr();
    let lines = log
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let calls = lines.filter(|line| line["duration_ms"].is_number());
    let calls: Value = calls
        .map(|line| json!([line["tool"], line["outcome"]]))
        .collect();
    assert_eq!(
        calls,
        json!([["memory_save", "ok"], ["memory_search", "refused"]])
    );
    assert!(!log.contains("marker"));
}

#[test]
fn null_arguments_are_none() {
    let gateway = Gateway::start(&Sandbox::offline());
    reply(gateway.call("memory_status", Value::Null)).ok();
}

#[test]
fn a_session_cancels_its_own_call_and_no_other() {
    let fake = Fake::start();
    fake.fail(Route::Answer, Fault::Hang);
    let gateway = Gateway::start(&Sandbox::on(&fake));
    let [mine, theirs] = ["mine", "theirs"].map(|session| {
        let answer = gateway.call("memory_answer", json!({"query": "why?"}));
        std::thread::spawn(move || reply(answer.header("mcp-session-id", session)))
    });
    eventually("LightRAG is asked", || {
        fake.requests(Route::Answer).len() == 2
    });
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let cancel = gateway.post("", json!({})).json(&cancel);
    assert_eq!(
        send(cancel.header("mcp-session-id", "mine"))
            .unwrap()
            .status,
        202
    );
    assert!(mine.join().unwrap().error().contains("cancelled"));
    fake.heal();
    theirs.join().unwrap().ok();
}

#[cfg(unix)]
#[test]
fn sigterm_answers_the_calls_in_hand_and_exits_cleanly() {
    let fake = Fake::start();
    fake.fail(Route::Answer, Fault::Hang);
    let mut gateway = Gateway::start(&Sandbox::on(&fake));
    let params = json!({"name": "memory_answer", "arguments": {"query": "why?"}, "_meta": {"progressToken": 7}});
    let answer = gateway.post("tools/call", params);
    let answer = std::thread::spawn(|| send(answer).unwrap().text);
    eventually("LightRAG is asked", || {
        !fake.requests(Route::Answer).is_empty()
    });
    gateway.server.process.signal("TERM");
    assert!(gateway.server.process.wait().success());
    let events = answer.join().unwrap();
    assert!(
        events.contains("notifications/progress") && events.contains("stopped"),
        "{events}"
    );
}
