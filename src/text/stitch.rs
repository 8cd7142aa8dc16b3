//! Puts LightRAG's overlapping chunks of one document back together.

use std::collections::{HashMap, HashSet};

/// Fewer bytes in common may be chance. LightRAG's default overlap is 100 tokens.
const SHORTEST_OVERLAP: usize = 32;
const LONGEST_OVERLAP: usize = 4096;
/// When more chunks than this begin alike, the text repeats too much to tell their order.
const MOST_ALIKE: usize = 8;

/// Joins chunks, each with its position if known, into runs without overlap, in reading order as
/// far as it can be told. A gap lies between runs. Where repetitive text leaves a joint in doubt,
/// the chunks stay apart: a wrong joint would be text that nobody wrote. `length` is the
/// document's, in characters, if these are all of its chunks.
pub fn stitch(mut chunks: Vec<(Option<u32>, String)>, length: Option<usize>) -> Vec<String> {
    chunks.sort_by_key(|&(position, _)| (position.is_none(), position));
    let mut seen = HashSet::new();
    let chunks: Vec<Chunk> = chunks
        .iter()
        .map(|(position, text)| Chunk {
            position: *position,
            text: without_broken_ends(text),
        })
        .filter(|&chunk| !chunk.text.is_empty() && seen.insert(chunk))
        .collect();
    let held: usize = chunks.iter().map(|chunk| chunk.text.chars().count()).sum();
    let are_placed = (0..)
        .zip(&chunks)
        .all(|(at, chunk)| chunk.position == Some(at));
    // If they fit into the document side by side, what looks like an overlap is a repetition.
    let (chunks, mut joints) = if are_placed && length.is_some_and(|length| held <= length) {
        let joints = (1..chunks.len()).map(|next| (next - 1, Joint { next, overlap: 0 }));
        (chunks.clone(), joints.collect())
    } else {
        let chunks = without_repeated_tails(&chunks);
        let joints = joints(&chunks);
        (chunks, joints)
    };
    let spaced = trimmed_joints(&chunks, &joints, length);
    let continuations: HashSet<usize> = joints.values().map(|joint| joint.next).collect();
    let mut unused: Vec<Option<&str>> = chunks.iter().map(|chunk| Some(chunk.text)).collect();
    let mut take = |at: usize| unused.get_mut(at).and_then(Option::take);
    // The second pass picks up chunks that continue each other in a circle.
    let starts = (0..chunks.len())
        .filter(|at| !continuations.contains(at))
        .chain(0..chunks.len());
    let mut runs = Vec::new();
    for mut at in starts {
        let Some(first) = take(at) else { continue };
        let mut run = first.to_owned();
        while let Some(joint) = joints.remove(&at)
            && let Some(text) = take(joint.next)
        {
            if spaced.contains(&at) {
                let is_in_sentence = run.ends_with(|c: char| c.is_alphanumeric() || c == ',');
                run.push(if is_in_sentence { ' ' } else { '\n' });
            }
            run.extend(text.get(joint.overlap..));
            at = joint.next;
        }
        runs.push(run);
    }
    runs
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Chunk<'a> {
    position: Option<u32>,
    text: &'a str,
}

struct Joint {
    next: usize,
    overlap: usize,
}

/// Chunks are cut between tokens, which may be inside a character.
fn without_broken_ends(text: &str) -> &str {
    text.trim_matches(|edge: char| edge == char::REPLACEMENT_CHARACTER || edge.is_whitespace())
}

/// A document's last chunk may lie wholly inside the overlap of the one before.
fn without_repeated_tails<'a>(chunks: &[Chunk<'a>]) -> Vec<Chunk<'a>> {
    let last = chunks.iter().rfind(|chunk| chunk.position.is_some());
    let shortest = chunks.iter().min_by_key(|chunk| chunk.text.len());
    let is_repeated = |tail: &Chunk| {
        let may_be_last = Some(tail) == last || (tail.position.is_none() && Some(tail) == shortest);
        may_be_last
            && chunks
                .iter()
                .any(|other| other.text.len() > tail.text.len() && other.text.ends_with(tail.text))
    };
    chunks
        .iter()
        .filter(|chunk| !is_repeated(chunk))
        .copied()
        .collect()
}

/// For each chunk, the one that surely continues it.
fn joints(chunks: &[Chunk]) -> HashMap<usize, Joint> {
    let mut by_opening: HashMap<&[u8], Vec<(usize, &Chunk)>> = HashMap::new();
    for (at, chunk) in chunks.iter().enumerate() {
        if let Some(opening) = chunk.text.as_bytes().get(..SHORTEST_OVERLAP) {
            by_opening.entry(opening).or_default().push((at, chunk));
        }
    }
    let mut joints = HashMap::new();
    let mut claims: HashMap<usize, usize> = HashMap::new();
    for (at, chunk) in chunks.iter().enumerate() {
        let joint = match chunks.get(at + 1) {
            Some(next)
                if chunk.position.is_some()
                    && next.position == chunk.position.and_then(|own| own.checked_add(1))
                    && next.position.is_some() =>
            {
                let mut overlaps =
                    tails(chunk.text).filter(|tail| next.text.as_bytes().starts_with(tail));
                let longest = overlaps.next().map_or(0, <[u8]>::len);
                let is_in_doubt = overlaps.next().is_some();
                (!is_in_doubt).then_some(Joint {
                    next: at + 1,
                    overlap: longest,
                })
            }
            _ => only_continuation(at, chunk, &by_opening),
        };
        if let Some(joint) = joint {
            *claims.entry(joint.next).or_default() += 1;
            joints.insert(at, joint);
        }
    }
    joints.retain(|_, joint| claims.get(&joint.next) == Some(&1));
    joints
}

