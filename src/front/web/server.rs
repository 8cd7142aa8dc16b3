//! Who is let in, and under which policy.
//!
//! The token is the first part of every path, and all links are relative. A cookie would also be
//! sent to every other server on this machine, and with other sites' forms.
//!
//! Any user of this machine can list a browser's arguments, so the browser is given a ticket in
//! the token's place. That leads to the page once.

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use super::fields::Fields;
use super::frame;
use super::page::Page;
use super::routes::{self, Routes};
use crate::admin::config::{self, Config};
use crate::front::http::{Guard, Listener};
use crate::i18n::{Texts, tr};
use crate::tools::{Caller, Gateway};

/// The largest note fits even if a form spells each of its bytes with six.
const MAX_FORM_BYTES: usize = 8 << 20;
/// Time for a browser to start. If none does, the ticket must not lie about unused.
const TICKET_LIFE: Duration = Duration::from_secs(60);
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 4] = [
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    // A note that is erased must not stay in the browser's cache.
    ("cache-control", "no-store"),
];
const STYLE: &str = include_str!("assets/page.css");
const ASSETS: [(&str, &str, &str); 3] = [
    ("page.css", "text/css", STYLE),
    ("page.js", "text/javascript", include_str!("assets/page.js")),
    ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
];

/// The page on a port of this machine.
pub struct Site {
    listener: Listener,
    endpoint: Endpoint,
}

struct Endpoint {
    config: Config,
    /// Its texts are worded for the owner.
    gateway: Arc<Gateway>,
    agents_texts: Arc<Texts>,
    guard: Guard,
    token: String,
    /// With the time when it was made.
    ticket: Mutex<Option<(String, Instant)>>,
    routes: Routes,
}

impl Site {
    /// Port 0 is any free one.
    pub async fn bind(config: Config, port: u16) -> io::Result<Self> {
        // The hosts and origins that may call the MCP server have no business here.
        let address = (Ipv4Addr::LOCALHOST, port).into();
        let (listener, guard) = Listener::bind(address, config::Http::default()).await?;
        let agents = Gateway::new(&config);
        let endpoint = Endpoint {
            gateway: agents.with_texts(Texts::for_owner(config.language)),
            agents_texts: agents.texts.clone(),
            config,
            guard,
            token: secret(),
            ticket: Mutex::default(),
            routes: Routes::default(),
        };
        Ok(Self { listener, endpoint })
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.listener.address, self.endpoint.token)
    }

    /// An address that leads to the page once.
    pub fn ticket(&self) -> String {
        let ticket = secret();
        let url = format!("http://{}/{ticket}/", self.listener.address);
        *lock(&self.endpoint.ticket) = Some((ticket, Instant::now()));
        url
    }

    /// Returns on SIGINT or SIGTERM.
    pub async fn serve(self) -> io::Result<()> {
        let gateway = self.endpoint.gateway.clone();
        gateway.work_in_background();
        let endpoint = Arc::new(self.endpoint);
        let router = Router::new().fallback(respond).with_state(endpoint);
        self.listener.serve(router, &gateway.stopping).await
    }
}

async fn respond(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    // A change runs to its end, even if the browser has gone on to another page.
    let answered = tokio::spawn(async move { endpoint.admit(request).await }).await;
    let mut response =
        answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response());
    (response.headers_mut().entry(CONTENT_SECURITY_POLICY))
        .or_insert(HeaderValue::from_static(POLICY));
    (HEADERS, response).into_response()
}

impl Endpoint {
    async fn admit(&self, request: Request) -> Response {
        let (texts, (head, body)) = (&self.gateway.texts, request.into_parts());
        let path = head.uri.path().strip_prefix('/').unwrap_or_default();
        let token = path.split('/').next().unwrap_or_default();
        let is_from_here = self.guard.check_site(&head.headers).is_ok();
        let is_given =
            |secret: &str| is_from_here && token.as_bytes().ct_eq(secret.as_bytes()).into();
        let ticket = lock(&self.ticket).take_if(|(ticket, _)| is_given(ticket));
        if ticket.is_some_and(|(_, made)| made.elapsed() < TICKET_LIFE) {
            return Redirect::to(&format!("/{}/", self.token)).into_response();
        } else if !is_given(&self.token) {
            return refused(texts);
        }
        let Some((_, name)) = path.split_once('/') else {
            return Redirect::to(&format!("/{token}/")).into_response();
        };
        if let Some((_, media_type, text)) = ASSETS.iter().find(|asset| asset.0 == name) {
            return ([(CONTENT_TYPE, *media_type)], *text).into_response();
        }
        let mut page = Page {
            call: self.gateway.begin(&Caller::Page),
            agents_texts: &self.agents_texts,
            config: &self.config,
            gateway: &self.gateway,
            name,
            fields: Fields::default(),
        };
        match head.method {
            Method::GET => {
                page.fields = Fields::parse(head.uri.query().unwrap_or_default().as_bytes());
                self.routes.show(page).await
            }
            Method::POST => {
                let Ok(form) = to_bytes(body, MAX_FORM_BYTES).await else {
                    let cause = tr!(texts, "page-too-large", limit = MAX_FORM_BYTES >> 20);
                    return routes::refuse(&page, StatusCode::PAYLOAD_TOO_LARGE, &cause).await;
                };
                page.fields = Fields::parse(&form);
                self.routes.act(&page).await
            }
            _ => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        }
    }
}

/// Without the token the style sheet cannot be fetched, so it comes along.
fn refused(texts: &Texts) -> Response {
    let nonce = secret();
    let policy = format!("default-src 'none'; style-src 'nonce-{nonce}'; frame-ancestors 'none'");
    let document = Html(frame::refusal(texts, STYLE, &nonce).into_string());
    (
        StatusCode::FORBIDDEN,
        [(CONTENT_SECURITY_POLICY, policy)],
        document,
    )
        .into_response()
}

fn secret() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
