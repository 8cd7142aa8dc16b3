//! `memory_list`

use super::save::KINDS;
use super::{Call, Effect, Failure, Outcome, Tool};
use crate::mcp::arguments::{Parameter, Shape};
use crate::memory::{ListRequest, ListState, MAX_LISTED};
use crate::note::Kind;
use crate::render;

const USUAL_LIMIT: usize = 20;
const STATES: &[&str] = &["current", "open", "review", "conflict", "undelivered"];

pub static TOOL: Tool = Tool {
    name: "memory_list",
    description: "tool-list",
    effect: Effect::Reads,
    parameters: &[
        Parameter::option("kind", Shape::Choice(KINDS), "tool-list-kind"),
        Parameter::option("state", Shape::Choice(STATES), "tool-list-state"),
        Parameter::option("project", Shape::Name, "tool-only-project"),
        Parameter::option("since", Shape::DateOrAge, "tool-list-since"),
        Parameter::option("limit", Shape::Number, "tool-list-limit"),
    ],
    command: "list",
    about: "cli-list",
    examples: &["list --kind decision --since 7d", "list --state open"],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let arguments = &call.arguments;
    let is_asked = |state: &ListState| arguments.text("state") == Some(state.as_str());
    let limit = arguments.number("limit").unwrap_or(USUAL_LIMIT);
    let request = ListRequest {
        kind: arguments.text("kind").and_then(Kind::parse),
        state: ListState::ALL
            .into_iter()
            .find(is_asked)
            .unwrap_or_default(),
        project: arguments.project("project")?,
        since: arguments.period("since").map(|period| period.start),
        limit: limit.clamp(1, MAX_LISTED),
    };
    let listing = call.memory.list(request.clone()).await?;
    Ok(render::listing(call.texts, &listing, &request, call.budget).into())
}
