//! LightRAG's graph around one entity, or the entities to start from.

use maud::{Markup, html};

use super::graph_picture::picture;
use crate::front::web::byline::{badges, byline, code_changes, relatives, title};
use crate::front::web::frame::View;
use crate::front::web::highlight::Highlight;
use crate::front::web::markdown;
use crate::front::web::page::Page;
use crate::front::web::parts::{empty, heading, problem};
use crate::front::web::section::Section;
use crate::i18n::{Texts, tr};
use crate::memory::{
    EntityLine, Findings, GraphGap, GraphRequest, Link, Quotation, Resolution, Said, ServerFailure,
};
use crate::render::caveats::miss_with_cure;
use crate::tools::Failure;

/// More names than this overlap in the picture.
const DRAWN_RELATIONS: usize = 32;
const SUGGESTED_ENTITIES: usize = 60;
const MENTIONING_NOTES: usize = 10;
const LINKED_NOTES: usize = 3;

pub async fn view(page: &Page<'_>) -> Result<View, Failure> {
    let (texts, has_server) = (page.call.texts, page.call.memory.has_server());
    let (name, is_wide) = (page.fields.text("entity"), page.fields.text("hops") == "2");
    let content = match name.trim() {
        _ if !has_server => Ok(missing(texts, &GraphGap::NoServer)),
        "" => best_connected(page).await,
        name => neighbourhood(page, name, is_wide).await,
    };
    let title = tr!(texts, "page-graph");
    let body = html! {
        (heading(&title, &tr!(texts, "page-graph-purpose"), html! {}))
        @if has_server {
            form.fields role="search" action="graph" {
                label.wide {
                    span { (tr!(texts, "page-entity")) }
                    input type="search" name="entity" value=(name);
                }
                label.check { input type="checkbox" name="hops" value="2" checked[is_wide]; (tr!(texts, "page-two-hops")) }
                button.primary id="show" { (tr!(texts, "page-show")) }
            }
        }
        (content.unwrap_or_else(|failure| problem(page, &failure)))
    };
    Ok(View::new(Section::Graph, title, body))
}

fn missing(texts: &Texts, gap: &GraphGap) -> Markup {
    let (title, advice) = match gap {
        GraphGap::NoServer => (
            "page-graph-needs-server",
            tr!(texts, "page-graph-needs-server-advice"),
        ),
        GraphGap::Missed(ServerFailure::EmptyGraph) => (
            "page-graph-empty",
            tr!(texts, "page-graph-empty-though-indexed"),
        ),
        GraphGap::Missed(cause) => ("page-graph-missed", miss_with_cure(texts, cause)),
    };
    empty(Section::Graph, &tr!(texts, title), &advice)
}

async fn best_connected(page: &Page<'_>) -> Result<Markup, Failure> {
    let texts = page.call.texts;
    Ok(match page.call.memory.profile(None).await?.graph {
        Ok(sample) if sample.entities.is_empty() => {
            let advice = tr!(texts, "page-graph-empty-advice");
            empty(Section::Graph, &tr!(texts, "page-graph-empty"), &advice)
        }
        Ok(sample) => choice(page, "page-best-connected", &sample.entities, !sample.whole),
        Err(gap) => missing(texts, &gap),
    })
}

/// `may_be_more` than were read, which is then all that is known of the rest.
fn rest(texts: &Texts, message: &str, count: usize, may_be_more: bool) -> Markup {
    let bound = if may_be_more { "least" } else { "exact" };
    html! { @if count > 0 || may_be_more { p.muted.rest { (tr!(texts, message, count = count.max(1), bound)) } } }
}

fn choice(page: &Page<'_>, title: &str, entities: &[EntityLine], has_more: bool) -> Markup {
    let (texts, left_out) = (
        page.call.texts,
        entities.len().saturating_sub(SUGGESTED_ENTITIES),
    );
    html! {
        @if !entities.is_empty() {
            h2 { (tr!(texts, title)) }
            div.chips {
                @for entity in entities.iter().take(SUGGESTED_ENTITIES) {
                    a.button href=(entity_link(page, &entity.name)) { (entity.name) small { (entity.kind) } }
                }
            }
            (rest(texts, "page-more-entities", left_out, has_more))
        }
    }
}

