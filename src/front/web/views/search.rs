//! A search as an agent makes it: the same grade, notes and warnings, and why each note came.

use maud::{Markup, html};

use crate::front::web::byline::{byline, code_changes, relatives};
use crate::front::web::frame::View;
use crate::front::web::highlight::Highlight;
use crate::front::web::markdown;
use crate::front::web::page::Page;
use crate::front::web::parts::{empty, field, heading, message, problem, unknown_project};
use crate::front::web::section::Section;
use crate::i18n::{Texts, tr};
use crate::memory::{Grade, ProjectSource, Reason, SearchRequest};
use crate::note::Project;
use crate::render::caveats::caveat;
use crate::render::label::Detail;
use crate::render::notices::notice;
use crate::render::{FittedSearch, ShownNote};
use crate::tools::{self, Call, Failure};

/// The id of a label, and the name of its field.
const MORE_FILTERS: [(&str, &str); 4] = [
    ("page-since", "since"),
    ("page-until", "until"),
    ("page-author", "author"),
    ("page-working-in", "working_in"),
];

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let (texts, query) = (page.call.texts, page.fields.text("query"));
    let results = match query.trim() {
        "" => {
            let advice = tr!(texts, "page-search-advice");
            empty(Section::Search, &tr!(texts, "page-search-start"), &advice)
        }
        _ => (results(page).await).unwrap_or_else(|failure| problem(page, &failure)),
    };
    let title = tr!(texts, "page-search");
    let body = html! {
        (heading(&title, &tr!(texts, "page-search-purpose"), html! {}))
        form role="search" action="search" {
            div.fields {
                label.wide {
                    span { (tr!(texts, "page-question")) }
                    input type="search" name="query" value=(query) required autofocus[query.is_empty()];
                }
                (field(page, "page-project", "project"))
                (field(page, "page-as-of", "as_of"))
                button.primary id="search" { (tr!(texts, "page-find")) }
            }
            details.more open[MORE_FILTERS.iter().any(|filter| page.fields.has(filter.1))] {
                summary { (tr!(texts, "page-more-filters")) }
                div.fields { @for (label, name) in MORE_FILTERS { (field(page, label, name)) } }
            }
        }
        (results)
    };
    Ok(View::new(Section::Search, title, body))
}

async fn results(page: &Page<'_>) -> Result<Markup, Failure> {
    let request: SearchRequest = page.input(&tools::SEARCH)?;
    let mut access = page.call.memory.access().clone();
    // What comes first, and even what is true, depends on where the agent works.
    if let Some(project) = Project::new(page.fields.text("working_in")) {
        access.project = ProjectSource::Named(project);
    }
    let as_agent = Call {
        texts: page.agents_texts,
        memory: page.call.memory.with_access(access),
        ..page.call
    };
    let show = |fitted: &FittedSearch<'_>| (found(page, fitted), fitted.notes().count());
    Ok(
        match tools::fitted_search(&as_agent, &request, show).await? {
            (found, 0) => unknown_project(page).await?.unwrap_or(found),
            (found, _) => found,
        },
    )
}

fn found(page: &Page<'_>, fitted: &FittedSearch<'_>) -> Markup {
    let (texts, search, left_out) = (page.call.texts, fitted.search, fitted.left_out);
    let (count, verdict) = (fitted.notes().count(), fitted.verdict(texts));
    let caveats = (search.caveats.iter()).map(|each| caveat(texts, each, Detail::Full));
    let notices = (search.findings.notices.iter()).map(|each| notice(texts, each));
    let warnings = Vec::from_iter(caveats.chain(notices));
    let highlight = Highlight::of(page.fields.text("query"));
    let rest = [
        ("page-graph-lines", fitted.graph_lines()),
        ("page-left-out-notes", left_out.notes),
        ("page-left-out-passages", left_out.passages),
    ];
    html! {
        h2 id="grade" {
            @match search.findings.grade {
                _ if verdict.is_some() => { (tr!(texts, "page-nothing-found")) }
                Grade::Weak => { (tr!(texts, "page-found-weak", count)) }
                Grade::Sure | Grade::Nothing => { (tr!(texts, "page-found", count)) }
            }
        }
        @if let Some(verdict) = &verdict { p.callout.warning id="verdict" { (message(verdict)) } }
        @if !warnings.is_empty() {
            ul.callout id="warnings" { @for warning in &warnings { li { (message(warning)) } } }
        }
        @if count > 0 {
            @if verdict.is_some() { h2 { (tr!(texts, "reply-nearest")) } }
            ol.card.rows id="results" { @for note in fitted.notes() { (result(page, note, &highlight)) } }
        }
        @for (name, count) in rest { @if count > 0 { p.muted { (tr!(texts, name, count)) } } }
        details.more {
            summary {
                (tr!(texts, "page-reply", count = fitted.text.chars().count(), milliseconds = search.elapsed.as_millis()))
            }
            pre.card id="reply" { (fitted.text) }
        }
    }
}

fn result(page: &Page<'_>, shown: &ShownNote<'_>, highlight: &Highlight) -> Markup {
    let (texts, found) = (page.call.texts, shown.found);
    let (runs, reasons) = (shown.runs(), reasons(texts, shown));
    html! {
        li {
            div {
                (byline(page, &found.summary))
                (code_changes(texts, &found.summary))
                @if shown.is_textless() { p.muted { (tr!(texts, "reply-text-not-held")) } }
                @for (at, run) in runs.iter().enumerate() {
                    @if at > 0 || !shown.shows_start() { p.gap { "…" } }
                    div.prose { (markdown::render(run, highlight)) }
                }
                @if !runs.is_empty() && !shown.shows_end() { p.gap { "…" } }
                p.why {
                    @if !reasons.is_empty() { (tr!(texts, "page-why")) }
                    @for reason in reasons { span.badge.accent { (reason) } }
                    (relatives(page, &found.summary, &found.replaces))
                }
            }
        }
    }
}

fn reasons(texts: &Texts, shown: &ShownNote<'_>) -> Vec<String> {
    let judged = shown.signals.reasons.iter().map(|reason| match reason {
        Reason::Words => "page-why-words",
        Reason::Meaning => "page-why-meaning",
        Reason::Server => "page-why-server",
        Reason::File => "page-why-file",
        Reason::Period => "page-why-period",
    });
    let is_companion = !shown.found.ahead_of.is_empty() || shown.found.follows.is_some();
    let names = judged.chain(is_companion.then_some("page-why-newer"));
    names.map(|name| tr!(texts, name)).collect()
}
