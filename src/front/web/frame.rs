//! What stands around every view.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::page::Page;
use super::parts::{empty, icon};
use super::section::Section;
use crate::i18n::{Texts, tr};

const PROGRAM: &str = "lightrag-memory";

pub struct View {
    pub section: Section,
    pub title: String,
    pub body: Markup,
}

impl View {
    pub fn new(section: Section, title: String, body: Markup) -> Self {
        Self {
            section,
            title,
            body,
        }
    }
}

fn shell(texts: &Texts, title: &str, head: Markup, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang=(tr!(texts, "page-language")) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · " (PROGRAM) }
                (head)
            }
            (body)
        }
    }
}

pub fn document(page: &Page<'_>, view: &View, health: Markup, news: Option<Markup>) -> Markup {
    let texts = page.call.texts;
    let head = html! {
        link rel="icon" href="icon.svg";
        link rel="stylesheet" href="page.css";
        script type="module" src="page.js" {}
    };
    let body = html! {
        body {
            a.skip href="#view" { (tr!(texts, "page-skip")) }
            header.sidebar {
                a.brand href="./" { img src="icon.svg" alt="" width="26" height="26"; (PROGRAM) }
                nav {
                    @for (section, address, name) in Section::ALL {
                        a href=(address) aria-current=[(section == view.section).then_some("page")] {
                            (icon(section.outline())) span { (tr!(texts, name)) }
                        }
                    }
                }
                (circumstances(page))
            }
            main id="view" {
                div id="pulse" data-live[page.call.memory.has_server()] {
                    (health)
                    template { p.bad { (tr!(texts, "page-stopped")) } }
                }
                (view.body)
                @if let Some(news) = news { (news) }
            }
        }
    };
    shell(texts, &view.title, head, body)
}

/// For a request that is not let in. It tells nothing of the memory.
pub fn refusal(texts: &Texts, style: &'static str, nonce: &str) -> Markup {
    let (title, advice) = (tr!(texts, "page-failed"), tr!(texts, "page-refused"));
    let head = html! { style nonce=(nonce) { (PreEscaped(style)) } };
    let body = html! { body.alone { main { (empty(Section::Notes, &title, &advice)) } } };
    shell(texts, &title, head, body)
}

pub fn failure(page: &Page<'_>, cause: &str) -> View {
    let (texts, back) = (page.call.texts, page.fields.address("next"));
    let title = tr!(texts, "page-failed");
    let body = html! {
        div role="alert" { (empty(Section::Notes, &title, cause)) }
        p.centred { a.button href=(back.unwrap_or(page.back())) { (tr!(texts, "page-back")) } }
    };
    View::new(Section::Notes, title, body)
}

/// Which memory this is, and what limits the page.
fn circumstances(page: &Page<'_>) -> Markup {
    let (texts, settings) = (page.call.texts, page.call.memory.settings());
    let scope = settings.access.scope.entries().join(", ");
    html! {
        ul.circumstances {
            li {
                @match &settings.server {
                    // The rest of an address may be secret.
                    Some(server) => { "LightRAG · " (server.url.host_str().unwrap_or_default()) }
                    None => { (tr!(texts, "page-no-server")) }
                }
            }
            @if !scope.is_empty() { li { (tr!(texts, "page-scope", scope)) } }
            @if !page.may_write() { li { (tr!(texts, "page-read-only")) } }
        }
    }
}