async fn neighbourhood(page: &Page<'_>, name: &str, is_wide: bool) -> Result<Markup, Failure> {
    let (texts, memory) = (page.call.texts, &page.call.memory);
    let request = GraphRequest {
        entities: vec![name.to_owned()],
        hops: 1 + usize::from(is_wide),
        max_edges: Some(DRAWN_RELATIONS),
        as_of: None,
    };
    let around = memory.graph(request).await?;
    let entities = around.lookups.iter().filter_map(|it| it.outcome.found());
    let lines = (entities.map(|it| &it.said)).chain(around.links.iter().map(|it| &it.line.said));
    let sources = lines.flat_map(|said| said.notes.iter().take(LINKED_NOTES));
    let sources = memory.list_held(sources.copied().collect()).await?;
    Ok(html! {
        @if let Some(gap) = &around.gap { (missing(texts, gap)) }
        @for lookup in &around.lookups {
            @match &lookup.outcome {
                Resolution::Found(entity) => {
                    h2 id="entity" { (entity.name) small { (entity.kind) } }
                    div id="description" { (said(page, &entity.said, &sources)) }
                    (picture(&entity.name, &around.links, &page.fields))
                    (rest(texts, "page-more-relations", around.over_limit, around.partly_read))
                }
                Resolution::Several { candidates, more } => { (choice(page, "page-which-entity", candidates, *more)) }
                Resolution::Unknown { near } => {
                    (empty(Section::Graph, &tr!(texts, "page-no-entity"), &tr!(texts, "page-no-entity-advice")))
                    (choice(page, "page-which-entity", near, false))
                }
                Resolution::NotLookedUp => {}
            }
        }
        div.halves {
            @if !around.links.is_empty() {
                section {
                    h2 { (tr!(texts, "reply-relations")) }
                    ul.card.rows id="relations" { @for link in &around.links { (relation(page, link, &sources)) } }
                }
            }
            @if !around.mentions.excerpts.is_empty() { (mentions(page, &around.mentions, &Highlight::of(name))) }
        }
    })
}

fn mentions(page: &Page<'_>, mentions: &Findings, highlight: &Highlight) -> Markup {
    let texts = page.call.texts;
    let notes = mentions.notes.iter().enumerate();
    let notes =
        Vec::from_iter(notes.filter_map(|(at, note)| Some((note, mentions.best_excerpt(at)?))));
    // Only so many passages are looked for.
    let left_out = notes.len().saturating_sub(MENTIONING_NOTES);
    html! {
        section {
            h2 { (tr!(texts, "page-mentions")) }
            ul.card.rows id="mentions" {
                @for (found, excerpt) in notes.iter().take(MENTIONING_NOTES) {
                    li {
                        div {
                            (byline(page, &found.summary))
                            (code_changes(texts, &found.summary))
                            div.prose { (markdown::render(&found.text_of(&excerpt.way), highlight)) }
                            p.why { (relatives(page, &found.summary, &found.replaces)) }
                        }
                    }
                }
            }
            (rest(texts, "page-more-mentions", left_out, left_out > 0))
        }
    }
}

fn relation(page: &Page<'_>, Link { line, .. }: &Link, sources: &[Quotation]) -> Markup {
    let (near, far) = &line.ends;
    html! {
        li {
            div {
                div.byline {
                    a.title href=(entity_link(page, near)) { (near) }
                    "—"
                    a.title href=(entity_link(page, far)) { (far) }
                }
                (said(page, &line.said, sources))
            }
        }
    }
}

/// A line of the graph is only as true as the notes behind it, so their marks are shown with it.
fn said(page: &Page<'_>, said: &Said, sources: &[Quotation]) -> Markup {
    let (texts, linked) = (page.call.texts, said.notes.iter().take(LINKED_NOTES));
    let linked = Vec::from_iter(linked.filter_map(|id| sources.iter().find(|it| it.id() == *id)));
    html! {
        p.said { (said.descriptions.join(" ")) }
        p.why {
            @if said.may_be_outdated { span.badge.warning { (tr!(texts, "reply-may-be-outdated")) } }
            @for source in &linked {
                a href=(page.note_link(source.id())) { (title(texts, &source.summary.note)) }
                (badges(texts, &source.summary))
            }
            @if said.notes.len() > linked.len() { span { (tr!(texts, "page-more-notes", count = said.notes.len() - linked.len())) } }
        }
    }
}

fn entity_link(page: &Page<'_>, name: &str) -> String {
    page.fields.link("graph", &[("entity", name)])
}
