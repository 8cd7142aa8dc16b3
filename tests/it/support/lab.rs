//! A real LightRAG of the test's own, started through `tests/lab/server/lab`. For `#[ignore]`d tests.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::http;
use super::port::Port;
use super::server::{Document, Server};
use super::wait::eventually;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/server/lab");

pub struct Lab {
    /// `1.5.7`, `1.5.4`, `1.4.16`, `postgres` or `redis`.
    pub version: String,
    port: Port,
    variables: Vec<(String, String)>,
}

impl Lab {
    /// An empty server of the version in `LAB_VERSION`. It takes several seconds.
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// With LightRAG's own variables. Pass `LIGHTRAG_API_KEY` beside `AUTH_ACCOUNTS`: this handle
    /// never logs in.
    pub fn start_with(variables: &[(&str, &str)]) -> Self {
        let version = std::env::var("LAB_VERSION").unwrap_or_else(|_| "1.5.7".to_owned());
        Self::start_version(&version, variables)
    }

    pub fn start_version(version: &str, variables: &[(&str, &str)]) -> Self {
        let variables = variables
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        let lab = Self {
            version: version.to_owned(),
            port: Port::reserve(),
            variables,
        };
        // An interrupted run may have left data under this port.
        lab.wipe();
        lab
    }

    /// Sets any of `llm_delay`, `llm_status`, `embed_delay` and `embed_status`, and gives them all
    /// with the `calls` so far by kind.
    pub fn control(&self, faults: Value) -> Value {
        let url = format!("http://127.0.0.1:{}/control", self.port.number + 1);
        http::send(http::request("POST", &url).json(&faults))
            .unwrap()
            .json()
    }

    /// Any route of LightRAG's; `Value::Null` sends no body.
    #[track_caller]
    pub fn call(&self, method: &str, path: &str, body: Value) -> http::Response {
        let mut request = http::request(method, &(self.url() + path));
        if let Some((_, key)) = self
            .variables
            .iter()
            .find(|(name, _)| name == "LIGHTRAG_API_KEY")
        {
            request = request.header("x-api-key", key);
        }
        http::send(if body.is_null() {
            request
        } else {
            request.json(&body)
        })
        .unwrap()
    }

    pub fn is_busy(&self) -> bool {
        self.call("GET", "/documents/pipeline_status", Value::Null)
            .json()["busy"]
            == true
    }

    /// On the `redis` version. `revive` ends it.
    pub fn stop_redis(&self) {
        assert!(self.script("stop-redis"), "lab stop-redis failed");
    }

    fn script(&self, verb: &str) -> bool {
        let mut command = Command::new(SCRIPT);
        command.args([verb, &self.port.number.to_string(), &self.version]);
        // The developer's own settings must not put a key on this server.
        command
            .env_remove("LIGHTRAG_API_KEY")
            .envs(self.variables.iter().cloned());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .status()
            .is_ok_and(|status| status.success())
    }
}

impl Server for Lab {
    fn url(&self) -> String {
        self.port.url()
    }

    fn documents(&self) -> Vec<Document> {
        let mut documents = Vec::new();
        for page in 1.. {
            let body = json!({"page": page, "page_size": 200, "sort_field": "created_at", "sort_direction": "asc"});
            let reply = self.call("POST", "/documents/paginated", body).json();
            documents.extend(
                reply["documents"]
                    .as_array()
                    .expect("a listing")
                    .iter()
                    .map(Document::from_row),
            );
            if reply["pagination"]["has_next"] != true {
                break;
            }
        }
        documents
    }

    fn search(&self, query: &str) -> Vec<(String, String)> {
        let reply = self.call(
            "POST",
            "/query/data",
            json!({"query": query, "mode": "naive"}),
        );
        assert_eq!(reply.status, 200, "{reply:?}");
        let text = |field: &Value| field.as_str().unwrap().to_owned();
        let body = reply.json();
        let chunks = body["data"]["chunks"].as_array().into_iter().flatten();
        chunks
            .map(|chunk| (text(&chunk["file_path"]), text(&chunk["content"])))
            .collect()
    }

    fn plant(&self, name: &str, text: &str) {
        let body = json!({"text": text.replace('&', "&amp;"), "file_source": name});
        let reply = self.call("POST", "/documents/text", body).json();
        assert_eq!(reply["status"], "success", "{reply}");
        eventually("the planted document is processed", || {
            self.documents()
                .iter()
                .any(|row| reply["track_id"] == row.track_id && row.status == "processed")
        });
    }

    fn remove(&self, name: &str) {
        let ids = || -> Vec<_> {
            self.documents()
                .into_iter()
                .filter(|row| row.name == name)
                .map(|row| row.id)
                .collect()
        };
        let body = json!({"doc_ids": ids()});
        eventually("the deletion starts", || {
            self.call("DELETE", "/documents/delete_document", body.clone())
                .json()["status"]
                == "deletion_started"
        });
        eventually("the deletion ends", || ids().is_empty() && !self.is_busy());
    }

    fn wipe(&self) {
        assert!(self.script("wipe"), "lab wipe failed");
        self.revive();
    }

    fn back_up(&self) {
        assert!(self.script("backup"), "lab backup failed");
        self.revive();
    }

    fn restore(&self) {
        assert!(self.script("restore"), "lab restore failed");
        self.revive();
    }

    fn set_llm_down(&self, down: bool) {
        self.control(json!({"llm_status": if down { 500 } else { 200 }}));
    }

    fn set_embedder_down(&self, down: bool) {
        self.control(json!({"embed_status": if down { 500 } else { 200 }}));
    }

    fn llm_calls(&self) -> u64 {
        let calls = &self.control(json!({}))["calls"];
        ["keywords", "extract", "summary", "answer"]
            .iter()
            .map(|kind| calls[kind].as_u64().unwrap())
            .sum()
    }

    fn kill(&self) {
        assert!(self.script("kill"), "lab kill failed");
    }

    fn revive(&self) {
        assert!(self.script("up"), "lab up failed");
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.script("wipe");
    }
}
