//! What agents asked and were given, how quickly, and what they never get.

use chrono::{DateTime, TimeDelta, Utc};
use maud::{Markup, html};

use super::activity_figures::{figures, milliseconds};
use crate::front::web::byline::{listed, title};
use crate::front::web::fields::link;
use crate::front::web::frame::View;
use crate::front::web::page::Page;
use crate::front::web::parts::{empty, heading, local_time, message};
use crate::front::web::section::Section;
use crate::i18n::tr;
use crate::memory::{Activity, ActivityRequest, ListRequest, Quotation};
use crate::render::activity::{filters, occasion, warnings};
use crate::text::calendar::{self, Period};
use crate::tools::Failure;

/// How many of the latest calls the figures and the chart cover.
const MEASURED_CALLS: usize = 1000;
const LISTED_CALLS: usize = 15;
const LINKED_NOTES: usize = 3;
const UNUSED_NOTES: usize = 8;
/// A newer note has had no time to be used.
const GRACE: TimeDelta = TimeDelta::days(7);

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let (texts, memory, fields) = (page.call.texts, &page.call.memory, &page.fields);
    let measured = ActivityRequest {
        limit: MEASURED_CALLS,
        ..ActivityRequest::default()
    };
    let offset = fields.text("offset").parse::<u32>().unwrap_or(0) as usize;
    let calls = ActivityRequest {
        note: fields.ids("note")?.pop(),
        found_nothing: fields.get("empty").is_some(),
        limit: LISTED_CALLS + 1,
        offset,
        ..ActivityRequest::default()
    };
    let (is_about_a_note, found_nothing) = (calls.note.is_some(), calls.found_nothing);
    // The log tells of every project, so a scope keeps it closed.
    let is_scoped = memory.access().scope.is_limited();
    let (measured, calls, unused) = match is_scoped {
        true => Default::default(),
        false => (
            memory.activity(measured).await?,
            memory.activity(calls).await?,
            unused_notes(page).await?,
        ),
    };
    let given = calls
        .iter()
        .flat_map(|call| call.notes.iter().take(LINKED_NOTES));
    let given = memory.list_held(given.copied().collect()).await?;
    let at = |offset: usize| fields.link("activity", &[("offset", &offset.to_string())]);
    let (title, is_recording) = (
        tr!(texts, "page-activity-title"),
        memory.settings().records_activity,
    );
    let body = html! {
        (heading(&title, &tr!(texts, "page-activity-purpose"), html! {}))
        @if !is_recording { p.callout.warning id="not-recording" { (message(&tr!(texts, "page-recording-off"))) } }
        @if is_scoped {
            p.muted { (tr!(texts, "page-activity-scoped")) }
        } @else if measured.is_empty() {
            @if is_recording { (empty(Section::Activity, &tr!(texts, "page-no-activity"), &tr!(texts, "page-no-activity-advice"))) }
        } @else {
            (figures(texts, &measured))
            nav.tabs {
                a href="activity" aria-current=[(!found_nothing && !is_about_a_note).then_some("page")] {
                    (tr!(texts, "page-tab-asked"))
                }
                a id="found-nothing" href=(link("activity", &[("empty", "yes")])) aria-current=[found_nothing.then_some("page")] {
                    (tr!(texts, "page-found-nothing"))
                }
                @if is_about_a_note { a href=(at(0)) aria-current="page" { (fields.text("note")) } }
            }
            ul.card.rows id="calls" {
                @for call in calls.iter().take(LISTED_CALLS) { (row(page, call, &given)) }
                @if calls.is_empty() { li.muted { (tr!(texts, "page-no-such-calls")) } }
            }
            nav.pager {
                @if offset > 0 { a.button href=(at(offset.saturating_sub(LISTED_CALLS))) { (tr!(texts, "page-newer")) } }
                @if calls.len() > LISTED_CALLS { a.button href=(at(offset + LISTED_CALLS)) { (tr!(texts, "page-older")) } }
            }
        }
        div.halves {
            section {
                h2 id="checks" { (tr!(texts, "page-health")) }
                // The checks wait for the server, so the view does not wait for them.
                div id="health" aria-live="polite" { p.card.padded.muted { (tr!(texts, "page-checking")) } }
            }
            @if is_recording && !measured.is_empty() && !unused.is_empty() {
                section {
                    h2 { (tr!(texts, "page-unused")) small { (tr!(texts, "page-unused-meaning")) } }
                    ul.card.rows id="unused" {
                        @for note in &unused { li { (listed(page, &note.summary, &note.text)) } }
                    }
                }
            }
        }
    };
    Ok(View::new(Section::Activity, title, body))
}

