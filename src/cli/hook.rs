//! `hook`: recall without being asked. The user's prompt waits for it, so whatever goes wrong, it
//! gives up quickly and leaves stdout empty.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::context::print_aside;
use super::{Checks, Command, Context, Exit};
use crate::i18n::tr;
use crate::memory::{Activity, Error};
use crate::render::{self, Reply};

/// For a client that never sends the event, or a journal that is locked.
const PATIENCE: Duration = Duration::from_secs(2);
/// Also sent after a compaction.
const START: &str = "SessionStart";
const PROMPT: &str = "UserPromptSubmit";
const MAX_EVENT_BYTES: u64 = 16 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub static COMMAND: Command = Command {
    name: "hook",
    about: "hook-about",
    examples: &["hook", "hook < event.json"],
    arguments: |_, command| command,
    checks: Checks::NeverFails,
    run: |context, _| Box::pin(run(context)),
};

#[derive(Default, Deserialize)]
struct Event {
    hook_event_name: Option<String>,
    cwd: Option<PathBuf>,
    prompt: Option<String>,
}

async fn run(context: &Context) -> Exit {
    // A scope that could not be read would hide nothing.
    if let Some(reply) = context.gateway.bad_settings() {
        print_aside(&reply.text);
        return Exit::Done;
    }
    let (texts, settings) = (context.texts(), context.memory().settings());
    let answer = async {
        match spawn_blocking(read_event).await {
            Ok(Some(event)) => recall(context, event).await,
            _ => Ok(None),
        }
    };
    match timeout(PATIENCE, answer).await {
        Ok(Ok(None)) => {}
        Ok(Ok(Some(reply))) => return context.show(&reply, Exit::Done),
        Ok(Err(error)) => print_aside(&render::error(texts, &error, settings).text),
        Err(_) => print_aside(&tr!(texts, "hook-gave-up")),
    }
    Exit::Done
}

/// Stops at the end of the first object, since stdin may stay open. With no input at all, as when
/// a person tries the command, a conversation is taken to start here.
fn read_event() -> Option<Event> {
    let mut stdin = io::stdin().lock();
    if stdin.is_terminal() || stdin.fill_buf().ok()?.is_empty() {
        return Some(Event::default());
    }
    if stdin.fill_buf().ok()?.starts_with(BYTE_ORDER_MARK) {
        stdin.consume(BYTE_ORDER_MARK.len());
    }
    Event::deserialize(&mut serde_json::Deserializer::from_reader(
        stdin.take(MAX_EVENT_BYTES),
    ))
    .ok()
}

async fn recall(context: &Context, event: Event) -> Result<Option<Reply>, Error> {
    let mut access = context.memory().access().clone();
    if let Some(cwd) = event.cwd {
        access.work_in(&cwd);
    }
    let (memory, texts) = (context.memory().with_access(access), context.texts());
    let started = Instant::now();
    let (name, text) = match (event.hook_event_name.as_deref(), &event.prompt) {
        (Some(PROMPT) | None, Some(prompt)) => (
            PROMPT,
            render::brief::recalled(texts, &memory.recall(prompt).await?),
        ),
        (Some(START) | None, _) => (START, render::brief::brief(texts, &memory.brief().await?)),
        _ => return Ok(None),
    };
    memory.record_activity(Activity {
        event: name.to_owned(),
        query: event.prompt.unwrap_or_default(),
        notes: render::label::labelled_ids(&text),
        milliseconds: started.elapsed().as_secs_f64() * 1000.0,
        ..Activity::default()
    });
    let json =
        json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } });
    Ok((!text.is_empty()).then_some(Reply { text, json }))
}
