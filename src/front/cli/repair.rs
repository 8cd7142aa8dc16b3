//! `repair`: salvages a damaged journal.

use super::{Checks, Command, Context, Exit, Stop};
use crate::render;

pub static COMMAND: Command = Command {
    name: "repair",
    about: "repair-about",
    examples: &["repair"],
    arguments: |_, command| command,
    checks: Checks::Settings,
    run: |context, _| context.attend(run(context)),
};

async fn run(context: &Context) -> Result<Exit, Stop> {
    let repair = context.memory().repair().await?;
    Ok(context.done(&render::repaired(context.texts(), repair.as_ref())))
}
