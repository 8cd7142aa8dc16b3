//! `import`: reads the files once to say what they will cost, and again to save them.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use clap::{ArgAction, ArgMatches, value_parser};

use super::context::{print, print_aside};
use super::flags::{all, choice, operand, switch, valued, word};
use super::{Checks, Command, Context, Exit, Stop, progress};
use crate::admin::clients;
use crate::admin::setup;
use crate::i18n::{Texts, tr};
use crate::ingest::{self, BuiltInMemory, DateOrder, Job, Options, Report};
use crate::memory::{Error, HistoryRequest};
use crate::note::Project;
use crate::render::{self, Reply};

const STDIN: &str = "-";
/// The clients whose own memories can be imported.
pub const BUILT_IN: [(&str, BuiltInMemory); 3] = [
    ("claude", BuiltInMemory::Claude),
    ("codex", BuiltInMemory::Codex),
    ("hermes", BuiltInMemory::Hermes),
];

pub static COMMAND: Command = Command {
    name: "import",
    about: "import-about",
    examples: &[
        "import --dry-run docs/adr",
        "import docs --follow --prune --exclude drafts",
        "import ~/vault --private --project personal --date-order dmy",
        "import --from claude",
        "import --git",
        "import backup.jsonl",
    ],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let paths = operand("paths", "PATH")
        .action(ArgAction::Append)
        .required_unless_present_any(["from", "follow", "git"])
        .value_parser(value_parser!(PathBuf));
    let exclude = valued("exclude", "PATTERN").action(ArgAction::Append);
    let from = choice("from", BUILT_IN.map(|(name, _)| name)).long("from");
    let date_order = choice("date-order", ["dmy", "mdy", "ymd"]).long("date-order");
    command.args([
        paths.help(tr!(texts, "import-help-paths")),
        from.help(tr!(texts, "import-help-from")),
        (switch("git").conflicts_with_all(["from", "exclude", "shared"]))
            .help(tr!(texts, "import-help-git")),
        switch("dry-run").help(tr!(texts, "import-help-dry-run")),
        valued("project", "NAME").help(tr!(texts, "import-help-project")),
        exclude.help(tr!(texts, "import-help-exclude")),
        switch("private").help(tr!(texts, "import-help-private")),
        (switch("shared").conflicts_with("private")).help(tr!(texts, "import-help-shared")),
        switch("prune").help(tr!(texts, "import-help-prune")),
        switch("follow").help(tr!(texts, "import-help-follow")),
        switch("unfollow").help(tr!(texts, "import-help-unfollow")),
        date_order.help(tr!(texts, "import-help-date-order")),
        switch("ignore-bad-dates").help(tr!(texts, "import-help-ignore-bad-dates")),
        valued("encoding", "NAME").help(tr!(texts, "import-help-encoding")),
    ])
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let (texts, memory) = (context.texts(), context.memory());
    let [is_dry_run, follows, unfollows] =
        ["dry-run", "follow", "unfollow"].map(|flag| matches.get_flag(flag));
    let mut options = options(context, matches)?;
    if matches.get_flag("git") {
        let (folder, project) = (options.paths.pop().unwrap_or_default(), options.project);
        if !options.paths.is_empty() {
            return Ok(context.misuse(&tr!(texts, "history-one-folder")));
        }
        let request = HistoryRequest {
            folder,
            project,
            is_dry_run,
            removes: unfollows,
        };
        return Ok(context.done(&history(context, request).await?));
    }
    if unfollows || options.paths.is_empty() {
        for path in options.paths.iter().filter(|_| !is_dry_run) {
            if !ingest::unfollow(memory, path).await? {
                let path = render::inline(&path.to_string_lossy(), 500);
                return Ok(context.fail(&tr!(texts, "import-not-followed", path)));
            }
        }
        let paths = ingest::followed(memory).await?;
        return Ok(context.done(&render::import::followed(texts, &paths)));
    }
    let is_piped = options
        .paths
        .extract_if(.., |path| path.as_os_str() == STDIN)
        .count()
        > 0;
    if follows && is_piped {
        return Ok(context.misuse(&tr!(texts, "import-cannot-follow-stdin")));
    }
    if follows {
        memory.access().ensure_unscoped()?;
    }
    let piped = is_piped.then(copy_of_stdin).transpose().map_err(|error| {
        let cause = tr!(texts, "import-unreadable", cause = error.to_string());
        context.fail(&format!("{STDIN}: {cause}"))
    })?;
    let mut job = Job::prepare(memory, options.clone()).await?;
    job.piped = piped;
    let report = import(context, job, is_dry_run).await?;
    if follows && !is_dry_run {
        ingest::follow(memory, &options).await?;
        print_aside(&tr!(texts, "import-now-followed"));
    }
    let reply = render::import::imported(texts, &report, is_dry_run, memory.settings());
    Ok(context.show(&reply, Exit::done_if(report.counts.failed == 0)))
}

