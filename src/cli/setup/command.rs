//! The flags of `setup`, and the order of its work.

use clap::{Arg, ArgAction, ArgMatches};

use super::offers::Questions;
use crate::cli::context::print_aside;
use crate::cli::{Checks, Command, Context, Exit};
use crate::clients::{self, Client, Level};
use crate::config::Problem;
use crate::i18n::{Texts, tr};
use crate::render::{self, setup::shown_path};
use crate::setup::{self, GivenSettings, Launch, Part, Places, Remark, SetupOptions, SetupReport};

pub static COMMAND: Command = Command {
    name: "setup",
    about: "setup-about",
    examples: &[
        "setup --url http://localhost:9621",
        "setup claude codex --yes --prompt-hook --save-reminder",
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
        .value_parser(Vec::from_iter(
            clients::ALL.iter().map(|client| client.name),
        ))
        .ignore_case(true)
        .hide_possible_values(true);
    command
        .arg(clients.help(tr!(texts, "setup-flag-client")))
        .args([
            switch("project", tr!(texts, "setup-flag-project")),
            switch("yes", tr!(texts, "setup-flag-yes")).short('y'),
            switch("prompt-hook", tr!(texts, "setup-flag-prompt-hook")),
            switch("save-reminder", tr!(texts, "setup-flag-save-reminder")),
            switch("no-hook", tr!(texts, "setup-flag-no-hook"))
                .conflicts_with_all(["prompt-hook", "save-reminder"]),
            switch("no-instructions", tr!(texts, "setup-flag-no-instructions")),
            switch("dry-run", tr!(texts, "setup-flag-dry-run")),
            switch("remove", tr!(texts, "setup-flag-remove")).conflicts_with_all([
                "print",
                "prompt-hook",
                "save-reminder",
            ]),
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
    let mut options = SetupOptions {
        level,
        launch,
        answer_timeout: config.memory.answer_timeout,
        instructions: None,
        hooks: Vec::new(),
    };
    let names: Vec<&String> = matches.get_many("client").into_iter().flatten().collect();
    let mut report = SetupReport {
        dry_run,
        removing: remove,
        only_prints: matches.get_flag("print"),
        ..SetupReport::default()
    };
    let mut chosen = clients::ALL.to_vec();
    chosen.retain(|client| match names.is_empty() && !report.only_prints {
        true => remove || places.is_installed(client),
        false => names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(client.name)),
    });
    let mut steps = setup::steps(&places, &chosen, level, remove);
    steps.retain(|step| match step.part {
        Part::Server => true,
        Part::Instructions => !matches.get_flag("no-instructions"),
        Part::Hooks => !matches.get_flag("no-hook"),
    });
    if level == Level::Project
        && !remove
        && !report.only_prints
        && given.changes_url_in(&config.file)
    {
        let file = shown_path(&config.file);
        return context.misuse(&tr!(texts, "setup-other-server", file = file));
    }
    let mut questions = Questions::new(context, matches);
    if !remove {
        questions.settle(&steps, &mut options);
        report
            .remarks
            .extend(questions.were_skipped.then_some(Remark::OffersSkipped));
    }

    if report.only_prints {
        report.common_snippet = chosen.is_empty().then(|| options.launch.common_snippet());
        let stored = given.preview(&config.file);
        if stored.is_ok_and(|stored| !stored.changed.is_empty()) {
            report.remarks.push(Remark::PrintStoresNothing);
        }
    } else if !remove {
        let stored = match dry_run {
            true => given.preview(&config.file),
            false => given.store(&config.file),
        };
        match stored {
            Ok(stored) => report.stored = Some((config.file.clone(), stored)),
            Err(problem) => return context.fail(&render::settings::problem(texts, &problem)),
        }
        report
            .remarks
            .extend(limits(&chosen, &options, !names.is_empty()));
    }
    let backups = config.memory.data_dir.join("backups");
    for step in steps {
        let outcome = match (report.only_prints, dry_run) {
            (true, _) => step.snippet(&options),
            (_, true) => step.preview(&options),
            _ => step.take(&options, &backups).await,
        };
        report.files.push((step, outcome));
    }
    let reply = render::setup::report(texts, &report);
    let exit = context.show(&reply, Exit::done_if(report.is_ok()));
    if !context.json {
        for remark in render::setup::remarks(texts, &report) {
            print_aside(&remark);
        }
    }
    exit
}

/// What cannot be done as asked.
fn limits(chosen: &[&'static Client], options: &SetupOptions, was_named: bool) -> Vec<Remark> {
    let mut remarks = Vec::from_iter(chosen.is_empty().then_some(Remark::NoClients));
    if options.level == Level::Project {
        let without = chosen.iter().filter(|one| one.project.servers.is_empty());
        remarks.extend(without.map(|&client| Remark::NoProjectServers { client, was_named }));
        remarks.extend(
            options
                .launch
                .holds_private_path()
                .then_some(Remark::PrivatePath),
        );
    }
    remarks
}
