//! MCP over streamable HTTP at `/mcp`, with no state between requests.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use futures_util::future::join_all;
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::timeout;

use super::handler::Handler;
use super::open_requests::{OpenRequest, OpenRequests};
use super::{MAX_MESSAGE_BYTES, MAX_REQUESTS, message};
use crate::config;
use crate::http::{Error, Guard, Listener, Refusal};
use crate::tools::Gateway;

/// A client that stops halfway through a body must not keep its place for ever.
const BODY_SECONDS: u64 = 30;
const TOO_SLOW: Refusal = Refusal::TooSlow {
    seconds: BODY_SECONDS,
};
const TOO_LARGE: Refusal = Refusal::TooLarge {
    bytes: MAX_MESSAGE_BYTES,
};
const BUSY: Refusal = Refusal::Busy {
    requests: MAX_REQUESTS,
};

struct Endpoint {
    gateway: Arc<Gateway>,
    guard: Guard,
    requests: OpenRequests,
    service: StreamableHttpService<Handler, NeverSessionManager>,
}

/// Returns on SIGINT or SIGTERM.
pub async fn serve(
    gateway: Arc<Gateway>,
    access: config::Http,
    address: SocketAddr,
) -> Result<(), Error> {
    let (listener, guard) = Listener::bind(address, access).await?;
    let url = format!("http://{}/mcp", listener.address);
    tracing::info!(url, "listening");
    gateway.work_in_background();
    let endpoint = Endpoint::new(gateway.clone(), guard);
    let router = Router::new()
        .route("/mcp", any(respond))
        .route("/mcp/", any(respond))
        .route("/healthz", get("ok\n"))
        .with_state(Arc::new(endpoint));
    listener.serve(router, &gateway.stopping).await
}

async fn respond(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let sharing = endpoint.guard.sharing_headers(request.headers());
    let response = endpoint.admit(request).await.unwrap_or_else(|refusal| {
        tracing::info!(reason = ?refusal, "refused");
        refusal.response(&endpoint.gateway.texts)
    });
    (sharing, response).into_response()
}

impl Endpoint {
    fn new(gateway: Arc<Gateway>, guard: Guard) -> Self {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_MESSAGE_BYTES)
            // The guard checks Host and Origin, before the body is read, and names the cure.
            .disable_allowed_hosts();
        let handler = Handler(gateway.clone());
        Self {
            gateway,
            guard,
            requests: OpenRequests::default(),
            service: StreamableHttpService::new(
                move || Ok(handler.clone()),
                Arc::default(),
                config,
            ),
        }
    }

    async fn admit(&self, request: Request) -> Result<Response, Refusal> {
        let (parts, body) = request.into_parts();
        self.guard.check_site(&parts.headers)?;
        // A browser's preflight never carries the token.
        if parts.method == Method::OPTIONS {
            return Ok(StatusCode::NO_CONTENT.into_response());
        }
        self.guard.check_token(&parts.headers)?;
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(TOO_LARGE);
        }
        let open = self.requests.begin(&parts.headers).ok_or(BUSY)?;
        if parts.method != Method::POST {
            return Ok(self.pass_on(parts, &Value::Null, open).await);
        }
        let body = timeout(
            Duration::from_secs(BODY_SECONDS),
            to_bytes(body, MAX_MESSAGE_BYTES),
        )
        .await;
        let body = body.map_err(|_| TOO_SLOW)?.map_err(|_| TOO_LARGE)?;
        match message::read(&self.gateway.texts, &body) {
            Ok(Value::Array(batch)) => {
                drop(open);
                self.answer_batch(parts, batch).await
            }
            Ok(one) => Ok(self.answer(parts, one, open).await),
            Err(refusal) => Ok(json_response(StatusCode::BAD_REQUEST, &refusal)),
        }
    }

    /// Each message takes a place of its own, and none runs unless all have one.
    async fn answer_batch(&self, parts: Parts, batch: Vec<Value>) -> Result<Response, Refusal> {
        let mut answers = Vec::new();
        for mut json in batch {
            // Progress would turn the reply into a stream of events.
            if let Some(Value::Object(meta)) = json.pointer_mut("/params/_meta") {
                meta.remove("progressToken");
            }
            let open = self.requests.begin(&parts.headers).ok_or(BUSY)?;
            answers.push(self.answer(parts.clone(), json, open));
        }
        let mut replies = Vec::new();
        for response in join_all(answers).await {
            let (head, body) = response.into_parts();
            let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
            match serde_json::from_slice::<Value>(&body) {
                Ok(reply) => replies.push(reply),
                Err(_) if head.status.is_success() => {}
                // What is wrong is in the headers, which all the messages share.
                Err(_) => return Ok((head, body).into_response()),
            }
        }
        Ok(match replies.is_empty() {
            true => StatusCode::ACCEPTED.into_response(),
            false => json_response(StatusCode::OK, &replies),
        })
    }

    async fn answer(&self, parts: Parts, json: Value, open: Arc<OpenRequest>) -> Response {
        match message::parse(&self.gateway.texts, &json) {
            Ok(Some(_)) => self.pass_on(parts, &json, open).await,
            Ok(None) => StatusCode::ACCEPTED.into_response(),
            Err(refusal) => json_response(StatusCode::BAD_REQUEST, &refusal),
        }
    }

    async fn pass_on(&self, mut parts: Parts, json: &Value, open: Arc<OpenRequest>) -> Response {
        // Without sessions, rmcp drops a cancellation.
        if json.get("method").and_then(Value::as_str) == Some("notifications/cancelled")
            && let Some(Ok(id)) = json
                .pointer("/params/requestId")
                .map(RequestId::deserialize)
        {
            self.requests.cancel(&open, &id);
        }
        parts.extensions.insert(open.clone());
        parts.headers.remove(CONTENT_LENGTH);
        let request = Request::from_parts(parts, Body::from(json.to_string()));
        let mut response = self.service.handle(request).await.map(Body::new);
        open.hand_out_session(response.headers_mut());
        response
    }
}

fn json_response(status: StatusCode, body: &impl Serialize) -> Response {
    let body = serde_json::to_string(body).unwrap_or_default();
    (status, [(CONTENT_TYPE, "application/json")], body).into_response()
}
