//! `memory_status`

use super::{Call, Effect, Failure, Outcome, Tool};
use crate::mcp::arguments::{Parameter, Shape};
use crate::memory::ServerReport;
use crate::render;

pub static TOOL: Tool = Tool {
    name: "memory_status",
    description: "tool-status",
    effect: Effect::Reads,
    parameters: &[Parameter::operand("track_id", Shape::Name, "tool-status-track-id").optional()],
    command: "status",
    about: "cli-status",
    examples: &["status", "status k3f9x2ab7d --json"],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    if let Some(reference) = call.arguments.text("track_id") {
        let tracked = call.memory.track(reference).await?;
        return Ok(render::tracked(call.texts, &tracked).into());
    }
    let report = call.memory.status().await;
    let works = |server: &ServerReport| {
        // File stores freeze search while they index, which is no fault.
        let indexes = server
            .pipeline
            .as_ref()
            .is_some_and(|pipeline| pipeline.busy);
        server.health.is_ok() && server.counts.is_ok() && (server.search.is_ok() || indexes)
    };
    Ok(Outcome {
        reply: render::report(call.texts, &report),
        is_positive: report.journal.is_ok() && report.server.as_ref().is_none_or(works),
    })
}
