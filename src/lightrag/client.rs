//! What all routes share: the address, the credentials and the timeout.

use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, HeaderValue};
use reqwest::{Method, RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::connection::{Connection, network_error, without_userinfo};
use super::login::Account;
use super::reply::Reply;
use super::secrets::Secrets;
use super::{Error, Login};

/// A client of one LightRAG server.
#[derive(Debug)]
pub struct Client {
    url: Url,
    api_key: Option<SecretString>,
    /// From the URL, for a reverse proxy that asks for basic authentication.
    basic: Option<Login>,
    account: Option<Account>,
    secrets: Secrets,
    connection: Connection,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// May have a path prefix.
    pub url: Url,
    pub api_key: Option<SecretString>,
    pub login: Option<Login>,
    /// A PEM file of roots to trust beside the system's.
    pub ca_cert: Option<PathBuf>,
}

/// A request that can be made again after logging in.
pub(super) struct Call<'a> {
    pub method: Method,
    pub route: &'static str,
    /// One more path segment after the route.
    pub segment: Option<&'a str>,
    /// Adds the body or the query string.
    pub fill: &'a (dyn Fn(RequestBuilder) -> RequestBuilder + Sync),
}

impl Client {
    /// Does no I/O.
    pub fn new(settings: Settings) -> Self {
        let Settings {
            url,
            api_key,
            login,
            ca_cert,
        } = settings;
        let basic = basic_login(&url);
        let mut secrets = Secrets::default();
        let passwords = login.iter().chain(&basic).map(|login| &login.password);
        for secret in passwords.chain(&api_key) {
            secrets.add(secret.expose_secret());
        }
        // A user name that stands alone in a URL is a token.
        secrets.add(url.password().unwrap_or(url.username()));
        Self {
            connection: Connection::new(&url, ca_cert),
            url: without_userinfo(url),
            api_key,
            basic,
            account: login.map(Account::new),
            secrets,
        }
    }

    /// Where processes tell each other of a password that was refused.
    pub fn sharing_refusals_in(mut self, file: PathBuf) -> Self {
        if let Some(account) = &mut self.account {
            account.refusals_file = Some(file);
        }
        self
    }

    /// The server's address, without any user name or password.
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub(super) async fn get(
        &self,
        route: &'static str,
        query: &[(&str, &str)],
        timeout: Duration,
    ) -> Result<Reply, Error> {
        let fill = &|request: RequestBuilder| request.query(query);
        self.call(
            Call {
                method: Method::GET,
                route,
                segment: None,
                fill,
            },
            timeout,
        )
        .await
    }

    pub(super) async fn send_json(
        &self,
        method: Method,
        route: &'static str,
        body: &(impl serde::Serialize + Sync),
        timeout: Duration,
    ) -> Result<Reply, Error> {
        let fill = &|request: RequestBuilder| request.json(body);
        self.call(
            Call {
                method,
                route,
                segment: None,
                fill,
            },
            timeout,
        )
        .await
    }

    /// Returns the reply whatever its status, unless access was refused.
    pub(super) async fn call(&self, call: Call<'_>, timeout: Duration) -> Result<Reply, Error> {
        let reply = tokio::time::timeout(timeout, self.send_logging_in(&call))
            .await
            .map_err(|_| Error::Timeout {
                route: call.route,
                after: timeout,
            })??;
        if matches!(
            reply.status,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN
        ) {
            return Err(Error::Unauthorized {
                status: reply.status.as_u16(),
                sent_credentials: self.api_key.is_some()
                    || self.account.is_some()
                    || self.basic.is_some(),
            });
        }
        Ok(reply)
    }

    /// Logs in only after a refusal. A key that works is therefore never joined by a token, which
    /// would get the request refused once it expired.
    async fn send_logging_in(&self, call: &Call<'_>) -> Result<Reply, Error> {
        let Some(account) = &self.account else {
            return self.send(call, None).await;
        };
        let token = account.token();
        let mut reply = self.send(call, token.as_deref()).await?;
        // A server with both accounts and a key answers a wrong key with 403.
        if reply.status == StatusCode::UNAUTHORIZED
            || (reply.status == StatusCode::FORBIDDEN && token.is_none())
        {
            let token = account.replace_token(self, token).await?;
            reply = self.send(call, Some(&token)).await?;
        }
        account.keep_renewed_token(&reply);
        Ok(reply)
    }

    /// One attempt, with no timeout of its own.
    pub(super) async fn send(
        &self,
        call: &Call<'_>,
        token: Option<&SecretString>,
    ) -> Result<Reply, Error> {
        let pool = self.connection.pool(&self.url).await?;
        let mut request = (call.fill)(pool.request(call.method.clone(), self.address(call)));
        if let Some(key) = &self.api_key {
            let mut value =
                HeaderValue::from_str(key.expose_secret()).map_err(|error| Error::Unreachable {
                    cause: format!("X-API-Key: {error}"),
                })?;
            value.set_sensitive(true);
            request = request.header("X-API-Key", value);
        }
        if let Some(token) = token {
            request = request.bearer_auth(token.expose_secret());
        } else if let Some(basic) = &self.basic {
            request = request.basic_auth(&basic.username, Some(basic.password.expose_secret()));
        }
        let request = request
            .build()
            .map_err(|error| network_error(error, &self.secrets))?;

        let mut secrets = self.secrets.clone();
        let authorization = request
            .headers()
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok());
        if let Some((_scheme, credential)) = authorization.and_then(|value| value.split_once(' ')) {
            secrets.add(credential);
        }
        let response = self.connection.send(request, &secrets).await?;
        Reply::read(call.route, response, secrets).await
    }

    fn address(&self, call: &Call<'_>) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!(
            "{}{}",
            self.url.path().trim_end_matches('/'),
            call.route
        ));
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(call.segment);
        }
        url
    }
}

fn basic_login(url: &Url) -> Option<Login> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    (!url.username().is_empty() || url.password().is_some()).then(|| Login {
        username: decode(url.username()),
        password: decode(url.password().unwrap_or_default()).into(),
    })
}
