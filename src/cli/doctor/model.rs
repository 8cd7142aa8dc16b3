//! The model, and whether it suits the notes.

use super::{Finding, Grade};
use crate::cli::Context;
use crate::embed::{self, ModelKind};
use crate::i18n::tr;
use crate::memory::Report;
use crate::render;

pub async fn findings(context: &Context, report: &Report) -> Vec<Finding> {
    let texts = context.texts();
    let grade = match &report.model {
        Ok(model) if model.waiting.is_some_and(|count| count > 0) => Grade::Warning,
        Ok(_) | Err(embed::Error::TurnedOff) => Grade::Ok,
        Err(embed::Error::NotPulled(_)) => Grade::Warning,
        Err(_) => Grade::Failure,
    };
    let mut findings = vec![grade.of("model", render::model::state(texts, &report.model))];
    let is_english =
        (report.model.as_ref()).is_ok_and(|used| used.model.kind() == ModelKind::English);
    if is_english && context.memory().has_foreign_notes().await.unwrap_or(false) {
        findings.push(Grade::Warning.of("model", tr!(texts, "model-unsuited")));
    }
    findings
}
