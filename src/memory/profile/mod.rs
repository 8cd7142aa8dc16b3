//! What the memory knows about: counts from the catalogue, and a sample of the graph.

mod summary;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;
use tokio::time::Instant;

pub use summary::Summary;

use super::graph::{GraphGap, Inquiry};
use super::validity::Moment;
use super::view::View;
use super::{Caveat, EntityLine, Error, Memory, State};
use crate::lightrag::{Counts, Subgraph};
use crate::store::RecordFilter;

/// How many of the best-connected entities are read.
const SAMPLED_ENTITIES: usize = 300;
/// The counts come from the catalogue, so it is listed again when older than this.
const CATALOGUE_AGE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub struct Profile {
    pub census: Census,
    /// How far LightRAG has got with its documents. `None` until it has been listed, or for a past moment.
    pub documents: Option<Counts>,
    pub graph: Result<GraphSample, GraphGap>,
    pub caveats: Vec<Caveat>,
}

/// Every note that may be seen. Only `superseded` counts those that are no longer true.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Census {
    pub current: u64,
    pub scheduled: u64,
    pub superseded: u64,
    /// Notes left out because they cannot be placed before the moment asked for.
    pub undated: u64,
    /// The dates of the oldest and the newest current note.
    pub span: Option<(NaiveDate, NaiveDate)>,
    /// By their current notes.
    pub projects: Vec<Tally>,
}

/// Lists of these have the commonest first.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    pub name: String,
    pub count: u64,
}

#[derive(Debug)]
pub struct GraphSample {
    /// The best connected first.
    pub entities: Vec<EntityLine>,
    pub relations: usize,
    pub kinds: Vec<Tally>,
    pub keywords: Vec<Tally>,
    /// It is the whole graph, and no sample.
    pub whole: bool,
    pub undated: usize,
}

impl Memory {
    pub async fn profile(self: &Arc<Self>, as_of: Option<DateTime<Utc>>) -> Result<Profile, Error> {
        let inquiry = Inquiry::new(self, as_of, Instant::now());
        let catalogue = async {
            if let Ok(server) = inquiry.server() {
                server
                    .syncer
                    .freshen_catalogue(CATALOGUE_AGE, self.settings.search_deadline)
                    .await;
            }
        };
        let sample = inquiry.in_time(async {
            let graph = inquiry.subgraph("*", 1, SAMPLED_ENTITIES).await?;
            // A part of the graph does not show how well connected its entities are.
            let order = match graph.truncated {
                true => inquiry.popular_labels(SAMPLED_ENTITIES).await?,
                false => Vec::new(),
            };
            Ok((graph, Arc::new(order)))
        });
        let ((), sample) = tokio::join!(catalogue, sample);
        let sample = sample?;
        let look = move |view: &View<'_>| {
            let counted = as_of.is_none() && view.reader.listed_at()?.is_some();
            let documents = counted.then(|| view.reader.document_counts()).transpose()?;
            Ok(Profile {
                census: view.census()?,
                documents: documents.map(|[waiting, indexing, processed, failed]| Counts {
                    waiting,
                    indexing,
                    processed,
                    failed,
                }),
                graph: match sample {
                    Ok((graph, order)) => Ok(view.sample(&graph, &order)?),
                    Err(gap) => Err(gap),
                },
                caveats: view.catalogue_caveat()?.into_iter().collect(),
            })
        };
        match inquiry.view(look).await? {
            // Counts from a blank journal would tell of an empty memory.
            (_, Some(trouble)) => Err(trouble.into()),
            (profile, None) => {
                if as_of.is_none() {
                    self.keep_summary(&profile.census).await;
                }
                Ok(profile)
            }
        }
    }
}

impl View<'_> {
    fn census(&self) -> Result<Census, Error> {
        let (mut census, mut projects) = (Census::default(), BTreeMap::new());
        let in_the_past = matches!(self.moment, Moment::AsOf(_));
        self.reader
            .each_record(&RecordFilter::default(), |record| {
                let note = &record.note;
                match self.state(&record)? {
                    State::Forgotten | State::Missing => {}
                    _ if note.is_retraction() => {}
                    _ if in_the_past && !self.moment.has_reached(note) => {
                        census.undated += u64::from(note.date.is_none());
                    }
                    State::Scheduled => census.scheduled += 1,
                    State::Superseded => census.superseded += 1,
                    State::Current => {
                        census.current += 1;
                        if let Some(project) = &note.project {
                            *projects.entry(project.to_string()).or_default() += 1;
                        }
                        if let Some(day) = note.date.map(|date| date.date_naive()) {
                            let (first, last) = census.span.unwrap_or((day, day));
                            census.span = Some((first.min(day), last.max(day)));
                        }
                    }
                }
                Ok::<_, Error>(ControlFlow::Continue(()))
            })?;
        Ok(Census {
            projects: commonest_first(projects),
            ..census
        })
    }

    /// `order` ranks the entities, if the graph is too large to be read whole.
    fn sample(&self, graph: &Subgraph, order: &[String]) -> Result<GraphSample, Error> {
        let lines = self.graph_lines(&[], &graph.relations, &[], None)?;
        let mut degrees: HashMap<&str, usize> = HashMap::new();
        for (one, other) in lines.relations.iter().map(|relation| &relation.ends) {
            *degrees.entry(one).or_default() += 1;
            *degrees.entry(other).or_default() += 1;
        }
        let mut entities = Vec::new();
        for entity in &graph.entities {
            entities.extend(self.nameable(entity, degrees.contains_key(entity.name.as_str()))?);
        }
        entities.sort_by_cached_key(|entity| {
            let place = order
                .iter()
                .position(|label| *label == entity.name)
                .unwrap_or(usize::MAX);
            (
                place,
                Reverse(degrees.get(entity.name.as_str()).copied()),
                entity.name.clone(),
            )
        });
        Ok(GraphSample {
            kinds: tally(entities.iter().map(|entity| &entity.kind)),
            keywords: tally(
                lines
                    .relations
                    .iter()
                    .flat_map(|relation| &relation.keywords),
            ),
            relations: lines.relations.len(),
            whole: !graph.truncated,
            undated: lines.undated,
            entities,
        })
    }
}

fn tally<'a>(words: impl Iterator<Item = &'a String>) -> Vec<Tally> {
    let mut counts = BTreeMap::new();
    for word in words.filter(|word| !word.is_empty()) {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
    commonest_first(counts)
}

fn commonest_first(counts: BTreeMap<String, u64>) -> Vec<Tally> {
    let mut tallies: Vec<Tally> = counts
        .into_iter()
        .map(|(name, count)| Tally { name, count })
        .collect();
    tallies.sort_by_key(|tally| Reverse(tally.count));
    tallies
}
