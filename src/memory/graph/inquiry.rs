//! One call's dealings with the graph: its deadline, its requests, and what it may name.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chrono::{DateTime, Utc};
use tokio::time::{Instant, timeout_at};

use super::GraphGap;
use crate::lightrag::{self, Entity, Subgraph};
use crate::memory::graph_lines::{Said, source_names};
use crate::memory::view::View;
use crate::memory::{EntityLine, Error, Memory, Server, ServerFailure, State};
use crate::store;

/// The most that LightRAG's label search returns.
const FOUND_LABELS: usize = 100;

pub struct Inquiry<'a> {
    memory: &'a Arc<Memory>,
    as_of: Option<DateTime<Utc>>,
    started: Instant,
    /// Settled at the start, so that a call never trips over its own slow request.
    server: Result<&'a Server, GraphGap>,
    /// Source names seen so far. They may carry links that the catalogue does not list yet.
    sources: Mutex<Arc<HashSet<String>>>,
}

/// Why a piece of work on the graph ended early.
pub enum Halt {
    Gap(GraphGap),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(memory: &'a Arc<Memory>, as_of: Option<DateTime<Utc>>, started: Instant) -> Self {
        let server = memory
            .server
            .as_ref()
            .ok_or(GraphGap::NoServer)
            .and_then(|server| {
                let stalled = server
                    .graph_lane
                    .is_stalled()
                    .then_some(ServerFailure::Stalled);
                let trouble = server.lanes.known_trouble().naive.or(stalled);
                trouble.map_or(Ok(server), |miss| Err(GraphGap::Missed(miss)))
            });
        Self {
            memory,
            as_of,
            started,
            server,
            sources: Mutex::default(),
        }
    }

    pub(in crate::memory) fn server(&self) -> Result<&'a Server, GraphGap> {
        self.server.clone()
    }

    /// Whether much of what LightRAG returns may have to be left out.
    pub fn is_filtered(&self) -> bool {
        self.as_of.is_some() || self.memory.settings.scope.is_limited()
    }

    /// Gives `work` until the call's deadline. A missing graph is an outcome, not an error.
    pub async fn in_time<T>(
        &self,
        work: impl Future<Output = Result<T, Halt>>,
    ) -> Result<Result<T, GraphGap>, Error> {
        let deadline = self.memory.settings.search_deadline;
        match timeout_at(self.started + deadline, work).await {
            Ok(Ok(done)) => Ok(Ok(done)),
            Ok(Err(Halt::Gap(gap))) => Ok(Err(gap)),
            Ok(Err(Halt::Failed(error))) => Err(error),
            Err(_) => Ok(Err(GraphGap::Missed(ServerFailure::Late {
                seconds: deadline.as_secs_f64(),
            }))),
        }
    }

    pub async fn subgraph(
        &self,
        label: &str,
        depth: usize,
        nodes: usize,
    ) -> Result<Arc<Subgraph>, Halt> {
        let (client, timeout) = (self.client()?, self.memory.settings.search_timeout);
        let (label, depth) = (label.to_owned(), u32::try_from(depth).unwrap_or(1));
        let graph = self
            .ask(async move { client.subgraph(&label, depth, nodes, timeout).await })
            .await?;
        let mut sources = self.sources();
        let known = Arc::make_mut(&mut sources);
        for name in source_names(&graph.entities, &graph.relations) {
            if !known.contains(name) {
                known.insert(name.to_owned());
            }
        }
        Ok(Arc::new(graph))
    }

    /// Bare names, which must not be shown before [`View::nameable`] has seen their sources.
    pub async fn labels_holding(&self, part: &str) -> Result<Vec<String>, Halt> {
        let (client, timeout) = (self.client()?, self.memory.settings.search_timeout);
        let part = part.to_owned();
        self.ask(async move { client.find_labels(&part, FOUND_LABELS, timeout).await })
            .await
    }

    /// Bare names too, the best connected first.
    pub async fn popular_labels(&self, limit: usize) -> Result<Vec<String>, Halt> {
        let (client, timeout) = (self.client()?, self.memory.settings.search_timeout);
        self.ask(async move { client.popular_labels(limit, timeout).await })
            .await
    }

    /// A view that knows of every link that this call has come across.
    pub async fn view<T: Send + 'static>(
        &self,
        look: impl FnOnce(&View<'_>) -> Result<T, Error> + Clone + Send + 'static,
    ) -> Result<(T, Option<store::Error>), Error> {
        let sources = self.sources().clone();
        let look = move |view: &mut View<'_>| {
            view.learn(sources.iter().map(String::as_str))?;
            look(view)
        };
        self.memory.view_or_blank(self.as_of, look).await
    }

    fn client(&self) -> Result<Arc<lightrag::Client>, Halt> {
        Ok(self.server().map_err(Halt::Gap)?.client.clone())
    }

    async fn ask<T: Send + 'static>(
        &self,
        request: impl Future<Output = Result<T, lightrag::Error>> + Send + 'static,
    ) -> Result<T, Halt> {
        let deadline = self.memory.settings.search_deadline;
        // Just ahead of the deadline, so that the next call already knows.
        let overdue_at =
            || (self.started + deadline.mul_f32(0.98)).max(Instant::now() + deadline.mul_f32(0.45));
        let reply = self
            .server()
            .map_err(Halt::Gap)?
            .graph_lane
            .ask(request, overdue_at)
            .await;
        reply.map_err(|miss| Halt::Gap(GraphGap::Missed(miss)))
    }

    fn sources(&self) -> MutexGuard<'_, Arc<HashSet<String>>> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl View<'_> {
    /// What may be said of an entity; `None` if not even its name. A name needs one current note
    /// in the scope, or a relation that is shown (`related`). Its type and description are merged
    /// from all of its notes, so they need more.
    pub(in crate::memory) fn nameable(
        &self,
        entity: &Entity,
        related: bool,
    ) -> Result<Option<EntityLine>, Error> {
        let mut lines = self.graph_lines(std::slice::from_ref(entity), &[], &[], None)?;
        if let Some(line) = lines.entities.pop() {
            return Ok(Some(line));
        }
        let mut notes = Vec::new();
        for name in &entity.sources.names {
            if let Some(record) = self.identify(name, "")?
                && self.state_by_links(&record.note)? == State::Current
                && !record.note.is_retraction()
            {
                notes.push(record.note.id);
            }
        }
        Ok((related || !notes.is_empty()).then(|| EntityLine {
            name: entity.name.clone(),
            kind: String::new(),
            said: Said {
                descriptions: Vec::new(),
                notes,
                may_be_outdated: false,
            },
        }))
    }
}
