//! Each client's entry.

use super::{Finding, Grade};
use crate::cli::setup::{file_error, shown};
use crate::config::Config;
use crate::i18n::{Texts, tr};
use crate::render::escape::one_line;
use crate::render::{self, units::seconds};
use crate::setup::{self, Level, Places, Registration, StartFailure, Verdict};

const CHECK: &str = "client";

pub async fn findings(texts: &Texts, config: &Config) -> Vec<Finding> {
    let registrations = match Places::of_process() {
        Ok(places) => setup::registrations(&places, config).await,
        Err(error) => {
            return vec![
                Grade::Warning.of(CHECK, tr!(texts, "setup-lost", cause = error.to_string())),
            ];
        }
    };
    if registrations.is_empty() {
        return vec![Grade::Warning.of(CHECK, tr!(texts, "doctor-no-clients"))];
    }
    registrations
        .iter()
        .map(|registration| finding(texts, registration))
        .collect()
}

fn finding(texts: &Texts, registration: &Registration) -> Finding {
    let Registration {
        client,
        level,
        file,
        verdict,
    } = registration;
    let project = if *level == Level::Project {
        " --project"
    } else {
        ""
    };
    let setup = format!("lightrag-memory setup {}{project}", client.program());
    let (grade, message) = match verdict {
        Verdict::Works { tools } => (Grade::Ok, tr!(texts, "doctor-client-works", count = *tools)),
        // It is not known to hold anything of ours.
        Verdict::FileUnusable(error) => {
            return Grade::Warning.of(
                CHECK,
                format!("{}: {}", client.title(), file_error(texts, file, error)),
            );
        }
        Verdict::HidesRules { rules } => (
            Grade::Failure,
            tr!(
                texts,
                "doctor-client-hides-rules",
                rules = shown(rules),
                setup = setup
            ),
        ),
        Verdict::InstructionsSkipped => (
            Grade::Warning,
            tr!(texts, "doctor-client-instructions-skipped", setup = setup),
        ),
        Verdict::Disabled => (Grade::Warning, tr!(texts, "doctor-client-disabled")),
        Verdict::NotTrusted => (Grade::Warning, tr!(texts, "doctor-client-not-trusted")),
        Verdict::ProgramMissing { program } => (
            Grade::Failure,
            tr!(
                texts,
                "doctor-client-program-missing",
                program = one_line(program, 400),
                setup = setup
            ),
        ),
        Verdict::BadSettings(problems) => {
            let problems: Vec<_> = problems
                .iter()
                .map(|problem| render::settings::problem(texts, problem))
                .collect();
            (
                Grade::Failure,
                tr!(
                    texts,
                    "doctor-client-bad-settings",
                    problems = problems.join(" ")
                ),
            )
        }
        // An entry may be meant for a second memory.
        Verdict::OtherMemory {
            journal,
            by_own_settings: true,
        } => (
            Grade::Warning,
            tr!(texts, "doctor-client-own-memory", journal = shown(journal)),
        ),
        Verdict::OtherMemory {
            journal,
            by_own_settings: false,
        } => (
            Grade::Failure,
            tr!(
                texts,
                "doctor-client-other-memory",
                journal = shown(journal),
                setup = setup
            ),
        ),
        Verdict::CredentialsMissing => (
            Grade::Failure,
            tr!(texts, "doctor-client-no-credentials", setup = setup),
        ),
        Verdict::TimeoutTooShort { set, needed } => {
            let [set, needed] = [set, needed].map(|time| seconds(texts, time.as_secs_f64()));
            (
                Grade::Warning,
                tr!(
                    texts,
                    "doctor-client-timeout",
                    set = set,
                    needed = needed,
                    setup = setup
                ),
            )
        }
        Verdict::DoesNotStart(StartFailure::NotStarted { cause }) => (
            Grade::Failure,
            tr!(
                texts,
                "doctor-client-not-started",
                cause = one_line(cause, 300),
                setup = setup
            ),
        ),
        Verdict::DoesNotStart(StartFailure::NoHandshake { said }) => {
            let mut message = tr!(texts, "doctor-client-no-handshake", setup = setup);
            if !said.is_empty() {
                message = format!(
                    "{message} {}",
                    tr!(texts, "doctor-client-said", said = one_line(said, 300))
                );
            }
            (Grade::Failure, message)
        }
    };
    grade.of(
        CHECK,
        format!("{} ({}): {message}", client.title(), shown(file)),
    )
}
