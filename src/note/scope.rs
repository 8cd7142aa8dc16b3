//! The part of the memory that a process may see and change.

use wildmatch::WildMatch;

use super::Project;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// Empty when no shared note is hidden.
    entries: Vec<Entry>,
    /// Those of each wider scope, to which a note is held as well.
    outer: Vec<Vec<Entry>>,
    pub private_notes: PrivateNotes,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum PrivateNotes {
    /// The caller is the owner of this machine, or works for them.
    #[default]
    All,
    /// On a shared gateway: those of this person, or those that name nobody.
    Of(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
enum Entry {
    Project(Project),
    Source(WildMatch),
}

impl Scope {
    /// An entry with `*` or `?`, or after `source:`, is a pattern for sources; any other, or one
    /// after `project:`, is a project. The error is the entry that is neither.
    pub fn parse<'a>(entries: impl IntoIterator<Item = &'a str>) -> Result<Self, &'a str> {
        let parse = |entry: &str| match entry.split_once(':') {
            Some(("source", "")) => None,
            Some(("source", pattern)) => Some(Entry::Source(WildMatch::new(pattern.trim()))),
            Some(("project", name)) if name.contains(['*', '?']) => None,
            Some(("project", name)) => Project::new(name).map(Entry::Project),
            _ if entry.contains(['*', '?']) => Some(Entry::Source(WildMatch::new(entry))),
            _ => Project::new(entry).map(Entry::Project),
        };
        let entries = entries.into_iter().map(|e| parse(e.trim()).ok_or(e));
        Ok(Self {
            entries: entries.collect::<Result<_, _>>()?,
            ..Self::default()
        })
    }

    pub fn is_limited(&self) -> bool {
        !self.entries.is_empty()
    }

    pub fn admits(&self, project: Option<&Project>, source: &str) -> bool {
        let admits = |entry: &Entry| match entry {
            Entry::Project(name) => project.is_some_and(|p| name.covers(p)),
            Entry::Source(pattern) => pattern.matches(source),
        };
        self.outer
            .iter()
            .chain([&self.entries])
            .all(|entries| entries.is_empty() || entries.iter().any(admits))
    }

    /// What both scopes admit.
    pub fn narrowed_to(&self, inner: Self) -> Self {
        match inner.is_limited() {
            true => Self {
                outer: [self.outer.clone(), vec![self.entries.clone()]].concat(),
                ..inner
            },
            false => self.clone(),
        }
    }

    /// The entries, spelled so that they parse back.
    pub fn entries(&self) -> Vec<String> {
        let spell = |entry: &Entry| match entry {
            Entry::Project(project) => project.to_string(),
            Entry::Source(pattern) => format!("source:{pattern}"),
        };
        self.entries.iter().map(spell).collect()
    }

    /// The project, if the scope is exactly one.
    pub fn sole_project(&self) -> Option<&Project> {
        match self.entries.as_slice() {
            [Entry::Project(project)] => Some(project),
            _ => None,
        }
    }
}
