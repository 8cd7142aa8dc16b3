//! `activity`: what agents asked, and what they were given.

use chrono::{DateTime, Utc};
use clap::ArgMatches;
use serde::Deserialize;

use super::{Checks, Command, Context, Exit, Stop, tool_command};
use crate::memory::{ActivityRequest, Error};
use crate::note::NoteId;
use crate::render;
use crate::tools::{Parameter, Shape};

const PARAMETERS: &[Parameter] = &[
    Parameter::option("since", Shape::DateOrAge, "tool-list-since"),
    Parameter::option("note", Shape::Name, "activity-note"),
    Parameter::option("empty", Shape::Switch, "activity-empty"),
    Parameter::option("limit", Shape::Number, "activity-limit").by_default(50),
    Parameter::option("offset", Shape::Number, "list-help-offset").by_default(0),
];

pub static COMMAND: Command = Command {
    name: "activity",
    about: "activity-about",
    examples: &[
        "activity",
        "activity --empty --since 7d",
        "activity --note k3f9x2ab7d",
    ],
    arguments: |texts, command| command.args(tool_command::arguments(texts, PARAMETERS)),
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

#[derive(Deserialize)]
struct Asked {
    since: Option<DateTime<Utc>>,
    note: Option<String>,
    #[serde(default)]
    empty: bool,
    limit: usize,
    offset: usize,
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let asked: Asked = tool_command::input(context, PARAMETERS, matches)?;
    let id = |reference: String| NoteId::parse(&reference).ok_or(Error::UnknownNote { reference });
    let request = ActivityRequest {
        since: asked.since,
        note: asked.note.map(id).transpose()?,
        found_nothing: asked.empty,
        limit: asked.limit,
        offset: asked.offset,
    };
    let entries = context.memory().activity(request).await?;
    let is_on = context.memory().settings().records_activity;
    Ok(context.done(&render::activity::log(context.texts(), &entries, is_on)))
}
