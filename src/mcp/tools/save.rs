//! `memory_save`

use super::{Call, Caller, Effect, Failure, Outcome, Tool};
use crate::mcp::arguments::{Parameter, Shape};
use crate::memory::Draft;
use crate::note::{Kind, Status};
use crate::render;

pub const KINDS: &[&str] = &["fact", "decision", "task"];
const STATUSES: &[&str] = &["open", "done", "retracted"];

pub static TOOL: Tool = Tool {
    name: "memory_save",
    description: "tool-save",
    effect: Effect::Adds,
    parameters: &[
        Parameter::operand("text", Shape::Text, "tool-save-text"),
        Parameter::option("source", Shape::Name, "tool-save-source"),
        Parameter::option("kind", Shape::Choice(KINDS), "tool-save-kind"),
        Parameter::option("status", Shape::Choice(STATUSES), "tool-save-status"),
        Parameter::option("supersedes", Shape::Ids, "tool-save-supersedes"),
        Parameter::option("based_on", Shape::Ids, "tool-save-based-on"),
        Parameter::option("date", Shape::Date, "tool-save-date"),
        Parameter::option("project", Shape::Name, "tool-save-project"),
    ],
    command: "save",
    about: "cli-save",
    examples: &[
        "save \"Billing uses PostgreSQL: it needs transactions.\" --kind decision",
        "save \"Billing moved to CockroachDB.\" --supersedes k3f9x2ab7d",
        "save - --source release-checklist < checklist.md",
    ],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let arguments = &call.arguments;
    let draft = Draft {
        text: arguments.required("text")?.to_owned(),
        source: arguments.text("source").map(str::to_owned),
        kind: arguments.text("kind").and_then(Kind::parse),
        status: arguments.text("status").and_then(Status::parse),
        supersedes: arguments.list("supersedes"),
        based_on: arguments.list("based_on"),
        date: arguments.period("date").map(|period| period.start),
        project: arguments.project("project")?,
        ..Draft::default()
    };
    let mut access = call.memory.access().clone();
    access.agent = access.agent.or(call.caller.name());
    let mut saved = call.memory.with_access(access).save(draft).await?;
    // The note is saved, however the attempt at delivery ends.
    if let Caller::CommandLine = call.caller
        && let Ok(delivery) = call.memory.deliver_once(saved.note.id).await
    {
        saved.delivery = delivery;
        saved.notices = call.memory.notices().await.unwrap_or(saved.notices);
    }
    Ok(render::saved(call.texts, &saved).into())
}
