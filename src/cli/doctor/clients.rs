//! Each client's entry.

use super::{Finding, Grade};
use crate::config::Config;
use crate::i18n::{Texts, tr};
use crate::render;
use crate::setup::{self, Places, Registration, Verdict};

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
    let grade = match &registration.verdict {
        Verdict::Works { .. } => Grade::Ok,
        verdict if verdict.is_failure() => Grade::Failure,
        _ => Grade::Warning,
    };
    grade.of(CHECK, render::setup::registration(texts, registration))
}
