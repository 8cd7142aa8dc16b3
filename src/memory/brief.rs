//! What an agent is told without asking. It comes from local data alone, and only from the current
//! project and from notes that have none.

use std::cmp::Reverse;
use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use super::resuming::resuming;
use crate::error::Error;
use crate::note::{Kind, Note, NoteId, Status, Verb};
use crate::store::Record;
use crate::text::{self, markdown};
use crate::truth::{EndedRule, Quotation, Snapshot, ended_by_others, is_callers_rule, newer_notes};

/// More than the budget of a brief takes.
const NOTES_PER_SECTION: usize = 24;
/// Checking a decision may read its files. `memory_list` finds older ones that need a review.
const MOST_CHECKED: usize = 500;
/// Most conversations start before their server has listed anything, so a night is not worth a word.
const OLD_CATALOGUE: TimeDelta = TimeDelta::days(1);
const ENDING_IS_NEWS: TimeDelta = TimeDelta::days(30);
/// Enough to reach the decision in a usual decision record.
const OPENING_BLOCKS: u32 = 8;
const DECISION_HEADINGS: [&str; 3] = ["decision", "decision outcome", "решение"];

#[derive(Default)]
pub struct Brief {
    /// What the caller has pinned.
    pub rules: Section,
    /// What others have pinned in this project, or put in place of the caller's rules.
    pub others_rules: Section,
    /// The caller's rules that others have ended lately, the latest first.
    pub ended_rules: Vec<EndedRule>,
    pub review: Section,
    /// When the caller last saved a note in the project, or else when anybody did.
    pub last_work: Option<DateTime<Utc>>,
    /// The notes of that day that no other section has.
    pub recently: Section,
    /// What others have added or replaced since then, if that was long ago.
    pub meanwhile: Section,
    pub tasks: Section,
    pub decisions: Section,
    pub old_catalogue: Option<OldCatalogue>,
}

/// What other machines have saved or superseded since then is not known here.
pub struct OldCatalogue {
    pub listed_at: Option<DateTime<Utc>>,
}

/// The project's own notes first, and the newest first among equals.
#[derive(Default)]
pub struct Section {
    pub notes: Vec<Quotation>,
    pub more: bool,
}

pub fn brief(snapshot: &Snapshot<'_>) -> Result<Brief, Error> {
    let mut records = snapshot.reader().records().standing_records()?;
    records.retain(|record| is_for_here(snapshot, &record.note));
    records.sort_by_cached_key(|Record { note, .. }| {
        (snapshot.is_unmerged(note), note.project.is_none())
    });
    let pins = snapshot.reader().marks().marks_that(Verb::Pinned)?;
    let ever_pinned = HashSet::<NoteId>::from_iter(pins.iter().map(|(mark, _)| mark.claim.note));
    let mut brief = with_rules(
        snapshot,
        records
            .iter()
            .filter(|it| ever_pinned.contains(&it.note.id)),
    )?;

    let of_kind = |kind| records.iter().filter(move |it| it.note.kind == kind);
    let is_unpinned =
        |record: &Record| Ok::<_, Error>(in_force(snapshot, record)?.is_some_and(|it| !it.pinned));
    brief.tasks = section(snapshot, of_kind(Kind::Task), is_unpinned)?;
    brief.review = section(snapshot, of_kind(Kind::Decision).take(MOST_CHECKED), |it| {
        Ok(snapshot.needs_review(it)? && is_unpinned(it)?)
    })?;
    brief.decisions = section(snapshot, of_kind(Kind::Decision), |it| {
        Ok(is_unpinned(it)? && !snapshot.needs_review(it)?)
    })?;

    let resuming = resuming(snapshot)?;
    // Somebody else's rule for everywhere is none of the caller's business.
    let is_news = |Record { note, .. }: &Record| {
        Ok(note.project.is_some() || !snapshot.as_marked(note)?.pinned)
    };
    brief.last_work = resuming.last_work;
    brief.meanwhile = section(snapshot, &resuming.by_others_since, is_news)?;
    brief.recently = section(snapshot, &resuming.that_day, is_news)?;

    // A note is given once, in the first of these that has it.
    let mut shown = HashSet::new();
    for section in [
        &mut brief.rules,
        &mut brief.others_rules,
        &mut brief.review,
        &mut brief.meanwhile,
        &mut brief.tasks,
        &mut brief.decisions,
        &mut brief.recently,
    ] {
        for quoted in std::mem::take(&mut section.notes) {
            let notes = with_companions(snapshot, quoted, 0, 1)?.into_iter();
            (section.notes).extend(notes.filter(|note| shown.insert(note.key())));
        }
    }
    let listed_at = snapshot.reader().catalogue().listed_at()?;
    let is_old =
        snapshot.has_server() && listed_at.is_none_or(|at| Utc::now() - at > OLD_CATALOGUE);
    brief.old_catalogue = is_old.then_some(OldCatalogue { listed_at });
    Ok(brief)
}

