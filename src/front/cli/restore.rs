//! `restore`: takes a note out of the trash, or takes back what has replaced it.

use clap::ArgMatches;

use super::flags::{operand, switch, word};
use super::{Checks, Command, Context, Exit, Stop};
use crate::i18n::{Texts, tr};

pub static COMMAND: Command = Command {
    name: "restore",
    about: "restore-about",
    examples: &["restore k3f9x2ab7d", "restore k3f9x2ab7d --keep-both"],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let id = operand("id", "ID").required(true);
    command
        .arg(id.help(tr!(texts, "tool-forget-id")))
        .arg(switch("keep-both").help(tr!(texts, "restore-keep-both")))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let id = word(matches, "id").unwrap_or_default();
    let memory = context.owners_memory();
    let saved = memory.restore(id, matches.get_flag("keep-both")).await?;
    Ok(context.deliver_and_show(saved).await)
}
