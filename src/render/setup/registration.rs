//! What `doctor` says of a client's entry, hooks or instructions.

use super::file_error::{file_error, shown_path};
use crate::admin::clients::Level;
use crate::admin::setup::{Registration, StartFailure, Verdict};
use crate::i18n::{Texts, tr};
use crate::render::escape::one_line;
use crate::render::{settings, units::seconds};

pub fn registration(texts: &Texts, registration: &Registration) -> String {
    let (client, file) = (registration.client, &registration.file);
    let setup = match registration.level {
        Level::User => format!("lightrag-memory setup {}", client.name),
        Level::Project => format!("lightrag-memory setup {} --project", client.name),
    };
    let say = |message, detail: &str| tr!(texts, message, detail, setup);
    let message = match &registration.verdict {
        Verdict::FileUnusable(error) => {
            return format!("{}: {}", client.title, file_error(texts, file, error));
        }
        Verdict::Works { tools } => tr!(texts, "doctor-client-works", count = *tools),
        Verdict::HidesRules { rules } => say("doctor-client-hides-rules", &shown_path(rules)),
        Verdict::InstructionsSkipped => say("doctor-client-instructions-skipped", ""),
        Verdict::HooksMissing { events } => say("doctor-client-hooks-missing", &events.join(", ")),
        Verdict::PluginOutdated => say("doctor-client-plugin-outdated", ""),
        Verdict::Disabled => say("doctor-client-disabled", ""),
        Verdict::NotTrusted => say("doctor-client-not-trusted", ""),
        Verdict::CredentialsMissing => say("doctor-client-no-credentials", ""),
        Verdict::ProgramMissing { program } => {
            say("doctor-client-program-missing", &one_line(program, 400))
        }
        Verdict::BadSettings(problems) => {
            let problems = problems.iter().map(|one| settings::problem(texts, one));
            say(
                "doctor-client-bad-settings",
                &Vec::from_iter(problems).join(" "),
            )
        }
        Verdict::OtherMemory {
            journal,
            by_own_settings,
        } => match by_own_settings {
            true => say("doctor-client-own-memory", &shown_path(journal)),
            false => say("doctor-client-other-memory", &shown_path(journal)),
        },
        Verdict::TimeoutTooShort { set, needed } => tr!(
            texts,
            "doctor-client-timeout",
            set = seconds(texts, set.as_secs_f64()),
            needed = seconds(texts, needed.as_secs_f64()),
            setup
        ),
        Verdict::DoesNotStart(StartFailure::NotStarted { cause }) => {
            say("doctor-client-not-started", &one_line(cause, 300))
        }
        Verdict::DoesNotStart(StartFailure::NoHandshake { said }) => match said.as_str() {
            "" => say("doctor-client-no-handshake", ""),
            said => say("doctor-client-said", &one_line(said, 300)),
        },
    };
    format!("{} ({}): {message}", client.title, shown_path(file))
}
