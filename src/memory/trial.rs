//! The judge's candidates with their features, for the script that fits its weights.

use serde::{Deserialize, Serialize};

use super::subject::question_of;
use crate::error::Error;
use crate::find::{Filter, Pool, Question, SearchRequest, SearchSettings, retrieval};
use crate::note::NoteId;
use crate::server::remote::Remote;
use crate::truth::{Journal, Snapshot, is_held_here};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trial {
    pub query: String,
    /// The question is this note, as at its save.
    pub note: Option<NoteId>,
    /// The question is a prompt, as the hook takes it.
    pub is_prompt: bool,
    /// Notes to pass over, as if they had never been saved.
    pub without: Vec<NoteId>,
}

#[derive(Serialize)]
pub struct Tried {
    pub id: NoteId,
    pub text: String,
    pub has_vector: bool,
    pub features: Vec<f32>,
}

/// It waits for LightRAG if there is one.
pub async fn try_out(
    journal: &Journal,
    remote: Option<&Remote>,
    settings: SearchSettings,
    trial: Trial,
) -> Result<Vec<Tried>, Error> {
    let request = SearchRequest {
        query: trial.query.clone(),
        max_chars: 4000,
        ..SearchRequest::default()
    };
    let mut chunks = Vec::new();
    if let Some(remote) = remote.filter(|_| trial.note.is_none() && !trial.is_prompt) {
        let query = trial.query.clone();
        let is_held_here = journal.read(move |it| is_held_here(it, &query)).await?;
        let retrieval = retrieval(
            &request,
            settings.mode,
            settings,
            journal.access(),
            is_held_here,
        );
        chunks = remote
            .client
            .retrieve(&retrieval, remote.timeout)
            .await?
            .chunks;
    }
    let look = move |snapshot: &mut Snapshot<'_>| {
        let mut question = match snapshot.records(trial.note, 1)?.first() {
            Some(record) => question_of(snapshot, record)?,
            None if trial.is_prompt => Question::about(&trial.query, Filter::here(snapshot)),
            None => Question::asked(snapshot, &trial.query, &[], Filter::default())?,
        };
        question.filter.except.extend(&trial.without);
        let mut pool = Pool::gather(snapshot, question)?;
        pool.add_chunks(snapshot, &chunks)?;
        let candidates = pool.judge(snapshot)?.candidates.into_iter();
        let tried = candidates.filter_map(|candidate| {
            Some(Tried {
                id: pool.record_of(&candidate)?.note.id,
                text: pool.passage_of(&candidate)?.0,
                has_vector: candidate.closeness.is_some(),
                features: candidate.features.values().into(),
            })
        });
        Ok(tried.collect())
    };
    journal.read(look).await
}
