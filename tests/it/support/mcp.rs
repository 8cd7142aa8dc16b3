//! A blocking MCP client over the real binary's standard streams.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::sandbox::Process;
use super::wait::PATIENCE;

pub const CLIENT_NAME: &str = "test-client";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handshake {
    /// `initialize`, then `notifications/initialized`.
    Initialize,
    /// `server/discover` under a string id, then `_meta` on every request (protocol 2026-07-28).
    Discover,
}

#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl Reply {
    /// Reads the whole JSON-RPC response to a `tools/call`.
    #[track_caller]
    pub fn from_response(response: &Value) -> Self {
        let result = &response["result"];
        let text = result["content"][0]["text"].as_str();
        let text = text
            .unwrap_or_else(|| panic!("not a tool's reply: {response}"))
            .to_owned();
        Self {
            text,
            is_error: result["isError"] == true,
        }
    }

    /// The text of a reply that must not be a tool error.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(!self.is_error, "a tool error: {}", self.text);
        self.text
    }

    /// The text of a reply that must be a tool error.
    #[track_caller]
    pub fn error(self) -> String {
        assert!(self.is_error, "not a tool error: {}", self.text);
        self.text
    }
}

/// The id on the first line of what a save replies, from the tool or the command line.
#[track_caller]
pub fn saved_id(reply: &str) -> String {
    let after_label = reply
        .lines()
        .next()
        .and_then(|line| line.split_once("id: "));
    let (_, rest) = after_label.unwrap_or_else(|| panic!("no id on the first line: {reply}"));
    rest.chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect()
}

pub struct Mcp {
    pub process: Process,
    /// The result of the handshake.
    pub hello: Value,
    /// Those that arrived while a response was awaited.
    pub notifications: Vec<Value>,
    /// How long one response may take.
    pub patience: Duration,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<String>,
    log: Receiver<String>,
    log_so_far: String,
    early_responses: VecDeque<Value>,
    handshake: Handshake,
    last_id: u64,
    /// Keeps a sandbox's home from being deleted under the server. Last, so that it is dropped last.
    pub(super) home: Option<std::sync::Arc<tempfile::TempDir>>,
}

impl Mcp {
    /// Starts the server and says nothing to it.
    pub fn spawn(mut command: Command) -> Self {
        let mut process = Process::spawn(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
        );
        let mut stdin = process.0.stdin.take().unwrap();
        let (input, pending) = channel::<Vec<u8>>();
        // On a thread, so that a server which stops reading cannot hang the test.
        thread::spawn(move || pending.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
        Self {
            output: lines_of(process.0.stdout.take().unwrap()),
            log: lines_of(process.0.stderr.take().unwrap()),
            process,
            hello: Value::Null,
            notifications: Vec::new(),
            patience: PATIENCE,
            input: Some(input),
            log_so_far: String::new(),
            early_responses: VecDeque::new(),
            handshake: Handshake::Initialize,
            last_id: 0,
            home: None,
        }
    }

    #[track_caller]
    pub fn shake_hands(&mut self, handshake: Handshake) {
        self.handshake = handshake;
        let response = match handshake {
            Handshake::Initialize => {
                let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client_info()});
                let response = self.request("initialize", params);
                self.notify("notifications/initialized", json!({}));
                response
            }
            Handshake::Discover => {
                self.send_request(json!("discover"), "server/discover", json!({}));
                self.response(&json!("discover"))
            }
        };
        assert!(response["result"].is_object(), "{response}");
        self.hello = response["result"].clone();
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        Reply::from_response(
            &self.request("tools/call", json!({"name": tool, "arguments": arguments})),
        )
    }

    /// Saves a note and gives its id.
    #[track_caller]
    pub fn save(&mut self, text: &str) -> String {
        self.save_with(json!({"text": text}))
    }

    #[track_caller]
    pub fn save_with(&mut self, arguments: Value) -> String {
        saved_id(&self.call("memory_save", arguments).ok())
    }

    #[track_caller]
    pub fn search(&mut self, query: &str) -> String {
        self.call("memory_search", json!({"query": query})).ok()
    }

    /// The whole response, with its `result` or its `error`.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.response(&id)
    }

    /// Sends a request without waiting, and gives the id for [`Self::response`].
    pub fn begin(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send_request(json!(self.last_id), method, params);
        json!(self.last_id)
    }

    #[track_caller]
    pub fn response(&mut self, id: &Value) -> Value {
        if let Some(at) = self
            .early_responses
            .iter()
            .position(|early| early["id"] == *id)
        {
            return self.early_responses.remove(at).unwrap();
        }
        let deadline = Instant::now() + self.patience;
        loop {
            let message = self.read(deadline);
            if message.get("method").is_some() {
                self.notifications.push(message);
            } else if message["id"] == *id {
                return message;
            } else {
                self.early_responses.push_back(message);
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn send(&mut self, message: &Value) {
        self.send_bytes(format!("{message}\n"));
    }

    /// Exactly these bytes; no line end is added.
    pub fn send_bytes(&mut self, bytes: impl Into<Vec<u8>>) {
        self.input
            .as_ref()
            .expect("stdin is open")
            .send(bytes.into())
            .ok();
    }

    /// The next message that nobody has asked for, of any kind.
    #[track_caller]
    pub fn receive(&mut self) -> Value {
        match self.early_responses.pop_front() {
            Some(message) => message,
            None => self.read(Instant::now() + self.patience),
        }
    }

    /// What the server has logged so far; all of it once it has exited.
    pub fn stderr(&mut self) -> &str {
        let has_exited = self.process.0.try_wait().unwrap().is_some();
        let limit = if has_exited { PATIENCE } else { Duration::ZERO };
        while let Ok(line) = self.log.recv_timeout(limit) {
            self.log_so_far += &line;
            self.log_so_far.push('\n');
        }
        &self.log_so_far
    }

    /// Closes stdin, as most clients do, and waits for the exit.
    #[track_caller]
    pub fn close(&mut self) -> ExitStatus {
        self.input = None;
        self.process.wait()
    }

    fn send_request(&mut self, id: Value, method: &str, mut params: Value) {
        if self.handshake == Handshake::Discover {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
            meta["io.modelcontextprotocol/clientInfo"] = client_info();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.send(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
    }

    #[track_caller]
    fn read(&mut self, deadline: Instant) -> Value {
        match self
            .output
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            Ok(line) => {
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON on stdout: {line}"))
            }
            Err(error) => panic!(
                "no message from the server ({error}); its log:\n{}",
                self.stderr()
            ),
        }
    }
}

fn client_info() -> Value {
    json!({"name": CLIENT_NAME, "version": "1"})
}

fn lines_of(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let mut lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    receiver
}
