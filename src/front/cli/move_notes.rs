//! `move`: brings over the notes that were saved under another address.

use clap::ArgMatches;

use super::flags::{valued, word};
use super::{Checks, Command, Context, Exit, Stop};
use crate::i18n::{Texts, tr};
use crate::render;

pub static COMMAND: Command = Command {
    name: "move",
    about: "cli-move",
    examples: &["move --from off", "move --from http://old-host:9621"],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let from = valued("from", "URL|off|NAME");
    command.arg(from.required(true).help(tr!(texts, "cli-move-from")))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let from = word(matches, "from").unwrap_or_default();
    let moved = context.memory().move_from(from).await?;
    Ok(context.done(&render::moved(context.texts(), &moved)))
}
