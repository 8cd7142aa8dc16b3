//! Gathers a pool on two cores: by words on one, while the other embeds the question.

use chrono::{DateTime, Utc};

use super::filter::Projects;
use super::pool::Pool;
use super::question::Question;
use super::sources::meaning::Sense;
use crate::embed::Embedding;
use crate::error::Error;
use crate::store::ReadPriority::{InOrder, Next};
use crate::truth::Journal;

/// As [`Pool::gather`]. `embedding` stores the vectors that are still to be made, and may have the
/// question's own among them.
pub async fn gather_side_by_side(
    journal: &Journal,
    as_of: Option<DateTime<Utc>>,
    question: Question,
    embedding: impl Future<Output = Option<Embedding>>,
) -> Result<Pool, Error> {
    let project = match &question.filter.projects {
        Projects::Only(project) => Some(project.clone()),
        Projects::All | Projects::WithCommon(_) => None,
    };
    let (mut embedded, its_project) = (question.clone(), project.clone());
    let sense = async {
        embedded.embedding = embedding.await.or(embedded.embedding);
        let sense = journal.read_as_of(InOrder, as_of, move |it| Sense::of(it, &embedded));
        sense.await
    };
    let pool = journal.read_as_of(InOrder, as_of, move |snapshot| {
        snapshot.look_from(its_project.as_ref());
        Pool::by_words(snapshot, question)
    });
    let (sense, pool) = tokio::join!(sense, pool);
    let (sense, pool) = (sense?, pool?);
    let whole = journal.read_as_of(Next, as_of, move |snapshot| {
        snapshot.look_from(project.as_ref());
        pool.with_meaning(snapshot, sense)
    });
    whole.await
}
