//! What a note is, and how it is spelled on the server. Notes never change: a new text is a new
//! note, and all else is a [`Mark`]. `docs/formats.md` describes the name and the text.

mod anchors;
mod body;
mod id;
mod mark;
mod name;
mod project;
mod scope;
mod upload;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

pub use anchors::{Anchors, IMPORTER};
pub use id::NoteId;
pub use mark::{Claim, Mark, Verb, in_force};
pub use name::{is_nameless, is_tombstone};
pub use project::Project;
pub use scope::{PrivateNotes, Scope};
pub use upload::{is_cut, upload_extension, upload_source};

pub const DEFAULT_SOURCE: &str = "note";
const MARK_SOURCE: &str = "mark";
/// Version 2 stored "trashed" as a retraction with this source.
const TRASH_SOURCE: &str = "trashed";

/// Everything about a note except its text. Documents of other tools are notes too, and a mark
/// is stored and sent as a note with no text.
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
    /// A tombstone: only the id, the date, the links and their project are left.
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
    #[serde(skip)]
    pub mark: Option<Mark>,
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
            mark: None,
        }
    }

    /// What stays of this note once it is forgotten. Every machine derives the same name.
    pub fn tombstone(&self) -> Self {
        Self {
            date: Some(self.date.unwrap_or_default()),
            // It decides where the links hold.
            project: self.project.clone().filter(|_| !self.supersedes.is_empty()),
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

    /// What carries a mark. It has no name yet.
    pub fn carrying(mark: Mark, date: DateTime<Utc>) -> Self {
        Self {
            date: Some(date),
            mark: Some(mark),
            ..Self::bare(NoteId::random(), MARK_SOURCE)
        }
    }

    /// The project of the repository that its anchors point into.
    pub fn repository(&self) -> Option<&Project> {
        self.anchors.repository.as_ref().or(self.project.as_ref())
    }

    pub fn is_mark(&self) -> bool {
        self.mark.is_some() || (self.is_retraction() && self.source == TRASH_SOURCE)
    }

    /// The mark that it carries, or what it said of itself and of others as it was saved.
    pub fn marks(&self) -> Vec<Mark> {
        if let Some(mark) = self.mark {
            return vec![mark];
        }
        let superseded = self.supersedes.iter().map(|old| match self.is_mark() {
            true => Verb::Trashed.of(*old),
            false => Verb::Replaces.between(self.id, *old),
        });
        let corrected = (self.corrects.iter()).map(|old| Verb::Corrects.between(self.id, *old));
        let pin = self.pinned.then(|| Verb::Pinned.of(self.id));
        let claims = superseded.chain(corrected).chain(pin);
        claims.map(Claim::as_saved).collect()
    }

    /// The other notes that its name holds.
    pub fn linked_ids(&self) -> impl Iterator<Item = NoteId> {
        let ids = self.marks().into_iter().flat_map(|mark| mark.claim.notes());
        ids.filter(|id| *id != self.id)
    }

    /// It holds in every project. A foreign note has no project to name, and a tombstone may have dropped its own.
    pub fn is_common(&self) -> bool {
        self.project.is_none() && !self.id.is_foreign() && !self.forgotten
    }

    /// A project's note cannot take away from the other projects what holds in all of them.
    pub fn replaces_only_in_its_project(&self, old: &Self) -> bool {
        self.project.is_some() && old.is_common()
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
