//! The API key, the account and its tokens.

use serde_json::json;
use wiremock::ResponseTemplate;

use super::{Request, Version};

#[derive(Default)]
pub struct Access {
    pub key: Option<String>,
    /// User name and password.
    pub account: Option<(String, String)>,
    pub valid_tokens: Vec<String>,
}

impl Access {
    /// The recording of the refusal that this request gets, if any.
    pub fn refusal(&self, request: &Request) -> Option<&'static str> {
        if let Some(token) = request
            .header("authorization")
            .and_then(|value| value.strip_prefix("Bearer "))
        {
            return (!self.valid_tokens.iter().any(|valid| valid == token)).then_some("token_bad");
        }
        match (self.key.as_deref(), request.header("x-api-key")) {
            (Some(key), Some(sent)) if key == sent => None,
            _ if self.account.is_some() => Some("login_missing"),
            (Some(_), Some(_)) => Some("key_wrong"),
            (Some(_), None) => Some("key_missing"),
            (None, _) => None,
        }
    }

    pub fn login(&mut self, version: Version, request: &Request) -> ResponseTemplate {
        let token = format!("token-{:x}", fastrand::u64(..));
        let Some((username, password)) = &self.account else {
            // Only 1.4.16 lets its guest token stand in for the key.
            if self.key.is_none() || version == Version::V1_4_16 {
                self.valid_tokens.push(token.clone());
            }
            return version.reply_with("login_without_accounts", json!({"access_token": token}));
        };
        let is_form = request
            .header("content-type")
            .is_some_and(|kind| kind.contains("form"));
        if !is_form || request.text("username") != username || request.text("password") != password
        {
            return version.reply("login_wrong");
        }
        self.valid_tokens.push(token.clone());
        version.reply_with("login", json!({"access_token": token}))
    }
}
