//! The connection, the version, the credentials, a search and the pipeline.

use super::Grade::{Failure, Warning};
use super::{Finding, Grade};
use crate::i18n::{Texts, tr};
use crate::memory::ServerReport;
use crate::render::units::{seconds, tenths_of_seconds};
use crate::render::{document_counts, inline, server_error};

const OLDEST_TESTED: [u32; 3] = [1, 4, 16];

/// It stops where later checks would only repeat a failure.
pub fn findings(texts: &Texts, server: Option<&ServerReport>) -> Vec<Finding> {
    let Some(server) = server else {
        return vec![Grade::Ok.of("connection", tr!(texts, "status-no-server"))];
    };
    let url = inline(server.url.trim_end_matches('/'), 400);
    let mut found = match &server.health {
        Ok(health) => vec![
            Grade::Ok.of("connection", tr!(texts, "status-up-no-version", url)),
            version(texts, health.version.as_deref().unwrap_or_default()),
        ],
        Err(error) => {
            let message = tr!(
                texts,
                "status-down",
                url,
                cause = server_error(texts, error)
            );
            vec![Failure.of("connection", message)]
        }
    };
    match &server.counts {
        Ok(counts) => {
            found.push(Grade::Ok.of("credentials", document_counts(texts, counts)));
            found.push(search(texts, server));
            found.push(pipeline(texts, server, counts.waiting + counts.indexing));
            if let count @ 1.. = counts.failed {
                let message = tr!(texts, "doctor-failed-documents", count);
                found.push(Warning.of("pipeline", message));
            }
        }
        Err(_) if server.health.is_err() => {}
        Err(error) => found.push(Failure.of("credentials", server_error(texts, error))),
    }
    found
}

fn version(texts: &Texts, version: &str) -> Finding {
    let parts = version.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u32> = parts.filter_map(|part| part.parse().ok()).collect();
    let (grade, message) = match numbers.as_slice() {
        [] => (Warning, "doctor-version-unknown"),
        old if old < &OLDEST_TESTED => (Warning, "doctor-version-old"),
        _ => (Grade::Ok, "doctor-version"),
    };
    let oldest = OLDEST_TESTED.map(|number| number.to_string()).join(".");
    let message = tr!(texts, message, version = inline(version, 40), oldest);
    grade.of("version", message)
}

fn search(texts: &Texts, server: &ServerReport) -> Finding {
    let took = match &server.search {
        Ok(took) => server.slow.unwrap_or(*took),
        Err(error) => {
            let cause = server_error(texts, error);
            return Failure.of("search", tr!(texts, "status-search-failed", cause));
        }
    };
    let (grade, message) = match server.slow {
        Some(_) => (Warning, "status-slow"),
        None => (Grade::Ok, "status-search"),
    };
    let time = tenths_of_seconds(texts, took);
    let deadline = seconds(texts, server.deadline.as_secs_f64());
    grade.of("search", tr!(texts, message, time, deadline))
}

fn pipeline(texts: &Texts, server: &ServerReport, unfinished: u64) -> Finding {
    let (grade, message) = match &server.pipeline {
        None => (Warning, "doctor-pipeline-unknown"),
        Some(pipeline) if pipeline.wedged => (Failure, "status-pipeline-wedged"),
        Some(pipeline) if pipeline.busy => (Grade::Ok, "status-pipeline-busy"),
        // A document that has only just arrived looks the same, so this is no failure.
        Some(_) if unfinished > 0 => (Warning, "doctor-pipeline-stalled"),
        Some(_) => (Grade::Ok, "status-pipeline-idle"),
    };
    grade.of("pipeline", tr!(texts, message, count = unfinished))
}
