//! `project`: lists the projects, joins two, or parts one name from the rest.

use clap::ArgMatches;

use super::flags::{all, choice, operand, word};
use super::{Checks, Command, Context, Exit, Stop};
use crate::i18n::{Texts, tr};
use crate::memory::ProjectChange;
use crate::render;

pub static COMMAND: Command = Command {
    name: "project",
    about: "project-about",
    examples: &[
        "project",
        "project merge shop.3fa9c1 storefront",
        "project split shop.3fa9c1",
    ],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let action = choice("action", ["list", "merge", "split"]);
    let names = operand("names", "NAME").num_args(1..=2);
    command
        .arg(action.help(tr!(texts, "project-help-action")))
        .arg(names.help(tr!(texts, "project-help-names")))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let mut names = all(matches, "names").into_iter();
    let change = match (word(matches, "action"), names.next(), names.next()) {
        (None | Some("list"), None, _) => None,
        (Some("merge"), Some(project), Some(into)) => Some(ProjectChange::Merge { project, into }),
        (Some("split"), Some(project), None) => Some(ProjectChange::Split { project }),
        _ => return Ok(context.misuse(&tr!(context.texts(), "project-usage"))),
    };
    let listed = context.memory().projects(change).await?;
    Ok(context.done(&render::projects(context.texts(), &listed)))
}
