//! The notes that one file has been. They form two lines: the shared versions, and on top of those
//! the ones that stay on this machine, which are private files and drafts. The shared line never
//! names the other, so it is the same for the whole team.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::Path;

use chrono::TimeDelta;

use super::item::{Imported, Outcome, Version};
use super::lineage::{has_imported_successor, is_superseded, known, leads_to};
use super::lineage::{masked_if, versions_of};
use crate::memory::{Error, Record, complete};
use crate::note::{Claim, IMPORTER, Note, NoteId, Verb};
use crate::text::file::without_pictures;
use crate::truth::{FileIdentity, Snapshot, direct_successors, earlier_maskings, is_trashed};

/// They travel in the note's name.
const MAX_REPLACED: usize = 16;

/// What the memory holds of a file.
struct Lines<'a> {
    snapshot: &'a Snapshot<'a>,
    file: &'a Version,
    /// Of both lines, without other checkouts' drafts.
    versions: Vec<Record>,
    /// The versions that no later one in their line has replaced.
    shared_heads: Vec<Record>,
    own_heads: Vec<Record>,
    maskings: OnceCell<[Cow<'a, str>; 2]>,
}

/// The file's draft has been checked.
pub fn plan_version(
    snapshot: &Snapshot<'_>,
    file: &Version,
    mask: bool,
) -> Result<Imported, Error> {
    let mut note = complete(snapshot, &file.draft, NoteId::derived(&[]))?;
    note.author = Some(IMPORTER.to_owned());
    let lines = Lines::of(snapshot, file, &note)?;
    let was_private = (lines.own_heads.iter()).any(|it| it.note.anchors.draft_in.is_none());
    if file.private.unwrap_or(was_private) {
        (note.private, note.anchors.draft_in) = (true, None);
    }
    note.private |= note.anchors.draft_in.is_some();
    if note.private && file.history.has_draft {
        return Ok(Imported::new(note, Outcome::Unchanged));
    }

    let (text, named) = (without_pictures(&file.content), note.clone());
    let identity = |is_private, content| FileIdentity {
        project: named.project.as_ref(),
        source: &named.source,
        content,
        is_private,
    };
    let content = masked_if(mask, &text);
    let [as_shared, as_own] = [false, true].map(|is_private| identity(is_private, &content));
    let shared = lines.look_up(as_shared)?;
    let own = match shared.1 {
        None => lines.look_up(as_own)?,
        Some(_) => (0, None),
    };
    let digest = FileIdentity {
        source: "",
        ..as_shared
    }
    .id(0);
    let was_forgotten = own.1 == Some(Outcome::Forgotten)
        || (lines.versions.is_empty()
            && snapshot
                .reader()
                .imported_texts()
                .is_forgotten_text(digest)?);
    let is_own = shared.1.is_none() && (note.private || was_forgotten);
    let (note, outcome) = match shared.1 {
        None if was_forgotten => (note, Outcome::Forgotten),
        _ if !note.private => lines.next(note, as_shared, shared)?,
        None => lines.next(note, as_own, own)?,
        Some(Outcome::Unchanged) if file.private == Some(true) => (note, Outcome::AlreadyShared),
        Some(outcome) => (note, outcome),
    };
    let mut imported = Imported::new(note, outcome);
    imported.digest = Some(digest);
    if !is_own && !file.history.has_draft {
        imported.marks = lines.giving_way_to(outcome.adds_note().then_some(imported.note.id))?;
    }
    if !outcome.adds_note() && !imported.marks.is_empty() {
        imported.outcome = Outcome::Returned;
    }
    Ok(imported)
}

impl<'a> Lines<'a> {
    fn of(snapshot: &'a Snapshot<'a>, file: &'a Version, note: &Note) -> Result<Self, Error> {
        let sources = [&note.source]
            .into_iter()
            .chain(&file.history.former_sources);
        let mut versions = versions_of(snapshot, note, sources)?;
        // The drafts of a worktree that has been removed fall to whichever checkout comes next.
        let is_ours = |root: &String| {
            file.history.checkout.as_ref() == Some(root) || !Path::new(root).exists()
        };
        versions.retain(|it| it.note.anchors.draft_in.as_ref().is_none_or(is_ours));
        let mut heads = Vec::new();
        for version in &versions {
            heads.extend(
                (!has_imported_successor(snapshot, &version.note)?).then(|| version.clone()),
            );
        }
        let (own_heads, shared_heads) = heads.into_iter().partition(|it| it.note.private);
        Ok(Self {
            snapshot,
            file,
            versions,
            shared_heads,
            own_heads,
            maskings: OnceCell::new(),
        })
    }

