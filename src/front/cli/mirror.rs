//! `mirror clear`: deletes the local copy of the server's text.

use bytesize::ByteSize;

use super::flags::choice;
use super::{Checks, Command, Context, Exit, Stop};
use crate::i18n::{Texts, tr};
use crate::render::Reply;
use crate::render::json;

pub static COMMAND: Command = Command {
    name: "mirror",
    about: "cli-mirror",
    examples: &["mirror clear"],
    arguments,
    checks: Checks::Settings,
    run: |context, _| context.attend(clear(context)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let action = choice("action", ["clear"]).required(true);
    command.arg(action.help(tr!(texts, "cli-mirror-clear")))
}

async fn clear(context: &Context) -> Result<Exit, Stop> {
    let bytes = context.memory().clear_mirror().await?;
    let size = ByteSize(bytes).to_string();
    let text = tr!(context.texts(), "cli-mirror-cleared", size);
    Ok(context.done(&Reply::new(text, json::Freed::ClearedBytes(bytes))))
}
