//! `import`: reads the files once to say what they will cost, and again to save them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use encoding_rs::Encoding;
use indicatif::{ProgressBar, ProgressStyle};

use super::context::{print, print_aside};
use super::{Checks, Command, Context, Exit};
use crate::i18n::{Texts, tr};
use crate::ingest::{self, DateOrder, Items, Options, Pass, Report};
use crate::memory::Error;
use crate::note::Project;
use crate::render;

const STDIN: &str = "-";

pub static COMMAND: Command = Command {
    name: "import",
    about: "import-about",
    examples: &[
        "import --dry-run docs/adr",
        "import ~/vault --project personal --date-order dmy",
        "import backup.jsonl",
    ],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| Box::pin(run(context, matches)),
};

struct Input {
    paths: Vec<PathBuf>,
    /// A copy without a name, since a pipe cannot be read twice.
    stdin: Option<File>,
    options: Options,
    is_dry_run: bool,
}

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let paths = Arg::new("paths")
        .value_name("PATH")
        .required(true)
        .action(ArgAction::Append);
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let named = |name: &'static str| Arg::new(name).long(name).value_name("NAME");
    let order = named("date-order")
        .value_name("dmy|mdy|ymd")
        .hide_possible_values(true);
    command.args([
        paths
            .value_parser(value_parser!(PathBuf))
            .help(tr!(texts, "import-help-paths")),
        switch("dry-run").help(tr!(texts, "import-help-dry-run")),
        named("project").help(tr!(texts, "import-help-project")),
        order
            .value_parser(["dmy", "mdy", "ymd"])
            .help(tr!(texts, "import-help-date-order")),
        switch("ignore-bad-dates").help(tr!(texts, "import-help-ignore-bad-dates")),
        named("encoding").help(tr!(texts, "import-help-encoding")),
    ])
}

async fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let input = match input(context, matches) {
        Ok(input) => input,
        Err(exit) => return exit,
    };
    match import_all(context, &input).await {
        Ok(report) => {
            let settings = context.memory().settings();
            let reply =
                render::import::imported(context.texts(), &report, input.is_dry_run, settings);
            context.show(&reply, Exit::done_if(report.counts.failed == 0))
        }
        Err(error) => context.fail_with(&error),
    }
}

fn input(context: &Context, matches: &ArgMatches) -> Result<Input, Exit> {
    let texts = context.texts();
    let given = |name| matches.get_one::<String>(name).map(String::as_str);
    let project = given("project").map(|name| {
        Project::new(name).ok_or_else(|| context.misuse(&tr!(texts, "import-bad-project")))
    });
    let encoding = given("encoding").map(|name| {
        let unknown = || {
            tr!(
                texts,
                "import-no-such-encoding",
                value = render::inline(name, 80)
            )
        };
        Encoding::for_label_no_replacement(name.as_bytes())
            .ok_or_else(|| context.misuse(&unknown()))
    });
    let options = Options {
        project: project.transpose()?,
        encoding: encoding.transpose()?,
        date_order: given("date-order").map(|order| match order {
            "dmy" => DateOrder::Dmy,
            "mdy" => DateOrder::Mdy,
            _ => DateOrder::Ymd,
        }),
        ignore_bad_dates: matches.get_flag("ignore-bad-dates"),
    };
    let paths = matches
        .get_many::<PathBuf>("paths")
        .into_iter()
        .flatten()
        .cloned();
    let (dashes, paths): (Vec<_>, _) = paths.partition(|path| path.as_os_str() == STDIN);
    let stdin = dashes
        .first()
        .map(|_| copy_of_stdin())
        .transpose()
        .map_err(|error| {
            let cause = tr!(texts, "import-unreadable", cause = error.to_string());
            context.fail(&format!("{STDIN}: {cause}"))
        })?;
    Ok(Input {
        paths,
        stdin,
        options,
        is_dry_run: matches.get_flag("dry-run"),
    })
}

fn copy_of_stdin() -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut io::stdin(), &mut copy)?;
    Ok(copy)
}

async fn import_all(context: &Context, input: &Input) -> Result<Report, Error> {
    let (texts, memory) = (context.texts(), context.memory());
    if !ingest::catch_up(memory).await? {
        print_aside(&tr!(texts, "import-behind"));
    }
    let found = ingest::find(&input.paths);

    let bar = progress_bar(tr!(texts, "import-reading"), None);
    let lists_notes = input.is_dry_run && !context.json;
    let reading = Pass::Preview.run(memory, items(input, &found.files), |note| {
        bar.inc(1);
        if let Some((place, imported)) = note.filter(|_| lists_notes) {
            // The summary meets the same trouble, if there is any, and sets the exit code.
            let _ = bar.suspend(|| print(&render::import::planned(texts, place, imported)));
        }
    });
    let preview = reading.await?;
    bar.finish_and_clear();
    print_aside(&render::import::forecast(
        texts,
        &preview.counts,
        memory.settings(),
    ));

    let mut report = if input.is_dry_run || preview.counts.documents() == 0 {
        preview
    } else {
        let bar = progress_bar(tr!(texts, "import-writing"), Some(preview.counts.items()));
        let pass = Pass::Write { preview: &preview };
        let outcome = pass
            .run(memory, items(input, &found.files), |_| bar.inc(1))
            .await;
        bar.finish_and_clear();
        outcome.inspect_err(|_| print_aside(&tr!(texts, "import-stopped")))?
    };
    report.counts.passed_over = found.passed_over;
    found
        .failures
        .into_iter()
        .for_each(|failure| report.fail(failure));
    Ok(report)
}

fn items<'a>(input: &'a Input, files: &'a [ingest::File]) -> Items<'a> {
    let options = &input.options;
    let piped = input
        .stdin
        .iter()
        .flat_map(|copy| ingest::read_jsonl(copy, Path::new(STDIN), options));
    Box::new(
        files
            .iter()
            .flat_map(|file| ingest::read(file, options))
            .chain(piped),
    )
}

/// It is drawn on stderr, and only if that is a terminal.
fn progress_bar(stage: String, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{msg} {wide_bar} {pos}/{len}"),
        None => (ProgressBar::no_length(), "{spinner} {msg} {pos}"),
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.with_message(stage)
}
