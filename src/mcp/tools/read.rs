//! `memory_read`

use super::{Call, Effect, Failure, Outcome, Tool};
use crate::mcp::arguments::{Parameter, Shape};
use crate::memory::Quote;
use crate::render;

pub static TOOL: Tool = Tool {
    name: "memory_read",
    description: "tool-read",
    effect: Effect::Reads,
    parameters: &[
        Parameter::operand("ids", Shape::Ids, "tool-read-ids"),
        Parameter::option("offset", Shape::Number, "tool-read-offset"),
        Parameter::option("quote", Shape::Name, "tool-read-quote"),
    ],
    command: "read",
    about: "cli-read",
    examples: &[
        "read k3f9x2ab7d release-checklist",
        "read k3f9x2ab7d --quote \"it needs transactions\"",
    ],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let arguments = &call.arguments;
    let quote = arguments.text("quote").map(str::to_owned);
    let readings = call.memory.read(arguments.list("ids"), quote).await?;
    let offset = arguments.number("offset").unwrap_or(0);
    let mut found = readings.iter().filter_map(|reading| reading.found.as_ref());
    Ok(Outcome {
        is_positive: found.any(|note| note.quote.is_none_or(|quote| quote == Quote::Found)),
        reply: render::readings(call.texts, &readings, offset, call.budget),
    })
}
