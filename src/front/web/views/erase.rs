//! The question before notes are erased, with the offer to erase their versions too.

use maud::{Markup, html};

use crate::front::web::byline::listed;
use crate::front::web::frame::View;
use crate::front::web::page::Page;
use crate::front::web::parts::{heading, hidden};
use crate::front::web::section::Section;
use crate::i18n::tr;
use crate::memory::Quotation;
use crate::tools::Failure;

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let (texts, memory) = (page.call.texts, &page.call.memory);
    memory.access().ensure_writable()?;
    let notes = memory.list_held(page.fields.ids("id")?).await?;
    let versions = (memory.versions(notes.iter().map(Quotation::id).collect())).await?;
    let title = tr!(texts, "page-erase-question", count = notes.len());
    let body = html! {
        (heading(&title, &tr!(texts, "page-erase-warning"), html! {}))
        form method="post" action="erase" {
            (hidden(&[("back", &page.back())]))
            (rows(page, "id", &notes))
            @if !versions.is_empty() {
                h2 { (tr!(texts, "page-versions")) small { (tr!(texts, "page-versions-meaning")) } }
                (rows(page, "version", &versions))
            }
            div.actions {
                @if versions.is_empty() {
                    button.danger id="confirm" disabled[notes.is_empty()] { (tr!(texts, "page-erase-for-good")) }
                } @else {
                    button.danger id="confirm-all" name="with_versions" value="yes" { (tr!(texts, "page-erase-with-versions")) }
                    button.risky id="confirm" { (tr!(texts, "page-erase-without-versions")) }
                }
                a.button href=(page.back()) { (tr!(texts, "page-cancel")) }
            }
        }
    };
    Ok(View::new(Section::Notes, title, body))
}

fn rows(page: &Page<'_>, field: &str, notes: &[Quotation]) -> Markup {
    html! {
        ul.card.rows id={ (field) "s" } {
            @for note in notes {
                li {
                    (hidden(&[(field, note.id().as_str())]))
                    div {
                        (listed(page, &note.summary, &note.text))
                        @if note.id().is_foreign() { p.callout.warning { (tr!(page.call.texts, "page-erase-foreign")) } }
                    }
                }
            }
        }
    }
}
