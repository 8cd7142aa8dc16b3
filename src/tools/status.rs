//! `memory_status`

use serde::Deserialize;

use super::tool::{Call, Effect, Failure, Input, Tool, run};
use super::{Parameter, Shape};
use crate::memory::{Report, ServerReport, Tracked};
use crate::render::{self, Reply};

pub static TOOL: Tool = Tool {
    name: "memory_status",
    description: "tool-status",
    effect: Effect::Reads,
    parameters: &[Parameter::operand("track_id", Shape::Name, "tool-status-track-id").optional()],
    command: "status",
    about: "cli-status",
    examples: &["status", "status k3f9x2ab7d --json"],
    run: run::<StatusRequest>,
};

#[derive(Deserialize)]
struct StatusRequest {
    track_id: Option<String>,
}

enum Status {
    OfMemory(Box<Report>),
    OfSave(Tracked),
}

impl Input for StatusRequest {
    type Output = Status;

    async fn run(&self, call: &Call<'_>) -> Result<Status, Failure> {
        Ok(match &self.track_id {
            Some(reference) => Status::OfSave(call.memory.track(reference).await?),
            None => Status::OfMemory(Box::new(call.memory.status().await)),
        })
    }

    fn reply(&self, call: &Call<'_>, status: &Status) -> Reply {
        match status {
            Status::OfMemory(report) => render::report(call.texts, report),
            Status::OfSave(tracked) => render::tracked(call.texts, tracked),
        }
    }

    fn is_good_news(status: &Status) -> bool {
        let Status::OfMemory(report) = status else {
            return true;
        };
        report.journal.is_ok() && report.server.as_ref().is_none_or(works)
    }
}

fn works(server: &ServerReport) -> bool {
    // File stores freeze search while they index, which is no fault.
    let indexes = matches!(&server.pipeline, Some(it) if it.busy && !it.wedged);
    server.is_sound() || (indexes && server.health.is_ok() && server.counts.is_ok())
}