    /// The file's note in its line. `repeat` and `outcome` are what `look_up` found there.
    fn next(
        &self,
        mut note: Note,
        identity: FileIdentity<'_>,
        (mut repeat, outcome): (u64, Option<Outcome>),
    ) -> Result<(Note, Outcome), Error> {
        let (file, id) = (self.file, identity.id(repeat));
        let committed = file.history.committed;
        let links = self.records_replaced(&note)?;
        let own_heads = self.own_heads.iter().filter(|_| note.private);
        let heads: Vec<&Note> = (self.shared_heads.iter().chain(own_heads))
            .map(|it| &it.note)
            .collect();
        // Its first import could not see the file's history, as in a shallow clone.
        let is_misdated = matches!((self.versions.as_slice(), committed), ([only], Some(committed))
            if only.note.id == id && only.note.date > Some(committed + TimeDelta::days(1)));
        let outcome = match outcome {
            Some(Outcome::Unchanged)
                if !links.is_empty()
                    || is_misdated
                    || self.was_read_otherwise(id, &note)
                    || (note.private && !self.is_on_top(id, &note, &heads)?) =>
            {
                None
            }
            None if !note.private && self.is_behind(repeat > 0) => Some(Outcome::Superseded),
            outcome => outcome,
        };
        while outcome.is_none() && known(self.snapshot, identity.id(repeat))?.is_some() {
            repeat += 1;
        }
        note.id = identity.id(repeat);
        if let Some(outcome) = outcome {
            return Ok((note, outcome));
        }

        let dates = heads.iter().map(|head| head.date.filter(|_| !is_misdated));
        let date = dates.fold(committed.or(file.modified), Ord::max);
        if file.draft.date.is_none() && date.is_some() {
            note.date = note.date.min(date);
        }
        note.supersedes = heads.iter().map(|head| head.id).chain(links).collect();
        let outcome = match heads.last() {
            Some(head) if file.history.former_sources.contains(&head.source) => Outcome::Renamed,
            Some(_) => Outcome::Changed,
            None => Outcome::New,
        };
        Ok((note.named(), outcome))
    }

    /// The current notes of the records that say that this one supersedes them.
    fn records_replaced(&self, note: &Note) -> Result<Vec<NoteId>, Error> {
        let mut links = Vec::new();
        for Record { note: old, .. } in
            versions_of(self.snapshot, note, &self.file.history.replaces)?
        {
            if links.len() < MAX_REPLACED
                && (note.private || !old.private)
                && !old.is_retraction()
                && !is_superseded(self.snapshot, old.id)?
            {
                links.push(old.id);
            }
        }
        Ok(links)
    }

    /// As with another `--date-order`, or by an earlier release. Only the machine that wrote the note mends
    /// it, or two with different flags would undo each other.
    fn was_read_otherwise(&self, id: NoteId, now: &Note) -> bool {
        let differs = |old: &Note| {
            (old.kind, old.status) != (now.kind, now.status)
                || (self.file.draft.date.is_some() && old.date != now.date)
        };
        let mut own = self.versions.iter().filter(|it| it.in_journal);
        self.file.may_go_back && own.any(|it| it.note.id == id && differs(&it.note))
    }

    /// Whether the team has a later version of the file than this copy.
    fn is_behind(&self, is_repeat: bool) -> bool {
        let goes_back_unasked = is_repeat && !self.file.may_go_back;
        let Some(revision) = &self.file.history.revision else {
            return goes_back_unasked;
        };
        // Two machines that mask differently would otherwise undo each other at every run.
        let is_settled = |head: &Record| revision.gave(&head.note) && !head.note.is_retraction();
        // A file that was renamed since has no head, so its earlier versions count too.
        let from_commits = (self.versions.iter())
            .filter(|it| !it.note.private && it.note.anchors.commit.is_some());
        (goes_back_unasked && self.shared_heads.iter().any(is_settled))
            || (from_commits.chain(&self.shared_heads))
                .any(|it| revision.is_behind(&it.note, it.in_journal, is_repeat))
    }

