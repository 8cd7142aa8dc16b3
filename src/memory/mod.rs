//! The one API that front ends call. [`Memory`] only hands each call to its operation, which is a
//! function in a file of its own, along with what that operation needs.

mod about_file;
mod anchoring;
mod answer;
mod brief;
mod control;
mod draft;
mod export;
mod facade;
mod forget;
mod history;
mod importer;
mod journals;
mod list;
mod mark;
mod marking;
mod model;
mod overview;
mod probe;
mod projects;
mod pulse;
mod read;
mod recall;
mod resuming;
mod review;
mod save;
mod saved;
mod settings;
mod status;
mod subject;
mod synchronise;
mod trial;
mod unmasked;
mod version;

pub use answer::Answer;
pub use brief::{Brief, Section};
pub use draft::{Draft, MAX_TEXT_BYTES, checked, complete};
pub use export::{ExportRequest, LeftOut};
pub use facade::Memory;
pub use forget::{Erased, Forgotten, Left};
pub use history::{HistoryReport, HistoryRequest};
pub use importer::{ImportWriter, Importer};
pub use journals::Moved;
pub use list::{ListRequest, ListState, Listing};
pub use mark::MadeMark;
pub use model::ModelReport;
pub use overview::Overview;
pub use probe::{Probe, ProbeSearch, probe, probe_locally};
pub use projects::{ProjectChange, ProjectList};
pub use pulse::{Pulse, Reach};
pub use read::{NoteText, Quote, Reading, SectionRead};
pub use recall::Trigger;
pub use review::{Case, Pair, Queue};
pub use saved::Saved;
pub use settings::Settings;
pub use status::{JournalReport, Report, ServerReport, Tracked};
pub use subject::Related;
pub use synchronise::{SyncProgress, SyncReport};
pub use trial::Trial;

// What requests and results are made of, so that the layers above need no other import.
pub use crate::error::Error;
pub use crate::find::graph::{
    Census, GraphGap, GraphRequest, GraphSample, Limit, Link, Lookup, NameCount, Neighbourhood,
    Profile, Resolution,
};
pub use crate::find::{
    Excerpt, FEATURE_NAMES, Findings, FoundNote, Grade, Reason, Search, SearchMode, SearchRequest,
    Signals,
};
pub use crate::server::lightrag::{
    BadReply, Counts, Document, DocumentState, Error as ServerError, Mode, Pipeline,
};
pub use crate::server::remote::ServerFailure;
pub use crate::server::upload::Uploaded;
pub use crate::store::{
    Activity, ActivityRequest, Backlog, Cause, Coverage, Error as JournalError, FollowedPath,
    Missing, Narrowing, NoteUse, Occasion, OtherJournal, Record, Remnant, Repair, Trouble,
};
pub use crate::truth::{
    Access, Caveat, CodeChange, Delivery, EntityLine, Forgetting, GraphLines, MAX_AUTHOR_CHARS,
    NoteSummary, Notice, ProjectSource, Quotation, RelationLine, Said, State, UserSource,
};
