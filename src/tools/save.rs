//! `memory_save`

use super::caller::Caller;
use super::tool::{Call, Effect, Failure, Input, Tool, run};
use super::{Parameter, Shape};
use crate::memory::{Draft, Memory, Saved};
use crate::render::{self, Reply};

pub const KINDS: &[&str] = &["fact", "decision", "task"];
const STATUSES: &[&str] = &["open", "done", "retracted"];

pub static TOOL: Tool = Tool {
    name: "memory_save",
    description: "tool-save",
    effect: Effect::Adds,
    parameters: &[
        Parameter::operand("text", Shape::Text, "tool-save-text").needless_with(&["id", "undo"]),
        Parameter::option("id", Shape::Name, "tool-save-id"),
        Parameter::option("source", Shape::Name, "tool-save-source"),
        Parameter::option("kind", Shape::Choice(KINDS), "tool-save-kind"),
        Parameter::option("status", Shape::Choice(STATUSES), "tool-save-status"),
        Parameter::option("supersedes", Shape::Ids, "tool-save-supersedes"),
        Parameter::option("corrects", Shape::Ids, "tool-save-corrects"),
        Parameter::option("based_on", Shape::Ids, "tool-save-based-on"),
        Parameter::option("files", Shape::List, "tool-save-files"),
        Parameter::option("date", Shape::Date, "tool-save-date"),
        Parameter::option("project", Shape::Project, "tool-save-project"),
        Parameter::option("private", Shape::Switch, "tool-save-private"),
        Parameter::option("everywhere", Shape::Switch, "tool-save-everywhere"),
        Parameter::option("pinned", Shape::YesOrNo, "tool-save-pinned"),
        Parameter::option("undo", Shape::Ids, "tool-save-undo"),
        Parameter::option("both_true", Shape::Ids, "cli-save-both-true").hidden_from_agents(),
        Parameter::option("still_holds", Shape::Switch, "cli-save-still-holds")
            .hidden_from_agents(),
    ],
    command: "save",
    about: "cli-save",
    examples: &[
        "save \"Billing uses PostgreSQL: it needs transactions.\" --kind decision",
        "save \"Billing moved to CockroachDB.\" --supersedes k3f9x2ab7d",
        "save --id m8q2v7cd4e --supersedes k3f9x2ab7d",
        "save - --source release-checklist < checklist.md",
    ],
    run: run::<Draft>,
};

impl Input for Draft {
    type Output = Saved;

    async fn run(&self, call: &Call<'_>) -> Result<Saved, Failure> {
        let mut saved = call.memory.save(self.clone()).await?;
        if let Caller::CommandLine = call.caller {
            try_delivering(&call.memory, &mut saved).await;
        }
        Ok(saved)
    }

    fn reply(&self, call: &Call<'_>, saved: &Saved) -> Reply {
        render::saved(call.texts, saved, call.caller.calls())
    }
}

/// For a process that is about to exit. The note is saved, however the attempt ends.
pub async fn try_delivering(memory: &Memory, saved: &mut Saved) {
    if let Ok(delivery) = memory.deliver_once(saved.last_queued()).await {
        saved.delivery = delivery;
        if let Ok(notices) = memory.notices().await {
            saved.notices = notices;
        }
    }
}
