//! Writing a new note, a correction of one (`id`), or the reason for retracting one (`retracts`).

use maud::{Markup, html};

use super::diff::{Diff, abridged};
use crate::front::web::byline::{byline, code_changes, held_text};
use crate::front::web::frame::View;
use crate::front::web::page::Page;
use crate::front::web::parts::{checkbox, field, heading, hidden, kind_field, problem};
use crate::front::web::section::Section;
use crate::i18n::tr;
use crate::memory::{Error, NoteText, State};
use crate::note::{Kind, Note, Status};
use crate::tools::Failure;

/// `failure` is why the last attempt saved nothing.
pub async fn view(page: &Page<'_>, failure: Option<&Failure>) -> Result<View, Failure> {
    let (texts, fields) = (page.call.texts, &page.fields);
    page.call.memory.access().ensure_writable()?;
    let (subject, title, purpose) = match (fields.has("id"), fields.has("retracts")) {
        (true, _) => ("id", "page-correct-title", "page-correct-purpose"),
        (_, true) => ("retracts", "page-retract-title", "page-retract-purpose"),
        _ => ("id", "page-add", "page-add-purpose"),
    };
    let is_retraction = subject == "retracts";
    let mut old = match fields.get(subject) {
        // Whatever kept it from being saved may keep the old note from being read.
        Some(id) if failure.is_some() => page.note(id).await.ok(),
        Some(id) => Some(page.note(id).await?),
        None => None,
    };
    let text = match (fields.get("text"), &old) {
        (None, Some(old)) if !is_retraction => held_text(old),
        (typed, _) => typed.unwrap_or_default().to_owned(),
    };
    let (mut id, mut rival, mut save, mut cancel) = (
        fields.text(subject).to_owned(),
        None,
        "page-save",
        "page-cancel",
    );
    if let (Some(Failure::Memory(Error::NotCurrent { .. })), Some(was)) = (failure, &old) {
        // Saving again is now about what stands in the note's place, if anything does.
        let successors = page
            .call
            .memory
            .read_held(was.summary.superseded_by.clone());
        let theirs = successors.await?.into_iter().next();
        rival = Some(both_versions(
            page,
            theirs.as_ref().unwrap_or(was),
            &text,
            is_retraction,
        ));
        old = theirs.filter(stands);
        id = (old.as_ref()).map_or_else(String::new, |it| it.summary.note.id.to_string());
        (save, cancel) = match (&old, is_retraction) {
            (Some(_), true) => ("page-retract-theirs", "page-keep-theirs"),
            (Some(_), false) => ("page-save-over", "page-keep-theirs"),
            (None, _) => ("page-save-as-new", "page-keep-theirs"),
        };
    }
    let note = old.as_ref().map(|old| &old.summary.note);
    let leave = (fields
        .address("next")
        .or(note.map(|it| page.note_link(it.id))))
    .unwrap_or(page.back());
    let title = tr!(texts, title);
    let body = html! {
        (heading(&title, &tr!(texts, purpose), html! {}))
        @if let Some(rival) = &rival { (rival) } @else if let Some(failure) = failure { (problem(page, failure)) }
        form.card.editor method="post" action="write" {
            (hidden(&[(subject, &id), ("back", &page.back()), ("next", fields.text("next")), ("reviewed", fields.text("reviewed"))]))
            @if let (Some(old), None) = (&old, &rival) {
                div {
                    (byline(page, &old.summary))
                    (code_changes(texts, &old.summary))
                    @if is_retraction { p.typed { (abridged(texts, &held_text(old))) } }
                }
            }
            label {
                span { @if is_retraction { (tr!(texts, "page-reason")) } @else { (tr!(texts, "page-text")) } }
                // HTML drops the first line break of a text area.
                textarea name="text" rows=(if is_retraction { 3 } else { 10 }) required autofocus[rival.is_none()] { "\n" (text) }
            }
            @if id.is_empty() {
                (for_new_note(page))
            } @else if let (Some(note), false) = (note, is_retraction) {
                (for_correction(page, note, failure.is_some()))
            }
            div.actions {
                button.primary id="save" { (tr!(texts, save)) }
                a.button id="cancel" href=(leave) { (tr!(texts, cancel)) }
            }
        }
    };
    Ok(View::new(Section::Notes, title, body))
}

fn stands(note: &NoteText) -> bool {
    matches!(note.summary.state, State::Current | State::Scheduled)
        && !note.summary.note.is_retraction()
}

fn both_versions(page: &Page<'_>, theirs: &NoteText, typed: &str, is_retraction: bool) -> Markup {
    let texts = page.call.texts;
    let [their_text, own_text] = Diff::new(&held_text(theirs), typed).sides(texts);
    html! {
        p.callout.warning role="alert" {
            (tr!(texts, if stands(theirs) { "page-changed-meanwhile" } else { "page-withdrawn-meanwhile" }))
        }
        div.card.case id="both-versions" {
            div.side { h3 { (tr!(texts, "page-theirs")) } (byline(page, &theirs.summary)) (their_text) }
            div.side { h3 { (tr!(texts, if is_retraction { "page-reason" } else { "page-yours" })) } (own_text) }
        }
    }
}

fn for_new_note(page: &Page<'_>) -> Markup {
    let (texts, fields) = (page.call.texts, &page.fields);
    let switches = [
        ("pinned", "page-keep-pinned"),
        ("everywhere", "page-everywhere"),
        ("private", "page-keep-private"),
    ];
    html! {
        div.fields {
            (field(page, "page-source", "source"))
            (kind_field(page, None))
            (field(page, "page-project", "project"))
        }
        @for (name, label) in switches { (checkbox(name, fields.has(name), &tr!(texts, label))) }
    }
}

/// Each box is sent with how it began, so that only a change to it is saved.
fn for_correction(page: &Page<'_>, note: &Note, was_sent: bool) -> Markup {
    let (texts, fields) = (page.call.texts, &page.fields);
    let switch = |name, was, is_so: bool, label| {
        let is_ticked = match was_sent && fields.has(name) != fields.has(was) {
            true => fields.has(name),
            false => is_so,
        };
        html! { @if is_so { (hidden(&[(was, "yes")])) } (checkbox(name, is_ticked, &tr!(texts, label))) }
    };
    html! {
        // If it has to be saved as a new note after all, it is still this one's kind of note.
        (hidden(&[("source", &note.source), ("kind", note.kind.as_str())]))
        @if let Some(project) = &note.project { (hidden(&[("project", project.as_str())])) }
        @if note.private { (hidden(&[("private", "yes")])) }
        (switch("pinned", "was_pinned", note.pinned, "page-keep-pinned"))
        @if note.kind == Kind::Task { (switch("closed", "was_closed", note.status == Some(Status::Done), "page-close-task")) }
        @if note.project.is_some() { (checkbox("everywhere", fields.has("everywhere"), &tr!(texts, "page-everywhere"))) }
    }
}
