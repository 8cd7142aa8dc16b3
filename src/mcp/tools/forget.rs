//! `memory_forget`

use super::{Call, Caller, Effect, Failure, Outcome, Tool};
use crate::mcp::arguments::{Parameter, Shape};
use crate::render;

pub static TOOL: Tool = Tool {
    name: "memory_forget",
    description: "tool-forget",
    effect: Effect::Erases,
    parameters: &[
        Parameter::operand("id", Shape::Name, "tool-forget-id"),
        Parameter::option("force", Shape::Switch, "cli-forget-force").hidden_from_agents(),
    ],
    command: "forget",
    about: "cli-forget",
    examples: &["forget k3f9x2ab7d"],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let (id, force) = (
        call.arguments.required("id")?,
        call.arguments.switch("force"),
    );
    let mut forgotten = call.memory.forget(id, force).await?;
    if let Caller::CommandLine = call.caller
        && let Ok(delivery) = call.memory.deliver_once(forgotten.id).await
    {
        forgotten.delivery = delivery;
    }
    Ok(render::forgotten(call.texts, &forgotten).into())
}
