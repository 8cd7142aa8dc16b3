//! Which open task a note about finished work means. Closing the wrong one hides work that is
//! still to do, so any doubt closes nothing.

use std::collections::HashSet;

use super::neighbours::{may_overlap, text_of};
use super::overlaps::QuotedNote;
use crate::error::Error;
use crate::note::Note;
use crate::snapshot::{Sense, Snapshot};
use crate::text::{self, knob};

const COMPARED_TASKS: usize = 300;
const COMPARED_CHARS: usize = 600;
const LISTED_TASKS: usize = 3;
/// By so much the best task must be ahead of the next.
const LEAD: f32 = 0.2;
/// Two tasks in one area are close in meaning, so a cosine proves less than a share of words.
const MEANING_HANDICAP: f32 = 0.2;
/// Under this, a task is not worth naming.
const RELATED: f32 = 0.2;

pub enum TaskMeant {
    Clearly(Box<QuotedNote>),
    Perhaps(Vec<QuotedNote>),
}

/// What a task, or the report of one, says.
struct Statement {
    /// The terms of its first clause, in order.
    clause: Vec<String>,
    terms: HashSet<String>,
    identifiers: HashSet<String>,
}

pub fn task_meant(snapshot: &Snapshot<'_>, note: &Note, text: &str) -> Result<TaskMeant, Error> {
    let done = Statement::new(text);
    let (open, mut tasks) = (snapshot.reader().open_tasks(COMPARED_TASKS)?, Vec::new());
    let opening: String = text.chars().take(COMPARED_CHARS).collect();
    let sense = open.first().and_then(|_| Sense::of(snapshot, &opening));
    for record in open {
        if may_overlap(snapshot, note, &record)? {
            let text = text_of(snapshot, &record, 0..1)?;
            let task = Statement::new(&text);
            let cosines = sense
                .as_ref()
                .map(|sense| sense.cosines(snapshot, &record, 0..1))
                .transpose()?;
            let by_meaning = cosines
                .into_iter()
                .flatten()
                .map(|(_, cosine)| cosine - MEANING_HANDICAP);
            let score = by_meaning.fold(task.share_in(&done), f32::max);
            if score >= RELATED {
                tasks.push((
                    score,
                    // A link between a private note and a shared one is never made unasked.
                    task.differs_from(&done) || record.note.private != note.private,
                    QuotedNote::new(&record, &text),
                ));
            }
        }
    }
    tasks.sort_by(|one, other| other.0.total_cmp(&one.0));
    let runner_up = tasks.get(1).map_or(0.0, |(score, ..)| *score);
    Ok(match tasks.first() {
        Some((score, false, task)) if *score >= knob("TT", 0.5) && score - runner_up >= LEAD => {
            TaskMeant::Clearly(Box::new(task.clone()))
        }
        _ => TaskMeant::Perhaps(
            tasks
                .into_iter()
                .take(LISTED_TASKS)
                .map(|(.., task)| task)
                .collect(),
        ),
    })
}

impl Statement {
    fn new(text: &str) -> Self {
        let text: String = text.chars().take(COMPARED_CHARS).collect();
        let ends = [": ", "; ", ", ", ". ", " (", "\n"]
            .iter()
            .filter_map(|mark| text.find(mark));
        let clause = text
            .get(..ends.min().unwrap_or(text.len()))
            .unwrap_or_default();
        Self {
            clause: text::content_terms(clause),
            terms: text::content_terms(&text).into_iter().collect(),
            identifiers: text::identifiers(&text).map(str::to_lowercase).collect(),
        }
    }

    /// How much of what the task asks for the report repeats, from 0 to 1.
    fn share_in(&self, report: &Self) -> f32 {
        let asked: HashSet<&String> = self.clause.iter().collect();
        let repeated = asked
            .iter()
            .filter(|term| report.terms.contains(**term))
            .count();
        if repeated < 2 {
            0.0
        } else {
            repeated as f32 / asked.len() as f32
        }
    }

    /// Whether the report is about another thing of the same kind: it names other identifiers, or
    /// has another word in the same place, as "the login test" and "the checkout test" do.
    fn differs_from(&self, report: &Self) -> bool {
        if !self.identifiers.is_empty() && !report.identifiers.is_empty() {
            return !(self.identifiers.is_subset(&report.identifiers)
                || report.identifiers.is_subset(&self.identifiers));
        }
        let theirs = report.words_missing_from(self);
        self.words_missing_from(report)
            .iter()
            .any(|place| theirs.contains(place))
    }

    /// For each word of the clause that `other` lacks, the words before and after it. The first is
    /// a verb, which reports reword.
    fn words_missing_from(&self, other: &Self) -> Vec<[Option<&String>; 2]> {
        let missing = self
            .clause
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, term)| !other.terms.contains(*term));
        missing
            .map(|(at, _)| [self.clause.get(at - 1), self.clause.get(at + 1)])
            .collect()
    }
}
