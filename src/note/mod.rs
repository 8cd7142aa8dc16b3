//! What a note is, and how it is spelled on the server. Notes are never rewritten: a change is a
//! new note that links to the old one. `docs/formats.md` describes the name and the text.

mod anchors;
mod body;
mod date;
mod id;
mod name;
mod project;
mod scope;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

pub use anchors::{Anchors, IMPORTER};
pub use date::Period;
pub use id::NoteId;
pub use name::{is_nameless, is_tombstone};
pub use project::Project;
pub use scope::{PrivateNotes, Scope};

pub const DEFAULT_SOURCE: &str = "note";
/// A retraction with this source is a trash mark.
pub const TRASH_SOURCE: &str = "trashed";

/// Everything about a note except its text. Documents of other tools are notes too.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    pub id: NoteId,
    /// The document's name on the server, fixed when the note is saved.
    pub name: String,
    pub source: String,
    /// When it became true. Unknown for a foreign document that has not been listed yet.
    pub date: Option<DateTime<Utc>>,
    pub project: Option<Project>,
    pub kind: Kind,
    pub status: Option<Status>,
    pub author: Option<String>,
    pub supersedes: Vec<NoteId>,
    pub based_on: Vec<NoteId>,
    /// It was dated in the future on purpose. Only such a note waits for the clock, so that a
    /// machine whose clock is behind never takes a superseded note for current.
    #[serde(skip)]
    pub scheduled: bool,
    /// A tombstone: only the id, the date and the links are left.
    #[serde(skip)]
    pub forgotten: bool,
    /// The person for whom `author`, an agent, was working.
    pub user: Option<String>,
    /// It never leaves this machine, so the name and the header have no field for it.
    pub private: bool,
    /// A standing rule, which opens every brief.
    pub pinned: bool,
    /// Documents that stay current, except for the parts that this note corrects.
    pub corrects: Vec<NoteId>,
    /// A digest of each of those parts.
    #[serde(skip)]
    pub corrected_parts: Vec<String>,
    pub anchors: Anchors,
}

impl Note {
    /// A fact with nothing but an id and a source.
    pub fn bare(id: NoteId, source: &str) -> Self {
        Self {
            id,
            name: source.to_owned(),
            source: source.to_owned(),
            date: None,
            project: None,
            kind: Kind::Fact,
            status: None,
            author: None,
            supersedes: Vec::new(),
            based_on: Vec::new(),
            scheduled: false,
            forgotten: false,
            user: None,
            private: false,
            pinned: false,
            corrects: Vec::new(),
            corrected_parts: Vec::new(),
            anchors: Anchors::default(),
        }
    }

    /// What stays of this note once it is forgotten. Every machine derives the same name.
    pub fn tombstone(&self) -> Self {
        Self {
            date: Some(self.date.unwrap_or_default()),
            supersedes: self.supersedes.clone(),
            scheduled: self.scheduled,
            forgotten: true,
            private: self.private,
            ..Self::bare(self.id, "forgotten")
        }
        .named()
    }

    /// With the agent and the person of `other`.
    pub fn signed_like(self, other: &Self) -> Self {
        Self {
            author: other.author.clone(),
            user: other.user.clone(),
            ..self
        }
    }

    /// The successor that puts this note in the trash.
    pub fn trash_mark(&self, date: DateTime<Utc>) -> Self {
        Self {
            date: Some(date),
            project: self.project.clone(),
            status: Some(Status::Retracted),
            supersedes: vec![self.id],
            ..Self::bare(NoteId::random(), TRASH_SOURCE)
        }
        .named()
    }

    pub fn is_trash_mark(&self) -> bool {
        self.is_retraction() && self.source == TRASH_SOURCE
    }

    /// The notes that it supersedes or corrects.
    pub fn predecessors(&self) -> impl Iterator<Item = NoteId> {
        self.supersedes.iter().chain(&self.corrects).copied()
    }

    /// The words of its source that are worth matching.
    pub fn title(&self) -> &str {
        if self.source == DEFAULT_SOURCE || is_nameless(&self.source) {
            return "";
        }
        let source = name::split_dated(&self.source).map_or(&*self.source, |(source, ..)| source);
        source.strip_suffix(".md").unwrap_or(source)
    }

    pub fn is_retraction(&self) -> bool {
        self.status == Some(Status::Retracted)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Fact,
    Decision,
    Task,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Fact, Self::Decision, Self::Task];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fact => "fact",
            Self::Decision => "decision",
            Self::Task => "task",
        }
    }

    pub fn parse(word: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|kind| kind.as_str().eq_ignore_ascii_case(word))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    Done,
    /// The note ends what it supersedes and puts nothing in its place.
    Retracted,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Open, Self::Done, Self::Retracted];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Done => "done",
            Self::Retracted => "retracted",
        }
    }

    pub fn parse(word: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|status| status.as_str().eq_ignore_ascii_case(word))
    }
}
