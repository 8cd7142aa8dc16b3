//! `doctor`, `setup`, and the other commands that touch no note.

use serde::Serialize;
use serde_json::Value;

use crate::admin::config::Origin;

#[derive(Serialize)]
pub struct Diagnosis<'a> {
    pub ok: bool,
    pub settings: Vec<Setting<'a>>,
    pub checks: &'a [Finding],
}

#[derive(Serialize)]
pub struct Finding {
    pub check: &'static str,
    pub grade: Grade,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Ok,
    /// The memory works, though not as well as it could.
    Warning,
    Failure,
}

impl Grade {
    pub fn of(self, check: &'static str, message: String) -> Finding {
        Finding {
            check,
            grade: self,
            message,
        }
    }
}

#[derive(Serialize)]
pub struct Setting<'a> {
    pub name: &'static str,
    pub value: &'a Option<String>,
    pub origin: Origin,
}

#[derive(Serialize)]
pub struct Setup<'a> {
    pub ok: bool,
    pub dry_run: bool,
    pub stored: Vec<&'static str>,
    pub files: Vec<SetupFile<'a>>,
    pub trial: Option<bool>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum SetupFile<'a> {
    OfClient(ClientFile<'a>),
    OfAnyClient { part: &'a str, snippet: &'a str },
}

#[derive(Serialize)]
pub struct ClientFile<'a> {
    pub client: &'a str,
    pub part: &'a str,
    pub file: String,
    pub outcome: &'a str,
    pub backup: Option<String>,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<&'a str>,
}

#[derive(Serialize)]
pub struct AddedToken<Token> {
    #[serde(flatten)]
    pub described: Token,
    pub token: String,
}

#[derive(Serialize)]
pub struct Tokens<Token> {
    pub tokens: Vec<Token>,
}

#[derive(Serialize)]
pub struct RevokedToken<'a> {
    pub revoked: &'a str,
}

#[derive(Serialize)]
pub struct Serving {
    pub url: String,
}

#[derive(Serialize)]
pub struct Demo {
    pub calls: Vec<DemoCall>,
}

#[derive(Serialize)]
pub struct DemoCall {
    pub tool: &'static str,
    pub arguments: Value,
    pub result: Value,
}

#[derive(Serialize)]
pub struct Completions<'a> {
    pub shell: String,
    pub script: &'a str,
}
