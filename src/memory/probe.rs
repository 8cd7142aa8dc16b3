//! Checks that go further than `status`, because they write.

use std::time::Duration;

use super::{Delivery, Draft, Error, Memory, SearchMode, SearchRequest};
use crate::note::{Note, NoteId};
use crate::server::lightrag::Retrieval;

/// Always the same, so that a probe left by a killed run is taken up and deleted by the next one.
const TEXT: &str = "This probe note checks that the memory saves, finds and deletes notes.";
const SOURCE: &str = "doctor-probe";
const POLL: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Probe {
    pub id: NoteId,
    pub search: ProbeSearch,
    /// `Deleted` or `Local` once it is gone.
    pub deletion: Result<Delivery, Error>,
}

#[derive(Debug)]
pub enum ProbeSearch {
    /// Here, and by LightRAG if there is one.
    Found,
    NotFound,
    NotIndexed(Delivery),
    Interrupted,
    Failed(Error),
}

/// Saves a note, finds it and forgets it. Indexing and deletion each get `patience`. The note
/// is forgotten whatever happens, and the outbox finishes a deletion that takes longer.
pub async fn probe(
    memory: &Memory,
    patience: Duration,
    interrupted: impl Future<Output = ()>,
) -> Result<Probe, Error> {
    let id = save_probe(memory, false).await?;
    let search = tokio::select! {
        search = find_probe(memory, id, patience) => search.unwrap_or_else(ProbeSearch::Failed),
        () = interrupted => ProbeSearch::Interrupted,
    };
    let patience = if matches!(search, ProbeSearch::Interrupted) {
        Duration::ZERO
    } else {
        patience
    };
    let deletion = async {
        memory.erase_all(vec![id], false).await?;
        deliver_patiently(memory, id, patience).await
    };
    Ok(Probe {
        id,
        search,
        deletion: deletion.await,
    })
}

/// The same with a note that never leaves this machine, and so costs the server nothing.
pub async fn probe_locally(memory: &Memory) -> Result<bool, Error> {
    let id = save_probe(memory, true).await?;
    let found = is_found_locally(memory, id).await;
    memory.erase_all(vec![id], false).await?;
    found
}

async fn save_probe(memory: &Memory, private: bool) -> Result<NoteId, Error> {
    let draft = Draft {
        text: TEXT.to_owned(),
        source: Some(SOURCE.to_owned()),
        private,
        ..Draft::default()
    };
    Ok(memory.save(draft).await?.note.id)
}

async fn is_found_locally(memory: &Memory, id: NoteId) -> Result<bool, Error> {
    let request = SearchRequest {
        query: TEXT.to_owned(),
        mode: Some(SearchMode::Instant),
        ..SearchRequest::default()
    };
    let notes = memory.search(request).await?.findings.notes;
    Ok(notes.iter().any(|found| found.summary.note.id == id))
}

async fn find_probe(memory: &Memory, id: NoteId, patience: Duration) -> Result<ProbeSearch, Error> {
    let mut found = is_found_locally(memory, id).await?;
    if let Some(remote) = memory.remote().filter(|_| found) {
        match deliver_patiently(memory, id, patience).await? {
            Delivery::Indexed => {}
            other => return Ok(ProbeSearch::NotIndexed(other)),
        }
        let retrieval = Retrieval::naive(TEXT.to_owned(), 20);
        let reply = remote.client.retrieve(&retrieval, remote.timeout).await?;
        found = reply
            .chunks
            .iter()
            .any(|chunk| Note::from_name(&chunk.name, &chunk.id).id == id);
    }
    Ok(if found {
        ProbeSearch::Found
    } else {
        ProbeSearch::NotFound
    })
}

async fn deliver_patiently(
    memory: &Memory,
    id: NoteId,
    patience: Duration,
) -> Result<Delivery, Error> {
    let started = tokio::time::Instant::now();
    loop {
        let delivery = memory.deliver_once(id).await?;
        let is_over = matches!(
            delivery,
            Delivery::Local | Delivery::Indexed | Delivery::Deleted
        );
        if is_over || started.elapsed() >= patience {
            return Ok(delivery);
        }
        tokio::time::sleep(POLL).await;
    }
}
