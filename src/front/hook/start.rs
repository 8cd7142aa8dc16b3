//! A conversation or a subagent starts, or has lost its context in a compaction: it gets the brief.

use std::time::{Duration, SystemTime};

use super::call::{Call, Given};
use super::conversation::AgentContext;
use crate::admin::clients::Moment;
use crate::memory::Error;
use crate::render;

/// A client that has loaded the hook twice reports the same start within this time.
const SAME_START: Duration = Duration::from_secs(5);

pub async fn brief(call: &Call<'_>, context: &mut AgentContext) -> Result<Given, Error> {
    let cause = call.event.fields.source.clone().unwrap_or_default();
    let is_repeat = context.briefed.as_ref().is_some_and(|(last_cause, at)| {
        *last_cause == cause && at.elapsed().is_ok_and(|time| time < SAME_START)
    });
    if is_repeat {
        return Ok(Given::default());
    }
    if matches!(&*cause, "compact" | "clear") {
        context.given.clear();
    }
    context.briefed = Some((cause, SystemTime::now()));
    context.was_compacted = false;
    let brief = call.memory.brief().await?;
    let (text, shown) = render::brief::brief(call.texts, &brief);
    let whole = shown.iter().filter(|(_, is_whole)| *is_whole);
    context.given.extend(whole.map(|(note, _)| note.key()));
    Ok(Given::new(text, shown.iter().map(|(note, _)| *note)))
}

/// The brief for a client that could not take it when it was due.
pub async fn owed_brief(call: &Call<'_>, context: &mut AgentContext) -> Result<Given, Error> {
    let never_starts = !call.event.client.hooks.reports(Moment::Start);
    match context.was_compacted || (never_starts && context.briefed.is_none()) {
        true => brief(call, context).await,
        false => Ok(Given::default()),
    }
}

pub fn note_compaction(context: &mut AgentContext) {
    *context = AgentContext {
        was_compacted: true,
        ..AgentContext::default()
    };
}
