//! Names that stand for one project on this machine. Notes keep the name that they were saved
//! under, so joining rewrites nothing and can be undone.
//!
//! The file is a log of JSON lines. Processes only append to it, and so need no lock.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::note::Project;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProjectEvent {
    /// A repository was found to have this name. Its earlier one, if it had any, is joined to it.
    Seen {
        clone: CloneId,
        project: Project,
    },
    Merged {
        project: Project,
        into: Project,
    },
    Split {
        project: Project,
    },
}

/// The time tells a git folder from another that is later made in its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CloneId {
    pub git_folder: PathBuf,
    pub created: Option<SystemTime>,
}

#[derive(Debug, Default)]
pub struct JoinedProjects {
    /// The main name comes first in each.
    groups: Vec<Vec<Project>>,
    pub(super) clones: HashMap<CloneId, Project>,
    /// How much of the log this is.
    pub(super) length: u64,
}

impl JoinedProjects {
    pub(super) fn read(log: &Path) -> Self {
        let bytes = fs::read(log).unwrap_or_default();
        let mut joined = Self {
            length: bytes.len() as u64,
            ..Self::default()
        };
        let lines = bytes.split(|byte| *byte == b'\n');
        for event in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            joined.apply(event);
        }
        joined
    }

    /// All names of the project, the main one first.
    pub fn names_of<'a>(&'a self, project: &'a Project) -> &'a [Project] {
        let group = self.groups.iter().find(|group| group.contains(project));
        group.map_or(std::slice::from_ref(project), Vec::as_slice)
    }

    /// Whether someone who types `wanted` means this project.
    pub fn covers(&self, wanted: &Project, project: &Project) -> bool {
        self.names_of(project)
            .iter()
            .any(|name| wanted.covers(name))
    }

    fn apply(&mut self, event: ProjectEvent) {
        match event {
            ProjectEvent::Seen { clone, project } => {
                if let Some(earlier) = self.clones.insert(clone, project.clone()) {
                    self.join(&earlier, &project);
                }
            }
            ProjectEvent::Merged { project, into } => self.join(&project, &into),
            ProjectEvent::Split { project } => {
                (self.groups.iter_mut()).for_each(|group| group.retain(|name| *name != project));
            }
        }
    }

    fn join(&mut self, project: &Project, into: &Project) {
        let mut names = vec![into.clone()];
        for name in self.names_of(into).iter().chain(self.names_of(project)) {
            names.extend((!names.contains(name)).then(|| name.clone()));
        }
        self.groups
            .retain(|group| !group.iter().any(|name| names.contains(name)));
        self.groups.push(names);
    }
}

impl ProjectEvent {
    pub(super) fn append_to(&self, log: &Path) -> io::Result<()> {
        crate::private_files::folder_for(log)?;
        // It opens its own line, in case a full disk has cut the last one short.
        let line = format!("\n{}", serde_json::to_string(self)?);
        (OpenOptions::new().create(true).append(true).open(log)?).write_all(line.as_bytes())
    }
}
