//! The findings in their order, and the command's reply.

use super::journal;
use crate::admin::config::Origin;
use crate::admin::doctor::{Checks, Diagnosis, ProbeOutcome};
use crate::admin::setup::Verdict;
use crate::embed;
use crate::i18n::{Texts, tr};
use crate::memory::{Delivery, Error, Probe, ProbeSearch};
use crate::render::escape::one_line;
use crate::render::json::{self, Finding, Grade};
use crate::render::label::id_list;
use crate::render::{self, Reply, delivery, server_checks};
use crate::repo::{GitError, GitHealth};
use json::Grade::{Failure, Warning};

pub fn findings(texts: &Texts, diagnosis: &Diagnosis) -> Vec<Finding> {
    let (config, mut found) = (&diagnosis.config, Vec::new());
    for (grade, problems) in [(Failure, &config.problems), (Warning, &config.warnings)] {
        let messages = problems
            .iter()
            .map(|it| render::settings::problem(texts, it));
        found.extend(messages.map(|message| grade.of("settings", message)));
    }
    let Some(checks) = &diagnosis.checks else {
        return found;
    };
    let words = |error: &Error| render::error(texts, error, &config.memory).text;
    if let count @ 1.. = diagnosis.instructions_cut {
        let message = tr!(texts, "doctor-instructions-cut", count);
        found.push(Warning.of("settings", message));
    }
    found.push(Grade::Ok.of("settings", tr!(texts, "doctor-settings-valid")));
    found.extend(server_checks::in_full(texts, checks.report.server.as_ref()));
    found.extend(journal::findings(texts, checks));
    let unmasked = match &checks.unmasked {
        Ok(ids) if ids.is_empty() => None,
        Ok(ids) => Some(tr!(texts, "doctor-secrets", ids = id_list(ids, usize::MAX))),
        Err(error) => Some(tr!(texts, "doctor-secrets-unchecked", cause = words(error))),
    };
    found.extend(unmasked.map(|message| Warning.of("secrets", message)));
    found.extend(model(texts, checks));
    found.push(git(texts, &checks.git));
    match &checks.probe {
        ProbeOutcome::NotAsked => {}
        ProbeOutcome::Skipped => {
            found.push(Warning.of("write", tr!(texts, "doctor-probe-skipped")))
        }
        ProbeOutcome::Ran(outcome) => found.extend(probe(texts, outcome, words)),
    }
    found.extend(clients(texts, checks));
    found
}

pub fn has_failure(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.grade == Failure)
}

pub fn reply(texts: &Texts, diagnosis: &Diagnosis, findings: &[Finding]) -> Reply {
    let mut lines = vec![tr!(texts, "doctor-heading-settings")];
    let mut settings = Vec::new();
    for effective in &diagnosis.config.origins {
        let (name, value, origin) = (effective.setting.env, &effective.shown, effective.origin);
        settings.push(json::Setting {
            name,
            value,
            origin,
        });
        let origin = match origin {
            Origin::Flag => tr!(texts, "doctor-origin-flag"),
            Origin::Environment => tr!(texts, "doctor-origin-environment"),
            Origin::File => tr!(texts, "doctor-origin-file"),
            Origin::Default => tr!(texts, "doctor-origin-default"),
        };
        lines.extend(value.iter().map(|it| format!("  {name} = {it} ({origin})")));
    }
    lines.push(format!("\n{}", tr!(texts, "doctor-heading-checks")));
    for finding in findings {
        let grade = match finding.grade {
            Grade::Ok => tr!(texts, "doctor-grade-ok"),
            Warning => tr!(texts, "doctor-grade-warning"),
            Failure => tr!(texts, "doctor-grade-failure"),
        };
        lines.push(format!("  {grade:<8}  {}", finding.message));
    }
    let count = findings.iter().filter(|it| it.grade == Failure).count();
    lines.push(format!("\n{}", tr!(texts, "doctor-summary", count)));
    Reply::new(
        lines.join("\n"),
        json::Diagnosis {
            ok: count == 0,
            settings,
            checks: findings,
        },
    )
}

