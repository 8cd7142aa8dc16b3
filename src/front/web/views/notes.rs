//! The notes, filtered and a page at a time.

use maud::{Markup, html};

use crate::front::web::byline::{listed, title};
use crate::front::web::fields::link;
use crate::front::web::frame::View;
use crate::front::web::page::Page;
use crate::front::web::parts::{
    empty, field, heading, hidden, kind_field, message, problem, unknown_project,
};
use crate::front::web::section::Section;
use crate::i18n::tr;
use crate::memory::{ListRequest, Quotation};
use crate::tools::{self, Failure};

const PAGE_SIZE: usize = 50;
/// Values of `state`, and the ids of their names.
const TABS: [(&str, &str); 5] = [
    ("", "page-tab-current"),
    ("open", "page-tab-open"),
    ("superseded", "page-tab-superseded"),
    ("trashed", "page-tab-trashed"),
    ("all", "page-tab-all"),
];
/// The id of a label, and a parameter of `memory_list`.
const FILTERS: [(&str, &str); 5] = [
    ("page-source", "source"),
    ("page-author", "author"),
    ("page-project", "project"),
    ("page-since", "since"),
    ("page-until", "until"),
];

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let (texts, fields) = (page.call.texts, &page.fields);
    let has_more_filters = FILTERS.iter().any(|filter| fields.has(filter.1)) || fields.has("kind");
    let is_filtered = has_more_filters || fields.has("words");
    let list = list(page, is_filtered).await;
    let (title, state) = (tr!(texts, "page-notes"), fields.text("state"));
    let add = html! {
        @if page.may_write() { a.button.primary id="add" href=(page.onward("write", &[])) { (tr!(texts, "page-add")) } }
    };
    let body = html! {
        (heading(&title, &tr!(texts, "page-notes-purpose"), add))
        nav.tabs {
            @for (value, name) in TABS {
                a href=(fields.link("", &[("state", value), ("offset", "")]))
                    aria-current=[(value == state).then_some("page")] { (tr!(texts, name)) }
            }
        }
        form.filters role="search" action="./" {
            (hidden(&[("state", state)]))
            div.fields {
                label.wide {
                    span { (tr!(texts, "page-words")) }
                    input type="search" name="words" value=(fields.text("words"));
                }
                button id="filter" { (tr!(texts, "page-apply")) }
                @if is_filtered { a.button href=(link("", &[("state", state)])) { (tr!(texts, "page-clear")) } }
            }
            details.more open[has_more_filters] {
                summary { (tr!(texts, "page-more-filters")) }
                div.fields {
                    (kind_field(page, Some(tr!(texts, "page-any"))))
                    @for (label, name) in FILTERS { (field(page, label, name)) }
                }
            }
        }
        (list.unwrap_or_else(|failure| problem(page, &failure)))
    };
    Ok(View::new(Section::Notes, title, body))
}

async fn list(page: &Page<'_>, is_filtered: bool) -> Result<Markup, Failure> {
    let (texts, memory) = (page.call.texts, &page.call.memory);
    let mut request: ListRequest = page.input(&tools::LIST)?;
    request.limit = PAGE_SIZE;
    request.source = request.source.map(|part| format!("*{part}*"));
    request.words = page.fields.get("words").map(str::to_owned);
    let mut listing = memory.list(request.clone()).await?;
    // Counting reads every note, and the last page tells the total by itself.
    let total = match listing.more || (listing.notes.is_empty() && request.offset > 0) {
        true => memory.count(request.clone()).await?,
        false => request.offset + listing.notes.len(),
    };
    // The last notes of the last page may just have gone.
    if listing.notes.is_empty() && total > 0 {
        request.offset = (total - 1) / PAGE_SIZE * PAGE_SIZE;
        listing = memory.list(request.clone()).await?;
    }
    let offset = request.offset;
    if total == 0
        && let Some(advice) = unknown_project(page).await?
    {
        return Ok(advice);
    }
    Ok(html! {
        @if listing.catalogue_is_behind { p.callout { (message(&tr!(texts, "list-catalogue-behind"))) } }
        @if !listing.notes.is_empty() {
            (rows(page, &listing.notes, total))
            (pager(page, offset, offset + listing.notes.len(), total))
        } @else if is_filtered || page.fields.has("state") {
            (empty(Section::Notes, &tr!(texts, "page-none-match"), &tr!(texts, "page-none-match-advice")))
        } @else {
            (empty(Section::Notes, &tr!(texts, "page-no-notes"), &tr!(texts, "page-no-notes-advice")))
        }
    })
}

fn rows(page: &Page<'_>, notes: &[Quotation], count: usize) -> Markup {
    let (texts, state) = (page.call.texts, page.fields.text("state"));
    html! {
        form.card.selection method="post" {
            div.toolbar {
                strong id="total" { (tr!(texts, "page-found", count)) }
                @if page.may_write() {
                    (hidden(&[("back", &page.back())]))
                    label.check { input type="checkbox" id="select-all"; (tr!(texts, "page-select-all")) }
                    div.actions {
                        @if matches!(state, "superseded" | "trashed" | "all") {
                            button formaction="restore" { (tr!(texts, "page-restore")) }
                        }
                        @if state != "trashed" { button formaction="trash" { (tr!(texts, "page-trash")) } }
                        button.risky formaction="erase" formmethod="get" { (tr!(texts, "page-erase")) }
                    }
                }
            }
            ul.rows {
                @for note in notes {
                    li {
                        @if page.may_write() {
                            input type="checkbox" name="id" value=(note.id().as_str()) aria-label=(title(texts, &note.summary.note));
                        }
                        (listed(page, &note.summary, &note.text))
                    }
                }
            }
        }
    }
}

fn pager(page: &Page<'_>, offset: usize, last: usize, total: usize) -> Markup {
    let texts = page.call.texts;
    let at = |offset: usize| page.fields.link("", &[("offset", &offset.to_string())]);
    html! {
        @if offset > 0 || last < total {
            nav.pager {
                @if offset > 0 {
                    a.button rel="prev" href=(at(offset.saturating_sub(PAGE_SIZE))) { (tr!(texts, "page-newer")) }
                }
                span { (tr!(texts, "page-range", first = offset + 1, last, total)) }
                @if last < total { a.button rel="next" href=(at(last)) { (tr!(texts, "page-older")) } }
            }
        }
    }
}
