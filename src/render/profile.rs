//! The profile of the memory, the catalogues behind it, and its line in the instructions.

use chrono::NaiveDate;

use super::Reply;
use super::budget::{Budget, Size};
use super::caveats::{caveat, caveats_json};
use super::escape::inline;
use super::graph::{gap, gap_json};
use super::graph_lines::name_and_kind;
use super::json;
use super::label::Detail;
use crate::i18n::{Texts, tr};
use crate::memory::{Census, GraphSample, NameCount, Overview, Profile};

const NAME_CHARS: usize = 80;
/// How long a list in the profile is. The catalogues hold more.
const LISTED: usize = 20;
/// Projects, entities, types and keywords share the room that the counts leave.
const LISTS: usize = 4;

pub fn profile(texts: &Texts, profile: &Profile, budget: Budget) -> Reply {
    let mut text = head(texts, profile, tr!(texts, "profile-header"));
    text += &counts(texts, profile);
    let sample = profile.graph.as_ref().ok();
    let extent = sample
        .map(|sample| format!("[{}]\n", extent(texts, sample)))
        .unwrap_or_default();
    let room = (budget.room() - Size::of(&text) - Size::of(&extent)).divided_by(LISTS);
    let list = |heading, items: Vec<String>| list(texts, heading, &items, LISTED, "; ", room);
    text += &list("profile-projects", name_counts(&profile.census.projects));
    text += &extent;
    if let Some(sample) = sample {
        text += &list("profile-entities", entities(sample));
        text += &list("profile-kinds", name_counts(&sample.kinds));
        text += &list("profile-keywords", name_counts(&sample.keywords));
    }
    let json = json::Profile {
        notes: &profile.census,
        documents: profile.documents.as_ref(),
        graph: sample.map(sample_json),
        graph_missing: profile
            .graph
            .as_ref()
            .err()
            .map(|each| gap_json(texts, each)),
        caveats: caveats_json(texts, &profile.caveats),
    };
    Reply::new(budget.close(text), json)
}

pub fn entity_catalogue(texts: &Texts, profile: &Profile, budget: Budget) -> String {
    catalogue(texts, profile, "profile-entities", entities, budget)
}

pub fn keyword_catalogue(texts: &Texts, profile: &Profile, budget: Budget) -> String {
    let keywords = |sample: &GraphSample| name_counts(&sample.keywords);
    catalogue(texts, profile, "profile-keywords", keywords, budget)
}

/// One line for the server's instructions.
pub fn summary(texts: &Texts, summary: &Overview) -> String {
    let mut sentences = vec![tr!(texts, "summary-notes", count = summary.notes)];
    sentences.extend(summary.span.map(|it| dates(texts, it)));
    if !summary.projects.is_empty() {
        sentences.push(tr!(
            texts,
            "summary-projects",
            names = summary.projects.join(", ")
        ));
    }
    sentences.join(" ")
}

fn catalogue(
    texts: &Texts,
    profile: &Profile,
    heading: &str,
    items: fn(&GraphSample) -> Vec<String>,
    budget: Budget,
) -> String {
    let Ok(sample) = &profile.graph else {
        return budget.close(head(texts, profile, tr!(texts, "profile-header")));
    };
    let text = head(texts, profile, extent(texts, sample));
    let lines: Vec<String> = items(sample)
        .iter()
        .map(|item| format!("- {item}"))
        .collect();
    let list = list(
        texts,
        heading,
        &lines,
        lines.len(),
        "\n",
        budget.room() - Size::of(&text),
    );
    budget.close(text + &list)
}

fn head(texts: &Texts, profile: &Profile, title: String) -> String {
    let mut parts = vec![title];
    parts.extend(profile.graph.as_ref().err().map(|each| gap(texts, each)));
    parts.extend(
        profile
            .caveats
            .iter()
            .map(|each| caveat(texts, each, Detail::Full)),
    );
    format!("[{}]\n", parts.join("; "))
}

fn counts(texts: &Texts, profile: &Profile) -> String {
    let Census {
        current,
        superseded,
        scheduled,
        undated,
        span,
        ..
    } = profile.census;
    let mut lines = vec![tr!(texts, "profile-notes", current, superseded, scheduled)];
    lines.extend((undated > 0).then(|| tr!(texts, "profile-undated", count = undated)));
    lines.extend(span.map(|it| dates(texts, it)));
    lines.extend(profile.documents.as_ref().map(|documents| {
        tr!(
            texts,
            "profile-documents",
            processed = documents.processed,
            indexing = documents.indexing,
            waiting = documents.waiting,
            failed = documents.failed,
        )
    }));
    lines.join("\n") + "\n"
}

fn dates(texts: &Texts, (first, last): (NaiveDate, NaiveDate)) -> String {
    let (first, last) = (first.to_string(), last.to_string());
    tr!(texts, "profile-span", first, last)
}

/// Whether the figures on the graph come from all of it or from a sample.
fn extent(texts: &Texts, sample: &GraphSample) -> String {
    let (entities, relations) = (sample.entities.len(), sample.relations);
    let mut parts = vec![match sample.whole {
        true => tr!(texts, "profile-whole-graph", entities, relations),
        false => tr!(texts, "profile-sample", entities, relations),
    }];
    parts
        .extend((sample.undated > 0).then(|| tr!(texts, "search-undated", count = sample.undated)));
    parts.join("; ")
}

/// A heading and as many of the first `most` items as fit; nothing if there are none.
fn list(
    texts: &Texts,
    heading: &str,
    items: &[String],
    most: usize,
    separator: &str,
    room: Size,
) -> String {
    if items.is_empty() {
        return String::new();
    }
    let more = |count: usize| format!("[{}]\n", tr!(texts, "profile-more", count));
    let mut text = format!("## {}\n", tr!(texts, heading));
    let mut free = room - Size::of(&text) - Size::of(&more(items.len()));
    let first = items.iter().take(most).map(String::as_str);
    let fitting = first.take_while(|item| free.spend(Size::of(item) + Size::of(separator)));
    let shown: Vec<&str> = fitting.collect();
    if !shown.is_empty() {
        // The dash keeps a name that starts with `#` from passing for a heading.
        let dash = if separator == "\n" { "" } else { "- " };
        text += &format!("{dash}{}\n", shown.join(separator));
    }
    if shown.len() < items.len() {
        text += &more(items.len() - shown.len());
    }
    text
}

fn entities(sample: &GraphSample) -> Vec<String> {
    sample.entities.iter().map(name_and_kind).collect()
}

fn name_counts(name_counts: &[NameCount]) -> Vec<String> {
    name_counts
        .iter()
        .map(|each| format!("{} ({})", inline(&each.name, NAME_CHARS), each.count))
        .collect()
}

fn sample_json(sample: &GraphSample) -> json::GraphSample<'_> {
    json::GraphSample {
        is_sample: !sample.whole,
        entities: sample.entities.len(),
        relations: sample.relations,
        undated_graph_lines: sample.undated,
        best_connected: json::EntityName::of_each(&sample.entities)
            .take(LISTED)
            .collect(),
        kinds: sample.kinds.iter().take(LISTED).collect(),
        keywords: sample.keywords.iter().take(LISTED).collect(),
    }
}