fn model(texts: &Texts, checks: &Checks) -> impl Iterator<Item = Finding> {
    let grade = match &checks.report.model {
        Ok(model) if model.waiting.is_some_and(|count| count > 0) => Warning,
        Ok(_) | Err(embed::Error::TurnedOff) => Grade::Ok,
        Err(embed::Error::NotPulled(_)) => Warning,
        Err(_) => Failure,
    };
    let state = grade.of("model", render::model::state(texts, &checks.report.model));
    let advice = match (checks.model_is_unsuited, checks.model_has_upgrade) {
        (true, _) => Some(tr!(texts, "model-unsuited")),
        (false, true) => Some(render::model::upgrade(texts)),
        (false, false) => None,
    };
    std::iter::once(state).chain(advice.map(|advice| Warning.of("model", advice)))
}

/// The memory does without git, so nothing about it is a failure.
fn git(texts: &Texts, git: &Result<GitHealth, GitError>) -> Finding {
    let (grade, message, detail) = match git {
        Ok(git) if git.is_shallow => (Warning, "doctor-git-shallow", ""),
        Ok(git) => (Grade::Ok, "doctor-git-works", &*git.version),
        Err(GitError::NotStarted { cause }) => (Warning, "doctor-git-missing", &**cause),
        Err(GitError::TimedOut) => (Warning, "doctor-git-hangs", ""),
        Err(GitError::Failed { message, .. }) => (Warning, "doctor-git-refuses", &**message),
    };
    grade.of("git", tr!(texts, message, detail = one_line(detail, 600)))
}

fn probe(
    texts: &Texts,
    outcome: &Result<Probe, Error>,
    words: impl Fn(&Error) -> String,
) -> Vec<Finding> {
    let failed = |error| tr!(texts, "doctor-probe-failed", cause = words(error));
    let probe = match outcome {
        Ok(probe) => probe,
        Err(error) => return vec![Failure.of("write", failed(error))],
    };
    let (grade, message) = match &probe.search {
        ProbeSearch::Found => (Grade::Ok, tr!(texts, "doctor-probe-found")),
        ProbeSearch::NotFound => (Failure, tr!(texts, "doctor-probe-not-found")),
        ProbeSearch::NotIndexed(stage) => {
            let stage = delivery(texts, stage);
            (Failure, tr!(texts, "doctor-probe-not-indexed", stage))
        }
        ProbeSearch::Interrupted => (Failure, tr!(texts, "doctor-probe-interrupted")),
        ProbeSearch::Failed(error) => (Failure, failed(error)),
    };
    let id = probe.id.as_str();
    let deletion = match &probe.deletion {
        Ok(Delivery::Deleted | Delivery::Local) => {
            Grade::Ok.of("delete", tr!(texts, "doctor-probe-deleted"))
        }
        Ok(stage) => {
            let stage = delivery(texts, stage);
            let message = tr!(texts, "doctor-probe-pending", id, stage);
            Warning.of("delete", message)
        }
        Err(error) => {
            let message = tr!(texts, "doctor-probe-left", id, cause = words(error));
            Failure.of("delete", message)
        }
    };
    vec![grade.of("write", message), deletion]
}

fn clients(texts: &Texts, checks: &Checks) -> Vec<Finding> {
    let warning = |message| vec![Warning.of("client", message)];
    let registrations = match &checks.clients {
        Ok(none) if none.is_empty() => return warning(tr!(texts, "doctor-no-clients")),
        Ok(registrations) => registrations.iter(),
        Err(error) => return warning(tr!(texts, "setup-lost", cause = error.to_string())),
    };
    let grade = |verdict: &Verdict| match verdict {
        Verdict::Works { .. } => Grade::Ok,
        verdict if verdict.is_failure() => Failure,
        _ => Warning,
    };
    registrations
        .map(|it| grade(&it.verdict).of("client", render::setup::registration(texts, it)))
        .collect()
}