/// The note between the corrections of its text and up to `most_newer` newer notes on its subject.
/// `block` is where that text stands in the note.
pub(super) fn with_companions(
    snapshot: &Snapshot<'_>,
    quoted: Quotation,
    block: u32,
    most_newer: usize,
) -> Result<Vec<Quotation>, Error> {
    let (note, mut notes) = (&quoted.summary.note, Vec::new());
    for correction in snapshot.corrections()? {
        if correction.document == note.id
            && is_for_here(snapshot, &correction.record.note)
            && (text::passages(&quoted.text).iter()).any(|it| correction.concerns(it))
        {
            notes.push(with_gist(snapshot, &correction.record)?);
        }
    }
    let is_wanted = |note: &Note| is_for_here(snapshot, note);
    let newer = newer_notes(snapshot, note, Some(block), most_newer, is_wanted)?;
    notes.push(quoted);
    for (older, newer) in newer {
        let mut newer = with_gist(snapshot, &newer)?;
        newer.summary.newer_than = Some(older);
        notes.push(newer);
    }
    Ok(notes)
}

pub(super) fn is_for_here(snapshot: &Snapshot<'_>, note: &Note) -> bool {
    note.project.is_none() || snapshot.access().in_current_project(note)
}

/// A brief with what has become of the notes that were ever pinned.
fn with_rules<'a>(
    snapshot: &Snapshot<'_>,
    records: impl Iterator<Item = &'a Record>,
) -> Result<Brief, Error> {
    let (mut own, mut others, mut ended_rules) = (Vec::new(), Vec::new(), Vec::new());
    for record in records {
        let id = record.note.id;
        if let Some(rule) = in_force(snapshot, record)?.filter(|it| it.pinned) {
            if is_callers_rule(snapshot, id)? {
                own.push(record);
            } else if rule.project.is_some() {
                others.push(record.clone());
            }
        } else if let Some(ended) = ended_by_others(snapshot, id)? {
            let is_news = ended
                .date
                .is_some_and(|at| Utc::now() - at < ENDING_IS_NEWS);
            others.extend(snapshot.successors(id)?.into_iter().filter(|it| {
                !snapshot.access().has_written(it) && (is_news || !it.note.is_retraction())
            }));
            ended_rules.extend(is_news.then_some(ended));
        }
    }
    ended_rules.sort_by_key(|it| Reverse(it.date));
    let mut others_rules = section(snapshot, &others, |_| Ok(true))?;
    // Somebody else's rule always says whose it is, if only by its agent.
    for Quotation { summary, .. } in &mut others_rules.notes {
        summary.by_another = (summary.note.user.clone()).or(summary.note.author.clone());
    }
    Ok(Brief {
        rules: section(snapshot, own, |_| Ok(true))?,
        others_rules,
        ended_rules,
        ..Brief::default()
    })
}

/// The first of the notes that belong in it. The rest are not looked at.
fn section<'a>(
    snapshot: &Snapshot<'_>,
    records: impl IntoIterator<Item = &'a Record>,
    belongs: impl Fn(&Record) -> Result<bool, Error>,
) -> Result<Section, Error> {
    let (mut notes, mut texts) = (Vec::new(), HashSet::new());
    for record in records {
        if belongs(record)? {
            let quoted = with_gist(snapshot, record)?;
            notes.extend(texts.insert(quoted.key()).then_some(quoted));
        }
        if notes.len() > NOTES_PER_SECTION {
            break;
        }
    }
    let more = notes.len() > NOTES_PER_SECTION;
    notes.truncate(NOTES_PER_SECTION);
    Ok(Section { notes, more })
}

/// The note as its marks have it, if it stands and is no finished task.
fn in_force(snapshot: &Snapshot<'_>, record: &Record) -> Result<Option<Note>, Error> {
    let note = snapshot.as_marked(&record.note)?;
    Ok((snapshot.stands(record)? && note.status != Some(Status::Done)).then_some(note))
}

fn with_gist(snapshot: &Snapshot<'_>, record: &Record) -> Result<Quotation, Error> {
    let blocks = snapshot.blocks(record, 0..OPENING_BLOCKS)?.into_iter();
    let opening: String = blocks.map(|block| block.text).collect();
    Ok(Quotation {
        summary: snapshot.summary(record)?,
        text: gist(&opening, &record.note.source).unwrap_or(opening),
        is_part: false,
    })
}

/// A decision record opens with the state of things that it ended, so its gist is its title and
/// its section on the decision. `None` for any other note.
fn gist(text: &str, source: &str) -> Option<String> {
    let sections = text::sections(&markdown::with_markdown_headings(text, source));
    let (first, rest) = sections.split_first()?;
    let is_decision = |it: &&text::Section| DECISION_HEADINGS.contains(&&*it.title.to_lowercase());
    let decision = rest.iter().chain([first]).find(is_decision)?;
    let body = (text.get(decision.bytes.clone())?.lines().skip(1))
        .skip_while(|line| !line.contains(char::is_alphanumeric));
    let title = (first.level < decision.level).then(|| format!("# {}", first.title));
    let lines: Vec<&str> = title.as_deref().into_iter().chain(body).collect();
    Some(lines.join("\n"))
}
