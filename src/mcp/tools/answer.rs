//! `memory_answer`

use super::{Call, Effect, Failure, Outcome, Tool};
use crate::lightrag::Mode;
use crate::mcp::arguments::{Parameter, Shape};
use crate::memory::Answer;
use crate::render;

const MODES: &[&str] = &["mix", "hybrid", "local", "global", "naive"];

pub static TOOL: Tool = Tool {
    name: "memory_answer",
    description: "tool-answer",
    effect: Effect::AsksLlm,
    parameters: &[
        Parameter::operand("query", Shape::Text, "tool-answer-query"),
        Parameter::option("mode", Shape::Choice(MODES), "tool-answer-mode"),
    ],
    command: "answer",
    about: "cli-answer",
    examples: &["answer \"how has billing changed this year?\""],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let query = call.arguments.required("query")?;
    let mode = call.arguments.text("mode").and_then(Mode::parse);
    let answer = call.memory.answer(query, mode).await?;
    Ok(Outcome {
        reply: render::answer(call.texts, &answer, call.budget),
        is_positive: !matches!(answer, Answer::Withheld { .. }),
    })
}
