//! One admitted request.
//!
//! Before protocol 2026-07-28 a client gives its name only in `initialize`, and the name is the
//! author of its notes. It is handed back inside the session id, which the client repeats with
//! every request. So no session is stored, none can pile up, and a restart loses none.

use std::sync::{Arc, OnceLock};

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::model::Extensions;
use tokio::sync::OwnedSemaphorePermit;

const SESSION_HEADER: &str = "mcp-session-id";
const MAX_NAME_CHARS: usize = 64;

pub struct Visit {
    session: Option<HeaderValue>,
    new_session: OnceLock<String>,
    /// The handler holds the visit, so the place stays taken while a reply is streamed.
    _place: OwnedSemaphorePermit,
}

impl Visit {
    pub fn new(headers: &HeaderMap, place: OwnedSemaphorePermit) -> Arc<Self> {
        Arc::new(Self {
            session: headers.get(SESSION_HEADER).cloned(),
            new_session: OnceLock::new(),
            _place: place,
        })
    }

    /// `None` for a request that did not come over HTTP.
    pub fn of(extensions: &Extensions) -> Option<&Arc<Self>> {
        extensions.get::<Parts>()?.extensions.get()
    }

    pub fn introduce(&self, client_name: &str) {
        let name: String = client_name.chars().take(MAX_NAME_CHARS).collect();
        let name = utf8_percent_encode(&name, NON_ALPHANUMERIC);
        self.new_session
            .get_or_init(|| format!("{}.{name}", uuid::Uuid::new_v4().simple()));
    }

    pub fn hand_out_session(&self, headers: &mut HeaderMap) {
        if let Some(Ok(session)) = self.new_session.get().map(HeaderValue::try_from) {
            headers.insert(SESSION_HEADER, session);
        }
    }

    pub fn client_name(&self) -> Option<String> {
        let (_, name) = self.session.as_ref()?.to_str().ok()?.split_once('.')?;
        Some(percent_decode_str(name).decode_utf8().ok()?.into_owned())
    }
}