fn only_continuation(
    at: usize,
    chunk: &Chunk,
    by_opening: &HashMap<&[u8], Vec<(usize, &Chunk)>>,
) -> Option<Joint> {
    let mut joints = tails(chunk.text).flat_map(|tail| {
        let alike = tail
            .get(..SHORTEST_OVERLAP)
            .and_then(|opening| by_opening.get(opening));
        alike
            .filter(|alike| alike.len() <= MOST_ALIKE)
            .into_iter()
            .flatten()
            .filter(move |(next, other)| {
                let both_are_placed = chunk.position.and(other.position).is_some();
                *next != at && !both_are_placed && other.text.as_bytes().starts_with(tail)
            })
            .map(|&(next, _)| Joint {
                next,
                overlap: tail.len(),
            })
    });
    let longest = joints.next()?;
    joints.next().is_none().then_some(longest)
}

/// With no overlap, a cut may be inside a word, or at white space that LightRAG then trimmed. The
/// document's length tells how many are of the second kind, and its other words tell which.
fn trimmed_joints(
    chunks: &[Chunk],
    joints: &HashMap<usize, Joint>,
    length: Option<usize>,
) -> HashSet<usize> {
    let is_break = |c: char| !c.is_alphanumeric();
    let mut words = HashSet::new();
    let (mut cuts, mut held) = (Vec::new(), 0);
    for (at, chunk) in chunks.iter().enumerate() {
        held += chunk.text.chars().count();
        if let Some(joint) = joints.get(&at)
            && let Some(next) = chunks.get(joint.next)
        {
            match next.text.get(..joint.overlap).unwrap_or_default() {
                "" => cuts.push((at, chunk.text, next.text)),
                shared => held -= shared.chars().count(),
            }
        }
    }
    for chunk in chunks.iter().filter(|_| !cuts.is_empty()) {
        let inner = chunk.text.trim_matches(char::is_alphanumeric);
        words.extend(inner.split(is_break).filter(|word| !word.is_empty()));
    }
    let likelihood = |before: &str, after: &str| {
        let end = before.rsplit(is_break).next().unwrap_or_default();
        let start = after.split(is_break).next().unwrap_or_default();
        if end.is_empty() || start.is_empty() {
            let closes = after.starts_with(['.', ',', ';', ':', '!', '?', ')']);
            return if closes { 0 } else { 3 };
        }
        match words.contains(format!("{end}{start}").as_str()) {
            true => 0,
            false => 1 + u8::from(words.contains(end)) + u8::from(words.contains(start)),
        }
    };
    let mut cuts: Vec<_> = (cuts.into_iter())
        .map(|(at, before, after)| (likelihood(before, after), at))
        .collect();
    cuts.sort_unstable_by(|a, b| b.cmp(a));
    let likely = |least: u8| cuts.iter().filter(|cut| cut.0 >= least).count();
    let trimmed = length.map_or(likely(2), |length| {
        length.saturating_sub(held).min(likely(1))
    });
    cuts.iter().take(trimmed).map(|cut| cut.1).collect()
}

/// The ends of `text` that could be an overlap, longest first.
fn tails(text: &str) -> impl Iterator<Item = &[u8]> {
    (SHORTEST_OVERLAP..=text.len().min(LONGEST_OVERLAP))
        .rev()
        .filter_map(|length| text.as_bytes().get(text.len() - length..))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cuts bytes as LightRAG cuts tokens: with overlap, through characters, and trimmed.
    fn chunks(text: &str, placed: bool) -> Vec<(Option<u32>, String)> {
        let chunk = |start: usize| {
            String::from_utf8_lossy(&text.as_bytes()[start..text.len().min(start + 500)])
        };
        (0..)
            .zip((0..text.len()).step_by(401))
            .map(|(at, start)| (placed.then_some(at), chunk(start).trim().to_owned()))
            .collect()
    }

    fn document(words: usize) -> String {
        (0..words)
            .map(|number| format!("слово{number}"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn shuffled_chunks_give_the_document_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for words in 1..200 {
            for placed in [true, false] {
                let mut chunks = chunks(&document(words), placed);
                chunks.push(chunks[0].clone());
                random.shuffle(&mut chunks);
                assert_eq!(
                    stitch(chunks, None),
                    [document(words)],
                    "{words} words, placed: {placed}"
                );
            }
        }
    }

    #[test]
    fn chunks_with_no_overlap_are_joined_as_they_were_cut() {
        for parts in [
            &["the cache is Re", "dis"][..],
            &["the cache is ", "Redis"],
            &["the cache is Redis.\n", "the queue is Kaf", "ka"],
            &[
                "the old cache is ",
                "old and the new ca",
                "che is Redis",
                ", they say",
            ],
        ] {
            let text = parts.concat();
            let chunks = (0..)
                .zip(parts)
                .map(|(at, part)| (Some(at), part.trim().to_owned()));
            assert_eq!(stitch(chunks.collect(), Some(text.len())), [text]);
        }
    }

    #[test]
    fn a_missing_chunk_leaves_a_gap() {
        let text = document(200);
        for placed in [true, false] {
            let mut chunks = chunks(&text, placed);
            chunks.remove(2);
            let runs = stitch(chunks, None);
            assert_eq!(runs.len(), 2);
            assert!(text.starts_with(&runs[0]) && text.ends_with(&runs[1]));
        }
    }

    #[test]
    fn repetitive_text_is_not_joined_wrongly() {
        let text: String = (0..8)
            .map(|step| format!("step {step}\n{}", "retrying\n".repeat(40)))
            .collect();
        for placed in [true, false] {
            for run in stitch(chunks(&text, placed), None) {
                assert!(text.contains(&run), "{run}");
            }
        }
    }
}
