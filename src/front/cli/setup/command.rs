//! The flags of `setup`, and the order of its work.

use clap::ArgMatches;

use super::first_run;
use super::offers::Questions;
use crate::admin::clients::{self, Client, Level};
use crate::admin::config::Problem;
use crate::admin::setup::{
    self, GivenSettings, Launch, Part, Places, Remark, SetupOptions, SetupReport,
};
use crate::front::cli::context::print_aside;
use crate::front::cli::flags::{all, operand, switch};
use crate::front::cli::{Checks, Command, Context, Exit, Stop, model};
use crate::i18n::{Texts, tr};
use crate::memory;
use crate::render::{self, setup::shown_path};

pub static COMMAND: Command = Command {
    name: "setup",
    about: "setup-about",
    examples: &[
        "setup",
        "setup --url http://localhost:9621",
        "setup claude codex --yes --prompt-hook --save-reminder",
        "setup --project --dry-run",
        "setup codex --print",
        "setup --remove",
    ],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let clients = operand("client", "CLIENT")
        .num_args(0..)
        .value_parser(Vec::from_iter(
            clients::ALL.iter().map(|client| client.name),
        ))
        .ignore_case(true);
    command
        .arg(clients.help(tr!(texts, "setup-flag-client")))
        .args([
            switch("project").help(tr!(texts, "setup-flag-project")),
            switch("yes").help(tr!(texts, "setup-flag-yes")).short('y'),
            switch("prompt-hook").help(tr!(texts, "setup-flag-prompt-hook")),
            switch("save-reminder").help(tr!(texts, "setup-flag-save-reminder")),
            switch("no-hook")
                .help(tr!(texts, "setup-flag-no-hook"))
                .conflicts_with_all(["prompt-hook", "save-reminder"]),
            switch("no-instructions").help(tr!(texts, "setup-flag-no-instructions")),
            switch("import")
                .help(tr!(texts, "setup-flag-import"))
                .conflicts_with_all(["dry-run", "remove", "print"]),
            switch("dry-run").help(tr!(texts, "setup-flag-dry-run")),
            switch("remove")
                .help(tr!(texts, "setup-flag-remove"))
                .conflicts_with_all(["print", "prompt-hook", "save-reminder"]),
            switch("print").help(tr!(texts, "setup-flag-print")),
        ])
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let (texts, config) = (context.texts(), &context.config);
    let mut report = SetupReport {
        dry_run: matches.get_flag("dry-run"),
        removing: matches.get_flag("remove"),
        only_prints: matches.get_flag("print"),
        ..SetupReport::default()
    };
    // A config file that is named and missing is about to be made.
    let is_curable = |problem: &Problem| matches!(problem, Problem::FileMissing { .. });
    let is_misconfigured = config.problems.iter().any(|problem| !is_curable(problem));
    if config.problems.is_empty() || (is_misconfigured && !report.removing) {
        context.check_settings()?;
    }
    let level = match matches.get_flag("project") {
        true => Level::Project,
        false => Level::User,
    };
    let lost =
        |error: std::io::Error| context.fail(&tr!(texts, "setup-lost", cause = error.to_string()));
    let mut given = GivenSettings::new(config);
    let places = Places::of_process().map_err(lost)?;
    let mut launch = Launch::of_process(level, given.for_entry.clone()).map_err(lost)?;
    if !report.removing && places.is_in_cache(launch.program.as_ref()) {
        let copy = launch.move_to(&config.memory.data_dir.join("bin"), report.dry_run);
        report
            .remarks
            .push(Remark::ProgramCopied(copy.map_err(lost)?));
    }
    let mut options = SetupOptions {
        level,
        launch,
        answer_timeout: config.memory.answer_timeout,
        instructions: None,
        hooks: Vec::new(),
    };
    let installs = !report.removing && !report.only_prints;
    if installs && level == Level::Project && given.changes_url_in(&config.file) {
        let file = shown_path(&config.file);
        return Ok(context.misuse(&tr!(texts, "setup-other-server", file)));
    }

    let were_named = matches.contains_id("client");
    let chosen = chosen_clients(matches, &places);
    let mut steps = setup::steps(&places, &chosen, level, report.removing);
    steps.retain(|step| match step.part {
        Part::Server => true,
        Part::Instructions => !matches.get_flag("no-instructions"),
        Part::Hooks => !matches.get_flag("no-hook"),
    });
    let mut questions = Questions::new(context, matches);
    if !report.removing {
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
    } else if installs {
        store_settings(context, &places, &mut given, &mut report).await?;
        report.remarks.extend(limits(&chosen, &options, were_named));
    }
    let backups = config.memory.data_dir.join("backups");
    for step in steps {
        let outcome = match (report.only_prints, report.dry_run) {
            (true, _) => step.snippet(&options),
            (_, true) => step.preview(&options),
            _ => step.take(&options, &backups).await,
        };
        report.files.push((step, outcome));
    }
    if installs && !report.dry_run {
        let is_guided = !were_named || matches.get_flag("import");
        make_ready(
            context,
            is_guided.then_some((&places, &questions)),
            &mut report,
        )
        .await;
    }

    let reply = render::setup::report(texts, &report);
    let exit = context.show(&reply, Exit::done_if(report.is_ok()));
    if !context.json {
        for remark in render::setup::remarks(texts, &report) {
            print_aside(&remark);
        }
    }
    Ok(exit)
}

fn chosen_clients(matches: &ArgMatches, places: &Places) -> Vec<&'static Client> {
    let names: Vec<String> = all(matches, "client");
    let mut chosen = clients::ALL.to_vec();
    chosen.retain(
        |client| match names.is_empty() && !matches.get_flag("print") {
            true => matches.get_flag("remove") || places.is_installed(client),
            false => names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(client.name)),
        },
    );
    chosen
}

/// A new installation gets defaults that would surprise an existing one.
async fn store_settings(
    context: &Context,
    places: &Places,
    given: &mut GivenSettings,
    report: &mut SetupReport,
) -> Result<(), Exit> {
    let file = &context.config.file;
    if !file.exists() && !setup::is_registered(places) {
        if !report.dry_run {
            report.local_server = first_run::local_server(context).await;
        }
        if report.starts_without_server() {
            given.add_default("LIGHTRAG_URL", "off");
        }
    }
    let stored = match report.dry_run {
        true => given.preview(file),
        false => given.store(file),
    };
    let refused = |problem| context.fail(&render::settings::problem(context.texts(), &problem));
    report.stored = Some((file.clone(), stored.map_err(refused)?));
    Ok(())
}

/// The model, and for a user who named no client, the imports and a trial.
async fn make_ready(
    context: &Context,
    guided: Option<(&Places, &Questions<'_>)>,
    report: &mut SetupReport,
) {
    let mut config = context.config.clone();
    config
        .memory
        .server
        .take_if(|_| report.starts_without_server());
    let context = Context::new(config, context.json);
    model::ensure_default(&context).await;
    (report.remarks).extend(first_run::notes_left_behind(&context).await);
    let (memory, access) = (context.memory(), context.memory().access());
    let Some((places, questions)) =
        guided.filter(|_| !access.read_only && !access.scope.is_limited())
    else {
        return;
    };
    let trial = async {
        let remarks = first_run::offer_imports(&context, places, questions).await?;
        report.remarks.extend(remarks);
        match report.has_changes() {
            true => memory::probe_locally(memory).await.map(Some),
            false => Ok(None),
        }
    };
    match trial.await {
        Ok(is_found) => report.trial = is_found,
        Err(error) => {
            context.mention(&error);
            report.trial = Some(false);
        }
    }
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
