//! The notes whose files are gone. A file that this clone has merely not received yet is not.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::lineage::{has_imported_successor, is_superseded, masked_if};
use super::options::Options;
use super::revision::Revision;
use super::walk::Found;
use crate::memory::{Access, Error, Memory, Record};
use crate::note::{Note, NoteId};
use crate::repo::Checkout;
use crate::text;
use crate::truth::{Snapshot, path_outside_repository};

const GIT_WAIT: Duration = Duration::from_secs(5);

/// The last version of a file that is no longer there, or is empty.
pub struct Vanished {
    pub note: Note,
    pub path: PathBuf,
    /// Where the default branch stands, if it has had the file.
    pub revision: Option<Revision>,
    pub text: NoteId,
    pub is_current: bool,
}

/// The files that the import has read, each with those of its sources that have a text.
pub type Opened = HashMap<PathBuf, HashSet<String>>;

/// From anywhere in the import's repositories, and from outside any: a file may have come from there.
pub async fn vanished(
    memory: &Memory,
    found: &Found,
    opened: &Opened,
    versions: Vec<Record>,
    options: &Options,
) -> Result<Vec<Vanished>, Error> {
    let gone = |record: Record| {
        let note = &record.note;
        let outside = path_outside_repository(&note.source).filter(|_| record.in_journal);
        let root = root_of(note, found, memory.access()).filter(|_| outside.is_none());
        let path = outside.or_else(|| Some(root?.join(&note.source)))?;
        let by_git = options.shares_only_committed(&path);
        let mainline = root.and_then(|root| found.mainlines.get(&(root.to_owned(), by_git)));
        let revision = mainline.and_then(|it| Revision::of(it, &note.source));
        let is_gone = match (&note.anchors.draft_in, opened.get(&path)) {
            (Some(its), read) => {
                root == Some(Path::new(its))
                    && read.is_none()
                    && !path.exists()
                    && is_on_branch_of(note, its.as_ref(), found)
            }
            (None, Some(sources)) => !sources.contains(&note.source),
            _ if by_git && mainline.is_some_and(|it| it.has(&note.source)) => false,
            _ => !path.exists() || (by_git && !note.private && revision.is_some()),
        };
        let revision = revision.filter(|_| !note.private);
        let is_dropped = |commit: &String| mainline.is_some_and(|it| it.has_dropped(commit));
        let has_had_it = match &revision {
            Some(revision) => !revision.is_behind(note, record.in_journal, false),
            None => {
                note.private
                    || (record.in_journal && note.anchors.commit.as_ref().is_none_or(is_dropped))
            }
        };
        (is_gone && has_had_it).then_some((record, path, revision))
    };
    let told = versions
        .into_iter()
        .filter(|it| it.has_exact_source() && !it.note.is_retraction());
    let (gone, mask): (Vec<_>, _) = (
        told.filter_map(gone).collect(),
        memory.settings().mask_secrets,
    );
    let last_versions = move |snapshot: &Snapshot<'_>| {
        let mut vanished = Vec::new();
        for (record, path, revision) in gone {
            if !has_imported_successor(snapshot, &record.note)? {
                vanished.push(Vanished {
                    path,
                    revision,
                    text: digest(&snapshot.runs(&record)?.concat(), mask),
                    is_current: !is_superseded(snapshot, record.note.id)?,
                    note: record.note,
                });
            }
        }
        Ok(vanished)
    };
    memory.importer().look(last_versions).await
}

/// Only the draft's own branch can have deleted its file. Any other may never have had it.
fn is_on_branch_of(draft: &Note, root: &Path, found: &Found) -> bool {
    let checkout = found.repositories.get(root).and_then(|it| it.checkout());
    let is_its =
        |checkout: &Checkout| checkout.head(GIT_WAIT).answer.branch == draft.anchors.branch;
    draft.anchors.branch.is_none() || checkout.is_some_and(|it| is_its(it))
}

/// The same for a file and for its note.
pub fn digest(text: &str, mask: bool) -> NoteId {
    NoteId::derived(&[text::squeeze(&masked_if(mask, text)).as_bytes()])
}

/// That of the import's checkout in which the note's file would be.
fn root_of<'a>(note: &Note, found: &'a Found, access: &Access) -> Option<&'a Path> {
    let its = note.repository()?;
    let joined = access.workplace.projects();
    found.repositories.iter().find_map(|(root, workplace)| {
        let checkout = workplace.checkout()?;
        let is_its = joined.names_of(its).contains(&checkout.project);
        // A sparse checkout keeps tracked files off the disk.
        let may_be_left_out = || {
            let left_out = checkout.left_out(GIT_WAIT);
            !left_out.is_current || left_out.answer.explains(&note.source)
        };
        (checkout.work_tree.path_of(&note.source))
            .filter(|path| is_its && (path.exists() || !may_be_left_out()))
            .map(|_| root.as_path())
    })
}
