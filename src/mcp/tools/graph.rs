//! `memory_graph`

use super::{Call, Effect, Failure, Outcome, Tool};
use crate::mcp::arguments::{Mistake, Parameter, Shape};
use crate::memory::GraphRequest;
use crate::render;

const FORMATS: &[&str] = &["text", "mermaid"];

pub static TOOL: Tool = Tool {
    name: "memory_graph",
    description: "tool-graph",
    effect: Effect::Reads,
    parameters: &[
        Parameter::operand("entities", Shape::List, "tool-graph-entities").optional(),
        Parameter::option("hops", Shape::Number, "tool-graph-hops"),
        Parameter::option("max_edges", Shape::Number, "tool-graph-max-edges"),
        Parameter::option("as_of", Shape::Date, "tool-search-as-of"),
        Parameter::option("format", Shape::Choice(FORMATS), "cli-graph-format")
            .hidden_from_agents(),
    ],
    command: "graph",
    about: "cli-graph",
    examples: &[
        "graph",
        "graph postgres \"billing service\" --hops 2",
        "graph Alice --format mermaid > alice.mmd",
    ],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let arguments = &call.arguments;
    let as_of = arguments.period("as_of").map(|period| period.end);
    let wants_picture = arguments.text("format") == Some("mermaid");
    let entities = arguments.list("entities");
    if entities.is_empty() {
        if wants_picture {
            return Err(Mistake::Missing { name: "entities" }.into());
        }
        let profile = call.memory.profile(as_of).await?;
        return Ok(render::profile(call.texts, &profile, call.budget).into());
    }
    let request = GraphRequest {
        entities,
        hops: arguments.number("hops").unwrap_or(1),
        max_edges: arguments.number("max_edges"),
        as_of,
    };
    let around = call.memory.graph(request).await?;
    Ok(Outcome {
        is_positive: around
            .lookups
            .iter()
            .any(|lookup| lookup.outcome.found().is_some()),
        reply: match wants_picture {
            true => render::mermaid(call.texts, &around),
            false => render::neighbourhood(call.texts, &around, call.budget),
        },
    })
}
