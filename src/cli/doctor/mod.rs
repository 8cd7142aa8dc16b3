//! `doctor`: checks everything between an agent and LightRAG, and names the cure for each failure.

mod clients;
mod journal;
mod model;
mod probe;
mod secrets;
mod server;

use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches};
use serde::Serialize;
use serde_json::json;

use super::context::print_aside;
use super::{Checks, Command, Context, Exit};
use crate::config::{self, Config, Origin};
use crate::i18n::{Texts, tr};
use crate::render::{self, Reply};

const USUAL_PATIENCE: Duration = Duration::from_secs(60);

pub static COMMAND: Command = Command {
    name: "doctor",
    about: "doctor-about",
    examples: &["doctor", "doctor --write", "doctor --json"],
    arguments,
    checks: Checks::LeftToCommand,
    run: |context, matches| Box::pin(run(context, matches)),
};

#[derive(Serialize)]
struct Finding {
    /// Scripts rely on these names.
    check: &'static str,
    grade: Grade,
    message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Ok,
    /// The memory works, though not as well as it could.
    Warning,
    Failure,
}

impl Grade {
    fn of(self, check: &'static str, message: String) -> Finding {
        Finding {
            check,
            grade: self,
            message,
        }
    }
}

fn arguments(texts: &Texts, command: clap::Command) -> clap::Command {
    let write = Arg::new("write").long("write").action(ArgAction::SetTrue);
    let timeout = Arg::new("timeout")
        .long("timeout")
        .value_name("DURATION")
        .requires("write");
    command
        .arg(write.help(tr!(texts, "doctor-flag-write")))
        .arg(timeout.help(tr!(
            texts,
            "doctor-flag-timeout",
            seconds = USUAL_PATIENCE.as_secs()
        )))
}

async fn run(context: &Context, matches: &ArgMatches) -> Exit {
    let (texts, config) = (context.texts(), &context.config);
    let given = matches.get_one::<String>("timeout");
    let Ok(patience) = given.map_or(Ok(USUAL_PATIENCE), |text| config::duration(text)) else {
        let value = render::inline(given.map_or("", |text| text), 80);
        return context.misuse(&tr!(texts, "cli-sync-bad-timeout", value = value));
    };
    let describe = |grade: Grade| {
        move |problem| grade.of("settings", render::settings::problem(texts, problem))
    };
    let mut findings: Vec<_> = config
        .problems
        .iter()
        .map(describe(Grade::Failure))
        .collect();
    findings.extend(config.warnings.iter().map(describe(Grade::Warning)));
    if !config.problems.is_empty() {
        return context.show(&reply(texts, config, &findings), Exit::Misused);
    }
    let cut = context.gateway.instructions_warning();
    findings.extend(cut.map(|warning| Grade::Warning.of("settings", warning)));
    findings.push(Grade::Ok.of("settings", tr!(texts, "doctor-settings-valid")));

    let report = context.memory().status().await;
    findings.extend(server::findings(texts, report.server.as_ref()));
    let is_server_sound = failures(&findings) == 0;
    findings.extend(journal::findings(context, &report).await);
    findings.extend(secrets::finding(context).await);
    findings.extend(model::findings(context, &report).await);
    if matches.get_flag("write") {
        if is_server_sound {
            print_aside(&tr!(texts, "doctor-probing"));
            findings.extend(probe::findings(context, patience).await);
        } else {
            findings.push(Grade::Warning.of("write", tr!(texts, "doctor-probe-skipped")));
        }
    }
    findings.extend(clients::findings(texts, config).await);
    context.show(
        &reply(texts, config, &findings),
        Exit::done_if(failures(&findings) == 0),
    )
}

fn reply(texts: &Texts, config: &Config, findings: &[Finding]) -> Reply {
    let mut lines = vec![tr!(texts, "doctor-heading-settings")];
    let mut settings = Vec::new();
    for effective in &config.origins {
        let (name, origin) = (effective.setting.env, effective.origin);
        settings.push(json!({"name": name, "value": effective.shown, "origin": origin}));
        let origin = match origin {
            Origin::Flag => tr!(texts, "doctor-origin-flag"),
            Origin::Environment => tr!(texts, "doctor-origin-environment"),
            Origin::File => tr!(texts, "doctor-origin-file"),
            Origin::Default => tr!(texts, "doctor-origin-default"),
        };
        lines.extend(
            effective
                .shown
                .as_ref()
                .map(|value| format!("  {name} = {value} ({origin})")),
        );
    }
    lines.push(format!("\n{}", tr!(texts, "doctor-heading-checks")));
    lines.extend(findings.iter().map(|finding| {
        let grade = match finding.grade {
            Grade::Ok => tr!(texts, "doctor-grade-ok"),
            Grade::Warning => tr!(texts, "doctor-grade-warning"),
            Grade::Failure => tr!(texts, "doctor-grade-failure"),
        };
        format!("  {grade:<8}  {}", finding.message)
    }));
    let count = failures(findings);
    lines.push(format!("\n{}", tr!(texts, "doctor-summary", count = count)));
    let json = json!({"ok": count == 0, "settings": settings, "checks": findings});
    Reply {
        text: lines.join("\n"),
        json,
    }
}

fn failures(findings: &[Finding]) -> usize {
    findings
        .iter()
        .filter(|finding| finding.grade == Grade::Failure)
        .count()
}
