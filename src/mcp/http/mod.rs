//! MCP over streamable HTTP at `/mcp`, with no state between requests. TLS is a proxy's job.

mod guard;
mod visit;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{any, get};
use axum::serve::ListenerExt;
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::handler::Handler;
use super::{Gateway, MAX_MESSAGE_BYTES, null_arguments, signals};
use crate::config;
use guard::{Guard, Refusal};
pub(super) use visit::Visit;
use visit::Visits;

/// A client that stops halfway through a body must not keep its place for ever.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// A cancellation is shorter than this, and so is a call without arguments.
const SHORT_MESSAGE_BYTES: usize = 4096;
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
    endpoint.admit(request).await.unwrap_or_else(|refusal| {
        tracing::info!(reason = ?refusal, "refused");
        refusal.response(&endpoint.gateway.texts)
    })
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
        let (mut parts, body) = request.into_parts();
        self.guard.check(&parts.headers)?;
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(Refusal::TooLarge);
        }
        let visit = self.visits.begin(&parts.headers).ok_or(Refusal::Busy)?;
        let body = timeout(BODY_TIMEOUT, to_bytes(body, MAX_MESSAGE_BYTES)).await;
        let body = body
            .map_err(|_| Refusal::TooSlow)?
            .map_err(|_| Refusal::TooLarge)?;
        parts.extensions.insert(visit.clone());
        let request = Request::from_parts(parts, self.look_over(body, &visit));
        let mut response = self.service.handle(request).await.map(Body::new);
        visit.hand_out_session(response.headers_mut());
        Ok(response)
    }

    /// Sees to the two short messages that rmcp would drop or refuse.
    fn look_over(&self, body: Bytes, visit: &Visit) -> Body {
        let short = Some(&body).filter(|body| body.len() <= SHORT_MESSAGE_BYTES);
        let message: Value = short
            .and_then(|body| serde_json::from_slice(body).ok())
            .unwrap_or_default();
        if message
            .get("method")
            .is_some_and(|method| method == "notifications/cancelled")
            && let Some(Ok(id)) = message
                .pointer("/params/requestId")
                .map(RequestId::deserialize)
        {
            self.visits.cancel(visit, &id);
        }
        null_arguments::mend(message).map_or(body.into(), |call| call.to_string().into())
    }
}
