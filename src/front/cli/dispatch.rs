//! From the program's arguments to the command that runs.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::ArgMatches;
use tokio::runtime;
use tracing::level_filters::LevelFilter;

use super::{COMMANDS, Checks, Context, Exit, grammar, hook, logging, serve, tool_command, usage};
use crate::admin::config;
use crate::i18n::{Texts, tr};
use crate::render;
use crate::tools::TOOLS;

pub fn run() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    // This is how clients start the server, so it does not wait for the grammar to be built.
    if words.is_empty() && !io::stdin().is_terminal() {
        let context = Context::new(config::load(&[]), false);
        logging::start(context.config.log, LevelFilter::WARN);
        return block_on(&context, false, serve::over_stdio(&context)).into();
    }
    // Nor does the hook, which runs after every tool.
    if words == [hook::COMMAND.name] {
        let context = Context::new(config::load(&[]), false);
        logging::start(context.config.log, LevelFilter::WARN);
        return never_failing(&context, hook::run(&context, true)).into();
    }
    let words = config::flags::join_switches(words);
    let texts = Texts::new(config::load(&grammar::language_flags(&words)).language);
    match grammar::build_for(&texts, &words).try_get_matches_from(&words) {
        Ok(matches) => match matches.subcommand() {
            None if io::stdin().is_terminal() => usage::show_help(&texts, None),
            Some(("help", topic)) => usage::show_help(&texts, topic.get_one("command")),
            _ => dispatch(&matches),
        },
        Err(error) => usage::report(&texts, &error, &words),
    }
    .into()
}

fn dispatch(matches: &ArgMatches) -> Exit {
    let config = config::load(&grammar::setting_flags(matches));
    let context = Context::new(config, grammar::wants_json(matches));
    let is_shared = serve::is_over_http(matches);
    let usual_level = match is_shared {
        true => LevelFilter::INFO,
        false => LevelFilter::WARN,
    };
    logging::start(context.config.log, usual_level);
    let Some((name, matches)) = matches.subcommand() else {
        return block_on(&context, false, serve::over_stdio(&context));
    };
    let command = COMMANDS.iter().find(|command| command.name == name);
    let checks = command.map_or(Checks::Settings, |command| command.checks);
    if checks == Checks::Settings
        && let Err(exit) = context.check_settings()
    {
        return exit;
    }
    let work = match (command, TOOLS.iter().find(|tool| tool.command == name)) {
        (Some(command), _) => (command.run)(&context, matches),
        (None, Some(tool)) => context.attend(tool_command::run(&context, tool, matches)),
        (None, None) => return Exit::Misused,
    };
    match checks {
        Checks::NeverFails => never_failing(&context, work),
        _ => block_on(&context, is_shared, work),
    }
}

fn never_failing(context: &Context, work: impl Future<Output = Exit>) -> Exit {
    catch_unwind(AssertUnwindSafe(|| block_on(context, false, work))).ok();
    Exit::Done
}

/// One thread starts sooner and is enough for one user; a shared server gets one for each core.
fn block_on(context: &Context, is_shared: bool, work: impl Future<Output = Exit>) -> Exit {
    let mut builder = match is_shared {
        true => runtime::Builder::new_multi_thread(),
        false => runtime::Builder::new_current_thread(),
    };
    match builder.enable_all().build() {
        Ok(runtime) => {
            let exit = runtime.block_on(work);
            runtime.block_on(context.memory().flush_activity());
            // A read of stdin or a name lookup cannot be interrupted, so it is not waited for.
            runtime.shutdown_background();
            exit
        }
        Err(error) => {
            let cause = render::inline(&error.to_string(), 200);
            context.fail(&tr!(context.texts(), "cli-cannot-start", cause))
        }
    }
}
