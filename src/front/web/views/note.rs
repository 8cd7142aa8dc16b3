//! One note: its text, its history, and all that is known about it.

use maud::{Markup, html};

use super::history::history;
use crate::front::web::byline::{badges, byline, code_changes, held_text, id_links, title};
use crate::front::web::fields::link;
use crate::front::web::frame::View;
use crate::front::web::highlight::Highlight;
use crate::front::web::markdown;
use crate::front::web::page::Page;
use crate::front::web::parts::{action, local_time, message};
use crate::front::web::section::Section;
use crate::i18n::tr;
use crate::memory::{NoteText, State, Tracked};
use crate::render::{self, label::day};
use crate::text::squeeze;
use crate::tools::Failure;

/// A shorter text is read sooner than its outline.
const OUTLINED_BYTES: usize = 2000;

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let texts = page.call.texts;
    let found = page.note(page.fields.text("id")).await?;
    let (history, details) = (history(page, &found).await?, details(page, &found).await?);
    let (summary, title) = (&found.summary, title(texts, &found.summary.note));
    let body = html! {
        a.back href=(page.back()) { "← " (tr!(texts, "page-back")) }
        div.heading {
            div { h1 { (title) } div.byline { (badges(texts, summary)) } }
            @if page.may_write() && summary.state != State::Forgotten { (actions(page, &found)) }
        }
        @if !summary.superseded_by.is_empty() {
            p.callout.warning { (tr!(texts, "page-superseded-by")) " " (id_links(page, &summary.superseded_by)) }
        }
        @if !found.read_first.is_empty() {
            @let newer = found.read_first.iter().map(|it| it.id()).collect::<Vec<_>>();
            p.callout.warning { (tr!(texts, "page-has-newer")) " " (id_links(page, &newer)) }
        }
        (code_changes(texts, summary))
        @if summary.under_review || summary.in_conflict {
            p.callout.warning { (tr!(texts, "page-in-doubt")) " " a href="review" { (tr!(texts, "page-review")) } }
        }
        div.columns {
            div {
                @match (summary.state, found.runs.len()) {
                    (State::Forgotten, _) => { p.card.padded.muted { (tr!(texts, "read-forgotten")) } }
                    (_, 0) => { p.card.padded.muted { (tr!(texts, "read-not-held")) } }
                    _ => { (text(page, &found)) }
                }
                @if !found.evidence.is_empty() {
                    h2 { (tr!(texts, "page-evidence")) }
                    ul.card.rows { @for evidence in &found.evidence { li { div { (byline(page, evidence)) } } } }
                }
                (history)
            }
            (details)
        }
    };
    Ok(View::new(Section::Notes, title, body))
}

fn text(page: &Page<'_>, found: &NoteText) -> Markup {
    let (texts, text) = (page.call.texts, held_text(found));
    let is_outlined = text.len() > OUTLINED_BYTES && found.outline.len() > 1;
    let outline = if is_outlined {
        found.outline.as_slice()
    } else {
        &[]
    };
    let starts = outline.iter().map(|section| section.bytes.start);
    let bounds = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
    let top = outline
        .iter()
        .map(|section| section.level)
        .min()
        .unwrap_or(0);
    html! {
        @if !found.whole { p.callout.warning id="in-part" { (tr!(texts, "read-gaps")) } }
        @if is_outlined {
            nav.card.outline aria-label=(tr!(texts, "page-outline")) {
                @for (section, at) in outline.iter().zip(1_usize..) {
                    a class={ "depth-" ((section.level - top).min(2)) } href={ "#part-" (at) } { (markdown::plain(&section.title)) }
                }
            }
        }
        article.card.prose {
            @for (at, (start, end)) in bounds.iter().zip(bounds.iter().skip(1)).enumerate() {
                @if let Some(part) = text.get(*start..*end).filter(|part| !part.is_empty()) {
                    section id={ "part-" (at) } { (markdown::render(part, &Highlight::default())) }
                }
            }
        }
        @if markdown::plain(&text) != squeeze(&text) {
            details.more { summary { (tr!(texts, "page-as-typed")) } pre.card id="as-typed" { "\n" (text) } }
        }
    }
}

