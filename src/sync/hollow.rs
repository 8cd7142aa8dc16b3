//! Before 1.5.7, LightRAG writes `processed` to the disk and only then the document's chunks. A
//! kill between the two leaves a hollow document, which is listed for ever and never found.

use super::{Error, REQUEST_TIMEOUT, Syncer};
use crate::lightrag::{Mode, Retrieval};
use crate::store::Job;

const FIRST_SAFE_VERSION: [u32; 3] = [1, 5, 7];
/// Most of a first chunk, which is then the nearest thing to the query.
const PROBE_CHARS: usize = 3000;
const PROBE_CHUNKS: usize = 50;

impl Syncer {
    /// Whether a search for the processed note's own text fails to find it.
    pub(super) async fn is_hollow(&self, job: &Job) -> Result<bool, Error> {
        let asked = job.clone();
        let payload = self.store.read(move |reader| reader.payload(&asked));
        // A tombstone does its work by its name alone.
        let Some((note, text)) = payload.await?.filter(|(note, _)| !note.forgotten) else {
            return Ok(false);
        };
        let version = self.client.health(REQUEST_TIMEOUT).await?.version;
        if version.is_some_and(|version| stores_chunks_first(&version)) {
            return Ok(false);
        }
        let probe = Retrieval {
            query: note.body(&text).chars().take(PROBE_CHARS).collect(),
            mode: Mode::Naive,
            keywords: None,
            chunks: PROBE_CHUNKS,
            graph_items: 1,
            graph_tokens: 1,
        };
        let found = self.client.retrieve(&probe, REQUEST_TIMEOUT).await?;
        Ok(found.chunks.iter().all(|chunk| chunk.name != note.name))
    }
}

fn stores_chunks_first(version: &str) -> bool {
    let numbers = version.split(|c: char| !c.is_ascii_digit());
    (numbers.filter_map(|number| number.parse::<u32>().ok())).ge(FIRST_SAFE_VERSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_by_their_numbers() {
        let safe = ["1.4.16", "v1.5.4", "", "1.5.7", "v1.5.10", "2.0"].map(stores_chunks_first);
        assert_eq!(safe, [false, false, false, true, true, true]);
    }
}