fn options(context: &Context, matches: &ArgMatches) -> Result<Options, Exit> {
    let texts = context.texts();
    let given = |name| word(matches, name);
    let project = given("project").map(|name| {
        Project::new(name).ok_or_else(|| context.misuse(&tr!(texts, "import-bad-project")))
    });
    let from = BUILT_IN.iter().find(|it| Some(it.0) == given("from"));
    let mut paths: Vec<PathBuf> = all(matches, "paths");
    if let Some(client) = given("from")
        .and_then(clients::named)
        .filter(|_| paths.is_empty())
    {
        let places =
            setup::Places::of_process().map_err(|error| context.fail(&error.to_string()))?;
        paths.push(places.folder(client));
    }
    let options = Options {
        paths,
        from: from.map(|it| it.1),
        project: project.transpose()?,
        encoding: given("encoding").map(str::to_owned),
        date_order: given("date-order").map(|order| match order {
            "dmy" => DateOrder::Dmy,
            "mdy" => DateOrder::Mdy,
            _ => DateOrder::Ymd,
        }),
        ignore_bad_dates: matches.get_flag("ignore-bad-dates"),
        exclude: all(matches, "exclude"),
        prune: (matches.get_flag("prune")).then(|| tr!(texts, "import-pruned-text")),
        private: (matches.get_flag("private").then_some(true))
            .or(matches.get_flag("shared").then_some(false)),
        takes_uploads: true,
        is_followed: matches.get_flag("follow"),
        followed_parts: Vec::new(),
        has_server: context.memory().has_server(),
    };
    if let (Some(name), None) = (&options.encoding, options.encoding()) {
        let value = render::inline(name, 80);
        return Err(context.misuse(&tr!(texts, "import-no-such-encoding", value)));
    }
    if let Err(error) = options.exclusions() {
        let cause = render::inline(&error.to_string(), 200);
        return Err(context.misuse(&tr!(texts, "import-bad-pattern", cause)));
    }
    Ok(options)
}

/// A file without a name, since a pipe cannot be read twice.
fn copy_of_stdin() -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut io::stdin(), &mut copy)?;
    Ok(copy)
}

pub async fn import(context: &Context, job: Job, is_dry_run: bool) -> Result<Report, Error> {
    let texts = context.texts();
    if job.is_behind {
        print_aside(&tr!(texts, "import-behind"));
    }
    let bar = progress::counter(tr!(texts, "import-reading"));
    let reading = job.preview(|note| {
        bar.inc(1);
        if let Some((place, imported)) = note.filter(|_| is_dry_run && !context.json) {
            // The summary meets the same trouble, if there is any, and sets the exit code.
            let _ = bar.suspend(|| print(&render::import::planned(texts, place, imported)));
        }
    });
    let preview = reading.await?;
    bar.finish_and_clear();
    print_aside(&render::import::forecast(
        texts,
        &preview.counts,
        context.memory().settings(),
    ));
    if is_dry_run {
        return Ok(job.finish(preview));
    }
    let bar = progress::bar(tr!(texts, "import-writing"), preview.counts.items());
    let written = job.write(preview, || bar.inc(1)).await;
    bar.finish_and_clear();
    Ok(job.finish(written.inspect_err(|_| print_aside(&tr!(texts, "import-stopped")))?))
}

/// `import --git`
pub async fn history(context: &Context, request: HistoryRequest) -> Result<Reply, Error> {
    let (texts, is_dry_run, removes) = (context.texts(), request.is_dry_run, request.removes);
    let bar = progress::counter(tr!(texts, "history-reading"));
    let historian = context.memory().historian();
    let report = historian.import(request, |count| bar.inc(count)).await;
    bar.finish_and_clear();
    Ok(render::history::imported(
        texts, &report?, is_dry_run, removes,
    ))
}
