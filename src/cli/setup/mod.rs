//! `setup`: stores the settings and registers the server with MCP clients.

mod report;

use std::io::{self, IsTerminal};

use clap::{Arg, ArgAction, ArgMatches};

use super::context::print_aside;
use super::{Checks, Command, Context, Exit};
use crate::config::Problem;
use crate::i18n::{Texts, tr};
use crate::render;
use crate::setup::{Client, GivenSettings, Launch, Level, Outcome, Part, Places, Step, Wish};
use report::Report;
pub use report::{file_error, shown};

pub static COMMAND: Command = Command {
    name: "setup",
    about: "setup-about",
    examples: &[
        "setup --url http://localhost:9621",
        "setup claude codex --yes --prompt-hook",
        "setup --project --dry-run",
        "setup codex --print",
        "setup --remove",
    ],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| Box::pin(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let switch = |name, help: String| {
        Arg::new(name)
            .long(name)
            .action(ArgAction::SetTrue)
            .help(help)
    };
    let clients = Arg::new("client")
        .value_name("CLIENT")
        .num_args(0..)
        .value_parser(Client::ALL.map(Client::program))
        .ignore_case(true)
        .hide_possible_values(true);
    command
        .arg(clients.help(tr!(texts, "setup-flag-client")))
        .args([
            switch("project", tr!(texts, "setup-flag-project")),
            switch("yes", tr!(texts, "setup-flag-yes")).short('y'),
            switch("prompt-hook", tr!(texts, "setup-flag-prompt-hook")),
            switch("no-hook", tr!(texts, "setup-flag-no-hook")).conflicts_with("prompt-hook"),
            switch("no-instructions", tr!(texts, "setup-flag-no-instructions")),
            switch("dry-run", tr!(texts, "setup-flag-dry-run")),
            switch("remove", tr!(texts, "setup-flag-remove"))
                .conflicts_with_all(["print", "prompt-hook"]),
            switch("print", tr!(texts, "setup-flag-print")),
        ])
}

async fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let (texts, config) = (context.texts(), &context.config);
    let (remove, dry_run) = (matches.get_flag("remove"), matches.get_flag("dry-run"));
    // A config file that is named and missing is about to be made.
    let is_curable = |problem: &Problem| matches!(problem, Problem::FileMissing { .. });
    let is_misconfigured = config.problems.iter().any(|problem| !is_curable(problem));
    if (config.problems.is_empty() || (is_misconfigured && !remove))
        && let Err(exit) = context.check_settings()
    {
        return exit;
    }
    let level = if matches.get_flag("project") {
        Level::Project
    } else {
        Level::User
    };
    let given = GivenSettings::new(config);
    let found = Places::of_process()
        .and_then(|places| Ok((places, Launch::of_process(level, given.for_entry.clone())?)));
    let (places, launch) = match found {
        Ok(found) => found,
        Err(error) => return context.fail(&tr!(texts, "setup-lost", cause = error.to_string())),
    };
    let mut wish = Wish {
        remove,
        launch,
        answer_timeout: config.memory.answer_timeout,
        instructions: (!matches.get_flag("no-instructions"))
            .then(|| tr!(texts, "setup-instructions")),
        start_hook: !matches.get_flag("no-hook"),
        prompt_hook: matches.get_flag("prompt-hook"),
    };
    let names: Vec<&String> = matches.get_many("client").into_iter().flatten().collect();
    let mut clients = Client::ALL.to_vec();
    clients.retain(|client| {
        names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(client.program()))
    });
    let mut report = Report::new(texts, &wish, dry_run);
    if matches.get_flag("print") {
        report.snippets(&Step::all(&places, &clients, level, remove), &wish);
        if given
            .preview(&config.file)
            .is_ok_and(|stored| !stored.changed.is_empty())
        {
            report.note(tr!(texts, "setup-print-stores-nothing"));
        }
        return report.show(context);
    }
    if level == Level::Project && !remove && given.changes_url_in(&config.file) {
        return context.misuse(&tr!(
            texts,
            "setup-other-server",
            file = shown(&config.file)
        ));
    }
    if names.is_empty() {
        clients = Client::ALL
            .into_iter()
            .filter(|client| remove || places.is_installed(*client))
            .collect();
    }

    let mut steps = Step::all(&places, &clients, level, remove);
    steps.retain(|step| match step.part {
        Part::Server => true,
        Part::Instructions => wish.instructions.is_some(),
        Part::Hooks => wish.start_hook,
    });
    if !remove {
        if !matches.get_flag("yes") && !offer(context, &steps, &mut wish, dry_run) {
            report.note(tr!(texts, "setup-offers-skipped"));
        }
        match if dry_run {
            given.preview(&config.file)
        } else {
            given.store(&config.file)
        } {
            Ok(stored) => report.stored(&stored, &config.file),
            Err(problem) => return context.fail(&render::settings::problem(texts, &problem)),
        }
        report.limits(&clients, level, &wish, !names.is_empty());
    }
    let backups = config.memory.data_dir.join("backups");
    for step in &steps {
        report.step(
            step,
            if dry_run {
                step.preview(&wish)
            } else {
                step.take(&wish, &backups).await
            },
        );
    }
    report.conclude();
    report.show(context)
}

/// Takes out of `wish` what the user declines. It is false if there was a question and nobody to ask.
fn offer(context: &Context, steps: &[Step], wish: &mut Wish, dry_run: bool) -> bool {
    let texts = context.texts();
    let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal() && !context.json;
    let mut all_settled = true;
    for part in [Part::Instructions, Part::Hooks] {
        let changes =
            |step: &&Step| step.part == part && step.preview(wish) != Ok(Outcome::Unchanged);
        let files: Vec<_> = steps
            .iter()
            .filter(changes)
            .map(|step| shown(&step.file))
            .collect();
        if files.is_empty() || (part == Part::Hooks && wish.prompt_hook) || (can_ask && dry_run) {
            continue;
        }
        all_settled &= can_ask;
        let files = files.join(", ");
        if part == Part::Hooks {
            wish.start_hook = can_ask && agrees(&tr!(texts, "setup-ask-hook", files = files));
        } else if !(can_ask && agrees(&tr!(texts, "setup-ask-instructions", files = files))) {
            wish.instructions = None;
        }
    }
    all_settled
}

/// Enter means yes; the end of the input means no.
fn agrees(question: &str) -> bool {
    print_aside(question);
    let answer = io::stdin().lines().next().and_then(Result::ok);
    answer.is_some_and(|answer| {
        matches!(
            &*answer.trim().to_lowercase(),
            "" | "y" | "yes" | "д" | "да"
        )
    })
}
