//! The memory as a whole: what goes in and out of it, and its health.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Serialize;

use super::tools::{Backlog, Coded};
use crate::ingest;
use crate::memory;
use crate::note::Project;

// Import and export.

#[derive(Serialize)]
pub struct Import<'a> {
    #[serde(flatten)]
    pub counts: &'a ingest::Counts,
    pub dry_run: bool,
    pub to_index: u64,
    pub failures: Vec<ImportFailure>,
    pub gone: &'a [String],
    pub projects: &'a BTreeSet<Option<Project>>,
    /// Of a followed import.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<&'a str>,
}

#[derive(Serialize)]
pub struct ImportFailure {
    pub file: String,
    pub line: Option<u64>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Followed<'a> {
    pub followed: &'a [String],
}

#[derive(Serialize)]
pub struct Export<'a> {
    pub exported: u64,
    pub left_out: &'a memory::LeftOut,
    pub in_the_way: &'a [Cow<'a, str>],
}

// Health and upkeep.

#[derive(Serialize)]
pub struct ActivityLog<'a> {
    pub recording: bool,
    pub entries: &'a [memory::Activity],
}

#[derive(Serialize)]
pub struct Status<'a> {
    pub server: Option<Server<'a>>,
    pub journal: Journal<'a>,
    pub mirror: Option<&'a memory::Coverage>,
    pub model: Model,
    pub other_journals: Option<&'a Vec<memory::OtherJournal>>,
    pub project: Option<&'a Project>,
    pub scope: &'a [String],
    pub read_only: bool,
}

#[derive(Serialize)]
pub struct Server<'a> {
    pub url: &'a str,
    pub healthy: bool,
    pub version: Option<&'a String>,
    pub accessible: bool,
    pub documents: Option<&'a memory::Counts>,
    pub pipeline: Option<&'a memory::Pipeline>,
    pub search_seconds: Option<f64>,
    pub slow_seconds: Option<f64>,
    pub deadline_seconds: f64,
    pub error: Option<Coded>,
}

#[derive(Serialize)]
pub struct Journal<'a> {
    pub path: String,
    #[serde(flatten)]
    pub counts: Option<JournalCounts<'a>>,
    pub error: Option<Coded>,
}

#[derive(Serialize)]
pub struct JournalCounts<'a> {
    pub notes: u64,
    #[serde(flatten)]
    pub off_server: OffServer<'a>,
}

/// What this machine has and the server lacks.
#[derive(Serialize)]
pub struct OffServer<'a> {
    pub undelivered: Backlog<'a>,
    pub missing: u64,
    pub lost: u64,
}

#[derive(Serialize)]
pub struct Synced<'a> {
    #[serde(flatten)]
    pub report: &'a memory::SyncReport,
    pub complete: bool,
    #[serde(flatten)]
    pub off_server: OffServer<'a>,
    pub model: Option<Model>,
    pub mirror_error: Option<Coded>,
    pub server_error: Option<Coded>,
    pub followed: Vec<Import<'a>>,
}

#[derive(Serialize)]
pub struct Documents<'a> {
    pub documents: Vec<Document<'a>>,
    pub left_out: usize,
}

#[derive(Serialize)]
pub struct Document<'a> {
    pub server_id: &'a str,
    pub name: &'a str,
    pub state: memory::DocumentState,
    pub duplicate: bool,
    pub error: Option<&'a String>,
}

#[derive(Serialize)]
pub struct Model {
    pub name: Option<String>,
    pub unembedded_notes: Option<u64>,
    pub error: Option<Coded>,
}

#[derive(Serialize)]
pub struct Models {
    pub model: Model,
    pub models: Vec<PublishedModel>,
    pub folder: String,
}

#[derive(Serialize)]
pub struct PublishedModel {
    pub name: &'static str,
    pub repository: &'static str,
    pub bytes: Option<u64>,
    pub download_bytes: u64,
}

/// One field, named for what has gone.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Freed {
    RemovedBytes(u64),
    ClearedBytes(u64),
}

#[derive(Serialize)]
pub struct Repaired<'a> {
    pub repaired: bool,
    #[serde(flatten)]
    pub repair: Option<&'a memory::Repair>,
}
