//! LightRAG as a source: what it is asked, and where its chunks stand in the notes.

use std::collections::HashSet;

use super::{Extent, Span};
use crate::error::Error;
use crate::find::filter::Filter;
use crate::find::request::{SearchRequest, SearchSettings};
use crate::server::lightrag::{Chunk, Keywords, Mode, Retrieval};
use crate::store::Record;
use crate::text;
use crate::truth::{Access, Snapshot};

const PROBE_CHARS: usize = 40;

/// What is asked for when LightRAG is only a second opinion. Its time grows with each of them.
const FEW_CHUNKS: usize = 5;
const FEW_GRAPH_ITEMS: usize = 4;
const FEW_GRAPH_TOKENS: usize = 400;

/// With `is_held_here`, this machine can search all of the server's notes by meaning.
pub fn retrieval(
    request: &SearchRequest,
    mode: Mode,
    settings: SearchSettings,
    access: &Access,
    is_held_here: bool,
) -> Retrieval {
    let given: Vec<String> = request
        .keywords
        .iter()
        .filter(|word| !word.trim().is_empty())
        .cloned()
        .collect();
    let keywords = if !given.is_empty() {
        Some(Keywords {
            high: given.clone(),
            low: given,
        })
    } else if settings.server_keywords {
        None
    } else {
        let high = text::keywords(&request.query);
        // A low-level keyword that names a hub makes LightRAG load all its edges. Mix finds
        // entities through their relations as well, and the mirror finds exact names.
        let by_name = matches!(mode, Mode::Local | Mode::Hybrid) || !settings.has_mirror;
        Some(Keywords {
            low: if by_name { high.clone() } else { Vec::new() },
            high,
        })
    };
    let filtered = request.is_filtered() || access.scope.is_limited();
    // Without a mirror, or behind a filter, LightRAG's chunks are all there is to choose from.
    let breadth = if filtered || !settings.has_mirror {
        2
    } else {
        1
    };
    let full = Retrieval {
        query: request.query.clone(),
        mode,
        keywords,
        // Only passages of a chunk are shown, about 200 characters at the least.
        chunks: (request.max_chars / 200).clamp(5, 20) * breadth,
        graph_items: (request.max_chars / 1000).clamp(3, 10),
        graph_tokens: (request.max_chars / 16).clamp(300, 1000),
        rerank: settings.rerank,
    };
    // Whoever names a graph mode wants the graph.
    match is_held_here && !filtered && matches!(mode, Mode::Mix | Mode::Naive) {
        true => Retrieval {
            chunks: FEW_CHUNKS,
            graph_items: full.graph_items.min(FEW_GRAPH_ITEMS),
            graph_tokens: full.graph_tokens.min(FEW_GRAPH_TOKENS),
            ..full
        },
        false => full,
    }
}

pub fn spans(
    snapshot: &Snapshot<'_>,
    chunks: &[Chunk],
    filter: &Filter,
) -> Result<Vec<Span>, Error> {
    let (mut spans, mut seen) = (Vec::new(), HashSet::new());
    for chunk in chunks.iter().filter(|c| seen.insert((&c.name, &c.text))) {
        let Some(mut record) = snapshot.identify(&chunk.name, &chunk.id)? else {
            continue;
        };
        if record.key.is_none() {
            record.note.read_header(&chunk.text);
        }
        if !filter.admits(snapshot, &record)? {
            continue;
        }
        spans.push(Span {
            extent: extent(snapshot, &record, chunk)?,
            server: 1.0 / (1 + spans.len()) as f32,
            is_about_file: false,
            record,
        });
    }
    Ok(spans)
}

/// The chunk's place in the local text, or the chunk itself if it has none.
fn extent(snapshot: &Snapshot<'_>, record: &Record, chunk: &Chunk) -> Result<Extent, Error> {
    let text = record.note.text_of(&chunk.text);
    // The journal is the truth, even where LightRAG changed the text beyond recognition.
    let Some(start) = locate(snapshot, record, &text)?.or(record.in_journal.then_some(0)) else {
        let position = chunk.position;
        return Ok(Extent::Chunk { position, text });
    };
    let (mut end, mut covered) = (start, 0);
    while end < record.blocks && (end == start || covered < text.len()) {
        let block = snapshot.blocks(record, end..end + 1)?.pop();
        (end, covered) = (end + 1, covered + block.map_or(0, |block| block.text.len()));
    }
    Ok(Extent::Blocks(start..end))
}

/// The block in which a chunk starts. One probe may straddle two blocks, so there are two.
fn locate(snapshot: &Snapshot<'_>, record: &Record, chunk: &str) -> Result<Option<u32>, Error> {
    let Some(key) = record.key.filter(|_| snapshot.has_whole_text(record)) else {
        return Ok(None);
    };
    for skip in [0, PROBE_CHARS] {
        let probe: String = chunk.chars().skip(skip).take(PROBE_CHARS).collect();
        let probe = probe.trim();
        if !probe.is_empty()
            && let Some(position) = snapshot.reader().index().block_containing(key, probe)?
        {
            return Ok(Some(position));
        }
    }
    Ok(None)
}
