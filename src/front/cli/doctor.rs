//! `doctor`: checks everything between an agent and LightRAG, and names the cure for each failure.

use std::future::pending;
use std::time::Duration;

use clap::ArgMatches;

use super::context::print_aside;
use super::flags::{switch, valued};
use super::{Checks, Command, Context, Exit, Stop};
use crate::admin::doctor::{self, ProbeOutcome};
use crate::i18n::{Texts, tr};
use crate::memory::{self, ServerReport};
use crate::render::doctor::{findings, has_failure, reply};

const USUAL_PATIENCE: Duration = Duration::from_secs(60);

pub static COMMAND: Command = Command {
    name: "doctor",
    about: "doctor-about",
    examples: &["doctor", "doctor --write", "doctor --json"],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| context.attend(run(context, matches)),
};

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let seconds = USUAL_PATIENCE.as_secs();
    let timeout = valued("timeout", "DURATION").requires("write");
    command
        .arg(switch("write").help(tr!(texts, "doctor-flag-write")))
        .arg(timeout.help(tr!(texts, "doctor-flag-timeout", seconds)))
}

async fn run(context: &Context, matches: &ArgMatches) -> Result<Exit, Stop> {
    let (texts, memory) = (context.texts(), context.memory());
    let patience = context.timeout(matches, USUAL_PATIENCE)?;
    let instructions_cut = context.gateway.instructions_cut();
    let mut diagnosis = doctor::examine(&context.config, memory, instructions_cut).await;
    if let Some(checks) = diagnosis
        .checks
        .as_mut()
        .filter(|_| matches.get_flag("write"))
    {
        checks.probe = ProbeOutcome::Skipped;
        if checks.report.server.iter().all(ServerReport::is_sound) {
            print_aside(&tr!(texts, "doctor-probing"));
            let probe = memory::probe(memory, patience, interrupted()).await;
            checks.probe = ProbeOutcome::Ran(Box::new(probe));
        }
    }
    let findings = findings(texts, &diagnosis);
    let exit = match diagnosis.checks {
        Some(_) => Exit::done_if(!has_failure(&findings)),
        None => Exit::Misused,
    };
    Ok(context.show(&reply(texts, &diagnosis, &findings), exit))
}

async fn interrupted() {
    if tokio::signal::ctrl_c().await.is_err() {
        pending().await
    }
}
