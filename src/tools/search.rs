//! `memory_search`

use std::time::Instant;

use serde_json::Value;

use super::tool::{Call, Effect, Ending, Failure, Outcome, Tool};
use super::{Parameter, Shape};
use crate::memory::{Activity, Caveat, Error, Grade, Narrowing, SearchRequest};
use crate::render::{self, Budget, FittedSearch};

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
        Parameter::option("max_chars", Shape::Number, "tool-search-max-chars")
            .by_default(usize::MAX),
        Parameter::option("wait", Shape::Switch, "tool-search-wait"),
        Parameter::option("as_of", Shape::Until, "tool-search-as-of"),
        Parameter::option("since", Shape::DateOrAge, "tool-search-since"),
        Parameter::option("until", Shape::Until, "tool-search-until"),
        Parameter::option("author", Shape::Name, "list-help-author"),
        Parameter::option("project", Shape::Project, "tool-only-project"),
    ],
    command: "search",
    about: "cli-search",
    examples: &[
        "search \"why did we choose PostgreSQL?\"",
        "search billing database --as-of 2026-03 --max-chars 2000",
        "search src/db.rs --mode instant --json",
    ],
    run: |call, arguments| Box::pin(run(call, arguments)),
};

/// Searches, and gives `show` what the caller's budget has room for.
pub async fn fitted_search<T>(
    call: &Call<'_>,
    request: &SearchRequest,
    show: impl FnOnce(&FittedSearch<'_>) -> T,
) -> Result<T, Error> {
    let budget = Budget {
        chars: request.max_chars.max(MIN_CHARS).min(call.budget.chars),
        ..call.budget
    };
    let mut request = request.clone();
    request.max_chars = budget.chars;
    let search = call.memory.search(request).await?;
    Ok(show(&render::search(call.texts, &search, budget)))
}

async fn run(call: &Call<'_>, arguments: Value) -> Result<Outcome, Failure> {
    let (request, started): (SearchRequest, _) =
        (serde_json::from_value(arguments)?, Instant::now());
    let mut entry = Activity {
        event: Activity::SEARCH.to_owned(),
        query: request.query.clone(),
        narrowing: Narrowing {
            project: request.project.as_ref().map(ToString::to_string),
            as_of: request.as_of,
            since: request.since,
            until: request.until,
            author: request.author.clone(),
        },
        ..Activity::default()
    };
    let outcome = fitted_search(call, &request, |fitted| {
        let (search, shown) = (fitted.search, fitted.notes());
        let ids = shown.map(|shown| shown.found.summary.note.id).collect();
        match search.findings.grade {
            Grade::Nothing => entry.nearest = ids,
            Grade::Sure | Grade::Weak => entry.notes = ids,
        }
        entry.caveats = Vec::from_iter(search.caveats.iter().map(Caveat::code).map(Into::into));
        Outcome {
            reply: fitted.reply(call.texts),
            ending: Ending::Done,
            caveats: search.caveats.clone(),
        }
    });
    let outcome = outcome.await;
    if let Err(error) = &outcome {
        (entry.caveats).push(render::error_code(error).into());
    }
    entry.milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    call.memory.record_activity(entry);
    Ok(outcome?)
}
