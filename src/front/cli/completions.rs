//! `completions`: the script by which a shell completes commands and flags.

use clap::{ArgMatches, value_parser};
use clap_complete::Shell;

use super::flags::operand;
use super::{Checks, Command, Context, Exit, PROGRAM, grammar};
use crate::i18n::{Texts, tr};
use crate::render::Reply;
use crate::render::json;

pub static COMMAND: Command = Command {
    name: "completions",
    about: "cli-completions",
    examples: &[
        "completions bash > ~/.local/share/bash-completion/completions/lightrag-memory",
        "completions fish > ~/.config/fish/completions/lightrag-memory.fish",
    ],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| Box::pin(async { run(context, matches) }),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let shell = operand("shell", "SHELL").value_parser(value_parser!(Shell));
    command.arg(
        shell
            .required(true)
            .help(tr!(texts, "cli-completions-shell")),
    )
}

fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let Some(&shell) = matches.get_one::<Shell>("shell") else {
        return Exit::Misused;
    };
    // Into memory first: the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut grammar::build(context.texts()),
        PROGRAM,
        &mut script,
    );
    let text = String::from_utf8_lossy(&script).into_owned();
    let json = json::Completions {
        shell: shell.to_string(),
        script: &text,
    };
    context.done(&Reply::new(text.clone(), json))
}
