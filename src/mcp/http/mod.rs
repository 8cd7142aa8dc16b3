//! MCP over streamable HTTP at `/mcp`, with no state between requests. TLS is a proxy's job.

mod guard;
mod visit;

use std::io;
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
use axum::serve::ListenerExt;
use futures_util::future::join_all;
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::handler::Handler;
use super::{Gateway, MAX_MESSAGE_BYTES, message, signals};
use crate::config;
use guard::{Guard, Refusal};
pub(super) use visit::Visit;
use visit::Visits;

/// A client that stops halfway through a body must not keep its place for ever.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// After a signal, calls get this long to finish, and then as long to say that they could not.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("an address beyond loopback needs a token")]
    NeedsToken,
    #[error(transparent)]
    Io(#[from] io::Error),
}

struct Endpoint {
    gateway: Arc<Gateway>,
    guard: Guard,
    visits: Visits,
    service: StreamableHttpService<Handler, NeverSessionManager>,
}

/// Returns on SIGINT or SIGTERM.
pub async fn serve(
    gateway: Arc<Gateway>,
    access: config::Http,
    address: SocketAddr,
) -> Result<(), Error> {
    let is_public = !address.ip().to_canonical().is_loopback();
    if is_public && access.token.is_none() {
        return Err(Error::NeedsToken);
    }
    let stop_request = signals::stop_request()?;
    let listener = TcpListener::bind(address).await?;
    let url = format!("http://{}/mcp", listener.local_addr()?);
    tracing::info!(url, "listening");
    gateway.work_in_background();
    let endpoint = Endpoint::new(gateway.clone(), Guard::new(access, is_public));
    let router = Router::new()
        .route("/mcp", any(respond))
        .route("/mcp/", any(respond))
        .route("/healthz", get("ok\n"))
        .with_state(Arc::new(endpoint));
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let closed = CancellationToken::new();
    let serving =
        axum::serve(listener, router).with_graceful_shutdown(closed.clone().cancelled_owned());
    let stopping = async {
        stop_request.await;
        closed.cancel();
        sleep(GRACE).await;
        gateway.stopping.cancel();
        sleep(GRACE).await;
    };
    tokio::select! {
        served = serving => served?,
        () = stopping => {}
    }
    tracing::info!("stopped");
    Ok(())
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
            visits: Visits::default(),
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
            return Err(Refusal::TooLarge);
        }
        let visit = self.visits.begin(&parts.headers).ok_or(Refusal::Busy)?;
        if parts.method != Method::POST {
            return Ok(self.pass_on(parts, &Value::Null, visit).await);
        }
        let body = timeout(BODY_TIMEOUT, to_bytes(body, MAX_MESSAGE_BYTES)).await;
        let body = body
            .map_err(|_| Refusal::TooSlow)?
            .map_err(|_| Refusal::TooLarge)?;
        match message::read(&self.gateway.texts, &body) {
            Ok(Value::Array(batch)) => {
                drop(visit);
                self.answer_batch(parts, batch).await
            }
            Ok(one) => Ok(self.answer(parts, one, visit).await),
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
            let visit = self.visits.begin(&parts.headers).ok_or(Refusal::Busy)?;
            answers.push(self.answer(parts.clone(), json, visit));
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

    async fn answer(&self, parts: Parts, json: Value, visit: Arc<Visit>) -> Response {
        match message::parse(&self.gateway.texts, &json) {
            Ok(Some(_)) => self.pass_on(parts, &json, visit).await,
            Ok(None) => StatusCode::ACCEPTED.into_response(),
            Err(refusal) => json_response(StatusCode::BAD_REQUEST, &refusal),
        }
    }

    async fn pass_on(&self, mut parts: Parts, json: &Value, visit: Arc<Visit>) -> Response {
        // Without sessions, rmcp drops a cancellation.
        if json.get("method").and_then(Value::as_str) == Some("notifications/cancelled")
            && let Some(Ok(id)) = json
                .pointer("/params/requestId")
                .map(RequestId::deserialize)
        {
            self.visits.cancel(&visit, &id);
        }
        parts.extensions.insert(visit.clone());
        parts.headers.remove(CONTENT_LENGTH);
        let request = Request::from_parts(parts, Body::from(json.to_string()));
        let mut response = self.service.handle(request).await.map(Body::new);
        visit.hand_out_session(response.headers_mut());
        response
    }
}

fn json_response(status: StatusCode, body: &impl Serialize) -> Response {
    let body = serde_json::to_string(body).unwrap_or_default();
    (status, [(CONTENT_TYPE, "application/json")], body).into_response()
}