    /// Whether the note `id` stands in for all the other heads, and on the branch that `now` is on.
    fn is_on_top(&self, id: NoteId, now: &Note, heads: &[&Note]) -> Result<bool, Error> {
        for head in heads {
            let is_covered = match head.id == id {
                true => head.anchors.branch == now.anchors.branch,
                false => direct_successors(self.snapshot, head.id)?.contains(&id),
            };
            if !is_covered {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The marks by which this machine's versions give way to the shared one, which may be `new`.
    fn giving_way_to(&self, new: Option<NoteId>) -> Result<Vec<(Claim, bool)>, Error> {
        let last = self.shared_heads.first().map(|head| head.note.id);
        let Some(shared) = new.or(last).filter(|_| !self.own_heads.is_empty()) else {
            return Ok(Vec::new());
        };
        let mut marks = Vec::new();
        for successor in direct_successors(self.snapshot, shared)? {
            if (self.versions.iter()).any(|it| it.note.id == successor && it.note.private) {
                marks.push((Verb::Replaces.between(successor, shared), false));
            }
        }
        let replaced = self.own_heads.iter().map(|head| head.note.id);
        marks.extend(replaced.map(|own| (Verb::Replaces.between(shared, own), true)));
        Ok(marks)
    }

    /// How many times the file has had this content and changed again, and why no note is to be
    /// added for it now, if none is.
    fn look_up(&self, now: FileIdentity<'_>) -> Result<(u64, Option<Outcome>), Error> {
        match self.find(now)? {
            (0, None) => Ok((0, self.find_under_earlier_identity(now)?)),
            found => Ok(found),
        }
    }

    /// The same file may have been imported under another name of its project or of its own, or with
    /// less masked. What was then forgotten or corrected must not come back.
    fn find_under_earlier_identity(&self, now: FileIdentity<'_>) -> Result<Option<Outcome>, Error> {
        let [masked_less, unmasked] =
            (self.maskings).get_or_init(|| earlier_maskings(&self.file.content));
        let mut contents = vec![now.content, masked_less, unmasked];
        contents.dedup();
        let former_sources = self.file.history.former_sources.iter().map(String::as_str);
        for source in [now.source].into_iter().chain(former_sources) {
            for project in &self.snapshot.access().names_of(now.project) {
                for &content in &contents {
                    let earlier = FileIdentity {
                        project: project.as_ref(),
                        source,
                        content,
                        ..now
                    };
                    match self.find(earlier)?.1 {
                        Some(Outcome::Unchanged)
                            if (source, content) != (now.source, now.content) => {}
                        None => {}
                        outcome => return Ok(outcome),
                    }
                }
            }
        }
        Ok(None)
    }

    fn find(&self, identity: FileIdentity<'_>) -> Result<(u64, Option<Outcome>), Error> {
        let snapshot = self.snapshot;
        let versions: HashSet<NoteId> = self.versions.iter().map(|it| it.note.id).collect();
        let is_followed = |id| {
            let has_others = versions.iter().any(|other| *other != id);
            Ok::<_, Error>(has_others && leads_to(snapshot, id, |id| Ok(versions.contains(&id)))?)
        };
        let mut repeat = 0;
        loop {
            let id = identity.id(repeat);
            let outcome = match known(snapshot, id)? {
                Some(Outcome::Unchanged) if is_trashed(snapshot, id)? => Some(Outcome::Forgotten),
                Some(Outcome::Unchanged) if is_followed(id)? => {
                    repeat += 1;
                    continue;
                }
                Some(Outcome::Unchanged) if is_superseded(snapshot, id)? => {
                    Some(Outcome::Superseded)
                }
                outcome => outcome,
            };
            return Ok((repeat, outcome));
        }
    }
}
