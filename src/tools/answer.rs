//! `memory_answer`

use serde::Deserialize;

use super::tool::{Call, Effect, Failure, Input, Tool, run};
use super::{Parameter, Shape};
use crate::memory::{Answer, Mode};
use crate::render::{self, Reply};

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
    run: run::<Question>,
};

#[derive(Deserialize)]
struct Question {
    query: String,
    mode: Option<Mode>,
}

impl Input for Question {
    type Output = Answer;

    async fn run(&self, call: &Call<'_>) -> Result<Answer, Failure> {
        Ok(call.memory.answer(&self.query, self.mode).await?)
    }

    fn reply(&self, call: &Call<'_>, answer: &Answer) -> Reply {
        render::answer(call.texts, answer, call.budget)
    }

    fn is_good_news(answer: &Answer) -> bool {
        !matches!(answer, Answer::Withheld { .. })
    }
}
