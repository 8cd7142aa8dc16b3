//! Puts one search's findings together, from the local index and from LightRAG's reply if it came.

use chrono::{TimeDelta, Utc};

use super::hits::Hits;
use super::{Caveat, Findings, SearchRequest};
use crate::lightrag::Retrieved;
use crate::memory::graph_lines::source_names;
use crate::memory::view::View;
use crate::memory::{Error, Notice};
use crate::note::Project;
use crate::text::Query;

/// After this long without a listing, what other machines superseded may be shown as current.
const CATALOGUE_OVERDUE: TimeDelta = TimeDelta::minutes(10);
const MOSTLY_UNKNOWN: f32 = 0.6;

pub struct Composed {
    pub findings: Findings,
    /// What this machine's copy of the server lacks.
    pub caveats: Vec<Caveat>,
    pub index_is_empty: bool,
}

impl View<'_> {
    /// `hits` are looked up here unless the race has done that.
    pub(super) fn compose(
        &mut self,
        request: &SearchRequest,
        hits: Option<&Hits>,
        reply: Option<&Retrieved>,
    ) -> Result<Composed, Error> {
        let nothing = Retrieved::default();
        let Retrieved {
            chunks,
            entities,
            relations,
        } = reply.unwrap_or(&nothing);
        let names = chunks.iter().map(|chunk| chunk.name.as_str());
        self.learn(names.chain(source_names(entities, relations)))?;
        let query = Query::new(&request.query, &request.keywords);
        let project = request.project.as_ref();
        let hits = match hits {
            Some(hits) => hits,
            None => &self.hits(&query, project)?,
        };
        let mut findings = self.find(&query, hits, chunks, project)?;
        findings.graph = self.graph_lines(entities, relations, chunks, project)?;
        findings.notices = self.notices()?;
        if self.reader.journal_is_empty()? {
            let journals = Some(self.other_journals()).filter(|journals| !journals.is_empty());
            findings
                .notices
                .extend(journals.map(|journals| Notice::OtherJournals { journals }));
        }
        let mut caveats = self.index_caveats()?;
        // The index can vouch for this only if it is whole, and it knows words outside the scope.
        if caveats.is_empty()
            && hits.unknown_share > MOSTLY_UNKNOWN
            && !findings.excerpts.is_empty()
            && !self.memory.settings.scope.is_limited()
        {
            caveats.push(Caveat::WeakMatch);
        }
        caveats.retain(|caveat| reply.is_none() || !matches!(caveat, Caveat::PartialMirror { .. }));
        Ok(Composed {
            findings,
            caveats,
            index_is_empty: self.reader.index_is_empty()?,
        })
    }

    /// The local index alone, for callers that add their own part from LightRAG.
    pub(in crate::memory) fn find_locally(
        &self,
        query: &str,
        project: Option<&Project>,
    ) -> Result<Findings, Error> {
        let query = Query::new(query, &[]);
        self.find(&query, &self.hits(&query, project)?, &[], project)
    }

    /// What a reply from the local index alone may lack.
    pub(in crate::memory) fn index_caveats(&self) -> Result<Vec<Caveat>, Error> {
        if self.memory.server.is_none() {
            return Ok(Vec::new());
        }
        let (whole, documents) = self.reader.mirrored_share()?;
        let whole = self.memory.settings.mirror_limit.map_or(0, |_| whole);
        let partial = (whole < documents).then_some(Caveat::PartialMirror { whole, documents });
        Ok(partial
            .into_iter()
            .chain(self.catalogue_caveat()?)
            .collect())
    }

    pub(in crate::memory) fn catalogue_caveat(&self) -> Result<Option<Caveat>, Error> {
        let overdue = |at| Utc::now() - at > CATALOGUE_OVERDUE;
        let behind = self.memory.server.is_some() && self.reader.listed_at()?.is_none_or(overdue);
        Ok(behind.then_some(Caveat::CatalogueBehind))
    }
}
