//! Listing projects, and joining or parting their names.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::error::Error;
use crate::note::Project;
use crate::repo::ProjectEvent;
use crate::truth::{Journal, Snapshot};

#[derive(Debug, Serialize)]
pub struct ProjectList {
    pub projects: Vec<ListedProject>,
}

#[derive(Debug, Serialize)]
pub struct ListedProject {
    pub name: Project,
    pub other_names: Vec<Project>,
    /// Its current notes.
    pub notes: u64,
    pub latest: Option<DateTime<Utc>>,
    pub current: bool,
}

/// With names as the user typed them.
pub enum ProjectChange {
    Merge { project: String, into: String },
    Split { project: String },
}

/// Gives the projects as they are after the change.
pub async fn projects(
    journal: &Journal,
    change: Option<ProjectChange>,
) -> Result<ProjectList, Error> {
    let listed = journal.read(|snapshot| list(snapshot)).await?;
    let Some(change) = change else {
        return Ok(listed);
    };
    journal.access().ensure_writable()?;
    journal.access().ensure_unscoped()?;
    let event = match change {
        ProjectChange::Merge { project, into } => ProjectEvent::Merged {
            project: listed.find(&project)?,
            into: listed.find(&into)?,
        },
        ProjectChange::Split { project } => ProjectEvent::Split {
            project: listed.find(&project)?,
        },
    };
    (journal.access().workplace.record(&event)).map_err(|error| Error::ProjectsNotChanged {
        cause: error.to_string(),
    })?;
    journal.read(|snapshot| list(snapshot)).await
}

fn list(snapshot: &Snapshot<'_>) -> Result<ProjectList, Error> {
    let (access, joined) = (snapshot.access(), snapshot.access().workplace.projects());
    let mut projects = BTreeMap::new();
    let mut count = |project: &Project, notes, date| {
        let names = joined.names_of(project).iter();
        let mut names = names
            .filter(|name| *name == project || access.scope.admits(Some(name), ""))
            .cloned();
        let name = names.next().unwrap_or_else(|| project.clone());
        let listed = projects
            .entry(name.clone())
            .or_insert_with(|| ListedProject {
                current: (access.current_project())
                    .is_some_and(|current| joined.covers(current, project)),
                name,
                other_names: names.collect(),
                notes: 0,
                latest: None,
            });
        listed.notes += notes;
        listed.latest = listed.latest.max(date);
    };
    if let Some(current) = access.current_project() {
        count(current, 0, None);
    }
    snapshot.each_record(|record| {
        if let Some(project) = record
            .note
            .project
            .as_ref()
            .filter(|_| !record.note.forgotten)
        {
            let stands = snapshot.stands(&record)?;
            count(project, u64::from(stands), record.note.date);
        }
        Ok(())
    })?;
    Ok(ProjectList {
        projects: projects.into_values().collect(),
    })
}

impl ProjectList {
    /// The project of that name, or the only one that has it as its short name.
    fn find(&self, typed: &str) -> Result<Project, Error> {
        let names = (self.projects.iter())
            .flat_map(|listed| [&listed.name].into_iter().chain(&listed.other_names));
        let wanted = Project::new(typed);
        let fitting: Vec<&Project> = names
            .filter(|name| wanted.as_ref().is_some_and(|wanted| wanted.covers(name)))
            .collect();
        match fitting.as_slice() {
            [only] => Ok((*only).clone()),
            several => wanted
                .filter(|wanted| several.contains(&wanted))
                .ok_or_else(|| Error::UnknownProject {
                    name: typed.to_owned(),
                    fitting: several.iter().map(ToString::to_string).collect(),
                }),
        }
    }
}
