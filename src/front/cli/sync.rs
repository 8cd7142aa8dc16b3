//! `sync`: delivers the backlog and fills the mirror, in the foreground.

use std::time::Duration;

use clap::ArgMatches;
use indicatif::ProgressBar;

use super::flags::{switch, valued};
use super::progress::{BAR, style};
use super::{Checks, Command, Context, Exit, Stop};
use crate::i18n::{Texts, tr};
use crate::ingest;
use crate::memory::SyncProgress;
use crate::render;

const USUAL_PATIENCE: Duration = Duration::from_secs(120);

pub static COMMAND: Command = Command {
    name: "sync",
    about: "cli-sync",
    examples: &["sync", "sync --timeout 10m", "sync --restore"],
    arguments,
    checks: Checks::Settings,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let seconds = USUAL_PATIENCE.as_secs();
    command
        .arg(switch("restore").help(tr!(texts, "cli-sync-restore")))
        .arg(valued("timeout", "DURATION").help(tr!(texts, "cli-sync-timeout", seconds)))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let (texts, memory) = (context.texts(), context.memory());
    let patience = context.timeout(matches, USUAL_PATIENCE)?;
    // Syncing may be what mends the journal, so it goes on after a failure here.
    let followed = ingest::refresh_followed(memory, false).await;
    let followed = followed.inspect_err(|error| context.mention(error));
    let has_followed = (followed.as_ref())
        .is_ok_and(|reports| reports.iter().all(|(_, report)| report.counts.failed == 0));
    if let Err(error) = memory.historian().catch_up().await {
        context.mention(&error);
    }
    let bar = ProgressBar::no_length();
    bar.enable_steady_tick(Duration::from_millis(200));
    let progress = |progress| draw(&bar, texts, progress);
    let report = memory
        .sync(matches.get_flag("restore"), patience, progress)
        .await;
    bar.finish_and_clear();
    let (report, followed) = (report?, followed.unwrap_or_default());
    let reply = render::synced(texts, &report, &followed, memory.settings());
    Ok(context.show(&reply, Exit::done_if(report.is_complete() && has_followed)))
}

fn draw(bar: &ProgressBar, texts: &Texts, progress: SyncProgress) {
    let (stage, template, done, total) = match progress {
        SyncProgress::Listing => ("cli-sync-listing", "{spinner} {msg}", 0, 0),
        SyncProgress::Delivering { done, total } => ("cli-sync-delivering", BAR, done, total),
        SyncProgress::Embedding { done, total } => ("cli-sync-embedding", BAR, done, total),
        SyncProgress::Mirroring { done, total } => ("cli-sync-mirroring", BAR, done, total),
    };
    bar.set_style(style(template));
    bar.set_length(total);
    bar.set_position(done);
    bar.set_message(tr!(texts, stage));
}