fn actions(page: &Page<'_>, found: &NoteText) -> Markup {
    let (texts, note, state) = (page.call.texts, &found.summary.note, found.summary.state);
    let (id, here) = (note.id.as_str(), page.note_link(note.id));
    let button = |name, label| action(name, &[("id", id), ("next", &here)], &tr!(texts, label));
    let reviewed = if found.summary.under_review {
        "yes"
    } else {
        ""
    };
    let stands = matches!(state, State::Current | State::Scheduled) && !note.is_retraction();
    html! {
        div.actions {
            // A successor of a note that is held in part would lose the rest.
            @if stands && found.whole {
                a.button.primary id="correct" href=(page.onward("write", &[("id", id), ("reviewed", reviewed)])) { (tr!(texts, "page-correct")) }
            }
            @if stands {
                @if note.pinned { (button("unpin", "page-unpin")) } @else { (button("pin", "page-pin")) }
                a.button id="retract" href=(page.onward("write", &[("retracts", id)])) { (tr!(texts, "page-retract")) }
                (action("trash", &[("id", id), ("back", &page.back())], &tr!(texts, "page-trash")))
            }
            @if matches!(state, State::Superseded | State::Trashed) { (button("restore", "page-restore")) }
            a.button.risky id="erase" href=(page.onward("erase", &[("id", id)])) { (tr!(texts, "page-erase")) }
        }
    }
}

async fn details(page: &Page<'_>, found: &NoteText) -> Result<Markup, Failure> {
    let (texts, memory, note) = (page.call.texts, &page.call.memory, &found.summary.note);
    let tracked = memory.track(note.id.as_str()).await?;
    // The log tells of every project, so a scope keeps it closed.
    let used = match memory.access().scope.is_limited() {
        true => None,
        false => Some(memory.note_use().await?.remove(&note.id)),
    };
    let (anchors, writers) = (
        &note.anchors,
        Vec::from_iter(note.user.iter().chain(&note.author)),
    );
    Ok(html! {
        aside.card {
            dl {
                dt { (tr!(texts, "page-id")) } dd { a.id href=(page.note_link(note.id)) { (note.id.as_str()) } }
                @if let Some(day) = day(note) { dt { (tr!(texts, "page-date")) } dd { (day) } }
                @if !writers.is_empty() { dt { (tr!(texts, "page-author")) } @for name in writers { dd { (name) } } }
                @if let Some(project) = &note.project {
                    dt { (tr!(texts, "page-project")) }
                    dd { a href=(link("", &[("project", project.as_str())])) { (project.as_str()) } }
                }
                @if let Some(commit) = &anchors.commit {
                    dt { (tr!(texts, "page-commit")) }
                    dd { code { (commit.get(..10).unwrap_or(commit)) } " " (anchors.branch.as_deref().unwrap_or_default()) }
                }
                @if !anchors.files.is_empty() {
                    dt { (tr!(texts, "page-files")) }
                    @for file in &anchors.files { dd { code { (file) } } }
                }
                @if let Tracked::Note(_, delivery) = &tracked {
                    dt { (tr!(texts, "page-delivery")) } dd { (message(&render::delivery(texts, delivery))) }
                }
                @if let Some(used) = used {
                    dt { (tr!(texts, "page-use")) }
                    dd id="use" {
                        @if let Some(used) = used {
                            a href=(link("activity", &[("note", note.id.as_str())])) {
                                (tr!(texts, "page-used", count = used.times, last = local_time(used.last)))
                            }
                        } @else if memory.settings().records_activity {
                            (tr!(texts, "page-not-used"))
                        } @else {
                            (tr!(texts, "page-not-recording"))
                        }
                    }
                }
            }
        }
    })
}
