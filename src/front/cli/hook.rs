//! `hook`: recall without being asked. The user's prompt waits for it, so whatever goes wrong, it
//! gives up quickly and leaves stdout empty.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::context::{print, print_aside};
use super::flags::switch;
use super::{Checks, Command, Context, Exit};
use crate::front::hook::{self, Event, Failure};
use crate::i18n::tr;
use crate::render;
use crate::text::json;

/// For a client that never sends the event, or a journal that is locked.
const PATIENCE: Duration = Duration::from_secs(2);

pub static COMMAND: Command = Command {
    name: "hook",
    about: "hook-about",
    examples: &["hook", "hook < event.json"],
    arguments: |texts, command| {
        command.arg(switch("no-recall").help(tr!(texts, "hook-flag-no-recall")))
    },
    checks: Checks::NeverFails,
    run: |context, matches| Box::pin(run(context, !matches.get_flag("no-recall"))),
};

pub async fn run(context: &Context, recalls: bool) -> Exit {
    // A scope that could not be read would hide nothing.
    if let Some(reply) = context.gateway.bad_settings() {
        print_aside(&reply.text);
        return Exit::Done;
    }
    let (texts, memory) = (context.texts(), context.memory());
    let answer = async {
        let Some(mut event) = spawn_blocking(|| Event::parse(read_event()?))
            .await
            .ok()
            .flatten()
        else {
            return Ok(None);
        };
        if !recalls {
            event.drop_prompt();
        }
        let text = hook::answer(memory, texts, &event).await?;
        Ok(
            (!text.is_empty()).then(|| match event.takes_plain_text() && !context.json {
                true => text,
                false => event.answer(&text).to_string(),
            }),
        )
    };
    match timeout(PATIENCE, answer).await {
        Ok(Ok(None)) => {}
        Ok(Ok(Some(output))) => return print(&output),
        Ok(Err(Failure::Memory(error))) => context.mention(&error),
        Ok(Err(Failure::Settings(problems))) => {
            for problem in &problems {
                print_aside(&render::settings::problem(texts, problem));
            }
        }
        Err(_) => print_aside(&tr!(texts, "hook-gave-up")),
    }
    Exit::Done
}

/// Stops at the end of the first object, since stdin may stay open. With no input at all, as when
/// a person tries the command, a conversation is taken to start here.
fn read_event() -> Option<Value> {
    let mut stdin = BufReader::with_capacity(1 << 16, io::stdin().lock());
    if io::stdin().is_terminal() || stdin.fill_buf().ok()?.is_empty() {
        return Some(Map::new().into());
    }
    serde_json::from_str(&json::mended(&json::trimmed(stdin).ok()?)).ok()
}
