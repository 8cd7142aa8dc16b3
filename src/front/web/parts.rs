//! Small pieces that several views are made of.

use chrono::{DateTime, Utc};
use maud::{Markup, html};

use super::byline::kind_name;
use super::page::Page;
use super::section::Section;
use crate::i18n::tr;
use crate::note::{Kind, Project};
use crate::text::calendar;
use crate::tools::Failure;

pub fn icon(outline: &str) -> Markup {
    html! { svg.icon viewBox="0 0 24 24" aria-hidden="true" { path d=(outline) {} } }
}

/// One of the program's messages, in which commands stand between backticks.
pub fn message(text: &str) -> Markup {
    let pieces = Vec::from_iter(text.split('`'));
    html! {
        @if pieces.len() % 2 == 0 { (text) } @else {
            @for (at, piece) in pieces.iter().enumerate() {
                @if at % 2 == 1 { code { (piece) } } @else { (piece) }
            }
        }
    }
}

pub fn heading(title: &str, purpose: &str, actions: Markup) -> Markup {
    html! {
        div.heading {
            div { h1 { (title) } p { (purpose) } }
            div.actions { (actions) }
        }
    }
}

/// Why there is nothing to show, and what to do about it.
pub fn empty(section: Section, title: &str, advice: &str) -> Markup {
    html! { div.empty { (icon(section.outline())) h2 { (title) } p { (message(advice)) } } }
}

/// Why a form, which is still on the page, did nothing.
pub fn problem(page: &Page<'_>, failure: &Failure) -> Markup {
    html! { p.callout.bad role="alert" { (message(&page.explain(failure))) } }
}

/// A labelled input that keeps what was typed into it.
pub fn field(page: &Page<'_>, label: &str, name: &str) -> Markup {
    // A browser's own date input would drop what it cannot read, and knows no month or age.
    let is_date = matches!(name, "as_of" | "since" | "until");
    html! {
        label {
            span { (tr!(page.call.texts, label)) }
            input type="text" name=(name) value=(page.fields.text(name))
                placeholder=[is_date.then(|| tr!(page.call.texts, "page-date-form"))];
        }
    }
}

/// The choice of a note's kind. A filter has `any` as its first option.
pub fn kind_field(page: &Page<'_>, any: Option<String>) -> Markup {
    let (texts, chosen) = (page.call.texts, page.fields.text("kind"));
    html! {
        label {
            span { (tr!(texts, "page-kind")) }
            select name="kind" {
                @if let Some(any) = any { option value="" { (any) } }
                @for kind in Kind::ALL {
                    option value=(kind.as_str()) selected[chosen == kind.as_str()] { (kind_name(texts, kind)) }
                }
            }
        }
    }
}

pub fn checkbox(name: &str, is_checked: bool, label: &str) -> Markup {
    html! { label.check { input type="checkbox" name=(name) checked[is_checked]; (label) } }
}

pub fn hidden(fields: &[(&str, &str)]) -> Markup {
    html! { @for (name, value) in fields { input type="hidden" name=(name) value=(value); } }
}

/// A button that posts `fields` to an action.
pub fn action(name: &str, fields: &[(&str, &str)], label: &str) -> Markup {
    html! { form method="post" action=(name) { (hidden(fields)) button { (label) } } }
}

/// For a view that found nothing, if the cause is that no note has the project of its form.
pub async fn unknown_project(page: &Page<'_>) -> Result<Option<Markup>, Failure> {
    let (texts, typed) = (page.call.texts, page.fields.text("project"));
    let Some(wanted) = Project::new(typed) else {
        return Ok(None);
    };
    let projects = page.call.memory.projects(None).await?.projects;
    let names = (projects.iter()).flat_map(|it| std::iter::once(&it.name).chain(&it.other_names));
    if names.clone().any(|name| wanted.covers(name)) {
        return Ok(None);
    }
    let likeness = |name: &str| strsim::jaro_winkler(name, wanted.as_str());
    let nearest = (names.map(Project::as_str)).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Ok(Some(html! {
        p.callout.bad role="alert" {
            (tr!(texts, "page-no-such-project", name = typed))
            @if let Some(name) = nearest {
                " " (tr!(texts, "page-nearest-project")) " "
                a href=(page.fields.link(page.name, &[("project", name)])) { (name) }
            }
        }
    }))
}

pub fn local_time(moment: DateTime<Utc>) -> String {
    let time = calendar::local_time(moment);
    time.format("%Y-%m-%d %H:%M").to_string()
}
