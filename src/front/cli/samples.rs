//! The made-up project that `demo --ui` shows: a few weeks of agents' notes and questions.

use std::collections::HashMap;

use chrono::{TimeDelta, Utc};
use serde_json::{Map, Value};

use super::{Context, Exit, Stop};
use crate::i18n::tr;
use crate::memory::Draft;
use crate::note::Kind::{self, Decision, Fact, Task};
use crate::note::Project;
use crate::render::Reply;
use crate::tools::{self, Caller, Ending, Shape, Tool};

const AGENTS: [&str; 3] = ["claude-code", "codex", "cursor"];

/// The id of its text, its source, its kind and its age in days.
const NOTES: [(&str, &str, Kind, i64); 16] = [
    ("demo-note-fact", "billing-database", Fact, 61),
    ("demo-note-decision", "backups", Decision, 58),
    ("sample-checklist", "release-checklist", Fact, 47),
    ("sample-retries", "payment-retries", Decision, 40),
    ("sample-timeout", "api-timeouts", Fact, 33),
    ("sample-staging", "staging", Fact, 29),
    ("sample-money", "money", Decision, 24),
    ("sample-flaky", "flaky-tests", Fact, 19),
    ("sample-database", "billing-database", Fact, 14),
    ("sample-timeout-60", "api-timeouts", Fact, 11),
    ("sample-timeout-20", "api-timeouts", Fact, 10),
    ("sample-webhooks", "webhooks", Task, 8),
    ("sample-staging-weekly", "staging", Fact, 5),
    ("sample-retries-5", "payment-retries", Decision, 3),
    ("sample-index", "slow-reports", Task, 2),
    ("sample-errors", "error-handling", Decision, 1),
];
/// A note and an earlier one, by the ids of their texts.
const SUPERSEDES: &[(&str, &str)] = &[
    ("sample-database", "demo-note-fact"),
    ("sample-timeout-60", "sample-timeout"),
    ("sample-timeout-20", "sample-timeout"),
    ("sample-retries-5", "sample-retries"),
];
const BASED_ON: &[(&str, &str)] = &[("demo-note-decision", "demo-note-fact")];
const QUESTIONS: [&str; 6] = [
    "demo-question",
    "sample-ask-retries",
    "sample-ask-release",
    "sample-ask-unknown",
    "sample-ask-timeout",
    "sample-ask-money",
];

pub async fn fill(context: &Context) -> Result<(), Stop> {
    let (mut agents, mut ids) = (AGENTS.into_iter().cycle(), HashMap::new());
    for ((text, source, kind, days), agent) in NOTES.into_iter().zip(&mut agents) {
        let linked = |links: &[(&str, &str)]| {
            let own = links.iter().filter(|link| link.0 == text);
            own.filter_map(|link| ids.get(link.1).cloned()).collect()
        };
        let draft = Draft {
            text: tr!(context.texts(), text),
            source: Some(source.to_owned()),
            kind: Some(kind),
            date: Some(Utc::now() - TimeDelta::days(days)),
            project: Project::new("shop"),
            supersedes: linked(SUPERSEDES),
            based_on: linked(BASED_ON),
            ..Draft::default()
        };
        let name = Some(agent.to_owned());
        let memory = context.gateway.begin(&Caller::Client { name }).memory;
        ids.insert(text, memory.save(draft).await?.note.id.to_string());
    }
    for (question, agent) in QUESTIONS.into_iter().zip(agents) {
        let query = tr!(context.texts(), question);
        call(context, agent, &tools::SEARCH, &[("query", &query)]).await?;
    }
    Ok(())
}

/// Calls a tool as `agent` would, and gives the arguments as it would have sent them.
pub async fn call(
    context: &Context,
    agent: &str,
    tool: &Tool,
    given: &[(&str, &str)],
) -> Result<(Value, Reply), Exit> {
    let is_list =
        |name| (tool.parameters.iter()).any(|it| it.name == name && it.shape == Shape::Ids);
    let arguments = Map::from_iter(given.iter().map(|&(name, value)| match is_list(name) {
        true => (name.to_owned(), vec![value].into()),
        false => (name.to_owned(), value.into()),
    }));
    let name = Some(agent.to_owned());
    let outcome = context
        .gateway
        .call(tool, arguments.clone(), Caller::Client { name })
        .await;
    match outcome.ending {
        Ending::Done => Ok((arguments.into(), outcome.reply)),
        _ => Err(context.show_error(&outcome.reply, Exit::Failed)),
    }
}
