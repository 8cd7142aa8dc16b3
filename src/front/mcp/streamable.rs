//! MCP over streamable HTTP at `/mcp`, with no state between requests.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use futures_util::future::join_all;
use rmcp::model::RequestId;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::timeout;

use super::callers::{Caller, Callers};
use super::open_requests::{OpenRequest, OpenRequests};
use super::{MAX_MESSAGE_BYTES, message};
use crate::admin::config;
use crate::front::http::{Guard, Listener, Metrics, Refusal, Tokens};
use crate::tools::Gateway;

/// A client that stops halfway through a body must not keep its place for ever.
const BODY_SECONDS: u64 = 30;
const TOO_SLOW: Refusal = Refusal::TooSlow {
    seconds: BODY_SECONDS,
};
const TOO_LARGE: Refusal = Refusal::TooLarge {
    bytes: MAX_MESSAGE_BYTES,
};

struct Endpoint {
    gateway: Arc<Gateway>,
    guard: Guard,
    requests: OpenRequests,
    callers: Callers,
    metrics: Arc<Metrics>,
}

/// Returns on SIGINT or SIGTERM.
pub async fn serve(
    gateway: Arc<Gateway>,
    access: config::Http,
    address: SocketAddr,
) -> io::Result<()> {
    let tokens = Tokens::in_data_dir(&gateway.memory.settings().data_dir);
    let (listener, guard) = Listener::bind(address, access).await?;
    let url = format!("http://{}/mcp", listener.address);
    tracing::info!(url, "listening");
    gateway.work_in_background();
    let metrics = Arc::new(Metrics::new().map_err(io::Error::other)?);
    let endpoint = Endpoint {
        gateway: gateway.clone(),
        callers: Callers::new(gateway.clone(), tokens, &guard, metrics.clone()),
        requests: OpenRequests::default(),
        guard,
        metrics,
    };
    let router = Router::new()
        .route("/mcp", any(respond))
        .route("/mcp/", any(respond))
        .route("/metrics", get(report))
        .route("/healthz", get("ok\n"))
        .with_state(Arc::new(endpoint));
    listener.serve(router, &gateway.stopping).await
}

async fn respond(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let sharing = endpoint.guard.sharing_headers(request.headers());
    let response = endpoint.admit(request).await;
    (
        sharing,
        response.map_err(|refusal| endpoint.refuse(refusal)),
    )
        .into_response()
}

async fn report(State(endpoint): State<Arc<Endpoint>>, headers: HeaderMap) -> Response {
    (endpoint.report(&headers).await).unwrap_or_else(|refusal| endpoint.refuse(refusal))
}

impl Endpoint {
    fn refuse(&self, refusal: Refusal) -> Response {
        tracing::info!(reason = ?refusal, "refused");
        let response = refusal.response(&self.gateway.texts);
        self.metrics.count_refusal(response.status().as_str());
        response
    }

    fn begin(
        &self,
        caller: &Arc<Caller>,
        headers: &HeaderMap,
    ) -> Result<Arc<OpenRequest>, Refusal> {
        self.requests
            .begin(caller.id, self.callers.are_many(), headers)
    }

    async fn report(&self, headers: &HeaderMap) -> Result<Response, Refusal> {
        self.guard.check_site(headers)?;
        let caller = self.callers.identify(&self.guard, headers)?;
        let _place = self.begin(&caller, headers)?;
        Ok(match self.metrics.text(&caller.gateway.memory).await {
            Ok(text) => ([(CONTENT_TYPE, Metrics::MEDIA_TYPE)], text).into_response(),
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
        })
    }

    async fn admit(&self, request: Request) -> Result<Response, Refusal> {
        let (parts, body) = request.into_parts();
        self.guard.check_site(&parts.headers)?;
        // A browser's preflight never carries the token.
        if parts.method == Method::OPTIONS {
            return Ok(StatusCode::NO_CONTENT.into_response());
        }
        let caller = self.callers.identify(&self.guard, &parts.headers)?;
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(TOO_LARGE);
        }
        let open = self.begin(&caller, &parts.headers)?;
        if parts.method != Method::POST {
            return Ok(self.pass_on(&caller, parts, &Value::Null, open).await);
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
                self.answer_batch(caller, parts, batch).await
            }
            Ok(one) => Ok(self.answer(&caller, parts, one, open).await),
            Err(refusal) => Ok(json_response(StatusCode::BAD_REQUEST, &refusal)),
        }
    }

    /// Each message takes a place of its own, and none runs unless all have one.
    async fn answer_batch(
        &self,
        caller: Arc<Caller>,
        parts: Parts,
        batch: Vec<Value>,
    ) -> Result<Response, Refusal> {
        let mut answers = Vec::new();
        for mut json in batch {
            // Progress would turn the reply into a stream of events.
            if let Some(Value::Object(meta)) = json.pointer_mut("/params/_meta") {
                meta.remove("progressToken");
            }
            let open = self.begin(&caller, &parts.headers)?;
            answers.push(self.answer(&caller, parts.clone(), json, open));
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

    async fn answer(
        &self,
        caller: &Caller,
        parts: Parts,
        json: Value,
        open: Arc<OpenRequest>,
    ) -> Response {
        match message::parse(&self.gateway.texts, &json) {
            Ok(Some(_)) => self.pass_on(caller, parts, &json, open).await,
            Ok(None) => StatusCode::ACCEPTED.into_response(),
            Err(refusal) => json_response(StatusCode::BAD_REQUEST, &refusal),
        }
    }

    async fn pass_on(
        &self,
        caller: &Caller,
        mut parts: Parts,
        json: &Value,
        open: Arc<OpenRequest>,
    ) -> Response {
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
        let mut response = caller.service.handle(request).await.map(Body::new);
        open.hand_out_session(response.headers_mut());
        response
    }
}

fn json_response(status: StatusCode, body: &impl Serialize) -> Response {
    let body = serde_json::to_string(body).unwrap_or_default();
    (status, [(CONTENT_TYPE, "application/json")], body).into_response()
}
