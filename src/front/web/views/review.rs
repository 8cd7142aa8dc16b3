//! The queue of what may no longer be true. `at` is the owner's place in it.

use maud::{Markup, html};

use super::review_cases::{Place, card, verdict};
use crate::front::web::fields::link;
use crate::front::web::frame::View;
use crate::front::web::page::Page;
use crate::front::web::parts::{empty, heading, hidden, message};
use crate::front::web::section::Section;
use crate::i18n::tr;
use crate::memory::{Case, Queue};
use crate::tools::Failure;

const PAGE_SIZE: usize = 10;

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let (texts, at) = (page.call.texts, page.fields.text("at").parse().unwrap_or(0));
    let queue = page.call.memory.review(at, PAGE_SIZE).await?;
    let (total, at) = (queue.total, at.min(queue.total.saturating_sub(1)));
    let pairs = (queue.cases.iter()).filter(|case| matches!(case, Case::Pair(_)));
    let is_selectable = page.may_write() && pairs.count() > 1;
    let title = match total {
        0 => tr!(texts, "page-review"),
        count => tr!(texts, "page-review-count", count),
    };
    let body = html! {
        (heading(&title, &tr!(texts, "page-review-purpose"), html! {}))
        @for (project, count) in &queue.unchecked {
            p.callout.unchecked { (message(&tr!(texts, "page-files-unchecked", project = project.as_str(), count))) }
        }
        @if total == 0 {
            (empty(Section::Review, &tr!(texts, "page-nothing-to-review"), &tr!(texts, "page-nothing-to-review-advice")))
        } @else if page.may_write() {
            p.keys { (message(&tr!(texts, "page-review-keys"))) }
        }
        @if is_selectable { (for_several(page, queue.offset)) }
        @for (case, place) in queue.cases.iter().zip(queue.offset..) {
            (card(page, case, Place { at: place, total, is_current: place == at, is_selectable }))
        }
        (pager(page, &queue))
    };
    Ok(View::new(Section::Review, title, body))
}

/// The cards' boxes belong to this form.
fn for_several(page: &Page<'_>, offset: usize) -> Markup {
    let texts = page.call.texts;
    html! {
        form.card.toolbar.selection id="several" method="post" {
            (hidden(&[("next", &link("review", &[("at", &offset.to_string())]))]))
            label.check { input type="checkbox" id="select-all" aria-keyshortcuts="A"; (tr!(texts, "page-select-all")) }
            div.actions {
                (verdict(texts, "newer-wins", "1", "page-newer-replaces"))
                (verdict(texts, "older-wins", "2", "page-older-replaces"))
                (verdict(texts, "both-true", "3", "page-both-true"))
            }
        }
    }
}

fn pager(page: &Page<'_>, queue: &Queue) -> Markup {
    let (texts, first, last) = (
        page.call.texts,
        queue.offset + 1,
        queue.offset + queue.cases.len(),
    );
    let at = |place: usize| link("review", &[("at", &place.to_string())]);
    html! {
        @if queue.total > queue.cases.len() {
            nav.pager {
                @if let Some(place) = queue.offset.checked_sub(1) {
                    a.button rel="prev" href=(at(place)) { (tr!(texts, "page-previous")) }
                }
                span { (tr!(texts, "page-range", first, last, total = queue.total)) }
                @if last < queue.total { a.button rel="next" href=(at(last)) { (tr!(texts, "page-next")) } }
            }
        }
    }
}
