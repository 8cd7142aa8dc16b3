//! Notes and the graph.

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::memory::{self, NoteSummary};
use crate::note::NoteId;
use crate::text::Section;

// What many replies are made of.

#[derive(Serialize)]
pub struct Failure {
    pub error: Coded,
}

#[derive(Serialize)]
pub struct Coded<C = &'static str> {
    pub code: C,
    pub message: String,
}

#[derive(Serialize)]
pub struct Caveat<'a> {
    #[serde(flatten)]
    pub caveat: &'a memory::Caveat,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Notice<'a> {
    #[serde(flatten)]
    pub notice: &'a memory::Notice,
    pub message: String,
    #[serde(flatten)]
    pub backlog: Option<Backlog<'a>>,
}

#[derive(Serialize)]
pub struct Trouble<'a> {
    #[serde(flatten)]
    pub cause: Coded<memory::Cause>,
    pub detail: &'a str,
}

#[derive(Serialize)]
pub struct Backlog<'a> {
    #[serde(flatten)]
    pub backlog: &'a memory::Backlog,
    pub trouble: Option<Trouble<'a>>,
}

#[derive(Serialize)]
pub struct Delivery<'a> {
    /// Null, unless the stage has one.
    pub next_try: Option<DateTime<Utc>>,
    #[serde(flatten)]
    pub stage: &'a memory::Delivery,
    pub trouble: Option<Trouble<'a>>,
}

/// A result about one note, with that note's way to the server.
#[derive(Serialize)]
pub struct Delivered<'a, T> {
    #[serde(flatten)]
    pub result: &'a T,
    pub delivery: Delivery<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notices: Option<Vec<Notice<'a>>>,
}

// Notes.

#[derive(Serialize)]
pub struct Search<'a> {
    pub mode: &'a str,
    pub seconds: f64,
    pub caveats: Vec<Caveat<'a>>,
    pub notices: Vec<Notice<'a>>,
    pub nothing_fits: bool,
    pub grade: memory::Grade,
    pub notes: Vec<FoundNote<'a>>,
    pub entities: &'a [Described<memory::EntityLine>],
    pub relations: &'a [Described<memory::RelationLine>],
    pub left_out: LeftOut,
}

#[derive(Clone, Copy, Serialize)]
pub struct LeftOut {
    /// Of the period, if the question was only about one.
    pub notes: usize,
    pub passages: usize,
    pub graph_lines: usize,
    pub undated_graph_lines: usize,
}

#[derive(Serialize)]
pub struct FoundNote<'a> {
    #[serde(flatten)]
    pub summary: &'a NoteSummary,
    pub replaces: &'a [NoteId],
    pub fragments: Vec<String>,
    pub from_start: bool,
    pub to_end: bool,
    pub heading: Option<&'a str>,
    pub signals: &'a memory::Signals,
}

#[derive(Serialize)]
pub struct Listing<'a> {
    pub state: memory::ListState,
    pub notes: Vec<ListedNote<'a>>,
    pub left_out: usize,
    pub more: bool,
    pub catalogue_is_behind: bool,
    pub next_offset: Option<usize>,
    pub notices: Vec<Notice<'a>>,
}

#[derive(Serialize)]
pub struct ListedNote<'a> {
    #[serde(flatten)]
    pub summary: &'a NoteSummary,
    pub opening: String,
    pub delivery: Option<Delivery<'a>>,
}

#[derive(Serialize)]
pub struct Readings<'a> {
    pub notes: Vec<Reading<'a>>,
    pub left_out: Vec<&'a String>,
}

#[derive(Serialize)]
pub struct Reading<'a> {
    #[serde(flatten)]
    pub reading: &'a memory::Reading,
    pub found: bool,
    #[serde(flatten)]
    pub page: Option<Page<'a>>,
}

#[derive(Serialize)]
pub struct Page<'a> {
    pub fragments: Vec<&'a str>,
    pub offset: usize,
    pub next_offset: Option<usize>,
    pub total_chars: usize,
    pub outline: &'a [Section],
    pub citation: String,
}

#[derive(Serialize)]
pub struct Answer<'a> {
    #[serde(flatten)]
    pub result: &'a memory::Answer,
    #[serde(flatten)]
    pub shown: Option<ShownAnswer<'a>>,
}

#[derive(Serialize)]
pub struct ShownAnswer<'a> {
    pub answer: &'a str,
    pub cut: bool,
    pub sources: &'a [NoteSummary],
    pub sources_left_out: usize,
    pub superseded_sources: Vec<NoteId>,
    pub sources_checked: bool,
}

// The graph.

/// An entity or a relation, with as much of its description as was shown.
#[derive(Serialize)]
pub struct Described<T> {
    #[serde(flatten)]
    pub line: T,
    pub description: String,
}

#[derive(Serialize)]
pub struct Neighbourhood<'a> {
    pub seconds: f64,
    pub hops: &'a memory::Limit,
    pub max_edges: &'a memory::Limit,
    pub graph_missing: Option<Coded>,
    pub caveats: Vec<Caveat<'a>>,
    pub notices: Vec<Notice<'a>>,
    pub entities: Vec<Lookup<'a>>,
    pub relations: Vec<Link<'a>>,
    pub notes: Vec<FoundNote<'a>>,
    pub left_out: LeftOutOfGraph,
}

#[derive(Serialize)]
pub struct LeftOutOfGraph {
    pub relations: usize,
    pub unread_relations: bool,
    pub passages: usize,
    pub undated_graph_lines: usize,
}

#[derive(Serialize)]
pub struct Lookup<'a> {
    pub asked: &'a str,
    #[serde(flatten)]
    pub outcome: Resolution<'a>,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Resolution<'a> {
    Found(&'a memory::EntityLine),
    Several {
        candidates: Vec<EntityName<'a>>,
        more: bool,
    },
    Unknown {
        near: Vec<EntityName<'a>>,
    },
    NotLookedUp,
}

#[derive(Serialize)]
pub struct EntityName<'a> {
    pub name: &'a str,
    pub kind: &'a str,
}

impl<'a> EntityName<'a> {
    pub fn of_each(entities: &'a [memory::EntityLine]) -> impl Iterator<Item = Self> {
        (entities.iter()).map(|memory::EntityLine { name, kind, .. }| Self { name, kind })
    }
}

#[derive(Serialize)]
pub struct Link<'a> {
    #[serde(flatten)]
    pub line: &'a memory::RelationLine,
    pub hop: usize,
    pub weight: f64,
    pub keywords: &'a [String],
}

#[derive(Serialize)]
pub struct Profile<'a> {
    pub notes: &'a memory::Census,
    pub documents: Option<&'a memory::Counts>,
    pub graph: Option<GraphSample<'a>>,
    pub graph_missing: Option<Coded>,
    pub caveats: Vec<Caveat<'a>>,
}

#[derive(Serialize)]
pub struct GraphSample<'a> {
    pub is_sample: bool,
    pub entities: usize,
    pub relations: usize,
    pub undated_graph_lines: usize,
    pub best_connected: Vec<EntityName<'a>>,
    pub kinds: Vec<&'a memory::NameCount>,
    pub keywords: Vec<&'a memory::NameCount>,
}

#[derive(Serialize)]
pub struct Chart<'a> {
    pub mermaid: &'a str,
}
