//! What an agent is told without asking. It comes from local data alone, and only from the current
//! project and from notes that have none.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use crate::error::Error;
use crate::note::{Kind, Status};
use crate::search::find_locally;
use crate::snapshot::{NoteSummary, Snapshot, State, needs_review};
use crate::store::{Record, RecordFilter};
use crate::text::{self, Query};

const NOTES_PER_SECTION: usize = 12;
/// Enough to reach the decision in a usual decision record.
const OPENING_BLOCKS: u32 = 8;
const RECALLED_NOTES: usize = 3;
/// What is asked stands at the start; the rest is most often pasted output.
const PROMPT_CHARS: usize = 2000;
/// A term is counted in no more notes than this.
const MOST_COUNTED: usize = 500;
/// A term is rare in up to one note of so many, and always in up to `ALWAYS_RARE`.
const RARE_ONE_IN: usize = 50;
const ALWAYS_RARE: usize = 3;
/// The share of the prompt's weight that a note must hold.
const COVERAGE: f32 = 0.5;

pub struct Brief {
    pub review: Section,
    pub tasks: Section,
    pub decisions: Section,
}

/// Newest first.
#[derive(Default)]
pub struct Section {
    pub notes: Vec<Recalled>,
    pub more: bool,
}

pub struct Recalled {
    pub summary: NoteSummary,
    /// Its gist in a brief; for a prompt, the passage that matches.
    pub text: String,
}

struct Term {
    weight: f32,
    notes: usize,
    is_rare: bool,
}

pub fn brief(snapshot: &Snapshot<'_>) -> Result<Brief, Error> {
    let in_review = |record: &Record| needs_review(snapshot, record);
    Ok(Brief {
        review: section(snapshot, Kind::Decision, in_review)?,
        tasks: section(snapshot, Kind::Task, |record| {
            Ok(record.note.status == Some(Status::Open))
        })?,
        decisions: section(snapshot, Kind::Decision, |record| Ok(!in_review(record)?))?,
    })
}

fn section(
    snapshot: &Snapshot<'_>,
    kind: Kind,
    belongs: impl Fn(&Record) -> Result<bool, Error>,
) -> Result<Section, Error> {
    let mut section = Section::default();
    let filter = RecordFilter {
        kind: Some(kind),
        ..RecordFilter::default()
    };
    snapshot.reader().each_record(&filter, |record| {
        let note = &record.note;
        let is_ours = note.project.is_none() || snapshot.access().in_current_project(note);
        if is_ours
            && !note.is_retraction()
            && snapshot.state(&record)? == State::Current
            && belongs(&record)?
        {
            if section.notes.len() == NOTES_PER_SECTION {
                section.more = true;
                return Ok::<_, Error>(ControlFlow::Break(()));
            }
            let text = snapshot
                .blocks(&record, 0..OPENING_BLOCKS)?
                .into_iter()
                .map(|block| block.text);
            section.notes.push(Recalled {
                summary: snapshot.summary(&record)?,
                text: gist(&text.collect::<String>()),
            });
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(section)
}

/// The few notes that clearly match the prompt, and usually none.
pub fn recall(snapshot: &Snapshot<'_>, prompt: &str) -> Result<Vec<Recalled>, Error> {
    let prompt = &prompt.chars().take(PROMPT_CHARS).collect::<String>();
    let terms = weigh(snapshot, prompt)?;
    if !matches_clearly(&terms, |_, term| term.notes > 0) {
        return Ok(Vec::new());
    }
    let findings = find_locally(snapshot, prompt)?;
    let mut recalled: Vec<Recalled> = Vec::new();
    for excerpt in &findings.excerpts {
        let Some(note) = findings.notes.get(excerpt.candidate) else {
            continue;
        };
        let summary = &note.summary;
        let is_shown = recalled
            .iter()
            .any(|shown| shown.summary.note.id == summary.note.id);
        if is_shown || summary.other_project || summary.state != State::Current {
            continue;
        }
        let passages = note
            .passages
            .get(excerpt.passages.clone())
            .unwrap_or_default();
        let text: String = passages
            .iter()
            .map(|passage| passage.text.as_str())
            .collect();
        let held: HashSet<String> = [&text, summary.note.title()]
            .into_iter()
            .flat_map(text::terms)
            .collect();
        if matches_clearly(&terms, |word, _| held.contains(word)) {
            recalled.push(Recalled {
                summary: summary.clone(),
                text,
            });
        }
        if recalled.len() == RECALLED_NOTES {
            break;
        }
    }
    Ok(recalled)
}

/// The prompt's terms without its stop words. One that no note holds counts against a match
/// as much as the rarest does.
fn weigh(snapshot: &Snapshot<'_>, prompt: &str) -> Result<HashMap<String, Term>, Error> {
    let all = usize::try_from(snapshot.reader().index_totals()?.notes).unwrap_or(usize::MAX);
    let rare = (all / RARE_ONE_IN).clamp(ALWAYS_RARE, MOST_COUNTED - 1);
    let telling: HashSet<String> = text::content_terms(prompt).into_iter().collect();
    let mut terms = HashMap::new();
    for word in Query::new(prompt, &[])
        .terms()
        .iter()
        .filter(|word| telling.contains(*word))
    {
        let notes = snapshot
            .reader()
            .latest_notes_with(word, MOST_COUNTED)?
            .len();
        let weight = (1.0 + all as f32 / notes.max(1) as f32).ln();
        terms.insert(
            word.clone(),
            Term {
                weight,
                notes,
                is_rare: notes <= rare,
            },
        );
    }
    Ok(terms)
}

/// Two terms or more, a rare one among them, and enough of the prompt's weight.
fn matches_clearly(terms: &HashMap<String, Term>, is_held: impl Fn(&str, &Term) -> bool) -> bool {
    let held: Vec<&Term> = terms
        .iter()
        .filter(|(word, term)| is_held(word, term))
        .map(|(_, term)| term)
        .collect();
    let weight: f32 = held.iter().map(|term| term.weight).sum();
    held.len() >= 2
        && held.iter().any(|term| term.is_rare)
        && weight >= COVERAGE * terms.values().map(|term| term.weight).sum::<f32>()
}

/// A decision record opens with the state of things that it ended, so its gist is its title and
/// its section on the decision. Any other note's is its opening.
fn gist(text: &str) -> String {
    let is_decision_heading = |line: &&str| {
        let title = line.trim_start_matches('#').trim().to_lowercase();
        line.starts_with("##") && ["decision", "decision outcome", "решение"].contains(&&*title)
    };
    let mut lines = text.lines();
    let title = text.lines().find(|line| line.starts_with("# "));
    match lines.find(is_decision_heading) {
        Some(_) => {
            let section = lines.take_while(|line| !line.starts_with("## "));
            title
                .into_iter()
                .chain(section)
                .collect::<Vec<_>>()
                .join("\n")
        }
        None => text.to_owned(),
    }
}
