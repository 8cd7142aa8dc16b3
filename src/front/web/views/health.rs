//! The line of health at the top of every view, and what `doctor` says in full.

use maud::{Markup, html};

use crate::admin::doctor;
use crate::front::web::page::Page;
use crate::front::web::parts::message;
use crate::i18n::{Texts, tr};
use crate::memory::{Pulse, Reach};
use crate::render::doctor::findings;
use crate::render::json::Grade;
use crate::render::notices::missing_lines;
use crate::render::{backlog, server_error};

/// A view does not wait for the server. Its script asks for the line again.
pub async fn line(page: &Page<'_>, asks_server: bool) -> Markup {
    let texts = page.call.texts;
    let (tone, sentences) = match page.call.memory.pulse(asks_server).await {
        Ok(pulse) => words(texts, &pulse),
        Err(error) => ("bad", vec![page.explain(&error.into())]),
    };
    html! {
        p class=(tone) {
            (message(&sentences.join(" ")))
            @if matches!(tone, "bad" | "warning") { " " a href="activity#checks" { (tr!(texts, "page-details")) } }
        }
    }
}

fn words(texts: &Texts, pulse: &Pulse) -> (&'static str, Vec<String>) {
    let mut troubles = Vec::from_iter(missing_lines(texts, pulse.missing));
    let is_troubled = !troubles.is_empty() || pulse.backlog.trouble.is_some();
    let waiting = backlog(texts, &pulse.backlog);
    troubles.extend(waiting.map(|backlog| tr!(texts, "page-pulse-waiting", backlog)));
    let (tone, state) = match &pulse.server {
        Reach::NoServer => ("good", tr!(texts, "page-pulse-local")),
        Reach::NotAsked => ("", tr!(texts, "page-pulse-asking")),
        Reach::Failed(error) => ("bad", server_error(texts, error)),
        Reach::Answers if troubles.is_empty() => ("good", tr!(texts, "page-pulse-well")),
        Reach::Answers if is_troubled => ("warning", tr!(texts, "page-pulse-answers")),
        Reach::Answers => ("accent", tr!(texts, "page-pulse-answers")),
    };
    (tone, [vec![state], troubles].concat())
}

/// The script puts it into the activity view, the worst first.
pub async fn checks(page: &Page<'_>) -> Markup {
    let texts = page.call.texts;
    let instructions_cut = page.gateway.instructions_cut();
    let diagnosis = doctor::examine(page.config, &page.call.memory, instructions_cut).await;
    let findings = findings(texts, &diagnosis);
    let grades = [
        (Grade::Failure, "bad", "page-grade-failure"),
        (Grade::Warning, "warning", "page-grade-warning"),
        (Grade::Ok, "good", "page-grade-ok"),
    ];
    html! {
        ul.card.rows {
            @for (grade, tone, name) in grades {
                @for finding in findings.iter().filter(|finding| finding.grade == grade) {
                    li { span class={ "badge " (tone) } { (tr!(texts, name)) } div { (message(&finding.message)) } }
                }
            }
        }
    }
}
