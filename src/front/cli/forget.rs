//! `forget`: one id is the tool's call. Several, or `list`'s filters, are shown and confirmed first.

use clap::{ArgAction, ArgMatches};

use super::context::{ask, print_aside};
use super::flags::{all, operand, switch, word};
use super::{Checks, Command, Context, Exit, Stop, tool_command};
use crate::i18n::{Texts, tr};
use crate::memory::{ListRequest, ListState, Quotation};
use crate::render;
use crate::tools::{self, Parameter};

pub static COMMAND: Command = Command {
    name: "forget",
    about: tools::FORGET.about,
    examples: &[
        "forget k3f9x2ab7d",
        "forget k3f9x2ab7d m8q2v7cd4e",
        "forget k3f9x2ab7d --versions",
        "forget --author codex --since 2h",
        "forget --state trashed --yes",
    ],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn filters() -> Vec<Parameter> {
    let mut parameters = tools::LIST.parameters.to_vec();
    parameters.retain(|parameter| !["limit", "offset"].contains(&parameter.name));
    parameters
}

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let names: Vec<_> = filters().iter().map(|filter| filter.name).collect();
    let ids = operand("id", "ID")
        .action(ArgAction::Append)
        .required_unless_present_any(&names)
        .conflicts_with_all(&names);
    command
        .arg(ids.help(tr!(texts, "forget-ids")))
        .args(tool_command::arguments(texts, &filters()))
        .arg(switch("force").help(tr!(texts, "cli-forget-force")))
        .arg(switch("versions").help(tr!(texts, "forget-versions")))
        .arg(switch("yes").short('y').help(tr!(texts, "forget-yes")))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let (texts, memory) = (context.texts(), context.owners_memory());
    let (ids, with_versions) = (all(matches, "id"), matches.get_flag("versions"));
    let mut notes = match ids.len() {
        1 if !with_versions => return tool_command::run(context, &tools::FORGET, matches).await,
        0 => memory.list_all(filtered(context, matches)?).await?,
        _ => memory.list_named(ids).await?,
    };
    if with_versions {
        let ids = notes.iter().map(Quotation::id).collect();
        notes.extend(memory.versions(ids).await?);
        notes.retain(|note| !note.summary.note.forgotten);
    }
    memory.access().ensure_writable()?;
    if !notes.is_empty() {
        print_aside(&render::list_lines(texts, &notes));
        let question = tr!(texts, "forget-ask", count = notes.len());
        if !matches.get_flag("yes") && !ask(&question, false) {
            return Ok(context.fail(&tr!(texts, "forget-declined")));
        }
    }
    let ids = notes.iter().map(Quotation::id).collect();
    let erased = memory.erase_all(ids, matches.get_flag("force")).await?;
    Ok(context.done(&render::erased(texts, &erased, memory.has_server())))
}

fn filtered(context: &Context, matches: &ArgMatches) -> Result<ListRequest, Exit> {
    let request: ListRequest = tool_command::input(context, &filters(), matches)?;
    let mut given = (filters().into_iter()).filter_map(|filter| word(matches, filter.name));
    // A script's unset variable must not stand for everything.
    if given.any(|value| matches!(value.trim(), "" | "null")) {
        return Err(context.misuse(&tr!(context.texts(), "forget-blank-filter")));
    }
    if request.state == ListState::Overlap {
        return Err(context.misuse(&tr!(context.texts(), "forget-overlap")));
    }
    Ok(request)
}
