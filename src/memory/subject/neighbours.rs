//! Asks the judge what else is on a note's subject, with the note as the question.

use crate::embed::Embedding;
use crate::error::Error;
use crate::find::{Filter, Findings, Pool, Projects, Question};
use crate::store::Record;
use crate::truth::{Snapshot, are_related};

/// A note of up to this many blocks is about one thing.
pub const SHORT_BLOCKS: u32 = 2;
const MOST_NEIGHBOURS: usize = 3;
/// A passage is corrected if its chance is this share of the best one's.
const NEARLY_BEST: f32 = 0.5;

pub struct Neighbour {
    pub record: Record,
    /// Of a long note, the one block that is alike.
    pub block: Option<u32>,
    pub chance: f32,
}

/// The note's opening, asked of the other current notes that hold where it does.
pub fn question_of(snapshot: &Snapshot<'_>, record: &Record) -> Result<Question, Error> {
    let blocks = snapshot.blocks(record, 0..SHORT_BLOCKS)?.into_iter();
    let opening = String::from_iter(blocks.map(|block| block.text));
    // A copy says nothing new, and would take the chance from all that does.
    let copies = snapshot.reader().journal().saved_with_text(&opening)?;
    let filter = Filter {
        projects: (record.note.project.clone())
            .map_or(Projects::All, |it| Projects::WithCommon(Some(it))),
        only_current: true,
        without_commits: true,
        except: Vec::from_iter(copies.iter().chain([record]).map(|it| it.note.id)),
        ..Filter::default()
    };
    Ok(Question {
        embedding: stored_embedding(snapshot, record)?,
        ..Question::about(&opening, filter)
    })
}

/// The open tasks that a report of finished work may close, however small their chances are.
pub fn open_tasks(snapshot: &Snapshot<'_>, record: &Record) -> Result<Vec<Neighbour>, Error> {
    let mut question = question_of(snapshot, record)?;
    question.filter.except = vec![record.note.id];
    question.filter.only_open_tasks = true;
    neighbours(snapshot, record, Pool::gather(snapshot, question)?)
}

/// The likeliest first, from a pool for [`question_of`] the note.
pub fn neighbours(
    snapshot: &Snapshot<'_>,
    record: &Record,
    mut pool: Pool,
) -> Result<Vec<Neighbour>, Error> {
    let (verdict, of_tasks) = (pool.judge(snapshot)?, pool.question.filter.only_open_tasks);
    let mut neighbours = Vec::<Neighbour>::new();
    for candidate in &verdict.candidates {
        let Some((other, (text, block))) =
            pool.record_of(candidate).zip(pool.passage_of(candidate))
        else {
            continue;
        };
        // The openings of two long notes speak for the whole of them.
        let block = block.filter(|at| *at >= SHORT_BLOCKS || record.blocks <= SHORT_BLOCKS);
        let (is_known, chance) = (
            |it: &&mut Neighbour| it.record.note.id == other.note.id,
            candidate.chance,
        );
        match neighbours.iter_mut().find(is_known) {
            Some(known) if known.block.is_none() => known.chance += chance,
            Some(_) => {}
            None if of_tasks || text.trim() != pool.question.text.trim() => {
                let record = other.clone();
                neighbours.push(Neighbour {
                    record,
                    block,
                    chance,
                });
            }
            None => {}
        }
    }
    neighbours.sort_by(|one, other| other.chance.total_cmp(&one.chance));
    let mut named = Vec::new();
    for other in neighbours {
        if named.len() < MOST_NEIGHBOURS
            && (of_tasks || other.chance >= verdict.wanted.same_subject)
            && !are_related(snapshot, &record.note, &other.record.note)?
        {
            named.push(other);
        }
    }
    Ok(named)
}

/// The sentences or lines of `document` that `correction` speaks of.
pub fn passages_concerned(
    snapshot: &Snapshot<'_>,
    document: &Record,
    correction: &str,
) -> Result<Vec<String>, Error> {
    let mut pool = Pool::of_note(
        snapshot,
        Question::about(correction, Filter::default()),
        document,
    )?;
    let (verdict, mut passages) = (pool.judge(snapshot)?, Vec::new());
    let best = verdict.candidates.first().map_or(0.0, |best| best.chance);
    for candidate in verdict.over(NEARLY_BEST * best).take(MOST_NEIGHBOURS) {
        let mut findings = Findings::default();
        let ways = findings.ways_to(snapshot, &pool, candidate)?;
        // The narrowest way to show a paragraph is its best passage.
        let narrowest = findings.notes.first().zip(ways.last());
        let narrowest = narrowest
            .filter(|(_, it)| it.way.passages.len() == 1 && candidate.features.own_words > 0.0);
        passages.extend(narrowest.map(|(note, it)| note.text_of(&it.way)));
    }
    Ok(passages)
}

fn stored_embedding(snapshot: &Snapshot<'_>, record: &Record) -> Result<Option<Embedding>, Error> {
    let (Some(key), Ok((model, spread))) =
        (record.key, snapshot.vectors().embedder().id_and_spread())
    else {
        return Ok(None);
    };
    let first = snapshot
        .reader()
        .units()
        .units_of(key, 0..1, model)?
        .into_iter()
        .next();
    Ok(first.map(|(_, vector)| Embedding {
        vector,
        model,
        spread,
    }))
}
