//! `memory_search`

use super::{Call, Effect, Failure, Outcome, Tool};
use crate::lightrag::Mode;
use crate::mcp::arguments::{Parameter, Shape};
use crate::memory::{SearchMode, SearchRequest};
use crate::render::{self, Budget};

const MIN_CHARS: usize = 500;
const MODES: &[&str] = &["mix", "hybrid", "local", "global", "naive", "instant"];

pub static TOOL: Tool = Tool {
    name: "memory_search",
    description: "tool-search",
    effect: Effect::Reads,
    parameters: &[
        Parameter::operand("query", Shape::Text, "tool-search-query"),
        Parameter::option("mode", Shape::Choice(MODES), "tool-search-mode"),
        Parameter::option("keywords", Shape::List, "tool-search-keywords"),
        Parameter::option("max_chars", Shape::Number, "tool-search-max-chars"),
        Parameter::option("wait", Shape::Switch, "tool-search-wait"),
        Parameter::option("as_of", Shape::Date, "tool-search-as-of"),
        Parameter::option("project", Shape::Name, "tool-only-project"),
    ],
    command: "search",
    about: "cli-search",
    examples: &[
        "search \"why did we choose PostgreSQL?\"",
        "search billing database --as-of 2026-03 --max-chars 2000",
        "search src/db.rs --mode instant --json",
    ],
    run: |call| Box::pin(run(call)),
};

async fn run(call: Call<'_>) -> Result<Outcome, Failure> {
    let (arguments, most) = (&call.arguments, call.budget.chars);
    let chars = arguments.number("max_chars").unwrap_or(most);
    let chars = chars.max(MIN_CHARS).min(most);
    let mode = |word| Mode::parse(word).map_or(SearchMode::Instant, SearchMode::Server);
    let request = SearchRequest {
        query: arguments.required("query")?.to_owned(),
        mode: arguments.text("mode").map(mode),
        keywords: arguments.list("keywords"),
        max_chars: chars,
        wait: arguments.switch("wait"),
        as_of: arguments.period("as_of").map(|period| period.end),
        project: arguments.project("project")?,
    };
    let search = call.memory.search(request).await?;
    Ok(render::search(
        call.texts,
        &search,
        Budget {
            chars,
            ..call.budget
        },
    )
    .into())
}
