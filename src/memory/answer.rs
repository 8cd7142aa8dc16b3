//! LightRAG's own answer, checked against what is still true.

use std::sync::Arc;

use serde::Serialize;

use super::error::{ensure_length, ensure_not_blank};
use super::search::MAX_QUERY_CHARS;
use super::{Error, Memory, NoteSummary, State};
use crate::lightrag::Mode;
use crate::note::NoteId;

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Answer {
    Given {
        text: String,
        /// A superseded one among them makes the answer doubtful.
        sources: Vec<NoteSummary>,
        /// Notes that LightRAG has not indexed, and so could not use.
        undelivered: u64,
        /// The journal could not be read, so the sources' states are not known.
        unchecked: bool,
    },
    NoMatch {
        undelivered: u64,
    },
    /// It rests on notes that are forgotten and not yet deleted.
    Withheld {
        forgotten: Vec<NoteId>,
    },
}

impl Memory {
    pub async fn answer(
        self: &Arc<Self>,
        query: &str,
        mode: Option<Mode>,
    ) -> Result<Answer, Error> {
        if self.settings.scope.is_limited() {
            return Err(Error::NotInScopedMemory);
        }
        ensure_not_blank("query", query)?;
        ensure_length("query", query, MAX_QUERY_CHARS)?;
        let server = self.server.as_ref().ok_or(Error::NoServer)?;
        let mode = mode.unwrap_or(self.settings.search_mode);
        let timeout = self.settings.answer_timeout;
        let reply = server.client.answer(query, mode, timeout).await?;
        if reply.is_none() && mode == Mode::Naive {
            // Before 1.5.7 a dead embedder looks like no match in this mode alone.
            server
                .lanes
                .probe(Mode::Mix, self.settings.search_timeout)
                .await?;
        }
        self.freshen().await;
        let (mut answer, trouble) = (self.view_or_blank(None, move |view| {
            let undelivered = view.reader.backlog()?.notes;
            let Some(reply) = reply else {
                return Ok(Answer::NoMatch { undelivered });
            };
            view.learn(reply.sources.iter().map(String::as_str))?;
            let (mut sources, mut forgotten) = (Vec::new(), Vec::new());
            for name in reply
                .sources
                .iter()
                .filter(|name| !crate::note::is_tombstone(name))
            {
                let Some(record) = view.identify(name, "")? else {
                    continue;
                };
                match view.summary(&record)? {
                    summary if summary.state == State::Forgotten => forgotten.push(summary.note.id),
                    summary => sources.push(summary),
                }
            }
            if !forgotten.is_empty() {
                return Ok(Answer::Withheld { forgotten });
            }
            Ok(Answer::Given {
                text: reply.text,
                sources,
                undelivered,
                unchecked: false,
            })
        }))
        .await?;
        if let Answer::Given { unchecked, .. } = &mut answer {
            *unchecked = trouble.is_some();
        }
        Ok(answer)
    }
}