async fn unused_notes(page: &Page<'_>) -> Result<Vec<Quotation>, Failure> {
    let used = page.call.memory.note_use().await?;
    let mut request = ListRequest {
        until: Some(Utc::now() - GRACE),
        limit: 100,
        ..ListRequest::default()
    };
    let mut unused = Vec::new();
    loop {
        let listing = page.call.memory.list(request.clone()).await?;
        request.offset += listing.notes.len();
        let notes = listing.notes.into_iter();
        unused.extend(notes.filter(|note| !used.contains_key(&note.summary.note.id)));
        if unused.len() >= UNUSED_NOTES || !listing.more {
            unused.truncate(UNUSED_NOTES);
            return Ok(unused);
        }
    }
}

fn row(page: &Page<'_>, call: &Activity, given: &[Quotation]) -> Markup {
    let (texts, more) = (
        page.call.texts,
        call.notes.len().saturating_sub(LINKED_NOTES),
    );
    html! {
        li {
            div {
                div.byline {
                    @if call.query.is_empty() {
                        span.title { (occasion(texts, call)) }
                    } @else {
                        a.title href=(repetition(call)) { (call.query) }
                    }
                    span.facts {
                        @for name in call.user.iter().chain(&call.agent) { span { (name) } }
                        span { (milliseconds(texts, call.milliseconds)) }
                        time { (local_time(call.at)) }
                    }
                }
                p.why {
                    @if !call.query.is_empty() { span.badge { (occasion(texts, call)) } }
                    @for filter in filters(texts, call) { span.badge { (filter) } }
                    @if call.found_nothing() { span.badge.warning { (tr!(texts, "page-found-nothing")) } }
                    @for id in call.notes.iter().take(LINKED_NOTES) {
                        @if let Some(note) = given.iter().find(|it| it.id() == *id) {
                            a href=(page.note_link(*id)) { (title(texts, &note.summary.note)) }
                        }
                    }
                    @if more > 0 { span { "+" (more) } }
                    @for warning in warnings(texts, call) { span.badge.warning { (warning) } }
                }
            }
        }
    }
}

/// The address of the same search.
fn repetition(call: &Activity) -> String {
    let (it, text) = (&call.narrowing, |text: &Option<String>| {
        text.clone().unwrap_or_default()
    });
    // The end of a day was most likely typed as that day.
    let spelled = |moment: Option<DateTime<Utc>>, end_of: fn(Period) -> DateTime<Utc>| {
        moment.map_or_else(String::new, |moment| {
            let day = calendar::local_time(moment).date();
            match end_of(Period::days(day, day)) == moment {
                true => day.to_string(),
                false => moment.format("%FT%TZ").to_string(),
            }
        })
    };
    let fields = [
        ("query", &*call.query),
        ("project", &text(&it.project)),
        ("as_of", &spelled(it.as_of, |day| day.end)),
        ("since", &spelled(it.since, |day| day.start)),
        ("until", &spelled(it.until, |day| day.end)),
        ("author", &text(&it.author)),
        ("working_in", &text(&call.working_in)),
    ];
    link("search", &fields)
}
