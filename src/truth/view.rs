//! One snapshot of the memory, as one caller may see it. Every read passes through here.
//!
//! The store's lookups return only notes inside the scope, and `Snapshot::identify` holds the names
//! in LightRAG's replies to the same rule. A note outside the scope looks like no note at all.

use std::cell::OnceCell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use chrono::{DateTime, Utc};

use super::branches::unmerged;
use super::corrected_parts::Correction;
use super::links::Links;
use super::validity::{Moment, State, Validity};
use super::{Access, Journal};
use crate::error::Error;
use crate::note::{Note, NoteId, Project};
use crate::repo::Inquiry;
use crate::store::{Block, Reader, Record, RecordFilter, Store, Vectors, join_blocks};

/// The most successors or rivals that a summary names.
pub(super) const MAX_RELATIVES: usize = 5;
/// The most notes that one source name stands for.
const MAX_NAMESAKES: usize = 10;

/// Whose exceptions to the notes for everywhere count.
enum Standpoint {
    CurrentProject,
    Project(Project),
    NoProject,
}

pub struct Snapshot<'a> {
    journal: &'a Journal,
    reader: &'a Reader<'a>,
    moment: Moment,
    standpoint: Standpoint,
    /// What is said in private changes nothing.
    is_public: bool,
    links: Links,
    pub(super) inquiry: Inquiry,
    pub(super) corrections: OnceCell<Vec<Correction>>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(
        journal: &'a Journal,
        reader: &'a Reader<'a>,
        as_of: Option<DateTime<Utc>>,
    ) -> Self {
        Self {
            journal,
            reader,
            moment: as_of.map_or_else(|| Moment::Now(Utc::now()), Moment::AsOf),
            standpoint: Standpoint::CurrentProject,
            is_public: false,
            links: Links::default(),
            inquiry: Inquiry::new(journal.access.workplace.clone()),
            corrections: OnceCell::new(),
        }
    }

    /// The same transaction, with what is true worked out again.
    pub fn anew(&self) -> Self {
        Self::new(self.journal, self.reader, None)
    }

    /// The same, as teammates would see it.
    pub fn public(&self) -> Self {
        Self {
            is_public: true,
            ..self.anew()
        }
    }

    /// The same, without what projects have replaced only for themselves.
    pub fn outside_projects(&self) -> Self {
        Self {
            standpoint: Standpoint::NoProject,
            ..self.anew()
        }
    }

    /// What is true differs between projects, so this comes before any question about it.
    pub fn look_from(&mut self, project: Option<&Project>) {
        self.standpoint =
            (project.cloned()).map_or(Standpoint::CurrentProject, Standpoint::Project);
    }

    /// Its lookups of notes return only those inside the scope.
    pub fn reader(&self) -> &Reader<'a> {
        self.reader
    }

    pub fn access(&self) -> &Access {
        &self.journal.access
    }

    pub fn moment(&self) -> Moment {
        self.moment
    }

    pub fn vectors(&self) -> &Vectors {
        self.journal.vectors()
    }

    pub fn has_server(&self) -> bool {
        self.journal.has_server
    }

    /// The server's documents have never all been listed here.
    pub fn lacks_catalogue(&self) -> Result<bool, Error> {
        Ok(self.has_server() && self.reader.catalogue().listed_at()?.is_none())
    }

    /// `None` when the mirror is off.
    pub fn mirror_limit(&self) -> Option<u64> {
        self.journal.mirror_limit
    }

    pub(super) fn store(&self) -> &Store {
        self.journal.store()
    }

    /// It answers for this note, and for those that are linked to it.
    pub fn validity_of(&self, id: NoteId) -> Result<Rc<Validity>, Error> {
        Ok(self
            .links
            .around(id, self.reader, |said| self.derive(said))?)
    }

    /// Quicker for a caller that is about to ask about every note.
    pub fn read_all_links(&self) -> Result<(), Error> {
        Ok(self.links.read_all(self.reader, |said| self.derive(said))?)
    }

    pub fn has_successions(&self) -> Result<bool, Error> {
        Ok(self.links.has_successions(self.reader)?)
    }

    /// Takes in the marks that names from LightRAG carry, ahead of the next listing.
    pub fn learn<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Result<(), Error> {
        let mut news = Vec::new();
        for name in names.into_iter().filter(|name| name.contains('~')) {
            let note = Note::from_name(name, "");
            let is_news = match note.forgotten {
                true => self.state_by_links(&note)? != State::Forgotten,
                false => !note.marks().is_empty() && !self.reader.records().knows(note.id)?,
            };
            if is_news {
                news.push(note);
            }
        }
        self.links.learn(news);
        Ok(())
    }

    pub fn get(&self, id: NoteId) -> Result<Option<Record>, Error> {
        match self.links.learned(id) {
            Some(note) => self.admit(note.clone()),
            None => Ok(self.reader.records().record(id)?),
        }
    }

    /// The note behind a name in one of LightRAG's replies, if it may be seen.
    pub fn identify(&self, name: &str, server_id: &str) -> Result<Option<Record>, Error> {
        self.admit(Note::from_name(name, server_id))
    }

    /// The notes that an id, a name on the server, a source or a commit's hash stands for, newest first.
    pub fn resolve(&self, reference: &str) -> Result<Vec<Record>, Error> {
        if let Some(record) = self.exactly(reference)? {
            return Ok(vec![record]);
        }
        let (records, source) = (self.reader.records(), reference.trim());
        match records.records_of_source(source, MAX_NAMESAKES)? {
            found if found.is_empty() => Ok(self.reader.commits().commits_starting_with(source)?),
            found => Ok(found),
        }
    }

    /// The note with this id or this name on the server.
    pub fn exactly(&self, reference: &str) -> Result<Option<Record>, Error> {
        let reference = reference.trim();
        let by_id = NoteId::parse(reference.trim_matches(['[', ']', '`', '#']));
        match by_id.map(|id| self.get(id)).transpose()?.flatten() {
            None => self.get(Note::from_name(reference, "").id),
            found => Ok(found),
        }
    }

    /// A mark may not be seen if a note that it names may not.
    pub fn may_see_mark(&self, carrier: &Note) -> Result<bool, Error> {
        for id in carrier.linked_ids() {
            if self.get(id)?.is_none() && self.reader.records().knows(id)? {
                return Ok(false);
            }
        }
        Ok(!carrier.private || self.reader.records().held_record(carrier.id)?.is_some())
    }

    /// The note with this id or this name, or else the mark.
    pub fn note_or_mark(&self, reference: &str) -> Result<Option<Record>, Error> {
        match (self.exactly(reference)?, NoteId::parse(reference.trim())) {
            (None, Some(id)) => Ok(self.reader.records().held_record(id)?),
            (found, _) => Ok(found),
        }
    }

    pub fn state(&self, record: &Record) -> Result<State, Error> {
        Ok(match self.state_by_links(&record.note)? {
            State::Current | State::Scheduled if record.missing => State::Missing,
            state => state,
        })
    }

    pub fn state_by_links(&self, note: &Note) -> Result<State, Error> {
        Ok(self.validity_of(note.id)?.state(note, self.moment))
    }

    /// It is current, and claims something.
    pub fn stands(&self, record: &Record) -> Result<bool, Error> {
        Ok(self.state(record)? == State::Current && !record.note.is_retraction())
    }

    /// Git shows that the caller's checkout lacks the work that the note was saved with.
    pub fn is_unmerged(&self, note: &Note) -> bool {
        unmerged(&self.inquiry, note).is_some_and(|it| it.is_certain)
    }

    /// The notes to show in place of a superseded one.
    pub fn successors(&self, id: NoteId) -> Result<Vec<Record>, Error> {
        let validity = self.validity_of(id)?;
        let ends = validity.successors(id).unwrap_or_default();
        self.records(ends.iter().copied(), MAX_RELATIVES)
    }

    /// The note if it stands, or else what stands in its place.
    pub fn latest_versions(&self, id: NoteId) -> Result<Vec<Record>, Error> {
        let mut versions = Vec::new();
        for record in self.get(id)?.into_iter().chain(self.successors(id)?) {
            versions.extend(self.stands(&record)?.then_some(record));
        }
        Ok(versions)
    }

    /// The first `limit` of these notes that may be seen.
    pub fn records(
        &self,
        ids: impl IntoIterator<Item = NoteId>,
        limit: usize,
    ) -> Result<Vec<Record>, Error> {
        (ids.into_iter().filter_map(|id| self.get(id).transpose()))
            .take(limit)
            .collect()
    }

    /// Every note that may be seen, newest first, with tombstones and without commits.
    pub fn each_record(
        &self,
        mut visit: impl FnMut(Record) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let visit = |record| visit(record).map(ControlFlow::Continue);
        (self.reader.records()).each_record(&RecordFilter::default(), visit)
    }

    /// Only the owner reads what is in the trash.
    pub fn withholds(&self, record: &Record) -> Result<bool, Error> {
        Ok(!self.access().by_owner && self.state(record)? == State::Trashed)
    }

    /// Whether this process uses the text that the index holds for the note.
    pub fn uses_text(&self, record: &Record) -> bool {
        record.in_journal || self.mirror_limit().is_some() || !record.note.supersedes.is_empty()
    }

    pub fn blocks(&self, record: &Record, positions: Range<u32>) -> Result<Vec<Block>, Error> {
        match record.key {
            Some(key) if self.uses_text(record) => {
                Ok(self.reader.index().blocks(key, positions)?)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The text that is held of the note, as runs with gaps between them.
    pub fn runs(&self, record: &Record) -> Result<Vec<String>, Error> {
        Ok(join_blocks(self.blocks(record, 0..u32::MAX)?))
    }

    pub fn has_whole_text(&self, record: &Record) -> bool {
        record.whole && self.uses_text(record)
    }

    fn derive(&self, said: &[Note]) -> Validity {
        let project = match &self.standpoint {
            Standpoint::CurrentProject => self.access().current_project(),
            Standpoint::Project(project) => Some(project),
            Standpoint::NoProject => None,
        };
        let is_unmerged = |note: &Note| self.is_unmerged(note);
        let shared = self
            .is_public
            .then(|| Vec::from_iter(said.iter().filter(|it| !it.private).cloned()));
        Validity::new(
            shared.as_deref().unwrap_or(said),
            self.moment,
            |by, new, old| {
                let holds_in_project = !old.is_some_and(|old| by.replaces_only_in_its_project(old))
                    || self.access().belongs_to(by, project);
                // Work that is not merged here replaces only other such work.
                holds_in_project && (!is_unmerged(new) || old.is_some_and(is_unmerged))
            },
        )
    }

    fn admit(&self, note: Note) -> Result<Option<Record>, Error> {
        if note.is_mark() {
            return Ok(None);
        }
        if let Some(mut record) = self.reader.records().record(note.id)? {
            // The server has just named it, whatever the last listing said.
            record.missing = false;
            return Ok(Some(record));
        }
        let outside = !self.access().admits(&note) || self.reader.records().knows(note.id)?;
        Ok((!outside).then(|| Record::unlisted(note)))
    }
}
