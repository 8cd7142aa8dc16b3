//! The repositories whose commits are kept, and those commits.

use rusqlite::params;

use super::records::select_records;
use super::tables::{Commits, CommitsMut};
use super::{Error, Record};
use crate::note::{NoteId, Project};

#[derive(Clone)]
pub struct History {
    pub repository: Project,
    /// The checkout from which it is read.
    pub root: String,
    /// That of its commits.
    pub project: Project,
    /// Empty while a reading is unfinished.
    pub read_up_to: String,
}

impl Commits<'_> {
    pub fn histories(&self) -> Result<Vec<History>, Error> {
        let sql = "SELECT repository, root, project, read_up_to FROM histories";
        let rows = self.all(sql, [], |row| {
            let (root, read_up_to) = (row.get(1)?, row.get(3)?);
            let projects = Project::new(row.get_ref(0)?.as_str()?)
                .zip(Project::new(row.get_ref(2)?.as_str()?));
            Ok(projects.map(|(repository, project)| History {
                repository,
                root,
                project,
                read_up_to,
            }))
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    pub fn has_histories(&self) -> Result<bool, Error> {
        self.one("SELECT EXISTS (SELECT 1 FROM histories)", [])
    }

    /// The commits in scope whose hashes begin so, newest first. Git's rule holds: four digits at least.
    pub fn commits_starting_with(&self, hash: &str) -> Result<Vec<Record>, Error> {
        // A commit's source is its hash cut to some length, so the index of sources serves this.
        let sql = select_records!(
            "FROM visible WHERE source BETWEEN substr(?1, 1, 4) AND substr(?1, 1, 4) || 'g'
               AND length(?1) >= 4 AND is_commit AND instr(anchors ->> 'commit', ?1) = 1
             ORDER BY date DESC, key DESC"
        );
        self.all(sql, [hash.to_ascii_lowercase()], Record::from_row)
    }

    pub fn commits_of(&self, repository: &Project) -> Result<Vec<NoteId>, Error> {
        let sql = "SELECT id FROM notes
                   WHERE is_commit AND coalesce(anchors ->> 'repository', project) = ?";
        self.column(sql, [repository.as_str()])
    }
}

impl CommitsMut<'_> {
    pub fn put_history(&self, history: &History) -> Result<(), Error> {
        let (repository, project) = (history.repository.as_str(), history.project.as_str());
        let values = params![repository, history.root, project, history.read_up_to];
        self.run("REPLACE INTO histories VALUES (?, ?, ?, ?)", values)
            .map(drop)
    }

    pub fn drop_history(&self, repository: &Project) -> Result<(), Error> {
        let sql = "DELETE FROM histories WHERE repository = ?";
        self.run(sql, [repository.as_str()]).map(drop)
    }

    /// It leaves no tombstone, since the commit may come back.
    pub fn drop_commit(&self, id: NoteId) -> Result<(), Error> {
        let sql = "SELECT key FROM notes WHERE id = ? AND is_commit";
        for key in self.column::<i64>(sql, [id])? {
            self.index_mut().set_text(key, "", &[], false)?;
            self.anchors_mut().set_anchored_files(key, &[])?;
            self.run("DELETE FROM marks WHERE said_by = ?", [id])?;
            self.run("DELETE FROM journal WHERE key = ?", [key])?;
            self.run("DELETE FROM notes WHERE key = ?", [key])?;
        }
        Ok(())
    }
}
